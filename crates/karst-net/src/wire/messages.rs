//! What is sent reliably and in order.

use karst_script::network::Letter;
use karst_sim::{Cue, PlayerId};
use karst_world::store::TileKey;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const MAX_TO_SERVER_BYTES: usize = 16 << 10;
pub const MAX_TO_CLIENT_BYTES: usize = 256 << 20;

/// A client's first message is its `Terms`, and then this.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    pub password: Option<String>,
    /// A secret by which this server knows the player again.
    pub token: [u8; 32],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ToServer {
    /// Part of the input of that number.
    Text { turn: u64, action: String, text: String },
    /// After the input of that number.
    Leave { turn: u64 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ToClient {
    Welcome(PlayerId),
    /// `None` is one with no edits.
    Chunks(Vec<(TileKey, Option<Vec<u8>>)>),
    /// The first, and any that is too long for datagrams.
    Snapshot(Vec<u8>),
    Sounds(Vec<Cue>),
    Letter(Letter),
}

pub fn write(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("a message is plain data")
}

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
