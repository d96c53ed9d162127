//! Gamepads, as events. They may come and go while the game runs.

use std::collections::BTreeMap;

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::DVec2;

use crate::show::{Device, Event};

const BUTTONS: [(Button, &str); 16] = [
    (Button::South, "PadSouth"),
    (Button::East, "PadEast"),
    (Button::West, "PadWest"),
    (Button::North, "PadNorth"),
    (Button::DPadUp, "PadUp"),
    (Button::DPadDown, "PadDown"),
    (Button::DPadLeft, "PadLeft"),
    (Button::DPadRight, "PadRight"),
    (Button::Start, "PadStart"),
    (Button::Select, "PadSelect"),
    (Button::LeftTrigger, "LeftBumper"),
    (Button::RightTrigger, "RightBumper"),
    (Button::LeftTrigger2, "LeftTrigger"),
    (Button::RightTrigger2, "RightTrigger"),
    (Button::LeftThumb, "LeftStick"),
    (Button::RightThumb, "RightStick"),
];

const AXES: [(Axis, &str); 4] = [
    (Axis::LeftStickX, "LeftStickX"),
    (Axis::LeftStickY, "LeftStickY"),
    (Axis::RightStickX, "RightStickX"),
    (Axis::RightStickY, "RightStickY"),
];

pub struct Gamepads {
    /// It applies each pad's mapping and dead zones.
    library: Option<Gilrs>,
    right_sticks: BTreeMap<usize, DVec2>,
}

impl Gamepads {
    pub fn new() -> Self {
        let library =
            Gilrs::new().inspect_err(|error| tracing::info!("gamepads cannot be used: {error}")).ok();
        Self { library, right_sticks: BTreeMap::new() }
    }

    /// Returns where each right stick that is tilted is, right and up.
    pub fn poll(&mut self, events: &mut Vec<Event>) -> Vec<(Device, DVec2)> {
        while let Some(event) = self.library.as_mut().and_then(Gilrs::next_event) {
            let pad = usize::from(event.id);
            events.extend(match event.event {
                EventType::ButtonChanged(button, value, _) => control(pad, &BUTTONS, button, value),
                EventType::AxisChanged(axis, value, _) => {
                    let stick = self.right_sticks.entry(pad).or_default();
                    match axis {
                        Axis::RightStickX => stick.x = value.into(),
                        Axis::RightStickY => stick.y = value.into(),
                        _ => {}
                    }
                    control(pad, &AXES, axis, value)
                }
                EventType::Disconnected => {
                    self.right_sticks.remove(&pad);
                    Some(Event::Lost(Device::Pad(pad)))
                }
                _ => None,
            });
        }
        self.right_sticks
            .iter()
            .filter(|(_, stick)| **stick != DVec2::ZERO)
            .map(|(pad, stick)| (Device::Pad(*pad), *stick))
            .collect()
    }
}

fn control<T: PartialEq>(pad: usize, names: &[(T, &'static str)], part: T, value: f32) -> Option<Event> {
    names
        .iter()
        .find(|(known, _)| *known == part)
        .map(|(_, name)| Event::Control(Device::Pad(pad), name, rounded(value)))
}

/// Hundredths keep a trembling stick from filling a recording.
fn rounded(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use karst_game::settings::{controls, is_on_gamepad};

    use super::*;

    #[test]
    fn every_part_of_a_pad_can_be_bound() {
        let parts = BUTTONS.iter().map(|(_, name)| *name).chain(AXES.iter().map(|(_, name)| *name));
        assert_eq!(
            controls().filter(|control| is_on_gamepad(control)).collect::<Vec<_>>(),
            parts.collect::<Vec<_>>()
        );
    }
}
