//! The editor's look.

use egui::{
    Color32, Context, FontId, Frame, Margin, Painter, Pos2, RichText, Shape, Stroke, TextStyle, Ui, Vec2,
    Visuals, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(255, 184, 76);
pub const FAULT: Color32 = Color32::from_rgb(255, 120, 112);
pub const FAINT: Color32 = Color32::from_rgb(138, 146, 162);
pub const PANEL: Color32 = Color32::from_rgb(30, 33, 40);
pub const BAR: Color32 = Color32::from_rgb(22, 24, 30);
pub const WELL: Color32 = Color32::from_rgb(17, 19, 24);
pub const RAISED: Color32 = Color32::from_rgb(46, 51, 62);
pub const CHOSEN: Color32 = Color32::from_rgb(104, 74, 30);

pub fn apply(egui: &Context) {
    egui.set_theme(egui::Theme::Dark);
    egui.options_mut(|options| options.zoom_with_keyboard = false);
    egui.all_styles_mut(|style| {
        let mut visuals = Visuals {
            panel_fill: PANEL,
            window_fill: PANEL,
            extreme_bg_color: WELL,
            slider_trailing_fill: true,
            ..Visuals::dark()
        };
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (CHOSEN, Stroke::new(1.0_f32, Color32::from_rgb(255, 226, 178)));
        (visuals.window_stroke, visuals.weak_text_color, visuals.text_cursor.blink) =
            (Stroke::new(1.0_f32, RAISED), Some(FAINT), false);
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.bg_stroke.color, widgets.noninteractive.fg_stroke.color) =
            (WELL, Color32::from_rgb(196, 202, 214));
        for (look, fill) in [
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, Color32::from_rgb(64, 71, 86)),
            (&mut widgets.active, CHOSEN),
            (&mut widgets.open, RAISED),
        ] {
            (look.bg_fill, look.weak_bg_fill, look.corner_radius, look.expansion) =
                (fill, fill, 4.into(), 0.0);
            (look.fg_stroke.color, look.bg_stroke) = (Color32::from_rgb(226, 230, 238), Stroke::NONE);
        }
        (style.visuals, style.animation_time, style.interaction.selectable_labels) = (visuals, 0.0, false);
        (style.spacing.item_spacing, style.spacing.button_padding, style.spacing.interact_size.y) =
            (vec2(6.0, 5.0), vec2(7.0, 3.0), 20.0);
        for (kind, size) in [
            (TextStyle::Body, 13.0),
            (TextStyle::Button, 13.0),
            (TextStyle::Small, 11.0),
            (TextStyle::Heading, 17.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
    });
}

pub fn frame(fill: Color32) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(8, 5))
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text.to_uppercase()).size(11.0).color(FAINT).extra_letter_spacing(0.8));
}

/// A sun for a light, or a cross for an empty. These are drawn because the font has none.
pub fn sign(painter: &Painter, centre: Pos2, radius: f32, is_light: bool, color: Color32) {
    let (rays, from) = if is_light { (8, 0.65) } else { (4, 0.0) };
    for ray in 0..rays {
        let way = Vec2::angled(ray as f32 * std::f32::consts::TAU / rays as f32) * radius;
        painter.line_segment([centre + way * from, centre + way], (radius / 8.0 + 0.4, color));
    }
    if is_light {
        painter.circle_filled(centre, radius * 0.4, color);
    }
}

pub fn arrow(painter: &Painter, centre: Pos2, is_folded: bool) {
    let way = if is_folded { Vec2::X } else { Vec2::Y } * 3.0;
    let corners = [way, -way - way.rot90() * 1.3, -way + way.rot90() * 1.3].map(|own| centre + own);
    painter.add(Shape::convex_polygon(corners.into(), FAINT, Stroke::NONE));
}
