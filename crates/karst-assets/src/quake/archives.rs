//! The files that a map can use: loose ones beside it, and those in archives. Nothing is unpacked to disk.

use std::collections::BTreeMap;
use std::io::Read;

use karst_core::{Error, Result};
use zip::ZipArchive;

use crate::builder::Builder;
use crate::files::{Stream, as_cause, paths};
use crate::text::excerpt;
use crate::{Files, limits};

pub struct Shelf<'a> {
    files: &'a Files,
    /// The one that holds `maps` and `textures`.
    folder: &'a str,
    archives: Vec<(String, ZipArchive<Stream>)>,
    /// By lowercase name: the last archive that has it, and its number there.
    entries: BTreeMap<String, (usize, usize)>,
    unpacked: limits::Budget,
}

impl<'a> Shelf<'a> {
    /// Also returns the map's bytes.
    pub fn open(
        files: &'a Files,
        path: &'a str,
        map: Option<&str>,
        builder: &mut Builder,
    ) -> Result<(Self, Vec<u8>)> {
        let (own, is_archive) = (paths::folder_of(path), paths::extension(path) == "pk3");
        let folder = if paths::file_name(own).eq_ignore_ascii_case("maps") && !is_archive {
            paths::folder_of(own)
        } else {
            own
        };
        let unpacked = limits::Budget::new(limits::UNPACKED_BYTES);
        let mut shelf = Self { files, folder, archives: Vec::new(), entries: BTreeMap::new(), unpacked };
        let bytes = match map {
            _ if is_archive => shelf.add(path).and_then(|()| shelf.map(map))?,
            None => files.read(path, limits::MAP_FILE_BYTES)?,
            Some(_) => {
                return Err(
                    Error::new("this is one map, not an archive of them").remedy("leave out the map's name")
                );
            }
        };
        (shelf.archives, shelf.entries) = Default::default();
        let mut beside: Vec<String> = [folder, own]
            .into_iter()
            .flat_map(|folder| files.names_in(folder))
            .filter(|path| paths::extension(path) == "pk3")
            .collect();
        beside.sort_by_key(|path| path.to_lowercase());
        beside.dedup();
        for path in beside.iter().take(limits::ARCHIVES) {
            if let Err(error) = shelf.add(path) {
                builder.warn(as_cause(error.in_file(files.display(path))));
            }
        }
        Ok((shelf, bytes))
    }

    fn add(&mut self, path: &str) -> Result<()> {
        let archive = ZipArchive::new(self.files.open(path)?).map_err(damaged)?;
        limits::ARCHIVE_ENTRIES.check(archive.len())?;
        for index in 0..archive.len() {
            let Some(Ok(name)) = archive.name_for_index(index) else { continue };
            let name = name.to_lowercase().replace('\\', "/");
            // Names are only ever keys, but one that points out of its archive is no file of this game's.
            if !paths::is_absolute(&name) && !name.split('/').any(|part| part == "..") {
                self.entries.insert(name, (self.archives.len(), index));
            }
        }
        self.archives.push((path.to_owned(), archive));
        Ok(())
    }

    fn map(&mut self, wanted: Option<&str>) -> Result<Vec<u8>> {
        let stem = |path: &str| paths::file_name(path).trim_end_matches(".bsp").to_owned();
        let maps: BTreeMap<String, String> = self
            .entries
            .keys()
            .filter(|path| path.ends_with(".bsp"))
            .map(|path| (stem(path), path.clone()))
            .collect();
        let path = match wanted.map(|name| stem(&name.to_lowercase())) {
            _ if maps.is_empty() => {
                return Err(
                    Error::new("this archive has no map").remedy("name the one that has `maps/NAME.bsp`")
                );
            }
            Some(name) => maps
                .get(&name)
                .ok_or_else(|| Error::unknown("map", &excerpt(&name), maps.keys().map(String::as_str)))?,
            None if maps.len() == 1 => maps.values().next().expect("there is one"),
            None => {
                let names: Vec<String> = maps.keys().take(100).map(|name| excerpt(name)).collect();
                let error = Error::new(format!("this archive has {} maps", maps.len()));
                return Err(error.remedy(format!(
                    "choose one with `--map NAME`, or `#NAME` in a script: {}",
                    names.join(", ")
                )));
            }
        };
        self.unpack(self.entries[path], limits::MAP_FILE_BYTES)
            .map_err(|error| error.within(format_args!("`{}`", excerpt(path))))
    }

    fn unpack(&mut self, (archive, index): (usize, usize), most_bytes: u64) -> Result<Vec<u8>> {
        let entry = self.archives[archive].1.by_index(index).map_err(damaged)?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        if size > most_bytes {
            return Err(Error::new(format!("over the limit of {most_bytes} bytes once unpacked"))
                .remedy("make it smaller"));
        }
        self.unpacked.spend(size as usize)?;
        entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 == size {
            Ok(bytes)
        } else {
            Err(damaged("an entry is not of the size that it claims"))
        }
    }

    /// `None` if there is no such file.
    pub fn read(&mut self, name: &str, most_bytes: u64) -> Option<Result<Vec<u8>>> {
        let name = name.trim_start_matches(['/', '\\']).to_lowercase().replace('\\', "/");
        let loose = paths::join(self.folder, &name);
        if !name.split('/').any(|part| part == "..") && self.files.exists(&loose) {
            return Some(self.files.read(&loose, most_bytes).map_err(as_cause));
        }
        let entry = *self.entries.get(&name)?;
        let place = format!("`{}` in `{}`", excerpt(&name), self.files.display(&self.archives[entry.0].0));
        Some(self.unpack(entry, most_bytes).map_err(|error| error.within(place)))
    }

    /// Those in later archives come later.
    pub fn shader_scripts(&self) -> Vec<String> {
        let mut packed: Vec<_> =
            self.entries.iter().filter(|(name, _)| name.starts_with("scripts/")).collect();
        packed.sort_by_key(|(_, (archive, _))| *archive);
        let loose = self
            .files
            .names_in(&paths::join(self.folder, "scripts"))
            .into_iter()
            .map(|path| format!("scripts/{}", paths::file_name(&path)));
        packed
            .into_iter()
            .map(|(name, _)| name.clone())
            .chain(loose)
            .filter(|name| name.ends_with(".shader"))
            .collect()
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the archive is damaged: {}", excerpt(&cause.to_string())))
        .remedy("download or pack it again")
}
