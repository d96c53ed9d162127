//! A tileset: one image cut into cells, or a collection of images.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use karst_core::material::Image;
use karst_core::sheet::{Choice, Clip, Collision, Frame, TileKind};
use karst_core::{Error, Result};

use super::objects::outline;
use super::tree::Node;
use crate::text::excerpt;
use crate::{Gallery, limits};

const ALIGNMENTS: [&str; 9] =
    ["bottomleft", "bottom", "bottomright", "left", "center", "right", "topleft", "top", "topright"];

pub struct Tileset {
    pub name: String,
    pub tile_px: UVec2,
    /// The point of a tile that an object's place is that of, in shares from the bottom left.
    pub anchor: DVec2,
    /// By their number in it.
    pub kinds: BTreeMap<u32, TileKind>,
}

pub fn collision_of(properties: &toml::Table) -> Result<Option<Collision>> {
    let named = |value: &toml::Value| match value {
        toml::Value::Boolean(collides) => Ok(if *collides { Collision::Solid } else { Collision::None }),
        _ => {
            let name = value.as_str().map_or_else(|| value.to_string(), excerpt);
            let found =
                Collision::NAMED.into_iter().find(|(own, _)| *own == name).map(|(_, collision)| collision);
            found.ok_or_else(|| {
                Error::unknown(
                    "value of the property `collides`",
                    &name,
                    Collision::NAMED.map(|(own, _)| own),
                )
            })
        }
    };
    properties.get("collides").map(named).transpose()
}

fn image_of(gallery: &mut Gallery, path: &str, image: &Node) -> Result<Arc<Image>> {
    let clear = image.color("trans")?.map(|[red, green, blue, _]| [red, green, blue]);
    let embedded = || Error::new("an image is inside the file").remedy("save it as a file of its own");
    image
        .get("source")
        .ok_or_else(embedded)
        .and_then(|source| gallery.image_from(path, source, clear))
        .map_err(|error| image.blame(error))
}

/// `path` is of the file that has `node`, and `grid_px` is the map's cell.
pub fn read(gallery: &mut Gallery, path: &str, node: &Node, grid_px: Option<UVec2>) -> Result<Tileset> {
    let tile_px =
        UVec2::new(node.needed::<u16>("tilewidth")?.into(), node.needed::<u16>("tileheight")?.into());
    let mut frames = BTreeMap::new();
    if let Some(image) = node.child("image") {
        let [margin, spacing] =
            ["margin", "spacing"].map(|key| node.whole::<u16>(key).map(|own| own.unwrap_or(0).into()));
        let image = image_of(gallery, path, image)?;
        let cells = Frame::grid(&image, tile_px.max(UVec2::ONE), margin?, spacing?);
        limits::FRAMES.check(cells.len()).map_err(|error| node.blame(error))?;
        frames.extend((0..).zip(cells));
    }
    for (tile, image) in node.all("tile").filter_map(|tile| Some((tile, tile.child("image")?))) {
        let image = image_of(gallery, path, image)?;
        let corner = UVec2::new(tile.whole("x")?.unwrap_or(0), tile.whole("y")?.unwrap_or(0));
        let size = UVec2::new(
            tile.whole("width")?.unwrap_or(image.width),
            tile.whole("height")?.unwrap_or(image.height),
        );
        let frame = Frame::of(&image, corner, size)
            .checked()
            .ok_or_else(|| tile.fault(format!("a tile lies outside `{}`", image.name)))?;
        frames.insert(tile.needed::<u16>("id")?.into(), frame);
    }
    let offset_px =
        node.child("tileoffset").map_or(Ok(DVec2::ZERO), |own| own.pair(["x", "y"], 0.0))?.as_vec2()
            * glam::Vec2::new(1.0, -1.0);
    let kind = |(number, frame): (&u32, &Frame)| {
        let mut kind = TileKind { frames: vec![frame.clone()], offset_px, ..TileKind::default() };
        if let Some(grid_px) =
            grid_px.filter(|_| node.get("tilerendersize") == Some("grid")).map(|own| own.as_vec2())
        {
            let (own, keeps_shape) =
                (frame.size.as_vec2(), node.get("fillmode") == Some("preserve-aspect-fit"));
            let size_px = if keeps_shape { own * (grid_px / own).min_element() } else { grid_px };
            (kind.size_px, kind.offset_px) =
                (Some(size_px), offset_px * size_px / own + (grid_px - size_px) / 2.0);
        }
        (*number, kind)
    };
    let mut kinds: BTreeMap<u32, TileKind> = frames.iter().map(kind).collect();
    for tile in node.all("tile") {
        // An image that was cropped leaves notes on tiles that have gone.
        if let Some(kind) = kinds.get_mut(&tile.needed("id")?) {
            describe(kind, tile, &frames).map_err(|error| tile.blame(error))?;
        }
    }
    let alignment = ALIGNMENTS.iter().position(|own| Some(*own) == node.get("objectalignment")).unwrap_or(0);
    let anchor = DVec2::new((alignment % 3) as f64, (alignment / 3) as f64) / 2.0;
    Ok(Tileset { name: node.get("name").unwrap_or("tiles").to_owned(), tile_px, anchor, kinds })
}

fn describe(kind: &mut TileKind, tile: &Node, frames: &BTreeMap<u32, Frame>) -> Result<()> {
    (kind.class, kind.properties) = (tile.class().to_owned(), tile.properties()?);
    let size = kind.frames[0].size.as_dvec2();
    for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
        let (corner, turn) =
            (object.pair(["x", "y"], 0.0)?, DVec2::from_angle(object.number("rotation", 0.0)?.to_radians()));
        let shares = outline(object)?.into_iter().map(|point| (corner + turn.rotate(point)) / size);
        kind.outlines.extend(
            Some(shares.map(|own| DVec2::new(own.x, 1.0 - own.y)).collect::<Vec<_>>())
                .filter(|own| own.len() > 2),
        );
    }
    limits::OUTLINE_POINTS.check(kind.outlines.iter().map(Vec::len).sum())?;
    kind.collision = collision_of(&kind.properties)?.unwrap_or(if kind.outlines.is_empty() {
        Collision::None
    } else {
        Collision::Solid
    });
    let (mut shown, mut steps) = (Vec::new(), Vec::new());
    for step in tile.all("animation").flat_map(|own| own.all("frame")) {
        let number = step.needed("tileid")?;
        steps.push((shown.len() as u32, step.needed("duration")?));
        shown.push(
            frames
                .get(&number)
                .ok_or_else(|| {
                    step.fault(format!("an animation shows tile {number}, which its tileset lacks"))
                })?
                .clone(),
        );
    }
    if let Some(clip) = Clip::new(steps) {
        (kind.frames, kind.choice) = (shown, Choice::Animated(clip));
    }
    Ok(())
}
