//! All that a recipe says of blocks, beyond its steps: what its rules fill, its structures and its dungeons.

use glam::{IVec2, IVec3};
use karst_core::{Error, Result};
use toml::{Table, Value};

use super::catalog::levels;
use super::fields::{Fields, number};
use super::recipe::{Builder, in_written_order};
use super::{Biome, Catalog, Kind, Stratum};

pub(super) const MAX_COVER: usize = 8;
const MAX_FEATURES: usize = 64;

#[derive(Debug)]
pub struct BlockRecipe {
    pub kinds: Catalog,
    /// By a rule's number.
    pub(super) fills: Vec<Fill>,
    pub structures: Vec<StructureRule>,
    pub dungeons: Vec<DungeonRule>,
    pub has_sky: bool,
    /// The least level of red, green and blue.
    pub ambient: [u8; 3],
    pub overhang: i32,
}

#[derive(Debug, Default)]
pub(super) struct Fill {
    pub kind: Kind,
    pub cover: Vec<Kind>,
    pub plants: Vec<(Kind, f64)>,
}

#[derive(Debug)]
pub struct StructureRule {
    /// It has the structure's name, and one rule for the surface to fit.
    pub condition: Stratum,
    pub spacing: i32,
    /// Any opaque block, if it is empty.
    pub on: Vec<Kind>,
    pub depths: [i32; 2],
    pub growth: Growth,
}

#[derive(Debug)]
pub enum Growth {
    Tree {
        trunk: Kind,
        leaves: Kind,
        heights: [i32; 2],
        radius: i32,
        is_cone: bool,
    },
    /// Its colours are numbered as in MagicaVoxel's palette.
    Vox {
        path: String,
        kinds: Vec<(u8, Kind)>,
        sunk: i32,
    },
}

#[derive(Debug, Clone, Copy)]
pub enum Siting {
    At(IVec3),
    Spread { spacing: i32, depth: i32 },
}

#[derive(Debug)]
pub struct DungeonRule {
    pub name: String,
    pub siting: Siting,
    pub rooms: IVec2,
    pub widths: [i32; 2],
    pub heights: [i32; 2],
    pub corridor: i32,
    pub rise: i32,
    pub loops: f64,
    pub is_round: bool,
    pub has_entrance: bool,
    pub wall: Kind,
    pub floor: Kind,
    pub lamp: Option<Kind>,
}

impl Catalog {
    fn list(&self, fields: &mut Fields, key: &'static str, most: usize) -> Result<Vec<Kind>> {
        let read = |value: &Value| match value.as_array() {
            Some(all) if all.len() > most => {
                Err(Error::new(format!("it has more than {most} blocks")).remedy("use fewer"))
            }
            Some(all) => all.iter().map(|own| self.read(own)).collect(),
            None => self.read(value).map(|own| vec![own]),
        };
        fields.read(key, read).map(Option::unwrap_or_default)
    }

    fn optional(&self, fields: &mut Fields, key: &'static str) -> Result<Option<Kind>> {
        fields.read(key, |own| self.read(own))
    }

    fn needed(&self, fields: &mut Fields, key: &'static str) -> Result<Kind> {
        fields.value(key).and_then(|_| self.optional(fields, key)).map(Option::unwrap_or_default)
    }
}

fn entries<T>(
    fields: &mut Fields,
    key: &'static str,
    example: &str,
    read: impl Fn(&str, &Value) -> Result<T>,
) -> Result<Vec<T>> {
    let all = |value: &Value| {
        let table = value
            .as_table()
            .ok_or_else(|| Error::new("it is not a table").remedy(format!("write it like `{example}`")))?;
        table.iter().map(|(name, own)| read(name, own)).collect()
    };
    fields.read(key, all).map(Option::unwrap_or_default)
}

fn whole(
    fields: &mut Fields,
    key: &'static str,
    range: std::ops::RangeInclusive<f64>,
    usual: i32,
) -> Result<i32> {
    Ok(fields.number(key, range)?.map_or(usual, |own| own.round() as i32))
}

fn fill(value: &Value, kinds: &Catalog) -> Result<Fill> {
    let mut fields = Fields::of(value, "{ block = \"stone\" }")?;
    let plants = entries(&mut fields, "plants", "{ fern = 0.1 }", |name, chance| {
        Ok((kinds.named(name)?, number(chance, 0.0..=1.0)?))
    })?;
    Ok(Fill {
        kind: kinds.optional(&mut fields, "block")?.unwrap_or(0),
        cover: kinds.list(&mut fields, "cover", MAX_COVER)?,
        plants,
    })
}

fn growth(fields: &mut Fields, kinds: &Catalog) -> Result<Growth> {
    let Some(path) = fields.text("vox")? else {
        return Ok(Growth::Tree {
            trunk: kinds.needed(fields, "trunk")?,
            leaves: kinds.needed(fields, "leaves")?,
            heights: fields.span("height_m", 1.0..=100.0, [5, 8])?,
            radius: whole(fields, "radius_m", 0.0..=24.0, 3)?,
            is_cone: fields.choice("crown", &[("round", false), ("cone", true)])?.unwrap_or(false),
        });
    };
    let read = |color: &str, name: &Value| {
        let color = color
            .parse()
            .map_err(|_| Error::new(format!("`{color}` is not the number of a colour, from 1 to 255")))?;
        Ok((color, kinds.read(name)?))
    };
    Ok(Growth::Vox {
        path: path.to_owned(),
        kinds: entries(fields, "kinds", "{ 12 = \"brick\" }", read)?,
        sunk: whole(fields, "sunk_m", -64.0..=64.0, 0)?,
    })
}

