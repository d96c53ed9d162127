//! Draws particles, farthest first, in one call.

use std::cell::OnceCell;

use glam::{DVec3, Vec4};
use karst_core::Result;
use karst_core::frame::Particle;
use rustc_hash::FxHashMap;
use wgpu::TextureView;

use super::Shared;
use crate::buffers::GpuVec;
use crate::commands::{Commands, Start};
use crate::features::Features;
use crate::setup::{self, Pipeline};
use crate::{Gpu, lighting, view};

pub struct Particles {
    layout: wgpu::BindGroupLayout,
    shader: OnceCell<wgpu::ShaderModule>,
    pipelines: FxHashMap<Features, wgpu::RenderPipeline>,
    /// As in `particles.wgsl`.
    rows: Vec<[Vec4; 3]>,
    gpu_rows: GpuVec<[Vec4; 3]>,
}

impl Particles {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layout: setup::layout(gpu, "particles", &[(setup::FRAGMENT, setup::DEPTH)]),
            shader: OnceCell::new(),
            pipelines: FxHashMap::default(),
            rows: Vec::new(),
            gpu_rows: GpuVec::new(gpu, "particles", wgpu::BufferUsages::VERTEX, 1 << 8),
        }
    }

    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        shared: &Shared,
        features: Features,
        particles: &[Particle],
        camera: DVec3,
    ) -> Result<()> {
        self.rows.clear();
        self.rows.extend(particles.iter().map(|particle| {
            [
                (particle.position - camera).as_vec3().extend(particle.size_m),
                particle.streak.extend(particle.glow),
                particle.color,
            ]
        }));
        self.rows.sort_by_cached_key(|[offset, ..]| !offset.truncate().length_squared().to_bits());
        if !self.rows.is_empty() && !self.pipelines.contains_key(&features) {
            self.pipelines.insert(features, self.build(gpu, shared, features));
        }
        self.gpu_rows.replace(gpu, &self.rows)
    }

    /// It reads the depth rather than testing against it, to fade where a particle meets a surface.
    pub fn draw(
        &self,
        commands: &mut Commands,
        shared: &Shared,
        features: Features,
        depth: &TextureView,
        picture: &TextureView,
    ) {
        if self.rows.is_empty() {
            return;
        }
        let group = setup::bind(commands.gpu, &self.layout, &[wgpu::BindingResource::TextureView(depth)]);
        commands.pass("particles", (&[picture], Start::Kept), None, |pass| {
            pass.set_pipeline(&self.pipelines[&features]);
            pass.set_bind_group(0, shared.view.camera(), &[]);
            pass.set_bind_group(1, shared.lighting.group(), &[]);
            pass.set_bind_group(2, &group, &[]);
            pass.set_vertex_buffer(0, self.gpu_rows.buffer.slice(..));
            pass.draw(0..4, 0..self.rows.len() as u32);
            1
        });
    }

    fn build(&self, gpu: &Gpu, shared: &Shared, features: Features) -> wgpu::RenderPipeline {
        let shader = self.shader.get_or_init(|| {
            setup::shader(gpu, "particles", &[view::WGSL, lighting::WGSL, include_str!("particles.wgsl")])
        });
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
            ..Pipeline::new("particles", shader, &shared.layouts(true, &self.layout))
        }
        .build(gpu)
    }
}
