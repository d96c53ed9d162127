//! The models and objects that stay on the GPU between frames.

mod bending;
mod materials;
mod models;
mod objects;

pub use materials::Variant;
pub use models::{Attributes, Batch, Models};
pub use objects::{Item, LightId, Object, Objects, PlacedLight};
