//! The merged geometry of levels. Its pieces stay on the GPU, which decides for itself which to draw.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DAffine3, DVec3, UVec3, Vec3};
use karst_core::frame::{ObjectId, Placement};
use karst_core::level::{Soup, Span, Still, Zone};
use karst_core::{Bounds, Result};
use karst_mem::Scratch;
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs as Command;

use super::materials::LoadedMaterial;
use super::objects::Instance;
use super::{Batch, Objects, Variant};
use crate::Gpu;
use crate::buffers::filled;
use crate::culling::{Overlap, Volume};
use crate::draw_lists::Run;
use crate::lights::TexelArray;

/// Larger pieces would be culled too coarsely.
const PIECE_INDICES: u32 = 3 * 2_048;

/// Spans of one material and zone that follow each other, as in `occlusion.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Piece {
    min: Vec3,
    pub zone: u32,
    max: Vec3,
    area_m2: f32,
    first_index: u32,
    index_count: u32,
    material: u32,
    /// A bit for each view that saw it in the last frame. Only the GPU's copy has them.
    was_seen: u32,
}

/// Positions, attributes and indices.
pub type Geometry = [wgpu::Buffer; 3];

pub struct Level {
    pub id: ObjectId,
    pub materials: Vec<LoadedMaterial>,
    pub soups: [Option<Geometry>; 2],
    spans: Vec<Span>,
    pub zones: Vec<Zone>,
    bounds: Bounds,
    pub volume: Option<GpuVolume>,
    pub part_nodes: Vec<u32>,
    pub light_nodes: Vec<u32>,
    /// By batch, then material, then zone.
    pub pieces: Vec<Piece>,
    /// Each with its soup; a command is a piece.
    pub runs: Vec<(usize, Run)>,
    /// Counts the times that `pieces` has been made.
    pub edition: u64,
    omitted: Vec<u32>,
    placement: Option<Placement>,
    pub instance: u32,
    /// In the present view: its transform from the camera, and the entry of its first material among the visible instances.
    pub offset_from_level: Affine3A,
    pub first_visible: u32,
    /// For each zone, whether anything of it was drawn, as last heard.
    pub drawn: Vec<bool>,
}

pub struct GpuVolume {
    pub texels: TexelArray,
    pub level_from_cells: Affine3A,
    pub counts: UVec3,
}

impl Level {
    pub fn new(
        gpu: &Gpu,
        id: ObjectId,
        still: &Still,
        materials: Vec<LoadedMaterial>,
        instance: u32,
    ) -> Result<Self> {
        let geometry = |soup: &Soup| -> Result<Geometry> {
            let attributes = if soup.normals.is_empty() {
                bytemuck::cast_slice(&soup.attributes)
            } else {
                bytemuck::cast_slice(&soup.normals)
            };
            Ok([
                filled(gpu, "levels' vertices", BufferUsages::VERTEX, bytemuck::cast_slice(&soup.positions))?,
                filled(gpu, "levels' vertices", BufferUsages::VERTEX, attributes)?,
                filled(gpu, "levels' triangles", BufferUsages::INDEX, bytemuck::cast_slice(&soup.indices))?,
            ])
        };
        let [slim, full] =
            still.soups.each_ref().map(|soup| (!soup.indices.is_empty()).then(|| geometry(soup)).transpose());
        let volume = still.volume.as_ref().map(|volume| {
            let mut texels = TexelArray::new(gpu, wgpu::TextureFormat::Rgba32Uint, 1);
            let level_from_cells =
                Affine3A::from_translation(volume.corner) * Affine3A::from_scale(volume.cell_m);
            texels.replace(gpu, &mut volume.probes.as_flattened().to_vec()).map(|()| GpuVolume {
                texels,
                level_from_cells,
                counts: volume.counts,
            })
        });
        Ok(Self {
            id,
            materials,
            soups: [slim?, full?],
            spans: still.spans.clone(),
            zones: still.zones.clone(),
            bounds: still.zones.iter().fold(Bounds::EMPTY, |all, zone| all.union(zone.bounds)),
            volume: volume.transpose()?,
            part_nodes: still.part_nodes.clone(),
            light_nodes: still.light_nodes.clone(),
            pieces: Vec::new(),
            runs: Vec::new(),
            edition: 0,
            omitted: Vec::new(),
            placement: None,
            instance,
            offset_from_level: Affine3A::IDENTITY,
            first_visible: 0,
            drawn: vec![false; still.zones.len()],
        })
    }

    pub fn omit(&mut self, nodes: Vec<u32>) {
        (self.omitted, self.placement) = (nodes, None);
    }

