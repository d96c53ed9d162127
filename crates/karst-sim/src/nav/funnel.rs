//! The shortest line through a row of gates (Lee and Preparata, 1984).

use glam::{DVec3, Vec3Swizzles};

/// A straight line may stray this far from the height of the gates that it passes.
const SAG_M: f64 = 0.25;

/// The first and last gates are points. Returns the corners after the first, with more where the ground rises or dips.
pub(super) fn pull_taut(gates: &[[DVec3; 2]]) -> Vec<DVec3> {
    let (mut apex, mut points) = ((gates[0][0], 0), Vec::new());
    while apex.1 + 1 < gates.len() {
        let corner = next_corner(gates, apex);
        let way = (corner.0 - apex.0).xz();
        let crossings = gates[apex.1 + 1..corner.1].iter().filter_map(|[a, b]| {
            let share = way.perp_dot((apex.0 - a).xz()) / way.perp_dot((b - a).xz());
            share.is_finite().then(|| a.lerp(*b, share.clamp(0.0, 1.0)))
        });
        let line: Vec<DVec3> = [apex.0].into_iter().chain(crossings).chain([corner.0]).collect();
        follow_heights(&line, &mut points);
        apex = corner;
    }
    points.dedup_by(|a, b| a.distance(*b) < 1e-6);
    points
}

/// The funnel narrows until one side crosses the other, whose end is then the corner.
fn next_corner(gates: &[[DVec3; 2]], (apex, first): (DVec3, usize)) -> (DVec3, usize) {
    let mut sides = [(apex, first); 2];
    for (index, gate) in gates.iter().enumerate().skip(first + 1) {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let turn = |from: DVec3| sign * (from - apex).xz().perp_dot((gate[side] - apex).xz());
            let other = sides[1 - side];
            if turn(sides[side].0) <= 1e-12 {
                if turn(other.0) < -1e-12 {
                    return other;
                }
                sides[side] = (gate[side], index);
            }
        }
    }
    (gates[gates.len() - 1][0], gates.len() - 1)
}

/// Adds the end of a line, and as few of its other points as keep to their heights.
fn follow_heights(line: &[DVec3], points: &mut Vec<DVec3>) {
    let ends @ [a, b] = [line[0], line[line.len() - 1]];
    let sag_m =
        |index: &usize| (a.lerp(b, super::tile::share_along(ends, line[*index])).y - line[*index].y).abs();
    match (1..line.len() - 1).max_by_key(|index| sag_m(index).to_bits()).filter(|index| sag_m(index) > SAG_M)
    {
        Some(index) => {
            [&line[..=index], &line[index..]].into_iter().for_each(|part| follow_heights(part, points))
        }
        None => points.push(b),
    }
}
