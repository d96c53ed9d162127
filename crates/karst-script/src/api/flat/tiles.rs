//! Layers of tiles.

use glam::{DVec2, IVec2, Vec3Swizzles};
use karst_core::Text;
use karst_core::sheet::{Cell, Collision};
use karst_core::{Error, Result};
use karst_mem::Scratch;
use karst_sim::EntityId;
use karst_sim::flat::{MAX_TILES_AT_ONCE, TileLayer};
use karst_world::generator::SideView;
use karst_world::tiles::places;
use mlua::Table;

use super::camera::Bounds;
use super::kinds::LayerOptions;
use super::maps::{Map, MapOptions};
use super::values::{Index, Order, Share};
use crate::compound::Name;
use crate::convert::{Color, Fraction, Position, vm_error};
use crate::declare::{Call, declare, options};
use crate::watchdog::spend_steps;

options! {
    struct TileOptions {
        /// The layer's name.
        layer: Name,
        /// The first column.
        x: Index,
        /// The lowest row.
        y: Index,
        /// 1 by default.
        columns: Option<Index>,
        /// 1 by default.
        rows: Option<Index>,
        /// A kind's name. `nil` empties them, or in a search matches any.
        tile: Option<Name>,
        /// Mirrors its picture and its shape.
        flip_x: Option<bool>,
        /// The same, upside down.
        flip_y: Option<bool>,
        /// Swaps its X and Y first. With `flip_x` that is a quarter turn clockwise.
        flip_diagonal: Option<bool>,
    }
}

options! {
    record Tile {
        /// The layer's name.
        layer: Text,
        /// Its column.
        x: f64,
        /// Its row.
        y: f64,
        /// Its kind's name, or `nil` if it is empty.
        tile: Option<Text>,
        /// Its middle.
        at: Position,
    }
}

options! {
    record TileKind {
        /// Such as `"grass"`, or for Tiled's, `"tileset:number"`.
        name: String,
        /// As Tiled has it, or empty.
        class: String,
        /// In this layer.
        collides: Collision,
        /// As Tiled has them.
        properties: Table,
    }
}

options! {
    struct LayerChanges {
        /// A hidden layer still collides.
        visible: Option<bool>,
        /// From 0 to 1.
        opacity: Option<Fraction>,
        /// It multiplies its tiles.
        color: Option<Color>,
        /// Higher is in front.
        order: Option<Order>,
        /// The share of the camera's motion that shows in it.
        parallax: Option<Share>,
    }
}

fn layer<'a>(call: &'a Call, name: &Name) -> Result<&'a TileLayer> {
    call.host.world.layer(call.space_id(), &name.0)
}

/// With the place, from the layer's origin.
fn generated<'a>(call: &'a Call, name: &Name, at: Position) -> Result<(&'a SideView, DVec2)> {
    spend_steps(300);
    let own = layer(call, name)?;
    let made = own
        .grid
        .source
        .generated
        .as_ref()
        .ok_or_else(|| Error::new("the layer has no recipe").remedy("add it with a `recipe`"))?;
    Ok((&made.view, at.0.xy() - own.spec.origin))
}

fn described(layer: &TileLayer, place: IVec2, cell: Cell) -> Tile {
    let at = Position((layer.corner_of(place) + layer.tile_m / 2.0).extend(0.0));
    Tile {
        layer: Text::new(&layer.spec.name),
        x: place.x.into(),
        y: place.y.into(),
        tile: layer.name_of(cell).map(Text::new),
        at,
    }
}

/// Refuses one that is too large, before any work.
fn checked(first: IVec2, size: glam::I64Vec2) -> Result<[IVec2; 2]> {
    if size.min_element() < 1 || size.element_product() > MAX_TILES_AT_ONCE {
        return Err(Error::new(format!("it covers {} × {} tiles", size.x, size.y))
            .remedy(format!("cover from 1 to {MAX_TILES_AT_ONCE} at a time")));
    }
    spend_steps(100 + size.element_product() as usize / 4);
    Ok([first, first + size.as_ivec2() - 1])
}

fn found(call: &Call, layer: &TileLayer, area: [IVec2; 2], wanted: Option<u32>) -> Scratch<Tile> {
    let block = call.host.world.tiles(layer).block(area);
    let cells = places(area)
        .zip(block.cells)
        .filter(|(_, cell)| cell.id() != 0 && wanted.is_none_or(|id| id == cell.id()));
    cells.map(|(place, cell)| described(layer, place, cell)).inspect(|_| spend_steps(50)).collect()
}

impl TileOptions {
    fn area(&self) -> Result<[IVec2; 2]> {
        checked(
            IVec2::new(self.x.0, self.y.0),
            [self.columns, self.rows].map(|own| own.map_or(1, |own| i64::from(own.0))).into(),
        )
    }

    fn id(&self, call: &Call) -> Result<Option<u32>> {
        self.tile.as_ref().map(|name| layer(call, &self.layer)?.id_of(&name.0)).transpose()
    }
}

