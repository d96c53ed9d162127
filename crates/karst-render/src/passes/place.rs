//! Turns the lists of visible instances into vertex attributes, so that no vertex reads storage.

use karst_core::Result;
use wgpu::{BufferUsages, ShaderStages};

use super::Shared;
use crate::buffers::GpuVec;
use crate::commands::Commands;
use crate::draw_lists::DrawLists;
use crate::programs::Built;
use crate::scene::{Models, Objects};
use crate::{Gpu, setup};

/// As in `place.wgsl`.
pub type Placed = [[u32; 4]; 5];
pub const WORKGROUP: usize = 64;

pub struct Placer {
    pipeline: Built<(), wgpu::ComputePipeline>,
    layout: wgpu::BindGroupLayout,
    pub placed: GpuVec<Placed>,
    bound: Option<([wgpu::Buffer; 4], wgpu::BindGroup)>,
}

impl Placer {
    pub fn new(gpu: &Gpu) -> Self {
        let written = setup::buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });
        let bindings = [setup::STORAGE, setup::STORAGE, setup::STORAGE, written]
            .map(|binding| (ShaderStages::COMPUTE, binding));
        let layout = setup::layout(gpu, "place", &bindings);
        Self {
            pipeline: Built::default(),
            placed: GpuVec::new(
                gpu,
                "visible instances",
                BufferUsages::STORAGE | BufferUsages::VERTEX,
                1 << 12,
            ),
            layout,
            bound: None,
        }
    }

    pub fn run(
        &mut self,
        commands: &mut Commands,
        shared: &Shared,
        models: &Models,
        objects: &Objects,
        lists: &DrawLists,
    ) -> Result<()> {
        let (gpu, count) = (commands.gpu, lists.gpu_visible.len);
        if count == 0 {
            return Ok(());
        }
        self.placed.len = 0;
        self.placed.write(gpu, count, &[])?;
        let buffers = [
            &objects.instances.gpu.buffer,
            &models.materials.table.buffer,
            &lists.gpu_visible.buffer,
            &self.placed.buffer,
        ];
        self.bound.take_if(|(old, _)| old.each_ref() != buffers);
        let (_, group) = self.bound.get_or_insert_with(|| {
            (
                buffers.map(Clone::clone),
                setup::bind(gpu, &self.layout, &buffers.map(wgpu::Buffer::as_entire_binding)),
            )
        });
        let groups = [Some(&shared.view.layout), Some(&self.layout)];
        let mut pass = commands.encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(
            &self
                .pipeline
                .get(gpu, (), || setup::compute_pipeline(gpu, "passes/place.wgsl", "place", &groups)),
        );
        pass.set_bind_group(0, shared.view.camera(), &[]);
        pass.set_bind_group(1, &*group, &[]);
        pass.dispatch_workgroups((count / WORKGROUP) as u32, 1, 1);
        Ok(())
    }
}
