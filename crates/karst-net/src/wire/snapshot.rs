//! What a server tells a client twenty times a second.

use std::borrow::Cow;
use std::cell::RefCell;

use karst_sim::{Burst, SpaceId};

use super::cursor::{Cursor, Put};
use super::messages::{self, MAX_TO_CLIENT_BYTES};
use super::picture::{read_patch, write_patch};

/// A shorter one is not worth packing.
const PACKED_FROM_BYTES: usize = 1_100;
pub const MAX_BURSTS: usize = 48;

thread_local! {
 static PACKER: RefCell<Option<zstd::bulk::Compressor<'static>>> = RefCell::new(zstd::bulk::Compressor::new(1).ok());
}

#[derive(Debug, Clone, Default)]
pub struct Snapshot<'a> {
    /// The ticks that the server has run. Unlike the game's own count, it never goes back.
    pub beat: u64,
    /// The beat of the snapshot that its differences are from, or 0 for nothing.
    pub base: u64,
    /// The number of the client's last input that it reflects.
    pub turn: u64,
    /// Of what all clients are told, and of what only this one is.
    pub differences: [Cow<'a, [u8]>; 2],
    /// Each with how many ticks ago it was. These are sent once, and may be lost.
    pub bursts: Vec<(u8, SpaceId, Burst)>,
}

impl Snapshot<'_> {
    pub fn write(&self) -> Vec<u8> {
        let (mut bytes, mut last) = (vec![0], Vec::new());
        [self.beat, self.beat - self.base, self.turn].into_iter().for_each(|own| bytes.number(own));
        self.differences.iter().for_each(|own| bytes.counted(own));
        for burst in self.bursts.iter().map(messages::write) {
            if burst.len() == last.len() {
                bytes.push(0);
                write_patch(&last, &burst, &mut bytes);
            } else {
                bytes.counted(&burst);
            }
            last = burst;
        }
        let packed = (bytes.len() > PACKED_FROM_BYTES)
            .then(|| PACKER.with_borrow_mut(|own| own.as_mut()?.compress(&bytes[1..]).ok()))
            .flatten();
        packed.filter(|own| own.len() < bytes.len()).map_or(bytes, |own| [&[1], &own[..]].concat())
    }

    pub fn read(bytes: &[u8]) -> Option<Self> {
        let plain = match bytes.split_first()? {
            (0, plain) => Cow::Borrowed(plain),
            (_, packed) => {
                let size = zstd::zstd_safe::get_frame_content_size(packed).ok()??.try_into().ok();
                zstd::bulk::decompress(packed, size.filter(|own| *own <= MAX_TO_CLIENT_BYTES)?).ok()?.into()
            }
        };
        let (mut cursor, mut last, mut bursts) = (Cursor(&plain), Vec::new(), Vec::new());
        let (beat, age, turn) = (cursor.count()?, cursor.count()?, cursor.count()?);
        let differences = [cursor.counted()?, cursor.counted()?].map(|own| own.to_vec().into());
        while !cursor.0.is_empty() && bursts.len() < MAX_BURSTS {
            last = match cursor.counted()? {
                [] => read_patch(&last, &mut cursor)?,
                whole => whole.to_vec(),
            };
            bursts.push(messages::read(&last)?);
        }
        Some(Self { beat, base: beat.checked_sub(age)?, turn, differences, bursts })
    }
}
