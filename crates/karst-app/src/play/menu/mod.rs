//! The ready-made pause and settings menu. It is no part of the game: nothing in it is input, or is saved with one.

mod pages;
mod sheet;

use std::path::PathBuf;
use std::rc::Rc;

use karst_assets::Translations;
use karst_core::Result;
use karst_core::render::Quality;
use karst_core::view::Camera;
use karst_game::settings::Chosen;
use karst_game::ui::{Gesture, Lens, Outcome, Pane};
use karst_game::{Sent, Settings};
use karst_sim::{Mouse, PlayerId};
use pages::{GROUPS, Page, UI_SCALES, VIEW_DISTANCES_M};
use sheet::Sheet;

use super::Play;
use super::seats::Seat;
use crate::show::{Device, Event};

/// How dark the game is behind it.
const CURTAIN: f32 = 0.55;

pub(super) struct Menu {
    page: Option<Page>,
    pub seat: Seat,
    pub settings: Settings,
    chosen: Chosen,
    /// Since the window last heard.
    has_changed: bool,
    translations: Rc<Translations>,
}

impl Menu {
    pub fn new(settings: &Settings, file: Option<PathBuf>) -> Self {
        let (page, seat, has_changed, translations) = Default::default();
        Self {
            page,
            seat,
            settings: settings.clone(),
            chosen: Chosen::kept_in(file),
            has_changed,
            translations,
        }
    }

    pub fn is_open(&self) -> bool {
        self.page.is_some()
    }

    pub fn close(&mut self) {
        self.page = None;
        self.chosen.write().unwrap_or_else(|error| tracing::warn!("{error}"));
    }

    pub fn take_changed(&mut self) -> Option<Box<Settings>> {
        std::mem::take(&mut self.has_changed).then(|| Box::new(self.settings.clone()))
    }

    /// A button moves its setting on to the next value, and a slider gives one.
    fn choose(&mut self, key: &str, value: f64) -> Result<()> {
        let after = |all: &[f64], now: f64| all.iter().copied().find(|own| *own > now).unwrap_or(all[0]);
        let now = &self.settings;
        let (key, value): (_, toml::Value) = match key {
            "quality" => {
                ("render.quality", Quality::NAMED[(now.quality as usize + 1) % Quality::NAMED.len()].0.into())
            }
            "shadows" => ("render.shadows", (!now.render.shadows).into()),
            "view" => ("render.view_distance_m", after(&VIEW_DISTANCES_M, now.view_distance_m).into()),
            "fullscreen" => ("window.fullscreen", (!now.window.fullscreen).into()),
            "vsync" => ("window.vsync", (!now.window.vsync).into()),
            "scale" => ("ui.scale", after(&UI_SCALES, now.ui_scale.into()).into()),
            "inverted" => ("look.inverted", (!now.look_inverted).into()),
            "look" => ("look.speed", value.into()),
            "volume" => ("sound.volume", value.into()),
            _ => return Ok(()),
        };
        self.has_changed = true;
        self.chosen.set(&mut self.settings, key, value)
    }
}

impl Play {
    /// A game that others are in goes on.
    pub(super) fn waits_for_menu(&self) -> bool {
        self.menu.is_open() && !self.is_online()
    }

    pub(super) fn open_menu(&mut self) {
        self.seats.release_all();
        (self.menu.page, self.menu.seat) = (Some(Page::Top), Seat::default());
        self.menu.translations = Rc::new(Translations::load(&self.files).unwrap_or_default());
    }

    fn opens_menu(&self, device: Device, name: &str) -> bool {
        let is_free = match (device, name) {
            (Device::Pad(pad), "PadStart") => !self.seats.start_changes_seat(pad),
            (_, name) => name == "Escape" && !self.seats.is_busy(),
        };
        let may = self.options.has_window
            && self.menu.settings.has_menu
            && self.is_running()
            && self.shaper.is_none();
        is_free && may && !self.session.bindings(PlayerId::FIRST).uses(name)
    }

    /// Returns whether the event was the menu's, and so not the game's.
    pub(super) fn hear_in_menu(&mut self, event: &Event) -> bool {
        let Some(page) = self.menu.page else {
            let opens = matches!(*event, Event::Control(device, name, 1.0) if self.opens_menu(device, name));
            opens.then(|| self.open_menu());
            return opens;
        };
        let restarts = matches!(event, Event::Control(_, "F5", 1.0))
            && self.developer.is_some()
            && !self.menu.seat.surface.is_listening()
            && !self.session.bindings(PlayerId::FIRST).uses("F5");
        if restarts {
            self.menu.close();
            return false;
        }
        let seat = &mut self.menu.seat;
        match *event {
            Event::Control(_, name @ ("Escape" | "PadEast" | "PadStart"), 1.0)
                if !seat.surface.is_listening() =>
            {
                match page.above().filter(|_| name != "PadStart") {
                    None => self.menu.close(),
                    above => self.menu.page = above,
                }
            }
            Event::Control(_, name, value) => _ = seat.offer(name, value, Mouse::Free),
            Event::Repeat(name) => seat.repeat(name),
            Event::Pointer(pointer) => _ = seat.surface.handle(&Gesture::Point(pointer)),
            _ => {}
        }
        for outcome in std::mem::take(&mut self.menu.seat.surface.outcomes) {
            self.act(page, outcome).unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        // Not at each step of a slider.
        if matches!(event, Event::Control(_, _, 0.0)) {
            let kept = self.menu.chosen.write().and_then(|()| self.session.write_profile());
            kept.unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        // The game must know where the pointer is when it goes on, and of a gamepad that has gone.
        !matches!(event, Event::Pointer(_) | Event::Lost(_))
    }

    fn act(&mut self, page: Page, outcome: Outcome) -> Result<()> {
        let (action, value) = match outcome {
            Outcome::Send(action, Sent::Number(value)) => (action, value),
            Outcome::Send(..) => return Ok(()),
            Outcome::Bind(action, control) => {
                let (action, controls) =
                    self.session.bindings(PlayerId::FIRST).with_replaced(&action, control);
                self.session.bind(PlayerId::FIRST, action, controls);
                return Ok(());
            }
        };
        match (&*action, page.after(&action, value)) {
            (_, Some(next)) => self.menu.page = Some(next),
            ("resume", _) => self.menu.close(),
            ("quit", _) => self.session.game.host_mut().quit_requested = true,
            ("reset", _) => self.session.reset_bindings(PlayerId::FIRST),
            (group, _) if GROUPS.iter().any(|own| own.0 == group) => {
                self.session.game.world_mut().sounds.volumes.insert(action, value as f32);
            }
            (key, _) => self.menu.choose(key, value)?,
        }
        self.presenter.view_distance_m = self.menu.settings.view_distance_m;
        self.mixer.iter_mut().for_each(|own| own.volume = self.menu.settings.volume as f32);
        Ok(())
    }

    /// It takes its theme from the game's own pane.
    pub(super) fn menu_pane(&self, game: &Pane, size: [u32; 2]) -> Option<Pane> {
        let page = self.menu.page?;
        let language = self.session.game.script().ok().and_then(|own| own.language()).unwrap_or_default();
        let mut sheet = Sheet::new(&game.screen, &self.menu.translations, &language);
        let bindings = self.session.bindings(PlayerId::FIRST);
        self.describe(page, &bindings, &mut sheet);
        let lens = Lens::new(Camera::default(), [0.0, 0.0, 1.0, 1.0], size);
        Some(Pane { screen: sheet.screen, lens, marks: Vec::new(), curtain: CURTAIN, bindings })
    }
}
