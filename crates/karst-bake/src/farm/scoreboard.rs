//! Who has done how much.

use std::collections::BTreeMap;
use std::fmt;

const MOST_WORKERS: usize = 1_000;

#[derive(Debug, Clone, Copy, Default)]
pub struct Score {
    pub units: u64,
    pub rays: u64,
    pub seconds: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Scoreboard(BTreeMap<String, Score>);

impl Score {
    pub fn rays_per_second(&self) -> f64 {
        if self.seconds > 0.0 { self.rays as f64 / self.seconds } else { 0.0 }
    }
}

impl Scoreboard {
    pub(super) fn add(&mut self, worker: &str, Score { units, rays, seconds }: Score) {
        let worker =
            if self.0.len() < MOST_WORKERS || self.0.contains_key(worker) { worker } else { "others" };
        let own = self.0.entry(worker.to_owned()).or_default();
        *own = Score { units: own.units + units, rays: own.rays + rays, seconds: own.seconds + seconds };
    }

    /// By units, and then by speed.
    pub fn ranked(&self) -> Vec<(&str, Score)> {
        let mut all: Vec<_> = self.0.iter().map(|(name, score)| (name.as_str(), *score)).collect();
        all.sort_by(|(_, a), (_, b)| {
            b.units.cmp(&a.units).then(b.rays_per_second().total_cmp(&a.rays_per_second()))
        });
        all
    }
}

impl fmt::Display for Scoreboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.0.keys().map(|name| name.chars().count()).max().unwrap_or(0);
        self.ranked().into_iter().zip(1..).try_for_each(|((name, score), rank)| {
            let millions = score.rays_per_second() / 1e6;
            writeln!(
                f,
                "{rank:>3}. {name:<width$} {:>8} units {millions:>7.1} million rays a second",
                score.units
            )
        })
    }
}
