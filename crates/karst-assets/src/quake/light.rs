//! A map's stored light, which is in a screen's units, as lux.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{UVec3, Vec2, Vec3};
use karst_core::baked::{LightVolume, Lightmap, LightmapPlace, Lux, ProbeSide};

use super::bsp::{Bsp, LIGHTMAP_SIDE};
use super::entities::{Entity, numbers};
use super::{UNIT_M, WHITE_LUX, from_quake};

/// The most that light brightens a texture by, on screen.
pub const BRIGHTEST: f32 = 2.0;

/// Light is stored at a quarter of its strength. What is too bright keeps its hue.
pub fn brightened(stored: Vec3) -> Vec3 {
    stored * 4.0 / (stored.max_element() * 4.0 / BRIGHTEST).max(1.0)
}

pub fn linear(on_screen: Vec3) -> Vec3 {
    on_screen.powf(2.2)
}

fn color(bytes: &[u8]) -> Vec3 {
    Vec3::from([0, 1, 2].map(|channel| f32::from(bytes[channel]))) / 255.0
}

/// Pages go side by side in one square layer, this many to a side.
fn pages_across(bsp: &Bsp) -> usize {
    (bsp.lightmaps.len() as f64).sqrt().ceil() as usize
}

pub fn place(bsp: &Bsp, page: usize, uv: Vec2) -> LightmapPlace {
    let across = pages_across(bsp);
    let uv = (Vec2::new((page % across) as f32, (page / across) as f32) + uv.clamp(Vec2::ZERO, Vec2::ONE))
        / across as f32;
    LightmapPlace { uv: (uv * 65_535.0).round().to_array().map(|share| share as u16), layer: 0 }
}

pub fn lightmap(bsp: &Bsp) -> Option<Arc<Lightmap>> {
    let (across, side) = (pages_across(bsp), pages_across(bsp) * LIGHTMAP_SIDE);
    let texel = |index: usize| {
        let (x, y) = (index % side, index / side);
        let page = bsp.lightmaps.get(y / LIGHTMAP_SIDE * across + x / LIGHTMAP_SIDE)?;
        Some(Lux::new(
            linear(brightened(color(&page[3 * (y % LIGHTMAP_SIDE * LIGHTMAP_SIDE + x % LIGHTMAP_SIDE)..])))
                * WHITE_LUX,
        ))
    };
    let texels = (0..side * side).map(|index| texel(index).unwrap_or_default()).collect();
    (side > 0).then(|| Arc::new(Lightmap { size: [side as u32; 2], texels }))
}

/// `None` if the grid is not of the size that the map's bounds give it.
pub fn volume(bsp: &Bsp, world: Option<&Entity>) -> Option<LightVolume> {
    let cell = Vec3::from(world.and_then(|world| numbers(world, "gridsize")).unwrap_or([64.0, 64.0, 128.0]));
    let [low, high] = bsp.models[0].bounds.map(|corner| Vec3::from(corner) / cell);
    let counts = (high.floor() - low.ceil() + 1.0).as_uvec3();
    let count = counts.as_dvec3().element_product();
    if counts.min_element() < 2 || count != bsp.grid.len() as f64 || count > 1e6 || cell.min_element() <= 0.0
    {
        return None;
    }
    let own = UVec3::new(counts.x, counts.z, counts.y);
    let probe = |index: u32| {
        let (x, up, back) = (index % own.x, index / own.x % own.y, index / (own.x * own.y));
        let stored = bsp.grid[((up * counts.y + (counts.y - 1 - back)) * counts.x + x) as usize];
        let [(sin_tilt, cos_tilt), (sin_turn, cos_turn)] =
            [6, 7].map(|byte| (f32::from(stored[byte]) * TAU / 256.0).sin_cos());
        let toward = from_quake([cos_turn * sin_tilt, sin_turn * sin_tilt, cos_tilt]);
        let lux = |facing: f32| {
            Lux::new(linear(brightened(color(&stored) + color(&stored[3..]) * facing.max(0.0))) * WHITE_LUX)
        };
        let weight = if stored[..6] == [0; 6] { 0 } else { 255 };
        [toward, -toward].map(|toward| ProbeSide {
            light: toward.to_array().map(lux),
            clear: [255; 3],
            weight,
        })
    };
    Some(LightVolume {
        corner: from_quake((low.ceil().with_y(high.y.floor()) * cell).into()) * UNIT_M,
        cell_m: from_quake(cell.into()).abs() * UNIT_M,
        counts: own,
        probes: (0..count as u32).map(probe).collect(),
    })
}
