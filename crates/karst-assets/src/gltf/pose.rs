//! Bakes default morph weights and a skeleton's rest pose into a mesh.

use glam::{Affine3A, Mat4};
use karst_core::model::{Mesh, Vertex};
use karst_core::{Error, Result};

use super::accessors::Accessor;
use super::buffers::Source;
use super::document::{Attributes, Primitive, Skin};
use super::item;
use crate::geometry::bending::skin;

pub struct Pose<'a> {
    pub morph_weights: &'a [f32],
    /// From the mesh into the model, through each joint. Empty without a skin.
    pub joints: Vec<Mat4>,
}

impl Pose<'_> {
    /// A skinned mesh is baked into the model's space, so its own node no longer moves it.
    pub fn skins(&self, primitive: &Primitive) -> bool {
        !self.joints.is_empty() && influence_accessors(primitive, 0).is_some()
    }

    /// `used` has the file's number for each of the mesh's vertices.
    pub fn apply(
        &self,
        source: &Source<'_>,
        primitive: &Primitive,
        used: &[u32],
        mesh: &mut Mesh,
    ) -> Result<()> {
        source.numbers_read.spend(self.morph_weights.len())?;
        for (target, &weight) in primitive.targets.iter().zip(self.morph_weights) {
            if weight != 0.0 {
                morph(source, target, weight, used, &mut mesh.vertices)?;
            }
        }
        if self.skins(primitive) {
            skin(mesh, &self.blend_joints(source, primitive, used)?);
        }
        Ok(())
    }

    pub fn blend_joints(
        &self,
        source: &Source<'_>,
        primitive: &Primitive,
        used: &[u32],
    ) -> Result<Vec<Mat4>> {
        let mut sums = vec![Mat4::ZERO; used.len()];
        for (joints, weights) in (0..).map_while(|set| influence_accessors(primitive, set)) {
            let joints = Accessor::open(source, joints, &["VEC4"])?.floats::<4>(used)?;
            let weights = Accessor::open(source, weights, &["VEC4"])?.finite_floats::<4>(used)?;
            for ((sum, joints), weights) in sums.iter_mut().zip(joints).zip(weights) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                    *sum += *item(&self.joints, "joint", joint as usize)? * weight;
                }
            }
        }
        // The last element of a sum is its total weight, which quantising leaves short of 1.
        let normalize =
            |sum: Mat4| if sum.w_axis.w > 0.0 { sum * sum.w_axis.w.recip() } else { self.joints[0] };
        Ok(sums.into_iter().map(normalize).collect())
    }
}

/// `model_from_node` has an entry for each node, which is `None` if no root leads to the node.
pub fn joint_matrices(
    source: &Source<'_>,
    skin: &Skin,
    model_from_node: &[Option<Affine3A>],
) -> Result<Vec<Mat4>> {
    let matrix = |(&node, joint_from_mesh): (&usize, Affine3A)| -> Result<Mat4> {
        let model_from_joint = item(model_from_node, "node", node)?
            .ok_or_else(|| Error::new(format!("node {node} hangs from a cycle of nodes")))?;
        Ok(Mat4::from(model_from_joint * joint_from_mesh))
    };
    skin.joints.iter().zip(joints_from_mesh(source, skin)?).map(matrix).collect()
}

pub fn joints_from_mesh(source: &Source<'_>, skin: &Skin) -> Result<Vec<Affine3A>> {
    crate::limits::JOINTS.check(skin.joints.len())?;
    source.numbers_read.spend(skin.joints.len() * 16)?;
    let Some(index) = skin.inverse_bind_matrices else {
        return Ok(vec![Affine3A::IDENTITY; skin.joints.len()]);
    };
    let all: Vec<u32> = (0..skin.joints.len() as u32).collect();
    let matrices = Accessor::open(source, index, &["MAT4"])?.finite_floats::<16>(&all)?;
    Ok(matrices.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix))).collect())
}

/// The joints and weights of one set of four influences.
pub fn influence_accessors(primitive: &Primitive, set: usize) -> Option<(usize, usize)> {
    let accessor = |name: &str| primitive.attributes.get(&format!("{name}_{set}")).copied();
    accessor("JOINTS").zip(accessor("WEIGHTS"))
}

fn morph(
    source: &Source<'_>,
    target: &Attributes,
    weight: f32,
    used: &[u32],
    vertices: &mut [Vertex],
) -> Result<()> {
    for name in ["POSITION", "NORMAL", "TANGENT"] {
        let Some(&index) = target.get(name) else { continue };
        let offsets = Accessor::open(source, index, &["VEC3", "VEC4"])?.floats::<3>(used)?;
        for (vertex, offset) in vertices.iter_mut().zip(offsets) {
            let numbers = match name {
                "POSITION" => vertex.position.as_mut_slice(),
                "NORMAL" => vertex.normal.as_mut_slice(),
                _ => vertex.tangent.as_mut_slice(),
            };
            for (number, offset) in numbers.iter_mut().zip(offset) {
                *number += offset * weight;
            }
        }
    }
    Ok(())
}
