//! Lays out the engine's own overlays: the F3 figures, the timeline, and a script's error.

use egui::epaint::{ImageData, Primitive};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, pos2, vec2};
use karst_core::frame::{Change, FrameData};
use karst_core::material::Image;
use karst_core::ui::{AtlasUpdate, UiDraw, UiDrawList, UiVertex};

const MARGIN: f32 = 16.0;
const PADDING: egui::Vec2 = vec2(9.0, 4.0);

/// The game's own UI has the others.
const ATLAS: u32 = 0;
pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 80);

#[derive(Default)]
pub struct Overlays {
    pub label: Option<String>,
    pub figures: Option<String>,
    pub page: Option<Page>,
    pub network: Option<crate::NetworkGraph>,
    pub timeline: Option<Timeline>,
    pub terrain: Option<crate::terrain_panel::TerrainPanel>,
    /// The frame's UI stays, whatever F4 shows.
    pub keeps_ui: bool,
    /// Not drawn: the window takes these up, since the player has changed them.
    pub settings: Option<Box<karst_game::Settings>>,
}

pub struct Page {
    pub is_error: bool,
    /// As many are shown as there is room for above the footer.
    pub lines: Vec<(Tone, String)>,
    pub footer: Vec<(Tone, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Title,
    Heading,
    Plain,
    Marked,
    Faint,
}

pub struct Timeline {
    pub share: f32,
    pub text: String,
}

impl Timeline {
    const HEIGHT: f32 = 52.0;

    /// How far along it a pixel is, and whether that is on it.
    pub fn share_at(pointer: glam::Vec2, [width, height]: [u32; 2]) -> (f32, bool) {
        let margin = MARGIN * scale(height);
        (
            ((pointer.x - margin) / (width as f32 - 2.0 * margin)).clamp(0.0, 1.0),
            pointer.y > height as f32 - Self::HEIGHT * scale(height),
        )
    }
}

/// In quarter steps, so that dragging the window's edge does not redraw every glyph.
pub fn scale(height: u32) -> f32 {
    (height as f32 / 720.0 * 4.0).round().clamp(3.0, 16.0) / 4.0
}

#[derive(Default)]
pub struct Ui(egui::Context);

impl Ui {
    pub fn fill(&self, frame: &mut FrameData, overlays: &Overlays, [width, height]: [u32; 2]) {
        if matches!(
            overlays,
            Overlays {
                label: None,
                figures: None,
                page: None,
                network: None,
                timeline: None,
                terrain: None,
                ..
            }
        ) {
            return;
        }
        let scale = scale(height);
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32) / scale);
        let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let mut output = self.0.run_ui(input, |ui| paint(ui.painter(), overlays, screen));
        deliver(frame, ATLAS, &mut output.textures_delta, &self.0.tessellate(output.shapes, scale), scale);
    }
}

/// Adds what egui has drawn to a frame. Its own textures are numbered from `first_atlas`.
pub fn deliver(
    frame: &mut FrameData,
    first_atlas: u32,
    textures: &mut egui::TexturesDelta,
    shapes: &[egui::ClippedPrimitive],
    scale: f32,
) {
    let atlas = |id: egui::TextureId| match id {
        egui::TextureId::Managed(own) => first_atlas + own as u32,
        egui::TextureId::User(own) => own as u32,
    };
    for (id, delta) in
        textures.set.iter().flat_map(|(id, deltas)| deltas.iter().map(move |delta| (*id, delta)))
    {
        let ImageData::Color(image) = &delta.image;
        let pixels = image.pixels().iter().map(Color32::to_array).collect();
        let image = Image {
            name: "overlay".to_owned(),
            width: image.width() as u32,
            height: image.height() as u32,
            pixels,
        };
        let corner = delta.pos.map(|corner| corner.map(|place| place as u32));
        frame.changes.push(Change::UpdateAtlas(AtlasUpdate { atlas: atlas(id), corner, image }));
    }
    frame.changes.extend(textures.free.iter().map(|id| Change::RemoveAtlas(atlas(*id))));
    textures.clear();
    for clipped in shapes {
        if let Primitive::Mesh(mesh) = &clipped.primitive {
            append(&mut frame.ui, mesh, atlas(mesh.texture_id), clipped.clip_rect, scale);
        }
    }
}

