//! Writes a world or a save, all or nothing, and only what has changed since the last time.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use karst_core::{Error, Result};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::file::{
    APPLICATION_ID, FORMAT, MAX_PART_BYTES, PAGE_BYTES, connect, damaged, journal_path, previous_path,
};
use super::header::Header;
use super::{Layer, TileKey, WorldFile};

const TABLES: &str = "CREATE TABLE parts (name TEXT PRIMARY KEY, size INTEGER, checksum INTEGER, data BLOB);
    CREATE TABLE tiles (map INTEGER, level INTEGER, x INTEGER, z INTEGER, data BLOB, PRIMARY KEY (map, level, x, z))";

/// SQLite shuts readers out from when a write first overflows its cache, and otherwise only while it commits.
const WRITE_CACHE_KIB: u32 = 64 * 1_024;

/// By name.
pub type Parts = Vec<(String, Vec<u8>)>;
type Failure = Box<dyn std::error::Error>;

/// With the names of fields, so that a later Karst can add more.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("it is plain data")
}

/// Tells one write from every other.
#[derive(Serialize, Deserialize)]
pub(super) struct Stamp {
    pub id: u64,
    /// The write that it followed in place, or 0. The part `changed` lists the tiles that differ from that one's.
    pub follows: u64,
    pub parts: Vec<String>,
}

pub struct Writer {
    path: PathBuf,
    keeps_previous: bool,
    /// The stamp of the file as it was last seen, if there was one.
    seen: Option<u64>,
    /// What it holds, if that is known.
    held: Option<Layer>,
}

fn stamp_of(path: &Path) -> Result<Stamp> {
    WorldFile::open(path)?.part("stamp")
}

impl Writer {
    pub fn new(path: &Path, keeps_previous: bool) -> Self {
        Self {
            path: path.to_owned(),
            keeps_previous,
            seen: stamp_of(path).ok().map(|stamp| stamp.id),
            held: None,
        }
    }

    /// For the layer that has just been read from its file.
    pub fn holding(self, layer: &Layer) -> Self {
        Self { held: Some(layer.clone()), ..self }
    }

    /// On an error the file is as it was.
    pub fn write(&mut self, parts: &Parts, layer: &Layer) -> Result<()> {
        layer.check()?;
        let found = stamp_of(&self.path).ok();
        let is_there = self.path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        if is_there && found.as_ref().map(|stamp| stamp.id) != self.seen {
            let aside = self.path.with_added_extension("conflict");
            let remedy = Writer::new(&aside, false)
                .write(parts, layer)
                .map_or("move it away, and save again".to_owned(), |()| {
                    format!("this game is in {} instead", aside.display())
                });
            return Err(Error::new("it was replaced while it was open, so it is left alone")
                .in_file(self.path.display())
                .remedy(remedy));
        }
        let changed =
            self.held.as_ref().filter(|_| found.is_some()).and_then(|held| layer.changes_since(held));
        let follows = self.seen.filter(|_| changed.is_some()).unwrap_or(0);
        let stamp = Stamp {
            id: RandomState::new().hash_one(std::time::SystemTime::now()) | 1,
            follows,
            parts: parts.iter().map(|(name, _)| name.clone()).collect(),
        };
        let write = || -> Result<(), Failure> {
            if is_there && self.path.metadata()?.permissions().readonly() {
                return Err("it is read-only".into());
            }
            match &found {
                Some(found) if self.keeps_previous => catch_up(&self.path, found)?,
                // What this Karst cannot read may still be someone's only copy.
                None if is_there => copy_whole(&self.path, &self.path.with_added_extension("unreadable"))?,
                _ => {}
            }
            let fill =
                |database: &Connection, keys: &mut dyn Iterator<Item = TileKey>| -> Result<(), Failure> {
                    let own = [
                        ("stamp", encode(&stamp)),
                        ("summary", encode(&layer.summary)),
                        ("changed", encode(&changed)),
                    ];
                    put_parts(
                        database,
                        own.iter()
                            .map(|(name, bytes)| (*name, &**bytes))
                            .chain(parts.iter().map(|(name, bytes)| (&**name, &**bytes))),
                    )?;
                    put_tiles(database, keys, |key| layer.packed(key))?;
                    Ok(layer.check()?)
                };
            match &changed {
                Some(changed) => {
                    in_place(&self.path, |database| fill(database, &mut changed.iter().copied()))
                }
                None => replace(&self.path, |fresh| {
                    let database = create(fresh)?;
                    fill(&database, &mut layer.keys())?;
                    Ok(database.execute_batch("COMMIT")?)
                }),
            }
        };
        write().map_err(|error| unwritable(&self.path, error))?;
        (self.seen, self.held) = (Some(stamp.id), Some(layer.clone()));
        Ok(())
    }

    /// Copies a file that nothing is writing.
    pub fn copy(from: &Path, to: &Path) -> Result<()> {
        copy_whole(from, to).map_err(|error| unwritable(to, error))
    }
}

/// An empty file, in a transaction. Nothing sees it until it is whole, so it needs no journal.
pub(super) fn create(path: &Path) -> rusqlite::Result<Connection> {
    #[cfg(windows)]
    super::sharing::allow_renaming();
    let (database, id) = (Connection::open(path)?, u32::from_be_bytes(APPLICATION_ID));
    database.execute_batch(&format!(
        "PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"
    ))?;
    database.execute_batch(&format!(
        "BEGIN; PRAGMA application_id = {id}; PRAGMA user_version = {FORMAT}; {TABLES}"
    ))?;
    Ok(database)
}

