//! The blocks of a space: making them, reading them and editing them.

mod art;
mod shown;

use std::sync::Arc;

pub(crate) use art::read_art;
pub use art::{Palette, stamp_of};
use glam::IVec3;
use karst_core::{Error, Result};
use karst_mem::Scratch;
use karst_world::blocks::{Area, Blocks, Source, check_area};
use karst_world::generator::{Generator, Kind};
use karst_world::store::Layer;
use serde::{Deserialize, Serialize};
pub(crate) use shown::ShownBlocks;

use crate::{Character, Origin, SpaceId, World};

/// Past this many, those that no space uses are forgotten.
const MOST_KEPT: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BlockSpec {
    pub origin: Origin,
    pub view_distance_m: f64,
}

/// All that is made from a recipe's files and a seed. A rewind does not make it again.
pub struct Made {
    pub source: Arc<Source>,
    pub palette: Palette,
}

impl World {
    /// Edits are kept, for when their recipe and seed come back.
    pub fn set_blocks(&mut self, id: SpaceId, spec: Option<BlockSpec>) -> Result<()> {
        spec.iter().try_for_each(|_| self.check_deep(id, "blocks"))?;
        let made = spec.as_ref().map(|own| self.make_blocks(&own.origin)).transpose()?;
        let space = self.space_mut(id);
        if std::mem::replace(&mut space.blocks, spec.zip(made)).is_some() {
            space.physics.reshape_blocks(None, None);
        }
        Ok(())
    }

    fn make_blocks(&mut self, origin: &Origin) -> Result<Arc<Made>> {
        origin.check()?;
        self.authored()?;
        let (recipe, key) = (self.grounds.recipe(&self.files, origin)?, (origin.name.clone(), origin.seed));
        if let Some(known) =
            self.grounds.blocks.get(&key).filter(|own| Arc::ptr_eq(&own.source.generator.recipe, &recipe))
        {
            return Ok(Arc::clone(known));
        }
        let in_recipe = |error: Error| error.in_file(self.files.display(&origin.recipe_path()));
        let missing =
            || Error::new("it has no `[blocks]`").remedy("`karst world recipe hills` prints one that does");
        let (palette, stamps) = recipe
            .blocks
            .as_ref()
            .ok_or_else(missing)
            .and_then(|own| read_art(&self.files.noting(&self.grounds.stamps), own))
            .map_err(in_recipe)?;
        let made = Arc::new(Made {
            source: Arc::new(Source::new(&origin.name, Generator { recipe, seed: origin.seed }, stamps)),
            palette,
        });
        if self.grounds.blocks.len() >= MOST_KEPT {
            self.grounds.blocks.retain(|_, own| Arc::strong_count(own) > 1);
        }
        self.grounds.blocks.insert(key, Arc::clone(&made));
        Ok(made)
    }

    /// After a recipe or the author's layer has changed.
    pub(crate) fn remake_blocks(&mut self) -> Result<()> {
        for id in (0..self.spaces.len() as u32).map(SpaceId) {
            let spec = self.space(id).blocks.as_ref().map(|(spec, _)| spec.clone());
            spec.into_iter().try_for_each(|spec| self.set_blocks(id, Some(spec)))?;
        }
        Ok(())
    }

    pub fn made_blocks(&self, id: SpaceId) -> Result<&Arc<Made>> {
        let made = self.space(id).blocks.as_ref().map(|(_, made)| made);
        made.ok_or_else(|| {
            Error::new("there are no blocks").remedy("call `blocks.generate` first, in `start`")
        })
    }

    /// As they are now.
    pub fn blocks(&self, id: SpaceId) -> Option<Blocks> {
        let (_, made) = self.space(id).blocks.as_ref()?;
        Some(Blocks { source: Arc::clone(&made.source), layers: self.edit_layers().map(Layer::clone) })
    }

    /// Sets the blocks of a box for which `kind_at` has a kind.
    pub fn edit_blocks(
        &mut self,
        id: SpaceId,
        area: Area,
        kind_at: impl Fn(IVec3) -> Option<Kind>,
    ) -> Result<()> {
        check_area(area)?;
        self.change_blocks(id, Some(area), |source, layer| source.edit(layer, area, kind_at))
    }

    /// Takes away the player's edits, or the author's while authoring. Returns how many chunks had any.
    pub fn revert_blocks(&mut self, id: SpaceId) -> Result<usize> {
        self.change_blocks(id, None, Source::revert)
    }

    fn change_blocks<T>(
        &mut self,
        id: SpaceId,
        area: Option<Area>,
        change: impl FnOnce(&Source, &mut Layer) -> T,
    ) -> Result<T> {
        let source = Arc::clone(&self.made_blocks(id)?.source);
        let layer = self.grounds.authoring_layer().unwrap_or(&mut self.edits);
        let (before, outcome) = (layer.summary.digest, change(&source, layer));
        let has_changed = layer.summary.digest != before;
        // Spaces with the same recipe and seed have the same blocks.
        for id in (0..self.spaces.len() as u32).map(SpaceId).filter(|_| has_changed) {
            if let Some(blocks) = self.blocks(id).filter(|own| own.source.map == source.map) {
                self.space_mut(id).physics.reshape_blocks(area, Some(&blocks));
            }
        }
        self.check_ground().map(|()| outcome)
    }

    /// A surface has no inside, so no sweep would lead one out that is set down in blocks, or has them set in it.
    pub(crate) fn unbury_characters(&mut self) {
        let all: Scratch<Option<Blocks>> =
            (0..self.spaces.len() as u32).map(|id| self.blocks(SpaceId(id))).collect();
        for id in
            if all.iter().all(Option::is_none) { Scratch::new() } else { self.running_with::<Character>() }
        {
            let rise_m = || {
                let (identity, pose) = (self.identity(id).ok()?, self.pose(id).ok()?);
                let blocks = all[identity.space.0 as usize].as_ref().filter(|_| {
                    identity.physique.passes & crate::TERRAIN_LAYER == 0
                        && self.forebear(id) == id
                        && !self.is_remote(id)
                })?;
                crate::physics::way_out_m(blocks, pose.position, self.as_character(id)?.size_m(pose.scale).1)
            };
            if let Some(rise_m) = rise_m() {
                _ = self.set_pose(id, |pose| pose.position.y += rise_m);
            }
        }
    }
}
