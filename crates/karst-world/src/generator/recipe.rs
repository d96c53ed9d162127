//! Reads a recipe: named steps that may use each other in any order, and the biomes that follow from them.

use std::collections::BTreeMap;
use std::ops::Range;

use karst_core::terrain::{Climate, GROUND_LAYERS};
use karst_core::{Error, Result};
use serde::Deserialize;
use toml::de::DeTable;
use toml::{Spanned, Table, Value};

use super::fields::Fields;
use super::{BlockRecipe, Curve, Field, Fractal, Gullies, Noise, Operation, Step, Stratum};

const FORMAT: i64 = 1;
const MAX_STEPS: usize = 2_000;
const MAX_DEPTH: usize = 200;
/// In octaves of noise for each point. The valley takes about 70.
const MAX_WORK: u64 = 5_000;
const KINDS: [&str; 12] =
    ["noise", "curve", "gradient", "spot", "mask", "add", "multiply", "min", "max", "abs", "mix", "gullies"];

pub const PRESETS: [(&str, &str); 4] = [
    ("valley", include_str!("presets/valley.toml")),
    ("mountains", include_str!("presets/mountains.toml")),
    ("islands", include_str!("presets/islands.toml")),
    ("flat", include_str!("presets/flat.toml")),
];

/// A side-view recipe to start from.
pub const PLANET: (&str, &str) = ("planet", include_str!("presets/planet.toml"));

pub const BLOCK_PRESETS: [(&str, &str); 1] = [("hills", include_str!("presets/hills.toml"))];

/// In place of the steps of these names, which are plain numbers.
pub type Values = BTreeMap<String, f64>;

#[derive(Debug)]
pub struct Recipe {
    pub text: String,
    pub climate: Climate,
    /// In the order of the text.
    pub names: Vec<(String, Field)>,
    pub curves: Vec<NamedCurve>,
    pub biomes: Vec<Biome>,
    /// They make tiles seen from the side, or blocks.
    pub layers: Vec<Stratum>,
    pub blocks: Option<BlockRecipe>,
    /// The steps that are worked out once for each column of tiles or blocks.
    pub(super) surface: Vec<usize>,
    /// With the biomes' own relief.
    pub height: Field,
    pub(super) moisture: Field,
    /// Each comes after those that it uses.
    pub(super) steps: Vec<Step>,
}

#[derive(Debug)]
pub struct Biome {
    pub name: String,
    /// From 0 to 1. The shares at a place add up to 1 at most.
    pub share: Field,
    /// Of `GROUND_LAYERS`.
    pub ground: Option<usize>,
    /// sRGB.
    pub tint: Option<[u8; 3]>,
}

/// A curve as it is written, for an editor.
#[derive(Debug, Clone)]
pub struct NamedCurve {
    pub name: String,
    pub points: Vec<(f32, f32)>,
    span: Range<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    #[serde(rename = "format")]
    _format: Option<i64>,
    water_level_m: Option<Spanned<f32>>,
    snow_line_m: Option<Spanned<f32>>,
    #[serde(default)]
    steps: BTreeMap<String, Spanned<Value>>,
    #[serde(default)]
    biomes: BTreeMap<String, Spanned<Value>>,
    #[serde(default)]
    pub layers: BTreeMap<String, Spanned<Vec<Spanned<Value>>>>,
    #[serde(default)]
    pub blocks: BTreeMap<String, Spanned<Value>>,
    #[serde(default)]
    pub structures: BTreeMap<String, Spanned<Value>>,
    #[serde(default)]
    pub dungeons: BTreeMap<String, Spanned<Value>>,
    pub atlas: Option<Spanned<Value>>,
    pub sky: Option<bool>,
    pub ambient: Option<Spanned<Value>>,
    pub overhang_m: Option<Spanned<Value>>,
}

