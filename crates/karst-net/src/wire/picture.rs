//! All that a client knows at one moment, as a sorted list of items, and the difference between two such lists.

use std::rc::Rc;

use super::cursor::{Cursor, Put};
use super::motion::{WORDS, words};

const MAX_ITEMS: usize = 1 << 23;
const NUMBER_BITS: u32 = 54;

/// What an item is of. Its number is an entity's, a space's or a table's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A `Sample` in words, for what is near and has moved lately.
    Motion,
    /// The same for what is far.
    Place,
    /// An exact `Sample`, for what is near and at rest.
    Rest,
    Look,
    Identity,
    /// For what the client predicts.
    Exact,
    /// The number of an entity's `data`.
    Data,
    /// A table or a buffer.
    Piece,
    Player,
    Air,
    Ground,
    SpaceNames,
    Loops,
}

pub const KINDS: usize = Kind::Loops as usize + 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub u64);

impl Key {
    pub fn new(kind: Kind, number: u64) -> Self {
        Self((kind as u64) << NUMBER_BITS | Self(number).number())
    }

    pub fn kind(self) -> usize {
        (self.0 >> NUMBER_BITS) as usize
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind as usize
    }

    pub fn number(self) -> u64 {
        self.0 & ((1 << NUMBER_BITS) - 1)
    }

    fn has_words(self) -> bool {
        self.is(Kind::Motion) || self.is(Kind::Place)
    }
}

pub type Bytes = Rc<[u8]>;
pub type Item = (Key, Bytes);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Picture(pub Vec<Item>);

/// How an item differs, in the two low bits of its heading.
const GONE: u64 = 0;
const WHOLE: u64 = 1;
const PATCHED: u64 = 2;
const SPLICED: u64 = 3;

pub fn is_same(a: &Bytes, b: &Bytes) -> bool {
    Rc::ptr_eq(a, b) || a == b
}

/// The runs in which two of one length differ, and then an empty one.
pub(super) fn write_patch(old: &[u8], new: &[u8], bytes: &mut Vec<u8>) {
    let (differs, mut done) = (|at: &usize| old.get(*at) != new.get(*at), 0);
    while let Some(first) = (done..new.len()).find(differs) {
        // A gap is worth leaving out only if it is longer than a run's heading.
        let end = (first..).find(|at| !(*at..at + 3).any(|own| differs(&own))).unwrap_or(first);
        bytes.counted(&new[first..end]);
        bytes.number((first - std::mem::replace(&mut done, end)) as u64);
    }
    bytes.push(0);
}

pub(super) fn read_patch(old: &[u8], cursor: &mut Cursor) -> Option<Vec<u8>> {
    let (mut new, mut done) = (old.to_vec(), 0);
    while let run @ [_, ..] = cursor.counted()? {
        done += cursor.count()? as usize + run.len();
        new.get_mut(done - run.len()..done)?.copy_from_slice(run);
    }
    Some(new)
}

fn write_words(old: &[u8], new: &[u8], bytes: &mut Vec<u8>) {
    let [old, new] = [old, new].map(words);
    let changed = (0..WORDS).filter(|index| old[*index] != new[*index]);
    bytes.number(changed.clone().map(|index| 1 << index).sum());
    changed.for_each(|index| bytes.signed(new[index].wrapping_sub(old[index])));
}

fn read_words(old: &[u8], cursor: &mut Cursor) -> Option<Bytes> {
    let (mut all, mask) = (words(old), cursor.number()?);
    for index in (0..WORDS).filter(|index| mask >> index & 1 == 1) {
        all[index] = all[index].wrapping_add(cursor.signed()?);
    }
    Some(all.map(i64::to_le_bytes).as_flattened().into())
}

