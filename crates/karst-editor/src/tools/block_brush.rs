//! Lays, digs or repaints blocks where the pointer goes.

use egui::{DragValue, Ui};
use glam::IVec3;
use karst_world::blocks::{Area, Blocks};

use super::blocks::Spot;
use super::{Tool, Work};
use crate::viewport::Sketch;

/// A longer leap of the pointer, in blocks, is not joined up.
const LONGEST_STROKE: i32 = 24;

#[derive(Default)]
pub struct BlockBrush {
    is_square: bool,
    repaints: bool,
    /// The blocks as they were at the press. A stroke follows those, or it would pile up toward the eye.
    under: Option<Blocks>,
    last: Option<IVec3>,
}

fn round(middle: IVec3, side: i32) -> Area {
    [middle - (side - 1) / 2, middle + side / 2]
}

impl BlockBrush {
    fn middle(&self, spot: Spot, work: &Work) -> IVec3 {
        spot.cell(self.repaints || work.hand.keys.ctrl)
    }
}

impl Tool for BlockBrush {
    fn name(&self) -> &str {
        "Blocks"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["B", "1"]
    }

    fn help(&self) -> &str {
        "Drag to lay blocks. Ctrl digs, and Shift picks a kind."
    }

    fn options(&mut self, ui: &mut Ui, mut work: Work) {
        work.palette(ui);
        ui.label("Size");
        ui.add(DragValue::new(&mut work.shared.brush_tiles).range(1..=32).speed(0.05));
        ui.checkbox(&mut self.is_square, "Square");
        ui.checkbox(&mut self.repaints, "Repaint");
    }

    fn press(&mut self, work: Work) {
        (self.under, self.last) = (work.shop.blocks(), None);
        self.drag(work, 0.0);
    }

    fn drag(&mut self, mut work: Work, _: f64) {
        let Some(blocks) = self.under.clone() else { return };
        let Some(to) = work
            .spot_or_pick(&blocks)
            .map(|spot| self.middle(spot, &work))
            .filter(|own| Some(*own) != self.last)
        else {
            return;
        };
        let from = self
            .last
            .replace(to)
            .filter(|own| (to - own).abs().max_element() <= LONGEST_STROKE)
            .unwrap_or(to);
        let (kind, side, steps) =
            (work.chosen(&blocks), work.shared.brush_tiles, (to - from).abs().max_element().max(1));
        let area @ [first, _] = [round(from.min(to), side)[0], round(from.max(to), side)[1]];
        let dabs: Vec<Area> = (0..=steps)
            .map(|step| {
                round(
                    from + ((to - from).as_dvec3() * f64::from(step) / f64::from(steps)).round().as_ivec3(),
                    side,
                )
            })
            .collect();
        let holds = |[low, high]: &Area, at: IVec3| {
            at.clamp(*low, *high) == at
                && (self.is_square || (2 * (at - low) + 1 - side).length_squared() <= side * side)
        };
        let old = blocks.read(area);
        let suits = |at: IVec3| match old.get(at - first) {
            there if kind == 0 || self.repaints => there != 0,
            there => !blocks.kinds()[there].is_solid,
        };
        let name = if kind == 0 { "Dig blocks" } else { "Lay blocks" };
        work.shop.edit_blocks(name, area, |at| {
            (suits(at) && dabs.iter().any(|dab| holds(dab, at))).then_some(kind)
        });
    }

    fn release(&mut self, _: Work) {
        self.under = None;
    }

    fn sketch(&mut self, work: Work, sketch: &Sketch) {
        if let Some(spot) = self.under.as_ref().map_or_else(|| work.spot(), |own| work.spot_in(own)) {
            work.cage(round(self.middle(spot, &work), work.shared.brush_tiles), sketch);
        }
    }
}
