//! Boxes that change how the surfaces inside them look.

use glam::{Vec3, Vec4};

/// Every decal's image is scaled to this many texels a side.
pub const DECAL_TEXELS: u32 = 512;

/// A picture that is cast along its own −Z onto whatever faces it within its box.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Decal {
    /// `None` is a soft disc.
    #[serde(skip)]
    pub image: Option<u32>,
    pub size_m: Vec3,
    /// Linear, with opacity; multiplies the image.
    pub color: Vec4,
    /// `None` keeps the surface's own.
    pub roughness: Option<f32>,
    /// Relative to the exposure, as emission is.
    pub glow: f32,
}

/// A cubemap of the scene, seen from the middle of a box, which the surfaces in that box reflect.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Probe {
    pub size_m: Vec3,
    /// Whether it is drawn again when the sky changes, or something near its box does.
    pub renews: bool,
}
