//! The sky, the effects, and each level's rooms and bake.

use std::sync::Arc;

use egui::{Color32, RichText, Ui};
use glam::Vec3;
use karst_core::render::{RenderOptions, Tonemapper};
use karst_game::Settings;
use karst_game::settings::SETTINGS_FILE;
use toml::Value;

use super::baking::Baker;
use super::fields;
use super::theme::{self, FAULT};
use crate::Workshop;
use crate::document::{Key, with_key};
use crate::objects::written;
use crate::viewport::Sketch;

const HULL: Color32 = Color32::from_rgb(110, 220, 190);
const HULL_RANGE_M: f64 = 150.0;
const MOST_TRIANGLES: usize = 4_000;

pub struct Light {
    /// As they are now, and the settings that they were last read from.
    effects: (RenderOptions, Option<Arc<str>>),
    shows_hulls: bool,
    pub baker: Baker,
}

impl Light {
    pub fn new(shop: &Workshop, render: RenderOptions) -> Self {
        Self {
            effects: (render, shop.document.draft.texts.get(SETTINGS_FILE).cloned()),
            shows_hulls: false,
            baker: Baker::default(),
        }
    }

    pub fn effects(&mut self, shop: &Workshop) -> RenderOptions {
        let text = shop.document.draft.texts.get(SETTINGS_FILE);
        if self.effects.1.as_ref() != text {
            let RenderOptions { ssao, bloom, dof, fxaa, tonemapper, .. } =
                text.and_then(|text| Settings::parse(text).ok()).map_or(self.effects.0, |own| own.render);
            self.effects =
                (RenderOptions { ssao, bloom, dof, fxaa, tonemapper, ..self.effects.0 }, text.cloned());
        }
        self.effects.0
    }

    pub fn show(&mut self, shop: &mut Workshop, ui: &mut Ui) {
        theme::heading(ui, "Sky");
        let (sky, own) = (
            shop.play.session.game.world().space(shop.play.session.game.space()).sky,
            shop.scene().get(&Key::Sky).cloned(),
        );
        let toward = sky.sun.forward();
        let hour = 12.0
            + (-toward.x).atan2((toward.y + toward.z) * std::f64::consts::FRAC_1_SQRT_2).to_degrees() / 15.0;
        let numbers = [
            ("hour", hour),
            ("cloud_cover", sky.cloud_cover.into()),
            ("visibility_m", f64::from(sky.visibility_m).min(1e6)),
            ("exposure_ev100", sky.exposure_ev100.into()),
        ];
        for (key, usual) in numbers
            .map(|(key, own)| (key, written(own)))
            .into_iter()
            .chain([("auto_exposure", sky.auto_exposure.into())])
        {
            let value = fields::row(ui, key, own.as_ref().and_then(|own| own.fields.get(key)), usual, &[]);
            value.into_iter().for_each(|value| shop.edit("Change the sky").set(&Key::Sky, &[key], value));
        }
        theme::heading(ui, "Effects");
        let RenderOptions { ssao, bloom, dof, fxaa, tonemapper, .. } = self.effects(shop);
        let (switches, curves) = (
            [("ssao", ssao), ("bloom", bloom), ("dof", dof), ("fxaa", fxaa)],
            Tonemapper::NAMED.iter().map(|own| own.0).collect::<Vec<_>>(),
        );
        for (key, value) in switches
            .map(|(key, own)| (key, Value::from(own)))
            .into_iter()
            .chain([("tonemapper", curves[tonemapper as usize].into())])
        {
            let value = fields::row(ui, key, Some(&value), value.clone(), &curves);
            value.into_iter().for_each(|value| {
                shop.edit_text("Change an effect", SETTINGS_FILE, |text| {
                    with_key(text, &["render", key], value)
                })
            });
        }
        self.levels(shop, ui);
    }

    fn levels(&mut self, shop: &mut Workshop, ui: &mut Ui) {
        theme::heading(ui, "Levels");
        let world = shop.play.session.game.world();
        let mut levels: Vec<_> = world
            .levels_in(Default::default())
            .filter_map(|(id, level)| Some((world.level_path(id).ok()?, level)))
            .collect();
        drop(world);
        levels.sort_by(|a, b| a.0.cmp(&b.0));
        levels.dedup_by(|a, b| a.0 == b.0);
        levels.retain(|(path, _)| path != karst_sim::POOL);
        _ = if levels.is_empty() {
            ui.weak("A level that is placed here has its rooms shown, and can be baked.")
        } else {
            ui.checkbox(&mut self.shows_hulls, "Show rooms")
        };
        for (path, level) in levels {
            ui.label(format!("{path}: {} rooms", level.outline.room_count()));
            for flaw in level
                .outline
                .flaws()
                .iter()
                .take(10)
                .filter(|flaw| ui.button(RichText::new(&flaw.cause).color(FAULT)).clicked())
            {
                shop.eye.frame(level.world_from_level.transform_point3(flaw.at.as_dvec3()), 8.0);
            }
            self.baker.show(shop, ui, &path);
        }
    }

    /// Faults always show.
    pub fn sketch(&self, shop: &Workshop, sketch: &Sketch) {
        let mut left = MOST_TRIANGLES;
        for (_, level) in shop.play.session.game.world().levels_in(Default::default()) {
            let placed = |point: Vec3| level.world_from_level.transform_point3(point.as_dvec3());
            let mut hull = |triangles: &[[Vec3; 3]], name: &str, at: Vec3, color: Color32| {
                if placed(at).distance(shop.eye.position) < HULL_RANGE_M && triangles.len() <= left {
                    left -= triangles.len();
                    creases(triangles)
                        .into_iter()
                        .for_each(|ends| sketch.line(ends.map(placed), (1.2, color)));
                    sketch.label(placed(at), name, color);
                }
            };
            level.outline.flaws().iter().for_each(|flaw| hull(&flaw.hull, &flaw.cause, flaw.at, FAULT));
            for (node, triangles) in level.outline.hulls().filter(|_| self.shows_hulls) {
                hull(
                    triangles,
                    &node.name,
                    karst_core::Bounds::of(triangles.as_flattened().iter().copied()).centre(),
                    HULL,
                );
            }
        }
    }
}

/// Their edges, but for those inside a flat face.
fn creases(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 2]> {
    let (mut edges, key) = (rustc_hash::FxHashMap::default(), |ends: [Vec3; 2]| {
        ends.map(|end| end.to_array().map(f32::to_bits))
    });
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for [from, to] in [[a, b], [b, c], [c, a]] {
            if edges.remove(&key([to, from])).is_none_or(|(_, other): (_, Vec3)| other.dot(normal) < 0.999) {
                edges.insert(key([from, to]), ([from, to], normal));
            }
        }
    }
    edges.into_values().map(|(ends, _)| ends).collect()
}
