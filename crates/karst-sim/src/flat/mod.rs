//! Spaces that are 2D: their canvas, sprites, tiles and cameras. X is right and Y is up; Z is kept, and ignored.

mod camera;
mod canvas;
mod laps;
mod layers;
mod making;
mod palette;
pub(crate) mod show;
mod sprites;
mod tiled;

pub use camera::{FlatCamera, Following, Framing, Subject, ZOOMS};
pub use canvas::{Canvas, Scaling};
use glam::{DQuat, DVec2};
use karst_core::{Error, Result};
pub use layers::{LayerLook, LayerSource, LayerSpec, MAX_TILES_AT_ONCE, TileLayer};
pub(crate) use making::Grids;
pub use palette::{KindSpec, OwnTiles, TileRecipe, TileShape};
pub use show::{Crowd, Letterer, RingSketch, Ringed, Shot, Sketch, Sketched, check_bendable};
pub use sprites::{Art, ClipPlay, Lettering, Sprite};
pub use tiled::{MapPlacing, Placed};

use crate::{SpaceId, World};

#[derive(Default)]
pub struct Flat {
    pub canvas: Canvas,
    /// Oldest first.
    pub layers: Vec<TileLayer>,
}

/// Anticlockwise about Z.
pub(crate) fn angle_of(rotation: DQuat) -> f64 {
    if rotation == DQuat::IDENTITY { 0.0 } else { heading_of(rotation).to_angle() }
}

/// Where its +X points.
pub(crate) fn heading_of(DQuat { z, w, .. }: DQuat) -> DVec2 {
    DVec2::new(w * w - z * z, 2.0 * w * z).normalize_or(DVec2::X)
}

impl World {
    pub fn is_flat(&self, space: SpaceId) -> bool {
        self.space(space).flat.is_some()
    }

    /// Makes the space 2D if it is not yet.
    pub fn flatten(&mut self, id: SpaceId) -> Result<&mut Flat> {
        if !self.is_flat(id) {
            let is_deep = |entity| {
                self.identity(entity)
                    .is_ok_and(|own| own.space == id && (own.form.is_some() || self.has_body(entity)))
            };
            if self.space(id).terrain.is_some()
                || self.space(id).blocks.is_some()
                || self.ids().into_iter().any(is_deep)
            {
                return Err(Error::new(
                    "this is for 2D games, and the world already has terrain, models or shapes in 3D",
                )
                .remedy("in a 2D game, call `canvas.set` before anything else"));
            }
            self.space_mut(id).physics.flatten();
        }
        Ok(self.space_mut(id).flat.get_or_insert_default())
    }

    pub fn flat(&self, id: SpaceId) -> Result<&Flat> {
        self.space(id)
            .flat
            .as_ref()
            .ok_or_else(|| Error::new("this is for 2D games").remedy("call `canvas.set` first, in `start`"))
    }

    pub fn set_canvas(&mut self, id: SpaceId, canvas: Canvas) -> Result<()> {
        let has_sprites = self
            .entities
            .query_mut::<&std::sync::Arc<crate::Identity>>()
            .with::<&Sprite>()
            .into_iter()
            .any(|own| own.space == id);
        let flat = self.flatten(id)?;
        if canvas.pixels_per_m != flat.canvas.pixels_per_m && (has_sprites || !flat.layers.is_empty()) {
            return Err(Error::new("`pixels_per_m` would change the size of what is there already")
                .remedy("set it first"));
        }
        if canvas.around_m != flat.canvas.around_m && !flat.layers.is_empty() {
            return Err(Error::new("`around_m` would change the layers that are there already")
                .remedy("set it first"));
        }
        flat.canvas = canvas;
        Ok(())
    }

    /// Fails in a 2D space.
    pub(crate) fn check_deep(&self, space: SpaceId, what: &str) -> Result<()> {
        let error =
            || Error::new(format!("a 2D game cannot have {what}")).remedy("use sprites, shapes and tiles");
        (!self.is_flat(space)).then_some(()).ok_or_else(error)
    }
}
