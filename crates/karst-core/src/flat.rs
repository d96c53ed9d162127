//! A 2D frame, as the renderer is told it. Places are in pixels from the top left of the output.

use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::mixing::Level;
use crate::sheet::Frame;

/// Along a side of a page of the atlas.
pub const PAGE_TEXELS: u32 = 2_048;
/// Pictures lie at multiples of this in it, so that its smaller levels keep them apart.
pub const ATLAS_STEP: u32 = 16;
/// The distances that a light's shadow has, all round it.
pub const SHADOW_RAYS: usize = 1_024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
pub enum Filter {
    /// Square pixels, blended only where a pixel of the screen lies across two.
    #[default]
    Crisp,
    Smooth,
    /// One sample, whatever the scale.
    Nearest,
}

#[derive(Debug, Default)]
pub struct FlatFrame {
    pub filter: Filter,
    /// sRGB. A view that has more has a light for that.
    pub ambient: Vec3,
    pub views: Vec<FlatView>,
    pub quads: Vec<Quad>,
    pub lights: Vec<FlatLight>,
    /// `SHADOW_RAYS` for each light that casts them, as shares of its range.
    pub shadows: Vec<f32>,
}

#[derive(Debug, Default)]
pub struct FlatView {
    /// Left, top, width and height.
    pub area: [u32; 4],
    /// sRGB.
    pub background: Vec3,
    pub lights: Range<u32>,
    /// From back to front.
    pub draws: Vec<FlatDraw>,
}

#[derive(Debug)]
pub enum FlatDraw {
    Quads(Range<u32>),
    /// Copies of one quad, each moved right and up by a point times the quad's `shape[0]`.
    Crowd {
        quad: u32,
        points: Arc<Vec<Vec2>>,
    },
    Grid(u32, GridLook),
    /// A grid, a portrait, or the two mixed. 0 is none.
    Bent {
        grid: u32,
        portrait: u32,
        look: BentLook,
    },
}

/// A parallelogram.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Quad {
    /// That of its picture's top left.
    pub corner: Vec2,
    pub across: Vec2,
    pub down: Vec2,
    /// Its picture's left, top, width and height in the atlas.
    pub region: [u16; 4],
    /// sRGB, and opacity.
    pub color: [u8; 4],
    /// Its page, and the bits below.
    pub style: u32,
    /// For a box: the radius of its corners, and the width of its outline or 0.
    pub shape: [f32; 2],
}

impl Quad {
    pub const BOX: u32 = 1 << 8;
    pub const ELLIPSE: u32 = 2 << 8;
    /// The half that has `corner`.
    pub const TRIANGLE: u32 = 3 << 8;
    /// A disc that fades toward its rim.
    pub const PUFF: u32 = 4 << 8;
    /// Its edges are not smoothed, so that it meets its neighbours with no line.
    pub const HARD: u32 = 1 << 11;
    pub const UNLIT: u32 = 1 << 12;
    pub const ADDS: u32 = 1 << 13;
}

/// How a layer of tiles fills a view.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct GridLook {
    /// sRGB, and opacity.
    pub color: Vec4,
    /// Where the bottom left of the cell `first` is.
    pub origin: Vec2,
    pub first: IVec2,
    pub cell_px: Vec2,
    pub cell_texels: Vec2,
    /// The grid's sides less one.
    pub wrap: IVec2,
    /// `Quad::UNLIT`, or 0.
    pub style: u32,
    pub unused: u32,
}

/// How a plane of cells is turned and curved. Its portrait is a picture of it from afar.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct BentLook {
    /// sRGB, and opacity.
    pub color: Vec4,
    /// Left, top, right and bottom of all that it may cover.
    pub bounds: Vec4,
    /// Where the point `within` the cell `first` is, and which way its X runs there.
    pub origin: Vec2,
    pub right: Vec2,
    /// A cell's size there.
    pub cell_px: Vec2,
    pub cell_texels: Vec2,
    pub first: IVec2,
    /// The grid's sides less one.
    pub wrap: IVec2,
    pub within: Vec2,
    /// One over the radius there.
    pub curvature: f32,
    /// The most that the grid may have of a pixel, beside the portrait.
    pub detail: f32,
    /// The portrait's bottom left and its size, in cells from `first`.
    pub portrait: Vec4,
    /// The line of a slice's left edge and the height of its bottom; then those of its right edge and its top.
    pub edges: [Vec4; 2],
    /// `Quad::UNLIT` and `Quad::ADDS`.
    pub style: u32,
    /// 1 if it ends at its two lines, and 0 if it goes all round.
    pub has_sides: u32,
    pub unused: [u32; 2],
}

/// What a grid holds for a tile: 0 for none.
pub fn grid_word(corner: UVec2, page: u32, flips: u32) -> u32 {
    (corner.x / ATLAS_STEP) | (corner.y / ATLAS_STEP) << 8 | page << 16 | 1 << 24 | flips
}

#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct FlatLight {
    pub centre: Vec2,
    pub range_px: f32,
    /// Its row of the shadows, or −1.
    pub shadow: f32,
    /// sRGB times its strength.
    pub color: Vec3,
    /// How far it reaches into what stops it, as a share of its range.
    pub soak: f32,
    pub direction: Vec2,
    /// The cosines at which a cone starts to fade, and ends.
    pub cone: [f32; 2],
}

#[derive(Debug)]
pub enum FlatChange {
    /// Empties the atlas, and drops every grid.
    Begin { blends_linear: bool },
    /// A frame's own pixels go to a page and a place.
    Patch(u32, UVec2, Frame),
    /// Makes a grid of this many cells, or with zero drops it. Its sides are powers of two, and it wraps round.
    Grid(u32, UVec2),
    /// A square of words, in rows from the bottom.
    Cells(u32, UVec2, Vec<u32>),
    /// With no levels, it drops it.
    Portrait(u32, Vec<Level>),
}
