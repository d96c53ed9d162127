//! The fields of the last selected object. A change is made to all that are selected.

use std::sync::Arc;

use egui::{CollapsingHeader, RichText, Ui};
use toml::{Table, Value};

use super::fields;
use super::theme::{FAINT, FAULT};
use crate::Workshop;
use crate::document::{Key, Piece};
use crate::objects::{triple, written_triple};

/// A field's path, its value when it is left out, and what it may be.
type Field = (&'static str, &'static str, &'static [&'static str]);

const TRANSFORM: &[Field] =
    &[("at", "[0, 0, 0]", &[]), ("rotation_deg", "[0, 0, 0]", &[]), ("scale", "1", &[])];
const LOOK: &[Field] = &[
    ("color", "'#ffffff'", &[]),
    ("material.metallic", "0", &[]),
    ("material.roughness", "0.7", &[]),
    ("material.glow", "0", &[]),
    ("material.opacity", "1", &[]),
    ("material.color_map", "''", &[]),
    ("material.normal_map", "''", &[]),
    ("casts_shadow", "true", &[]),
    ("visible", "true", &[]),
];
const LIGHT: &[Field] = &[
    ("light.lumens", "800", &[]),
    ("light.color", "'#ffffff'", &[]),
    ("light.range_m", "25", &[]),
    ("light.cone_deg", "170", &[]),
    ("light.casts_shadow", "false", &[]),
];
const BODY: &[Field] = &[
    ("body", "'static'", &["static", "dynamic", "kinematic"]),
    ("collider", "'mesh'", &["mesh", "hull", "box", "sphere", "capsule"]),
    ("solid", "true", &[]),
    ("sensor", "false", &[]),
    ("mass_kg", "200", &[]),
    ("friction", "0.7", &[]),
    ("bounce", "0", &[]),
];
const SPRITE: &[Field] = &[
    ("order", "0", &[]),
    ("color", "'#ffffff'", &[]),
    ("opacity", "1", &[]),
    ("flip_x", "false", &[]),
    ("flip_y", "false", &[]),
    ("lit", "true", &[]),
];
const FLAT_BODY: &[Field] = &[("one_way", "false", &[]), ("ladder", "false", &[])];
const SCRIPT: &[Field] = &[("behaviour", "''", &[]), ("tags", "''", &[])];
const FORM: &[Field] = &[
    ("blueprint", "''", &[]),
    ("model", "''", &[]),
    ("sprite", "''", &[]),
    ("shape", "'box'", &["box", "sphere", "capsule"]),
];

#[derive(Default)]
pub struct Inspector {
    /// What its blueprint and its behaviours give the object, by their names.
    inherited: Option<(Table, Table)>,
}

fn find<'a>(table: &'a Table, path: &[&str]) -> Option<&'a Value> {
    path[1..].iter().try_fold(table.get(path[0])?, |value, key| value.get(key))
}

impl Inspector {
    pub fn show(&mut self, shop: &mut Workshop, ui: &mut Ui) {
        let Some(piece) = shop.active.as_ref().and_then(|id| shop.scene().object(id)).map(Arc::clone) else {
            ui.weak("Nothing is selected.");
            return;
        };
        let sources: Table = piece
            .fields
            .clone()
            .into_iter()
            .filter(|(key, _)| ["blueprint", "behaviour"].contains(&key.as_str()))
            .collect();
        self.inherited.take_if(|(old, _)| *old != sources);
        let inherited = &self.inherited.get_or_insert_with(|| (sources.clone(), shop.resolved(&sources))).1;
        let id = piece.id().expect("it is an object");
        (shop.selection.len() > 1).then(|| {
            ui.label(RichText::new(format!("Changing {} objects", shop.selection.len())).color(FAINT))
        });
        shop.stage
            .marked
            .get(id)
            .into_iter()
            .flatten()
            .for_each(|fault| _ = ui.label(RichText::new(fault).color(FAULT)));
        let mut form = Form { shop, piece: &piece, inherited };
        ui.push_id(id, |ui| {
            form.rows(ui, &[("name", "''", &[])]);
            FORM.iter().filter(|own| piece.fields.contains_key(own.0)).for_each(|own| form.rows(ui, &[*own]));
            form.rows(ui, TRANSFORM);
            form.has("shape").then(|| form.rows(ui, &[("size_m", "1", &[])]));
            if form.shop.eye.is_flat {
                section(ui, "Sprite", true, |ui| form.rows(ui, SPRITE));
                section(ui, "Body", form.has("body"), |ui| form.rows(ui, &[BODY, FLAT_BODY].concat()));
            } else if form.has("model") || form.has("shape") {
                section(ui, "Material", form.has("shape"), |ui| form.rows(ui, LOOK));
                section(ui, "Body", form.has("body"), |ui| form.rows(ui, BODY));
            }
            section(ui, "Light", form.has("light"), |ui| form.light(ui));
            section(ui, "Script", form.has("behaviour") || form.has("blueprint"), |ui| form.script(ui));
        });
    }
}

