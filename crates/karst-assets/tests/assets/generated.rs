//! Shapes and levels of detail.

use std::f32::consts::PI;

use glam::Vec3;
use karst_assets::{Shape, add_lods, shape_model};
use karst_core::Bounds;
use karst_core::model::{Mesh, Model, Vertex};

use crate::support::{area_vectors, assert_bounds, assert_sound};

#[test]
fn shapes_fill_their_size_and_enclose_their_volume() {
    for (shape, size, extent, volume) in [
        (Shape::Box, Vec3::new(1.0, 2.0, 3.0), Vec3::new(1.0, 2.0, 3.0), 6.0),
        (Shape::Sphere, Vec3::new(2.0, 4.0, 6.0), Vec3::new(2.0, 4.0, 6.0), 8.0 * PI),
        (Shape::Capsule, Vec3::new(2.0, 5.0, 3.0), Vec3::new(2.0, 5.0, 2.0), (3.0 + 4.0 / 3.0) * PI),
        (Shape::Capsule, Vec3::new(2.0, 1.0, 2.0), Vec3::new(2.0, 1.0, 2.0), 2.0 / 3.0 * PI),
    ] {
        let model = shape_model(shape, size);
        assert_sound(&model);
        assert_bounds(&model, (extent * -0.5).to_array(), (extent * 0.5).to_array());
        let mesh = &model.meshes[0];
        let mut enclosed = 0.0_f32;
        for (area, index) in area_vectors(mesh).into_iter().zip(mesh.indices.iter().step_by(3)) {
            let vertex = mesh.vertices[*index as usize];
            assert!(area.normalize().dot(Vec3::from(vertex.normal)) > 0.8, "{shape:?} {vertex:?}");
            // The divergence theorem.
            enclosed += area.dot(Vec3::from(vertex.position)) / 3.0;
        }
        assert!((enclosed / volume - 1.0).abs() < 0.03, "{shape:?} encloses {enclosed}, not {volume}");
    }
}

/// Separate flat-shaded copies of `piece`, scattered through a cone as a fir's branches are.
fn scattered(piece: &Mesh, copies: usize) -> Mesh {
    let mut random = fastrand::Rng::with_seed(3);
    let mut vertices = Vec::new();
    for _ in 0..copies {
        let (height, (sin, cos)) = (random.f32(), (random.f32() * 2.0 * PI).sin_cos());
        let at = Vec3::new(cos * 2.0 * (1.0 - height), height * 8.0, sin * 2.0 * (1.0 - height));
        let color = [random.f32(), 0.5, 0.1, 1.0];
        vertices.extend(piece.indices.iter().map(|index| {
            let vertex = piece.vertices[*index as usize];
            Vertex { position: (Vec3::from(vertex.position) + at).to_array(), color, ..vertex }
        }));
    }
    Mesh { indices: (0..vertices.len() as u32).collect(), vertices, ..Mesh::default() }
}

#[test]
fn rocks_and_trees_get_down_to_a_dozen_triangles_and_keep_their_outline() {
    let rock = shape_model(Shape::Sphere, Vec3::new(3.0, 2.0, 4.0)).meshes.remove(0);
    let branch = shape_model(Shape::Box, Vec3::splat(0.6)).meshes.remove(0);
    let leaf = Mesh { indices: vec![0, 1, 2], ..branch.clone() };
    let meshes = vec![scattered(&branch, 150), scattered(&leaf, 600), rock];
    let mut model = Model { meshes, ..Model::default() };
    add_lods(&mut model);
    for mesh in &model.meshes {
        let size = Bounds::of(mesh.positions()).size();
        let (mut triangles, mut error) = (mesh.triangles(), 0.0_f32);
        for lod in &mesh.lods {
            assert!((1..triangles).contains(&(lod.indices.len() / 3)) && lod.error > error);
            (triangles, error) = (lod.indices.len() / 3, lod.error);
            let kept =
                Bounds::of(lod.indices.iter().map(|i| Vec3::from(mesh.vertices[*i as usize].position)));
            assert!(kept.size().cmpgt(size * 0.4).all(), "{triangles} triangles span {kept:?} of {size}");
        }
        assert!(triangles <= 12 && mesh.lods.len() >= 3, "{} levels end at {triangles}", mesh.lods.len());
    }
}

#[test]
fn a_box_needs_no_simpler_version() {
    let mut model = shape_model(Shape::Box, Vec3::ONE);
    add_lods(&mut model);
    assert!(model.meshes[0].lods.is_empty());
}
