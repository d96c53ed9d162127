//! Automatic exposure: measures the picture and follows it, all on the GPU.

use wgpu::{BindingResource, ShaderStages};

use super::Shared;
use crate::commands::Commands;
use crate::programs::Built;
use crate::{Gpu, setup};

/// The time in which the eye goes most of the way to a new brightness.
const ADAPTATION_S: f64 = 0.8;

pub struct Meter {
    pipeline: Built<(), wgpu::ComputePipeline>,
    layout: wgpu::BindGroupLayout,
    pace: wgpu::Buffer,
    last_time_s: Option<f64>,
}

impl Meter {
    pub fn new(gpu: &Gpu) -> Self {
        let written = setup::buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });
        let layout = setup::layout(
            gpu,
            "meter",
            &[written, setup::UNIFORM, setup::TEXTURE].map(|binding| (ShaderStages::COMPUTE, binding)),
        );
        let pace = setup::buffer(gpu, "meter", 16, wgpu::BufferUsages::UNIFORM);
        Self { pipeline: Built::default(), layout, pace, last_time_s: None }
    }

    /// The next measurement is followed at once.
    pub fn forget(&mut self) {
        self.last_time_s = None;
    }

    pub fn measure(
        &mut self,
        commands: &mut Commands,
        shared: &Shared,
        picture: &wgpu::TextureView,
        time_s: f64,
    ) {
        let elapsed_s =
            self.last_time_s.replace(time_s).map_or(f64::INFINITY, |last_s| (time_s - last_s).abs());
        // Where game time stands still, as in a paused game, the eye still adapts.
        let share = 1.0 - (-elapsed_s.max(1.0 / 240.0) / ADAPTATION_S).exp();
        commands.gpu.queue.write_buffer(&self.pace, 0, bytemuck::bytes_of(&(share as f32)));
        let resources = [
            shared.view.adaptation.as_entire_binding(),
            self.pace.as_entire_binding(),
            BindingResource::TextureView(picture),
        ];
        let build = || {
            setup::compute_pipeline(commands.gpu, "passes/exposure.wgsl", "measure", &[Some(&self.layout)])
        };
        let pipeline = self.pipeline.get(commands.gpu, (), build);
        let mut pass = commands.encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &setup::bind(commands.gpu, &self.layout, &resources), &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}
