//! Shapes text, and keeps the glyphs that have been drawn in an atlas.

use std::rc::Rc;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, FaceInfo, Source};
use cosmic_text::{
    Attrs, Buffer, CacheKey, Command, Family, FontSystem, Metrics, Shaping, SwashCache, SwashContent,
    SwashImage,
};
use epaint_default_fonts::{HACK_REGULAR, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};
use etagere::{AtlasAllocator, size2};
use glam::Vec2;
use karst_assets::{Files, MAX_FONT_BYTES};
use karst_core::Text;
use karst_core::frame::{Change, FrameData};
use karst_core::material::Image;
use karst_core::ui::AtlasUpdate;
use karst_core::{Error, Result, caught};
use karst_script::widgets::Align;
use rustc_hash::FxHashMap;

use super::GLYPH_ATLAS;
use super::canvas::Rect;

const FIRST_SIDE: u32 = 512;
const MAX_SIDE: u32 = 4_096;
const MAX_TEXT_PX: f32 = 1_000.0;
pub const LINE_SPACING: f32 = 1.25;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Lettering {
    text: Text,
    font: Option<Text>,
    quarter_pixels: u32,
    /// Lines are broken to fit it.
    pub width_px: Option<u32>,
    pub align: Option<Align>,
}

impl Lettering {
    pub fn new(text: &str, font: Option<&Text>, size_px: f32) -> Self {
        let quarter_pixels = (size_px.clamp(1.0, MAX_TEXT_PX) * 4.0).round() as u32;
        Self {
            text: karst_core::text::shared(text),
            font: font.cloned(),
            quarter_pixels,
            width_px: None,
            align: None,
        }
    }
}

#[derive(Default)]
pub struct Shaped {
    pub size: Vec2,
    pub size_px: f32,
    pub glyphs: Vec<(CacheKey, Vec2)>,
    /// For text of one line: each byte before which a caret can stand, and how far along that is. Sorted.
    pub carets: Vec<(usize, f32)>,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    /// From its origin.
    pub place: Rect,
    pub uv: Rect,
    pub has_own_color: bool,
}

pub struct Fonts {
    system: FontSystem,
    rasteriser: SwashCache,
    /// By path; `None` is the built-in one.
    faces: FxHashMap<Option<Text>, FaceInfo>,
    has_installed_fonts: bool,
    /// Those used in this frame, and in the last.
    shaped: [FxHashMap<Lettering, Rc<Shaped>>; 2],
    atlas: Option<AtlasAllocator>,
    side: u32,
    is_full: bool,
    glyphs: FxHashMap<CacheKey, Option<Glyph>>,
}

pub fn check_font(files: &Files, path: &str) -> Result<()> {
    Fonts::new().face(files, &Some(karst_core::text::shared(path))).map(drop)
}

impl Fonts {
    pub fn new() -> Self {
        let mut database = Database::new();
        for font in [UBUNTU_LIGHT, HACK_REGULAR, NOTO_EMOJI_REGULAR] {
            database.load_font_source(Source::Binary(Arc::new(font)));
        }
        Self {
            faces: database.faces().take(1).map(|face| (None, face.clone())).collect(),
            system: FontSystem::new_with_locale_and_db("en-US".to_owned(), database),
            rasteriser: SwashCache::new(),
            has_installed_fonts: false,
            shaped: Default::default(),
            atlas: None,
            side: FIRST_SIDE,
            is_full: false,
            glyphs: FxHashMap::default(),
        }
    }

    pub fn reload(&mut self, files: &Files) {
        let mut new = Self::new();
        match self.faces.keys().try_for_each(|font| new.face(files, font).map(drop)) {
            Ok(()) => *self = new,
            Err(error) => tracing::error!("{error}"),
        }
    }

    pub fn begin_frame(&mut self) {
        self.shaped.swap(0, 1);
        self.shaped[0].clear();
        if std::mem::take(&mut self.is_full) {
            (self.atlas, self.side) = (None, (2 * self.side).min(MAX_SIDE));
        }
    }

    /// Whether glyphs were left out of this frame that the next would have room for.
    pub fn must_grow(&self) -> bool {
        self.is_full && self.side < MAX_SIDE
    }

    /// Makes an empty atlas if there is none. Its first texels are white, for plain shapes.
    pub fn prepare(&mut self, frame: &mut FrameData) {
        if self.atlas.is_none() {
            let side = self.side;
            self.glyphs.clear();
            self.atlas.insert(AtlasAllocator::new(size2(side as i32, side as i32))).allocate(size2(4, 4));
            upload(frame, None, side, vec![[0; 4]; (side * side) as usize]);
            upload(frame, Some([0, 0]), 3, vec![[255; 4]; 9]);
        }
    }

