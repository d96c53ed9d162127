//! The objects of a map, with their templates.

use glam::DVec2;
use karst_core::Result;
use karst_core::sheet::Cell;

use super::tree::Node;
use super::{Dress, Reader};
use crate::limits;
use crate::text::excerpt;

const ELLIPSE_POINTS: u32 = 24;

/// Lengths are in pixels, with Y down, as Tiled has them.
#[derive(Debug, Clone)]
pub struct TiledObject {
    pub id: u32,
    pub name: String,
    pub class: String,
    /// With those of its tile and its template.
    pub properties: toml::Table,
    pub dress: Dress,
    /// The point that it turns about.
    pub at: DVec2,
    pub size: DVec2,
    /// Clockwise.
    pub rotation_deg: f64,
    pub form: ObjectForm,
}

#[derive(Debug, Clone)]
pub enum ObjectForm {
    Point,
    Box,
    Ellipse,
    /// From its place.
    Polygon(Vec<DVec2>),
    Polyline(Vec<DVec2>),
    /// With the point of it that is at its place, in shares from the bottom left.
    Tile(Cell, DVec2),
    /// `align` is in shares from the top left of its box.
    Text {
        text: String,
        size_px: f64,
        color: [u8; 4],
        align: DVec2,
        wraps: bool,
    },
    /// An image layer, by its path.
    Image {
        path: String,
        clear: Option<[u8; 3]>,
        repeats: [bool; 2],
    },
}

fn points(node: &Node) -> Result<Vec<DVec2>> {
    let point = |pair: &str| {
        let point =
            pair.split_once(',').and_then(|(x, y)| Some(DVec2::new(x.parse().ok()?, y.parse().ok()?)));
        point
            .filter(|own| own.abs().cmple(DVec2::splat(1e9)).all())
            .ok_or_else(|| node.fault(format!("`{}` is not a point", excerpt(pair))))
    };
    let pairs = || node.get("points").unwrap_or_default().split_whitespace();
    limits::OUTLINE_POINTS.check(pairs().count()).map_err(|error| node.blame(error))?;
    pairs().map(point).collect()
}

/// A line as a polygon one pixel thick, which is under it where it runs to the right.
pub fn thickened(line: &[DVec2]) -> Vec<DVec2> {
    let below = |index: usize| {
        (line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)]).normalize_or_zero().perp()
    };
    let side =
        if line.last().zip(line.first()).is_some_and(|(last, first)| last.x < first.x) { -1.0 } else { 1.0 };
    line.iter().copied().chain((0..line.len()).rev().map(|index| line[index] + side * below(index))).collect()
}

/// From its place. It is empty for what has no area.
pub fn outline(object: &Node) -> Result<Vec<DVec2>> {
    let size = object.pair(["width", "height"], 0.0)?;
    let on_rim = |step| {
        (DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / f64::from(ELLIPSE_POINTS)) + 1.0) * size
            / 2.0
    };
    Ok(match object.child("polygon") {
        Some(polygon) => points(polygon)?,
        None if let Some(line) = object.child("polyline") => thickened(&points(line)?),
        None if size.min_element() <= 0.0 => Vec::new(),
        None if object.child("ellipse").is_some() => (0..ELLIPSE_POINTS).map(on_rim).collect(),
        None => [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|share| share * size).into(),
    })
}

impl Reader<'_> {
    pub(super) fn objects(&mut self, group: &Node, dress: &Dress) -> Result<()> {
        let first = self.map.objects.len();
        for node in group.all("object") {
            let id = node.whole("id")?.unwrap_or(0);
            let object = self
                .object(node, id, dress)
                .map_err(|error| node.blame(error.within(format_args!("object {id}"))))?;
            self.map.objects.push(object);
        }
        if group.get("draworder") != Some("index") {
            self.map.objects[first..].sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
        }
        Ok(())
    }

    fn object(&mut self, own: &Node, id: u32, dress: &Dress) -> Result<TiledObject> {
        let mut node = own.clone();
        let mut tile = own.whole("gid")?.map(|gid| self.cell(gid, &self.ranges)).transpose()?;
        if let Some(written) = own.get("template") {
            let (mut below, own_tile) = self.template(written)?;
            self.elements.spend(below.children.iter().map(|child| 1 + child.children.len()).sum())?;
            below.children.retain(|child| child.tag == "properties" || own.child(&child.tag).is_none());
            node.attributes.retain(|(_, value)| !value.is_empty());
            node.attributes.extend(below.attributes);
            node.children.splice(0..0, below.children);
            tile = tile.or(own_tile);
        }
        let mut object = TiledObject {
            id,
            name: node.get("name").unwrap_or_default().to_owned(),
            class: node.class().to_owned(),
            properties: node.properties()?,
            dress: dress.clone(),
            at: node.pair(["x", "y"], 0.0)?,
            size: node.pair(["width", "height"], 0.0)?.abs(),
            rotation_deg: node.number("rotation", 0.0)?,
            form: form(&node)?,
        };
        object.dress.is_visible &= node.flag("visible", true);
        object.dress.color.w *= node.number("opacity", 1.0)?.clamp(0.0, 1.0) as f32;
        if let Some((cell, kind)) = tile.and_then(|cell| Some((cell, self.map.kinds.get(&cell.id())?))) {
            let own_size = kind.frames[0].size.as_dvec2();
            object.size = DVec2::select(object.size.cmpgt(DVec2::ZERO), object.size, own_size);
            object.form = ObjectForm::Tile(cell, self.anchor_of(cell) - kind.offset_px.as_dvec2() / own_size);
            object.class.push_str(if object.class.is_empty() { &kind.class } else { "" });
            object.properties = kind.properties.clone().into_iter().chain(object.properties).collect();
        }
        Ok(object)
    }

    /// Its object, and that one's tile.
    fn template(&mut self, written: &str) -> Result<(Node, Option<Cell>)> {
        if !self.templates.contains_key(written) {
            let path =
                self.gallery.find_from(self.path, written).map_err(|error| error.within("its template"))?;
            let mut read = || {
                let root = self.open(&path)?;
                let object =
                    root.child("object").ok_or_else(|| root.fault("it is not a template".to_owned()))?;
                let ranges = self.tilesets(&root, &path)?;
                Ok((object.clone(), object.whole("gid")?.map(|gid| self.cell(gid, &ranges)).transpose()?))
            };
            let template: Result<_> = read();
            self.templates.insert(
                written.to_owned(),
                template.map_err(|error| error.in_file(self.gallery.files.display(&path)))?,
            );
        }
        Ok(self.templates[written].clone())
    }
}

fn form(node: &Node) -> Result<ObjectForm> {
    let shape = node.children.iter().find(|child| child.tag != "properties");
    let Some(shape) = shape else { return Ok(ObjectForm::Box) };
    let share = |key, names: [&str; 2]| {
        names.iter().position(|name| Some(*name) == shape.get(key)).map_or(0.0, |at| (at + 1) as f64 / 2.0)
    };
    Ok(match &*shape.tag {
        "point" => ObjectForm::Point,
        "ellipse" => ObjectForm::Ellipse,
        "polygon" => ObjectForm::Polygon(points(shape)?),
        "polyline" => ObjectForm::Polyline(points(shape)?),
        "text" => ObjectForm::Text {
            text: shape.text.clone(),
            size_px: shape.number("pixelsize", 16.0)?,
            color: shape.color("color")?.unwrap_or([0, 0, 0, 255]),
            align: DVec2::new(share("halign", ["center", "right"]), share("valign", ["center", "bottom"])),
            wraps: shape.flag("wrap", false),
        },
        _ => ObjectForm::Box,
    })
}
