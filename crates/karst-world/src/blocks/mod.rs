//! Endless blocks: what a recipe makes, under the author's layer, under the player's.
//!
//! As with tiles, a layer's chunk holds only the blocks that were set. Light and meshes are pure functions of the blocks.

mod cube;
mod dungeon;
mod light;
mod mesher;
mod openings;
mod ray;
mod selection;
mod sky;
mod source;
mod stamp;
mod stream;
mod structures;

use std::sync::Arc;

pub use cube::{Built, Padded};
pub use dungeon::{Dungeon, Room};
use glam::IVec3;
use karst_core::blocks::SIDE;
use karst_core::{Error, Result, WORLD_LIMIT_M};
pub use mesher::Mesher;
pub use ray::Struck;
use rustc_hash::FxHashMap;
pub use source::Source;
pub use stamp::Stamp;
pub use stream::BlockStream;

use crate::generator::{Catalog, Kind};
use crate::store::{CUBE_CELLS, Cube, Layer, Runs, Tile, TileKey};

/// In one edit or copy.
pub const MAX_BLOCKS_AT_ONCE: i64 = 1 << 24;
const MAX_CHUNKS_AT_ONCE: i64 = 4_096;
/// In a layer's chunk: the block is as it is below.
const UNSET: u32 = u32::MAX;

/// A box of blocks or chunks, by its first and its last.
pub type Area = [IVec3; 2];

/// X runs fastest, then Z, then Y.
pub fn places([first, last]: Area) -> impl Iterator<Item = IVec3> {
    (first.y..=last.y).flat_map(move |y| {
        (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| IVec3::new(x, y, z)))
    })
}

pub fn block_at(point: glam::DVec3) -> IVec3 {
    point.clamp(glam::DVec3::splat(-WORLD_LIMIT_M), glam::DVec3::splat(WORLD_LIMIT_M)).floor().as_ivec3()
}

pub fn overlap([a, b]: Area, [c, d]: Area) -> bool {
    a.cmple(d).all() && c.cmple(b).all()
}

/// Refuses one that is too large to edit or copy at once, and returns how many chunks it is in.
pub fn check_area(area @ [first, last]: Area) -> Result<usize> {
    let count = |[first, last]: Area| (last.as_dvec3() - first.as_dvec3() + 1.0).element_product();
    if count(area) > MAX_BLOCKS_AT_ONCE as f64 || count(area.map(chunk_of)) > MAX_CHUNKS_AT_ONCE as f64 {
        let size = last.as_i64vec3() - first.as_i64vec3() + 1;
        return Err(Error::new(format!("it covers {} × {} × {} blocks", size.x, size.y, size.z))
            .remedy(format!("cover at most {MAX_BLOCKS_AT_ONCE} at a time, in {MAX_CHUNKS_AT_ONCE} chunks of {SIDE} each way")));
    }
    Ok(count(area.map(chunk_of)) as usize)
}

fn chunk_of(place: IVec3) -> IVec3 {
    place >> SIDE.ilog2()
}

fn corners_of(chunk: IVec3) -> Area {
    [chunk * SIDE, chunk * SIDE + SIDE - 1]
}

fn index_of(place: IVec3) -> usize {
    let own = place & (SIDE - 1);
    ((own.y * SIDE + own.z) * SIDE + own.x) as usize
}

fn cell_of(index: usize) -> IVec3 {
    IVec3::splat(index as i32) >> IVec3::new(0, 10, 5) & (SIDE - 1)
}

/// The blocks as they are now. A copy is cheap, and stays as it was.
#[derive(Clone)]
pub struct Blocks {
    pub source: Arc<Source>,
    /// The author's, and the player's.
    pub layers: [Layer; 2],
}

impl Source {
    fn key(&self, chunk: IVec3) -> TileKey {
        TileKey { y: chunk.y, ..TileKey::chunk(self.map, chunk.x, chunk.z) }
    }

    /// Sets in a layer the blocks of a box for which `kind_at` has a kind.
    pub fn edit(
        &self,
        layer: &mut Layer,
        area @ [first, last]: Area,
        kind_at: impl Fn(IVec3) -> Option<Kind>,
    ) {
        let (mut ids, kinds) = (vec![UNSET; CUBE_CELLS], self.kinds());
        for chunk in places(area.map(chunk_of)) {
            match layer.get(self.key(chunk)).as_ref().and_then(|own| own.blocks.as_ref()) {
                Some(old) => old.ids.copy_to(0, &mut ids),
                None => ids.fill(UNSET),
            }
            let ([low, high], mut has_changed) = (corners_of(chunk), false);
            for (place, kind) in
                places([low.max(first), high.min(last)]).filter_map(|place| Some((place, kind_at(place)?)))
            {
                has_changed |= std::mem::replace(&mut ids[index_of(place)], kinds[kind].id) != kinds[kind].id;
            }
            if has_changed {
                layer.put(
                    self.key(chunk),
                    Some(Tile { blocks: Some(Cube::new(Runs::of(&ids))), ..Tile::default() }),
                );
            }
        }
    }

    /// Takes all its edits out of a layer, and returns how many chunks had any.
    pub fn revert(&self, layer: &mut Layer) -> usize {
        layer.clear_map(self.map)
    }
}

