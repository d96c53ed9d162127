//! Finds the project that a lone file belongs to.

use std::env;
use std::path::{Path, PathBuf};

const MARKERS: [&str; 3] = ["main.luau", "karst.toml", ".git"];

/// The nearest marked folder at or above `folder`, which has its links resolved. Without one it is
/// the folder just above, so that `../textures/wood.png` works.
pub fn root_above(folder: &Path) -> &Path {
    let shared = shared_folders();
    let holds_one_project = |candidate: &&Path| {
        candidate.parent().is_some() && !shared.iter().any(|shared| shared.starts_with(candidate))
    };
    let candidates: Vec<&Path> = folder.ancestors().take_while(holds_one_project).collect();
    let marked = candidates.iter().find(|candidate| MARKERS.iter().any(|name| candidate.join(name).exists()));
    marked.or(candidates.get(1)).copied().unwrap_or(folder)
}

/// Where unrelated files gather. A downloaded model must not reach into these by going up.
fn shared_folders() -> Vec<PathBuf> {
    let mut folders = vec![env::temp_dir(), PathBuf::from("/tmp"), PathBuf::from("/var/tmp")];
    if let Some(home) = env::home_dir() {
        folders.extend(["Desktop", "Documents", "Downloads"].map(|name| home.join(name)));
        folders.push(home);
    }
    folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
}
