//! Where the bytes are: on disk, inside the binary, or in a pack.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use karst_core::{Error, Result, nearest_name};

use super::no_such_file;
use super::pack::Pack;

/// Takes paths that are spelled exactly, with `/` and without `..`.
pub enum Store {
    /// With links resolved.
    Folder(PathBuf),
    Embedded(BTreeMap<String, &'static [u8]>),
    Packed(Pack),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A pipe, socket or device. Merely opening one can block for ever.
    Special,
    /// A link that leads out of the root.
    Outside,
}

pub trait Seekable: Read + io::Seek {}

impl<T: Read + io::Seek> Seekable for T {}

/// A pack's files are unpacked whole.
const MAX_STREAM_BYTES: u64 = 4 << 30;

pub type Stream = Box<dyn Seekable>;

impl Store {
    /// `path` must be of [`Kind::File`].
    pub fn open(&self, path: &str) -> Result<Stream> {
        Ok(match self {
            Self::Folder(root) => Box::new(io::BufReader::new(
                File::open(root.join(path)).map_err(|error| unreadable(&root.join(path), &error))?,
            )),
            Self::Embedded(entries) => Box::new(io::Cursor::new(entries[path])),
            Self::Packed(pack) => Box::new(io::Cursor::new(pack.read(path, MAX_STREAM_BYTES)?)),
        })
    }

    pub fn kind(&self, path: &str) -> Option<Kind> {
        match self {
            Self::Folder(root) => {
                let place = root.join(path);
                let real = place.canonicalize().ok()?;
                // Windows also answers to another letter case or a short name, and a file must have one path.
                if cfg!(windows) && real.file_name() != place.file_name() && !place.is_symlink() {
                    return None;
                }
                Some(if !real.starts_with(root) {
                    Kind::Outside
                } else if real.is_file() {
                    Kind::File
                } else if real.is_dir() {
                    Kind::Folder
                } else {
                    Kind::Special
                })
            }
            Self::Embedded(entries) => listed_kind(entries, path),
            Self::Packed(pack) => listed_kind(&pack.entries, path),
        }
    }

    /// Sorted, so that the same file is found on every machine.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = match self {
            Self::Folder(root) => names_on_disk(&root.join(folder)),
            Self::Embedded(entries) => listed_in(entries, folder).map(str::to_owned).collect(),
            Self::Packed(pack) => listed_in(&pack.entries, folder).map(str::to_owned).collect(),
        };
        names.sort_unstable();
        names.dedup();
        names
    }

    /// `path` must be of [`Kind::File`].
    pub fn read(&self, path: &str, limit_bytes: u64) -> Result<Vec<u8>> {
        match self {
            Self::Folder(root) => read_within(&root.join(path), limit_bytes),
            Self::Packed(pack) => pack.read(path, limit_bytes),
            Self::Embedded(entries) => {
                check_size(entries[path].len() as u64, limit_bytes)?;
                Ok(entries[path].to_vec())
            }
        }
    }
}

/// The name, within `folder`, that each path below it has.
fn listed_in<'a, T>(entries: &'a BTreeMap<String, T>, folder: &str) -> impl Iterator<Item = &'a str> {
    let prefix = super::paths::join(folder, "");
    let inside = entries.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix));
    inside.filter_map(|path| path.split('/').next()).filter(|name| !["", ".", ".."].contains(name))
}

fn listed_kind<T>(entries: &BTreeMap<String, T>, path: &str) -> Option<Kind> {
    entries.get(path).map(|_| Kind::File).or_else(|| listed_in(entries, path).next().map(|_| Kind::Folder))
}

pub fn read_within(path: &Path, limit_bytes: u64) -> Result<Vec<u8>> {
    let failed = |error: io::Error| unreadable(path, &error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    check_size(size, limit_bytes)?;
    // A pipe has no size, and a file may grow while it is read.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(failed)?;
    check_size(bytes.len() as u64, limit_bytes)?;
    Ok(bytes)
}

pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    if error.kind() != io::ErrorKind::NotFound {
        return Error::new(format!("cannot be read: {error}")).remedy("check that it is a file you may read");
    }
    let names = path.parent().map(|folder| names_on_disk(&Path::new(".").join(folder))).unwrap_or_default();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    no_such_file(nearest_file(&name, &names))
}

/// One that could stand in its place: a picture for a picture, say, and never for the model that it is named after.
pub fn nearest_file<'a>(name: &str, names: &'a [String]) -> Option<&'a str> {
    const KINDS: [&str; 8] = [
        "png jpg jpeg tga bmp webp",
        "glb gltf fbx obj vox",
        "wav ogg mp3 flac",
        "ttf otf",
        "tmx tmj tsx tsj json",
        "luau lua",
        "mtl",
        "txt",
    ];
    let kind = |name: &str| {
        let ending = super::paths::extension(name);
        KINDS.iter().position(|own| own.split(' ').any(|own| own == ending))
    };
    let wanted = kind(name);
    nearest_name(name, names.iter().map(String::as_str).filter(|own| wanted.is_none() || kind(own) == wanted))
}

fn names_on_disk(folder: &Path) -> Vec<String> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
}

pub fn check_size(size_bytes: u64, limit_bytes: u64) -> Result<()> {
    if size_bytes <= limit_bytes {
        return Ok(());
    }
    Err(Error::new(format!("over the limit of {limit_bytes} bytes")).remedy("make it smaller, or split it"))
}
