use glam::Vec3;
use karst_assets::level::{Bake, Source};
use karst_bake::{Gauge, Options, Plan};
use serde_json::{Value, json};

use crate::blockout::{Blockout, Triangles, block};

pub struct Baked {
    pub source: Source,
    pub bake: Bake,
}

pub fn options(texels_per_m: f32, samples: u32) -> Options {
    Options { texels_per_m: Some(texels_per_m), samples: Some(samples), threads: 2, ..Options::default() }
}

pub fn source(level: &Blockout) -> Source {
    Source::to_bake(&level.files(), "level.glb").unwrap()
}

pub fn baked(level: &Blockout, options: &Options) -> Baked {
    let source = source(level);
    let bake = Plan::new(&source, options).unwrap().run(None, None, &mut ()).unwrap().bake;
    Baked { source, bake }
}

impl Baked {
    pub fn lux(&self, point: impl Into<Vec3>, normal: Vec3) -> Vec3 {
        Gauge::all(&self.source, &[(point.into(), normal)]).unwrap()[0].lux(&self.source, &self.bake)
    }

    pub fn floor(&self, x: f32, z: f32) -> f32 {
        self.lux([x, 0.0, z], Vec3::Y).y
    }
}

#[track_caller]
pub fn near(value: f32, wanted: f32, share: f32) {
    assert!((value - wanted).abs() <= share * wanted, "{value} is not {wanted}");
}

/// It faces up.
pub fn plane(low: [f32; 2], high: [f32; 2], y: f32) -> Triangles {
    block([low[0], y - 1.0, low[1]], [high[0], y, high[1]])[6..8].to_vec()
}

pub fn with_floor(half_m: f32) -> Blockout {
    let mut level = Blockout::new();
    level.mesh("floor", &plane([-half_m; 2], [half_m; 2], 0.0), 0);
    level
}

pub fn set_scene(level: &mut Blockout, extras: Value) {
    let nodes: Vec<usize> = (0..level.json["nodes"].as_array().unwrap().len()).collect();
    level.json["scenes"] = json!([{ "nodes": nodes, "extras": extras }]);
}

/// One row of pixels.
pub fn texture(level: &mut Blockout, pixels: &[[u8; 4]]) -> Value {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat())
        .unwrap()
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let view = level.view(png.get_ref());
    let image = level.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    json!({ "index": level.add("textures", json!({ "source": image })) })
}

/// Smooth, and of radius 1.
pub fn add_ball(level: &mut Blockout, material: usize, is_hollow: bool) {
    let point = |ring: u16, step: u16| {
        let (tilt, turn) = (
            f32::from(ring) / 16.0 * std::f32::consts::PI,
            f32::from(step % 32) / 16.0 * std::f32::consts::PI,
        );
        let radius = if ring.is_multiple_of(16) { 0.0 } else { tilt.sin() };
        Vec3::new(radius * turn.cos(), tilt.cos(), radius * turn.sin())
    };
    let quads = (0..16 * 32).map(|quad| {
        [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(down, on)| point(quad / 32 + down, quad % 32 + on))
    });
    let triangles: Triangles = quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let triangles = if is_hollow { crate::blockout::inside_out(triangles) } else { triangles };
    level.mesh("ball", &triangles, material);
    set_attribute(
        level,
        "NORMAL",
        triangles.as_flattened().iter().map(|own| (*own * if is_hollow { -1.0 } else { 1.0 }).to_array()),
    );
}

/// Of the last mesh.
pub fn set_attribute<const N: usize>(
    level: &mut Blockout,
    name: &str,
    values: impl Iterator<Item = [f32; N]>,
) {
    let accessor = level.numbers(values);
    level.json["meshes"].as_array_mut().unwrap().last_mut().unwrap()["primitives"][0]["attributes"][name] =
        json!(accessor);
}
