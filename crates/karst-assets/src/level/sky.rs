//! The sky and the exposure that a level's file asks for.

use glam::Vec3;
use karst_core::Bounds;
use karst_core::frame::{PlainSky, Sky};
use karst_core::view::Look;

use super::Source;

/// For a file without one: from the front, to the right and above.
const SUN: Look = Look { yaw_deg: 155.0, pitch_deg: 42.0 };

impl Source {
    /// Whether its scene asks for Karst's own sky.
    pub fn has_atmosphere(&self) -> bool {
        self.extras["sky"] == "atmosphere"
    }

    pub fn cloud_cover(&self) -> f32 {
        self.extras["cloud_cover"]
            .as_f64()
            .map_or(Sky::default().cloud_cover, |cover| cover.clamp(0.0, 1.0) as f32)
    }

    /// That of the even sky that its scene asks for.
    pub fn sky_nits(&self) -> Option<Vec3> {
        let channel = |index: usize| {
            self.extras["sky_color"][index].as_f64().map_or(1.0, |share| share.clamp(0.0, 1.0) as f32)
        };
        Some(Vec3::from([0, 1, 2].map(channel)) * self.extras["sky_nits"].as_f64()?.clamp(0.0, 1e9) as f32)
    }

    pub fn sun_look(&self) -> Look {
        self.model.sun.map_or(SUN, |sun| Look::along(-sun.direction.as_dvec3()))
    }
}

/// Lights come in any unit, so the meter finds the exposure unless the file states it.
pub(super) fn own_sky(source: &Source, bounds: Bounds) -> Option<Sky> {
    let stated = source.extras["exposure_ev100"].as_f64().map(|exposure| exposure.clamp(-20.0, 40.0) as f32);
    let sky = Sky { sun: source.sun_look(), auto_exposure: stated.is_none(), ..Sky::default() };
    if source.has_atmosphere() {
        return Some(Sky {
            cloud_cover: source.cloud_cover(),
            exposure_ev100: stated.unwrap_or(sky.exposure_ev100),
            ..sky
        });
    }
    let reach_m = if bounds.is_empty() { 1.0 } else { (bounds.size().length() / 2.0).max(1e-3) };
    let lamp_lux: f32 =
        source.model.lights.iter().map(|own| own.light.candela.max_element() / (reach_m * reach_m)).sum();
    let (sun_lux, sky_nits) = (source.model.sun.map_or(Vec3::ZERO, |sun| sun.lux), source.sky_nits());
    let baked_lux = source.volume.as_ref().map_or(0.0, |volume| {
        let sides = volume.probes.iter().flatten().filter(|side| side.weight > 0);
        sides.clone().map(|side| side.light[1].get().max_element()).sum::<f32>() / sides.count().max(1) as f32
    });
    let lux =
        (lamp_lux + sun_lux.max_element() + std::f32::consts::PI * sky_nits.map_or(0.0, Vec3::max_element))
            .max(2.0 * baked_lux);
    // As an incident meter would have it.
    let exposure_ev100 = stated.or((lux > 0.0).then(|| (lux / 2.5).log2()))?;
    let color = sky_nits
        .map_or(Vec3::splat(0.06), |nits| (nits / (1.2 * exposure_ev100.exp2())).min(Vec3::splat(2.0)));
    let plain = PlainSky {
        color,
        ambient_nits: sky_nits.unwrap_or(Vec3::splat(0.05 * lux)),
        sun_lux,
        visibility_m: None,
    };
    Some(Sky {
        exposure_ev100,
        plain: (lux > 0.0).then_some(plain),
        cloud_cover: 0.0,
        visibility_m: f32::INFINITY,
        ..sky
    })
}

/// For a file that says nothing of its light. Its units may be millimetres, so no distance is far enough for haze.
pub(super) fn usual_sky() -> Sky {
    Sky { sun: SUN, cloud_cover: 0.0, visibility_m: f32::INFINITY, exposure_ev100: 14.5, ..Sky::default() }
}
