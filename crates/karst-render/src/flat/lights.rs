//! Adds up a 2D frame's lights into one picture, which everything that is lit is multiplied by.

use karst_core::Result;
use karst_core::flat::{FlatFrame, FlatLight, SHADOW_RAYS};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use crate::buffers::GpuVec;
use crate::commands::{Commands, Start};
use crate::programs::Built;
use crate::setup::{self, FRAGMENT, HDR_FORMAT, Pipeline};
use crate::{Gpu, textures};

pub struct Lights {
    pipeline: Built<()>,
    layout: wgpu::BindGroupLayout,
    lights: GpuVec<FlatLight>,
    shadows: wgpu::Texture,
    pub map: wgpu::TextureView,
}

fn shadow_rows(gpu: &Gpu, rows: u32) -> wgpu::Texture {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    setup::texture(gpu, "2D shadows", [SHADOW_RAYS as u32, rows, 1], 1, wgpu::TextureFormat::R32Float, usage)
}

impl Lights {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            pipeline: Built::default(),
            layout: setup::layout(
                gpu,
                "2D lights",
                &[(setup::VERTEX, setup::UNIFORM), (FRAGMENT, setup::DEPTH)],
            ),
            lights: GpuVec::new(gpu, "2D lights", BufferUsages::VERTEX, 64),
            shadows: shadow_rows(gpu, 1),
            map: setup::target(gpu, "2D light", [1, 1], HDR_FORMAT),
        }
    }

    fn build(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        Pipeline {
            vertex: "vertex",
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<FlatLight>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
            })],
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            colors: vec![Some(wgpu::ColorTargetState { blend: Some(setup::ADDING), ..HDR_FORMAT.into() })],
            ..Pipeline::new("2D lights", &gpu.shader("flat/lights.wgsl"), &[Some(&self.layout)])
        }
        .build(gpu)
    }

    pub fn draw(
        &mut self,
        commands: &mut Commands,
        frame: &FlatFrame,
        (size, size_px): ([u32; 2], &wgpu::Buffer),
    ) -> Result<()> {
        let (gpu, rows) = (commands.gpu, (frame.shadows.len() / SHADOW_RAYS) as u32);
        if [self.map.texture().width(), self.map.texture().height()] != size {
            self.map = setup::target(gpu, "2D light", size, HDR_FORMAT);
        }
        if rows > self.shadows.height() {
            self.shadows = shadow_rows(gpu, rows.next_power_of_two());
        }
        (rows > 0)
            .then(|| textures::write(gpu, &self.shadows, 0, [0; 3], SHADOW_RAYS as u32, &frame.shadows));
        self.lights.replace(gpu, &frame.lights)?;
        let shadows = self.shadows.create_view(&Default::default());
        let group = setup::bind(
            gpu,
            &self.layout,
            &[size_px.as_entire_binding(), BindingResource::TextureView(&shadows)],
        );

        commands.pass("2D lights", (&[&self.map], Start::Filled(frame.ambient)), None, |pass| {
            pass.set_pipeline(&self.pipeline.get(gpu, (), || self.build(gpu)));
            pass.set_bind_group(0, &group, &[]);
            pass.set_vertex_buffer(0, self.lights.buffer.slice(..));
            let lit = frame.views.iter().filter(|view| !view.lights.is_empty());
            lit.map(|view| (super::confine(pass, view, size), pass.draw(0..4, view.lights.clone()))).count()
                as u32
        });
        Ok(())
    }
}
