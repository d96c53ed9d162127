//! What each player has: a camera and input.

use glam::{DVec3, Vec3};
use karst_core::Text;
use karst_core::{Result, WORLD_LIMIT_M, nearest_name};
use karst_mem::Scratch;
use karst_sim::flat::{Following, Subject};
use karst_sim::{CameraMount, EntityId, Mouse, Player};

use super::app::request;
use super::flat::Flat;
use super::ui::Action;
use crate::compound::Names;
use crate::convert::{
    Angle, Coordinate, Count, Distance, FStop, FieldOfView, Pitch, Position, Rate, Velocity, named,
};
use crate::declare::{Call, declare, options};
use crate::host::{Request, Sent};
use crate::raw::Val;

options! {
    struct FollowOptions {
        /// 5 by default; 0 is a first-person view, in which the entity is not drawn.
        distance_m: Option<Distance>,
        /// The camera swings round a point this far above the entity's position. By default it is
        /// half a metre over a character's head or another entity's position, and in first person at its eyes.
        height_m: Option<Coordinate>,
        /// Moves it to the right, as over a shoulder.
        side_m: Option<Rate>,
        /// In 2D, like all that follow: from the entity, or a character's middle, to the middle of the view.
        offset: Option<Velocity>,
        /// The entity moves freely in a box this large.
        dead_zone_m: Option<Flat>,
        /// It closes two thirds of a gap in this time. 0 by default.
        smoothing_s: Option<Distance>,
        /// `false` glides to the entity from where it is.
        cuts: Option<bool>,
    }
}

named!(Mouse, "mode", [("auto", Mouse::Auto), ("captured", Mouse::Captured), ("free", Mouse::Free)]);

options! {
    struct RepeatOptions {
        /// Before the first repeat. 24 by default.
        delay_ticks: Option<Count>,
        /// Between the others. 5 by default.
        every_ticks: Option<Count>,
    }
}

options! {
    struct CameraOptions {
        /// Stops following, and stays here.
        at: Option<Position>,
        /// 0 faces −Z, and it grows to the left.
        yaw_deg: Option<Angle>,
        /// Grows upward.
        pitch_deg: Option<Pitch>,
        /// From the top of the picture to the bottom. 55 at first.
        fov_deg: Option<FieldOfView>,
        /// Keeps this distance sharp and blurs the rest. 0, as at first, keeps all sharp.
        focus_m: Option<Distance>,
        /// With `focus_m`: lower blurs more. 1.4 at first, for a lens on a picture 24 mm high.
        f_stop: Option<FStop>,
    }
}

declare! {
    /// A player's view. The mouse and the right stick turn it, and it starts facing −Z. Bare `camera`
    /// is that of the player in `join`, `leave` and `control`, and the first player's elsewhere.
    camera = "camera";

    /// Follows an entity: in 2D over it, and in 3D from behind, staying out of the ground and of static entities. It goes to the entity's space.
    Changes follow(call, entity: EntityId, options: Option<FollowOptions>) -> () {
        let space = call.host.world.identity(entity)?.space;
        if space != call.space_id() {
            call.player()?.look_into(space);
        }
        if call.host.world.is_flat(space) {
            let (offset, dead_zone_m, smoothing_s, cuts) = options.map(|own| (own.offset, own.dead_zone_m, own.smoothing_s, own.cuts)).unwrap_or_default();
            let following = Following {
                subject: Subject::Entity(entity),
                offset: offset.map(|own| own.0.truncate()).unwrap_or_default(),
                dead_zone_m: dead_zone_m.map(|own| own.0).unwrap_or_default(),
                smoothing_s: smoothing_s.map_or(0.0, |own| own.0),
            };
            return call.within(space, |call| super::flat::camera::follow(call, following, cuts.unwrap_or(true)));
        }
        let (distance_m, height_m, side_m) = options.map_or((None, None, None), |options| (options.distance_m, options.height_m, options.side_m));
        let (distance_m, height_m) = (distance_m.map_or(5.0, |distance| distance.0), height_m.map(|height| height.0));
        call.player()?.rig_mut(space).mount = CameraMount::Follow { entity, distance_m, height_m, side_m: side_m.map_or(0.0, |side| side.0) };
        Ok(())
    }

    /// Changes what is named and keeps the rest. The player goes on turning from there.
    Changes set(call, options: CameraOptions) -> () {
        let (own, rig) = (call.player()?.input.look(), call.rig_mut()?);
        if let Some(at) = &options.at {
            rig.flat.cut_to(at.0.truncate());
            rig.flat.following = None;
        }
        rig.mount = options.at.map_or(rig.mount, |at| CameraMount::Fixed(at.0));
        rig.turn.yaw_deg = options.yaw_deg.map_or(rig.turn.yaw_deg, |yaw| yaw.0 - own.yaw_deg);
        rig.turn.pitch_deg = options.pitch_deg.map_or(rig.turn.pitch_deg, |pitch| pitch.0 - own.pitch_deg);
        rig.focus.distance_m = options.focus_m.map_or(rig.focus.distance_m, |focus| focus.0 as f32);
        rig.focus.f_stop = options.f_stop.map_or(rig.focus.f_stop, |stop| stop.0 as f32);
        rig.fov_deg = options.fov_deg.map_or(rig.fov_deg, |fov| fov.0);
        Ok(())
    }

    /// Turns stick input into a level world vector no longer than 1. In 2D, forward is up.
    Reads heading(call, right: Angle, forward: Angle) -> Vec3 {
        if call.host.world.is_flat(call.space_id()) {
            return Ok(DVec3::new(right.0, forward.0, 0.0).clamp_length_max(1.0).as_vec3() + 0.0);
        }
        let player = call.player()?;
        Ok(player.camera.heading(player.input.look(), right.0, forward.0).as_vec3() + 0.0)
    }

    /// Where it is.
    Get position(call) -> Position {
        let (rig, look) = (call.rig()?, call.player()?.input.look());
        let depth = if call.host.world.is_flat(rig.space) { 0.0 } else { WORLD_LIMIT_M };
        let limit = DVec3::splat(WORLD_LIMIT_M).with_z(depth);
        Ok(Position(call.host.world.camera(&rig, look, 1.0).position.clamp(-limit, limit)))
    }

    /// The unit vector that it looks along.
    Get forward(call) -> Vec3 {
        let (rig, look) = (call.rig()?, call.player()?.input.look());
        let moved = rig.moving.map(|_| call.host.world.camera(&rig, look, 1.0).rotation * Vec3::NEG_Z);
        Ok(moved.unwrap_or(call.player()?.look().forward().as_vec3()) + 0.0)
    }

    /// How far it is turned to the left of −Z.
    Get yaw_deg(call) -> f64 { Ok(call.player()?.look().yaw_deg) }

    /// How far it is turned up.
    Get pitch_deg(call) -> f64 { Ok(call.player()?.look().pitch_deg) }
}

