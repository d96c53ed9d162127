//! Draws models.

use karst_core::Result;
use karst_core::frame::ShaderId;
use karst_core::level::Attributes;
use karst_core::material::Baking;
use wgpu::util::DrawIndexedIndirectArgs;
use wgpu::{VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::place::{Placed, Placer};
use super::shaders::MeshShaders;
use super::{Purpose, Shared};
use crate::Gpu;
use crate::draw_lists::Run;
use crate::programs::Built;
use crate::scene::{Models, Objects, Variant};
use crate::setup::{self, Pipeline};

const BUFFERS: [Option<VertexBufferLayout>; 3] = [
    Some(VertexBufferLayout {
        array_stride: size_of::<Placed>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 7 => Float32x4, 8 => Uint32x4, 9 => Uint32x4],
    }),
    Some(VertexBufferLayout {
        array_stride: 12,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![2 => Float32x3],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Attributes>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![3 => Snorm16x4, 4 => Snorm8x4, 5 => Float32x4, 6 => Unorm16x4, 10 => Uint32],
    }),
];

const SLIM: Option<VertexBufferLayout> = Some(VertexBufferLayout {
    array_stride: 4,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![3 => Unorm10_10_10_2],
});

/// What some runs are drawn from.
pub struct Buffers<'a> {
    /// Positions, attributes and indices.
    pub geometry: [&'a wgpu::Buffer; 3],
    pub commands: &'a wgpu::Buffer,
    /// The same commands, for a GPU that cannot read its own.
    pub listed: &'a [DrawIndexedIndirectArgs],
}

