//! The arguments of the calls that edit terrain.

use glam::{DQuat, Vec3Swizzles};
use karst_core::color::srgb_bytes;
use karst_core::terrain::GROUND_LAYERS;
use karst_core::{Error, Result};
use karst_world::store::{Coat, Cover, Placed};
use karst_world::{Brush, MAX_BRUSH_RADIUS_M, Stroke};

use crate::convert::{Color, Coordinate, Fraction, Length, Position, named, within};
use crate::declare::{Call, options};
use crate::watchdog::spend_steps;

#[derive(Clone, Copy, PartialEq)]
pub struct GroundLayer(usize);

named!(GroundLayer, "ground", [0, 1, 2, 3].map(|index| (GROUND_LAYERS[index], GroundLayer(index))));

macro_rules! brushes {
    ($($name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty,)* })+) => {
        $(options! {
            struct $name {
                /// The brush's centre. Its height does not count.
                at: Position,
                /// Up to 512.
                radius_m: Length,
                $($(#[doc = $doc])+ $field: $type,)*
            }
        })+
    };
}

brushes! {
    AreaOptions {}
    DigOptions {
        /// At the centre.
        depth_m: Coordinate,
        /// The share of the radius that gets all of it. 0 by default.
        hardness: Option<Fraction>,
    }
    RaiseOptions {
        /// At the centre.
        height_m: Coordinate,
        /// The share of the radius that gets all of it. 0 by default.
        hardness: Option<Fraction>,
    }
    SmoothOptions {
        /// How far toward smooth it goes. 1 by default.
        strength: Option<Fraction>,
    }
    FlattenOptions {
        /// That of the ground at the centre by default.
        height_m: Option<Coordinate>,
        /// How far toward level it goes. 1 by default.
        strength: Option<Fraction>,
        /// The share of the radius that gets all of it. 0.6 by default.
        hardness: Option<Fraction>,
    }
    PaintOptions {
        /// What it becomes. Without this or `color`, paint is taken off.
        ground: Option<GroundLayer>,
        /// Multiplies the ground's own colour.
        color: Option<Color>,
        /// 1 by default.
        strength: Option<Fraction>,
        /// The share of the radius that gets all of it. 0.5 by default.
        hardness: Option<Fraction>,
    }
    PlantOptions {
        /// The model of a `scatter` rule, which gives the spacing.
        model: String,
    }
}

options! {
    struct PlaceOptions {
        /// A model file, as a path from the game's folder.
        model: String,
        /// Its origin.
        at: Position,
        /// None by default.
        rotation: Option<DQuat>,
        /// 1 by default.
        scale: Option<Length>,
        /// `true` by default: it collides as its mesh.
        solid: Option<bool>,
    }
}

fn apply(
    call: &mut Call,
    (at, radius_m): (Position, Length),
    hardness: f64,
    strength: Option<Fraction>,
    stroke: Stroke,
) -> Result<()> {
    let radius_m = within(radius_m.0, 0.0, MAX_BRUSH_RADIUS_M).map_err(|error| error.within("`radius_m`"))?;
    spend_steps(10 * (radius_m + 16.0).powi(2) as usize);
    let (space, strength) = (call.space_id(), strength.map_or(1.0, |strength| strength.0));
    call.host.world.stroke(space, Brush { at: at.0.xz(), radius_m, hardness, strength }, stroke)
}

fn or(hardness: Option<Fraction>, default: f64) -> f64 {
    hardness.map_or(default, |hardness| hardness.0)
}

pub fn area(call: &mut Call, options: AreaOptions, stroke: Stroke) -> Result<()> {
    apply(call, (options.at, options.radius_m), 1.0, None, stroke)
}

pub fn dig(call: &mut Call, options: DigOptions) -> Result<()> {
    apply(
        call,
        (options.at, options.radius_m),
        or(options.hardness, 0.0),
        None,
        Stroke::Raise(-options.depth_m.0),
    )
}

pub fn raise(call: &mut Call, options: RaiseOptions) -> Result<()> {
    apply(
        call,
        (options.at, options.radius_m),
        or(options.hardness, 0.0),
        None,
        Stroke::Raise(options.height_m.0),
    )
}

pub fn smooth(call: &mut Call, options: SmoothOptions) -> Result<()> {
    apply(call, (options.at, options.radius_m), 0.3, options.strength, Stroke::Smooth)
}

pub fn flatten(call: &mut Call, options: FlattenOptions) -> Result<()> {
    let centre_m = call.host.world.terrain(call.space_id())?.height_m(options.at.0.xz());
    let stroke = Stroke::Flatten(options.height_m.map_or(centre_m, |height| height.0));
    apply(call, (options.at, options.radius_m), or(options.hardness, 0.6), options.strength, stroke)
}

pub fn paint(call: &mut Call, options: PaintOptions) -> Result<()> {
    let tint = options.color.map(|color| srgb_bytes(color.0));
    let stroke = Stroke::Paint(Coat::of(options.ground.map(|layer| layer.0), tint));
    apply(call, (options.at, options.radius_m), or(options.hardness, 0.5), options.strength, stroke)
}

pub fn plant(call: &mut Call, options: PlantOptions) -> Result<()> {
    let known: Vec<&str> = call.host.world.space(call.space_id()).scattered_models().collect();
    if known.is_empty() {
        return Err(
            Error::new("nothing is scattered").remedy("give the model a rule with `terrain.scatter` first")
        );
    } else if !known.contains(&&*options.model) {
        return Err(Error::unknown("scattered model", &options.model, known));
    }
    apply(
        call,
        (options.at, options.radius_m),
        1.0,
        None,
        Stroke::Cover(Cover::plant_of(&options.model), Cover::PLANT),
    )
}

pub fn place(call: &mut Call, options: PlaceOptions) -> Result<()> {
    spend_steps(5_000);
    let scale = within(options.scale.map_or(1.0, |scale| scale.0), 0.001, 1_000.0)
        .map_err(|error| error.within("`scale`"))? as f32;
    let (rotation, space) = (options.rotation.unwrap_or_default(), call.space_id());
    call.host.world.place(
        space,
        Placed {
            model: options.model,
            position: options.at.0,
            rotation,
            scale,
            solid: options.solid.unwrap_or(true),
        },
    )
}
