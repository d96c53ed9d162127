//! Paints tiles where the pointer goes.

use egui::{DragValue, Ui};
use glam::IVec2;
use karst_world::tiles::places;

use super::{Tool, Work, tiles};
use crate::viewport::Sketch;

/// A longer leap of the pointer, in tiles, is not joined up.
const LONGEST_STROKE: i32 = 1_024;

#[derive(Default)]
pub struct TileBrush {
    last: Option<IVec2>,
}

fn square(middle: IVec2, side: i32) -> [IVec2; 2] {
    [middle - (side - 1) / 2, middle + side / 2]
}

impl Tool for TileBrush {
    fn name(&self) -> &str {
        "Brush"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["B", "1"]
    }

    fn help(&self) -> &str {
        "Drag to paint; autotiles join up by themselves. Ctrl erases, and Shift picks a tile."
    }

    fn options(&mut self, ui: &mut Ui, work: Work) {
        ui.label("Size");
        ui.add(DragValue::new(&mut work.shared.brush_tiles).range(1..=32).speed(0.05));
        tiles::options(ui, work.shop);
    }

    fn press(&mut self, work: Work) {
        self.last = None;
        self.drag(work, 0.0);
    }

    fn drag(&mut self, mut work: Work, _: f64) {
        let Some(to) = work.cell_or_pick().filter(|own| Some(*own) != self.last) else { return };
        let from = self
            .last
            .replace(to)
            .filter(|own| (to - own).abs().max_element() <= LONGEST_STROKE)
            .unwrap_or(to);
        let (steps, side) = ((to - from).abs().max_element().max(1), work.shared.brush_tiles);
        let line = (0..=steps).map(|step| {
            from + ((to - from).as_dvec2() * f64::from(step) / f64::from(steps)).round().as_ivec2()
        });
        work.paint("Paint tiles", line.flat_map(|own| places(square(own, side))));
    }

    fn sketch(&mut self, mut work: Work, sketch: &Sketch) {
        if let Some(place) = work.cell() {
            work.outline(square(place, work.shared.brush_tiles), sketch);
        }
    }
}
