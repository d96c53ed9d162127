//! Terrain recipes as data: a list of steps, each a function of the place and of earlier steps.
//!
//! Steps run over batches of points in plain loops that compile to vector instructions. They use
//! only operations that IEEE 754 rounds exactly, so every CPU gives the same bits.

mod curve;
mod gullies;
mod noise;
mod presets;

use karst_core::random::Random;

pub use curve::Curve;
pub use gullies::Gullies;
pub use noise::{Fractal, Noise};
pub use presets::Preset;

/// Raised whenever any preset's output changes, since that moves the ground under stored games.
pub const GENERATOR_VERSION: u32 = 1;

/// Points in a batch: few enough for every step's values to stay in the first-level cache.
const BATCH: usize = 128;

/// The value of an earlier step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field(usize);

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Constant(f32),
    Noise(Noise),
    /// 1 at the origin, easing to 0 at the radius.
    Spot {
        radius_m: f64,
    },
    /// A tilted plane: `at_origin`, plus so much for each metre along x and along z.
    Ramp {
        at_origin: f64,
        per_m: [f64; 2],
    },
    Curve(Field, Curve),
    Add(Field, Field),
    Multiply(Field, Field),
    /// From `a` to `b` as `by` goes from 0 to 1.
    Mix {
        a: Field,
        b: Field,
        by: Field,
    },
    /// A height with branching gullies cut down its slopes.
    Gullies(Field, Gullies),
}

/// The steps of a recipe, in the order in which they run.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Steps(Vec<Step>);

impl Steps {
    pub fn push(&mut self, step: Step) -> Field {
        self.0.push(step);
        Field(self.0.len() - 1)
    }
}

/// Heights in metres, and moisture from −1, dry, to 1, for a list of points.
#[derive(Debug, Default)]
pub struct Samples {
    pub heights_m: Vec<f32>,
    pub moisture: Vec<f32>,
}

#[derive(Debug, Clone)]
pub struct Generator {
    steps: Vec<(Step, Random)>,
    height: Field,
    moisture: Field,
}

/// The places of one batch.
#[derive(Clone, Copy)]
struct Points<'a> {
    x: &'a [f64],
    z: &'a [f64],
}

impl Generator {
    pub fn new(steps: Steps, height: Field, moisture: Field, seed: u64) -> Self {
        let seeded = steps.0.into_iter().zip(0..).map(|(step, i)| (step, Random::keyed(&[seed, i])));
        Self { steps: seeded.collect(), height, moisture }
    }

    pub fn heights_m(&self, x: &[f64], z: &[f64]) -> Vec<f32> {
        let [heights_m] = self.evaluate([self.height], x, z);
        heights_m
    }

    pub fn samples(&self, x: &[f64], z: &[f64]) -> Samples {
        let [heights_m, moisture] = self.evaluate([self.height, self.moisture], x, z);
        Samples { heights_m, moisture }
    }

    fn evaluate<const N: usize>(&self, fields: [Field; N], x: &[f64], z: &[f64]) -> [Vec<f32>; N] {
        let steps = fields.iter().map(|field| field.0 + 1).max().unwrap_or(0);
        let mut results = fields.map(|_| Vec::with_capacity(x.len()));
        let mut values = Vec::new();
        for (x, z) in x.chunks(BATCH).zip(z.chunks(BATCH)) {
            self.run(steps, Points { x, z }, &mut values);
            for (result, field) in results.iter_mut().zip(fields) {
                result.extend_from_slice(&values[field.0 * x.len()..][..x.len()]);
            }
        }
        results
    }

    /// Fills `values` with one row for each of the first `steps` steps.
    fn run(&self, steps: usize, points: Points, values: &mut Vec<f32>) {
        let count = points.x.len();
        values.resize(steps * count, 0.0);
        for (index, (step, random)) in self.steps[..steps].iter().enumerate() {
            let (earlier, rest) = values.split_at_mut(index * count);
            let out = &mut rest[..count];
            let row = |field: &Field| &earlier[field.0 * count..][..count];
            match step {
                Step::Constant(value) => out.fill(*value),
                Step::Noise(noise) => {
                    noise.sample(*random, points, noise.warp_m.as_ref().map(|w| w.each_ref().map(row)), out)
                }
                Step::Spot { radius_m } => {
                    for ((out, x), z) in out.iter_mut().zip(points.x).zip(points.z) {
                        let inside = (1.0 - (x * x + z * z) / (radius_m * radius_m)).max(0.0) as f32;
                        *out = inside * inside;
                    }
                }
                Step::Ramp { at_origin, per_m } => {
                    for ((out, x), z) in out.iter_mut().zip(points.x).zip(points.z) {
                        *out = (at_origin + x * per_m[0] + z * per_m[1]) as f32;
                    }
                }
                Step::Curve(input, curve) => curve.apply(row(input), out),
                Step::Add(a, b) => combine(row(a), row(b), out, |a, b| a + b),
                Step::Multiply(a, b) => combine(row(a), row(b), out, |a, b| a * b),
                Step::Mix { a, b, by } => {
                    for (((out, a), b), by) in out.iter_mut().zip(row(a)).zip(row(b)).zip(row(by)) {
                        *out = a + (b - a) * by;
                    }
                }
                Step::Gullies(height, gullies) => {
                    out.copy_from_slice(row(height));
                    let mut slopes = self.slopes(*height, points, out, gullies.wavelength_m / 16.0);
                    gullies.cut(*random, points, &mut slopes, out);
                }
            }
        }
    }

    /// The rise of `field` along x and along z, by running its steps again a little way off.
    fn slopes(&self, field: Field, points: Points, here: &[f32], run_m: f64) -> [[f32; BATCH]; 2] {
        let count = here.len();
        let mut values = Vec::new();
        let mut moved = [0.0; BATCH];
        [true, false].map(|along_x| {
            for (moved, original) in moved.iter_mut().zip(if along_x { points.x } else { points.z }) {
                *moved = original + run_m;
            }
            let moved = &moved[..count];
            let points = if along_x { Points { x: moved, ..points } } else { Points { z: moved, ..points } };
            self.run(field.0 + 1, points, &mut values);
            let mut slopes = [0.0; BATCH];
            combine(&values[field.0 * count..], here, &mut slopes, |there, here| {
                (there - here) / run_m as f32
            });
            slopes
        })
    }
}

fn combine(a: &[f32], b: &[f32], out: &mut [f32], operation: impl Fn(f32, f32) -> f32) {
    for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
        *out = operation(*a, *b);
    }
}
