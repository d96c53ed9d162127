//! The materials of many tools, which ufbx brings to one form, as Karst's.

use std::collections::hash_map::Entry;

use glam::{Affine2, DVec4, Vec2, Vec3};
use karst_core::Result;
use karst_core::material::{Alpha, Image, Material, Sampler, Texture, Wrap};
use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::files::References;
use crate::pixels;

pub struct Materials<'a> {
    references: &'a References<'a>,
    added: FxHashMap<Option<u32>, usize>,
    /// By the file that it came from; `None` if that could not be read.
    images: FxHashMap<u32, Option<usize>>,
    derived: FxHashMap<(&'static str, [Option<usize>; 2]), usize>,
}

fn color(map: &ufbx::MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, w } = map.value_vec4;
    let value = if map.value_components == 1 { DVec4::splat(x) } else { DVec4::new(x, y, z, w) };
    Some(value.as_vec4().truncate()).filter(|value| map.has_value && value.is_finite())
}

fn number(map: &ufbx::MaterialMap) -> Option<f32> {
    color(map).map(|value| value.element_sum() / 3.0)
}

impl<'a> Materials<'a> {
    pub fn new(references: &'a References<'a>) -> Self {
        Self {
            references,
            added: FxHashMap::default(),
            images: FxHashMap::default(),
            derived: FxHashMap::default(),
        }
    }

    /// Always double-sided, since FBX has no way to say that tools agree on.
    pub fn add(
        &mut self,
        source: Option<&ufbx::Material>,
        mesh: &ufbx::Mesh,
        builder: &mut Builder,
    ) -> Result<usize> {
        let key = source.map(|source| source.element.typed_id);
        if let Some(index) = self.added.get(&key) {
            return Ok(*index);
        }
        let mut material = Material { double_sided: true, ..Material::default() };
        if let Some(source) = source {
            apply_factors(&mut material, source);
            self.apply_maps(&mut material, source, mesh, builder)?;
        }
        let index = builder.add_material(material)?;
        self.added.insert(key, index);
        Ok(index)
    }

    /// A texture takes the place of its factor.
    fn apply_maps(
        &mut self,
        material: &mut Material,
        source: &ufbx::Material,
        mesh: &ufbx::Mesh,
        builder: &mut Builder,
    ) -> Result<()> {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let maps = [
            &pbr.base_color,
            &pbr.opacity,
            &fbx.transparency_color,
            &fbx.transparency_factor,
            &pbr.roughness,
            &pbr.glossiness,
            &pbr.metalness,
            &pbr.normal_map,
            &fbx.bump,
            &pbr.displacement_map,
            &pbr.emission_color,
            &pbr.ambient_occlusion,
        ];
        let [base, opacity, clear, clearness, rough, glossy, metal, normal, bump, heights, glow, occlusion] =
            maps.map(|map| self.texture(map, mesh, builder));

        let heights = heights.or_else(|| self.texture(&fbx.displacement, mesh, builder));
        let mask = opacity.or(clear).or(clearness);
        material.base_color_texture = match mask
            .filter(|mask| Some(mask.image) != base.map(|base| base.image))
        {
            // White is clear in a map of transparent colour, unless it has an alpha of its own.
            Some(own)
                if mask == clear && builder.image(own.image).pixels.iter().all(|pixel| pixel[3] == 255) =>
            {
                let merge =
                    |[red, green, blue, _]: [u8; 4], clear: [u8; 4]| [red, green, blue, 255 - clear[1]];
                self.derive("clear", [base, mask], builder, |base, clear| pixels::merged(base, clear, merge))?
            }
            Some(_) => self.derive("masked", [base, mask], builder, pixels::masked)?,
            None => base,
        };
        if let Some(texture) = material.base_color_texture {
            let tint = if base.is_some() { Vec3::ONE } else { material.base_color.truncate() };
            material.base_color = tint.extend(if mask.is_some() { 1.0 } else { material.base_color.w });
            material.alpha = match pixels::alpha_of(builder.image(texture.image)) {
                own if mask.is_some() || (own != Alpha::Blend && material.alpha == Alpha::Opaque) => own,
                _ => material.alpha,
            };
        } else if file_texture(&pbr.base_color).is_some() {
            builder.show_placeholder(material);
        }

        let turned = if rough.is_none() && glossy.is_some() { 255 } else { 0 };
        let pack = |rough: &Image, metal: &Image| {
            pixels::merged(rough, metal, |rough, metal| [255, rough[1] ^ turned, metal[2], 255])
        };
        let recipe = if turned == 0 { "rough" } else { "glossy" };
        material.metallic_roughness_texture =
            self.derive(recipe, [rough.or(glossy), metal], builder, pack)?;
        material.roughness = rough.or(glossy).map_or(material.roughness, |_| 1.0);
        material.metallic = metal.map_or(material.metallic, |_| 1.0);

        material.normal_texture = self.derive("bump", [normal.or(bump), None], builder, |image, _| {
            pixels::bump_normals(image.clone())
        })?;
        if let Some(heights) = heights {
            builder.add_relief(material, heights, Material::USUAL_RELIEF_M)?;
        }
        (material.emissive_texture, material.occlusion_texture) = (glow, occlusion);
        material.emissive =
            glow.map_or(material.emissive, |_| Vec3::splat(number(&pbr.emission_factor).unwrap_or(1.0)));
        Ok(())
    }

