//! What a space's recipe has made, be it terrain, tiles or blocks, for previews and for trying curves.

use std::sync::Arc;

use karst_core::Result;
use karst_world::Landform;
use karst_world::generator::Recipe;

use crate::flat::LayerSource;
use crate::{Origin, SpaceId, World};

impl World {
    /// With where its recipe comes from. In 2D it is that of the first layer that has one.
    pub fn landform(&self, id: SpaceId) -> Option<(Origin, Landform)> {
        let space = self.space(id);
        let of_tiles = space.flat.iter().flat_map(|flat| &flat.layers).find_map(|layer| {
            let LayerSource::Own(own) = &*layer.spec.source else { return None };
            Some((
                own.recipe.as_ref()?.origin.clone(),
                Landform::Side(layer.grid.source.generated.as_ref()?.view.clone()),
            ))
        });
        let of_blocks = || {
            let (spec, made) = space.blocks.as_ref()?;
            let surface = karst_world::Terrain::new(
                &spec.origin.name,
                made.source.generator.clone(),
                Default::default(),
                Default::default(),
            );
            Some((spec.origin.clone(), Landform::Terrain(Arc::new(surface))))
        };
        of_tiles
            .or_else(|| space.origin.clone().zip(space.terrain.clone().map(Landform::Terrain)))
            .or_else(of_blocks)
    }

    /// Shows a space with another recipe in place of its own, until that one's file is next read.
    pub fn try_recipe(&mut self, id: SpaceId, recipe: Recipe) -> Result<()> {
        let Some((origin, landform)) = self.landform(id) else { return Ok(()) };
        let old = self.grounds.recipes.insert(origin.name.clone(), Arc::new(recipe));
        match landform {
            Landform::Terrain(own) if own.generator.recipe.blocks.is_some() => self
                .remake_blocks()
                .inspect_err(|_| self.grounds.recipes.extend(old.map(|old| (origin.name, old)))),
            Landform::Terrain(_) => self.terrain_from(&origin).map(|terrain| self.swap_terrain(id, terrain)),
            Landform::Side(_) => self
                .regenerate_layers()
                .inspect_err(|_| self.grounds.recipes.extend(old.map(|old| (origin.name, old)))),
        }
    }
}
