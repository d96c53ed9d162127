//! How much memory the process holds, a game's budget for it, and the start and end of its log.

use std::path::Path;

use karst_core::{Error, Result};
use karst_game::Settings;
use karst_game::output::check_writable;
use karst_mem::counts::{Counts, NAMES, resident_bytes};
use karst_mem::{amount, log, pools, stages};
use karst_render::Gpu;

use crate::show::Show;

/// Only Linux is asked for its own record; elsewhere this is the present size.
pub fn peak_resident_mb() -> f64 {
    let recorded = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
        Some(kilobytes.parse::<f64>().ok()? / 1024.0)
    };
    (recorded().unwrap_or_else(|| resident_bytes() as f64 / f64::from(1 << 20)) * 10.0).round() / 10.0
}

pub struct Budget {
    megabytes: Option<u64>,
    /// From when it was first passed.
    pub excess: Option<Error>,
}

impl Budget {
    pub fn new(megabytes: Option<u64>) -> Self {
        Self { megabytes, excess: None }
    }

    pub fn look(&mut self) {
        let Some((megabytes, counts)) =
            self.megabytes.filter(|_| self.excess.is_none()).map(|own| (own, Counts::now()))
        else {
            return;
        };
        if counts.budgeted() > megabytes << 20 {
            let (bytes, name) =
                counts.bytes.into_iter().zip(NAMES).take(NAMES.len() - 1).max().unwrap_or_default();
            let cause = format!(
                "the game holds {}, over its `memory.budget_mb` of {megabytes}, with {} in {name}",
                amount(counts.budgeted() as i64),
                amount(bytes as i64)
            );
            let excess = Error::new(cause).remedy(
                "run it with `--memory-log FILE`, and read that with `karst mem report FILE --at peak`",
            );
            tracing::warn!("{excess}");
            log::note(&excess.cause);
            self.excess = Some(excess);
        }
    }
}

/// Sizes the pools, and begins the memory log and the trace that are asked for.
pub fn start_watching(settings: &Settings, game: &str, trace: Option<&Path>) -> Result<()> {
    let unwritable = |path: &Path, error: std::io::Error| {
        Error::new(format!("it cannot be written: {error}"))
            .in_file(path.display())
            .remedy("choose another place")
    };
    if let Some(path) = &settings.memory.log {
        let holds_more =
            path.metadata().is_ok_and(|own| own.is_file() && own.len() > 0) && !log::Reader::is_log(path);
        if holds_more || Some(&**path) == trace {
            return Err(Error::new("the memory log would replace another file")
                .in_file(path.display())
                .remedy("name a new file, or an old log"));
        }
        path.parent().into_iter().for_each(|folder| _ = std::fs::create_dir_all(folder));
        match log::start(path, game, settings.memory.log_mb << 20) {
            Err(error) if error.kind() == std::io::ErrorKind::StorageFull => {
                tracing::warn!("{}: there is no memory log, and the game goes on: {error}", path.display())
            }
            other => other.map_err(|error| unwritable(path, error))?,
        }
    }
    if let Some(path) = trace {
        check_writable(path)?;
        stages::start_trace(path).map_err(|error| unwritable(path, error))?;
    }
    pools::set_sizes(&settings.memory.sizes);
    Ok(())
}

/// Once all has been put away.
pub fn stop_watching() {
    log::close();
    stages::end_trace()
        .unwrap_or_else(|error| tracing::warn!("the end of the trace cannot be written: {error}"));
}

/// What is live now is what a report shows "at exit".
pub fn note_exit(show: &dyn Show, gpu: Option<&Gpu>) {
    if log::is_on() {
        show.script().into_iter().for_each(|own| own.collect_garbage());
        gpu.into_iter().for_each(Gpu::take_stock);
        log::exit();
    }
}
