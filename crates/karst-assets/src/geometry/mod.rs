//! Turns what files hold into meshes that are safe to draw.

pub mod bending;
pub mod normals;
pub mod polygon;
mod tangents;

use std::collections::hash_map::Entry;

use glam::{Affine3A, Mat3, Quat, Vec3};
use karst_core::material::Texture;
use karst_core::model::{Mesh, Vertex};
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use crate::limits;

/// A vertex whose normal and tangent are not known yet.
pub fn bare_vertex(position: [f32; 3]) -> Vertex {
    Vertex { position, normal: [0.0; 3], tangent: [0.0; 4], ..Vertex::default() }
}

/// It keeps −Z, and then +Y, as near as they can be without scale, shear or mirroring.
pub fn rotation_of(transform: Affine3A) -> Quat {
    let back = Vec3::from(transform.matrix3.z_axis).normalize_or(Vec3::Z);
    let right = Vec3::from(transform.matrix3.y_axis).cross(back).normalize_or(back.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize()
}

pub fn check_position(position: Vec3) -> Result<()> {
    if position.abs().cmple(Vec3::splat(limits::COORDINATE)).all() {
        return Ok(());
    }
    let fault = if position.is_finite() { "is too far from the origin" } else { "is not finite" };
    let Vec3 { x, y, z } = position;
    Err(Error::new(format!("the position ({x:e}, {y:e}, {z:e}) {fault}"))
        .remedy("fix or delete that geometry, and export the model again"))
}

/// Makes every number finite, and every normal and tangent of unit length.
pub fn complete(mesh: &mut Mesh, normal_map: Option<Texture>) -> Result<()> {
    for vertex in &mut mesh.vertices {
        vertex.uvs = vertex.uvs.map(|uv| uv.map(|x| if x.abs() <= limits::COORDINATE { x } else { 0.0 }));
        vertex.color = vertex.color.map(|x| if x.is_nan() { 1.0 } else { x.clamp(0.0, 1.0) });
    }
    normals::repair(mesh);
    if let Some(normal_map) = normal_map {
        tangents::generate_missing(mesh, normal_map)?;
    }
    tangents::repair(mesh);
    Ok(())
}

/// Sets `field` to a value for each corner, splitting the vertices whose corners disagree.
fn assign_to_corners<const N: usize>(
    mesh: &mut Mesh,
    values: &[[f32; N]],
    field: impl Fn(&mut Vertex) -> &mut [f32; N],
) -> Result<()> {
    let mut vertices = Vec::with_capacity(mesh.vertices.len());
    let mut known: FxHashMap<(u32, [u32; N]), u32> = FxHashMap::default();
    for (index, value) in mesh.indices.iter_mut().zip(values) {
        *index = match known.entry((*index, bits(*value))) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                limits::VERTICES.check(vertices.len() + 1)?;
                let mut vertex = mesh.vertices[*index as usize];
                *field(&mut vertex) = *value;
                vertices.push(vertex);
                *entry.insert(vertices.len() as u32 - 1)
            }
        };
    }
    mesh.vertices = vertices;
    Ok(())
}

/// A key that is equal when the numbers are. Adding zero turns −0 into 0.
pub fn bits<const N: usize>(numbers: [f32; N]) -> [u32; N] {
    numbers.map(|number| (number + 0.0).to_bits())
}
