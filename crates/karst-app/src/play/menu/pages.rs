//! What is on each of the menu's pages.

use karst_game::settings::Bindings;

use super::super::Play;
use super::sheet::Sheet;

pub const VIEW_DISTANCES_M: [f64; 6] = [500.0, 1_000.0, 2_000.0, 4_000.0, 8_000.0, 16_000.0];
pub const UI_SCALES: [f64; 4] = [0.75, 1.0, 1.25, 1.5];
/// The groups that sounds are in by default.
pub const GROUPS: [(&str, &str); 2] = [("music", "Music"), ("effects", "Effects")];
/// So many fit at the largest scale.
const KEYS_TO_A_PAGE: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Top,
    Graphics,
    Sound,
    Controls,
    Keys(usize),
}

impl Page {
    pub fn above(self) -> Option<Self> {
        match self {
            Self::Top => None,
            Self::Keys(_) => Some(Self::Controls),
            _ => Some(Self::Top),
        }
    }

    /// Where a button leads.
    pub fn after(self, action: &str, value: f64) -> Option<Self> {
        match action {
            "graphics" => Some(Self::Graphics),
            "sound" => Some(Self::Sound),
            "controls" => Some(Self::Controls),
            "keys" | "more" => Some(Self::Keys(value as usize)),
            _ => self.above().filter(|_| ["back", "done"].contains(&action)),
        }
    }
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "On" } else { "Off" }
}

fn capitalised(name: &str) -> String {
    name.char_indices()
        .map(|(at, own)| {
            if at == 0 {
                own.to_ascii_uppercase()
            } else if own == '_' {
                ' '
            } else {
                own
            }
        })
        .collect()
}

/// Each action as `ui.binding` names it, and its label. One that goes both ways has two.
fn ways(bindings: &Bindings, is_deep: bool) -> Vec<(String, String)> {
    let forward = if is_deep { ["Forward", "Backward"] } else { ["Up", "Down"] };
    let mut all = Vec::new();
    for (action, controls) in bindings.0.iter() {
        let [one, other] = match &**action {
            "right" => ["Right", "Left"].map(str::to_owned),
            "forward" => forward.map(str::to_owned),
            _ => [capitalised(action), format!("{} (reverse)", capitalised(action))],
        };
        all.push((action.clone(), one));
        all.extend(controls.iter().any(|own| own.sign < 0.0).then(|| (format!("-{action}"), other)));
    }
    all.sort_by_key(|(action, _)| !["forward", "right"].contains(&action.trim_start_matches('-')));
    all
}

impl Play {
    pub(super) fn describe(&self, page: Page, bindings: &Bindings, sheet: &mut Sheet) {
        let (now, is_deep) = (&self.menu.settings, !self.is_flat());
        match page {
            Page::Top => {
                sheet.begin(if self.is_online() { "Menu" } else { "Paused" }, 300.0);
                let all = [
                    ("resume", "Resume"),
                    ("graphics", "Graphics"),
                    ("sound", "Sound"),
                    ("controls", "Controls"),
                    ("quit", "Quit"),
                ];
                return all.into_iter().for_each(|(action, text)| sheet.buttons(&[(action, text, 0.0)]));
            }
            Page::Graphics => {
                sheet.begin("Graphics", 460.0);
                if is_deep {
                    sheet.choice("Quality", "quality", &capitalised(now.quality.name()));
                    sheet.choice("Shadows", "shadows", on_or_off(now.render.shadows));
                    sheet.choice("View distance", "view", &format!("{} km", now.view_distance_m / 1_000.0));
                }
                sheet.choice("Full screen", "fullscreen", on_or_off(now.window.fullscreen));
                sheet.choice("Vertical sync", "vsync", on_or_off(now.window.vsync));
                sheet.choice("UI scale", "scale", &format!("{:.0}%", 100.0 * now.ui_scale));
            }
            Page::Sound => {
                sheet.begin("Sound", 460.0);
                sheet.slider("Volume", "volume", now.volume, [0.0, 1.0]);
                for (group, text) in GROUPS {
                    sheet.slider(
                        text,
                        group,
                        self.session.game.world().sounds.volume(group).into(),
                        [0.0, 1.0],
                    );
                }
            }
            Page::Controls => {
                sheet.begin("Controls", 460.0);
                sheet.buttons(&[("keys", "Keys and buttons", 0.0)]);
                if is_deep {
                    sheet.slider("Look speed", "look", now.look_speed, [0.2, 3.0]);
                    sheet.choice("Invert look", "inverted", on_or_off(now.look_inverted));
                }
            }
            Page::Keys(number) => {
                sheet.begin("Keys and buttons", 560.0);
                let all = ways(bindings, is_deep);
                all.iter()
                    .skip(number * KEYS_TO_A_PAGE)
                    .take(KEYS_TO_A_PAGE)
                    .for_each(|(action, text)| sheet.binding(text, action));
                let next = (number + 1) % all.len().div_ceil(KEYS_TO_A_PAGE).max(1);
                // The first takes the focus, and must be harmless.
                let buttons = [("done", "Back", 0.0), ("reset", "Reset", 0.0), ("more", "More", next as f64)];
                return sheet.buttons(&buttons[..2 + usize::from(all.len() > KEYS_TO_A_PAGE)]);
            }
        }
        sheet.buttons(&[("back", "Back", 0.0)]);
    }
}
