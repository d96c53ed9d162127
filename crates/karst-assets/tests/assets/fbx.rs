use glam::Vec3;
use karst_core::model::Model;
use serde_json::json;

use crate::support::{Gltf, assert_bounds, assert_mentions, load, png, without_warnings};

/// In centimetres with Z up: a square that stands on the ground. A bone holds its top edge and slides
/// 2 m along X in a second, while a blend shape lifts one corner by 1 m.
pub const SQUARE: &str = include_str!("../shared/square.fbx");

fn grey() -> Vec<u8> {
    png(2, &[[0, 0, 0, 255], [200, 200, 200, 255]])
}

fn square() -> Model {
    without_warnings(load(vec![("a.fbx", SQUARE.into()), ("a.png", grey())]))
}

#[test]
fn an_fbx_file_comes_in_metres_upright_with_its_texture_the_right_way_up() {
    let model = square();
    assert_bounds(&model, [0.0; 3], [1.0, 1.0, 0.0]);
    assert!(model.materials[0].base_color_texture.is_some() && model.triangles() == 2);
    for vertex in &model.meshes[0].vertices {
        assert!((vertex.uvs[0][1] - (1.0 - vertex.position[1])).abs() < 1e-5 && vertex.normal[2] > 0.99);
    }
}

#[test]
fn an_fbx_take_moves_bones_and_blend_shapes_and_leaves_unweighted_vertices_alone() {
    let model = square();
    let (rig, deform) = (model.rig.as_ref().unwrap(), model.meshes[0].deform.as_ref().unwrap());
    assert_eq!((rig.clips[0].name.as_str(), rig.clips[0].duration_s), ("slide", 1.0));
    let mut pose = rig.rest_pose();
    rig.clips[0].channels.iter().for_each(|channel| pose.follow(rig, channel.node, channel, 0.5));
    let posed = rig.resolve(pose);
    for (index, rest) in model.meshes[0].positions().enumerate() {
        let ((joints, weights), morphed) = (
            deform.influences[index],
            deform.unposed[index].0 + deform.targets[0][index][0] * posed.weights[0],
        );
        let pull = |(joint, weight): (u16, f32)| {
            let (node, joint_from_mesh) = rig.skins[0].joints[usize::from(joint)];
            (posed.model_from_node[node] * joint_from_mesh).transform_point3(morphed) * weight
        };
        let moved: Vec3 = joints.into_iter().zip(weights).map(pull).sum();
        assert!(
            moved.abs_diff_eq(rest + Vec3::new(1.0, 0.5 * (1.0 - rest.x), 0.0) * rest.y, 1e-4),
            "{rest} {moved}"
        );
    }
}

#[test]
fn what_is_not_fbx_is_refused_by_name() {
    for bytes in ["", "Dear reader,\n", "hello: 1\n", "Kaydara FBX Binary  \0\x1a\0"] {
        assert_mentions(&load(vec![("a.fbx", bytes.into())]).unwrap_err().to_string(), &["a.fbx", "FBX"]);
    }
}

#[test]
fn a_height_map_from_any_format_becomes_the_alpha_of_a_normal_map() {
    let mut gltf = Gltf::triangle();
    gltf.material(json!({ "extras": { "height_map": "//a.png", "height_m": 0.25 } }), "a.png");
    let obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3";
    let fbx = SQUARE.replace(r#"13,"DiffuseColor""#, r#"13,"Displacement""#);
    for (name, text, depth_m) in
        [("a.gltf", gltf.text(), 0.25), ("a.obj", obj.into(), 0.25), ("a.fbx", fbx, 0.03)]
    {
        let model = without_warnings(load(vec![
            (name, text.into()),
            ("a.png", grey()),
            ("a.mtl", "newmtl a\ndisp -mm 0 0.25 a.png".into()),
        ]));
        let (material, pixels) =
            (&model.materials[0], &model.images[model.materials[0].normal_texture.unwrap().image].pixels);
        assert_eq!((material.relief_m, pixels[0][3], pixels[1][3]), (depth_m, 0, 200), "{name}");
    }
}
