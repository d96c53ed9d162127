//! What is drawn over the picture: textured triangles, in pixels from the top left.

use std::ops::Range;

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
    pub indices: Range<u32>,
    /// Left, top, right and bottom.
    pub clip_px: [u32; 4],
}

/// New pixels for the glyph atlas, in sRGB multiplied by alpha.
#[derive(Debug, Clone, PartialEq)]
pub struct AtlasUpdate {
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
