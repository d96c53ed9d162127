//! Which device is whose, and whether what it does is for their widgets or for the game.

use std::collections::BTreeMap;

use karst_game::settings::is_on_gamepad;
use karst_game::ui::{Gesture, Outcome, Surface};
use karst_game::{Inputs, Session, Settings, send};
use karst_sim::{LOOK_PITCH, LOOK_YAW, MAX_PITCH_DEG, Mouse, PlayerId};

use crate::controls::Controls;
use crate::show::{Device, Event};

#[derive(Default)]
pub(super) struct Seat {
    controls: Controls,
    pub surface: Surface,
    /// Each of their controls as the device last gave it, rounded to −1, 0 or 1.
    levels: BTreeMap<&'static str, i8>,
}

pub struct Seats {
    seats: BTreeMap<PlayerId, Seat>,
    /// Those that have joined. Any other drives the first player.
    pads: BTreeMap<usize, PlayerId>,
    /// Those who play on the keyboard.
    typists: Vec<PlayerId>,
    most: u32,
}

impl Seats {
    pub fn new(settings: &Settings) -> Self {
        let typists = [PlayerId::FIRST].into_iter().chain(settings.shared_keys.keys().copied()).collect();
        Self { seats: BTreeMap::new(), pads: BTreeMap::new(), typists, most: settings.local_players }
    }

    /// How many may play at this machine.
    pub fn most(&self) -> u32 {
        self.most
    }

    pub fn surface(&mut self, player: PlayerId) -> &mut Surface {
        &mut self.seats.entry(player).or_default().surface
    }

    /// The first player, who has the mouse.
    pub fn has_widgets(&self) -> bool {
        self.seats.get(&PlayerId::FIRST).is_some_and(|seat| seat.surface.has_widgets())
    }

    /// Whether Esc has something of the first player's to cancel.
    pub fn is_busy(&self) -> bool {
        self.seats.get(&PlayerId::FIRST).is_some_and(|seat| seat.surface.is_busy())
    }

    pub fn is_typing(&self) -> bool {
        self.seats.get(&PlayerId::FIRST).is_some_and(|seat| seat.surface.is_typing())
    }

    pub fn release_all(&mut self) {
        for seat in self.seats.values_mut() {
            seat.controls.release(|_| true);
            seat.levels.clear();
        }
    }

    /// Whether Start on this gamepad would join or leave.
    pub fn start_changes_seat(&self, pad: usize) -> bool {
        match self.pads.get(&pad) {
            Some(id) => self.seats.get(id).is_some_and(|seat| seat.levels.get("PadSelect") == Some(&1)),
            None => self.typists.len() + self.pads.len() < self.most as usize,
        }
    }

    /// Drops the presses that no tick will see.
    pub fn forget(&mut self) {
        for seat in self.seats.values_mut() {
            seat.controls.forget();
            seat.surface.outcomes.clear();
        }
    }

    /// Brings `held` up to date, and fills `inputs` with it and what widgets send in this tick.
    pub fn deliver(&mut self, held: &mut Inputs, session: &mut Session, inputs: &mut Inputs) {
        let mut sent = Vec::new();
        for (id, seat) in &mut self.seats {
            if let Some(input) = held.get_mut(id).filter(|_| seat.controls.has_news()) {
                seat.controls.deliver(&session.bindings(*id), input);
            }
            for outcome in seat.surface.outcomes.drain(..) {
                match outcome {
                    Outcome::Send(action, value) => sent.push((*id, action, value)),
                    Outcome::Bind(action, control) => {
                        let (action, controls) = session.bindings(*id).with_replaced(&action, control);
                        session.bind(*id, action, controls);
                    }
                }
            }
        }
        karst_game::copy_inputs(inputs, held);
        sent.iter().for_each(|(id, action, value)| {
            inputs.get_mut(id).into_iter().for_each(|input| send(input, action, value))
        });
    }

