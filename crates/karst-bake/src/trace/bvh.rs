//! Finds what a ray meets, eight boxes or eight triangles at a time.
//!
//! `obvhs` builds a binary tree, which is widened here, since its own wide tree is laid out for GPUs.
//! Nothing is fused or approximated, so every processor finds the same hits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Vec2, Vec3};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;

const WIDTH: usize = 8;
const LEAF: u32 = 1 << 31;
/// Triangles overlap by this share, so that no ray slips between two.
const SLACK: f32 = 2e-6;

#[derive(Clone)]
#[repr(align(32))]
struct Node {
    /// Low X, Y and Z, and then high.
    planes: [[f32; WIDTH]; 6],
    children: [u32; WIDTH],
}

#[derive(Default)]
#[repr(align(32))]
struct Leaf {
    /// A corner and the two edges from it.
    vectors: [[[f32; WIDTH]; 3]; 3],
    triangles: [u32; WIDTH],
}

pub struct Bvh {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    level: Level,
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
    pub length: f32,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub triangle: u32,
    pub distance: f32,
    /// The shares of its second and third corners.
    pub at: Vec2,
}

/// What is left to visit, and how far off. It is kept between rays to save allocating it.
pub type Stack = Vec<(u32, f32)>;

impl Bvh {
    /// Each triangle comes with the number that a hit on it has.
    pub fn new(triangles: &[(u32, [Vec3; 3])]) -> Self {
        let mut bvh = Self { nodes: Vec::new(), leaves: Vec::new(), level: Level::new() };
        if triangles.is_empty() {
            return bvh;
        }
        let bounds =
            |(_, [a, b, c]): &(u32, [Vec3; 3])| Aabb::new(a.min(*b).min(*c).into(), a.max(*b).max(*c).into());
        let boxes: Vec<Aabb> = triangles.iter().map(bounds).collect();
        let effort = obvhs::BvhBuildParams { max_prims_per_leaf: 1, ..obvhs::BvhBuildParams::medium_build() };
        let tree = obvhs::bvh2::builder::build_bvh2(&boxes, effort, &mut Default::default());
        let counts = counts(&tree);
        let mut waiting = vec![(0, bvh.add_node())];
        while let Some((from, node)) = waiting.pop() {
            for (lane, child) in widened(&tree, &counts, from).into_iter().enumerate() {
                let Aabb { min, max } = tree.nodes[child].aabb;
                for axis in 0..3 {
                    (bvh.nodes[node].planes[axis][lane], bvh.nodes[node].planes[axis + 3][lane]) =
                        (min[axis], max[axis]);
                }
                bvh.nodes[node].children[lane] = if counts[child] <= WIDTH {
                    bvh.leaves.push(leaf(&tree, child, triangles));
                    LEAF | (bvh.leaves.len() as u32 - 1)
                } else {
                    waiting.push((child, bvh.add_node()));
                    bvh.nodes.len() as u32 - 1
                };
            }
        }
        bvh
    }

    fn add_node(&mut self) -> usize {
        let planes = [1, 1, 1, -1, -1, -1].map(|sign| [sign as f32 * 1e15; WIDTH]);
        self.nodes.push(Node { planes, children: [0; WIDTH] });
        self.nodes.len() - 1
    }

    /// The nearest hit that `stops` the ray, or with `ANY`, the first that is found.
    pub fn cast<const ANY: bool>(
        &self,
        ray: Ray,
        stack: &mut Stack,
        stops: impl Fn(Hit) -> bool,
    ) -> Option<Hit> {
        // A ray that is not finite would enter the empty lanes, which lead back to the root.
        let is_finite = ray.origin.abs().element_sum() + ray.direction.abs().element_sum() < 1e12;
        if self.nodes.is_empty() || !is_finite {
            return None;
        }
        dispatch!(self.level, simd => self.walk::<_, ANY>(simd, ray, stack, stops))
    }

