//! Sorts a level's triangles into rooms and groups, and joins those that share a material.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use karst_core::Bounds;
use karst_core::level::{Normal, Soup, Span, Still, Zone};
use karst_core::model::{Model, Part};
use karst_core::rig::Rig;
use rustc_hash::FxHashMap;

use super::meshes::needs_attributes;
use super::mover::{Mover, cube};
use super::rooms::Rooms;
use super::{Role, Source};

/// A mesh is cut up until each cluster has no more than the first, or than the second if it is wide.
const CLUSTER_TRIANGLES: [usize; 2] = [1_024, 48];
const WIDE_M: f32 = 12.0;
const ZONE_TRIANGLES: usize = 3_000;
/// Past either of these, instancing a mesh's copies is cheaper than merging them.
const MERGED_COPIES: usize = 1_000;
const COPIED_VERTICES: usize = 2_000_000;

pub struct Merged {
    pub model: Model,
    pub still: Still,
    pub unseen: (Model, Vec<u32>),
    /// Round all that is drawn.
    pub bounds: Bounds,
}

/// Neighbouring triangles of one part in one room.
struct Cluster {
    part: usize,
    /// A room at first, and then perhaps a group.
    zone: Option<u32>,
    /// In `Clusters::triangles`.
    triangles: Range<usize>,
    bounds: Bounds,
    area_m2: f32,
}

#[derive(Default)]
struct Clusters {
    all: Vec<Cluster>,
    /// Each is a number within its own mesh.
    triangles: Vec<u32>,
}

impl Source {
    /// For each part, whether a clip moves or bends it.
    pub fn animated_parts(&self) -> Vec<bool> {
        let Some(rig) = &self.model.rig else { return vec![false; self.model.parts.len()] };
        let mut moves = vec![false; rig.nodes.len()];
        rig.clips.iter().flat_map(|clip| &clip.channels).for_each(|channel| moves[channel.node] = true);
        for (index, node) in rig.nodes.iter().enumerate() {
            moves[index] |= node.parent.is_some_and(|parent| moves[parent]);
        }
        rig.bindings.iter().map(|binding| moves[binding.node] || binding.skin.is_some()).collect()
    }

    /// For each part, whether its mesh has too many copies to merge.
    pub fn instanced_parts(&self) -> Vec<bool> {
        let mut copies = vec![0; self.meshes.len()];
        self.model.parts.iter().for_each(|part| copies[part.mesh] += 1);
        let is_many = |mesh: usize| {
            copies[mesh] > MERGED_COPIES
                || (copies[mesh] - 1) * self.meshes.get(mesh).positions.len() > COPIED_VERTICES
        };
        self.model.parts.iter().map(|part| is_many(part.mesh)).collect()
    }
}

pub fn merge(source: &Source, rooms: &Rooms) -> Merged {
    let (animated, instanced) = (source.animated_parts(), source.instanced_parts());
    let (mut loose, mut unseen, mut clusters) = (Vec::new(), Vec::new(), Clusters::default());
    let (mut points, mut near, mut bounds) = (Vec::new(), Vec::new(), Bounds::EMPTY);
    for (index, (part, node)) in source.parts().enumerate() {
        if !node.is_visible {
            unseen.extend(
                (!matches!(node.role, Role::Room | Role::Water | Role::Probe | Role::Spawn)).then_some(index),
            );
            continue;
        }
        let mesh = source.meshes.get(part.mesh);
        points.clear();
        points.extend(mesh.positions.iter().map(|point| part.model_from_mesh.transform_point3(*point)));
        let own = Bounds::of(points.iter().copied());
        bounds = bounds.union(own);
        // So far out, merged vertices would lose the precision that its own transform keeps.
        let is_remote = own.centre().abs().max_element() > 2e4_f32.max(2e3 * own.size().max_element());
        if animated[index]
            || instanced[index]
            || is_remote
            || source.model.materials[part.material].alpha.blends()
        {
            loose.push(index);
        } else {
            rooms.near(own, &mut near);
            clusters.add_part(index, mesh.triangles, &points, rooms, &near);
        }
    }
    let zones = clusters.zones(rooms);
    let (model, part_nodes) = some_parts(source, &loose);
    let lights = source
        .nodes
        .iter()
        .zip(0..)
        .filter_map(|(node, index)| Some((source.model.lights[node.light? as usize], index)));
    let (lights, light_nodes) = lights.filter(|(light, _)| light.light.candela != Vec3::ZERO).unzip();
    let bindings = |rig: &Rig| loose.iter().map(|part| rig.bindings[*part].clone()).collect();
    let Model { name, materials, images, cameras, sun, lightmap, rig, .. } = &source.model;
    let model = Model {
        name: name.clone(),
        materials: materials.clone(),
        images: images.clone(),
        cameras: cameras.clone(),
        lights,
        sun: *sun,
        lightmap: lightmap.clone(),
        rig: rig.as_deref().map(|rig| Arc::new(Rig { bindings: bindings(rig), ..rig.clone() })),
        ..model
    };
    let still =
        Still { zones, part_nodes, light_nodes, volume: source.volume.clone(), ..clusters.joined(source) };
    Merged { model, still, unseen: some_parts(source, &unseen), bounds }
}

