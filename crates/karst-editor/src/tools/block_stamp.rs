//! Sets down a MagicaVoxel file as blocks.

use egui::{ComboBox, Ui};
use karst_world::blocks::{Area, Stamp};

use super::{Tool, Work};
use crate::Workshop;
use crate::viewport::Sketch;

#[derive(Default)]
pub struct BlockStamp {
    path: String,
    turns: i32,
    /// As it was last read, for the cursor.
    stamp: Option<Stamp>,
}

impl BlockStamp {
    /// Anew each time, since the file or the recipe may have changed.
    fn read(&mut self, shop: &mut Workshop) {
        let game = &shop.play.session.game;
        let made = game.world().made_blocks(game.space()).cloned();
        let read = made.and_then(|own| {
            karst_sim::blocks::stamp_of(&shop.play.files, &self.path, own.source.kinds(), &own.palette, &[])
        });
        self.stamp = shop.report(read).map(|own| own.turned(self.turns));
    }

    /// It stands on the block before the face.
    fn area(&self, work: &Work) -> Option<Area> {
        let size = self.stamp.as_ref()?.size;
        let first = work.spot()?.cell(false) - (size / 2).with_y(0);
        Some([first, first + size - 1])
    }
}

impl Tool for BlockStamp {
    fn name(&self) -> &str {
        "Stamp"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["3"]
    }

    fn help(&self) -> &str {
        "Choose one of the game's .vox files, and click to set it down. Ctrl digs out its shape."
    }

    fn options(&mut self, ui: &mut Ui, work: Work) {
        let before = (self.path.clone(), self.turns);
        ComboBox::from_id_salt("stamp")
            .width(220.0)
            .selected_text(if self.path.is_empty() { "Choose a .vox file" } else { &self.path })
            .show_ui(ui, |ui| {
                let all = work
                    .shop
                    .play
                    .files
                    .below("")
                    .into_iter()
                    .filter(|path| path.to_lowercase().ends_with(".vox"));
                all.for_each(|path| _ = ui.selectable_value(&mut self.path, path.clone(), path));
            });
        self.turns = (self.turns + i32::from(ui.button("Turn").clicked())) % 4;
        if !self.path.is_empty() && (&self.path, self.turns) != (&before.0, before.1) {
            self.read(work.shop);
        }
    }

    fn press(&mut self, work: Work) {
        (!self.path.is_empty()).then(|| self.read(work.shop));
        if let Some((area @ [first, _], stamp)) = self.area(&work).zip(self.stamp.as_ref()) {
            let kind_at = |at| {
                Some(stamp.get(at - first))
                    .filter(|own| *own != 0)
                    .map(|own| if work.hand.keys.ctrl { 0 } else { own })
            };
            work.shop.edit_blocks("Stamp blocks", area, kind_at);
        }
    }

    fn drag(&mut self, _: Work, _: f64) {}

    fn sketch(&mut self, work: Work, sketch: &Sketch) {
        self.area(&work).into_iter().for_each(|area| work.cage(area, sketch));
    }
}
