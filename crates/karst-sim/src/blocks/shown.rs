//! Shows a space's blocks.

use std::sync::Arc;

use glam::DVec3;
use karst_core::blocks::BlockChange;
use karst_core::frame::{Change, FrameData};
use karst_mem::Scratch;
use karst_world::blocks::{BlockStream, block_at};
use karst_world::generator::Look;
use karst_world::{Pace, Workers};

use crate::{SpaceId, World};

#[derive(Default)]
pub(crate) struct ShownBlocks(pub Option<BlockStream>);

impl ShownBlocks {
    /// Once the frame's views are known.
    pub fn show(
        &mut self,
        frame: &mut FrameData,
        (world, space): (&World, SpaceId),
        most_m: f64,
        workers: &Arc<Workers>,
        pace: Pace,
    ) {
        let (mut changes, now) = (Vec::new(), world.space(space).blocks.as_ref().zip(world.blocks(space)));
        let wanted =
            now.as_ref().map(|((spec, _), blocks)| (blocks.source.map, spec.view_distance_m.min(most_m)));
        changes.extend(
            self.0
                .take_if(|old| Some((old.blocks.source.map, old.view_distance_m)) != wanted)
                .map(|_| BlockChange::Clear),
        );
        if let Some((((_, made), blocks), (_, view_distance_m))) = now.zip(wanted) {
            if self.0.as_ref().is_none_or(|old| !Arc::ptr_eq(&old.blocks.source, &blocks.source)) {
                changes.push(BlockChange::SetLooks(Arc::clone(&made.palette.looks)));
            }
            let eyes: Scratch<DVec3> = frame.views.iter().map(|view| view.camera.position).collect();
            let stream =
                self.0.get_or_insert_with(|| BlockStream::new(blocks.clone(), view_distance_m, workers));
            stream.change(blocks.clone(), eyes.first().copied().unwrap_or_default(), &mut changes);
            for ((view, shown), eye) in
                frame.views.iter_mut().zip(stream.update(&eyes, pace, &mut changes)).zip(&eyes)
            {
                let is_under = blocks.kinds()[blocks.get(block_at(*eye))].look == Look::Liquid;
                view.blocks = Some(Arc::clone(shown));
                view.pool_level_m = view
                    .pool_level_m
                    .or(blocks.liquid_level_m(*eye).filter(|_| is_under).map(|own| own as f32));
            }
        }
        frame.changes.extend(changes.into_iter().map(Change::Blocks));
    }
}
