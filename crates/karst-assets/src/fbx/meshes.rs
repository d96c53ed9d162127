//! FBX's meshes, whose attributes belong to corners, with their skins and blend shapes.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use karst_core::Result;
use karst_core::model::{Mesh, Vertex};
use karst_core::rig::{Deform, Skin};
use rustc_hash::FxHashMap;

use super::{matrix, plain_vector, vector};
use crate::builder::Builder;
use crate::geometry::{self, bending, bits};
use crate::limits;

/// Its last joint is the mesh's own node, for the vertices that no bone holds.
pub fn skin(mesh: &ufbx::Mesh, node: usize, node_from_mesh: Affine3A) -> Result<Option<Skin>> {
    let Some(deformer) = mesh.skin_deformers.first().filter(|skin| !skin.clusters.is_empty()) else {
        return Ok(None);
    };
    limits::JOINTS.check(deformer.clusters.len() + 1)?;
    let joint = |cluster: &ufbx::SkinCluster| match &cluster.bone_node {
        Some(bone) => Ok((bone.element.typed_id as usize, matrix(&cluster.geometry_to_bone)?)),
        None => Ok((node, node_from_mesh)),
    };
    let joints = deformer.clusters.into_iter().map(joint).chain([Ok((node, node_from_mesh))]);
    Ok(Some(Skin { joints: joints.collect::<Result<_>>()? }))
}

/// A morph target for each shape that a channel passes through, with its number in that channel.
pub fn targets(mesh: &ufbx::Mesh) -> impl Iterator<Item = (&ufbx::BlendChannel, usize)> {
    let channels = mesh.blend_deformers.into_iter().flat_map(|deformer| &deformer.channels);
    channels.flat_map(|channel| (0..channel.keyframes.len()).map(move |key| (channel, key)))
}

/// A shape is whole where its channel's `weight` is its own, and gives way to its neighbours from there.
pub fn target_weight(channel: &ufbx::BlendChannel, key: usize, weight: f64) -> f32 {
    let at = |key: usize| channel.keyframes.get(key).map(|keyframe| keyframe.target_weight);
    let (before, own) = (key.checked_sub(1).and_then(at), channel.keyframes[key].target_weight);
    let share = match at(key + 1) {
        Some(after) if weight > own => ((after - weight) / (after - own)).max(0.0),
        _ => before.map_or(weight / own, |before| ((weight - before) / (own - before)).max(0.0)),
    };
    if share.abs() < 1e6 { share as f32 } else { 0.0 }
}

/// A mesh in the rest pose of one node.
pub struct Shape<'a> {
    mesh: &'a ufbx::Mesh,
    /// From the mesh into the model, through each joint. Empty without a skin.
    joints: Vec<Mat4>,
    weights: Vec<f32>,
}

impl<'a> Shape<'a> {
    pub fn new(
        mesh: &'a ufbx::Mesh,
        skin: Option<&Skin>,
        model_from_node: &[Affine3A],
        weights: &[f32],
    ) -> Self {
        let joints = skin
            .iter()
            .flat_map(|skin| &skin.joints)
            .map(|(node, joint_from_mesh)| (model_from_node[*node] * *joint_from_mesh).into());
        Self { mesh, joints: joints.collect(), weights: weights.to_vec() }
    }

    /// Adds the faces that have one material.
    pub fn add(
        &self,
        part: &ufbx::MeshPart,
        material: usize,
        moves: bool,
        builder: &mut Builder,
    ) -> Result<usize> {
        builder.triangles.spend(part.num_triangles)?;
        let (mut mesh, points) = self.corners(part)?;
        limits::MORPH_OFFSETS.check(self.weights.len() * points.len())?;
        for (index, point) in
            points.iter().enumerate().filter(|_| self.weights.iter().any(|weight| *weight != 0.0))
        {
            let moved: Vec3 =
                self.offsets(*point).zip(&self.weights).map(|(offset, weight)| offset * *weight).sum();
            mesh.vertices[index].position = (Vec3::from(mesh.vertices[index].position) + moved).into();
        }
        if !self.joints.is_empty() {
            bending::skin(&mut mesh, &points.iter().map(|point| self.blend(*point)).collect::<Vec<_>>());
        }
        mesh.positions().try_for_each(geometry::check_position)?;
        let corners: Vec<u32> = mesh.indices.iter().map(|index| points[*index as usize]).collect();
        let index = builder.add_mesh(mesh, material)?;
        if moves && !(self.joints.is_empty() && self.weights.is_empty()) {
            let complete = builder.mesh_mut(index);
            complete.deform = Some(self.deform(complete, &bending::origins(complete, &corners)));
        }
        Ok(index)
    }

