//! The few triangles and lines that are sent anew for each view: the surfaces of pools, and rooms' hulls.

use glam::{DVec3, Vec3, Vec4};
use karst_core::Result;
use karst_mem::Scratch;
use wgpu::{BindingResource, PrimitiveTopology, TextureView};

use super::Shared;
use crate::Gpu;
use crate::buffers::GpuVec;
use crate::commands::{Commands, Start};
use crate::features::Features;
use crate::programs::Built;
use crate::scene::Level;
use crate::setup::{self, Pipeline};

const CULLED: Vec3 = Vec3::new(1.0, 0.03, 0.02);
const DRAWN: Vec3 = Vec3::new(0.03, 1.0, 0.05);
const FACE_OPACITY: f32 = 0.05;

pub struct Shapes {
    layout: wgpu::BindGroupLayout,
    pipelines: Built<(Option<Features>, PrimitiveTopology)>,
    /// Each is an offset and a colour.
    corners: GpuVec<[Vec4; 2]>,
    /// Where the pools end, then the hulls' faces, then their edges.
    ends: [u32; 3],
}

impl Shapes {
    pub fn new(gpu: &Gpu) -> Self {
        let inputs = [setup::SAMPLER, setup::TEXTURE, setup::DEPTH].map(|binding| (setup::FRAGMENT, binding));
        let corners = GpuVec::new(gpu, "water and hulls", wgpu::BufferUsages::VERTEX, 16);
        Self {
            layout: setup::layout(gpu, "pools", &inputs),
            pipelines: Built::default(),
            corners,
            ends: [0; 3],
        }
    }

    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        camera: DVec3,
        pools: &[[DVec3; 3]],
        levels: &[Level],
    ) -> Result<()> {
        // From low to high, since a higher one can only be in front.
        let mut pools: Scratch<_> = pools.iter().filter(|[corner, ..]| corner.y < camera.y).collect();
        pools.sort_by(|a, b| a[0].y.total_cmp(&b[0].y));
        let mut corners: Scratch<_> = pools
            .into_iter()
            .flatten()
            .map(|corner| [(*corner - camera).as_vec3().extend(1.0), Vec4::ONE])
            .collect();
        let (mut edges, pools_end) = (Vec::new(), corners.len());
        for is_drawn in [false, true] {
            let color = if is_drawn { DRAWN } else { CULLED };
            for level in levels {
                let corner = |point: Vec3, opacity| {
                    [level.offset_from_level.transform_point3(point).extend(1.0), color.extend(opacity)]
                };
                for (zone, _) in level.zones.iter().zip(&level.drawn).filter(|(_, own)| **own == is_drawn) {
                    corners.extend(zone.hull.as_flattened().iter().map(|point| corner(*point, FACE_OPACITY)));
                    edges.extend(creases(&zone.hull).map(|point| corner(point, 0.9)));
                }
            }
        }
        self.ends = [pools_end, corners.len(), corners.len() + edges.len()].map(|end| end as u32);
        corners.extend(edges);
        self.corners.replace(gpu, &corners)
    }

    pub fn has_pools(&self) -> bool {
        self.ends[0] > 0
    }

    /// `output` already has a copy of the picture.
    pub fn draw_pools(
        &self,
        commands: &mut Commands,
        shared: &Shared,
        features: Features,
        inputs: [&TextureView; 2],
        output: &TextureView,
    ) {
        let [picture, depth] = inputs.map(BindingResource::TextureView);
        let group = setup::bind(
            commands.gpu,
            &self.layout,
            &[BindingResource::Sampler(&shared.lighting.clamping), picture, depth],
        );
        let pipeline = self.pipeline(commands.gpu, shared, Some(features), PrimitiveTopology::TriangleList);
        commands.pass("water", (&[output], Start::Kept), None, |pass| {
            pass.set_bind_group(1, shared.lighting.group(), &[]);
            pass.set_bind_group(2, &group, &[]);
            self.draw(pass, shared, &pipeline, 0..self.ends[0])
        });
    }

    /// Through whatever is in front of them.
    pub fn draw_hulls(&self, commands: &mut Commands, shared: &Shared, output: &TextureView) {
        let ([first, middle, end], gpu) = (self.ends, commands.gpu);
        if end > first {
            commands.pass("rooms", (&[output], Start::Kept), None, |pass| {
                let both = [
                    (PrimitiveTopology::TriangleList, first..middle),
                    (PrimitiveTopology::LineList, middle..end),
                ];
                both.into_iter()
                    .map(|(topology, corners)| {
                        self.draw(pass, shared, &self.pipeline(gpu, shared, None, topology), corners)
                    })
                    .sum()
            });
        }
    }

    fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        shared: &Shared,
        pipeline: &wgpu::RenderPipeline,
        corners: std::ops::Range<u32>,
    ) -> u32 {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, shared.view.camera(), &[]);
        pass.set_vertex_buffer(0, self.corners.buffer.slice(..));
        pass.draw(corners, 0..1);
        1
    }

    /// With `water`, for pools.
    fn pipeline(
        &self,
        gpu: &Gpu,
        shared: &Shared,
        water: Option<Features>,
        topology: PrimitiveTopology,
    ) -> wgpu::RenderPipeline {
        self.pipelines.get(gpu, (water, topology), || {
            let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4];
            let buffers = [Some(wgpu::VertexBufferLayout {
                array_stride: 32,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &attributes,
            })];
            let (groups, is_hull) = (shared.layouts(true, &self.layout), water.is_none());
            Pipeline {
                constants: &water.unwrap_or(Features::NONE).constants(),
                vertex: "shape_vertex",
                buffers: &buffers,
                primitive: wgpu::PrimitiveState {
                    topology,
                    cull_mode: is_hull.then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                fragment: Some(if is_hull { "hull" } else { "pool" }),
                colors: vec![Some(wgpu::ColorTargetState {
                    blend: is_hull.then_some(wgpu::BlendState::ALPHA_BLENDING),
                    ..setup::HDR_FORMAT.into()
                })],
                ..Pipeline::new(
                    "shapes",
                    &gpu.shader("passes/water.wgsl"),
                    &groups[..if is_hull { 1 } else { 3 }],
                )
            }
            .build(gpu)
        })
    }
}

/// Both ends of each edge that does not merely divide a flat face.
fn creases(triangles: &[[Vec3; 3]]) -> impl Iterator<Item = Vec3> {
    let (mut normals, mut found) = (rustc_hash::FxHashMap::default(), Vec::new());
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for ends in [[a, b], [b, c], [c, a]] {
            let mut key = ends.map(|end| end.to_array().map(f32::to_bits));
            key.sort_unstable();
            found.extend(
                normals.insert(key, normal).filter(|other| other.dot(normal).abs() < 0.999).map(|_| ends),
            );
        }
    }
    found.into_iter().flatten()
}
