//! `karst world export`.

use std::io::Cursor;
use std::path::PathBuf;

use clap::Args;
use glam::{DVec2, Vec3};
use karst_core::{Error, Result};
use karst_game::output::{check_writable, write_file};
use karst_world::Terrain;
use serde_json::json;

const MAX_SAMPLES: f64 = 8_193.0 * 8_193.0;
const MAX_VERTICES: f64 = 2_049.0 * 2_049.0;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    source: super::Source,
    /// A 16-bit .png or .r16, a .tif of metres, or a .glb or .gltf model
    #[arg(long, value_name = "F")]
    out: PathBuf,
    /// Its first corner and its size [default: all of imported land, or else -512,-512,1024,1024]
    #[arg(long, value_name = "X,Z,WIDTH,DEPTH", value_parser = region, allow_hyphen_values = true)]
    region: Option<[f64; 4]>,
    /// Between samples [default: as imported, or else 1]
    #[arg(long, value_name = "X[,Z]", value_parser = super::spacing)]
    metres_per_sample: Option<DVec2>,
    /// The height of a value of 1 in a 16-bit file [default: the finest that fits]
    #[arg(long, value_name = "V", value_parser = super::value_step)]
    metres_per_value: Option<f64>,
    /// The height of a value of 0 [default: the lowest, or 0 with --metres-per-value]
    #[arg(long, value_name = "H", allow_hyphen_values = true)]
    base_m: Option<f64>,
}

fn region(text: &str) -> Result<[f64; 4], &'static str> {
    let numbers = super::numbers(text).and_then(|numbers| <[f64; 4]>::try_from(numbers).ok());
    numbers
        .filter(|[.., width, depth]| width.min(*depth) > 0.0)
        .ok_or("write four numbers, like `-500,-500,1000,1000`")
}

impl Export {
    pub fn run(self) -> Result<String> {
        let refused =
            |cause: String, remedy: &str| Error::new(cause).in_file(self.out.display()).remedy(remedy);
        let kind = self.out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !["png", "r16", "tif", "tiff", "glb", "gltf"].contains(&&*kind) {
            return Err(refused(
                "its name does not say what to write".to_owned(),
                "end it in `.png`, `.r16`, `.tif`, `.glb` or `.gltf`",
            ));
        }
        check_writable(&self.out)?;
        let terrain = self.source.terrain()?;
        let land = terrain.authored.land;
        let [x, z, width, depth] = self
            .region
            .or(land.map(|land| [0.0, 0.0, land.end().x, land.end().y]))
            .unwrap_or([-512.0, -512.0, 1_024.0, 1_024.0]);
        let (corner, spacing_m) = (
            DVec2::new(x, z),
            self.metres_per_sample.or(land.map(|land| land.metres_per_sample)).unwrap_or(DVec2::ONE),
        );
        let counts = (DVec2::new(width, depth) / spacing_m + 1e-6).floor().max(DVec2::ONE) + 1.0;
        if counts.element_product() > if kind.starts_with("gl") { MAX_VERTICES } else { MAX_SAMPLES } {
            return Err(refused(
                format!("{} by {} samples are too many", counts.x, counts.y),
                "use a smaller `--region`, or a larger `--metres-per-sample`",
            ));
        }
        let (columns, rows) = (counts.x as u32, counts.y as u32);
        let along_x: Vec<f64> = (0..columns).map(|column| x + f64::from(column) * spacing_m.x).collect();
        let heights_m: Vec<f32> = (0..rows)
            .flat_map(|row| {
                terrain.heights_m(&along_x, &vec![z + f64::from(row) * spacing_m.y; along_x.len()])
            })
            .collect();
        terrain.check()?;

        let [low_m, high_m] = heights_m
            .iter()
            .fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(*height), high.max(*height)])
            .map(f64::from);
        let base_m = self.base_m.unwrap_or(if self.metres_per_value.is_some() { 0.0 } else { low_m });
        let step_m = self.metres_per_value.map(f64::abs).unwrap_or(((high_m - base_m) / 65_535.0).max(1e-6));
        let is_whole = ["png", "r16"].contains(&&*kind);
        if is_whole && !((low_m - base_m) / step_m > -0.5 && (high_m - base_m) / step_m < 65_535.5) {
            return Err(refused(
                format!("heights from {low_m} to {high_m} m do not fit in 16 bits"),
                "leave out `--metres-per-value` and `--base-m`",
            ));
        }
        let values =
            heights_m.iter().map(|height_m| ((f64::from(*height_m) - base_m) / step_m).round() as u16);
        let bytes = match &*kind {
            "r16" => values.flat_map(u16::to_le_bytes).collect(),
            "png" => grey_png([columns, rows], &values.flat_map(u16::to_be_bytes).collect::<Vec<_>>())
                .expect("the samples match the size"),
            "tif" | "tiff" => float_tiff([columns, rows], &heights_m).expect("the samples match the size"),
            _ => model(&terrain, (corner, spacing_m), columns as usize, &heights_m, kind == "glb")
                .ok_or_else(|| refused("the region is all holes".to_owned(), "use a larger `--region`"))?,
        };
        write_file(&self.out, &bytes)?;
        let scale = if is_whole {
            format!("--metres-per-value {step_m} --base-m {base_m}")
        } else {
            "--metres-per-value 1".to_owned()
        };
        let import = if kind.starts_with("gl") {
            String::new()
        } else {
            format!("; import it with --metres-per-sample {},{} {scale}", spacing_m.x, spacing_m.y)
        };
        Ok(format!("{}: {columns} by {rows} samples{import}\n", self.out.display()))
    }
}

