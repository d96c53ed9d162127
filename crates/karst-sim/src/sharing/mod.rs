//! The world in pieces that a server can send, and the mirror that a client builds from them.

mod chunks;
mod drift;
mod looks;
mod mirror;
mod places;
mod spaces;

pub use chunks::ChunkBox;
pub use drift::{Drift, Drifted};
use glam::DVec3;
use karst_core::{Error, Result};
pub(crate) use looks::RESTARTED_S;
pub use mirror::Role;
pub use places::{Eye, Whereabouts};
use serde::{Deserialize, Serialize};

use crate::Pose;

/// Where an entity is and how it moves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    /// For a child, its offset and turn from its parent.
    pub pose: Pose,
    pub velocity: DVec3,
    pub is_child: bool,
}

/// In a mirror, marks what only the server moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Remote {
    pub velocity: DVec3,
    /// It is known only because the game's data names it. It is not drawn, and has no body.
    pub is_distant: bool,
}

fn write(value: &impl Serialize, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("the world is plain data");
}

fn read<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| damaged())
}

fn damaged() -> Error {
    Error::new("the server sent a world that no game could have made")
}

impl Pose {
    fn checked(self) -> Result<Self> {
        let is_sound = self.position.abs().cmple(DVec3::splat(karst_core::WORLD_LIMIT_M)).all()
            && self.rotation.is_normalized()
            && self.scale.is_finite();
        is_sound.then_some(self).ok_or_else(damaged)
    }
}
