//! A closed surface: whether it is sound, and what is inside it.

use std::collections::BTreeMap;

use glam::{Affine3A, DVec2, DVec3, IVec3, Vec3, Vec3Swizzles};
use karst_core::{Bounds, Error, Result};
use rustc_hash::FxHashMap;

use super::mover::cube;
use super::tree::Tree;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Inside,
    On,
    Outside,
}

#[derive(Debug)]
pub struct Hull {
    pub triangles: Vec<[Vec3; 3]>,
    pub bounds: Bounds,
    /// What is this near the surface is on it.
    slack_m: f32,
    shape: Shape,
}

#[derive(Debug)]
enum Shape {
    /// Into the cube, and how far a metre goes along each of its axes.
    Box(Affine3A, Vec3),
    Mesh(Tree),
}

impl Hull {
    pub fn of_cube(level_from_cube: Affine3A) -> Result<Self> {
        let inverse = Some(level_from_cube)
            .filter(|own| own.matrix3.determinant().is_normal())
            .map(|own| own.inverse());
        let inverse = inverse
            .filter(Affine3A::is_finite)
            .ok_or_else(|| Error::new("it is flat").remedy("give it a scale along every axis"))?;
        let per_m = Vec3::from([0, 1, 2].map(|axis| inverse.matrix3.row(axis).length()));
        Ok(Self::new(cube(level_from_cube), Shape::Box(inverse, per_m)))
    }

    pub fn of_mesh(triangles: Vec<[Vec3; 3]>) -> Result<Self> {
        crate::limits::HULL_TRIANGLES.check(triangles.len())?;
        let (points, corners) = welded(&triangles);
        check_closed(&points, &corners)?;
        let triangles: Vec<[Vec3; 3]> = corners.iter().map(|own| own.map(|corner| points[corner])).collect();
        let tree = Tree::new(triangles.iter().map(|own| Bounds::of(*own)));
        Ok(Self::new(triangles, Shape::Mesh(tree)))
    }

    fn new(triangles: Vec<[Vec3; 3]>, shape: Shape) -> Self {
        let bounds = Bounds::of(triangles.as_flattened().iter().copied());
        let slack_m = (bounds.size().min_element() * 1e-3).min(2e-3) + 4.0 * rounding_m(bounds);
        Self { triangles, bounds: bounds.grown(slack_m), slack_m, shape }
    }

    pub fn is_convex(&self) -> bool {
        matches!(self.shape, Shape::Box(..))
    }

    #[inline]
    pub fn holds(&self, point: Vec3) -> bool {
        self.side(point) != Side::Outside
    }

    #[inline]
    pub fn side(&self, point: Vec3) -> Side {
        match &self.shape {
            Shape::Box(cube_from_level, per_m) => {
                match ((cube_from_level.transform_point3(point).abs() - 1.0) / per_m).max_element() {
                    beyond_m if beyond_m < -self.slack_m => Side::Inside,
                    beyond_m if beyond_m <= self.slack_m => Side::On,
                    _ => Side::Outside,
                }
            }
            Shape::Mesh(tree) => self.side_of_mesh(tree, point),
        }
    }

    fn side_of_mesh(&self, tree: &Tree, point: Vec3) -> Side {
        let near = Bounds::of([point]).grown(self.slack_m);
        if !self.bounds.touches(near) {
            return Side::Outside;
        }
        if tree.touching(near).any(|index| distance_m(point, self.triangles[index]) <= self.slack_m) {
            return Side::On;
        }
        // Nudged off the round numbers that edges lie on, a ray leaves a closed surface an odd number of times.
        let start = point.as_dvec3()
            + DVec3::new(0.0, 0.007_548_776_662, 0.005_698_402_910) * f64::from(self.slack_m);
        let is_crossed = |index: &usize| {
            let [a, b, c] = self.triangles[*index].map(|corner| corner.as_dvec3() - start);
            let shares =
                DVec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| DVec2::perp_dot(from.yz(), to.yz())));
            let shares = shares * shares.element_sum().signum();
            shares.min_element() > 0.0 && shares.dot(DVec3::new(a.x, b.x, c.x)) > 0.0
        };
        let crossings =
            tree.touching(Bounds { max: near.max.with_x(f32::INFINITY), ..near }).filter(is_crossed).count();
        if crossings % 2 == 1 { Side::Inside } else { Side::Outside }
    }

    /// A point of its surface that is inside another hull, and one that is outside it.
    pub fn against(&self, other: &Self) -> [Option<Vec3>; 2] {
        let (mut found, mut cuts) = ([None; 2], Vec::new());
        let mut note = |point: Vec3| match other.side(point) {
            Side::On => {}
            side => _ = found[usize::from(side == Side::Outside)].get_or_insert(point),
        };
        for &[a, b, c] in &self.triangles {
            note((a + b + c) / 3.0);
            // Between the places where an edge meets the other's surface, it is all on one side.
            for (from, to) in [(a, b), (b, c), (c, a)] {
                cuts.clear();
                cuts.extend([0.0, 1.0]);
                match &other.shape {
                    Shape::Box(..) => {
                        cuts.extend(other.triangles.iter().filter_map(|face| cut(from, to, *face)))
                    }
                    Shape::Mesh(tree) => cuts.extend(
                        tree.touching(Bounds::of([from, to]))
                            .filter_map(|face| cut(from, to, other.triangles[face])),
                    ),
                }
                cuts.sort_by(f32::total_cmp);
                note(from);
                cuts.windows(2).for_each(|pair| note(from.lerp(to, pair[0].midpoint(pair[1]))));
            }
        }
        found
    }
}

