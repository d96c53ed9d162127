//! Models and levels.

use karst_assets::level::Level;
use karst_assets::{Files, add_lods, load_model};

use crate::Reader;
use crate::seeds::{DIVIDER, divided, ending, game, on_disk, paths};
use crate::slab::{SHADERS, archive, map};

pub const READERS: &[Reader] = &[
    Reader { name: "gltf", seeds: gltf_seeds, read: gltf },
    Reader { name: "obj", seeds: obj_seeds, read: obj },
    Reader { name: "fbx", seeds: || ending(&[".fbx"]), read: |own| model(&game(&[("a.fbx", own)]), "a.fbx") },
    Reader { name: "vox", seeds: || ending(&[".vox"]), read: |own| model(&game(&[("a.vox", own)]), "a.vox") },
    Reader { name: "quake", seeds: || vec![[&map(), SHADERS.as_bytes()].join(DIVIDER)], read: quake },
    Reader { name: "pk3", seeds: || vec![archive(&[("maps/a.bsp", &map())])], read: pk3 },
];

fn model(files: &Files, path: &str) -> bool {
    load_model(files, path).map(|mut own| add_lods(&mut own.model)).is_ok() | Level::load(files, path).is_ok()
}

/// Each text with the file beside it that has the other extension, which it then calls `a`.
fn with_companion(own: &str, other: &str) -> Vec<Vec<u8>> {
    let joined = |path: std::path::PathBuf| {
        let (text, beside) = (std::fs::read_to_string(&path).ok()?, path.with_extension(other));
        let text = text.replace(beside.file_name()?.to_str()?, &format!("a.{other}"));
        Some([text.into_bytes(), std::fs::read(beside).unwrap_or_default()].join(DIVIDER))
    };
    paths(|path| path.ends_with(own)).into_iter().filter_map(joined).collect()
}

fn gltf_seeds() -> Vec<Vec<u8>> {
    [ending(&[".glb"]), with_companion(".gltf", "bin")].concat()
}

fn gltf(bytes: &[u8]) -> bool {
    let [own, buffer] = divided(bytes);
    model(&game(&[("a.gltf", own), ("a.bin", buffer)]), "a.gltf")
}

fn obj_seeds() -> Vec<Vec<u8>> {
    with_companion(".obj", "mtl")
}

fn obj(bytes: &[u8]) -> bool {
    let [own, materials] = divided(bytes);
    model(&game(&[("a.obj", own), ("a.mtl", materials)]), "a.obj")
}

fn quake(bytes: &[u8]) -> bool {
    let [map, shaders] = divided(bytes);
    pk3(&archive(&[("maps/a.bsp", map), ("scripts/a.shader", shaders)]))
}

fn pk3(bytes: &[u8]) -> bool {
    Files::game(on_disk("a.pk3", bytes).parent().expect("it has a folder"))
        .and_then(|files| Level::load(&files, "a.pk3"))
        .is_ok()
}
