//! A recipe seen from the side, where a step's second axis is up.

use super::rules::Decider;

use super::{BATCH, Field, Generator, LEVEL, Points, Stratum, needed};
use karst_mem::Scratch;

#[derive(Debug, Clone)]
pub struct SideView {
    pub generator: Generator,
    /// It repeats along x at this distance.
    pub around_m: Option<f64>,
}

impl SideView {
    /// Whether a field is the same all the way down.
    pub fn is_of_surface(&self, field: Field) -> bool {
        self.generator.recipe.surface.contains(&field.0)
    }

    /// Those of the surface that `fields` need, and the rest.
    fn orders(&self, fields: &[Field]) -> (Scratch<usize>, Scratch<usize>) {
        let recipe = &self.generator.recipe;
        needed(&recipe.steps, fields)
            .into_iter()
            .partition(|index| recipe.surface.binary_search(index).is_ok())
    }

    /// Blocks are cut along z = 0.
    fn points<'a>(&self, x: &'a [f64], y: &'a [f64; BATCH]) -> Points<'a> {
        let z = if self.generator.recipe.blocks.is_some() { &LEVEL } else { y };
        Points { x, y, z: &z[..x.len()], around_m: self.around_m.unwrap_or(0.0) }
    }

    fn run(&self, order: &[usize], x: &[f64], y: f64, values: &mut Scratch<f32>) {
        if !order.is_empty() {
            self.generator.run(order, self.points(x, &[y; BATCH]), values);
        }
    }

    /// A field at each of `x`, in a row for each of `y`.
    pub fn values(&self, field: Field, x: &[f64], y: &[f64]) -> Scratch<f32> {
        let ((surface, rest), mut values, mut all) = (
            self.orders(&[field]),
            Scratch::new(),
            Scratch::from_iter(std::iter::repeat_n(0.0, x.len() * y.len())),
        );
        for (batch, first) in x.chunks(BATCH).zip((0..).step_by(BATCH)) {
            self.run(&surface, batch, 0.0, &mut values);
            for (y, row) in y.iter().zip(all.chunks_mut(x.len())) {
                self.run(&rest, batch, *y, &mut values);
                row[first..][..batch.len()].copy_from_slice(&values[field.0 * batch.len()..][..batch.len()]);
            }
        }
        all
    }

    /// The number of the rule that decides each place, counted from 1, or 0. They come as `values` do.
    pub fn rules(&self, layer: &Stratum, x: &[f64], y: &[f64]) -> Vec<u8> {
        let (mut decider, mut all) = (Decider::new(&self.generator, layer), vec![0; x.len() * y.len()]);
        for (batch, first) in x.chunks(BATCH).zip((0..).step_by(BATCH)) {
            decider.begin(self.points(batch, &LEVEL));
            for (y, row) in y.iter().zip(all.chunks_mut(x.len())) {
                let keys = |index: usize| {
                    [self.around_m.map_or(batch[index], |around_m| batch[index].rem_euclid(around_m)), *y]
                        .map(f64::to_bits)
                };
                decider.decide(self.points(batch, &[*y; BATCH]), &mut row[first..][..batch.len()], keys);
            }
        }
        all
    }

    /// The biome that has the most of a column.
    pub fn biome(&self, x: f64) -> Option<&str> {
        let shares = self
            .generator
            .recipe
            .biomes
            .iter()
            .map(|biome| (biome, self.values(biome.share, &[x], &[0.0])[0]));
        shares
            .filter(|(_, share)| *share > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(biome, _)| &*biome.name)
    }
}
