//! Draws models, in colour or into a shadow map.

use rustc_hash::FxHashMap;
use wgpu::util::DrawIndexedIndirectArgs;
use wgpu::{VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::{Purpose, Shared};
use crate::draw_lists::{DrawLists, Run, Visible};
use crate::scene::{Attributes, Models, Objects, Variant};
use crate::setup::{self, Pipeline};
use crate::{Gpu, lighting, view};

const BUFFERS: [Option<VertexBufferLayout>; 3] = [
    Some(VertexBufferLayout {
        array_stride: size_of::<Visible>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![0 => Uint32x2, 1 => Unorm16x2],
    }),
    Some(VertexBufferLayout {
        array_stride: 12,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![2 => Float32x3],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Attributes>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![3 => Snorm16x4, 4 => Snorm8x4, 5 => Float32x4, 6 => Unorm16x4],
    }),
];

pub struct Meshes {
    shader: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    /// The instances and materials, and the group that binds them.
    bound: Option<([wgpu::Buffer; 2], wgpu::BindGroup)>,
    pipelines: FxHashMap<(Purpose, Variant), wgpu::RenderPipeline>,
    draws_indirectly: bool,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [(setup::VERTEX, setup::STORAGE); 2];
        Self {
            shader: setup::shader(gpu, "meshes", &[view::WGSL, lighting::WGSL, include_str!("meshes.wgsl")]),
            layout: setup::layout(gpu, "instances and materials", &bindings),
            bound: None,
            pipelines: FxHashMap::default(),
            draws_indirectly: gpu.has(wgpu::Features::INDIRECT_FIRST_INSTANCE),
        }
    }

    /// Follows the scene's buffers as they grow.
    pub fn bind(&mut self, gpu: &Gpu, models: &Models, objects: &Objects) {
        let buffers = [&objects.instances.gpu.buffer, &models.materials.table.buffer];
        if self.bound.as_ref().is_none_or(|(old, _)| old.each_ref() != buffers) {
            let group = setup::bind(gpu, &self.layout, &buffers.map(wgpu::Buffer::as_entire_binding));
            self.bound = Some((buffers.map(Clone::clone), group));
        }
    }

    /// Builds the pipeline for a variant, unless there is one.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        shared: &Shared,
        models: &Models,
        purpose: Purpose,
        variant: Variant,
    ) {
        let variant = for_purpose(variant, purpose);
        self.pipelines.entry((purpose, variant)).or_insert_with(|| {
            let [view, lighting, scene] = shared.layouts(&self.layout);
            let groups =
                [view, lighting.filter(|_| purpose == Purpose::Color), scene, Some(&models.materials.layout)];
            let constants = [
                ("TEXTURES", variant.textures.into()),
                ("CUTS_OUT", variant.cuts_out.into()),
                ("BLENDS", variant.blends.into()),
                ("UNLIT", variant.unlit.into()),
                ("MIRRORED", variant.mirrored.into()),
            ];
            let mut pipeline = Pipeline {
                constants: &constants,
                vertex: "vertex",
                buffers: &BUFFERS,
                depth: Some(setup::depth_test(!variant.blends)),
                color: Some(wgpu::ColorTargetState {
                    blend: variant.blends.then_some(wgpu::BlendState::ALPHA_BLENDING),
                    ..setup::HDR_FORMAT.into()
                }),
                ..Pipeline::new("meshes", &self.shader, &groups, setup::HDR_FORMAT)
            };
            pipeline.primitive.front_face =
                if variant.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
            pipeline.primitive.cull_mode = (!variant.double_sided).then_some(wgpu::Face::Back);
            match (purpose, variant.cuts_out) {
                (Purpose::Color, _) => pipeline,
                (Purpose::Shadow, false) => {
                    Pipeline { buffers: &BUFFERS[..2], ..pipeline.into_shadow(gpu, None) }
                }
                (Purpose::Shadow, true) => Pipeline {
                    vertex: "cutout_shadow_vertex",
                    ..pipeline.into_shadow(gpu, Some("cutout_shadow"))
                },
            }
            .build(gpu)
        });
    }

    /// Returns the number of draw calls.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        purpose: Purpose,
        models: &Models,
        lists: &DrawLists,
        runs: &[Run],
    ) -> u32 {
        let Some((_, group)) = self.bound.as_ref().filter(|_| !runs.is_empty()) else { return 0 };
        pass.set_bind_group(2, group, &[]);
        pass.set_vertex_buffer(0, lists.gpu_visible.buffer.slice(..));
        pass.set_vertex_buffer(1, models.positions.buffer.slice(..));
        pass.set_vertex_buffer(2, models.attributes.buffer.slice(..));
        pass.set_index_buffer(models.indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        let mut calls = 0;
        for Run { batch, commands } in runs {
            pass.set_pipeline(&self.pipelines[&(purpose, for_purpose(batch.variant, purpose))]);
            pass.set_bind_group(3, &models.materials.groups[batch.group as usize], &[]);
            if self.draws_indirectly {
                let offset = u64::from(commands.start) * size_of::<DrawIndexedIndirectArgs>() as u64;
                pass.multi_draw_indexed_indirect(&lists.gpu_commands.buffer, offset, commands.len() as u32);
                calls += 1;
                continue;
            }
            for command in &lists.commands[commands.start as usize..commands.end as usize] {
                let (index, instance) = (command.first_index, command.first_instance);
                pass.draw_indexed(
                    index..index + command.index_count,
                    command.base_vertex,
                    instance..instance + command.instance_count,
                );
                calls += 1;
            }
        }
        calls
    }
}

/// A shadow needs only the outline, so most variants share one pipeline.
fn for_purpose(variant: Variant, purpose: Purpose) -> Variant {
    let cuts_out = variant.cuts_out || variant.blends;
    match purpose {
        Purpose::Color => variant,
        Purpose::Shadow => Variant {
            blends: false,
            cuts_out,
            unlit: false,
            textures: variant.textures & u8::from(cuts_out),
            ..variant
        },
    }
}
