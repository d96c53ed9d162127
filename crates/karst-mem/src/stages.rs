//! Spans of the engine's work. Each names the subsystem that its allocations belong to, and is timed on request.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::counts::{self, AT_WORK, Counts};
use crate::{Subsystem, locked};

static IS_TIMED: AtomicBool = AtomicBool::new(false);
static TIMES: Mutex<Times> = Mutex::new(Times { totals: None, trace: None });

struct Times {
    totals: Option<Vec<(&'static str, Duration)>>,
    trace: Option<Trace>,
}

/// In Chrome's JSON format, which may lack its last bracket, so one that is cut off still opens.
struct Trace {
    file: BufWriter<File>,
    began: Instant,
    named_threads: Vec<usize>,
}

#[must_use = "it lasts until it is dropped"]
pub struct Stage {
    name: &'static str,
    outer: Subsystem,
    began: Option<Instant>,
}

/// `name` has no quotes or backslashes in it.
#[inline]
pub fn stage(name: &'static str, subsystem: Subsystem) -> Stage {
    Stage { name, outer: AT_WORK.replace(subsystem), began: IS_TIMED.load(Relaxed).then(Instant::now) }
}

impl Drop for Stage {
    #[inline]
    fn drop(&mut self) {
        AT_WORK.set(self.outer);
        if let Some(began) = self.began {
            change(|times| times.add(self.name, began, began.elapsed()));
        }
    }
}

fn change<T>(work: impl FnOnce(&mut Times) -> T) -> T {
    let mut times = locked(&TIMES);
    let outcome = work(&mut times);
    IS_TIMED.store(times.totals.is_some() || times.trace.is_some(), Relaxed);
    outcome
}

impl Times {
    fn add(&mut self, name: &'static str, began: Instant, time: Duration) {
        if let Some(totals) = &mut self.totals {
            match totals.iter_mut().find(|(own, _)| *own == name) {
                Some((_, total)) => *total += time,
                None => totals.push((name, time)),
            }
        }
        self.write(began, |file, at| {
            write!(file, r#"{{"name":"{name}","ph":"X",{at},"dur":{:.1}}}"#, time.as_secs_f64() * 1e6)
        });
    }

    fn write(
        &mut self,
        time: Instant,
        event: impl FnOnce(&mut dyn Write, std::fmt::Arguments) -> std::io::Result<()>,
    ) {
        let Some(Trace { file, began, named_threads }) = &mut self.trace else { return };
        let (thread, at_us) = (counts::thread_number(), (time - *began).as_secs_f64() * 1e6);
        let all = || {
            if !named_threads.contains(&thread) {
                named_threads.push(thread);
                let name = std::thread::current()
                    .name()
                    .unwrap_or("unnamed")
                    .replace(|own: char| !own.is_alphanumeric(), " ");
                write!(
                    file,
                    ",\n{{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":{thread},\"args\":{{\"name\":\"{name}\"}}}}"
                )?;
            }
            file.write_all(b",\n")?;
            event(file, format_args!(r#""pid":1,"tid":{thread},"ts":{at_us:.1}"#))
        };
        if let Err(error) = all() {
            self.trace = None;
            tracing::warn!("the trace has stopped, and the game goes on: {error}");
        }
    }
}

/// The time in each stage since this was last asked, with that of the stages within it. They are added up until `goes_on` is false.
pub fn take_times(goes_on: bool) -> Vec<(&'static str, Duration)> {
    change(|times| std::mem::replace(&mut times.totals, goes_on.then(Vec::new))).unwrap_or_default()
}

pub fn start_trace(path: &Path) -> std::io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 16, File::create(path)?);
    file.write_all(br#"[{"name":"process_name","ph":"M","pid":1,"args":{"name":"Karst"}}"#)?;
    change(|times| times.trace = Some(Trace { file, began: Instant::now(), named_threads: Vec::new() }));
    Ok(())
}

/// Adds what each subsystem holds to the trace.
pub(crate) fn trace_memory() {
    if IS_TIMED.load(Relaxed) {
        let event = |file: &mut dyn Write, at: std::fmt::Arguments| {
            write!(
                file,
                r#"{{"name":"MiB","ph":"C",{at},"args":{{"gpu":{}"#,
                counts::GPU_BYTES.load(Relaxed) >> 20
            )?;
            let mut all = counts::NAMES.into_iter().zip(Counts::now().bytes);
            all.try_for_each(|(name, bytes)| {
                write!(file, r#","{name}":{:.2}"#, bytes as f64 / f64::from(1 << 20))
            })?;
            file.write_all(b"}}")
        };
        change(|times| times.write(Instant::now(), event));
    }
}

pub fn end_trace() -> std::io::Result<()> {
    let trace = change(|times| times.trace.take());
    trace.map_or(Ok(()), |mut own| own.file.write_all(b"]\n").and_then(|()| own.file.flush()))
}
