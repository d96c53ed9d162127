//! The terrain's recipe: any of its steps from above, its curves to drag, and its biomes.

use egui::{Color32, ComboBox, Sense, Ui, vec2};
use glam::Vec2;
use karst_app::curve_graph::CurveGraph;
use karst_core::terrain::GROUND_LAYERS;
use karst_world::generator::Recipe;
use toml::Value;

use super::fields;
use super::map::Survey;
use super::theme::{self, ACCENT, WELL};
use crate::Workshop;
use crate::document::with_key;

#[derive(Default)]
pub struct Generator {
    survey: Survey,
    /// Among the recipe's curves.
    chosen: usize,
    /// Which of its points is held, and the graph's corners, which keep still meanwhile.
    held: Option<(usize, [Vec2; 2])>,
    shows_result: bool,
}

impl Generator {
    pub fn show(&mut self, shop: &mut Workshop, ui: &mut Ui) {
        let world = shop.play.session.game.world();
        let found = world.landform(world.seen_space()).filter(|(own, _)| !own.name.is_empty());
        let Some((path, recipe, whole)) = found
            .map(|(origin, own)| (origin.recipe_path(), own.recipe().clone(), own.names()[0].to_owned()))
        else {
            ui.weak("The game generates nothing. Call `terrain.generate` in its `start`, or give a layer of tiles a `recipe`.");
            return;
        };
        drop(world);
        let change = |shop: &mut Workshop, text: Option<String>| {
            shop.edit_text("Change the generator", &path, |_| text.filter(|text| Recipe::parse(text).is_ok()))
        };
        // The recipe may have lost curves since one was chosen.
        self.chosen = self.chosen.min(recipe.curves.len().saturating_sub(1));
        let index = self.chosen;
        let curve = recipe.curves.get(index);
        if let Some(curve) = curve {
            ui.horizontal(|ui| {
                ComboBox::from_id_salt("curve").width(150.0).selected_text(&curve.name).show_ui(ui, |ui| {
                    recipe.curves.iter().zip(0..).for_each(|(own, number)| {
                        _ = ui.selectable_value(&mut self.chosen, number, &own.name)
                    });
                });
                ui.checkbox(&mut self.shows_result, "Map this step");
            });
            let mut points = curve.points.clone();
            self.graph(ui, &mut points);
            (points != curve.points).then(|| change(shop, Some(recipe.with_curve(index, &points))));
            ui.weak("Drag a point, click to add, right-click to remove.");
        }
        let step = curve.filter(|_| self.shows_result).map_or(&*whole, |curve| {
            if recipe.names.iter().any(|own| own.0 == curve.name) { &curve.name } else { "biome" }
        });
        self.survey.show(shop, ui, step, ui.available_width().min(300.0));
        if recipe.is_side_view() {
            return drop(ui.weak(format!("It is saved in {path}.")));
        }
        let written: toml::Table = recipe.text.parse().unwrap_or_default();
        for (key, usual) in [("water_level_m", -1_000), ("snow_line_m", 2_000)] {
            fields::row(ui, key, written.get(key), usual.into(), &[])
                .into_iter()
                .for_each(|value| change(shop, with_key(&recipe.text, &[key], value)));
        }
        for biome in &recipe.biomes {
            theme::heading(ui, &biome.name);
            for (key, usual, choices) in
                [("ground", "as it comes", &GROUND_LAYERS[..]), ("color", "#ffffff", &[])]
            {
                let own = written.get("biomes").and_then(|all| all.get(&biome.name)?.get(key));
                let value = ui
                    .push_id(&biome.name, |ui| fields::row(ui, key, own, Value::from(usual), choices))
                    .inner;
                value.into_iter().for_each(|value| {
                    change(shop, with_key(&recipe.text, &["biomes", &biome.name, key], value))
                });
            }
        }
        ui.weak(format!("It is saved in {path}."));
    }

    fn graph(&mut self, ui: &mut Ui, points: &mut Vec<(f32, f32)>) {
        let (area, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 130.0), Sense::click_and_drag());
        let range = self.held.map_or_else(|| CurveGraph::range_of(points), |held| held.1);
        let graph = CurveGraph { area, range };
        let start = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started());
        let taken = start.and_then(|start| graph.point_near(points, start)).map(|index| (index, range));
        self.held = self.held.filter(|_| response.dragged()).or(taken);
        if let Some(pointer) = response.interact_pointer_pos() {
            match (self.held, graph.point_near(points, pointer)) {
                (Some((index, _)), _) => graph.drag(points, index, pointer),
                (_, Some(index)) if response.secondary_clicked() && points.len() > 2 => {
                    _ = points.remove(index)
                }
                (_, None) if response.clicked() => _ = graph.add(points, pointer),
                _ => {}
            }
        }
        let painter = ui.painter_at(area);
        graph.paint(&painter, points, [WELL, ACCENT]);
        if let Some((input, output)) = self.held.and_then(|held| points.get(held.0)) {
            painter.text(
                area.left_top() + vec2(6.0, 4.0),
                egui::Align2::LEFT_TOP,
                format!("{input}, {output}"),
                egui::FontId::monospace(11.0),
                Color32::WHITE,
            );
        }
    }
}