    #[inline(always)]
    fn walk<S: Simd, const ANY: bool>(
        &self,
        simd: S,
        ray: Ray,
        stack: &mut Stack,
        stops: impl Fn(Hit) -> bool,
    ) -> Option<Hit> {
        let inverse = ray.direction.map(|part| 1.0 / part.abs().max(1e-20).copysign(part));
        let near = [
            usize::from(inverse.x < 0.0) * 3,
            usize::from(inverse.y < 0.0) * 3 + 1,
            usize::from(inverse.z < 0.0) * 3 + 2,
        ];
        let far = [3 - near[0], 5 - near[1], 7 - near[2]];
        let (origin, direction, inverse) =
            (Lanes::splat(simd, ray.origin), Lanes::splat(simd, ray.direction), Lanes::splat(simd, inverse));
        let (mut length, mut found, mut next) = (ray.length, None, 0);
        stack.clear();
        loop {
            if next & LEAF == 0 {
                let node = &self.nodes[next as usize];
                let entries =
                    Lanes::load(simd, [&node.planes[near[0]], &node.planes[near[1]], &node.planes[near[2]]]);
                let exits =
                    Lanes::load(simd, [&node.planes[far[0]], &node.planes[far[1]], &node.planes[far[2]]]);
                let (entries, exits) =
                    (entries.minus(origin).times(inverse), exits.minus(origin).times(inverse));
                let entry = entries.0.max(entries.1).max(entries.2.max(0.0));
                let exit = exits.0.min(exits.1).min(exits.2.min(length));
                let mut lanes = entry.simd_le(exit * 1.000_001).to_bitmask();
                if lanes != 0 {
                    let (entry, first): ([f32; WIDTH], usize) = (entry.into(), stack.len());
                    let lane = lanes.trailing_zeros() as usize % WIDTH;
                    let mut nearest = (node.children[lane], entry[lane]);
                    lanes &= lanes - 1;
                    while lanes != 0 {
                        let lane = lanes.trailing_zeros() as usize % WIDTH;
                        let other = (node.children[lane], entry[lane]);
                        let (nearer, farther) =
                            if other.1 < nearest.1 { (other, nearest) } else { (nearest, other) };
                        (nearest, lanes) = (nearer, lanes & (lanes - 1));
                        stack.push(farther);
                        let mut place = stack.len() - 1;
                        while !ANY && place > first && stack[place - 1].1 < farther.1 {
                            stack.swap(place - 1, place);
                            place -= 1;
                        }
                    }
                    next = nearest.0;
                    continue;
                }
            } else {
                // Möller and Trumbore (1997).
                let Leaf { vectors: [corner, first, second], triangles } =
                    &self.leaves[(next & !LEAF) as usize];
                let (first, second) =
                    (Lanes::load(simd, first.each_ref()), Lanes::load(simd, second.each_ref()));
                let offset = origin.minus(Lanes::load(simd, corner.each_ref()));
                let (across, along) = (direction.cross(second), offset.cross(first));
                let scale = f32x8::splat(simd, 1.0) / first.dot(across);
                let (u, v, distance) =
                    (offset.dot(across) * scale, direction.dot(along) * scale, second.dot(along) * scale);
                let is_inside = u.simd_ge(-SLACK) & v.simd_ge(-SLACK) & (u + v).simd_le(1.0 + SLACK);
                let mut lanes = (is_inside & distance.simd_gt(0.0) & distance.simd_lt(length)).to_bitmask();
                let (u, v, distance): ([f32; WIDTH], [f32; WIDTH], [f32; WIDTH]) =
                    (u.into(), v.into(), distance.into());
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize % WIDTH;
                    let hit = Hit {
                        triangle: triangles[lane],
                        distance: distance[lane],
                        at: Vec2::new(u[lane], v[lane]),
                    };
                    lanes &= lanes - 1;
                    if hit.distance < length && stops(hit) {
                        if ANY {
                            return Some(hit);
                        }
                        (length, found) = (hit.distance, Some(hit));
                    }
                }
            }
            next = loop {
                match stack.pop() {
                    None => return found,
                    Some((child, entry)) if entry <= length => break child,
                    Some(_) => {}
                }
            };
        }
    }
}

/// Eight vectors.
#[derive(Clone, Copy)]
struct Lanes<S: Simd>(f32x8<S>, f32x8<S>, f32x8<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn splat(simd: S, vector: Vec3) -> Self {
        Self(f32x8::splat(simd, vector.x), f32x8::splat(simd, vector.y), f32x8::splat(simd, vector.z))
    }

    #[inline(always)]
    fn load(simd: S, [x, y, z]: [&[f32; WIDTH]; 3]) -> Self {
        Self(f32x8::from_slice(simd, x), f32x8::from_slice(simd, y), f32x8::from_slice(simd, z))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(self.0 * other.0, self.1 * other.1, self.2 * other.2)
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x8<S> {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        Self(
            self.1 * other.2 - self.2 * other.1,
            self.2 * other.0 - self.0 * other.2,
            self.0 * other.1 - self.1 * other.0,
        )
    }
}

fn children(tree: &Bvh2, node: usize) -> std::ops::Range<usize> {
    let first = tree.nodes[node].first_index as usize;
    first..if tree.nodes[node].is_leaf() { first } else { first + 2 }
}

/// A node and all below it, each before its children.
fn below(tree: &Bvh2, node: usize) -> Vec<usize> {
    let (mut all, mut done) = (vec![node], 0);
    while done < all.len() {
        all.extend(children(tree, all[done]));
        done += 1;
    }
    all
}

/// The number of triangles under each node.
fn counts(tree: &Bvh2) -> Vec<usize> {
    let mut counts = vec![0; tree.nodes.len()];
    for node in below(tree, 0).into_iter().rev() {
        counts[node] =
            tree.nodes[node].prim_count as usize + children(tree, node).map(|own| counts[own]).sum::<usize>();
    }
    counts
}

/// Opens the largest box that is too full for a leaf, until there are enough.
fn widened(tree: &Bvh2, counts: &[usize], node: usize) -> Vec<usize> {
    let mut all = vec![node];
    while all.len() < WIDTH {
        let full = (0..all.len()).filter(|lane| counts[all[*lane]] > WIDTH);
        let Some(lane) = full.max_by_key(|lane| tree.nodes[all[*lane]].aabb.half_area().to_bits()) else {
            break;
        };
        let opened = all.swap_remove(lane);
        all.extend(children(tree, opened));
    }
    all
}

fn leaf(tree: &Bvh2, node: usize, triangles: &[(u32, [Vec3; 3])]) -> Leaf {
    let mut leaf = Leaf::default();
    let places = below(tree, node)
        .into_iter()
        .map(|own| tree.nodes[own])
        .flat_map(|own| own.first_index..own.first_index + own.prim_count);
    for (lane, place) in places.enumerate() {
        let (number, [a, b, c]) = triangles[tree.primitive_indices[place as usize] as usize];
        leaf.triangles[lane] = number;
        for (axes, vector) in leaf.vectors.iter_mut().zip([a, b - a, c - a]) {
            (0..3).for_each(|axis| axes[axis][lane] = vector[axis]);
        }
    }
    leaf
}
