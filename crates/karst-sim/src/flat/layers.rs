//! The layers of tiles in a space: adding them, reading them and editing them.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2, Vec3};
use karst_core::sheet::{Cell, Collision};
use karst_core::{Error, Result, WORLD_LIMIT_M};
use karst_world::store::Layer;
use karst_world::tiles::{EdgeCache, Grid, Tiles};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::making::Making;
use super::{OwnTiles, TileRecipe};
use crate::{SpaceId, World};

const MAX_LAYERS: usize = 1_024;
/// In one edit, or one search.
pub const MAX_TILES_AT_ONCE: i64 = 1 << 22;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LayerSpec {
    pub name: String,
    pub source: Arc<LayerSource>,
    /// The bottom left of the tile 0, 0.
    pub origin: DVec2,
    /// In place of each tile's own.
    pub collision: Option<Collision>,
    pub look: LayerLook,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum LayerSource {
    /// A map's path, and the layer's name in it.
    Tiled(String, String),
    Own(OwnTiles),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct LayerLook {
    pub order: f32,
    pub parallax: Vec2,
    pub parallax_origin: DVec2,
    /// Linear.
    pub color: Vec3,
    pub opacity: f32,
    pub is_visible: bool,
    pub is_lit: bool,
    pub casts_shadow: bool,
}

impl Default for LayerLook {
    fn default() -> Self {
        let (parallax, parallax_origin, color) = (Vec2::ONE, DVec2::ZERO, Vec3::ONE);
        Self {
            order: -1.0,
            parallax,
            parallax_origin,
            color,
            opacity: 1.0,
            is_visible: true,
            is_lit: true,
            casts_shadow: true,
        }
    }
}

pub struct TileLayer {
    pub spec: LayerSpec,
    pub grid: Grid,
    pub tile_m: DVec2,
    /// Whether tiles that overlap are drawn from the right, and from the bottom.
    pub(crate) draws_backward: [bool; 2],
    pub can_collide: bool,
    pub(crate) edges: EdgeCache,
    /// By name, and by class.
    ids: Arc<FxHashMap<String, u32>>,
}

impl TileLayer {
    pub fn cell_at(&self, place: DVec2) -> IVec2 {
        ((place - self.spec.origin) / self.tile_m)
            .floor()
            .clamp(DVec2::splat(-WORLD_LIMIT_M), DVec2::splat(WORLD_LIMIT_M))
            .as_ivec2()
    }

    /// Its bottom left.
    pub fn corner_of(&self, cell: IVec2) -> DVec2 {
        self.spec.origin + cell.as_dvec2() * self.tile_m
    }

    pub fn id_of(&self, name: &str) -> Result<u32> {
        self.ids
            .get(name)
            .copied()
            .map_or_else(|| karst_assets::tiled::kind_named(&self.grid.kinds, name), Ok)
    }

    /// `?` for one whose kind the game no longer has.
    pub fn name_of(&self, cell: Cell) -> Option<&str> {
        (cell.id() != 0).then(|| self.grid.kinds.get(&cell.id()).map_or("?", |kind| &kind.name))
    }
}

impl LayerSource {
    fn map(&self, layer: &str) -> u32 {
        match self {
            Self::Tiled(path, _) => Grid::map_named(path, layer),
            Self::Own(own) => Grid::map_named(&own.map, layer),
        }
    }

    pub(super) fn recipe(&self) -> Option<&TileRecipe> {
        if let Self::Own(own) = self { own.recipe.as_ref() } else { None }
    }
}

impl World {
    pub fn add_layer(&mut self, space: SpaceId, spec: LayerSpec) -> Result<()> {
        let layers = &self.flatten(space)?.layers;
        if layers.iter().any(|own| own.spec.name == spec.name) {
            return Err(Error::new(format!("there is already a layer `{}`", spec.name))
                .remedy("remove that first, or give a second map a `prefix`"));
        } else if layers.len() >= MAX_LAYERS {
            return Err(Error::new(format!("there are already {MAX_LAYERS} layers"))
                .remedy("remove those that are no longer needed"));
        }
        let layer = self.make_layer(space, spec)?;
        self.flatten(space).map(|flat| flat.layers.push(layer))
    }

    /// After a recipe has changed. On an error all stay as they were.
    pub(crate) fn regenerate_layers(&mut self) -> Result<()> {
        let mut made = Vec::new();
        for (space, _) in self.spaces() {
            let layers = self.space(space).flat.iter().flat_map(|flat| flat.layers.iter().enumerate());
            made.extend(
                layers
                    .filter(|(_, own)| own.spec.source.recipe().is_some())
                    .map(|(number, own)| (space, number, own.spec.clone())),
            );
        }
        let made: Vec<_> = made
            .into_iter()
            .map(|(space, number, spec)| Ok((space, number, self.make_layer(space, spec)?)))
            .collect::<Result<_>>()?;
        made.into_iter().try_for_each(|(space, number, layer)| {
            self.flatten(space).map(|flat| flat.layers[number] = layer)
        })
    }

    fn make_layer(&mut self, space: SpaceId, spec: LayerSpec) -> Result<TileLayer> {
        self.authored()?;
        let recipe =
            spec.source.recipe().map(|own| self.grounds.recipe(&self.files, &own.origin)).transpose()?;
        let super::Canvas { pixels_per_m, around_m, .. } = self.flat(space)?.canvas;
        let (map, making) = (
            spec.source.map(&spec.name),
            Making { source: Arc::clone(&spec.source), recipe, pixels_per_m, around_m },
        );
        if self.grids.0.get(&map).is_none_or(|(known, ..)| !known.is_like(&making)) {
            let (grid, draws_backward) = making.read(&mut self.gallery, &self.files, map)?;
            (self.grids.0.len() >= MAX_LAYERS).then(|| self.grids.forget_unused());
            self.grids.0.insert(map, (making, grid, draws_backward));
        }
        let ((_, grid, draws_backward), flat) = (&self.grids.0[&map], self.flat(space)?);
        let (grid, draws_backward) = (Grid { collision: spec.collision, ..grid.clone() }, *draws_backward);
        let classes = grid
            .kinds
            .iter()
            .rev()
            .filter(|(_, kind)| !kind.class.is_empty())
            .map(|(id, kind)| (kind.class.clone(), *id));
        let ids = || {
            Arc::new(classes.chain(grid.kinds.iter().map(|(id, kind)| (kind.name.clone(), *id))).collect())
        };
        let kin = flat.layers.iter().find(|own| Arc::ptr_eq(&own.grid.kinds, &grid.kinds));
        Ok(TileLayer {
            ids: kin.map_or_else(ids, |own| Arc::clone(&own.ids)),
            tile_m: grid.tile_px.as_dvec2() / flat.canvas.pixels_per_m,
            can_collide: grid.kinds.keys().any(|id| grid.collision_of(Cell(*id)) != Collision::None),
            edges: EdgeCache::default(),
            spec,
            grid,
            draws_backward,
        })
    }

    pub fn layer_number(&self, space: SpaceId, name: &str) -> Result<usize> {
        let layers = self.space(space).flat.as_ref().map_or(&[][..], |flat| &flat.layers);
        layers.iter().position(|own| own.spec.name == name).ok_or_else(|| match layers {
            [] => Error::new("there are no layers of tiles")
                .remedy("call `tiles.add_layer` or `tiles.load` first"),
            _ => Error::unknown("layer", name, layers.iter().map(|own| &*own.spec.name)),
        })
    }

    pub fn layer(&self, space: SpaceId, name: &str) -> Result<&TileLayer> {
        self.layer_number(space, name).and_then(|number| Ok(&self.flat(space)?.layers[number]))
    }

    /// The author's edits, and the player's.
    pub(crate) fn edit_layers(&self) -> [&Layer; 2] {
        [self.grounds.authored_layer().unwrap_or(&self.edits), &self.edits]
    }

    pub fn tiles<'a>(&'a self, layer: &'a TileLayer) -> Tiles<'a> {
        Tiles { grid: &layer.grid, layers: self.edit_layers() }
    }

    pub fn set_tiles(
        &mut self,
        space: SpaceId,
        layer: &str,
        cells: impl IntoIterator<Item = (IVec2, Cell)>,
    ) -> Result<()> {
        self.edit_tiles(space, layer, |grid, edits| grid.set(edits, cells))
    }

    /// Takes away the player's edits, or the author's while authoring. Returns how many chunks had any.
    pub fn revert_tiles(&mut self, space: SpaceId, layer: &str) -> Result<usize> {
        self.edit_tiles(space, layer, Grid::revert)
    }

    fn edit_tiles<T>(
        &mut self,
        space: SpaceId,
        layer: &str,
        change: impl FnOnce(&Grid, &mut Layer) -> T,
    ) -> Result<T> {
        let grid = self.layer(space, layer)?.grid.clone();
        let outcome = change(&grid, self.grounds.authoring_layer().unwrap_or(&mut self.edits));
        self.check_ground().map(|()| outcome)
    }
}
