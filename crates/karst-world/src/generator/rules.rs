//! The `[layers]` of a recipe: for each, the rules that pick its tiles or its blocks.

use karst_core::random::Random;
use karst_core::{Error, Result};
use toml::{Spanned, Value};

use super::fields::{Fields, number};
use super::recipe::Builder;
use super::{BATCH, Biome, Curve, Field, Fractal, Generator, Noise, Operation, Points, Step, needed};

/// So that a rule's number, or none, fits a byte.
const MAX_RULES: usize = 255;
/// Of the noise that makes a border between biomes ragged.
const RAGGED_M: f64 = 7.0;

#[derive(Debug)]
pub struct Stratum {
    pub name: String,
    /// The first that fits a place decides it.
    pub rules: Vec<Rule>,
}

#[derive(Debug)]
pub struct Rule {
    /// Or its block.
    pub tile: Option<String>,
    /// sRGB, for previews.
    pub color: Option<[u8; 3]>,
    pub line: Option<usize>,
    /// Each field is at least the first number, and less than the second.
    pub(super) bounds: Vec<(Field, [f32; 2])>,
    pub(super) chance: Option<f64>,
}

impl Builder<'_> {
    pub(super) fn stratum(
        &mut self,
        name: &str,
        rules: &Spanned<Vec<Spanned<Value>>>,
        biomes: &[Biome],
    ) -> Result<Stratum> {
        if rules.get_ref().len() > MAX_RULES {
            return Err(self.placed(
                Error::new(format!("it has more than {MAX_RULES} rules")).remedy("use fewer"),
                name,
                rules,
            ));
        }
        let mut lot = None;
        let read = |written: &Spanned<Value>| {
            let line = self.placed(Error::new(""), name, written).line;
            self.rule(written.get_ref(), biomes, &mut lot)
                .map(|rule| Rule { line, ..rule })
                .map_err(|error| self.placed(error, name, written))
        };
        Ok(Stratum { name: name.to_owned(), rules: rules.get_ref().iter().map(read).collect::<Result<_>>()? })
    }

    fn rule(&mut self, written: &Value, biomes: &[Biome], lot: &mut Option<Field>) -> Result<Rule> {
        let example = "write it like `{ tile = \"soil\", below = { depth = 5 } }`";
        let mut fields = Fields::new(
            written.as_table().ok_or_else(|| Error::new("a rule is not a table").remedy(example))?,
        );
        let has_blocks = self.document.has_blocks();
        let tile = fields.text(if has_blocks { "block" } else { "tile" })?.map(str::to_owned);
        let mut color = fields.color("color")?;
        if has_blocks {
            // The catalog reads these.
            _ = (fields.optional("cover"), fields.optional("plants"));
            let own = tile.as_ref().and_then(|name| self.document.blocks.get(name)?.get_ref().as_table());
            color = color.or(own.and_then(|own| Fields::new(own).color("color").ok()?));
        }
        let rule = Rule { tile, color, ..self.condition(&mut fields, biomes, lot)? };
        fields.finish().map(|()| rule)
    }

    /// A rule with nothing but where it fits.
    pub(super) fn condition(
        &mut self,
        fields: &mut Fields,
        biomes: &[Biome],
        lot: &mut Option<Field>,
    ) -> Result<Rule> {
        let (mut bounds, example) = (Vec::new(), "write it like `below = { depth = 5 }`");
        for (key, end) in [("above", 0), ("below", 1)] {
            let Some(limits) = fields.optional(key) else { continue };
            for (step, limit) in limits
                .as_table()
                .ok_or_else(|| Error::new(format!("`{key}` is not a table of steps")).remedy(example))?
            {
                let mut span = [f32::NEG_INFINITY, f32::INFINITY];
                span[end] =
                    number(limit, -1e9..=1e9).map_err(|error| error.within(format_args!("`{step}`")))? as f32;
                bounds.push((self.named(step)?, span));
            }
        }
        if let Some(name) = fields.optional("biome").map(|own| own.as_str().unwrap_or_default()) {
            let index = biomes
                .iter()
                .position(|own| own.name == name)
                .ok_or_else(|| Error::unknown("biome", name, biomes.iter().map(|own| &*own.name)))?;
            // The shares lie end to end, and a place is of the biome that its lot falls in.
            let lot = *lot.get_or_insert_with(|| self.lot());
            for (count, span) in [(index, [0.0, f32::INFINITY]), (index + 1, [f32::NEG_INFINITY, 0.0])] {
                let terms = [lot].into_iter().chain(biomes[..count].iter().map(|own| own.share));
                bounds.push((self.push(Step::Combine(Operation::Subtract, terms.collect())), span));
            }
        }
        Ok(Rule { tile: None, color: None, line: None, bounds, chance: fields.number("chance", 0.0..=1.0)? })
    }

    /// Patches of values between 0 and 1.
    fn lot(&mut self) -> Field {
        let noise = Noise {
            fractal: Fractal::Simplex,
            wavelength_m: RAGGED_M,
            vertical_m: None,
            octaves: 2,
            roughness: 0.5,
            amplitude: 1.0,
            warp_m: None,
            seed: 0,
        };
        let noise = self.push(Step::Noise(noise));
        self.push(Step::Curve(noise, Curve::through(&[(-0.9, 0.001), (0.9, 0.999)])))
    }
}

