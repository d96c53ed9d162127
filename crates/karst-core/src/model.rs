//! Meshes, and models made of them.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::Bounds;
use crate::baked::{Lightmap, LightmapPlace};
use crate::level::Attributes;
use crate::light::Light;
use crate::material::{Image, Material};
use crate::rig::{Deform, Rig};
use crate::view::Projection;

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Unit length.
    pub normal: [f32; 3],
    /// As in glTF: the bitangent is `cross(normal, xyz) * w` and points up the image.
    pub tangent: [f32; 4],
    pub uvs: [[f32; 2]; 2],
    /// Linear, with alpha; multiplies the material's base colour.
    pub color: [f32; 4],
}

impl Default for Vertex {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            normal: [0.0, 1.0, 0.0],
            tangent: [1.0, 0.0, 0.0, 1.0],
            uvs: [[0.0; 2]; 2],
            color: [1.0; 4],
        }
    }
}

/// Triangles, anticlockwise seen from the front. Never empty, and every number is finite.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Simpler versions over the same vertices, each with fewer triangles and a larger error.
    pub lods: Vec<MeshLod>,
    /// How it bends, if it does. `vertices` are then in the rest pose.
    pub deform: Option<Deform>,
    /// One for each vertex, if its material is baked.
    pub lightmap: Vec<LightmapPlace>,
    /// Otherwise the second UVs are a copy of the first.
    pub has_second_uvs: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MeshLod {
    pub indices: Vec<u32>,
    /// How far the surface strays from the full mesh, in the mesh's own units.
    pub error: f32,
}

impl Mesh {
    pub fn positions(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.vertices.iter().map(|vertex| Vec3::from(vertex.position))
    }

    pub fn attributes(&self) -> impl Iterator<Item = Attributes> + '_ {
        let places = self.lightmap.iter().copied().chain(std::iter::repeat(LightmapPlace::default()));
        self.vertices
            .iter()
            .zip(places)
            .map(|(vertex, place)| Attributes::of(vertex).with_lightmap_place(place))
    }

    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }
}

/// One mesh, placed once in a model. A transform that mirrors turns the winding round.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Part {
    pub mesh: usize,
    pub material: usize,
    pub model_from_mesh: Affine3A,
}

/// A camera stored in a model file. It looks along its own −Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ModelCamera {
    pub position: Vec3,
    pub rotation: Quat,
    pub projection: Projection,
}

/// A point or spot light stored in a model file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ModelLight {
    pub light: Light,
    pub position: Vec3,
    pub direction: Vec3,
}

/// A directional light stored in a model file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ModelSun {
    pub lux: Vec3,
    /// That in which its light travels.
    pub direction: Vec3,
}

/// The default scene of a model file, in its rest pose. Every index in it is in range.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Model {
    pub name: String,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    /// Models that share an image share its texture too.
    pub images: Vec<Arc<Image>>,
    pub lightmap: Option<Arc<Lightmap>>,
    pub parts: Vec<Part>,
    pub cameras: Vec<ModelCamera>,
    pub lights: Vec<ModelLight>,
    /// The brightest, if there are several.
    pub sun: Option<ModelSun>,
    /// If it has skins or clips.
    pub rig: Option<Arc<Rig>>,
}

impl Model {
    /// As drawn: each part counts.
    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| self.meshes[part.mesh].triangles()).sum()
    }

    /// The smallest box round every vertex of every part.
    pub fn bounds(&self) -> Bounds {
        let mut mesh_bounds = vec![None; self.meshes.len()];
        self.parts.iter().fold(Bounds::EMPTY, |all, part| {
            let (mesh, transform) = (&self.meshes[part.mesh], part.model_from_mesh);
            let axes = [transform.x_axis, transform.y_axis, transform.z_axis];
            let keeps_axes =
                axes.iter().all(|axis| axis.to_array().iter().filter(|c| **c != 0.0).count() <= 1);
            all.union(if keeps_axes {
                mesh_bounds[part.mesh]
                    .get_or_insert_with(|| Bounds::of(mesh.positions()))
                    .transformed(transform)
            } else {
                Bounds::of(mesh.positions().map(|point| transform.transform_point3(point)))
            })
        })
    }
}
