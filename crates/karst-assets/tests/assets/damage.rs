//! A damaged file gives a sound model or a useful error, and never a panic.

use serde_json::{Value, json};

use crate::support::{Gltf, U8, load, png};

const OBJ: &str = "mtllib a.mtl\nv 0 0 0\nv 2 0 0 1 0 0\nv 2 2 0\nv 1 0.5 0\nv 0 2 1\nvt 0 0\nvt 1 0\nvt 1 1\n\
                   vn 0 0 1\nusemtl é\ns 1\nf 1/1 2/2 3/3 \\\n 4/1 5/2\nf -1//1 -2//1 -3//1 # last\n";
const MTL: &str = "newmtl é\nKd 1 0.5 0\nNs 90\nd 0.5\nmap_Kd -s 2 2 a.png\nmap_d a.png\nbump -bm 2 a.png\n";

fn image() -> Vec<u8> {
    png(2, &[[255, 0, 0, 255], [0, 90, 0, 0]])
}

fn rich_gltf() -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.indices(&[0, 1, 2]);
    gltf.attribute("TEXCOORD_0", "VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
    gltf.attribute("WEIGHTS_0", "VEC4", &[0.25; 12]);
    let joints = gltf.accessor("VEC4", U8, &[0_u8; 12]);
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(joints);
    gltf.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    gltf.material(json!({ "normalTexture": { "index": 0, "texCoord": 1 }, "emissiveFactor": [1, 1, 0] }), "");
    let (view, at, value) = (gltf.view(&image()), gltf.view(&[2_u8]), gltf.view(&[0.0_f32, 2.0, 0.0]));
    gltf.json["images"] = json!([{ "bufferView": view }]);
    gltf.json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": at, "componentType": U8 }, "values": { "bufferView": value } });
    gltf.json["skins"] = json!([{ "joints": [1] }]);
    gltf.json["cameras"] = json!([{ "perspective": { "yfov": 1, "znear": 0.1 } }]);
    gltf.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "weights": [0.5], "children": [1] },
        { "camera": 0, "rotation": [0, 0, 0, 1], "scale": [1, 2, 3] },
        { "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } } },
    ]);
    gltf
}

fn survives(entries: Vec<(&str, Vec<u8>)>) {
    let errors = load(entries).map_or_else(|error| vec![error], |loaded| loaded.warnings);
    for error in errors {
        assert!(error.file.is_some() && error.remedy.is_some(), "{error}");
    }
}

fn damaged(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    const TELLING: &[u8] = b"0123456789-./\\# e\n";
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        bytes[at] = if random.bool() { random.u8(..) } else { TELLING[random.usize(..TELLING.len())] };
    }
    bytes
}

fn numbers_in(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers_in).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

#[test]
fn a_glb_with_changed_bytes_or_cut_anywhere() {
    assert_eq!(rich_gltf().model().triangles(), 4);
    let (whole, mut random) = (rich_gltf().glb(), fastrand::Rng::with_seed(1));
    for _ in 0..cases(3000) {
        survives(vec![("a.glb", damaged(&whole, &mut random))]);
    }
    for length in 0..whole.len() {
        assert!(load(vec![("a.glb", whole[..length].to_vec())]).is_err(), "{length} bytes");
    }
}

#[test]
fn a_gltf_with_any_number_replaced() {
    let extremes = [
        json!(0),
        json!(1),
        json!(3),
        json!(-1),
        json!(u32::MAX),
        json!(u64::MAX),
        json!(1.0e30),
        json!(1.0e39),
    ];
    for index in 0..numbers_in(&mut rich_gltf().json).len() {
        for extreme in &extremes {
            let mut gltf = rich_gltf();
            *numbers_in(&mut gltf.json).swap_remove(index) = extreme.clone();
            survives(vec![("a.glb", gltf.glb())]);
        }
    }
}

#[test]
fn an_obj_and_its_materials_with_changed_bytes_or_cut_anywhere() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..cases(2000) {
        let (obj, mtl) = (damaged(OBJ.as_bytes(), &mut random), damaged(MTL.as_bytes(), &mut random));
        survives(vec![("a.obj", obj), ("a.mtl", mtl), ("a.png", image())]);
    }
    for length in 0..OBJ.len() {
        survives(vec![("a.obj", Vec::from(&OBJ.as_bytes()[..length])), ("a.mtl", MTL.into())]);
    }
}

fn cases(count: u64) -> u64 {
    if std::env::var_os("KARST_SOAK").is_some() { 100 * count } else { count }
}

#[test]
fn a_damaged_fbx_file_never_panics() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..if std::env::var_os("KARST_SOAK").is_some() { 50_000 } else { 500 } {
        survives(vec![("a.fbx", damaged(crate::fbx::SQUARE.as_bytes(), &mut random)), ("a.png", image())]);
    }
}

#[test]
fn a_vox_file_with_changed_bytes_or_cut_anywhere() {
    let (whole, mut random) =
        (crate::vox::bars(&[&[["_t", "10 0 5"], ["_r", "17"]]]), fastrand::Rng::with_seed(5));
    // Its palette, at the end, may hold anything.
    let (scene, palette) = whole.split_at(whole.len() - 1024);
    for _ in 0..cases(600) {
        survives(vec![("a.vox", [&damaged(scene, &mut random), palette].concat())]);
    }
    for length in 0..whole.len() {
        assert!(load(vec![("a.vox", whole[..length].to_vec())]).is_err(), "{length} bytes");
    }
}
