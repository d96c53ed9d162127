//! The pages that hold every 2D picture, multiplied by its alpha, with their smaller levels.
//!
//! Only as much of a page is made as is used. Its sides are powers of two, so growing changes no sample.

use glam::{UVec2, UVec3};
use karst_core::flat::ATLAS_STEP;
use karst_core::mixing::Mixing;
use karst_core::sheet::Frame;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::{Gpu, setup, textures};

const LEVELS: u32 = ATLAS_STEP.ilog2() + 1;
const FIRST_TEXELS: u32 = 256;

pub struct Atlas {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// As in `flat.wgsl`.
    pub texel_size: wgpu::Buffer,
    mixing: Mixing,
}

/// `size` is a page's sides, and how many there are. It writes `texel_size` to match.
fn pages(gpu: &Gpu, size: UVec3, format: TextureFormat, texel_size: &wgpu::Buffer) -> wgpu::Texture {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
    gpu.queue.write_buffer(texel_size, 0, bytemuck::bytes_of(&[1.0 / size.x as f32, 1.0 / size.y as f32]));
    setup::texture(
        gpu,
        "sprites",
        [size.x, size.y, textures::array_layers(gpu, size.z)],
        LEVELS,
        format,
        usage,
    )
}

impl Atlas {
    pub fn new(gpu: &Gpu, is_linear: bool) -> Self {
        let format = if is_linear { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let texel_size = setup::buffer(gpu, "sprites' texel", 16, BufferUsages::UNIFORM);
        let texture = pages(gpu, UVec3::new(FIRST_TEXELS, FIRST_TEXELS, 1), format, &texel_size);
        Self { view: setup::array_view(&texture), texture, texel_size, mixing: Mixing::new(is_linear) }
    }

    pub fn is_linear(&self) -> bool {
        self.texture.format().is_srgb()
    }

    /// Its last column and row are repeated up to the next step.
    pub fn put(&mut self, gpu: &Gpu, page: u32, corner: UVec2, frame: &Frame) {
        let size = frame.size.map(|side| side.next_multiple_of(ATLAS_STEP));
        let room =
            UVec3::new(self.texture.width(), self.texture.height(), self.texture.depth_or_array_layers());
        let wanted = room.max((corner + size).extend(page + 1).map(u32::next_power_of_two));
        if wanted != room {
            self.grow(gpu, wanted);
        }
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

    fn grow(&mut self, gpu: &Gpu, size: UVec3) {
        let (larger, mut encoder) = (
            pages(gpu, size, self.texture.format(), &self.texel_size),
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