    /// Also returns which of the file's points each vertex is on.
    fn corners(&self, part: &ufbx::MeshPart) -> Result<(Mesh, Vec<u32>)> {
        let (source, mut mesh, mut points, mut known) =
            (self.mesh, Mesh::default(), Vec::new(), FxHashMap::default());
        limits::FACE_CORNERS.check(source.max_face_triangles + 2)?;
        let mut corners = vec![0; 3 * source.max_face_triangles];
        for face in part
            .face_indices
            .iter()
            .map(|index| source.faces[*index as usize])
            .filter(|face| face.num_indices >= 3)
        {
            let count = 3 * ufbx::triangulate_face(&mut corners, source, face) as usize;
            for corner in corners[..count].iter().map(|corner| *corner as usize) {
                let (point, vertex) = (source.vertex_indices[corner], self.vertex(corner)?);
                let key = (point, bits(vertex.normal), vertex.uvs.map(bits), bits(vertex.color));
                mesh.indices.push(*known.entry(key).or_insert_with(|| {
                    mesh.vertices.push(vertex);
                    points.push(point);
                    points.len() as u32 - 1
                }));
            }
        }
        if mesh.indices.is_empty() {
            return Err(karst_core::Error::new("its faces cannot be made into triangles"));
        }
        Ok((mesh, points))
    }

    fn vertex(&self, corner: usize) -> Result<Vertex> {
        // An index past the end stands for a corner with no value.
        fn value<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
            values.get(*indices.get(corner)? as usize).copied()
        }
        let ufbx::Mesh {
            vertex_position: positions,
            vertex_normal: normals,
            vertex_color: colors,
            uv_sets,
            ..
        } = self.mesh;
        let mut vertex = geometry::bare_vertex(
            vector(value(&positions.values, &positions.indices, corner).unwrap_or_default())?.into(),
        );
        vertex.normal =
            value(&normals.values, &normals.indices, corner).map_or(Vec3::ZERO, plain_vector).into();
        for (own, set) in vertex.uvs.iter_mut().zip(uv_sets) {
            *own = value(&set.vertex_uv.values, &set.vertex_uv.indices, corner)
                .map_or(*own, |uv| [uv.x as f32, 1.0 - uv.y as f32]);
        }
        if let Some(color) = value(&colors.values, &colors.indices, corner) {
            let [red, green, blue] = [color.x, color.y, color.z]
                .map(|channel| karst_core::color::linear_from_srgb(channel as f32));
            vertex.color = [red, green, blue, color.w as f32];
        }
        Ok(vertex)
    }

    /// What each morph target adds to a point.
    fn offsets(&self, point: u32) -> impl Iterator<Item = Vec3> {
        targets(self.mesh).map(move |(channel, key)| {
            vector(ufbx::get_blend_shape_vertex_offset(&channel.keyframes[key].shape, point as usize))
                .unwrap_or_default()
        })
    }

    /// ufbx puts the strongest first.
    fn influences(&self, point: u32) -> ([u16; 4], [f32; 4]) {
        let skin = &self.mesh.skin_deformers[0];
        let own = skin
            .vertices
            .get(point as usize)
            .map_or(&[][..], |own| &(*skin.weights)[own.weight_begin as usize..][..own.num_weights as usize]);
        let (mut joints, mut weights) = ([self.joints.len() as u16 - 1; 4], Vec4::ZERO);
        for (index, influence) in own.iter().take(4).enumerate() {
            (joints[index], weights[index]) =
                (influence.cluster_index as u16, (influence.weight as f32).max(0.0));
        }
        let shares = weights / weights.element_sum();
        (joints, if shares.is_finite() { shares } else { Vec4::W }.into())
    }

    fn blend(&self, point: u32) -> Mat4 {
        let (joints, weights) = self.influences(point);
        joints.into_iter().zip(weights).map(|(joint, weight)| self.joints[usize::from(joint)] * weight).sum()
    }

    fn deform(&self, complete: &Mesh, points: &[u32]) -> Deform {
        let mut deform = Deform { targets: vec![Vec::new(); self.weights.len()], ..Deform::default() };
        for (vertex, point) in complete.vertices.iter().zip(points) {
            let is_skinned = !self.joints.is_empty();
            let (normal, tangent) = bending::unposed(
                vertex,
                if is_skinned { self.blend(*point) } else { Mat4::IDENTITY },
                Vec3::ZERO,
            );
            deform.unposed.push((plain_vector(self.mesh.vertices[*point as usize]), normal, tangent));
            deform.influences.extend(is_skinned.then(|| self.influences(*point)));
            deform
                .targets
                .iter_mut()
                .zip(self.offsets(*point))
                .for_each(|(target, offset)| target.push([offset, Vec3::ZERO]));
        }
        deform
    }
}
