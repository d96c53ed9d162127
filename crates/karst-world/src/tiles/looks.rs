//! Which frame each tile shows. It follows from the cells alone, so no order of painting or loading can change it.

use glam::IVec2;
use karst_core::random::Random;
use karst_core::sheet::{Cell, Choice, NEIGHBOURS};

use super::{Block, Grid, Tiles, places};
use crate::store::SIDE;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Look {
    pub cell: Cell,
    /// For a kind that is not animated.
    pub frame: u32,
}

/// A chunk, ready to draw.
pub struct Looks {
    /// Each that it has, once.
    pub palette: Vec<Look>,
    /// Into the palette, in rows from the bottom.
    pub cells: Vec<u16>,
}

impl Tiles<'_> {
    pub fn looks(self, chunk: IVec2) -> Looks {
        let first = self.grid.wrapped(chunk) * SIDE;
        self.grid.looks(&self.block([first - 1, first + SIDE]))
    }
}

impl Grid {
    /// Of all of a block but its outermost tiles.
    pub fn looks(&self, block: &Block) -> Looks {
        let own = [block.first + 1, block.first + block.size - 2];
        let (mut palette, mut numbers) = (Vec::new(), rustc_hash::FxHashMap::default());
        let number = |place: IVec2| {
            let cell = block.get(place);
            let any =
                |count: usize| Random::keyed(&[place.x as u64, place.y as u64]).below(count as u64) as usize;
            let frame = self.kinds.get(&cell.id()).map_or(0, |kind| match &kind.choice {
                Choice::Varied => any(kind.frames.len()) as u32,
                Choice::Animated(_) => 0,
                Choice::Joined(joins, friends) => {
                    let is_joined = |id: u32| id == cell.id() || friends.contains(&id);
                    let bits =
                        (0..8).filter(|bit| is_joined(block.get(place + IVec2::from(NEIGHBOURS[*bit])).id()));
                    let suited = &joins[bits.map(|bit| 1usize << bit).sum::<usize>()];
                    suited[any(suited.len())]
                }
            });
            *numbers.entry(Look { cell, frame }).or_insert_with_key(|look| {
                palette.push(*look);
                (palette.len() - 1).min(u16::MAX.into()) as u16
            })
        };
        let cells = places(own).map(number).collect();
        Looks { palette, cells }
    }
}
