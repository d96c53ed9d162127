//! What is drawn over the picture: textured triangles, in pixels from the top left.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::material::Image;

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct UiVertex {
    pub position_px: [f32; 2],
    pub uv: [f32; 2],
    /// sRGB, multiplied by its alpha.
    pub color: [u8; 4],
}

#[derive(Debug, Clone, PartialEq)]
pub struct UiDraw {
    pub atlas: u32,
    pub indices: Range<u32>,
    /// Left, top, right and bottom.
    pub clip_px: [u32; 4],
}

/// New pixels for glyphs or a picture, in sRGB multiplied by alpha.
#[derive(Debug, Clone, PartialEq)]
pub struct AtlasUpdate {
    pub atlas: u32,
    /// Where they go; `None` replaces the whole atlas.
    pub corner: Option<[u32; 2]>,
    pub image: Image,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct UiDrawList {
    pub vertices: Vec<UiVertex>,
    pub indices: Vec<u32>,
    pub draws: Vec<UiDraw>,
}

/// Something in the world that is drawn over the picture, for finding faults. Colours are linear.
#[derive(Debug, Clone, PartialEq)]
pub enum Mark {
    Line { from: DVec3, to: DVec3, color: Vec3 },
    Text { at: DVec3, text: String, color: Vec3 },
}

impl UiDrawList {
    /// It keeps its room.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.draws.clear();
    }
}
