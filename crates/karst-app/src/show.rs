//! What the window and the headless runner need of a game or a model.

use glam::DVec2;
use karst_core::Result;
use karst_core::frame::FrameData;
use karst_core::view::Look;
use karst_world::Pace;
use serde_json::Value;

use crate::controls::Controls;

pub trait Show {
    fn start(&mut self) -> Result<()>;

    fn tick(&mut self, controls: Option<&mut Controls>) -> Result<()>;

    /// The number of finished ticks.
    fn ticks(&self) -> u64;

    fn has_quit(&self) -> bool;

    /// Whether the mouse turns the view without a button being held.
    fn captures_mouse(&self) -> bool;

    fn steer(&mut self, steering: Steering);

    fn fill(&mut self, frame: &mut FrameData, moment: Moment);

    /// The text to show over the picture.
    fn labels(&mut self) -> Result<Vec<String>>;

    /// `None` if no script has changed.
    fn reload_if_changed(&mut self) -> Option<Result<()>>;

    /// Those that are loaded, and those under way.
    fn chunks(&self) -> (usize, usize);

    /// `state_hash`, `state` and `entities`, for `--stats`.
    fn summary(&self) -> Result<Value>;

    fn recording(&self) -> Option<String>;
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
