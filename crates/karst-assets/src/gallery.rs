//! A game's 2D files, each read once: images, sheets and Tiled's maps and tilesets.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use karst_core::material::Image;
use karst_core::sheet::{Choice, Clip, Frame, Sheet};
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::files::{References, as_cause, paths};
use crate::tiled::{self, TiledMap};
use crate::{Files, Stamps, aseprite, limits, load_image};

/// The clip of a tile that is animated.
pub const TILE_CLIP: &str = "tile";

/// How a file becomes a sheet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct SheetSource {
    /// An image, Aseprite's JSON, or with `tile` one of Tiled's files.
    pub path: String,
    pub tile: Option<String>,
    pub cut: Cut,
    /// An sRGB colour that is made clear.
    pub clear: Option<[u8; 3]>,
    pub slice_px: Option<[u32; 4]>,
    pub clips: BTreeMap<String, ClipSource>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Cut {
    /// Columns and rows.
    pub counts: Option<UVec2>,
    pub cell_px: Option<UVec2>,
    pub margin_px: u32,
    pub spacing_px: u32,
}

/// One with no frames adds to the clip that the file has. All is counted from 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct ClipSource {
    pub frames: Vec<u32>,
    pub frame_ms: u32,
    pub loops: Option<bool>,
    pub events: Vec<(usize, String)>,
}

pub struct Gallery {
    pub(crate) files: Files,
    stamps: Stamps,
    images: FxHashMap<(String, Option<[u8; 3]>), Arc<Image>>,
    sheets: FxHashMap<SheetSource, Arc<Sheet>>,
    maps: FxHashMap<String, Arc<TiledMap>>,
    pixels: usize,
}

impl Gallery {
    pub fn new(files: &Files) -> Self {
        Self::noting(files, Stamps::default())
    }

    pub fn noting(files: &Files, stamps: Stamps) -> Self {
        let (images, sheets, maps) = Default::default();
        Self { files: files.noting(&stamps), stamps, images, sheets, maps, pixels: 0 }
    }

    /// Forgets everything if any of its files has been saved, and returns whether it did.
    pub fn forget_changed(&mut self) -> bool {
        let has_changed = self.stamps.take_changed(&self.files);
        if has_changed {
            (self.images, self.sheets, self.maps, self.pixels) = Default::default();
        }
        has_changed
    }

    pub fn image(&mut self, path: &str, clear: Option<[u8; 3]>) -> Result<Arc<Image>> {
        let key = (path.to_owned(), clear);
        if let Some(image) = self.images.get(&key) {
            return Ok(Arc::clone(image));
        }
        let mut image = load_image(&self.files, path)?;
        limits::PIXELS.check(self.pixels + image.pixels.len()).map_err(|error| error.in_file(&image.name))?;
        self.pixels += image.pixels.len();
        if let Some(clear) = clear {
            image.pixels.iter_mut().filter(|pixel| pixel[..3] == clear).for_each(|pixel| pixel[3] = 0);
        }
        Ok(Arc::clone(self.images.entry(key).or_insert(Arc::new(image))))
    }

    /// The path of what the file at `from` calls `written`.
    pub(crate) fn find_from(&self, from: &str, written: &str) -> Result<String> {
        let path = References::new(&self.files, from).find(paths::folder_of(from), written)?;
        self.files.find(&path).map_err(as_cause)
    }

    pub(crate) fn image_from(
        &mut self,
        from: &str,
        written: &str,
        clear: Option<[u8; 3]>,
    ) -> Result<Arc<Image>> {
        self.image(&self.find_from(from, written)?, clear).map_err(as_cause)
    }

    /// A tileset is read as a map that has only that.
    pub fn map(&mut self, path: &str) -> Result<Arc<TiledMap>> {
        if !self.maps.contains_key(path) {
            let map = tiled::read(self, path).map_err(|error| error.in_file(self.files.display(path)))?;
            map.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
            self.maps.insert(path.to_owned(), Arc::new(map));
        }
        Ok(Arc::clone(&self.maps[path]))
    }

    pub fn sheet(&mut self, source: &SheetSource) -> Result<Arc<Sheet>> {
        if let Some(sheet) = self.sheets.get(source) {
            return Ok(Arc::clone(sheet));
        }
        let sheet = Arc::new(
            self.read_sheet(source).map_err(|error| error.in_file(self.files.display(&source.path)))?,
        );
        // They are only views of images, and whoever uses one holds it.
        if self.sheets.len() >= limits::SHEETS_KEPT {
            self.sheets.clear();
        }
        self.sheets.insert(source.clone(), Arc::clone(&sheet));
        Ok(sheet)
    }

