//! Reads a world or a save: an SQLite database of named parts and of tiles, each compressed and checksummed.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use karst_core::{Error, Result};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::header::Header;
use super::{Tile, TileKey, locked};

pub const DAMAGED: &str = "the file is damaged: ";
/// Small pages waste less beside tiles of 2 kB.
pub const PAGE_BYTES: usize = 1_024;
pub const FORMAT: u32 = 1;
pub const APPLICATION_ID: [u8; 4] = *b"Krst";
/// Of one part, unpacked.
pub const MAX_PART_BYTES: usize = 1_000_000_000;

pub struct WorldFile {
    pub(super) database: Mutex<Connection>,
    pub path: PathBuf,
    /// After the connection, so that it is dropped after it.
    _header: Header,
}

/// The save before the last.
pub fn previous_path(path: &Path) -> PathBuf {
    path.with_added_extension("previous")
}

/// What SQLite keeps beside a file during a write.
pub fn journal_path(path: &Path) -> PathBuf {
    let mut name = path.canonicalize().unwrap_or_else(|_| path.to_owned()).into_os_string();
    name.push("-journal");
    name.into()
}

/// Never creates the file. One that may only be read is opened so.
pub fn connect(path: &Path) -> rusqlite::Result<Connection> {
    #[cfg(windows)]
    super::sharing::allow_renaming();
    let database = Connection::open_with_flags(
        std::path::absolute(path).unwrap_or(path.to_owned()),
        OpenFlags::SQLITE_OPEN_READ_WRITE,
    )?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    for trust in [
        DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA,
        DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW,
        DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER,
    ] {
        database.set_db_config(trust, false)?;
    }
    database.busy_timeout(Duration::from_secs(600))?;
    // On macOS a plain sync stops at the drive's cache.
    database
        .execute_batch("PRAGMA fullfsync = ON; PRAGMA cell_size_check = ON; PRAGMA synchronous = EXTRA")?;
    Ok(database)
}

/// SQLite sees only a file that is Karst's and of this format, since it would change some.
fn checked_header(path: &Path) -> Result<Header> {
    let refused = |cause: String, remedy| Err(Error::new(cause).in_file(path.display()).remedy(remedy));
    let header = match path.is_file().then(|| Header::read(path)) {
        Some(Ok(header)) => header,
        Some(Err(error)) => return refused(format!("cannot be read: {error}"), "check its permissions"),
        None => return refused("there is no such file".to_owned(), "name a world or a save"),
    };
    let bytes = header.bytes;
    if !bytes.starts_with(b"SQLite format 3\0") || bytes[68..72] != APPLICATION_ID || bytes[18..20] != [1, 1]
    {
        return Err(damaged(path, "it does not begin as a Karst world or save does"));
    }
    match u32::from_be_bytes([bytes[60], bytes[61], bytes[62], bytes[63]]) {
        FORMAT => Ok(header),
        0 => Err(damaged(path, "it has no format")),
        newer => {
            refused(format!("it has format {newer}, and this Karst reads {FORMAT}"), "use a newer Karst")
        }
    }
}

impl WorldFile {
    pub fn open(path: &Path) -> Result<Self> {
        let header = checked_header(path)?;
        Ok(Self {
            database: Mutex::new(connect(path).map_err(|error| damaged(path, error))?),
            path: path.to_owned(),
            _header: header,
        })
    }

    pub fn has_part(&self, name: &str) -> Result<bool> {
        Ok(self.part::<super::writer::Stamp>("stamp")?.parts.iter().any(|part| part == name))
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let query = "SELECT size, checksum, data FROM parts WHERE name = ?1";
        let row = locked(&self.database).query_row(query, [name], |row| <(i64, i64, Vec<u8>)>::try_from(row));
        let (size, checksum, packed) =
            row.map_err(|error| self.unreadable(&format!("its part `{name}`"), &error))?;
        let unpacked = usize::try_from(size)
            .ok()
            .filter(|size| *size <= MAX_PART_BYTES)
            .and_then(|size| zstd::bulk::decompress(&packed, size).ok());
        unpacked
            .filter(|bytes| xxh3_64(bytes) as i64 == checksum)
            .ok_or_else(|| damaged(&self.path, format!("its part `{name}` fails its checksum")))
    }

    pub fn part<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let bytes = self.bytes(name)?;
        let mut decoder = rmp_serde::Deserializer::from_read_ref(&bytes);
        decoder.set_max_depth(64);
        T::deserialize(&mut decoder)
            .map_err(|error| damaged(&self.path, format!("its part `{name}`: {error}")))
    }

    pub(super) fn packed(&self, key @ TileKey { level, x, z, .. }: TileKey) -> Result<Vec<u8>> {
        let database = locked(&self.database);
        let query = database
            .prepare_cached("SELECT data FROM tiles WHERE map = ?1 AND level = ?2 AND x = ?3 AND z = ?4");
        query
            .and_then(|mut query| query.query_row((key.shelf(), level, x, z), |row| row.get(0)))
            .map_err(|error| self.unreadable(&key.to_string(), &error))
    }

    /// For one that should be there.
    pub(super) fn tile(&self, key: TileKey) -> Result<Tile> {
        Tile::unpack(key, &self.packed(key)?)
            .ok_or_else(|| damaged(&self.path, format!("{key} fails its checksum")))
    }

    fn unreadable(&self, what: &str, error: &rusqlite::Error) -> Error {
        match error {
            rusqlite::Error::QueryReturnedNoRows => damaged(&self.path, format!("{what} is missing")),
            _ if matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen)) => {
                Error::new(format!("a save that was cut short cannot be undone: {error}"))
                    .in_file(self.path.display())
                    .remedy("make the file and its folder writable")
            }
            _ => damaged(&self.path, format!("{what} cannot be read: {error}")),
        }
    }
}

pub fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    let otherwise = match previous_path(path) {
        before if before.is_file() => format!("go back to {}", before.display()),
        _ => "restore it from a backup".to_owned(),
    };
    Error::new(format!("{DAMAGED}{cause}"))
        .in_file(path.display())
        .remedy(format!("run `karst world check --repair` on it, or {otherwise}"))
}

/// The right to write a file. The system takes it back however the process ends.
pub struct Lock(Option<(File, PathBuf)>);

impl Lock {
    /// In a folder that cannot be written it holds nothing, since nobody can write there.
    pub fn take(path: &Path) -> Result<Self> {
        let beside = path.canonicalize().unwrap_or_else(|_| path.to_owned()).with_added_extension("lock");
        loop {
            // Windows cannot lock a file that is open only for appending.
            let Ok(file) = File::options().create(true).read(true).append(true).open(&beside) else {
                return Ok(Self(None));
            };
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(Error::new("it is in use by another Karst")
                    .in_file(path.display())
                    .remedy("close that one, or use another file"));
            }
            // Its last holder may have removed it just then.
            let own = file.try_clone().and_then(same_file::Handle::from_file).ok();
            if own.is_none() || own == same_file::Handle::from_path(&beside).ok() {
                return Ok(Self(Some((file, beside))));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.0.iter().for_each(|(_, path)| _ = std::fs::remove_file(path));
    }
}
