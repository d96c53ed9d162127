//! The calls that only 2D games have.

pub mod art;
pub mod camera;
pub mod canvas;
pub mod entity;
mod kinds;
mod maps;
pub mod movers;
pub mod ring;
pub mod tiles;
mod values;

pub use values::{Flat, Index, Named, Order, Share};
