//! A map's faces as triangles. Patches are grids of quadratic Bézier surfaces.

use glam::{Vec2, Vec3, Vec4};
use karst_core::color::linear_from_srgb;
use karst_core::model::{Mesh, Vertex};
use karst_core::{Error, Result};

use super::bsp::{self, Bsp, Face};
use super::{UNIT_M, from_quake, light};
use crate::builder::Builder;
use crate::geometry;

/// How far a patch's triangles may stray from it.
const ERROR_M: f32 = 0.015;
const MOST_STEPS: f32 = 12.0;

/// A vertex, in numbers that can be blended.
#[derive(Clone, Copy, Default)]
struct Point {
    position: Vec3,
    normal: Vec3,
    uvs: Vec4,
    color: Vec4,
}

impl Point {
    fn new(vertex: &bsp::Vertex) -> Self {
        let ([u, v], [s, t]) = (vertex.uv, vertex.lightmap_uv);
        let (position, normal) = (from_quake(vertex.position) * UNIT_M, from_quake(vertex.normal));
        Self {
            position,
            normal,
            uvs: Vec4::new(u, v, s, t),
            color: Vec4::from(vertex.color.map(f32::from)) / 255.0,
        }
    }

    fn plus(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position + other.position * share,
            normal: self.normal + other.normal * share,
            uvs: self.uvs + other.uvs * share,
            color: self.color + other.color * share,
        }
    }
}

/// Which of a vertex's own light a surface uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Lighting {
    Lightmap,
    Vertex,
    None,
}

pub fn add(bsp: &Bsp, face: &Face, lighting: Lighting, mesh: &mut Mesh, builder: &Builder) -> Result<()> {
    let own = &bsp.vertices[face.vertices.range()];
    builder.triangles.spend(own.len() + face.indices.range().len() / 3)?;
    let points: Vec<Point> = own.iter().map(Point::new).collect();
    points.iter().try_for_each(|point| geometry::check_position(point.position))?;
    let (points, corners) = match face.kind {
        Face::PATCH => patch(&points, face.patch_size.map(|count| count as usize), builder)?,
        _ => (points, bsp.indices[face.indices.range()].to_vec()),
    };
    if corners.iter().any(|corner| *corner as usize >= points.len()) {
        return Err(Error::new("a triangle refers to a vertex that its face does not have"));
    }
    // Quake's triangles go clockwise.
    let first = mesh.vertices.len() as u32;
    mesh.indices
        .extend(corners.as_chunks().0.iter().flat_map(|[a, b, c]| [a, c, b].map(|corner| first + corner)));
    for Point { position, normal, uvs, color } in points {
        let color = match lighting {
            Lighting::Vertex => {
                (light::brightened(color.truncate()) / light::BRIGHTEST).map(linear_from_srgb).extend(1.0)
            }
            _ => Vec4::ONE,
        };
        mesh.vertices.push(Vertex {
            normal: normal.into(),
            uvs: [[uvs.x, uvs.y]; 2],
            color: color.into(),
            ..geometry::bare_vertex(position.into())
        });
        mesh.lightmap.extend(
            (lighting == Lighting::Lightmap)
                .then(|| light::place(bsp, face.lightmap as usize, Vec2::new(uvs.z, uvs.w))),
        );
    }
    Ok(())
}

fn patch(
    controls: &[Point],
    [across, down]: [usize; 2],
    builder: &Builder,
) -> Result<(Vec<Point>, Vec<u32>)> {
    // For each line of the grid: the first control of its curve, and the weights of that and the next two.
    let lines = |count: usize, others: usize, at: &dyn Fn(usize, usize) -> Vec3| {
        let mut lines = vec![(0, [1.0, 0.0, 0.0])];
        for first in (0..count - 2).step_by(2) {
            let bulge_m =
                |other| (at(first, other) + at(first + 2, other) - 2.0 * at(first + 1, other)).length() / 4.0;
            let steps =
                ((0..others).map(bulge_m).fold(0.0, f32::max) / ERROR_M).sqrt().ceil().clamp(1.0, MOST_STEPS);
            let shares = (1..=steps as u32).map(|step| step as f32 / steps);
            lines.extend(shares.map(|t| (first, [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t])));
        }
        lines
    };
    let columns = lines(across, down, &|x, y| controls[y * across + x].position);
    let rows = lines(down, across, &|y, x| controls[y * across + x].position);
    builder.triangles.spend(2 * columns.len() * rows.len())?;
    let point = |(y, down): (usize, [f32; 3]), (x, along): (usize, [f32; 3])| {
        (0..9).fold(Point::default(), |sum, index| {
            sum.plus(controls[(y + index / 3) * across + x + index % 3], down[index / 3] * along[index % 3])
        })
    };
    let points = rows.iter().flat_map(|row| columns.iter().map(|column| point(*row, *column))).collect();
    let width = columns.len() as u32;
    let cells = (0..(rows.len() as u32 - 1) * width).filter(|corner| corner % width != width - 1);
    Ok((
        points,
        cells.flat_map(|corner| [0, width, 1, 1, width, width + 1].map(|step| corner + step)).collect(),
    ))
}