fn grey_png([width, height]: [u32; 2], samples: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header()?.write_image_data(samples)?;
    Ok(bytes)
}

fn float_tiff([width, height]: [u32; 2], heights_m: &[f32]) -> tiff::TiffResult<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    tiff::encoder::TiffEncoder::new(&mut bytes)?
        .write_image::<tiff::encoder::colortype::Gray32Float>(width, height, heights_m)?;
    Ok(bytes.into_inner())
}

/// One mesh, whose node stands at the region's corner. Holes are left open.
/// `None` if they leave no triangle, since glTF has no empty meshes.
fn model(
    terrain: &Terrain,
    (corner, spacing_m): (DVec2, DVec2),
    columns: usize,
    heights_m: &[f32],
    is_binary: bool,
) -> Option<Vec<u8>> {
    let place = |at: usize| DVec2::new((at % columns) as f64, (at / columns) as f64) * spacing_m;
    let points: Vec<Vec3> = (0..heights_m.len())
        .map(|at| Vec3::new(place(at).x as f32, heights_m[at], place(at).y as f32))
        .collect();
    let cells = (0..points.len() - columns).filter(|at| at % columns < columns - 1);
    let mut triangles: Vec<[usize; 3]> =
        cells.flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]).collect();
    let mut normals = vec![Vec3::ZERO; points.len()];
    for corners @ [a, b, c] in &triangles {
        corners
            .iter()
            .for_each(|at| normals[*at] += (points[*b] - points[*a]).cross(points[*c] - points[*a]));
    }
    triangles.retain(|corners| {
        !corners.iter().any(|at| terrain.is_hole_at((corner + place(*at)).round().as_i64vec2()))
    });
    if triangles.is_empty() {
        return None;
    }
    let vectors = points.iter().copied().chain(normals.iter().map(|normal| normal.normalize_or(Vec3::Y)));
    let data: Vec<u8> = vectors
        .flat_map(|vector| vector.to_array())
        .map(f32::to_le_bytes)
        .chain(triangles.iter().flatten().map(|at| (*at as u32).to_le_bytes()))
        .flatten()
        .collect();
    let ([min, max], list_bytes) = (
        [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default().to_array()),
        12 * points.len(),
    );
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "Karst" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "terrain", "mesh": 0, "translation": [corner.x, 0.0, corner.y] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1 }, "indices": 2, "material": 0 }] }],
        "materials": [{ "name": "ground", "pbrMetallicRoughness": { "baseColorFactor": [0.2, 0.26, 0.12, 1.0], "metallicFactor": 0.0 } }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": points.len(), "min": min, "max": max },
            { "bufferView": 1, "componentType": 5126, "type": "VEC3", "count": points.len() },
            { "bufferView": 2, "componentType": 5125, "type": "SCALAR", "count": 3 * triangles.len() },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": list_bytes },
            { "buffer": 0, "byteOffset": list_bytes, "byteLength": list_bytes },
            { "buffer": 0, "byteOffset": 2 * list_bytes, "byteLength": 12 * triangles.len() },
        ],
        "buffers": [{ "byteLength": data.len() }],
    });
    if !is_binary {
        document["buffers"][0]["uri"] = format!(
            "data:application/octet-stream;base64,{}",
            base64::Engine::encode(&base64::prelude::BASE64_STANDARD, &data)
        )
        .into();
        return Some(document.to_string().into_bytes());
    }
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let bytes = [
        &b"glTF"[..],
        &word(2),
        &word(28 + text.len() + data.len()),
        &word(text.len()),
        b"JSON",
        &text,
        &word(data.len()),
        b"BIN\0",
        &data,
    ]
    .concat();
    Some(bytes)
}
