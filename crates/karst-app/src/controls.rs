//! Turns what keys, buttons and sticks do into actions, so that each press is seen by exactly one tick.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use karst_game::settings::{Binding, Bindings};
use karst_sim::Input;

/// Far more than two hands make between ticks; only a free-spinning wheel gets here.
const MAX_WAITING: usize = 64;

#[derive(Default)]
pub struct Controls {
    /// As the ticks have seen them.
    values: BTreeMap<&'static str, f64>,
    waiting: VecDeque<(&'static str, f64)>,
}

impl Controls {
    /// A key, a button or a stick changed. Of a stick, only where it is now matters.
    pub fn set(&mut self, name: &'static str, value: f64) {
        if name.ends_with("StickX") || name.ends_with("StickY") {
            self.waiting.retain(|(control, _)| *control != name);
        }
        if !name.starts_with("Wheel") || self.waiting.len() < MAX_WAITING + usize::from(value == 0.0) {
            self.waiting.push_back((name, value));
        }
    }

    pub fn has_news(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// For when a device can no longer say that something was let go.
    pub fn release(&mut self, is_lost: impl Fn(&str) -> bool) {
        let touched: BTreeSet<&str> =
            self.values.keys().chain(self.waiting.iter().map(|(control, _)| control)).copied().collect();
        self.waiting
            .extend(touched.into_iter().filter(|control| is_lost(control)).map(|control| (control, 0.0)));
    }

    /// Drops the presses that no tick will see, keeping only where each control ended.
    pub fn forget(&mut self) {
        let last: BTreeMap<&str, f64> = self.waiting.drain(..).collect();
        self.waiting.extend(last);
    }

    /// Makes the changes for one tick: all that are waiting, up to one that would undo another.
    pub fn deliver(&mut self, bindings: &Bindings, input: &mut Input) {
        let mut flipped: BTreeSet<&str> = BTreeSet::new();
        while let Some(&(control, value)) = self.waiting.front() {
            let total = |bindings: &[Binding]| {
                let level = |name| {
                    if name == control { value } else { self.values.get(name).copied().unwrap_or(0.0) }
                };
                bindings
                    .iter()
                    .map(|binding| binding.sign * level(binding.control))
                    .sum::<f64>()
                    .clamp(-1.0, 1.0)
            };
            let changes: Vec<(&str, f64, bool)> = (bindings.0.iter())
                .filter(|(_, bindings)| bindings.iter().any(|binding| binding.control == control))
                .map(|(action, bindings)| (action.as_str(), total(bindings)))
                .map(|(action, total)| (action, total, total.round() != input.value(action).round()))
                .collect();
            if changes.iter().any(|(action, _, flips)| *flips && flipped.contains(action)) {
                return;
            }
            for (action, total, flips) in changes {
                input.set(action, total);
                flipped.extend(flips.then_some(action));
            }
            self.values.insert(control, value);
            self.waiting.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use karst_sim::Player;

    use super::*;

    #[test]
    fn each_press_is_seen_by_exactly_one_tick_however_they_bunch() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut controls, mut input, mut player) =
                (Controls::default(), Input::default(), Player::default());
            let (mut changes, mut pressed, mut released) = (0, 0, 0);
            for frame in 0..300 {
                for _ in 0..random.u8(..4) * u8::from(frame < 40) {
                    changes += 1;
                    controls.set("Space", f64::from(changes % 2));
                    controls.set("LeftStickX", random.f64());
                }
                for _ in 0..random.u8(..3) {
                    controls.deliver(&Bindings::default(), &mut input);
                    player.begin_tick(&input);
                    pressed += u32::from(player.pressed("jump"));
                    released += u32::from(player.released("jump"));
                }
            }
            assert_eq!((pressed, released), (u32::div_ceil(changes, 2), changes / 2), "seed {seed}");
        }
    }

    #[test]
    fn opposite_keys_cancel_and_lost_ones_are_let_go() {
        let (mut controls, mut input) = (Controls::default(), Input::default());
        let mut after = |change: &dyn Fn(&mut Controls)| {
            change(&mut controls);
            controls.deliver(&Bindings::default(), &mut input);
            input.value("forward")
        };
        assert_eq!(after(&|controls| controls.set("W", 1.0)), 1.0);
        assert_eq!(after(&|controls| controls.set("S", 1.0)), 0.0);
        assert_eq!(after(&|controls| controls.set("W", 0.0)), -1.0);
        assert_eq!(after(&|controls| controls.release(|_| true)), 0.0);
    }
}
