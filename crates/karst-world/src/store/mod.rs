//! What differs from the generator: tiles in layers, and the files that hold them. `docs/world-format.md` has the format.

mod block;
mod file;
mod inspect;
mod layer;
mod runs;
#[cfg(windows)]
mod sharing;
mod tile;
mod writer;

pub(crate) use block::Recent;
pub use file::{Lock, WorldFile, previous_path};
pub use inspect::{Findings, check, compact, repair};
pub use layer::{Layer, Summary};
pub(crate) use runs::rows_of;
pub use runs::{CUBE_CELLS, Runs};
pub use tile::{Coat, Cover, Cube, Placed, SIDE, Tile, TileKey};
pub use writer::{Parts, Writer, encode};
