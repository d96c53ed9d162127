//! Terrain as the renderer receives it: a quadtree of chunks that all have the same grid.
//!
//! Levels of detail follow CDLOD (Strugar, 2009). Toward the end of its range, a level's odd
//! vertices slide onto their even neighbours, so it has become the next level where the two meet.

use glam::{DVec2, IVec2};

/// Grid cells along a chunk's side. At level 0 a cell is one metre.
pub const CHUNK_CELLS: usize = 32;
pub const CHUNK_VERTICES: usize = CHUNK_CELLS + 1;

/// Shading is sampled twice as finely as the shape.
pub const CHUNK_TEXELS: usize = 2 * CHUNK_CELLS + 1;

pub const MAX_LODS: usize = 12;

/// The width of the band in which a level turns into the next, in that level's chunks.
pub const MORPH_BAND_CHUNKS: f64 = 1.25;

/// The square from `(x, z) * size_m()` to `(x + 1, z + 1) * size_m()`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct ChunkKey {
    pub lod: u8,
    pub x: i32,
    pub z: i32,
}

pub fn chunk_size_m(lod: u8) -> f64 {
    (CHUNK_CELLS << lod) as f64
}

impl ChunkKey {
    pub fn holding(point: DVec2, lod: u8) -> Self {
        let IVec2 { x, y: z } = (point / chunk_size_m(lod)).floor().as_ivec2();
        Self { lod, x, z }
    }

    /// Every chunk that touches the box from `min` to `max`, in sorted order.
    pub fn covering(min: DVec2, max: DVec2, lod: u8) -> impl Iterator<Item = Self> {
        let (first, last) = (Self::holding(min, lod), Self::holding(max, lod));
        (first.x..=last.x).flat_map(move |x| (first.z..=last.z).map(move |z| Self { lod, x, z }))
    }

    pub fn size_m(self) -> f64 {
        chunk_size_m(self.lod)
    }

    /// The corner with the least x and z.
    pub fn corner(self) -> DVec2 {
        DVec2::new(self.x.into(), self.z.into()) * self.size_m()
    }

    /// The chunk one level finer in `quarter`, whose bit 0 means +x and bit 1 means +z.
    pub fn child(self, quarter: u8) -> Self {
        Self {
            lod: self.lod - 1,
            x: 2 * self.x + i32::from(quarter & 1),
            z: 2 * self.z + i32::from(quarter >> 1),
        }
    }

    /// From `point` to the nearest place in this chunk, on the level.
    pub fn distance_m(self, point: DVec2) -> f64 {
        point.distance(point.clamp(self.corner(), self.corner() + self.size_m()))
    }
}

/// Rows run along +x and follow each other along +z. Each cell is split from its (+x, −z) corner
/// to its (−x, +z) corner, in the picture and in physics alike.
#[derive(Debug, Clone, PartialEq)]
pub struct ChunkMesh {
    /// `CHUNK_VERTICES` squared. The triangles round a NaN are a hole.
    pub heights_m: Vec<f32>,
    /// For each vertex: how much of each of `GROUND_LAYERS` is painted on, and how much red, green and blue is taken away.
    pub coats: Vec<[u8; 7]>,
    /// The lowest and highest point of each quarter.
    pub quarter_spans_m: [[f32; 2]; 4],
    /// `CHUNK_TEXELS` squared: the normal's x and z, then the same as the next level has them.
    pub normals: Vec<[i8; 4]>,
    /// `CHUNK_TEXELS` squared: moisture and hollowness, then the same as the next level has them.
    pub masks: Vec<[i8; 4]>,
}

/// A quarter of a chunk: the unit that is culled and drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Patch {
    pub chunk: ChunkKey,
    pub quarter: u8,
}

/// The terrain that one view draws.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct TerrainView {
    /// They cover the ground out to `horizon_m` exactly once.
    pub patches: Vec<Patch>,
    /// Where each level has become the next, measured as `hypot(level distance, eye_height_m)`.
    pub lod_ends_m: [f32; MAX_LODS],
    /// Above the ground under the eye.
    pub eye_height_m: f32,
    /// The level distance at which ground must have faded into the sky.
    pub horizon_m: f32,
}

/// What covers the ground at each height.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Climate {
    /// Water fills all that lies lower, and sand lines its shore.
    pub water_level_m: Option<f32>,
    pub snow_line_m: f32,
}

/// The layers that ground is painted with.
pub const GROUND_LAYERS: [&str; 4] = ["grass", "rock", "sand", "snow"];

/// Seamless, square pictures of one ground layer. All layers have the same size.
#[derive(Debug, Clone, PartialEq)]
pub struct GroundLayer {
    /// sRGB.
    pub color: crate::material::Image,
    /// The normal along a row in red and down the rows in green; height in blue.
    pub relief: crate::material::Image,
}
