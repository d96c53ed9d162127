//! Turns the default scene's nodes into parts, cameras and lights.

use std::f32::consts::PI;

use glam::Affine3A;
use karst_core::model::Part;
use karst_core::rig::Binding;
use karst_core::view::Projection;
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::buffers::Source;
use super::document::{Camera, Node, Primitive};
use super::materials::Materials;
use super::pose::{self, Pose};
use super::rig::RigReader;
use super::{deform, item, lights, nodes, place, primitives};
use crate::builder::{Builder, merged};
use crate::geometry;
use crate::limits::{self, Budget};

pub fn read(source: &Source<'_>, builder: &mut Builder) -> Result<()> {
    let document = source.document;
    let placed_nodes = nodes::in_default_scene(document)?;
    let moves = !document.skins.is_empty() || !document.animations.is_empty();
    let mut scene = Scene {
        rig: moves.then(|| RigReader::new(source, builder)).transpose()?,
        skins: FxHashMap::default(),
        source,
        builder,
        materials: Materials::default(),
        rest_pose: if document.skins.is_empty() { Vec::new() } else { nodes::rest_pose(document)? },
        meshes: FxHashMap::default(),
        parts: Budget::new(limits::PARTS),
    };
    let node_bytes = Budget::new(limits::NODE_BYTES);
    for placed in placed_nodes {
        let node = &document.nodes[placed.index];
        let light = node
            .extensions
            .punctual
            .as_ref()
            .and_then(|link| document.extensions.punctual.lights.get(link.light));
        let extras = [
            node.extras.as_deref(),
            node.mesh.and_then(|mesh| document.meshes.get(mesh)?.extras.as_deref()),
            node.camera.and_then(|camera| document.cameras.get(camera)?.extras.as_deref()),
            light.and_then(|light| light.extras.as_deref()),
        ];
        // Each node gets its own copy of what it shares with others.
        let extras_bytes: usize = extras.into_iter().flatten().map(bytes_in).sum();
        node_bytes.spend(extras_bytes + node.name.as_deref().map_or(0, str::len))?;
        scene.builder.begin_node(node.name.as_deref(), placed.parent, placed.model_from_node, extras);
        scene
            .add_node(placed.index, placed.model_from_node)
            .map_err(|error| error.within(place("node", placed.index, node.name.as_deref())))?;
    }
    let own = document.scenes.get(document.scene.unwrap_or(0)).and_then(|scene| scene.extras.as_deref());
    scene.builder.source.extras =
        merged([own, document.extras.as_deref(), document.asset.extras.as_deref()]).unwrap_or_default();
    let materials = document.materials.iter().filter_map(|material| {
        Some((material.name.clone()?, merged([Some(&material.extras)]).unwrap_or_default()))
    });
    scene.builder.source.material_extras = materials.collect();
    if let Some(reader) = scene.rig {
        scene.builder.set_rig(reader.rig);
    }
    Ok(())
}

/// Roughly the memory that a copy takes.
fn bytes_in(value: &Value) -> usize {
    const EMPTY_TABLE: usize = 512;
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(bytes_in).sum::<usize>(),
        Value::Object(fields) => {
            EMPTY_TABLE + fields.iter().map(|(key, field)| key.len() + bytes_in(field)).sum::<usize>()
        }
        _ => 0,
    };
    size_of::<Value>() + inside
}

struct Scene<'a> {
    rig: Option<RigReader>,
    /// For each of the file's skins, the rig's.
    skins: FxHashMap<usize, usize>,
    source: &'a Source<'a>,
    builder: &'a mut Builder,
    materials: Materials,
    rest_pose: Vec<Option<Affine3A>>,
    meshes: FxHashMap<PosedMesh, Vec<Piece>>,
    parts: Budget,
}

/// Nodes that agree on all of this share their meshes.
#[derive(PartialEq, Eq, Hash)]
struct PosedMesh {
    mesh: usize,
    skin: Option<usize>,
    morph_weight_bits: Vec<u32>,
}

/// A primitive that is in the model already.
#[derive(Clone, Copy)]
struct Piece {
    mesh: usize,
    material: usize,
    is_skinned: bool,
}

