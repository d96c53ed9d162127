//! Draws the ground: all of it in one instanced call.

use std::ops::Range;

use karst_core::terrain::{CHUNK_CELLS, GroundLayer};
use wgpu::BindingResource;

use super::{Purpose, Shared};
use crate::Gpu;
use crate::buffers::GpuVec;
use crate::ground::{GpuPatch, Ground};
use crate::programs::Built;
use crate::setup::{self, FRAGMENT, Pipeline};
use crate::textures::{self, Encoding};

const PATCH_CELLS: u32 = CHUNK_CELLS as u32 / 2;

pub struct Terrain {
    gpu: Gpu,
    pipelines: Built<Purpose>,
    indices: GpuVec<u32>,
    layout: wgpu::BindGroupLayout,
    /// Colour, then relief.
    layers: [wgpu::TextureView; 2],
    /// The heights and an atlas, and the group that binds them.
    bound: Option<(wgpu::Buffer, wgpu::Texture, wgpu::BindGroup)>,
}

impl Terrain {
    pub const PATCH_TRIANGLES: u32 = 2 * PATCH_CELLS * PATCH_CELLS;

    pub fn new(gpu: &Gpu, layers: &[GroundLayer]) -> karst_core::Result<Self> {
        let array = (FRAGMENT, setup::TEXTURE_ARRAY);
        let layout =
            setup::layout(gpu, "terrain", &[(setup::VERTEX, setup::STORAGE), array, array, array, array]);
        let mut indices =
            GpuVec::new(gpu, "terrain grid", wgpu::BufferUsages::INDEX, 3 * Self::PATCH_TRIANGLES as usize);
        indices.extend(gpu, &grid())?;
        let (colors, reliefs): (Vec<_>, Vec<_>) =
            layers.iter().map(|layer| (&layer.color, &layer.relief)).unzip();
        Ok(Self {
            gpu: gpu.clone(),
            pipelines: Built::default(),
            indices,
            layout,
            layers: [
                textures::upload_array(gpu, &colors, Encoding::Srgb),
                textures::upload_array(gpu, &reliefs, Encoding::Linear),
            ],

            bound: None,
        })
    }

    /// Follows the ground's storage as it grows.
    pub fn bind(&mut self, gpu: &Gpu, ground: &Ground) {
        let (heights, atlas) = (&ground.heights.buffer, &ground.atlases[0]);
        if self
            .bound
            .as_ref()
            .is_some_and(|(old_heights, old_atlas, _)| (old_heights, old_atlas) == (heights, atlas))
        {
            return;
        }
        let [normals, masks] = ground.atlases.each_ref().map(setup::array_view);
        let resources = [
            heights.as_entire_binding(),
            BindingResource::TextureView(&normals),
            BindingResource::TextureView(&masks),
            BindingResource::TextureView(&self.layers[0]),
            BindingResource::TextureView(&self.layers[1]),
        ];
        self.bound = Some((heights.clone(), atlas.clone(), setup::bind(gpu, &self.layout, &resources)));
    }

    /// Returns the number of draw calls.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        shared: &Shared,
        purpose: Purpose,
        ground: &Ground,
        patches: Range<u32>,
    ) -> u32 {
        let Some((.., group)) = self.bound.as_ref().filter(|_| !patches.is_empty()) else { return 0 };
        pass.set_pipeline(&self.pipelines.get(&self.gpu, purpose, || self.build(shared, purpose)));
        pass.set_bind_group(2, group, &[]);
        pass.set_vertex_buffer(0, ground.gpu_patches.buffer.slice(..));
        pass.set_index_buffer(self.indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..3 * Self::PATCH_TRIANGLES, 0, patches);
        1
    }

    fn build(&self, shared: &Shared, purpose: Purpose) -> wgpu::RenderPipeline {
        let buffers = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<GpuPatch>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint32x2],
        })];
        let constants =
            [purpose.constants(), vec![("LAYER_TEXELS", self.layers[0].texture().width().into())]].concat();
        // Slopes that face away from a light are enough for its shadow, and cannot shade themselves wrongly.
        let cull_mode = Some(if purpose == Purpose::Shadow { wgpu::Face::Front } else { wgpu::Face::Back });
        let (primitive, groups) = (
            wgpu::PrimitiveState { cull_mode, ..Default::default() },
            shared.layouts(purpose.is_lit(), &self.layout),
        );
        let shader = self.gpu.shader("passes/terrain.wgsl");
        let pipeline = Pipeline {
            constants: &constants,
            buffers: &buffers,
            primitive,
            ..Pipeline::new("terrain", &shader, &groups)
        };
        purpose.apply(&self.gpu, pipeline).build(&self.gpu)
    }
}

/// Each cell is split from its (+x, −z) corner to its (−x, +z) corner.
fn grid() -> Vec<u32> {
    const ROW: u32 = PATCH_CELLS + 1;
    let corners = (0..PATCH_CELLS * PATCH_CELLS).map(|cell| cell / PATCH_CELLS * ROW + cell % PATCH_CELLS);
    corners.flat_map(|corner| [0, ROW, 1, 1, ROW, ROW + 1].map(|step| corner + step)).collect()
}
