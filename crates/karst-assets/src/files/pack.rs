//! An exported game's files, as one ZIP archive. Its comment holds the format and the game's name.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use karst_core::{Error, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::paths;
use super::store::{check_size, unreadable};

pub const PACK_FILE: &str = "game.pack";
const FORMAT: u32 = 1;
const HEADING: &str = "karst pack, format ";
/// Deflate would gain nothing on these.
const PACKED_ALREADY: [&str; 9] = ["png", "jpg", "jpeg", "webp", "ogg", "mp3", "flac", "pk3", "pack"];

pub struct Pack {
    pub name: String,
    pub path: PathBuf,
    /// Each file's place in the archive.
    pub entries: BTreeMap<String, usize>,
    archive: Mutex<ZipArchive<BufReader<File>>>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the game's files are damaged: {cause}")).remedy("install the game again")
}

/// Where what has been prepared for the GPU is kept. It is hidden, so the game's own lists leave it out.
pub fn prepared_path(key: u128) -> String {
    format!(".prepared/{key:032x}")
}

impl Pack {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        let archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let comment = String::from_utf8_lossy(archive.comment()).into_owned();
        let heading = comment.strip_prefix(HEADING).and_then(|rest| rest.split_once('\n'));
        let (format, name) =
            heading.filter(|own| is_fit_name(own.1)).ok_or_else(|| damaged("it is not a pack"))?;
        if format != FORMAT.to_string() {
            let cause =
                format!("it has format {}, and this Karst reads {FORMAT}", crate::text::excerpt(format));
            return Err(Error::new(cause).remedy("use the program that came with it"));
        }
        let entries = (0..archive.len())
            .filter_map(|index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index)))
            .collect();
        Ok(Self { name: name.to_owned(), path: path.to_owned(), entries, archive: Mutex::new(archive) })
    }

    pub fn read(&self, path: &str, limit_bytes: u64) -> Result<Vec<u8>> {
        let index = *self.entries.get(path).ok_or_else(|| super::no_such_file(None))?;
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let (entry, mut bytes) = (archive.by_index(index).map_err(damaged)?, Vec::new());
        let size = entry.size();
        check_size(size, limit_bytes)?;
        // The one more reaches the end, where the checksum is compared.
        entry.take(size.saturating_add(1)).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(damaged("a file has the wrong length")) }
    }
}

/// Whether every system allows it as a file's name.
pub fn is_fit_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&&*stem)
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    let is_barred = |letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter);
    !(stem.is_empty()
        || is_device
        || name.len() > 100
        || name.contains(is_barred)
        || name.ends_with(['.', ' ']))
}

/// Writes a ZIP archive whose bytes depend only on what is put in it.
pub struct Archiver<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> Archiver<W> {
    pub fn plain(out: W) -> Self {
        Self(ZipWriter::new(out))
    }

    pub fn pack(out: W, name: &str) -> io::Result<Self> {
        let mut own = Self::plain(out);
        own.0.set_comment(format!("{HEADING}{FORMAT}\n{name}"))?;
        Ok(own)
    }

    pub fn add(&mut self, path: &str, size: u64, is_program: bool, mut from: impl Read) -> io::Result<()> {
        let is_packed = PACKED_ALREADY.contains(&&*paths::extension(path));
        let options = SimpleFileOptions::DEFAULT
            .compression_method(if is_packed {
                CompressionMethod::Stored
            } else {
                CompressionMethod::Deflated
            })
            .system(zip::System::Unix)
            .unix_permissions(if is_program { 0o755 } else { 0o644 })
            .large_file(size >= 1 << 31);
        self.0.start_file(path, options)?;
        io::copy(&mut from, &mut self.0).map(drop)
    }

    pub fn finish(self) -> io::Result<W> {
        Ok(self.0.finish()?)
    }
}

/// Whether it is the archive of a whole exported game.
pub fn is_export_archive(path: &Path) -> bool {
    let archive = File::open(path).ok().and_then(|own| ZipArchive::new(BufReader::new(own)).ok());
    archive.is_some_and(|own| own.file_names().flatten().any(|name| paths::file_name(&name) == PACK_FILE))
}
