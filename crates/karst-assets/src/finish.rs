//! Changes to a model's materials that a script asks for.

use glam::{Affine2, Vec2, Vec3};
use karst_core::Result;
use karst_core::material::{Alpha, Material, Texture};
use karst_core::model::Model;

use crate::{Files, geometry, load_image, pixels};

/// What is `None` stays as the model has it. Maps are paths from the game's folder.
#[derive(Debug, Clone, PartialEq, Default, serde::Serialize, serde::Deserialize)]
pub struct Finish {
    pub metallic: Option<f32>,
    pub roughness: Option<f32>,
    pub glow: Option<f32>,
    pub opacity: Option<f32>,
    pub color_map: Option<String>,
    pub normal_map: Option<String>,
    pub height_map: Option<String>,
    pub height_m: Option<f32>,
    /// Along U and V.
    pub repeats: Option<Vec2>,
}

pub fn refinished(files: &Files, original: &Model, finish: &Finish) -> Result<Model> {
    let mut model = original.clone();
    let load = |path: &Option<String>| path.as_deref().map(|path| load_image(files, path)).transpose();
    let (colors, normals, heights) =
        (load(&finish.color_map)?, load(&finish.normal_map)?, load(&finish.height_map)?);
    let alpha = colors.as_ref().map(pixels::alpha_of);
    let relief_m = heights.as_ref().map_or(0.0, |_| finish.height_m.unwrap_or(Material::USUAL_RELIEF_M));
    let normals = heights.map(|heights| pixels::with_heights(normals.as_ref(), &heights)).or(normals);
    let [colors, normals] = [colors, normals].map(|image| {
        model.images.push(image?.into());
        Some(Texture::new(model.images.len() - 1))
    });
    for material in &mut model.materials {
        material.metallic = finish.metallic.unwrap_or(material.metallic);
        material.roughness = finish.roughness.unwrap_or(material.roughness);
        material.base_color_texture = colors.or(material.base_color_texture);
        material.alpha = alpha.unwrap_or(material.alpha);
        if let Some(opacity) = finish.opacity.filter(|opacity| *opacity < 1.0) {
            (material.base_color.w, material.alpha) = (material.base_color.w * opacity, Alpha::Blend);
        }
        if let Some(glow) = finish.glow {
            material.emissive = (material.base_color.truncate() * glow).min(Vec3::splat(65_504.0));
            material.emissive_texture = material.base_color_texture;
        }
        if normals.is_some() {
            (material.normal_texture, material.normal_scale, material.relief_m) = (normals, 1.0, relief_m);
        }
        let Material {
            base_color_texture: a,
            metallic_roughness_texture: b,
            normal_texture: c,
            emissive_texture: d,
            occlusion_texture,
            ..
        } = material;
        // On a second set of UVs it was baked for the whole model, and is no part of the pattern.
        let occlusion = occlusion_texture.as_mut().filter(|own| own.uv_set == 0);
        for texture in [a, b, c, d].into_iter().flatten().chain(occlusion) {
            texture.uv_transform =
                Affine2::from_scale(finish.repeats.unwrap_or(Vec2::ONE)) * texture.uv_transform;
        }
    }
    // A mesh that bends cannot have its vertices split any more, so it keeps the tangents that it has.
    for mesh in model.meshes.iter_mut().filter(|mesh| normals.is_some() && mesh.deform.is_none()) {
        mesh.vertices.iter_mut().for_each(|vertex| vertex.tangent = [0.0; 4]);
        geometry::complete(mesh, normals)?;
    }
    Ok(model)
}
