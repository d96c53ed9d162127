//! Light that was worked out beforehand: on surfaces, and in the air between them.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec2, Vec3};

/// Three colours with nine bits each and a shared exponent, in units of `Lux::UNIT`.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Pod, Zeroable, serde::Serialize, serde::Deserialize)]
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

/// Flags in its layer, as in `lightmap.wgsl`.
impl LightmapPlace {
    pub const LAYER_BITS: u16 = 0xfff;
    /// With neither this nor `TWO_SIDED`, its back shows the light of its front.
    pub const DARK_BACK: u16 = 0x1000;
    /// The layer after its light has `Cuts`.
    pub const CUT: u16 = 0x2000;
    /// The layers after that are for its back.
    pub const TWO_SIDED: u16 = 0x4000;
}

/// A wall's line through a square of four texels: seven bits for the angle of its normal, which points to the dark
/// side, and six for its offset from the square's middle.
#[derive(Debug, Clone, Copy)]
pub struct Cut(u32);

impl Cut {
    const STEPS_PER_TEXEL: f32 = 44.0;

    pub fn new(normal: Vec2, offset: f32) -> Self {
        let angle = (libm::atan2f(normal.y, normal.x) * (64.0 / std::f32::consts::PI)).round() as i32 & 127;
        Self(angle as u32 | ((offset * Self::STEPS_PER_TEXEL + 32.5) as u32).clamp(1, 63) << 7)
    }

    pub fn is_beyond(self, from_middle: Vec2) -> bool {
        let (y, x) = libm::sincosf((self.0 & 127) as f32 * (std::f32::consts::PI / 64.0));
        from_middle.dot(Vec2::new(x, y)) > ((self.0 >> 7) as f32 - 32.0) / Self::STEPS_PER_TEXEL
    }
}

/// Up to two, which filtering does not cross. They are stored at the square's first texel.
#[derive(Debug, Clone, Copy)]
pub struct Cuts(u32);

impl Cuts {
    pub const CORNERS: [Vec2; 4] =
        [Vec2::new(-0.5, -0.5), Vec2::new(0.5, -0.5), Vec2::new(-0.5, 0.5), Vec2::new(0.5, 0.5)];

    pub fn new(cuts: [Option<Cut>; 2]) -> Self {
        let [first, second] = cuts.map(|cut| cut.map_or(0, |cut| cut.0));
        Self(first | second << 13)
    }

    /// With this exponent, a GPU reads the three fields as whole numbers.
    pub fn stored(self) -> Lux {
        Lux(self.0 | 24 << 27)
    }

    /// Moves a point of the square onto its edge that is most on the same side. `None` is in the dark.
    fn steer(self, part: Vec2) -> Option<Vec2> {
        let cuts = || [self.0 & 0x1fff, self.0 >> 13 & 0x1fff].into_iter().filter(|own| *own != 0).map(Cut);
        let is_kept =
            Self::CORNERS.map(|corner| cuts().all(|cut| cut.is_beyond(corner) == cut.is_beyond(part - 0.5)));
        if is_kept == [true; 4] || is_kept == [false; 4] {
            return (is_kept[0] || !cuts().all(|cut| cut.is_beyond(part - 0.5))).then_some(part);
        }
        let weight = |corner: usize| f32::from(is_kept[corner]) * (bilinear(part, corner) + 1e-4);
        let edges = [[0, 1], [2, 3], [0, 2], [1, 3]].into_iter().rev();
        let [a, b] = edges.max_by_key(|[a, b]| (weight(*a) + weight(*b)).to_bits())?;
        Some(Self::CORNERS[a].lerp(Self::CORNERS[b], weight(b) / (weight(a) + weight(b))) + 0.5)
    }
}

fn bilinear(part: Vec2, corner: usize) -> f32 {
    (1.0 - (part - 0.5 - Cuts::CORNERS[corner]).abs()).element_product()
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
    /// The lux for each of `BASIS`, as `lightmap.wgsl` reads them. `layer` is a place's.
    pub fn read(&self, uv: Vec2, layer: u16, is_bumped: bool, is_back: bool) -> [Vec3; 3] {
        let (depth, size) = (if is_bumped { 3 } else { 1 }, glam::UVec2::from(self.size));
        let first = u32::from(layer & LightmapPlace::LAYER_BITS)
            + u32::from(is_back && layer & LightmapPlace::TWO_SIDED != 0) * (depth + 1);
        let place = uv * size.as_vec2() - 0.5;
        let texel = |corner: usize, layer: u32| {
            let cell = (place.floor() + 0.5 + Cuts::CORNERS[corner]).as_uvec2().min(size - 1);
            self.texels
                .get(((layer * size.y + cell.y) * size.x + cell.x) as usize)
                .copied()
                .unwrap_or_default()
        };
        let cuts = Cuts(if layer & LightmapPlace::CUT == 0 { 0 } else { texel(0, first + depth).0 });
        let part =
            cuts.steer(place - place.floor()).filter(|_| !is_back || layer & LightmapPlace::DARK_BACK == 0);
        [0, 1, 2].map(|basis| {
            let taps = |part| {
                (0..4).map(|corner| texel(corner, first + basis % depth).get() * bilinear(part, corner)).sum()
            };
            part.map_or(Vec3::ZERO, taps)
        })
    }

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
