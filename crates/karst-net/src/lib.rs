//! Multiplayer. A server runs the one true game and describes it to each client, which predicts its own player and
//! interpolates the rest. `docs/multiplayer.md` has the method.

pub mod client;
mod gate;
pub mod server;
mod terms;
pub mod transport;
pub mod wire;

pub use terms::Terms;

/// A server describes the game after every so many ticks.
pub const SNAPSHOT_TICKS: u64 = 3;
