//! The shapes that a game can spawn without a model file.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec3};
use karst_core::material::Material;
use karst_core::model::{Mesh, Model, Part, Vertex};

/// Both put vertices on every axis, so that a round shape reaches its full extent.
const SEGMENTS: u32 = 32;
const RINGS_IN_A_CAP: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Shape {
    Box,
    /// An ellipsoid if the extents differ.
    Sphere,
    /// Stands along Y. Its diameter is the smaller of the other two extents.
    Capsule,
}

/// Centred on the origin, with `size_m` as its full extent.
pub fn shape_model(shape: Shape, size_m: Vec3) -> Model {
    let half = size_m.abs() * 0.5;
    let (name, mesh) = match shape {
        Shape::Box => ("box", cuboid(half)),
        Shape::Sphere => ("sphere", rounded(half, 0.0)),
        Shape::Capsule => {
            let radius = half.x.min(half.z);
            let cap_height = radius.min(half.y);
            ("capsule", rounded(Vec3::new(radius, cap_height, radius), half.y - cap_height))
        }
    };
    Model {
        name: name.to_owned(),
        meshes: vec![mesh],
        materials: vec![Material::default()],
        parts: vec![Part { mesh: 0, material: 0, model_from_mesh: Affine3A::IDENTITY }],
        ..Model::default()
    }
}

fn cuboid(half: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let right = if normal.y == 0.0 { Vec3::Y.cross(normal) } else { Vec3::X };
        let up = normal.cross(right);
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        mesh.vertices.extend([[0.0_f32, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(|[u, v]| {
            let corner = normal + right * (2.0 * u - 1.0) + up * (1.0 - 2.0 * v);
            vertex(corner * half, normal, right, [u, v])
        }));
    }
    mesh
}

/// The halves of an ellipsoid, each moved `half_waist` away from the middle and joined by a tube.
fn rounded(radii: Vec3, half_waist: f32) -> Mesh {
    let first_lower_ring = if half_waist > 0.0 { RINGS_IN_A_CAP } else { RINGS_IN_A_CAP + 1 };
    let upper = (0..=RINGS_IN_A_CAP).map(|ring| (ring, half_waist));
    let lower = (first_lower_ring..=2 * RINGS_IN_A_CAP).map(|ring| (ring, -half_waist));
    let rings: Vec<(u32, f32)> = upper.chain(lower).collect();

    let mut mesh = Mesh::default();
    for (row, &(ring, lift)) in rings.iter().enumerate() {
        let (width, height) = (PI * ring as f32 / (2 * RINGS_IN_A_CAP) as f32).sin_cos();
        let v = row as f32 / (rings.len() - 1) as f32;
        for segment in 0..=SEGMENTS {
            let (sin, cos) = (TAU * (segment % SEGMENTS) as f32 / SEGMENTS as f32).sin_cos();
            let outward = Vec3::new(width.max(0.0) * sin, height, width.max(0.0) * cos);
            let around = Vec3::new(cos, 0.0, -sin);
            mesh.vertices.push(vertex(
                outward * radii + Vec3::Y * lift,
                (outward / radii).normalize_or(outward),
                (around * radii).normalize_or(around),
                [segment as f32 / SEGMENTS as f32, v],
            ));
        }
    }

    let bands = rings.len() as u32 - 1;
    for band in 0..bands {
        for segment in 0..SEGMENTS {
            let top = band * (SEGMENTS + 1) + segment;
            let bottom = top + SEGMENTS + 1;
            // At a pole, one triangle of each pair has no area.
            if band > 0 {
                mesh.indices.extend([top, bottom + 1, top + 1]);
            }
            if band + 1 < bands {
                mesh.indices.extend([top, bottom, bottom + 1]);
            }
        }
    }
    mesh
}

fn vertex(position: Vec3, normal: Vec3, tangent: Vec3, uv: [f32; 2]) -> Vertex {
    Vertex {
        position: position.to_array(),
        normal: normal.to_array(),
        tangent: tangent.extend(1.0).to_array(),
        uvs: [uv; 2],
        ..Vertex::default()
    }
}
