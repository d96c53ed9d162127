//! Picks the reader for a model file.

use karst_core::{Error, Result};

use crate::builder::{Builder, with_remedy};
use crate::files::{References, paths};
use crate::{Files, LoadedModel, limits};

/// Reads a glTF, GLB, FBX or OBJ file with the buffers, materials and images that it names.
pub fn load_model(files: &Files, path: &str) -> Result<LoadedModel> {
    read_model(files, path).map_err(|error| with_remedy(error).in_file(files.display(path)))
}

fn read_model(files: &Files, path: &str) -> Result<LoadedModel> {
    let bytes = files.read(path, limits::MODEL_FILE_BYTES)?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not the model").remedy("run `git lfs pull`"));
    }
    let references = References::new(files, path);
    let mut builder = Builder::new(paths::file_name(path), files.display(path));
    match paths::extension(path).as_str() {
        "gltf" | "glb" => crate::gltf::read(&bytes, &references, &mut builder)?,
        "fbx" => crate::fbx::read(&bytes, &references, &mut builder)?,
        "obj" => crate::obj::read(&bytes, &references, &mut builder)?,
        _ => {
            let error = Error::new("not a kind of model that Karst reads");
            return Err(error.remedy("export it as `.glb`, `.gltf`, `.fbx` or `.obj`"));
        }
    }
    Ok(builder.finish())
}
