//! Generators, edits, the world file, chunks and their meshes, and streaming.
//!
//! Everything generated is a pure function of a recipe, a seed and a place, so it comes out the
//! same on any thread and in any order.

pub mod blocks;
mod chunk_mesh;
mod difference;
mod edit;
pub mod generator;
mod land;
mod preview;
mod sampler;
mod scatter;
mod scatter_stream;
pub mod store;
mod stream;
mod terrain;
mod terrain_stream;
pub mod tiles;
pub mod universe;
mod workers;

pub use chunk_mesh::build_chunk_mesh;
pub use difference::Difference;
pub use edit::{Brush, MAX_BRUSH_RADIUS_M, MAX_PLACED_IN_CHUNK, Stroke};
pub use land::Land;
pub use preview::{Landform, Preview};
pub use scatter::{ScatterRule, Scattered};
pub use scatter_stream::{ScatterStream, Scenery};
pub use stream::{Pace, Stream};
pub use terrain::{AUTHORED_MAP, Authored, Terrain, WORLD_FILE, grid};
pub use terrain_stream::{Eye, TerrainStream};
pub use workers::Workers;
