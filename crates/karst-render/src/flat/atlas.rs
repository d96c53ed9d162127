//! The pages that hold every 2D picture, multiplied by its alpha, with their smaller levels.

use glam::UVec2;
use karst_core::flat::{ATLAS_STEP, PAGE_TEXELS};
use karst_core::mixing::Mixing;
use karst_core::sheet::Frame;
use wgpu::{TextureFormat, TextureUsages};

use crate::{Gpu, setup, textures};

const LEVELS: u32 = ATLAS_STEP.ilog2() + 1;

pub struct Atlas {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    mixing: Mixing,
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

        Self { view: setup::array_view(&texture), texture, mixing: Mixing::new(is_linear) }
    }

    pub fn is_linear(&self) -> bool {
        self.texture.format().is_srgb()
    }

    /// Its last column and row are repeated up to the next step.
    pub fn put(&mut self, gpu: &Gpu, page: u32, corner: UVec2, frame: &Frame) {
        if page >= self.texture.depth_or_array_layers() {
            self.grow(gpu, page + 1);
        }
        let size = frame.size.map(|side| side.next_multiple_of(ATLAS_STEP));
        let texel = |index: u32| {
            let place = frame.corner + UVec2::new(index % size.x, index / size.x).min(frame.size - 1);
            self.mixing.texel(frame.image.pixels[(place.y * frame.image.width + place.x) as usize])
        };
        for (level, (size, texels)) in
            (0..LEVELS).zip(self.mixing.levels(size, (0..size.element_product()).map(texel).collect()))
        {
            textures::write(
                gpu,
                &self.texture,
                level,
                [corner.x >> level, corner.y >> level, page],
                size.x,
                &texels,
            );
        }
    }

    pub fn format(&self) -> TextureFormat {
        self.texture.format()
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
