//! Plants and rocks, spread over the ground by rule.

use glam::{DVec2, DVec3, I64Vec2};
use karst_core::random::Random;

use crate::Terrain;
use crate::store::Cover;

/// Each square of a grid holds one candidate, which stays if the ground there suits the rule.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ScatterRule {
    /// Tells the copies of this rule from those of others.
    pub seed: u64,
    pub spacing_m: f64,
    pub height_m: [f64; 2],
    /// Rise over run.
    pub max_slope: f64,
    /// From 0, dry, to 1.
    pub moisture: [f64; 2],
    pub scale: [f64; 2],
    pub biome: Option<String>,
    /// What marks ground on which it has been planted.
    pub plant: u16,
}

/// One copy.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scattered {
    pub position: DVec3,
    pub scale: f64,
    /// From 0 to 1, for its turn and its shade.
    pub variety: [f32; 2],
}

impl ScatterRule {
    /// The copies in the squares from `first` up to, but not including, `end`.
    pub fn in_squares(&self, terrain: &Terrain, first: I64Vec2, end: I64Vec2) -> Vec<Scattered> {
        let squares = (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| I64Vec2::new(x, z)));
        let (places, randoms): (Vec<DVec2>, Vec<Random>) = squares
            .map(|square| {
                let mut random =
                    Random::keyed(&[terrain.generator.seed, self.seed, square.x as u64, square.y as u64]);
                (
                    (square.as_dvec2() + DVec2::new(random.fraction(), random.fraction())) * self.spacing_m,
                    random,
                )
            })
            .unzip();

        let biome = self.biome.as_ref().map(|name| {
            let (x, z): (Vec<f64>, Vec<f64>) = places.iter().map(|place| (place.x, place.y)).unzip();
            let known = terrain.generator.recipe.biomes.iter().find(|biome| biome.name == *name);
            known.map_or(vec![0.0; x.len()], |biome| {
                terrain.generator.evaluate(&[biome.share], &x, &z).swap_remove(0)
            })
        });
        let candidates = places.iter().zip(randoms).zip(terrain.ground(&places)).enumerate();
        candidates
            .filter_map(|(index, ((place, mut random), ground))| {
                // Each copy has its own tolerance, so that borders thin out rather than stop.
                let fussiness = random.fraction();
                let [lowest, highest] = self.height_m;
                let highest = if highest.is_finite() {
                    highest - 0.3 * fussiness * (highest - lowest.max(0.0)).max(0.0)
                } else {
                    highest
                };
                let moisture = (0.5 + 0.5 * f64::from(ground.moisture) + 0.12 * (random.fraction() - 0.5))
                    .clamp(0.0, 1.0);
                let suits = (lowest..=highest).contains(&ground.height_m)
                    && ground.slope <= self.max_slope * (1.0 - 0.25 * fussiness)
                    && (self.moisture[0]..=self.moisture[1]).contains(&moisture);
                // A rule that names its biome grows on whatever ground that has.
                let is_at_home =
                    biome.as_ref().map_or(ground.coat.bareness() <= 0.3 + 0.4 * fussiness, |shares| {
                        f64::from(shares[index]) > fussiness
                    });
                let grows = ground.cover.0 & Cover::PLANT == self.plant
                    || (suits && is_at_home && !ground.cover.has(Cover::CLEARED));
                (grows && !ground.cover.has(Cover::HOLE)).then(|| Scattered {
                    position: DVec3::new(place.x, ground.height_m, place.y),
                    scale: self.scale[0] + (self.scale[1] - self.scale[0]) * random.fraction(),
                    variety: [random.fraction() as f32, random.fraction() as f32],
                })
            })
            .collect()
    }

    /// The copies that stand in the box from `min` up to, but not including, `max`.
    pub fn in_area(&self, terrain: &Terrain, min: DVec2, max: DVec2) -> Vec<Scattered> {
        let square = |place: DVec2| (place / self.spacing_m).floor().as_i64vec2();
        let mut copies = self.in_squares(terrain, square(min), square(max) + 1);
        copies.retain(|copy| {
            (min.x..max.x).contains(&copy.position.x) && (min.y..max.y).contains(&copy.position.z)
        });
        copies
    }
}
