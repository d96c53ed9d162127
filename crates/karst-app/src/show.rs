//! What the window and the headless runner need of a game or a model.

use glam::{DVec2, Vec2};
use karst_core::frame::FrameData;
use karst_core::view::Look;
use karst_core::{Error, Result};
use karst_world::Pace;
use serde_json::{Value, json};

use crate::ui::Overlays;

pub trait Show {
    fn start(&mut self) -> Result<()> {
        Ok(())
    }

    fn tick(&mut self) -> Result<()>;

    /// The number of ticks that this run has finished.
    fn ticks(&self) -> u64;

    fn has_quit(&self) -> bool {
        false
    }

    /// Asked when its window's close button is pressed.
    fn may_close(&mut self) -> bool {
        true
    }

    fn mouse(&self) -> MouseUse;

    /// Whether keys are letters now.
    fn is_typing(&self) -> bool {
        false
    }

    fn hear(&mut self, event: Event) -> Result<()>;

    /// Returns what the engine should put on top.
    fn fill(&mut self, frame: &mut FrameData, moment: Moment) -> Result<Overlays>;

    /// Takes in the files that have been saved.
    fn reload_if_changed(&mut self) -> Result<()> {
        Ok(())
    }

    /// What it is waiting to have fixed.
    fn error(&self) -> Option<Error> {
        None
    }

    /// Those that are loaded, and those under way.
    fn chunks(&self) -> (usize, usize) {
        (0, 0)
    }

    /// Whether others depend on its keeping real time.
    fn is_live(&self) -> bool {
        false
    }

    fn network_graph(&self) -> Option<crate::NetworkGraph> {
        None
    }

    /// For the figures of its memory.
    fn script(&self) -> Option<&karst_game::Script> {
        None
    }

    /// `ticks`, `state_hash`, `state` and `entities`, for `--stats`.
    fn summary(&self) -> Result<Value> {
        Ok(empty_summary(self.ticks()))
    }

    /// Writes its own files.
    fn finish(&mut self, _went_well: bool) -> Result<()> {
        Ok(())
    }
}

pub fn empty_summary(ticks: u64) -> Value {
    json!({ "ticks": ticks, "state_hash": null, "state": {}, "entities": {} })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MouseUse {
    /// It turns the view, and is not seen.
    Captured,
    Pointing,
    /// It turns the view while a button is held.
    Dragging,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Device {
    /// The keyboard and the mouse.
    Desk,
    Pad(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// A key, a button or a stick has changed.
    Control(Device, &'static str, f64),
    /// A key that is held has come again.
    Repeat(&'static str),
    /// It can no longer say what is let go.
    Lost(Device),
    Text(String),
    /// A file was let go over the window.
    Dropped(std::path::PathBuf),
    /// In pixels.
    Pointer(Option<Vec2>),
    Steer(Device, Steering),
}

/// What turns the view between ticks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Steering {
    pub turn: Look,
    /// In heights of the picture, right and down.
    pub pan: DVec2,
    /// In notches of the wheel; more is nearer.
    pub zoom: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub size: [u32; 2],
    /// How far through the last finished tick.
    pub progress: f64,
    pub pace: Pace,
}
