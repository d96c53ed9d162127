//! Bending pictures and spaces into rings.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, Vec3, Vec3Swizzles};
use karst_core::ring::Ring as Geometry;
use karst_core::{Error, Result};
use karst_sim::flat::{RingSketch, Ringed, Sketched, Sprite, check_bendable};

use super::art::Picture;
use super::values::Order;
use crate::compound::{Name, Names};
use crate::convert::{Angle, Color, Coordinate, Distance, Fraction, Position, ToScript, vm_error};
use crate::declare::{Call, declare, options};
use crate::raw::Val;
use crate::watchdog::spend_steps;

options! {
    struct Ring {
        /// Its centre. The origin by default.
        at: Option<Position>,
        /// Where its left edge is: 0, the default, is straight up, and it grows anticlockwise.
        start_deg: Option<Angle>,
        /// How far it runs clockwise from there. 360 by default.
        angle_deg: Option<Angle>,
        /// That of the bottom.
        inner_radius_m: Coordinate,
        /// That of the top.
        outer_radius_m: Coordinate,
        /// The bottom left of the box of the flat world that it holds. 0, 0 by default.
        from: Option<Position>,
        /// Its top right. 1, 1 by default.
        to: Option<Position>,
    }
}

options! {
    struct PlanetRingOptions {
        /// Its centre. The origin by default.
        at: Option<Position>,
        /// Where `x = 0` is. Straight up by default.
        start_deg: Option<Angle>,
    }
}

options! {
    struct RingLookOptions {
        /// A picture, which fills the ring.
        sprite: Option<Picture>,
        /// Instead: a 2D space, whose box between `from` and `to` does.
        space: Option<Name>,
        /// Only these of its layers of tiles. Without `space` they are the present one's.
        layers: Option<Names>,
        /// It multiplies all that is shown.
        color: Option<Color>,
        /// 1 by default.
        opacity: Option<Fraction>,
        /// 0 by default.
        order: Option<Order>,
        /// Whether the lights and `ambient` of the space that it is drawn in affect it. `true` by default.
        lit: Option<bool>,
    }
}

options! {
    struct BentImageOptions {
        /// As for a ring.
        start_deg: Option<Angle>,
        /// As for a ring.
        angle_deg: Option<Angle>,
        /// That of the image's bottom.
        inner_radius_px: Distance,
        /// That of its top, up to 2,048.
        outer_radius_px: Distance,
    }
}

fn radians(start_deg: Option<Angle>, angle_deg: Option<Angle>) -> (f64, f64) {
    (start_deg.map_or(0.0, |own| own.0.to_radians()), angle_deg.map_or(TAU, |own| own.0 / 360.0 * TAU))
}

impl Ring {
    fn geometry(self) -> Result<Geometry> {
        let ((start_rad, angle_rad), flat) =
            (radians(self.start_deg, self.angle_deg), |own: Option<Position>, usual| {
                own.map_or(usual, |own| own.0.xy())
            });
        if self.inner_radius_m.0 < 0.0 {
            return Err(Error::new("`inner_radius_m` is below 0").remedy("0 reaches the centre"));
        }
        let (radii, area) = (
            [self.inner_radius_m.0, self.outer_radius_m.0],
            [flat(self.from, DVec2::ZERO), flat(self.to, DVec2::ONE)],
        );
        Geometry { centre: flat(self.at, DVec2::ZERO), start_rad, angle_rad, radii, area }.checked("m")
    }
}

impl ToScript for Ring {
    fn to_script(self, lua: &mlua::Lua) -> Result<Val> {
        let places = [("at", self.at), ("from", self.from), ("to", self.to)]
            .map(|(name, own)| (name, own.map_or(Val::Nil, |own| Val::Position(own.0 + 0.0))));
        let angles = [("start_deg", self.start_deg), ("angle_deg", self.angle_deg)]
            .map(|(name, own)| (name, own.map_or(Val::Nil, |own| Val::Number(own.0))));
        let radii = [("inner_radius_m", self.inner_radius_m), ("outer_radius_m", self.outer_radius_m)]
            .map(|(name, own)| (name, Val::Number(own.0)));
        lua.create_table_from(places.into_iter().chain(angles).chain(radii)).map_err(vm_error)?.to_script(lua)
    }
}

