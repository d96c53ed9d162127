//! The pages that hold every 2D picture, multiplied by its alpha, with their smaller levels.

use glam::{UVec2, Vec4};
use karst_core::color::{linear_from_srgb, srgb_from_linear};
use karst_core::flat::{ATLAS_STEP, PAGE_TEXELS};
use karst_core::sheet::Frame;
use wgpu::{TextureFormat, TextureUsages};

use crate::{Gpu, setup, textures};

const LEVELS: u32 = ATLAS_STEP.ilog2() + 1;

pub struct Atlas {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// For each byte, what is mixed: its light if blending is linear, and else its share of 255.
    values: [f32; 256],
}

fn pages(gpu: &Gpu, count: u32, format: TextureFormat) -> wgpu::Texture {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
    // OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
    let count = (count..)
        .find(|own| gpu.adapter.get_info().backend != wgpu::Backend::Gl || (*own > 1 && own % 6 != 0));
    setup::texture(
        gpu,
        "sprites",
        [PAGE_TEXELS, PAGE_TEXELS, count.expect("it never ends")],
        LEVELS,
        format,
        usage,
    )
}

impl Atlas {
    pub fn new(gpu: &Gpu, is_linear: bool) -> Self {
        let texture =
            pages(gpu, 1, if is_linear { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm });
        let values = std::array::from_fn(|byte| {
            if is_linear { linear_from_srgb(byte as f32 / 255.0) } else { byte as f32 / 255.0 }
        });
        Self { view: setup::array_view(&texture), texture, values }
    }

    pub fn is_linear(&self) -> bool {
        self.texture.format().is_srgb()
    }

    /// Its last column and row are repeated up to the next step.
    pub fn put(&mut self, gpu: &Gpu, page: u32, corner: UVec2, frame: &Frame) {
        if page >= self.texture.depth_or_array_layers() {
            self.grow(gpu, page + 1);
        }
        let mut size = frame.size.map(|side| side.next_multiple_of(ATLAS_STEP));
        let texel = |index: u32| {
            let place = frame.corner + UVec2::new(index % size.x, index / size.x).min(frame.size - 1);
            let [red, green, blue, alpha] =
                frame.image.pixels[(place.y * frame.image.width + place.x) as usize].map(usize::from);
            Vec4::new(self.values[red], self.values[green], self.values[blue], 1.0) * (alpha as f32 / 255.0)
        };
        let (mut texels, is_linear): (Vec<Vec4>, _) =
            ((0..size.element_product()).map(texel).collect(), self.is_linear());
        for level in 0..LEVELS {
            let stored = |own: &Vec4| {
                if is_linear { own.truncate().map(srgb_from_linear).extend(own.w) } else { *own }
            };
            let bytes: Vec<[u8; 4]> = texels
                .iter()
                .map(|own| (stored(own) * 255.0 + 0.5).to_array().map(|channel| channel as u8))
                .collect();
            textures::write(
                gpu,
                &self.texture,
                level,
                [corner.x >> level, corner.y >> level, page],
                size.x,
                &bytes,
            );
            let (above, width) = (size.x as usize, (size.x / 2) as usize);
            size /= 2;
            let mean = |index: usize| {
                [0, 1, above, above + 1]
                    .map(|step| texels[2 * (index / width * above + index % width) + step])
                    .iter()
                    .sum::<Vec4>()
                    / 4.0
            };
            texels = (0..size.element_product() as usize).map(mean).collect();
        }
    }

    fn grow(&mut self, gpu: &Gpu, count: u32) {
        let (larger, mut encoder) = (
            pages(gpu, count, self.texture.format()),
            gpu.device.create_command_encoder(&Default::default()),
        );
        for mip_level in 0..LEVELS {
            let [from, to] = [&self.texture, &larger]
                .map(|own| wgpu::TexelCopyTextureInfo { mip_level, ..own.as_image_copy() });
            encoder.copy_texture_to_texture(
                from,
                to,
                self.texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2),
            );
        }
        gpu.queue.submit([encoder.finish()]);
        (self.view, self.texture) = (setup::array_view(&larger), larger);
    }
}
