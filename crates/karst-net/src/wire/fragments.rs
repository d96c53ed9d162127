//! A snapshot that is too long for one datagram. It counts only if every part arrives.

use std::collections::BTreeMap;

use super::cursor::{Cursor, Put};

/// With its heading and QUIC's, a part fits the least packet that any path must carry.
const PART_BYTES: usize = 1_100;
const MAX_PARTS: usize = 12;
pub const MAX_BYTES: usize = PART_BYTES * MAX_PARTS;
const MOST_BEGUN: usize = 8;

/// For up to `MAX_BYTES`.
pub fn split(beat: u64, bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let count = bytes.len().div_ceil(PART_BYTES);
    bytes.chunks(PART_BYTES).enumerate().map(move |(index, part)| {
        let mut datagram = Vec::with_capacity(part.len() + 8);
        datagram.number(beat);
        datagram.number((count * 16 + index) as u64);
        datagram.extend_from_slice(part);
        datagram
    })
}

#[derive(Default)]
pub struct Joiner(BTreeMap<u64, Vec<Option<Vec<u8>>>>);

impl Joiner {
    /// Returns the whole, if this completes it.
    pub fn add(&mut self, datagram: &[u8]) -> Option<Vec<u8>> {
        let mut cursor = Cursor(datagram);
        let (beat, place) = (cursor.count()?, cursor.count()? as usize);
        let count = Some(place / 16).filter(|own| (1..=MAX_PARTS).contains(own))?;
        if self.0.len() >= MOST_BEGUN {
            self.0.pop_first();
        }
        let parts = self.0.entry(beat).or_insert_with(|| vec![None; count]);
        *parts.get_mut(place % 16)? = Some(cursor.0.to_vec());
        parts.iter().all(Option::is_some).then_some(())?;
        Some(self.0.remove(&beat)?.into_iter().flatten().flatten().collect())
    }
}