impl RingLookOptions {
    fn subject(&mut self, call: &mut Call) -> Result<Ringed> {
        let here = call.space_id();
        let world = &mut call.host.world;
        match (self.sprite.take(), self.space.take(), self.layers.take()) {
            (Some(picture), None, None) => {
                let mut sprite = Sprite::default();
                picture.source(world, &mut sprite).map_err(|error| error.within("`sprite`"))?;
                let frame = &sprite.sheet()?.frames[sprite.frame as usize];
                check_bendable(frame).map(|()| Ringed::Frame(frame.clone()))
            }
            (None, space, layers) if space.is_some() || layers.is_some() => {
                let space = space.map_or(Ok(here), |name| world.space_named(&name.0))?;
                world
                    .flat(space)
                    .map_err(|_| Error::new("`space` is not 2D").remedy("call `canvas.set` within it"))?;
                layers
                    .iter()
                    .flat_map(|all| &all.0)
                    .try_for_each(|name| world.layer(space, name).map(drop))?;
                Ok(Ringed::Space(space, layers.map(Names::strings)))
            }
            _ => Err(Error::new("it needs a `sprite`, or else a `space` or `layers`").remedy("give it one")),
        }
    }
}

declare! {
    /// [Bending](planets.md#bending) a box of the flat world into a slice of a ring.
    ring = "ring";

    /// The ring of a whole space that wraps round, in which the line `y = 0` keeps its length.
    Reads of(call, space: Name, options: Option<PlanetRingOptions>) -> Ring {
        let around_m = call.host.world.around_m(call.host.world.space_named(&space.0)?);
        let around_m = around_m.ok_or_else(|| Error::new("the space does not wrap round").remedy("give its canvas an `around_m`"))?;
        let (own, (at, start_deg)) = (Geometry::of_planet(around_m, DVec2::ZERO, 0.0), options.map(|own| (own.at, own.start_deg)).unwrap_or_default());
        let ([inner_radius_m, outer_radius_m], [from, to]) = (own.radii.map(Coordinate), own.area.map(|own| Some(Position(own.extend(0.0)))));
        let (at, start_deg) = (at.or(Some(Position(Default::default()))), start_deg.or(Some(Angle(0.0))));
        Ok(Ring { at, start_deg, angle_deg: Some(Angle(360.0)), inner_radius_m, outer_radius_m, from, to })
    }

    /// Draws a picture, layers of tiles or a whole space on a ring.
    Draws draw(call, ring: Ring, options: RingLookOptions) -> () {
        spend_steps(500);
        let mut options = options;
        let (ring, subject) = (ring.geometry()?, options.subject(call)?);
        super::canvas::add(call, Sketched::Ring(RingSketch {
            ring,
            subject,
            color: options.color.map_or(Vec3::ONE, |own| own.0),
            opacity: options.opacity.map_or(1.0, |own| own.0 as f32),
            order: options.order.map_or(0.0, |own| own.0),
            is_lit: options.lit.unwrap_or(true),
        }))
    }

    /// Where a place of the flat world is on the ring.
    Reads bend(_, ring: Ring, at: Position) -> Position {
        Ok(Position(ring.geometry()?.bend(at.0.xy()).extend(at.0.z)))
    }

    /// The place of the flat world that is there. What is off the ring comes out beside its box.
    Reads unbend(_, ring: Ring, at: Position) -> Position {
        Ok(Position(ring.geometry()?.unbend(at.0.xy()).extend(at.0.z)))
    }

    /// How what stands upright at a place of the flat world is turned on the ring.
    Reads rotation(_, ring: Ring, at: Position) -> DQuat {
        Ok(DQuat::from_rotation_z(ring.geometry()?.turn_rad(at.0.x).rem_euclid(TAU)))
    }

    /// Makes a new image, and returns a name that serves as its path and can be kept in `state`.
    Reads bend_image(call, image: String, options: BentImageOptions) -> String {
        let ((start_rad, angle_rad), radii) = (radians(options.start_deg, options.angle_deg), [options.inner_radius_px.0, options.outer_radius_px.0]);
        let name = karst_assets::bent_name(&image, Geometry { centre: DVec2::ZERO, start_rad, angle_rad, radii, area: [DVec2::ZERO, DVec2::ONE] })?;
        spend_steps(1_000);
        call.host.world.gallery.image(&name, None).map(|_| name)
    }
}
