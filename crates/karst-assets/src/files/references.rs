//! Finds the files that a model names, however its exporter spelled them.

use std::cell::OnceCell;
use std::collections::VecDeque;

use karst_core::{Error, Result};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::store::Kind;
use super::{Files, paths};
use crate::limits;
use crate::text::excerpt;

/// Where artists keep the files that go with a model, from the model's folder.
const NEARBY_FOLDERS: [&str; 7] = [".", "textures", "texture", "tex", "maps", "images", "../textures"];

/// How many names at the end of an absolute path may match the project's own folders.
const LONGEST_TAIL: usize = 16;

pub struct References<'a> {
    pub files: &'a Files,
    pub model_folder: &'a str,
    paths_by_folded_name: OnceCell<FxHashMap<String, String>>,
}

impl<'a> References<'a> {
    pub fn new(files: &'a Files, model_path: &'a str) -> Self {
        Self { files, model_folder: paths::folder_of(model_path), paths_by_folded_name: OnceCell::new() }
    }

    /// The path and bytes of what a file in `folder` calls `written`. The caller names that file in
    /// any error, since it is the one to fix.
    pub fn read(&self, folder: &str, written: &str, limit_bytes: u64) -> Result<(String, Vec<u8>)> {
        let path = self.find(folder, written)?;
        let bytes = self.files.read(&path, limit_bytes).map_err(as_cause)?;
        Ok((path, bytes))
    }

    pub fn find(&self, folder: &str, written: &str) -> Result<String> {
        limits::PATH_BYTES.check(written.len())?;
        let scheme = written.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"));
        let literal = scheme.map_or(written, |(_, path)| path);
        let decoded = percent_decode_str(literal).decode_utf8_lossy();
        let decoded: &str = &decoded;
        let is_foreign = paths::is_absolute(decoded) || decoded.contains("://");

        let search = |path: &str| {
            if is_foreign {
                self.find_by_tail(folder, path)
                    .or_else(|| self.find_nearby(folder, path))
                    .or_else(|| self.find_anywhere(path))
            } else {
                // No wider search, which might find another model's `scene.bin`.
                self.existing(&paths::join(folder, path)).or_else(|| self.find_nearby(folder, path))
            }
        };
        // A `%20` is nearly always a space, but may be part of the name.
        match search(decoded).or_else(|| (literal != decoded).then_some(literal).and_then(search)) {
            Some(path) => Ok(path),
            None if is_foreign => {
                let name = excerpt(paths::file_name(decoded));
                Err(Error::new(format!("`{}` lies outside the project", excerpt(written)))
                    .remedy(format!("copy `{name}` into the model's folder")))
            }
            // Reading it tells what is wrong with it.
            None => Ok(paths::join(folder, decoded)),
        }
    }

    fn existing(&self, path: &str) -> Option<String> {
        self.files.locate(path).ok()
    }

    fn find_nearby(&self, folder: &str, path: &str) -> Option<String> {
        let name = paths::file_name(path);
        [folder, self.model_folder].into_iter().find_map(|start| {
            NEARBY_FOLDERS
                .iter()
                .find_map(|near| self.existing(&paths::join(start, &paths::join(near, name))))
        })
    }

    /// Matches as many folders as it can, which tells `oak/bark.png` from `pine/bark.png`.
    fn find_by_tail(&self, folder: &str, path: &str) -> Option<String> {
        let names: Vec<&str> = path.split(paths::SLASHES).filter(|name| !name.is_empty()).collect();
        (2..=names.len().min(LONGEST_TAIL)).rev().find_map(|length| {
            let tail = names[names.len() - length..].join("/");
            self.existing(&paths::join(folder, &tail)).or_else(|| self.existing(&tail))
        })
    }

    fn find_anywhere(&self, path: &str) -> Option<String> {
        let paths_by_name = self.paths_by_folded_name.get_or_init(|| self.list_project());
        paths_by_name.get(&paths::folded(paths::file_name(path))).cloned()
    }

    /// Breadth first, below the model and then from the root, so that the nearest file wins a name.
    fn list_project(&self) -> FxHashMap<String, String> {
        let store = &self.files.root.store;
        let mut found = FxHashMap::default();
        for start in [self.model_folder, ""] {
            let mut folders = VecDeque::from([start.to_owned()]);
            let mut entries_left = limits::SEARCHED_ENTRIES;
            while entries_left > 0
                && let Some(folder) = folders.pop_front()
            {
                let visible = store.names_in(&folder).into_iter().filter(|name| !name.starts_with('.'));
                for name in visible.take(entries_left) {
                    entries_left -= 1;
                    let path = paths::join(&folder, &name);
                    match store.kind(&path) {
                        Some(Kind::Folder) => folders.push_back(path),
                        Some(Kind::File) => {
                            found.entry(paths::folded(&name)).or_insert(path);
                        }
                        _ => {}
                    }
                }
            }
        }
        found
    }
}

/// Moves an error's file into its cause, making room for the file that referred to it.
pub fn as_cause(mut error: Error) -> Error {
    match error.file.take() {
        Some(file) => error.within(format!("`{file}`")),
        None => error,
    }
}
