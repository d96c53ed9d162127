//! Each entity as items, made once in a round however many clients need it.

use std::rc::Rc;
use std::sync::Arc;

use karst_script::network::{Gathered, Held, Sharing};
use karst_sim::sharing::Stance;
use karst_sim::{EntityId, Identity, World};
use rustc_hash::FxHashMap;

use crate::SNAPSHOT_TICKS;
use crate::wire::messages;
use crate::wire::motion::Sample;
use crate::wire::picture::{Bytes, Item, Key, Kind};

/// What has been still for so many ticks is sent exactly, since a client may lean on it.
const RESTS_AFTER: u64 = 60;
/// How often what is far is described.
const DISTANT_TICKS: u64 = 180;

pub struct Record {
    beat: u64,
    identity: Arc<Identity>,
    stance: Stance,
    /// Since it was last sent exactly.
    moved: Option<u64>,
    /// Its identity, its look and its stance.
    pub parts: [Item; 3],
    /// The number of its table, and all in that.
    pub data: Option<(Item, Gathered)>,
}

/// What is known of an entity from afar.
pub struct Outline {
    beat: u64,
    pub items: Vec<Item>,
    pub entities: Vec<EntityId>,
    _tables: Option<Held>,
}

#[derive(Default)]
pub struct Records {
    near: FxHashMap<EntityId, Record>,
    far: FxHashMap<EntityId, Outline>,
    buffer: Vec<u8>,
}

pub fn pieces(gathered: &Gathered) -> impl Iterator<Item = Item> {
    gathered.pieces.iter().map(|(number, bytes)| (Key::new(Kind::Piece, *number), Rc::clone(bytes)))
}

/// The old bytes if they are the same, since those are quicker to compare.
pub fn renewed(buffer: &mut Vec<u8>, old: Option<&Bytes>, write: impl FnOnce(&mut Vec<u8>)) -> Bytes {
    buffer.clear();
    write(buffer);
    old.filter(|own| ***own == **buffer).map_or_else(|| buffer[..].into(), Rc::clone)
}

impl Records {
    pub fn forget_before(&mut self, beat: u64) {
        if beat.is_multiple_of(DISTANT_TICKS) {
            self.near.retain(|_, own| own.beat + 2 * DISTANT_TICKS > beat);
            self.far.retain(|_, own| own.beat + 2 * DISTANT_TICKS > beat);
        }
    }

    pub fn near(&mut self, id: EntityId, beat: u64, world: &World, sharing: &mut Sharing) -> Option<&Record> {
        if self.near.get(&id).is_none_or(|own| own.beat != beat) {
            let (old, buffer) = (self.near.remove(&id), &mut self.buffer);
            let (stance, identity) = (world.stance(id)?, Arc::clone(&*world.identity(id).ok()?));
            let part = |index: usize| old.as_ref().map(|own| &own.parts[index].1);
            let known =
                old.as_ref().filter(|own| Arc::ptr_eq(&own.identity, &identity)).and(part(0)).cloned();
            let named =
                known.unwrap_or_else(|| renewed(buffer, part(0), |own| world.write_identity(id, own)));
            let look = renewed(buffer, part(1), |own| world.write_look(id, own));
            let last = old.as_ref().filter(|own| own.beat + SNAPSHOT_TICKS == beat || own.stance == stance);
            let moved = last
                .and_then(|own| if own.stance == stance { own.moved } else { Some(beat) })
                .filter(|own| own + RESTS_AFTER > beat);
            let sample = Sample { beat, stance, is_still: moved != Some(beat) };
            let placed = match (last, moved) {
                (_, Some(moved)) if moved + SNAPSHOT_TICKS >= beat => {
                    (Key::new(Kind::Motion, id.0), renewed(buffer, None, |own| sample.write(own)))
                }
                (Some(last), _) if last.moved == moved => last.parts[2].clone(),
                _ => (Key::new(Kind::Rest, id.0), messages::write(&sample).into()),
            };
            let data = sharing.data_of(id).map(|(number, all)| {
                let old = old.as_ref().and_then(|own| Some(&own.data.as_ref()?.0.1));
                (
                    (
                        Key::new(Kind::Data, id.0),
                        renewed(buffer, old, |own| own.extend(messages::write(&number))),
                    ),
                    all,
                )
            });
            let parts = [(Key::new(Kind::Identity, id.0), named), (Key::new(Kind::Look, id.0), look), placed];
            self.near.insert(id, Record { beat, identity, stance, moved, parts, data });
        }
        self.near.get(&id)
    }

    /// Each is described anew at a moment of its own.
    pub fn far(&mut self, id: EntityId, beat: u64, world: &World, sharing: &mut Sharing) -> Option<&Outline> {
        let period = |beat: u64| (beat + id.0 * SNAPSHOT_TICKS) / DISTANT_TICKS;
        world.exists(id).then_some(())?;
        if self.far.get(&id).is_none_or(|own| period(own.beat) != period(beat)) {
            let (pose, mut place) = (world.pose(id).ok()?, Vec::new());
            let Record { parts, data, stance, .. } = self.near(id, beat, world, sharing)?;
            Sample { beat: 0, stance: Stance { pose, is_child: false, ..*stance }, is_still: true }
                .write(&mut place);
            let items = parts[..2].iter().cloned().chain([(Key::new(Kind::Place, id.0), place.into())]);
            let items =
                items.chain(data.iter().flat_map(|(own, all)| pieces(all).chain([own.clone()]))).collect();
            let entities = data.as_ref().map(|own| own.1.entities.clone()).unwrap_or_default();
            self.far.insert(id, Outline { beat, items, entities, _tables: sharing.hold(id) });
        }
        self.far.get(&id)
    }
}
