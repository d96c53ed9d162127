//! Plain data that the rest of Karst shares.
//!
//! Space is in metres, +Y up, right-handed and −Z forward. World positions are `f64`.
//! Light is in lux, nits and EV100, and colour is linear unless a name says sRGB.

pub mod baked;
pub mod blocks;
pub mod bounds;
pub mod color;
pub mod error;
pub mod fixture;
pub mod flat;
pub mod frame;
pub mod greedy;
pub mod level;
pub mod light;
pub mod material;
pub mod mixing;
pub mod model;
mod panics;
pub mod prepared;
pub mod random;
pub mod render;
pub mod rig;
pub mod ring;
pub mod sheet;
pub mod terrain;
pub mod text;
pub mod ui;
pub mod view;

pub use bounds::Bounds;
pub use error::{Error, Result, nearest_name};
pub use panics::caught;
pub use text::Text;

/// Simulation steps in one second of game time.
pub const TICKS_PER_SECOND: u32 = 60;

/// The length of one simulation step.
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// How far from the origin anything may be, on each axis. Whole metres then fit an `i32` on the
/// GPU, and an `f64` still resolves a micrometre.
pub const WORLD_LIMIT_M: f64 = 1.0e9;
