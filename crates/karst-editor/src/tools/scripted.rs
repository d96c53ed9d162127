//! A tool or a panel that a game's own module in `editor/` describes.

use egui::{Color32, Ui};
use glam::DVec3;
use toml::{Table, Value};

use super::{Tool, Work, brush};
use crate::Workshop;
use crate::objects::{number, stem, table, written_triple};
use crate::panels::fields;
use crate::viewport::Sketch;

const STEP_NAME: &str = "The game's own tool";

pub struct Scripted {
    path: String,
    name: String,
    help: String,
    fields: Table,
    buttons: Vec<String>,
    clicks: bool,
    drags: bool,
    last: Option<DVec3>,
}

impl Scripted {
    pub fn read(shop: &mut Workshop, path: &str) -> Option<Self> {
        let answer =
            shop.play.session.game.script().and_then(|script| script.ask("edit_describe", &[path.into()]));
        let module = shop.report(answer)??;
        let text = |key: &str| module.get(key).and_then(Value::as_str).map(str::to_owned);
        let buttons = module.get("buttons").and_then(Value::as_array).into_iter().flatten();
        let [clicks, drags] = ["clicks", "drags"].map(|key| module.get(key) == Some(&true.into()));
        Some(Self {
            path: path.to_owned(),
            name: text("name").unwrap_or(stem(path).to_owned()),
            help: text("help").unwrap_or_default(),
            fields: module.get("fields").and_then(Value::as_table).cloned().unwrap_or_default(),
            buttons: buttons.filter_map(|own| own.as_str().map(str::to_owned)).collect(),
            clicks,
            drags,
            last: None,
        })
    }

    pub fn is_a_tool(&self) -> bool {
        self.clicks || self.drags
    }

    pub fn buttons(&self) -> &[String] {
        &self.buttons
    }

    pub fn press_button(&self, shop: &mut Workshop, index: usize) {
        shop.ask(
            STEP_NAME,
            "edit_press",
            &[self.path.as_str().into(), (index as f64 + 1.0).into(), self.fields.clone().into()],
        );
    }

    pub fn controls(&mut self, ui: &mut Ui, shop: &mut Workshop) {
        for (key, value) in &mut self.fields {
            ui.horizontal(|ui| {
                ui.label(fields::title(key));
                fields::edit(ui, key, value, &[]);
            });
        }
        for index in (0..self.buttons.len())
            .filter(|index| ui.button(&self.buttons[*index]).clicked())
            .collect::<Vec<_>>()
        {
            self.press_button(shop, index);
        }
    }

    fn point(&mut self, work: Work, hook: &str, at: DVec3) {
        let arguments = [
            self.path.as_str().into(),
            hook.into(),
            self.fields.clone().into(),
            table([("at", written_triple(at))]).into(),
        ];
        self.last = work.shop.ask(STEP_NAME, "edit_point", &arguments).map(|_| at);
    }

    fn field(&self, key: &str) -> Option<f64> {
        self.fields.get(key).and_then(number)
    }
}

impl Tool for Scripted {
    fn name(&self) -> &str {
        &self.name
    }

    fn help(&self) -> &str {
        &self.help
    }

    fn options(&mut self, ui: &mut Ui, work: Work) {
        self.controls(ui, work.shop);
    }

    fn press(&mut self, work: Work) {
        self.last = None;
        work.ground()
            .into_iter()
            .zip([work])
            .for_each(|(at, work)| self.point(work, if self.clicks { "click" } else { "drag" }, at));
    }

    fn drag(&mut self, work: Work, _: f64) {
        let spacing_m = self.field("spacing_m").unwrap_or(1.0).max(0.05);
        if let Some((last, at)) = self
            .last
            .filter(|_| self.drags)
            .zip(work.ground())
            .filter(|(last, at)| last.distance(*at) >= spacing_m)
        {
            let Work { shop, shared, hand } = work;
            for step in 1..=((last.distance(at) / spacing_m) as u32).min(200) {
                let next = last + (at - last).normalize() * spacing_m * f64::from(step);
                let next = next.with_y(shop.height_m(glam::Vec3Swizzles::xz(next)).unwrap_or(next.y));
                self.last.is_some().then(|| self.point(Work { shop, shared, hand }, "drag", next));
            }
        }
    }

    fn sketch(&mut self, work: Work, sketch: &Sketch) {
        if let Some(at) = work.ground() {
            sketch.path(
                &brush::ring(
                    work.shop,
                    glam::Vec3Swizzles::xz(at),
                    self.field("radius_m").unwrap_or(0.5).clamp(0.1, 1e3),
                ),
                2.0,
                Color32::WHITE,
            );
        }
    }
}