impl Blocks {
    pub fn kinds(&self) -> &Catalog {
        self.source.kinds()
    }

    /// The author's first.
    fn edits(&self, chunk: IVec3) -> impl DoubleEndedIterator<Item = Arc<Tile>> {
        self.layers
            .iter()
            .filter(|layer| !layer.is_empty())
            .filter_map(move |layer| layer.get(self.source.key(chunk)))
    }

    fn edited_chunks(&self, chunks: Area) -> Vec<IVec3> {
        let keys = self.layers.iter().flat_map(|layer| layer.chunks_within(self.source.map, chunks));
        let mut all: Vec<IVec3> = keys.map(|key| IVec3::new(key.x, key.y, key.z)).collect();
        all.sort_unstable_by_key(IVec3::to_array);
        all.dedup();
        all
    }

    pub fn get(&self, place: IVec3) -> Kind {
        let (chunk, index) = (chunk_of(place), index_of(place));
        let set = self
            .edits(chunk)
            .rev()
            .find_map(|own| Some(own.blocks.as_ref()?.ids.get(index)).filter(|id| *id != UNSET));
        set.map_or_else(|| self.source.chunk(chunk).get(index), |id| self.kinds().with_id(id))
    }

    pub fn is_solid(&self, place: IVec3) -> bool {
        self.kinds()[self.get(place)].is_solid
    }

    pub fn chunk(&self, chunk: IVec3) -> Arc<Runs<Kind>> {
        let over = |below: Kind, id: u32| if id == UNSET { below } else { self.kinds().with_id(id) };
        self.edits(chunk).fold(self.source.chunk(chunk), |below, own| {
            own.blocks.as_ref().map(|own| Arc::new(below.combine(&own.ids, over))).unwrap_or(below)
        })
    }

    pub fn read(&self, area @ [first, last]: Area) -> Stamp {
        let mut stamp = Stamp::empty(last - first + 1);
        for chunk in places(area.map(chunk_of)) {
            let (runs, [low, high]) = (self.chunk(chunk), corners_of(chunk));
            let (low, high) = (low.max(first), high.min(last));
            for row in places([low, high.with_x(low.x)]) {
                let start = stamp.index(row - first);
                runs.copy_to(index_of(row), &mut stamp.cells[start..][..(high.x - low.x + 1) as usize]);
            }
        }
        stamp
    }

    /// For reading many blocks near each other.
    pub fn reader(&self) -> Reader<'_> {
        Reader { blocks: self, chunks: FxHashMap::default(), reads: 0 }
    }

    /// The chunks that may differ from those of `old`, which has the same source; or `None` if any may.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<IVec3>> {
        let keys =
            [self.layers[0].changes_since(&old.layers[0])?, self.layers[1].changes_since(&old.layers[1])?]
                .concat();
        Some(
            keys.iter()
                .filter(|key| (key.map, key.level) == (self.source.map, 0))
                .map(|key| IVec3::new(key.x, key.y, key.z))
                .collect(),
        )
    }

    /// A box round the blocks of a chunk that do differ.
    fn difference(&self, old: &Self, chunk: IVec3) -> Option<Area> {
        let differs = self.chunk(chunk).combine(&old.chunk(chunk), |new, old| new != old);
        let rows = differs
            .iter()
            .filter(|(_, differs)| *differs)
            .flat_map(|(cells, _)| crate::store::rows_of(cells));
        let ends = rows.map(|(row, bits)| {
            [bits.trailing_zeros(), bits.ilog2()].map(|x| chunk * SIDE + cell_of(32 * row + x as usize))
        });
        ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// The height of the top of the liquid that a point is in, or just over.
    pub fn liquid_level_m(&self, point: glam::DVec3) -> Option<f64> {
        const DEEPEST: i32 = 64;
        let is_liquid = |place: &IVec3| self.kinds()[self.get(*place)].look == crate::generator::Look::Liquid;
        let start = [block_at(point), block_at(point) - IVec3::Y].into_iter().find(is_liquid)?;
        Some(
            f64::from(start.y)
                + (0..DEEPEST).map(|rise| start + IVec3::Y * rise).take_while(is_liquid).count() as f64,
        )
    }
}

pub struct Reader<'a> {
    blocks: &'a Blocks,
    chunks: FxHashMap<IVec3, Arc<Runs<Kind>>>,
    reads: usize,
}

impl Reader<'_> {
    pub fn get(&mut self, place: IVec3) -> Kind {
        // Laying a chunk's edits over it only pays for many reads.
        const FEW: usize = 64;
        self.reads += 1;
        if self.reads <= FEW {
            return self.blocks.get(place);
        }
        self.chunks
            .entry(chunk_of(place))
            .or_insert_with(|| self.blocks.chunk(chunk_of(place)))
            .get(index_of(place))
    }

    pub fn is_liquid(&mut self, place: IVec3) -> bool {
        let kind = self.get(place);
        self.blocks.kinds()[kind].look == crate::generator::Look::Liquid
    }

    pub fn is_solid(&mut self, place: IVec3) -> bool {
        let kind = self.get(place);
        self.blocks.kinds()[kind].is_solid
    }
}
