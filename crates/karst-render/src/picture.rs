//! An output that is not a window, and can be read back.

use karst_core::Result;
use karst_core::material::Image;
use wgpu::{TextureFormat, TextureUsages};

use crate::Gpu;

pub struct Picture {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Picture {
    pub const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

    /// `format` is the renderer's: 8 bits a channel, RGBA or BGRA.
    #[track_caller]
    pub fn new(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> Result<Self> {
        gpu.check_size(size)?;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let texture = crate::setup::texture(gpu, "picture", [size[0], size[1], 1], 1, format, usage);
        Ok(Self { view: texture.create_view(&Default::default()), texture })
    }

    pub fn size(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()]
    }

    /// Waits for the GPU.
    pub fn read(&self, gpu: &Gpu) -> Result<Image> {
        let [width, height] = self.size();
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::MAP_READ;
        let buffer = crate::setup::buffer(gpu, "picture", u64::from(row_bytes) * u64::from(height), usage);
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, self.texture.size());
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.finish()?;

        let bytes = buffer.get_mapped_range(..).map_err(|error| karst_core::Error::new(error.to_string()))?;
        let is_bgra = self.texture.format() == TextureFormat::Bgra8Unorm;
        let pixels = (bytes.chunks(row_bytes as usize).flat_map(|row| &row.as_chunks().0[..width as usize]))
            .map(|&[a, b, c, _]| if is_bgra { [c, b, a, 255] } else { [a, b, c, 255] })
            .collect();
        Ok(Image { name: "picture".to_owned(), width, height, pixels })
    }
}
