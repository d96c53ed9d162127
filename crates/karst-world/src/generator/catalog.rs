//! The kinds of block that a recipe declares.

use karst_core::{Error, Result};
use rustc_hash::FxHashMap;
use toml::Value;

use super::fields::{Fields, number};
use super::recipe::{Builder, in_written_order};

const MAX_KINDS: usize = 4_000;
const PLACEHOLDER: &str = "?";
/// The brightest light, which fades by 1 with each block.
const FULL: f64 = 15.0;

/// A kind's number in its catalog, which holds only while the game runs. Air is 0.
pub type Kind = u16;

/// In the order in which kinds are numbered, so that one comparison tells them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Air,
    Plant,
    Cutout,
    Transparent,
    Liquid,
    Opaque,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Picture {
    Speckles,
    Chequers,
    File(String),
    /// Of the atlas, from 0.
    Cell(u32),
}

#[derive(Debug, Clone)]
pub struct KindSpec {
    pub name: String,
    /// What edits store. It follows from the name alone.
    pub id: u32,
    pub look: Look,
    pub is_solid: bool,
    /// Levels of red, green and blue.
    pub glow: [u8; 3],
    /// sRGB.
    pub color: [u8; 3],
    pub opacity: f32,
    pub roughness: f32,
    /// In the order of `NORMALS`.
    pub faces: [Picture; 6],
    pub line: Option<usize>,
}

#[derive(Debug)]
pub struct Catalog {
    /// By number. The last is the placeholder.
    pub all: Vec<KindSpec>,
    /// Its path, and the side of a cell.
    pub atlas: Option<(String, u32)>,
    by_id: FxHashMap<u32, Kind>,
}

fn id_named(name: &str) -> u32 {
    if name == "air" {
        0
    } else {
        (xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32).clamp(1, u32::MAX - 1)
    }
}

pub(super) fn levels(color: [u8; 3]) -> [u8; 3] {
    color.map(|own| (f64::from(own) * FULL / 255.0).round() as u8)
}

impl Catalog {
    pub fn named(&self, name: &str) -> Result<Kind> {
        let found = self.by_id.get(&id_named(name)).copied().filter(|kind| self[*kind].name == name);
        found.ok_or_else(|| {
            Error::unknown("block", name, self.all[..self.all.len() - 1].iter().map(|own| &*own.name))
        })
    }

    /// Without air and the placeholder.
    pub fn declared(&self) -> impl Iterator<Item = (Kind, &KindSpec)> {
        (1..).zip(&self.all[1..self.all.len() - 1])
    }

    /// The placeholder, for one that has gone.
    pub fn with_id(&self, id: u32) -> Kind {
        self.by_id.get(&id).copied().unwrap_or(self.all.len() as Kind - 1)
    }

    /// The first kind that has this look or a later one.
    pub fn first(&self, look: Look) -> Kind {
        self.all.partition_point(|own| own.look < look) as Kind
    }

    pub(super) fn read(&self, value: &Value) -> Result<Kind> {
        self.named(value.as_str().ok_or_else(|| Error::new("expected a block's name in quotes"))?)
    }
}

impl std::ops::Index<Kind> for Catalog {
    type Output = KindSpec;

    fn index(&self, kind: Kind) -> &KindSpec {
        &self.all[usize::from(kind)]
    }
}

impl KindSpec {
    fn plain(name: &str, look: Look, picture: Picture) -> Self {
        let is_clear = matches!(look, Look::Transparent | Look::Liquid);
        Self {
            name: name.to_owned(),
            id: id_named(name),
            look,
            is_solid: !matches!(look, Look::Air | Look::Plant | Look::Liquid),
            glow: [0; 3],
            color: [255; 3],
            opacity: if is_clear && picture == Picture::Speckles { 0.6 } else { 1.0 },
            roughness: if is_clear { 0.1 } else { 0.9 },
            faces: std::array::from_fn(|_| picture.clone()),
            line: None,
        }
    }

