//! Every model's geometry, in one set of buffers, and the ways in which it can be drawn.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use karst_core::frame::ModelId;
use karst_core::level::Attributes;
use karst_core::model::{Mesh, Model, ModelLight, Vertex};
use karst_core::rig::Rig;
use karst_core::{Bounds, Result};
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::bending::{self, Bendable};
use super::materials::{Materials, ModelMaterials, Variant};
use crate::Gpu;
use crate::buffers::{GpuVec, Ranges};

/// What one multi-draw call has in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Batch {
    pub variant: Variant,
    /// A key of `Materials::groups`.
    pub group: u32,
}

/// One level of one mesh in one batch. All its visible instances make one indirect draw.
#[derive(Clone)]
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
    pub materials: ModelMaterials,
    /// What it has of each of `Models::room`.
    taken: [Range<u32>; 4],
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
    /// For vertices, indices, records and drawables.
    room: [Ranges; 4],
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
            room: Default::default(),
        }
    }

    pub fn add(&mut self, gpu: &Gpu, id: ModelId, model: &Model) -> Result<()> {
        let materials = self.materials.add(gpu, model)?;
        let mut loaded = GpuModel {
            lights: model.lights.clone(),
            rig: model.rig.clone(),
            materials,
            ..GpuModel::default()
        };
        let meshes = self.upload_meshes(gpu, &model.meshes, &mut loaded.taken)?;
        let (mut known, mut added) = (FxHashMap::default(), Vec::new());
        for part in &model.parts {
            let (mesh, material) = (&meshes[part.mesh], loaded.materials.loaded[part.material]);
            let mut drawables = |base_vertex: i32, bends: bool| {
                let batch = |mirrored| Batch {
                    variant: Variant { mirrored, bends, ..material.variant },
                    group: material.group,
                };
                *known.entry((base_vertex, batch(false))).or_insert_with(|| {
                    [false, true]
                        .map(|mirrored| add_drawables(&mut added, mesh, base_vertex, batch(mirrored)))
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
        let first = self.room[3].take(added.len() as u32);
        let bent = loaded.bendings.iter_mut().flatten().map(|(drawables, _)| drawables);
        loaded
            .parts
            .iter_mut()
            .map(|part| &mut part.drawables)
            .chain(bent)
            .flatten()
            .for_each(|drawable| *drawable += first);
        loaded.taken[3] = first..first + added.len() as u32;
        self.drawables.splice(first as usize..self.drawables.len().min(first as usize + added.len()), added);
        self.all.insert(id, loaded);
        Ok(())
    }

    pub fn remove(&mut self, id: ModelId) {
        if let Some(model) = self.all.remove(&id) {
            self.room.iter_mut().zip(model.taken).for_each(|(room, taken)| room.give_back(taken));
            self.materials.remove(model.materials);
        }
    }

    fn upload_meshes(
        &mut self,
        gpu: &Gpu,
        meshes: &[Mesh],
        taken: &mut [Range<u32>; 4],
    ) -> Result<Vec<GpuMesh>> {
        let counts: [fn(&Mesh) -> usize; 3] = [
            |mesh| mesh.vertices.len() * (1 + usize::from(mesh.deform.is_some())),
            |mesh| mesh.indices.len() + mesh.lods.iter().map(|lod| lod.indices.len()).sum::<usize>(),
            |mesh| {
                mesh.deform.as_ref().map_or(0, |deform| mesh.vertices.len() * (1 + 2 * deform.targets.len()))
            },
        ];
        for ((taken, room), count) in taken.iter_mut().zip(&mut self.room).zip(counts) {
            let count = meshes.iter().map(count).sum::<usize>() as u32;
            let first = room.take(count);
            *taken = first..first + count;
        }
        let [first_vertex, first_index, first_record] = [0, 1, 2].map(|list| taken[list].start as usize);
        let (mut positions, mut attributes, mut indices, mut records) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let meshes = meshes.iter().map(|mesh| {
            let base_vertex = (first_vertex + positions.len()) as i32;
            positions.extend(mesh.vertices.iter().map(|vertex| vertex.position));
            attributes.extend(mesh.attributes());
            let bending = mesh.deform.as_ref().map(|deform| {
                let base_vertex = (first_vertex + positions.len()) as i32;
                for (index, (vertex, (position, normal, tangent))) in
                    mesh.vertices.iter().zip(&deform.unposed).enumerate()
                {
                    let unposed =
                        Vertex { normal: normal.to_array(), tangent: tangent.to_array(), ..*vertex };
                    positions.push(position.to_array());
                    attributes.push(Attributes {
                        word: (first_record + records.len()) as u32,
                        ..Attributes::of(&unposed)
                    });
                    records.extend(bending::record(deform, index));
                }
                (base_vertex, Arc::new(Bendable::new(deform)))
            });
            let levels = [(&mesh.indices, 0.0)]
                .into_iter()
                .chain(mesh.lods.iter().map(|lod| (&lod.indices, lod.error)));
            let levels = levels.map(|(level, error)| {
                let first = (first_index + indices.len()) as u32;
                indices.extend_from_slice(
                    crate::preparing::reordered(gpu, level, mesh.vertices.len()).as_ref().unwrap_or(level),
                );
                (first..first + level.len() as u32, error)
            });
            let centre = Bounds::of(mesh.positions()).centre();
            let radius = mesh.positions().map(|point| point.distance(centre)).fold(0.0, f32::max);
            GpuMesh { base_vertex, levels: levels.collect(), centre, radius, bending }
        });
        let meshes = meshes.collect();
        self.records.write(gpu, first_record, &records)?;
        self.positions.write(gpu, first_vertex, &positions)?;
        self.attributes.write(gpu, first_vertex, &attributes)?;
        self.indices.write(gpu, first_index, &indices)?;
        Ok(meshes)
    }
}

fn add_drawables(drawables: &mut Vec<Drawable>, mesh: &GpuMesh, base_vertex: i32, batch: Batch) -> u32 {
    let first = drawables.len() as u32;
    drawables.extend(mesh.levels.iter().enumerate().map(|(level, (indices, _))| Drawable {
        batch,
        indices: indices.clone(),
        base_vertex,
        coarser_error: mesh.levels.get(level + 1).map_or(f32::INFINITY, |(_, error)| *error),
    }));
    first
}
