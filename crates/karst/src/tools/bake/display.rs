//! Shows how a bake is going: a bar on a terminal, and a line now and then in a log.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use karst_assets::level::Bake;
use karst_bake::{Outcome, Progress, Watcher};
use karst_core::Result;

const STEPS: u64 = 1_000;
const LIVE_WORKERS: usize = 10;

pub struct Display {
    bar: ProgressBar,
    started: Instant,
    next_line: Duration,
    /// Where previews go, if they are wanted.
    rough: Option<PathBuf>,
    has_farm: bool,
}

impl Display {
    pub fn new(rough: Option<PathBuf>, has_farm: bool) -> Self {
        let style = ProgressStyle::with_template("[{bar:40}] {msg}")
            .expect("the template is valid")
            .progress_chars("=> ");
        let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, started: Instant::now(), next_line: Duration::from_secs(1), rough, has_farm }
    }
}

impl Watcher for Display {
    fn progress(&mut self, Progress { tally, time_left, scoreboard }: Progress) {
        let done = tally.traced + tally.reused;
        let steps = done * STEPS / (done + tally.left).max(1);
        let state = match time_left {
            Some(left) => format!("about {} left", HumanDuration(left)),
            None if self.has_farm => {
                "waiting for a worker to join with `karst bake worker --farm URL`".to_owned()
            }
            None => "starting".to_owned(),
        };
        let workers: String =
            scoreboard.to_string().lines().take(LIVE_WORKERS).flat_map(|line| ["\n", line]).collect();
        let text = format!("{}%, {state}{workers}", steps * 100 / STEPS);
        if self.bar.is_hidden() && self.started.elapsed() >= self.next_line && tally.left > 0 {
            self.next_line =
                self.started.elapsed() + (self.started.elapsed() / 4).max(Duration::from_secs(2));
            eprintln!("{text}");
        }
        self.bar.set_position(steps);
        self.bar.set_message(text);
    }

    fn wants_previews(&self) -> bool {
        self.rough.is_some()
    }

    fn preview(&mut self, bake: Bake) -> Result<()> {
        if let Some(Err(error)) =
            self.rough.as_ref().map(|path| karst_game::output::write_file(path, &bake.encode()))
        {
            self.bar.suspend(|| tracing::warn!("{error}"));
            self.rough = None;
        }
        Ok(())
    }
}

/// To five figures, with no exponent.
pub fn figure(value: f32) -> String {
    format!("{value:.4e}").parse().unwrap_or(value).to_string()
}

pub fn summary(Outcome { tally, scoreboard, .. }: &Outcome, out: &Path, time: Duration) -> String {
    let reused = (tally.reused > 0)
        .then(|| format!("; {}% was reused", tally.reused * 100 / (tally.reused + tally.traced)));
    format!(
        "{scoreboard}wrote {} in {:.1} s: {} units and {:.1} million rays{}\n",
        out.display(),
        time.as_secs_f64(),
        tally.units,
        tally.rays as f64 / 1e6,
        reused.unwrap_or_default()
    )
}