/// Finds the rule that decides each place. A rule's steps are run only if a batch still has places to decide, so the
/// sky costs next to nothing.
pub(super) struct Decider<'a> {
    generator: &'a Generator,
    rules: &'a [Rule],
    surface: Vec<usize>,
    /// For each rule, the other steps that it is the first to need.
    orders: Vec<Vec<usize>>,
    seed: u64,
    values: karst_mem::Scratch<f32>,
}

impl<'a> Decider<'a> {
    pub fn new(generator: &'a Generator, layer: &'a Stratum) -> Self {
        let (recipe, mut fields, mut orders) = (&generator.recipe, Vec::new(), Vec::new());
        let (mut surface, mut done) = (Vec::new(), Vec::<usize>::new());
        for rule in &layer.rules {
            fields.extend(rule.bounds.iter().map(|(field, _)| *field));
            let so_far: Vec<usize>;
            (surface, so_far) = needed(&recipe.steps, &fields)
                .into_iter()
                .partition(|index| recipe.surface.binary_search(index).is_ok());
            orders.push(so_far.iter().copied().filter(|index| done.binary_search(index).is_err()).collect());
            done = so_far;
        }
        let seed = Random::keyed(&[generator.seed, xxhash_rust::xxh3::xxh3_64(layer.name.as_bytes())]).0;
        Self { generator, rules: &layer.rules, surface, orders, seed, values: Default::default() }
    }

    /// For the columns that are decided next.
    pub fn begin(&mut self, points: Points) {
        self.generator.run(&self.surface, points, &mut self.values);
    }

    /// Rules count from 1, and `numbers` begin as 0. `keys` tells a place from all others, for a rule's chance.
    pub fn decide(&mut self, points: Points, numbers: &mut [u8], keys: impl Fn(usize) -> [u64; 2]) {
        let count = numbers.len();
        for ((rule, order), number) in self.rules.iter().zip(&self.orders).zip(1..=u8::MAX) {
            self.generator.run(order, points, &mut self.values);
            let mut fits = [true; BATCH];
            for (field, [least, most]) in &rule.bounds {
                let own = &self.values[field.0 * count..][..count];
                fits.iter_mut().zip(own).for_each(|(fits, value)| *fits &= (value >= least) & (value < most));
            }
            if let Some(chance) = rule.chance {
                for (index, fits) in fits
                    .iter_mut()
                    .enumerate()
                    .take(count)
                    .filter(|(index, fits)| **fits && numbers[*index] == 0)
                {
                    let [first, second] = keys(index);
                    *fits = Random::keyed(&[self.seed, number.into(), first, second]).fraction() < chance;
                }
            }
            numbers
                .iter_mut()
                .zip(fits)
                .for_each(|(own, fits)| *own |= number * u8::from(fits & (*own == 0)));
            if !numbers.contains(&0) {
                break;
            }
        }
    }
}
