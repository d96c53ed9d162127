//! Time, events, scenes and streams of random numbers. `hooks.luau` delivers events, and `scenes.luau` loads scenes.

use karst_core::random::Random;
use karst_core::{Error, TICK_SECONDS};
use karst_sim::EntityId;
use mlua::Buffer;

use crate::compound::Name;
use crate::convert::{Distance, TimeScale, vm_error};
use crate::declare::{by_sequel, declare, options};
use crate::raw::Val;

options! {
    checked SceneOptions {
        /// The time to fade to black and back. 0 by default.
        fade_s: Option<Distance>,
        /// Entities of the old scene that pass to the new one, with their children.
        keep: Option<Vec<EntityId>>,
        /// Given to the scene's `start`.
        with: Val,
    }
}

declare! {
    /// Game time. There are 60 ticks in a second, and scripts cannot read a clock.
    time = "time";

    /// 0 in `start` and in the first tick. It goes on during a pause.
    Get tick(call) -> f64 { Ok(call.host.world.tick as f64) }

    /// The seconds that have passed in the world.
    Get elapsed_s(call) -> f64 { Ok(call.host.world.flow.elapsed[1] * TICK_SECONDS) }

    /// Holds physics, animation, particles, behaviours and timers. The game's and the scenes' hooks go on, with a `dt` of 0.
    Get paused(call) -> bool { Ok(call.host.world.flow.paused) }
    Set paused(call, this: Val, paused: bool) -> () {
        call.host.world.flow.paused = paused;
        Ok(())
    }

    /// Multiplies the speed of all of those, and `dt`. From 0.01 to 4.
    Get scale(call) -> f64 { Ok(call.host.world.flow.scale) }
    Set scale(call, this: Val, scale: TimeScale) -> () {
        call.host.world.flow.scale = scale.0;
        Ok(())
    }
}

declare! {
    /// Messages between scripts, which their [`on` tables](scripting.md#events) receive.
    events = "events";

    /// Sends one, to be delivered at the end of this tick: to one entity's behaviours, or else to all.
    Changes emit(_, name: Name, value: Val, to: Option<EntityId>) -> () { by_sequel() }
}

declare! {
    /// [Scenes](scripting.md#scenes) are modules with hooks of their own. What a scene makes goes when it does.
    scene = "scene";

    /// Unloads all scenes and starts this one, at the end of the tick or in the middle of the fade.
    Changes load(_, module: Name, options: Option<SceneOptions>) -> () { by_sequel() }

    /// Loads the present scene again.
    Changes restart(_, options: Option<SceneOptions>) -> () { by_sequel() }

    /// Starts a scene at once, beside the others.
    Changes add(_, module: Name, with: Val) -> () { by_sequel() }

    /// Ends a scene at once, if it is there.
    Changes unload(_, module: Name) -> () { by_sequel() }

    /// Spawns the objects of a [scene file](editor.md#scene-files), unless it has been placed. `scenes/main.toml` is placed after `start`, and a scene's own after its `start`.
    Changes place(_, file: Name) -> () { by_sequel() }

    /// The one that `load` brought in.
    Get current(_) -> Option<String> { by_sequel() }

    /// Whether a load or its fade is under way.
    Get changing(_) -> bool { by_sequel() }
}

declare! {
    /// Random numbers apart from `math.random`'s, so that a level comes out the same whatever else has happened.
    random = "random";

    /// A stream that starts from a seed. It can be kept in `state`.
    Reads new(call, seed: f64) -> Buffer { call.lua.create_buffer(Random::keyed(&[seed.to_bits(), 1]).0.to_le_bytes()).map_err(vm_error) }

    /// The stream's next number, as `math.random` gives it: a fraction, or a whole number up to `low`, or from `low` to `high`.
    Reads next(_, stream: Buffer, low: Val, high: Val) -> f64 {
        if stream.len() != size_of::<u64>() {
            return Err(Error::new("`stream` is not one").remedy("make it with `random.new`"));
        }
        let mut random = Random(u64::from_le_bytes(stream.read_bytes(0)));
        crate::native::random(&mut random, low, high).inspect(|_| stream.write_bytes(0, &random.0.to_le_bytes()))
    }
}
