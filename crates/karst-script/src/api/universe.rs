//! Star systems and planets from a seed.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::{DVec2, IVec2, Vec3Swizzles};
use karst_core::{Error, Result, WORLD_LIMIT_M};
use karst_world::tiles::places;
use karst_world::universe::{self, PlanetKind, Universe};

use super::flat::{Index, Named};
use crate::compound::Names;
use crate::convert::{Color, Fraction, Length, Position, Seed, Span, Visibility, within};
use crate::declare::{declare, options};
use crate::watchdog::spend_steps;

const MAX_SQUARES: i64 = 10_000;
const MAX_PLANETS: f64 = 64.0;

options! {
    struct UniverseOptions {
        /// Any number. 0 by default.
        seed: Option<Seed>,
        /// The kinds of planet, by name.
        kinds: Named<PlanetOptions>,
        /// The kinds of the first planets of the system at the origin.
        home: Option<Names>,
        /// The side of a square of space. 100 km by default.
        spacing_m: Option<Visibility>,
        /// The share of squares that have a star. 0.5 by default.
        density: Option<Fraction>,
        /// The fewest and the most in a system. `{ 2, 5 }` by default.
        planets: Option<Span>,
        /// The least and the most room between one planet's path and the next. `{ 1000, 2500 }` by default.
        orbit_gap_m: Option<Span>,
    }
}

options! {
    struct PlanetOptions {
        /// A [side-view recipe](planets.md#side-view-recipes), as a path from the game's folder.
        recipe: String,
        /// How common it is, beside the others. 1 by default.
        share: Option<Length>,
        /// The least and the most, like all that follow. `{ 768, 1280 }` by default.
        around_m: Option<Span>,
        /// In m/s². 9.81 by default.
        gravity: Option<Span>,
        /// Colours. A planet's lies somewhere along them.
        sky: Option<Vec<Color>>,
        /// Numbers for its recipe, such as how rich each ore is.
        values: Option<Named<Span>>,
    }
}

options! {
    struct SearchOptions {
        /// From where.
        near: Position,
        /// How far off a star may be.
        within_m: Visibility,
    }
}

options! {
    record StarSystem {
        /// Unique.
        id: String,
        /// To show.
        name: String,
        /// The column of its square.
        x: f64,
        /// Its row.
        y: f64,
        /// For whatever else the game makes of it.
        seed: f64,
        /// Its star's place.
        at: Position,
        /// Its star's.
        color: Color,
        /// From the innermost.
        planets: Vec<Planet>,
    }
}

options! {
    record Planet {
        /// Unique, so it can name a space.
        id: String,
        /// To show.
        name: String,
        /// A name among `kinds`.
        kind: String,
        /// Its kind's.
        recipe: String,
        /// For its recipe.
        seed: f64,
        /// Its centre.
        at: Position,
        /// A multiple of 32.
        around_m: f64,
        /// That of the line `y = 0`.
        radius_m: f64,
        /// In m/s².
        gravity: f64,
        /// A colour.
        sky: Color,
        /// For its recipe.
        values: Named<f64>,
    }
}

fn range(name: &str, given: Option<Span>, usual: [f64; 2], [least, most]: [f64; 2]) -> Result<[f64; 2]> {
    let own = given.map_or(usual, |own| own.0);
    within(own[0], least, most)
        .and(within(own[1], least, most))
        .map(|_| own)
        .map_err(|error| error.within(format_args!("`{name}`")))
}

impl PlanetOptions {
    fn kind(self) -> Result<PlanetKind> {
        let skies = self.sky.filter(|all| !all.is_empty()).map(|all| all.iter().map(|own| own.0).collect());
        let value = |(name, span): (String, Span)| {
            range(&name, Some(span), [0.0; 2], [-1e9, 1e9]).map(|own| (name, own))
        };
        Ok(PlanetKind {
            share: self.share.map_or(1.0, |own| own.0),
            recipe: self.recipe,
            around_m: range("around_m", self.around_m, [768.0, 1_280.0], [32.0, 1e6])?,
            gravity: range("gravity", self.gravity, [karst_sim::GRAVITY_M_PER_S2; 2], [0.0, 1e3])?,
            skies: skies.unwrap_or(vec![glam::Vec3::new(0.2, 0.55, 0.87)]),
            values: self.values.into_iter().flat_map(|all| all.0).map(value).collect::<Result<_>>()?,
        })
    }
}

