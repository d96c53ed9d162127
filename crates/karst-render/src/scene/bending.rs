//! Skins and morph targets. The vertex shader applies them, so that bent copies are still instanced.

use glam::{Affine3A, Vec3, Vec4};
use karst_core::Bounds;
use karst_core::rig::{Binding, Deform, NodesAndWeights, Rig};
use karst_mem::Scratch;

/// What posing needs to know of a mesh that bends.
pub struct Bendable {
    /// Round its vertices before they bend.
    bounds: Bounds,
    /// For each joint, round the vertices that it moves.
    joint_bounds: Vec<Bounds>,
    /// For each morph target, the furthest that it moves a vertex.
    reaches: Vec<f32>,
}

impl Bendable {
    pub fn new(deform: &Deform) -> Self {
        let mut joint_bounds = Vec::new();
        for ((position, ..), (joints, weights)) in deform.unposed.iter().zip(&deform.influences) {
            for (joint, _) in joints
                .iter()
                .map(|joint| usize::from(*joint))
                .zip(weights)
                .filter(|(_, weight)| **weight > 0.0)
            {
                joint_bounds.resize(joint_bounds.len().max(joint + 1), Bounds::EMPTY);
                joint_bounds[joint] = joint_bounds[joint].union(Bounds::of([*position]));
            }
        }
        let reach =
            |target: &Vec<[Vec3; 2]>| target.iter().map(|[offset, _]| offset.length()).fold(0.0, f32::max);
        Self {
            bounds: Bounds::of(deform.unposed.iter().map(|(position, ..)| *position)),
            joint_bounds,
            reaches: deform.targets.iter().map(reach).collect(),
        }
    }

    /// Appends what `bending.wgsl` reads, always of one length. Returns a box round the bent mesh.
    pub fn pose(
        &self,
        rig: &Rig,
        binding: &Binding,
        (nodes, weights): NodesAndWeights,
        rows: &mut Scratch<Vec4>,
    ) -> Bounds {
        let weights = weights[binding.weights.clone()].iter().zip(&self.reaches).zip(0..);
        let active = weights.filter(|((weight, _), _)| **weight != 0.0);
        let grown: f32 = active.clone().map(|((weight, reach), _)| weight.abs() * reach).sum();
        let grow = |bounds: Bounds| Bounds { min: bounds.min - grown, max: bounds.max + grown };

        let first_joint = 1 + self.reaches.len();
        let end = rows.len() + first_joint;
        rows.push(Vec4::new(
            active.clone().count() as f32,
            first_joint as f32,
            f32::from(binding.skin.is_some()),
            0.0,
        ));
        rows.extend(active.map(|((weight, _), target)| Vec4::new(target as f32, *weight, 0.0, 0.0)));
        rows.resize(end, Vec4::ZERO);
        let Some(skin) = binding.skin else { return grow(self.bounds) };
        // A blend of joints keeps a vertex within the box round where each would put it.
        rig.skins[skin].joints.iter().zip(&self.joint_bounds).fold(
            Bounds::EMPTY,
            |all, ((node, joint_from_mesh), bounds)| {
                let model_from_mesh: Affine3A = nodes[*node] * *joint_from_mesh;
                let transposed = model_from_mesh.matrix3.transpose();
                rows.extend(
                    [0, 1, 2].map(|axis| transposed.col(axis).extend(model_from_mesh.translation[axis])),
                );
                all.union(grow(*bounds).transformed(model_from_mesh))
            },
        )
    }
}

/// One vertex's record: its joints and weights, and then each target's two offsets.
pub fn record(deform: &Deform, vertex: usize) -> impl Iterator<Item = [u32; 4]> {
    let (joints, weights) = deform.influences.get(vertex).copied().unwrap_or_default();
    let influences = bytemuck::cast([joints, weights.map(|weight| (weight * 65_535.0).round() as u16)]);
    let offsets = deform
        .targets
        .iter()
        .flat_map(move |target| target[vertex].map(|offset| bytemuck::cast(offset.extend(0.0))));
    [influences].into_iter().chain(offsets)
}
