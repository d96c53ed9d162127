//! The kinds of tile that a script declares, and the maps that are painted with their colours.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use karst_assets::tiled::kind_named;
use karst_assets::{Cut, Gallery, check_frame, read_guide};
use karst_core::sheet::{Cell, Choice, Clip, Collision, TileKind, TileKinds};
use karst_core::{Error, Result};
use karst_world::generator::Values;
use karst_world::tiles::{Grid, Source};
use serde::{Deserialize, Serialize};

use crate::Origin;

const MAX_PAINTED_TILES: usize = 1 << 26;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnTiles {
    /// Edits belong to this and the layer's name.
    pub map: String,
    pub tile_px: UVec2,
    /// One of Tiled's.
    pub tileset: Option<String>,
    pub kinds: BTreeMap<String, KindSpec>,
    /// An image with a pixel for each tile.
    pub painting: Option<String>,
    /// Every row below this one has that tile.
    pub floor: Option<(i32, String)>,
    pub recipe: Option<TileRecipe>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TileRecipe {
    pub origin: Origin,
    /// Among its `[layers]`.
    pub layer: String,
    pub values: Values,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KindSpec {
    pub image: Option<String>,
    pub cut: Cut,
    /// From 0. With none it is the first.
    pub frames: Vec<u32>,
    /// Without it, each place picks one of them.
    pub frame_ms: Option<u32>,
    pub autotiles: bool,
    pub guide: Option<String>,
    pub joins: Vec<String>,
    pub collision: Collision,
    pub outline: Vec<DVec2>,
    /// sRGB.
    pub color: Option<[u8; 3]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TileShape {
    Full,
    Rising,
    Falling,
    LowerHalf,
    UpperHalf,
}

impl TileShape {
    pub fn outline(self) -> Vec<DVec2> {
        let points: &[[f64; 2]] = match self {
            Self::Full => &[],
            Self::Rising => &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]],
            Self::Falling => &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]],
            Self::LowerHalf => &[[0.0, 0.0], [1.0, 0.0], [1.0, 0.5], [0.0, 0.5]],
            Self::UpperHalf => &[[0.0, 0.5], [1.0, 0.5], [1.0, 1.0], [0.0, 1.0]],
        };
        points.iter().copied().map(DVec2::from).collect()
    }
}

impl OwnTiles {
    pub(super) fn read(&self, gallery: &mut Gallery) -> Result<(Arc<TileKinds>, Source)> {
        let tileset = self.tileset.as_deref().map(|path| gallery.map(path)).transpose()?;
        let mut kinds = tileset.map(|own| TileKinds::clone(&own.kinds)).unwrap_or_default();
        for (name, spec) in &self.kinds {
            let kind = spec
                .read(gallery, self.tile_px)
                .map_err(|error| error.within(format_args!("the tile `{name}`")))?;
            if let Some(other) = kinds.insert(Grid::id_named(name), TileKind { name: name.clone(), ..kind }) {
                return Err(Error::new(format!(
                    "the tiles `{name}` and `{}` would be saved as one",
                    other.name
                ))
                .remedy("rename one"));
            }
        }
        for (name, spec) in &self.kinds {
            let ids = spec.joins.iter().map(|own| kind_named(&kinds, own)).collect::<Result<_>>();
            let ids = ids.map_err(|error| error.within(format_args!("the tile `{name}`: `joins`")))?;
            if let Some(TileKind { choice: Choice::Joined(_, friends), .. }) =
                kinds.get_mut(&Grid::id_named(name))
            {
                *friends = ids;
            }
        }
        let mut source = Source::default();
        source.floor = self
            .floor
            .as_ref()
            .map(|(row, name)| kind_named(&kinds, name).map(|id| (*row, Cell(id))))
            .transpose()?;
        self.painting.iter().try_for_each(|path| self.paint(gallery, path, &mut source))?;
        Ok((Arc::new(kinds), source))
    }

