//! The panels round the view, one to a file, and where each goes.

pub mod assets;
mod baking;
mod bars;
mod console;
mod dialogs;
pub mod fields;
mod generator;
mod inspector;
mod light;
mod map;
mod outliner;
mod palette;
pub mod theme;
mod thumbnail;
mod tiles;

pub use dialogs::Dialog;
use egui::{Panel, ScrollArea, Ui};
use karst_core::render::RenderOptions;

use crate::Workshop;
use crate::editor::Editor;
use crate::tools::Tool;

/// What a click has asked for, which is done once the panels have been laid out.
pub type Asked = Option<fn(&mut Editor)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Inspector,
    Generator,
    Light,
    Tiles,
    /// The game's own panels.
    Game,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Drawer {
    Assets,
    Console,
    Timeline,
}

pub struct Panels {
    pub side: Side,
    drawer: Drawer,
    /// Whether the text box of what was just opened should take the keys.
    is_fresh: bool,
    dialog: Option<Dialog>,
    /// What has been typed in it, and which of its lines is chosen.
    typed: String,
    chosen: usize,
    pub assets: assets::Assets,
    pub light: light::Light,
    pub map: map::Map,
    console: console::Console,
    generator: generator::Generator,
    inspector: inspector::Inspector,
    outliner: outliner::Outliner,
    palette: tiles::Palette,
}

impl Panels {
    pub fn new(shop: &Workshop, render: RenderOptions) -> Self {
        Self {
            side: Side::Tiles,
            drawer: Drawer::Assets,
            is_fresh: false,
            dialog: None,
            typed: String::new(),
            chosen: 0,
            assets: assets::Assets::new(&shop.play.files),
            light: light::Light::new(shop, render),
            map: Default::default(),
            console: Default::default(),
            generator: Default::default(),
            inspector: Default::default(),
            outliner: Default::default(),
            palette: Default::default(),
        }
    }

    pub fn open(&mut self, dialog: Dialog) {
        (self.dialog, self.typed, self.chosen) = (Some(dialog), String::new(), 0);
    }

    pub fn show(&mut self, drawer: Drawer) {
        (self.drawer, self.is_fresh) = (drawer, true);
    }

    pub fn dialog(&self, shop: &Workshop) -> Option<Dialog> {
        let urgent = [
            (shop.document.has_left_over(), Dialog::LeftOver),
            (!shop.document.conflicts.is_empty(), Dialog::Conflict),
        ];
        urgent.into_iter().find(|(is_due, _)| *is_due).map(|(_, dialog)| dialog).or(self.dialog)
    }

    pub fn forget_scripts(&mut self) {
        self.inspector = Default::default();
        self.assets.forget_blueprints();
    }
}

fn tabs<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, all: &[(T, &str)]) {
    all.iter().for_each(|(tab, name)| _ = ui.selectable_value(chosen, *tab, *name));
}

pub fn show(editor: &mut Editor, ui: &mut Ui) -> Asked {
    let (hand, screen) = (editor.hand(), ui.max_rect());
    let mut asked =
        Panel::top("menus").frame(theme::frame(theme::BAR)).show(ui, |ui| bars::menus(editor, ui)).inner;
    let Editor { shop, tools, panels, .. } = editor;
    panels.console.listen();
    Panel::bottom("status").frame(theme::frame(theme::BAR)).show(ui, |ui| bars::status(shop, tools, ui));
    let right = Panel::right("side")
        .frame(theme::frame(theme::PANEL))
        .default_size(290.0)
        .size_range(250.0..=(screen.width() / 2.0).max(250.0));
    right.show(ui, |ui| {
        let top = Panel::top("outliner")
            .frame(egui::Frame::NONE)
            .resizable(true)
            .default_size(screen.height() * 0.28)
            .min_size(70.0);
        top.show(ui, |ui| panels.outliner.show(shop, ui));
        ui.add_space(6.0);
        let all = [
            (Side::Inspector, "Inspector"),
            (Side::Generator, "Generator"),
            (Side::Light, "Light"),
            (Side::Tiles, "Tiles"),
            (Side::Game, "Game"),
        ];
        let is_generated = shop.is_generated();
        let is_offered = |side: Side| match side {
            Side::Inspector => true,
            Side::Generator => !shop.eye.is_flat || is_generated,
            Side::Light => !shop.eye.is_flat,
            Side::Tiles => shop.eye.is_flat,
            Side::Game => !tools.panels.is_empty(),
        };
        panels.side = if is_offered(panels.side) { panels.side } else { Side::Inspector };
        ui.horizontal(|ui| {
            tabs(
                ui,
                &mut panels.side,
                &all.into_iter().filter(|(side, _)| is_offered(*side)).collect::<Vec<_>>(),
            )
        });
        ScrollArea::vertical().id_salt(panels.side as u8).auto_shrink(false).show(ui, |ui| {
            match panels.side {
                Side::Inspector => panels.inspector.show(shop, ui),
                Side::Generator => panels.generator.show(shop, ui),
                Side::Light => panels.light.show(shop, ui),
                Side::Tiles => _ = panels.palette.show(shop, ui).then(|| tools.take_a_tile_tool()),
                Side::Game => tools.panels.iter_mut().for_each(|panel| {
                    theme::heading(ui, panel.name());
                    panel.controls(ui, shop);
                }),
            }
        });
    });
    let drawer = Panel::bottom("drawer")
        .frame(theme::frame(theme::PANEL))
        .resizable(true)
        .default_size(138.0)
        .size_range(80.0..=(screen.height() * 0.6).max(80.0));
    drawer.show(ui, |ui| {
        let is_fresh = std::mem::take(&mut panels.is_fresh);
        ui.horizontal(|ui| {
            tabs(
                ui,
                &mut panels.drawer,
                &[
                    (Drawer::Assets, "Assets"),
                    (Drawer::Console, &panels.console.title()),
                    (Drawer::Timeline, "Timeline"),
                ],
            );
            match panels.drawer {
                Drawer::Assets => panels.assets.search_box(ui, is_fresh),
                Drawer::Console => panels.console.prompt(shop, ui, is_fresh),
                Drawer::Timeline => {}
            }
        });
        match panels.drawer {
            Drawer::Assets => panels.assets.show(shop, ui),
            Drawer::Console => panels.console.show(shop, ui),
            Drawer::Timeline => bars::timeline(shop, ui),
        }
    });
    Panel::left("tools")
        .frame(theme::frame(theme::PANEL))
        .resizable(false)
        .exact_size(108.0)
        .show(ui, |ui| bars::tools(tools, ui));
    Panel::top("options").frame(theme::frame(theme::PANEL)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| tools.options(ui, shop, hand));
        bars::faults(shop, ui);
    });
    let rest = ui.available_rect_before_wrap();
    shop.eye.area = egui::Rect::from_min_size(rest.min.round(), rest.size().round().max(egui::Vec2::ONE));
    panels.assets.drop_in_view(shop, ui);
    (!shop.eye.is_flat || shop.is_generated()).then(|| panels.map.show(shop, ui));
    panels.light.baker.listen();
    asked = dialogs::show(editor, ui).or(asked);
    asked
}
