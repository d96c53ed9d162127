//! Draws text and panels over the finished picture, so that they keep their authored colours.

use std::collections::BTreeMap;

use karst_core::Result;
use karst_core::ui::{AtlasUpdate, UiDrawList, UiVertex};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use crate::buffers::GpuVec;
use crate::commands::{Commands, Start};
use crate::programs::Built;
use crate::setup::{self, FRAGMENT, Pipeline};
use crate::{Gpu, textures};

pub struct Overlay {
    /// By whether pictures are enlarged as pixel art.
    pipeline: Built<bool>,
    output: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    size: wgpu::Buffer,
    atlases: BTreeMap<u32, (wgpu::Texture, wgpu::BindGroup)>,
    vertices: GpuVec<UiVertex>,
    indices: GpuVec<u32>,
}

impl Overlay {
    pub fn new(gpu: &Gpu, output: wgpu::TextureFormat) -> Self {
        let layout = setup::layout(
            gpu,
            "overlay",
            &[(setup::VERTEX, setup::UNIFORM), (FRAGMENT, setup::TEXTURE), (FRAGMENT, setup::SAMPLER)],
        );
        Self {
            pipeline: Built::default(),
            output,
            layout,
            size: setup::buffer(gpu, "overlay size", 16, BufferUsages::UNIFORM),
            atlases: BTreeMap::new(),
            vertices: GpuVec::new(gpu, "labels", BufferUsages::VERTEX, 1 << 12),
            indices: GpuVec::new(gpu, "labels", BufferUsages::INDEX, 1 << 13),
        }
    }

    fn build(&self, gpu: &Gpu, is_crisp: bool) -> wgpu::RenderPipeline {
        let shader = gpu.shader("passes/overlay.wgsl");
        Pipeline {
            constants: &[("IS_CRISP", f64::from(u8::from(is_crisp)))],
            vertex: "vertex",
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<UiVertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
            })],
            colors: vec![Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..self.output.into()
            })],
            ..Pipeline::new("overlay", &shader, &[Some(&self.layout)])
        }
        .build(gpu)
    }

    pub fn remove_atlas(&mut self, atlas: u32) {
        self.atlases.remove(&atlas);
    }

    pub fn update_atlas(&mut self, gpu: &Gpu, AtlasUpdate { atlas, corner, image }: &AtlasUpdate) {
        if corner.is_none() {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let texture = setup::texture(
                gpu,
                "glyphs",
                [image.width, image.height, 1],
                1,
                wgpu::TextureFormat::Rgba8Unorm,
                usage,
            );
            let resources = [
                self.size.as_entire_binding(),
                BindingResource::TextureView(&texture.create_view(&Default::default())),
                BindingResource::Sampler(&setup::sampler(gpu, wgpu::AddressMode::ClampToEdge)),
            ];
            self.atlases.insert(*atlas, (texture, setup::bind(gpu, &self.layout, &resources)));
        }
        if let Some((texture, _)) = self.atlases.get(atlas) {
            let [x, y] = corner.unwrap_or_default();
            textures::write(gpu, texture, 0, [x, y, 0], image.width, &image.pixels);
        }
    }

    pub fn draw(
        &mut self,
        commands: &mut Commands,
        ui: &UiDrawList,
        output: &wgpu::TextureView,
        [width, height]: [u32; 2],
        is_crisp: bool,
    ) -> Result<()> {
        let gpu = commands.gpu;
        if ui.draws.is_empty() {
            return Ok(());
        }
        self.vertices.replace(gpu, &ui.vertices)?;
        self.indices.replace(gpu, &ui.indices)?;
        gpu.queue.write_buffer(&self.size, 0, bytemuck::bytes_of(&[width as f32, height as f32]));

        commands.pass("overlay", (&[output], Start::Kept), None, |pass| {
            pass.set_pipeline(&self.pipeline.get(gpu, is_crisp, || self.build(gpu, is_crisp)));
            pass.set_vertex_buffer(0, self.vertices.buffer.slice(..));
            pass.set_index_buffer(self.indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
            for draw in &ui.draws {
                let [left, top, right, bottom] = draw.clip_px;
                let (right, bottom) = (right.min(width), bottom.min(height));
                if let Some((_, group)) =
                    self.atlases.get(&draw.atlas).filter(|_| left < right && top < bottom)
                {
                    pass.set_bind_group(0, group, &[]);
                    pass.set_scissor_rect(left, top, right - left, bottom - top);
                    pass.draw_indexed(draw.indices.clone(), 0, 0..1);
                }
            }
            ui.draws.len() as u32
        });
        Ok(())
    }
}
