//! The menus, the list of tools, the timeline and the status line.

use egui::{Align, Button, Color32, DragValue, Layout, RichText, ScrollArea, Slider, Ui};
use karst_core::TICK_SECONDS;

use super::Asked;
use super::theme::{ACCENT, FAINT, FAULT};
use crate::Workshop;
use crate::actions::{ACTIONS, MENUS};
use crate::camera::SPEEDS_M_PER_S;
use crate::editor::Editor;
use crate::tools::Tools;

const NOTICE_SECONDS: [u64; 2] = [3, 10];

/// As a keyboard shows it.
pub fn key_text(keys: &[&str]) -> String {
    let signs = [
        ("BracketLeft", "["),
        ("BracketRight", "]"),
        ("Backquote", "`"),
        ("NumpadDecimal", "Numpad ."),
        ("PageDown", "Page Down"),
    ];
    keys.first()
        .map_or("", |key| signs.iter().find(|(name, _)| name == key).map_or(key, |(_, sign)| sign))
        .to_owned()
}

pub fn menus(Editor { shop, .. }: &mut Editor, ui: &mut Ui) -> Asked {
    let mut asked: Asked = None;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.label(RichText::new("Karst").color(ACCENT).size(15.0));
        ui.add_space(6.0);
        for menu in MENUS {
            ui.menu_button(menu, |ui| {
                for action in ACTIONS.iter().filter(|action| action.menu == menu) {
                    asked = ui
                        .add(Button::new(action.name).shortcut_text(key_text(action.keys)))
                        .clicked()
                        .then_some(action.run)
                        .or(asked);
                }
            });
        }
        ui.add_space(12.0);
        ui.label(RichText::new(&shop.document.scene_path).color(FAINT));
        (!shop.document.is_saved()).then(|| ui.label(RichText::new("unsaved").color(ACCENT)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let play =
                Button::new(RichText::new("  Play from here   F5  ").color(Color32::from_rgb(30, 22, 8)))
                    .fill(ACCENT);
            asked = ui.add(play).clicked().then_some(Editor::play_from_here as fn(&mut Editor)).or(asked);
        });
    });
    asked
}

pub fn tools(tools: &mut Tools, ui: &mut Ui) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut chosen = tools.chosen;
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            for (index, tool) in tools.all().enumerate() {
                tools.starts_a_group(index).then(|| ui.separator());
                let button = Button::selectable(index == tools.chosen, tool.name())
                    .shortcut_text(key_text(tool.keys()))
                    .truncate();
                chosen = if ui.add(button).on_hover_text(tool.help()).clicked() { index } else { chosen };
            }
        });
        tools.chosen = chosen;
    });
}

/// What stops a file from being saved, or the game from starting.
pub fn faults(shop: &Workshop, ui: &mut Ui) {
    let session = &shop.play.session;
    let game = session.fault.iter().filter_map(|fault| fault.error.as_ref()).chain(&session.setback);
    for error in shop.document.faults.values().chain(game) {
        ui.label(RichText::new(error.to_string().lines().next().unwrap_or_default()).color(FAULT));
    }
}

pub fn status(shop: &mut Workshop, tools: &Tools, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (glam::DVec3 { x, y, z }, speed) = (shop.eye.position, shop.eye.speed_m_per_s / 40.0);
            ui.add(
                DragValue::new(&mut shop.eye.speed_m_per_s)
                    .range(SPEEDS_M_PER_S)
                    .speed(speed)
                    .max_decimals(1)
                    .suffix(" m/s"),
            )
            .on_hover_text("How fast you fly. The wheel changes it while you do.");
            ui.label(RichText::new(format!("{x:.1}   {y:.1}   {z:.1}")).color(FAINT));
            let notice = shop.notice.as_ref().filter(|(_, is_fault, when)| {
                when.elapsed().as_secs() < NOTICE_SECONDS[usize::from(*is_fault)]
            });
            let (text, color) = notice.map_or((tools.current().help(), FAINT), |(text, is_fault, _)| {
                (text, if *is_fault { FAULT } else { ACCENT })
            });
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(text).color(color)).truncate())
            });
        });
    });
}

pub fn timeline(shop: &mut Workshop, ui: &mut Ui) {
    let mut tick = shop.play.session.game.ticks();
    match shop.play.session.span().filter(|[first, last]| first < last) {
        None => _ = ui.weak("The game has not run yet. While it plays, F7 rewinds it; a game that was opened with F12 can be rewound here."),
        Some([first, last]) => {
            ui.spacing_mut().slider_width = ui.available_width();
            if ui.add(Slider::new(&mut tick, first..=last).show_value(false)).changed() {
                shop.note_edits();
                let outcome = shop.play.session.seek(tick);
                shop.report(outcome);
                shop.distrust_stage();
            }
            ui.label(format!("Tick {tick}, {:.2} s back. F12 goes on from here.", (last - tick) as f64 * TICK_SECONDS));
        }
    }
    ui.allocate_space(ui.available_size());
}
