//! The container of a save or a profile: an SQLite database of named, compressed, checksummed parts.

use std::io::Read;
use std::path::{Path, PathBuf};

use karst_core::{Error, Result};
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, MAIN_DB, OpenFlags};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::output::{previous, write_file};

const FORMAT: u32 = 1;
const APPLICATION_ID: [u8; 4] = *b"Krst";
/// Of one part, unpacked.
const MAX_BYTES: usize = 1_000_000_000;
const TABLE: &str = "CREATE TABLE parts (name TEXT PRIMARY KEY, size INTEGER, checksum INTEGER, data BLOB)";

/// With the names of fields, so that a later Karst can add more.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("a snapshot is plain data")
}

/// The file appears whole or not at all, and the one that it replaces is kept.
pub fn write(path: &Path, parts: &[(&str, &[u8])]) -> Result<()> {
    let build = || -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let mut database = Connection::open_in_memory()?;
        let id = u32::from_be_bytes(APPLICATION_ID);
        database.execute_batch(&format!(
            "PRAGMA application_id = {id}; PRAGMA user_version = {FORMAT}; {TABLE}"
        ))?;
        for (name, bytes) in parts {
            if bytes.len() > MAX_BYTES {
                return Err(format!("its {name} is over {MAX_BYTES} bytes").into());
            }
            let row = (name, bytes.len() as i64, xxh3_64(bytes) as i64, zstd::bulk::compress(bytes, 3)?);
            database.execute("INSERT INTO parts VALUES (?1, ?2, ?3, ?4)", row)?;
        }
        Ok(database.serialize(MAIN_DB)?.to_vec())
    };
    let bytes =
        build().map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(path.display()))?;
    if path.is_file() {
        crate::output::keep_as(path, &previous(path))?;
    }
    write_file(path, &bytes)
}

pub struct Reader {
    database: Connection,
    path: PathBuf,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        // SQLite sees only a file that is Karst's, since it would leave files of its own beside some others.
        let mut header = [0; 100];
        let refused = |cause: String, remedy| Err(Error::new(cause).in_file(path.display()).remedy(remedy));
        match path.is_file().then(|| std::fs::File::open(path)) {
            Some(Ok(mut file)) => _ = file.read_exact(&mut header),
            Some(Err(error)) => return refused(format!("cannot be read: {error}"), "check its permissions"),
            None => return refused("this is not a file".to_owned(), "name a file"),
        }
        if !header.starts_with(b"SQLite format 3\0")
            || header[68..72] != APPLICATION_ID
            || header[18..20] != [1, 1]
        {
            return Err(damaged(path, "it does not begin as a Karst save does"));
        }
        match u32::from_be_bytes([header[60], header[61], header[62], header[63]]) {
            FORMAT => {}
            0 => return Err(damaged(path, "it has no format")),
            newer => {
                return refused(
                    format!("it has format {newer}, and this Karst reads {FORMAT}"),
                    "use a newer Karst",
                );
            }
        }
        let open = || {
            let database = Connection::open_with_flags(
                std::path::absolute(path).unwrap_or(path.to_owned()),
                OpenFlags::SQLITE_OPEN_READ_ONLY,
            )?;
            database.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
            database.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
            database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
            database.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_BYTES as i32)?;
            rusqlite::Result::<_>::Ok(database)
        };
        Ok(Self { database: open().map_err(|error| damaged(path, error))?, path: path.to_owned() })
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let query = "SELECT size, checksum, data FROM parts WHERE name = ?1";
        let row = self.database.query_row(query, [name], |row| <(i64, i64, Vec<u8>)>::try_from(row));
        let (size, checksum, packed) = row.map_err(|error| damaged(&self.path, error))?;
        let unpacked = usize::try_from(size)
            .ok()
            .filter(|size| *size <= MAX_BYTES)
            .and_then(|size| zstd::bulk::decompress(&packed, size).ok());
        unpacked
            .filter(|bytes| xxh3_64(bytes) as i64 == checksum)
            .ok_or_else(|| damaged(&self.path, format!("its {name} fails its checksum")))
    }

    pub fn part<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let bytes = self.bytes(name)?;
        let mut decoder = rmp_serde::Deserializer::from_read_ref(&bytes);
        decoder.set_max_depth(64);
        T::deserialize(&mut decoder).map_err(|error| damaged(&self.path, format!("its {name}: {error}")))
    }
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    let remedy = match previous(path) {
        before if before.is_file() => format!(
            "copy {} over it, which is the one before, or move it away to start anew",
            before.display()
        ),
        _ => "restore it from a backup, or move it away to start anew".to_owned(),
    };
    Error::new(format!("this is damaged, or not a save: {cause}")).in_file(path.display()).remedy(remedy)
}
