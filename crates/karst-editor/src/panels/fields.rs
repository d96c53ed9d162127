//! A widget for any TOML value, chosen by its type and its key.

use std::ops::RangeInclusive;

use egui::{ComboBox, DragValue, Stroke, TextEdit, Ui};
use toml::Value;

use crate::objects::{number, triple, written, written_triple};
use crate::tools::AXIS_COLORS;

const SHARES: [&str; 6] = ["metallic", "roughness", "opacity", "bounce", "softness", "cloud_cover"];
const SIZES: [&str; 7] = ["lumens", "range_m", "mass_kg", "size_m", "scale", "visibility_m", "cone_deg"];

/// `mass_kg` is `Mass`.
pub fn title(key: &str) -> String {
    match key {
        "ssao" | "fxaa" => return key.to_uppercase(),
        "dof" => return "Depth blur".to_owned(),
        "auto_exposure" => return "Automatic".to_owned(),
        _ => {}
    }
    let words = unit(key).map_or(key, |(ending, _)| &key[..key.len() - ending.len()]).replace('_', " ");
    words.chars().take(1).flat_map(char::to_uppercase).chain(words.chars().skip(1)).collect()
}

fn unit(key: &str) -> Option<(&'static str, &'static str)> {
    [("_m", " m"), ("_deg", "°"), ("_kg", " kg"), ("_s", " s"), ("_ev100", " EV")]
        .into_iter()
        .find(|(ending, _)| key.ends_with(ending))
}

fn range(key: &str) -> RangeInclusive<f64> {
    match key {
        "hour" => 0.0..=24.0,
        "cone_deg" => 1.0..=170.0,
        "visibility_m" => 10.0..=1e6,
        "exposure_ev100" => -6.0..=20.0,
        "glow" | "friction" | "drag" => 0.0..=100.0,
        _ if SHARES.contains(&key) => 0.0..=1.0,
        _ if SIZES.contains(&key) => 0.001..=1e6,
        _ => -1e9..=1e9,
    }
}

fn drag<'a>(key: &str, value: &'a mut f64) -> DragValue<'a> {
    let speed = match key {
        _ if key.ends_with("_deg") => 0.5,
        _ if SIZES.contains(&key) => value.abs().max(0.1) / 100.0,
        _ if SHARES.contains(&key) => 0.005,
        _ => 0.05,
    };
    DragValue::new(value)
        .range(range(key))
        .clamp_existing_to_range(false)
        .speed(speed)
        .custom_formatter(|own, _| written(own).to_string())
}

fn color(text: &str) -> Option<[u8; 3]> {
    let [_, red, green, blue] =
        u32::from_str_radix(text.strip_prefix('#').filter(|own| own.len() == 6)?, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// Returns whether it was changed. A text with `choices` is one of those.
pub fn edit(ui: &mut Ui, key: &str, value: &mut Value, choices: &[&str]) -> bool {
    let before = value.clone();
    match (number(value), triple(value), &mut *value) {
        (Some(mut own), ..) => {
            _ = ui
                .add(drag(key, &mut own).suffix(unit(key).map_or("", |own| own.1)))
                .changed()
                .then(|| *value = written(own))
        }
        (_, Some(mut own), _) => {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = ((ui.available_width() - 6.0) / 3.0).clamp(36.0, 70.0);
            // Yaw, pitch and roll are about Y, X and Z.
            for (part, axis) in (0..3).zip(if key == "rotation_deg" { [1, 0, 2] } else { [0, 1, 2] }) {
                let response = ui.add_sized([width, 20.0], drag(key, &mut own[part]));
                ui.painter().vline(
                    response.rect.left() + 1.0,
                    response.rect.y_range().shrink(3.0),
                    Stroke::new(2.0_f32, AXIS_COLORS[axis]),
                );
                response.changed().then(|| *value = written_triple(own));
            }
        }
        (.., Value::Boolean(own)) => _ = ui.checkbox(own, ""),
        (.., Value::String(own)) if !choices.is_empty() => {
            ComboBox::from_id_salt(key).selected_text(own.as_str()).show_ui(ui, |ui| {
                choices.iter().for_each(|choice| _ = ui.selectable_value(own, (*choice).to_owned(), *choice));
            });
        }
        (.., Value::String(own)) => match color(own) {
            Some(mut rgb) => {
                _ = ui
                    .color_edit_button_srgb(&mut rgb)
                    .changed()
                    .then(|| *own = format!("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]))
            }
            None => _ = typed(ui, own.clone()).map(|text| *own = text),
        },
        _ => _ = typed(ui, value.to_string()).and_then(|text| text.parse().ok()).map(|own| *value = own),
    }
    *value != before
}

/// The text, once it has been entered: half a path is nothing to act on.
fn typed(ui: &mut Ui, text: String) -> Option<String> {
    let id = ui.next_auto_id();
    let mut own = ui.data(|data| data.get_temp(id.with("typed"))).unwrap_or(text);
    let response =
        ui.add(TextEdit::singleline(&mut own).id(id).desired_width(ui.available_width().min(220.0)));
    let was_typing = ui.data_mut(|data| data.remove_temp::<String>(id.with("typed"))).is_some();
    response.has_focus().then(|| ui.data_mut(|data| data.insert_temp(id.with("typed"), own.clone())));
    (was_typing && !response.has_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)))
        .then_some(own)
}

/// A labelled row for a key that may be left out. Returns its new value, or `Some(None)` if it is to be left out again.
pub fn row(
    ui: &mut Ui,
    key: &str,
    own: Option<&Value>,
    usual: Value,
    choices: &[&str],
) -> Option<Option<Value>> {
    let mut value = own.cloned().unwrap_or(usual);
    let row = ui.push_id(key, |ui| {
        ui.horizontal(|ui| {
            let (area, label) = ui.allocate_exact_size(egui::vec2(80.0, 20.0), egui::Sense::click());
            let color = if own.is_some() { ui.visuals().strong_text_color() } else { super::theme::FAINT };
            let name = if key == "at" { "Position".to_owned() } else { title(key) };
            ui.painter_at(area).text(
                area.left_center(),
                egui::Align2::LEFT_CENTER,
                name,
                egui::FontId::proportional(13.0),
                color,
            );
            let resets = own.is_some()
                && label.on_hover_text(format!("{key}: right-click to reset")).secondary_clicked();
            edit(ui, key, &mut value, choices).then_some(Some(value)).or(resets.then_some(None))
        })
    });
    row.inner.inner
}
