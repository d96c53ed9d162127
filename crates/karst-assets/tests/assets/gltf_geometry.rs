//! glTF's containers, accessors and primitives.

use glam::Vec3;
use serde_json::json;

use crate::support::{
    F32, Gltf, I8, I16, TRIANGLE, U8, U16, area_vectors, assert_bounds, assert_mentions, data_uri, load, png,
    without_warnings,
};

const SQUARE: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];

#[test]
fn the_container_is_known_by_content() {
    let gltf = Gltf::triangle();
    assert_eq!(without_warnings(load(vec![("model.gltf", gltf.glb())])), gltf.model());
}

#[test]
fn every_spelling_that_the_specification_allows_is_read() {
    let gltf = Gltf::triangle();
    for (usual, other) in [
        ("\"count\": 3", "\"count\": 3.0"),
        ("\"byteLength\": 36", "\"byteLength\": 3.6e1"),
        ("\"mesh\": 0", "\"mesh\": 7, \"mesh\": 0"),
        ("data:", "DATA:"),
        (";base64", ";BASE64"),
    ] {
        assert!(gltf.text().contains(usual));
        let text = gltf.text().replace(usual, other);
        assert_eq!(without_warnings(load(vec![("model.gltf", text.into_bytes())])), gltf.model(), "{other}");
    }
    let mut fraction = Gltf::triangle();
    fraction.json["accessors"][0]["count"] = json!(3.5);
    assert_mentions(&fraction.error(), &["not valid glTF", "3.5"]);
}

#[test]
fn a_later_version_is_read_unless_the_file_needs_it() {
    let mut gltf = Gltf::triangle();
    gltf.json["asset"] = json!({ "version": "2.1", "minVersion": "2.0" });
    assert_eq!(gltf.model().triangles(), 1);
    gltf.json["asset"]["minVersion"] = json!("2.1");
    assert_mentions(&gltf.error(), &["version 2.1", "not supported"]);
}

#[test]
fn arrays_in_place_of_objects_count_toward_their_limit() {
    let text = format!(r#"{{"asset":{{"version":"2.0"}},"materials":[{}[]]}}"#, "[],".repeat(4_000_000));
    let error = load(vec![("a.gltf", text.into_bytes())]).unwrap_err();
    assert_mentions(&error.to_string(), &["limit", "JSON objects"]);
}

#[test]
fn strips_and_fans_face_one_way_and_get_flat_normals() {
    for (mode, indices) in [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut gltf = Gltf::blank();
        gltf.attribute("POSITION", "VEC3", &SQUARE);
        gltf.indices(&indices);
        gltf.primitive()["mode"] = json!(mode);
        let mesh = gltf.model().meshes.remove(0);
        assert_eq!(area_vectors(&mesh), [Vec3::Z / 2.0; 2]);
        assert!(
            mesh.vertices.len() == 4 && mesh.vertices.iter().all(|vertex| vertex.normal == [0.0, 0.0, 1.0])
        );
    }
}

#[test]
fn points_and_lines_are_skipped_with_one_warning() {
    let mut gltf = Gltf::triangle();
    let primitives = [0, 1, 3, 4].map(|mode: u32| json!({ "attributes": { "POSITION": 0 }, "mode": mode }));
    gltf.json["meshes"][0]["primitives"] = json!(primitives);
    let loaded = gltf.load().unwrap();
    assert_eq!((loaded.model.triangles(), loaded.warnings.len()), (1, 1));
}

#[test]
fn vertices_that_no_triangle_uses_are_dropped() {
    let mut gltf = Gltf::blank();
    gltf.attribute("POSITION", "VEC3", &[[f32::NAN; 9], TRIANGLE].concat());
    gltf.indices(&[3, 4, 5]);
    assert_bounds(&gltf.model(), [0.0; 3], [1.0, 1.0, 0.0]);
}

#[test]
fn a_sparse_accessor_needs_no_buffer_view() {
    let mut gltf = Gltf::triangle();
    let (indices, values) = (gltf.view(&[1_u8, 2]), gltf.view(&[4.0_f32, 0.0, 0.0, 0.0, 5.0, 0.0]));
    gltf.json["accessors"][0] = json!({
        "componentType": F32, "type": "VEC3", "count": 3,
        "sparse": {
            "count": 2,
            "indices": { "bufferView": indices, "componentType": U8 },
            "values": { "bufferView": values },
        },
    });
    assert_bounds(&gltf.model(), [0.0; 3], [4.0, 5.0, 0.0]);
}

#[test]
fn interleaved_integers_are_read_normalised_or_not() {
    let mut gltf = Gltf::blank();
    let view = gltf.view(&[0_i16, 0, 0, 0, 127, 0, -32767, 0, 0, 0, 127, 0, 0, 32767, 0, 0, 127, 0]);
    gltf.json["bufferViews"][view]["byteStride"] = json!(12);
    gltf.json["accessors"] = json!([
        { "bufferView": view, "componentType": I16, "type": "VEC3", "count": 3 },
        { "bufferView": view, "byteOffset": 8, "componentType": I8, "type": "VEC3", "count": 3, "normalized": true },
    ]);
    gltf.primitive()["attributes"] = json!({ "POSITION": 0, "NORMAL": 1 });
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    assert_bounds(&gltf.model(), [-32767.0, 0.0, 0.0], [0.0, 32767.0, 0.0]);
    gltf.json["accessors"][0]["normalized"] = json!(true);
    assert_bounds(&gltf.model(), [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    assert_eq!(gltf.model().meshes[0].vertices[2].normal, [1.0, 0.0, 0.0]);
}

#[test]
fn meshopt_data_unpacks_to_the_same_mesh() {
    let positions = meshopt::encode_vertex_buffer(SQUARE.as_chunks::<3>().0).unwrap();
    let indices = meshopt::encode_index_buffer(&[0, 1, 2, 2, 1, 3], 4).unwrap();
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let mut gltf = Gltf::blank();
        for (packed, mode, count, stride) in
            [(&positions, "ATTRIBUTES", 4, 12), (&indices, "TRIANGLES", 6, 2)]
        {
            let view = gltf.view(packed.as_slice());
            let view = &mut gltf.json["bufferViews"][view];
            let details = json!({
                "buffer": 0, "byteOffset": view["byteOffset"], "byteLength": packed.len(),
                "mode": mode, "count": count, "byteStride": stride,
            });
            view["extensions"][extension] = details;
        }
        gltf.json["accessors"] = json!([
            { "bufferView": 0, "componentType": F32, "type": "VEC3", "count": 4 },
            { "bufferView": 1, "componentType": U16, "type": "SCALAR", "count": 6 },
        ]);
        *gltf.primitive() = json!({ "attributes": { "POSITION": 0 }, "indices": 1 });
        gltf.json["extensionsRequired"] = json!([extension]);
        assert_eq!(area_vectors(&gltf.model().meshes[0]), [Vec3::Z / 2.0; 2]);

        gltf.json["bufferViews"][0]["extensions"][extension]["count"] = json!(100_000_000);
        assert_mentions(&gltf.error(), &["buffer view 0", "meshopt"]);
    }
}

#[test]
fn colours_and_both_uv_sets_are_kept() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("TEXCOORD_0", "VEC2", &[0.25; 6]);
    gltf.attribute("TEXCOORD_1", "VEC2", &[0.75; 6]);
    gltf.attribute("COLOR_0", "VEC3", &[0.5; 9]);
    let vertex = gltf.model().meshes[0].vertices[0];
    assert_eq!((vertex.uvs, vertex.color), ([[0.25; 2], [0.75; 2]], [0.5, 0.5, 0.5, 1.0]));
}

#[test]
fn broken_normals_and_tangents_are_repaired() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", "VEC3", &[0.0, 0.0, 0.0, f32::NAN, 0.0, 0.0, 0.0, 0.0, 9.0]);
    gltf.attribute("TANGENT", "VEC4", &[[0.0; 4], [f32::NAN; 4], [0.0, 0.0, 1.0, 1.0]].concat());
    assert!(gltf.model().meshes[0].vertices.iter().all(|vertex| vertex.normal == [0.0, 0.0, 1.0]));
}

