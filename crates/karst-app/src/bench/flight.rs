//! A straight flight through a game's landscape, and a brush held down on it.

use std::time::Duration;

use glam::{DVec2, DVec3};
use karst_core::Result;
use karst_core::frame::FrameData;
use karst_core::view::{Camera, Look};
use karst_game::Settings;
use karst_sim::SpaceId;
use karst_world::{Brush, Stroke};
use serde_json::Value;

use super::{BenchOptions, Workload, measure};
use crate::Subject;
use crate::play::Play;
use crate::show::Show;

const METRES_A_FRAME: f64 = 10.0;
const CLEARANCE_M: f64 = 25.0;

struct Flight(Play);

impl Workload for Flight {
    fn show(&mut self) -> &mut dyn Show {
        &mut self.0
    }

    fn advance(&mut self, index: u64, _: &mut FrameData) -> Result<()> {
        self.0.tick()?;
        let z = -(index as f64) * METRES_A_FRAME;
        let ground_m = |ahead_m: f64| {
            let (world, space) = (self.0.session.game.world(), SpaceId::default());
            let of_blocks = || {
                world
                    .made_blocks(space)
                    .ok()
                    .map(|own| own.source.generator.heights_m(&[0.0], &[z - ahead_m])[0].into())
            };
            world.space(space).ground_height_m(DVec2::new(0.0, z - ahead_m)).or_else(of_blocks)
        };
        let highest_m = [0.0, 40.0, 80.0].into_iter().filter_map(ground_m).fold(0.0, f64::max);
        let rotation = Look { yaw_deg: 0.0, pitch_deg: -5.0 }.rotation().as_quat();
        self.0.fixed_camera = Some(Camera {
            position: DVec3::new(0.0, highest_m + CLEARANCE_M, z),
            rotation,
            ..Camera::default()
        });
        Ok(())
    }

    fn worker_time(&self) -> Duration {
        self.0.workers.cpu_time()
    }
}

pub fn bench_flight(
    subject: &Subject,
    settings: &Settings,
    km: f64,
    options: &BenchOptions,
) -> Result<Value> {
    measure(settings, options, (km * 1_000.0 / METRES_A_FRAME).round() as u64, || {
        let mut play = Play::new(subject, settings, Default::default())?;
        play.start().map(|()| Flight(play))
    })
}

/// A game that stands still while a brush raises the ground ahead of it in every tick.
struct Brushing(Flight, f64);

impl Workload for Brushing {
    fn show(&mut self) -> &mut dyn Show {
        self.0.show()
    }

    fn advance(&mut self, index: u64, _: &mut FrameData) -> Result<()> {
        let Self(Flight(play), radius_m) = self;
        let brush = Brush {
            at: DVec2::new(3.0 + index as f64 * 0.05, -25.0),
            radius_m: *radius_m,
            hardness: 0.0,
            strength: 1.0,
        };
        (*radius_m > 0.0)
            .then(|| play.session.game.world_mut().stroke(SpaceId::default(), brush, Stroke::Raise(0.02)))
            .transpose()?;
        play.tick()
    }

    fn worker_time(&self) -> Duration {
        self.0.worker_time()
    }
}

pub fn bench_brush(
    subject: &Subject,
    settings: &Settings,
    radius_m: f64,
    options: &BenchOptions,
) -> Result<Value> {
    measure(settings, options, 120, || {
        let mut play = Play::new(subject, settings, Default::default())?;
        play.start().map(|()| Brushing(Flight(play), radius_m))
    })
}
