//! The statements of an OBJ file, as arrays.

use std::ops::Range;

use glam::{Vec3, Vec4};
use karst_core::color::linear_from_srgb;
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::statements::{self, Statement};
use crate::builder::Builder;
use crate::text::excerpt;
use crate::{geometry, limits};

/// Statements that say nothing about how the model looks here.
const IGNORED: [&str; 12] = [
    "o",
    "g",
    "mg",
    "vp",
    "lod",
    "bevel",
    "usemap",
    "maplib",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
];

/// Every index in it is in range.
#[derive(Default)]
pub struct Obj {
    pub positions: Vec<Vec3>,
    /// Linear. Ends at the last position that has a colour.
    pub colors: Vec<Vec4>,
    /// From the top left.
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<Vec3>,
    pub corners: Vec<Corner>,
    pub groups: Vec<Group>,
    pub libraries: Vec<Name>,
}

/// A name, and the line that first gave it.
#[derive(Default)]
pub struct Name {
    pub text: String,
    pub line: usize,
}

/// The faces of one material, whose name is empty before the first `usemtl`.
#[derive(Default)]
pub struct Group {
    pub material: Name,
    pub faces: Vec<Face>,
}

pub struct Face {
    pub corners: Range<usize>,
    /// `None` for a flat face.
    pub smoothing_group: Option<u32>,
    line: usize,
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

pub fn parse(text: &str, builder: &mut Builder) -> Result<Obj> {
    let mut parser = Parser::default();
    parser.use_material("", 1)?;
    statements::for_each(text, |statement| parser.read(statement, builder))?;
    let Parser { mut obj, first_unknown, first_without_area, .. } = parser;

    if obj.corners.is_empty() {
        return Err(match first_unknown {
            Some(unknown) if obj.positions.is_empty() => {
                Error::new(format!("not an OBJ file: `{}` is no OBJ statement", unknown.text))
                    .at_line(unknown.line)
                    .remedy("export the model as Wavefront OBJ or glTF")
            }
            _ => Error::new("the file has no faces")
                .at_line(first_without_area.unwrap_or_else(|| text.lines().count().max(1)))
                .remedy("export the model as a mesh, with its faces"),
        });
    }
    if let Some(Name { text, line }) = first_unknown {
        let warning = Error::new(format!("`{text}` is not supported, and is ignored")).at_line(line);
        builder.warn(warning.remedy("export the model as a plain polygon mesh"));
    }
    if let Some(line) = first_without_area {
        builder
            .warn(Error::new("points and lines are not drawn").at_line(line).remedy("convert them to faces"));
    }
    check_indices(&obj)?;
    make_linear(&mut obj.colors);
    Ok(obj)
}

#[derive(Default)]
struct Parser {
    obj: Obj,
    groups_by_material: FxHashMap<String, usize>,
    group: usize,
    smoothing_group: Option<u32>,
    first_unknown: Option<Name>,
    /// The line of the first point or line.
    first_without_area: Option<usize>,
}

impl Parser {
    fn read(&mut self, statement: &Statement<'_>, builder: &Builder) -> Result<()> {
        let line = statement.line;
        match statement.keyword {
            "v" => self.add_position(statement)?,
            "vt" => {
                let ([u, v], _) = statement.numbers::<2>(1)?;
                push_vertex_data(&mut self.obj.uvs, [u, 1.0 - v])?;
            }
            "vn" => push_vertex_data(&mut self.obj.normals, Vec3::from(statement.numbers::<3>(3)?.0))?,
            "f" | "fo" => self.add_face(statement, builder)?,
            "s" => {
                self.smoothing_group = match statement.words().next() {
                    Some("on") => Some(1),
                    word => word.and_then(|word| word.parse::<u32>().ok()).filter(|group| *group != 0),
                }
            }
            "usemtl" => self.use_material(statement.name(), line)?,
            "mtllib" => self.add_libraries(statement.name(), line)?,
            "l" | "p" => self.first_without_area = self.first_without_area.or(Some(line)),
            keyword if IGNORED.contains(&keyword) || self.first_unknown.is_some() => {}
            keyword => self.first_unknown = Some(Name { text: excerpt(keyword), line }),
        }
        Ok(())
    }

    fn add_position(&mut self, statement: &Statement<'_>) -> Result<()> {
        let ([x, y, z, red, green, blue], count) = statement.numbers::<6>(3)?;
        let position = Vec3::new(x, y, z);
        geometry::check_position(position)?;
        if count == 6 {
            self.obj.colors.resize(self.obj.positions.len(), Vec4::NAN);
            self.obj.colors.push(Vec4::new(red, green, blue, 1.0));
        }
        push_vertex_data(&mut self.obj.positions, position)
    }

