//! The grids of layers of tiles, and the portraits of what is bent.

use glam::UVec2;
use karst_core::mixing::Level;
use rustc_hash::FxHashMap;
use wgpu::{AddressMode, BindingResource, TextureFormat, TextureUsages};

use crate::setup::{self, FRAGMENT};
use crate::{Gpu, textures};

pub static GRID_ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Sint32x2, 3 => Float32x4, 4 => Sint32x2, 5 => Uint32];
pub static BENT_ATTRIBUTES: [wgpu::VertexAttribute; 10] = wgpu::vertex_attr_array![
    0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Sint32x4,
    5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Uint32x2,
];

const USAGE: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

/// Number 0 of each is empty.
pub struct Planes {
    /// For a grid, and for a portrait.
    pub layouts: [wgpu::BindGroupLayout; 2],
    /// It goes round along X.
    sampler: wgpu::Sampler,
    grids: FxHashMap<u32, (wgpu::Texture, wgpu::BindGroup)>,
    portraits: FxHashMap<u32, wgpu::BindGroup>,
}

impl Planes {
    pub fn new(gpu: &Gpu) -> Self {
        let mut planes = Self {
            layouts: [
                &[(FRAGMENT, setup::WORDS)][..],
                &[(FRAGMENT, setup::TEXTURE), (FRAGMENT, setup::SAMPLER)],
            ]
            .map(|own| setup::layout(gpu, "2D planes", own)),
            sampler: gpu
                .device
                .create_sampler(&setup::smooth_sampler([AddressMode::Repeat, AddressMode::ClampToEdge], 1)),
            grids: FxHashMap::default(),
            portraits: FxHashMap::default(),
        };
        planes.set_grid(gpu, 0, UVec2::ONE);
        planes.set_portrait(gpu, 0, TextureFormat::Rgba8Unorm, &[(UVec2::ONE, vec![[0; 4]])]);
        planes
    }

    pub fn set_grid(&mut self, gpu: &Gpu, id: u32, size: UVec2) {
        if size == UVec2::ZERO {
            return drop(self.grids.remove(&id));
        }
        let texture = setup::texture(gpu, "tiles", [size.x, size.y, 1], 1, TextureFormat::R32Uint, USAGE);
        let group = setup::bind(
            gpu,
            &self.layouts[0],
            &[BindingResource::TextureView(&texture.create_view(&Default::default()))],
        );
        self.grids.insert(id, (texture, group));
    }

    pub fn set_cells(&self, gpu: &Gpu, id: u32, corner: UVec2, words: &[u32]) {
        if let Some((texture, _)) = self.grids.get(&id) {
            textures::write(gpu, texture, 0, [corner.x, corner.y, 0], words.len().isqrt() as u32, words);
        }
    }

    /// Levels that are too large for the GPU are left out.
    pub fn set_portrait(&mut self, gpu: &Gpu, id: u32, format: TextureFormat, levels: &[Level]) {
        let most = gpu.device.limits().max_texture_dimension_2d;
        let levels = &levels[levels.partition_point(|(size, _)| size.max_element() > most)..];
        let Some((size, _)) = levels.first() else { return drop(self.portraits.remove(&id)) };
        let texture =
            setup::texture(gpu, "portrait", [size.x, size.y, 1], levels.len() as u32, format, USAGE);
        (0..).zip(levels).for_each(|(level, (size, texels))| {
            textures::write(gpu, &texture, level, [0; 3], size.x, texels)
        });
        let view = texture.create_view(&Default::default());
        self.portraits.insert(
            id,
            setup::bind(
                gpu,
                &self.layouts[1],
                &[BindingResource::TextureView(&view), BindingResource::Sampler(&self.sampler)],
            ),
        );
    }

    pub fn grid(&self, id: u32) -> &wgpu::BindGroup {
        &self.grids[&id].1
    }

    pub fn portrait(&self, id: u32) -> &wgpu::BindGroup {
        &self.portraits[&id]
    }
}
