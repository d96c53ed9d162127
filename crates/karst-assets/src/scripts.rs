//! Where a game's scripts are. The VM and the type checker must agree on this.

use karst_core::{Error, Result};

pub const MAIN_SCRIPT: &str = "main.luau";
pub const MAX_SCRIPT_BYTES: u64 = 16 << 20;

/// The file that `require(name)` means in the script `from`: `./` and `../` start at that script's
/// folder, and anything else at the game's.
pub fn module_path(name: &str, from: &str) -> Result<String> {
    let mut parts: Vec<&str> = if name.starts_with('.') { from.split('/').collect() } else { Vec::new() };
    parts.pop();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(|| {
                Error::new(format!("require: `{name}` is outside the game's folder"))
                    .remedy("move the module into it")
            })?),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/").trim_end_matches(".luau").to_owned() + ".luau")
}

/// Whether a file helps to make a game, and is no part of playing it.
pub fn is_author_s_own(path: &str) -> bool {
    ["tests/", "editor/"].iter().any(|folder| path.starts_with(folder)) || path.ends_with(".d.luau")
}

/// Whether a plain string in a script or a scene is taken for the path of a file.
pub fn looks_like_a_file(text: &str) -> bool {
    const KINDS: &str = "toml glb gltf fbx obj vox bsp pk3 png jpg jpeg tga bmp webp wav ogg mp3 flac ttf otf wgsl \
        json tmx tmj tsx tsj";
    let is_known = |kind: &str| KINDS.split(' ').any(|known| known.eq_ignore_ascii_case(kind));
    !text.contains('%')
        && text.rsplit_once('.').is_some_and(|(stem, kind)| !stem.is_empty() && is_known(kind))
}
