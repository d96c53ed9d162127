//! Tiled's maps, tilesets and templates, as XML or as JSON.

mod data;
mod objects;
mod tileset;
mod tree;

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2, Vec4};
use karst_core::sheet::{Cell, Collision, TileKinds};
use karst_core::{Error, Result};
pub use objects::{ObjectForm, TiledObject, thickened};
use rustc_hash::FxHashMap;
pub use tileset::collision_of;
use tree::Node;

use crate::files::paths;
use crate::limits::{self, Budget};
use crate::text::excerpt;
use crate::{Files, Gallery};

/// Tiled frames an endless map by whole squares of this many tiles.
const FRAMING: i32 = 16;
/// For hexagons, and ignored on other maps.
const TURNED: u32 = 1 << 28;
/// An id has this many values for the tileset, above 16 bits for the tile.
const SLOTS: u32 = 4_095;

#[derive(Default)]
pub struct TiledMap {
    pub tile_px: UVec2,
    /// As its header says. The row under this many is at height 0.
    pub rows: i32,
    /// The least and greatest corners of Tiled's own picture of it, in pixels from the top left of its first tile.
    pub picture: [DVec2; 2],
    pub background: Option<[u8; 4]>,
    pub parallax_origin: DVec2,
    /// Whether tiles that overlap are drawn from the right, and from the bottom.
    pub draws_backward: [bool; 2],
    pub properties: toml::Table,
    pub kinds: Arc<TileKinds>,
    pub layers: Vec<TiledLayer>,
    /// In the order in which they are drawn. Image layers are among them.
    pub objects: Vec<TiledObject>,
    /// Of every kind, but for groups.
    pub layer_count: u32,
    pub warnings: Vec<Error>,
}

/// How a layer is shown, with what its groups add.
#[derive(Debug, Clone)]
pub struct Dress {
    /// A second layer of one name has `#2` after it.
    pub layer: String,
    /// From the back.
    pub number: u32,
    pub offset_px: DVec2,
    pub parallax: DVec2,
    /// sRGB, and opacity.
    pub color: Vec4,
    pub is_visible: bool,
    pub collision: Option<Collision>,
    pub properties: Arc<toml::Table>,
}

pub struct TiledLayer {
    pub dress: Dress,
    /// Each with its top left, as a column and a row, and its width.
    pub blocks: Vec<(IVec2, usize, Vec<Cell>)>,
}

/// The first of a file's own ids that is a tileset's, and that tileset's slot. Sorted.
type Ranges = Vec<(u32, u32)>;

struct Reader<'a> {
    gallery: &'a mut Gallery,
    path: &'a str,
    map: TiledMap,
    ranges: Ranges,
    /// By slot: a tileset's path if it has one, its name and its anchor.
    slots: FxHashMap<u32, (Option<String>, String, DVec2)>,
    templates: FxHashMap<String, (Node, Option<Cell>)>,
    names: FxHashMap<String, u32>,
    cells: Budget,
    elements: Budget,
}

/// By its name, or for JSON by what it says that it is.
pub fn is_tiled_map(files: &Files, path: &str) -> bool {
    let is_json_map = || {
        files.read_text(path, limits::TILED_FILE_BYTES).is_ok_and(|text| {
            text.contains("\"tilewidth\"") && text.contains("\"orientation\"") && text.contains("\"layers\"")
        })
    };
    match &*paths::extension(path) {
        "tmx" | "tmj" => true,
        "json" => is_json_map(),
        _ => false,
    }
}

/// By a kind's name, or else by its class.
pub fn kind_named(kinds: &TileKinds, name: &str) -> Result<u32> {
    let found = kinds
        .iter()
        .find(|(_, kind)| kind.name == name)
        .or_else(|| kinds.iter().find(|(_, kind)| kind.class == name && !name.is_empty()));
    let names = || {
        kinds
            .values()
            .map(|kind| &*kind.class)
            .filter(|class| !class.is_empty())
            .chain(kinds.values().map(|kind| &*kind.name))
    };
    found.map(|(id, _)| *id).ok_or_else(|| Error::unknown("tile", &excerpt(name), names()))
}