pub(super) fn unwritable(path: &Path, error: Failure) -> Error {
    if error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code)
        == Some(rusqlite::ErrorCode::DatabaseCorrupt)
    {
        return damaged(path, format!("it cannot be written: {error}"));
    }
    error.downcast::<Error>().map_or_else(
        |error| {
            Error::new(format!("cannot be written: {error}"))
                .in_file(path.display())
                .remedy("it is as it was; make room or allow writing, and save again")
        },
        |error| *error,
    )
}

/// Makes the previous file what this one is now. It is usually one write behind, and then needs only that.
fn catch_up(path: &Path, stamp: &Stamp) -> Result<(), Failure> {
    let (previous, file) = (previous_path(path), WorldFile::open(path)?);
    let by_changes = || {
        let parts = ["stamp", "summary", "changed"]
            .into_iter()
            .chain(stamp.parts.iter().map(String::as_str))
            .map(|name| Ok((name, file.bytes(name)?)));
        let (parts, layer) = (parts.collect::<Result<Vec<_>>>()?, Layer::open(WorldFile::open(path)?)?);
        in_place(&previous, |database| {
            put_parts(database, parts.iter().map(|(name, bytes)| (*name, &**bytes)))?;
            put_tiles(database, &mut file.part::<Vec<TileKey>>("changed")?.into_iter(), |key| {
                layer.packed(key)
            })
        })
    };
    match stamp_of(&previous).map(|stamp| stamp.id) {
        Ok(id) if id == stamp.id => Ok(()),
        Ok(id) if id == stamp.follows && by_changes().is_ok() => Ok(()),
        _ => copy_whole(path, &previous),
    }
}

fn copy_whole(from: &Path, to: &Path) -> Result<(), Failure> {
    replace(to, |fresh| {
        Ok(std::io::copy(&mut std::fs::File::open(from)?, &mut std::fs::File::create(fresh)?).map(drop)?)
    })
}

fn in_place(path: &Path, fill: impl FnOnce(&Connection) -> Result<(), Failure>) -> Result<(), Failure> {
    let _keeps_locks = Header::read(path)?;
    let mut database = connect(path)?;
    database.execute_batch(&format!("PRAGMA cache_size = -{WRITE_CACHE_KIB}"))?;
    let transaction = database.transaction()?;
    fill(&transaction)?;
    Ok(transaction.commit()?)
}

/// Makes a file beside its place, and moves it there once it is safe on disk.
pub(super) fn replace(path: &Path, make: impl FnOnce(&Path) -> Result<(), Failure>) -> Result<(), Failure> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // Under a fixed name, so that a write which was killed leaves nothing for long.
    let (folder, fresh) = (path.parent().ok_or("it has no folder")?, path.with_added_extension("new"));
    std::fs::create_dir_all(folder)?;
    _ = std::fs::remove_file(&fresh);
    let outcome = make(&fresh).and_then(|()| {
        std::fs::File::options().write(true).open(&fresh)?.sync_all()?;
        // SQLite would play the journal of a file that has gone into this one.
        _ = std::fs::remove_file(journal_path(&path));
        Ok(std::fs::rename(&fresh, &path)?)
    });
    _ = std::fs::remove_file(&fresh);
    // The new name is safe only once its folder is. Not every system can sync one.
    outcome.inspect(|()| _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all()))
}

fn put_parts<'a>(
    database: &Connection,
    parts: impl Iterator<Item = (&'a str, &'a [u8])>,
) -> Result<(), Failure> {
    database.execute("DELETE FROM parts", ())?;
    for (name, bytes) in parts {
        if bytes.len() > MAX_PART_BYTES {
            return Err(format!("its part `{name}` is over {MAX_PART_BYTES} bytes").into());
        }
        database.execute(
            "INSERT INTO parts VALUES (?1, ?2, ?3, ?4)",
            (name, bytes.len() as i64, xxh3_64(bytes) as i64, zstd::bulk::compress(bytes, 3)?),
        )?;
    }
    Ok(())
}

fn put_tiles(
    database: &Connection,
    keys: &mut dyn Iterator<Item = TileKey>,
    packed: impl Fn(TileKey) -> Result<Option<Vec<u8>>>,
) -> Result<(), Failure> {
    let mut put = database.prepare("INSERT OR REPLACE INTO tiles VALUES (?1, ?2, ?3, ?4, ?5)")?;
    let mut remove =
        database.prepare("DELETE FROM tiles WHERE map = ?1 AND level = ?2 AND x = ?3 AND z = ?4")?;
    for key @ TileKey { level, x, z, .. } in keys {
        let map = key.shelf();
        packed(key)?.map_or_else(
            || remove.execute((map, level, x, z)),
            |bytes| put.execute((map, level, x, z, bytes)),
        )?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_can_be_read_while_a_large_write_is_under_way() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save");
        Writer::new(&path, false).write(&Vec::new(), &Layer::default()).unwrap();
        let reader = connect(&path).unwrap();
        reader.busy_timeout(std::time::Duration::ZERO).unwrap();
        let fill = |database: &Connection| -> Result<(), Failure> {
            put_tiles(database, &mut (0..4_000).map(|x| TileKey::chunk(0, x, 0)), |_| {
                Ok(Some(vec![7; 2_000]))
            })?;
            assert_eq!(reader.query_row("SELECT count(*) FROM tiles", (), |row| row.get::<_, i64>(0))?, 0);
            Ok(())
        };
        in_place(&path, fill).unwrap();
    }
}
