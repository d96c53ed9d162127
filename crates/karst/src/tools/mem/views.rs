//! The questions that a log can answer, each as an amount for every site.

use std::collections::BTreeMap;

use karst_core::{Error, Result};
use karst_mem::log::{Ending, Held, Kind, Ledger, Moment, Reader, Record, Snapshot};

/// A leak's least size is taken in each of so many parts of the run, but the first.
const PARTS: u64 = 5;
/// What is made once at the start, for the life of the process, is no leak if it is smaller than this.
const LARGEST_FIXTURE_BYTES: u64 = 128 << 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Point {
    /// The end of the first tick that the log has in full.
    Earliest,
    Tick(u64),
    Peak,
    Exit,
}

#[derive(Clone, Copy)]
pub enum View {
    At(Point),
    Growth([Point; 2]),
    Churn([Point; 2]),
    Leaks,
}

pub struct Found {
    pub view: View,
    pub title: String,
    /// Its last.
    pub moment: Moment,
    /// By site: bytes and a count.
    pub amounts: Vec<[f64; 2]>,
    pub ledger: Ledger,
    pub ending: Ending,
}

/// What a log that stops short has last.
fn at_exit(ledger: &Ledger) -> Snapshot {
    ledger
        .at_exit
        .clone()
        .filter(|own| ledger.is_closed || own.moment.ticks == ledger.now.ticks)
        .unwrap_or_else(|| ledger.snapshot())
}

fn held(snapshot: &Snapshot, site: usize) -> Held {
    snapshot.held.get(site).copied().unwrap_or_default()
}

fn snapshots<const N: usize>(reader: Reader, points: [Point; N]) -> Result<([Snapshot; N], Ledger, Ending)> {
    let mut found = [const { None }; N];
    let (ledger, ending) = reader.read(|ledger, record| {
        for (point, found) in points.iter().zip(&mut found).filter(|_| matches!(record, Record::Tick)) {
            if found.is_none() && [Point::Earliest, Point::Tick(ledger.now.ticks)].contains(point) {
                *found = Some(ledger.snapshot());
            }
        }
    });
    for (point, found) in points.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
        *found = Some(match *point {
            Point::Peak => ledger.at_peak(),
            Point::Exit | Point::Earliest => at_exit(&ledger),
            Point::Tick(0) if ledger.folded_ticks == 0 => Snapshot::default(),
            Point::Tick(tick) => {
                let (first, last) = (ledger.folded_ticks.max(1), ledger.now.ticks);
                let more =
                    if (1..first).contains(&tick) { ", or raise `memory.log_mb` to keep more" } else { "" };
                let remedy = if first > last {
                    format!("use `exit` or `peak`{more}")
                } else {
                    format!("name one from {first} to {last}{more}")
                };
                return Err(Error::new(format!("the log has no tick {tick}")).remedy(remedy));
            }
        });
    }
    Ok((found.map(Option::unwrap_or_default), ledger, ending))
}

impl View {
    pub fn find(self, open: impl Fn() -> Result<Reader>) -> Result<Found> {
        let ([from, to], ledger, ending) = match self {
            Self::At(point) => snapshots(open()?, [point])
                .map(|([own], ledger, ending)| ([Snapshot::default(), own], ledger, ending))?,
            Self::Leaks => snapshots(open()?, [Point::Earliest, Point::Exit])?,
            Self::Growth(points) | Self::Churn(points) => snapshots(open()?, points)?,
        };
        let [first, last] = [from.moment.ticks, to.moment.ticks];
        let (rounds, round) = match to.moment.frames.saturating_sub(from.moment.frames) {
            // A screenshot at the end does not make it a run that draws.
            frames if frames > 2 => (frames, "frame"),
            _ => (last.saturating_sub(first).max(1), "tick"),
        };
        let floors = matches!(self, Self::Leaks)
            .then(|| open().map(|reader| floors(reader, [first, last])))
            .transpose()?;
        let growing = floors.map(|floors| growing(&ledger, &floors, &to));
        let never_freed = if ledger.is_closed { ledger.snapshot() } else { Snapshot::default() };
        let amount = |site: usize| {
            let (before, after) = (held(&from, site), held(&to, site));
            let gained = |of: fn(Held) -> u64| of(after) as f64 - of(before) as f64;
            match (self, &growing) {
                (Self::Churn(_), _) => {
                    [gained(|own| own.made_bytes), gained(|own| own.made)].map(|own| own / rounds as f64)
                }
                (_, Some(growing)) => {
                    let left = held(&never_freed, site);
                    let is_fixture = left.made == before.made && left.bytes < LARGEST_FIXTURE_BYTES;
                    let own = if growing[site] {
                        after
                    } else if is_fixture {
                        Held::default()
                    } else {
                        left
                    };
                    [own.bytes as f64, own.count as f64]
                }
                _ => [gained(|own| own.bytes), gained(|own| own.count)],
            }
        };
        let title = match self {
            Self::At(Point::Exit) if ledger.at_exit.is_none() => {
                format!("Live where the log stops, after {last} ticks")
            }
            Self::At(Point::Exit) => format!("Live at exit, after {last} ticks"),
            Self::At(Point::Peak) => format!("Live at the peak, after {last} ticks"),
            Self::At(_) => format!("Live after {last} ticks"),
            Self::Growth(_) => format!("Growth from tick {first} to {last}"),
            Self::Churn(_) => format!("Allocations for each {round}, from tick {first} to {last}"),
            Self::Leaks => format!("Never freed, or still growing after {last} ticks"),
        };
        Ok(Found {
            view: self,
            title,
            moment: to.moment,
            amounts: (0..ledger.sites.len()).map(amount).collect(),
            ledger,
            ending,
        })
    }
}

/// The least that each site held in each later part of the run. Garbage and buffers come and go above that.
fn floors(reader: Reader, [first, last]: [u64; 2]) -> Vec<Vec<u64>> {
    let (mut all, span) = (Vec::new(), last.saturating_sub(first));
    reader.read(|ledger, record| {
        let due = first + span * (all.len() as u64 + 1) / PARTS;
        if matches!(record, Record::Tick) && ledger.now.ticks >= due && due <= last && span >= PARTS {
            all.push(ledger.take_least_bytes());
        }
    });
    all.into_iter().skip(1).take(PARTS as usize - 1).collect()
}

/// By site. Assets on the GPU each have their own, so those that one line made are judged together.
fn growing(ledger: &Ledger, floors: &[Vec<u64>], end: &Snapshot) -> Vec<bool> {
    let family = |site: usize| match &ledger.sites[site] {
        own if own.kind == Kind::Gpu => (0, &*own.frames),
        _ => (site, &[][..]),
    };
    let mut sizes = BTreeMap::new();
    for site in 0..ledger.sites.len() {
        let own = floors.iter().map(|own| own.get(site).copied().unwrap_or(0)).chain([held(end, site).bytes]);
        let sums = sizes.entry(family(site)).or_insert_with(|| vec![0; floors.len() + 1]);
        sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
    }
    let grows =
        |sizes: &Vec<u64>| sizes.is_sorted() && sizes.windows(2).filter(|own| own[0] < own[1]).count() >= 2;
    (0..ledger.sites.len()).map(|site| grows(&sizes[&family(site)])).collect()
}
