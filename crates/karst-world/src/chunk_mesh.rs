//! Turns a chunk of terrain into what the GPU draws.

use glam::DVec2;
use karst_core::terrain::{CHUNK_CELLS, CHUNK_TEXELS, CHUNK_VERTICES, ChunkKey, ChunkMesh};

use crate::generator::Samples;
use crate::store::Cover;
use crate::terrain::{Terrain, grid};

/// Samples beyond each edge, so that a border texel sees what the neighbour's does, at this level
/// and at the next. That is what keeps seams out of the lighting.
const APRON: usize = 2;
const SIDE: usize = CHUNK_TEXELS + 2 * APRON;

pub fn build_chunk_mesh(terrain: &Terrain, key: ChunkKey) -> ChunkMesh {
    mesh_from(terrain, key, |x, z| terrain.unedited((x, z)))
}

/// The box whose ground a chunk's mesh is made from.
pub(crate) fn footprint(key: ChunkKey) -> [DVec2; 2] {
    let apron_m = APRON as f64 * key.size_m() / (CHUNK_TEXELS - 1) as f64;
    [key.corner() - apron_m, key.corner() + key.size_m() + apron_m]
}

/// `unedited` gives what `Terrain::unedited` would.
pub(crate) fn mesh_from(
    terrain: &Terrain,
    key: ChunkKey,
    unedited: impl FnOnce(&[f64], &[f64]) -> Samples,
) -> ChunkMesh {
    let texel_m = key.size_m() / (CHUNK_TEXELS - 1) as f64;
    let (x, z) = grid(footprint(key)[0], texel_m, SIDE);
    let mut samples = unedited(&x, &z);
    let covers = terrain.lay_edits((&x, &z), &mut samples);
    let sample_at = |column: usize, row: usize| (row + APRON) * SIDE + column + APRON;

    // The next level's texels lie on this level's vertices.
    let vertices =
        || (0..CHUNK_VERTICES.pow(2)).map(|i| sample_at(i % CHUNK_VERTICES * 2, i / CHUNK_VERTICES * 2));
    let mut heights_m: Vec<f32> = vertices().map(|at| samples.heights_m[at]).collect();
    let coarse: Vec<[i8; 4]> = vertices().map(|at| shading(&samples, at, 2, texel_m as f32)).collect();

    let (normals, masks) = (0..CHUNK_TEXELS.pow(2))
        .map(|i| {
            let (column, row) = (i % CHUNK_TEXELS, i / CHUNK_TEXELS);
            let own = shading(&samples, sample_at(column, row), 1, texel_m as f32);
            let next = filtered(&coarse, column, row);
            ([own[0], own[1], next[0], next[1]], [own[2], own[3], next[2], next[3]])
        })
        .unzip();
    let quarter_spans_m = [0, 1, 2, 3].map(|quarter| quarter_span(&heights_m, quarter));
    // From afar a vertex is cut away only well inside a hole, or a small one would gape.
    let reach = if key.lod == 0 { 0 } else { 2 };
    let is_hole = |at: usize| {
        [at, at - reach, at + reach, at - reach * SIDE, at + reach * SIDE]
            .iter()
            .all(|at| covers[*at].has(Cover::HOLE))
    };
    heights_m
        .iter_mut()
        .zip(vertices())
        .filter(|(_, at)| is_hole(*at))
        .for_each(|(height_m, _)| *height_m = f32::NAN);
    ChunkMesh {
        heights_m,
        coats: vertices().map(|at| samples.coats[at].0).collect(),
        quarter_spans_m,
        normals,
        masks,
    }
}

/// The normal's x and z, moisture and hollowness, from the samples `reach` away.
#[inline(always)]
fn shading(samples: &Samples, at: usize, reach: usize, texel_m: f32) -> [i8; 4] {
    let heights = &samples.heights_m;
    let [left, right, near, far] =
        [at - reach, at + reach, at - reach * SIDE, at + reach * SIDE].map(|i| heights[i]);
    let run_m = 2.0 * reach as f32 * texel_m;
    let (x, z) = (left - right, near - far);
    let per_length = 1.0 / (x * x + z * z + run_m * run_m).sqrt();
    let hollowness = ((left + right) + (near + far) - 4.0 * heights[at]) * per_length * 2.0;
    [x * per_length, z * per_length, samples.moisture[at], hollowness]
        .map(|value| (value.clamp(-1.0, 1.0) * 127.0 + 0.5f32.copysign(value)) as i8)
}

/// What the GPU's bilinear filter reads from the next level at one of this level's texels.
#[inline]
fn filtered(coarse: &[[i8; 4]], column: usize, row: usize) -> [i8; 4] {
    let texel = |column: usize, row: usize| coarse[row / 2 * CHUNK_VERTICES + column / 2];
    let corners =
        [texel(column, row), texel(column + 1, row), texel(column, row + 1), texel(column + 1, row + 1)];
    std::array::from_fn(|channel| {
        ((corners.iter().map(|c| i16::from(c[channel])).sum::<i16>() + 2) >> 2) as i8
    })
}

fn quarter_span(heights_m: &[f32], quarter: usize) -> [f32; 2] {
    const HALF: usize = CHUNK_CELLS / 2;
    let rows = heights_m.chunks(CHUNK_VERTICES).skip((quarter >> 1) * HALF).take(HALF + 1);
    rows.flat_map(|row| &row[(quarter & 1) * HALF..][..=HALF])
        .fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], height| [low.min(*height), high.max(*height)])
}
