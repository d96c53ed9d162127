//! Roughens the ground.

use egui::{DragValue, Ui};
use karst_world::Stroke;

use super::brush::Dab;
use crate::Workshop;

pub struct Noise {
    wavelength_m: f64,
}

impl Default for Noise {
    fn default() -> Self {
        Self { wavelength_m: 5.0 }
    }
}

impl Dab for Noise {
    fn name(&self) -> &'static str {
        "Noise"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["6"]
    }

    fn help(&self) -> &'static str {
        "Drag to add bumps. Ctrl takes them away again."
    }

    fn options(&mut self, ui: &mut Ui, _: &mut Workshop) {
        ui.label("Bumps");
        ui.add(
            DragValue::new(&mut self.wavelength_m).range(2.0..=200.0).speed(0.1).max_decimals(1).suffix(" m"),
        );
    }

    fn stroke(&self, _: f64, is_reversed: bool) -> Option<Stroke> {
        Some(Stroke::Roughen {
            height_m: self.wavelength_m * if is_reversed { -0.05 } else { 0.05 },
            wavelength_m: self.wavelength_m,
        })
    }
}