    /// The centre and radius of a sphere round it.
    pub fn sphere(&self, objects: &Objects) -> Option<(DVec3, f64)> {
        let placement = objects.placement(self.id).filter(|_| !self.bounds.is_empty())?;
        let centre = placement.world_from_model().transform_point3(self.bounds.centre().as_dvec3());
        Some((centre, f64::from((self.bounds.size() * placement.scale).length()) / 2.0))
    }

    pub fn begin_view(&mut self, objects: &mut Objects, camera: DVec3, merges: bool) {
        let placement = objects.placement(self.id).expect("a level goes with its object");
        let is_mirrored = |placement: Placement| placement.scale.element_product() < 0.0;
        if self.placement.is_none_or(|old| is_mirrored(old) != is_mirrored(placement)) {
            self.make_pieces(merges, is_mirrored(placement));
        }
        if self.placement.replace(placement) != Some(placement) {
            objects.instances.write(self.instance, 1)[0] = Instance::at(&placement);
        }
        self.offset_from_level =
            (DAffine3::from_translation(-camera) * placement.world_from_model()).as_affine3a();
    }

    fn make_pieces(&mut self, merges: bool, mirrored: bool) {
        let batch = |span: &Span| {
            let material = self.materials[span.material as usize];
            Batch {
                variant: Variant { mirrored, slim: span.soup == Soup::SLIM, ..material.variant },
                group: material.group,
            }
        };
        let mut by_material: Vec<&[Span]> = self.spans.chunk_by(|a, b| a.material == b.material).collect();
        by_material.sort_by_key(|same| batch(&same[0]));
        (self.pieces, self.runs, self.edition) = (Vec::new(), Vec::new(), self.edition + 1);
        for span in
            by_material.into_iter().flatten().filter(|span| self.omitted.binary_search(&span.node).is_err())
        {
            let (count, Bounds { min, max }, next) =
                (span.indices.len() as u32, span.bounds, self.pieces.len() as u32);
            let follows = |piece: &&mut Piece| {
                (piece.material, piece.zone, piece.first_index + piece.index_count)
                    == (span.material, span.zone, span.indices.start)
                    && piece.index_count + count <= PIECE_INDICES
            };
            if let Some(piece) = self.pieces.last_mut().filter(follows).filter(|_| merges) {
                (piece.min, piece.max) = (piece.min.min(min), piece.max.max(max));
                (piece.index_count, piece.area_m2) =
                    (piece.index_count + count, piece.area_m2 + span.area_m2);
                continue;
            }
            let Span { zone, material, area_m2, .. } = *span;
            self.pieces.push(Piece {
                min,
                zone,
                max,
                area_m2,
                first_index: span.indices.start,
                index_count: count,
                material,
                was_seen: 0,
            });
            match self.runs.last_mut() {
                Some((_, run)) if run.batch == batch(span) => run.commands.end += 1,
                _ => self.runs.push((span.soup, Run { batch: batch(span), commands: next..next + 1 })),
            }
        }
    }

    /// From the camera.
    pub fn placed_bounds(&self) -> Bounds {
        self.bounds.transformed(self.offset_from_level)
    }

    pub fn touches(&self, volume: &Volume) -> bool {
        !self.bounds.is_empty() && volume.overlap(self.placed_bounds()) != Overlap::Outside
    }

    /// For each zone.
    pub fn zones_in(&self, volume: &Volume) -> Scratch<bool> {
        let mut seen = Scratch::<bool>::new();
        for Zone { parent, bounds, .. } in &self.zones {
            let may_be = parent.is_none_or(|parent| seen[parent as usize]);
            seen.push(
                may_be && volume.overlap(bounds.transformed(self.offset_from_level)) != Overlap::Outside,
            );
        }
        seen
    }

    /// Adds a command for each of some pieces that is in a zone that is seen. With `joins`, neighbours share one.
    pub fn list(&self, pieces: Range<u32>, zones: &[bool], joins: bool, commands: &mut Vec<Command>) {
        let first = commands.len();
        for piece in self.pieces[pieces.start as usize..pieces.end as usize]
            .iter()
            .filter(|piece| zones[piece.zone as usize])
        {
            let (Piece { first_index, index_count, .. }, first_instance) =
                (*piece, self.first_visible + piece.material);
            match commands[first..].last_mut() {
                Some(last)
                    if joins
                        && (last.first_instance, last.first_index + last.index_count)
                            == (first_instance, first_index) =>
                {
                    last.index_count += index_count
                }
                _ => commands.push(Command {
                    index_count,
                    instance_count: 1,
                    first_index,
                    base_vertex: 0,
                    first_instance,
                }),
            }
        }
    }

    pub fn rooms_drawn(&self) -> u32 {
        self.zones
            .iter()
            .zip(&self.drawn)
            .filter(|(zone, is_drawn)| **is_drawn && !zone.hull.is_empty())
            .count() as u32
    }
}
