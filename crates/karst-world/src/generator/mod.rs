//! Terrain recipes as data: a list of steps, each a function of the place and of earlier steps.
//!
//! Steps run over batches of points in plain loops that compile to vector instructions. They use
//! only operations that IEEE 754 rounds exactly, so every CPU gives the same bits.

mod catalog;
mod curve;
mod features;
mod fields;
mod gullies;
mod noise;
mod recipe;
mod rules;
mod side;
mod volume;

use std::sync::Arc;

use karst_core::random::Random;

pub use catalog::{Catalog, Kind, KindSpec, Look, Picture};
pub use curve::Curve;
pub use features::{BlockRecipe, DungeonRule, Growth, Siting, StructureRule};
use gullies::Gullies;
use karst_mem::{Gather, Scratch};
use noise::{Fractal, Noise};
pub use recipe::{BLOCK_PRESETS, Biome, NamedCurve, PLANET, PRESETS, Recipe, Values};
pub use rules::{Rule, Stratum};
pub use side::SideView;
pub(crate) use volume::Lattice;

use crate::store::Coat;

/// Stored with each game. A step or a preset that gives other values needs a new one, and the old must stay.
pub const GENERATOR_VERSION: u32 = 1;

/// The furthest that ground lies from height 0.
pub const MAX_HEIGHT_M: f32 = 100_000.0;

/// Points in a batch: few enough for every step's values to stay in the first-level cache.
const BATCH: usize = 128;
static LEVEL: [f64; BATCH] = [0.0; BATCH];

/// The value of an earlier step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field(usize);

#[derive(Debug, Clone, Copy)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

#[derive(Debug)]
enum Step {
    Constant(f32),
    /// The height of the place, among blocks.
    Up,
    Noise(Noise),
    /// 1 at a place, easing to 0 at the radius.
    Spot {
        at: [f64; 2],
        radius_m: f64,
    },
    /// A tilted plane: `at_origin`, plus so much for each metre along x and along z.
    Gradient {
        at_origin: f64,
        per_m: [f64; 2],
    },
    Curve(Field, Curve),
    Absolute(Field),
    Combine(Operation, Vec<Field>),
    /// From `a` to `b` as `by` goes from 0 to 1.
    Mix {
        a: Field,
        b: Field,
        by: Field,
    },
    /// A height with branching gullies cut down its slopes.
    Gullies(Field, Gullies),
}

impl Step {
    fn inputs(&self) -> impl Iterator<Item = Field> {
        let (listed, mixed): (&[Field], _) = match self {
            Self::Noise(Noise { warp_m: Some(warp_m), .. }) => (warp_m, None),
            Self::Curve(input, _) | Self::Absolute(input) | Self::Gullies(input, _) => {
                (std::slice::from_ref(input), None)
            }
            Self::Combine(_, inputs) => (inputs, None),
            Self::Mix { a, b, by } => (&[], Some([*a, *b, *by])),
            _ => (&[], None),
        };
        listed.iter().copied().chain(mixed.into_iter().flatten())
    }
}

/// The steps that are the same at every height, among blocks.
fn level_steps(steps: &[Step]) -> Vec<usize> {
    let mut is_level: Vec<bool> = Vec::new();
    for step in steps {
        let rises = matches!(step, Step::Up | Step::Noise(Noise { vertical_m: Some(_), .. }));
        is_level.push(!rises && step.inputs().all(|input| is_level[input.0]));
    }
    (0..steps.len()).filter(|index| is_level[*index]).collect()
}

/// The steps that `fields` are made from, in the order in which they run.
fn needed(steps: &[Step], fields: &[Field]) -> Scratch<usize> {
    let mut is_needed = steps.iter().map(|_| false).gather();
    fields.iter().for_each(|field| is_needed[field.0] = true);
    for (index, step) in steps.iter().enumerate().rev() {
        if is_needed[index] {
            step.inputs().for_each(|input| is_needed[input.0] = true);
        }
    }
    (0..steps.len()).filter(|index| is_needed[*index]).collect()
}

