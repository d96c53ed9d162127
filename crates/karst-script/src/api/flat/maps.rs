//! Says what to spawn for each object of a Tiled map.

use glam::{DQuat, DVec2, Vec2, Vec3Swizzles};
use karst_assets::tiled::{ObjectForm, TiledObject};
use karst_core::Result;
use karst_core::sheet::{Cell, Collision};
use karst_sim::flat::{MapPlacing, Placed};
use mlua::{Lua, Table, Value};

use super::values::{Named, Order};
use crate::compound::{Blueprint, Name};
use crate::convert::{Color, Position, ToScript, vm_error};
use crate::declare::{Call, options};
use crate::plain;
use crate::raw::Val;
use crate::watchdog::spend_steps;

options! {
    checked MapOptions {
        /// A TMX or JSON file, as a path from the game's folder.
        file: String,
        /// Its bottom left. The origin by default.
        at: Option<Position>,
        /// By an object's class: what to spawn it from.
        blueprints: Option<Named<Blueprint>>,
        /// By a layer's name: how all its tiles or objects collide.
        collides: Option<Named<Collision>>,
        /// Its front layer has an order of one less, and each behind it one less again. 0 by default.
        order: Option<Order>,
        /// Goes before its layers' names, for when another map has the same.
        prefix: Option<Name>,
        /// `false` draws every layer in its own place.
        parallax: Option<bool>,
    }
}

options! {
    record Map {
        /// Its bottom left.
        from: Position,
        /// Its top right.
        to: Position,
        /// That of its picture.
        size_px: glam::Vec3,
        /// The names of its layers of tiles, from the back.
        layers: Vec<String>,
        /// An entity for each object and image layer.
        objects: Vec<Val>,
        /// Its own.
        properties: Table,
    }
}

struct Fields<'a>(&'a Lua, Table);

impl<'a> Fields<'a> {
    fn new(lua: &'a Lua) -> Result<Self> {
        Ok(Self(lua, lua.create_table().map_err(vm_error)?))
    }

    fn set(&self, key: &str, value: impl ToScript) -> Result<&Self> {
        self.1.raw_set(key, value.to_script(self.0)?).map(|()| self).map_err(vm_error)
    }
}

fn properties(lua: &Lua, all: &toml::Table) -> Result<Table> {
    plain::table_to_script(lua, all.iter()).map_err(vm_error)
}

impl MapOptions {
    /// Its `objects` are tables for the sequel to spawn.
    pub fn load(self, call: &mut Call) -> Result<Map> {
        let placing = MapPlacing {
            path: self.file,
            at: self.at.map(|own| own.0.xy()).unwrap_or_default(),
            prefix: self.prefix.map(|own| own.0).unwrap_or_default().to_string(),
            order: self.order.map_or(0.0, |own| own.0),
            collisions: self.collides.map(|own| own.0).unwrap_or_default(),
            has_parallax: self.parallax.unwrap_or(true),
        };
        let placed = call.host.world.load_map(call.space_id(), placing)?;
        spend_steps(10_000);
        let [top_left, bottom_right] = placed.map.picture.map(|own| placed.place(own));
        Ok(Map {
            from: Position(DVec2::new(top_left.x, bottom_right.y).extend(0.0)),
            to: Position(DVec2::new(bottom_right.x, top_left.y).extend(0.0)),
            size_px: (placed.map.picture[1] - placed.map.picture[0]).as_vec2().extend(0.0),
            layers: placed
                .map
                .layers
                .iter()
                .map(|own| format!("{}{}", placed.placing.prefix, own.dress.layer))
                .collect(),
            objects: placed
                .objects()
                .iter()
                .map(|own| described(call.lua, &placed, own))
                .collect::<Result<_>>()?,
            properties: properties(call.lua, &placed.map.properties)?,
        })
    }
}

