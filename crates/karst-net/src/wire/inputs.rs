//! A client's datagram: its last few inputs, each as its changes from the one before, so that a loss costs nothing.

use karst_core::Text;
use karst_sim::Input;

use super::cursor::{Cursor, Put};

/// In one datagram.
pub const MAX_INPUTS: usize = 12;
/// That are not 0 in one tick.
pub const MAX_ACTIONS: usize = 24;
const MAX_NAMES: usize = 64;
const MAX_BYTES: usize = 1_100;
const STEPS: f64 = 1e4;
/// Of a beat, in which a view is given.
pub const VIEW_STEPS: f64 = 16.0;

/// As it is sent.
pub fn rounded(value: f64) -> f64 {
    (value * STEPS).round() / STEPS
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Turn {
    /// Its texts go apart, as messages.
    pub input: Input,
    /// The moment that the player's screen showed, in `VIEW_STEPS`.
    pub view: u64,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Turns {
    /// The beat of the newest snapshot that the client has, or 0.
    pub seen: u64,
    /// The number of the first, counted from 1.
    pub first: u64,
    pub turns: Vec<Turn>,
}

impl Turns {
    /// Leaves out the oldest, if they do not fit.
    pub fn write<'a>(
        seen: u64,
        first: u64,
        mut turns: impl ExactSizeIterator<Item = &'a Turn> + Clone,
    ) -> Vec<u8> {
        let (mut bytes, mut names, idle) = (Vec::new(), Vec::<&str>::new(), Turn::default());
        [seen, first].into_iter().for_each(|own| bytes.number(own));
        let mut last = &idle;
        for turn in turns.clone() {
            let step = |name: &str| [last, turn].map(|own| (own.input.value(name) * STEPS).round() as i64);
            let changed = karst_mem::distinct(
                last.input.actions().chain(turn.input.actions()).filter(|own| step(own)[0] != step(own)[1]),
            );
            bytes.signed(turn.view as i64 - last.view as i64);
            bytes.number(changed.len() as u64);
            for name in changed {
                let known = names.iter().position(|own| *own == name);
                bytes.number(known.unwrap_or(names.len()) as u64);
                known.is_none().then(|| (bytes.counted(name.as_bytes()), names.push(name)));
                bytes.signed(step(name)[1] - step(name)[0]);
            }
            last = turn;
        }
        if (bytes.len() <= MAX_BYTES && names.len() <= MAX_NAMES && turns.len() <= MAX_INPUTS)
            || turns.next().is_none()
        {
            return bytes;
        }
        Self::write(seen, first + 1, turns)
    }

    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (mut cursor, mut names, mut turn) = (Cursor(bytes), Vec::<(Text, i64)>::new(), Turn::default());
        let mut own =
            Self { seen: cursor.count()?, first: cursor.count()?, turns: Vec::with_capacity(MAX_INPUTS) };
        while !cursor.0.is_empty() {
            turn.view =
                turn.view.checked_add_signed(cursor.signed()?).filter(|_| own.turns.len() < MAX_INPUTS)?;
            for _ in 0..cursor.count()? {
                let place = cursor.count().filter(|own| *own < MAX_NAMES as u64)? as usize;
                if place == names.len() {
                    names.push((std::str::from_utf8(cursor.counted()?).ok()?.into(), 0));
                }
                let (name, steps) = names.get_mut(place)?;
                *steps = steps.checked_add(cursor.signed()?)?;
                turn.input.set(name, *steps as f64 / STEPS);
            }
            own.turns.push(turn.clone());
        }
        Some(own)
    }
}
