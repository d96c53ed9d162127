//! A page of the menu as widgets, in the game's theme and language.

use glam::Vec2;
use karst_assets::Translations;
use karst_game::Sent;
use karst_script::widgets::{Align, Button, Measure, Screen, Style, Theme, Widget, WidgetKind};

/// The panel that holds all the rest.
const PANEL: Option<usize> = Some(0);

/// Lengths here are for text of this size.
const TEXT_SIZE: f32 = 18.0;
/// No page is taller, and the menu is never scaled beyond that.
const TALLEST: f32 = 400.0;

pub struct Sheet<'a> {
    pub screen: Screen,
    translations: &'a Translations,
    language: &'a str,
    /// The theme's size of text, as a share of `TEXT_SIZE`.
    unit: f32,
    has_focus: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(game: &Screen, translations: &'a Translations, language: &'a str) -> Self {
        let (mut screen, height) =
            (Screen::new(game.viewer), game.theme.height.unwrap_or(Theme::USUAL_HEIGHT));
        screen.theme = game.theme.clone();
        let unit =
            *screen.theme.text.text_size.get_or_insert(TEXT_SIZE * height / Theme::USUAL_HEIGHT) / TEXT_SIZE;
        screen.viewer.scale = game.viewer.scale.map(|own| own.min(height / (TALLEST * unit)));
        Self { screen, translations, language, unit, has_focus: false }
    }

    fn add(&mut self, parent: Option<usize>, kind: WidgetKind, style: Style) -> Option<usize> {
        self.screen.widgets.push(Widget { parent, kind, style });
        Some(self.screen.widgets.len() - 1)
    }

    fn label(&mut self, parent: Option<usize>, text: &str, style: Style) {
        self.add(parent, WidgetKind::Label(self.translations.get(text, self.language).into()), style);
    }

    fn button(&mut self, parent: Option<usize>, (action, text, value): (&str, &str, f64), style: Style) {
        let takes_focus = !std::mem::replace(&mut self.has_focus, true);
        let button = Button {
            action: Some(action.into()),
            value: Sent::Number(value),
            drag: None,
            drop: None,
            enabled: true,
            takes_focus,
        };
        let own = self.add(parent, WidgetKind::Button(button), style);
        self.label(own, text, Style::default());
    }

    fn row(&mut self) -> Option<usize> {
        let style = Style {
            is_row: Some(true),
            align: Some(Align::Center),
            gap: Some(8.0 * self.unit),
            ..Style::default()
        };
        self.add(PANEL, WidgetKind::Panel, style)
    }

    /// With the style of what goes beside the name.
    fn named_row(&mut self, name: &str) -> (Option<usize>, Style) {
        let row = self.row();
        self.label(row, name, Style { grow: Some(true), ..Style::default() });
        (row, Style { width: Some(Measure::Share(0.55)), ..Style::default() })
    }

    pub fn begin(&mut self, title: &str, width: f32) {
        let style = Style {
            anchor: Some(Vec2::splat(0.5)),
            width: Some(Measure::Units(width * self.unit)),
            align: Some(Align::Fill),
            padding: self.screen.theme.panel.padding.or(Some(Vec2::splat(22.0 * self.unit))),
            gap: Some(8.0 * self.unit),
            ..Style::default()
        };
        self.add(None, WidgetKind::Panel, style);
        let text_size = self.screen.theme.text.text_size.map(|own| 1.6 * own);
        self.label(
            PANEL,
            title,
            Style {
                text_size,
                align: Some(Align::Center),
                color: self.screen.theme.accent,
                ..Style::default()
            },
        );
    }

    /// Side by side: each one's action, text and value.
    pub fn buttons(&mut self, all: &[(&str, &str, f64)]) {
        let row = self.row();
        all.iter().for_each(|own| self.button(row, *own, Style { grow: Some(true), ..Style::default() }));
    }

    pub fn choice(&mut self, name: &str, action: &str, shown: &str) {
        let (row, style) = self.named_row(name);
        self.button(row, (action, shown, 0.0), style);
    }

    pub fn slider(&mut self, name: &str, action: &str, value: f64, range: [f64; 2]) {
        let (row, style) = self.named_row(name);
        let style = Style { height: Some(Measure::Units(28.0 * self.unit)), ..style };
        self.add(
            row,
            WidgetKind::Slider {
                action: action.into(),
                value: value.clamp(range[0], range[1]),
                range,
                step: Some(0.05),
            },
            style,
        );
    }

    pub fn binding(&mut self, name: &str, action: &str) {
        let (row, style) = self.named_row(name);
        self.add(row, WidgetKind::Binding { action: action.into() }, style);
    }
}
