//! glTF's materials and textures.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec4};
use image::ImageFormat;
use karst_assets::{Files, Finish, refinished};
use karst_core::material::{Alpha, Material, Sampler, Wrap};
use serde_json::{Value, json};

use crate::support::{Gltf, assert_mentions, data_uri, encode, load, png};

const PIXEL: [u8; 4] = [10, 20, 30, 55];

fn with(material: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.material(material, &data_uri(&png(1, &[PIXEL])));
    gltf
}

fn convert(material: Value) -> Material {
    with(material).model().materials.remove(0)
}

#[test]
fn factors_and_their_extensions_are_read() {
    let material = convert(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0, 1], "roughnessFactor": 0.25 },
        "emissiveFactor": [1, 0, 0.5], "alphaMode": "MASK", "doubleSided": true,
        "extensions": { "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    let expected = Material {
        base_color: Vec4::new(1.0, 0.5, 0.0, 1.0),
        metallic: 1.0,
        roughness: 0.25,
        emissive: Vec3::new(4.0, 0.0, 2.0),
        alpha: Alpha::Cutout(0.5),
        double_sided: true,
        unlit: true,
        ..Material::default()
    };
    assert_eq!(material, expected);
}

#[test]
fn glass_is_blended_but_still_visible() {
    let glass =
        convert(json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } }));
    assert!(glass.alpha == Alpha::Blend && (0.1..0.5).contains(&glass.base_color.w));
}

#[test]
fn specular_gold_becomes_metal_and_gloss_becomes_roughness() {
    let glossy = |details: Value| json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": details } });
    let gold = convert(glossy(json!({
        "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75,
    })));
    assert!(gold.metallic > 0.99 && gold.roughness == 0.25);
    assert!(gold.base_color.abs_diff_eq(Vec4::new(1.0, 0.75, 0.25, 1.0), 0.01));

    let mapped = with(glossy(json!({ "specularGlossinessTexture": { "index": 0 } }))).model();
    assert_eq!(mapped.images[0].pixels[0][1], 255 - PIXEL[3]);
}

#[test]
fn every_slot_takes_a_transform_and_shares_the_one_image_in_use() {
    let transform = json!({ "offset": [0.5, 0], "rotation": FRAC_PI_2, "scale": [2, 3], "texCoord": 1 });
    let info = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let mut gltf = with(json!({
        "pbrMetallicRoughness": { "baseColorTexture": info, "metallicRoughnessTexture": info },
        "normalTexture": info, "occlusionTexture": info, "emissiveTexture": info,
    }));
    gltf.push("images", json!({ "uri": "unused.png" }));
    gltf.json["textures"][0]["sampler"] = json!(0);
    gltf.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }]);
    let model = gltf.model();
    let material = &model.materials[0];
    assert_eq!(model.images.len(), 1);
    for texture in [
        material.base_color_texture,
        material.metallic_roughness_texture,
        material.normal_texture,
        material.occlusion_texture,
        material.emissive_texture,
    ] {
        let texture = texture.unwrap();
        assert_eq!(texture.uv_set, 1);
        assert_eq!(texture.sampler, Sampler { wrap: [Wrap::Clamp, Wrap::Mirror], pixelated: true });
        assert!(texture.uv_transform.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(0.5, -2.0), 1.0e-5));
    }
}

#[test]
fn a_height_map_that_names_no_texture_is_left_out() {
    let loaded = with(json!({ "extras": { "height_map": 7 } })).load().unwrap();
    assert_mentions(&loaded.warnings[0].to_string(), &["height map", "texture 7"]);
    assert!(loaded.model.materials[0].normal_texture.is_none());
}

#[test]
fn materials_that_name_one_height_map_share_it() {
    let mut gltf = with(json!({ "extras": { "height_map": "a.png" } }));
    gltf.json["materials"].as_array_mut().unwrap().push(json!({ "extras": { "height_map": "//a.png" } }));
    let mut second = gltf.primitive().clone();
    second["material"] = json!(1);
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(second);
    let model = load(vec![("a.gltf", gltf.text().into()), ("a.png", png(1, &[PIXEL]))]).unwrap().model;
    let [first, second] = [0, 1].map(|index| model.materials[index].normal_texture.unwrap().image);
    assert_eq!(first, second);
}

#[test]
fn occlusion_repeats_with_the_other_maps_unless_it_has_uvs_of_its_own() {
    let mut model = with(json!({ "occlusionTexture": { "index": 0 } })).model();
    let finish = Finish { repeats: Some(Vec2::new(4.0, 2.0)), ..Finish::default() };
    for (uv_set, corner) in [(0, Vec2::new(4.0, 2.0)), (1, Vec2::ONE)] {
        model.materials[0].occlusion_texture.as_mut().unwrap().uv_set = uv_set;
        let changed = refinished(&Files::embedded("game", Vec::new()), &model, &finish).unwrap();
        assert_eq!(
            changed.materials[0].occlusion_texture.unwrap().uv_transform.transform_point2(Vec2::ONE),
            corner
        );
    }
}

#[test]
fn a_webp_source_is_read() {
    let mut gltf = with(json!({ "emissiveTexture": { "index": 0 } }));
    gltf.json["images"] = json!([{ "uri": data_uri(&encode(ImageFormat::WebP, 1, &[PIXEL])) }]);
    gltf.json["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    assert_eq!(gltf.model().images[0].pixels, [PIXEL]);
}

#[test]
fn a_missing_texture_shows_as_a_checker_in_base_colour_only() {
    let mut gltf = Gltf::triangle();
    let info = json!({ "index": 0 });
    gltf.material(
        json!({ "pbrMetallicRoughness": { "baseColorTexture": info }, "normalTexture": info }),
        "lost.png",
    );
    let loaded = gltf.load().unwrap();
    assert_eq!(loaded.warnings.len(), 1);
    assert_mentions(&loaded.warnings[0].to_string(), &["model.gltf", "image 0", "lost.png"]);
    let material = &loaded.model.materials[0];
    let checker = &loaded.model.images[material.base_color_texture.unwrap().image].pixels;
    assert!(checker.contains(&[255, 0, 255, 255]) && checker.contains(&[0, 0, 0, 255]));
    assert!(material.normal_texture.is_none());
}
