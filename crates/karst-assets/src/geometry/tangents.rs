//! Tangents by MikkTSpace, which is what normal maps are baked against.

use bevy_mikktspace::{Geometry, StdOps, TangentSpace};
use glam::{Vec2, Vec3};
use karst_core::Result;
use karst_core::material::Texture;
use karst_core::model::{Mesh, Vertex};
use rustc_hash::FxHashMap;

use super::bits;

/// MikkTSpace recurses round a point, and takes cubic time in the triangles that meet there.
const MOST_TRIANGLES_AT_A_POINT: u32 = 512;

/// Keeps the file's own tangents wherever they are usable. Normals must be of unit length.
pub fn generate_missing(mesh: &mut Mesh, normal_map: Texture) -> Result<()> {
    if mesh.vertices.iter().all(|vertex| usable_tangent(vertex).is_some()) {
        return Ok(());
    }
    let mut surface = Surface {
        mesh,
        normal_map,
        triangles: well_behaved_triangles(mesh),
        corner_tangents: mesh.indices.iter().map(|index| mesh.vertices[*index as usize].tangent).collect(),
    };
    if surface.triangles.is_empty() || bevy_mikktspace::generate_tangents::<_, StdOps>(&mut surface).is_err()
    {
        return Ok(());
    }
    let tangents = surface.corner_tangents;
    super::assign_to_corners(mesh, &tangents, |vertex| &mut vertex.tangent)
}

/// Makes each tangent a unit vector along the surface, in any direction if it has none.
pub fn repair(mesh: &mut Mesh) {
    for vertex in &mut mesh.vertices {
        let along =
            usable_tangent(vertex).unwrap_or_else(|| Vec3::from(vertex.normal).any_orthonormal_vector());
        vertex.tangent = along.extend(if vertex.tangent[3] < 0.0 { -1.0 } else { 1.0 }).to_array();
    }
}

fn usable_tangent(vertex: &Vertex) -> Option<Vec3> {
    let tangent = Vec3::from_slice(&vertex.tangent).try_normalize()?;
    let along = tangent.reject_from_normalized(Vec3::from(vertex.normal));
    (along.length_squared() > 1.0e-4).then(|| along.normalize())
}

/// Leaves out collapsed triangles, which cost MikkTSpace quadratic time, and those of huge fans.
fn well_behaved_triangles(mesh: &Mesh) -> Vec<usize> {
    let point = |index: u32| bits(mesh.vertices[index as usize].position);
    let mut triangles_at: FxHashMap<[u32; 3], u32> = FxHashMap::default();
    for index in &mesh.indices {
        *triangles_at.entry(point(*index)).or_default() += 1;
    }
    let triangles = mesh.indices.as_chunks::<3>().0;
    let is_well_behaved = |triangle: &usize| {
        let [a, b, c] = triangles[*triangle].map(point);
        a != b && b != c && c != a && [a, b, c].iter().all(|p| triangles_at[p] <= MOST_TRIANGLES_AT_A_POINT)
    };
    (0..triangles.len()).filter(is_well_behaved).collect()
}

struct Surface<'a> {
    mesh: &'a Mesh,
    normal_map: Texture,
    triangles: Vec<usize>,
    corner_tangents: Vec<[f32; 4]>,
}

impl Surface<'_> {
    fn corner(&self, face: usize, corner: usize) -> usize {
        self.triangles[face] * 3 + corner
    }

    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.mesh.vertices[self.mesh.indices[self.corner(face, corner)] as usize]
    }
}

impl Geometry<StdOps> for Surface<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = Vec2::from(self.vertex(face, corner).uvs[usize::from(self.normal_map.uv_set)]);
        let uv = self.normal_map.uv_transform.transform_point2(uv);
        // V runs down the image, but the bitangent must point up it.
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space
            && usable_tangent(self.vertex(face, corner)).is_none()
        {
            let corner = self.corner(face, corner);
            self.corner_tangents[corner] = space.tangent_encoded();
        }
    }
}
