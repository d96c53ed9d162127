//! Keeps each result as it comes, so that a bake can resume, and a later one can reuse what still holds.
//!
//! It is a cache. A record that is cut off or damaged ends it, and one from another tracer is thrown away.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::trace::Traced;

const MOST_RECORD_BYTES: usize = 1 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub scene: u64,
    pub tile: u64,
    pub pass: u8,
    pub traced: Arc<Traced>,
}

/// Only one bake at a time can have it.
pub struct Journal(File);

fn heading() -> String {
    format!("Karst bake journal {}\n", crate::VERSION)
}

impl Journal {
    /// Fails with `WouldBlock` if another bake has it.
    pub fn open(path: &Path) -> io::Result<Self> {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        // Windows cannot shorten a file that is open for appending.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.try_lock()?;
        Ok(Self(file))
    }

    pub fn read(&mut self) -> io::Result<Vec<Record>> {
        self.0.seek(SeekFrom::Start(0))?;
        let (mut reader, mut records) = (BufReader::new(&self.0), Vec::new());
        let mut start = vec![0; heading().len()];
        if reader.read_exact(&mut start).is_err() || start != heading().as_bytes() {
            return self.replace(&[]).map(|()| records);
        }
        let mut whole = start.len();
        while let Some((record, bytes)) = next(&mut reader) {
            records.push(record);
            whole += bytes;
        }
        self.0.set_len(whole as u64).map(|()| records)
    }

    pub fn add(&mut self, record: &Record) -> io::Result<()> {
        let bytes = postcard::to_allocvec(record).map_err(io::Error::other)?;
        self.0.seek(SeekFrom::End(0))?;
        self.0.write_all(
            &[&(bytes.len() as u32).to_le_bytes()[..], &xxh3_64(&bytes).to_le_bytes(), &bytes].concat(),
        )
    }

    pub fn replace(&mut self, records: &[Record]) -> io::Result<()> {
        self.0.set_len(0).and_then(|()| self.0.rewind())?;
        self.0.write_all(heading().as_bytes())?;
        records.iter().try_for_each(|record| self.add(record))
    }
}

fn next(reader: &mut impl Read) -> Option<(Record, usize)> {
    let (mut length, mut sum) = ([0; 4], [0; 8]);
    reader.read_exact(&mut length).and_then(|()| reader.read_exact(&mut sum)).ok()?;
    let mut bytes = vec![0; (u32::from_le_bytes(length) as usize).min(MOST_RECORD_BYTES)];
    reader.read_exact(&mut bytes).ok().filter(|()| xxh3_64(&bytes) == u64::from_le_bytes(sum))?;
    Some((postcard::from_bytes(&bytes).ok()?, 12 + bytes.len()))
}
