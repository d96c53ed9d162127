//! Checks, repairs and compacts a world or a save.

use std::collections::BTreeSet;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use karst_core::{Error, Result};

use super::file::{DAMAGED, PAGE_BYTES, damaged, previous_path};
use super::writer::{Stamp, replace, unwritable};
use super::{Layer, Lock, Parts, Summary, Tile, TileKey, WorldFile, Writer, locked};

/// The part of a save that can be made again from the rest.
const DISPENSABLE: &str = "physics";

/// Past rows that cannot be read, the stride doubles after this many tries.
const STEADY_TRIES: u32 = 64;

#[derive(Default)]
pub struct Findings {
    pub sound_chunks: u64,
    pub faults: Vec<String>,
    /// Tiles that should be there, and cannot be read.
    lost: Vec<TileKey>,
    follows: Option<u64>,
}

/// SQLite refuses all of a file whose first page is damaged, or which is shorter than it says. That
/// page is much the same in every file, so such a one is read from a copy with a new one and its end filled in.
fn open_whole(path: &Path, findings: &mut Findings) -> Result<(WorldFile, Option<tempfile::TempPath>)> {
    const PAGE_COUNT: std::ops::Range<usize> = 28..32;
    let opened = WorldFile::open(path).and_then(|file| {
        let query = "SELECT (SELECT count(data) + count(size) + count(checksum) FROM parts WHERE name = ''), (SELECT count(data) FROM tiles WHERE map = 0 AND level = 99 AND x = 0 AND z = 0)";
        let outcome = locked(&file.database).query_row(query, (), |_| Ok(()));
        outcome.map(|()| file).map_err(|error| damaged(path, error))
    });
    let error = match opened {
        Ok(file) => return Ok((file, None)),
        Err(error) if !error.cause.starts_with(DAMAGED) => return Err(error),
        Err(error) => error,
    };
    let mut mended = || -> Result<_, Box<dyn std::error::Error>> {
        let (mut copy, mut own, mut sound) =
            (tempfile::NamedTempFile::new()?, [0; PAGE_BYTES], [0; PAGE_BYTES]);
        super::writer::create(copy.path())?.execute_batch("COMMIT")?;
        copy.read_exact(&mut sound)
            .and_then(|()| std::fs::File::open(path)?.read_exact(&mut own))
            .and_then(|()| copy.rewind())?;
        if own.iter().zip(sound).filter(|(own, sound)| *sound != 0 && **own == *sound).count() < 200 {
            return Err("it is some other file".into());
        }
        let size = std::io::copy(&mut std::fs::File::open(path)?, &mut copy)?;
        let wanted = PAGE_BYTES as u64 * u64::from(u32::from_be_bytes(own[PAGE_COUNT].try_into()?));
        findings.faults.push(if size < wanted {
            format!("it has {size} of its {wanted} bytes")
        } else {
            fault(error.clone())
        });
        let pages = wanted.max(size).div_ceil(PAGE_BYTES as u64).min(u64::from(u32::MAX) - 2);
        sound[PAGE_COUNT].copy_from_slice(&(pages as u32).to_be_bytes());
        copy.rewind()
            .and_then(|()| copy.write_all(&sound))
            .and_then(|()| copy.as_file().set_len(pages * PAGE_BYTES as u64))?;
        Ok((WorldFile::open(copy.path())?, Some(copy.into_temp_path())))
    };
    mended().map_err(|_| {
        error.clone().remedy("nothing in it can be read; go back to its `.previous` file, or to a backup")
    })
}

fn fault(error: Error) -> String {
    error.cause.trim_start_matches(DAMAGED).to_owned()
}

fn read_parts(file: &WorldFile) -> Result<Parts> {
    file.part::<Stamp>("stamp")?
        .parts
        .into_iter()
        .map(|name| file.bytes(&name).map(|bytes| (name, bytes)))
        .collect()
}

/// Goes through the index from `keys` down. Returns the chunks that it met.
fn walk(
    file: &WorldFile,
    mut keys: Vec<TileKey>,
    findings: &mut Findings,
    each: &mut dyn FnMut(TileKey, Tile),
) -> BTreeSet<TileKey> {
    let mut met = BTreeSet::new();
    while let Some(key) = keys.pop() {
        met.extend((key.level == 0).then_some(key));
        match file.tile(key) {
            Ok(tile) if key.level == 0 => each(key, tile),
            Ok(tile) => keys.extend(key.children(tile.children)),
            Err(error) => {
                findings.faults.push(fault(error));
                findings.lost.push(key);
            }
        }
    }
    met
}

