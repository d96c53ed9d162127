//! Finds which of a game's functions its time goes to. A thread counts time, and the watchdog hands it to whichever is running.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const EVERY: Duration = Duration::from_micros(200);

/// Since it was last handed out, or a hook began.
pub(crate) static OWED_US: AtomicU32 = AtomicU32::new(0);
static TIMES: Mutex<BTreeMap<String, Duration>> = Mutex::new(BTreeMap::new());

/// It samples until it is dropped.
pub struct Profiler(Arc<AtomicBool>);

impl Profiler {
    pub fn start() -> Self {
        let is_wanted = Arc::new(AtomicBool::new(true));
        let (own, mut last) = (Self(Arc::clone(&is_wanted)), Instant::now());
        std::thread::spawn(move || {
            while is_wanted.load(Relaxed) {
                std::thread::sleep(EVERY);
                OWED_US.fetch_add(
                    std::mem::replace(&mut last, Instant::now()).elapsed().as_micros() as u32,
                    Relaxed,
                );
            }
        });
        own.take_times();
        own
    }

    /// By file and function, with the engine's calls that each made, since this was last asked.
    pub fn take_times(&self) -> BTreeMap<String, Duration> {
        std::mem::take(&mut TIMES.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for Profiler {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}

pub(crate) fn hand_to((file, _, function): (&[u8], u32, &[u8])) {
    let [file, function] = [file, function].map(String::from_utf8_lossy);
    let name = format!("{} {function}", file.trim_end_matches(".luau"));
    *TIMES.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_default() +=
        Duration::from_micros(OWED_US.swap(0, Relaxed).into());
}
