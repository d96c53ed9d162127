//! `FrameData` in, pixels out. `renderer.rs` reads as one frame does; each pass has its WGSL beside it.

mod buffers;
mod cascades;
mod culling;
mod draw_lists;
mod gpu;
mod ground;
mod lighting;
mod noise;
mod passes;
mod picture;
mod renderer;
mod scene;
mod setup;
mod textures;
mod view;

pub use gpu::Gpu;
pub use picture::Picture;
pub use renderer::{FrameStats, Renderer};
