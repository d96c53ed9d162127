//! How a primitive bends: its joints and morph targets, for the vertices that it ended up with.

use glam::{Mat4, Vec3, Vec4};
use karst_core::Result;
use karst_core::model::Mesh;
use karst_core::rig::Deform;

use super::accessors::Accessor;
use super::buffers::Source;
use super::document::Primitive;
use super::pose::{Pose, influence_accessors};
use crate::geometry::bending;
use crate::limits;

/// `mesh` is complete and in its rest pose. Its normals and tangents may have been worked out
/// there, so they are taken back out of that pose, unless the file has a usable normal.
pub fn read(
    source: &Source<'_>,
    primitive: &Primitive,
    pose: &Pose<'_>,
    mesh: &Mesh,
    used: &[u32],
) -> Result<Deform> {
    limits::MORPH_OFFSETS.check(primitive.targets.len() * used.len())?;
    source.morph_offsets.spend(primitive.targets.len() * used.len())?;
    let vectors = |index: Option<&usize>| -> Result<Vec<Vec3>> {
        let Some(index) = index else { return Ok(vec![Vec3::ZERO; used.len()]) };
        let finite = |numbers| {
            Some(Vec3::from(numbers))
                .filter(|vector| vector.abs().max_element() <= limits::COORDINATE && vector.is_finite())
        };
        Ok(Accessor::open(source, *index, &["VEC3", "VEC4"])?
            .floats::<3>(used)?
            .into_iter()
            .map(|numbers| finite(numbers).unwrap_or_default())
            .collect())
    };
    let mut targets: Vec<Vec<[Vec3; 2]>> = Vec::new();
    for target in &primitive.targets {
        targets.push(
            vectors(target.get("POSITION"))?
                .into_iter()
                .zip(vectors(target.get("NORMAL"))?)
                .map(Into::into)
                .collect(),
        );
    }
    let is_skinned = pose.skins(primitive);
    let blends = if is_skinned {
        pose.blend_joints(source, primitive, used)?
    } else {
        vec![Mat4::IDENTITY; used.len()]
    };
    let positions = vectors(primitive.attributes.get("POSITION"))?;
    let normals = vectors(primitive.attributes.get("NORMAL"))?;
    let unposed = mesh.vertices.iter().enumerate().map(|(index, vertex)| {
        let morphed: Vec3 =
            targets.iter().zip(pose.morph_weights).map(|(target, weight)| target[index][1] * *weight).sum();
        let (normal, tangent) = bending::unposed(vertex, blends[index], morphed);
        (positions[index], normals[index].normalize_or(normal), tangent)
    });
    let unposed = unposed.collect();
    Ok(Deform {
        unposed,
        influences: if is_skinned { strongest_four(source, primitive, used)? } else { Vec::new() },
        targets,
    })
}

/// `blend_joints` has checked that each joint with a weight exists.
fn strongest_four(
    source: &Source<'_>,
    primitive: &Primitive,
    used: &[u32],
) -> Result<Vec<([u16; 4], [f32; 4])>> {
    let mut kept = vec![([0; 4], [0.0; 4]); used.len()];
    for (joints, weights) in (0..).map_while(|set| influence_accessors(primitive, set)) {
        let joints = Accessor::open(source, joints, &["VEC4"])?.floats::<4>(used)?;
        let weights = Accessor::open(source, weights, &["VEC4"])?.finite_floats::<4>(used)?;
        for ((own_joints, own_weights), (joints, weights)) in
            kept.iter_mut().zip(joints.into_iter().zip(weights))
        {
            for (joint, weight) in joints.into_iter().zip(weights) {
                let weakest = Vec4::from(*own_weights).min_position();
                if weight > own_weights[weakest] {
                    (own_joints[weakest], own_weights[weakest]) = (joint as u16, weight);
                }
            }
        }
    }
    for (_, weights) in &mut kept {
        let shares = Vec4::from(*weights) / weights.iter().sum::<f32>();
        *weights = if shares.is_finite() { shares } else { Vec4::X }.into();
    }
    Ok(kept)
}
