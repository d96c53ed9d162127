//! Changes the look of the ground.

use egui::Ui;
use karst_core::terrain::GROUND_LAYERS;
use karst_world::Stroke;
use karst_world::store::Coat;

use super::brush::Dab;
use crate::Workshop;

pub struct Paint {
    /// Of `GROUND_LAYERS`. `None` only tints.
    layer: Option<usize>,
    tint: [u8; 3],
}

impl Default for Paint {
    fn default() -> Self {
        Self { layer: Some(2), tint: [255; 3] }
    }
}

impl Dab for Paint {
    fn name(&self) -> &'static str {
        "Paint"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["7"]
    }

    fn help(&self) -> &'static str {
        "Drag to paint. Ctrl takes paint off."
    }

    fn options(&mut self, ui: &mut Ui, _: &mut Workshop) {
        GROUND_LAYERS
            .into_iter()
            .zip(0..)
            .for_each(|(name, layer)| _ = ui.selectable_value(&mut self.layer, Some(layer), name));
        ui.selectable_value(&mut self.layer, None, "tint only");
        ui.color_edit_button_srgb(&mut self.tint);
    }

    fn stroke(&self, _: f64, is_reversed: bool) -> Option<Stroke> {
        Some(Stroke::Paint(if is_reversed { Coat::default() } else { Coat::of(self.layer, Some(self.tint)) }))
    }
}
