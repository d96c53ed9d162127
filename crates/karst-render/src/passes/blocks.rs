//! Draws blocks: one call each for the opaque, the cut out and the blended.

use glam::IVec3;
use karst_core::Result;
use karst_core::blocks::{BlockLooks, FaceLook, LIT_CHUNKS};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use super::{Purpose, Shared};
use crate::cubes::{Cubes, MOST_QUADS, SeenCubes};
use crate::programs::Built;
use crate::setup::{self, FRAGMENT, Pipeline, VERTEX};
use crate::textures::{self, Encoding};
use crate::{Gpu, buffers};

/// Images up to this size are pixel art.
const LARGEST_PIXELATED: u32 = 64;
/// As in `block_light.wgsl`: the light of a chunk is a square of texels, in a slot that follows from its place.
const SLOTS: i32 = 2 * LIT_CHUNKS + 1;
const SLOT_TEXELS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coat {
    Opaque,
    Cutout,
    Blended,
}

pub struct Blocks {
    gpu: Gpu,
    is_direct3d: bool,
    pub cubes: Cubes,
    /// The light that falls on entities.
    pub light: wgpu::TextureView,
    pipelines: Built<(Purpose, Coat)>,
    indices: wgpu::Buffer,
    layout: wgpu::BindGroupLayout,
    looks: Looks,
    /// The quads, and the group that binds them.
    bound: Option<(wgpu::Buffer, wgpu::BindGroup)>,
}

struct Looks {
    faces: wgpu::Buffer,
    images: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl Looks {
    fn new(gpu: &Gpu, looks: &BlockLooks, anisotropy: u16) -> Result<Self> {
        let word =
            |values: glam::Vec4| u32::from_le_bytes(values.to_array().map(|own| (own * 255.0).round() as u8));
        let packed = |own: &FaceLook| {
            let finish = glam::Vec4::new(own.roughness, own.shine, own.is_liquid.into(), 0.0);
            [own.image, word(own.color.powf(0.5).extend(own.opacity)), word(finish), 0]
        };
        let faces: Vec<[u32; 4]> = looks.faces.as_flattened().iter().map(packed).collect();
        let smooth = setup::smooth_sampler([wgpu::AddressMode::Repeat; 2], anisotropy);
        let square =
            wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Nearest, anisotropy_clamp: 1, ..smooth };
        Ok(Self {
            faces: buffers::filled(
                gpu,
                "kinds of block",
                BufferUsages::STORAGE,
                bytemuck::cast_slice(&faces),
            )?,
            images: textures::upload_array(
                gpu,
                &looks.images.iter().collect::<Vec<_>>(),
                Encoding::Cutout(128),
            ),
            sampler: gpu.device.create_sampler(if looks.images[0].width <= LARGEST_PIXELATED {
                &square
            } else {
                &smooth
            }),
        })
    }
}

