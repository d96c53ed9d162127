//! One version of a tile, in memory until there are too many, and then in a scratch file.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Arc, LazyLock, Mutex, Weak};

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
    Spilled { offset: u64, length: u32 },
}

#[derive(Default)]
struct Spill {
    /// Oldest first.
    hot: VecDeque<Weak<Block>>,
    file: Option<File>,
}

static SPILL: LazyLock<Mutex<Spill>> = LazyLock::new(Mutex::default);
static READ_BACK: LazyLock<Recent<u64, Arc<Tile>>> = LazyLock::new(|| Recent::new(GENERATION));

impl Block {
    pub fn new(key: TileKey, tile: Arc<Tile>) -> Arc<Self> {
        let (block, mut spill) = (Arc::new(Self { key, body: Mutex::new(Body::Hot(tile)) }), locked(&SPILL));
        spill.hot.push_back(Arc::downgrade(&block));
        if spill.hot.len() > 2 * MAX_HOT {
            // Most of what a brush makes has been replaced by now.
            spill.hot.retain(|block| block.strong_count() > 0);
            while spill.hot.len() > MAX_HOT {
                spill.hot.pop_front().and_then(|oldest| oldest.upgrade()).map(|oldest| spill.take(&oldest));
            }
        }
        block
    }

    pub fn tile(&self) -> std::io::Result<Arc<Tile>> {
        let body = locked(&self.body).clone();
        match body {
            Body::Hot(tile) => Ok(tile),
            Body::Spilled { offset, .. } => READ_BACK.get(offset).map(Ok).unwrap_or_else(|| {
                let tile = Tile::unpack(self.key, &self.packed()?).ok_or(std::io::ErrorKind::InvalidData)?;
                Ok(Arc::new(tile)).inspect(|tile| READ_BACK.put(offset, Arc::clone(tile)))
            }),
        }
    }

    pub fn packed(&self) -> std::io::Result<Vec<u8>> {
        let body = locked(&self.body).clone();
        match body {
            Body::Hot(tile) => Ok(tile.pack(self.key)),
            Body::Spilled { offset, length } => {
                let (mut bytes, spill) = (vec![0; length as usize], locked(&SPILL));
                let mut file = spill.file.as_ref().ok_or(std::io::ErrorKind::NotFound)?;
                file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).map(|()| bytes)
            }
        }
    }
}

impl Spill {
    /// If the disk is full, it stays in memory.
    fn take(&mut self, block: &Block) -> std::io::Result<()> {
        let Body::Hot(tile) = locked(&block.body).clone() else { return Ok(()) };
        // `/tmp` is often memory itself.
        let scratch = || {
            if cfg!(unix) && std::env::var_os("TMPDIR").is_none() {
                tempfile::tempfile_in("/var/tmp").or_else(|_| tempfile::tempfile())
            } else {
                tempfile::tempfile()
            }
        };
        let file = self.file.take().map_or_else(scratch, Ok)?;
        let (file, bytes) = (self.file.insert(file), tile.pack(block.key));
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(&bytes)
            .map(|()| *locked(&block.body) = Body::Spilled { offset, length: bytes.len() as u32 })
    }
}
