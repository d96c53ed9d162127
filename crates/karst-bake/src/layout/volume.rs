//! Where the probes stand.

use glam::{UVec3, Vec3};
use karst_core::Bounds;
use karst_core::baked::LightVolume;

use crate::trace::Texel;

/// The nearest spacing, in texels.
const LEAST_TEXELS: f32 = 8.0;
const PROBES: [usize; 2] = [512, 32_768];

/// On a lattice that is fixed in space, so that a level can grow without moving them. They hold no light yet.
pub fn volume(bounds: Bounds, texel_m: f32, texels: usize) -> LightVolume {
    let (mut cell_m, most) = (LEAST_TEXELS * texel_m, (texels / 16).clamp(PROBES[0], PROBES[1]));
    loop {
        // The offset keeps them out of floors and walls, which stand at round numbers. People need headroom.
        let low = (bounds.min / cell_m - 0.45).floor();
        let counts =
            ((bounds.max / cell_m - 0.45).floor() + Vec3::new(2.0, 3.0, 2.0) - low).max(Vec3::splat(2.0));
        if counts.element_product() <= most as f32 {
            let (corner, counts) = ((low + 0.45) * cell_m, counts.as_uvec3());
            return LightVolume { corner, cell_m: Vec3::splat(cell_m), counts, probes: Vec::new() };
        }
        cell_m *= 1.25;
    }
}

/// The probes in blocks, so that a run of them is compact. Each is its place in the volume's list.
pub fn order(volume: &LightVolume) -> Vec<u32> {
    let mut all: Vec<u32> = (0..volume.counts.element_product()).collect();
    all.sort_by_key(|probe| (cell(volume, *probe) / 3).to_array());
    all
}

fn cell(LightVolume { counts, .. }: &LightVolume, probe: u32) -> UVec3 {
    UVec3::new(probe % counts.x, probe / counts.x % counts.y, probe / (counts.x * counts.y))
}

/// +X, +Y and +Z, and then their opposites.
pub fn sides(volume: &LightVolume, probe: u32) -> [Texel; 6] {
    [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z].map(|normal| Texel {
        position: volume.corner + cell(volume, probe).as_vec3() * volume.cell_m,
        face: normal,
        normal,
        tangents: [Vec3::ZERO; 2],
        steps: [Vec3::ZERO; 2],
        rise_m: volume.cell_m.x,
    })
}
