//! glTF's materials and their extensions, as Karst's one material.

use glam::{Vec3, Vec4};
use karst_core::Result;
use karst_core::material::{Alpha, Material};
use rustc_hash::FxHashMap;

use super::buffers::Source;
use super::document::{self, SpecularGlossiness};
use super::textures::{Decoded, Textures};
use super::{item, place};
use crate::builder::Builder;

/// Clear glass keeps this much opacity, or its reflections would vanish with it.
const GLASS_OPACITY: f32 = 0.25;

/// The share of light that every non-metal reflects head on.
const DIELECTRIC_SPECULAR: f32 = 0.04;

/// The materials that are in the model already.
#[derive(Default)]
pub struct Materials {
    added: FxHashMap<Option<usize>, usize>,
    images: Decoded,
}

impl Materials {
    /// The model's index for the file's material, or for the default one.
    pub fn add(&mut self, source: &Source<'_>, index: Option<usize>, builder: &mut Builder) -> Result<usize> {
        if let Some(added) = self.added.get(&index) {
            return Ok(*added);
        }
        let material = match index {
            Some(index) => {
                let json = item(&source.document.materials, "material", index)?;
                convert(json, &mut Textures { source, builder: &mut *builder, images: &mut self.images })
                    .map_err(|error| error.within(place("material", index, json.name.as_deref())))?
            }
            None => Material::default(),
        };
        let added = builder.add_material(material)?;
        self.added.insert(index, added);
        Ok(added)
    }
}

fn convert(json: &document::Material, textures: &mut Textures<'_>) -> Result<Material> {
    let (pbr, extensions) = (&json.pbr_metallic_roughness, &json.extensions);
    let (normal, occlusion) = (json.normal_texture.as_ref(), json.occlusion_texture.as_ref());
    let emissive_strength = extensions.emission.emissive_strength.unwrap_or(1.0).clamp(0.0, f32::MAX);
    let mut material = Material {
        name: json.name.clone().unwrap_or_default(),
        base_color: pbr.base_color_factor.map_or(Vec4::ONE, Vec4::from),
        metallic: pbr.metallic_factor.unwrap_or(1.0),
        roughness: pbr.roughness_factor.unwrap_or(1.0),
        emissive: Vec3::from(json.emissive_factor).clamp(Vec3::ZERO, Vec3::MAX) * emissive_strength,
        normal_scale: normal.and_then(|info| info.scale).unwrap_or(1.0),
        occlusion_strength: occlusion.and_then(|info| info.strength).unwrap_or(1.0),
        alpha: match json.alpha_mode.as_deref() {
            Some("MASK") => Alpha::Cutout(json.alpha_cutoff.unwrap_or(0.5).clamp(0.0, f32::MAX)),
            Some("BLEND") => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        double_sided: json.double_sided,
        unlit: extensions.unlit.is_some(),
        normal_texture: textures.get(normal)?,
        occlusion_texture: textures.get(occlusion)?,
        emissive_texture: textures.get(json.emissive_texture.as_ref())?,
        ..Material::default()
    };
    if json.emissive_texture.is_some() && material.emissive_texture.is_none() {
        // Without its map the whole surface would glow.
        material.emissive = Vec3::ZERO;
    }

    let base_color_info = match &extensions.specular_glossiness {
        Some(glossy) => {
            approximate_specular_glossiness(&mut material, glossy, textures)?;
            glossy.diffuse_texture.as_ref()
        }
        None => {
            material.metallic_roughness_texture = textures.get(pbr.metallic_roughness_texture.as_ref())?;
            pbr.base_color_texture.as_ref()
        }
    };
    material.base_color_texture = textures.get(base_color_info)?;
    if base_color_info.is_some() && material.base_color_texture.is_none() {
        textures.builder.show_placeholder(&mut material);
    }

    if let Some(heights) = textures.named(&json.extras["height_map"], material.base_color_texture)? {
        let depth_m =
            json.extras["height_m"].as_f64().map_or(Material::USUAL_RELIEF_M, |depth_m| depth_m as f32);
        textures.builder.add_relief(&mut material, heights, depth_m)?;
    }

    let transmission = extensions.transmission.transmission_factor.min(1.0);
    if transmission > 0.0 {
        material.alpha = Alpha::Blend;
        material.base_color.w *= 1.0 - transmission * (1.0 - GLASS_OPACITY);
    }
    Ok(material)
}

fn approximate_specular_glossiness(
    material: &mut Material,
    json: &SpecularGlossiness,
    textures: &mut Textures<'_>,
) -> Result<()> {
    let diffuse = json.diffuse_factor.map_or(Vec4::ONE, Vec4::from).clamp(Vec4::ZERO, Vec4::ONE);
    let specular = json.specular_factor.map_or(Vec3::ONE, Vec3::from).clamp(Vec3::ZERO, Vec3::ONE);
    let glossiness = json.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0);
    // Beside a texture the factors are mostly left at white, which says nothing about metal.
    let is_textured = json.diffuse_texture.is_some() || json.specular_glossiness_texture.is_some();
    material.metallic =
        if is_textured { 0.0 } else { metalness(diffuse.truncate().max_element(), specular.max_element()) };
    material.base_color = diffuse.truncate().lerp(specular, material.metallic).extend(diffuse.w);
    material.metallic_roughness_texture =
        textures.get_as_roughness(json.specular_glossiness_texture.as_ref(), glossiness)?;
    material.roughness = if material.metallic_roughness_texture.is_some() { 1.0 } else { 1.0 - glossiness };
    Ok(())
}

/// Solves for the metalness that reflects as much, as in the Khronos workflow converter.
fn metalness(diffuse: f32, specular: f32) -> f32 {
    if specular <= DIELECTRIC_SPECULAR {
        return 0.0;
    }
    let a = DIELECTRIC_SPECULAR;
    let b = diffuse * (1.0 - specular) / (1.0 - a) + specular - 2.0 * a;
    let c = a - specular;
    (((b * b - 4.0 * a * c).sqrt() - b) / (2.0 * a)).clamp(0.0, 1.0)
}
