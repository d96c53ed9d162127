//! Makes the ground level.

use egui::{DragValue, Ui};
use glam::DVec3;
use karst_world::Stroke;

use super::brush::Dab;
use crate::Workshop;

#[derive(Default)]
pub struct Flatten {
    height_m: f64,
    keeps_height: bool,
}

impl Dab for Flatten {
    fn name(&self) -> &'static str {
        "Flatten"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["4"]
    }

    fn help(&self) -> &'static str {
        "Levels the ground to the height at which the stroke starts."
    }

    fn options(&mut self, ui: &mut Ui, _: &mut Workshop) {
        ui.checkbox(&mut self.keeps_height, "Always to");
        ui.add_enabled(
            self.keeps_height,
            DragValue::new(&mut self.height_m).range(-1e4..=1e4).speed(0.1).max_decimals(2).suffix(" m"),
        );
    }

    fn begin(&mut self, _: &mut Workshop, at: DVec3) {
        self.height_m = if self.keeps_height { self.height_m } else { at.y };
    }

    fn stroke(&self, _: f64, _: bool) -> Option<Stroke> {
        Some(Stroke::Flatten(self.height_m))
    }
}