impl UniverseOptions {
    fn universe(self) -> Result<Universe> {
        let kind = |(name, own): (String, PlanetOptions)| {
            own.kind().map_err(|error| error.within(format_args!("`{name}`"))).map(|own| (name, own))
        };
        let (kinds, home) = (
            self.kinds.0.into_iter().map(kind).collect::<Result<BTreeMap<_, _>>>()?,
            self.home.map(|own| own.0).unwrap_or_default(),
        );
        if kinds.is_empty() || home.len() > MAX_PLANETS as usize {
            return Err(Error::new(format!(
                "it needs a kind of planet, and at most {MAX_PLANETS} in `home`"
            ))
            .remedy("write `kinds = { rock = { recipe = \"rock.toml\" } }`"));
        } else if let Some(stray) = home.iter().find(|name| !kinds.contains_key(name.as_str())) {
            return Err(Error::unknown("kind", stray, kinds.keys().map(String::as_str)).within("`home`"));
        }
        Ok(Universe {
            seed: self.seed.map_or(0, |own| own.0),
            spacing_m: self.spacing_m.map_or(1e5, |own| own.0),
            density: self.density.map_or(0.5, |own| own.0),
            planets: range("planets", self.planets, [2.0, 5.0], [0.0, MAX_PLANETS])?,
            orbit_gap_m: range("orbit_gap_m", self.orbit_gap_m, [1_000.0, 2_500.0], [0.0, 1e6])?,
            home: home.into_iter().map(String::from).collect(),
            kinds,
        })
    }
}

/// `None` too for one that reaches beyond the world.
fn system_in(universe: &Universe, square: IVec2) -> Option<StarSystem> {
    let is_inside = |at: DVec2| at.abs().max_element() <= WORLD_LIMIT_M;
    let own = universe
        .system(square)
        .filter(|own| is_inside(own.at) && own.planets.iter().all(|own| is_inside(own.at)))?;
    spend_steps(400 * (1 + own.planets.len()));
    let id = format!("{},{}", square.x, square.y);
    let planet = |(own, number): (universe::Planet, u32)| Planet {
        id: format!("{id}/{number}"),
        name: own.name,
        recipe: universe.kinds[&own.kind].recipe.clone(),
        kind: own.kind,
        seed: own.seed as f64,
        at: Position(own.at.extend(0.0)),
        around_m: own.around_m,
        radius_m: own.around_m / TAU,
        gravity: own.gravity,
        sky: Color(own.sky),
        values: Named(own.values),
    };
    let (planets, at) =
        (own.planets.into_iter().zip(1..).map(planet).collect(), Position(own.at.extend(0.0)));
    Some(StarSystem {
        id,
        name: own.name,
        x: square.x.into(),
        y: square.y.into(),
        seed: own.seed as f64,
        at,
        color: Color(own.color),
        planets,
    })
}

declare! {
    /// [Star systems and their planets](planets.md#a-universe-from-one-seed), which follow from rules and a seed alone.
    universe = "universe";

    /// That of one square of space, if it has one.
    Reads system(_, rules: UniverseOptions, x: Index, y: Index) -> Option<StarSystem> {
        Ok(system_in(&rules.universe()?, IVec2::new(x.0, y.0)))
    }

    /// Those near a place, from the nearest.
    Reads systems(_, rules: UniverseOptions, options: SearchOptions) -> Vec<StarSystem> {
        let (universe, near, reach_m) = (rules.universe()?, options.near.0.xy(), options.within_m.0);
        let [first, last] = [near - reach_m, near + reach_m].map(|corner| universe.square_at(corner));
        let count = (last.as_i64vec2() - first.as_i64vec2() + 1).as_dvec2().element_product();
        if count > MAX_SQUARES as f64 {
            return Err(Error::new(format!("it would search more than {MAX_SQUARES} squares")).remedy("lower `within_m`"));
        }
        let distance_m = |own: &StarSystem| own.at.0.xy().distance(near);
        let mut all: Vec<_> = places([first, last]).filter_map(|square| system_in(&universe, square)).filter(|own| distance_m(own) <= reach_m).collect();
        all.sort_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
        Ok(all)
    }
}