impl Document {
    pub fn has_blocks(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// Whether it has the steps `y` and `depth`.
    fn has_depth(&self) -> bool {
        self.has_blocks() || !self.layers.is_empty()
    }
}

pub(super) struct Builder<'a> {
    text: &'a str,
    values: &'a Values,
    pub document: &'a Document,
    spans: DeTable<'a>,
    steps: Vec<Step>,
    /// `None` while it is being built.
    known: BTreeMap<&'a str, Option<Field>>,
    curves: Vec<NamedCurve>,
    depth: usize,
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

impl Recipe {
    pub fn preset(name: &str) -> Result<Self> {
        let found =
            PRESETS.into_iter().chain([PLANET]).chain(BLOCK_PRESETS).find(|(known, _)| *known == name);
        Self::parse(found.ok_or_else(|| Error::unknown("preset", name, PRESETS.map(|(name, _)| name)))?.1)
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, &Values::new())
    }

    /// `height` has the biomes' relief.
    pub fn step(&self, name: &str) -> Result<Field> {
        let found = self
            .names
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, field)| if name == "height" { self.height } else { *field });
        found.ok_or_else(|| Error::unknown("step", name, self.names.iter().map(|(own, _)| &**own)))
    }

    pub fn is_side_view(&self) -> bool {
        !self.layers.is_empty()
    }

    pub fn parse_with(text: &str, values: &Values) -> Result<Self> {
        let malformed = |error: toml::de::Error| Error {
            line: error.span().map(|span| line_at(text, span.start)),
            ..Error::new(error.message())
                .remedy("compare it with a whole recipe, as `karst world recipe valley` or `hills` prints")
        };
        match text.parse::<Table>().map_err(malformed)?.get("format").map_or(Some(FORMAT), Value::as_integer)
        {
            Some(FORMAT) => {}
            _ => {
                return Err(Error::new(format!("this Karst reads recipes of format {FORMAT}"))
                    .remedy("write `format = 1`, or use a newer Karst"));
            }
        }
        let document: Document = toml::from_str(text).map_err(malformed)?;
        let level = |value: &Option<Spanned<f32>>| match value {
            Some(value) if !(-1e5..=1e5).contains(value.get_ref()) => {
                Err(Error::new("this is not a height within ±100,000")
                    .at_line(line_at(text, value.span().start)))
            }
            _ => Ok(value.as_ref().map(|value| *value.get_ref())),
        };
        let climate = Climate {
            water_level_m: level(&document.water_level_m)?,
            snow_line_m: level(&document.snow_line_m)?.unwrap_or(2_000.0),
        };
        let numbers = || {
            document
                .steps
                .iter()
                .filter(|(_, own)| own.get_ref().is_integer() || own.get_ref().is_float())
                .map(|(name, _)| name.as_str())
        };
        if let Some(stray) = values.keys().find(|name| numbers().all(|own| own != *name)) {
            return Err(Error::new(format!(
                "`values` has `{stray}`, and no step of that name is a plain number"
            ))
            .remedy(format!("write `{stray} = 1` among the steps, or leave it out")));
        }
        let mut builder = Builder {
            text,
            values,
            document: &document,
            spans: DeTable::parse(text).map_err(malformed)?.into_inner(),
            steps: Vec::new(),
            known: BTreeMap::new(),
            curves: Vec::new(),
            depth: 0,
        };
        let names = |builder: &mut Builder| {
            in_written_order(&document.steps)
                .map(|(name, _)| Ok((name.clone(), builder.named(name)?)))
                .collect::<Result<Vec<_>>>()
        };
        // From the side, most steps come after the surface, since they may use `depth`.
        let y = if !document.has_depth() {
            names(&mut builder).map(|_| None)?
        } else {
            Some(builder.begin_side_view()?)
        };
        if !document.steps.contains_key("height") && !document.has_blocks() {
            return Err(Error::new("no step is named `height`")
                .remedy("give that name to the step that is the ground, in metres"));
        }
        let mut or_zero = |name| {
            if document.steps.contains_key(name) {
                builder.named(name)
            } else {
                Ok(builder.push(Step::Constant(0.0)))
            }
        };
        let (height, heat, moisture) = (or_zero("height")?, or_zero("heat")?, or_zero("moisture")?);
        let (biomes, height) = builder.biomes([height, heat, moisture])?;
        let mut surface: Vec<usize> =
            (0..builder.steps.len()).filter(|index| Some(Field(*index)) != y).collect();
        if let Some(y) = y {
            let depth = builder.push(Step::Combine(Operation::Subtract, vec![height, y]));
            builder.known.extend([("depth", Some(depth)), ("y", Some(y))]);
        }
        let mut names = names(&mut builder)?;
        names.extend(
            y.and(builder.known.get("depth").copied().flatten()).map(|depth| ("depth".to_owned(), depth)),
        );
        let layers = in_written_order(&document.layers)
            .map(|(name, rules)| builder.stratum(name, rules, &biomes))
            .collect::<Result<_>>()?;
        let blocks = builder.blocks(&biomes)?;
        if blocks.is_some() {
            surface = super::level_steps(&builder.steps);
            if !surface.contains(&height.0) || biomes.iter().any(|own| !surface.contains(&own.share.0)) {
                return Err(Error::new("the surface and the biomes cannot use 3D noise")
                    .remedy("for overhangs, add it to `depth` in another step"));
            }
        }
        builder.check_work()?;
        builder.curves.sort_by_key(|curve| curve.span.start);
        Ok(Self {
            text: text.to_owned(),
            climate,
            names,
            curves: builder.curves,
            biomes,
            layers,
            blocks,
            surface,
            height,
            moisture,
            steps: builder.steps,
        })
    }

    /// Its text with one curve's points replaced, and all else as it was written.
    pub fn with_curve(&self, index: usize, points: &[(f32, f32)]) -> String {
        let (mut text, pairs) =
            (self.text.clone(), points.iter().map(|(input, output)| format!("[{input}, {output}]")));
        text.replace_range(
            self.curves[index].span.clone(),
            &format!("[{}]", pairs.collect::<Vec<_>>().join(", ")),
        );
        text
    }
}