impl Blocks {
    pub fn new(gpu: &Gpu, looks: &BlockLooks, anisotropy: u16) -> Result<Self> {
        let indices: Vec<u16> = (0..MOST_QUADS as u16)
            .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
            .collect();
        let (size, usage) = (
            [SLOTS, SLOTS * SLOTS].map(|own| own as u32 * SLOT_TEXELS),
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        let bindings = [
            (VERTEX, setup::STORAGE),
            (VERTEX, setup::STORAGE),
            (FRAGMENT, setup::TEXTURE_ARRAY),
            (FRAGMENT, setup::SAMPLER),
        ];
        Ok(Self {
            gpu: gpu.clone(),
            is_direct3d: gpu.adapter.get_info().backend == wgpu::Backend::Dx12,
            cubes: Cubes::new(gpu),
            light: setup::texture(
                gpu,
                "block light",
                [size[0], size[1], 1],
                1,
                wgpu::TextureFormat::R16Uint,
                usage,
            )
            .create_view(&Default::default()),
            pipelines: Built::default(),
            indices: buffers::filled(gpu, "quads", BufferUsages::INDEX, bytemuck::cast_slice(&indices))?,
            layout: setup::layout(gpu, "blocks", &bindings),
            looks: Looks::new(gpu, looks, anisotropy)?,
            bound: None,
        })
    }

    pub fn set_looks(&mut self, looks: &BlockLooks, anisotropy: u16) -> Result<()> {
        (self.looks, self.bound) = (Looks::new(&self.gpu, looks, anisotropy)?, None);
        Ok(())
    }

    pub fn set_light(&self, chunk: IVec3, cells: &[u16]) {
        let slot = chunk.rem_euclid(IVec3::splat(SLOTS));
        let corner = [slot.x, slot.y * SLOTS + slot.z, 0].map(|own| own as u32 * SLOT_TEXELS);
        textures::write(&self.gpu, self.light.texture(), 0, corner, SLOT_TEXELS, cells);
    }

    /// Follows the quads' storage as it grows.
    pub fn upload(&mut self) -> Result<()> {
        let (quads, Looks { faces, images, sampler }) = (&self.cubes.quads.buffer, &self.looks);
        if self.bound.as_ref().is_none_or(|(old, _)| old != quads) {
            let resources = [
                quads.as_entire_binding(),
                faces.as_entire_binding(),
                BindingResource::TextureView(images),
                BindingResource::Sampler(sampler),
            ];
            self.bound = Some((quads.clone(), setup::bind(&self.gpu, &self.layout, &resources)));
        }
        self.cubes.upload(&self.gpu)
    }

    /// Returns the number of draw calls.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        shared: &Shared,
        purpose: Purpose,
        coat: Coat,
        seen: &SeenCubes,
    ) -> u32 {
        let commands = seen.commands[coat as usize].clone();
        let Some((_, group)) = self.bound.as_ref().filter(|_| !commands.is_empty()) else { return 0 };
        pass.set_pipeline(
            &self.pipelines.get(&self.gpu, (purpose, coat), || self.build(shared, purpose, coat)),
        );
        pass.set_bind_group(2, group, &[]);
        pass.set_vertex_buffer(0, self.cubes.corners.buffer.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        // On Direct3D, `vertex_index` leaves out the base vertex of an indirect draw that wgpu has not checked.
        if self.gpu.has(wgpu::Features::INDIRECT_FIRST_INSTANCE) && !self.is_direct3d {
            let offset = u64::from(commands.start) * size_of::<wgpu::util::DrawIndexedIndirectArgs>() as u64;
            pass.multi_draw_indexed_indirect(&self.cubes.gpu_commands.buffer, offset, commands.len() as u32);
            return 1;
        }
        for own in &self.cubes.commands[commands.start as usize..commands.end as usize] {
            pass.draw_indexed(
                0..own.index_count,
                own.base_vertex,
                own.first_instance..own.first_instance + 1,
            );
        }
        commands.len() as u32
    }

    fn build(&self, shared: &Shared, purpose: Purpose, coat: Coat) -> wgpu::RenderPipeline {
        let attributes = wgpu::vertex_attr_array![0 => Float32x4];
        let buffers = [Some(wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes,
        })];
        let constants = [
            purpose.constants(),
            vec![("CUTS_OUT", (coat == Coat::Cutout).into()), ("BLENDS", (coat == Coat::Blended).into())],
        ]
        .concat();
        let (shader, groups) =
            (self.gpu.shader("passes/blocks.wgsl"), shared.layouts(purpose.is_lit(), &self.layout));
        let mut pipeline = purpose.apply(
            &self.gpu,
            Pipeline {
                constants: &constants,
                buffers: &buffers,
                ..Pipeline::new("blocks", &shader, &groups)
            },
        );
        pipeline.primitive.cull_mode = (coat == Coat::Opaque).then_some(wgpu::Face::Back);
        match coat {
            Coat::Cutout if matches!(purpose, Purpose::Shadow | Purpose::Depth) => {
                (pipeline.vertex, pipeline.fragment) = ("vertex", Some("cut_out"))
            }
            Coat::Blended => pipeline
                .colors
                .iter_mut()
                .flatten()
                .for_each(|own| own.blend = Some(wgpu::BlendState::ALPHA_BLENDING)),
            _ => {}
        }
        pipeline.build(&self.gpu)
    }
}
