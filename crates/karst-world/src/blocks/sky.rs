//! Where the open sky ends: the highest opaque block of each column.

use std::sync::Arc;

use glam::{IVec2, IVec3};
use karst_core::blocks::SIDE;
use karst_core::greedy::bits;

use super::Blocks;
use crate::generator::Look;

/// Under the surface, the search goes on down a shaft for at most this many chunks.
const DEEPEST_CHUNKS: i32 = 64;

/// For a column of chunks, in rows along X. It is `i32::MIN` where nothing is in the way.
pub(super) type Roofs = [i32; (SIDE * SIDE) as usize];

impl Blocks {
    pub(super) fn roofs(&self, column: IVec2) -> Arc<Roofs> {
        let chunk = |y: i32| IVec3::new(column.x, y, column.y);
        let edited = self.edited_chunks([chunk(i32::MIN), chunk(i32::MAX)]);
        let stamps = edited.iter().flat_map(|own| {
            self.edits(*own).flat_map(|tile| [own.y as u64, tile.blocks.as_ref().map_or(0, |own| own.stamp)])
        });
        let stamp = karst_core::random::Random::keyed(&stamps.collect::<Vec<_>>()).0;
        self.source.roofs.get_or_make((column, stamp), || {
            Arc::new(self.find_roofs(column, edited.iter().map(|own| own.y).collect()))
        })
    }

    /// `edited` rises.
    fn find_roofs(&self, column: IVec2, mut edited: Vec<i32>) -> Roofs {
        let (source, recipe, opaque) =
            (&self.source, self.source.generator.blocks(), self.kinds().first(Look::Opaque));
        let (x, z) = crate::grid((column * SIDE).as_dvec2() + 0.5, 1.0, SIDE as usize);
        let (low, high) = source
            .generator
            .heights_m(&x, &z)
            .iter()
            .fold((i32::MAX, i32::MIN), |(low, high), own| (low.min(*own as i32), high.max(*own as i32)));
        let tallest = (0..recipe.structures.len()).map(|number| source.reach(number).1[1]).max().unwrap_or(0);
        let top = (high + recipe.overhang + tallest)
            .max(source.dungeon_top([column * SIDE, column * SIDE + SIDE - 1]).unwrap_or(i32::MIN));
        let [bottom, top] = [low - recipe.overhang, top].map(|own| own.div_euclid(SIDE));
        let (mut roofs, mut open, mut generated) =
            ([i32::MIN; (SIDE * SIDE) as usize], [u32::MAX; SIDE as usize], Some(top));
        while let Some(y) = generated.max(edited.last().copied()).filter(|_| open != [0; SIDE as usize]) {
            let rows = self.chunk(IVec3::new(column.x, y, column.y)).mask(|kind| kind >= opaque);
            for (index, row) in rows.iter().enumerate().rev() {
                bits(row & open[index % 32])
                    .for_each(|x| roofs[index % 32 * 32 + x] = y * SIDE + index as i32 / SIDE);
                open[index % 32] &= !row;
            }
            let was_edited = edited.pop_if(|own| *own == y).is_some();
            if generated == Some(y) {
                // Under a chunk of nothing but air, there is taken to be no more ground.
                let goes_on =
                    y > bottom || (y > bottom - DEEPEST_CHUNKS && (was_edited || rows != [0; 1024]));
                generated = goes_on.then_some(y - 1);
            }
        }
        roofs
    }
}
