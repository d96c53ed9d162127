//! Flattens a shader's stages into one material.

use std::collections::BTreeSet;
use std::rc::Rc;

use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles};
use karst_core::material::{Alpha, Baking, Image, Material, Texture, Wrap};
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::archives::Shelf;
use super::bsp::{Bsp, Face, Shader};
use super::faces::Lighting;
use super::scripts::{self, Factor, Script, Stage};
use super::{light, sky};
use crate::builder::Builder;
use crate::text::excerpt;
use crate::{decode_text, limits};

const LARGEST_SIDE: u32 = 1_024;

/// What a face is drawn with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Surface {
    pub material: usize,
    pub lighting: Lighting,
    pub is_decal: bool,
    pub blends: bool,
}

pub struct Surfaces<'a, 'b> {
    shelf: &'a mut Shelf<'b>,
    bsp: &'a Bsp<'a>,
    scripts: FxHashMap<String, Script>,
    pictures: FxHashMap<String, Option<Rc<Image>>>,
    made: FxHashMap<(String, bool), Option<Surface>>,
    missing: BTreeSet<String>,
}

/// A colour on screen is `lit` times the light, plus `own`, plus `behind` times what was there.
#[derive(Clone, Copy)]
pub struct Mix {
    lit: Vec3,
    pub own: Vec3,
    behind: Vec3,
}

impl Mix {
    pub const CLEAR: Self = Self { lit: Vec3::ZERO, own: Vec3::ZERO, behind: Vec3::ONE };

    /// After one more stage, whose texel is `None` if it is the lightmap.
    pub fn under(self, stage: &Stage, texel: Option<Vec4>) -> Self {
        let (color, alpha) =
            texel.map_or((Vec3::ONE, 1.0), |texel| (texel.xyz() * stage.tint, texel.w * stage.opacity));
        let share = |factor| match factor {
            Factor::Zero | Factor::Behind => Vec3::ZERO,
            Factor::One => Vec3::ONE,
            Factor::Color => color,
            Factor::InverseColor => 1.0 - color,
            Factor::Alpha => Vec3::splat(alpha),
            Factor::InverseAlpha => Vec3::splat(1.0 - alpha),
        };
        let [added, kept] = stage.blend;
        let kept = share(kept) + if added == Factor::Behind { color } else { Vec3::ZERO };
        let (added, old) = (
            color * share(added),
            Self { lit: self.lit * kept, own: self.own * kept, behind: self.behind * kept },
        );
        match texel {
            None if stage.blend[0] == Factor::Behind || stage.blend[1] == Factor::Color => {
                Self { lit: self.lit + self.own, own: Vec3::ZERO, ..self }
            }
            Some(_) if !stage.is_vertex_lit => Self { own: old.own + added, ..old },
            _ => Self { lit: old.lit + added, ..old },
        }
    }
}

/// Filtered, and repeating.
pub fn texel(image: &Image, uv: Vec2) -> Vec4 {
    let place = uv * Vec2::new(image.width as f32, image.height as f32) - 0.5;
    let (corner, share) = (place.floor(), place - place.floor());
    let at = |x: f32, y: f32| {
        let (x, y) = (
            ((corner.x + x) as i64).rem_euclid(image.width.into()),
            ((corner.y + y) as i64).rem_euclid(image.height.into()),
        );
        Vec4::from(image.pixels[(y * i64::from(image.width) + x) as usize].map(f32::from))
    };
    at(0.0, 0.0).lerp(at(1.0, 0.0), share.x).lerp(at(0.0, 1.0).lerp(at(1.0, 1.0), share.x), share.y) / 255.0
}