impl Picture {
    pub fn get(&self, kind: Kind, number: u64) -> Option<&Bytes> {
        self.0.binary_search_by_key(&Key::new(kind, number), |own| own.0).ok().map(|place| &self.0[place].1)
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = (u64, &Bytes)> {
        let first = self.0.partition_point(|own| own.0.kind() < kind as usize);
        self.0[first..].iter().take_while(move |own| own.0.is(kind)).map(|(key, bytes)| (key.number(), bytes))
    }

    /// Each key that either has, with what each has for it.
    pub fn beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (Key, Option<&'a Bytes>, Option<&'a Bytes>)> {
        let (mut own, mut other) = (self.0.iter().peekable(), other.0.iter().peekable());
        std::iter::from_fn(move || {
            let key = [own.peek(), other.peek()].into_iter().flatten().map(|item| item.0).min()?;
            let [a, b] =
                [&mut own, &mut other].map(|all| all.next_if(|item| item.0 == key).map(|item| &item.1));
            Some((key, a, b))
        })
    }

    pub fn changes_to<'a>(
        &'a self,
        new: &'a Self,
    ) -> impl Iterator<Item = (Key, Option<&'a Bytes>, Option<&'a Bytes>)> {
        self.beside(new).filter(|(_, old, new)| !old.zip(*new).is_some_and(|(old, new)| is_same(old, new)))
    }

    /// With all of the other's items that it lacks.
    pub fn over(&self, under: &Self) -> Self {
        Self(
            self.beside(under)
                .filter_map(|(key, own, other)| Some((key, Rc::clone(own.or(other)?))))
                .collect(),
        )
    }

    pub fn difference_from(&self, base: &Self) -> Vec<u8> {
        let (mut bytes, mut last) = (Vec::new(), 0);
        for (key, old, new) in base.changes_to(self) {
            // A change of kind is a step of its own, or the next step would be a long one.
            if Key(last).kind() != key.kind() {
                [GONE, key.kind() as u64].into_iter().for_each(|own| bytes.number(own));
                last = key.0 - key.number();
            }
            let heading = (key.0 - std::mem::replace(&mut last, key.0) + 1) << 2;
            match (old, new) {
                (_, None) => bytes.number(heading | GONE),
                (_, Some(new)) if key.has_words() => {
                    bytes.number(heading | PATCHED);
                    write_words(old.map_or(&[], |own| own), new, &mut bytes);
                }
                (None, Some(new)) => _ = (bytes.number(heading | WHOLE), bytes.counted(new)),
                (Some(old), Some(new)) if old.len() == new.len() => {
                    _ = (bytes.number(heading | PATCHED), write_patch(old, new, &mut bytes))
                }
                (Some(old), Some(new)) => {
                    let head = old.iter().zip(new.iter()).take_while(|(a, b)| a == b).count();
                    let tail = old[head..]
                        .iter()
                        .rev()
                        .zip(new[head..].iter().rev())
                        .take_while(|(a, b)| a == b)
                        .count();
                    [heading | SPLICED, head as u64, tail as u64]
                        .into_iter()
                        .for_each(|own| bytes.number(own));
                    bytes.counted(&new[head..new.len() - tail]);
                }
            }
        }
        bytes
    }

    pub fn with_difference(&self, bytes: &[u8]) -> Option<Self> {
        let (mut cursor, mut olds, mut last) = (Cursor(bytes), self.0.iter().peekable(), 0u64);
        let mut new = Vec::<Item>::with_capacity(self.0.len());
        while !cursor.0.is_empty() {
            let heading = cursor.number()?;
            let Some(step) = (heading >> 2).checked_sub(1) else {
                last = Some(cursor.number().filter(|own| *own < KINDS as u64)? << NUMBER_BITS)
                    .filter(|own| *own > last)?;
                continue;
            };
            last = last.checked_add(step)?;
            let key = Some(Key(last)).filter(|own| own.kind() < KINDS && new.len() < MAX_ITEMS)?;
            new.extend(std::iter::from_fn(|| olds.next_if(|own| own.0 < key).cloned()));
            let old = olds.next_if(|own| own.0 == key).map(|own| &*own.1);
            let bytes = match heading & 3 {
                GONE => continue,
                _ if key.has_words() => read_words(old.unwrap_or_default(), &mut cursor)?,
                WHOLE => cursor.counted()?.into(),
                PATCHED => read_patch(old?, &mut cursor)?.into(),
                _ => {
                    let (head, rest) = old?.split_at_checked(cursor.count()? as usize)?;
                    let tail = &rest[rest.len().checked_sub(cursor.count()? as usize)?..];
                    [head, cursor.counted()?, tail].concat().into()
                }
            };
            new.last().is_none_or(|own| own.0 < key).then_some(())?;
            new.push((key, bytes));
        }
        new.extend(olds.cloned());
        Some(Self(new))
    }
}
