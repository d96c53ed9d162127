//! Clips, bones and ragdolls.

use karst_core::Text;
use karst_sim::{EntityId, Playing};
use mlua::Table;

use crate::convert::{Distance, Fraction, Position, Rate, vm_error};
use crate::declare::{declare, options};
use crate::watchdog::spend_steps;

const FADE_S: f64 = 0.2;

/// What working out a whole pose is charged.
const POSE_STEPS: usize = 2_000;

options! {
    struct PlayOptions {
        /// Its name in the model's file.
        clip: Text,
        /// Another model file that has the clip. Bones are matched by name.
        file: Option<Text>,
        /// `true` by default. Otherwise it holds its last pose.
        loops: Option<bool>,
        /// 1 by default. Less than 0 plays it backward.
        speed: Option<Rate>,
        /// How long it takes to come in, and the others to go. 0.2 by default.
        fade_s: Option<Distance>,
        /// Keeps the other clips playing, and mixes with them by `weight`.
        blend: Option<bool>,
        /// From 0 to 1. 1 by default.
        weight: Option<Fraction>,
        /// Moves only this bone and those below it, over what the other clips do.
        bone: Option<Text>,
        /// Starts again if it is playing already.
        restart: Option<bool>,
        /// Takes the clip's level travel out of the pose, and moves the entity by it. A character walks it.
        root_motion: Option<bool>,
    }
}

options! {
    struct StopOptions {
        /// All by default.
        clip: Option<Text>,
        /// 0.2 by default.
        fade_s: Option<Distance>,
    }
}

declare! {
    /// Skins, morph targets and moving parts, from the clips in a model's file. An entity collides as
    /// it is at rest. A [sprite](2d.md#sprites) plays one clip at a time, and heeds `clip`, `loops`, `speed` and `restart`.
    animation = "animation";

    /// Cross-fades to a clip. If that is playing already it goes on, so this can be called in every tick.
    Changes play(call, entity: EntityId, options: PlayOptions) -> () {
        if let Some(mut sprite) = call.host.world.as_sprite(entity) {
            return sprite.play(options.clip, options.speed.map_or(1.0, |speed| speed.0), options.loops, options.restart.unwrap_or(false));
        }
        let playing = Playing {
            clip: options.clip,
            from: options.file,
            bone: options.bone,
            loops: options.loops.unwrap_or(true),
            speed: options.speed.map_or(1.0, |speed| speed.0),
            weight: options.weight.map_or(1.0, |weight| weight.0),
            fade_s: options.fade_s.map_or(FADE_S, |fade| fade.0),
            root_motion: options.root_motion.unwrap_or(false),
        };
        call.host.world.play(entity, playing, options.blend.unwrap_or(false), options.restart.unwrap_or(false))
    }

    /// Fades clips out, toward the rest pose.
    Changes stop(call, entity: EntityId, options: Option<StopOptions>) -> () {
        let (clip, fade_s) = options.map_or((None, None), |options| (options.clip, options.fade_s));
        if let Some(mut sprite) = call.host.world.as_sprite(entity) {
            sprite.clip.take_if(|own| clip.as_ref().is_none_or(|clip| *clip == own.name));
        }
        if let Some(mut animator) = call.host.world.animator(entity)? {
            animator.stop(clip.as_deref(), fade_s.map_or(FADE_S, |fade| fade.0));
        }
        Ok(())
    }

    /// The length of each of its model's clips, in seconds, by name.
    Reads clips(call, entity: EntityId) -> Table {
        if let Some(sprite) = call.host.world.as_sprite(entity) {
            return call.lua.create_table_from(sprite.sheet()?.clips.iter().map(|(name, clip)| (name.as_str(), clip.duration_s()))).map_err(vm_error);
        }
        let rig = call.host.world.rig(entity)?;
        call.lua.create_table_from(rig.clips.iter().map(|clip| (clip.name.as_str(), clip.duration_s))).map_err(vm_error)
    }

    /// How far into a clip it is, or `nil` if that is not playing.
    Reads time_s(call, entity: EntityId, clip: Text) -> Option<f64> {
        if let Some(sprite) = call.host.world.as_sprite(entity) {
            return Ok(sprite.playing(&clip).map(|(play, clip)| play.time_s(clip)));
        }
        Ok(call.host.world.animator(entity)?.and_then(|animator| animator.time_s(&clip)))
    }

    /// Whether the last tick took a clip past this moment, as for a footstep or a blow. It is true once in each loop.
    Reads passed(call, entity: EntityId, clip: Text, time_s: Distance) -> bool {
        if let Some(sprite) = call.host.world.as_sprite(entity) {
            return Ok(sprite.playing(&clip).is_some_and(|(play, clip)| play.passes(clip, time_s.0) > 0));
        }
        Ok(call.host.world.animator(entity)?.is_some_and(|animator| animator.passed(&clip, time_s.0)))
    }

    /// Whether a clip that does not loop is holding its last pose.
    Reads is_finished(call, entity: EntityId, clip: Text) -> bool {
        if let Some(sprite) = call.host.world.as_sprite(entity) {
            return Ok(sprite.playing(&clip).is_some_and(|(play, clip)| play.is_finished(clip)));
        }
        Ok(call.host.world.animator(entity)?.is_some_and(|animator| animator.is_finished(&clip)))
    }

    /// Where one of its bones is.
    Reads bone_position(call, entity: EntityId, bone: Text) -> Position {
        spend_steps(POSE_STEPS);
        Ok(Position(call.host.world.bone(entity, Some(&bone))?.0))
    }

    /// Lets it fall limp from the pose that it has, as bodies made from its own skin. `false` stands it up where it lies.
    Changes set_ragdoll(call, entity: EntityId, is_on: bool) -> () {
        spend_steps(50 * POSE_STEPS);
        call.host.world.set_ragdoll(entity, is_on)
    }

    /// Whether it has fallen limp.
    Reads is_ragdoll(call, entity: EntityId) -> bool { call.host.world.is_ragdoll(entity) }
}
