//! Replaces a patch of like tiles.

use egui::Ui;
use glam::IVec2;
use karst_core::Error;
use karst_world::tiles::Block;

use super::{Tool, Work, tiles};
use crate::viewport::Sketch;

/// A map has no edge, so a patch must end within this many tiles of the click.
const REACH: i32 = 256;

pub struct TileFill;

/// `None` if it reaches the block's rim.
fn patch(mut block: Block, start: IVec2) -> Option<Vec<IVec2>> {
    let (wanted, mut found, mut open) = (block.get(start).id(), Vec::new(), vec![start]);
    while let Some(place) = open.pop() {
        if block.get(place).id() == wanted {
            let own = Some(place - block.first).filter(|_| (place - start).abs().max_element() < REACH)?;
            block.cells[(own.y * block.size.x + own.x) as usize].0 = wanted ^ 1;
            found.push(place);
            open.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| place + step));
        }
    }
    Some(found)
}

impl Tool for TileFill {
    fn name(&self) -> &str {
        "Fill"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["3"]
    }

    fn help(&self) -> &str {
        "Click to replace a patch of like tiles, or to fill a closed space. Ctrl erases, and Shift picks a tile."
    }

    fn options(&mut self, ui: &mut Ui, work: Work) {
        tiles::options(ui, work.shop);
    }

    fn press(&mut self, mut work: Work) {
        let Some(start) = work.cell_or_pick() else { return };
        let found = work
            .shop
            .with_layer(|world, layer| patch(world.tiles(layer).block([start - REACH, start + REACH]), start))
            .flatten();
        let open = || {
            Error::new(format!("that patch goes on for over {REACH} tiles"))
                .remedy("close it in, or use the rectangle")
        };
        work.shop
            .report(found.ok_or_else(open))
            .into_iter()
            .for_each(|places| work.paint("Fill tiles", places));
    }

    fn drag(&mut self, _: Work, _: f64) {}

    fn sketch(&mut self, mut work: Work, sketch: &Sketch) {
        work.cell().into_iter().for_each(|place| work.outline([place; 2], sketch));
    }
}
