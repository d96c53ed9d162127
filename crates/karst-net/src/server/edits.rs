//! Which chunks of edits each client has, and which it is owed.

use karst_sim::World;
use karst_sim::sharing::{ChunkBox, Eye};
use karst_world::store::{Layer, TileKey};
use rustc_hash::{FxHashMap, FxHashSet};

/// Ground is seen from further off than entities are.
const LEAST_RANGE_M: f64 = 1_000.0;

/// The changes to the players' layer.
#[derive(Default)]
pub struct Edits {
    layer: Layer,
    round: u64,
    /// The round in which the whole layer was last replaced, and that in which each chunk has changed since.
    replaced: u64,
    versions: FxHashMap<TileKey, u64>,
    /// In this round.
    changed: Vec<TileKey>,
    packed: FxHashMap<TileKey, Option<Vec<u8>>>,
}

impl Edits {
    pub fn follow(&mut self, layer: &Layer) {
        self.round += 1;
        self.packed.clear();
        let changed = layer.changes_since(&std::mem::replace(&mut self.layer, layer.clone()));
        if changed.is_none() {
            (self.replaced, self.versions) = (self.round, FxHashMap::default());
        }
        self.changed = changed.into_iter().flatten().filter(|own| own.level == 0).collect();
        self.versions.extend(self.changed.iter().map(|own| (*own, self.round)));
    }

    fn version(&self, key: TileKey) -> u64 {
        self.versions.get(&key).copied().unwrap_or(self.replaced)
    }
}

#[derive(Default)]
pub struct Feed {
    boxes: Vec<ChunkBox>,
    /// The version that it has of each.
    known: FxHashMap<TileKey, u64>,
    owed: FxHashSet<TileKey>,
}

impl Feed {
    /// It will not hear of what has just changed, so it must look at everything again.
    pub fn miss_round(&mut self) {
        self.boxes.clear();
    }

    /// The nearest that it is owed, up to about so many bytes.
    pub fn next(
        &mut self,
        edits: &mut Edits,
        world: &World,
        eye: Eye,
        range_m: f64,
        mut room: usize,
    ) -> Vec<(TileKey, Option<Vec<u8>>)> {
        let boxes: Vec<ChunkBox> =
            world.chunks_round(eye.space, eye.at, range_m.max(LEAST_RANGE_M)).collect();
        let distance = |key: TileKey| boxes.iter().find(|own| own.holds(key)).map(|own| own.distance(key));
        self.owed.extend(&edits.changed);
        if boxes != self.boxes || edits.replaced == edits.round {
            self.owed.extend(
                boxes
                    .iter()
                    .flat_map(|own| edits.layer.chunks_within(own.map, own.corners))
                    .chain(self.known.keys().copied()),
            );
        }
        self.owed.retain(|key| distance(*key).is_some() && self.known.get(key) != Some(&edits.version(*key)));
        let mut chunks = Vec::new();
        for (_, key) in
            karst_mem::distinct(self.owed.iter().filter(|_| room > 0).map(|key| (distance(*key), *key)))
        {
            let bytes = edits
                .packed
                .entry(key)
                .or_insert_with(|| edits.layer.get(key).map(|own| own.pack(key)))
                .clone();
            room = room.saturating_sub(bytes.as_ref().map_or(0, Vec::len));
            self.owed.remove(&key);
            let was_known = if bytes.is_some() {
                self.known.insert(key, edits.version(key))
            } else {
                self.known.remove(&key)
            };
            chunks.extend((bytes.is_some() || was_known.is_some()).then_some((key, bytes)));
            if room == 0 {
                break;
            }
        }
        self.boxes = boxes;
        chunks
    }
}
