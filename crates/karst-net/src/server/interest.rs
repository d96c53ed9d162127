//! Which entities are near each player.

use glam::{DVec3, IVec3};
use karst_sim::sharing::{Eye, Whereabouts};
use karst_sim::{EntityId, PlayerId, World};
use rustc_hash::FxHashMap;

/// One that is known stays so until it is this much further off, so that none flickers at the edge.
const LINGER: f64 = 1.1;
/// A cell's side, in ranges. What reaches further than the rest of that is looked at for everyone.
const CELL: f64 = 1.25;

#[derive(Default)]
pub struct Interest {
    range_m: f64,
    all: Vec<Whereabouts>,
    /// These hold places in `all`.
    cells: FxHashMap<(u32, IVec3), Vec<u32>>,
    wide: FxHashMap<u32, Vec<u32>>,
    owned: FxHashMap<PlayerId, Vec<u32>>,
}

impl Interest {
    fn cell(&self, at: DVec3) -> IVec3 {
        (at / (self.range_m * CELL)).floor().as_ivec3()
    }

    pub fn survey(&mut self, world: &World, range_m: f64) {
        self.range_m = range_m;
        world.whereabouts(&mut self.all);
        self.all.sort_unstable_by_key(|own| own.id);
        self.cells.retain(|_, own| (!own.is_empty(), own.clear()).0);
        self.wide.clear();
        self.owned.clear();
        for (own, place) in self.all.iter().zip(0..) {
            own.holder
                .or(own.owner)
                .into_iter()
                .for_each(|player| self.owned.entry(player).or_default().push(place));
            let (space, cell) = (own.space.number(), self.cell(own.at));
            if own.holder.is_none() {
                let is_wide = own.reach_m > (CELL - LINGER) * range_m;
                if is_wide {
                    self.wide.entry(space).or_default()
                } else {
                    self.cells.entry((space, cell)).or_default()
                }
                .push(place);
            }
        }
    }

    /// In order of id, each with its distance. `known` is the same list from last time.
    pub fn near(
        &self,
        player: PlayerId,
        eye: Eye,
        subject_at: Option<DVec3>,
        known: &[EntityId],
    ) -> Vec<(&Whereabouts, f64)> {
        let (space, eyes) = (eye.space.number(), [eye.at, subject_at.unwrap_or(eye.at)]);
        let round = |at: DVec3| {
            karst_world::blocks::places([self.cell(at) - 1, self.cell(at) + 1]).map(|own| own.to_array())
        };
        let cells = karst_mem::distinct(
            eyes.into_iter().take(if eyes[0] == eyes[1] { 1 } else { 2 }).flat_map(round),
        );
        let lists = cells
            .iter()
            .map(|own| self.cells.get(&(space, (*own).into())))
            .chain([self.wide.get(&space), self.owned.get(&player)]);
        let judge = |place: u32| {
            let own = &self.all[place as usize];
            let gap_m = (own.at.distance(eyes[0]).min(own.at.distance(eyes[1])) - own.reach_m).max(0.0);
            let is_near = gap_m <= self.range_m
                || (gap_m <= LINGER * self.range_m && known.binary_search(&own.top).is_ok());
            (own.space == eye.space && (is_near || own.holder.or(own.owner) == Some(player)))
                .then_some((own, gap_m))
        };
        karst_mem::distinct(lists.flatten().flatten().copied()).into_iter().filter_map(judge).collect()
    }
}
