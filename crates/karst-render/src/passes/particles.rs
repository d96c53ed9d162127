//! Draws particles, farthest first.

use std::ops::Range;

use glam::{DVec3, Vec4};
use karst_core::Result;
use karst_core::frame::Particle;
use wgpu::TextureView;

use super::Shared;
use crate::Gpu;
use crate::buffers::GpuVec;
use crate::commands::{Commands, Start};
use crate::features::Features;
use crate::programs::Built;
use crate::setup::{self, Pipeline};
use crate::view::Layer;

pub struct Particles {
    layout: wgpu::BindGroupLayout,
    pipelines: Built<Features>,
    /// As in `particles.wgsl`.
    rows: Vec<[Vec4; 3]>,
    gpu_rows: GpuVec<[Vec4; 3]>,
}

impl Particles {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layout: setup::layout(gpu, "particles", &[(setup::FRAGMENT, setup::DEPTH)]),
            pipelines: Built::default(),
            rows: Vec::new(),
            gpu_rows: GpuVec::new(gpu, "particles", wgpu::BufferUsages::VERTEX, 1 << 8),
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, particles: &[Particle], camera: DVec3) -> Result<()> {
        self.rows.clear();
        self.rows.extend(particles.iter().map(|particle| {
            [
                (particle.position - camera).as_vec3().extend(particle.size_m),
                particle.streak.extend(particle.glow),
                particle.color,
            ]
        }));
        karst_mem::sort_by_key(&mut self.rows, |[offset, ..]| !offset.truncate().length_squared().to_bits());
        self.gpu_rows.replace(gpu, &self.rows)
    }

    /// How many are farther than this.
    pub fn beyond(&self, distance_m: f32) -> u32 {
        self.rows.partition_point(|[offset, ..]| offset.truncate().length() >= distance_m) as u32
    }

    /// It reads the depth rather than testing against it, to fade where a particle meets a surface.
    pub fn draw(
        &self,
        commands: &mut Commands,
        shared: &Shared,
        features: Features,
        depth: &TextureView,
        picture: &TextureView,
        range: Range<u32>,
    ) {
        if range.is_empty() {
            return;
        }
        let group = setup::bind(commands.gpu, &self.layout, &[wgpu::BindingResource::TextureView(depth)]);
        let pipeline =
            self.pipelines.get(commands.gpu, features, || self.build(commands.gpu, shared, features));
        commands.pass("particles", (&[picture], Start::Kept), None, |pass| {
            Layer::World.enter(pass, depth);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, shared.view.camera(), &[]);
            pass.set_bind_group(1, shared.lighting.group(), &[]);
            pass.set_bind_group(2, &group, &[]);
            pass.set_vertex_buffer(0, self.gpu_rows.buffer.slice(..));
            pass.draw(0..4, range);
            1
        });
    }

    fn build(&self, gpu: &Gpu, shared: &Shared, features: Features) -> wgpu::RenderPipeline {
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Pipeline {
            constants: &features.constants(),
            vertex: "vertex",
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<[Vec4; 3]>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
            })],
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            colors: vec![Some(wgpu::ColorTargetState { blend, ..setup::HDR_FORMAT.into() })],
            ..Pipeline::new(
                "particles",
                &gpu.shader("passes/particles.wgsl"),
                &shared.layouts(true, &self.layout),
            )
        }
        .build(gpu)
    }
}
