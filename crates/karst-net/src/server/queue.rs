//! One client's inputs, waiting for their ticks. A tick takes exactly one, so sending more moves nobody faster.
//!
//! When none has come, the last is held and the rest wait a tick longer from then on. The queue thus grows to fit the
//! link's jitter, and is shortened again once it has had more than it needs for a while.

use std::collections::BTreeMap;

use karst_sim::{Input, LOOK_PITCH, LOOK_YAW};

use crate::wire::inputs::{Turn, Turns};

/// In hand before the first is taken, and the least that is kept.
const SPARE: u64 = 2;
const REVIEW_TICKS: u32 = 600;
/// With more than this it has been held up, and the oldest are passed over at once.
const MOST_WAITING: u64 = 40;
/// After this many with nothing, the player lets go of every key.
const HELD_TICKS: u32 = 30;
const MOST_TEXTS: usize = 64;

#[derive(Default)]
pub struct Queue {
    waiting: BTreeMap<u64, Turn>,
    texts: Vec<(u64, String, String)>,
    /// The number of the last that was taken.
    pub taken: u64,
    last: Turn,
    ticks_with_none: u32,
    /// Since the last review: the ticks, and the least that was spare.
    review: (u32, u64),
}

impl Queue {
    pub fn add(&mut self, Turns { first, turns, .. }: Turns) {
        for (number, turn) in (first..).zip(turns).filter(|(number, _)| *number > self.taken) {
            self.waiting.entry(number).or_insert(turn);
        }
        if self.waiting.len() as u64 > MOST_WAITING {
            self.shorten(self.waiting.len() as u64 - 3 * SPARE);
        }
    }

    pub fn add_text(&mut self, turn: u64, action: String, text: String) {
        self.texts.extend((self.texts.len() < MOST_TEXTS).then_some((turn, action, text)));
    }

    pub fn has_texts(&self) -> bool {
        !self.texts.is_empty()
    }

    pub fn take(&mut self) -> Turn {
        let is_ready =
            self.taken > 0 || self.waiting.len() as u64 > SPARE || self.ticks_with_none > HELD_TICKS;
        let mut turn = match is_ready.then(|| self.waiting.pop_first()).flatten() {
            Some((number, turn)) => {
                (self.taken, self.last, self.ticks_with_none) = (number, turn.clone(), 0);
                turn
            }
            None => self.held(),
        };
        // One of each name in a tick, so that none replaces another.
        let mut is_due = |(number, action, text): &(u64, String, String)| {
            *number <= self.taken
                && !turn.input.texts.contains_key(action)
                && turn.input.texts.insert(action.clone(), text.clone()).is_none()
        };
        self.texts.retain(|own| !is_due(own));
        let spare = self.waiting.len() as u64;
        self.review = (self.review.0 + 1, if self.review.0 == 0 { spare } else { self.review.1.min(spare) });
        if self.review.0 == REVIEW_TICKS {
            let (_, least) = std::mem::take(&mut self.review);
            (least > SPARE).then(|| self.shorten(least - SPARE));
        }
        turn
    }

    fn held(&mut self) -> Turn {
        self.ticks_with_none =
            self.ticks_with_none.saturating_add(u32::from(self.taken > 0 || !self.waiting.is_empty()));
        if self.ticks_with_none > HELD_TICKS {
            self.last.input = self.last.input.only(&[LOOK_YAW, LOOK_PITCH]);
        }
        // What a widget sent was for one tick.
        let mut turn = self.last.clone();
        for name in self.last.input.actions() {
            name.strip_suffix(Input::SENT)
                .into_iter()
                .flat_map(|action| [action, name])
                .for_each(|own| turn.input.set(own, 0.0));
        }
        turn
    }

    /// Passes over the oldest, but not a press that only they have.
    fn shorten(&mut self, count: u64) {
        let dropped: Vec<Turn> = (0..count)
            .filter_map(|_| self.waiting.pop_first())
            .map(|(number, own)| (self.taken = number, own).1)
            .collect();
        let Some(next) = self.waiting.values_mut().next() else { return };
        for Turn { input, .. } in dropped.iter().rev() {
            for action in input.actions().filter(|own| self.last.input.value(own) == 0.0) {
                if next.input.value(action) == 0.0
                    && next.input.actions().count() < crate::wire::inputs::MAX_ACTIONS
                {
                    next.input.set(action, input.value(action));
                }
            }
        }
    }
}
