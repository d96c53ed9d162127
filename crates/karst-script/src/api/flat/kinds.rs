//! Layers and their kinds of tile, as scripts describe them.

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec3Swizzles};
use karst_core::sheet::Collision;
use karst_core::{Error, Result};
use karst_sim::flat::{KindSpec, LayerLook, LayerSource, LayerSpec, OwnTiles, TileRecipe, TileShape};

use super::art::{cut, milliseconds, polygon};
use super::values::{Bytes, Gap, Index, Named, Order, Ordinal, Pixels, Share};
use crate::compound::{Name, Names};
use crate::convert::{Color, Coordinate, Fraction, Length, Position, Seed, named};
use crate::declare::{Call, options};

named!(Collision, "way to collide", Collision::NAMED);
named!(
    TileShape,
    "shape",
    [
        ("full", TileShape::Full),
        ("rising", TileShape::Rising),
        ("falling", TileShape::Falling),
        ("lower_half", TileShape::LowerHalf),
        ("upper_half", TileShape::UpperHalf)
    ]
);

options! {
    struct LayerOptions {
        /// What other calls know it by.
        name: Name,
        /// Edits belong to this and `name`. By default it follows from the `painting`, or the `recipe` and `seed`, so that each level has its own.
        map: Option<Name>,
        /// By name.
        kinds: Option<Named<KindOptions>>,
        /// A Tiled tileset, whose tiles are kinds too.
        tileset: Option<String>,
        /// The image of the kinds that name none.
        image: Option<String>,
        /// That of the tileset by default, or else a metre's worth.
        tile_px: Option<Pixels>,
        /// An image with one pixel for each tile, in the `color` of its kind. Its bottom left is the tile 0, 0.
        painting: Option<String>,
        /// A [side-view recipe](planets.md#side-view-recipes), which makes whatever is not painted.
        recipe: Option<String>,
        /// Which of its `[layers]` this is. `name` by default.
        recipe_layer: Option<Name>,
        /// For the recipe. 0 by default.
        seed: Option<Seed>,
        /// In place of those of its steps that are plain numbers.
        values: Option<Named<Coordinate>>,
        /// A kind that fills every row under `fill_below`, for ever.
        fill: Option<String>,
        /// 0 by default.
        fill_below: Option<Index>,
        /// The bottom left of the tile 0, 0. The origin by default.
        at: Option<Position>,
        /// In place of each kind's own.
        collides: Option<Collision>,
        /// −1 by default, which is just behind sprites.
        order: Option<Order>,
        /// The share of the camera's motion that shows in it. It moves only its picture.
        parallax: Option<Share>,
        /// It multiplies its tiles.
        color: Option<Color>,
        /// 1 by default.
        opacity: Option<Fraction>,
        /// Whether lights and `ambient` affect it. `true` by default.
        lit: Option<bool>,
        /// Whether its solid tiles stop light. `true` by default.
        casts_shadow: Option<bool>,
    }
}

options! {
    struct KindOptions {
        /// The layer's by default. With neither it is not drawn.
        image: Option<String>,
        /// Which cell of the image it is, counted from 1 along the rows.
        frame: Option<Ordinal>,
        /// Several: each place shows one of them, or with `frame_s` they are played in turn.
        frames: Option<Vec<Ordinal>>,
        /// For each of `frames`.
        frame_s: Option<Length>,
        /// The size of the image's cells, if they are not a tile's. A larger one reaches up and to the right.
        cell_px: Option<Pixels>,
        /// Round all the cells.
        margin_px: Option<Gap>,
        /// Between them.
        spacing_px: Option<Gap>,
        /// Its image is laid out as a blank [guide](tiles.md#autotiling) is, and its neighbours pick the cell.
        autotile: Option<bool>,
        /// The same, with a guide of your own.
        guide: Option<String>,
        /// The other kinds that count as its neighbours.
        joins: Option<Names>,
        /// `"none"` by default, or `"solid"` if it has a `shape` or a `polygon`.
        collides: Option<Collision>,
        /// What of it collides. Slopes rise or fall to the right.
        shape: Option<TileShape>,
        /// Instead: points from 0, 0 at its bottom left to 1, 1.
        polygon: Option<Vec<Vec3>>,
        /// What stands for it in a `painting`.
        color: Option<Bytes>,
    }
}

