//! The levels in a scene: keeps them, lists their pieces for a pass, and starts their tests.

use glam::{DVec3, Vec3};
use karst_core::Result;
use karst_core::frame::ObjectId;
use karst_core::level::Still;
use karst_mem::Scratch;

use crate::Gpu;
use crate::culling::Sight;
use crate::draw_lists::{DrawLists, Run};
use crate::passes::Occlusion;
use crate::scene::{GpuVolume, Level, Models, Objects};
use crate::tally::Tally;
use crate::view::Lens;

pub struct Levels {
    pub all: Vec<Level>,
    /// From the first view that is tested.
    pub occlusion: Option<Occlusion>,
    pub tally: Tally,
    merges: bool,
}

/// Which of the levels' pieces a pass draws.
pub enum Pieces {
    /// Each with its level and its soup.
    Listed(Scratch<(usize, usize, Run)>),
    /// As the GPU's last test left them.
    Tested,
}

impl Levels {
    pub fn new(gpu: &Gpu, merges: bool) -> Self {
        Self { all: Vec::new(), occlusion: None, tally: Tally::new(gpu), merges }
    }

    pub fn get(&self, id: ObjectId) -> Option<&Level> {
        self.all.iter().find(|level| level.id == id)
    }

    pub fn add(
        &mut self,
        gpu: &Gpu,
        id: ObjectId,
        still: &Still,
        models: &Models,
        objects: &mut Objects,
    ) -> Result<()> {
        self.remove(id, objects);
        let Some(model) = objects.model(id) else { return Ok(()) };
        self.all.push(Level::new(
            gpu,
            id,
            still,
            models.all[&model].materials.loaded.clone(),
            objects.instances.take(1),
        )?);
        Ok(())
    }

    pub fn remove(&mut self, id: ObjectId, objects: &mut Objects) {
        for level in self.all.extract_if(.., |level| level.id == id) {
            objects.instances.give_back(level.instance..level.instance + 1);
            self.occlusion.iter_mut().for_each(|occlusion| occlusion.forget(id));
        }
    }

    pub fn omit(&mut self, id: ObjectId, nodes: Vec<u32>, models: &Models, objects: &mut Objects) {
        let Some(level) = self.all.iter_mut().find(|level| level.id == id) else { return };
        let omitted = |own: &[u32]| own.iter().map(|node| nodes.binary_search(node).is_ok()).collect();
        objects.omit(models, id, omitted(&level.part_nodes), omitted(&level.light_nodes));
        level.omit(nodes);
    }

    /// Their materials come first among the visible instances, so that tested pieces can be drawn again in a later frame.
    pub fn begin_view(&mut self, objects: &mut Objects, lists: &mut DrawLists, camera: DVec3) {
        for level in &mut self.all {
            level.begin_view(objects, camera, self.merges);
            level.first_visible =
                lists.add_whole(level.instance, level.materials.iter().map(|material| material.index));
        }
    }

    /// How far the farthest that is worth testing reaches from the camera.
    pub fn reach_m(&self, lens: &Lens) -> Option<f32> {
        let is_divided = |level: &&Level| level.zones.iter().any(|zone| !zone.hull.is_empty());
        let seen = self.all.iter().filter(|level| level.touches(&lens.frustum())).filter(is_divided);
        seen.map(|level| level.placed_bounds().corners().map(Vec3::length).into_iter().fold(0.0, f32::max))
            .reduce(f32::max)
    }

    /// Returns the number of triangles too. With `is_camera`, it notes which rooms are drawn.
    pub fn list(&mut self, lists: &mut DrawLists, sight: &Sight, is_camera: bool) -> (Pieces, u64) {
        let (mut runs, first) = (Scratch::new(), lists.commands.len());
        for (index, level) in self
            .all
            .iter_mut()
            .enumerate()
            .filter(|(_, level)| sight.held_by.is_none() && level.touches(&sight.volume))
        {
            let zones = level.zones_in(&sight.volume);
            for (soup, run) in &level.runs {
                let start = lists.commands.len() as u32;
                level.list(run.commands.clone(), &zones, self.merges, &mut lists.commands);
                let commands = start..lists.commands.len() as u32;
                runs.extend((!commands.is_empty()).then_some((
                    index,
                    *soup,
                    Run { batch: run.batch, commands },
                )));
            }
            level
                .drawn
                .iter_mut()
                .zip(zones)
                .filter(|_| is_camera)
                .for_each(|(is_drawn, is_seen)| *is_drawn |= is_seen);
        }
        (
            Pieces::Listed(runs),
            lists.commands[first..].iter().map(|command| u64::from(command.index_count / 3)).sum(),
        )
    }

    /// That of the nearest level that has one, with the transform from an offset into its cells.
    pub fn volume(&self) -> Option<(&GpuVolume, glam::Affine3A)> {
        let with_volumes = self.all.iter().filter_map(|level| Some((level, level.volume.as_ref()?)));
        let (level, volume) =
            with_volumes.min_by_key(|(level, _)| level.placed_bounds().distance(Vec3::ZERO).to_bits())?;
        Some((volume, (level.offset_from_level * volume.level_from_cells).inverse()))
    }
}
