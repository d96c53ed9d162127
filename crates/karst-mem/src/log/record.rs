//! What a memory log holds. Their order here is part of its format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::pools::{Pool, Usage};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// Tells the program that wrote it from any other build.
    pub program: Vec<u8>,
    pub engine: String,
    pub game: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Heap,
    Script,
    Gpu,
    /// The part of the heap that Luau's objects lie in.
    ScriptPages,
}

impl Kind {
    /// A script's object may have the address of its page, so each kind has its own numbers.
    pub fn block(self, address: u64) -> u64 {
        address << 2 | if self == Self::ScriptPages { 0 } else { self as u64 }
    }
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Site {
    pub kind: Kind,
    /// Return addresses, innermost first, as distances from the start of the program's code.
    pub frames: Vec<u32>,
    /// A script's file, or a label on the GPU.
    pub name: String,
    pub line: u32,
    pub function: String,
}

/// The rare ones are boxed, to keep the rest small.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(clippy::box_collection)]
pub enum Record {
    /// A reallocation is a free, and then one of these that `is_resized`.
    Made {
        block: u64,
        size: u64,
        site: u32,
        is_resized: bool,
    },
    Freed(u64),
    /// That of those which follow.
    Thread(u32),
    Tick,
    Frame,
    /// They are numbered from 0.
    Site(Box<Site>),
    /// Milliseconds since the start, the bytes that are resident, and those that the log itself holds.
    Size(Box<[u64; 3]>),
    Pools(Box<BTreeMap<Pool, Usage>>),
    Note(Box<String>),
    Exit,
    Closed,
    /// In place of all that came before.
    Folded(Box<super::Ledger>),
}
