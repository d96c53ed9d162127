//! What is left to trace. Whether a tile needs another pass follows from its results alone, so the outcome is the
//! same in whatever order, and however often, they arrive.

use std::collections::BTreeSet;
use std::sync::Arc;

use karst_core::Result;
use rustc_hash::FxHashMap;

use crate::Options;
use crate::journal::{Journal, Record};
use crate::layout::Tile;
use crate::passes::{PILOTS, Passes};
use crate::trace::{BURIED, Kind, Traced, samples_of};

/// Fewer samples could miss a small, bright thing altogether and look free of noise.
const LEAST_SAMPLES: u32 = 32;
/// The survey and the direct light of a texel cost about as much as this many samples.
const SURVEY_SAMPLES: u32 = 4;

/// Unless it is told otherwise, a level gets about this many in all, within these bounds for a texel.
const USUAL_WORK: usize = 40_000_000;
const USUAL_SAMPLES: [usize; 2] = [256, 1_024];

/// A pass and a tile. Early passes come first, so the whole level refines together.
pub type UnitId = (u8, usize);

pub struct Schedule<'a> {
    tiles: &'a [Tile],
    noise: f32,
    most_samples: u32,
    scene: u64,
    pub results: Vec<Passes>,
    /// For each tile, what the journal held, oldest first.
    stored: Vec<Vec<Record>>,
    /// For each tile, the records from earlier scenes that its results rest on.
    inherited: Vec<Vec<Record>>,
    expected_samples: Vec<u32>,
    waiting: BTreeSet<UnitId>,
    unfinished: usize,
    journal: Option<Journal>,
    had_records: bool,
    pub tally: Tally,
}

/// Work is counted in samples of texels.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub traced: u64,
    /// From a bake that was interrupted, or from before a change.
    pub reused: u64,
    pub left: u64,
    pub units: u64,
    pub rays: u64,
}

fn work(tile: &Tile, samples: u32) -> u64 {
    tile.texels.len() as u64 * u64::from(if samples == 0 { 0 } else { samples + SURVEY_SAMPLES })
}

impl<'a> Schedule<'a> {
    pub fn new(
        tiles: &'a [Tile],
        options: &Options,
        scene: u64,
        journal: Option<Journal>,
        records: Vec<Record>,
    ) -> Self {
        let mut by_key: FxHashMap<u64, Vec<Record>> = FxHashMap::default();
        records.into_iter().for_each(|record| by_key.entry(record.tile).or_default().push(record));
        let stored = tiles.iter().map(|tile| {
            let fits =
                |record: &&Record| record.traced.check(tile.kind, record.pass, tile.texels.len()).is_ok();
            by_key.get(&tile.key).into_iter().flatten().filter(fits).cloned().collect()
        });
        let texels = tiles.last().map_or(1, |tile| tile.texels.end);
        let usual = 1 << (USUAL_WORK / texels).clamp(USUAL_SAMPLES[0], USUAL_SAMPLES[1]).ilog2();
        let mut schedule = Self {
            tiles,
            noise: options.noise,
            most_samples: options.samples.unwrap_or(usual),
            scene,
            results: vec![Passes::default(); tiles.len()],
            stored: stored.collect(),
            inherited: vec![Vec::new(); tiles.len()],
            expected_samples: vec![0; tiles.len()],
            waiting: BTreeSet::new(),
            unfinished: tiles.len(),
            journal,
            had_records: !by_key.is_empty(),
            tally: Tally::default(),
        };
        (0..tiles.len()).for_each(|tile| schedule.advance(tile));
        schedule
    }

    pub fn is_done(&self) -> bool {
        self.unfinished == 0
    }

