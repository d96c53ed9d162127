//! Spline curves that reshape one value into another.

use multiversion::multiversion;

/// A smooth curve through its points that never overshoots them (Fritsch and Butland, 1984), and is
/// level beyond the first and last.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    first: f32,
    segments: Vec<Segment>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Segment {
    start: f32,
    per_width: f32,
    /// The rise since `start`, as the factors of t, t² and t³.
    cubic: [f32; 3],
}

impl Curve {
    /// `points` are (input, output) pairs with rising inputs.
    pub fn through(points: &[(f32, f32)]) -> Self {
        let chords: Vec<f32> = points.windows(2).map(|p| (p[1].1 - p[0].1) / (p[1].0 - p[0].0)).collect();
        let tangent = |i: usize| match (i.checked_sub(1).map(|i| chords[i]), chords.get(i)) {
            (Some(before), Some(after)) if before * after > 0.0 => 2.0 * before * after / (before + after),
            _ => 0.0,
        };
        let segments = points.windows(2).enumerate().map(|(i, pair)| {
            let (width, rise) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
            let (enter, leave) = (tangent(i) * width, tangent(i + 1) * width);
            let cubic = [enter, 3.0 * rise - 2.0 * enter - leave, enter + leave - 2.0 * rise];
            Segment { start: pair[0].0, per_width: 1.0 / width, cubic }
        });
        Self { first: points[0].1, segments: segments.collect() }
    }

    pub fn apply(&self, input: &[f32], out: &mut [f32]) {
        out.fill(self.first);
        add_rises(&self.segments, input, out);
    }
}

/// Summing every segment's clamped rise needs no search, so it vectorises.
#[multiversion(targets("x86_64+avx2"))]
fn add_rises(segments: &[Segment], input: &[f32], out: &mut [f32]) {
    for &Segment { start, per_width, cubic: [a, b, c] } in segments {
        for (out, input) in out.iter_mut().zip(input) {
            let t = ((input - start) * per_width).clamp(0.0, 1.0);
            *out += t * (a + t * (b + t * c));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_meets_its_points_and_stays_between_them() {
        let points = [(-1.0, 5.0), (0.0, -2.0), (0.1, 40.0), (0.9, 41.0), (1.0, 300.0)];
        let curve = Curve::through(&points);
        let at = |input: f32| {
            let mut out = [0.0];
            curve.apply(&[input], &mut out);
            out[0]
        };
        for pair in points.windows(2) {
            let [(from, a), (to, b)] = [pair[0], pair[1]];
            assert!((at(from) - a).abs() < 1e-3 && (at(to) - b).abs() < 1e-3);
            for step in 0..100 {
                let value = at(from + (to - from) * step as f32 / 100.0);
                assert!(value > a.min(b) - 1e-3 && value < a.max(b) + 1e-3, "{value} leaves {a}..{b}");
            }
        }
        assert_eq!((at(-9.0), at(9.0)), (at(-1.0), at(2.0)));
    }
}