    fn add_face(&mut self, statement: &Statement<'_>, builder: &Builder) -> Result<()> {
        let first = self.obj.corners.len();
        for (earlier, word) in statement.words().enumerate() {
            limits::FACE_CORNERS.check(earlier + 1)?;
            let corner = self.corner(word)?;
            self.obj.corners.push(corner);
        }
        let corners = first..self.obj.corners.len();
        if corners.len() < 3 {
            self.obj.corners.truncate(first);
            self.first_without_area = self.first_without_area.or(Some(statement.line));
            return Ok(());
        }
        builder.triangles.spend(corners.len() - 2)?;
        let face = Face { corners, smoothing_group: self.smoothing_group, line: statement.line };
        self.obj.groups[self.group].faces.push(face);
        Ok(())
    }

    /// `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&self, word: &str) -> Result<Corner> {
        let mut fields = word.splitn(3, '/');
        let position = index(fields.next().unwrap_or_default(), self.obj.positions.len())?;
        let mut optional = |count: usize| {
            fields.next().filter(|field| !field.is_empty()).map(|field| index(field, count)).transpose()
        };
        Ok(Corner { position, uv: optional(self.obj.uvs.len())?, normal: optional(self.obj.normals.len())? })
    }

    fn use_material(&mut self, name: &str, line: usize) -> Result<()> {
        let groups = &mut self.obj.groups;
        self.group = *self.groups_by_material.entry(name.to_owned()).or_insert_with(|| {
            groups.push(Group { material: Name { text: name.to_owned(), line }, faces: Vec::new() });
            groups.len() - 1
        });
        limits::MATERIALS.check(groups.len())
    }

    /// Spaces both separate names and occur inside them, so a name runs until its `.mtl`.
    fn add_libraries(&mut self, names: &str, line: usize) -> Result<()> {
        let names = names.replace("\\ ", " ").replace('"', "");
        let mut words = names.split_inclusive(char::is_whitespace).peekable();
        let mut pending = String::new();
        while let Some(word) = words.next() {
            pending.push_str(word);
            if words.peek().is_none() || word.trim_end().to_ascii_lowercase().ends_with(".mtl") {
                let text = std::mem::take(&mut pending).trim().to_owned();
                if !text.is_empty() && self.obj.libraries.iter().all(|library| library.text != text) {
                    self.obj.libraries.push(Name { text, line });
                    limits::MTL_FILES.check(self.obj.libraries.len())?;
                }
            }
        }
        Ok(())
    }
}

fn push_vertex_data<T>(list: &mut Vec<T>, value: T) -> Result<()> {
    limits::VERTICES.check(list.len() + 1)?;
    list.push(value);
    Ok(())
}

/// Counted from 0. A negative index counts back from the `count` elements read so far.
fn index(field: &str, count: usize) -> Result<u32> {
    let index =
        field.parse::<i64>().ok().map(|index| if index < 0 { count as i64 + index } else { index - 1 });
    index.and_then(|index| u32::try_from(index).ok()).ok_or_else(|| {
        Error::new(format!("`{}` is not a valid index", excerpt(field)))
            .remedy(format!("count from 1, or from -1 back through the {count} given so far"))
    })
}

/// Left until the end, because a face may come before its vertices.
fn check_indices(obj: &Obj) -> Result<()> {
    for face in obj.groups.iter().flat_map(|group| &group.faces) {
        for corner in &obj.corners[face.corners.clone()] {
            let uses = [
                ("v", Some(corner.position), obj.positions.len()),
                ("vt", corner.uv, obj.uvs.len()),
                ("vn", corner.normal, obj.normals.len()),
            ];
            for (keyword, index, count) in uses {
                if let Some(index) = index.filter(|index| *index as usize >= count) {
                    let index = u64::from(index) + 1;
                    let cause =
                        format!("index {index} is out of range; the file has {count} `{keyword}` lines");
                    return Err(Error::new(cause).at_line(face.line).remedy("correct it, or export again"));
                }
            }
        }
    }
    Ok(())
}

/// Files hold sRGB, out of 1 or out of 255. A vertex that had no colour, marked NaN, becomes white.
fn make_linear(colors: &mut [Vec4]) {
    let full = if colors.iter().any(|color| color.cmpgt(Vec4::splat(2.0)).any()) { 255.0 } else { 1.0 };
    for color in colors {
        let linear = Vec3::from(color.truncate().to_array().map(|srgb| linear_from_srgb(srgb / full)));
        *color = if linear.is_finite() { linear.extend(1.0) } else { Vec4::ONE };
    }
}
