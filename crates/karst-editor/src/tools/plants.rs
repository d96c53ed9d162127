//! Paints where a scattered model grows.

use egui::{ComboBox, DragValue, Ui};
use glam::DVec3;
use karst_world::Stroke;
use karst_world::store::Cover;

use crate::document::Key;
use crate::objects::{stem, written};
use crate::panels::assets::models_of;

use super::brush::Dab;
use crate::Workshop;

pub struct Plants {
    model: Option<String>,
    /// For a model that the game has no rule for.
    spacing_m: f64,
}

impl Default for Plants {
    fn default() -> Self {
        Self { model: None, spacing_m: 5.0 }
    }
}

fn scattered(shop: &Workshop) -> Vec<String> {
    shop.play
        .session
        .game
        .world()
        .space(shop.play.session.game.space())
        .scattered_models()
        .map(str::to_owned)
        .collect()
}

impl Dab for Plants {
    fn name(&self) -> &'static str {
        "Plants"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["9"]
    }

    fn help(&self) -> &'static str {
        "Drag to plant. Ctrl erases all that grows."
    }

    fn is_hard(&self) -> bool {
        true
    }

    fn options(&mut self, ui: &mut Ui, shop: &mut Workshop) {
        let scattered = scattered(shop);
        self.model = self
            .model
            .take()
            .or_else(|| scattered.first().cloned().or_else(|| models_of(&shop.play.files).pop()));
        ComboBox::from_id_salt("plant")
            .selected_text(self.model.as_deref().map_or("The game has no models", stem))
            .show_ui(ui, |ui| {
                models_of(&shop.play.files).iter().for_each(|path| {
                    _ = ui.selectable_value(&mut self.model, Some(path.clone()), stem(path))
                });
            });
        if self.model.as_ref().is_some_and(|model| !scattered.contains(model)) {
            ui.label("Spacing");
            ui.add(
                DragValue::new(&mut self.spacing_m)
                    .range(0.3..=50.0)
                    .speed(0.05)
                    .max_decimals(1)
                    .suffix(" m"),
            );
        }
    }

    /// The scene gets a rule for a model that has none, by which it grows only where it is painted.
    fn begin(&mut self, shop: &mut Workshop, _: DVec3) {
        let Some(model) = &self.model else { return };
        let (key, began_with) = (
            Key::Plants(model.replace(|own: char| !own.is_ascii_alphanumeric(), "-")),
            shop.stage.own_rules.contains(model),
        );
        if !began_with && shop.scene().get(&key).is_none() {
            shop.edit("Plants").set(&key, &["model"], Some(model.as_str().into()));
            shop.edit("Plants").set(&key, &["spacing_m"], Some(written(self.spacing_m)));
        }
    }

    fn stroke(&self, _: f64, is_reversed: bool) -> Option<Stroke> {
        let grown = if is_reversed { Cover::CLEARED } else { Cover::plant_of(self.model.as_ref()?) };
        Some(Stroke::Cover(grown, Cover::PLANT))
    }
}
