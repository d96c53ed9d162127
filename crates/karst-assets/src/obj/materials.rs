//! MTL's Phong materials, as metallic and rough ones.

use glam::Vec3;
use karst_core::Error;
use karst_core::material::{Alpha, Material};

use super::maps::Maps;
use super::mtl::{Description, Library};
use super::parse::Group;
use crate::builder::Builder;
use crate::text::excerpt;

/// What most tools show where a file gives no colour.
const PLAIN_GREY: Vec3 = Vec3::splat(0.8);

/// Always double-sided: OBJ has no way to say, and its files rarely wind their faces with care.
pub fn for_group(group: &Group, library: &Library, maps: &mut Maps<'_>, builder: &mut Builder) -> Material {
    let name = &group.material.text;
    let mut material = Material { name: name.clone(), double_sided: true, ..Material::default() };
    match library.materials.get(name) {
        Some(description) => {
            apply_factors(&mut material, description);
            apply_maps(&mut material, description, maps, builder);
        }
        // After a missing MTL file, which has its own warning, this would only be noise.
        None if library.is_complete && !name.is_empty() => {
            let warning = Error::new(format!("no MTL file defines the material `{}`", excerpt(name)));
            builder.warn(
                warning.at_line(group.material.line).remedy("add it with `newmtl`, or correct the name"),
            );
        }
        None => {}
    }
    material
}

fn apply_factors(material: &mut Material, description: &Description) {
    let has_map = description.diffuse_map.is_some();
    // Maya writes black beside a map, meaning that the map replaces the colour.
    let diffuse = description.diffuse.filter(|color| !has_map || *color != Vec3::ZERO);
    let diffuse = diffuse.unwrap_or(if has_map { Vec3::ONE } else { PLAIN_GREY });
    // Phong's way to write a metal: nearly all reflection.
    let mirror = description.specular.filter(|specular| {
        description.metallic.is_none() && specular.max_element() > 0.7 && diffuse.max_element() < 0.1
    });
    // Some tools write `Tr 1` for opaque, and nobody exports a surface in order to hide it.
    let transparency = description.transparency.filter(|transparency| *transparency < 1.0);
    let opacity = description.opacity.unwrap_or(1.0 - transparency.unwrap_or(0.0));

    material.base_color = mirror.unwrap_or(diffuse).extend(opacity);
    material.alpha = if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
    material.metallic = description.metallic.unwrap_or(if mirror.is_some() { 1.0 } else { 0.0 });
    material.emissive = description.emissive.unwrap_or(Vec3::ZERO);
    material.roughness = match (description.roughness, description.shininess) {
        (Some(roughness), _) => roughness,
        _ if description.specular == Some(Vec3::ZERO) => 1.0,
        // The inverse of what Blender exports, so that its materials arrive as they were made.
        (None, Some(shininess)) => 1.0 - (shininess / 1000.0).clamp(0.0, 1.0).sqrt(),
        (None, None) => material.roughness,
    };
}

fn apply_maps(
    material: &mut Material,
    description: &Description,
    maps: &mut Maps<'_>,
    builder: &mut Builder,
) {
    let (diffuse_map, opacity_map) = (description.diffuse_map.as_ref(), description.opacity_map.as_ref());
    if let Some((texture, alpha)) = maps.base_color(diffuse_map, opacity_map, builder) {
        material.base_color_texture = Some(texture);
        if material.alpha == Alpha::Opaque {
            material.alpha = alpha;
        }
    } else if diffuse_map.is_some() {
        builder.show_placeholder(material);
    }

    if let Some(map) = &description.emissive_map {
        material.emissive_texture = maps.plain(map, builder);
        if material.emissive_texture.is_none() {
            material.emissive = Vec3::ZERO;
        } else if material.emissive == Vec3::ZERO {
            material.emissive = Vec3::ONE;
        }
    }

    if let Some(map) = &description.normal_map {
        (material.normal_texture, material.normal_scale) = (maps.plain(map, builder), map.bump_multiplier);
    } else if let Some(map) = &description.bump_map {
        (material.normal_texture, material.normal_scale) = (maps.bump(map, builder), map.bump_multiplier);
    }
    if let Some(map) = &description.height_map
        && let Some(texture) = maps.relief(material.normal_texture, map, builder)
    {
        (material.normal_texture, material.relief_m) =
            (Some(texture), map.gain.unwrap_or(Material::USUAL_RELIEF_M));
    }
}
