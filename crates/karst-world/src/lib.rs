//! Generators, chunks and their meshes, and streaming.
//!
//! Everything generated is a pure function of a recipe, a seed and a place, so it comes out the
//! same on any thread and in any order.

mod chunk_mesh;
pub mod generator;
mod scatter;
mod scatter_stream;
mod stream;
mod terrain;
mod terrain_stream;
mod workers;

pub use chunk_mesh::build_chunk_mesh;
pub use scatter::{ScatterRule, Scattered};
pub use scatter_stream::ScatterStream;
pub use stream::{Pace, Stream};
pub use terrain::Terrain;
pub use terrain_stream::{Eye, TerrainStream};
pub use workers::Workers;
