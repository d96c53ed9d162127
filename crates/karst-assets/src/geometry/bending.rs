//! Puts meshes into their rest pose, and takes them out of it.

use glam::{Mat3, Mat4, Vec3, Vec4};
use karst_core::model::{Mesh, Vertex};

pub fn skin(mesh: &mut Mesh, model_from_vertex: &[Mat4]) {
    let mut mirrored_vertices = 0;
    for (vertex, transform) in mesh.vertices.iter_mut().zip(model_from_vertex) {
        let linear = Mat3::from_mat4(*transform);
        let handedness = linear.determinant().signum();
        mirrored_vertices += usize::from(handedness < 0.0);
        // The cofactors turn a normal as the inverse transpose does, and exist at any scale.
        let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        vertex.position = (linear * Vec3::from(vertex.position) + transform.w_axis.truncate()).to_array();
        vertex.normal = (cofactors * Vec3::from(vertex.normal) * handedness).to_array();
        let tangent = linear * Vec3::from_slice(&vertex.tangent);
        vertex.tangent = tangent.extend(vertex.tangent[3] * handedness).to_array();
    }
    // No transform is left to tell the renderer of a mirror.
    if mirrored_vertices * 2 > mesh.vertices.len() {
        mesh.indices.reverse();
    }
}

/// Working out normals and tangents splits vertices, but leaves each corner in its place. This gives,
/// for each vertex, what its corners had.
pub fn origins(complete: &Mesh, corners: &[u32]) -> Vec<u32> {
    let mut origins = vec![corners[0]; complete.vertices.len()];
    complete.indices.iter().zip(corners).for_each(|(index, corner)| origins[*index as usize] = *corner);
    origins
}

/// A vertex's normal and tangent before its morphs added `morphed` to the normal, and `blend` moved it.
pub fn unposed(vertex: &Vertex, blend: Mat4, morphed: Vec3) -> (Vec3, Vec4) {
    let (linear, normal, tangent) =
        (Mat3::from_mat4(blend), Vec3::from(vertex.normal), Vec4::from(vertex.tangent));
    let along = (linear.inverse() * tangent.truncate()).normalize_or(tangent.truncate());
    let normal = ((linear.transpose() * normal).normalize_or(normal) - morphed).normalize_or(normal);
    (normal, along.extend(tangent.w * linear.determinant().signum()))
}