    pub fn shape(&mut self, files: &Files, lettering: &Lettering) -> Result<Rc<Shaped>> {
        if let Some(shaped) = self.shaped[0].get(lettering) {
            return Ok(Rc::clone(shaped));
        }
        let shaped = match self.shaped[1].remove(lettering) {
            Some(shaped) => shaped,
            None => Rc::new(self.shape_anew(files, lettering)?),
        };
        self.shaped[0].insert(lettering.clone(), Rc::clone(&shaped));
        Ok(shaped)
    }

    fn face(&mut self, files: &Files, font: &Option<Text>) -> Result<FaceInfo> {
        if let Some(path) = font.as_ref().filter(|_| !self.faces.contains_key(font)) {
            let database = self.system.db_mut();
            let first = database
                .load_font_source(Source::Binary(Arc::new(files.read(path, MAX_FONT_BYTES)?)))
                .first()
                .copied();
            let error = || {
                Error::new("not a TTF or OTF font")
                    .in_file(files.display(path))
                    .remedy("save it in one of those formats")
            };
            let mut face = first.and_then(|id| database.face(id)).cloned().ok_or_else(error)?;
            // Under its path, so that no installed font of the same name is taken for it.
            database.remove_face(face.id);
            face.families.iter_mut().for_each(|(name, _)| *name = path.to_string());
            face.id = database.push_face_info(face.clone());
            self.system.get_font(face.id, face.weight).ok_or_else(error)?;
            self.faces.insert(font.clone(), face);
        }
        Ok(self.faces[font].clone())
    }

    fn shape_anew(&mut self, files: &Files, lettering: &Lettering) -> Result<Shaped> {
        let (face, size_px) = (self.face(files, &lettering.font)?, lettering.quarter_pixels as f32 / 4.0);
        let family = Family::Name(face.families.first().map_or("", |(name, _)| name));
        let attributes =
            Attrs::new().family(family).weight(face.weight).style(face.style).stretch(face.stretch);
        let align = lettering.align.map(|align| match align {
            Align::Start => cosmic_text::Align::Left,
            Align::Center => cosmic_text::Align::Center,
            Align::End => cosmic_text::Align::Right,
            Align::Fill => cosmic_text::Align::Justified,
        });
        let line_px = (size_px * LINE_SPACING).ceil();
        let mut buffer = Buffer::new_empty(Metrics::new(size_px, line_px));
        buffer.set_size(lettering.width_px.map(|width| width as f32), None);
        buffer.set_text(&lettering.text, &attributes, Shaping::Advanced, align);
        caught(|| buffer.shape_until_scroll(&mut self.system, false)).ok_or_else(|| {
            let file =
                lettering.font.as_ref().map_or("the built-in font".to_owned(), |own| files.display(own));
            Error::new("this font is damaged").in_file(file).remedy("export it again, or use another")
        })?;

        let mut shaped = Shaped { size: Vec2::new(0.0, line_px), size_px, ..Shaped::default() };
        let mut end_px = 0.0;
        for line in buffer.layout_runs() {
            shaped.size = shaped.size.max(Vec2::new(line.line_w, line.line_top + line.line_height).ceil());
            for glyph in line.glyphs {
                let placed = glyph.physical((0.0, line.line_y.round()), 1.0);
                shaped.glyphs.push((placed.cache_key, Vec2::new(placed.x as f32, placed.y as f32)));
                let [before, after] = if glyph.level.is_rtl() {
                    [glyph.x + glyph.w, glyph.x]
                } else {
                    [glyph.x, glyph.x + glyph.w]
                };
                shaped.carets.push((glyph.start, before));
                end_px = if glyph.end == lettering.text.len() { after } else { end_px };
            }
        }
        shaped.carets.push((lettering.text.len(), end_px));
        shaped.carets.sort_by_key(|(byte, _)| *byte);
        shaped.carets.dedup_by_key(|(byte, _)| *byte);
        // Listing the machine's fonts is slow, so it waits for a letter that the game's own lack.
        if shaped.glyphs.iter().any(|(key, _)| key.glyph_id == 0)
            && !std::mem::replace(&mut self.has_installed_fonts, true)
        {
            self.system.db_mut().load_system_fonts();
            return self.shape_anew(files, lettering);
        }
        Ok(shaped)
    }

