//! Picks the reader for a model file.

use karst_core::{Error, Result};

use crate::builder::{Builder, with_remedy};
use crate::files::{References, paths};
use crate::{Files, LoadedModel, limits};

/// Reads a glTF, GLB, FBX, OBJ or MagicaVoxel file, or a Quake III map, with the files that it names.
pub fn load_model(files: &Files, path: &str) -> Result<LoadedModel> {
    read(files, path, false).map(Builder::finish)
}

/// The file that a model's path names, and the map in it, if it is written like `maps.pk3#name`.
pub fn file_of(path: &str) -> (&str, Option<&str>) {
    let is_map = |(file, _): &(&str, &str)| ["pk3", "bsp"].contains(&&*paths::extension(file));
    path.rsplit_once('#').filter(is_map).map_or((path, None), |(file, map)| (file, Some(map)))
}

/// Whether its name is that of a model that Karst reads. A map is not one.
pub fn is_model(path: &str) -> bool {
    ["gltf", "glb", "fbx", "obj", "vox"].contains(&&*paths::extension(path))
}

pub fn is_map(path: &str) -> bool {
    ["pk3", "bsp"].contains(&&*paths::extension(file_of(path).0))
}

pub fn read(files: &Files, path: &str, as_level: bool) -> Result<Builder> {
    let _stage = karst_mem::stage("read files", karst_mem::Subsystem::Assets);
    let (file, map) = file_of(path);
    let mut builder = Builder::new(paths::file_name(path), files.display(file), as_level);
    let read = if is_map(path) {
        crate::quake::read(files, file, map, &mut builder)
    } else {
        read_model(files, path, &mut builder)
    };
    read.map(|()| builder).map_err(|error| with_remedy(error).in_file(files.display(file)))
}

fn read_model(files: &Files, path: &str, builder: &mut Builder) -> Result<()> {
    let extension = paths::extension(path);
    let limit_bytes = if extension == "vox" { limits::VOX_FILE_BYTES } else { limits::MODEL_FILE_BYTES };
    let bytes = files.read(path, limit_bytes)?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not the model").remedy("run `git lfs pull`"));
    }
    let references = References::new(files, path);
    match extension.as_str() {
        "gltf" | "glb" => crate::gltf::read(&bytes, &references, builder),
        "fbx" => crate::fbx::read(&bytes, &references, builder),
        "obj" => crate::obj::read(&bytes, &references, builder),
        "vox" => crate::vox::read(&bytes, builder),
        _ => {
            let error = Error::new("not a kind of model that Karst reads");
            Err(error.remedy("export it as `.glb`, `.gltf`, `.fbx`, `.obj` or `.vox`"))
        }
    }
}