/// Whether two names have nearly the same letters.
pub fn is_slip(given: &str, known: &str) -> bool {
    given.len().abs_diff(known.len()) < 2
        && given.chars().filter(|letter| !known.contains(*letter)).count() < 2
}

/// Warns, once, of an action that nothing is known to send and that is like one that is. Others may be a widget's.
fn reader<'a>(call: &'a mut Call, action: &str) -> Result<&'a mut Player> {
    let known = &mut call.host.known_actions;
    if !known.contains(action) && known.len() < 1_000 {
        if let Some(near) = nearest_name(action, call.host.bindings.keys().map(String::as_str))
            .filter(|near| is_slip(action, near))
        {
            tracing::warn!(
                "the script reads the action `{action}`, which no key or button sends; did you mean `{near}`?"
            );
        }
        known.insert(action.to_owned());
    }
    call.player()
}

declare! {
    /// A player's actions in this tick. `right`, `forward` and `jump` are bound by default, and
    /// `karst.toml` binds others. Bare `input` means the same player as bare `camera`.
    input = "input";

    /// The action's value: from −1 to 1 for keys and sticks, and 0 at rest.
    Reads axis(call, action: Text) -> f64 { Ok(reader(call, &action)?.input.value(&action)) }

    /// Whether it went down in this tick. Each press is seen by exactly one tick.
    Reads pressed(call, action: Text) -> bool { Ok(reader(call, &action)?.pressed(&action)) }

    /// Whether it is down: its value is 0.5 or more.
    Reads held(call, action: Text) -> bool { Ok(reader(call, &action)?.held(&action)) }

    /// Whether it came up in this tick.
    Reads released(call, action: Text) -> bool { Ok(reader(call, &action)?.released(&action)) }

    /// Whether it went down, or is repeating as a held key does.
    Reads repeated(call, action: Text, options: Option<RepeatOptions>) -> bool {
        let (delay, every) = options.map_or((None, None), |options| (options.delay_ticks, options.every_ticks));
        Ok(reader(call, &action)?.repeated(&action, delay.map_or(24, |ticks| ticks.0 as u64), every.map_or(5, |ticks| ticks.0 as u64)))
    }

    /// The number or text that a widget sent in this tick, or `nil`. An action that has just changed to anything but 0 counts too.
    Reads sent(call, action: Text) -> Option<Sent> {
        let player = call.player()?;
        Ok(player.input.texts.get(&*action).cloned().map(Sent::Text).or(player.sent(&action).map(Sent::Number)))
    }

    /// `"auto"` at first, which captures the mouse except while there is a widget to use.
    Get mouse(call) -> Mouse { Ok(call.player()?.mouse) }
    Set mouse(call, this: Val, mouse: Mouse) -> () { call.player().map(|player| player.mouse = mouse) }

    /// Replaces the [controls](settings.md#input) of an action, in this run and later ones.
    Changes bind(call, action: Action, controls: Names) -> () {
        controls.0.iter().try_for_each(|control| karst_sim::control_named(control.trim_start_matches('-')).map(drop))?;
        call.host.known_actions.insert(action.0.to_string());
        request(call, Request::Bind { player: call.player_id, action: action.0.to_string(), controls: controls.strings() })
    }

    /// The controls of an action, for `draw` to show.
    Draws bound_to(call, action: Text) -> Scratch<Text> { Ok(call.host.bindings.get(&*action).into_iter().flatten().map(Text::new).collect()) }
}
