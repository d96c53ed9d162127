//! The files that a game may read, and no others.

mod pack;
pub(crate) mod paths;
mod project;
mod references;
mod stamps;
mod store;

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use karst_core::{Error, Result};

use crate::text::excerpt;
use crate::{decode_text, limits};
pub use pack::{Archiver, PACK_FILE, is_export_archive, is_fit_name, prepared_path};
pub(crate) use references::{References, as_cause};
pub use stamps::Stamps;
use store::{Kind, Store, nearest_file, unreadable};
pub(crate) use store::{Stream, check_size, read_within};

/// The files that a game or a lone model may read. Cheap to clone.
///
/// Paths start at the root. They may use either slash and any letter case, so that a game behaves
/// the same on every platform.
#[derive(Clone)]
pub struct Files {
    root: Arc<Root>,
    stamps: Option<Stamps>,
    /// Files in memory, which hide those of the same path. The first of a path counts.
    added: Arc<[(String, Vec<u8>)]>,
}

struct Root {
    store: Store,
    /// A folder as the user wrote it, which messages start from.
    given_folder: PathBuf,
    /// That folder's path from the root.
    given_inside: String,
}

/// Why a path does not lead to a file.
enum Miss {
    Outside,
    NotAFile,
    Absent { folder: String, name: String },
}

impl Files {
    /// Everything read must, with links resolved, lie inside `folder`.
    pub fn game(folder: &Path) -> Result<Files> {
        let root = resolve(folder)?;
        if !root.is_dir() {
            let error = Error::new("not a folder").remedy("name the folder that holds `main.luau`");
            return Err(error.in_file(folder.display()));
        }
        Ok(Self::new(Store::Folder(root), folder, ""))
    }

    /// The project that `file` belongs to, and the file's path inside it.
    pub fn lone_file(file: &Path) -> Result<(Files, String)> {
        let real = resolve(file)?;
        let Some(folder) = real.parent().filter(|_| real.is_file()) else {
            return Err(not_a_file().in_file(file.display()));
        };
        let root = project::root_above(folder);
        let names: Option<Vec<&str>> =
            real.iter().skip(root.iter().count()).map(|name| name.to_str()).collect();
        let Some(names) = names else {
            let error = Error::new("the path is not valid Unicode").remedy("rename the file or its folder");
            return Err(error.in_file(file.display()));
        };
        let path = names.join("/");
        // What a linked file names lies beside its target, not beside the link.
        let given_folder = file.parent().filter(|_| !file.is_symlink()).unwrap_or(folder);
        let files = Self::new(Store::Folder(root.to_owned()), given_folder, paths::folder_of(&path));
        Ok((files, path))
    }

