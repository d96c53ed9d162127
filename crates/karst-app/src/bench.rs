//! `karst bench fly`: a straight flight through a game's landscape, drawn by the ordinary frame.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use glam::{DVec2, DVec3};
use karst_core::Result;
use karst_core::view::{Camera, Look};
use karst_game::{Playback, Settings};
use karst_render::{FrameStats, Picture};
use karst_sim::SpaceId;
use karst_world::Pace;
use serde_json::{Value, json};

use crate::headless::Studio;
use crate::output::{check_writable, write_picture};
use crate::play::Play;
use crate::run::DEFAULT_PICTURE;
use crate::show::Show;
use crate::{Subject, memory};

const METRES_A_FRAME: f64 = 10.0;
const CLEARANCE_M: f64 = 25.0;
const UNTIMED_FRAMES: u64 = 4;

#[derive(Debug, Clone)]
pub struct FlyOptions {
    pub km: f64,
    /// Instead of as many as `km` takes.
    pub frames: Option<u64>,
    pub size: Option<[u32; 2]>,
    pub screenshot: Option<PathBuf>,
}

struct Flight {
    play: Play,
    studio: Studio,
    picture: Picture,
}

impl Flight {
    fn frame(&mut self, index: u64, pace: Pace) -> Result<FrameStats> {
        self.play.tick(None)?;
        let z = -(index as f64) * METRES_A_FRAME;
        let ground_m = |ahead_m: f64| {
            let game = self.play.game.as_ref()?;
            game.world().space(SpaceId::default()).ground_height_m(DVec2::new(0.0, z - ahead_m))
        };
        let highest_m = [0.0, 40.0, 80.0].into_iter().filter_map(ground_m).fold(0.0, f64::max);
        let rotation = Look { yaw_deg: 0.0, pitch_deg: -5.0 }.rotation().as_quat();
        self.play.fixed_camera = Some(Camera {
            position: DVec3::new(0.0, highest_m + CLEARANCE_M, z),
            rotation,
            ..Camera::default()
        });
        let stats = self.studio.draw(&mut self.play, &self.picture, pace)?;
        self.studio.gpu.finish().map(|()| stats)
    }
}

/// Returns the figures. `started` is when the process did.
pub fn fly(subject: &Subject, settings: &Settings, options: &FlyOptions, started: Instant) -> Result<Value> {
    options.screenshot.iter().try_for_each(|path| check_writable(path))?;
    let studio = Studio::headless(settings)?;
    let play = Play::new(subject.files.clone(), &subject.name, settings, Playback::default(), false);
    let mut flight =
        Flight { picture: studio.picture(options.size.unwrap_or(DEFAULT_PICTURE))?, play, studio };
    flight.play.start()?;
    let mut stats = flight.frame(0, Pace::Complete)?;
    let first_frame_s = started.elapsed().as_secs_f64();

    let frames = options.frames.unwrap_or((options.km * 1_000.0 / METRES_A_FRAME).ceil() as u64).max(1);
    let (mut wall_ms, mut own_ms) = (Vec::new(), Vec::new());
    let (mut process, mut workers) = (ProcessTime::now(), Duration::ZERO);
    for index in 1..=UNTIMED_FRAMES + frames {
        let pace = Pace::Live { elapsed_s: wall_ms.last().map_or(0.0, |last_ms| last_ms / 1_000.0) };
        let (wall, own) = (Instant::now(), ThreadTime::now());
        stats = flight.frame(index, pace)?;
        wall_ms.push(milliseconds(wall.elapsed()));
        own_ms.push(milliseconds(own.elapsed()));
        if index == UNTIMED_FRAMES {
            (process, workers) = (ProcessTime::now(), flight.play.workers.cpu_time());
        }
    }
    let (process, workers) = (process.elapsed(), flight.play.workers.cpu_time() - workers);
    let [wall_ms, own_ms] = [&mut wall_ms, &mut own_ms].map(|times| {
        let timed = &mut times[UNTIMED_FRAMES as usize..];
        timed.sort_by(f64::total_cmp);
        &*timed
    });
    let rounded = |value: f64| (value * 1_000.0).round() / 1_000.0;
    let percentile =
        |sorted: &[f64], share: f64| rounded(sorted[(share * sorted.len() as f64).ceil() as usize - 1]);
    let figures = json!({
        "first_frame_s": rounded(first_frame_s),
        "frames": frames,
        "frame_ms_median": percentile(wall_ms, 0.5),
        "frame_ms_p99": percentile(wall_ms, 0.99),
        "engine_cpu_ms": rounded((own_ms.iter().sum::<f64>() + milliseconds(workers)) / frames as f64),
        "engine_cpu_ms_median": percentile(own_ms, 0.5),
        "engine_cpu_ms_p99": percentile(own_ms, 0.99),
        "process_cpu_ms": rounded(milliseconds(process) / frames as f64),
        "peak_rss_mb": memory::peak_resident_mb(),
        "chunks_loaded": flight.play.chunks().0,
        "draw_calls": stats.draw_calls,
        "triangles": stats.triangles,
    });
    if let Some(path) = &options.screenshot {
        write_picture(path, &flight.picture.read(&flight.studio.gpu)?)?;
    }
    Ok(figures)
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1_000.0
}
