//! Makes a layer's grid from its files and its recipe.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use karst_assets::Gallery;
use karst_core::sheet::TileKinds;
use karst_core::{Error, Result};
use karst_world::generator::{Generator, Recipe, SideView};
use karst_world::store::SIDE;
use karst_world::tiles::{Generated, Grid, Source};
use rustc_hash::FxHashMap;

use super::{LayerSource, TileRecipe};

/// What has been made from files, by map, so that a rewind does not make it again.
#[derive(Default)]
pub(crate) struct Grids(pub(super) FxHashMap<u32, (Making, Grid, [bool; 2])>);

impl Grids {
    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (_, grid, _)| Arc::strong_count(&grid.source) > 1);
    }
}

/// All that a grid is made from.
pub(super) struct Making {
    pub source: Arc<LayerSource>,
    /// As its file has it.
    pub recipe: Option<Arc<Recipe>>,
    pub pixels_per_m: f64,
    pub around_m: Option<f64>,
}

impl Making {
    pub fn is_like(&self, other: &Self) -> bool {
        let key = |own: &Self| (own.recipe.as_ref().map(Arc::as_ptr), own.pixels_per_m, own.around_m);
        self.source == other.source && key(self) == key(other)
    }

    fn generated(
        &self,
        own: &TileRecipe,
        recipe: &Recipe,
        kinds: &TileKinds,
        tile_px: UVec2,
    ) -> Result<Generated> {
        own.origin.check()?;
        let generator = Generator {
            recipe: Arc::new(Recipe::parse_with(&recipe.text, &own.values)?),
            seed: own.origin.seed,
        };
        let view = SideView { generator, around_m: self.around_m };
        Generated::new(view, &own.layer, tile_px.as_dvec2() / self.pixels_per_m, |name| {
            karst_assets::tiled::kind_named(kinds, name)
        })
    }

    /// In chunks.
    fn lap(&self, tile_px: UVec2) -> Result<Option<i32>> {
        let chunk_m = f64::from(SIDE) * f64::from(tile_px.x) / self.pixels_per_m;
        let lap = |around_m: f64| {
            let chunks = (around_m / chunk_m).round().max(1.0);
            let error = || {
                Error::new(format!("`around_m` is {around_m}, which is not a whole number of this layer's chunks of {chunk_m} m")).remedy(format!("use {}", chunks * chunk_m))
            };
            ((chunks * chunk_m - around_m).abs() < 1e-6 && chunks < 1e7)
                .then_some(chunks as i32)
                .ok_or_else(error)
        };
        self.around_m.map(lap).transpose()
    }

    pub fn read(
        &self,
        gallery: &mut Gallery,
        files: &karst_assets::Files,
        map: u32,
    ) -> Result<(Grid, [bool; 2])> {
        let (kinds, mut source, tile_px, draws_backward) = match &*self.source {
            LayerSource::Own(own) => own
                .read(gallery)
                .map(|(kinds, source)| (kinds, source, own.tile_px.max(glam::UVec2::ONE), [false; 2]))?,
            LayerSource::Tiled(path, name) => {
                let (file, mut source) = (gallery.map(path)?, Source::default());
                // One that has been taken out of its file is left empty.
                for (corner, width, cells) in
                    file.layers.iter().filter(|own| own.dress.layer == *name).flat_map(|own| &own.blocks)
                {
                    let place = |index: usize| {
                        IVec2::new(
                            corner.x + (index % width) as i32,
                            (file.rows - 1).saturating_sub(corner.y + (index / width) as i32),
                        )
                    };
                    cells.iter().enumerate().for_each(|(index, cell)| source.set(place(index), *cell));
                }
                (Arc::clone(&file.kinds), source, file.tile_px, file.draws_backward)
            }
        };
        if let Some((own, recipe)) = self.source.recipe().zip(self.recipe.as_ref()) {
            source.generated = Some(
                self.generated(own, recipe, &kinds, tile_px)
                    .map_err(|error| error.in_file(files.display(&own.origin.name)))?,
            );
        }
        Ok((
            Grid { map, kinds, source: Arc::new(source), tile_px, collision: None, lap: self.lap(tile_px)? },
            draws_backward,
        ))
    }
}
