//! What differs from the generator: tiles in layers, and the files that hold them. `docs/world-format.md` has the format.

mod block;
mod file;
mod header;
mod inspect;
mod layer;
mod recent;
mod runs;
mod scratch;
#[cfg(windows)]
mod sharing;
mod tile;
mod writer;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use file::{Lock, WorldFile, previous_path};
pub use inspect::{Findings, check, compact, repair};
pub use layer::{Layer, Summary};
pub(crate) use recent::Recent;
pub(crate) use runs::rows_of;
pub use runs::{CUBE_CELLS, Runs};
pub use tile::{Coat, Cover, Cube, Placed, SIDE, Tile, TileKey};
pub use writer::{Parts, Writer, encode};

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