    /// Whether there is enough to show. After a change, that waits until it is known what can be kept.
    pub fn has_a_picture(&self) -> bool {
        let has_enough = |tile: usize| {
            let (passes, may_inherit) =
                (&self.results[tile], self.stored[tile].iter().any(|own| own.scene != self.scene));
            passes.samples() >= self.expected_samples[tile]
                || passes.0.len() >= if may_inherit { PILOTS } else { 1 }
        };
        (0..self.tiles.len()).all(has_enough)
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn take(&mut self) -> Option<UnitId> {
        self.waiting.pop_first()
    }

    pub fn wants(&self, (pass, tile): UnitId) -> bool {
        self.results.get(tile).is_some_and(|own| {
            own.0.len() == usize::from(pass) && own.samples() < self.expected_samples[tile]
        })
    }

    /// Returns whether it counted, which it does once.
    pub fn accept(&mut self, id @ (pass, tile): UnitId, traced: Traced, rays: u64) -> Result<bool> {
        if !self.wants(id) {
            return Ok(false);
        }
        traced.check(self.tiles[tile].kind, pass, self.tiles[tile].texels.len())?;
        let record = Record { scene: self.scene, tile: self.tiles[tile].key, pass, traced: Arc::new(traced) };
        self.write(|journal| journal.add(&record));
        self.waiting.remove(&id);
        self.tally.traced += self.push(tile, record.traced);
        (self.tally.units, self.tally.rays) = (self.tally.units + 1, self.tally.rays + rays);
        self.advance(tile);
        Ok(true)
    }

    fn write(&mut self, change: impl FnOnce(&mut Journal) -> std::io::Result<()>) {
        if let Some(Err(error)) = self.journal.as_mut().map(change) {
            tracing::warn!("progress cannot be kept, so this bake could not resume: {error}");
            self.journal = None;
        }
    }

    /// Returns the work that it stands for.
    fn push(&mut self, tile: usize, traced: Arc<Traced>) -> u64 {
        let before = work(&self.tiles[tile], self.results[tile].samples());
        self.tally.left -= work(&self.tiles[tile], self.expected_samples[tile]) - before;
        self.results[tile].0.push(traced);
        self.expected_samples[tile] = self.results[tile].samples();
        work(&self.tiles[tile], self.expected_samples[tile]) - before
    }

    /// Takes what the journal has for a tile, and then queues its next pass if it needs one.
    fn advance(&mut self, tile: usize) {
        loop {
            let (own, pass) = (&self.tiles[tile], self.results[tile].0.len() as u8);
            self.expected_samples[tile] = self.samples_needed(tile);
            self.tally.left +=
                work(own, self.expected_samples[tile]) - work(own, self.results[tile].samples());
            if !self.wants((pass, tile)) {
                self.unfinished -= 1;
                return;
            }
            let find = |all: &[Record], scene: Option<u64>| {
                all.iter()
                    .rfind(|own| own.pass == pass && scene.is_none_or(|scene| own.scene == scene))
                    .map(|own| Arc::clone(&own.traced))
            };
            let resumed = find(&self.stored[tile], Some(self.scene));
            if resumed.is_none() && usize::from(pass) == PILOTS {
                self.inherited[tile] = self.inheritance(tile);
            }
            match resumed.or_else(|| find(&self.inherited[tile], None)) {
                Some(traced) => self.tally.reused += self.push(tile, traced),
                None => {
                    self.waiting.insert((pass, tile));
                    return;
                }
            }
        }
    }

    /// The passes of the last scene in which it was traced in depth, if they still hold. It is always that scene's
    /// pilots that are compared, so small changes cannot add up unseen.
    fn inheritance(&self, tile: usize) -> Vec<Record> {
        let stored = &self.stored[tile];
        let scene = stored.iter().rfind(|own| usize::from(own.pass) == PILOTS).map(|own| own.scene);
        let records: Vec<Record> = (0..)
            .map_while(|pass| stored.iter().rfind(|own| Some(own.scene) == scene && own.pass == pass))
            .cloned()
            .collect();
        let earlier = Passes(records.iter().map(|own| Arc::clone(&own.traced)).collect());
        if records.len() > PILOTS && self.results[tile].agrees_with(&earlier, &self.tiles[tile]) {
            records
        } else {
            Vec::new()
        }
    }

    /// A guess, until it is no more than it has.
    fn samples_needed(&self, tile: usize) -> u32 {
        let (passes, kind) = (&self.results[tile], self.tiles[tile].kind);
        // A point in the air takes its light from eight probes.
        let (most, noise) = match kind {
            Kind::Probe => {
                ((self.most_samples / 2).max(self.most_samples.min(LEAST_SAMPLES)), 2.0 * self.noise)
            }
            Kind::Flat | Kind::Bumped => (self.most_samples, self.noise),
        };
        let mut wanted = most;
        if !passes.0.is_empty() && passes.samples() < most {
            let own = passes.noise(&self.tiles[tile]);
            let is_dead = own == 0.0 && passes.survey().marks.iter().all(|marks| marks & BURIED != 0);
            let enough = if noise > 0.0 {
                (passes.samples() as f32 * (own / noise) * (own / noise)) as u32
            } else {
                most
            };
            wanted = if is_dead { 0 } else { enough.max(LEAST_SAMPLES).min(most) };
        }
        (0..)
            .map(|pass| samples_of(pass).end)
            .find(|end| *end >= wanted.max(passes.samples()))
            .unwrap_or(most)
    }

    /// Leaves in the journal only what a later bake could use.
    pub fn tidy(&mut self) {
        let mut kept = Vec::new();
        for ((tile, passes), inherited) in self.tiles.iter().zip(&self.results).zip(&self.inherited) {
            let is_own = |(_, pass): &(_, u8)| !(PILOTS..inherited.len()).contains(&usize::from(*pass));
            let own = passes.0.iter().cloned().zip(0..).filter(is_own);
            kept.extend(inherited.iter().cloned().chain(own.map(|(traced, pass)| Record {
                scene: self.scene,
                tile: tile.key,
                pass,
                traced,
            })));
        }
        if self.had_records {
            self.write(|journal| journal.replace(&kept));
        }
    }
}
