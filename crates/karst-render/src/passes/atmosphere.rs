//! Works out the colour of the clear sky and the light that it gives, whenever they change.

use karst_core::frame::Sky;
use wgpu::{BindingResource, ShaderStages};

use super::{COVER_WGSL, Shared};
use crate::setup::{self, Pipeline, Start};
use crate::{Gpu, view};

pub struct Atmosphere {
    paint_sky: wgpu::RenderPipeline,
    gather_light: wgpu::ComputePipeline,
    gather_group: wgpu::BindGroup,
    shown: Option<Sky>,
}

impl Atmosphere {
    pub fn new(gpu: &Gpu, shared: &Shared) -> Self {
        let parts =
            [view::WGSL, COVER_WGSL, include_str!("../daylight.wgsl"), include_str!("atmosphere.wgsl")];
        let shader = setup::shader(gpu, "atmosphere", &parts);
        let view_layout = Some(&shared.view.layout);
        let written = setup::buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });
        let bindings =
            [written, setup::TEXTURE, setup::SAMPLER].map(|binding| (ShaderStages::COMPUTE, binding));
        let layout = setup::layout(gpu, "daylight", &bindings);
        let resources = [
            shared.lighting.daylight.as_entire_binding(),
            BindingResource::TextureView(&shared.lighting.sky_map),
            BindingResource::Sampler(&setup::sampler(gpu, wgpu::AddressMode::ClampToEdge)),
        ];
        let groups = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[view_layout, Some(&layout)],
            ..Default::default()
        };
        Self {
            paint_sky: Pipeline::new("sky", &shader, &[view_layout], setup::HDR_FORMAT).build(gpu),
            gather_light: gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("daylight"),
                layout: Some(&gpu.device.create_pipeline_layout(&groups)),
                module: &shader,
                entry_point: Some("gather_light"),
                compilation_options: Default::default(),
                cache: None,
            }),
            gather_group: setup::bind(gpu, &layout, &resources),
            shown: None,
        }
    }

    /// Returns the number of draw calls.
    pub fn update(&mut self, encoder: &mut wgpu::CommandEncoder, shared: &Shared, sky: Sky) -> u32 {
        if self.shown.replace(sky) == Some(sky) {
            return 0;
        }
        let mut pass =
            setup::begin_pass(encoder, "sky", Some(&shared.lighting.sky_map), None, Start::Cleared);
        pass.set_pipeline(&self.paint_sky);
        pass.set_bind_group(0, &shared.view.camera, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.gather_light);
        pass.set_bind_group(0, &shared.view.camera, &[]);
        pass.set_bind_group(1, &self.gather_group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        1
    }
}
