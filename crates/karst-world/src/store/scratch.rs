//! A nameless file of byte strings, in which the room of one that is released goes to a later one.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

#[derive(Clone, Copy)]
pub struct Extent {
    /// No other has it, even at the same offset.
    pub serial: u64,
    offset: u64,
    length: u32,
}

#[derive(Default)]
pub struct ScratchFile {
    file: Option<File>,
    end: u64,
    written: u64,
    /// Offsets, by the power of two that is their room.
    free: [Vec<u64>; u32::BITS as usize],
}

fn power_for(length: u32) -> usize {
    length.next_power_of_two().ilog2() as usize
}

fn create() -> io::Result<File> {
    // `/tmp` is often memory itself.
    if cfg!(unix) && std::env::var_os("TMPDIR").is_none() {
        tempfile::tempfile_in("/var/tmp").or_else(|_| tempfile::tempfile())
    } else {
        tempfile::tempfile()
    }
}

impl ScratchFile {
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<Extent> {
        let file = self.file.take().map_or_else(create, Ok)?;
        let (file, length) = (self.file.insert(file), bytes.len() as u32);
        let free = &mut self.free[power_for(length)];
        let offset = free.last().copied().unwrap_or(self.end);
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes))?;
        if free.pop().is_none() {
            self.end += 1 << power_for(length);
        }
        self.written += 1;
        Ok(Extent { serial: self.written, offset, length })
    }

    pub fn read(&self, Extent { offset, length, .. }: Extent) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) =
            (self.file.as_ref().ok_or(io::ErrorKind::NotFound)?, vec![0; length as usize]);
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).map(|()| bytes)
    }

    pub fn release(&mut self, extent: Extent) {
        self.free[power_for(extent.length)].push(extent.offset);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_kept_reads_back_and_the_file_follows_that_and_not_all_that_was_written() {
        const MOST_KEPT: usize = 20;
        const LONGEST: usize = 4_096;
        let (mut random, mut scratch, mut kept) =
            (fastrand::Rng::with_seed(1), ScratchFile::default(), Vec::new());
        for _ in 0..3_000 {
            let mut bytes = vec![0; random.usize(..=LONGEST)];
            random.fill(&mut bytes);
            kept.push((scratch.write(&bytes).unwrap(), bytes));
            if kept.len() == MOST_KEPT {
                let (extent, bytes) = kept.swap_remove(random.usize(..MOST_KEPT));
                assert_eq!(scratch.read(extent).unwrap(), bytes);
                scratch.release(extent);
            }
        }
        assert!(scratch.file.unwrap().metadata().unwrap().len() < (2 * MOST_KEPT * LONGEST) as u64);
    }
}
