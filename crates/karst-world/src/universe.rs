//! Star systems and their planets. Each follows from the rules and its own square of space alone.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::{DVec2, IVec2, Vec3};
use karst_core::random::Random;
use xxhash_rust::xxh3::xxh3_64;

use crate::generator::Values;

/// Laps are multiples of this, which is a chunk of tiles of a metre.
const LAP_STEP_M: f64 = 32.0;
/// From coolest to hottest, and linear.
const STAR_COLORS: [Vec3; 4] = [
    Vec3::new(1.0, 0.25, 0.1),
    Vec3::new(1.0, 0.7, 0.25),
    Vec3::new(1.0, 0.95, 0.8),
    Vec3::new(0.45, 0.6, 1.0),
];
const ONSETS: [&str; 20] =
    ["b", "c", "d", "f", "h", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z", "br", "dr", "th", "sh", "qu"];
const VOWELS: [&str; 8] = ["a", "a", "e", "e", "i", "o", "o", "ia"];
const ENDINGS: [&str; 8] = ["", "", "n", "r", "s", "x", "l", "m"];

/// The least and the most.
pub type Range = [f64; 2];

pub struct Universe {
    pub seed: u64,
    pub spacing_m: f64,
    /// The share of squares that have a star.
    pub density: f64,
    pub planets: Range,
    pub orbit_gap_m: Range,
    /// The kinds of the first planets at the origin.
    pub home: Vec<String>,
    /// At least one, and all of `home`.
    pub kinds: BTreeMap<String, PlanetKind>,
}

pub struct PlanetKind {
    pub share: f64,
    pub recipe: String,
    pub around_m: Range,
    pub gravity: Range,
    /// At least one. A planet's lies somewhere along them.
    pub skies: Vec<Vec3>,
    pub values: BTreeMap<String, Range>,
}

#[derive(Debug, PartialEq)]
pub struct System {
    pub square: IVec2,
    pub name: String,
    pub seed: u64,
    pub at: DVec2,
    pub color: Vec3,
    /// From the innermost.
    pub planets: Vec<Planet>,
}

#[derive(Debug, PartialEq)]
pub struct Planet {
    pub name: String,
    pub kind: String,
    pub seed: u64,
    pub at: DVec2,
    pub around_m: f64,
    pub gravity: f64,
    pub sky: Vec3,
    pub values: Values,
}

/// Draws each number by its name, so that adding one leaves the others as they were.
#[derive(Clone, Copy)]
struct Lots(u64);

impl Lots {
    /// Its seed is small enough for a script's numbers.
    fn of(keys: &[u64]) -> Self {
        Self(Random::keyed(keys).0 >> 16)
    }

    fn stream(self, name: &str) -> Random {
        Random::keyed(&[self.0, xxh3_64(name.as_bytes())])
    }

    fn between(self, name: &str, [least, most]: Range) -> f64 {
        least + self.stream(name).fraction() * (most - least)
    }

    fn along(self, name: &str, colors: &[Vec3]) -> Vec3 {
        let place = self.between(name, [0.0, colors.len() as f64 - 1.0]);
        colors[place as usize].lerp(colors[place.ceil() as usize], place.fract() as f32)
    }

    fn name(self) -> String {
        let mut random = self.stream("name");
        let syllables = 2 + random.below(4) / 3;
        let mut any = |all: &[&'static str]| all[random.below(all.len() as u64) as usize];
        let mut name: String = (0..syllables).flat_map(|_| [any(&ONSETS), any(&VOWELS)]).collect();
        name[..1].make_ascii_uppercase();
        name + any(&ENDINGS)
    }
}

impl Universe {
    pub fn square_at(&self, place: DVec2) -> IVec2 {
        (place / self.spacing_m).round().as_ivec2()
    }

    pub fn system(&self, square: IVec2) -> Option<System> {
        let (lots, is_home) =
            (Lots::of(&[self.seed, square.x as u64, square.y as u64]), square == IVec2::ZERO);
        if !is_home && lots.between("is there", [0.0, 1.0]) >= self.density {
            return None;
        }
        let stray =
            DVec2::from(["x", "y"].map(|axis| if is_home { 0.0 } else { lots.between(axis, [-0.25, 0.25]) }));
        let (at, home) =
            ((square.as_dvec2() + stray) * self.spacing_m, if is_home { &self.home[..] } else { &[] });
        let count = (lots.between("planets", [self.planets[0].ceil(), self.planets[1].floor() + 1.0])
            as usize)
            .max(home.len());
        let mut reach_m = 0.0;
        let planet = |number: usize| {
            let lots = Lots::of(&[lots.0, number as u64]);
            let name = home.get(number).unwrap_or_else(|| self.kind(lots));
            let kind = &self.kinds[name];
            let around_m = (lots.between("around", kind.around_m) / LAP_STEP_M).round().max(1.0) * LAP_STEP_M;
            // A planet's ring reaches two radii from its centre.
            let orbit_m = reach_m + lots.between("gap", self.orbit_gap_m) + 2.0 * around_m / TAU;
            reach_m = orbit_m + 2.0 * around_m / TAU;
            Planet {
                name: lots.name(),
                kind: name.clone(),
                seed: lots.0,
                at: at + DVec2::from_angle(lots.between("angle", [0.0, TAU])) * orbit_m,
                around_m,
                gravity: lots.between("gravity", kind.gravity),
                sky: lots.along("sky", &kind.skies),
                values: kind
                    .values
                    .iter()
                    .map(|(name, range)| (name.clone(), lots.between(&format!("value {name}"), *range)))
                    .collect(),
            }
        };
        let planets = (0..count).map(planet).collect();
        Some(System {
            square,
            name: lots.name(),
            seed: lots.0,
            at,
            color: lots.along("color", &STAR_COLORS),
            planets,
        })
    }

    /// Each kind waits for a random time, shorter by its share, and the first wins. A new kind thus changes only the planets that it takes.
    fn kind(&self, lots: Lots) -> &String {
        let wait = |(name, kind): &(&String, &PlanetKind)| {
            -(1.0 - lots.between(&format!("kind {name}"), [0.0, 1.0])).ln() / kind.share
        };
        self.kinds.iter().min_by(|a, b| wait(a).total_cmp(&wait(b))).expect("there is a kind").0
    }
}
