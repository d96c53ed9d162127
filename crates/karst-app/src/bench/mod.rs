//! `karst bench`: workloads that are drawn off-screen by the ordinary frame, and their figures.

mod flat;
mod flight;
mod scene;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
pub use flat::{bench_game, bench_sprites, bench_tiles};
pub use flight::{bench_brush, bench_flight};
use karst_core::Result;
use karst_core::frame::FrameData;
use karst_game::Settings;
use karst_world::Pace;
pub use scene::{bench_scene, scene_settings};
use serde_json::{Value, json};

use crate::headless::Studio;
use crate::memory;
use crate::picture::write_picture;
use crate::run::DEFAULT_PICTURE;
use crate::show::Show;
use karst_game::output::check_writable;

const UNTIMED_FRAMES: u64 = 4;

#[derive(Debug, Clone)]
pub struct BenchOptions {
    /// When the process did.
    pub started: Instant,
    pub frames: Option<u64>,
    pub size: Option<[u32; 2]>,
    pub screenshot: Option<PathBuf>,
    pub times_passes: bool,
}

trait Workload {
    fn show(&mut self) -> &mut dyn Show;

    /// Gets ready for a frame. Frame 0 is the first picture, before anything moves.
    fn advance(&mut self, index: u64, frame: &mut FrameData) -> Result<()>;

    fn worker_time(&self) -> Duration {
        Duration::ZERO
    }
}

/// Something that is moved on by a function of the frame's number.
struct Driven<S, F>(S, F);

impl<S: Show, F: FnMut(&mut S, u64) -> Result<()>> Workload for Driven<S, F> {
    fn show(&mut self) -> &mut dyn Show {
        &mut self.0
    }

    fn advance(&mut self, index: u64, _: &mut FrameData) -> Result<()> {
        (self.1)(&mut self.0, index)
    }
}

pub fn bench_show<S: Show>(
    settings: &Settings,
    options: &BenchOptions,
    show: S,
    advance: impl FnMut(&mut S, u64) -> Result<()>,
) -> Result<Value> {
    measure(settings, options, options.frames.unwrap_or(120), || Ok(Driven(show, advance)))
}

/// `load` runs while the GPU is being opened.
fn measure<W: Workload>(
    settings: &Settings,
    options: &BenchOptions,
    frames: u64,
    load: impl FnOnce() -> Result<W>,
) -> Result<Value> {
    options.screenshot.iter().try_for_each(|path| check_writable(path))?;
    let (mut studio, mut workload) = Studio::headless_while(settings, load)?;
    let picture = studio.picture(options.size.unwrap_or(DEFAULT_PICTURE))?;
    studio.frame.times_passes = options.times_passes;
    let mut draw = |workload: &mut W, index, pace| {
        workload.advance(index, &mut studio.frame)?;
        let stats = studio.draw(workload.show(), &picture, pace)?;
        studio.gpu.finish().map(|()| stats)
    };
    let mut stats = draw(&mut workload, 0, Pace::Complete)?;
    let first_frame_s = options.started.elapsed().as_secs_f64();

    let frames = options.frames.unwrap_or(frames).max(1);
    let (mut wall_ms, mut own_ms) = (Vec::new(), Vec::new());
    let (mut process, mut workers) = (ProcessTime::now(), Duration::ZERO);
    for index in 1..=UNTIMED_FRAMES + frames {
        let pace = Pace::Live { elapsed_s: wall_ms.last().map_or(0.0, |last_ms| last_ms / 1_000.0) };
        let (wall, own) = (Instant::now(), ThreadTime::now());
        stats = draw(&mut workload, index, pace)?;
        wall_ms.push(milliseconds(wall.elapsed()));
        own_ms.push(milliseconds(own.elapsed()));
        if index == UNTIMED_FRAMES {
            (process, workers) = (ProcessTime::now(), workload.worker_time());
        } else if index > UNTIMED_FRAMES && workload.show().has_quit() {
            break;
        }
    }
    let (process, workers) = (process.elapsed(), workload.worker_time() - workers);
    memory::note_exit(workload.show(), Some(&studio.gpu));
    let (stats, frames) = (studio.renderer.settle(stats)?, own_ms.len() as u64 - UNTIMED_FRAMES);
    let [wall_ms, own_ms] = [&mut wall_ms, &mut own_ms].map(|times| {
        let timed = &mut times[UNTIMED_FRAMES as usize..];
        timed.sort_by(f64::total_cmp);
        &*timed
    });
    let rounded = |value: f64| (value * 1_000.0).round() / 1_000.0;
    let percentile =
        |sorted: &[f64], share: f64| rounded(sorted[(share * sorted.len() as f64).ceil() as usize - 1]);
    let mut figures = json!({
        "first_frame_s": rounded(first_frame_s),
        "frames": frames,
        "frame_ms_median": percentile(wall_ms, 0.5),
        "frame_ms_p99": percentile(wall_ms, 0.99),
        "engine_cpu_ms": rounded((own_ms.iter().sum::<f64>() + milliseconds(workers)) / frames as f64),
        "engine_cpu_ms_median": percentile(own_ms, 0.5),
        "engine_cpu_ms_p99": percentile(own_ms, 0.99),
        "engine_cpu_ms_most": percentile(own_ms, 1.0),
    "process_cpu_ms": rounded(milliseconds(process) / frames as f64),
        "peak_rss_mb": memory::peak_resident_mb(),
        "draw_calls": stats.draw_calls,
        "triangles": stats.triangles,
        "rooms_drawn": stats.rooms_drawn,
    });
    if options.times_passes {
        figures["pass_ms"] = stats.pass_ms.into_iter().map(|(pass, ms)| (pass, rounded(ms.into()))).collect();
    }
    if let Some(path) = &options.screenshot {
        write_picture(path, &picture.read(&studio.gpu)?)?;
    }
    Ok(figures)
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1_000.0
}