    /// White stands in for one that is missing.
    fn derive(
        &mut self,
        recipe: &'static str,
        textures: [Option<Texture>; 2],
        builder: &mut Builder,
        make: impl FnOnce(&Image, &Image) -> Image,
    ) -> Result<Option<Texture>> {
        let Some(laid) = textures[0].or(textures[1]) else { return Ok(None) };
        let key = (recipe, textures.map(|texture| texture.map(|texture| texture.image)));
        if let Entry::Vacant(slot) = self.derived.entry(key) {
            let white = pixels::solid(&builder.image(laid.image).name, [255; 4]);
            let [first, second] = key.1.map(|image| image.map_or(&white, |image| builder.image(image)));
            slot.insert(builder.add_derived_image(make(first, second))?);
        }
        Ok(Some(Texture { image: self.derived[&key], ..laid }))
    }

    /// `None` for an empty slot, and after a warning for an image that cannot be read.
    fn texture(
        &mut self,
        map: &ufbx::MaterialMap,
        mesh: &ufbx::Mesh,
        builder: &mut Builder,
    ) -> Option<Texture> {
        let (texture, references) = (file_texture(map)?, self.references);
        let image = *self.images.entry(texture.file_index).or_insert_with(|| {
            let read = |written: &str| builder.read_image(references, references.model_folder, written);
            let image = match (&*texture.content, &*texture.relative_filename) {
                ([], "") => read(&texture.absolute_filename),
                ([], relative) => {
                    read(relative).or_else(|error| read(&texture.absolute_filename).map_err(|_| error))
                }
                (bytes, name) => builder.decode_image(name, bytes),
            };
            image.map_err(|error| builder.warn(error)).ok().map(|image| builder.add_image(image))
        });
        let m = &texture.texture_to_uv;
        // FBX's V runs up the image.
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        let own = Some(Affine2::from_cols_array(
            &[m.m00, m.m10, m.m01, m.m11, m.m03, m.m13].map(|number| number as f32),
        ));
        let own = own.filter(|own| {
            texture.has_uv_transform && own.to_cols_array().iter().all(|number| number.abs() < 1e6)
        });
        let wrap = [texture.wrap_u, texture.wrap_v]
            .map(|wrap| if wrap == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        Some(Texture {
            image: image?,
            sampler: Sampler { wrap, pixelated: false },
            uv_set: mesh
                .uv_sets
                .get(1)
                .is_some_and(|set| !set.name.is_empty() && *set.name == *texture.uv_set)
                .into(),
            uv_transform: own.map_or(Affine2::IDENTITY, |own| flip * own * flip),
        })
    }
}

/// Of a stack of layers or a shader's graph, the first image.
fn file_texture(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    map.texture
        .as_ref()
        .filter(|_| map.texture_enabled)?
        .file_textures
        .into_iter()
        .find(|texture| texture.has_file)
}

fn apply_factors(material: &mut Material, source: &ufbx::Material) {
    let (pbr, features) = (&source.pbr, &source.features);
    let product = |tint, factor| color(tint).map(|tint| tint * number(factor).unwrap_or(1.0));
    // Tools disagree on transparency, but most also write what they mean by it as `Opacity`.
    let stated = ufbx::find_prop(&source.element.props, "Opacity").map(|prop| prop.value_vec4.x as f32);
    let clear = product(&pbr.transmission_color, &pbr.transmission_factor)
        .map(|clear| 1.0 - clear.element_sum() / 3.0);
    let opacity = number(&pbr.opacity).or(stated).or(clear).filter(|opacity| *opacity > 0.0).unwrap_or(1.0);
    material.name = source.element.name.to_string();
    material.base_color =
        product(&pbr.base_color, &pbr.base_factor).unwrap_or(Vec3::splat(0.8)).extend(opacity);
    material.alpha = if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
    material.metallic = number(&pbr.metalness).unwrap_or(0.0);
    material.roughness = number(&pbr.roughness).filter(|_| features.specular.enabled).unwrap_or(1.0);
    material.emissive = product(&pbr.emission_color, &pbr.emission_factor).unwrap_or(Vec3::ZERO);
    material.unlit = features.unlit.enabled;
}
