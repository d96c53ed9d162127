//! Works out the colour of the clear sky and the light that it gives, whenever they change.

use karst_core::frame::Sky;
use wgpu::{BindingResource, ShaderStages};

use super::Shared;
use crate::Gpu;
use crate::commands::{Commands, Start};
use crate::programs::Built;
use crate::setup::{self, Pipeline};

#[derive(Default)]
pub struct Atmosphere {
    painter: Built<(), Painter>,
    shown: Option<Sky>,
}

#[derive(Clone)]
struct Painter {
    paint_sky: wgpu::RenderPipeline,
    gather_light: wgpu::ComputePipeline,
    gather_group: wgpu::BindGroup,
}

impl Painter {
    fn new(gpu: &Gpu, shared: &Shared) -> Self {
        const FILE: &str = "passes/atmosphere.wgsl";
        let view_layout = Some(&shared.view.layout);
        let written = setup::buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });
        let bindings =
            [written, setup::TEXTURE, setup::SAMPLER].map(|binding| (ShaderStages::COMPUTE, binding));
        let layout = setup::layout(gpu, "daylight", &bindings);
        let resources = [
            shared.lighting.daylight.as_entire_binding(),
            BindingResource::TextureView(&shared.lighting.sky_map),
            BindingResource::Sampler(&shared.lighting.clamping),
        ];
        let colors = vec![Some(setup::HDR_FORMAT.into())];
        Self {
            paint_sky: Pipeline { colors, ..Pipeline::new("sky", &gpu.shader(FILE), &[view_layout]) }
                .build(gpu),
            gather_light: setup::compute_pipeline(gpu, FILE, "gather_light", &[view_layout, Some(&layout)]),
            gather_group: setup::bind(gpu, &layout, &resources),
        }
    }
}

impl Atmosphere {
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn update(&mut self, commands: &mut Commands, shared: &Shared, sky: Sky) {
        if self.shown.replace(sky) == Some(sky) {
            return;
        }
        if let Some(plain) = sky.plain {
            let daylight = [plain.sun_lux, plain.ambient_nits].map(|light| light.extend(0.0));
            return commands.gpu.queue.write_buffer(
                &shared.lighting.daylight,
                0,
                bytemuck::bytes_of(&daylight),
            );
        }
        let painter = self.painter.get(commands.gpu, (), || Painter::new(commands.gpu, shared));
        commands.pass("sky", (&[&shared.lighting.sky_map], Start::Cleared), None, |pass| {
            pass.set_pipeline(&painter.paint_sky);
            pass.set_bind_group(0, shared.view.camera(), &[]);
            pass.draw(0..3, 0..1);
            1
        });
        let mut pass = commands.encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&painter.gather_light);
        pass.set_bind_group(0, shared.view.camera(), &[]);
        pass.set_bind_group(1, &painter.gather_group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}
