//! The keyboard and the mouse, as events.

use std::time::Instant;

use glam::DVec2;
use karst_core::render::Inspection;
use karst_core::view::Look;
use karst_game::Settings;
use karst_game::settings::controls;
use winit::event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window};

use super::gamepads::Gamepads;
use crate::show::{Device, Event, MouseUse, Steering};

const MOUSE_DEG_PER_COUNT: f64 = 0.12;
const DRAG_DEG_PER_HEIGHT: f64 = 220.0;
const STICK_DEG_PER_S: f64 = 170.0;
const PIXELS_PER_NOTCH: f64 = 50.0;

pub struct Devices {
    pub shows_figures: bool,
    pub inspection: Inspection,
    pub freezes_culling: bool,
    /// As last reported, since winit panics if a window that has just been destroyed is asked.
    pub window_size: [u32; 2],
    events: Vec<Event>,
    gamepads: Gamepads,
    /// Degrees of yaw and pitch for each degree that a hand asks for, right and down.
    pub look_scale: DVec2,
    is_alt_down: bool,
    has_focus: bool,
    is_typing: bool,
    /// What the game would have. Escape takes a captured mouse back until the next click.
    mouse: MouseUse,
    is_captured: bool,
    /// X11 reports raw motion once to the window that holds the pointer, and once more to its owner.
    hears_motion_twice: bool,
    dragging: Option<MouseButton>,
    cursor: Option<DVec2>,
    /// What the wheel has turned since its last whole notch.
    wheel: f64,
    last_poll: Instant,
}

pub fn look_scale(settings: &Settings) -> DVec2 {
    DVec2::new(-1.0, if settings.look_inverted { 1.0 } else { -1.0 }) * settings.look_speed
}

impl Devices {
    pub fn new(settings: &Settings) -> Self {
        Self {
            shows_figures: false,
            inspection: settings.inspection,
            freezes_culling: false,
            window_size: [0; 2],
            events: Vec::new(),
            gamepads: Gamepads::new(),
            look_scale: look_scale(settings),
            is_alt_down: false,
            has_focus: true,
            is_typing: false,
            mouse: MouseUse::Pointing,
            is_captured: false,
            hears_motion_twice: false,
            dragging: None,
            cursor: None,
            wheel: 0.0,
            last_poll: Instant::now(),
        }
    }

    /// Returns all that has happened since the last poll.
    pub fn poll(&mut self, now: Instant) -> Vec<Event> {
        let elapsed_s = (now - std::mem::replace(&mut self.last_poll, now)).as_secs_f64().min(0.1);
        for (pad, stick) in self.gamepads.poll(&mut self.events) {
            // Squared, so that a small push aims finely.
            self.turn(pad, DVec2::new(stick.x, -stick.y) * stick.length() * STICK_DEG_PER_S * elapsed_s);
        }
        std::mem::take(&mut self.events)
    }

    pub fn mouse_moved(&mut self, counts: DVec2) {
        if self.is_captured {
            self.turn(
                Device::Desk,
                counts * MOUSE_DEG_PER_COUNT * if self.hears_motion_twice { 0.5 } else { 1.0 },
            );
        }
    }

    pub fn follow(&mut self, window: &Window, mouse: MouseUse, is_typing: bool) {
        if std::mem::replace(&mut self.mouse, mouse) != mouse {
            self.set_captured(window, mouse == MouseUse::Captured && self.has_focus);
        }
        if std::mem::replace(&mut self.is_typing, is_typing) != is_typing {
            window.set_ime_allowed(is_typing);
        }
    }

