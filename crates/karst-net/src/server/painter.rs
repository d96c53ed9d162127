//! Makes the pictures of one round: that which all clients share, and each one's own.

use std::rc::Rc;

use karst_script::network::{ByPlayer, Sharing};
use karst_sim::sharing::{Eye, Whereabouts};
use karst_sim::{EntityId, PlayerId, SpaceId, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::interest::Interest;
use super::records::{Records, pieces, renewed};
use crate::wire::motion::words;
use crate::wire::picture::{Bytes, Item, KINDS, Key, Kind, Picture, is_same};

const MAX_PREDICTED: usize = 64;
/// In one snapshot. The rest wait, the nearest least.
const MAX_MOVES: usize = 400;
/// With more than this, a client has only the space that its camera is in.
const FEW_SPACES: usize = 16;

/// What lasts from round to round.
#[derive(Default)]
pub struct Studio {
    pub interest: Interest,
    records: Records,
    /// By key, with the beat in which each was written.
    others: FxHashMap<u64, (u64, Bytes)>,
    buffer: Vec<u8>,
}

pub struct Painter<'a> {
    studio: &'a mut Studio,
    world: &'a World,
    sharing: Sharing<'a>,
    beat: u64,
    /// What `state` names, and what in it each player has their own of.
    named: FxHashSet<EntityId>,
    private: Vec<ByPlayer>,
    /// The pieces of `state`, of which an outline may have older copies.
    in_state: FxHashSet<u64>,
    /// How many cameras follow each. `None` if the game has nothing to predict.
    followers: Option<FxHashMap<EntityId, u32>>,
}

/// Items by kind. Of two with one key, the first counts.
#[derive(Default)]
struct Sketch([Vec<Item>; KINDS]);

impl Sketch {
    fn add(&mut self, items: impl IntoIterator<Item = Item>) {
        items.into_iter().for_each(|own| self.0[own.0.kind()].push(own));
    }

    fn finish(self) -> Picture {
        let mut all = Vec::with_capacity(self.0.iter().map(Vec::len).sum());
        for mut own in self.0 {
            own.sort_by_key(|own| own.0);
            own.dedup_by_key(|own| own.0);
            all.append(&mut own);
        }
        Picture(all)
    }
}

impl<'a> Painter<'a> {
    /// With the shared picture.
    pub fn new(
        studio: &'a mut Studio,
        world: &'a World,
        mut sharing: Sharing<'a>,
        beat: u64,
        predicts: bool,
    ) -> (Self, Picture) {
        if sharing.is_first() {
            studio.records = Records::default();
        }
        studio.records.forget_before(beat);
        let mut followers = FxHashMap::default();
        world
            .players
            .keys()
            .filter_map(|id| world.subject_of(*id))
            .for_each(|own| *followers.entry(own).or_default() += 1);
        let (state, mut sketch, mut named) = (sharing.state(), Sketch::default(), FxHashSet::default());
        sketch.add(pieces(&state));
        let mut own = Self {
            studio,
            world,
            sharing,
            beat,
            named: FxHashSet::default(),
            in_state: pieces(&state).map(|own| own.0.0).collect(),
            private: state.private,
            followers: predicts.then_some(followers),
        };
        own.add_distant(state.entities, &mut named, &mut sketch);
        own.named = named;
        sketch.add([
            own.item(Kind::SpaceNames, 0, |bytes| world.write_space_names(bytes)),
            own.item(Kind::Loops, 0, |bytes| world.write_loops(bytes)),
        ]);
        (own, sketch.finish())
    }

    fn item(&mut self, kind: Kind, number: u64, write: impl FnOnce(&mut Vec<u8>)) -> Item {
        let key = Key::new(kind, number);
        let (beat, bytes) = self.studio.others.entry(key.0).or_default();
        if std::mem::replace(beat, self.beat) != self.beat {
            *bytes = renewed(&mut self.studio.buffer, Some(bytes), write);
        }
        (key, Rc::clone(bytes))
    }

    /// And all that their data names in turn.
    fn add_distant(&mut self, mut open: Vec<EntityId>, done: &mut FxHashSet<EntityId>, sketch: &mut Sketch) {
        while let Some(id) = open.pop() {
            let is_new = !self.named.contains(&id) && done.insert(id);
            if let Some(own) = is_new
                .then(|| self.studio.records.far(id, self.beat, self.world, &mut self.sharing))
                .flatten()
            {
                sketch.add(own.items.iter().filter(|own| !self.in_state.contains(&own.0.0)).cloned());
                open.extend(&own.entities);
            }
        }
    }

