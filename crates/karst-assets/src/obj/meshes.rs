//! OBJ's faces, with an index for each attribute, as triangles with one index a corner.

use glam::DVec3;
use karst_core::Result;
use karst_core::model::{Mesh, Vertex};
use rustc_hash::FxHashMap;

use super::parse::{Corner, Face, Group, Obj};
use crate::geometry::polygon::{self, Triangulator};
use crate::{geometry, limits};

/// Not yet normalised, by position and smoothing group.
pub type SmoothNormals = FxHashMap<(u32, u32), DVec3>;

/// Position, UV and the bits of the normal.
type VertexKey = (u32, Option<u32>, [u32; 3]);

/// Spans all materials, so that no crease shows where two meet. Faces count by their angle at the
/// vertex, which makes the normal independent of how a surface was divided.
pub fn smooth_normals(obj: &Obj) -> SmoothNormals {
    let mut sums = SmoothNormals::default();
    if obj.corners.iter().all(|corner| corner.normal.is_some()) {
        return sums;
    }
    let mut points = Vec::new();
    for face in obj.groups.iter().flat_map(|group| &group.faces) {
        let Some(smoothing_group) = face.smoothing_group else { continue };
        let corners = gather(obj, face, &mut points);
        let (normal, count) = (polygon::normal(&points), points.len());
        for (i, corner) in corners.iter().enumerate() {
            let (next, previous) =
                (points[(i + 1) % count] - points[i], points[(i + count - 1) % count] - points[i]);
            let angle = next.cross(previous).length().atan2(next.dot(previous));
            *sums.entry((corner.position, smoothing_group)).or_default() += normal * angle;
        }
    }
    sums
}

pub fn build(obj: &Obj, group: &Group, smooth_normals: &SmoothNormals) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    let mut known: FxHashMap<VertexKey, u32> = FxHashMap::default();
    let mut triangulator = Triangulator::default();
    let mut points = Vec::new();
    for face in &group.faces {
        let corners = gather(obj, face, &mut points);
        let flat = polygon::normal(&points);
        for corner in triangulator.triangulate(&points).iter().map(|corner| corners[*corner]) {
            let given =
                corner.normal.and_then(|index| obj.normals[index as usize].as_dvec3().try_normalize());
            let smooth = || smooth_normals.get(&(corner.position, face.smoothing_group?))?.try_normalize();
            let normal = given.or_else(smooth).unwrap_or(flat).as_vec3().to_array();
            let index =
                *known.entry((corner.position, corner.uv, geometry::bits(normal))).or_insert_with(|| {
                    mesh.vertices.push(vertex(obj, corner, normal));
                    mesh.vertices.len() as u32 - 1
                });
            mesh.indices.push(index);
        }
        limits::VERTICES.check(mesh.vertices.len())?;
    }
    Ok(mesh)
}

/// Returns the face's corners, and leaves their positions in `points`.
fn gather<'a>(obj: &'a Obj, face: &Face, points: &mut Vec<DVec3>) -> &'a [Corner] {
    let corners = &obj.corners[face.corners.clone()];
    points.clear();
    points.extend(corners.iter().map(|corner| obj.positions[corner.position as usize].as_dvec3()));
    corners
}

fn vertex(obj: &Obj, corner: Corner, normal: [f32; 3]) -> Vertex {
    let position = corner.position as usize;
    Vertex {
        normal,
        uvs: [corner.uv.map_or([0.0; 2], |index| obj.uvs[index as usize]); 2],
        color: obj.colors.get(position).map_or([1.0; 4], |color| color.to_array()),
        ..geometry::bare_vertex(obj.positions[position].to_array())
    }
}
