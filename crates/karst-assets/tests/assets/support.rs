//! Small files written in memory, and the laws that every model obeys.

use std::io::Cursor;

use base64::Engine;
use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use karst_assets::{Files, LoadedModel, load_model};
use karst_core::Result;
use karst_core::model::{Mesh, Model};
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// Loads the first of `entries`, and checks the laws.
pub fn load(entries: Vec<(&str, Vec<u8>)>) -> Result<LoadedModel> {
    let path = entries[0].0;
    let entries = entries.into_iter().map(|(path, bytes)| (path.to_owned(), &*bytes.leak())).collect();
    load_model(&Files::embedded("game", entries), path).inspect(|loaded| assert_sound(&loaded.model))
}

pub fn encode(format: ImageFormat, width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    encode(ImageFormat::Png, width, pixels)
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

/// A glTF file under construction.
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node with one primitive, which has no attributes yet.
    pub fn blank() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {} }] }],
            "accessors": [],
            "bufferViews": [],
        });
        Self { json, binary: Vec::new() }
    }

    pub fn triangle() -> Self {
        let mut gltf = Self::blank();
        gltf.attribute("POSITION", "VEC3", &TRIANGLE);
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view<T: bytemuck::Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(data) });
        self.binary.extend_from_slice(bytemuck::cast_slice::<T, u8>(data));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, kind: &str, component: u32, data: &[T]) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse::<usize>().unwrap(),
        };
        let (view, count) = (self.view(data), data.len() / width);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
        )
    }

    pub fn floats(&mut self, kind: &str, data: &[f32]) -> usize {
        self.accessor(kind, F32, data)
    }

    pub fn attribute(&mut self, name: &str, kind: &str, data: &[f32]) {
        let accessor = self.floats(kind, data);
        self.primitive()["attributes"][name] = json!(accessor);
    }

    pub fn indices(&mut self, indices: &[u16]) {
        let accessor = self.accessor("SCALAR", U16, indices);
        self.primitive()["indices"] = json!(accessor);
    }

    /// Gives the primitive `material`, whose texture 0 shows the image at `uri`.
    pub fn material(&mut self, material: Value, uri: &str) {
        self.primitive()["material"] = json!(0);
        self.json["materials"] = json!([material]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["images"] = json!([{ "uri": uri }]);
    }

    pub fn text(&self) -> String {
        let mut document = self.json.clone();
        document["buffers"] = json!([{ "uri": data_uri(&self.binary), "byteLength": self.binary.len() }]);
        serde_json::to_string_pretty(&document).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut document = self.json.clone();
        document["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunk = |kind: &[u8], length: usize| [(length as u32).to_le_bytes().as_slice(), kind].concat();
        let total = (28 + text.len() + self.binary.len()) as u32;
        let header = [*b"glTF", 2_u32.to_le_bytes(), total.to_le_bytes()].concat();
        let (json_header, binary_header) = (chunk(b"JSON", text.len()), chunk(b"BIN\0", self.binary.len()));
        [header, json_header, text, binary_header, self.binary.clone()].concat()
    }

    pub fn load(&self) -> Result<LoadedModel> {
        load(vec![("model.gltf", self.text().into_bytes())])
    }

    /// For a file that must load without a warning.
    pub fn model(&self) -> Model {
        without_warnings(self.load())
    }

    pub fn error(&self) -> String {
        self.load().unwrap_err().to_string()
    }
}

#[track_caller]
pub fn without_warnings(loaded: Result<LoadedModel>) -> Model {
    let loaded = loaded.unwrap();
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
    loaded.model
}

/// Each triangle's normal by its winding, as long as its area.
pub fn area_vectors(mesh: &Mesh) -> Vec<Vec3> {
    let area_vector = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| Vec3::from(mesh.vertices[index as usize].position));
        (b - a).cross(c - a) / 2.0
    };
    mesh.indices.as_chunks::<3>().0.iter().map(area_vector).collect()
}

#[track_caller]
pub fn assert_bounds(model: &Model, min: [f32; 3], max: [f32; 3]) {
    let (bounds, min, max) = (model.bounds(), Vec3::from(min), Vec3::from(max));
    let tolerance = 1.0e-4 * (max - min).max_element();
    let agrees = bounds.min.abs_diff_eq(min, tolerance) && bounds.max.abs_diff_eq(max, tolerance);
    assert!(agrees, "{}: {bounds:?} should run from {min} to {max}", model.name);
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(*part), "`{message}` should mention `{part}`");
    }
}

/// What `Model` promises to the renderer.
pub fn assert_sound(model: &Model) {
    for part in &model.parts {
        assert!(part.mesh < model.meshes.len() && part.material < model.materials.len());
        assert!(part.model_from_mesh.is_finite());
    }
    for material in &model.materials {
        assert!(material.base_color.is_finite() && material.emissive.is_finite());
        assert!((0.0..=1.0).contains(&material.roughness) && (0.0..=1.0).contains(&material.metallic));
        let textures = [
            material.base_color_texture,
            material.metallic_roughness_texture,
            material.normal_texture,
            material.occlusion_texture,
            material.emissive_texture,
        ];
        for texture in textures.into_iter().flatten() {
            assert!(
                texture.image < model.images.len() && texture.uv_set < 2 && texture.uv_transform.is_finite()
            );
        }
    }
    for image in &model.images {
        assert_eq!(image.pixels.len(), (image.width * image.height) as usize);
    }
    for mesh in &model.meshes {
        assert!(!mesh.indices.is_empty() && mesh.indices.len().is_multiple_of(3));
        assert!(mesh.indices.iter().all(|index| (*index as usize) < mesh.vertices.len()));
        assert!(bytemuck::cast_slice::<_, f32>(&mesh.vertices).iter().all(|number| number.is_finite()));
        for vertex in &mesh.vertices {
            let (normal, tangent) = (Vec3::from(vertex.normal), Vec3::from_slice(&vertex.tangent));
            assert!(normal.is_normalized() && tangent.is_normalized(), "{vertex:?}");
            assert!(normal.dot(tangent).abs() < 1.0e-3 && vertex.tangent[3].abs() == 1.0, "{vertex:?}");
        }
    }
}
