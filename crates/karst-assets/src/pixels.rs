//! Reworks the images that other tools use into the ones that a material has.

use glam::Vec3;
use karst_core::material::{Alpha, Image};

/// How far white stands above black in a bump map. No format says.
const BUMP_TEXELS: f32 = 4.0;

/// The same for a height map that has no normal map, as a share of its width.
const RELIEF_SHARE: f32 = 1.0 / 40.0;

pub fn solid(name: &str, pixel: [u8; 4]) -> Image {
    Image { name: name.to_owned(), width: 1, height: 1, pixels: vec![pixel] }
}

/// At the size of the larger image.
pub fn merged(first: &Image, second: &Image, merge: impl Fn([u8; 4], [u8; 4]) -> [u8; 4]) -> Image {
    let Image { width, height, .. } = *if second.pixels.len() > first.pixels.len() { second } else { first };
    let sample = |image: &Image, i: u32| {
        let (x, y) = (i % width * image.width / width, i / width * image.height / height);
        image.pixels[(y * image.width + x) as usize]
    };
    let pixels = (0..width * height).map(|i| merge(sample(first, i), sample(second, i))).collect();
    Image { name: first.name.clone(), width, height, pixels }
}

/// A normal map with `heights` as its alpha.
pub fn with_heights(normals: Option<&Image>, heights: &Image) -> Image {
    let merge = |[x, y, z, _]: [u8; 4], height: [u8; 4]| [x, y, z, height[1]];
    match normals {
        Some(normals) => merged(normals, heights, merge),
        None => merged(&normals_from_heights(heights, RELIEF_SHARE * heights.width as f32), heights, merge),
    }
}

/// A bump map was meant for heights, but Blender and others put normal maps there.
pub fn bump_normals(image: Image) -> Image {
    if looks_like_normals(&image) { image } else { normals_from_heights(&image, BUMP_TEXELS) }
}

/// Leaves and fences are cut out, which needs no sorting; only widespread soft alpha is blended.
pub fn alpha_of(image: &Image) -> Alpha {
    let (mut clear, mut soft, mut solid) = (0_usize, 0_usize, 0_usize);
    for pixel in &image.pixels {
        match pixel[3] {
            0..=15 => clear += 1,
            16..=239 => soft += 1,
            _ => solid += 1,
        }
    }
    if solid == 0 || soft * 5 > image.pixels.len() {
        Alpha::Blend
    } else if clear > 0 {
        Alpha::Cutout(0.5)
    } else {
        Alpha::Opaque
    }
}

/// The mask is its own alpha if it has any, or else its brightness.
pub fn masked(color: &Image, mask: &Image) -> Image {
    let channel = if mask.pixels.iter().any(|pixel| pixel[3] < 255) { 3 } else { 1 };
    merged(color, mask, |[red, green, blue, _], mask| [red, green, blue, mask[channel]])
}

/// Normals mostly point out of the surface, which is a pale blue; heights are grey.
fn looks_like_normals(image: &Image) -> bool {
    let mean = |channel: usize| {
        image.pixels.iter().map(|pixel| u64::from(pixel[channel])).sum::<u64>() / image.pixels.len() as u64
    };
    let (red, green, blue) = (mean(0), mean(1), mean(2));
    blue > 160 && blue > (red + green) / 2 + 30
}

fn normals_from_heights(heights: &Image, rise_texels: f32) -> Image {
    let (width, height) = (heights.width, heights.height);
    let level = |x: u32, y: u32| {
        f32::from(heights.pixels[(y % height * width + x % width) as usize][1]) / 255.0 * rise_texels
    };
    let pixel = |i: u32| {
        // A whole image further on, so that a step back wraps round instead of going below zero.
        let (x, y) = (i % width + width, i / width + height);
        let rise_rightward = (level(x + 1, y) - level(x - 1, y)) / 2.0;
        let rise_upward = (level(x, y - 1) - level(x, y + 1)) / 2.0;
        let normal = Vec3::new(-rise_rightward, -rise_upward, 1.0).normalize();
        normal.extend(1.0).to_array().map(|component| (component * 127.5 + 127.5).round() as u8)
    };
    Image { name: heights.name.clone(), width, height, pixels: (0..width * height).map(pixel).collect() }
}
