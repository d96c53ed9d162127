//! Which keys, buttons and sticks send which actions.

use std::collections::BTreeMap;

use karst_core::{Error, Result};
use karst_sim::{LOOK_PITCH, LOOK_YAW};
use toml::Value;

use super::values::wrong;
use crate::recording::{JOINED, check_action};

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

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Binding {
    pub control: &'static str,
    /// 1, or −1 for a control that was written with a minus.
    pub sign: f64,
}

/// An action's value is the sum of its controls, kept within ±1.
#[derive(Debug, Clone, PartialEq)]
pub struct Bindings(pub BTreeMap<String, Vec<Binding>>);

impl Default for Bindings {
    fn default() -> Self {
        let defaults = [
            ("right", "D -A Right -Left LeftStickX PadRight -PadLeft"),
            ("forward", "W -S Up -Down LeftStickY PadUp -PadDown"),
            ("jump", "Space PadSouth"),
        ];
        let parse = |names: &str| {
            names.split(' ').map(|name| binding(name).expect("the defaults are valid")).collect()
        };
        Self(defaults.into_iter().map(|(action, names)| (action.to_owned(), parse(names))).collect())
    }
}

impl Bindings {
    pub(super) fn set(&mut self, action: &str, value: &Value) -> Result<()> {
        check_action(action)?;
        if [JOINED, LOOK_YAW, LOOK_PITCH].contains(&action) {
            return Err(Error::new("Karst sends this action itself").remedy("choose another name"));
        }
        let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let parse = |name: &Value| {
            binding(name.as_str().ok_or_else(|| wrong(name, "names in quotes, such as \"Space\""))?)
        };
        self.0.insert(action.to_owned(), names.iter().map(parse).collect::<Result<_>>()?);
        Ok(())
    }
}

fn binding(name: &str) -> Result<Binding> {
    let (name, sign) = name.strip_prefix('-').map_or((name, 1.0), |name| (name, -1.0));
    let control = controls().find(|control| control.eq_ignore_ascii_case(name));
    Ok(Binding { control: control.ok_or_else(|| Error::unknown("key or button", name, controls()))?, sign })
}
