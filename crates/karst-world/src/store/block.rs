//! One version of a tile, in memory until there are too many, and then in a scratch file.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, Weak};

use super::scratch::{Extent, ScratchFile};
use super::{Recent, Tile, TileKey, locked};

/// Each takes from 4 to 13 kB.
const MAX_HOT: usize = 4_096;
const GENERATION: usize = 1_024;

pub struct Block {
    key: TileKey,
    body: Mutex<Body>,
}

#[derive(Clone)]
enum Body {
    Hot(Arc<Tile>),
    Spilled(Extent),
}

/// Oldest first.
static HOT: Mutex<VecDeque<Weak<Block>>> = Mutex::new(VecDeque::new());
/// No other lock is taken, and no block dropped, while this is held.
static SCRATCH: LazyLock<Mutex<ScratchFile>> = LazyLock::new(Mutex::default);
static READ_BACK: LazyLock<Recent<u64, Arc<Tile>>> = LazyLock::new(|| Recent::new(GENERATION));

impl Block {
    pub fn new(key: TileKey, tile: Arc<Tile>) -> Arc<Self> {
        let (block, mut hot) = (Arc::new(Self { key, body: Mutex::new(Body::Hot(tile)) }), locked(&HOT));
        hot.push_back(Arc::downgrade(&block));
        if hot.len() > 2 * MAX_HOT {
            // Most of what a brush makes has been replaced by now.
            hot.retain(|block| block.strong_count() > 0);
            let excess = hot.len().saturating_sub(MAX_HOT);
            hot.drain(..excess).filter_map(|oldest| oldest.upgrade()).for_each(|oldest| oldest.spill());
        }
        block
    }

    pub fn tile(&self) -> std::io::Result<Arc<Tile>> {
        let body = locked(&self.body).clone();
        match body {
            Body::Hot(tile) => Ok(tile),
            Body::Spilled(Extent { serial, .. }) => READ_BACK.get(serial).map(Ok).unwrap_or_else(|| {
                let tile = Tile::unpack(self.key, &self.packed()?).ok_or(std::io::ErrorKind::InvalidData)?;
                Ok(Arc::new(tile)).inspect(|tile| READ_BACK.put(serial, Arc::clone(tile)))
            }),
        }
    }

    pub fn packed(&self) -> std::io::Result<Vec<u8>> {
        let body = locked(&self.body).clone();
        match body {
            Body::Hot(tile) => Ok(tile.pack(self.key)),
            Body::Spilled(extent) => locked(&SCRATCH).read(extent),
        }
    }

    /// If the disk is full, it stays in memory.
    fn spill(&self) {
        let Body::Hot(tile) = locked(&self.body).clone() else { return };
        let bytes = tile.pack(self.key);
        let Ok(extent) = locked(&SCRATCH).write(&bytes) else { return };
        *locked(&self.body) = Body::Spilled(extent);
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Ok(Body::Spilled(extent)) = self.body.get_mut() {
            locked(&SCRATCH).release(*extent);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tile::SAMPLES;
    use super::*;

    #[test]
    fn a_block_in_the_room_of_one_that_is_gone_is_read_as_itself() {
        for under in 0..4 {
            let tile = Arc::new(Tile { under, cells: vec![1; SAMPLES], ..Tile::default() });
            let block = Block::new(TileKey::chunk(0, 0, 0), Arc::clone(&tile));
            block.spill();
            assert!(matches!(*locked(&block.body), Body::Spilled(_)));
            assert_eq!(block.tile().unwrap(), tile);
        }
    }
}