    /// One that `sheet` has just given.
    pub fn known_sheet(&self, source: &SheetSource) -> Option<&Arc<Sheet>> {
        self.sheets.get(source)
    }

    fn read_sheet(&mut self, source: &SheetSource) -> Result<Sheet> {
        let path = &source.path;
        let mut sheet = match (&source.tile, &*paths::extension(path)) {
            (Some(tile), _) => self.tile_sheet(path, tile)?,
            (None, "json") => {
                aseprite::read(self, path, &self.files.read_text(path, limits::SHEET_FILE_BYTES)?)?
            }
            (None, "ase" | "aseprite") => {
                return Err(Error::new("Aseprite's own files are not read")
                    .remedy("export a sprite sheet with JSON data, and name the `.json`"));
            }
            _ => Sheet { frames: source.cut.frames(&self.image(path, source.clear)?)?, ..Sheet::default() },
        };
        for (name, clip) in &source.clips {
            let clip =
                clip.clip(name, &sheet).map_err(|error| error.within(format_args!("the clip `{name}`")))?;
            sheet.clips.insert(name.clone(), clip);
        }
        sheet.slice_px = source.slice_px.or(sheet.slice_px);
        let leaves_a_middle = |[left, top, right, bottom]: [u32; 4]| {
            let borders = UVec2::new(left.saturating_add(right), top.saturating_add(bottom));
            sheet.frames.iter().all(|frame| frame.whole.cmpgt(borders).all())
        };
        if !sheet.slice_px.is_none_or(leaves_a_middle) {
            return Err(Error::new("its slices leave no middle to stretch").remedy("make them narrower"));
        }
        Ok(sheet)
    }

    fn tile_sheet(&mut self, path: &str, tile: &str) -> Result<Sheet> {
        let map = self.map(path)?;
        let kind = tiled::kind_named(&map.kinds, tile).map(|id| &map.kinds[&id])?;
        let clip = if let Choice::Animated(clip) = &kind.choice {
            Some((TILE_CLIP.to_owned(), clip.clone()))
        } else {
            None
        };
        Ok(Sheet { frames: kind.frames.clone(), clips: clip.into_iter().collect(), slice_px: None })
    }
}

impl Cut {
    pub fn frames(self, image: &Arc<Image>) -> Result<Vec<Frame>> {
        let Self { counts, cell_px, margin_px, spacing_px } = self;
        let (size, counts) = (UVec2::new(image.width, image.height), counts.unwrap_or(UVec2::ONE));
        if counts.min_element() == 0 {
            let error = Error::new("it cannot be cut into no columns or no rows").in_file(&image.name);
            return Err(error.remedy("use at least one of each"));
        }
        let room = size.saturating_sub(
            ((counts - 1).saturating_mul(UVec2::splat(spacing_px)))
                .saturating_add(UVec2::splat(margin_px.saturating_mul(2))),
        );
        let cell = cell_px.unwrap_or(room / counts);
        let frames = Frame::grid(image, cell, margin_px, spacing_px);
        limits::FRAMES.check(frames.len())?;
        if frames.len() == 0 || cell.min_element() == 0 || (cell_px.is_none() && room % counts != UVec2::ZERO)
        {
            let cells = cell_px.map_or(format!("{} columns and {} rows", counts.x, counts.y), |own| {
                format!("cells of {} × {}", own.x, own.y)
            });
            return Err(Error::new(format!("its {} × {} pixels cannot be cut into {cells}", size.x, size.y))
                .in_file(&image.name)
                .remedy("check those, and its margin and spacing"));
        }
        Ok(frames.collect())
    }
}

impl ClipSource {
    fn clip(&self, name: &str, sheet: &Sheet) -> Result<Clip> {
        self.frames.iter().try_for_each(|frame| check_frame(*frame, sheet.frames.len()))?;
        let own = Clip::new(self.frames.iter().map(|frame| (*frame, self.frame_ms)))
            .or_else(|| sheet.clips.get(name).cloned());
        let mut clip = own.ok_or_else(|| {
            Error::new("it has no frames, and the file has no such tag").remedy("give it `frames`")
        })?;
        self.events.iter().try_for_each(|(step, _)| check_frame(*step as u32, clip.frames().len()))?;
        clip.events.extend(self.events.iter().cloned());
        clip.plays_once = self.loops.map_or(clip.plays_once, |loops| !loops);
        Ok(clip)
    }
}

/// `frame` is counted from 0, and the message counts from 1.
pub fn check_frame(frame: u32, count: usize) -> Result<()> {
    let error = || {
        Error::new(format!("there is no frame {}", u64::from(frame) + 1)).remedy(format!("use 1 to {count}"))
    };
    ((frame as usize) < count).then_some(()).ok_or_else(error)
}
