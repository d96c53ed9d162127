//! Bodies of water with an edge.

use glam::{Vec3, Vec3Swizzles};
use karst_core::Bounds;

use super::Source;
use super::tree::Tree;

const USUAL_DEPTH_M: f32 = 10.0;

#[derive(Debug)]
pub struct Water {
    pub surface: Vec<[Vec3; 3]>,
    /// A map's own materials show its water.
    pub is_drawn: bool,
    pub bounds: Bounds,
    tree: Tree,
}

impl Water {
    pub(super) fn new(source: &Source, node: u32) -> Self {
        let (own, shape) = (&source.nodes[node as usize], source.shape_of(node));
        let facing = |sign: f32| -> Vec<[Vec3; 3]> {
            shape
                .iter()
                .copied()
                .filter(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero().y * sign > 0.7)
                .collect()
        };
        let (up, down) = (facing(1.0), facing(-1.0));
        let mut bounds = Bounds::of(shape.as_flattened().iter().copied());
        let depth_m = own.extra("depth_m").as_f64().map(|depth_m| depth_m.clamp(0.0, 1e5) as f32);
        if let Some(depth_m) = depth_m.or((up.is_empty() || down.is_empty()).then_some(USUAL_DEPTH_M)) {
            bounds.min.y = bounds.max.y - depth_m;
        }
        let surface = if up.is_empty() { down } else { up };
        Self {
            tree: Tree::new(surface.iter().map(|own| Bounds::of(*own))),
            surface,
            is_drawn: !source.is_map,
            bounds,
        }
    }

    /// The height of its surface, for a point that is above its bottom and within its edge.
    pub fn level_over(&self, point: Vec3) -> Option<f32> {
        let column = Bounds { min: point.with_y(f32::MIN), max: point.with_y(f32::MAX) };
        self.tree.touching(column).filter(|_| point.y >= self.bounds.min.y).find_map(|index| {
            let [a, b, c] = self.surface[index];
            let shares = Vec3::from(
                [(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).xz().perp_dot((to - point).xz())),
            );
            let shares = shares / shares.element_sum();
            (shares.min_element() >= -1e-5).then(|| shares.dot(Vec3::new(a.y, b.y, c.y)))
        })
    }
}
