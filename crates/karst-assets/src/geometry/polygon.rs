//! Flat faces of any number of corners.

use earcut::Earcut;
use glam::{DVec2, DVec3};

/// The unit normal by Newell's method, which suits concave and bent faces; zero if there is no area.
pub fn normal(corners: &[DVec3]) -> DVec3 {
    let first = corners[0];
    let fan = corners.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first));
    fan.sum::<DVec3>().normalize_or_zero()
}

/// Of a polygon in the plane.
pub fn triangles_of(points: &[glam::Vec2]) -> Vec<[usize; 3]> {
    let corners: Vec<DVec3> = points.iter().map(|point| point.as_dvec2().extend(0.0)).collect();
    Triangulator::default().triangulate(&corners).as_chunks().0.to_vec()
}

/// Keeps its buffers from one face to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<DVec2>,
    indices: Vec<usize>,
}

impl Triangulator {
    /// Indices into at least three `corners`: always two triangles fewer than there are corners,
    /// wound as the face is.
    pub fn triangulate(&mut self, corners: &[DVec3]) -> &[usize] {
        self.indices.clear();
        if corners.len() > 3 {
            self.flatten(corners);
            if !self.is_strictly_convex() {
                self.cut_ears();
            }
        }
        if self.indices.is_empty() {
            self.indices.extend((2..corners.len()).flat_map(|last| [0, last - 1, last]));
        }
        &self.indices
    }

    /// Drops the axis that the face looks along, which is exact, and leaves the face anticlockwise.
    fn flatten(&mut self, corners: &[DVec3]) {
        let facing = normal(corners);
        let axis = facing.abs().max_position();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let (u, v) = if facing[axis] < 0.0 { (v, u) } else { (u, v) };
        self.points.clear();
        self.points.extend(corners.iter().map(|corner| DVec2::new(corner[u], corner[v])));
    }

    fn is_strictly_convex(&self) -> bool {
        let count = self.points.len();
        (0..count).all(|i| self.twice_area([i, (i + 1) % count, (i + 2) % count]) > 0.0)
    }

    fn twice_area(&self, triangle: [usize; 3]) -> f64 {
        let [a, b, c] = triangle.map(|corner| self.points[corner]);
        (b - a).perp_dot(c - a)
    }

    fn cut_ears(&mut self) {
        self.earcut.earcut::<usize>(self.points.iter().map(|point| point.to_array()), &[], &mut self.indices);
        if self.indices.is_empty() {
            return;
        }
        let area: f64 =
            self.indices.as_chunks::<3>().0.iter().map(|triangle| self.twice_area(*triangle)).sum();
        if area < 0.0 {
            self.indices.reverse();
        }
        self.restore_dropped_corners();
    }

    /// Earcut drops corners that add no area. Triangles of no area bring back the count and the bounds.
    fn restore_dropped_corners(&mut self) {
        let mut is_used = vec![false; self.points.len()];
        for corner in &self.indices {
            is_used[*corner] = true;
        }
        let dropped = (0..is_used.len()).filter(|corner| !is_used[*corner]);
        self.indices.extend(dropped.flat_map(|corner| [corner; 3]));
        self.indices.resize((self.points.len() - 2) * 3, 0);
    }
}