pub(super) fn in_written_order<T>(
    table: &BTreeMap<String, Spanned<T>>,
) -> impl Iterator<Item = (&String, &Spanned<T>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(_, value)| value.span().start);
    entries.into_iter()
}

impl<'a> Builder<'a> {
    pub(super) fn push(&mut self, step: Step) -> Field {
        self.steps.push(step);
        Field(self.steps.len() - 1)
    }

    /// Returns `y`.
    fn begin_side_view(&mut self) -> Result<Field> {
        for (name, value) in &self.document.steps {
            let error = match name.as_str() {
                "y" | "depth" => Error::new("a recipe with `[layers]` has this step already")
                    .remedy("give yours another name"),
                _ if value.get_ref().get("gullies").is_some() && !self.document.has_blocks() => {
                    Error::new("gullies cannot be seen from the side").remedy("use ridged noise")
                }
                _ => continue,
            };
            return Err(self.placed(error, name, value));
        }
        Ok(self.push(if self.document.has_blocks() {
            Step::Up
        } else {
            Step::Gradient { at_origin: 0.0, per_m: [0.0, 1.0] }
        }))
    }

    pub(super) fn named(&mut self, name: &str) -> Result<Field> {
        let steps = &self.document.steps;
        if ["y", "depth"].contains(&name) && self.document.has_depth() {
            let error = || {
                Error::new(format!("the surface and the biomes cannot use `{name}`"))
                    .remedy("use it in a step that only `[layers]` need")
            };
            return self.known.get(name).copied().flatten().ok_or_else(error);
        }
        let (name, value) = steps
            .get_key_value(name)
            .ok_or_else(|| Error::unknown("step", name, steps.keys().map(String::as_str)))?;
        if let Some(known) = self.known.get(&**name) {
            return known.ok_or_else(|| {
                Error::new(format!("`{name}` is made from itself")).remedy("break the circle")
            });
        }
        if self.depth == MAX_DEPTH || self.steps.len() >= MAX_STEPS {
            return Err(Error::new(format!(
                "there are more than {MAX_STEPS} steps, or a chain of over {MAX_DEPTH}"
            ))
            .remedy("use fewer"));
        }
        self.known.insert(name, None);
        self.depth += 1;
        let field = match value.get_ref() {
            Value::Table(table) => self.step(name, table),
            _ if self.values.contains_key(name) => Ok(self.push(Step::Constant(self.values[name] as f32))),
            other => self.operand(other),
        };
        self.depth -= 1;
        field
            .inspect(|field| _ = self.known.insert(name, Some(*field)))
            .map_err(|error| self.placed(error, name, value))
    }

