//! What differs from the generator: tiles in layers, and the files that hold them. `docs/world-format.md` has the format.

mod block;
mod file;
mod inspect;
mod layer;
mod tile;
mod writer;

pub(crate) use block::Recent;
pub use file::{Lock, WorldFile, previous_path};
pub use inspect::{Findings, check, compact, repair};
pub use layer::{Layer, Summary};
pub use tile::{Coat, Cover, Placed, SIDE, Tile, TileKey};
pub use writer::{Parts, Writer, encode};
