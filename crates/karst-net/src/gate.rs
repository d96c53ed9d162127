//! Holds a remote player's input to what the game has declared. A client does the same to its own, so that it
//! predicts what the server will do.

use karst_core::{TICK_SECONDS, Text};
use karst_script::network::{Message, Rules};
use karst_sim::{Input, JOINED, LAG, LOOK_PITCH, LOOK_YAW, POINTER_X, POINTER_Y, check_action};
use rustc_hash::FxHashMap;

use crate::wire::inputs::{MAX_ACTIONS, rounded};

/// That one player may use in all.
const MAX_NAMES: usize = 256;
const LOOK: Message = Message { range: [-1e6, 1e6], ..Message::PLAIN };
const POINTER: Message = Message { range: [-100.0, 100.0], ..Message::PLAIN };

#[derive(Default)]
pub struct Gate {
    tick: u64,
    names: FxHashMap<Text, Use>,
    /// Actions whose values were cut or dropped for want of a declaration, each once.
    pub undeclared: Vec<Text>,
}

#[derive(Default)]
struct Use {
    /// When its allowance is whole again, in seconds.
    rested_s: f64,
    /// The value that was last asked for, in which tick, and whether that passed.
    last: (f64, u64, bool),
    has_been_cut: bool,
}

impl Use {
    /// A second's worth may come at once.
    fn spend(&mut self, rule: Message, now_s: f64) -> bool {
        let (cost_s, from_s) = (1.0 / rule.per_second, self.rested_s.max(now_s));
        let passes = from_s + cost_s <= now_s + cost_s.max(1.0) + 1e-9;
        self.rested_s = if passes { from_s + cost_s } else { self.rested_s };
        passes
    }
}

/// A drop's second value goes by its action's rule.
fn rule_of(rules: &Rules, action: &str) -> Option<Message> {
    match action {
        LOOK_YAW | LOOK_PITCH => Some(LOOK),
        POINTER_X | POINTER_Y => Some(POINTER),
        _ => [action, action.trim_end_matches(".2")].iter().find_map(|own| rules.messages.get(*own)).copied(),
    }
}

impl Gate {
    /// Once for each tick.
    pub fn pass(&mut self, rules: &Rules, asked: &Input) -> Input {
        self.tick += 1;
        let (mut passed, tick, now_s) = (Input::default(), self.tick, self.tick as f64 * TICK_SECONDS);
        let was_sent =
            |action: &str| asked.actions().any(|own| own.strip_suffix(Input::SENT) == Some(action));
        for name in asked.actions().take(MAX_ACTIONS) {
            let action = name.strip_suffix(Input::SENT).unwrap_or(name);
            let (declared, value) = (rule_of(rules, action), rounded(asked.value(action)));
            // What is declared as text is never a number, which its script would not expect.
            if declared.is_some_and(|own| own.max_chars > 0) || check_action(name).is_err() {
                continue;
            }
            let (rule, Some(own)) = (declared.unwrap_or(Message::PLAIN), self.use_of(action)) else {
                continue;
            };
            if own.last.1 != tick {
                let is_held = own.last.0 == value && own.last.1 + 1 == tick && !was_sent(action);
                own.last = (value, tick, if is_held { own.last.2 } else { own.spend(rule, now_s) });
            }
            let allowed = value.clamp(rule.range[0], rule.range[1]);
            if own.last.2 {
                passed.set(action, allowed);
                (name != action).then(|| passed.set(name, 1.0));
            }
            (allowed != value && declared.is_none()).then(|| self.note(action));
        }
        for (action, text) in asked.texts.iter().take(MAX_ACTIONS) {
            let Some(rule) = rule_of(rules, action).filter(|own| own.max_chars > 0) else {
                self.note(action);
                continue;
            };
            if self.use_of(action).is_some_and(|own| own.spend(rule, now_s)) {
                passed.texts.insert(
                    action.clone(),
                    text.chars().filter(|own| !own.is_control()).take(rule.max_chars).collect(),
                );
            }
        }
        passed
    }

    fn use_of(&mut self, action: &str) -> Option<&mut Use> {
        if !self.names.contains_key(action) {
            let is_reserved = [JOINED, LAG].contains(&action) || action.ends_with(Input::SENT);
            (self.names.len() < MAX_NAMES && !is_reserved && check_action(action).is_ok()).then_some(())?;
            self.names.insert(action.into(), Use::default());
        }
        self.names.get_mut(action)
    }

    fn note(&mut self, action: &str) {
        if self.use_of(action).is_some_and(|own| !std::mem::replace(&mut own.has_been_cut, true)) {
            self.undeclared.push(action.into());
        }
    }
}
