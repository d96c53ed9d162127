//! The texels of one side of a chart.

use glam::{Vec2, Vec3};

use super::charts::{Chart, INSET};
use super::patch::{Corner, Patch, span};
use super::raster;
use crate::trace::Texel;

/// A texel on an edge is sampled this far inside it, clear of the wall that may stand there.
const MARGIN: f32 = 0.03;

/// Which of a chart's texels filtering can reach. Both of its sides share it.
pub struct Grid {
    pub size: [u32; 2],
    /// Row by row, each one's place in `used`.
    numbers: Vec<u32>,
    /// In small blocks, so that a run of them is compact.
    pub used: Vec<Used>,
}

pub struct Used {
    pub cell: [u16; 2],
    /// The nearest point of the chart.
    pub place: Vec2,
    triangle: u32,
}

impl Grid {
    pub fn new(chart: &Chart) -> Self {
        let [width, height] = chart.size;
        let mut nearest = vec![(f32::INFINITY, Vec2::ZERO, 0); (width * height) as usize];
        for (places, triangle) in chart.places.iter().zip(0..) {
            let inner = raster::shrunk(*places, MARGIN);
            for [x, y] in raster::near(*places, 1.0 + INSET / 2.0, chart.size) {
                let (centre, best) = (Vec2::new(x as f32, y as f32), &mut nearest[(y * width + x) as usize]);
                let place = raster::nearest_in(inner, centre);
                if place.distance_squared(centre) < best.0 {
                    *best = (place.distance_squared(centre), place, triangle);
                }
            }
        }
        let cells = (0..height as u16).flat_map(|y| (0..width as u16).map(move |x| [x, y]));
        let used = cells.zip(nearest).filter(|(_, (away, ..))| away.is_finite());
        let mut used: Vec<Used> =
            used.map(|(cell, (_, place, triangle))| Used { cell, place, triangle }).collect();
        used.sort_by_key(|&Used { cell: [x, y], .. }| [y / 16, x / 16, y / 4, x / 4]);
        let mut numbers = vec![u32::MAX; (width * height) as usize];
        for (&Used { cell: [x, y], .. }, number) in used.iter().zip(0..) {
            numbers[usize::from(y) * width as usize + usize::from(x)] = number;
        }
        Self { size: chart.size, numbers, used }
    }

    pub fn at(&self, x: i32, y: i32) -> Option<usize> {
        let is_inside = (0..self.size[0] as i32).contains(&x) && (0..self.size[1] as i32).contains(&y);
        let number = is_inside.then(|| self.numbers[(y * self.size[0] as i32 + x) as usize])?;
        (number != u32::MAX).then_some(number as usize)
    }

    pub fn beside(&self, number: usize, [right, down]: [i32; 2]) -> Option<usize> {
        let [x, y] = self.used[number].cell.map(i32::from);
        self.at(x + right, y + down)
    }

    pub fn texels<'a>(
        &'a self,
        chart: &'a Chart,
        patch: &'a Patch,
        is_back: bool,
    ) -> impl Iterator<Item = Texel> + 'a {
        self.used.iter().map(move |used| {
            let triangle = used.triangle as usize;
            texel(
                &patch.triangles[chart.triangles[triangle]],
                chart.places[triangle],
                used.place,
                patch.is_bumped,
                is_back,
            )
        })
    }
}

fn texel(corners: &[Corner; 3], places: [Vec2; 3], place: Vec2, is_bumped: bool, is_back: bool) -> Texel {
    let at =
        Some(raster::shares(places, place)).filter(|at| at.min_element() >= 0.0 && at.element_sum() <= 1.0);
    let at = at.unwrap_or(Vec2::splat(1.0 / 3.0));
    let along = |[a, b, c]: [Vec3; 3], at: Vec2| (b - a) * at.x + (c - a) * at.y;
    let blend = |values: [Vec3; 3]| values[0] + along(values, at);
    let (positions, face, side) =
        (corners.map(|own| own.position), span(corners).normalize(), if is_back { -1.0 } else { 1.0 });
    let (position, smooth) = (blend(positions), blend(corners.map(|own| own.normal)).normalize_or(face));
    // Normals are stored coarsely, and some files wind a face against them.
    let normal = if (0.1..0.999_99).contains(&smooth.dot(face)) { smooth } else { face };
    let steps = [Vec2::X, Vec2::Y].map(|way| {
        let step = along(positions, raster::shares(places.map(|own| own - places[0]), way));
        if step.is_finite() { step } else { Vec3::ZERO }
    });
    let rises = corners.map(|own| Vec3::splat((side * (own.position - position).dot(own.normal)).max(0.0)));
    let tangent = |axis: usize| {
        blend(corners.map(|own| own.tangents[axis])).reject_from_normalized(normal).normalize_or_zero()
    };
    Texel {
        position,
        face: face * side,
        normal: normal * side,
        tangents: [0, 1].map(|axis| if is_bumped { tangent(axis) * side } else { Vec3::ZERO }),
        steps,
        rise_m: if normal == face {
            0.0
        } else {
            blend(rises).x.min(steps[0].length().max(steps[1].length()))
        },
    }
}
