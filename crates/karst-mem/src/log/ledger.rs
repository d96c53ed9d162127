//! What follows from a log's records so far. Its size goes with what is live, not with their number.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Kind, Record, Site};
use crate::pools::{Pool, Usage};

const MOST_MOMENTS: usize = 1_024;
const MOST_NOTES: usize = 1_000;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Moment {
    /// Those that have ended.
    pub ticks: u64,
    pub frames: u64,
    pub ms: u64,
    /// By `Kind`.
    pub bytes: [u64; 4],
    /// As last measured.
    pub resident: u64,
    pub log_bytes: u64,
}

impl Moment {
    /// Of all that has a line or a label.
    pub fn total(&self) -> u64 {
        self.bytes[..Kind::ScriptPages as usize].iter().sum()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Held {
    pub bytes: u64,
    pub count: u64,
    /// Since the start, whether or not they are live.
    pub made: u64,
    pub made_bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub moment: Moment,
    /// By site. It lacks those that came later.
    pub held: Vec<Held>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
struct Account {
    now: Held,
    /// What it held at the peak of that number. If that is not the latest, it has not changed since the latest.
    at_peak: (u64, Held),
    /// At the ends of ticks, so that a block which is moved does not count as freed.
    least_bytes: u64,
    changed_in_tick: u64,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub sites: Vec<Site>,
    pub now: Moment,
    pub at_exit: Option<Snapshot>,
    /// The fullest moment of each stretch of `1 << halvings` ticks.
    pub timeline: Vec<Moment>,
    pub pools: BTreeMap<Pool, Usage>,
    pub notes: Vec<String>,
    pub is_closed: bool,
    /// There are no single records from before this tick.
    pub folded_ticks: u64,
    accounts: Vec<Account>,
    /// Each one's site and size.
    blocks: FxHashMap<u64, (u32, u64)>,
    peak: (u64, Moment),
    halvings: u32,
}

impl Ledger {
    /// `None` if no program could have written it.
    #[inline]
    pub fn add(&mut self, record: &Record) -> Option<()> {
        match record {
            &Record::Made { block, size, site, .. } => {
                (size < 1 << 44 && (site as usize) < self.sites.len()).then_some(())?;
                if let Some(old) = self.blocks.insert(block, (site, size)) {
                    self.change(old, false)?;
                }
                self.change((site, size), true)?;
                if self.now.total() > self.peak.1.total() {
                    self.peak = (self.peak.0 + 1, self.now);
                }
            }
            // One that is not known was made before the log began.
            Record::Freed(block) => {
                self.blocks.remove(block).map_or(Some(()), |old| self.change(old, false))?
            }
            Record::Thread(_) => {}
            Record::Tick => self.end_tick(),
            Record::Frame => self.now.frames += 1,
            Record::Site(site) => {
                self.sites.push(Site::clone(site));
                self.accounts.push(Account::default());
            }
            Record::Size(size) => [self.now.ms, self.now.resident, self.now.log_bytes] = **size,
            Record::Pools(pools) => self.pools.clone_from(pools),
            Record::Note(text) => {
                self.notes.extend((self.notes.len() < MOST_NOTES).then(|| String::clone(text)))
            }
            Record::Exit => self.at_exit = Some(self.snapshot()),
            Record::Closed => self.is_closed = true,
            Record::Folded(own) => {
                let sites = own.sites.len();
                (own.accounts.len() == sites
                    && own.at_exit.iter().all(|own| own.held.len() <= sites)
                    && own.halvings < 60)
                    .then_some(())?;
                *self = Self { folded_ticks: own.now.ticks + 1, ..Self::clone(own) };
            }
        }
        Some(())
    }

    #[inline(always)]
    fn change(&mut self, (site, size): (u32, u64), is_made: bool) -> Option<()> {
        let account = self.accounts.get_mut(site as usize)?;
        if std::mem::replace(&mut account.changed_in_tick, self.now.ticks) != self.now.ticks {
            account.least_bytes = account.least_bytes.min(account.now.bytes);
        }
        if account.at_peak.0 != self.peak.0 {
            account.at_peak = (self.peak.0, account.now);
        }
        let (held, total) = (&mut account.now, &mut self.now.bytes[self.sites[site as usize].kind as usize]);
        if is_made {
            *held = Held {
                bytes: held.bytes + size,
                count: held.count + 1,
                made: held.made + 1,
                made_bytes: held.made_bytes + size,
            };
            *total += size;
        } else {
            (held.bytes, held.count, *total) =
                (held.bytes.checked_sub(size)?, held.count.checked_sub(1)?, total.checked_sub(size)?);
        }
        Some(())
    }

    fn end_tick(&mut self) {
        let fuller = |a: Moment, b: Moment| if b.total() >= a.total() { b } else { a };
        let stretch = self.now.ticks >> self.halvings;
        self.now.ticks += 1;
        match self.timeline.get_mut(stretch as usize) {
            Some(own) => *own = fuller(*own, self.now),
            None => self.timeline.push(self.now),
        }
        if self.timeline.len() > MOST_MOMENTS {
            self.timeline =
                self.timeline.chunks(2).map(|pair| fuller(pair[0], pair[pair.len() - 1])).collect();
            self.halvings += 1;
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { moment: self.now, held: self.accounts.iter().map(|own| own.now).collect() }
    }

    pub fn at_peak(&self) -> Snapshot {
        let held = self
            .accounts
            .iter()
            .map(|own| if own.at_peak.0 == self.peak.0 { own.at_peak.1 } else { own.now });
        Snapshot { moment: self.peak.1, held: held.collect() }
    }

    /// The least that each site has held since this was last asked.
    pub fn take_least_bytes(&mut self) -> Vec<u64> {
        self.accounts
            .iter_mut()
            .map(|own| std::mem::replace(&mut own.least_bytes, own.now.bytes).min(own.now.bytes))
            .collect()
    }
}
