//! Blocks as the renderer receives them: an octree of cubes that all have the same grid.

use std::sync::Arc;

use glam::{DVec3, IVec3, Vec3};

use crate::material::Image;

/// Cells along a cube's side. At level 0 a cell is a block, and the cube is a chunk.
pub const SIDE: i32 = 32;
/// The light that falls on entities is known this many chunks each way from the first camera's.
pub const LIT_CHUNKS: i32 = 2;
/// Of that light, along a chunk's side.
pub const LIGHT_CELLS: usize = 16;
/// In place of that light, inside solid ground.
pub const BURIED: u16 = u16::MAX;

/// The outward normal of each face of a block.
pub const NORMALS: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

/// The axes along which a face's width and height run.
pub const fn face_axes(face: usize) -> [usize; 2] {
    [[2, 1], [0, 2], [0, 1]][face / 2]
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CubeKey {
    pub lod: u8,
    pub place: IVec3,
}

impl CubeKey {
    pub fn holding(block: IVec3, lod: u8) -> Self {
        Self { lod, place: block >> (SIDE.ilog2() + u32::from(lod)) }
    }

    pub fn size(self) -> i32 {
        SIDE << self.lod
    }

    /// Its first and last block.
    pub fn corners(self) -> [IVec3; 2] {
        [self.place * self.size(), (self.place + 1) * self.size() - 1]
    }

    pub fn parent(self) -> Self {
        Self { lod: self.lod + 1, place: self.place >> 1 }
    }

    pub fn children(self) -> [Self; 8] {
        std::array::from_fn(|index| Self {
            lod: self.lod - 1,
            place: 2 * self.place + (IVec3::splat(index as i32) >> IVec3::new(0, 1, 2) & 1),
        })
    }

    pub fn distance_m(self, point: DVec3) -> f64 {
        let [first, last] = self.corners();
        point.distance(point.clamp(first.as_dvec3(), (last + 1).as_dvec3()))
    }
}

/// A rectangle of faces, in sixteen bytes. `passes/blocks.wgsl` reads it.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Quad {
    /// Five bits each for x, y, z, and the width and height less one. Then the face; 6 and 7 are a plant's sheets.
    shape: u32,
    /// For each corner, two bits that count the open cells beside it. Corner 1 is along the width, and 2 up the height.
    pub openness: u16,
    pub kind: u16,
    /// For each corner, four bits each of red, green, blue and sky.
    pub light: [u16; 4],
}

impl Quad {
    pub fn new(cell: [u32; 3], [width, height]: [u32; 2], face: usize, kind: u16) -> Self {
        let shape = cell[0]
            | cell[1] << 5
            | cell[2] << 10
            | (width - 1) << 15
            | (height - 1) << 20
            | (face as u32) << 25;
        Self { shape, openness: 0xff, kind, light: [0; 4] }
    }

    pub fn face(self) -> usize {
        (self.shape >> 25) as usize
    }

    /// The first and last cell whose faces it is.
    pub fn cells(self) -> [IVec3; 2] {
        let field = |index: u32| (self.shape >> (5 * index) & 31) as i32;
        let (first, [across, up]) = (IVec3::new(field(0), field(1), field(2)), face_axes(self.face() % 6));
        [first, first + IVec3::AXES[across] * field(3) + IVec3::AXES[up] * field(4)]
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct CubeMesh {
    pub quads: Vec<Quad>,
    /// Where each group of them ends. The first six are the opaque ones, by face.
    pub ends: [u32; 14],
}

impl CubeMesh {
    /// And the five after it: the buried faces on each side, which close it where it meets another level.
    pub const CAPS: usize = 6;
    pub const CUTOUT: usize = 12;
    pub const BLENDED: usize = 13;
}

/// How one face of one kind looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FaceLook {
    /// Among `BlockLooks::images`.
    pub image: u32,
    /// Linear.
    pub color: Vec3,
    pub opacity: f32,
    pub roughness: f32,
    /// Its emission, as a share of its colour.
    pub shine: f32,
    pub is_liquid: bool,
}

#[derive(Debug, PartialEq)]
pub struct BlockLooks {
    /// Squares of one size.
    pub images: Vec<Image>,
    /// By kind, and then by face.
    pub faces: Vec<[FaceLook; 6]>,
}

#[derive(Debug)]
pub enum BlockChange {
    /// It comes before any other.
    SetLooks(Arc<BlockLooks>),
    /// Replaces any mesh with this key. An empty one removes it.
    SetCube(CubeKey, CubeMesh),
    /// The light in a chunk, as a quad's corner has it. X runs fastest, and then Z.
    SetLight(IVec3, Vec<u16>),
    Clear,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ShownCube {
    pub key: CubeKey,
    /// Otherwise no line leads to it from the camera, and it only casts shadows.
    pub is_seen: bool,
    /// A bit for each side on which it meets another level.
    pub caps: u8,
}

/// The blocks that one view draws.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct BlockView {
    /// Nearest first. None overlaps another.
    pub cubes: Vec<ShownCube>,
    pub horizon_m: f32,
}