declare! {
    /// [Tile maps](tiles.md) without an edge. Columns count to the right and rows count up, from 0 at a layer's origin.
    tiles = "tiles";

    /// Adds a layer, and makes the game 2D. Any edits that were made to it before are there again.
    Changes add_layer(call, options: LayerOptions) -> () {
        spend_steps(5_000);
        let spec = options.spec(call)?;
        call.host.world.add_layer(call.space_id(), spec)
    }

    /// Adds the layers of a Tiled map, spawns its objects, and makes the game 2D.
    Changes load(call, options: MapOptions) -> Map { options.load(call) }

    /// Takes a layer away. Its edits are kept.
    Changes remove_layer(call, name: Name) -> () {
        let (space, number) = (call.space_id(), call.host.world.layer_number(call.space_id(), &name.0)?);
        call.host.world.flatten(space).map(|flat| _ = flat.layers.remove(number))
    }

    /// Changes what is named and keeps the rest.
    Changes set_layer(call, name: Name, changes: LayerChanges) -> () {
        let (space, number) = (call.space_id(), call.host.world.layer_number(call.space_id(), &name.0)?);
        let look = &mut call.host.world.flatten(space)?.layers[number].spec.look;
        look.is_visible = changes.visible.unwrap_or(look.is_visible);
        look.opacity = changes.opacity.map_or(look.opacity, |own| own.0 as f32);
        look.color = changes.color.map_or(look.color, |own| own.0);
        look.order = changes.order.map_or(look.order, |own| own.0);
        look.parallax = changes.parallax.map_or(look.parallax, |own| own.0);
        Ok(())
    }

    /// Their names, oldest first.
    Reads layers(call) -> Vec<String> { Ok(call.space().flat.iter().flat_map(|flat| &flat.layers).map(|own| own.spec.name.clone()).collect()) }

    /// The name of the kind at a column and a row, loaded or not. It is `"?"` for a saved tile whose kind has gone.
    Reads get(call, layer: Name, x: Index, y: Index) -> Option<Text> {
        let own = self::layer(call, &layer)?;
        Ok(own.name_of(call.host.world.tiles(own).get(IVec2::new(x.0, y.0))).map(Text::new))
    }

    /// Sets one tile, or fills a box of them.
    Changes set(call, options: TileOptions) -> () {
        let flips = [(options.flip_x, Cell::FLIP_X), (options.flip_y, Cell::FLIP_Y), (options.flip_diagonal, Cell::FLIP_DIAGONAL)];
        let flips: u32 = flips.iter().filter(|(is_set, _)| *is_set == Some(true)).map(|(_, bit)| bit).sum();
        let cell = options.id(call)?.map_or(Cell::EMPTY, |id| Cell(id | flips));
        call.host.world.set_tiles(call.space_id(), &options.layer.0, places(options.area()?).map(|place| (place, cell)))
    }

    /// The tiles in a box, in rows from the bottom.
    Reads find(call, options: TileOptions) -> Scratch<Tile> { Ok(found(call, layer(call, &options.layer)?, options.area()?, options.id(call)?)) }

    /// The cell that a place is in.
    Reads at(call, layer: Name, at: Position) -> Tile {
        let own = self::layer(call, &layer)?;
        let place = own.cell_at(at.0.xy());
        Ok(described(own, place, call.host.world.tiles(own).get(place)))
    }

    /// The tiles of a layer that an entity's `bounds` reach into, as for spikes and coins. One with a shape counts by that.
    Reads under(call, layer: Name, entity: EntityId) -> Scratch<Tile> {
        let (own, [low, high]) = (self::layer(call, &layer)?, call.host.world.flat_bounds(entity)?);
        let [first, last] = [low + 1e-4, (high - 1e-4).max(low + 1e-4)].map(|corner| own.cell_at(corner));
        let mut all = found(call, own, checked(first, last.as_i64vec2() - first.as_i64vec2() + 1)?, None);
        all.retain(|tile| {
            let place = DVec2::new(tile.x, tile.y).as_ivec2();
            let points = own.grid.outlines(call.host.world.tiles(own).get(place)).into_iter().flatten().map(|point| own.corner_of(place) + point * own.tile_m);
            points.map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).is_none_or(|[from, to]| from.cmplt(high).all() && to.cmpgt(low).all())
        });
        Ok(all)
    }

    /// The value at a place of any step of a layer's recipe, such as `height`. Edits do not count.
    Reads sample(call, layer: Name, step: Name, at: Position) -> f64 {
        let (view, place) = generated(call, &layer, at)?;
        let value = f64::from(view.values(view.generator.recipe.step(&step.0)?, &[place.x], &[place.y])[0]);
        Ok(if value.is_nan() { 0.0 } else { value })
    }

    /// The biome of a layer's recipe that has the most of a place, or `nil` if none has any.
    Reads biome(call, layer: Name, at: Position) -> Option<String> {
        generated(call, &layer, at).map(|(view, place)| view.biome(place.x).map(str::to_owned))
    }

    /// The box of a layer's `painting`, or `nil` if it has none.
    Reads bounds(call, layer: Name) -> Option<Bounds> {
        let own = self::layer(call, &layer)?;
        Ok(own.grid.source.painted.map(|size| Bounds::of([own.spec.origin, own.corner_of(size)])))
    }

    /// What is known of a kind, by its name or its class.
    Reads kind(call, layer: Name, tile: Name) -> TileKind {
        let own = self::layer(call, &layer)?;
        let id = own.id_of(&tile.0)?;
        let kind = &own.grid.kinds[&id];
        let properties = crate::plain::table_to_script(call.lua, kind.properties.iter()).map_err(vm_error)?;
        Ok(TileKind { name: kind.name.clone(), class: kind.class.clone(), collides: own.grid.collision_of(Cell(id)), properties })
    }

    /// Undoes all that the game has set in a layer, as when a level starts again.
    Changes revert(call, layer: Name) -> () {
        call.host.world.revert_tiles(call.space_id(), &layer.0).map(|chunks| spend_steps(200 * chunks))
    }
}
