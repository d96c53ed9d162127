//! The models and objects that stay on the GPU between frames.

mod arrays;
mod bending;
mod levels;
mod materials;
mod models;
mod objects;

pub use levels::{GpuVolume, Level};
pub use materials::{Variant, slots};
pub use models::{Batch, Models};
pub use objects::{Item, LightId, Object, Objects, PlacedLight};