impl KindOptions {
    fn spec(self, usual_image: Option<&String>) -> Result<KindSpec> {
        let own = self.polygon.map(|points| polygon(&points)).transpose()?;
        let outline = own
            .map(|all| all.iter().map(|own| own.as_dvec2()).collect())
            .or(self.shape.map(TileShape::outline));
        Ok(KindSpec {
            image: self.image.or(usual_image.cloned()),
            cut: cut(self.cell_px, self.margin_px, self.spacing_px),
            frames: self.frames.into_iter().flatten().chain(self.frame).map(|own| own.0).collect(),
            frame_ms: self.frame_s.map(|own| milliseconds(own.0)),
            autotiles: self.autotile.unwrap_or(self.guide.is_some()),
            guide: self.guide,
            joins: self.joins.map(Names::strings).unwrap_or_default(),
            collision: self.collides.unwrap_or(if outline.is_some() {
                Collision::Solid
            } else {
                Collision::None
            }),
            outline: outline.unwrap_or_default(),
            color: self.color.map(|own| own.0),
        })
    }
}

impl LayerOptions {
    pub fn spec(self, call: &mut Call) -> Result<LayerSpec> {
        let path = self.recipe.map(|path| crate::api::landscape::recipe_path(call, &path)).transpose()?;
        if path.is_none() && (self.recipe_layer.is_some() || self.seed.is_some() || self.values.is_some()) {
            return Err(Error::new("`recipe_layer`, `seed` and `values` are for a `recipe`")
                .remedy("name one, or leave them out"));
        }
        let recipe = path.map(|path| TileRecipe {
            origin: karst_sim::Origin::new(&path, self.seed.map_or(0, |own| own.0)),
            layer: self.recipe_layer.map_or_else(|| self.name.0.clone(), |own| own.0).to_string(),
            values: self.values.into_iter().flat_map(|all| all.0).map(|(name, own)| (name, own.0)).collect(),
        });
        let made_from = recipe.as_ref().map(|own| format!("{} {}", own.origin.name, own.origin.seed));
        let space = call.space_id();
        let world = &mut call.host.world;
        let usual_px = UVec2::splat(world.flatten(space)?.canvas.pixels_per_m.round().max(1.0) as u32);
        let tileset_px =
            self.tileset.as_deref().map(|path| world.gallery.map(path)).transpose()?.map(|own| own.tile_px);
        let kind = |(name, own): (String, KindOptions)| {
            own.spec(self.image.as_ref())
                .map_err(|error| error.within(format_args!("the tile `{name}`")))
                .map(|own| (name, own))
        };
        let own = OwnTiles {
            map: self.map.map(|own| own.0.into()).or(made_from).or(self.painting.clone()).unwrap_or_default(),
            recipe,
            tile_px: self.tile_px.map(|own| own.0).or(tileset_px).unwrap_or(usual_px),
            kinds: self.kinds.into_iter().flat_map(|all| all.0).map(kind).collect::<Result<_>>()?,
            tileset: self.tileset,
            painting: self.painting,
            floor: self.fill.map(|name| (self.fill_below.map_or(0, |own| own.0), name)),
        };
        if own.kinds.is_empty() && own.tileset.is_none() {
            return Err(Error::new("it has no kinds of tile").remedy("give it `kinds` or a `tileset`"));
        }
        let usual = LayerLook::default();
        let look = LayerLook {
            order: self.order.map_or(usual.order, |own| own.0),
            parallax: self.parallax.map_or(usual.parallax, |own| own.0),
            color: self.color.map_or(usual.color, |own| own.0),
            opacity: self.opacity.map_or(1.0, |own| own.0 as f32),
            is_lit: self.lit.unwrap_or(true),
            casts_shadow: self.casts_shadow.unwrap_or(true),
            ..usual
        };
        let origin = self.at.map(|own| own.0.xy()).unwrap_or_default();
        Ok(LayerSpec {
            name: self.name.0.to_string(),
            source: Arc::new(LayerSource::Own(own)),
            origin,
            collision: self.collides,
            look,
        })
    }
}
