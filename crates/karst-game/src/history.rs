//! The recent past: every tick's inputs, and a keyframe about once a second to replay them from.

use std::collections::VecDeque;
use std::rc::Rc;

use karst_core::TICKS_PER_SECOND;

use crate::settings::RewindSettings;
use crate::{Inputs, Keyframe};

/// Far more than the inputs of a tick take for four players.
const BYTES_PER_INPUT: usize = 2_000;

pub struct History {
    settings: RewindSettings,
    /// In order of tick, with their sizes.
    keyframes: VecDeque<(Rc<Keyframe>, usize)>,
    /// From the first keyframe's tick on. Ticks that are alike share theirs.
    inputs: VecDeque<Rc<Inputs>>,
}

impl History {
    pub fn new(settings: RewindSettings) -> Self {
        Self { settings, keyframes: VecDeque::new(), inputs: VecDeque::new() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.settings);
    }

    /// The first tick that can be gone back to, and the one after the last that was played.
    pub fn span(&self) -> [u64; 2] {
        let first = self.keyframes.front().map_or(0, |(keyframe, _)| keyframe.tick());
        [first, first + self.inputs.len() as u64]
    }

    pub fn inputs(&self, tick: u64) -> Option<Rc<Inputs>> {
        self.inputs.get(tick.checked_sub(self.span()[0])? as usize).cloned()
    }

    pub fn push_inputs(&mut self, inputs: &Inputs) {
        let same = self.inputs.back().filter(|last| ***last == *inputs).cloned();
        self.inputs.push_back(same.unwrap_or_else(|| Rc::new(inputs.clone())));
    }

    /// The latest at or before a tick.
    pub fn keyframe(&self, tick: u64) -> Option<Rc<Keyframe>> {
        self.keyframes
            .iter()
            .rev()
            .map(|(keyframe, _)| keyframe)
            .find(|keyframe| keyframe.tick() <= tick)
            .cloned()
    }

    /// Later ones go, since the game may now go another way. The inputs stay.
    pub fn add_keyframe(&mut self, keyframe: Keyframe) {
        let (tick, bytes) = (keyframe.tick(), keyframe.bytes());
        self.keyframes.retain(|(own, _)| own.tick() < tick);
        self.keyframes.push_back((Rc::new(keyframe), bytes));
        let oldest_wanted = tick.saturating_sub(self.settings.seconds * u64::from(TICKS_PER_SECOND));
        while self.keyframes.get(1).is_some_and(|(next, _)| next.tick() <= oldest_wanted) {
            self.drop_first();
        }
        // Thinning makes scrubbing slower, but keeps its reach.
        while self.bytes() > self.settings.memory_mb << 20 && self.keyframes.len() > 1 {
            let gap = |index: &usize| self.keyframes[index + 1].0.tick() - self.keyframes[index - 1].0.tick();
            match (1..self.keyframes.len() - 1).min_by_key(gap) {
                Some(index) => drop(self.keyframes.remove(index)),
                None => self.drop_first(),
            }
        }
    }

    /// Forgets what came after a tick.
    pub fn truncate(&mut self, tick: u64) {
        self.inputs.truncate((tick - self.span()[0]) as usize);
        self.keyframes.retain(|(own, _)| own.tick() <= tick);
    }

    pub fn bytes(&self) -> usize {
        self.keyframes.iter().map(|(_, bytes)| bytes).sum::<usize>() + self.inputs.len() * BYTES_PER_INPUT
    }

    fn drop_first(&mut self) {
        let before = self.span()[0];
        self.keyframes.pop_front();
        self.inputs.drain(..(self.span()[0] - before) as usize);
    }
}