/// `{ id, class, own, look }`. `own` overrides a blueprint, and `look` is only for an object that has none.
fn described(lua: &Lua, placed: &Placed, object: &TiledObject) -> Result<Val> {
    let TiledObject { name, class, dress, form, .. } = object;
    let (own, look, layer, data) = (
        Fields::new(lua)?,
        Fields::new(lua)?,
        placed.look(dress),
        Fields(lua, properties(lua, &object.properties)?),
    );
    let (size_m, turn) =
        (object.size / placed.pixels_per_m, DVec2::from_angle(-object.rotation_deg.to_radians()));
    let extent = size_m.max(DVec2::splat(1e-3)).as_vec2().extend(0.0);
    let offsets = |points: &[DVec2]| {
        points.iter().map(|own| placed.offset(*own).as_vec2().extend(0.0)).collect::<Vec<_>>()
    };
    let hex = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
    let collision = karst_assets::tiled::collision_of(&object.properties)?
        .or(placed.collision(dress))
        .unwrap_or_default();
    let is_drawn = matches!(form, ObjectForm::Tile(..) | ObjectForm::Text { .. } | ObjectForm::Image { .. });
    look.set("color", Color(layer.color))?
        .set("opacity", f64::from(layer.opacity))?
        .set("visible", is_drawn && dress.is_visible)?;
    // From the point that Tiled names to its entity's position, in shares of its size.
    let mut shift = DVec2::new(0.5, -0.5);
    match form {
        ObjectForm::Point => {}
        ObjectForm::Box | ObjectForm::Ellipse if size_m.min_element() == 0.0 => {}
        ObjectForm::Box | ObjectForm::Ellipse => {
            _ = look
                .set("shape", if matches!(form, ObjectForm::Box) { "box" } else { "sphere" }.to_owned())?
                .set("size_m", extent)?
        }
        ObjectForm::Polygon(points) | ObjectForm::Polyline(points) => {
            data.set("points", offsets(points))?;
            let is_line = matches!(form, ObjectForm::Polyline(_));
            let outline = if is_line { karst_assets::tiled::thickened(points) } else { points.clone() };
            look.set(
                "polygon",
                (outline.len() > 2 && (!is_line || collision != Collision::None)).then(|| offsets(&outline)),
            )?;
            shift = DVec2::ZERO;
        }
        ObjectForm::Tile(cell, anchor) => {
            let sprite = Fields::new(lua)?;
            sprite
                .set("image", placed.placing.path.clone())?
                .set("tile", placed.map.kinds[&cell.id()].name.clone())?;
            look.set("sprite", sprite.1)?.set("size_m", extent)?;
            own.set("flip_x", cell.has(Cell::FLIP_X).then_some(true))?
                .set("flip_y", cell.has(Cell::FLIP_Y).then_some(true))?;
            shift = 0.5 - anchor;
        }
        ObjectForm::Text { text, size_px, color: [red, green, blue, alpha], align, wraps } => {
            let words = Fields::new(lua)?;
            words
                .set("text", text.clone())?
                .set("size_m", (size_px / placed.pixels_per_m).max(1e-3))?
                .set("width_m", wraps.then_some(f64::from(extent.x)))?;
            look.set("text", words.1)?
                .set("color", hex([*red, *green, *blue]))?
                .set("opacity", f64::from(layer.opacity) * f64::from(*alpha) / 255.0)?;
            look.set("pivot", Vec2::new(align.x as f32, 1.0 - align.y as f32).extend(0.0))?;
            shift = align * DVec2::new(1.0, -1.0);
        }
        ObjectForm::Image { path, clear, repeats } => {
            let sprite = Fields::new(lua)?;
            sprite
                .set("image", path.clone())?
                .set("transparent_color", clear.map(hex))?
                .set("repeats_x", repeats[0])?
                .set("repeats_y", repeats[1])?;
            look.set("sprite", sprite.1)?;
        }
    }

    look.set("solid", collision != Collision::None)?
        .set("one_way", collision == Collision::OneWay)?
        .set("ladder", collision == Collision::Ladder)?;
    look.set("order", f64::from(layer.order))?.set("lit", layer.is_lit)?;
    look.set("parallax", layer.parallax.extend(0.0))?
        .set("parallax_origin", Position(layer.parallax_origin.extend(0.0)))?;
    let at = placed.place(object.at + dress.offset_px) + turn.rotate(shift * size_m);
    own.set("at", Position(at.extend(0.0)))?.set("name", (!name.is_empty()).then(|| name.clone()))?;
    own.set(
        "rotation",
        (object.rotation_deg != 0.0).then(|| DQuat::from_rotation_z(-object.rotation_deg.to_radians())),
    )?;
    for (key, value) in [
        ("id", f64::from(object.id).to_script(lua)?),
        ("layer", dress.layer.clone().to_script(lua)?),
        ("size_m", Val::Vector(size_m.as_vec2().extend(0.0))),
    ] {
        (!object.properties.contains_key(key)).then(|| data.set(key, value)).transpose()?;
    }
    own.set("data", data.1)?;
    let all = Fields::new(lua)?;
    all.set("id", f64::from(object.id))?
        .set("class", class.clone())?
        .set("own", own.1)?
        .set("look", look.1)?;
    Ok(Val::Other(Value::Table(all.1)))
}
