//! Sprites, text and polygons, as scripts describe them.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use karst_assets::{ClipSource, Cut, SheetSource};
use karst_core::{Error, Result};
use karst_sim::flat::{Art, Lettering, Sprite};
use karst_sim::{Form, World};

use super::values::{Bytes, Gap, Named, Order, Ordinal, Pixels, Share, or_text};
use crate::convert::{Distance, Fraction, Length, Position};
use crate::declare::options;

const MAX_POINTS: usize = 4_096;
const MAX_TEXT_BYTES: usize = 4_096;
pub const FRAME_MS: u32 = 100;

options! {
    struct SpriteOptions {
        /// An image, Aseprite's JSON, or with `tile` a Tiled map or tileset, as a path from the game's folder.
        image: String,
        /// A tile of that file, such as `"items:4"`, or its class.
        tile: Option<String>,
        /// Cuts an image into frames, with `rows`. Each is 1 by default.
        columns: Option<Ordinal>,
        /// See `columns`.
        rows: Option<Ordinal>,
        /// Instead of those: the size of a frame.
        cell_px: Option<Pixels>,
        /// Round all the frames.
        margin_px: Option<Gap>,
        /// Between them.
        spacing_px: Option<Gap>,
        /// A colour that is made clear.
        transparent_color: Option<Bytes>,
        /// Makes it a nine-slice, whose borders keep their size: one number for all, or left, top, right and bottom.
        slice_px: Option<Vec<Gap>>,
        /// By name. Aseprite's tags are clips already, and these add to them.
        clips: Option<Named<ClipOptions>>,
        /// The one to play from the start.
        clip: Option<String>,
        /// Counted from 1 along the rows.
        frame: Option<Ordinal>,
        /// Goes on for ever to the left and right, as a backdrop does.
        repeats_x: Option<bool>,
        /// The same, up and down.
        repeats_y: Option<bool>,
    }
}

options! {
    struct ClipOptions {
        /// Counted from 1. Without them it is Aseprite's tag of this name.
        frames: Option<Vec<Ordinal>>,
        /// For each of `frames`. 0.1 by default.
        frame_s: Option<Length>,
        /// `true` by default, unless Aseprite's tag has a number of repeats.
        loops: Option<bool>,
        /// By the event's name: the places in the clip, counted from 1, at whose start it is sent to the entity.
        events: Option<Named<Vec<Ordinal>>>,
    }
}

options! {
    struct TextOptions {
        /// What it says.
        text: String,
        /// The height of its letters. 0.75 by default.
        size_m: Option<Length>,
        /// A TTF or OTF file.
        font: Option<String>,
        /// Lines are broken to fit it.
        width_m: Option<Length>,
    }
}

or_text!(Picture(SpriteOptions));
or_text!(Words(TextOptions));

pub fn milliseconds(seconds: f64) -> u32 {
    (seconds * 1e3).round().max(1.0) as u32
}

impl Picture {
    /// And gives `sprite` what is its own.
    pub fn source(self, world: &mut World, sprite: &mut Sprite) -> Result<SheetSource> {
        let (source, clip, frame) = match self {
            Self::Text(path) => (SheetSource { path, ..SheetSource::default() }, None, None),
            Self::Table(mut own) => {
                sprite.repeats = [own.repeats_x, own.repeats_y].map(|own| own.unwrap_or(false));
                let (clip, frame) = (own.clip.take(), own.frame);
                (own.source()?, clip, frame)
            }
        };
        (sprite.sheet, sprite.frame, sprite.clip, sprite.is_hard) =
            (Some(world.gallery.sheet(&source)?), 0, None, source.tile.is_some());
        frame.into_iter().try_for_each(|frame| sprite.show_frame(frame.0))?;
        clip.into_iter().try_for_each(|clip| sprite.play(clip.into(), 1.0, None, false))?;
        Ok(source)
    }
}

impl SpriteOptions {
    fn source(self) -> Result<SheetSource> {
        let slices: Option<Vec<u32>> = self.slice_px.map(|all| all.iter().map(|own| own.0).collect());
        let slice_px =
            slices.map(|all| all.repeat(if all.len() == 1 { 4 } else { 1 }).try_into()).transpose();
        let clip = |(name, own): (String, ClipOptions)| {
            let events =
                own.events.into_iter().flat_map(|all| all.0).flat_map(|(name, steps)| {
                    steps.into_iter().map(move |step| (step.0 as usize, name.clone()))
                });
            let frames = own.frames.into_iter().flatten().map(|frame| frame.0).collect();
            (
                name,
                ClipSource {
                    frames,
                    frame_ms: own.frame_s.map_or(FRAME_MS, |own| milliseconds(own.0)),
                    loops: own.loops,
                    events: events.collect(),
                },
            )
        };
        let counts = self
            .columns
            .or(self.rows)
            .map(|_| UVec2::from([self.columns, self.rows].map(|own| own.map_or(1, |own| own.0 + 1))));
        Ok(SheetSource {
            path: self.image,
            tile: self.tile,
            cut: Cut { counts, ..cut(self.cell_px, self.margin_px, self.spacing_px) },
            clear: self.transparent_color.map(|own| own.0),
            slice_px: slice_px.map_err(|_| {
                Error::new("`slice_px` needs one number or four").remedy("write it like `{ 8 }`")
            })?,
            clips: self.clips.into_iter().flat_map(|all| all.0).map(clip).collect(),
        })
    }
}

