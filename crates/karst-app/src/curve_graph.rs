//! A recipe's curve on a graph: where its points are, what a pointer does to them, and how they are painted.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec2;
use karst_world::generator::Curve;

const GRAB: f32 = 10.0;

type Point = (f32, f32);

#[derive(Clone, Copy)]
pub struct CurveGraph {
    pub area: Rect,
    /// The values at its least and greatest corners.
    pub range: [Vec2; 2],
}

impl CurveGraph {
    /// With room to drag the points into.
    pub fn range_of(points: &[Point]) -> [Vec2; 2] {
        let [low, high] = [Vec2::min, Vec2::max]
            .map(|pick| points.iter().copied().map(Vec2::from).reduce(pick).unwrap_or_default());
        let span = high - low;
        let room = Vec2::select(span.cmpgt(Vec2::ZERO), span * Vec2::new(0.08, 0.25), Vec2::ONE);
        [low - room, high + room]
    }

    fn place_of(&self, point: Point) -> Pos2 {
        let share = (Vec2::from(point) - self.range[0]) / (self.range[1] - self.range[0]);
        self.area.lerp_inside(vec2(share.x, 1.0 - share.y))
    }

    fn value_at(&self, pointer: Pos2) -> Point {
        let (share, [low, high]) = ((pointer - self.area.left_bottom()) / self.area.size(), self.range);
        let span = high - low;
        (rounded(low.x + share.x * span.x, span.x), rounded(low.y - share.y * span.y, span.y))
    }

    pub fn point_near(&self, points: &[Point], pointer: Pos2) -> Option<usize> {
        let distances = points.iter().map(|point| self.place_of(*point).distance(pointer)).enumerate();
        distances.filter(|own| own.1 < GRAB).min_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
    }

    /// The point stays between its neighbours.
    pub fn drag(&self, points: &mut [Point], index: usize, pointer: Pos2) {
        let Some(&(old_input, _)) = points.get(index) else { return };
        let (input, output) = self.value_at(pointer);
        let is_between = points[..index].last().is_none_or(|own| input > own.0)
            && points.get(index + 1).is_none_or(|own| input < own.0);
        // A curve that begins at 0 may be a mirrored one, which must.
        let is_pinned = (index, old_input) == (0, 0.0);
        points[index] = (if is_between && !is_pinned { input } else { old_input }, output);
    }

    /// Returns where the point went, unless there is one for that input.
    pub fn add(&self, points: &mut Vec<Point>, pointer: Pos2) -> Option<usize> {
        let point = self.value_at(pointer);
        let index = points.binary_search_by(|own| own.0.total_cmp(&point.0)).err()?;
        points.insert(index, point);
        Some(index)
    }

    pub fn paint(&self, painter: &Painter, points: &[Point], [ground, line]: [Color32; 2]) {
        let [low, high] = self.range;
        let inputs: Vec<f32> = (0..=128u8).map(|step| low.lerp(high, f32::from(step) / 128.0).x).collect();
        let mut outputs = vec![0.0; inputs.len()];
        Curve::through(points).apply(&inputs, &mut outputs);
        painter.rect_filled(self.area, 4.0, ground);
        let places = inputs.into_iter().zip(outputs).map(|point| self.place_of(point));
        painter.add(Shape::line(places.collect(), Stroke::new(2.0_f32, line)));
        for point in points {
            painter.circle_filled(self.place_of(*point), 4.5, Color32::WHITE);
        }
    }
}

/// Three digits are as fine as a hand can drag, and keep the file readable.
fn rounded(value: f32, span: f32) -> f32 {
    let step = 10f64.powf(f64::from(span).log10().floor() - 2.0);
    ((f64::from(value) / step).round() * step) as f32 + 0.0
}