pub struct Meshes {
    shaders: MeshShaders,
    layout: wgpu::BindGroupLayout,
    /// The materials, records and poses, and the group that binds them.
    bound: Option<([wgpu::Buffer; 3], wgpu::BindGroup)>,
    pub placer: Placer,
    pipelines: Built<(Purpose, Variant)>,
    gpu: Gpu,
    pub draws_indirectly: bool,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            shaders: MeshShaders::default(),
            layout: setup::layout(gpu, "materials", &[(setup::VERTEX, setup::STORAGE); 3]),
            placer: Placer::new(gpu),
            bound: None,
            pipelines: Built::default(),
            gpu: gpu.clone(),
            draws_indirectly: gpu.has(wgpu::Features::INDIRECT_FIRST_INSTANCE),
        }
    }

    pub fn set_shader(&mut self, id: ShaderId, source: &str) -> Result<()> {
        self.shaders.set(&self.gpu, id, source)?;
        self.pipelines.forget(|(_, variant)| variant.shader == Some(id));
        Ok(())
    }

    /// Follows the scene's buffers as they grow.
    pub fn bind(&mut self, gpu: &Gpu, models: &Models, objects: &Objects) {
        let buffers = [&models.materials.table.buffer, &models.records.buffer, &objects.poses.gpu.buffer];
        if self.bound.as_ref().is_none_or(|(old, _)| old.each_ref() != buffers) {
            self.bound = Some((
                buffers.map(Clone::clone),
                setup::bind(gpu, &self.layout, &buffers.map(wgpu::Buffer::as_entire_binding)),
            ));
        }
    }

    fn build(
        &self,
        shared: &Shared,
        models: &Models,
        purpose: Purpose,
        variant: Variant,
    ) -> wgpu::RenderPipeline {
        let groups =
            [&shared.layouts(purpose.is_lit(), &self.layout)[..], &[Some(&models.materials.layout)]].concat();
        let mut constants = purpose.constants();
        constants.extend([
            ("TEXTURES", variant.textures.into()),
            ("CUTS_OUT", variant.cuts_out.into()),
            ("BLENDS", variant.blends.into()),
            ("UNLIT", variant.unlit.into()),
            ("REPAINTS", variant.shader.is_some().into()),
            ("HEEDS_ALPHA", variant.heeds_alpha.into()),
            ("PARALLAX", variant.parallax.into()),
            ("PANORAMA", variant.panorama.into()),
            ("BAKED", variant.baking.is_some().into()),
            ("SUN_IS_BAKED", (variant.baking == Some(Baking::WithSun)).into()),
            ("WIRE", variant.wire.into()),
            ("BENDS", variant.bends.into()),
            ("MIRRORED", variant.mirrored.into()),
        ]);
        let slim = [BUFFERS[0].clone(), BUFFERS[1].clone(), SLIM];
        let shader = self.shaders.get(&self.gpu, variant.shader);
        let pipeline = Pipeline {
            constants: &constants,
            buffers: if variant.slim { &slim } else { &BUFFERS },
            ..Pipeline::new("meshes", &shader, &groups)
        };
        let mut pipeline = purpose.apply(&self.gpu, pipeline);
        pipeline.primitive.front_face =
            if variant.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
        pipeline.primitive.cull_mode = (!variant.double_sided).then_some(wgpu::Face::Back);
        if variant.wire {
            pipeline.primitive.topology = wgpu::PrimitiveTopology::LineList;
        }
        if variant.blends {
            let mut blend = wgpu::BlendState::ALPHA_BLENDING;
            if variant.adds {
                blend.color.dst_factor = wgpu::BlendFactor::One;
            }
            pipeline.colors.iter_mut().flatten().for_each(|color| color.blend = Some(blend));
        }
        match (purpose.needs_only_outline(), variant.cuts_out) {
            (true, true) if purpose == Purpose::Shadow && variant.shader.is_none() => {
                (pipeline.vertex, pipeline.fragment) = ("vertex", Some("cut_out_shadow"))
            }
            (true, true) => (pipeline.vertex, pipeline.fragment) = ("vertex", Some("cut_out")),
            (true, false) if variant.bends => pipeline.vertex = "plain_vertex",
            (true, false) => pipeline.buffers = &BUFFERS[..2],
            (false, _) if variant.textures == 0 && variant.shader.is_none() && variant.baking.is_none() => {
                pipeline.vertex = if variant.slim { "slim_vertex" } else { "plain_vertex" };
                pipeline.fragment =
                    Some(if purpose == Purpose::GBuffer { "plain_g_buffer" } else { "plain_fragment" });
            }
            (false, _) => {}
        }
        pipeline.build(&self.gpu)
    }

    /// Returns the number of draw calls.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        shared: &Shared,
        purpose: Purpose,
        models: &Models,
        Buffers { geometry: [positions, attributes, indices], commands: buffer, listed }: Buffers,
        runs: &[Run],
    ) -> u32 {
        let Some((_, group)) = self.bound.as_ref().filter(|_| !runs.is_empty()) else { return 0 };
        pass.set_bind_group(2, group, &[]);
        pass.set_vertex_buffer(0, self.placer.placed.buffer.slice(..));
        pass.set_vertex_buffer(1, positions.slice(..));
        pass.set_vertex_buffer(2, attributes.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        let mut calls = 0;
        for Run { batch, commands } in runs {
            let variant = for_purpose(batch.variant, purpose);
            pass.set_pipeline(
                &self
                    .pipelines
                    .get(&self.gpu, (purpose, variant), || self.build(shared, models, purpose, variant)),
            );
            pass.set_bind_group(3, &models.materials.groups[&batch.group], &[]);
            if self.draws_indirectly {
                let offset = u64::from(commands.start) * size_of::<DrawIndexedIndirectArgs>() as u64;
                pass.multi_draw_indexed_indirect(buffer, offset, commands.len() as u32);
                calls += 1;
                continue;
            }
            for command in &listed[commands.start as usize..commands.end as usize] {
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

/// Where only the outline matters, most variants share one pipeline.
fn for_purpose(variant: Variant, purpose: Purpose) -> Variant {
    let cuts_out = (variant.cuts_out || variant.blends) && purpose != Purpose::Overdraw;
    // The camera's own depth must be cut just where the lit picture is.
    let parallax = variant.parallax && cuts_out && purpose == Purpose::Depth;
    let outline = Variant {
        parallax,
        blends: false,
        cuts_out,
        unlit: false,
        adds: false,
        panorama: false,
        baking: None,
        slim: false,
        textures: variant.textures & (u8::from(cuts_out) | u8::from(parallax) << 2),
        shader: variant.shader.filter(|_| cuts_out),
        ..variant
    };
    if purpose.needs_only_outline() { outline } else { variant }
}
