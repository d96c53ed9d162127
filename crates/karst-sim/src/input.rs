//! Players, and what they are doing in one tick.

use std::collections::BTreeMap;

use karst_core::view::Look;
use serde::Serialize;

use crate::CameraRig;

/// The actions that hold a player's look angles, in degrees.
pub const LOOK_YAW: &str = "look_yaw";
pub const LOOK_PITCH: &str = "look_pitch";

/// Counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PlayerId(pub u32);

impl PlayerId {
    pub const FIRST: Self = Self(1);
}

/// The value of each action. Any that is not named is 0.
#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Input(BTreeMap<String, f64>);

impl Input {
    pub fn value(&self, action: &str) -> f64 {
        self.0.get(action).copied().unwrap_or(0.0)
    }

    pub fn set(&mut self, action: &str, value: f64) {
        if value == 0.0 {
            self.0.remove(action);
        } else if let Some(old) = self.0.get_mut(action) {
            *old = value;
        } else {
            self.0.insert(action.to_owned(), value);
        }
    }

    /// The actions that are not 0, sorted.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn look(&self) -> Look {
        Look { yaw_deg: self.value(LOOK_YAW), pitch_deg: self.value(LOOK_PITCH) }
    }

    fn is_down(&self, action: &str) -> bool {
        self.value(action) >= 0.5
    }
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Player {
    pub input: Input,
    input_before: Input,
    pub camera: CameraRig,
}

impl Player {
    pub fn begin_tick(&mut self, input: &Input) {
        if self.input_before != self.input || self.input != *input {
            self.input_before = std::mem::replace(&mut self.input, input.clone());
        }
    }

    pub fn held(&self, action: &str) -> bool {
        self.input.is_down(action)
    }

    pub fn pressed(&self, action: &str) -> bool {
        self.held(action) && !self.input_before.is_down(action)
    }

    pub fn released(&self, action: &str) -> bool {
        !self.held(action) && self.input_before.is_down(action)
    }

    pub fn look(&self) -> Look {
        self.camera.look(self.input.look())
    }
}