#[test]
fn a_generated_bitangent_points_up_the_image_even_when_mirrored() {
    for (uvs, rightward) in
        [([0.0, 1.0, 1.0, 1.0, 0.0, 0.0], Vec3::X), ([1.0, 1.0, 0.0, 1.0, 1.0, 0.0], Vec3::NEG_X)]
    {
        let mut gltf = Gltf::triangle();
        gltf.attribute("TEXCOORD_0", "VEC2", &uvs);
        gltf.material(
            json!({ "normalTexture": { "index": 0 } }),
            &data_uri(&png(1, &[[128, 128, 255, 255]])),
        );
        for vertex in gltf.model().meshes.remove(0).vertices {
            let tangent = Vec3::from_slice(&vertex.tangent);
            let bitangent = Vec3::from(vertex.normal).cross(tangent) * vertex.tangent[3];
            assert!(
                tangent.abs_diff_eq(rightward, 1.0e-5) && bitangent.abs_diff_eq(Vec3::Y, 1.0e-5),
                "{vertex:?}"
            );
        }
    }
}

#[test]
fn bad_data_is_named() {
    let mut gltf = Gltf::triangle();
    gltf.indices(&[0, 1, 7]);
    assert_mentions(&gltf.error(), &["game/model.gltf: ", "mesh 0", "accessor 0", "index 7"]);

    let mut gltf = Gltf::blank();
    gltf.attribute("POSITION", "VEC3", &[f32::INFINITY; 9]);
    assert_mentions(&gltf.error(), &["accessor 0", "infinite"]);

    gltf.json["accessors"][0] = json!({ "componentType": F32, "type": "VEC3", "count": 4_000_000_000_u64 });
    assert_mentions(&gltf.error(), &["accessor 0", "limit"]);

    let mut gltf = Gltf::triangle();
    gltf.json["buffers"] = json!([{ "uri": "lost.bin" }]);
    let error = load(vec![("a.gltf", gltf.json.to_string().into_bytes())]).unwrap_err();
    assert_mentions(&error.to_string(), &["game/a.gltf: ", "buffer 0", "lost.bin"]);

    let error = load(vec![("a.gltf", "{\n\"asset\":\n}".into())]).unwrap_err();
    assert_eq!(error.line, Some(3));
}

#[test]
fn an_unknown_extension_warns_once_unless_it_is_required() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsUsed"] = json!(["ACME_fur", "ACME_fur", "KHR_materials_unlit"]);
    assert_eq!(gltf.load().unwrap().warnings.len(), 1);
    gltf.json["extensionsRequired"] = json!(["KHR_lights_punctual"]);
    assert!(gltf.load().is_ok());
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_mentions(&gltf.error(), &["KHR_draco_mesh_compression", "without Draco"]);
}
