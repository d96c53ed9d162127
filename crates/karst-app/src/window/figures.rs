//! What F3 shows.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use karst_game::Profiler;
use karst_mem::counts::{self, Counts};
use karst_mem::{amount, pools, stages};
use karst_render::FrameStats;

use crate::show::Show;

/// Slow enough to read.
const REFRESH: Duration = Duration::from_millis(500);
const SHOWN_FUNCTIONS: usize = 8;
const AVERAGED: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Figures {
    pub last_frame: Option<FrameStats>,
    /// When recent frames were shown.
    frames: VecDeque<Instant>,
    /// Since the text was written.
    new_frames: u32,
    watch: Option<Watch>,
}

/// While they are shown.
struct Watch {
    text: String,
    written: Instant,
    counts: Counts,
    profiler: Profiler,
}

impl Figures {
    pub fn count(&mut self, now: Instant, stats: FrameStats) {
        self.last_frame = Some(stats);
        self.frames.push_back(now);
        self.new_frames = if self.watch.is_some() { self.new_frames + 1 } else { 0 };
        while self.frames.len() > 2 && now - self.frames[0] > AVERAGED {
            self.frames.pop_front();
        }
    }

    pub fn shader_fault(&self) -> Option<&karst_core::Error> {
        self.last_frame.as_ref()?.shader_fault.as_ref()
    }

    /// Stops timing, for when they are not shown.
    pub fn hide(&mut self) {
        if self.watch.take().is_some() {
            stages::take_times(false);
        }
    }

    pub fn text(&mut self, now: Instant, show: &dyn Show) -> String {
        if self.watch.as_ref().is_none_or(|own| now - own.written > REFRESH) {
            let (profiler, before) = self
                .watch
                .take()
                .map_or_else(|| (Profiler::start(), Counts::now()), |own| (own.profiler, own.counts));
            let frames = f64::from(std::mem::take(&mut self.new_frames).max(1));
            let allocations = format!("{:.0}", Counts::now().allocations_since(&before) as f64 / frames);
            let columns = [self.drawing(show), times(&profiler, frames), memory(show, allocations)];
            let line = |index: usize| {
                columns
                    .each_ref()
                    .map(|own| format!("{:1$}", own.get(index).map_or("", |own| own), own[0].chars().count()))
            };
            let lines =
                (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(|index| line(index).join("   "));
            self.watch = Some(Watch {
                text: lines.collect::<Vec<_>>().join("\n"),
                written: now,
                profiler,
                counts: Counts::now(),
            });
        }
        self.watch.as_ref().map(|own| own.text.clone()).unwrap_or_default()
    }

    fn drawing(&self, show: &dyn Show) -> Vec<String> {
        let gaps = self
            .frames
            .iter()
            .zip(self.frames.iter().skip(1))
            .map(|(a, b)| (*b - *a).as_secs_f64() * 1_000.0);
        let mean_ms = gaps.clone().sum::<f64>() / gaps.len().max(1) as f64;
        let FrameStats { draw_calls, triangles, rooms_drawn, pass_ms, .. } =
            self.last_frame.clone().unwrap_or_default();
        let rows = [
            ("frame", format!("{mean_ms:.1} ms")),
            ("slowest", format!("{:.1} ms", gaps.fold(0.0, f64::max))),
            ("draw calls", draw_calls.to_string()),
            ("triangles", triangles.to_string()),
            ("rooms", rooms_drawn.to_string()),
            ("chunks", show.chunks().0.to_string()),
            ("on the way", show.chunks().1.to_string()),
            ("", String::new()),
            ("GPU", "ms".to_owned()),
        ];
        let rows = rows.into_iter().chain(pass_ms.into_iter().map(|(pass, ms)| (pass, format!("{ms:.2}"))));
        rows.map(|(name, value)| format!("{name:<11}{value:>9}")).collect()
    }
}

fn times(profiler: &Profiler, frames: f64) -> Vec<String> {
    let row = |name: &str, value: &str| {
        format!(
            "{:<24}{value:>7}",
            name.chars().skip(name.chars().count().saturating_sub(24)).collect::<String>()
        )
    };
    let timed =
        |name: &str, time: Duration| row(name, &format!("{:.2}", time.as_secs_f64() * 1_000.0 / frames));
    let (mut stages, mut functions) = (stages::take_times(true), Vec::from_iter(profiler.take_times()));
    stages.sort_unstable();
    functions.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
    let mut rows = vec![row("CPU, in a frame", "ms")];
    rows.extend(stages.into_iter().map(|(name, time)| timed(name, time)));
    rows.extend([String::new(), row("Script functions", "ms")]);
    rows.extend(functions.into_iter().take(SHOWN_FUNCTIONS).map(|(name, time)| timed(&name, time)));
    rows
}

fn memory(show: &dyn Show, allocations: String) -> Vec<String> {
    let row = |name: &str, value: &str| format!("{name:<24}{value:>12}");
    let sized = |name: &str, bytes: u64| row(name, &amount(bytes as i64));
    let mut rows = vec![
        sized("Resident", counts::resident_bytes()),
        row("allocations a frame", &allocations),
        sized("GPU", counts::GPU_BYTES.load(Relaxed)),
    ];
    rows.extend(
        counts::NAMES
            .into_iter()
            .zip(Counts::now().bytes)
            .filter(|(_, bytes)| *bytes > 0)
            .map(|(name, bytes)| sized(name, bytes)),
    );
    rows.extend(show.script().map(|own| sized("Luau's objects, of those", own.heap_bytes() as u64)));
    rows.extend([String::new(), format!("{:<15}{:>9}{:>6}{:>6}", "Pools, KiB", "allocated", "used", "free")]);
    let kib = |bytes: u64| bytes.div_ceil(1 << 10);
    rows.extend(pools::usage().iter().map(|(pool, own)| {
        format!("{:<15}{:>9}{:>6}{:>6}", pool.to_string(), kib(own.allocated), kib(own.used), kib(own.free()))
    }));
    rows
}