    fn set_captured(&mut self, window: &Window, captured: bool) {
        self.is_captured = captured;
        window.set_cursor_visible(!captured);
        // Each platform has one way or the other.
        let modes = if captured {
            [CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            [CursorGrabMode::None; 2]
        };
        let mode = modes.into_iter().find(|mode| window.set_cursor_grab(*mode).is_ok());
        self.hears_motion_twice = cfg!(target_os = "linux") && mode == Some(CursorGrabMode::Confined);
        self.point();
    }

    pub fn window_event(&mut self, window: &Window, event: &WindowEvent) {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => self.key(window, event, *is_synthetic),
            WindowEvent::Ime(Ime::Commit(text)) => self.events.push(Event::Text(text.clone())),
            // The click that takes the mouse back is not the game's.
            WindowEvent::MouseInput { state, .. }
                if state.is_pressed() && self.mouse == MouseUse::Captured && !self.is_captured =>
            {
                self.set_captured(window, true);
            }
            WindowEvent::MouseInput { button, state, .. } => {
                self.dragging = (state.is_pressed() && self.mouse == MouseUse::Dragging).then_some(*button);
                self.control(&format!("Mouse{button:?}"), state.is_pressed());
            }
            WindowEvent::CursorMoved { position, .. } => {
                let place = DVec2::new(position.x, position.y);
                let moved = (place - self.cursor.replace(place).unwrap_or(place))
                    / f64::from(self.window_size[1].max(1));
                match self.dragging {
                    Some(MouseButton::Left) => self.turn(Device::Desk, moved * DRAG_DEG_PER_HEIGHT),
                    Some(_) => self
                        .events
                        .push(Event::Steer(Device::Desk, Steering { pan: moved, ..Steering::default() })),
                    None => self.point(),
                }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => {
                self.scroll((*notches).into())
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.scroll(pixels.y / PIXELS_PER_NOTCH)
            }
            WindowEvent::ModifiersChanged(keys) => self.is_alt_down = keys.state().alt_key(),
            WindowEvent::Resized(size) => self.window_size = (*size).into(),
            WindowEvent::DroppedFile(path) => self.events.push(Event::Dropped(path.clone())),
            WindowEvent::Focused(true) => self.has_focus = true,
            WindowEvent::Focused(false) => {
                (self.has_focus, self.dragging) = (false, None);
                self.set_captured(window, false);
                self.events.push(Event::Lost(Device::Desk));
            }
            _ => {}
        }
    }

    fn key(
        &mut self,
        window: &Window,
        KeyEvent { physical_key, state, repeat, text, .. }: &KeyEvent,
        is_synthetic: bool,
    ) {
        let is_struck = state.is_pressed() && !is_synthetic;
        // Before the key itself, so that one which opens a text box is not typed into it.
        self.events.extend(text.as_ref().filter(|_| is_struck).map(|text| Event::Text(text.to_string())));
        let PhysicalKey::Code(key) = *physical_key else { return };
        if *repeat {
            return self.events.extend(control_named(&key_name(key)).map(Event::Repeat));
        }
        match key {
            _ if !is_struck => {}
            KeyCode::Escape => self.set_captured(window, false),
            KeyCode::F3 => self.shows_figures = !self.shows_figures,
            KeyCode::F4 if !self.is_alt_down => self.inspection = self.inspection.next(),
            KeyCode::F9 if self.inspection == Inspection::Rooms || self.freezes_culling => {
                self.freezes_culling ^= true
            }
            KeyCode::F11 => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
            }
            _ => {}
        }
        self.control(&key_name(key), state.is_pressed());
    }

    fn control(&mut self, name: &str, is_down: bool) {
        self.events
            .extend(control_named(name).map(|name| Event::Control(Device::Desk, name, is_down.into())));
    }

    fn point(&mut self) {
        self.events
            .push(Event::Pointer(self.cursor.filter(|_| !self.is_captured).map(|cursor| cursor.as_vec2())));
    }

    fn turn(&mut self, device: Device, right_and_down_deg: DVec2) {
        let DVec2 { x: yaw_deg, y: pitch_deg } = right_and_down_deg * self.look_scale;
        self.events.push(Event::Steer(
            device,
            Steering { turn: Look { yaw_deg, pitch_deg }, ..Steering::default() },
        ));
    }

    fn scroll(&mut self, notches: f64) {
        self.events.push(Event::Steer(Device::Desk, Steering { zoom: notches, ..Steering::default() }));
        self.wheel += notches;
        for is_down in [true, false].repeat(usize::from(self.wheel.abs() as u8)) {
            self.control(if self.wheel > 0.0 { "WheelUp" } else { "WheelDown" }, is_down);
        }
        self.wheel = self.wheel.fract();
    }
}

/// `None` for what cannot be bound.
fn control_named(name: &str) -> Option<&'static str> {
    controls().find(|control| *control == name)
}

/// winit's keys have the W3C's names, which bindings use without their prefixes.
fn key_name(key: KeyCode) -> String {
    let name = format!("{key:?}");
    ["Key", "Digit", "Arrow"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name).to_owned()
}
