//! The keyboard, the mouse and gamepads.

use std::time::Instant;

use glam::DVec2;
use karst_core::render::Inspection;
use karst_game::Settings;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window};

use super::gamepads::Gamepads;
use crate::controls::Controls;
use crate::show::Steering;

const MOUSE_DEG_PER_COUNT: f64 = 0.12;
const DRAG_DEG_PER_HEIGHT: f64 = 220.0;
const STICK_DEG_PER_S: f64 = 170.0;
const PIXELS_PER_NOTCH: f64 = 50.0;

pub struct Devices {
    pub controls: Controls,
    pub shows_figures: bool,
    pub inspection: Inspection,
    /// As last reported, since winit panics if a window that has just been destroyed is asked.
    pub window_size: [u32; 2],
    gamepads: Gamepads,
    /// Degrees of yaw and pitch for each degree that a hand asks for, right and down.
    look_scale: DVec2,
    is_alt_down: bool,
    can_capture: bool,
    is_captured: bool,
    /// X11 reports raw motion once to the window that holds the pointer, and once more to its owner.
    hears_motion_twice: bool,
    dragging: Option<MouseButton>,
    cursor: Option<DVec2>,
    /// What the wheel has turned since its last whole notch.
    wheel: f64,
    steering: Steering,
    last_poll: Instant,
}

impl Devices {
    pub fn new(settings: &Settings, can_capture: bool) -> Self {
        Self {
            controls: Controls::new(settings.bindings.clone()),
            shows_figures: false,
            inspection: settings.inspection,
            window_size: [0; 2],
            gamepads: Gamepads::new(),
            look_scale: DVec2::new(-1.0, if settings.look_inverted { 1.0 } else { -1.0 })
                * settings.look_speed,
            can_capture,
            is_alt_down: false,
            is_captured: false,
            hears_motion_twice: false,
            dragging: None,
            cursor: None,
            wheel: 0.0,
            steering: Steering::default(),
            last_poll: Instant::now(),
        }
    }

    /// Returns how the view was steered since the last poll.
    pub fn poll(&mut self, now: Instant) -> Steering {
        let elapsed_s = (now - std::mem::replace(&mut self.last_poll, now)).as_secs_f64().min(0.1);
        let stick = self.gamepads.poll(&mut self.controls);
        // Squared, so that a small push aims finely.
        self.turn(DVec2::new(stick.x, -stick.y) * stick.length() * STICK_DEG_PER_S * elapsed_s);
        std::mem::take(&mut self.steering)
    }

    pub fn mouse_moved(&mut self, counts: DVec2) {
        if self.is_captured {
            self.turn(counts * MOUSE_DEG_PER_COUNT * if self.hears_motion_twice { 0.5 } else { 1.0 });
        }
    }

    pub fn set_captured(&mut self, window: &Window, captured: bool) {
        self.is_captured = captured && self.can_capture;
        window.set_cursor_visible(!self.is_captured);
        // Each platform has one way or the other.
        let modes = if self.is_captured {
            [CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            [CursorGrabMode::None; 2]
        };
        let mode = modes.into_iter().find(|mode| window.set_cursor_grab(*mode).is_ok());
        self.hears_motion_twice = cfg!(target_os = "linux") && mode == Some(CursorGrabMode::Confined);
    }

    pub fn window_event(&mut self, window: &Window, event: &WindowEvent) {
        match event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                is_synthetic,
                ..
            } => {
                match key {
                    _ if !state.is_pressed() || *is_synthetic => {}
                    KeyCode::Escape => self.set_captured(window, false),
                    KeyCode::F3 => self.shows_figures = !self.shows_figures,
                    KeyCode::F4 if !self.is_alt_down => self.inspection = self.inspection.next(),
                    KeyCode::F11 => window.set_fullscreen(
                        window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                    ),
                    _ => {}
                }
                self.controls.set(&key_name(*key), state.is_pressed().into());
            }
            // The click that takes the mouse back is not the game's.
            WindowEvent::MouseInput { state, .. }
                if state.is_pressed() && self.can_capture && !self.is_captured =>
            {
                self.set_captured(window, true);
            }
            WindowEvent::MouseInput { button, state, .. } => {
                self.dragging = (state.is_pressed() && !self.can_capture).then_some(*button);
                self.controls.set(&format!("Mouse{button:?}"), state.is_pressed().into());
            }
            WindowEvent::CursorMoved { position, .. } => {
                let place = DVec2::new(position.x, position.y) / f64::from(self.window_size[1].max(1));
                let moved = place - self.cursor.replace(place).unwrap_or(place);
                match self.dragging {
                    Some(MouseButton::Left) => self.turn(moved * DRAG_DEG_PER_HEIGHT),
                    Some(_) => self.steering.pan += moved,
                    None => {}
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
            WindowEvent::Focused(false) => {
                self.dragging = None;
                self.set_captured(window, false);
                self.controls.release(|control| !Gamepads::has(control));
            }
            _ => {}
        }
    }

    fn turn(&mut self, right_and_down_deg: DVec2) {
        let turn = right_and_down_deg * self.look_scale;
        self.steering.turn.yaw_deg += turn.x;
        self.steering.turn.pitch_deg += turn.y;
    }

    fn scroll(&mut self, notches: f64) {
        self.steering.zoom += notches;
        self.wheel += notches;
        for _ in 0..self.wheel.abs() as u8 {
            self.controls.tap(if self.wheel > 0.0 { "WheelUp" } else { "WheelDown" });
        }
        self.wheel = self.wheel.fract();
    }
}

/// winit's keys have the W3C's names, which bindings use without their prefixes.
fn key_name(key: KeyCode) -> String {
    let name = format!("{key:?}");
    ["Key", "Digit", "Arrow"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name).to_owned()
}
