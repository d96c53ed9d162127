//! Finds where a wall that is thinner than a texel parts light from dark, so that filtering can keep them apart.

use glam::{Mat2, Vec2};
use karst_core::baked::{Cut, Cuts};
use rustc_hash::FxHashMap;

use crate::layout::Grid;
use crate::scene::brightness;
use crate::trace::{Layers, Wall};

/// A smaller ratio across a wall is not worth a cut.
const LEAST_CONTRAST: f32 = 1.3;
/// Toward the bright side, in texels. A line is stored coarsely, and a dark hair shows less than a bright one.
const SHIFTS: [f32; 3] = [0.04, 0.1, -0.06];

/// A wall's line in a square of four texels, from its middle.
#[derive(Clone, Copy)]
struct Line {
    /// Toward the dark side.
    normal: Vec2,
    offset: f32,
    contrast: f32,
}

/// For each square that needs them, by its first texel. `walls` has the number of the texel that saw each.
pub fn cuts(grid: &Grid, light: &[Layers], walls: &[(usize, Wall)]) -> Vec<([i32; 2], Cuts)> {
    let mut squares: FxHashMap<[i32; 2], Vec<Line>> = FxHashMap::default();
    for (texel, wall) in walls {
        let ([x, y], place) = (grid.used[*texel].cell.map(i32::from), grid.used[*texel].place);
        for square in [[x - 1, y - 1], [x, y - 1], [x - 1, y], [x, y]] {
            let levels = [0, 1, 2, 3].map(|corner| grid.at(square[0] + corner % 2, square[1] + corner / 2));
            let levels = levels.map(|texel| texel.map(|own| brightness(light[own].mean())));
            let offset =
                wall.offset + wall.normal.dot(place - Vec2::new(square[0] as f32, square[1] as f32) - 0.5);
            let tried = SHIFTS.into_iter().flat_map(|shift| {
                [1.0, -1.0].map(|sign| rated(wall.normal * sign, offset * sign - shift, levels))
            });
            let best = tried.reduce(|best, line| if line.contrast > best.contrast { line } else { best });
            if let Some(line) = best.filter(|line| line.contrast > LEAST_CONTRAST) {
                squares.entry(square).or_default().push(line);
            }
        }
    }
    squares.values_mut().for_each(keep_two);
    let mut tips: Vec<_> = squares.iter().filter_map(|(square, lines)| tip(*square, lines)).collect();
    tips.sort_by_key(|(from, ..)| *from);
    tips.into_iter().for_each(|(_, square, lines)| _ = squares.entry(square).or_insert(lines));
    let is_inside = |[x, y]: [i32; 2]| {
        (0..grid.size[0] as i32 - 1).contains(&x) && (0..grid.size[1] as i32 - 1).contains(&y)
    };
    let inside = squares.into_iter().filter(|(square, _)| is_inside(*square));
    let stored =
        |lines: &[Line], index: usize| lines.get(index).map(|line| Cut::new(line.normal, line.offset));
    inside.map(|(square, lines)| (square, Cuts::new([stored(&lines, 0), stored(&lines, 1)]))).collect()
}

fn rated(normal: Vec2, offset: f32, levels: [Option<f32>; 4]) -> Line {
    let cut = Cut::new(normal, offset);
    let side = |is_dark: bool| {
        let own =
            Cuts::CORNERS.into_iter().zip(levels).filter(|(corner, _)| cut.is_beyond(*corner) == is_dark);
        let (sum, count) = own
            .filter_map(|(_, level)| level)
            .fold((0.0, 0.0), |(sum, count), level| (sum + level, count + 1.0));
        sum / count
    };
    let (bright, dark) = (side(false), side(true));
    let contrast = bright / (dark + 1e-6 * bright);
    Line { normal, offset, contrast: if contrast.is_finite() { contrast } else { 0.0 } }
}

/// The strongest that are not the same wall.
fn keep_two(lines: &mut Vec<Line>) {
    lines.sort_by(|a, b| b.contrast.total_cmp(&a.contrast));
    let first = lines[0];
    let second = lines.iter().copied().find(|line| line.normal.dot(first.normal) < 0.97);
    *lines = [first].into_iter().chain(second).collect();
}

/// The corner of a dark room may poke into the next square between two bright texels.
fn tip(square: [i32; 2], lines: &[Line]) -> Option<([i32; 2], [i32; 2], Vec<Line>)> {
    let [first, second] = lines else { return None };
    let normals = Mat2::from_cols(first.normal, second.normal).transpose();
    let step = (normals.determinant().abs() > 0.3)
        .then(|| (normals.inverse() * Vec2::new(first.offset, second.offset)).round())?;
    let moved = [first, second].map(|line| Line { offset: line.offset - line.normal.dot(step), ..*line });
    (step.abs().element_sum() == 1.0)
        .then(|| (square, [square[0] + step.x as i32, square[1] + step.y as i32], moved.to_vec()))
}
