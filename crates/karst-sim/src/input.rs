//! Players, and what they are doing in one tick.

use std::collections::BTreeMap;

use karst_core::Text;
use karst_core::view::Look;
use karst_core::{Error, Result};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::CameraRig;

/// The actions that hold a player's look angles, in degrees.
pub const LOOK_YAW: &str = "look_yaw";
pub const LOOK_PITCH: &str = "look_pitch";
/// In 2D, where the mouse is: from −1 to 1 across the canvas, right and up.
pub const POINTER_X: &str = "pointer_x";
pub const POINTER_Y: &str = "pointer_y";

/// For a player who is elsewhere, and so never 0: how many ticks behind the game their screen is.
pub const LAG: &str = "lag_ticks";

/// In an input file: 1 brings a player in, and 0 takes them out.
pub const JOINED: &str = "joined";

/// Counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

impl PlayerId {
    pub const FIRST: Self = Self(1);
}

/// What a player is doing. An action that is not named is 0.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Input {
    /// Sorted.
    values: SmallVec<[(Text, f64); 8]>,
    /// These last one tick.
    pub texts: BTreeMap<String, String>,
}

impl Input {
    /// Ends the name of an action that is 1 in the tick in which a widget sends the action before it.
    pub const SENT: &str = ".sent";

    pub fn value(&self, action: &str) -> f64 {
        self.place_of(action).map_or(0.0, |place| self.values[place].1)
    }

    pub fn set(&mut self, action: &str, value: f64) {
        match self.place_of(action) {
            Ok(place) if value == 0.0 => drop(self.values.remove(place)),
            Ok(place) => self.values[place].1 = value,
            Err(_) if value == 0.0 => {}
            Err(place) => self.values.insert(place, (action.into(), value)),
        }
    }

    fn place_of(&self, action: &str) -> Result<usize, usize> {
        self.values.binary_search_by(|(own, _)| own.as_str().cmp(action))
    }

    /// With these actions alone.
    pub fn only(&self, actions: &[&str]) -> Self {
        Self {
            values: self.values.iter().filter(|(own, _)| actions.contains(&own.as_str())).cloned().collect(),
            ..Self::default()
        }
    }

    /// The actions that are not 0, sorted.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(action, _)| action.as_str())
    }

    fn was_sent(&self, action: &str) -> bool {
        self.texts.contains_key(action)
            || self.actions().any(|own| own.strip_suffix(Self::SENT) == Some(action))
    }

    pub fn look(&self) -> Look {
        Look { yaw_deg: self.value(LOOK_YAW), pitch_deg: self.value(LOOK_PITCH) }
    }

    fn is_down(&self, action: &str) -> bool {
        self.value(action) >= 0.5
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Mouse {
    /// Captured, except while there is a widget to use.
    #[default]
    Auto,
    Captured,
    Free,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Player {
    pub input: Input,
    input_before: Input,
    /// For each action that is held, the ticks since it went down.
    held_ticks: BTreeMap<Text, u64>,
    pub camera: CameraRig,
    /// Their cameras in the spaces that they are not looking at.
    #[serde(default)]
    pub(crate) parked: BTreeMap<crate::SpaceId, CameraRig>,
    pub mouse: Mouse,
    /// They play over a network.
    #[serde(default)]
    pub is_remote: bool,
}

impl Player {
    /// After a load or a new game, so that a key which is still down is not pressed again. The view stays the game's.
    pub fn go_on_holding(&mut self, held: &Input) {
        let look = [LOOK_YAW, LOOK_PITCH].map(|angle| (angle, self.input.value(angle)));
        self.input.clone_from(held);
        look.into_iter().for_each(|(angle, value)| self.input.set(angle, value));
    }

    pub fn begin_tick(&mut self, input: &Input) {
        self.is_remote = input.value(LAG) > 0.0;
        self.held_ticks.values_mut().for_each(|ticks| *ticks += 1);
        if self.input_before != self.input || self.input != *input {
            self.input_before = std::mem::replace(&mut self.input, input.clone());
            self.held_ticks.retain(|action, _| input.is_down(action));
            for action in input.actions().filter(|action| input.is_down(action)) {
                self.held_ticks.entry(action.into()).or_insert(0);
            }
        }
    }

    /// Whether it went down, or has been held for `delay` ticks and then a multiple of `every`.
    pub fn repeated(&self, action: &str, delay: u64, every: u64) -> bool {
        self.pressed(action)
            || self
                .held_ticks
                .get(action)
                .is_some_and(|ticks| *ticks >= delay && (ticks - delay).is_multiple_of(every))
    }

    /// The number that a widget sent in this tick, or that the action has just changed to from another.
    pub fn sent(&self, action: &str) -> Option<f64> {
        let value = self.input.value(action);
        (self.input.was_sent(action) || (value != 0.0 && value != self.input_before.value(action)))
            .then_some(value)
    }

    pub fn held(&self, action: &str) -> bool {
        self.input.is_down(action)
    }

    pub fn pressed(&self, action: &str) -> bool {
        (self.held(action) && !self.input_before.is_down(action)) || self.input.was_sent(action)
    }

    pub fn released(&self, action: &str) -> bool {
        !self.held(action) && self.input_before.is_down(action)
    }

    pub fn look(&self) -> Look {
        self.camera.look(self.input.look())
    }
}

/// Every action has a name that an input file can hold.
pub fn check_action(name: &str) -> Result<()> {
    let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    if is_word && name.len() <= 100 && name.parse::<f64>().is_err() {
        return Ok(());
    }
    Err(Error::new(format!("{} is not an action's name", quoted(name)))
        .remedy("begin it with a letter, and use up to 100 letters, digits, `_`, `-` and `.`"))
}

/// For an action that a control or a widget is to send. It leaves room for the ending that a widget adds.
pub fn check_own_action(name: &str) -> Result<()> {
    check_action(name)?;
    if [JOINED, LAG, LOOK_YAW, LOOK_PITCH].contains(&name) || name.ends_with(Input::SENT) {
        Err(Error::new("Karst sends this action itself").remedy("choose another name"))
    } else if name.len() > 90 {
        Err(Error::new("this action's name is over 90 bytes").remedy("shorten it"))
    } else {
        Ok(())
    }
}

/// Short and harmless enough for a terminal, whatever the file held.
pub fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(60).collect::<String>().replace(char::is_control, "\u{fffd}"))
}

/// Keys are named by their place on a US keyboard, so `W` is the same key in every layout.
const CONTROLS: &str = "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 \
    F1 F2 F5 F6 F7 F8 F9 F10 F12 Up Down Left Right Space Enter Tab Backspace Escape Insert Delete Home End \
    PageUp PageDown ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight CapsLock Backquote Minus Equal \
    BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash \
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 \
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter \
    MouseLeft MouseRight MouseMiddle MouseBack MouseForward WheelUp WheelDown \
    PadSouth PadEast PadWest PadNorth PadUp PadDown PadLeft PadRight PadStart PadSelect \
    LeftBumper RightBumper LeftTrigger RightTrigger LeftStick RightStick LeftStickX LeftStickY RightStickX RightStickY";

/// The name of everything that can be bound.
pub fn controls() -> impl Iterator<Item = &'static str> {
    CONTROLS.split_whitespace()
}

pub fn control_named(name: &str) -> Result<&'static str> {
    controls()
        .find(|control| control.eq_ignore_ascii_case(name))
        .ok_or_else(|| Error::unknown("key or button", name, controls()))
}