    /// All of a text as one image, in white.
    pub fn picture(&mut self, files: &Files, mut lettering: Lettering) -> Result<Image> {
        if lettering.width_px.is_none() {
            lettering.width_px = Some(
                self.shape_anew(files, &Lettering { align: None, ..lettering.clone() })?.size.x as u32 + 1,
            );
        }
        let shaped = self.shape_anew(files, &lettering)?;
        let [width, height] =
            [lettering.width_px.unwrap_or(1), shaped.size.y as u32].map(|side| side.clamp(1, MAX_SIDE));
        let mut pixels = vec![[255u8, 255, 255, 0]; (width * height) as usize];
        for (key, origin) in &shaped.glyphs {
            let Some(image) = self.rasterised(*key) else { continue };
            let (placement, channels) =
                (image.placement, if image.content == SwashContent::Mask { 1 } else { 4 });
            for (index, own) in (0..).zip(image.data.chunks_exact(channels)) {
                let x = origin.x as i32 + placement.left + index % placement.width as i32;
                let y = origin.y as i32 - placement.top + index / placement.width as i32;
                if (0..width as i32).contains(&x) && (0..height as i32).contains(&y) {
                    let pixel = &mut pixels[(y as u32 * width + x as u32) as usize];
                    *pixel = own.try_into().unwrap_or([
                        255,
                        255,
                        255,
                        pixel[3].saturating_add(strengthened(own[0])),
                    ]);
                }
            }
        }
        Ok(Image { name: "text".to_owned(), width, height, pixels })
    }

    /// A damaged font's outline can be of any size, and would take memory to match.
    fn rasterised(&mut self, key: CacheKey) -> Option<SwashImage> {
        let fits = |command: &Command| {
            let points = match *command {
                Command::MoveTo(to) | Command::LineTo(to) => [to; 3],
                Command::QuadTo(control, to) => [control, to, to],
                Command::CurveTo(first, second, to) => [first, second, to],
                Command::Close => return true,
            };
            points.iter().all(|own| own.x.abs().max(own.y.abs()) < MAX_SIDE as f32)
        };
        let image = caught(|| {
            let outline = self.rasteriser.get_outline_commands_uncached(&mut self.system, key);
            outline
                .iter()
                .flatten()
                .all(fits)
                .then(|| self.rasteriser.get_image_uncached(&mut self.system, key))?
        });
        image.flatten()
    }

    /// `None` for one with no pixels, or no room.
    pub fn glyph(&mut self, frame: &mut FrameData, key: CacheKey) -> Option<Glyph> {
        if let Some(known) = self.glyphs.get(&key) {
            return *known;
        }
        self.glyphs.insert(key, None);
        let image = self.rasterised(key).filter(|image| !image.data.is_empty())?;
        let (width, height) = (image.placement.width, image.placement.height);
        let room = self.atlas.as_mut()?.allocate(size2(width as i32 + 1, height as i32 + 1));
        self.is_full |= room.is_none();
        let corner = room?.rectangle.min.to_array().map(|place| place as u32);
        let has_own_color = image.content != SwashContent::Mask;

        let pixels = if has_own_color {
            image.data.as_chunks().0.iter().map(|pixel| super::pictures::premultiplied(*pixel)).collect()
        } else {
            image.data.iter().map(|coverage| [strengthened(*coverage); 4]).collect()
        };
        upload(frame, Some(corner), width, pixels);
        let (size, side) = (Vec2::new(width as f32, height as f32), self.side as f32);
        let place = Rect::at(Vec2::new(image.placement.left as f32, -image.placement.top as f32), size);
        let glyph = Glyph {
            place,
            uv: Rect::at(Vec2::from(corner.map(|place| place as f32)) / side, size / side),
            has_own_color,
        };
        self.glyphs.insert(key, Some(glyph));
        Some(glyph)
    }
}

/// Blending in sRGB thins light text, which is most of a game's.
fn strengthened(coverage: u8) -> u8 {
    ((f32::from(coverage) / 255.0).powf(0.7) * 255.0).round() as u8
}

fn upload(frame: &mut FrameData, corner: Option<[u32; 2]>, width: u32, pixels: Vec<[u8; 4]>) {
    let image = Image { name: "glyphs".to_owned(), width, height: pixels.len() as u32 / width, pixels };
    frame.changes.push(Change::UpdateAtlas(AtlasUpdate { atlas: GLYPH_ATLAS, corner, image }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_font_is_drawn_or_refused() {
        let whole = include_bytes!("../../../../games/hopper/assets/pixels.ttf");
        let head = whole.windows(4).position(|own| own == b"head").unwrap();
        let units_per_em = u32::from_be_bytes(*whole[head + 8..].first_chunk().unwrap()) as usize + 18;
        let mut random = karst_core::random::Random::keyed(&[1]);
        for round in 0..60 {
            let mut bytes = whole.to_vec();
            if round < 3 {
                bytes[units_per_em..][..2].copy_from_slice(&[0, round]);
            } else {
                (0..8).for_each(|_| bytes[random.below(2_000) as usize] = random.below(256) as u8);
            }
            let files = Files::embedded("game", Vec::new()).and("a.ttf", bytes);
            let drawn = Fonts::new().picture(&files, Lettering::new("Karst", Some(&"a.ttf".into()), 200.0));
            assert!(
                drawn.is_ok() || drawn.is_err_and(|error| error.file.is_some() && error.remedy.is_some())
            );
        }
    }
}
