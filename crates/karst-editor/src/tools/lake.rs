//! Digs a basin and fills it with water.

use egui::{Color32, DragValue, Ui};
use glam::{DVec3, Vec3Swizzles};
use karst_world::{Brush, Stroke};

use super::{Shared, Tool, Work, brush};
use crate::objects::{table, written_triple};
use crate::viewport::Sketch;

/// How far the shore stands over the water.
const BANK_M: f64 = 0.35;
/// Of the radius: level ground that hides the corners of the square of water.
const SHORE: f64 = 1.5;

pub struct Lake {
    centre: Option<DVec3>,
    depth_m: f64,
    digs: bool,
}

impl Default for Lake {
    fn default() -> Self {
        Self { centre: None, depth_m: 2.5, digs: true }
    }
}

impl Lake {
    /// A click takes the brush's.
    fn radius_m(centre: DVec3, work: &Work) -> f64 {
        let dragged = work.ground().map(|edge| edge.xz().distance(centre.xz())).filter(|own| *own > 2.0);
        dragged.unwrap_or(work.shared.radius_m).clamp(2.0, *Shared::RADII_M.end())
    }
}

impl Tool for Lake {
    fn name(&self) -> &str {
        "Water"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["0"]
    }

    fn help(&self) -> &str {
        "Drag from the middle of a lake to its shore. The water is an object, to move and scale."
    }

    fn options(&mut self, ui: &mut Ui, work: Work) {
        brush::options(ui, work.shared, false);
        ui.label("Depth");
        ui.add(DragValue::new(&mut self.depth_m).range(0.5..=100.0).speed(0.05).max_decimals(1).suffix(" m"));
        ui.checkbox(&mut self.digs, "Dig a basin");
    }

    fn press(&mut self, work: Work) {
        self.centre = work.ground();
    }

    fn drag(&mut self, _: Work, _: f64) {}

    fn release(&mut self, work: Work) {
        let Some(centre) = self.centre.take() else { return };
        let (radius_m, at) = (Self::radius_m(centre, &work), centre.xz());
        let shore = brush::ring(work.shop, at, radius_m);
        let lowest_m = shore.iter().map(|own| own.y).fold(f64::MAX, f64::min);
        let digs = self.digs && work.shop.height_m(at).is_some();
        let shore_m = if digs {
            shore.iter().map(|own| own.y).sum::<f64>() / shore.len() as f64
        } else {
            lowest_m + BANK_M
        };
        if digs {
            work.shop.stroke(
                "Water",
                Brush { at, radius_m: radius_m * SHORE / 0.65, hardness: 0.65, strength: 1.0 },
                Stroke::Flatten(shore_m),
            );
            work.shop.stroke(
                "Water",
                Brush { at, radius_m: radius_m * 1.15, hardness: 0.15, strength: 1.0 },
                Stroke::Raise(-self.depth_m - BANK_M),
            );
        }
        let size_m =
            DVec3::new(2.1 * radius_m, (self.depth_m + 1.0).max(shore_m - centre.y + 1.0), 2.1 * radius_m);
        let fields = [
            ("water", true.into()),
            ("at", written_triple(centre.with_y(shore_m - BANK_M))),
            ("scale", written_triple(size_m)),
        ];
        let id = work.shop.edit("Water").add(table(fields));
        work.shop.follow();
        work.shop.select([id]);
    }

    fn sketch(&mut self, work: Work, sketch: &Sketch) {
        if let Some(centre) = self.centre.or(work.ground()) {
            sketch.path(
                &brush::ring(work.shop, centre.xz(), Self::radius_m(centre, &work)),
                2.0,
                Color32::from_rgb(110, 190, 255),
            );
        }
    }
}