    /// `known` is what was near last time, and is brought up to date. `base` is what the client is sure to have.
    pub fn paint(
        &mut self,
        player: PlayerId,
        eye: Eye,
        known: &mut Vec<EntityId>,
        base: &Picture,
        range_m: f64,
    ) -> Picture {
        let (world, interest, mut sketch) =
            (self.world, std::mem::take(&mut self.studio.interest), Sketch::default());
        let near = interest.near(
            player,
            eye,
            eye.subject.and_then(|own| world.pose(own).ok()).map(|own| own.position),
            known,
        );
        let (mut named, mut private, mut gaps_m) = (Vec::new(), self.private.clone(), Vec::new());
        known.clear();
        for (Whereabouts { id, .. }, gap_m) in &near {
            let Some(record) = self.studio.records.near(*id, self.beat, world, &mut self.sharing) else {
                continue;
            };
            known.push(*id);
            sketch.add(record.parts.iter().cloned());
            gaps_m.extend(record.parts[2].0.is(Kind::Motion).then_some(*gap_m));
            if let Some((own, all)) = &record.data {
                sketch.add(pieces(all).chain([own.clone()]));
                named.extend(&all.entities);
                private.extend(all.private.iter().cloned());
            }
        }
        self.put_off_moves(&mut sketch.0[Kind::Motion as usize], &gaps_m, base);
        let mut seen = FxHashSet::default();
        while let Some(table) = private.pop() {
            let Some(own) = seen.insert(table.address()).then(|| self.sharing.entry_of(&table, player))
            else {
                continue;
            };
            sketch.add(pieces(&own));
            named.extend(own.entities);
            private.extend(own.private);
        }
        named.retain(|own| known.binary_search(own).is_err());
        self.add_distant(named, &mut FxHashSet::default(), &mut sketch);

        let own = near.iter().filter(|(own, gap_m)| *gap_m <= range_m && self.is_predicted(player, eye, own));
        let own = karst_mem::distinct(
            own.map(|(own, _)| (Some(own.id) != eye.subject, !world.is_steerable(own.id), own.id)),
        );
        let buffer = &mut self.studio.buffer;
        sketch.add(own.iter().take(MAX_PREDICTED).map(|(.., id)| {
            (Key::new(Kind::Exact, id.0), renewed(buffer, None, |own| world.write_exact(*id, own)))
        }));
        sketch
            .add([(Key::new(Kind::Player, 0), renewed(buffer, None, |own| world.write_player(player, own)))]);
        let are_few = world.spaces().nth(FEW_SPACES).is_none();
        for space in
            world.spaces().take(if are_few { FEW_SPACES } else { 0 }).map(|own| own.0).chain([eye.space])
        {
            sketch.add(self.space(space));
        }
        self.studio.interest = interest;
        sketch.finish()
    }

    fn space(&mut self, id: SpaceId) -> [Item; 2] {
        let (world, number) = (self.world, id.number().into());
        [
            self.item(Kind::Air, number, |own| world.write_air(id, own)),
            self.item(Kind::Ground, number, |own| world.write_ground(id, own)),
        ]
    }

    /// What the player owns, and what their camera alone follows if that is nobody's.
    fn is_predicted(&self, player: PlayerId, eye: Eye, own: &Whereabouts) -> bool {
        let Some(followers) = self.followers.as_ref().filter(|_| own.top == own.id && own.holder.is_none())
        else {
            return false;
        };
        let is_level = || {
            self.world.identity(own.id).is_ok_and(|own| matches!(own.form, Some(karst_sim::Form::Level(..))))
        };
        let is_followed = || {
            eye.subject == Some(own.id)
                && followers.get(&own.id) == Some(&1)
                && self.world.is_steerable(own.id)
        };
        own.owner.map_or_else(is_followed, |owner| owner == player)
            && self.world.is_ragdoll(own.id) == Ok(false)
            && !is_level()
    }

    /// One that is put off is left as the client has it.
    fn put_off_moves(&self, moves: &mut [Item], gaps_m: &[f64], base: &Picture) {
        if moves.len() <= MAX_MOVES {
            return;
        }
        let urgency = |place: usize| {
            let old = base
                .get(Kind::Motion, moves[place].0.number())
                .filter(|own| !is_same(own, &moves[place].1))?;
            Some(((self.beat as f64 - words(old)[0] as f64) / (gaps_m[place] + 10.0), place, old))
        };
        let mut changed: Vec<_> = (0..moves.len()).filter_map(urgency).collect();
        changed.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        changed.into_iter().skip(MAX_MOVES).for_each(|(_, place, old)| moves[place].1 = Rc::clone(old));
    }
}