    pub(super) fn placed<T>(&self, error: Error, name: &str, value: &Spanned<T>) -> Error {
        if error.line.is_some() {
            error
        } else {
            error.within(format_args!("`{name}`")).at_line(line_at(self.text, value.span().start))
        }
    }

    fn operand(&mut self, value: &Value) -> Result<Field> {
        match value.as_str() {
            Some(name) => self.named(name),
            None => Ok(self.push(Step::Constant(
                super::fields::number(value, -1e9..=1e9)
                    .map_err(|error| error.remedy("write a number, or a step's name in quotes"))?
                    as f32,
            ))),
        }
    }

    fn operands(&mut self, values: &[Value]) -> Result<Vec<Field>> {
        values.iter().map(|value| self.operand(value)).collect()
    }

    fn step(&mut self, name: &str, table: &Table) -> Result<Field> {
        let unknown =
            || Error::unknown("kind of step", table.keys().next().map_or("", String::as_str), KINDS);
        let (kind, mut fields) = (
            KINDS.into_iter().find(|kind| table.contains_key(*kind)).ok_or_else(unknown)?,
            Fields::new(table),
        );
        // By name, so that adding a step leaves the others as they were.
        let seed = |fields: &mut Fields| {
            Ok::<_, Error>(
                fields
                    .number("seed", 0.0..=1e15)?
                    .map_or(xxhash_rust::xxh3::xxh3_64(name.as_bytes()), |seed| seed as u64),
            )
        };
        let step = match kind {
            "noise" => Step::Noise(Noise {
                fractal: fields.choice(kind, &Fractal::NAMED)?.unwrap_or(Fractal::Perlin),
                wavelength_m: fields.needed("wavelength_m", 0.01..=1e9)?,
                vertical_m: fields.number("vertical_wavelength_m", 0.01..=1e9)?,
                octaves: fields.number("octaves", 1.0..=16.0)?.unwrap_or(1.0) as u32,
                roughness: fields.number("roughness", 0.0..=1.0)?.unwrap_or(0.5) as f32,
                amplitude: fields.number("amplitude", -1e6..=1e6)?.unwrap_or(1.0) as f32,
                warp_m: fields
                    .list("warp_m", 2..=2)?
                    .map(|pair| self.operands(pair))
                    .transpose()?
                    .map(|pair| [pair[0], pair[1]]),
                seed: seed(&mut fields)?,
            }),
            "curve" => {
                let (input, is_mirrored) = (self.operand(fields.value(kind)?)?, fields.flag("mirrored")?);
                let points = self.points(&mut fields, "steps", name, "points")?.ok_or_else(|| {
                    Error::new("it has no `points`").remedy("add some, like `points = [[-1, 0], [1, 50]]`")
                })?;
                if is_mirrored && points[0].0 != 0.0 {
                    return Err(Error::new("a mirrored curve does not begin at 0")
                        .remedy("make its first point `[0, …]`"));
                }
                let negative =
                    points[1..].iter().rev().filter(|_| is_mirrored).map(|(input, output)| (-input, *output));
                Step::Curve(
                    input,
                    Curve::through(&negative.chain(points.iter().copied()).collect::<Vec<_>>()),
                )
            }
            "gradient" => Step::Gradient {
                per_m: fields.pair(kind)?.unwrap_or_default(),
                at_origin: fields.number("at_origin", -1e9..=1e9)?.unwrap_or(0.0),
            },
            "spot" => Step::Spot {
                radius_m: fields.needed(kind, 0.01..=1e9)?,
                at: fields.pair("at")?.unwrap_or_default(),
            },
            "mask" => {
                let (input, [from, to]) = (
                    self.operand(fields.value(kind)?)?,
                    fields.pair("range")?.unwrap_or([0.0, 1.0]).map(|edge| edge as f32),
                );
                if from == to {
                    return Err(Error::new("its `range` is empty")
                        .remedy("give the value at which it is 0, and that at which it is 1"));
                }
                Step::Curve(
                    input,
                    Curve::through(&if from < to {
                        [(from, 0.0), (to, 1.0)]
                    } else {
                        [(to, 1.0), (from, 0.0)]
                    }),
                )
            }
            "abs" => Step::Absolute(self.operand(fields.value(kind)?)?),
            "mix" => {
                let pair = self.operands(fields.list(kind, 2..=2)?.unwrap_or_default())?;
                Step::Mix { a: pair[0], b: pair[1], by: self.operand(fields.value("by")?)? }
            }
            "gullies" => Step::Gullies(
                self.operand(fields.value(kind)?)?,
                Gullies {
                    wavelength_m: fields.needed("wavelength_m", 1.0..=1e6)?,
                    octaves: fields.number("octaves", 1.0..=16.0)?.unwrap_or(5.0) as u32,
                    depth_m: fields.needed("depth_m", 0.0..=1e4)? as f32,
                    seed: seed(&mut fields)?,
                },
            ),
            _ => {
                let operation =
                    [("add", Operation::Add), ("multiply", Operation::Multiply), ("min", Operation::Min)]
                        .into_iter()
                        .find(|(own, _)| *own == kind);
                Step::Combine(
                    operation.map_or(Operation::Max, |(_, operation)| operation),
                    self.operands(fields.list(kind, 1..=100)?.unwrap_or_default())?,
                )
            }
        };
        if let Step::Noise(Noise { vertical_m: Some(_), fractal, .. }) = step {
            if !self.document.has_blocks() {
                return Err(
                    Error::new("only blocks have 3D noise").remedy("leave out `vertical_wavelength_m`")
                );
            } else if matches!(fractal, Fractal::Simplex | Fractal::Cellular) {
                return Err(Error::new("this noise cannot be 3D")
                    .remedy("use \"perlin\", \"ridged\" or \"absolute\""));
            }
        }
        fields.finish().map(|()| self.push(step))
    }

