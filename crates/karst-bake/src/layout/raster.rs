//! Triangles on a grid of texels.

use glam::{Mat2, Vec2};

/// Those within `reach` of it along both axes.
pub fn near(places: [Vec2; 3], reach: f32, size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    let within = move |low: f32, high: f32, axis: usize| {
        (low - reach).ceil().max(0.0) as u32
            ..((high + reach).floor() + 1.0).clamp(0.0, size[axis] as f32) as u32
    };
    let [a, b, c] = places;
    within(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), 1).flat_map(move |y| {
        let (bottom, top) = (y as f32 - reach, y as f32 + reach);
        let (mut left, mut right) = (f32::INFINITY, f32::NEG_INFINITY);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if from.y.max(to.y) >= bottom && from.y.min(to.y) <= top {
                for end in [from, to] {
                    let moved = end.y.clamp(bottom, top) - end.y;
                    let x =
                        if moved == 0.0 { end.x } else { end.x + moved * (to.x - from.x) / (to.y - from.y) };
                    (left, right) = (left.min(x), right.max(x));
                }
            }
        }
        within(left, right, 0).map(move |x| [x, y])
    })
}

/// The shares of its second and third corners in a point. They are not finite if it has no area.
pub fn shares([a, b, c]: [Vec2; 3], point: Vec2) -> Vec2 {
    let span = (b - a).perp_dot(c - a);
    Vec2::new((point - a).perp_dot(c - a), (b - a).perp_dot(point - a)) / span
}

pub fn nearest_in(places: [Vec2; 3], point: Vec2) -> Vec2 {
    let at = shares(places, point);
    if at.min_element() >= 0.0 && at.element_sum() <= 1.0 {
        return point;
    }
    let on_side = |side: usize| {
        let (from, way) = (places[side], places[(side + 1) % 3] - places[side]);
        from + way * ((point - from).dot(way) / way.length_squared().max(1e-20)).clamp(0.0, 1.0)
    };
    (0..3).map(on_side).min_by_key(|own| own.distance_squared(point).to_bits()).unwrap_or(point)
}

/// With each side moved in by `margin`, or by less if it is thin.
pub fn shrunk(places @ [a, b, c]: [Vec2; 3], margin: f32) -> [Vec2; 3] {
    let sides = [b.distance(c), c.distance(a), a.distance(b)];
    let round = sides.iter().sum::<f32>().max(1e-20);
    let (centre, radius) =
        ((a * sides[0] + b * sides[1] + c * sides[2]) / round, (b - a).perp_dot(c - a).abs() / round);
    places.map(|place| place.lerp(centre, (margin / radius).min(0.5)))
}

/// A triangle that covers a point of an earlier one, and `counts` with it there.
pub fn overlap(all: &[[Vec2; 3]], counts: impl Fn(usize, usize, [Vec2; 2]) -> bool) -> Option<usize> {
    let side = (all.len() as f32 * 64.0).sqrt().clamp(32.0, 1_024.0);
    let (low, high) = all
        .as_flattened()
        .iter()
        .fold((Vec2::MAX, Vec2::MIN), |(low, high), own| (low.min(*own), high.max(*own)));
    let scale = Mat2::from_diagonal((side - 1.0) / (high - low).max(Vec2::splat(1e-20)));
    let placed = |triangle: usize| all[triangle].map(|place| scale * (place - low) + Vec2::new(0.31, 0.47));
    let mut owners = vec![None; side as usize * side as usize];
    (0..all.len()).find(|triangle| {
        near(placed(*triangle), 0.0, [side as u32; 2]).any(|[x, y]| {
            let (point, owner) = (Vec2::new(x as f32, y as f32), &mut owners[(y * side as u32 + x) as usize]);
            let at = shares(placed(*triangle), point);
            let is_inside = at.min_element() > 0.01 && at.element_sum() < 0.99;
            is_inside
                && owner
                    .replace(*triangle)
                    .is_some_and(|other| counts(*triangle, other, [at, shares(placed(other), point)]))
        })
    })
}