fn paint(painter: &Painter, overlays: &Overlays, screen: Rect) {
    let room = screen.shrink(MARGIN);
    let panel = |text: &String, font, anchor: Align2| {
        let text = painter.layout(text.clone(), font, Color32::WHITE, room.width() - 2.0 * PADDING.x);
        let area = anchor.align_size_within_rect(text.size() + 2.0 * PADDING, room);
        painter.rect_filled(area, 5.0, Color32::from_black_alpha(190));
        painter.galley(area.min + PADDING, text, Color32::WHITE);
    };
    overlays.terrain.iter().for_each(|panel| panel.paint(painter));
    overlays.network.iter().for_each(|graph| graph.paint(painter, room));
    overlays
        .page
        .iter()
        .for_each(|page| paint_page(painter, page, room.with_max_y(room.bottom() - Timeline::HEIGHT)));
    overlays.label.iter().for_each(|label| panel(label, FontId::proportional(18.0), Align2::LEFT_TOP));
    overlays.figures.iter().for_each(|figures| panel(figures, FontId::monospace(12.0), Align2::RIGHT_TOP));
    if let Some(Timeline { share, text }) = &overlays.timeline {
        let strip = screen.with_min_y(screen.bottom() - Timeline::HEIGHT);
        let track = Rect::from_x_y_ranges(room.x_range(), strip.top() + 12.0..=strip.top() + 17.0);
        let knob = track.lerp_inside(vec2(*share, 0.5));
        painter.rect_filled(strip, 0.0, Color32::from_black_alpha(200));
        painter.rect_filled(track, 3.0, Color32::from_gray(80));
        painter.rect_filled(track.with_max_x(knob.x), 3.0, ACCENT);
        painter.circle_filled(knob, 7.0, Color32::WHITE);
        painter.text(
            pos2(room.left(), strip.top() + 27.0),
            Align2::LEFT_TOP,
            text,
            FontId::monospace(14.0),
            Color32::from_gray(220),
        );
    }
}

fn paint_page(painter: &Painter, page: &Page, room: Rect) {
    let width = room.width().min(1_100.0) - 2.0 * MARGIN;
    let laid = |(tone, text): &(Tone, String)| {
        let (size, color) = match tone {
            Tone::Title => (17.0, if page.is_error { Color32::from_rgb(255, 140, 130) } else { ACCENT }),
            Tone::Heading => (14.0, Color32::from_rgb(140, 195, 255)),
            Tone::Plain => (14.0, Color32::from_gray(235)),
            Tone::Marked => (14.0, ACCENT),
            Tone::Faint => (14.0, Color32::from_gray(160)),
        };
        painter.layout(text.chars().take(2_000).collect(), FontId::monospace(size), color, width)
    };
    let footer: Vec<_> = [&(Tone::Plain, String::new())].into_iter().chain(&page.footer).map(laid).collect();
    let mut height: f32 = footer.iter().map(|line| line.size().y + 2.0).sum::<f32>() + 2.0 * MARGIN;
    let mut lines = Vec::new();
    for line in page.lines.iter().map(laid) {
        if height + line.size().y > room.height() && !lines.is_empty() {
            break;
        }
        height += line.size().y + 2.0;
        lines.push(line);
    }
    let area = Rect::from_center_size(room.center(), vec2(width + 2.0 * MARGIN, height));
    painter.rect_filled(
        area,
        8.0,
        Color32::from_rgba_unmultiplied(if page.is_error { 40 } else { 16 }, 18, 24, 244),
    );
    let mut corner = area.min + vec2(MARGIN, MARGIN);
    for line in lines.into_iter().chain(footer) {
        let below = corner + vec2(0.0, line.size().y + 2.0);
        painter.galley(std::mem::replace(&mut corner, below), line, Color32::WHITE);
    }
}

fn append(list: &mut UiDrawList, mesh: &egui::Mesh, atlas: u32, clip: Rect, scale: f32) {
    let (first_vertex, first_index) = (list.vertices.len() as u32, list.indices.len() as u32);
    list.vertices.extend(mesh.vertices.iter().map(|vertex| UiVertex {
        position_px: (vertex.pos * scale).into(),
        uv: vertex.uv.into(),
        color: vertex.color.to_array(),
    }));
    list.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
    let clip_px =
        [clip.left(), clip.top(), clip.right(), clip.bottom()].map(|edge| (edge * scale).round() as u32);

    list.draws.push(UiDraw { atlas, indices: first_index..list.indices.len() as u32, clip_px });
}