    pub fn hear(&mut self, event: Event, held: &mut Inputs, session: &Session) {
        match event {
            Event::Control(Device::Pad(pad), "PadStart", 1.0) if self.change_seat(pad, held) => {}
            Event::Control(device, name, value) => {
                let owners = self.owners(device);
                let mouse =
                    session.game.world().player_at(owners[0]).map_or(Mouse::Auto, |player| player.mouse);
                if !self.seats.entry(owners[0]).or_default().offer(name, value, mouse) {
                    owners
                        .into_iter()
                        .for_each(|id| self.seats.entry(id).or_default().controls.set(name, value));
                }
            }
            Event::Repeat(name) => self.seats.entry(PlayerId::FIRST).or_default().repeat(name),
            Event::Lost(device) => {
                let is_own = |control: &str| is_on_gamepad(control) == (device != Device::Desk);
                for id in self.owners(device) {
                    let seat = self.seats.entry(id).or_default();
                    seat.controls.release(is_own);
                    seat.levels.retain(|control, _| !is_own(control));
                }
                // Its player stays in the game, for the next pad that joins.
                self.pads.retain(|pad, _| device != Device::Pad(*pad));
            }
            Event::Dropped(_) => {}
            Event::Text(text) => _ = self.surface(PlayerId::FIRST).handle(&Gesture::Type(text)),
            Event::Pointer(pointer) => _ = self.surface(PlayerId::FIRST).handle(&Gesture::Point(pointer)),
            Event::Steer(device, steering) => {
                let id = self.owners(device)[0];
                let own_pitch_deg =
                    session.game.world().player_at(id).map_or(0.0, |player| player.camera.turn.pitch_deg);
                if let Some(input) = held.get_mut(&id) {
                    let (look, [low, high]) =
                        (input.look(), [-MAX_PITCH_DEG, MAX_PITCH_DEG].map(|limit| limit - own_pitch_deg));
                    // Thousandths of a degree are finer than any hand, and keep recordings short.
                    let rounded = |degrees: f64| (degrees * 1_000.0).round() / 1_000.0;
                    input.set(LOOK_YAW, rounded((look.yaw_deg + steering.turn.yaw_deg) % 360.0));
                    input.set(
                        LOOK_PITCH,
                        rounded((look.pitch_deg + steering.turn.pitch_deg).clamp(low, high)),
                    );
                }
            }
        }
    }

    /// The first has its widgets.
    fn owners(&self, device: Device) -> Vec<PlayerId> {
        match device {
            Device::Desk => self.typists.clone(),
            Device::Pad(pad) => vec![self.pads.get(&pad).copied().unwrap_or(PlayerId::FIRST)],
        }
    }

    /// Start joins, and with Select held it leaves. Returns whether either happened.
    fn change_seat(&mut self, pad: usize, held: &mut Inputs) -> bool {
        if let Some(&id) = self.pads.get(&pad) {
            let leaves = self.seats.get(&id).is_some_and(|seat| seat.levels.get("PadSelect") == Some(&1));
            if leaves {
                self.pads.remove(&pad);
                self.seats.remove(&id);
                held.remove(&id);
            }
            return leaves;
        }
        let is_free = |id: &PlayerId| !self.typists.contains(id) && !self.pads.values().any(|own| own == id);
        let Some(id) = (2..=self.most).map(PlayerId).find(is_free) else { return false };
        self.seats.entry(PlayerId::FIRST).or_default().controls.release(is_on_gamepad);
        self.pads.insert(pad, id);
        held.entry(id).or_default();
        true
    }
}

impl Seat {
    pub fn repeat(&mut self, name: &str) {
        let repeats = gesture(name, 1)
            .filter(|gesture| matches!(gesture, Gesture::Move(_) | Gesture::Backspace | Gesture::Delete));
        repeats.iter().for_each(|gesture| _ = self.surface.handle(gesture));
    }

