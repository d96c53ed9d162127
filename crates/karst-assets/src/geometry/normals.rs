//! Normals for meshes that come without usable ones.

use glam::{DVec3, Vec3};
use karst_core::Result;
use karst_core::model::Mesh;

/// Gives each triangle its own normal.
pub fn make_flat(mesh: &mut Mesh) -> Result<()> {
    let triangles = mesh.indices.as_chunks::<3>().0.iter();
    let normals: Vec<[f32; 3]> = triangles
        .flat_map(|triangle| [scaled_normal(mesh, *triangle).normalize_or_zero().as_vec3().to_array(); 3])
        .collect();
    super::assign_to_corners(mesh, &normals, |vertex| &mut vertex.normal)
}

/// Normalises, and replaces what cannot be normalised by the mean of the triangles around it.
pub fn repair(mesh: &mut Mesh) {
    let mut any_broken = false;
    for vertex in &mut mesh.vertices {
        vertex.normal = Vec3::from(vertex.normal).as_dvec3().normalize_or_zero().as_vec3().to_array();
        any_broken |= vertex.normal == [0.0; 3];
    }
    if !any_broken {
        return;
    }
    let mut sums = vec![DVec3::ZERO; mesh.vertices.len()];
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let normal = scaled_normal(mesh, *triangle);
        for index in triangle {
            sums[*index as usize] += normal;
        }
    }
    for (vertex, sum) in mesh.vertices.iter_mut().zip(sums) {
        if vertex.normal == [0.0; 3] {
            vertex.normal = sum.normalize_or(DVec3::Y).as_vec3().to_array();
        }
    }
}

/// As long as twice the area. In `f64`, which neither tiny nor huge triangles overflow.
fn scaled_normal(mesh: &Mesh, triangle: [u32; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|index| Vec3::from(mesh.vertices[index as usize].position).as_dvec3());
    (b - a).cross(c - a)
}