fn dungeon(name: &str, value: &Value, kinds: &Catalog) -> Result<DungeonRule> {
    let mut fields = Fields::of(value, "{ at = [0, -40, 0], wall = \"brick\" }")?;
    let siting = match (fields.wholes("at", -9e8..=9e8)?, fields.number("spacing_m", 32.0..=1e6)?) {
        (Some(at), None) => Siting::At(at.into()),
        (None, Some(spacing)) => {
            Siting::Spread { spacing: spacing as i32, depth: whole(&mut fields, "depth_m", -1e3..=1e5, 30)? }
        }
        _ => return Err(Error::new("it needs either `at` or `spacing_m`").remedy("give it one of them")),
    };
    let wall = kinds.needed(&mut fields, "wall")?;
    let rule = DungeonRule {
        name: name.to_owned(),
        siting,
        rooms: fields.wholes("rooms", 1.0..=32.0)?.unwrap_or([4; 2]).into(),
        widths: fields.span("room_m", 3.0..=128.0, [7, 15])?,
        heights: fields.span("room_height_m", 2.0..=64.0, [4, 7])?,
        corridor: whole(&mut fields, "corridor_m", 1.0..=16.0, 3)?,
        rise: whole(&mut fields, "rise_m", 0.0..=32.0, 4)?,
        loops: fields.number("loops", 0.0..=1.0)?.unwrap_or(0.15),
        is_round: fields.flag("round")?,
        has_entrance: fields.flag("entrance")?,
        wall,
        floor: kinds.optional(&mut fields, "floor")?.unwrap_or(wall),
        lamp: kinds.optional(&mut fields, "lamp")?,
    };
    fields.finish()?;
    if !kinds[rule.floor].is_solid {
        return Err(Error::new("its floor is not solid").remedy("use a block that can be walked on"));
    } else if rule.corridor > rule.widths[0] {
        return Err(Error::new("its corridors are wider than its least room")
            .remedy("lower `corridor_m`, or raise `room_m`"));
    }
    match (siting, rule.breadth()) {
        (Siting::Spread { spacing, .. }, least) if spacing < least => {
            Err(Error::new("one such dungeon would run into the next")
                .remedy(format!("make `spacing_m` at least {least}")))
        }
        _ => Ok(rule),
    }
}

impl Builder<'_> {
    pub(super) fn blocks(&mut self, biomes: &[Biome]) -> Result<Option<BlockRecipe>> {
        let document = self.document;
        if !document.has_blocks() {
            let has_stray =
                !document.structures.is_empty() || !document.dungeons.is_empty() || document.sky.is_some();
            let has_stray = has_stray
                || [&document.atlas, &document.ambient, &document.overhang_m].iter().any(|own| own.is_some());
            let error = || {
                Error::new("it has parts that are for blocks, and no kinds of block")
                    .remedy("declare some in `[blocks]`")
            };
            return (!has_stray).then_some(None).ok_or_else(error);
        } else if document.structures.len().max(document.dungeons.len()) > MAX_FEATURES {
            return Err(Error::new(format!("there are more than {MAX_FEATURES} structures or dungeons"))
                .remedy("use fewer"));
        }
        let (kinds, mut fills) = (self.catalog()?, vec![Fill::default()]);
        for (name, rules) in &document.layers {
            if name != "blocks" {
                return Err(self.placed(
                    Error::new("blocks have one list of rules").remedy("name it `blocks`"),
                    name,
                    rules,
                ));
            }
            for rule in rules.get_ref() {
                fills.push(fill(rule.get_ref(), &kinds).map_err(|error| self.placed(error, name, rule))?);
            }
        }
        let (mut structures, mut lot) = (Vec::new(), None);
        for (name, value) in in_written_order(&document.structures) {
            let line = self.placed(Error::new(""), name, value).line;
            let own = Fields::of(value.get_ref(), "{ spacing_m = 9, trunk = \"log\", leaves = \"leaves\" }")
                .and_then(|mut fields| {
                    let rule = StructureRule {
                        condition: Stratum {
                            name: name.clone(),
                            rules: vec![super::Rule {
                                line,
                                ..self.condition(&mut fields, biomes, &mut lot)?
                            }],
                        },
                        spacing: fields.needed("spacing_m", 4.0..=1e6)? as i32,
                        on: kinds.list(&mut fields, "on", 64)?,
                        depths: fields.span("depth_m", -1e3..=1e3, [-24, 24])?,
                        growth: growth(&mut fields, &kinds)?,
                    };
                    fields.finish().map(|()| rule)
                });
            structures.push(own.map_err(|error| self.placed(error, name, value))?);
        }
        let dungeons = in_written_order(&document.dungeons).map(|(name, own)| {
            dungeon(name, own.get_ref(), &kinds).map_err(|error| self.placed(error, name, own))
        });
        let ambient = document.ambient.as_ref().map(|own| {
            let table = Table::from_iter([("color".to_owned(), own.get_ref().clone())]);
            Fields::new(&table).color("color").map_err(|error| self.placed(error, "ambient", own))
        });
        let overhang = document.overhang_m.as_ref().map(|own| {
            number(own.get_ref(), 0.0..=1_024.0).map_err(|error| self.placed(error, "overhang_m", own))
        });
        Ok(Some(BlockRecipe {
            dungeons: dungeons.collect::<Result<_>>()?,
            fills,
            structures,
            has_sky: document.sky.unwrap_or(true),
            ambient: ambient.transpose()?.flatten().map_or([0; 3], levels),
            overhang: overhang.transpose()?.map_or(32, |own| own as i32),
            kinds,
        }))
    }
}
