//! Builds one cube for drawing: gathers its cells, lights them, and meshes them.

use std::cell::RefCell;

use glam::{IVec3, Vec3Swizzles};
use karst_core::blocks::{BURIED, CubeKey, CubeMesh, LIGHT_CELLS, SIDE};

use super::light::Field;
use super::openings::{Openings, openings};
use super::{Blocks, Mesher, UNSET, cell_of, chunk_of, corners_of, places};
use crate::generator::{Kind, Lattice, Look};

/// A cube, and one cell all round it.
pub(super) const PADDED: usize = SIDE as usize + 2;
pub(super) const CELLS: usize = PADDED * PADDED * PADDED;
pub(super) const OPEN: u32 = 1 << 24;
/// In a coarse cube, what is open to its top and no further than this under the surface is taken to see the sky.
const SHALLOW_M: f32 = 24.0;

/// X runs fastest, then Z, then Y.
pub struct Padded {
    pub kinds: Vec<Kind>,
    /// Red, green, blue and sky, in six bits each so that four cells can be added at once, and then 1. An opaque cell has 0.
    pub light: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Built {
    pub mesh: CubeMesh,
    pub openings: Vec<Openings>,
}

/// A cell is from −1 to 32.
pub(super) fn padded_index(cell: IVec3) -> usize {
    (((cell.y + 1) * PADDED as i32 + cell.z + 1) * PADDED as i32 + cell.x + 1) as usize
}

/// As a quad's corner has it.
#[inline(always)]
pub(super) fn packed_light(light: u32) -> u16 {
    (light & 0xf | light >> 2 & 0xf0 | light >> 4 & 0xf00 | light >> 6 & 0xf000) as u16
}

thread_local! {
    static MESHER: RefCell<Mesher> = RefCell::default();
}

impl Blocks {
    /// Where there is no face to light, it is left dark.
    pub fn padded(&self, key: CubeKey) -> Padded {
        let ([first, last], recipe) = (key.corners(), self.source.generator.blocks());
        let kinds =
            if key.lod == 0 { self.read([first - 1, last + 1]).cells } else { self.coarse(key).cells };
        let (least, most) =
            kinds.iter().fold((Kind::MAX, 0), |(least, most), own| (least.min(*own), most.max(*own)));
        if most == 0 || least >= recipe.kinds.first(Look::Opaque) {
            return Padded { kinds, light: vec![0; CELLS] };
        }
        let field = if key.lod == 0 {
            Field::round(self, key.place)
        } else {
            let step = 1 << key.lod;
            let (x, z) = crate::grid((first.xz() - step / 2).as_dvec2(), step.into(), PADDED);
            let heights_m = self.source.generator.heights_m(&x, &z);
            let is_outdoors = |cell: IVec3| {
                recipe.has_sky
                    && (first.y + (cell.y + 2) * step) as f32
                        > heights_m[padded_index(cell.with_y(-1))] - SHALLOW_M
            };
            Field::within(&kinds, &recipe.kinds, key.lod, is_outdoors)
        };
        Padded { light: field.spread(recipe.ambient), kinds }
    }

    /// A cell is what was generated at its middle. What was built anywhere in it comes first, so that thin towers stay.
    fn coarse(&self, key: CubeKey) -> Lattice {
        let (step, [first, last]) = (1 << key.lod, key.corners());
        let (mut lattice, sheer) =
            (self.source.lattice(first - step / 2, step, PADDED as i32), self.kinds().first(Look::Cutout));
        for chunk in self.edited_chunks([first - step, last + step].map(chunk_of)) {
            let edits: Vec<_> = self.edits(chunk).collect();
            let mut edits = edits.iter().filter_map(|own| Some(&own.blocks.as_ref()?.ids));
            let Some(lowest) = edits.next().cloned() else { continue };
            let ids = edits.fold(lowest, |below, own| {
                below.combine(own, |below, own| if own == UNSET { below } else { own })
            });
            lattice
                .paint(corners_of(chunk), |at, old| if ids.get(super::index_of(at)) == 0 { 0 } else { old });
            for (cells, kind) in
                ids.iter().filter(|(_, id)| *id != UNSET).map(|(cells, id)| (cells, self.kinds().with_id(id)))
            {
                for index in cells.take_while(|_| kind >= sheer) {
                    let cell = (chunk * SIDE + cell_of(index) - first) >> key.lod;
                    if cell.min_element() >= -1 && cell.max_element() <= SIDE {
                        lattice.cells[padded_index(cell)] = kind;
                    }
                }
            }
        }
        lattice
    }

    pub fn build(&self, key: CubeKey) -> Built {
        let padded = self.padded(key);
        MESHER.with_borrow_mut(|mesher| {
            mesher.find_faces(&padded, self.kinds());
            mesher.find_caps(&padded);
            Built { mesh: mesher.finish(), openings: openings(&mesher.open_rows()) }
        })
    }

    /// The light of each block of a chunk, and of those round it, as `Padded::light`.
    pub fn light(&self, chunk: IVec3) -> Vec<u32> {
        Field::round(self, chunk).spread(self.source.generator.blocks().ambient)
    }

    /// Red, green, blue and sky, from 0 to 15.
    pub fn light_at(&self, place: IVec3) -> [u8; 4] {
        let own = self.light(chunk_of(place))[padded_index(place & (SIDE - 1))];
        [0, 6, 12, 18].map(|bit| (own >> bit & 15) as u8)
    }

    /// For entities: the mean over the open blocks of each cell.
    pub(super) fn light_cells(&self, chunk: IVec3) -> Vec<u16> {
        let opaque = self.kinds().first(Look::Opaque);
        if self.chunk(chunk).values().iter().all(|kind| *kind >= opaque) {
            return vec![BURIED; LIGHT_CELLS.pow(3)];
        }
        let light = self.light(chunk);
        let mean = |cell: IVec3| {
            let first = padded_index(2 * cell);
            // Half of the cell at a time, since more would not fit a lane.
            let [low, high] = [0, PADDED * PADDED].map(|floor| {
                [0, 1, PADDED, PADDED + 1].iter().map(|step| light[first + floor + step]).sum::<u32>()
            });
            let count = (low >> 24) + (high >> 24);
            let level =
                |lane: u32| ((low >> (6 * lane) & 63) + (high >> (6 * lane) & 63) + count / 2) / count;
            if count == 0 {
                BURIED
            } else {
                ((0..4).map(|lane| level(lane) << (4 * lane)).sum::<u32>() as u16).min(BURIED - 1)
            }
        };
        places([IVec3::ZERO, IVec3::splat(LIGHT_CELLS as i32 - 1)]).map(mean).collect()
    }
}
