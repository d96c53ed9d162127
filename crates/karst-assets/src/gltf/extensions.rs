//! Which extensions are read, and what to say about the others.

use karst_core::{Error, Result};

use super::document::Document;
use crate::builder::Builder;
use crate::text::excerpt;

pub const DRACO: &str = "KHR_draco_mesh_compression";

const SUPPORTED: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

pub fn check(document: &Document, builder: &mut Builder) -> Result<()> {
    let is_unsupported = |name: &&String| !SUPPORTED.contains(&name.as_str());
    if let Some(name) = document.extensions_required.iter().find(is_unsupported) {
        return Err(required(name));
    }
    for name in document.extensions_used.iter().filter(is_unsupported) {
        let warning =
            Error::new(format!("the extension `{}` is not supported, and is ignored", excerpt(name)));
        builder.warn(warning.remedy(remedy(name)));
    }
    Ok(())
}

pub fn required(name: &str) -> Error {
    Error::new(format!("needs the extension `{}`, which is not supported", excerpt(name)))
        .remedy(remedy(name))
}

fn remedy(name: &str) -> &'static str {
    match name {
        DRACO => {
            "export it without Draco (in Blender, untick Data > Compression), or unpack it with \
             `gltf-transform copy in.glb out.glb`"
        }
        "KHR_texture_basisu" | "EXT_texture_avif" => "export it with PNG, JPEG or WebP textures",
        _ => "export the model without it",
    }
}
