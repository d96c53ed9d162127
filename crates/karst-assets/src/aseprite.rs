//! The JSON that Aseprite writes beside a sprite sheet, in its hash or its array form.

use std::sync::Arc;

use glam::UVec2;
use karst_core::material::Image;
use karst_core::sheet::{Clip, Frame, Sheet};
use karst_core::{Error, Result};
use serde::Deserialize;
use serde::de::{MapAccess, SeqAccess, Visitor};

use crate::text::excerpt;
use crate::{Gallery, limits};

const DIRECTIONS: [&str; 4] = ["forward", "reverse", "pingpong", "pingpong_reverse"];
const EXPORT: &str = "export it again with File > Export Sprite Sheet, and JSON Data ticked";

#[derive(Deserialize)]
struct Written {
    #[serde(deserialize_with = "in_order")]
    frames: Vec<WrittenFrame>,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenFrame {
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rect>,
    source_size: Option<Rect>,
    duration: Option<u32>,
}

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(default)]
struct Rect {
    x: u32,
    y: u32,
    w: u32,
    h: u32,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<Tag>,
    layers: Vec<Layer>,
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    /// A count, written as text.
    repeat: Option<serde_json::Value>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Layer {
    cels: Vec<Cel>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Cel {
    frame: u32,
    data: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Slice {
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct SliceKey {
    bounds: Rect,
    center: Option<Rect>,
}

/// The hash form's order is that of the file, not of its keys.
fn in_order<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Vec<WrittenFrame>, D::Error> {
    struct Frames;
    impl<'de> Visitor<'de> for Frames {
        type Value = Vec<WrittenFrame>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| items.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| items.next_entry::<String, _>().transpose())
                .map(|entry| entry.map(|(_, frame)| frame))
                .collect()
        }
    }
    source.deserialize_any(Frames)
}

pub(crate) fn read(gallery: &mut Gallery, path: &str, text: &str) -> Result<Sheet> {
    let Written { frames, meta } = serde_json::from_str(text).map_err(|error| {
        Error::new(format!("it is not a sheet's JSON: {error}")).at_line(error.line()).remedy(EXPORT)
    })?;
    limits::FRAMES.check(frames.len())?;
    // Each of these becomes an image of its own.
    let turned =
        frames.iter().filter(|own| own.rotated).map(|own| own.frame.w as usize * own.frame.h as usize);
    limits::PIXELS.check(turned.fold(0, usize::saturating_add))?;
    let beside = format!(
        "{}.png",
        crate::files::paths::file_name(path).rsplit_once('.').map_or(path, |(stem, _)| stem)
    );
    let image = gallery.image_from(path, meta.image.as_deref().unwrap_or(&beside), None)?;
    let frame = |(index, written): (usize, &WrittenFrame)| {
        let error =
            || Error::new(format!("frame {} lies outside `{}`", index + 1, image.name)).remedy(EXPORT);
        written.cut(&image).ok_or_else(error)
    };
    let mut sheet =
        Sheet { frames: frames.iter().enumerate().map(frame).collect::<Result<_>>()?, ..Sheet::default() };
    let last =
        frames.len().checked_sub(1).ok_or_else(|| Error::new("it has no frames").remedy(EXPORT))? as u32;
    let all = Tag { name: "all".to_owned(), from: 0, to: last, direction: String::new(), repeat: None };
    let events: Vec<&Cel> =
        meta.layers.iter().flat_map(|layer| &layer.cels).filter(|cel| !cel.data.is_empty()).collect();
    let budget = limits::Budget::new(limits::CLIP_STEPS);
    for tag in meta.frame_tags.iter().chain((meta.frame_tags.is_empty() && last > 0).then_some(&all)) {
        if tag.from > tag.to || tag.to > last {
            return Err(Error::new(format!(
                "the tag `{}` has frames that the sheet lacks",
                excerpt(&tag.name)
            ))
            .remedy(EXPORT));
        }
        if !DIRECTIONS.contains(&&*tag.direction) && !tag.direction.is_empty() {
            return Err(Error::unknown("direction", &excerpt(&tag.direction), DIRECTIONS));
        }
        let (order, repeats) = (tag.order(), tag.repeats());
        budget.spend(order.len().saturating_mul(repeats.max(1)))?;
        // There and back are each one play.
        let steps = 1 + (tag.to - tag.from) as usize * repeats;
        let is_counted = repeats > 0 && tag.direction.starts_with("pingpong");
        let order: Vec<u32> = order
            .iter()
            .copied()
            .cycle()
            .take(if is_counted { steps } else { order.len() * repeats.max(1) })
            .collect();
        let steps = order.iter().map(|frame| (*frame, frames[*frame as usize].duration.unwrap_or(100)));
        let mut clip = Clip::new(steps).expect("a tag has a frame");
        clip.plays_once = repeats > 0;
        for cel in &events {
            budget.spend(order.len())?;
            let steps = order.iter().enumerate().filter(|(_, frame)| **frame == cel.frame);
            clip.events.extend(steps.map(|(step, _)| (step, cel.data.clone())));
        }
        sheet.clips.insert(tag.name.clone(), clip);
    }
    let whole = sheet.frames[0].whole;
    sheet.slice_px =
        meta.slices.iter().flat_map(|slice| slice.keys.first()).find_map(|SliceKey { bounds, center }| {
            let Rect { x, y, w, h } = (*center)?;
            let (left, top) = (bounds.x.checked_add(x)?, bounds.y.checked_add(y)?);
            Some([
                left,
                top,
                whole.x.checked_sub(left.checked_add(w)?)?,
                whole.y.checked_sub(top.checked_add(h)?)?,
            ])
        });
    Ok(sheet)
}

impl WrittenFrame {
    fn cut(&self, image: &Arc<Image>) -> Option<Frame> {
        let (corner, size) = (UVec2::new(self.frame.x, self.frame.y), UVec2::new(self.frame.w, self.frame.h));
        let mut frame =
            Frame::of(image, corner, if self.rotated { UVec2::new(size.y, size.x) } else { size })
                .checked()?;
        // Packers that write this format may lay a frame on its side.
        if self.rotated {
            let pixel = |index: u32| {
                image.pixels[((corner.y + index % size.x) * image.width + corner.x + size.y
                    - 1
                    - index / size.x) as usize]
            };
            let pixels = (0..size.element_product()).map(pixel).collect();
            frame = Frame::whole(&Arc::new(Image {
                name: image.name.clone(),
                width: size.x,
                height: size.y,
                pixels,
            }));
        }
        let inset = self.sprite_source_size.map_or(UVec2::ZERO, |own| UVec2::new(own.x, own.y));
        let whole =
            self.source_size.map_or(size, |own| UVec2::new(own.w, own.h)).max(inset.saturating_add(size));
        (whole.max_element() <= 1 << 16).then_some(Frame { inset, whole, ..frame })
    }
}

impl Tag {
    fn order(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (self.from..=self.to).collect();
        if self.direction.ends_with("reverse") {
            order.reverse();
        }
        let back =
            order.iter().skip(1).rev().skip(1).copied().filter(|_| self.direction.starts_with("pingpong"));
        order.iter().copied().chain(back).collect()
    }

    /// 0 is for ever.
    fn repeats(&self) -> usize {
        self.repeat.as_ref().and_then(|own| own.as_u64().or_else(|| own.as_str()?.parse().ok())).unwrap_or(0)
            as usize
    }
}
