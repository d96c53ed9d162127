//! Moves geometry from one space to another, mirrors included.

use glam::{Affine3A, Mat3A, Vec3};
use karst_core::level::Attributes;

pub struct Mover {
    pub transform: Affine3A,
    normals: Mat3A,
    pub is_mirrored: bool,
}

impl Mover {
    pub fn new(transform: Affine3A) -> Self {
        // Scaled to about 1 first, so that no size of unit makes its products overflow.
        let size = transform.matrix3.abs().to_cols_array().into_iter().fold(f32::MIN_POSITIVE, f32::max);
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3 / size;
        let is_mirrored = x.cross(y).dot(z) < 0.0;
        let normals =
            Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if is_mirrored { -1.0 } else { 1.0 };
        Self { transform, normals, is_mirrored }
    }

    #[inline]
    pub fn normal(&self, normal: Vec3) -> Vec3 {
        (self.normals * normal).normalize_or(Vec3::Y)
    }

    pub fn attributes(&self, mut attributes: Attributes) -> Attributes {
        let (normal, tangent) = attributes.axes();
        let along = self.transform.transform_vector3(tangent.truncate()).normalize_or(Vec3::X);
        attributes.set_axes(
            self.normal(normal),
            along.extend(if self.is_mirrored { -tangent.w } else { tangent.w }),
        );
        attributes
    }

    /// Still anticlockwise from the front.
    pub fn corners<T>(&self, [a, b, c]: [T; 3]) -> [T; 3] {
        if self.is_mirrored { [a, c, b] } else { [a, b, c] }
    }
}

/// The triangles of the cube from −1 to 1.
pub(super) fn cube(transform: Affine3A) -> Vec<[Vec3; 3]> {
    let corners = karst_core::Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }
        .corners()
        .map(|corner| transform.transform_point3(corner));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let mover = Mover::new(transform);
    faces
        .into_iter()
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .map(|own| mover.corners(own).map(|corner: usize| corners[corner]))
        .collect()
}
