//! The folder that an exported game's run keeps its log and its replay in. A run that ends well removes it, so
//! even one that is killed leaves it behind.

use std::path::PathBuf;
use std::time::SystemTime;

/// The oldest go, past this many.
const MOST_KEPT: usize = 10;
pub const LOG: &str = "log.txt";

pub struct CrashFolder(pub PathBuf);

impl CrashFolder {
    /// `None` if there is nowhere to write, which is no reason not to play.
    pub fn make(game: &str) -> Option<Self> {
        let all = karst_app::places::crashes(game)?;
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let own = all.join(format!("run-{seconds}-{}", std::process::id()));
        std::fs::create_dir_all(&own).ok()?;
        let entries = all
            .read_dir()
            .ok()?
            .flatten()
            .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"run-"));
        let mut others: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| *path != own).collect();
        others.sort_unstable();
        others.iter().rev().skip(MOST_KEPT).for_each(|path| _ = std::fs::remove_dir_all(path));

        let place = own.display().to_string();
        std::panic::set_hook(Box::new(move |panic| {
            let text =
                format!("{panic}\n{}\n{}", std::backtrace::Backtrace::force_capture(), Self::advice(&place));
            karst_app::report_error(&karst_core::Error::new(text));
            #[cfg(windows)]
            crate::desktop::tell(&Self::advice(&place));
        }));
        Some(Self(own))
    }

    pub fn advice(place: &str) -> String {
        format!("The game's author can use what is in {place}")
    }

    pub fn has_replay(&self) -> bool {
        self.0.join(karst_game::CrashReplay::FILE).exists()
    }

    /// Only the last is kept, so that mistyped options push out no crash.
    pub fn keep_as_failed_start(self) {
        let place = self.0.with_file_name("failed-start");
        _ = std::fs::remove_dir_all(&place);
        // Windows moves no folder that has an open file, so the log is copied.
        _ = std::fs::create_dir(&place).and_then(|()| std::fs::copy(self.0.join(LOG), place.join(LOG)));
        self.remove();
    }

    pub fn remove(self) {
        _ = std::fs::remove_dir_all(self.0);
    }
}