    /// Returns whether the widgets took it.
    pub fn offer(&mut self, name: &'static str, value: f64, mouse: Mouse) -> bool {
        let level = value.round() as i8;
        let has_changed = self.levels.insert(name, level).unwrap_or(0) != level;
        let (surface, is_stick) = (&mut self.surface, name.ends_with("StickX") || name.ends_with("StickY"));
        if !has_changed || level == 0 {
            return (name == "MouseLeft" && surface.handle(&Gesture::Release))
                || (level != 0 && surface.has_focus() && name.starts_with("Left") && is_stick);
        }
        surface.uses_gamepad = is_on_gamepad(name);
        if !is_stick && surface.offer_control(name) {
            return true;
        }
        let (is_letter, gesture) =
            (surface.is_typing() && !is_on_gamepad(name) && !name.starts_with("Mouse"), gesture(name, level));
        let gesture = gesture.filter(|gesture| {
            (mouse != Mouse::Captured || surface.has_focus()) && !(is_letter && *gesture == Gesture::Grab)
        });
        let wakes =
            (name.starts_with("Pad") || surface.is_menu()) && matches!(gesture, Some(Gesture::Move(_)));
        (wakes && surface.take_focus())
            || gesture.is_some_and(|gesture| surface.handle(&gesture))
            || is_letter
    }
}

fn gesture(control: &str, level: i8) -> Option<Gesture> {
    Some(match control {
        "MouseLeft" => Gesture::Press,
        "Up" | "PadUp" => Gesture::Move([0, -1]),
        "Down" | "PadDown" => Gesture::Move([0, 1]),
        "Left" | "PadLeft" => Gesture::Move([-1, 0]),
        "Right" | "PadRight" => Gesture::Move([1, 0]),
        "LeftStickX" => Gesture::Move([level, 0]),
        "LeftStickY" => Gesture::Move([0, -level]),
        "Tab" => Gesture::Tab,
        "Enter" | "NumpadEnter" => Gesture::Accept,
        "PadSouth" => Gesture::PadAccept,
        "Space" | "PadWest" => Gesture::Grab,
        "Escape" | "PadEast" => Gesture::Cancel,
        "Backspace" => Gesture::Backspace,
        "Delete" => Gesture::Delete,
        "Home" => Gesture::Home,
        "End" => Gesture::End,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use karst_assets::Files;
    use karst_game::SessionOptions;
    use karst_sim::Input;

    use super::*;

    #[test]
    fn pads_come_and_go_and_keys_are_shared_out() {
        let settings = Settings::parse("players.local = 3\n[input.2]\nforward = ['Up']").unwrap();
        let options = SessionOptions { bindings: settings.bindings_by_player(), ..SessionOptions::default() };
        let mut session = Session::new(Files::embedded("game", Vec::new()), options).unwrap();
        let (mut seats, mut held) =
            (Seats::new(&settings), Inputs::from([1, 2].map(|id| (PlayerId(id), Input::default()))));
        let mut forward_after = |events: &[Event]| {
            events.iter().for_each(|event| seats.hear(event.clone(), &mut held, &session));
            let mut inputs = Inputs::new();
            seats.deliver(&mut held, &mut session, &mut inputs);
            inputs.values().map(|input| input.value("forward")).collect::<Vec<_>>()
        };
        let pad = |pad, name, value| Event::Control(Device::Pad(pad), name, value);
        assert_eq!(forward_after(&[Event::Control(Device::Desk, "Up", 1.0)]), [0.0, 1.0]);
        assert_eq!(forward_after(&[Event::Lost(Device::Desk), pad(7, "LeftStickY", 0.9)]), [0.9, 0.0]);
        assert_eq!(forward_after(&[pad(7, "PadStart", 1.0), pad(7, "LeftStickY", 0.4)]), [0.0, 0.0, 0.4]);
        assert_eq!(forward_after(&[Event::Lost(Device::Pad(7))]), [0.0; 3]);
        assert_eq!(forward_after(&[pad(8, "PadStart", 1.0), pad(8, "PadDown", 1.0)]), [0.0, 0.0, -1.0]);
        assert_eq!(forward_after(&[pad(8, "PadSelect", 1.0), pad(8, "PadStart", 1.0)]), [0.0; 2]);
    }
}
