//! Lays out the game's labels, the F3 figures and a script's error.

use egui::epaint::{ImageData, Primitive};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, pos2, vec2};
use karst_core::frame::{Change, FrameData};
use karst_core::material::Image;
use karst_core::ui::{AtlasUpdate, UiDraw, UiDrawList, UiVertex};

const MARGIN: f32 = 16.0;
const PADDING: egui::Vec2 = vec2(9.0, 4.0);

#[derive(Default)]
pub struct Overlays {
    pub labels: Vec<String>,
    pub figures: Option<String>,
    pub error: Option<String>,
}

#[derive(Default)]
pub struct Ui(egui::Context);

impl Ui {
    pub fn fill(&self, frame: &mut FrameData, overlays: &Overlays, [width, height]: [u32; 2]) {
        frame.ui = UiDrawList::default();
        if overlays.labels.is_empty() && overlays.figures.is_none() && overlays.error.is_none() {
            return;
        }
        // In quarter steps, so that dragging the window's edge does not redraw every glyph.
        let scale = (height as f32 / 720.0 * 4.0).round().clamp(3.0, 16.0) / 4.0;
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32) / scale);
        let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let mut output = self.0.run_ui(input, |ui| paint(ui.painter(), overlays, screen));

        for delta in output.textures_delta.set.values().flatten() {
            let ImageData::Color(image) = &delta.image;
            let pixels = image.pixels().iter().map(Color32::to_array).collect();
            let image = Image {
                name: "glyphs".to_owned(),
                width: image.width() as u32,
                height: image.height() as u32,
                pixels,
            };
            let corner = delta.pos.map(|corner| corner.map(|place| place as u32));
            frame.changes.push(Change::UpdateAtlas(AtlasUpdate { corner, image }));
        }
        output.textures_delta.clear();
        for clipped in self.0.tessellate(output.shapes, scale) {
            if let Primitive::Mesh(mesh) = clipped.primitive {
                append(&mut frame.ui, &mesh, clipped.clip_rect, scale);
            }
        }
    }
}

fn paint(painter: &Painter, overlays: &Overlays, screen: Rect) {
    let room = screen.shrink(MARGIN);
    let panel = |text: &str, font, anchor: Align2, at: Pos2, fill| {
        let text = painter.layout(text.to_owned(), font, Color32::WHITE, room.width() - 2.0 * PADDING.x);
        let area = anchor.anchor_size(at, text.size() + 2.0 * PADDING);
        painter.rect_filled(area, 5.0, fill);
        painter.galley(area.min + PADDING, text, Color32::WHITE);
        area
    };
    let mut top = room.top();
    for label in &overlays.labels {
        if top < screen.bottom() {
            let at = pos2(room.left(), top);
            top = panel(
                label,
                FontId::proportional(18.0),
                Align2::LEFT_TOP,
                at,
                Color32::from_black_alpha(110),
            )
            .bottom()
                + 4.0;
        }
    }
    if let Some(figures) = &overlays.figures {
        panel(
            figures,
            FontId::monospace(14.0),
            Align2::RIGHT_TOP,
            room.right_top(),
            Color32::from_black_alpha(190),
        );
    }
    if let Some(error) = &overlays.error {
        let text = format!("\n{error}\n\nSave the file with the fix, and the game goes on.\n");
        panel(
            &text,
            FontId::monospace(16.0),
            Align2::CENTER_CENTER,
            room.center(),
            Color32::from_rgba_unmultiplied(70, 12, 16, 240),
        );
    }
}

fn append(list: &mut UiDrawList, mesh: &egui::Mesh, clip: Rect, scale: f32) {
    let (first_vertex, first_index) = (list.vertices.len() as u32, list.indices.len() as u32);
    list.vertices.extend(mesh.vertices.iter().map(|vertex| UiVertex {
        position_px: (vertex.pos * scale).into(),
        uv: vertex.uv.into(),
        color: vertex.color.to_array(),
    }));
    list.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
    let clip_px =
        [clip.left(), clip.top(), clip.right(), clip.bottom()].map(|edge| (edge * scale).round() as u32);
    list.draws.push(UiDraw { indices: first_index..list.indices.len() as u32, clip_px });
}
