//! The ground of one space.

use glam::DVec2;
use karst_core::terrain::{CHUNK_VERTICES, ChunkKey, Climate};

use crate::generator::{Generator, Preset};

/// The true surface is the level-0 mesh: flat triangles between the heights at whole metres.
#[derive(Debug, Clone)]
pub struct Terrain {
    pub preset: Preset,
    pub seed: u64,
    pub climate: Climate,
    pub(crate) generator: Generator,
}

/// The ground at one place.
pub(crate) struct Ground {
    pub height_m: f64,
    /// Rise over run, straight uphill.
    pub slope: f64,
    pub moisture: f32,
}

impl Terrain {
    pub fn new(preset: Preset, seed: u64) -> Self {
        Self { preset, seed, climate: preset.climate(), generator: preset.generator(seed) }
    }

    pub fn height_m(&self, place: DVec2) -> f64 {
        let corners = triangle_under(place);
        let heights = self.generator.heights_m(&corners.map(|c| c.x), &corners.map(|c| c.y));
        on_triangle(place, corners, &heights).0
    }

    pub(crate) fn ground(&self, places: &[DVec2]) -> impl Iterator<Item = Ground> {
        let corners = places.iter().flat_map(|place| triangle_under(*place));
        let (x, z): (Vec<f64>, Vec<f64>) = corners.map(|corner| (corner.x, corner.y)).unzip();
        let samples = self.generator.samples(&x, &z);
        places.iter().enumerate().map(move |(i, place)| {
            let (height_m, rise) = on_triangle(*place, triangle_under(*place), &samples.heights_m[3 * i..]);
            Ground { height_m, slope: rise.length(), moisture: samples.moisture[3 * i] }
        })
    }

    /// The heights of a chunk's vertices, laid out as in its mesh.
    pub fn chunk_heights_m(&self, key: ChunkKey) -> Vec<f32> {
        let (x, z) = grid(key.corner(), key.size_m() / (CHUNK_VERTICES - 1) as f64, CHUNK_VERTICES);
        self.generator.heights_m(&x, &z)
    }
}

/// The x and z of a square grid of points, row by row.
pub(crate) fn grid(corner: DVec2, spacing_m: f64, side: usize) -> (Vec<f64>, Vec<f64>) {
    let along = |start: f64, i: usize| start + i as f64 * spacing_m;
    (0..side * side).map(|i| (along(corner.x, i % side), along(corner.y, i / side))).unzip()
}

/// The corner with the right angle, then its neighbours along x and along z.
fn triangle_under(place: DVec2) -> [DVec2; 3] {
    let cell = place.floor();
    let (corner, step) = if (place - cell).element_sum() <= 1.0 { (cell, 1.0) } else { (cell + 1.0, -1.0) };
    [corner, corner + DVec2::X * step, corner + DVec2::Y * step]
}

/// The height at `place`, and the rise along x and z.
fn on_triangle(place: DVec2, corners: [DVec2; 3], heights: &[f32]) -> (f64, DVec2) {
    let base = f64::from(heights[0]);
    let rise = (DVec2::new(heights[1].into(), heights[2].into()) - base) * (corners[1].x - corners[0].x);
    (base + rise.dot(place - corners[0]), rise)
}
