//! Fills the rectangle that a drag spans.

use egui::Ui;
use glam::IVec2;
use karst_core::Error;
use karst_sim::flat::MAX_TILES_AT_ONCE;
use karst_world::tiles::places;

use super::{Tool, Work, tiles};
use crate::viewport::Sketch;

#[derive(Default)]
pub struct TileBox {
    from: Option<IVec2>,
}

impl TileBox {
    fn area(&self, work: &mut Work) -> Option<[IVec2; 2]> {
        work.cell().map(|to| (self.from.unwrap_or(to), to)).map(|(from, to)| [from.min(to), from.max(to)])
    }
}

impl Tool for TileBox {
    fn name(&self) -> &str {
        "Rectangle"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["2"]
    }

    fn help(&self) -> &str {
        "Drag from corner to corner. Ctrl erases, and Shift picks a tile."
    }

    fn options(&mut self, ui: &mut Ui, work: Work) {
        tiles::options(ui, work.shop);
    }

    fn press(&mut self, mut work: Work) {
        self.from = work.cell_or_pick();
    }

    fn drag(&mut self, _: Work, _: f64) {}

    fn release(&mut self, mut work: Work) {
        match self.area(&mut work).zip(self.from.take()) {
            Some((area, _))
                if (area[1] - area[0] + 1).as_i64vec2().element_product() <= MAX_TILES_AT_ONCE =>
            {
                work.paint("Fill a rectangle", places(area))
            }
            Some(_) => {
                _ =
                    work.shop.report::<()>(Err(Error::new(format!("that is over {MAX_TILES_AT_ONCE} tiles"))
                        .remedy("fill it in parts")))
            }
            None => {}
        }
    }

    fn sketch(&mut self, mut work: Work, sketch: &Sketch) {
        self.area(&mut work).into_iter().for_each(|area| work.outline(area, sketch));
    }
}
