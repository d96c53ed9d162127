//! A recipe seen from the side, where a step's second axis is up.

use karst_core::random::Random;

use super::{BATCH, Field, Generator, Points, Stratum, needed};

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
    fn orders(&self, fields: &[Field]) -> (Vec<usize>, Vec<usize>) {
        let recipe = &self.generator.recipe;
        needed(&recipe.steps, fields)
            .into_iter()
            .partition(|index| recipe.surface.binary_search(index).is_ok())
    }

    fn run(&self, order: &[usize], x: &[f64], y: f64, values: &mut Vec<f32>) {
        if !order.is_empty() {
            self.generator.run(
                order,
                Points { x, z: &[y; BATCH][..x.len()], around_m: self.around_m.unwrap_or(0.0) },
                values,
            );
        }
    }

    /// A field at each of `x`, in a row for each of `y`.
    pub fn values(&self, field: Field, x: &[f64], y: &[f64]) -> Vec<f32> {
        let ((surface, rest), mut values, mut all) =
            (self.orders(&[field]), Vec::new(), vec![0.0; x.len() * y.len()]);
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
        // A rule's steps are run only if a row still has places to decide, so the sky costs next to nothing.
        let (mut fields, mut done, mut orders) = (Vec::new(), Vec::new(), Vec::new());
        for rule in &layer.rules {
            fields.extend(rule.bounds.iter().map(|(field, _)| *field));
            let so_far = self.orders(&fields).1;
            orders.push(
                so_far.iter().copied().filter(|index| done.binary_search(index).is_err()).collect::<Vec<_>>(),
            );
            done = so_far;
        }
        let (surface, mut values, mut all) = (self.orders(&fields).0, Vec::new(), vec![0; x.len() * y.len()]);
        let seed = Random::keyed(&[self.generator.seed, xxhash_rust::xxh3::xxh3_64(layer.name.as_bytes())]).0;
        for (batch, first) in x.chunks(BATCH).zip((0..).step_by(BATCH)) {
            self.run(&surface, batch, 0.0, &mut values);
            for (y, row) in y.iter().zip(all.chunks_mut(x.len())) {
                let numbers = &mut row[first..][..batch.len()];
                for ((rule, order), number) in layer.rules.iter().zip(&orders).zip(1..=u8::MAX) {
                    self.run(order, batch, *y, &mut values);
                    let mut fits = [true; BATCH];
                    for (field, [least, most]) in &rule.bounds {
                        let own = &values[field.0 * batch.len()..][..batch.len()];
                        fits.iter_mut()
                            .zip(own)
                            .for_each(|(fits, value)| *fits &= (value >= least) & (value < most));
                    }
                    for ((own, x), _) in
                        numbers.iter_mut().zip(batch).zip(fits).filter(|((own, _), fits)| *fits && **own == 0)
                    {
                        let x = || self.around_m.map_or(*x, |around_m| x.rem_euclid(around_m));
                        let lot =
                            || Random::keyed(&[seed, number.into(), x().to_bits(), y.to_bits()]).fraction();
                        *own = if rule.chance.is_none_or(|chance| lot() < chance) { number } else { 0 };
                    }
                    if !numbers.contains(&0) {
                        break;
                    }
                }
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
