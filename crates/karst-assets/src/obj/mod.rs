//! Wavefront OBJ, with its MTL files.

mod maps;
mod materials;
mod meshes;
mod mtl;
mod parse;
mod statements;

use glam::Affine3A;
use karst_core::Result;
use karst_core::model::Part;

use crate::builder::Builder;
use crate::decode_text;
use crate::files::References;

/// Makes one part for each material that has faces.
pub fn read(bytes: &[u8], references: &References<'_>, builder: &mut Builder) -> Result<()> {
    let obj = parse::parse(&decode_text(bytes), builder)?;
    let library = mtl::Library::read(&obj.libraries, references, builder);
    let mut maps = maps::Maps::new(references);
    let smooth_normals = meshes::smooth_normals(&obj);
    for group in obj.groups.iter().filter(|group| !group.faces.is_empty()) {
        let material = materials::for_group(group, &library, &mut maps, builder);
        let material = builder.add_material(material)?;
        let mesh = builder.add_mesh(meshes::build(&obj, group, &smooth_normals)?, material)?;
        builder.add_part(Part { mesh, material, model_from_mesh: Affine3A::IDENTITY })?;
    }
    Ok(())
}
