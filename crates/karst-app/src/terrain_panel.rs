//! Lays out and paints the terrain panel: the recipe's steps, a map of one, and its curve.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, TextureId, pos2, vec2};
use glam::Vec2;

use crate::curve_graph::CurveGraph;
use crate::ui::{ACCENT, scale};

pub const MAP_ATLAS: u32 = u32::MAX;
const NAMES_WIDTH: f32 = 150.0;
const GAP: f32 = 12.0;

#[derive(Clone, Default)]
pub struct TerrainPanel {
    pub names: Vec<String>,
    pub has_curve: Vec<bool>,
    pub chosen: usize,
    /// Empty if it has no curve.
    pub points: Vec<(f32, f32)>,
    /// The graph's least and greatest corners.
    pub range: [Vec2; 2],
    /// Where the camera is, as shares of the map.
    pub eye: Vec2,
    /// Whether the map is twice as wide as it is high.
    pub is_wide: bool,
    pub legend: String,
    pub note: String,
    /// Pixels to a unit.
    pub scale: f32,
    screen: Vec2,
}

#[derive(Clone, Copy)]
pub enum Part {
    Name(usize),
    Point(usize),
    Graph,
    Other,
}

impl TerrainPanel {
    pub fn fit(&mut self, size: [u32; 2]) {
        self.scale = scale(size[1]);
        self.screen = Vec2::from(size.map(|side| side as f32)) / self.scale;
    }

    pub fn show(&mut self, points: Vec<(f32, f32)>) {
        (self.range, self.points) = (CurveGraph::range_of(&points), points);
    }

    fn map_size(&self) -> egui::Vec2 {
        if self.is_wide { vec2(0.72, 0.36) * self.screen.y } else { egui::Vec2::splat(self.screen.y * 0.42) }
    }

    fn area(&self) -> Rect {
        let width = NAMES_WIDTH + 3.0 * GAP + self.map_size().x;
        Rect::from_min_size(pos2(self.screen.x - width, 0.0), vec2(width, self.screen.y))
    }

    fn map(&self) -> Rect {
        Rect::from_min_size(self.area().min + vec2(NAMES_WIDTH + 2.0 * GAP, GAP), self.map_size())
    }

    pub fn graph(&self) -> CurveGraph {
        let size = vec2(self.map_size().x, self.screen.y * 0.336);
        CurveGraph {
            area: Rect::from_min_size(self.map().left_bottom() + vec2(0.0, 44.0), size),
            range: self.range,
        }
    }

    fn name(&self, index: usize) -> Rect {
        let height = ((self.screen.y - 2.0 * GAP) / self.names.len() as f32).min(21.0);
        Rect::from_min_size(
            self.area().min + vec2(GAP, GAP + index as f32 * height),
            vec2(NAMES_WIDTH, height),
        )
    }

    pub fn part_at(&self, pointer: Pos2) -> Option<Part> {
        let point = self.graph().point_near(&self.points, pointer).map(Part::Point);
        let name = (0..self.names.len()).find(|index| self.name(*index).contains(pointer)).map(Part::Name);
        let graph = (!self.points.is_empty() && self.graph().area.contains(pointer)).then_some(Part::Graph);
        point.or(name).or(graph).or(self.area().contains(pointer).then_some(Part::Other))
    }

    pub fn paint(&self, painter: &Painter) {
        let (map, graph, faint) = (self.map(), self.graph().area, Color32::from_gray(170));
        let write = |corner: Pos2, text: &str| {
            painter.galley(
                corner,
                painter.layout(text.to_owned(), FontId::proportional(13.0), faint, map.width()),
                faint,
            )
        };
        painter.rect_filled(self.area(), 0.0, Color32::from_rgba_unmultiplied(16, 18, 24, 240));
        for (index, name) in self.names.iter().enumerate() {
            let (row, color) =
                (self.name(index), if self.has_curve[index] { ACCENT } else { Color32::from_gray(225) });
            painter.rect_filled(
                row,
                4.0,
                Color32::from_white_alpha(if index == self.chosen { 40 } else { 0 }),
            );
            painter.with_clip_rect(row).text(
                row.left_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                name,
                FontId::proportional((row.height() * 0.7).round().max(6.0)),
                color,
            );
        }
        painter.image(
            TextureId::User(MAP_ATLAS.into()),
            map,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        painter.circle(
            map.lerp_inside(vec2(self.eye.x, self.eye.y)),
            3.5,
            Color32::RED,
            Stroke::new(1.5_f32, Color32::WHITE),
        );
        write(map.left_bottom() + vec2(0.0, 4.0), &self.legend);
        if self.points.is_empty() {
            return write(graph.min, "The wheel zooms the map. Steps in yellow have a curve to drag.");
        }
        self.graph().paint(painter, &self.points, [Color32::from_black_alpha(160), ACCENT]);
        let listed: Vec<String> =
            self.points.iter().map(|(input, output)| format!("[{input}, {output}]")).collect();
        write(
            graph.left_bottom() + vec2(0.0, 4.0),
            &format!(
                "{}\nDrag a point, click to add one, right-click to remove.\n{}",
                listed.join(" "),
                self.note
            ),
        );
    }
}
