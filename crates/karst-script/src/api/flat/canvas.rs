//! The canvas of a 2D game, and what `draw` can put on it.

use std::sync::Arc;

use glam::{DQuat, Vec2, Vec3, Vec3Swizzles};
use karst_assets::Shape;
use karst_core::flat::Filter;
use karst_core::{Error, Result};
use karst_sim::flat::{Canvas, Crowd, Scaling, Sketch, Sketched, Sprite};
use karst_sim::{Form, Pose};
use mlua::Buffer;

use super::art::{Picture, Words, looks_of};
use super::values::{Order, Pixels, Share};
use crate::convert::{
    Color, Distance, Extent, Fraction, Length, Position, Scale, Ticks, Visibility, named, vm_error,
};
use crate::declare::{Call, declare, options};
use crate::raw;
use crate::watchdog::spend_steps;

const MAX_SKETCHES: usize = 200_000;
const MAX_COPIES: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Blending {
    Srgb,
    Linear,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    X,
    Y,
    Angle,
    Scale,
    Frame,
    Color,
    Unused,
}

named!(
    Scaling,
    "scaling",
    [("fit", Scaling::Fit), ("fill", Scaling::Fill), ("whole", Scaling::Whole), ("expand", Scaling::Expand)]
);
named!(
    Filter,
    "filter",
    [("crisp", Filter::Crisp), ("smooth", Filter::Smooth), ("nearest", Filter::Nearest)]
);
named!(Blending, "blending", [("srgb", Blending::Srgb), ("linear", Blending::Linear)]);
named!(
    Column,
    "column",
    [
        ("x", Column::X),
        ("y", Column::Y),
        ("roll_deg", Column::Angle),
        ("scale", Column::Scale),
        ("frame", Column::Frame),
        ("color", Column::Color),
        ("_", Column::Unused)
    ]
);

options! {
    struct CanvasOptions {
        /// The resolution that the art was drawn for. 640 × 360 at first.
        size_px: Option<Pixels>,
        /// The pixels of art in a metre. 16 at first. Set it before there are sprites or tiles.
        pixels_per_m: Option<Length>,
        /// How it is [fitted to a screen](2d.md#any-screen). `"fit"` at first.
        scaling: Option<Scaling>,
        /// `"crisp"` at first, for pixel art; `"smooth"` is for painted art. `"nearest"` takes one sample, and shimmers.
        filter: Option<Filter>,
        /// `"srgb"` at first, as painting programs blend.
        blending: Option<Blending>,
        /// Black at first.
        background: Option<Color>,
        /// The light that is everywhere. White at first, which shows art as it is.
        ambient: Option<Color>,
        /// The orders within which what is lower on the screen is in front.
        y_sort: Option<Vec<Order>>,
/// [Joins its left and right](planets.md#wrapping-round), this far apart. Set it before there are tiles.
around_m: Option<Visibility>,
    }
}

options! {
    struct DrawOptions {
        /// Where its pivot is. The origin by default.
        at: Option<Position>,
        /// As for `world.spawn`, like all that follow.
        sprite: Option<Picture>,
        /// Instead of a sprite.
        shape: Option<Shape>,
        /// Instead of either.
        polygon: Option<Vec<Vec3>>,
        /// Instead of any of those.
        text: Option<Words>,
        /// Its own by default.
        size_m: Option<Extent>,
        /// Only its roll counts.
        rotation: Option<DQuat>,
        /// 1 by default.
        scale: Option<Scale>,
        /// White by default.
        color: Option<Color>,
        /// 0 by default. It is in front of entities of the same order.
        order: Option<Order>,
        /// 1 by default.
        opacity: Option<Fraction>,
        /// Mirrors it about its pivot.
        flip_x: Option<bool>,
        /// The same, upside down.
        flip_y: Option<bool>,
        /// Its middle by default.
        pivot: Option<Share>,
        /// 1 by default.
        parallax: Option<Share>,
        /// The origin by default.
        parallax_origin: Option<Position>,
        /// `true` by default.
        lit: Option<bool>,
        /// `false` by default.
        adds: Option<bool>,
        /// For a shape or a polygon.
        outline_m: Option<Distance>,
        /// For a box.
        corner_m: Option<Distance>,
    }
}