/// What `f32` may be off by, so far from the origin.
fn rounding_m(bounds: Bounds) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element() * f32::EPSILON
}

/// The share of the way at which a segment passes a triangle's plane.
fn cut(from: Vec3, to: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    Some(normal.dot(a - from) / normal.dot(to - from)).filter(|share| (0.0..1.0).contains(share))
}

fn distance_m(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return normal.dot(point - a).abs();
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        point.distance(
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
        )
    };
    edges.into_iter().map(to_edge).fold(f32::INFINITY, f32::min)
}

/// Joins the vertices that an exporter split, and drops the triangles that have no area then.
fn welded(triangles: &[[Vec3; 3]]) -> (Vec<Vec3>, Vec<[usize; 3]>) {
    let bounds = Bounds::of(triangles.as_flattened().iter().copied());
    let reach_m = (bounds.size().length() * 2e-6).max(2.0 * rounding_m(bounds)).max(f32::MIN_POSITIVE);
    let (mut points, mut cells) = (Vec::<Vec3>::new(), FxHashMap::<IVec3, usize>::default());
    let mut number = |point: Vec3| {
        let cell = ((point - bounds.min) / reach_m).as_ivec3();
        let mut around = (13..40).map(|index| cell + IVec3::new(index % 3, index / 3 % 3, index / 9 % 3) - 1);
        around.find_map(|cell| cells.get(&cell).copied()).unwrap_or_else(|| {
            points.push(point);
            *cells.entry(cell).or_insert(points.len() - 1)
        })
    };
    let corners = triangles
        .iter()
        .map(|own| own.map(&mut number))
        .filter(|[a, b, c]| a != b && b != c && c != a)
        .collect();
    (points, corners)
}

fn check_closed(points: &[Vec3], triangles: &[[usize; 3]]) -> Result<()> {
    // For each edge, from each of its ends: the third corner of every triangle on it.
    let mut beside: BTreeMap<(usize, usize), Vec<usize>> = BTreeMap::new();
    for [a, b, c] in triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        [(a, b), (b, a)].into_iter().for_each(|edge| beside.entry(edge).or_default().push(c));
    }
    let faulty = beside.iter().filter(|((from, to), faces)| from < to && faces.len() != 2);
    if let Some((&(from, to), faces)) =
        faulty.clone().max_by_key(|(edge, faces)| (faces.len(), std::cmp::Reverse(**edge)))
    {
        let more = match faulty.count() {
            1 => String::new(),
            count => format!(", one of {count} faulty edges"),
        };
        let edge = format!("the edge from {} to {}", place(points[from]), place(points[to]));
        let middle = in_blender(points[from].midpoint(points[to]));
        return Err(match faces.len() {
            1 => Error::new(format!("it is open at {edge} ({middle}){more}"))
                .remedy("fill the hole, or merge the vertices there"),
            count => {
                Error::new(format!("it is not a 2-manifold: {count} faces meet at {edge} ({middle}){more}"))
                    .remedy("delete the faces inside it, or make two hulls")
            }
        });
    }
    for (corner, point) in points.iter().enumerate() {
        let spokes = beside.range((corner, 0)..(corner + 1, 0));
        let Some((&(_, first), faces)) = spokes.clone().next() else { continue };
        let (mut before, mut spoke, mut walked, count) = (first, faces[0], 1, spokes.count());
        while spoke != first && walked < count {
            let next = &beside[&(corner, spoke)];
            (before, spoke, walked) = (spoke, next[usize::from(next[0] == before)], walked + 1);
        }
        if walked < count {
            let error = Error::new(format!(
                "it is not a 2-manifold: two parts meet only at {} ({})",
                place(*point),
                in_blender(*point)
            ));
            return Err(error.remedy("pull them apart, or make two hulls"));
        }
    }
    if triangles.len() < 4 { Err(Error::new("it is flat").remedy("make it a closed shape")) } else { Ok(()) }
}

pub fn place(point: Vec3) -> String {
    let [x, y, z] = point.to_array().map(|value| (f64::from(value) * 1_000.0).round() / 1_000.0 + 0.0);
    format!("({x}, {y}, {z})")
}

pub fn in_blender(point: Vec3) -> String {
    format!("in Blender, at {}", place(Vec3::new(point.x, -point.z, point.y)).trim_matches(['(', ')']))
}