    /// A game inside the binary. The paths of `entries` are separated by `/`.
    pub fn embedded(label: &str, entries: Vec<(String, &'static [u8])>) -> Files {
        Self::new(Store::Embedded(entries.into_iter().collect()), Path::new(label), "")
    }

    /// An exported game, and its name.
    pub fn packed(path: &Path) -> Result<(Files, String)> {
        let pack = pack::Pack::open(path).map_err(|error| error.in_file(path.display()))?;
        let name = pack.name.clone();
        Ok((Self::new(Store::Packed(pack), Path::new(&name), ""), name))
    }

    /// Where the pack is, if this is an exported game.
    pub fn pack_path(&self) -> Option<&Path> {
        if let Store::Packed(pack) = &self.root.store { Some(&pack.path) } else { None }
    }

    fn new(store: Store, given_folder: &Path, given_inside: &str) -> Self {
        let given_folder = given_folder.components().filter(|part| *part != Component::CurDir).collect();
        Self {
            root: Arc::new(Root { store, given_folder, given_inside: given_inside.to_owned() }),
            stamps: None,
            added: Arc::default(),
        }
    }

    /// The same files, which note in `stamps` each one that is read or looked for.
    pub fn noting(&self, stamps: &Stamps) -> Self {
        Self { stamps: Some(stamps.clone()), ..self.clone() }
    }

    /// The path of every file below `folder` that is not hidden, sorted. Past the limit, the rest are left out.
    pub fn below(&self, folder: &str) -> Vec<String> {
        let mut found = Vec::new();
        _ = self.list(folder, &mut found);
        found.sort();
        found
    }

    /// As `below("")`, for whoever must miss none.
    pub fn all(&self) -> Result<Vec<String>> {
        let mut found = Vec::new();
        self.list("", &mut found).map_err(|error| error.in_file(self.display("")))?;
        found.sort();
        Ok(found)
    }

    fn list(&self, folder: &str, found: &mut Vec<String>) -> Result<()> {
        let (mut folders, entries) = (vec![folder.to_owned()], limits::Budget::new(limits::GAME_ENTRIES));
        while let Some(folder) = folders.pop() {
            for name in self.root.store.names_in(&folder).into_iter().filter(|name| !name.starts_with('.')) {
                let path = paths::join(&folder, &name);
                entries.spend(1)?;
                match self.root.store.kind(&path) {
                    Some(Kind::Folder) => folders.push(path),
                    Some(Kind::File) => found.push(path),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The path as it is stored, or why there is no such file.
    pub fn find(&self, path: &str) -> Result<String> {
        limits::PATH_BYTES.check(path.len()).map_err(|error| error.in_file(excerpt(path)))?;
        self.stamps.iter().for_each(|stamps| stamps.note(self, path));
        self.locate(path).map_err(|miss| self.explain(miss).in_file(self.display(path)))
    }

    /// Whether `path` is an ordinary file inside the root.
    pub fn exists(&self, path: &str) -> bool {
        self.locate(path).is_ok()
    }

    pub fn read(&self, path: &str, limit_bytes: u64) -> Result<Vec<u8>> {
        if let Some(bytes) = self.added(path) {
            return Ok(bytes.to_vec());
        }
        self.root
            .store
            .read(&self.find(path)?, limit_bytes)
            .map_err(|error| error.in_file(self.display(path)))
    }

    /// For a file of which only parts are wanted.
    pub(crate) fn open(&self, path: &str) -> Result<Stream> {
        self.root.store.open(&self.find(path)?).map_err(|error| error.in_file(self.display(path)))
    }

    /// The paths of all that is directly in a folder, sorted.
    pub(crate) fn names_in(&self, folder: &str) -> Vec<String> {
        let is_inside = folder.is_empty() || self.root.store.kind(folder) == Some(Kind::Folder);
        self.root
            .store
            .names_in(folder)
            .iter()
            .filter(|_| is_inside)
            .map(|name| paths::join(folder, name))
            .collect()
    }

    /// The same files, and some more that hide any of their names.
    pub fn with(&self, entries: &[(&str, Vec<u8>)]) -> Self {
        let new = entries.iter().map(|(path, bytes)| ((*path).to_owned(), bytes.clone()));
        Self { added: new.chain(self.added.iter().cloned()).collect(), ..self.clone() }
    }

    /// The same, and one more.
    pub fn and(&self, path: &str, bytes: Vec<u8>) -> Self {
        self.with(&[(path, bytes)])
    }

    fn added(&self, path: &str) -> Option<&[u8]> {
        self.added.iter().find(|(own, _)| own == path).map(|(_, bytes)| &bytes[..])
    }

    pub fn read_text(&self, path: &str, limit_bytes: u64) -> Result<String> {
        self.read(path, limit_bytes).map(|bytes| decode_text(&bytes))
    }

    /// How messages name the file: starting as the user wrote the folder.
    pub fn display(&self, path: &str) -> String {
        let Some(names) = paths::names(path) else { return excerpt(path) };
        let given: Vec<&str> = self.root.given_inside.split_terminator('/').collect();
        let shared = given.iter().zip(&names).take_while(|(a, b)| a == b).count();
        let mut shown = self.root.given_folder.clone();
        for _ in shared..given.len() {
            if shown.file_name().is_some() {
                shown.pop();
            } else {
                shown.push("..");
            }
        }
        shown.extend(&names[shared..]);
        shown.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").replace(char::is_control, "\u{fffd}")
    }

    pub fn modified(&self, path: &str) -> Option<SystemTime> {
        self.folder()?.join(self.locate(path).ok()?).metadata().ok()?.modified().ok()
    }

    /// Where to write a file of the game's, if that is inside it with links resolved.
    pub fn place_for(&self, path: &str) -> Result<std::path::PathBuf> {
        let inside = |root: &Path| {
            let place = root.join(paths::names(path)?.join("/"));
            let nearest =
                place.ancestors().find(|part| part.symlink_metadata().is_ok())?.canonicalize().ok()?;
            nearest.starts_with(root).then_some(place)
        };
        let error = || {
            Error::new("this leads out of the game's folder")
                .in_file(self.display(path))
                .remedy("replace the link with a folder")
        };
        self.folder().and_then(inside).ok_or_else(error)
    }

    /// The root, with links resolved; `None` when embedded or packed.
    pub fn folder(&self) -> Option<&Path> {
        match &self.root.store {
            Store::Folder(root) => Some(root.as_path()),
            Store::Embedded(_) | Store::Packed(_) => None,
        }
    }

    /// The file's path as it is stored. Checking each step keeps even the names outside the root secret.
    fn locate(&self, path: &str) -> Result<String, Miss> {
        if self.added(path).is_some() {
            return Ok(path.to_owned());
        }
        let store = &self.root.store;
        let (mut found, mut kind) = (String::new(), Kind::Folder);
        for name in paths::names(path).ok_or(Miss::Outside)? {
            let step = |name: &str| {
                let path = paths::join(&found, name);
                store.kind(&path).map(|kind| (path, kind))
            };
            let next = step(name).or_else(|| {
                let folded = paths::folded(name);
                step(&store.names_in(&found).into_iter().find(|other| paths::folded(other) == folded)?)
            });
            match next {
                None => return Err(Miss::Absent { folder: found, name: name.to_owned() }),
                Some((_, Kind::Outside)) => return Err(Miss::Outside),
                Some(next) => (found, kind) = next,
            }
        }
        if let Some(stamps) = self
            .stamps
            .as_ref()
            .filter(|_| kind == Kind::File && paths::file_name(path) != paths::file_name(&found))
        {
            stamps.note_miscased(path, &found);
        }
        if kind == Kind::File { Ok(found) } else { Err(Miss::NotAFile) }
    }

    fn explain(&self, miss: Miss) -> Error {
        match miss {
            Miss::Outside => Error::new("lies outside the project, so it is not read")
                .remedy("copy it into the project and name it by a relative path"),
            Miss::NotAFile => not_a_file(),
            Miss::Absent { folder, name } => {
                let names = self.root.store.names_in(&folder);
                let nearest = nearest_file(&name, &names);
                no_such_file(nearest.map(|nearest| paths::join(&folder, nearest)).as_deref())
            }
        }
    }
}

impl karst_core::prepared::Prepared for Files {
    fn blocks(&self, key: u128) -> Option<Vec<u8>> {
        let Store::Packed(pack) = &self.root.store else { return None };
        pack.read(&prepared_path(key), limits::IMAGE_DECODER_BYTES).ok()
    }

    fn triangles(&self, key: u128, count: usize) -> Option<Vec<u32>> {
        meshopt::decode_index_buffer(&self.blocks(key).filter(|_| count.is_multiple_of(3))?, count).ok()
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Files").field(&self.root.given_folder).finish()
    }
}

/// Follows the links in a path that the user gave.
fn resolve(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| unreadable(path, &error).in_file(path.display()))
}

fn not_a_file() -> Error {
    Error::new("not an ordinary file").remedy("name a file, not a folder, pipe or device")
}

fn no_such_file(nearest: Option<&str>) -> Error {
    Error::new("no such file").remedy(match nearest {
        Some(nearest) => format!("did you mean `{}`?", excerpt(nearest)),
        None => "check the path, or put the file there".to_owned(),
    })
}