options! {
    struct LineOptions {
        /// One end.
        from: Position,
        /// The other.
        to: Position,
        /// One pixel of art by default.
        width_m: Option<Length>,
        /// White by default.
        color: Option<Color>,
        /// 1 by default.
        opacity: Option<Fraction>,
        /// 0 by default.
        order: Option<Order>,
    }
}

options! {
    struct CopyOptions {
        /// A row of four-byte numbers for each copy. They are drawn in this order.
        buffer: Buffer,
        /// What each number of a row is, and `"_"` for the game's own. `x` and `y`, the default, are metres from `at`.
        /// `frame` 0 hides a copy. `color` is a `u32`, `0xRRGGBBAA`, and the others are `f32`s.
        fields: Option<Vec<Column>>,
        /// All that the buffer holds by default.
        count: Option<Ticks>,
    }
}

impl DrawOptions {
    fn sketch(mut self, call: &mut Call) -> Result<Sketch> {
        let (looks, space) = (looks_of!(self), call.space_id());
        if looks.arts() + usize::from(self.shape.is_some()) != 1 {
            return Err(Error::new("it needs one of `sprite`, `shape`, `polygon` and `text`")
                .remedy("give it just one"));
        }
        let (form, sprite) = looks.read(&mut call.host.world, false)?;
        let form = form.or(self.shape.map(Form::Shape)).expect("it has one");
        let pose = Pose {
            rotation: self.rotation.unwrap_or_default(),
            scale: self.scale.map_or(Vec3::ONE, |own| own.0),
            ..Pose::at(self.at.map(|own| own.0).unwrap_or_default())
        };
        let size_m = call.host.world.art_size_m(space, &form, self.size_m.map(|own| own.0))?;
        Ok(Sketch {
            form,
            sprite,
            pose,
            size_m,
            color: self.color.map_or(Vec3::ONE, |own| own.0),
            crowd: None,
        })
    }
}

impl CopyOptions {
    fn crowd(self, call: &Call) -> Result<Crowd> {
        let columns = self.fields.unwrap_or(vec![Column::X, Column::Y]);
        let place = |wanted: Column| columns.iter().position(|own| *own == wanted);
        let (x, y) = place(Column::X)
            .zip(place(Column::Y))
            .ok_or_else(|| Error::new("`fields` lacks `x` or `y`").remedy("name both"))?;
        let held = self.buffer.len() / (4 * columns.len());
        let count = self.count.map_or(held, |own| own.0 as usize);
        if count > held.min(MAX_COPIES) {
            return Err(Error::new(format!(
                "it asks for {count} copies; the buffer holds {held}, and the limit is {MAX_COPIES}"
            ))
            .remedy("lower `count`"));
        }
        spend_steps(count / 8);
        let read = |bytes: &mut [u8]| {
            let rows = || bytes.as_chunks::<4>().0.chunks_exact(columns.len()).take(count);
            let column =
                |wanted| place(wanted).map(|at| rows().map(move |row| row[at])).into_iter().flatten();
            let numbers = |wanted| column(wanted).map(f32::from_le_bytes).collect();
            Crowd {
                points: Arc::new(
                    rows()
                        .map(|row| Vec2::new(f32::from_le_bytes(row[x]), f32::from_le_bytes(row[y])))
                        .collect(),
                ),
                angles_deg: numbers(Column::Angle),
                scales: numbers(Column::Scale),
                frames: numbers(Column::Frame),
                colors: column(Column::Color).map(u32::from_le_bytes).collect(),
            }
        };
        raw::with_bytes(call.lua, &self.buffer, read).map_err(vm_error)
    }
}

