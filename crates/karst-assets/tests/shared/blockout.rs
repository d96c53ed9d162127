//! Builds levels out of boxes, as GLB files. Tests in several crates share it.
#![allow(dead_code)]

use glam::Vec3;
use serde_json::{Value, json};

pub type Triangles = Vec<[Vec3; 3]>;

pub fn block(low: [f32; 3], high: [f32; 3]) -> Triangles {
    let corners = karst_core::Bounds { min: low.into(), max: high.into() }.corners();
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces
        .into_iter()
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .map(|own| own.map(|corner: usize| corners[corner]))
        .collect()
}

/// The surface of some unit cells.
pub fn cells(all: &[[i32; 3]]) -> Triangles {
    let faces = all.iter().flat_map(|cell| {
        let is_open = move |side: &usize| {
            let mut next = *cell;
            next[side / 2] += (side % 2 * 2) as i32 - 1;
            !all.contains(&next)
        };
        let own = block(cell.map(|at| at as f32), cell.map(|at| at as f32 + 1.0));
        (0..6).filter(is_open).flat_map(move |side| [own[2 * side], own[2 * side + 1]])
    });
    faces.collect()
}

pub fn inside_out(triangles: Triangles) -> Triangles {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

/// Six walls round a box.
pub fn shell(low: [f32; 3], high: [f32; 3], thickness: f32) -> Triangles {
    let wall = |side: usize| {
        let (mut from, mut to) = (low.map(|at| at - thickness), high.map(|at| at + thickness));
        if side.is_multiple_of(2) {
            to[side / 2] = low[side / 2]
        } else {
            from[side / 2] = high[side / 2]
        }
        block(from, to)
    };
    (0..6).flat_map(wall).collect()
}

#[derive(Clone)]
pub struct Blockout {
    pub json: Value,
    binary: Vec<u8>,
}

impl Blockout {
    /// With one grey material.
    pub fn new() -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "nodes": [], "meshes": [], "materials": [], "accessors": [], "bufferViews": [],
            "images": [], "textures": [], "extensions": { "KHR_lights_punctual": { "lights": [] } } });
        let mut level = Self { json, binary: Vec::new() };
        level.paint([0.5; 3], json!({}));
        level
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let all = self.json.pointer_mut(&format!("/{list}")).unwrap().as_array_mut().unwrap();
        all.push(item);
        all.len() - 1
    }

    pub fn paint(&mut self, [red, green, blue]: [f32; 3], mut more: Value) -> usize {
        more["pbrMetallicRoughness"]["baseColorFactor"] =
            json!([red, green, blue, more["alpha"].as_f64().unwrap_or(1.0)]);
        more["pbrMetallicRoughness"]["metallicFactor"] = json!(0);
        self.add("materials", more)
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.binary.extend_from_slice(bytes);
        self.add(
            "bufferViews",
            json!({ "buffer": 0, "byteOffset": self.binary.len() - bytes.len(), "byteLength": bytes.len() }),
        )
    }

    pub fn numbers<const N: usize>(&mut self, all: impl Iterator<Item = [f32; N]>) -> usize {
        let bytes: Vec<u8> = all.flatten().flat_map(f32::to_le_bytes).collect();
        let view = self.view(&bytes);
        self.add("accessors", json!({ "bufferView": view, "componentType": 5126, "count": bytes.len() / (4 * N), "type": format!("VEC{N}") }))
    }

    /// No two of its triangles share a vertex. Its UVs are its X and Z. Returns the node.
    pub fn mesh(&mut self, name: &str, triangles: &[[Vec3; 3]], material: usize) -> &mut Value {
        let corners = || triangles.as_flattened().iter();
        let (positions, uvs) = (
            self.numbers(corners().map(Vec3::to_array)),
            self.numbers(corners().map(|corner| [corner.x, corner.z])),
        );
        let mesh = self.add("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions, "TEXCOORD_0": uvs }, "material": material }] }));
        self.node(json!({ "name": name, "mesh": mesh }))
    }

    pub fn node(&mut self, node: Value) -> &mut Value {
        let index = self.add("nodes", node);
        &mut self.json["nodes"][index]
    }

    pub fn cube(&mut self, name: &str, low: [f32; 3], high: [f32; 3]) -> &mut Value {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        self.node(json!({ "name": name, "translation": low.midpoint(high).to_array(), "scale": ((high - low) / 2.0).to_array() }))
    }

    /// It shines straight down, if it has a direction.
    pub fn light(&mut self, kind: &str, intensity: f32, at: [f32; 3]) -> &mut Value {
        let light = self
            .add("extensions/KHR_lights_punctual/lights", json!({ "type": kind, "intensity": intensity }));
        self.node(json!({ "name": kind, "translation": at, "rotation": [-1, 0, 0, 1], "extensions": { "KHR_lights_punctual": { "light": light } } }))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let text = json.to_string().into_bytes();
        let word = |value: usize| (value as u32).to_le_bytes();
        [
            &b"glTF"[..],
            &word(2),
            &word(0),
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }

    pub fn files(&self) -> karst_assets::Files {
        karst_assets::Files::embedded("game", vec![("level.glb".to_owned(), self.glb().leak())])
    }

    pub fn level(&self) -> karst_assets::level::Level {
        karst_assets::level::Level::load(&self.files(), "level.glb").unwrap()
    }
}
