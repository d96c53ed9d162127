//! What is known of a level even while its geometry is not in memory.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Quat, Vec3};
use karst_core::frame::Sky;
use karst_core::model::{ModelCamera, ModelLight};
use karst_core::rig::Rig;
use karst_core::{Bounds, Error, Result};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::merge::Merged;
use super::rooms::{Flaw, Rooms};
use super::sky::{own_sky, usual_sky};
use super::{Node, Role, Source, Water};
use crate::text::excerpt;

#[derive(Debug)]
pub struct Outline {
    pub nodes: Vec<Node>,
    pub lights: Vec<ModelLight>,
    pub cameras: Vec<ModelCamera>,
    pub waters: Vec<Water>,
    /// Each probe's box.
    pub probes: Vec<Affine3A>,
    pub extras: Value,
    pub material_extras: Vec<(String, Value)>,
    pub rig: Option<Arc<Rig>>,
    /// Round all that is drawn, and round that and all that is solid.
    pub bounds: Bounds,
    pub reach: Bounds,
    pub sky: Sky,
    /// Whether the file says anything of its light.
    pub has_own_sky: bool,
    rooms: Rooms,
    /// Nodes that a clip moves.
    animated: Vec<u32>,
    /// A parent, and a child.
    families: OnceLock<BTreeSet<(u32, u32)>>,
    names: OnceLock<FxHashMap<Box<str>, u32>>,
}

impl Outline {
    pub(super) fn new(source: Source, rooms: Rooms, merged: &Merged) -> Self {
        let with_role = |role| source.nodes.iter().zip(0..).filter(move |(node, _)| node.role == role);
        let animated =
            source.animated_parts().into_iter().zip(&source.part_nodes).filter(|(moves, _)| *moves);
        let boxed = |bounds: Bounds| {
            Affine3A::from_translation(bounds.centre()) * Affine3A::from_scale(bounds.size() / 2.0)
        };
        let own_box = |node: &Node| if node.has_mesh() { boxed(node.bounds) } else { node.level_from_node };
        let mut probes: Vec<Affine3A> = with_role(Role::Probe).map(|(node, _)| own_box(node)).collect();
        // Unbaked rooms are lit as if they stood open, so there is little in them to mirror.
        if source.volume.is_some() {
            let with_probes: BTreeSet<u32> =
                probes.iter().filter_map(|probe| Some(rooms.at(probe.translation.into())?.node)).collect();
            let lacking = rooms.all.iter().filter(|room| !with_probes.contains(&room.node));
            probes.extend(lacking.map(|room| own_box(&source.nodes[room.node as usize])));
        }
        let solid = source.nodes.iter().filter(|node| node.is_solid).map(|node| node.bounds);
        let own_sky = own_sky(&source, merged.bounds);
        Self {
            waters: with_role(Role::Water).map(|(_, index)| Water::new(&source, index)).collect(),
            probes,
            animated: animated.map(|(_, node)| *node).collect(),
            reach: solid.fold(merged.bounds, Bounds::union),
            bounds: merged.bounds,
            has_own_sky: own_sky.is_some(),
            sky: own_sky.unwrap_or_else(usual_sky),
            rig: merged.model.rig.clone(),
            nodes: source.nodes,
            lights: source.model.lights,
            cameras: source.model.cameras,
            extras: source.extras,
            material_extras: source.material_extras,
            rooms,
            names: OnceLock::new(),
            families: OnceLock::new(),
        }
    }

    /// Each room's node, and its hull.
    pub fn hulls(&self) -> impl Iterator<Item = (&Node, &[[Vec3; 3]])> {
        self.rooms.all.iter().map(|room| (&self.nodes[room.node as usize], &room.hull.triangles[..]))
    }

    pub fn flaws(&self) -> &[Flaw] {
        &self.rooms.flaws
    }

    pub fn room_count(&self) -> usize {
        self.rooms.all.len()
    }

    /// The innermost.
    pub fn room_at(&self, point: Vec3) -> Option<&Node> {
        self.rooms.at(point).map(|room| &self.nodes[room.node as usize])
    }

    /// The height of the nearest water that is over a point, or else under it.
    pub fn water_at(&self, point: Vec3) -> Option<f32> {
        let levels = self.waters.iter().filter_map(|water| water.level_over(point));
        levels.min_by_key(|level_m| (*level_m < point.y, (level_m - point.y).abs().to_bits()))
    }

    /// Every node has a name of its own.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.names
            .get_or_init(|| self.nodes.iter().map(|node| node.name.clone()).zip(0..).collect())
            .get(name)
            .copied()
    }

    pub fn node(&self, name: &str) -> Result<u32> {
        self.find(name)
            .ok_or_else(|| Error::unknown("node", &excerpt(name), self.nodes.iter().map(|node| &*node.name)))
    }

    pub fn is_animated(&self, node: u32) -> bool {
        self.animated.binary_search(&node).is_ok()
    }

    /// In order.
    pub fn children(&self, node: u32) -> impl Iterator<Item = u32> {
        let all = self.families.get_or_init(|| {
            self.nodes.iter().zip(0..).filter_map(|(own, index)| Some((own.parent?, index))).collect()
        });
        all.range((node, 0)..=(node, u32::MAX)).map(|(_, child)| *child)
    }
}

impl Node {
    /// Its place and its turn, without scale, shear or mirroring.
    pub fn pose(&self) -> (Vec3, Quat) {
        (self.level_from_node.translation.into(), crate::geometry::rotation_of(self.level_from_node))
    }

    /// Of its meshes along the level's axes, or else of its cube along its own.
    pub fn size_m(&self) -> Vec3 {
        let axes = self.level_from_node.matrix3;
        if self.has_mesh() {
            self.bounds.size()
        } else {
            2.0 * Vec3::from([0, 1, 2].map(|axis| axes.col(axis).length()))
        }
    }
}