    /// Notes where they are written, which is at `table.name.key`.
    fn points(
        &mut self,
        fields: &mut Fields,
        table: &str,
        name: &str,
        key: &'static str,
    ) -> Result<Option<Vec<(f32, f32)>>> {
        let Some(points) = fields.points(key)? else { return Ok(None) };
        let span = self
            .spans
            .get(table)
            .and_then(|table| table.get_ref().get(name)?.get_ref().get(key))
            .map(|points| points.span());
        let name = if table == "steps" { name.to_owned() } else { format!("{name}.{key}") };
        self.curves.extend(span.map(|span| NamedCurve { name, points: points.clone(), span }));
        Ok(Some(points))
    }

    /// Returns them, and the height with their relief.
    fn biomes(&mut self, climate @ [height, ..]: [Field; 3]) -> Result<(Vec<Biome>, Field)> {
        let (mut biomes, mut shapes) = (Vec::new(), Vec::new());
        for (name, value) in in_written_order(&self.document.biomes) {
            let (biome, shape) = self
                .biome(name, value.get_ref(), climate)
                .map_err(|error| self.placed(error, name, value))?;
            biomes.push(biome);
            shapes.push(shape);
        }
        // Where they overlap they share the ground, and where they fall short the rest is left as it is.
        let (one, fits) =
            (self.push(Step::Constant(1.0)), biomes.iter().map(|biome| biome.share).collect::<Vec<_>>());
        let sum = if fits.is_empty() { one } else { self.push(Step::Combine(Operation::Add, fits)) };
        let (total, mut terms) = (self.push(Step::Combine(Operation::Max, vec![sum, one])), vec![height]);
        for (biome, shape) in biomes.iter_mut().zip(shapes) {
            biome.share = self.push(Step::Combine(Operation::Divide, vec![biome.share, total]));
            terms.extend(
                shape.map(|change| self.push(Step::Combine(Operation::Multiply, vec![change, biome.share]))),
            );
        }
        Ok((biomes, if terms.len() > 1 { self.push(Step::Combine(Operation::Add, terms)) } else { height }))
    }