    fn read(name: &str, value: &Value, has_atlas: bool) -> Result<Self> {
        const LOOKS: [(&str, Look); 5] = [
            ("opaque", Look::Opaque),
            ("cutout", Look::Cutout),
            ("plant", Look::Plant),
            ("transparent", Look::Transparent),
            ("liquid", Look::Liquid),
        ];
        if ["air", PLACEHOLDER].contains(&name) {
            return Err(Error::new("Karst has a block of this name already").remedy("give yours another"));
        }
        let mut fields = Fields::of(value, "{ image = \"assets/stone.png\" }")?;
        let read = |value: &Value| match value.as_str() {
            Some(path) => Ok(Picture::File(path.to_owned())),
            None if has_atlas => Ok(Picture::Cell(number(value, 1.0..=1e6)? as u32 - 1)),
            None => Err(Error::new("expected the path of an image")
                .remedy("or add an `[atlas]`, to name its cells by number")),
        };
        let (all, side) = (fields.read("image", read)?, fields.read("side", read)?);
        let mut faces = Vec::new();
        for (face, key) in ["east", "west", "top", "bottom", "south", "north"].into_iter().enumerate() {
            faces.push(fields.read(key, read)?.or(side.clone().filter(|_| face / 2 != 1)).or(all.clone()));
        }
        let usual = side.or(faces.iter().flatten().next().cloned()).unwrap_or(Picture::Speckles);
        let plain = Self::plain(name, fields.choice("look", &LOOKS)?.unwrap_or(Look::Opaque), usual.clone());
        let own = Self {
            is_solid: if fields.optional("solid").is_some() { fields.flag("solid")? } else { plain.is_solid },
            glow: fields.color("glow")?.map_or([0; 3], levels),
            color: fields.color("color")?.unwrap_or(plain.color),
            opacity: fields.number("opacity", 0.0..=1.0)?.map_or(plain.opacity, |own| own as f32),
            roughness: fields.number("roughness", 0.0..=1.0)?.map_or(plain.roughness, |own| own as f32),
            faces: std::array::from_fn(|face| faces[face].take().unwrap_or_else(|| usual.clone())),
            ..plain
        };
        fields.finish().map(|()| own)
    }
}

fn atlas(value: &Value) -> Result<(String, u32)> {
    let mut fields = Fields::of(value, "{ image = \"assets/blocks.png\", cell_px = 16 }")?;
    fields.value("image")?;
    let own = (
        fields.text("image")?.unwrap_or_default().to_owned(),
        fields.needed("cell_px", 1.0..=4_096.0)? as u32,
    );
    fields.finish().map(|()| own)
}

impl Builder<'_> {
    pub(super) fn catalog(&self) -> Result<Catalog> {
        let document = self.document;
        if document.blocks.len() > MAX_KINDS {
            return Err(
                Error::new(format!("there are more than {MAX_KINDS} kinds of block")).remedy("use fewer")
            );
        }
        let atlas = document
            .atlas
            .as_ref()
            .map(|own| atlas(own.get_ref()).map_err(|error| self.placed(error, "atlas", own)))
            .transpose()?;
        let mut all = vec![KindSpec::plain("air", Look::Air, Picture::Speckles)];
        for (name, value) in in_written_order(&document.blocks) {
            let own = KindSpec::read(name, value.get_ref(), atlas.is_some())
                .map_err(|error| self.placed(error, name, value))?;
            all.push(KindSpec { line: self.placed(Error::new(""), name, value).line, ..own });
        }
        all.push(KindSpec::plain(PLACEHOLDER, Look::Opaque, Picture::Chequers));
        all.sort_by_key(|own| own.look);
        let mut by_id = FxHashMap::default();
        for (own, kind) in all.iter().zip(0..) {
            if let Some(other) = by_id.insert(own.id, kind) {
                let cause = format!(
                    "`{}` and `{}` would be saved as the same block",
                    all[usize::from(other)].name,
                    own.name
                );
                return Err(Error { line: own.line, ..Error::new(cause).remedy("rename the newer one") });
            }
        }
        Ok(Catalog { all, atlas, by_id })
    }
}