    /// The image's bottom left pixel is the tile 0, 0.
    fn paint(&self, gallery: &mut Gallery, path: &str, source: &mut Source) -> Result<()> {
        let (image, hex) = (gallery.image(path, None)?, |[red, green, blue]: [u8; 3]| {
            format!("#{red:02x}{green:02x}{blue:02x}")
        });
        if image.pixels.len() > MAX_PAINTED_TILES {
            return Err(Error::new(format!("it has over {MAX_PAINTED_TILES} pixels"))
                .in_file(&image.name)
                .remedy("split it"));
        }
        source.painted = Some(UVec2::new(image.width, image.height).as_ivec2());
        let mut cells = rustc_hash::FxHashMap::default();
        for (name, color) in self.kinds.iter().filter_map(|(name, spec)| Some((name, spec.color?))) {
            if cells.insert(color, Cell(Grid::id_named(name))).is_some() {
                return Err(Error::new(format!(
                    "the tile `{name}` has the colour of another, {}",
                    hex(color)
                ))
                .remedy("give each its own"));
            }
        }
        for (index, &[red, green, blue, _]) in (0..).zip(&image.pixels).filter(|(_, pixel)| pixel[3] >= 128) {
            let (x, y, color) = (index % image.width, index / image.width, [red, green, blue]);
            let cell = cells.get(&color).ok_or_else(|| {
                let distance =
                    |own: [u8; 3]| (0..3).map(|at| u32::from(own[at].abs_diff(color[at]))).sum::<u32>();
                let nearest = self
                    .kinds
                    .iter()
                    .filter_map(|(name, spec)| Some((name, spec.color?)))
                    .min_by_key(|(_, own)| distance(*own));
                let hint = nearest
                    .map(|(name, own)| format!("; the nearest is `{name}`, {}", hex(own)))
                    .unwrap_or_default();
                Error::new(format!("the pixel at {x}, {y} is {}, which is no tile's `color`", hex(color)))
                    .in_file(&image.name)
                    .remedy(format!("give a tile that colour, or clear the pixel{hint}"))
            })?;
            source.set(IVec2::new(x as i32, (image.height - 1 - y) as i32), *cell);
        }
        Ok(())
    }
}

impl KindSpec {
    fn read(&self, gallery: &mut Gallery, tile_px: UVec2) -> Result<TileKind> {
        let outlines = Some(self.outline.clone()).filter(|own| !own.is_empty()).into_iter().collect();
        let kind = TileKind { collision: self.collision, outlines, ..TileKind::default() };
        let Some(path) = &self.image else { return Ok(kind) };
        let image = gallery.image(path, None)?;
        let all = Cut { cell_px: self.cut.cell_px.or(Some(tile_px)), ..self.cut }.frames(&image)?;
        if self.autotiles {
            let columns = all.iter().take_while(|own| own.corner.y == all[0].corner.y).count() as u32;
            let guide = self.guide.as_deref().map(|path| gallery.image(path, None)).transpose()?;
            let joins = read_guide(guide.as_deref(), UVec2::new(columns, all.len() as u32 / columns))
                .map_err(|error| error.in_file(&image.name))?;
            return Ok(TileKind { frames: all, choice: Choice::Joined(joins, Vec::new()), ..kind });
        }
        let frame = |number: &u32| {
            check_frame(*number, all.len())
                .map(|()| all[*number as usize].clone())
                .map_err(|error| error.in_file(&image.name))
        };
        let frames: Vec<_> = self
            .frames
            .iter()
            .chain(self.frames.is_empty().then_some(&0))
            .map(frame)
            .collect::<Result<_>>()?;
        let clip = self.frame_ms.and_then(|ms| Clip::new((0..frames.len() as u32).map(|frame| (frame, ms))));
        Ok(TileKind { frames, choice: clip.map_or(Choice::Varied, Choice::Animated), ..kind })
    }
}