/// With their meshes, but no materials.
fn some_parts(source: &Source, indices: &[usize]) -> (Model, Vec<u32>) {
    let (mut model, mut known) = (Model::default(), FxHashMap::default());
    for part in indices.iter().map(|index| source.model.parts[*index]) {
        let mesh = *known.entry(part.mesh).or_insert_with(|| {
            let bent = source.model.meshes.get(part.mesh).filter(|mesh| mesh.deform.is_some());
            model.meshes.push(bent.cloned().unwrap_or_else(|| source.meshes.get(part.mesh).unpacked()));
            model.meshes.len() - 1
        });
        model.parts.push(Part { mesh, ..part });
    }
    (model, indices.iter().map(|index| source.part_nodes[*index]).collect())
}

impl Clusters {
    fn add_part(
        &mut self,
        part: usize,
        triangles: &[[u32; 3]],
        points: &[Vec3],
        rooms: &Rooms,
        near: &[usize],
    ) {
        let corners = |triangle: u32| triangles[triangle as usize].map(|corner| points[corner as usize]);
        let mut left: Vec<u32> = (0..triangles.len() as u32).collect();
        for &room in near {
            let (hull, first) = (&rooms.all[room].hull, self.triangles.len());
            let is_held = |triangle: &mut u32| {
                let own = corners(*triangle);
                own.iter().all(|corner| hull.holds(*corner))
                    && (hull.is_convex() || hull.holds(own.iter().sum::<Vec3>() / 3.0))
            };
            self.triangles.extend(left.extract_if(.., is_held));
            self.cut(part, Some(room as u32), first..self.triangles.len(), &corners);
        }
        let first = self.triangles.len();
        self.triangles.extend(left);
        self.cut(part, None, first..self.triangles.len(), &corners);
    }

    fn cut(
        &mut self,
        part: usize,
        zone: Option<u32>,
        range: Range<usize>,
        corners: &impl Fn(u32) -> [Vec3; 3],
    ) {
        let own = &mut self.triangles[range.clone()];
        let bounds = Bounds::of(own.iter().flat_map(|triangle| corners(*triangle)));
        if own.len() > CLUSTER_TRIANGLES[usize::from(bounds.size().max_element() > WIDE_M)] {
            let centre = |triangle: &u32| corners(*triangle).iter().sum::<Vec3>();
            let (axis, middle) = (Bounds::of(own.iter().map(centre)).size().max_position(), own.len() / 2);
            own.select_nth_unstable_by(middle, |a, b| {
                centre(a)[axis].total_cmp(&centre(b)[axis]).then(a.cmp(b))
            });
            self.cut(part, zone, range.start..range.start + middle, corners);
            self.cut(part, zone, range.start + middle..range.end, corners);
        } else if !own.is_empty() {
            own.sort_unstable();
            let area_m2 = own
                .iter()
                .map(|triangle| corners(*triangle))
                .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
                .sum();
            self.all.push(Cluster { part, zone, triangles: range, bounds, area_m2 });
        }
    }

