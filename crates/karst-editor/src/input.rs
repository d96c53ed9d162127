//! The window's events, as egui wants them.

use std::collections::BTreeSet;
use std::time::Instant;

use egui::{Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use karst_app::{Device, Event};

pub struct Input {
    /// In points.
    pub pointer: Pos2,
    /// Pixels to a point.
    pub scale: f32,
    pub size: [u32; 2],
    held: BTreeSet<&'static str>,
    events: Vec<egui::Event>,
    /// What was last copied in a text box.
    pub copied: String,
    started: Instant,
}

impl Default for Input {
    fn default() -> Self {
        let (held, events, copied) = Default::default();
        Self {
            pointer: pos2(-1.0, -1.0),
            scale: 1.0,
            size: [1_280, 720],
            held,
            events,
            copied,
            started: Instant::now(),
        }
    }
}

pub fn button_named(name: &str) -> Option<PointerButton> {
    let all = [
        ("MouseLeft", PointerButton::Primary),
        ("MouseRight", PointerButton::Secondary),
        ("MouseMiddle", PointerButton::Middle),
    ];
    all.into_iter().find(|(own, _)| *own == name).map(|(_, button)| button)
}

impl Input {
    pub fn is_held(&self, name: &str) -> bool {
        self.held.contains(name)
    }

    pub fn has_a_button_down(&self) -> bool {
        self.held.iter().any(|name| name.starts_with("Mouse"))
    }

    pub fn modifiers(&self) -> Modifiers {
        let [alt, ctrl, shift] =
            ["Alt", "Control", "Shift"].map(|name| self.held.iter().any(|own| own.starts_with(name)));
        Modifiers { alt, ctrl, shift, command: ctrl, mac_cmd: false }
    }

    /// As the list of actions spells it, such as `Ctrl+Shift+Z`.
    pub fn chord(&self, key: &str) -> String {
        let Modifiers { alt, ctrl, shift, .. } = self.modifiers();
        [("Ctrl+", ctrl), ("Alt+", alt), ("Shift+", shift), (key, true)]
            .into_iter()
            .filter(|own| own.1)
            .map(|own| own.0)
            .collect()
    }

    pub fn fit(&mut self, size: [u32; 2]) {
        (self.size, self.scale) = (size, (size[1] as f32 / 1_000.0 * 4.0).floor().clamp(4.0, 12.0) / 4.0);
    }

    pub fn screen(&self) -> Rect {
        Rect::from_min_size(Pos2::ZERO, vec2(self.size[0] as f32, self.size[1] as f32) / self.scale)
    }

    pub fn release_all(&mut self) {
        for name in self.held.clone() {
            self.hear(&Event::Control(Device::Desk, name, 0.0), true);
        }
    }

    /// What is not `for_panels` is only kept track of.
    pub fn hear(&mut self, event: &Event, for_panels: bool) {
        let count = self.events.len();
        match *event {
            Event::Pointer(Some(pixel)) => {
                self.pointer = pos2(pixel.x, pixel.y) / self.scale;
                self.events.push(egui::Event::PointerMoved(self.pointer));
            }
            Event::Control(Device::Desk, name, value) => {
                _ = if value > 0.0 { self.held.insert(name) } else { self.held.remove(name) };
                self.press(name, value > 0.0, false);
            }
            Event::Repeat(name) => self.press(name, true, true),
            Event::Text(ref text)
                if !text.chars().any(char::is_control) && self.modifiers().ctrl == self.modifiers().alt =>
            {
                self.events.push(egui::Event::Text(text.clone()))
            }
            Event::Steer(Device::Desk, steering) if steering.zoom != 0.0 => {
                self.events.push(egui::Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Line,
                    delta: vec2(0.0, steering.zoom as f32),
                    phase: egui::TouchPhase::Move,
                    source: egui::MouseWheelSource::Unknown,
                    modifiers: self.modifiers(),
                })
            }
            Event::Lost(Device::Desk) => self.release_all(),
            _ => {}
        }
        if !for_panels {
            self.events.truncate(count);
        }
    }

    fn press(&mut self, name: &str, pressed: bool, repeat: bool) {
        let modifiers = self.modifiers();
        self.events.push(egui::Event::ModifiersChanged(modifiers));
        self.events.extend(match (button_named(name), name) {
            (Some(button), _) => {
                Some(egui::Event::PointerButton { pos: self.pointer, button, pressed, modifiers })
            }
            (_, "C") if pressed && modifiers.ctrl => Some(egui::Event::Copy),
            (_, "X") if pressed && modifiers.ctrl => Some(egui::Event::Cut),
            (_, "V") if pressed && modifiers.ctrl => Some(egui::Event::Paste(self.copied.clone())),
            _ => Key::from_name(name).map(|key| egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat,
                modifiers,
            }),
        });
    }

    pub fn has_news(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn take(&mut self) -> RawInput {
        let (events, time) = (std::mem::take(&mut self.events), Some(self.started.elapsed().as_secs_f64()));
        let mut input = RawInput { screen_rect: Some(self.screen()), events, time, ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.scale);
        input
    }
}
