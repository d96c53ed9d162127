//! Lays an even slope between two places.

use egui::Ui;
use glam::{DVec3, Vec3Swizzles};
use karst_world::{Brush, Stroke};

use super::{Tool, Work, brush};
use crate::panels::theme::ACCENT;
use crate::viewport::Sketch;

const LONGEST_M: f64 = 2_000.0;

#[derive(Default)]
pub struct Ramp(Option<DVec3>);

impl Tool for Ramp {
    fn name(&self) -> &str {
        "Ramp"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["5"]
    }

    fn help(&self) -> &str {
        "Drag from one end of the ramp to the other."
    }

    fn options(&mut self, ui: &mut Ui, work: Work) {
        brush::options(ui, work.shared, true);
    }

    fn press(&mut self, work: Work) {
        self.0 = work.ground();
    }

    fn drag(&mut self, _: Work, _: f64) {}

    fn release(&mut self, work: Work) {
        let Some((from, to)) =
            self.0.take().zip(work.ground()).filter(|(from, to)| from.distance(*to) < LONGEST_M)
        else {
            return;
        };
        let (radius_m, hardness, strength) =
            (work.shared.radius_m, 1.0 - 0.7 * work.shared.falloff, (2.0 * work.shared.strength).min(1.0));
        let dabs = (from.xz().distance(to.xz()) / (0.3 * radius_m)).ceil().max(1.0);
        for at in (0..=dabs as u32).map(|step| from.lerp(to, f64::from(step) / dabs).xz()) {
            work.shop.stroke("Ramp", Brush { at, radius_m, hardness, strength }, Stroke::Ramp([from, to]));
        }
    }

    fn sketch(&mut self, work: Work, sketch: &Sketch) {
        let Some(to) = work.ground() else { return };
        brush::cursor(&work, to, true, sketch);
        if let Some(from) = self.0 {
            let side = (to - from).cross(DVec3::Y).normalize_or_zero() * work.shared.radius_m;
            sketch.path(&[from + side, to + side, to - side, from - side, from + side], 1.5, ACCENT);
            let slope_deg = (to.y - from.y).atan2(from.xz().distance(to.xz())).to_degrees();
            sketch.label(to, &format!("{:.0} m at {slope_deg:.0}°", from.distance(to)), ACCENT);
        }
    }
}
