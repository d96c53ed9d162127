//! MTL's texture maps, reworked into the ones that a material has.

use glam::{Affine2, Vec2, Vec3};
use karst_core::material::{Alpha, Image, Sampler, Texture, Wrap};
use rustc_hash::FxHashMap;

use super::mtl::{ImageName, Map};
use crate::builder::Builder;
use crate::files::References;

/// How far white stands above black in a height map. MTL does not say.
const RELIEF_TEXELS: f32 = 4.0;

/// Makes each image once, however many materials use it.
pub struct Maps<'a> {
    references: &'a References<'a>,
    made: FxHashMap<Recipe, Option<(usize, Alpha)>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    Plain(ImageName),
    Bump(ImageName),
    Masked { color: Option<ImageName>, mask: ImageName },
}

impl<'a> Maps<'a> {
    pub fn new(references: &'a References<'a>) -> Self {
        Self { references, made: FxHashMap::default() }
    }

    pub fn plain(&mut self, map: &Map, builder: &mut Builder) -> Option<Texture> {
        self.base_color(Some(map), None, builder).map(|(texture, _)| texture)
    }

    /// `map_Kd` with `map_d` as its alpha, and the way to draw that alpha.
    pub fn base_color(
        &mut self,
        color: Option<&Map>,
        mask: Option<&Map>,
        builder: &mut Builder,
    ) -> Option<(Texture, Alpha)> {
        let references = self.references;
        let Some(mask) = mask else {
            let color = color?;
            let recipe = Recipe::Plain(color.image.clone());
            let (texture, alpha) =
                self.make(recipe, color, builder, |builder| read(references, color, builder))?;
            // Without `map_d`, soft alpha is more often gloss or leftovers than opacity.
            return Some((texture, if alpha == Alpha::Blend { Alpha::Opaque } else { alpha }));
        };
        let recipe = Recipe::Masked { color: color.map(|map| map.image.clone()), mask: mask.image.clone() };
        self.make(recipe, color.unwrap_or(mask), builder, |builder| match color {
            Some(color) => {
                let image = read(references, color, builder)?;
                Some(match read(references, mask, builder) {
                    Some(mask) => masked(&image, &mask),
                    None => image,
                })
            }
            None => {
                let white =
                    Image { name: mask.image.written.clone(), width: 1, height: 1, pixels: vec![[255; 4]] };
                read(references, mask, builder).map(|mask| masked(&white, &mask))
            }
        })
    }

    /// `map_Bump` was meant for heights, but Blender and others put normal maps there.
    pub fn bump(&mut self, map: &Map, builder: &mut Builder) -> Option<Texture> {
        let references = self.references;
        let made = self.make(Recipe::Bump(map.image.clone()), map, builder, |builder| {
            let image = read(references, map, builder)?;
            Some(if looks_like_normals(&image) { image } else { normals_from_heights(&image) })
        });
        made.map(|(texture, _)| texture)
    }

    fn make(
        &mut self,
        recipe: Recipe,
        map: &Map,
        builder: &mut Builder,
        cook: impl FnOnce(&mut Builder) -> Option<Image>,
    ) -> Option<(Texture, Alpha)> {
        let made = *self.made.entry(recipe).or_insert_with(|| {
            let image = cook(&mut *builder)?;
            let alpha = alpha_of(&image);
            Some((builder.add_image(image), alpha))
        });
        made.map(|(image, alpha)| (texture(map, image), alpha))
    }
}

fn read(references: &References<'_>, map: &Map, builder: &mut Builder) -> Option<Image> {
    let image = builder.read_image(references, &map.image.folder, &map.image.written);
    image
        .map_err(|error| {
            builder.warn(error.at_line(map.line).in_file(references.files.display(&map.mtl_path)))
        })
        .ok()
}

fn texture(map: &Map, image: usize) -> Texture {
    // The options apply before V is turned over.
    let offset = Vec2::new(map.offset.x, 1.0 - map.scale.y - map.offset.y);
    let wrap = if map.clamp { Wrap::Clamp } else { Wrap::Repeat };
    Texture {
        sampler: Sampler { wrap: [wrap; 2], pixelated: false },
        uv_transform: Affine2::from_scale_angle_translation(map.scale, 0.0, offset),
        ..Texture::new(image)
    }
}

/// Leaves and fences are cut out, which needs no sorting; only widespread soft alpha is blended.
fn alpha_of(image: &Image) -> Alpha {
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

/// At the size of the larger image. The mask is its own alpha if it has any, or else its brightness.
fn masked(color: &Image, mask: &Image) -> Image {
    let larger = if mask.pixels.len() > color.pixels.len() { mask } else { color };
    let (width, height) = (larger.width, larger.height);
    let channel = if mask.pixels.iter().any(|pixel| pixel[3] < 255) { 3 } else { 1 };
    let sample = |image: &Image, i: u32| {
        let (x, y) = (i % width * image.width / width, i / width * image.height / height);
        image.pixels[(y * image.width + x) as usize]
    };
    let pixel = |i: u32| {
        let [red, green, blue, _] = sample(color, i);
        [red, green, blue, sample(mask, i)[channel]]
    };
    Image { name: color.name.clone(), width, height, pixels: (0..width * height).map(pixel).collect() }
}

/// Normals mostly point out of the surface, which is a pale blue; heights are grey.
fn looks_like_normals(image: &Image) -> bool {
    let mean = |channel: usize| {
        image.pixels.iter().map(|pixel| u64::from(pixel[channel])).sum::<u64>() / image.pixels.len() as u64
    };
    let (red, green, blue) = (mean(0), mean(1), mean(2));
    blue > 160 && blue > (red + green) / 2 + 30
}

fn normals_from_heights(heights: &Image) -> Image {
    let (width, height) = (heights.width, heights.height);
    let level = |x: u32, y: u32| {
        f32::from(heights.pixels[(y % height * width + x % width) as usize][1]) / 255.0 * RELIEF_TEXELS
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
