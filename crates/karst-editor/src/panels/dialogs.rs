//! The questions that the editor asks.

use egui::{Align, Button, Key, Layout, Modal, TextEdit, Ui};
use glam::{DVec2, DVec3};

use super::{Asked, palette, theme};
use crate::editor::Editor;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Palette,
    GoTo,
    Scenes,
    Closing,
    LeftOver,
    Conflict,
}

/// Enter takes the first. Returns the one that was taken.
fn ask(ui: &mut Ui, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    ui.heading(title);
    ui.label(text);
    ui.add_space(8.0);
    let mut taken = ui.input(|input| input.key_pressed(Key::Enter)).then_some(0);
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 24.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            for (index, answer) in answers.iter().enumerate() {
                taken = ui
                    .add(Button::new(*answer).fill(if index == 0 { theme::CHOSEN } else { theme::RAISED }))
                    .clicked()
                    .then_some(index)
                    .or(taken);
            }
        },
    );
    taken
}

/// Returns whether Enter was pressed.
pub fn text_box(ui: &mut Ui, text: &mut String, hint: &str) -> bool {
    ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY).margin(6)).request_focus();
    ui.input(|input| input.key_pressed(Key::Enter))
}

pub fn show(editor: &mut Editor, ui: &mut Ui) -> Asked {
    let (dialog, mut asked) = (editor.panels.dialog(&editor.shop)?, None);
    let id = egui::Id::unique("dialog");
    let modal = Modal::new(id).area(Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 90.0]));
    let shown = modal.frame(egui::Frame::popup(ui.style()).inner_margin(14)).show(ui.ctx(), |ui| {
        ui.set_width(440.0);
        let Editor { shop, panels, .. } = editor;
        match dialog {
            Dialog::Palette => palette::show(editor, ui, &mut asked),
            Dialog::GoTo => {
                ui.heading("Go to");
                let is_entered = text_box(ui, &mut panels.typed, "X Z, or X Y Z");
                let numbers: Option<Vec<f64>> = panels
                    .typed
                    .split([' ', ','])
                    .filter(|own| !own.is_empty())
                    .map(|own| own.parse().ok().filter(|own: &f64| own.abs() <= 1e9))
                    .collect();
                let place = match numbers.as_deref().filter(|_| is_entered) {
                    Some(&[x, z]) => Some(DVec3::new(x, shop.height_m(DVec2::new(x, z)).unwrap_or(0.0), z)),
                    Some(&[x, y, z]) => Some(DVec3::new(x, y, z)),
                    _ => None,
                };
                place.map(|place| shop.go_to(place)).is_some()
            }
            Dialog::Scenes => scenes(editor, ui),
            Dialog::Closing => ask(
                ui,
                "Save your changes?",
                "They are lost if you close without saving.",
                &["Save", "Close without saving", "Cancel"],
            )
            .map(|answer| {
                (answer == 1).then(|| editor.shop.document.revert());
                editor.has_quit = answer == 1 || (answer == 0 && editor.shop.save());
            })
            .is_some(),
            Dialog::LeftOver => {
                let answer = ask(
                    ui,
                    "Restore unsaved work?",
                    "The editor was stopped with changes that had not been saved.",
                    &["Restore", "Discard them"],
                );
                answer.into_iter().for_each(|answer| shop.document.settle_left_over(answer == 0));
                false
            }
            Dialog::Conflict => {
                let text = format!(
                    "Something else has written {}, and it has unsaved changes here too.",
                    shop.document.conflicts[0]
                );
                ask(ui, "Changed outside", &text, &["Keep mine", "Load the file"])
                    .into_iter()
                    .for_each(|answer| shop.document.choose(answer == 0));
                false
            }
        }
    });
    if shown.inner || shown.should_close() {
        editor.panels.dialog = None;
        ui.ctx().memory_mut(egui::Memory::stop_text_input);
        ui.ctx().request_repaint();
    }
    asked
}

fn scenes(Editor { shop, panels, .. }: &mut Editor, ui: &mut Ui) -> bool {
    ui.heading("Scenes");
    if !shop.document.is_saved() {
        return ask(ui, "", "This one has unsaved changes.", &["Save", "Cancel"])
            .is_some_and(|answer| answer == 1 || !shop.save());
    }
    let is_entered = text_box(ui, &mut panels.typed, "The name of a new one");
    let named = (is_entered && !panels.typed.is_empty()).then(|| shop.document.scene_named(&panels.typed));
    let mut chosen = named.and_then(|path| shop.report(path));
    for path in shop.play.files.below("scenes").into_iter().filter(|path| path.ends_with(".toml")) {
        chosen =
            ui.selectable_label(path == shop.document.scene_path, &path).clicked().then_some(path).or(chosen);
    }
    let opened = chosen.map(|path| {
        shop.document.open_scene(&path);
        shop.select([]);
        shop.restart();
    });
    opened.is_some()
}
