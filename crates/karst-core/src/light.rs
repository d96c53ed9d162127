//! Point and spot lights.

use std::f32::consts::PI;

use glam::Vec3;

/// A spot shines along its own −Z.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Light {
    /// Linear colour times intensity.
    pub candela: Vec3,
    /// Its light is eased to nothing here, so that it costs nothing beyond.
    pub range_m: f32,
    /// For a spot: the angles from its axis at which it starts to fade, and at which it ends.
    pub cone_rad: Option<[f32; 2]>,
    pub casts_shadow: bool,
}

impl Light {
    /// A spot is as bright as a point light of the same lumens, whatever its cone.
    pub const CANDELA_PER_LUMEN: f32 = 1.0 / (4.0 * PI);

    /// Where a light with no range of its own has fallen to a tenth of a lux, as under a full moon.
    pub fn natural_range_m(candela: Vec3) -> f32 {
        (candela.max_element() / 0.1).sqrt().clamp(1.0, 1_000.0)
    }
}
