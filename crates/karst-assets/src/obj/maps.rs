//! MTL's texture maps, reworked into the ones that a material has.

use glam::{Affine2, Vec2};
use karst_core::material::{Alpha, Image, Sampler, Texture, Wrap};
use rustc_hash::FxHashMap;

use super::mtl::{ImageName, Map};
use crate::builder::Builder;
use crate::files::References;
use crate::pixels::{alpha_of, bump_normals, masked, solid, with_heights};

/// Makes each image once, however many materials use it.
pub struct Maps<'a> {
    references: &'a References<'a>,
    made: FxHashMap<Recipe, Option<(usize, Alpha)>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    Plain(ImageName),
    Bump(ImageName),
    Relief(Option<usize>, ImageName),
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
                let white = solid(&mask.image.written, [255; 4]);
                read(references, mask, builder).map(|mask| masked(&white, &mask))
            }
        })
    }

    pub fn bump(&mut self, map: &Map, builder: &mut Builder) -> Option<Texture> {
        let references = self.references;
        let made = self.make(Recipe::Bump(map.image.clone()), map, builder, |builder| {
            read(references, map, builder).map(bump_normals)
        });
        made.map(|(texture, _)| texture)
    }

    /// `disp` as the alpha of a normal map.
    pub fn relief(&mut self, normals: Option<Texture>, map: &Map, builder: &mut Builder) -> Option<Texture> {
        let (references, image) = (self.references, normals.map(|normals| normals.image));
        let (made, _) = self.make(Recipe::Relief(image, map.image.clone()), map, builder, |builder| {
            let heights = read(references, map, builder)?;
            Some(with_heights(image.map(|image| builder.image(image)), &heights))
        })?;
        Some(Texture { image: made.image, ..normals.unwrap_or(made) })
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
