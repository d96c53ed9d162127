//! What a camera can do only in 2D.

use glam::{DVec2, Vec3Swizzles};
use karst_core::{Error, Result};
use karst_sim::flat::{FlatCamera, Following, Framing, Subject, ZOOMS};
use karst_sim::{POINTER_X, POINTER_Y};

use super::values::Flat;
use crate::convert::{Angle, Distance, Fraction, Length, Position, Velocity, within};
use crate::declare::{Call, declare, options};
use crate::raw::Val;

options! {
    struct TrackOptions {
        /// A point, or the middle of a box.
        at: Position,
        /// It zooms so that all of a box this large is seen.
        size_m: Option<Flat>,
        /// The point moves freely in a box this large.
        dead_zone_m: Option<Flat>,
        /// It closes two thirds of a gap in this time. 0 by default.
        smoothing_s: Option<Distance>,
    }
}

options! {
    struct Area {
        /// One corner.
        from: Position,
        /// The opposite one.
        to: Position,
    }
}

options! {
    record Bounds {
        /// The bottom left.
        from: Position,
        /// The top right.
        to: Position,
    }
}

options! {
    struct ShakeOptions {
        /// How far it is thrown at first.
        strength_m: Distance,
        /// 0.3 by default.
        duration_s: Option<Length>,
    }
}

impl Bounds {
    pub fn of(corners: [DVec2; 2]) -> Self {
        let [from, to] = corners.map(|own| {
            Position(
                own.clamp(DVec2::splat(-karst_core::WORLD_LIMIT_M), DVec2::splat(karst_core::WORLD_LIMIT_M))
                    .extend(0.0),
            )
        });
        Self { from, to }
    }
}

pub fn flat_camera<'a>(call: &'a mut Call) -> Result<&'a mut FlatCamera> {
    call.host.world.flat(call.space_id())?;
    Ok(&mut call.rig_mut()?.flat)
}

/// Reading it makes no camera in a space that has none.
fn as_it_is(call: &mut Call) -> Result<FlatCamera> {
    call.host.world.flat(call.space_id())?;
    Ok(call.rig()?.flat)
}

pub fn follow(call: &mut Call, following: Following, cuts: bool) -> Result<()> {
    flat_camera(call)?;
    let rig = call.rig()?;
    *flat_camera(call)? = call.host.world.follow_flat(&rig, following, cuts);
    Ok(())
}

/// Its middle, and its size.
fn seen(call: &mut Call) -> Result<(DVec2, DVec2)> {
    let camera = as_it_is(call)?;
    let size_m = camera.size_m(&call.host.world.flat(call.space_id())?.canvas);
    Ok((camera.within_limits(camera.now.centre, size_m), size_m))
}

declare! {
    /// A camera in 2D.
    camera = "camera";

    /// In 2D: follows a point or a box. Call it again whenever that moves.
    Changes track(call, options: TrackOptions) -> () {
        let subject = Subject::Box(options.at.0.xy(), options.size_m.map(|own| own.0.max(DVec2::splat(1e-3))));
        let (dead_zone_m, smoothing_s) = (options.dead_zone_m.map(|own| own.0).unwrap_or_default(), options.smoothing_s.map_or(0.0, |own| own.0));
        follow(call, Following { subject, offset: DVec2::ZERO, dead_zone_m, smoothing_s }, false)
    }

    /// In 2D: nothing outside this box is seen. `nil` lifts the limits.
    Changes set_limits(call, area: Option<Area>) -> () {
        flat_camera(call)?.limits = area.map(|Area { from, to }| [from.0.xy().min(to.0.xy()), from.0.xy().max(to.0.xy())]);
        Ok(())
    }

    /// In 2D: shakes the picture, and fades. The game's own `camera.view` keeps still.
    Changes shake(call, options: ShakeOptions) -> () {
        flat_camera(call).map(|own| own.shake(options.strength_m.0, options.duration_s.map_or(0.3, |own| own.0)))
    }

    /// In 2D: 2 shows things twice as large. From 0.01 to 100.
    Get zoom(call) -> f64 { Ok(as_it_is(call)?.now.zoom) }
    Set zoom(call, this: Val, zoom: f64) -> () {
        flat_camera(call)?.now.zoom = within(zoom, *ZOOMS.start(), *ZOOMS.end())?;
        Ok(())
    }

    /// In 2D: turns the view anticlockwise.
    Get roll_deg(call) -> f64 {
        Ok(as_it_is(call)?.now.roll_deg)
    }

    Set roll_deg(call, this: Val, roll_deg: Angle) -> () {
        flat_camera(call).map(|own| own.now.roll_deg = roll_deg.0)
    }

    /// In 2D: [curves a space that wraps round](planets.md#flight), from flat at 0 to a disc at 1.
    Get bend(call) -> f64 {
        Ok(as_it_is(call)?.now.bend)
    }

    Set bend(call, this: Val, bend: Fraction) -> () {
        if bend.0 > 0.0 && call.host.world.around_m(call.space_id()).is_none() {
            return Err(Error::new("the space does not wrap round").remedy("give its canvas an `around_m`"));
        }
        flat_camera(call).map(|own| own.now.bend = bend.0)
    }

    /// In 2D: it moves by itself at this velocity, in metres a second, and along such an axis it does not follow.
    Get scroll(call) -> glam::Vec3 { Ok(as_it_is(call)?.scroll.as_vec2().extend(0.0)) }
    Set scroll(call, this: Val, velocity: Velocity) -> () { flat_camera(call).map(|own| own.scroll = velocity.0.xy()) }

    /// In 2D: what the canvas shows, whatever the size of the window.
    Get view(call) -> Bounds { seen(call).map(|(centre, size_m)| Bounds::of([centre - size_m / 2.0, centre + size_m / 2.0])) }

    /// In 2D: the place that the mouse is over. It is input, so it records and replays.
    Get pointer(call) -> Position {
        let ((centre, size_m), around_m) = (seen(call)?, call.host.world.around_m(call.space_id()));
        let (framing, input) = (Framing { centre, ..as_it_is(call)?.now }, &call.player()?.input);
        let share = DVec2::new(input.value(POINTER_X), input.value(POINTER_Y));
        share.is_finite().then(|| Position(framing.place_at(share * size_m / 2.0, around_m).extend(0.0))).ok_or_else(|| Error::new("the pointer is nowhere"))
    }
}