/// The ground at a list of points.
#[derive(Debug, Default, Clone)]
pub struct Samples {
    pub heights_m: Vec<f32>,
    /// From −1, dry, to 1.
    pub moisture: Vec<f32>,
    pub coats: Vec<Coat>,
}

#[derive(Debug, Clone)]
pub struct Generator {
    pub recipe: Arc<Recipe>,
    pub seed: u64,
}

/// The places of one batch.
#[derive(Clone, Copy)]
struct Points<'a> {
    x: &'a [f64],
    /// Only blocks have one. It may be longer than the others.
    y: &'a [f64],
    z: &'a [f64],
    /// The world repeats along x at this distance, unless that is 0.
    around_m: f64,
}

impl Generator {
    pub fn heights_m(&self, x: &[f64], z: &[f64]) -> Vec<f32> {
        let mut all = vec![0.0; x.len()];
        self.write_heights_m(x, z, &mut all);
        all
    }

    pub(crate) fn write_heights_m(&self, x: &[f64], z: &[f64], heights_m: &mut [f32]) {
        let field = self.recipe.height;
        let (order, mut values) = (needed(&self.recipe.steps, &[field]), Scratch::new());
        for ((x, z), out) in x.chunks(BATCH).zip(z.chunks(BATCH)).zip(heights_m.chunks_mut(BATCH)) {
            self.run(&order, Points { x, y: &LEVEL, z, around_m: 0.0 }, &mut values);
            out.copy_from_slice(&values[field.0 * x.len()..][..x.len()]);
        }
        grounded(heights_m);
    }

    pub fn samples(&self, x: &[f64], z: &[f64]) -> Samples {
        let painters: Vec<&Biome> = self
            .recipe
            .biomes
            .iter()
            .filter(|biome| biome.ground.is_some() || biome.tint.is_some())
            .collect();
        let fields: Vec<Field> = [self.recipe.height, self.recipe.moisture]
            .into_iter()
            .chain(painters.iter().map(|biome| biome.share))
            .collect();
        let mut rows = self.evaluate(&fields, x, z);
        let mut coats = vec![Coat::default(); x.len()];
        for (biome, shares) in painters.iter().zip(rows.split_off(2)) {
            let whole = Coat::of(biome.ground, biome.tint);
            coats.iter_mut().zip(shares).for_each(|(coat, share)| coat.add(whole, share));
        }
        Samples { moisture: rows.swap_remove(1), heights_m: grounded(rows.swap_remove(0)), coats }
    }

    /// One row of values for each field.
    pub fn evaluate(&self, fields: &[Field], x: &[f64], z: &[f64]) -> Vec<Vec<f32>> {
        let (order, mut values) = (needed(&self.recipe.steps, fields), Scratch::new());
        let mut results: Vec<Vec<f32>> = fields.iter().map(|_| Vec::with_capacity(x.len())).collect();
        for (x, z) in x.chunks(BATCH).zip(z.chunks(BATCH)) {
            self.run(&order, Points { x, y: &LEVEL, z, around_m: 0.0 }, &mut values);
            for (result, field) in results.iter_mut().zip(fields) {
                result.extend_from_slice(&values[field.0 * x.len()..][..x.len()]);
            }
        }
        results
    }