    /// With how well it fits for its share, and what it adds to the height.
    fn biome(&mut self, name: &str, value: &Value, climate: [Field; 3]) -> Result<(Biome, Option<Field>)> {
        let mut fields = Fields::new(value.as_table().ok_or_else(|| {
            Error::new("it is not a table").remedy("write it like `{ heat = [[0, 0], [0.3, 1]] }`")
        })?);
        let [zero, one] = [0.0, 1.0].map(|value| self.push(Step::Constant(value)));
        let mut factors = vec![one];
        for (key, input) in ["height_m", "heat", "moisture"].into_iter().zip(climate) {
            if let Some(points) = self.points(&mut fields, "biomes", name, key)? {
                let fit = self.push(Step::Curve(input, Curve::through(&points)));
                factors.push(self.push(Step::Combine(Operation::Max, vec![fit, zero])));
            }
        }
        let shape = self
            .points(&mut fields, "biomes", name, "shape")?
            .map(|points| self.push(Step::Curve(climate[0], Curve::through(&points))));
        let shape =
            shape.map(|shaped| self.push(Step::Combine(Operation::Subtract, vec![shaped, climate[0]])));
        let relief = fields.optional("relief").map(|relief| self.operand(relief)).transpose()?;
        let changes: Vec<Field> = shape.into_iter().chain(relief).collect();
        let layers: Vec<(&str, usize)> = GROUND_LAYERS.into_iter().zip(0..).collect();
        let (ground, tint) = (fields.choice("ground", &layers)?, fields.color("color")?);
        let biome = Biome {
            name: name.to_owned(),
            share: self.push(Step::Combine(Operation::Multiply, factors)),
            ground,
            tint,
        };
        fields.finish().map(|()| {
            (biome, (!changes.is_empty()).then(|| self.push(Step::Combine(Operation::Add, changes))))
        })
    }

    /// Gullies run all that comes before them twice more, so gullies of gullies soon multiply.
    fn check_work(&self) -> Result<()> {
        let mut works: Vec<u64> = Vec::new();
        for step in &self.steps {
            works.push(match step {
                Step::Noise(noise) => noise.octaves.into(),
                Step::Gullies(input, gullies) => {
                    let before = super::needed(&self.steps, &[*input]).into_iter().map(|index| works[index]);
                    2 * before.sum::<u64>() + u64::from(gullies.octaves)
                }
                _ => 1,
            });
            if works.iter().sum::<u64>() > MAX_WORK {
                return Err(Error::new("the recipe is too much work for each point")
                    .remedy("use fewer steps and octaves, and do not cut gullies in gullies"));
            }
        }
        Ok(())
    }
}
