//! The terrain's chunks on the GPU: heights in a buffer, and shading in two atlases.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use karst_core::terrain::{CHUNK_CELLS, CHUNK_TEXELS, CHUNK_VERTICES, ChunkKey, ChunkMesh, TerrainView};
use karst_core::{Bounds, Error, Result};
use rustc_hash::FxHashMap;
use wgpu::{BufferUsages, TextureUsages};

use crate::buffers::{GpuVec, Ranges};
use crate::culling::{Overlap, Volume};
use crate::{Gpu, setup, textures};

/// Chunks along the side of an atlas page, as in `terrain.wgsl`.
const PAGE_SIDE: u32 = 16;
const PAGE_CHUNKS: u32 = PAGE_SIDE * PAGE_SIDE;
const FIRST_PAGES: u32 = 4;

/// A quarter of a chunk, as the vertex shader receives it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GpuPatch {
    /// The chunk's corner less the camera's whole metres, which is exact; a cell's size; its level's end.
    corner_cell_end: [f32; 4],
    slot_and_quarter: [u32; 2],
}

pub struct Ground {
    chunks: FxHashMap<ChunkKey, (u32, [[f32; 2]; 4])>,
    slots: Ranges,
    /// For each vertex: its height, its paint and its tint.
    pub heights: GpuVec<[u32; 3]>,
    /// Normals, then masks.
    pub atlases: [wgpu::Texture; 2],
    /// The patches of one view, nearest first, each with its box.
    candidates: Vec<(GpuPatch, Bounds)>,
    patches: Vec<GpuPatch>,
    pub gpu_patches: GpuVec<GpuPatch>,
}

impl Ground {
    pub fn new(gpu: &Gpu) -> Self {
        let heights = (FIRST_PAGES * PAGE_CHUNKS) as usize * CHUNK_VERTICES.pow(2);
        Self {
            chunks: FxHashMap::default(),
            slots: Ranges::default(),
            heights: GpuVec::new(gpu, "terrain chunks", BufferUsages::STORAGE, heights),
            atlases: [(); 2].map(|()| atlas(gpu, FIRST_PAGES)),
            candidates: Vec::new(),
            patches: Vec::new(),
            gpu_patches: GpuVec::new(gpu, "terrain patches", BufferUsages::VERTEX, 1 << 12),
        }
    }

    pub fn add(&mut self, gpu: &Gpu, key: ChunkKey, mesh: &ChunkMesh) -> Result<()> {
        self.remove(key);
        let slot = self.slots.take(1);
        self.chunks.insert(key, (slot, mesh.quarter_spans_m));
        let packed = |(height_m, [a, b, c, d, red, green, blue]): (&f32, [u8; 7])| {
            [height_m.to_bits(), u32::from_le_bytes([a, b, c, d]), u32::from_le_bytes([red, green, blue, 0])]
        };
        let vertices: Vec<[u32; 3]> =
            mesh.heights_m.iter().zip(mesh.coats.iter().copied()).map(packed).collect();
        self.heights.write(gpu, slot as usize * vertices.len(), &vertices)?;
        let page = slot / PAGE_CHUNKS;
        if page >= self.atlases[0].depth_or_array_layers() {
            self.grow(gpu, page + 2)?;
        }
        let side = CHUNK_TEXELS as u32;
        let corner = [slot % PAGE_SIDE * side, slot / PAGE_SIDE % PAGE_SIDE * side, page];
        for (atlas, texels) in self.atlases.iter().zip([&mesh.normals, &mesh.masks]) {
            textures::write(gpu, atlas, 0, corner, side, texels);
        }
        Ok(())
    }

    pub fn remove(&mut self, key: ChunkKey) {
        if let Some((slot, _)) = self.chunks.remove(&key) {
            self.slots.give_back(slot..slot + 1);
        }
    }

    pub fn begin_view(&mut self, terrain: &TerrainView, camera: DVec3) {
        self.patches.clear();
        self.candidates.clear();
        self.candidates.extend(terrain.patches.iter().map(|patch| {
            let (slot, spans_m) = self.chunks[&patch.chunk];
            let (corner, size_m) = (patch.chunk.corner(), patch.chunk.size_m());
            let [x, z] = (corner - camera.xz().floor()).as_vec2().into();
            let corner_cell_end =
                [x, z, size_m as f32 / CHUNK_CELLS as f32, terrain.lod_ends_m[usize::from(patch.chunk.lod)]];
            let quarter = DVec2::new((patch.quarter & 1).into(), (patch.quarter >> 1).into());
            let [min, max] = [0, 1].map(|side| {
                let place = corner + (quarter + side as f64) * size_m / 2.0;
                (DVec3::new(place.x, spans_m[usize::from(patch.quarter)][side].into(), place.y) - camera)
                    .as_vec3()
            });
            (
                GpuPatch { corner_cell_end, slot_and_quarter: [slot, patch.quarter.into()] },
                Bounds { min, max },
            )
        }));
        karst_mem::sort_by_key(&mut self.candidates, |(_, bounds)| {
            (bounds.centre() * Vec3::new(1.0, 0.0, 1.0)).length_squared().to_bits()
        });
    }

    /// The patches in `volume`, as a range of `gpu_patches`.
    pub fn cull(&mut self, volume: &Volume) -> std::ops::Range<u32> {
        let first = self.patches.len() as u32;
        let seen = self.candidates.iter().filter(|(_, bounds)| volume.overlap(*bounds) != Overlap::Outside);
        self.patches.extend(seen.map(|(patch, _)| *patch));
        first..self.patches.len() as u32
    }

    pub fn upload(&mut self, gpu: &Gpu) -> Result<()> {
        self.gpu_patches.replace(gpu, &self.patches)
    }

    fn grow(&mut self, gpu: &Gpu, pages: u32) -> Result<()> {
        if pages >= gpu.device.limits().max_texture_array_layers {
            return Err(
                Error::new("the GPU has no room for more terrain").remedy("lower `render.view_distance_m`")
            );
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for current in &mut self.atlases {
            let old = std::mem::replace(current, atlas(gpu, pages));
            encoder.copy_texture_to_texture(old.as_image_copy(), current.as_image_copy(), old.size());
        }
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

fn atlas(gpu: &Gpu, pages: u32) -> wgpu::Texture {
    let side = PAGE_SIDE * CHUNK_TEXELS as u32;
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
    let size = [side, side, textures::array_layers(gpu, pages)];
    setup::texture(gpu, "terrain shading", size, 1, wgpu::TextureFormat::Rgba8Snorm, usage)
}
