//! What an export can work out ahead of drawing, and the use of it.

use karst_core::material::Image;
use karst_core::model::Model;
use wgpu::{Features, TextureFormat, TextureUsages};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::textures::{self, Encoding};
use crate::{Gpu, setup};

/// A smaller texture is often a palette, whose colours must stay exact, and would save little.
const LEAST_SIDE: u32 = 128;
const BLOCK_SIDE: u32 = 4;
const BLOCK_BYTES: u32 = 16;

/// An image, as a material uses it.
pub struct Compressible<'a>(&'a Image, Encoding);

impl Compressible<'_> {
    pub fn key(&self) -> u128 {
        let Self(image, encoding) = self;
        let kind = match encoding {
            Encoding::Cutout(cutoff) => u64::from(*cutoff),
            Encoding::Srgb => 256,
            Encoding::Linear => 257,
        };
        xxh3_128_with_seed(image.pixels.as_flattened(), kind << 32 | u64::from(image.width))
    }

    /// Gives each mipmap's width and texels, largest first.
    pub fn for_each_level(&self, mut take: impl FnMut(u32, &[[u8; 4]])) {
        textures::for_each_level(self.0, self.1, |_, width, texels| take(width, texels));
    }
}

fn suits_blocks(image: &Image) -> bool {
    [image.width, image.height].iter().all(|side| side.is_multiple_of(BLOCK_SIDE) && *side >= LEAST_SIDE)
}

pub fn compressible(model: &Model) -> impl Iterator<Item = Compressible<'_>> {
    let used = model.materials.iter().flat_map(crate::scene::slots).flatten();
    used.filter(|(texture, _)| !texture.sampler.pixelated)
        .map(|(texture, encoding)| Compressible(&model.images[texture.image], encoding))
        .filter(|own| suits_blocks(own.0))
}

pub fn triangles_key(indices: &[u32]) -> u128 {
    xxh3_128_with_seed(bytemuck::cast_slice(indices), u64::MAX)
}

pub(crate) fn reordered(gpu: &Gpu, indices: &[u32], vertices: usize) -> Option<Vec<u32>> {
    let found = gpu.prepared.get()?.triangles(triangles_key(indices), indices.len());
    found.filter(|all| all.iter().all(|index| (*index as usize) < vertices))
}

/// `None` unless all have been prepared, and the GPU can take them.
pub(crate) fn upload(gpu: &Gpu, images: &[&Image], layers: u32, encoding: Encoding) -> Option<wgpu::Texture> {
    let first @ Image { name, width, height, .. } = images[0];
    let fits = *width.max(height) <= gpu.device.limits().max_texture_dimension_2d && suits_blocks(first);
    let prepared = gpu.prepared.get().filter(|_| fits && gpu.has(Features::TEXTURE_COMPRESSION_BC))?;
    let levels = width.max(height).ilog2() + 1;
    let grid = |level: u32| [width, height].map(|side| (side >> level).max(1).div_ceil(BLOCK_SIDE));
    let bytes = |level| (grid(level)[0] * grid(level)[1] * BLOCK_BYTES) as usize;
    let total: usize = (0..levels).map(bytes).sum();
    let blocks = |image: &&Image| {
        prepared.blocks(Compressible(image, encoding).key()).filter(|own| own.len() == total)
    };
    let all: Vec<Vec<u8>> = images.iter().map(blocks).collect::<Option<_>>()?;

    let format = if encoding == Encoding::Linear {
        TextureFormat::Bc7RgbaUnorm
    } else {
        TextureFormat::Bc7RgbaUnormSrgb
    };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let texture = setup::texture(gpu, name, [*width, *height, layers], levels, format, usage);
    for (blocks, z) in all.iter().zip(0..) {
        let mut rest = &blocks[..];
        for mip_level in 0..levels {
            let [across, down] = grid(mip_level);
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x: 0, y: 0, z },
                    ..texture.as_image_copy()
                },
                rest.split_off(..bytes(mip_level))?,
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(across * BLOCK_BYTES),
                    rows_per_image: None,
                },
                wgpu::Extent3d {
                    width: across * BLOCK_SIDE,
                    height: down * BLOCK_SIDE,
                    depth_or_array_layers: 1,
                },
            );
        }
    }
    Some(texture)
}
