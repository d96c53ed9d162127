//! Every model's geometry, in one set of buffers, and the ways in which it can be drawn.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};
use karst_core::frame::ModelId;
use karst_core::model::{Mesh, Model, ModelLight, Vertex};
use karst_core::rig::Rig;
use karst_core::{Bounds, Result};
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::bending::{self, Bendable};
use super::materials::{Materials, Variant};
use crate::Gpu;
use crate::buffers::GpuVec;

/// All of a vertex but its position, which shadows read alone.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Attributes {
    normal: [i16; 4],
    tangent: [i8; 4],
    uvs: [[f32; 2]; 2],
    color: [u16; 4],
    /// Its place in `Models::records`, if it bends.
    record: u32,
}

/// What one multi-draw call has in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Batch {
    pub variant: Variant,
    /// An index into `Materials::groups`.
    pub group: u32,
}

/// One level of one mesh in one batch. All its visible instances make one indirect draw.
pub struct Drawable {
    pub batch: Batch,
    pub indices: Range<u32>,
    pub base_vertex: i32,
    /// That of the next drawable, if it is a coarser level of the same mesh; or else infinite.
    pub coarser_error: f32,
}

#[derive(Clone, Copy, Default)]
pub struct GpuPart {
    /// Round the mesh, in its own space: the centre and the radius.
    pub sphere: Vec4,
    pub material: u32,
    /// The finest level: as it is, and mirrored.
    pub drawables: [u32; 2],
}

/// Each list has an entry for each part. They are apart so that a pose reads no more memory than it needs.
#[derive(Default)]
pub struct GpuModel {
    pub parts: Vec<GpuPart>,
    pub models_from_meshes: Vec<Affine3A>,
    /// The drawables of its mesh before it is posed, if that bends. Empty without a rig.
    pub bendings: Vec<Option<([u32; 2], Arc<Bendable>)>>,
    pub lights: Vec<ModelLight>,
    pub rig: Option<Arc<Rig>>,
}

struct GpuMesh {
    base_vertex: i32,
    /// Finest first, each with its error.
    levels: Vec<(Range<u32>, f32)>,
    centre: Vec3,
    radius: f32,
    /// With the base vertex of its vertices before they are posed.
    bending: Option<(i32, Arc<Bendable>)>,
}

pub struct Models {
    pub records: GpuVec<[u32; 4]>,
    pub positions: GpuVec<[f32; 3]>,
    pub attributes: GpuVec<Attributes>,
    pub indices: GpuVec<u32>,
    pub materials: Materials,
    pub drawables: Vec<Drawable>,
    pub all: FxHashMap<ModelId, GpuModel>,
}

impl Models {
    pub fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        Self {
            records: GpuVec::new(gpu, "skins and morph targets", BufferUsages::STORAGE, 1 << 8),
            positions: GpuVec::new(gpu, "vertices", BufferUsages::VERTEX, 1 << 14),
            attributes: GpuVec::new(gpu, "vertices", BufferUsages::VERTEX, 1 << 14),
            indices: GpuVec::new(gpu, "triangles", BufferUsages::INDEX, 1 << 16),
            materials: Materials::new(gpu, anisotropy),
            drawables: Vec::new(),
            all: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, gpu: &Gpu, id: ModelId, model: &Model) -> Result<()> {
        let materials = self.materials.add(gpu, model)?;
        let meshes = self.upload_meshes(gpu, &model.meshes)?;
        let mut known = FxHashMap::default();
        let mut loaded =
            GpuModel { lights: model.lights.clone(), rig: model.rig.clone(), ..GpuModel::default() };
        for part in &model.parts {
            let (mesh, material) = (&meshes[part.mesh], materials[part.material]);
            let mut drawables = |base_vertex: i32, bends: bool| {
                let batch = |mirrored| Batch {
                    variant: Variant { mirrored, bends, ..material.variant },
                    group: material.group,
                };
                *known.entry((base_vertex, batch(false))).or_insert_with(|| {
                    [false, true].map(|mirrored| self.add_drawables(mesh, base_vertex, batch(mirrored)))
                })
            };
            let sphere = mesh.centre.extend(mesh.radius);
            loaded.parts.push(GpuPart {
                sphere,
                material: material.index,
                drawables: drawables(mesh.base_vertex, false),
            });
            loaded.models_from_meshes.push(part.model_from_mesh);
            let bending = mesh
                .bending
                .as_ref()
                .map(|(base_vertex, bendable)| (drawables(*base_vertex, true), Arc::clone(bendable)));
            loaded.bendings.extend(model.rig.is_some().then_some(bending));
        }
        self.all.insert(id, loaded);
        Ok(())
    }

    fn upload_meshes(&mut self, gpu: &Gpu, meshes: &[Mesh]) -> Result<Vec<GpuMesh>> {
        let (mut positions, mut attributes, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        let mut records = Vec::new();
        let meshes = meshes.iter().map(|mesh| {
            let base_vertex = (self.positions.len + positions.len()) as i32;
            positions.extend(mesh.vertices.iter().map(|vertex| vertex.position));
            attributes.extend(mesh.vertices.iter().map(packed));
            let bending = mesh.deform.as_ref().map(|deform| {
                let base_vertex = (self.positions.len + positions.len()) as i32;
                for (index, (vertex, (position, normal, tangent))) in
                    mesh.vertices.iter().zip(&deform.unposed).enumerate()
                {
                    let unposed =
                        Vertex { normal: normal.to_array(), tangent: tangent.to_array(), ..*vertex };
                    positions.push(position.to_array());
                    attributes.push(Attributes {
                        record: (self.records.len + records.len()) as u32,
                        ..packed(&unposed)
                    });
                    records.extend(bending::record(deform, index));
                }
                (base_vertex, Arc::new(Bendable::new(deform)))
            });
            let levels = [(&mesh.indices, 0.0)]
                .into_iter()
                .chain(mesh.lods.iter().map(|lod| (&lod.indices, lod.error)));
            let levels = levels.map(|(level, error)| {
                let first = (self.indices.len + indices.len()) as u32;
                indices.extend_from_slice(level);
                (first..first + level.len() as u32, error)
            });
            let centre = Bounds::of(mesh.positions()).centre();
            let radius = mesh.positions().map(|point| point.distance(centre)).fold(0.0, f32::max);
            GpuMesh { base_vertex, levels: levels.collect(), centre, radius, bending }
        });
        let meshes = meshes.collect();
        self.records.extend(gpu, &records)?;
        self.positions.extend(gpu, &positions)?;
        self.attributes.extend(gpu, &attributes)?;
        self.indices.extend(gpu, &indices)?;
        Ok(meshes)
    }

    fn add_drawables(&mut self, mesh: &GpuMesh, base_vertex: i32, batch: Batch) -> u32 {
        let first = self.drawables.len() as u32;
        self.drawables.extend(mesh.levels.iter().enumerate().map(|(level, (indices, _))| Drawable {
            batch,
            indices: indices.clone(),
            base_vertex,
            coarser_error: mesh.levels.get(level + 1).map_or(f32::INFINITY, |(_, error)| *error),
        }));
        first
    }
}

fn packed(vertex: &Vertex) -> Attributes {
    let [x, y, z] = vertex.normal;
    Attributes {
        normal: [x, y, z, 0.0].map(|value| (value * 32_767.0).round() as i16),
        tangent: vertex.tangent.map(|value| (value * 127.0).round() as i8),
        uvs: vertex.uvs,
        color: vertex.color.map(|value| (value * 65_535.0).round() as u16),
        record: 0,
    }
}