    /// Fills the rows of `values` that belong to the steps in `order`.
    fn run(&self, order: &[usize], points: Points, values: &mut Scratch<f32>) {
        let count = points.x.len();
        let room = values.len().max(order.last().map_or(0, |last| last + 1) * count);
        values.resize(room, 0.0);
        for &index in order {
            let (earlier, rest) = values.split_at_mut(index * count);
            let out = &mut rest[..count];
            let row = |field: &Field| &earlier[field.0 * count..][..count];
            match &self.recipe.steps[index] {
                Step::Constant(value) => out.fill(*value),
                Step::Up => out.iter_mut().zip(points.y).for_each(|(out, y)| *out = *y as f32),
                Step::Noise(noise) => noise.sample(
                    Random::keyed(&[self.seed, noise.seed]),
                    points,
                    noise.warp_m.as_ref().map(|w| w.each_ref().map(row)),
                    out,
                ),
                Step::Spot { at, radius_m } => {
                    for ((out, x), z) in out.iter_mut().zip(points.x).zip(points.z) {
                        let (x, z) = (x - at[0], z - at[1]);
                        let x = if points.around_m > 0.0 {
                            x - (x / points.around_m).round() * points.around_m
                        } else {
                            x
                        };
                        let inside = (1.0 - (x * x + z * z) / (radius_m * radius_m)).max(0.0) as f32;
                        *out = inside * inside;
                    }
                }
                Step::Gradient { at_origin, per_m } => {
                    for ((out, x), z) in out.iter_mut().zip(points.x).zip(points.z) {
                        *out = (at_origin + x * per_m[0] + z * per_m[1]) as f32;
                    }
                }
                Step::Curve(input, curve) => curve.apply(row(input), out),
                Step::Absolute(input) => combine(row(input), out, |_, value| value.abs()),
                Step::Combine(operation, inputs) => {
                    out.copy_from_slice(row(&inputs[0]));
                    for input in inputs[1..].iter().map(row) {
                        match operation {
                            Operation::Add => combine(input, out, |a, b| a + b),
                            Operation::Subtract => combine(input, out, |a, b| a - b),
                            Operation::Multiply => combine(input, out, |a, b| a * b),
                            Operation::Divide => combine(input, out, |a, b| a / b),
                            Operation::Min => combine(input, out, |a, b| if b < a { b } else { a }),
                            Operation::Max => combine(input, out, |a, b| if b > a { b } else { a }),
                        }
                    }
                }
                Step::Mix { a, b, by } => {
                    for (((out, a), b), by) in out.iter_mut().zip(row(a)).zip(row(b)).zip(row(by)) {
                        *out = a + (b - a) * by;
                    }
                }
                Step::Gullies(height, gullies) => {
                    out.copy_from_slice(row(height));
                    let mut slopes = self.slopes(*height, points, out, gullies.wavelength_m / 16.0);
                    gullies.cut(Random::keyed(&[self.seed, gullies.seed]), points, &mut slopes, out);
                }
            }
        }
    }

    /// The rise of `field` along x and along z, by running its steps again a little way off.
    fn slopes(&self, field: Field, points: Points, here: &[f32], run_m: f64) -> [[f32; BATCH]; 2] {
        let count = here.len();
        let (order, mut values) = (needed(&self.recipe.steps, &[field]), Scratch::new());
        let mut moved = [0.0; BATCH];
        [true, false].map(|along_x| {
            for (moved, original) in moved.iter_mut().zip(if along_x { points.x } else { points.z }) {
                *moved = original + run_m;
            }
            let moved = &moved[..count];
            let points = if along_x { Points { x: moved, ..points } } else { Points { z: moved, ..points } };
            self.run(&order, points, &mut values);
            let mut slopes = [0.0; BATCH];
            slopes[..count].copy_from_slice(&values[field.0 * count..]);
            combine(here, &mut slopes, |there, here| (there - here) / run_m as f32);
            slopes
        })
    }
}

fn combine(input: &[f32], out: &mut [f32], operation: impl Fn(f32, f32) -> f32) {
    for (out, input) in out.iter_mut().zip(input) {
        *out = operation(*out, *input);
    }
}

/// Whatever a recipe's numbers come to, the ground is somewhere.
fn grounded<T: AsMut<[f32]>>(mut heights_m: T) -> T {
    heights_m.as_mut().iter_mut().for_each(|height| {
        *height = if height.is_nan() { 0.0 } else { height.clamp(-MAX_HEIGHT_M, MAX_HEIGHT_M) }
    });
    heights_m
}