pub fn cut(cell_px: Option<Pixels>, margin_px: Option<Gap>, spacing_px: Option<Gap>) -> Cut {
    let [margin_px, spacing_px] = [margin_px, spacing_px].map(|own| own.map_or(0, |own| own.0));
    Cut { counts: None, cell_px: cell_px.map(|own| own.0), margin_px, spacing_px }
}

pub fn checked_text(text: &str) -> Result<Arc<str>> {
    let error = || Error::new(format!("the text is longer than {MAX_TEXT_BYTES} bytes")).remedy("split it");
    (text.len() <= MAX_TEXT_BYTES).then(|| text.into()).ok_or_else(error)
}

/// What `world.spawn` and `canvas.draw` both say of a look.
pub struct Looks {
    pub sprite: Option<Picture>,
    pub polygon: Option<Vec<Vec3>>,
    pub text: Option<Words>,
    pub order: Option<Order>,
    pub opacity: Option<Fraction>,
    pub flips: [Option<bool>; 2],
    pub pivot: Option<Share>,
    pub parallax: Option<Share>,
    pub parallax_origin: Option<Position>,
    pub lit: Option<bool>,
    pub adds: Option<bool>,
    pub outline_m: Option<Distance>,
    pub corner_m: Option<Distance>,
}

/// Takes them out of a table of options.
macro_rules! looks_of {
    ($own:expr) => {
        $crate::api::flat::art::Looks {
            sprite: $own.sprite.take(),
            polygon: $own.polygon.take(),
            text: $own.text.take(),
            order: $own.order,
            opacity: $own.opacity.take(),
            flips: [$own.flip_x, $own.flip_y],
            pivot: $own.pivot,
            parallax: $own.parallax,
            parallax_origin: $own.parallax_origin.take(),
            lit: $own.lit,
            adds: $own.adds,
            outline_m: $own.outline_m.take(),
            corner_m: $own.corner_m.take(),
        }
    };
}
pub(crate) use looks_of;

impl Looks {
    pub fn arts(&self) -> usize {
        usize::from(self.sprite.is_some())
            + usize::from(self.polygon.is_some())
            + usize::from(self.text.is_some())
    }

    pub fn is_given(&self) -> bool {
        self.arts() > 0
            || !matches!(
                self,
                Self {
                    order: None,
                    opacity: None,
                    flips: [None, None],
                    pivot: None,
                    parallax: None,
                    lit: None,
                    adds: None,
                    outline_m: None,
                    corner_m: None,
                    ..
                }
            )
    }

    /// One that `stands` has its pivot at its feet.
    pub fn read(self, world: &mut World, stands: bool) -> Result<(Option<Form>, Sprite)> {
        let mut sprite = Sprite {
            flips: self.flips.map(|own| own.unwrap_or(false)),
            order: self.order.map_or(0.0, |own| own.0),
            opacity: self.opacity.map_or(1.0, |own| own.0 as f32),
            pivot: self.pivot.map_or(Vec2::new(0.5, if stands { 0.0 } else { 0.5 }), |own| own.0),
            parallax: self.parallax.map_or(Vec2::ONE, |own| own.0),
            parallax_origin: self.parallax_origin.map(|own| own.0.xy()).unwrap_or_default(),
            is_lit: self.lit.unwrap_or(self.adds != Some(true)),
            adds: self.adds.unwrap_or(false),
            outline_m: self.outline_m.map_or(0.0, |own| own.0 as f32),
            corner_m: self.corner_m.map_or(0.0, |own| own.0 as f32),
            ..Sprite::default()
        };
        let art = match (self.sprite, self.polygon, self.text) {
            (Some(picture), ..) => Some(Art::Sheet(
                picture.source(world, &mut sprite).map_err(|error| error.within("`sprite`"))?,
            )),
            (_, Some(points), _) => Some(Art::Polygon(polygon(&points)?)),
            (.., Some(words)) => {
                let (text, size_m, font, width_m) = match words {
                    Words::Text(text) => (text, None, None, None),
                    Words::Table(own) => (own.text, own.size_m, own.font, own.width_m),
                };
                sprite.text = Some(checked_text(&text)?);
                Some(Art::Text(Lettering {
                    font,
                    size_m: size_m.map_or(0.75, |own| own.0 as f32),
                    width_m: width_m.map(|own| own.0 as f32),
                }))
            }
            _ => None,
        };
        Ok((art.map(|art| Form::Flat(Arc::new(art))), sprite))
    }
}

pub fn polygon(points: &[Vec3]) -> Result<Vec<Vec2>> {
    let error = || {
        Error::new(format!("a polygon has {} points", points.len()))
            .remedy(format!("give it from 3 to {MAX_POINTS}, each within 100 km"))
    };
    let is_sound =
        (3..=MAX_POINTS).contains(&points.len()) && points.iter().all(|own| own.abs().max_element() <= 1e5);
    is_sound.then(|| points.iter().map(|own| own.xy()).collect()).ok_or_else(error)
}