pub fn bytes(color: Vec4) -> [u8; 4] {
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

fn one_color(pixel: [u8; 4]) -> Rc<Image> {
    Rc::new(Image { name: String::new(), width: 1, height: 1, pixels: vec![pixel] })
}

impl<'a, 'b> Surfaces<'a, 'b> {
    pub fn new(shelf: &'a mut Shelf<'b>, bsp: &'a Bsp, builder: &mut Builder) -> Self {
        let mut scripts = FxHashMap::default();
        for name in shelf.shader_scripts() {
            match shelf.read(&name, limits::SHADER_SCRIPT_BYTES) {
                Some(Ok(bytes)) => scripts::parse(&decode_text(&bytes), &mut scripts),
                Some(Err(error)) => builder.warn(error),
                None => {}
            }
        }
        Self {
            shelf,
            bsp,
            scripts,
            pictures: FxHashMap::default(),
            made: FxHashMap::default(),
            missing: BTreeSet::new(),
        }
    }

    /// `None` for a face that is not drawn.
    pub fn of(&mut self, face: &Face, builder: &mut Builder) -> Result<Option<Surface>> {
        let shader = self.bsp.shaders[face.shader as usize];
        let key =
            (shader.name(), usize::try_from(face.lightmap).is_ok_and(|page| page < self.bsp.lightmaps.len()));
        if shader.surface & Shader::NO_DRAW != 0 || !(1..=3).contains(&face.kind) {
            return Ok(None);
        }
        if !self.made.contains_key(&key) {
            let made = self.make(&shader, key.1, builder)?;
            self.made.insert(key.clone(), made);
        }
        Ok(self.made[&key])
    }

    pub fn report(&self, builder: &mut Builder) {
        if let Some(first) = self.missing.first() {
            let error = Error::new(format!(
                "{} of its textures are not there, such as `{}`, so grey stands in",
                self.missing.len(),
                excerpt(first)
            ));
            builder.warn(error.remedy("put the archives that have them beside the map"));
        }
    }

    /// A script names one kind of file, and the archive often has another.
    pub fn picture(&mut self, name: &str, builder: &mut Builder) -> Option<Rc<Image>> {
        if name.starts_with(['$', '*']) {
            return Some(one_color([255; 4]));
        }
        let stem =
            name.rsplit_once('.').filter(|(_, ending)| ending.len() <= 4).map_or(name, |(stem, _)| stem);
        let load = || {
            let mut names = [name.to_owned()]
                .into_iter()
                .chain(["tga", "jpg", "png"].map(|ending| format!("{stem}.{ending}")));
            let (name, bytes) = names.find_map(|name| {
                self.shelf.read(&name, limits::IMAGE_FILE_BYTES).map(|bytes| (name, bytes))
            })?;
            let image = bytes.and_then(|bytes| {
                builder
                    .decode_image(&name, &bytes)
                    .map_err(|error| error.within(format_args!("`{}`", excerpt(&name))))
            });
            image.map(Rc::new).map_err(|error| builder.warn(error)).ok()
        };
        let found = self.pictures.entry(stem.to_owned()).or_insert_with(load).clone();
        self.missing.extend(found.is_none().then(|| stem.to_owned()));
        found
    }

    fn make(
        &mut self,
        shader: &Shader,
        has_lightmap: bool,
        builder: &mut Builder,
    ) -> Result<Option<Surface>> {
        let name = shader.name();
        let plain = || Script {
            stages: vec![
                Stage::new("$lightmap", [Factor::One, Factor::Zero]),
                Stage::new(&name, [Factor::Behind, Factor::Zero]),
            ],
            ..Script::default()
        };
        let script = self.scripts.get(name.split('.').next().unwrap_or_default()).cloned();
        let mut material = Material { name: name.clone(), roughness: 1.0, ..Material::default() };
        if script.as_ref().map_or(shader.surface & Shader::SKY != 0, |script| script.is_sky) {
            let image = sky::panorama(&script.unwrap_or_default(), self, builder);
            material.base_color_texture = Some(Texture::new(builder.add_derived_image(image)?));
            let material = builder.add_material(Material { unlit: true, panorama: true, ..material })?;
            return Ok(Some(Surface { material, lighting: Lighting::None, is_decal: false, blends: false }));
        }
        let is_unknown_fog = script.is_none() && shader.contents & Shader::FOG != 0;
        let script = script.unwrap_or_else(plain);
        let mut layers: Vec<(&Stage, Option<Rc<Image>>)> = Vec::new();
        for stage in script.stages.iter().filter(|_| !script.is_sprite && !is_unknown_fog) {
            let picture = self.picture(&stage.map, builder);
            // A missing glow or gloss is better left out than drawn grey.
            if picture.is_some() || matches!(stage.blend, [Factor::One | Factor::Behind, Factor::Zero]) {
                let picture = picture.map(|image| if stage.is_mirrored { mean(&image) } else { image });
                layers.push((
                    stage,
                    (stage.map != "$lightmap")
                        .then(|| picture.unwrap_or_else(|| one_color([128, 128, 128, 255]))),
                ));
            }
        }
        let pictured = layers.iter().filter_map(|(stage, image)| Some((*stage, image.as_deref()?)));
        // The others are laid over the first that has any detail.
        let Some((base, _)) =
            pictured.clone().min_by_key(|(stage, image)| (image.pixels.len() == 1, stage.scale != Vec2::ONE))
        else {
            return Ok(None);
        };
        let [width, height] = [|image: &Image| image.width, |image: &Image| image.height]
            .map(|side| pictured.clone().map(|(_, image)| side(image)).fold(1, u32::max).min(LARGEST_SIDE));
        let cutoff = layers.iter().position(|(stage, _)| stage.cutoff.is_some()).filter(|index| *index == 0);
        let texels = (0..width * height).map(|index| {
            let uv = (Vec2::new((index % width) as f32, (index / width) as f32) + 0.5)
                / Vec2::new(width as f32, height as f32);
            // Only whole repeats tile.
            let own = |stage: &Stage, image: &Option<Rc<Image>>| {
                image.as_ref().map(|image| {
                    texel(
                        image,
                        uv * (stage.scale / base.scale).round().abs().clamp(Vec2::ONE, Vec2::splat(16.0)),
                    )
                })
            };
            let mix = layers.iter().enumerate().fold(Mix::CLEAR, |mix, (index, (stage, image))| {
                match (own(stage, image), stage.cutoff) {
                    (Some(texel), Some(cutoff)) if index > 0 && texel.w < cutoff => mix,
                    (Some(texel), Some(_)) if index == 0 => {
                        Mix { behind: Vec3::ZERO, ..mix.under(stage, Some(texel.with_w(1.0))) }
                    }
                    (texel, _) => mix.under(stage, texel),
                }
            });
            (mix, cutoff.and_then(|_| own(layers[0].0, &layers[0].1)).map_or(1.0, |texel| texel.w))
        });
        let texels: Vec<(Mix, f32)> = texels.collect();
        let any = |part: fn(&Mix) -> Vec3| texels.iter().any(|(mix, _)| part(mix).max_element() > 0.01);
        let (is_lit, glows, blends) = (any(|mix| mix.lit), any(|mix| mix.own), any(|mix| mix.behind));
        let adds = blends && !any(|mix| 0.9 - mix.behind);
        let uses_lightmap = has_lightmap && layers.iter().any(|(_, image)| image.is_none());
        let lighting = if !is_lit {
            Lighting::None
        } else if uses_lightmap {
            Lighting::Lightmap
        } else {
            Lighting::Vertex
        };
        let mut texture = |part: &dyn Fn(&Mix) -> Vec3| -> Result<Option<Texture>> {
            let pixel = |(mix, alpha): &(Mix, f32)| {
                let cover = if blends && !adds {
                    (1.0 - mix.behind.element_sum() / 3.0).clamp(0.0, 1.0)
                } else {
                    1.0
                };
                bytes((part(mix) / cover.max(0.02)).extend(cover * alpha))
            };
            let image = builder.add_derived_image(Image {
                name: name.clone(),
                width,
                height,
                pixels: texels.iter().map(pixel).collect(),
            })?;
            let mut texture =
                Texture { uv_transform: Affine2::from_scale(base.scale), ..Texture::new(image) };
            texture.sampler.wrap = [if base.is_clamped { Wrap::Clamp } else { Wrap::Repeat }; 2];
            Ok(Some(texture))
        };
        if lighting == Lighting::Lightmap {
            (material.base_color_texture, material.baking) =
                (texture(&|mix| mix.lit)?, Some(Baking::WithSun));
            if glows {
                (material.emissive_texture, material.emissive) = (texture(&|mix| mix.own)?, Vec3::ONE);
            }
        } else {
            (material.base_color_texture, material.unlit) = (texture(&|mix| mix.lit + mix.own)?, true);
        }
        material.alpha = match cutoff.and(layers[0].0.cutoff) {
            _ if adds => Alpha::Add,
            _ if blends => Alpha::Blend,
            cutoff => cutoff.map_or(Alpha::Opaque, Alpha::Cutout),
        };
        let all_scroll =
            pictured.clone().all(|(stage, image)| stage.scroll != Vec2::ZERO || image.pixels.len() == 1);
        (material.double_sided, material.scroll) =
            (script.is_two_sided, if all_scroll { base.scroll } else { Vec2::ZERO });
        let material = builder.add_material(material)?;
        if lighting == Lighting::Vertex {
            // Past the usual limit of white, since its vertices hold only their share of the brightest light.
            builder.source.model.materials[material].base_color =
                light::linear(Vec3::splat(light::BRIGHTEST)).extend(1.0);
        }
        Ok(Some(Surface { material, lighting, is_decal: script.is_decal, blends }))
    }
}

fn mean(image: &Image) -> Rc<Image> {
    let sum: Vec4 = image.pixels.iter().map(|pixel| Vec4::from(pixel.map(f32::from))).sum();
    one_color(bytes(sum / (255.0 * image.pixels.len() as f32)))
}
