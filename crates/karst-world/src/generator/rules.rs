//! The `[layers]` of a side-view recipe: for each, the rules that pick its tiles.

use karst_core::{Error, Result};
use toml::{Spanned, Value};

use super::fields::{Fields, number};
use super::recipe::Builder;
use super::{Biome, Curve, Field, Fractal, Noise, Operation, Step};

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
        let tile = fields
            .optional("tile")
            .map(|own| {
                own.as_str()
                    .map(str::to_owned)
                    .ok_or_else(|| Error::new("`tile` is not a name").remedy(example))
            })
            .transpose()?;
        let mut bounds = Vec::new();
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
        let (chance, color) = (fields.number("chance", 0.0..=1.0)?, fields.color("color")?);
        fields.finish().map(|()| Rule { tile, color, line: None, bounds, chance })
    }

    /// Patches of values between 0 and 1.
    fn lot(&mut self) -> Field {
        let noise = Noise {
            fractal: Fractal::Simplex,
            wavelength_m: RAGGED_M,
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