pub(super) fn add(call: &mut Call, sketch: Sketched) -> Result<()> {
    let space = call.space_id();
    call.host.world.flat(space)?;
    let own = call.host.world.sketches.entry(call.host.player).or_default();
    if own.len() >= MAX_SKETCHES {
        return Err(Error::new(format!("more than {MAX_SKETCHES} things were drawn in one frame"))
            .remedy("use `canvas.draw_many`"));
    }
    own.push((space, sketch));
    Ok(())
}

declare! {
    /// The picture of a [2D game](2d.md). What `draw` puts on it is in the world, and lasts one frame.
    canvas = "canvas";

    /// Makes the game 2D. It changes what is named and keeps the rest.
    Changes set(call, options: CanvasOptions) -> () {
        let space = call.space_id();
        let old = call.host.world.flatten(space)?.canvas.clone();
        let canvas = Canvas {
            size_px: options.size_px.map_or(old.size_px, |own| own.0),
            pixels_per_m: options.pixels_per_m.map_or(old.pixels_per_m, |own| own.0),
            scaling: options.scaling.unwrap_or(old.scaling),
            filter: options.filter.unwrap_or(old.filter),
            blends_linear: options.blending.map_or(old.blends_linear, |own| own == Blending::Linear),
            background: options.background.map_or(old.background, |own| own.0),
            ambient: options.ambient.map_or(old.ambient, |own| own.0),
            y_sorted: options.y_sort.map_or(old.y_sorted, |all| all.iter().map(|own| own.0).collect()),
            around_m: options.around_m.map(|own| own.0).or(old.around_m),
        };
        call.host.world.set_canvas(space, canvas)
    }

    /// How far it is round a space that wraps, or `nil`.
    Get around_m(call) -> Option<f64> {
        Ok(call.host.world.around_m(call.space_id()))
    }

    /// Where a space wraps round, the copy of a place that is nearest to another. Elsewhere, the place.
    Reads nearest(call, place: Position, other: Position) -> Position {
        Ok(Position(call.host.world.nearest_copy(call.space_id(), place.0, other.0)))
    }

    /// Draws a sprite, a shape, a polygon or text.
    Draws draw(call, options: DrawOptions) -> () {
        spend_steps(100);
        options.sketch(call).and_then(|sketch| add(call, Sketched::Thing(sketch)))
    }

    /// Draws [very many copies](2d.md#very-many-sprites) of a sprite.
    Draws draw_many(call, options: DrawOptions, copies: CopyOptions) -> () {
        let sketch = options.sketch(call)?;
        sketch.sprite.sheet().map_err(|_| Error::new("only a sprite can be copied").remedy("give it a `sprite`"))?;
        let crowd = Some(copies.crowd(call)?);
        add(call, Sketched::Thing(Sketch { crowd, ..sketch }))
    }

    /// Draws a line with round ends.
    Draws line(call, options: LineOptions) -> () {
        let (way, pixels_per_m) = ((options.to.0 - options.from.0).xy(), call.host.world.flat(call.space_id())?.canvas.pixels_per_m);
        let width_m = options.width_m.map_or(1.0 / pixels_per_m, |own| own.0);
        add(call, Sketched::Thing(Sketch {
            form: Form::Shape(Shape::Capsule),
            sprite: Sprite { order: options.order.map_or(0.0, |own| own.0), opacity: options.opacity.map_or(1.0, |own| own.0 as f32), ..Sprite::default() },
            pose: Pose { rotation: DQuat::from_rotation_z(way.to_angle()), ..Pose::at(options.from.0.midpoint(options.to.0)) },
            size_m: Vec2::new((way.length() + width_m) as f32, width_m as f32),
            color: options.color.map_or(Vec3::ONE, |own| own.0),
            crowd: None,
        }))
    }
}
