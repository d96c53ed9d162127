//! Which calls a client's `control` makes ahead of the server. It skips what a correction could not undo.

use karst_sim::World;

use crate::host::Host;
use crate::raw::Val;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Always,
    /// If its first argument is an entity that is predicted.
    OwnEntity,
    /// If that is one which prediction spawned.
    Guess,
    /// Not when a tick is run again.
    Once,
    /// The same, and it is for the player's own machine, so the server skips it for them.
    Local,
    Never,
}

impl Reach {
    /// Of a call that changes the game.
    pub fn of(title: &str) -> Self {
        match (title, title.split(['.', ':']).next().unwrap_or_default()) {
            (
                "app.quit" | "app.open_menu" | "input.bind" | "sound.set_volume" | "net.host" | "net.join"
                | "net.leave",
                _,
            ) => Self::Local,
            ("sound.play" | "particles.emit", _) => Self::Once,
            ("entity:despawn", _) => Self::Guess,
            ("entity:teleport" | "entity:node" | "entity.owner" | "animation.set_ragdoll", _) => Self::Never,
            (_, "entity" | "animation") => Self::OwnEntity,
            ("world.spawn", _)
            | (_, "camera" | "input" | "time" | "timer" | "tween" | "sequence" | "events") => Self::Always,
            _ => Self::Never,
        }
    }

    pub fn allows(self, host: &Host, first: &Val) -> bool {
        match (self, first) {
            (Self::OwnEntity, Val::Entity(id)) => !host.world.is_remote(*id),
            (Self::Guess, Val::Entity(id)) => World::is_guess(*id),
            (Self::Once | Self::Local, _) => !host.world.is_correcting,
            _ => self != Self::Never,
        }
    }
}
