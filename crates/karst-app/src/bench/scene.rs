//! A model file, under the conditions that the peer benchmarks in `bench/` draw it in.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3};
use karst_assets::level::Level;
use karst_core::Result;
use karst_core::color::linear_from_srgb;
use karst_core::frame::{Change, FrameData, PlainSky, Sky};
use karst_core::render::{RenderOptions, Tonemapper};
use karst_game::Settings;
use serde_json::Value;

use super::{BenchOptions, Workload, measure};
use crate::Subject;
use crate::show::Show;
use crate::visit::{self, Viewer};

const FRAMES: u64 = 60;
const EXPOSURE_EV100: f32 = 9.7;
const BACKDROP_SRGB: [f32; 3] = [0.45, 0.6, 0.8];

/// Bevy's ambient light is 80 nits, of which its matt surfaces give back 45%. Karst's give back all.
const AMBIENT_NITS: f32 = 80.0 * 0.452;

struct Scene {
    viewer: Viewer,
    turn_deg: f64,
    /// The transforms of the parts, if they spin.
    rest: Option<Vec<Affine3A>>,
    /// The renderer holds one while the other is written.
    poses: [Arc<Vec<Affine3A>>; 2],
}

impl Workload for Scene {
    fn show(&mut self) -> &mut dyn Show {
        &mut self.viewer
    }

    fn advance(&mut self, index: u64, frame: &mut FrameData) -> Result<()> {
        if index > 0 && self.turn_deg != 0.0 {
            self.viewer.turn_in_place(self.turn_deg);
        }
        if let Some(rest) = self.rest.as_ref().filter(|_| index > 0) {
            let turn = Mat3A::from_rotation_y((index as f32).to_radians());
            let shared = &mut self.poses[index as usize % 2];
            let pose = Arc::make_mut(shared);
            pose.clear();
            pose.extend(rest.iter().map(|part| Affine3A { matrix3: turn * part.matrix3, ..*part }));
            frame.changes.push(Change::PoseObject(Viewer::OBJECT, Arc::clone(shared)));
        }
        Ok(())
    }
}

/// Karst's defaults, without the effects that the peers lack.
pub fn scene_settings() -> Settings {
    let render = RenderOptions {
        shadows: false,
        fog: false,
        ssao: false,
        bloom: false,
        fxaa: false,
        tonemapper: Tonemapper::Reinhard,
        ..RenderOptions::default()
    };
    Settings { render, ..Settings::default() }
}

pub fn bench_scene(
    subject: &Subject,
    settings: &Settings,
    turn_deg: f64,
    spins: bool,
    options: &BenchOptions,
) -> Result<Value> {
    measure(settings, options, FRAMES, || {
        // What spins is not still, so none of it is merged.
        let mut level = if spins { Level::unmerged(subject.load_model()?) } else { visit::load(subject)?.0 };
        level.log_warnings();
        let model = Arc::make_mut(&mut level.model);
        model.lights.iter_mut().for_each(|own| own.light.candela = as_bevy_reads(own.light.candela));
        let rest = spins.then(|| model.parts.iter().map(|part| part.model_from_mesh).collect());
        // The peers leave their backdrop out of the tonemapping, so this undoes Reinhard's curve.
        let shown = Vec3::from(BACKDROP_SRGB.map(linear_from_srgb));
        let sun_lux = model.sun.map_or(Vec3::ZERO, |sun| as_bevy_reads(sun.lux));
        let plain = Some(PlainSky {
            color: shown / (1.0 - shown),
            ambient_nits: Vec3::splat(AMBIENT_NITS),
            sun_lux,
            visibility_m: None,
        });
        let mut viewer = Viewer::new(&level, None);
        viewer.sky = Sky { exposure_ev100: EXPOSURE_EV100, auto_exposure: false, plain, ..viewer.sky };
        Ok(Scene { viewer, turn_deg, rest, poses: Default::default() })
    })
}

/// glTF gives a light's colour as linear, but Bevy 0.19 takes it for sRGB, and the pictures must match.
fn as_bevy_reads(light: Vec3) -> Vec3 {
    let peak = light.max_element().max(f32::MIN_POSITIVE);
    (light / peak).map(linear_from_srgb) * peak
}
