//! Textures, samplers and the images behind them.

use glam::{Affine2, Vec2};
use karst_core::material::{Image, Sampler, Texture, Wrap};
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::buffers::{Source, decode_data_uri};
use super::document::{self, TextureInfo, TextureTransform};
use super::{item, place};
use crate::builder::Builder;
use crate::limits;

/// The model's index for each image; `None` for one that could not be read.
#[derive(Default)]
pub struct Decoded {
    by_use: FxHashMap<(usize, Usage), Option<usize>>,
    by_path: FxHashMap<String, Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    AsStored,
    /// Glossiness in alpha, times this factor out of 255, becomes roughness in green.
    AsRoughness {
        glossiness: u8,
    },
}

pub struct Textures<'a> {
    pub source: &'a Source<'a>,
    pub builder: &'a mut Builder,
    pub images: &'a mut Decoded,
}

impl Textures<'_> {
    /// `None` for an empty slot, and after a warning for an image that cannot be read.
    pub fn get(&mut self, info: Option<&TextureInfo>) -> Result<Option<Texture>> {
        self.texture(info, Usage::AsStored)
    }

    pub fn get_as_roughness(
        &mut self,
        info: Option<&TextureInfo>,
        glossiness: f32,
    ) -> Result<Option<Texture>> {
        self.texture(info, Usage::AsRoughness { glossiness: (glossiness * 255.0).round() as u8 })
    }

    /// One that `extras` names: by its index, or by its path and then laid as `like` is.
    pub fn named(&mut self, name: &serde_json::Value, like: Option<Texture>) -> Result<Option<Texture>> {
        if let Some(index) = name.as_u64() {
            let extensions = Default::default();
            let info =
                TextureInfo { index: index as usize, tex_coord: 0, scale: None, strength: None, extensions };
            // Extras may hold anything, so a fault in them does not make the file invalid.
            let texture = self.get(Some(&info));
            return Ok(texture.map_err(|error| self.builder.warn(error.within("height map"))).ok().flatten());
        }
        let (Some(path), references) = (name.as_str(), self.source.references) else { return Ok(None) };
        // Blender starts a relative path with two slashes.
        let (path, builder) = (path.trim_start_matches("//"), &mut *self.builder);
        let image = *self.images.by_path.entry(path.to_owned()).or_insert_with(|| {
            let image = builder.read_image(references, references.model_folder, path);
            image.map_err(|error| builder.warn(error)).ok().map(|image| builder.add_image(image))
        });
        Ok(image.map(|image| Texture { image, ..like.unwrap_or(Texture::new(image)) }))
    }

    fn texture(&mut self, info: Option<&TextureInfo>, usage: Usage) -> Result<Option<Texture>> {
        let Some(info) = info else { return Ok(None) };
        let document = self.source.document;
        let texture = item(&document.textures, "texture", info.index)?;
        let sampler = match texture.sampler {
            Some(index) => sampler(item(&document.samplers, "sampler", index)?),
            None => Sampler::default(),
        };
        let transform = &info.extensions.transform;
        let uv_transform = uv_transform(transform)?;
        let uv_set = self.uv_set(transform.tex_coord.unwrap_or(info.tex_coord));
        let Some(image) = texture.extensions.webp.source.or(texture.source) else {
            let warning = Error::new(format!("texture {} has no image in a supported format", info.index));
            self.builder.warn(warning.remedy("export it with PNG, JPEG or WebP textures"));
            return Ok(None);
        };
        Ok(self.image(image, usage)?.map(|image| Texture { image, sampler, uv_set, uv_transform }))
    }

    fn uv_set(&mut self, set: usize) -> u8 {
        if set <= 1 {
            return set as u8;
        }
        let warning = Error::new(format!("a texture uses UV set {set}, but only sets 0 and 1 are read"));
        self.builder.warn(warning.remedy("move its UVs into one of the first two sets"));
        0
    }

    fn image(&mut self, index: usize, usage: Usage) -> Result<Option<usize>> {
        if let Some(added) = self.images.by_use.get(&(index, usage)) {
            return Ok(*added);
        }
        let json = item(&self.source.document.images, "image", index)?;
        let name = place("image", index, json.name.as_deref());
        let added = match self.decode(json, &name) {
            Ok(mut image) => {
                if let Usage::AsRoughness { glossiness } = usage {
                    for pixel in &mut image.pixels {
                        let gloss = u16::from(pixel[3]) * u16::from(glossiness) / 255;
                        *pixel = [255, 255 - gloss as u8, 0, 255];
                    }
                }
                Some(self.builder.add_image(image))
            }
            Err(error) => {
                self.builder.warn(error.within(name));
                None
            }
        };
        self.images.by_use.insert((index, usage), added);
        Ok(added)
    }

    fn decode(&self, json: &document::Image, name: &str) -> Result<Image> {
        let references = self.source.references;
        match (json.buffer_view, &json.uri) {
            (Some(view), _) => self.builder.decode_image(name, self.source.view(view)?),
            (None, Some(uri)) => match decode_data_uri(uri) {
                Some(bytes) => self.builder.decode_image(name, &bytes?),
                None => self.builder.read_image(references, references.model_folder, uri),
            },
            (None, None) => Err(Error::new("has neither a URI nor a buffer view")),
        }
    }
}

fn sampler(json: &document::Sampler) -> Sampler {
    const NEAREST: u32 = 9728;
    const CLAMP_TO_EDGE: u32 = 33071;
    const MIRRORED_REPEAT: u32 = 33648;
    let wrap = [json.wrap_s, json.wrap_t].map(|code| match code {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Sampler { wrap, pixelated: json.mag_filter == Some(NEAREST) }
}

fn uv_transform(json: &TextureTransform) -> Result<Affine2> {
    let scale = json.scale.map_or(Vec2::ONE, Vec2::from);
    // The angle is anticlockwise as the image is seen, and V runs down it.
    let transform = Affine2::from_scale_angle_translation(scale, -json.rotation, Vec2::from(json.offset));
    if transform.to_cols_array().iter().all(|number| number.abs() <= limits::COORDINATE) {
        return Ok(transform);
    }
    Err(Error::new("a texture transform is infinite or far too large"))
}