    /// The rooms, and then the groups that large rooms and the outside are divided into.
    fn zones(&mut self, rooms: &Rooms) -> Vec<Zone> {
        let room = |room: &super::rooms::Room| Zone {
            parent: room.parent,
            bounds: room.hull.bounds,
            hull: room.hull.triangles.clone(),
        };
        let mut zones: Vec<Zone> = rooms.all.iter().map(room).collect();
        self.all.sort_by_key(|cluster| cluster.zone);
        for same in self.all.chunk_by_mut(|a, b| a.zone == b.zone) {
            if same[0].zone.is_none() || triangles_in(same) > ZONE_TRIANGLES {
                group(same, &mut zones);
            }
        }
        for cluster in &self.all {
            let mut zone = cluster.zone;
            while let Some(own) = zone.map(|zone| &mut zones[zone as usize]) {
                (own.bounds, zone) = (own.bounds.union(cluster.bounds), own.parent);
            }
        }
        if rooms.all.is_empty() && zones.len() > 1 {
            for Zone { bounds, hull, .. } in &mut zones {
                *hull = cube(
                    Affine3A::from_translation(bounds.centre()) * Affine3A::from_scale(bounds.size() / 2.0),
                );
            }
        }
        zones
    }

    fn joined(mut self, source: &Source) -> Still {
        let parts = &source.model.parts;
        let mut is_full: Vec<bool> = source.model.materials.iter().map(needs_attributes).collect();
        parts.iter().for_each(|part| is_full[part.material] |= source.meshes.get(part.mesh).is_full());
        self.all.sort_by_key(|cluster| {
            (parts[cluster.part].material, cluster.zone, cluster.part, cluster.triangles.start)
        });
        let (mut still, mut numbers) = (Still::default(), Vec::new());
        for Cluster { part: index, zone, triangles, bounds, area_m2 } in self.all {
            let (part, mesh) = (parts[index], source.meshes.get(parts[index].mesh));
            let (mover, which) = (
                Mover::new(part.model_from_mesh),
                if is_full[part.material] { Soup::FULL } else { Soup::SLIM },
            );
            let soup = &mut still.soups[which];
            let first = soup.indices.len() as u32;
            let corners = || {
                self.triangles[triangles.clone()]
                    .iter()
                    .flat_map(|triangle| mover.corners(mesh.triangles[*triangle as usize]))
            };
            numbers.resize(numbers.len().max(mesh.positions.len()), u32::MAX);
            for corner in corners().map(|corner| corner as usize) {
                if numbers[corner] == u32::MAX {
                    numbers[corner] = soup.positions.len() as u32;
                    soup.positions.push(mover.transform.transform_point3(mesh.positions[corner]));
                    match which {
                        Soup::FULL => soup.attributes.push(mover.attributes(mesh.attributes(corner))),
                        _ => soup.normals.push(Normal::new(mover.normal(mesh.normal(corner)))),
                    }
                }
                soup.indices.push(numbers[corner]);
            }
            corners().for_each(|corner| numbers[corner as usize] = u32::MAX);
            let (node, material, zone) =
                (source.part_nodes[index], part.material as u32, zone.expect("all are grouped"));
            still.spans.push(Span {
                node,
                material,
                zone,
                soup: which,
                indices: first..soup.indices.len() as u32,
                bounds,
                area_m2,
            });
        }
        still
    }
}

fn triangles_in(clusters: &[Cluster]) -> usize {
    clusters.iter().map(|cluster| cluster.triangles.len()).sum()
}

/// Halves them, at the widest gap near the middle, which is often a wall or a street.
fn group(clusters: &mut [Cluster], zones: &mut Vec<Zone>) {
    if clusters.len() == 1 || triangles_in(clusters) <= ZONE_TRIANGLES {
        zones.push(Zone { parent: clusters[0].zone, bounds: Bounds::EMPTY, hull: Vec::new() });
        return clusters.iter_mut().for_each(|cluster| cluster.zone = Some(zones.len() as u32 - 1));
    }
    let axis = Bounds::of(clusters.iter().map(|cluster| cluster.bounds.centre())).size().max_position();
    clusters.sort_by(|a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
    let gap = |index: &usize| {
        (clusters[*index].bounds.centre() - clusters[index - 1].bounds.centre())[axis].to_bits()
    };
    let middle = (clusters.len().div_ceil(3)..=clusters.len() * 2 / 3).max_by_key(gap).unwrap_or(1);
    let (low, high) = clusters.split_at_mut(middle);
    group(low, zones);
    group(high, zones);
}
