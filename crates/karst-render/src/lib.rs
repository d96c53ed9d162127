//! `FrameData` in, pixels out. `renderer.rs` reads as one frame does; each pass has its WGSL beside it.

mod buffers;
mod cascades;
mod clusters;
mod commands;
mod cubes;
mod culling;
mod decals;
mod draw_lists;
mod drawing;
mod features;
mod flat;
mod gpu;
mod ground;
mod inventory;
mod level_stage;
mod light_shadows;
mod lighting;
mod lights;
mod noise;
mod passes;
mod picture;
mod plan;
pub mod preparing;
mod probes;
mod programs;
mod renderer;
mod scene;
mod setup;
mod stage;
mod tally;
mod textures;
mod view;

pub use gpu::Gpu;
pub use picture::Picture;
pub use programs::SHADER_FILES;
pub use renderer::{FrameStats, Renderer};
