//! Finds where a wall that is thinner than a texel parts light from dark, so that filtering can keep them apart.

use glam::{Mat2, Vec2};
use karst_core::baked::{Cut, Cuts};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::layout::Grid;
use crate::scene::brightness;
use crate::trace::{Layers, Wall};

/// A smaller ratio across a wall is not worth a cut.
const LEAST_CONTRAST: f32 = 1.3;
/// Toward the bright side, in texels. A line is stored coarsely, and a dark hair shows less than a bright one.
const SHIFTS: [f32; 5] = [0.04, 0.015, -0.01, -0.04, 0.08];

/// A wall's line in a square of four texels, from its middle.
#[derive(Clone, Copy)]
struct Line {
    /// Toward the dark side.
    normal: Vec2,
    offset: f32,
    contrast: f32,
    /// Of the texels on its bright side.
    level: f32,
}

impl Line {
    fn crosses(&self) -> bool {
        self.offset.abs() < self.normal.abs().element_sum() / 2.0
    }
}

/// For each square that needs them, by its first texel. `walls` has the number of the texel that saw each.
pub fn cuts(grid: &Grid, light: &[Layers], walls: &[(usize, Wall)]) -> Vec<([i32; 2], Cuts)> {
    let mut squares: FxHashMap<[i32; 2], Vec<Line>> = FxHashMap::default();
    let levels_of = |[x, y]: [i32; 2]| {
        [0, 1, 2, 3].map(|corner| Some(brightness(light[grid.at(x + corner % 2, y + corner / 2)?].mean())))
    };
    for (texel, wall) in walls {
        let ([x, y], place) = (grid.used[*texel].cell.map(i32::from), grid.used[*texel].place);
        for square in [[x - 1, y - 1], [x, y - 1], [x - 1, y], [x, y]] {
            let levels = levels_of(square);
            let offset =
                wall.offset + wall.normal.dot(place - Vec2::new(square[0] as f32, square[1] as f32) - 0.5);
            let sign = if rated(wall.normal, offset, levels).contrast
                >= rated(-wall.normal, -offset, levels).contrast
            {
                1.0
            } else {
                -1.0
            };
            let tried = SHIFTS
                .into_iter()
                .map(|shift| rated(wall.normal * sign, offset * sign - shift, levels))
                .filter(Line::crosses);
            let best = tried.reduce(|best, line| if line.contrast > best.contrast { line } else { best });
            if let Some(line) = best.filter(|line| line.contrast > LEAST_CONTRAST) {
                squares.entry(square).or_default().push(line);
            }
        }
    }
    squares.values_mut().for_each(keep_two);
    let near: FxHashSet<[i32; 2]> = squares.keys().flat_map(|square| around(*square)).collect();
    let tips: Vec<_> = near.into_iter().filter_map(|square| Some((square, tip(square, &squares)?))).collect();
    squares.extend(tips);
    squares.iter_mut().for_each(|(square, lines)| narrow(lines, levels_of(*square)));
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
    Line { normal, offset, level: bright, contrast: if contrast.is_finite() { contrast } else { 0.0 } }
}

/// The strongest that are not the same wall.
fn keep_two(lines: &mut Vec<Line>) {
    lines.sort_by(|a, b| b.contrast.total_cmp(&a.contrast));
    let first = lines[0];
    let second = lines.iter().copied().find(|line| line.normal.dot(first.normal) < 0.97);
    *lines = [first].into_iter().chain(second).collect();
}

/// Moves the walls of a dark corner in past a bright texel that is only just inside them.
fn narrow(lines: &mut [Line], levels: [Option<f32>; 4]) {
    const MOST: f32 = 0.1;
    const MARGIN: f32 = 0.025;
    let [first, second] = lines else { return };
    let bright = 0.8 * first.level.min(second.level);
    for (corner, _) in
        Cuts::CORNERS.into_iter().zip(levels).filter(|(_, level)| level.is_some_and(|own| own > bright))
    {
        let depth = |line: &Line| line.normal.dot(corner) - line.offset + MARGIN;
        let nearer = if depth(first) < depth(second) { &mut *first } else { &mut *second };
        nearer.offset += Some(depth(nearer)).filter(|own| (0.0..MOST).contains(own)).unwrap_or(0.0);
    }
}

fn around([x, y]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (0..9).map(move |step| [x + step % 3 - 1, y + step / 3 - 1])
}

/// The corner of a dark room may poke into a square between bright texels. Its walls are known from the squares round it.
fn tip(square: [i32; 2], squares: &FxHashMap<[i32; 2], Vec<Line>>) -> Option<Vec<Line>> {
    let lines_of = |other: [i32; 2]| {
        let step = Vec2::new((square[0] - other[0]) as f32, (square[1] - other[1]) as f32);
        squares
            .get(&other)
            .into_iter()
            .flatten()
            .map(move |line| Line { offset: line.offset - line.normal.dot(step), ..*line })
    };

    let meet_near = |first: &Line, second: &Line| {
        let normals = Mat2::from_cols(first.normal, second.normal).transpose();
        normals.determinant().abs() > 0.3
            && (normals.inverse() * Vec2::new(first.offset, second.offset)).length() < 1.5
    };
    let (own, all): (Vec<Line>, Vec<Line>) =
        (lines_of(square).collect(), around(square).flat_map(lines_of).filter(Line::crosses).collect());
    let mut firsts = own.iter().chain(&all).filter(|_| own.len() < 2);
    firsts.find_map(|first| Some(vec![*first, *all.iter().find(|second| meet_near(first, second))?]))
}