fn section(ui: &mut Ui, name: &str, is_open: bool, body: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(name).default_open(is_open).show_unindented(ui, body);
}

struct Form<'a> {
    shop: &'a mut Workshop,
    piece: &'a Piece,
    inherited: &'a Table,
}

impl Form<'_> {
    fn has(&self, key: &str) -> bool {
        self.piece.fields.contains_key(key) || self.inherited.contains_key(key)
    }

    fn rows(&mut self, ui: &mut Ui, all: &[Field]) {
        for (path, usual, choices) in all {
            self.row(ui, &path.split('.').collect::<Vec<_>>(), usual.parse().expect("it is TOML"), choices);
        }
    }

    fn row(&mut self, ui: &mut Ui, path: &[&str], usual: Value, choices: &[&str]) {
        let (key, own) = (path[path.len() - 1], find(&self.piece.fields, path));
        let usual = find(self.inherited, path).cloned().unwrap_or(usual);
        let widened = |value: &Value| {
            triple(value).filter(|_| ["scale", "size_m"].contains(&key)).map_or(value.clone(), written_triple)
        };
        let Some(value) = fields::row(ui, key, own.map(widened).as_ref(), widened(&usual), choices) else {
            return;
        };
        let before = own.and_then(triple);
        for id in self.shop.selection.clone() {
            let theirs = self.shop.scene().object(&id).and_then(|own| triple(find(&own.fields, path)?));
            // They all move by as much, rather than to one place.
            let value = match (before, theirs, value.as_ref().and_then(triple)) {
                (Some(before), Some(theirs), Some(after)) if key == "at" => {
                    Some(written_triple(theirs + after - before))
                }
                _ => value.clone().filter(|own| own.as_str() != Some("")),
            };
            let (scene, key) = (self.shop.edit("Change a field"), Key::Object(id));
            // Only `data` is merged with a blueprint's, so any other table starts as a copy.
            if path.len() > 1
                && path[0] != "data"
                && scene.get(&key).is_some_and(|own| !own.fields.contains_key(path[0]))
            {
                scene.set(&key, &path[..1], self.inherited.get(path[0]).cloned());
            }
            scene.set(&key, path, value);
        }
    }

    fn light(&mut self, ui: &mut Ui) {
        let mut shines = self.has("light");
        if ui
            .add_enabled(
                !self.inherited.contains_key("light"),
                egui::Checkbox::new(&mut shines, "Gives light"),
            )
            .changed()
        {
            for id in self.shop.selection.clone() {
                self.shop.edit("Change a field").set(
                    &Key::Object(id),
                    &["light"],
                    shines.then(|| Table::new().into()),
                );
            }
        }
        shines.then(|| self.rows(ui, LIGHT));
    }

    /// Its `data`: what its behaviours' `defaults` and its blueprint declare, and what the file has besides.
    fn script(&mut self, ui: &mut Ui) {
        self.rows(ui, SCRIPT);
        let tables = [self.inherited, &self.piece.fields]
            .map(|own| own.get("data").and_then(Value::as_table).cloned().unwrap_or_default());
        for (key, usual) in tables.into_iter().rev().flatten().collect::<Table>() {
            ui.push_id("data", |ui| self.row(ui, &["data", &key], usual, &[]));
        }
    }
}
