//! Gamepads, as controls. They may come and go while the game runs, and all drive the first player.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::DVec2;

use crate::controls::Controls;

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
    right_stick: DVec2,
}

impl Gamepads {
    pub fn new() -> Self {
        let library =
            Gilrs::new().inspect_err(|error| tracing::info!("gamepads cannot be used: {error}")).ok();
        Self { library, right_stick: DVec2::ZERO }
    }

    pub fn has(control: &str) -> bool {
        BUTTONS
            .iter()
            .map(|(_, name)| name)
            .chain(AXES.iter().map(|(_, name)| name))
            .any(|name| *name == control)
    }

    /// Returns where the right stick is, right and up.
    pub fn poll(&mut self, controls: &mut Controls) -> DVec2 {
        while let Some(event) = self.library.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonChanged(button, value, _) => Self::press(button, value, controls),
                EventType::AxisChanged(axis, value, _) => self.tilt(axis, value, controls),
                EventType::Disconnected => self.unplug(controls),
                _ => {}
            }
        }
        self.right_stick
    }

    fn press(button: Button, value: f32, controls: &mut Controls) {
        BUTTONS
            .iter()
            .filter(|(known, _)| *known == button)
            .for_each(|(_, name)| controls.set(name, rounded(value)));
    }

    fn tilt(&mut self, axis: Axis, value: f32, controls: &mut Controls) {
        AXES.iter()
            .filter(|(known, _)| *known == axis)
            .for_each(|(_, name)| controls.set_level(name, rounded(value)));
        match axis {
            Axis::RightStickX => self.right_stick.x = value.into(),
            Axis::RightStickY => self.right_stick.y = value.into(),
            _ => {}
        }
    }

    fn unplug(&mut self, controls: &mut Controls) {
        self.right_stick = DVec2::ZERO;
        controls.release(Self::has);
    }
}

/// Hundredths keep a trembling stick from filling a recording.
fn rounded(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use karst_game::settings::{Bindings, controls};
    use karst_sim::Input;

    use super::*;

    #[test]
    fn a_pad_walks_jumps_and_looks_until_it_is_unplugged() {
        let mut pads = Gamepads { library: None, right_stick: DVec2::ZERO };
        let (mut controls, mut input) = (Controls::new(Bindings::default()), Input::default());
        let actions = |input: &Input| ["right", "forward", "jump"].map(|action| input.value(action));
        pads.tilt(Axis::LeftStickX, -0.25, &mut controls);
        pads.tilt(Axis::LeftStickY, 0.9, &mut controls);
        pads.tilt(Axis::RightStickX, 0.5, &mut controls);
        Gamepads::press(Button::South, 1.0, &mut controls);
        controls.deliver(&mut input);
        assert_eq!((actions(&input), pads.poll(&mut controls)), ([-0.25, 0.9, 1.0], DVec2::new(0.5, 0.0)));
        pads.unplug(&mut controls);
        controls.deliver(&mut input);
        assert_eq!((actions(&input), pads.poll(&mut controls)), ([0.0; 3], DVec2::ZERO));
    }

    #[test]
    fn every_part_of_a_pad_can_be_bound() {
        assert_eq!(controls().filter(|control| Gamepads::has(control)).count(), BUTTONS.len() + AXES.len());
    }
}
