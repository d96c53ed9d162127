//! Fills the box that a drag spans across a face.

use egui::{DragValue, Ui};
use glam::IVec3;
use karst_world::blocks::{Area, block_at};

use super::blocks::Spot;
use super::{Tool, Work};
use crate::viewport::Sketch;

pub struct BlockBox {
    from: Option<Spot>,
    depth: i32,
    is_hollow: bool,
}

impl Default for BlockBox {
    fn default() -> Self {
        Self { from: None, depth: 1, is_hollow: false }
    }
}

impl BlockBox {
    /// It stands out from the face, or with Ctrl goes into it.
    fn area(&self, work: &Work) -> Option<Area> {
        let (spot, digs) = (self.from.or_else(|| work.spot())?, work.hand.keys.ctrl);
        let (start, face) = (spot.cell(digs), spot.block.as_dvec3() + 0.5 + spot.normal.as_dvec3() / 2.0);
        let point = self
            .from
            .and_then(|_| work.shop.eye.ray(work.hand.pointer).on_plane(face, spot.normal.as_dvec3()));
        let far = IVec3::select(spot.normal.cmpeq(IVec3::ZERO), point.map_or(start, block_at), start);
        let end = far + spot.normal * (self.depth - 1) * if digs { -1 } else { 1 };
        Some([start.min(end), start.max(end)])
    }
}

impl Tool for BlockBox {
    fn name(&self) -> &str {
        "Box"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["2"]
    }

    fn help(&self) -> &str {
        "Drag across a floor or a wall. Ctrl digs into it, and Shift picks a kind."
    }

    fn options(&mut self, ui: &mut Ui, mut work: Work) {
        work.palette(ui);
        ui.label("Depth");
        ui.add(DragValue::new(&mut self.depth).range(1..=256).speed(0.1));
        ui.checkbox(&mut self.is_hollow, "Hollow");
    }

    fn press(&mut self, mut work: Work) {
        self.from = work.shop.blocks().and_then(|blocks| work.spot_or_pick(&blocks));
    }

    fn drag(&mut self, _: Work, _: f64) {}

    fn release(&mut self, work: Work) {
        let Some(((area @ [first, last], _), blocks)) =
            self.area(&work).zip(self.from.take()).zip(work.shop.blocks())
        else {
            return;
        };
        let (kind, is_inner) =
            (work.chosen(&blocks), |at: IVec3| at.cmpgt(first).all() && at.cmplt(last).all());
        work.shop.edit_blocks("Fill a box", area, |at| {
            Some(if self.is_hollow && is_inner(at) { 0 } else { kind })
        });
    }

    fn sketch(&mut self, work: Work, sketch: &Sketch) {
        self.area(&work).into_iter().for_each(|area| work.cage(area, sketch));
    }
}
