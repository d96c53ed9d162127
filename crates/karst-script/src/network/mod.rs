//! What scripts have to do with multiplayer: the rules that a game declares, its data as a server shares it, and
//! what a client may do ahead of the server.

pub(crate) mod prediction;
mod rules;
mod sharing;

use karst_sim::PlayerId;
pub use rules::{Message, Rules};
use serde::{Deserialize, Serialize};
pub(crate) use sharing::Known;
pub use sharing::{ByPlayer, Gathered, Held, Sharing, assemble};

use crate::ScriptData;

/// From `net.send`. The value is the first item of the data's first table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    pub name: String,
    pub to: Option<PlayerId>,
    pub value: ScriptData,
}

#[derive(Debug, Clone, PartialEq)]
pub enum NetRequest {
    Host { title: Option<String>, is_open: bool, uses_relay: bool, password: Option<String> },
    Join { address: String, password: Option<String> },
    Leave,
    Kick { player: PlayerId, reason: String },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum NetRole {
    #[default]
    Alone,
    Host,
    Joining,
    Guest,
}

/// A game on the local network.
#[derive(Debug, Clone, PartialEq)]
pub struct Listing {
    pub title: String,
    pub address: String,
    pub players: u32,
    pub has_password: bool,
}

/// What `draw` may know of the network. No snapshot holds it.
#[derive(Debug, Clone, Default)]
pub struct NetStatus {
    pub role: NetRole,
    pub address: Option<String>,
    pub code: Option<String>,
    pub error: Option<String>,
    pub ping_ms: Option<f64>,
    pub games: Vec<Listing>,
    /// `draw` has asked for them since this was last cleared.
    pub wants_games: bool,
}
