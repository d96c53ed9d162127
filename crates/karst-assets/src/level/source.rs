//! A level as its file has it, and the roles of its nodes.

use glam::Vec3;
use karst_core::baked::LightVolume;
use karst_core::model::{Model, Part};
use karst_core::{Error, Result};
use serde_json::Value;

use super::meshes::Meshes;
use super::mover::{Mover, cube};
use super::{Bake, Node, Role, baking};
use crate::text::excerpt;
use crate::{Files, limits, load};

#[derive(Default)]
pub struct Source {
    /// As messages name it.
    pub file: String,
    /// Only its meshes that bend are here; the rest are empty.
    pub model: Model,
    pub meshes: Meshes,
    pub nodes: Vec<Node>,
    /// The node of each of the model's parts.
    pub part_nodes: Vec<u32>,
    pub sun_node: Option<usize>,
    pub extras: Value,
    pub material_extras: Vec<(String, Value)>,
    pub volume: Option<LightVolume>,
    pub warnings: Vec<Error>,
    /// Its kind of file is always a level.
    pub(crate) is_map: bool,
    /// Until one is put on.
    pub(crate) bakes: Vec<Bake>,
}

impl Source {
    pub fn load(files: &Files, path: &str) -> Result<Self> {
        let mut source = load::read(files, path, true)?.finish_level();
        if !source.is_map {
            source.bakes = baking::read_beside(files, path, &mut source.warnings);
        }
        Ok(source)
    }

    pub fn is_level(&self) -> bool {
        self.is_map || !self.bakes.is_empty() || self.nodes.iter().any(Node::makes_a_level)
    }

    /// Gives each node its role, and passes on what children inherit.
    pub fn mark(&mut self, heeds_marks: bool) {
        for index in 0..self.nodes.len() {
            let (before, [node, ..]) = self.nodes.split_at_mut(index) else { unreachable!() };
            let plain = match node {
                Node { light: Some(_), .. } => Role::Light,
                Node { camera: Some(_), .. } => Role::Camera,
                _ if node.has_mesh() => Role::Mesh,
                _ => Role::Empty,
            };
            node.role = node.mark().filter(|_| heeds_marks).unwrap_or(plain);
            if !heeds_marks {
                continue;
            }
            if let Some(word) =
                node.text("karst").filter(|word| Role::marks().all(|(known, _)| known != *word))
                && self.warnings.len() < limits::WARNINGS
            {
                let error =
                    Error::unknown("`karst` property", &excerpt(word), Role::marks().map(|(word, _)| word));
                self.warnings
                    .push(error.within(format_args!("node `{}`", excerpt(&node.name))).in_file(&self.file));
            }
            let parent = node.parent.map(|parent| &before[parent as usize]);
            let [solid, visible, moves] = parent
                .map_or([true, true, false], |parent| [parent.is_solid, parent.is_visible, parent.moves]);
            node.is_solid = node
                .flag("solid")
                .unwrap_or(node.role == Role::Collision || (solid && node.role != Role::NoCollision));
            // A collision box is often the parent of what it stands for, so only a stated property is inherited.
            node.is_visible = node.flag("visible").unwrap_or(visible);
            node.moves = moves
                || node.blueprint().is_some()
                || matches!(node.text("body"), Some("kinematic" | "dynamic"));
        }
        for node in &mut self.nodes {
            let is_volume =
                matches!(node.role, Role::Room | Role::Water | Role::Spawn | Role::Trigger | Role::Probe);
            node.is_solid &= !is_volume;
            node.is_visible &= !is_volume && node.role != Role::Collision;
            if let Some(own) = node.light.map(|light| &mut self.model.lights[light as usize].light) {
                let range_m = node.extra("range_m").as_f64().filter(|range_m| (1e-3..=1e6).contains(range_m));
                own.range_m = range_m.map_or(own.range_m, |range_m| range_m as f32);
                own.casts_shadow = node.flag("casts_shadow").unwrap_or(own.casts_shadow);
            }
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = (&Part, &Node)> {
        self.model.parts.iter().zip(self.part_nodes.iter().map(|node| &self.nodes[*node as usize]))
    }

    /// In the level: those of a node's meshes, or else of its cube.
    pub(super) fn shape_of(&self, node: u32) -> Vec<[Vec3; 3]> {
        let own = &self.nodes[node as usize];
        if !own.has_mesh() {
            return cube(own.level_from_node);
        }
        let parts = self.part_nodes.partition_point(|other| *other < node)
            ..self.part_nodes.partition_point(|other| *other <= node);
        let triangles = self.model.parts[parts].iter().flat_map(|part| {
            let (mesh, mover) = (self.meshes.get(part.mesh), Mover::new(part.model_from_mesh));
            mesh.triangles.iter().map(move |corners| {
                mover
                    .corners(*corners)
                    .map(|corner| mover.transform.transform_point3(mesh.positions[corner as usize]))
            })
        });
        triangles.collect()
    }
}
