//! Spaces, and the ways between them. `spaces.luau` does what runs scripts.

use karst_core::Error;
use karst_sim::{EntityId, SpaceId, Unwatched};

use super::runtime::Natives;
use crate::compound::{Body, Name};
use crate::convert::{Position, named};
use crate::declare::{Call, ForSequel, declare, options};
use crate::raw::Val;
use crate::watchdog::spend_steps;

named!(
    Unwatched,
    "pace",
    [("runs", Unwatched::Runs), ("idles", Unwatched::Idles), ("sleeps", Unwatched::Sleeps)]
);

options! {
    struct SpaceOptions {
        /// What other calls know it by.
        name: Name,
        /// What it does [while no camera is in it](spaces.md#when-nobody-is-looking). `"runs"` by default.
        unwatched: Option<Unwatched>,
    }
}

options! {
    struct TeleportOptions {
        /// Its name.
        space: Name,
        /// Its place there. The same numbers by default.
        at: Option<Position>,
    }
}

fn name_of(call: &Call, space: SpaceId) -> String {
    call.host.world.space(space).name.clone().unwrap_or_default()
}

pub(super) fn add_natives(natives: &Natives) -> mlua::Result<()> {
    // It takes a name, an entity, or nil for the camera's, and returns what will undo that.
    natives.add("enter_space", |_, host, which: Val| {
        let world = &host.world;
        let space = match which {
            Val::Entity(id) => world.identity(id).ok().map(|own| own.space),
            Val::Text(name) => world.space_named(&name).ok(),
            _ => None,
        };
        Ok(std::mem::replace(&mut host.space, space).and_then(|old| world.space(old).name.clone()))
    })?;
    natives.add("step_of", |_, host, entity: Val| {
        let space = if let Val::Entity(id) = entity {
            host.world.identity(id).ok().map(|own| own.space)
        } else {
            None
        };
        Ok(space.and_then(|space| host.world.space(space).behaviour_step_s))
    })?;
    natives.add("remove_space", |_, host, name: String| {
        // A `stop` hook may have removed it already.
        let outcome = host.world.space_named(&name).map_or(Ok(()), |space| host.world.remove_space(space));
        outcome.map_err(mlua::Error::runtime)
    })
}

declare! {
    /// [Spaces](spaces.md), each with its own ground, physics and camera. The first is `"main"`.
    spaces = "spaces";

    /// Adds an empty one.
    Changes add(call, options: SpaceOptions) -> () {
        spend_steps(2_000);
        call.host.world.add_space(options.name.0.to_string(), options.unwatched.unwrap_or_default()).map(drop)
    }

    /// Despawns all that is in it, and takes it away. Its edits are kept. A camera that is in it goes to `"main"`.
    Changes remove(call, name: Name) -> () {
        let error = || Error::new("the first space cannot be removed").remedy("despawn what is in it");
        (call.host.world.space_named(&name.0)? != SpaceId::default()).then_some(()).ok_or_else(error)
    }

    /// Runs a function whose calls act on that space, and returns its result.
    Reads within(call, name: Name, body: Body) -> Val {
        call.host.world.space_named(&name.0).map(|_| Val::Nil)
    }

    /// Whether there is one of this name.
    Reads exists(call, name: Name) -> bool {
        Ok(call.host.world.space_named(&name.0).is_ok())
    }

    /// Whether any player's camera is in it.
    Reads is_watched(call, name: Name) -> bool {
        Ok(call.host.world.is_watched(call.host.world.space_named(&name.0)?))
    }

    /// Their names, sorted.
    Reads all(call) -> Vec<String> {
        let mut names: Vec<String> = call.host.world.spaces().map(|(_, name)| name.to_owned()).collect();
        spend_steps(20 * names.len());
        names.sort_unstable();
        Ok(names)
    }

    /// The one that calls [act on](spaces.md#which-space-a-call-means).
    Get current(call) -> String {
        Ok(name_of(call, call.space_id()))
    }
}

declare! {
    /// An entity among spaces.
    entity = "Entity";

    /// The name of the [space](spaces.md) that it is in.
    Get space(call, this: EntityId) -> String {
        Ok(name_of(call, call.host.world.identity(this)?.space))
    }

    /// Takes it to [another space](spaces.md#moving-between-them), with its children and any camera that follows it.
    Changes teleport(call, this: EntityId, options: TeleportOptions) -> ForSequel<Option<Vec<EntityId>>> {
        spend_steps(600);
        let world = &mut call.host.world;
        let (space, at) = (world.space_named(&options.space.0)?, options.at.map_or(world.pose(this)?.position, |own| own.0));
        let joints = Some(world.left_behind(this, space)?).filter(|all| !all.is_empty());
        joints.is_none().then(|| world.move_to_space(this, space, at)).transpose().map(|_| ForSequel(joints))
    }
}

declare! {
    /// A camera among spaces.
    camera = "camera";

    /// The [space](spaces.md) that the player is looking at. Each keeps its own camera, as it was left.
    Get space(call) -> String {
        let space = call.player()?.camera.space;
        Ok(name_of(call, space))
    }

    Set space(call, this: Val, name: Name) -> () {
        let space = call.host.world.space_named(&name.0)?;
        call.player().map(|player| player.look_into(space))
    }
}
