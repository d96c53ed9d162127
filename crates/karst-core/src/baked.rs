//! Light that was worked out beforehand: on surfaces, and in the air between them.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3};

/// Three colours with nine bits each and a shared exponent, in units of `Lux::UNIT`.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Pod, Zeroable)]
pub struct Lux(pub u32);

impl Lux {
    /// As in `baked.wgsl`. It leaves room for thirty suns.
    pub const UNIT: f32 = 64.0;

    pub fn new(lux: Vec3) -> Self {
        let value = (lux / Self::UNIT).max(Vec3::ZERO).min(Vec3::splat(65_408.0));
        let mut exponent = ((value.max_element().to_bits() >> 23) as i32 - 111).max(0);
        exponent += i32::from(value.max_element() / step(exponent) + 0.5 >= 512.0);
        let [red, green, blue] = (value / step(exponent) + 0.5).as_uvec3().into();
        Self(red | green << 9 | blue << 18 | (exponent as u32) << 27)
    }

    pub fn get(self) -> Vec3 {
        Vec3::from([0, 9, 18].map(|shift| (self.0 >> shift & 511) as f32))
            * (step((self.0 >> 27) as i32) * Self::UNIT)
    }
}

fn step(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 103) as u32) << 23)
}

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Pod, Zeroable)]
pub struct LightmapPlace {
    /// 65,535 is the far edge.
    pub uv: [u16; 2],
    /// Under a normal map, this and the next two hold the light for each of `BASIS`. Their mean is the irradiance.
    pub layer: u16,
}

/// In tangent space (Mitchell, McTaggart and Green, 2006).
pub const BASIS: [Vec3; 3] = [
    Vec3::new(0.816_496_6, 0.0, 0.577_350_3),
    Vec3::new(-0.408_248_3, std::f32::consts::FRAC_1_SQRT_2, 0.577_350_3),
    Vec3::new(-0.408_248_3, -std::f32::consts::FRAC_1_SQRT_2, 0.577_350_3),
];

/// Layers of one size, one after another.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Lightmap {
    pub size: [u32; 2],
    pub texels: Vec<Lux>,
}

impl Lightmap {
    pub fn layers(&self) -> u32 {
        (self.texels.len() / (self.size[0] * self.size[1]).max(1) as usize) as u32
    }
}

/// One side of a probe: +X, +Y and +Z, or their opposites.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
pub struct ProbeSide {
    /// On a surface that faces each way.
    pub light: [Lux; 3],
    /// How far each way is clear, where 255 is `LightVolume::REACH_CELLS` or more.
    pub clear: [u8; 3],
    /// 255, or 0 inside a wall.
    pub weight: u8,
}

/// A grid of probes, which lights what has no lightmap.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct LightVolume {
    pub corner: Vec3,
    pub cell_m: Vec3,
    /// At least two on each axis. X varies fastest, and Z slowest.
    pub counts: UVec3,
    pub probes: Vec<[ProbeSide; 2]>,
}

impl LightVolume {
    pub const REACH_CELLS: f32 = 3.0;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_from_starlight_to_sunlight_keeps_its_value() {
        for lux in (0..400).map(|step| Vec3::new(1.0, 0.6, 0.3) * 0.003 * 1.05f32.powi(step)) {
            assert!(Lux::new(lux).get().abs_diff_eq(lux, lux.x / 480.0), "{lux}");
        }
        assert_eq!(Lux::new(Vec3::new(-1.0, f32::NAN, 0.0)).get(), Vec3::ZERO);
    }
}
