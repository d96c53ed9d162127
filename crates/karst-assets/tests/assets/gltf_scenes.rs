//! glTF's nodes, poses and cameras.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat4, Vec3};
use karst_core::view::Projection;
use serde_json::{Value, json};

use crate::support::{Gltf, TRIANGLE, U8, assert_bounds, assert_mentions};

/// Each node has the next as its child `children` times over; the last has the mesh.
fn chain(length: usize, children: usize) -> Gltf {
    let mut nodes: Vec<Value> = (1..length).map(|next| json!({ "children": vec![next; children] })).collect();
    nodes.push(json!({ "mesh": 0 }));
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = Value::Array(nodes);
    gltf
}

#[test]
fn the_default_scene_wins_then_the_first_then_every_root() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "children": [2] }, { "mesh": 0 }]);
    assert_eq!(gltf.model().triangles(), 3);
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1] }]);
    assert_eq!(gltf.model().triangles(), 1);
    gltf.json["scene"] = json!(1);
    assert_eq!(gltf.model().triangles(), 2);
}

#[test]
fn a_mirrored_node_shares_its_mesh() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([
        { "mesh": 0, "translation": [5, 0, 0], "children": [1] },
        { "mesh": 0, "scale": [-2, 1, 1] },
    ]);
    let model = gltf.model();
    assert!(model.meshes.len() == 1 && model.parts[1].model_from_mesh.matrix3.determinant() < 0.0);
    assert_bounds(&model, [3.0, 0.0, 0.0], [6.0, 1.0, 0.0]);
}

#[test]
fn instances_are_placed_inside_their_node() {
    let mut gltf = Gltf::triangle();
    let translations = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 3.0]);
    gltf.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        json!(translations);
    let model = gltf.model();
    assert_eq!((model.meshes.len(), model.triangles()), (1, 2));
    assert_bounds(&model, [0.0; 3], [2.0, 2.0, 6.0]);
}

#[test]
fn a_nodes_morph_weights_override_its_meshes() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    assert_bounds(&gltf.model(), [0.0; 3], [1.5, 1.5, 0.0]);
    gltf.json["nodes"][0]["weights"] = json!([2]);
    assert_bounds(&gltf.model(), [0.0; 3], [3.0, 3.0, 0.0]);
}

#[test]
fn a_normal_morphs_from_what_the_file_has_whatever_its_default_weight() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", "VEC3", &[0.0_f32, 0.0, 1.0].repeat(3));
    let turned = gltf.floats("VEC3", &[1.0_f32, 0.0, -1.0].repeat(3));
    gltf.primitive()["targets"] = json!([{ "NORMAL": turned }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    gltf.json["animations"] = json!([{}]);
    let deform = gltf.model().meshes.remove(0).deform.unwrap();
    assert!(deform.unposed.iter().all(|(_, normal, _)| normal.abs_diff_eq(Vec3::Z, 1.0e-5)));
}

#[test]
fn morph_targets_are_limited_over_all_primitives() {
    let mut gltf = Gltf::blank();
    gltf.attribute("POSITION", "VEC3", &TRIANGLE.repeat(1333));
    gltf.primitive()["targets"] = Value::Array(vec![json!({}); 1000]);
    let primitive = gltf.primitive().clone();
    gltf.json["meshes"][0]["primitives"] = Value::Array(vec![primitive; 9]);
    gltf.json["animations"] = json!([{}]);
    assert_mentions(&gltf.error(), &["limit", "morph targets in all meshes"]);
}

#[test]
fn extras_that_nodes_share_are_counted_for_each() {
    let mut gltf = Gltf::triangle();
    gltf.json["meshes"][0]["extras"] = Value::String("x".repeat(1 << 20));
    gltf.json["nodes"] = Value::Array(vec![json!({ "mesh": 0 }); 3000]);
    assert_mentions(&gltf.error(), &["limit", "names and extras"]);
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let mut gltf = Gltf::triangle();
    let joints = gltf.accessor("VEC4", U8, &[0_u8, 1, 0, 0].repeat(3));
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(joints);
    gltf.attribute("WEIGHTS_0", "VEC4", &[0.25_f32, 0.25, 0.0, 0.0].repeat(3));
    let unbind =
        [Mat4::IDENTITY, Mat4::from_translation(Vec3::Z * -2.0)].map(|matrix| matrix.to_cols_array());
    let unbind = gltf.floats("MAT4", unbind.as_flattened());
    gltf.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": unbind }]);
    gltf.json["scenes"] = json!([{ "nodes": [0] }]);
    gltf.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [100, 0, 0] },
        { "translation": [0, 0, 1], "children": [2] },
        { "translation": [0, 0, 6] },
    ]);
    assert_bounds(&gltf.model(), [0.0, 0.0, 3.0], [1.0, 1.0, 3.0]);
}

#[test]
fn cameras_come_in_scene_order_without_their_scale() {
    let mut gltf = Gltf::triangle();
    gltf.json["cameras"] = json!([
        { "orthographic": { "ymag": 2, "znear": 0, "zfar": 9 } },
        { "perspective": { "yfov": 0.5, "znear": 0.25 } },
    ]);
    let turned_left = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    gltf.push("nodes", json!({ "camera": 0 }));
    gltf.push(
        "nodes",
        json!({ "camera": 1, "rotation": turned_left, "scale": [-3, 2, 5], "translation": [0, 4, 0] }),
    );
    gltf.json["scenes"] = json!([{ "nodes": [2, 1, 0] }]);
    let cameras = gltf.model().cameras;
    assert_eq!(cameras[0].projection, Projection::Perspective { fov_y_rad: 0.5, near_m: 0.25 });
    assert_eq!(cameras[0].position, Vec3::Y * 4.0);
    assert!((cameras[0].rotation * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1.0e-5));
    assert_eq!(
        cameras[1].projection,
        Projection::Orthographic { half_height_m: 2.0, near_m: 0.0, far_m: 9.0 }
    );
}

#[test]
fn no_hierarchy_hangs_or_overflows_the_stack() {
    assert_eq!(chain(50_000, 1).model().triangles(), 1);
    assert_mentions(&chain(64, 2).error(), &["limit", "nodes"]);

    let mut cycle = chain(3, 1);
    cycle.json["nodes"][2]["children"] = json!([1]);
    assert_mentions(&cycle.error(), &["node 1", "cycle"]);
}

#[test]
fn an_infinite_transform_names_its_node() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([{ "mesh": 0, "name": "Mast", "translation": [1.0e39, 0, 0] }]);
    assert_mentions(&gltf.error(), &["node 0 `Mast`", "infinite"]);
}