pub(crate) fn read(gallery: &mut Gallery, path: &str) -> Result<TiledMap> {
    let (map, ranges, slots, templates, names) = Default::default();
    let (cells, elements) = (Budget::new(limits::TILED_CELLS), Budget::new(limits::TILED_ELEMENTS));
    let mut reader = Reader { gallery, path, map, ranges, slots, templates, names, cells, elements };
    let root = reader.open(path)?;
    match &*root.tag {
        "map" => reader.whole_map(&root)?,
        "tileset" => reader.add_tileset(&root, path, None).map(drop)?,
        _ => {
            return Err(root.blame(
                Error::new("it is not a map or a tileset").remedy("name a file that Tiled has saved as one"),
            ));
        }
    }
    Ok(reader.map)
}

impl Reader<'_> {
    fn open(&self, path: &str) -> Result<Node> {
        Node::parse(&self.gallery.files.read_text(path, limits::TILED_FILE_BYTES)?)
    }

    fn whole_map(&mut self, root: &Node) -> Result<()> {
        if let Some(other) = root.get("orientation").filter(|own| *own != "orthogonal") {
            let error =
                Error::new(format!("its orientation is `{}`, which is not supported", excerpt(other)));
            return Err(root.blame(error.remedy("use an `orthogonal` map")));
        }
        let side = |key| root.needed::<std::num::NonZeroU16>(key).map(|own| u32::from(own.get()));
        let (tile_px, order) = (
            UVec2::new(side("tilewidth")?, side("tileheight")?),
            root.get("renderorder").unwrap_or_default(),
        );
        let size = root.pair(["width", "height"], 0.0)?.max(DVec2::ZERO);
        self.map = TiledMap {
            tile_px,
            rows: size.y as i32,
            background: root.color("backgroundcolor")?,
            parallax_origin: root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
            draws_backward: [order.starts_with("left"), order.ends_with("up")],
            properties: root.properties()?,
            ..TiledMap::default()
        };
        self.ranges = self.tilesets(root, self.path)?;
        let (layer, number, offset_px, collision, properties) = Default::default();
        self.group(
            root,
            &Dress {
                layer,
                number,
                offset_px,
                parallax: DVec2::ONE,
                color: Vec4::ONE,
                is_visible: true,
                collision,
                properties,
            },
        )?;
        let tiles = if root.flag("infinite", false) { self.used_tiles() } else { [DVec2::ZERO, size] };
        let offsets = self
            .map
            .layers
            .iter()
            .map(|own| &own.dress)
            .chain(self.map.objects.iter().map(|own| &own.dress))
            .map(|own| own.offset_px);
        let [least, most] = offsets
            .fold([DVec2::ZERO; 2], |[least, most], own| [least.min(own.floor()), most.max(own.ceil())]);
        self.map.picture =
            [tiles[0] * tile_px.as_dvec2() + least, tiles[1].max(tiles[0] + 1.0) * tile_px.as_dvec2() + most];
        Ok(())
    }

    fn used_tiles(&self) -> [DVec2; 2] {
        let squares =
            self.map.layers.iter().flat_map(|layer| &layer.blocks).flat_map(|(corner, width, cells)| {
                let used = cells.iter().enumerate().filter(|(_, cell)| **cell != Cell::EMPTY);
                used.map(move |(index, _)| {
                    (corner + IVec2::new((index % width) as i32, (index / width) as i32))
                        .div_euclid(IVec2::splat(FRAMING))
                })
            });
        let span = squares.map(|own| [own, own + 1]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        span.unwrap_or_default().map(|own| own.as_dvec2() * f64::from(FRAMING))
    }

    fn tilesets(&mut self, root: &Node, path: &str) -> Result<Ranges> {
        let mut ranges = Ranges::new();
        for node in root.all("tileset") {
            let slot = match node.get("source") {
                None => self.add_tileset(node, path, None)?,
                Some(written) => {
                    let own = self
                        .gallery
                        .find_from(path, written)
                        .map_err(|error| node.blame(error.within("a tileset is missing")))?;
                    let known = self
                        .slots
                        .iter()
                        .find(|(_, (known, ..))| known.as_ref() == Some(&own))
                        .map(|(slot, _)| *slot);
                    let read = known.map_or_else(
                        || self.open(&own).and_then(|root| self.add_tileset(&root, &own, Some(own.clone()))),
                        Ok,
                    );
                    read.map_err(|error| error.in_file(self.gallery.files.display(&own)))?
                }
            };
            ranges.push((node.needed("firstgid")?, slot));
        }
        ranges.sort_unstable();
        Ok(ranges)
    }

    /// Its slot follows from its name, so that a saved tile stays what it is when other tilesets come or grow.
    fn add_tileset(&mut self, node: &Node, path: &str, own_path: Option<String>) -> Result<u32> {
        limits::TILESETS.check(self.slots.len() + 1)?;
        let set = tileset::read(
            self.gallery,
            path,
            node,
            Some(self.map.tile_px).filter(|own| *own != UVec2::ZERO),
        )?;
        self.elements.spend(set.kinds.len())?;
        let names = [set.name.clone()].into_iter().chain((2..).map(|count| format!("{}#{count}", set.name)));
        let name = names
            .into_iter()
            .find(|name| self.slots.values().all(|(_, known, _)| known != name))
            .expect("they never end");
        let first = xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32 % SLOTS;
        let slot = (0..SLOTS)
            .map(|step| (first + step) % SLOTS)
            .find(|slot| !self.slots.contains_key(slot))
            .expect("there are fewer tilesets");
        for (number, mut kind) in set.kinds {
            kind.name = format!("{name}:{number}");
            Arc::make_mut(&mut self.map.kinds).insert(Cell::NUMBERED | slot << 16 | number, kind);
        }
        if self.map.tile_px == UVec2::ZERO {
            self.map.tile_px = set.tile_px.max(UVec2::ONE);
        }
        self.slots.insert(slot, (own_path, name, set.anchor));
        Ok(slot)
    }

    fn anchor_of(&self, cell: Cell) -> DVec2 {
        self.slots[&((cell.id() & !Cell::NUMBERED) >> 16)].2
    }

    fn cell(&self, written: u32, ranges: &Ranges) -> Result<Cell> {
        let id = Cell(written & !TURNED).id();
        if id == 0 {
            return Ok(Cell::EMPTY);
        }
        let range = ranges.iter().rfind(|(first, _)| *first <= id);
        let own = range
            .filter(|(first, _)| id - first < 1 << 16)
            .map(|(first, slot)| Cell::NUMBERED | slot << 16 | (id - first));
        own.filter(|own| self.map.kinds.contains_key(own))
            .map(|own| Cell(own | written & Cell::FLIPS))
            .ok_or_else(|| {
                let cause = range.map_or("no tileset has it".to_owned(), |(first, slot)| {
                    format!("the tileset `{}` has no tile {}", excerpt(&self.slots[slot].1), id - first)
                });
                Error::new(format!("unknown tile id {id}: {cause}"))
                    .remedy("put that tile back, or paint over it in Tiled")
            })
    }

    fn group(&mut self, group: &Node, outer: &Dress) -> Result<()> {
        for node in group
            .children
            .iter()
            .filter(|own| ["layer", "objectgroup", "imagelayer", "group"].contains(&&*own.tag))
        {
            let mut read = || {
                let dress = self.dress(node, outer)?;
                match &*node.tag {
                    "layer" => self.tile_layer(node, dress),
                    "objectgroup" => self.objects(node, &dress),
                    "imagelayer" => self.image_layer(node, dress),
                    _ => self.group(node, &dress),
                }
            };
            let name = excerpt(node.get("name").unwrap_or_default());
            read().map_err(|error| {
                if error.file.is_some() || node.tag == "group" {
                    error
                } else {
                    node.blame(error.within(format_args!("layer `{name}`")))
                }
            })?;
        }
        Ok(())
    }

    fn dress(&mut self, node: &Node, outer: &Dress) -> Result<Dress> {
        let (mut layer, number) = (node.get("name").unwrap_or("layer").to_owned(), self.map.layer_count);
        if node.tag != "group" {
            limits::TILED_LAYERS.check(number as usize + 1)?;
            self.map.layer_count += 1;
            let count = self.names.entry(layer.clone()).and_modify(|count| *count += 1).or_insert(1);
            layer.extend((*count > 1).then(|| format!("#{count}")));
        }
        if let Some(mode) = node.get("mode").filter(|own| *own != "normal") {
            let warning = Error::new(format!(
                "the layer `{}` blends by `{}`, and is drawn as normal",
                excerpt(&layer),
                excerpt(mode)
            ));
            self.map.warnings.push(node.blame(warning).in_file(self.gallery.files.display(self.path)));
        }
        let tint = node.color("tintcolor")?.map_or(Vec4::ONE, |own| Vec4::from(own.map(f32::from)) / 255.0);
        let properties: toml::Table =
            toml::Table::clone(&outer.properties).into_iter().chain(node.properties()?).collect();
        Ok(Dress {
            layer,
            number,
            offset_px: outer.offset_px + node.pair(["offsetx", "offsety"], 0.0)?,
            parallax: (outer.parallax * node.pair(["parallaxx", "parallaxy"], 1.0)?)
                .clamp(DVec2::splat(-100.0), DVec2::splat(100.0)),
            color: outer.color * tint * Vec4::ONE.with_w(node.number("opacity", 1.0)?.clamp(0.0, 1.0) as f32),
            is_visible: outer.is_visible && node.flag("visible", true),
            collision: tileset::collision_of(&properties)?,
            properties: Arc::new(properties),
        })
    }

    fn tile_layer(&mut self, node: &Node, dress: Dress) -> Result<()> {
        let data = node.child("data").ok_or_else(|| node.fault("it has no tiles".to_owned()))?;
        let is_blank = data.text.trim().is_empty() && data.children.is_empty();
        let whole = (data.child("chunk").is_none() && !is_blank).then_some((node, data));
        let mut blocks = Vec::new();
        for (sized, holder) in data.all("chunk").map(|chunk| (chunk, chunk)).chain(whole) {
            let (width, height) =
                (sized.needed::<u32>("width")? as usize, sized.needed::<u32>("height")? as usize);
            // However thin it is, it is kept in whole chunks.
            self.cells.spend((width + 16).saturating_mul(height + 16)).map_err(|error| sized.blame(error))?;
            let (corner, mut last) = (sized.pair(["x", "y"], 0.0)?.as_ivec2(), (0, Cell::EMPTY));
            let cell = |(index, written): (usize, u32)| {
                let place = || {
                    format!(
                        "column {}, row {}",
                        corner.x + (index % width) as i32,
                        corner.y + (index / width) as i32
                    )
                };
                if written != last.0 {
                    last = (
                        written,
                        self.cell(written, &self.ranges)
                            .map_err(|error| holder.blame(error.within(place())))?,
                    );
                }
                Ok(last.1)
            };
            let cells = data::ids(data, holder, width * height)?
                .into_iter()
                .enumerate()
                .map(cell)
                .collect::<Result<_>>()?;
            blocks.push((corner, width.max(1), cells));
        }
        self.map.layers.push(TiledLayer { dress, blocks });
        Ok(())
    }

    fn image_layer(&mut self, node: &Node, dress: Dress) -> Result<()> {
        let Some((image, written)) = node.child("image").and_then(|own| Some((own, own.get("source")?)))
        else {
            return Ok(());
        };
        let clear = image.color("trans")?.map(|[red, green, blue, _]| [red, green, blue]);
        let (path, pixels) = (
            self.gallery.find_from(self.path, written)?,
            self.gallery.image_from(self.path, written, clear)?,
        );
        self.map.objects.push(TiledObject {
            id: 0,
            name: dress.layer.clone(),
            class: node.get("class").unwrap_or_default().to_owned(),
            properties: toml::Table::clone(&dress.properties),
            at: node.pair(["x", "y"], 0.0)?,
            size: DVec2::new(pixels.width.into(), pixels.height.into()),
            rotation_deg: 0.0,
            form: ObjectForm::Image {
                path,
                clear,
                repeats: ["repeatx", "repeaty"].map(|key| node.flag(key, false)),
            },
            dress,
        });
        Ok(())
    }
}
