//! The engine's log: to standard error, to a file, or both.

use std::collections::VecDeque;
use std::fmt::Write as _;
use std::fs::File;
use std::io::Write as _;
use std::sync::{Mutex, PoisonError};

use karst_core::{Error, Result};
use karst_game::settings::LogSettings;
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

/// For the error that ends a run, which the terminal shows whatever the settings say.
const FATAL: &str = "karst::fatal";

const KEPT_LINES: usize = 1_000;

/// The latest, for the editor's console.
static LINES: Mutex<VecDeque<Line>> = Mutex::new(VecDeque::new());

pub struct Line {
    /// `TRACE` is what a script printed.
    pub level: Level,
    pub text: String,
}

/// Those that have come since this was last asked.
pub fn take_lines() -> VecDeque<Line> {
    std::mem::take(&mut LINES.lock().unwrap_or_else(PoisonError::into_inner))
}

struct Log {
    settings: LogSettings,
    files: Vec<File>,
}

/// The file is `NAME.log`, in the player's chosen folder or else in their own data folder.
pub fn start_log(settings: &LogSettings, name: &str) -> Result<()> {
    let file = settings.to_file.then(|| open(settings, name)).transpose()?;
    let files =
        file.into_iter().chain(settings.copy.as_ref().and_then(|path| File::create(path).ok())).collect();
    // A program that has its own log keeps it.
    let _ = tracing_subscriber::registry().with(Log { settings: settings.clone(), files }).try_init();
    tracing::debug!("Karst {} runs {name}", karst_game::ENGINE_VERSION);
    Ok(())
}

pub fn report_error(error: &Error) {
    tracing::error!(target: FATAL, "{error}");
    // With no standard error, there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "error: {error}");
}

fn open(settings: &LogSettings, name: &str) -> Result<File> {
    const REMEDY: &str = "choose a folder that you can write in, with `--set log.folder=FOLDER`";

    let folder = settings
        .folder
        .clone()
        .or_else(crate::places::logs)
        .ok_or_else(|| Error::new("the log has no folder").remedy(REMEDY))?;
    let path = folder.join(format!("{name}.log"));
    std::fs::create_dir_all(&folder)
        .and_then(|()| {
            File::options()
                .create(true)
                .write(true)
                .append(settings.append)
                .truncate(!settings.append)
                .open(&path)
        })
        .map_err(|error| {
            Error::new(format!("the log cannot be written: {error}")).in_file(path.display()).remedy(REMEDY)
        })
}

impl<S: Subscriber> Layer<S> for Log {
    /// Libraries speak only of real trouble, and only to someone who is debugging.
    fn enabled(&self, metadata: &Metadata, _: Context<S>) -> bool {
        let is_own = metadata.target().starts_with("karst");
        let level = self.settings.level;
        if is_own {
            level >= *metadata.level() || metadata.target() == karst_game::PRINTED
        } else {
            level >= Level::DEBUG && *metadata.level() <= Level::WARN
        }
    }

    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut line = match *event.metadata().level() {
            Level::WARN => "warning: ".to_owned(),
            level => level.as_str().to_lowercase() + ": ",
        };
        // A log that cannot be written must not stop the game, so failures here are dropped.
        event.record(&mut |field: &tracing::field::Field, value: &dyn std::fmt::Debug| {
            if field.name() == "message" {
                let _ = writeln!(line, "{value:?}");
            }
        });
        let mut lines = LINES.lock().unwrap_or_else(PoisonError::into_inner);
        let text =
            line.split_once(": ").map_or("", |(_, text)| text).trim_end().chars().take(2_000).collect();
        lines.push_back(Line { level: *event.metadata().level(), text });
        if lines.len() > KEPT_LINES {
            lines.pop_front();
        }
        drop(lines);
        if event.metadata().target() == karst_game::PRINTED {
            return;
        }
        if self.settings.to_terminal && event.metadata().target() != FATAL {
            let _ = std::io::stderr().write_all(line.as_bytes());
        }
        for mut file in &self.files {
            let mut time = String::new();
            let _ = SystemTime.format_time(&mut Writer::new(&mut time));
            let _ = file.write_all(format!("{time} {line}").as_bytes());
        }
    }
}
