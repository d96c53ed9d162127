//! The light from beyond a level: an even sky, or the renderer's atmosphere.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

const SIDE: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub struct Sky {
    /// The upper half of an octahedron seen from above, or nothing if it is all as below.
    above: Vec<Vec3>,
    below: Vec3,
}

impl Sky {
    pub fn even(nits: Vec3) -> Self {
        Self { above: Vec::new(), below: nits }
    }

    /// Returns the sun's lux too. It is `gather_light` in the renderer's `atmosphere.wgsl`, before that is blurred.
    pub fn atmosphere(sun: Vec3, cloud_cover: f32) -> (Self, Vec3) {
        let cloud_nits = SUN_LUX_IN_SPACE * sun_share(EYE + CLOUDS, sun) * (0.5 / PI);
        let nits = |way| clear_nits(way, sun, cloud_cover).lerp(cloud_nits * 0.55, 0.15 + 0.4 * cloud_cover);
        let (mut above, mut sum, mut weights) = (Vec::new(), Vec3::ZERO, 0.0);
        for index in 0..SIDE * SIDE {
            let at =
                (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) * (2.0 / SIDE as f32) - 1.0;
            let (x, z) = ((at.x + at.y) / 2.0, (at.x - at.y) / 2.0);
            let point = Vec3::new(x, 1.0 - x.abs() - z.abs(), z);
            let weight = point.y / (point.length_squared() * point.length_squared());
            above.push(nits(point.normalize()));
            (sum, weights) = (sum + above[index] * weight, weights + weight);
        }
        let sun_lux = SUN_LUX_IN_SPACE * sun_share(EYE, sun);
        (Self { above, below: GROUND_ALBEDO * (sun_lux * sun.y.max(0.0) / PI + sum / weights) }, sun_lux)
    }

    pub fn nits(&self, way: Vec3) -> Vec3 {
        if way.y <= 0.0 || self.above.is_empty() {
            return self.below;
        }
        let point = way / way.abs().element_sum();
        let [x, y] = [point.x + point.z, point.x - point.z]
            .map(|at| (((at + 1.0) * (SIDE / 2) as f32) as usize).min(SIDE - 1));
        self.above[y * SIDE + x]
    }

    pub fn is_black(&self) -> bool {
        self.above.is_empty() && self.below == Vec3::ZERO
    }

    pub fn is_whole(&self) -> bool {
        [0, SIDE * SIDE].contains(&self.above.len())
    }
}

// Lengths are in kilometres.
const SUN_LUX_IN_SPACE: f32 = 128_000.0;
const PLANET_RADIUS: f32 = 6_360.0;
const AIR_RADIUS: f32 = 6_430.0;
const EYE: Vec3 = Vec3::new(0.0, PLANET_RADIUS + 0.3, 0.0);
const CLOUDS: Vec3 = Vec3::new(0.0, 2.3, 0.0);
const AIR_SCATTERING: Vec3 = Vec3::new(5.802e-3, 13.558e-3, 33.1e-3);
const DUST_SCATTERING: f32 = 8.0e-3;
const OZONE_ABSORPTION: Vec3 = Vec3::new(0.650e-3, 1.881e-3, 0.085e-3);
const DUST_ANISOTROPY: f32 = 0.75;
const SCATTERED_AGAIN: Vec3 = Vec3::new(0.010, 0.026, 0.060);
const OVERCAST_SHARE: Vec3 = Vec3::new(0.07, 0.075, 0.083);
const GROUND_ALBEDO: Vec3 = Vec3::new(0.17, 0.17, 0.14);
const NIGHT_NITS: Vec3 = Vec3::new(0.22, 0.4, 1.0);

fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn densities(place: Vec3) -> Vec3 {
    let height = (place.length() - PLANET_RADIUS).max(0.0);
    Vec3::new(
        libm::expf(-height / 8.0),
        libm::expf(-height / 1.2),
        (1.0 - (height - 25.0).abs() / 15.0).max(0.0),
    )
}

fn extinction(density: Vec3) -> Vec3 {
    AIR_SCATTERING * density.x + 1.1 * DUST_SCATTERING * density.y + OZONE_ABSORPTION * density.z
}

fn way_out(place: Vec3, direction: Vec3) -> f32 {
    let along = place.dot(direction);
    (along * along + (AIR_RADIUS - place.length()) * (AIR_RADIUS + place.length())).max(0.0).sqrt() - along
}

/// The middle and the length of each, which grow as the air thins.
fn steps(way: f32, count: u8) -> impl Iterator<Item = (f32, f32)> {
    let unit = way / (f32::from(count) * f32::from(count));
    (0..count).map(|step| f32::from(step) + 0.5).map(move |step| (unit * step * step, unit * 2.0 * step))
}

fn sun_share(place: Vec3, sun: Vec3) -> Vec3 {
    let depth =
        steps(way_out(place, sun), 12).map(|(along, length)| densities(place + sun * along) * length).sum();
    let dip = (1.0 - PLANET_RADIUS * PLANET_RADIUS / place.length_squared()).max(0.0).sqrt();
    (-extinction(depth)).map(libm::expf) * smoothstep(-0.01, 0.01, place.normalize().dot(sun) + dip)
}

fn clear_nits(direction: Vec3, sun: Vec3, cloud_cover: f32) -> Vec3 {
    let (cosine, lean) = (direction.dot(sun), DUST_ANISOTROPY);
    let air_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let dust_phase =
        (1.0 - lean * lean) / (4.0 * PI * libm::powf(1.0 + lean * lean - 2.0 * lean * cosine, 1.5));
    let again = SCATTERED_AGAIN * smoothstep(-0.15, 0.45, sun.y);
    let (mut light, mut kept) = (Vec3::ZERO, Vec3::ONE);
    for (along, length) in steps(way_out(EYE, direction).min(400.0 - 305.0 * smoothstep(0.0, 0.3, sun.y)), 24)
    {
        let place = EYE + direction * along;
        let density = densities(place);
        let (air, dust, loss) =
            (AIR_SCATTERING * density.x, DUST_SCATTERING * density.y, extinction(density));
        let source = sun_share(place, sun) * (air * air_phase + dust * dust_phase) + again * (air + dust);
        let passed = (-loss * length).map(libm::expf);
        light += kept * source * (1.0 - passed) / loss;
        kept *= passed;
    }
    let overcast = OVERCAST_SHARE * super::brightness(sun_share(EYE + CLOUDS, sun)) * (0.08 + sun.y.max(0.0));
    light.lerp(overcast, smoothstep(0.55, 1.0, cloud_cover)) * SUN_LUX_IN_SPACE + NIGHT_NITS
}
