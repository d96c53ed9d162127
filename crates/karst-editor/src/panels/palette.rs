//! Finds any action, tool or asset by a few of its letters.

use egui::{Align, Button, Key, Layout, ScrollArea, Ui};

use super::bars::key_text;
use super::{Asked, dialogs};
use crate::actions::ACTIONS;
use crate::editor::Editor;
use crate::tools::Tool;

#[derive(Clone, Copy)]
enum Command {
    Action(usize),
    Tool(usize),
    Place(usize),
    /// One of the game's own panels, and its button.
    Press(usize, usize),
}

pub fn matches(text: &str, typed: &str) -> bool {
    let text = text.to_lowercase();
    typed.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// Returns whether something was chosen.
pub fn show(Editor { shop, tools, panels, .. }: &mut Editor, ui: &mut Ui, asked: &mut Asked) -> bool {
    let keys = |all: &[&str]| all.iter().map(|key| key_text(&[key])).collect::<Vec<_>>().join("   ");
    let mut all: Vec<(String, String, Command)> = ACTIONS
        .iter()
        .zip(0..)
        .map(|(own, index)| (own.name.to_owned(), keys(own.keys), Command::Action(index)))
        .collect();
    all.extend(
        tools
            .all()
            .zip(0..)
            .map(|(tool, index)| (format!("Tool: {}", tool.name()), keys(tool.keys()), Command::Tool(index))),
    );
    for (panel, number) in tools.panels.iter().zip(0..) {
        all.extend(panel.buttons().iter().zip(0..).map(|(text, index)| {
            (format!("{}: {text}", panel.name()), String::new(), Command::Press(number, index))
        }));
    }
    all.extend(
        panels
            .assets
            .names()
            .zip(0..)
            .map(|(name, index)| (format!("Place {name}"), String::new(), Command::Place(index))),
    );
    let (before, is_entered) =
        (panels.typed.clone(), dialogs::text_box(ui, &mut panels.typed, "Type to find a command"));
    all.retain(|(name, ..)| matches(name, &panels.typed));
    let [up, down] =
        [Key::ArrowUp, Key::ArrowDown].map(|key| usize::from(ui.input(|input| input.key_pressed(key))));
    panels.chosen = if before == panels.typed {
        (panels.chosen + down).saturating_sub(up).min(all.len().saturating_sub(1))
    } else {
        0
    };
    let mut taken = is_entered.then_some(panels.chosen);
    ScrollArea::vertical().max_height(320.0).min_scrolled_height(320.0).auto_shrink([false, true]).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for (index, (name, keys, _)) in all.iter().enumerate() {
                    let row = ui.add(Button::selectable(index == panels.chosen, name).shortcut_text(keys));
                    (index == panels.chosen && up + down > 0).then(|| row.scroll_to_me(None));
                    taken = row.clicked().then_some(index).or(taken);
                }
            });
        },
    );
    match taken.and_then(|index| all.get(index)).map(|own| own.2) {
        Some(Command::Action(index)) => *asked = Some(ACTIONS[index].run),
        Some(Command::Tool(index)) => tools.chosen = index,
        Some(Command::Place(index)) => panels.assets.place_ahead(shop, index),
        Some(Command::Press(panel, index)) => tools.panels[panel].press_button(shop, index),
        None => return false,
    }
    true
}
