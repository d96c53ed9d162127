//! The nodes, skins and clips of a file that has something to animate.

use glam::{Affine3A, Quat, Vec3};
use karst_core::rig::{Channel, Clip, Interpolation, Node, Property, Rig, Skin, Transform};
use karst_core::{Error, Result};

use super::accessors::Accessor;
use super::buffers::Source;
use super::document::{self, Animation};
use super::{item, nodes, place, pose};
use crate::builder::Builder;
use crate::limits;
use crate::text::excerpt;

pub struct RigReader {
    pub rig: Rig,
    /// For each of the file's nodes, the rig's.
    pub nodes: Vec<Option<usize>>,
}

impl RigReader {
    /// Skins and bindings are added as the scene is read.
    pub fn new(source: &Source<'_>, builder: &mut Builder) -> Result<Self> {
        let document = source.document;
        let mut reader = Self { rig: Rig::default(), nodes: vec![None; document.nodes.len()] };
        let mut parents = vec![None; document.nodes.len()];
        let target_counts: Vec<usize> = document
            .meshes
            .iter()
            .map(|mesh| mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0))
            .collect();
        for placed in nodes::all(document)? {
            let (node, index) = (&document.nodes[placed.index], reader.rig.nodes.len());
            if reader.nodes[placed.index].is_some() {
                continue;
            }
            reader.nodes[placed.index] = Some(index);
            node.children.iter().for_each(|child| _ = parents[*child].get_or_insert(index));
            let name = node.name.clone().unwrap_or_else(|| format!("node {}", placed.index));
            reader.rig.nodes.push(Node { name, parent: parents[placed.index], rest: rest(node) });

            let mesh = node.mesh.and_then(|mesh| document.meshes.get(mesh));
            let count = node.mesh.and_then(|mesh| target_counts.get(mesh)).copied().unwrap_or(0);
            let weights = node.weights.as_ref().or(mesh.map(|mesh| &mesh.weights));
            let first = reader.rig.rest_weights.len();
            limits::MORPH_WEIGHTS.check(first + count)?;
            reader
                .rig
                .rest_weights
                .extend(weights.into_iter().flatten().copied().chain(std::iter::repeat(0.0)).take(count));
            reader.rig.node_weights.push(first..first + count);
        }
        for (index, animation) in document.animations.iter().enumerate() {
            match reader.clip(source, animation, index) {
                Ok(clip) => reader.rig.clips.push(clip),
                Err(error) => builder.warn(
                    error
                        .within(place("animation", index, animation.name.as_deref()))
                        .remedy("it is left out; export it again"),
                ),
            }
        }
        Ok(reader)
    }

    pub fn add_skin(&mut self, source: &Source<'_>, skin: &document::Skin) -> Result<usize> {
        let joint = |(node, joint_from_mesh): (&usize, Affine3A)| {
            let node = item(&self.nodes, "node", *node)?
                .ok_or_else(|| Error::new(format!("node {node} hangs from a cycle of nodes")))?;
            Ok((node, joint_from_mesh))
        };
        let joints = skin
            .joints
            .iter()
            .zip(pose::joints_from_mesh(source, skin)?)
            .map(joint)
            .collect::<Result<_>>()?;
        self.rig.skins.push(Skin { joints });
        Ok(self.rig.skins.len() - 1)
    }

    fn clip(&self, source: &Source<'_>, animation: &Animation, index: usize) -> Result<Clip> {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let (property, width, kind) = match channel.target.path.as_str() {
                "translation" => (Property::Translation, 3, "VEC3"),
                "rotation" => (Property::Rotation, 4, "VEC4"),
                "scale" => (Property::Scale, 3, "VEC3"),
                "weights" => (Property::Weights, 1, "SCALAR"),
                // Others belong to extensions, which have had their warning.
                _ => continue,
            };
            let Some(node) = channel
                .target
                .node
                .map(|node| item(&self.nodes, "node", node))
                .transpose()?
                .copied()
                .flatten()
            else {
                continue;
            };
            let sampler = item(&animation.samplers, "sampler", channel.sampler)?;
            let (interpolation, values_per_key) = match sampler.interpolation.as_deref() {
                None | Some("LINEAR") => (Interpolation::Linear, 1),
                Some("STEP") => (Interpolation::Step, 1),
                Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
                Some(other) => {
                    return Err(Error::new(format!("`{}` is not an interpolation", excerpt(other))));
                }
            };
            let (times_s, values) =
                (numbers(source, sampler.input, "SCALAR", 1)?, numbers(source, sampler.output, kind, width)?);
            let width = if property == Property::Weights { self.rig.node_weights[node].len() } else { width };
            if !times_s.is_sorted() || values.len() != times_s.len() * values_per_key * width {
                return Err(Error::new(format!(
                    "sampler {}'s times are out of order, or do not match its values",
                    channel.sampler
                )));
            }
            channels.extend((!values.is_empty()).then_some(Channel {
                node,
                property,
                interpolation,
                times_s,
                values,
                width,
            }));
        }
        let duration_s = channels
            .iter()
            .filter_map(|channel| channel.times_s.last())
            .fold(0.0f32, |most, time_s| most.max(*time_s));
        Ok(Clip {
            name: animation
                .name
                .clone()
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| format!("clip {}", index + 1)),
            duration_s,
            channels,
        })
    }
}

fn numbers(source: &Source<'_>, index: usize, kind: &str, width: usize) -> Result<Vec<f32>> {
    let accessor = Accessor::open(source, index, &[kind])?;
    limits::KEYS.check(accessor.count)?;
    let values = accessor.finite_floats::<4>(&(0..accessor.count as u32).collect::<Vec<_>>())?;
    if values.as_flattened().iter().any(|number| number.abs() > limits::COORDINATE) {
        return Err(accessor.blame(Error::new("a value is too large")));
    }
    Ok(values.iter().flat_map(|value| &value[..width]).copied().collect())
}

/// A matrix is taken apart, which loses only a shear; glTF allows none.
fn rest(node: &document::Node) -> Transform {
    let (scale, rotation, translation) = match &node.matrix {
        Some(_) => nodes::parent_from_node(node).to_scale_rotation_translation(),
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            node.translation.into(),
        ),
    };
    Transform {
        translation,
        rotation: Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W)),
        scale,
    }
}
