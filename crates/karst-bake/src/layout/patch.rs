//! One part's triangles in the level's space, and how they join.

use glam::{Vec2, Vec3};
use karst_assets::level::{Mover, Source};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangents: [Vec3; 2],
    pub second_uv: Vec2,
}

pub struct Patch {
    pub part: usize,
    /// Anticlockwise from the front, in the mesh's order.
    pub triangles: Vec<[Corner; 3]>,
    pub is_bumped: bool,
    pub is_double_sided: bool,
    pub has_second_uvs: bool,
    /// Multiplies the density.
    pub detail: f32,
    /// For each triangle, whether its back needs light of its own.
    pub has_lit_back: Vec<bool>,
}

pub type PlaceKey = [u32; 3];

pub fn place_key(point: Vec3) -> PlaceKey {
    (point + 0.0).to_array().map(f32::to_bits)
}

/// Its normal, times twice its area.
pub fn span([a, b, c]: &[Corner; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}

pub fn longest_side(corners: &[Corner; 3]) -> f32 {
    (0..3).map(|side| corners[side].position.distance(corners[(side + 1) % 3].position)).fold(0.0, f32::max)
}

pub fn is_degenerate(corners: &[Corner; 3]) -> bool {
    span(corners).length() <= (1e-6 * longest_side(corners) * longest_side(corners)).max(1e-18)
}

impl Corner {
    pub fn is_smooth_with(&self, other: &Self) -> bool {
        self.normal.dot(other.normal) > 0.995
    }

    pub fn shares_tangents_with(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.tangents[axis].dot(other.tangents[axis]) > 0.97)
    }
}

impl Patch {
    pub fn new(source: &Source, index: usize) -> Self {
        let (part, node) = (source.model.parts[index], &source.nodes[source.part_nodes[index] as usize]);
        let (mesh, mover) = (source.meshes.get(part.mesh), Mover::new(part.model_from_mesh));
        let corner = |number: u32| {
            let attributes = mover.attributes(mesh.attributes(number as usize));
            let (normal, tangent) = attributes.axes();
            Corner {
                position: mover.transform.transform_point3(mesh.positions[number as usize]),
                normal: normal.normalize_or(Vec3::Y),
                tangents: [tangent.truncate(), normal.cross(tangent.truncate()) * tangent.w]
                    .map(Vec3::normalize_or_zero),
                second_uv: attributes.uvs[1].into(),
            }
        };
        let material = &source.model.materials[part.material];
        Self {
            part: index,
            triangles: mesh.triangles.iter().map(|corners| mover.corners(*corners).map(corner)).collect(),
            is_bumped: material.normal_texture.is_some(),
            is_double_sided: material.double_sided,
            has_second_uvs: mesh.has_second_uvs,
            detail: source.bake_detail(node),
            has_lit_back: vec![false; mesh.triangles.len()],
        }
    }

    /// The numbers of those that have an area.
    pub fn whole(&self) -> impl Iterator<Item = usize> {
        (0..self.triangles.len()).filter(|own| !is_degenerate(&self.triangles[*own]))
    }

    /// The triangle across each edge, where `joins` holds for the corners at both of its ends.
    pub fn neighbours(&self, joins: impl Fn(&Corner, &Corner) -> bool) -> Vec<[Option<usize>; 3]> {
        let (mut open, mut neighbours) = (FxHashMap::default(), vec![[None; 3]; self.triangles.len()]);
        for (triangle, side) in self.whole().flat_map(|own| [(own, 0), (own, 1), (own, 2)]) {
            let ends = |triangle: usize, side: usize| {
                [side, (side + 1) % 3].map(|own| &self.triangles[triangle][own])
            };
            let [from, to] = ends(triangle, side);
            match open.remove(&[to, from].map(|own| place_key(own.position))) {
                None => _ = open.insert([from, to].map(|own| place_key(own.position)), (triangle, side)),
                Some((other, other_side)) => {
                    let [other_to, other_from] = ends(other, other_side);
                    if joins(from, other_from) && joins(to, other_to) {
                        (neighbours[triangle][side], neighbours[other][other_side]) =
                            (Some(other), Some(triangle));
                    }
                }
            }
        }
        neighbours
    }

    /// Groups grown from the largest triangles across `neighbours`, by those that `suit` their first.
    pub fn groups(
        &self,
        neighbours: &[[Option<usize>; 3]],
        suit: impl Fn(usize, usize) -> bool,
    ) -> Vec<Vec<usize>> {
        let mut seeds: Vec<usize> = self.whole().collect();
        seeds.sort_by_cached_key(|own| {
            std::cmp::Reverse(span(&self.triangles[*own]).length().to_bits() >> 16)
        });
        let (mut is_taken, mut groups) = (vec![false; self.triangles.len()], Vec::new());
        for seed in seeds {
            if std::mem::replace(&mut is_taken[seed], true) {
                continue;
            }
            let (mut group, mut done) = (vec![seed], 0);
            while done < group.len() {
                for other in neighbours[group[done]].into_iter().flatten() {
                    if !is_taken[other] && suit(seed, other) {
                        is_taken[other] = true;
                        group.push(other);
                    }
                }
                done += 1;
            }
            groups.push(group);
        }
        groups.sort_by_key(|group| group[0]);
        groups
    }
}
