//! The blocks that a recipe makes, and what has lately been worked out from them.

use std::sync::Arc;

use glam::{IVec2, IVec3};
use karst_core::blocks::SIDE;

use super::sky::Roofs;
use super::{Dungeon, Stamp};
use crate::generator::{Catalog, Generator, Kind, Lattice};
use crate::store::{Recent, Runs};

/// In larger cells than this, structures are left out.
const COARSEST_STRUCTURES: i32 = 8;

pub struct Source {
    pub generator: Generator,
    /// Its edits' map in a world file.
    pub map: u32,
    /// For each structure that is a file, its four turns.
    pub(super) stamps: Vec<Option<[Stamp; 4]>>,
    chunks: Recent<IVec3, Arc<Runs<Kind>>>,
    /// By a column of chunks, and the stamps of its edits.
    pub(super) roofs: Recent<(IVec2, u64), Arc<Roofs>>,
    /// These two are by a rule's number and a square of its grid.
    pub(super) floors: Recent<(usize, IVec2), Option<i32>>,
    pub(super) dungeons: Recent<(usize, IVec2), Arc<Dungeon>>,
}

impl Source {
    /// Edits belong to `name` and the seed. `stamps` has an entry for each of the recipe's structures.
    pub fn new(name: &str, generator: Generator, stamps: Vec<Option<Stamp>>) -> Self {
        Self {
            map: crate::terrain::map_of(&("blocks", name, generator.seed)),
            generator,
            stamps: stamps
                .into_iter()
                .map(|own| own.map(|own| [0, 1, 2, 3].map(|turns| own.turned(turns))))
                .collect(),
            chunks: Recent::new(768),
            roofs: Recent::new(128),
            floors: Recent::new(4_096),
            dungeons: Recent::new(32),
        }
    }

    pub fn kinds(&self) -> &Catalog {
        &self.generator.blocks().kinds
    }

    pub(super) fn chunk(&self, chunk: IVec3) -> Arc<Runs<Kind>> {
        self.chunks.get_or_make(chunk, || Arc::new(Runs::of(&self.lattice(chunk * SIDE, 1, SIDE).cells)))
    }

    pub(super) fn lattice(&self, first: IVec3, step: i32, side: i32) -> Lattice {
        let mut lattice = self.generator.lattice(first, step, side);
        if step <= COARSEST_STRUCTURES {
            self.add_structures(&mut lattice);
            self.add_dungeons(&mut lattice);
        }
        lattice
    }

    /// The chunks that it is keeping, and the memory that they and their sky take.
    pub fn kept(&self) -> (usize, usize) {
        (self.chunks.sum(|_| 1), self.chunks.sum(|own| own.bytes()) + self.roofs.sum(|_| size_of::<Roofs>()))
    }
}

/// The squares of a grid that a box reaches into.
pub(super) fn squares([first, last]: [IVec2; 2], spacing: i32) -> impl Iterator<Item = IVec2> {
    crate::tiles::places([first, last].map(|corner| corner.div_euclid(IVec2::splat(spacing))))
}
