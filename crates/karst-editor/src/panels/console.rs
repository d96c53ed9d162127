//! The log, with the line of the file that each error names, and a Luau prompt.

use std::collections::VecDeque;

use egui::{Color32, Key, RichText, ScrollArea, TextEdit, Ui};
use karst_assets::Files;
use tracing::Level;

use super::theme::{ACCENT, FAINT, FAULT};
use crate::Workshop;

const MOST_LINES: usize = 1_000;

#[derive(Default)]
pub struct Console {
    lines: VecDeque<(String, Color32)>,
    fresh: VecDeque<karst_app::Line>,
    typed: String,
    earlier: Vec<String>,
    /// How far back among those the arrow keys have gone.
    recalled: usize,
}

/// The line that a message begins by naming.
fn source_line(files: &Files, message: &str) -> Option<String> {
    let (file, line) = message.split_once(": ")?.0.rsplit_once(':')?;
    let path =
        files.below("").into_iter().find(|path| file.ends_with(path) && files.display(path) == file)?;
    let text = files.read_text(&path, karst_assets::scenes::MAX_SCENE_BYTES).ok()?;
    Some(format!("{line:>7} | {}", text.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)?.trim()))
}

impl Console {
    pub fn listen(&mut self) {
        self.fresh.extend(karst_app::take_lines());
        self.fresh.drain(..self.fresh.len().saturating_sub(MOST_LINES));
    }

    /// With the number of problems that have not been looked at.
    pub fn title(&self) -> String {
        match self.fresh.iter().filter(|line| line.level <= Level::WARN).count() {
            0 => "Console".to_owned(),
            count => format!("Console ({count})"),
        }
    }

    fn add(&mut self, text: &str, color: Color32) {
        self.lines.extend(text.lines().map(|line| (line.to_owned(), color)));
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    fn take_fresh(&mut self, files: &Files) {
        self.listen();
        let count = self.fresh.len();
        for (karst_app::Line { level, text }, left) in
            std::mem::take(&mut self.fresh).into_iter().zip((0..count).rev())
        {
            self.add(
                &text,
                [(Level::ERROR, FAULT), (Level::WARN, ACCENT), (Level::TRACE, Color32::WHITE)]
                    .into_iter()
                    .find(|own| own.0 == level)
                    .map_or(FAINT, |own| own.1),
            );
            (level <= Level::WARN && left < 20)
                .then(|| source_line(files, &text))
                .flatten()
                .into_iter()
                .for_each(|line| self.add(&line, Color32::WHITE));
        }
    }

    pub fn prompt(&mut self, shop: &mut Workshop, ui: &mut Ui, takes_keys: bool) {
        let response = ui.add(
            TextEdit::singleline(&mut self.typed)
                .font(egui::TextStyle::Monospace)
                .hint_text("Luau, with `state`")
                .desired_width(f32::INFINITY),
        );
        let [enters, back, on] =
            [Key::Enter, Key::ArrowUp, Key::ArrowDown].map(|key| ui.input(|input| input.key_pressed(key)));
        if response.has_focus() && (back || on) {
            self.recalled =
                (self.recalled + usize::from(back)).saturating_sub(usize::from(on)).min(self.earlier.len());
            self.typed = self.earlier.get(self.earlier.len() - self.recalled).cloned().unwrap_or_default();
        }
        let is_entered = response.lost_focus() && enters;
        if is_entered && !self.typed.trim().is_empty() {
            let code = std::mem::take(&mut self.typed);
            self.add(&format!("> {code}"), FAINT);
            shop.notice = None;
            let answer = shop.ask("Console", "edit_evaluate", &[code.as_str().into()]).flatten();
            shop.settle();
            self.take_fresh(&shop.play.files);
            self.add(answer.as_ref().and_then(toml::Value::as_str).unwrap_or_default(), Color32::WHITE);
            self.earlier.push(code);
            self.recalled = 0;
        }
        (takes_keys || is_entered).then(|| response.request_focus());
    }

    pub fn show(&mut self, shop: &Workshop, ui: &mut Ui) {
        self.take_fresh(&shop.play.files);
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.text_style_height(&egui::TextStyle::Monospace);
        ScrollArea::both()
            .id_salt("log")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .stick_to_bottom(true)
            .show_rows(ui, height, self.lines.len(), |ui, rows| {
                self.lines.range(rows).for_each(|(text, color)| {
                    _ = ui.add(egui::Label::new(RichText::new(text).monospace().color(*color)).extend())
                });
            });
    }
}