fn survey(path: &Path, each: &mut dyn FnMut(TileKey, Tile)) -> Result<(Findings, Option<Parts>)> {
    let mut findings = Findings::default();
    let (file, _copy) = open_whole(path, &mut findings)?;
    let stamp = file.part::<Stamp>("stamp").map_err(|error| findings.faults.push(fault(error))).ok();
    findings.follows = stamp.as_ref().map(|stamp| stamp.follows);
    let listed = || {
        let database = locked(&file.database);
        let mut query =
            database.prepare("SELECT name FROM parts WHERE name NOT IN ('stamp', 'summary', 'changed')")?;
        query.query_map((), |row| row.get(0))?.collect::<rusqlite::Result<Vec<String>>>()
    };
    let mut read = |name: String| {
        let bytes = file.bytes(&name).map_err(|error| findings.faults.push(fault(error))).ok();
        bytes.or((name == DISPENSABLE).then(Vec::new)).map(|bytes| (name, bytes))
    };
    let parts = stamp
        .map(|stamp| stamp.parts)
        .or_else(|| listed().ok())
        .and_then(|names| names.into_iter().map(&mut read).collect());
    let summary = file
        .bytes("changed")
        .and(file.part::<Summary>("summary"))
        .map_err(|error| findings.faults.push(fault(error)))
        .ok();
    let (mut chunks, mut digest) = (0, 0u64);
    let mut count = |key: TileKey, tile: Tile| {
        (chunks, digest) = (chunks + 1, digest.wrapping_add(tile.checksum(key)));
        each(key, tile);
    };
    let mut met = walk(
        &file,
        summary.iter().flat_map(|summary| &summary.roots).copied().collect(),
        &mut findings,
        &mut count,
    );

    // A chunk whose index is lost may still be in the table, whose rows can be reached one by one even if some cannot.
    let database = locked(&file.database);
    let query = "SELECT rowid, map, level, x, z, data FROM tiles NOT INDEXED WHERE rowid >= ?1 ORDER BY rowid LIMIT 1";
    let (mut next, mut failures) = (0, 0);
    while !findings.faults.is_empty() && failures < 40 * STEADY_TRIES {
        match database.prepare_cached(query).and_then(|mut query| {
            query.query_row([next], |row| <(i64, i64, u8, i32, i32, Vec<u8>)>::try_from(row))
        }) {
            Ok((row, map, level, x, z, bytes)) if row >= next && row < i64::MAX => {
                let key = TileKey { map: map as u32, level, x, y: (map >> 32) as i32, z };
                let is_wanted = level == 0 && (!met.contains(&key) || findings.lost.contains(&key));
                if let Some(tile) = is_wanted.then(|| Tile::unpack(key, &bytes)).flatten() {
                    met.insert(key);
                    findings.lost.retain(|lost| *lost != key);
                    count(key, tile);
                }
                (next, failures) = (row + 1, 0);
            }
            Err(rusqlite::Error::QueryReturnedNoRows) => break,
            _ => (next, failures) = (next.saturating_add(1 << (failures / STEADY_TRIES)), failures + 1),
        }
    }
    let verdict = database
        .query_row("PRAGMA quick_check(1)", (), |row| row.get::<_, String>(0))
        .unwrap_or_else(|error| error.to_string());
    findings.faults.extend((verdict != "ok").then(|| format!("SQLite says: {}", verdict.replace('\n', " "))));
    if findings.faults.is_empty()
        && summary.is_some_and(|summary| (summary.chunks, summary.digest) != (chunks, digest))
    {
        findings.faults.push("its chunks are not those that were saved".to_owned());
    }
    findings.faults.dedup();
    Ok((Findings { sound_chunks: chunks, ..findings }, parts))
}

/// Reads every part and every tile.
pub fn check(path: &Path) -> Result<Findings> {
    survey(path, &mut |_, _| {}).map(|(findings, _)| findings)
}

/// Writes the file anew from all that is sound, and takes what is not from the previous save if that has it.
/// Returns where the damaged file is kept, and what else was done.
pub fn repair(path: &Path) -> Result<(PathBuf, Vec<String>)> {
    let (_lock, mut layer, mut notes) = (Lock::take(path)?, Layer::default(), Vec::new());
    let (findings, parts) = survey(path, &mut |key, tile| layer.put(key, Some(tile)))?;
    // One from before a new game or a new import has other ground.
    let is_forebear = |previous: &WorldFile| {
        findings
            .follows
            .is_none_or(|follows| previous.part::<Stamp>("stamp").is_ok_and(|stamp| stamp.id == follows))
    };
    let previous = WorldFile::open(&previous_path(path)).ok().filter(is_forebear);
    for lost in findings.lost {
        let before = layer.summary.chunks;
        let mut restore = |key, tile| {
            if layer.get(key).is_none() {
                layer.put(key, Some(tile));
            }
        };
        previous
            .iter()
            .for_each(|previous| drop(walk(previous, vec![lost], &mut Findings::default(), &mut restore)));
        match layer.summary.chunks - before {
            0 if lost.level > 0 => {}
            0 => notes.push(format!("{lost} is lost, and is now as the layer below has it")),
            _ => notes.push(format!("{lost} is taken from the previous save")),
        }
    }
    let from_previous = || {
        previous
            .as_ref()
            .and_then(|previous| read_parts(previous).ok())
            .inspect(|_| notes.push("all but the ground is taken from the previous save".to_owned()))
    };
    let parts = parts.or_else(from_previous).unwrap_or_else(|| {
        notes.push("all but the edited chunks is lost, so no game can continue from this file".to_owned());
        Parts::new()
    });
    let backup = (1..)
        .map(|number| path.with_added_extension(format!("damaged-{number}")))
        .find(|backup| !backup.exists())
        .unwrap_or_default();
    Writer::copy(path, &backup)?;
    replace(path, |fresh| Ok(Writer::new(fresh, false).write(&parts, &layer)?))
        .map_err(|error| unwritable(path, error))?;
    Ok((backup, notes))
}

/// Gives back the room that removed and shrunken chunks have left. A damaged file is refused.
pub fn compact(path: &Path) -> Result<()> {
    let (_lock, file) = (Lock::take(path)?, WorldFile::open(path)?);
    let (parts, layer) = (read_parts(&file)?, Layer::open(file)?);
    replace(path, move |fresh| Ok(Writer::new(fresh, false).write(&parts, &layer)?))
        .map_err(|error| unwritable(path, error))
}