impl Scene<'_> {
    fn add_node(&mut self, node_index: usize, model_from_node: Affine3A) -> Result<()> {
        let document = self.source.document;
        let node = &document.nodes[node_index];
        if let Some(index) = node.camera {
            let projection = projection(item(&document.cameras, "camera", index)?);
            self.builder.add_camera(model_from_node, projection.unwrap_or_default())?;
        }
        if let Some(link) = &node.extensions.punctual {
            lights::add(
                item(&document.extensions.punctual.lights, "light", link.light)?,
                model_from_node,
                self.builder,
            )?;
        }
        let Some(index) = node.mesh else { return Ok(()) };
        let mesh = item(&document.meshes, "mesh", index)?;
        let instances = nodes::instances(self.source, node)?;
        self.parts.spend(mesh.primitives.len().max(1) * instances.len().max(1))?;
        let pieces =
            self.pieces(node, index).map_err(|e| e.within(place("mesh", index, mesh.name.as_deref())))?;
        for piece in pieces {
            let model_from_node = if piece.is_skinned { Affine3A::IDENTITY } else { model_from_node };
            for node_from_instance in &instances {
                let model_from_mesh = model_from_node * *node_from_instance;
                self.bind(node_index, *node_from_instance, node.skin.filter(|_| piece.is_skinned))?;
                self.builder.add_part(Part {
                    mesh: piece.mesh,
                    material: piece.material,
                    model_from_mesh,
                })?;
            }
        }
        Ok(())
    }

    fn bind(&mut self, node: usize, node_from_mesh: Affine3A, skin: Option<usize>) -> Result<()> {
        let Some(reader) = &mut self.rig else { return Ok(()) };
        let node = reader.nodes[node].ok_or_else(|| Error::new("it hangs from a cycle of nodes"))?;
        if let Some(skin) = skin.filter(|skin| !self.skins.contains_key(skin)) {
            self.skins.insert(skin, reader.add_skin(self.source, &self.source.document.skins[skin])?);
        }
        let (skin, weights) = (skin.map(|skin| self.skins[&skin]), reader.rig.node_weights[node].clone());
        reader.rig.bindings.push(Binding { node, node_from_mesh, skin, weights });
        Ok(())
    }

    fn pieces(&mut self, node: &Node, mesh_index: usize) -> Result<Vec<Piece>> {
        let source = self.source;
        let mesh = &source.document.meshes[mesh_index];
        let morph_weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        source.numbers_read.spend(morph_weights.len())?;
        let morph_weight_bits = morph_weights.iter().map(|weight| weight.to_bits()).collect();
        let key = PosedMesh { mesh: mesh_index, skin: node.skin, morph_weight_bits };
        if let Some(pieces) = self.meshes.get(&key) {
            return Ok(pieces.clone());
        }

        let joints = match node.skin {
            Some(index) => {
                pose::joint_matrices(source, item(&source.document.skins, "skin", index)?, &self.rest_pose)
                    .map_err(|error| error.within(format!("skin {index}")))?
            }
            None => Vec::new(),
        };
        let pose = Pose { morph_weights, joints };
        let mut pieces = Vec::new();
        for (index, primitive) in mesh.primitives.iter().enumerate() {
            pieces.extend(self.piece(primitive, &pose).map_err(|e| e.within(format!("primitive {index}")))?);
        }
        self.meshes.insert(key, pieces.clone());
        Ok(pieces)
    }

    fn piece(&mut self, primitive: &Primitive, pose: &Pose<'_>) -> Result<Option<Piece>> {
        let Some((mesh, corners)) = primitives::read(self.source, primitive, pose, self.builder)? else {
            return Ok(None);
        };
        let material = self.materials.add(self.source, primitive.material, self.builder)?;
        let mesh = self.builder.add_mesh(mesh, material)?;
        if self.rig.is_some() && (pose.skins(primitive) || !primitive.targets.is_empty()) {
            let complete = self.builder.mesh_mut(mesh);
            let used = geometry::bending::origins(complete, &corners);
            complete.deform = Some(deform::read(self.source, primitive, pose, complete, &used)?);
        }
        Ok(Some(Piece { mesh, material, is_skinned: pose.skins(primitive) }))
    }
}

/// `None` if no picture could be drawn with it.
fn projection(camera: &Camera) -> Option<Projection> {
    const NEAREST_M: f32 = 1.0e-4;
    if let Some(lens) = &camera.perspective {
        let is_usable = lens.yfov > 0.0 && lens.yfov < PI && lens.znear.is_finite();
        let near_m = lens.znear.max(NEAREST_M);
        return is_usable.then_some(Projection::Perspective { fov_y_rad: lens.yfov, near_m });
    }
    let lens = camera.orthographic.as_ref()?;
    let (half_height_m, near_m, far_m) = (lens.ymag.abs(), lens.znear, lens.zfar);
    let is_usable = half_height_m.is_normal() && near_m < far_m && (far_m - near_m).is_finite();
    is_usable.then_some(Projection::Orthographic { half_height_m, near_m, far_m })
}
