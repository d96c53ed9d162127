//! A 2D frame: its lights, and then one pass that draws each view from back to front.

mod atlas;
mod lights;

use atlas::Atlas;
use glam::{Vec2, Vec3};
use karst_core::Result;
use karst_core::color::linear_from_srgb;
use karst_core::flat::{Filter, FlatChange, FlatDraw, FlatFrame, FlatView, GridLook, Quad};
use lights::Lights;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use crate::buffers::GpuVec;
use crate::commands::{Commands, Start};
use crate::programs::Built;
use crate::setup::{self, FRAGMENT, HDR_FORMAT, Pipeline, VERTEX};
use crate::{Gpu, textures};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Quads,
    Crowd,
    Grid,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    kind: Kind,
    filter: Filter,
    is_lit: bool,
}

pub struct Flat {
    output: TextureFormat,
    pipelines: Built<Key>,
    encoding: Built<()>,
    /// For all draws, for a grid, and for encoding.
    layouts: [wgpu::BindGroupLayout; 3],
    /// Nearest, and linear.
    samplers: [wgpu::Sampler; 2],
    size_px: wgpu::Buffer,
    quads: GpuVec<Quad>,
    points: GpuVec<Vec2>,
    looks: GpuVec<GridLook>,
    /// Six for each of this many quads.
    indices: (GpuVec<u32>, usize),
    atlas: Atlas,
    grids: FxHashMap<u32, (wgpu::Texture, wgpu::BindGroup)>,
    lights: Lights,
    /// What linear blending draws to.
    light_picture: Option<TextureView>,
}

fn confine(pass: &mut wgpu::RenderPass, view: &FlatView, [width, height]: [u32; 2]) {
    let (left, top) = (view.area[0].min(width), view.area[1].min(height));
    pass.set_scissor_rect(left, top, view.area[2].min(width - left), view.area[3].min(height - top));
}

fn backdrop(view: &FlatView) -> Quad {
    let [left, top, width, height] = view.area.map(|own| own as f32);
    let color = (view.background.extend(1.0) * 255.0 + 0.5).to_array().map(|own| own as u8);
    let style = Quad::BOX | Quad::HARD | Quad::UNLIT;
    Quad {
        corner: Vec2::new(left, top),
        across: Vec2::X * width,
        down: Vec2::Y * height,
        color,
        style,
        ..Quad::default()
    }
}

impl Flat {
    pub fn new(gpu: &Gpu, output: TextureFormat, blends_linear: bool) -> Self {
        let shared = [
            (VERTEX, setup::UNIFORM),
            (VERTEX, setup::STORAGE),
            (VERTEX, setup::STORAGE),
            (FRAGMENT, setup::TEXTURE_ARRAY),
            (FRAGMENT, setup::SAMPLER),
            (FRAGMENT, setup::TEXTURE),
        ];
        Self {
            output,
            pipelines: Built::default(),
            encoding: Built::default(),
            layouts: [&shared[..], &[(FRAGMENT, setup::WORDS)], &[(FRAGMENT, setup::TEXTURE)]]
                .map(|own| setup::layout(gpu, "2D", own)),
            samplers: [
                gpu.device.create_sampler(&Default::default()),
                setup::sampler(gpu, wgpu::AddressMode::ClampToEdge),
            ],
            size_px: setup::buffer(gpu, "2D size", 16, BufferUsages::UNIFORM),
            quads: GpuVec::new(gpu, "sprites", BufferUsages::STORAGE, 1 << 10),
            points: GpuVec::new(gpu, "crowds", BufferUsages::STORAGE, 1 << 10),
            looks: GpuVec::new(gpu, "layers of tiles", BufferUsages::VERTEX, 16),
            indices: (GpuVec::new(gpu, "sprites", BufferUsages::INDEX, 6 << 10), 0),
            atlas: Atlas::new(gpu, blends_linear),
            grids: FxHashMap::default(),
            lights: Lights::new(gpu),
            light_picture: None,
        }
    }

    pub fn apply(own: &mut Option<Self>, gpu: &Gpu, output: TextureFormat, change: FlatChange) {
        match (change, own) {
            (FlatChange::Begin { blends_linear }, own) => *own = Some(Self::new(gpu, output, blends_linear)),
            (_, None) => {}
            (FlatChange::Patch(page, corner, frame), Some(own)) => own.atlas.put(gpu, page, corner, &frame),
            (FlatChange::Grid(id, glam::UVec2::ZERO), Some(own)) => _ = own.grids.remove(&id),
            (FlatChange::Grid(id, size), Some(own)) => {
                let texture = setup::texture(
                    gpu,
                    "tiles",
                    [size.x, size.y, 1],
                    1,
                    TextureFormat::R32Uint,
                    TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
                );
                let group = setup::bind(
                    gpu,
                    &own.layouts[1],
                    &[BindingResource::TextureView(&texture.create_view(&Default::default()))],
                );
                own.grids.insert(id, (texture, group));
            }
            (FlatChange::Cells(id, corner, words), Some(own)) => {
                own.grids.get(&id).into_iter().for_each(|(texture, _)| {
                    textures::write(
                        gpu,
                        texture,
                        0,
                        [corner.x, corner.y, 0],
                        words.len().isqrt() as u32,
                        &words,
                    )
                });
            }
        }
    }

    fn build(&self, gpu: &Gpu, Key { kind, filter, is_lit }: Key) -> wgpu::RenderPipeline {
        let (is_linear, is_grid) = (self.atlas.is_linear(), kind == Kind::Grid);
        let (vertex, fragment) = [
            ("quad_vertex", "quad_fragment"),
            ("crowd_vertex", "crowd_fragment"),
            ("grid_vertex", "grid_fragment"),
        ][kind as usize];
        let look = wgpu::VertexBufferLayout {
            array_stride: size_of::<GridLook>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Sint32x2, 3 => Float32x4, 4 => Sint32x2, 5 => Uint32],
        };
        let format = if is_linear { HDR_FORMAT } else { self.output };
        Pipeline {
            constants: &[
                ("FILTER", f64::from(filter as u8)),
                ("IS_LIT", f64::from(u8::from(is_lit))),
                ("BLENDS_LINEAR", f64::from(u8::from(is_linear))),
            ],
            vertex,
            fragment: Some(fragment),
            buffers: &[Some(look)][..usize::from(is_grid)],
            colors: vec![Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..format.into()
            })],
            ..Pipeline::new(
                "2D",
                &gpu.shader("flat/flat.wgsl"),
                &[Some(&self.layouts[0]), Some(&self.layouts[1])][..1 + usize::from(is_grid)],
            )
        }
        .build(gpu)
    }

    /// Each view's backdrop comes after the frame's own quads. Returns the number of quads that are drawn.
    fn upload(&mut self, gpu: &Gpu, frame: &FlatFrame, [width, height]: [u32; 2]) -> Result<usize> {
        let (width, height) = (width as f32, height as f32);
        gpu.queue.write_buffer(
            &self.size_px,
            0,
            bytemuck::bytes_of(&[width, height, 1.0 / width, 1.0 / height]),
        );
        self.quads.replace(gpu, &frame.quads)?;
        self.quads.extend(gpu, &frame.views.iter().map(backdrop).collect::<Vec<_>>())?;
        let (mut looks, mut count, mut most) = (Vec::new(), 0, 1);
        self.points.replace(gpu, &[])?;
        for draw in frame.views.iter().flat_map(|view| &view.draws) {
            let own = match draw {
                FlatDraw::Quads(run) => run.len(),
                FlatDraw::Crowd { points, .. } => self.points.extend(gpu, points).map(|_| points.len())?,
                FlatDraw::Grid(_, look) => (looks.push(*look), 1).1,
            };
            (count, most) = (count + own, most.max(own));
        }
        self.looks.replace(gpu, &looks)?;
        if most > self.indices.1 {
            self.indices.1 = most.next_power_of_two();
            let all: Vec<u32> = (0..self.indices.1 as u32)
                .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
                .collect();
            self.indices.0.replace(gpu, &all)?;
        }
        Ok(count)
    }

    /// Returns the number of triangles.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        frame: &FlatFrame,
        output: &TextureView,
        size: [u32; 2],
    ) -> Result<u64> {
        let (gpu, is_linear) = (commands.gpu, self.atlas.is_linear());
        let count = self.upload(gpu, frame, size)?;
        let is_lit = !frame.lights.is_empty() || frame.views.iter().any(|view| view.ambient != Vec3::ONE);
        is_lit.then(|| self.lights.draw(commands, frame, (size, &self.size_px))).transpose()?;
        let kept =
            self.light_picture.take().filter(|own| [own.texture().width(), own.texture().height()] == size);
        self.light_picture =
            is_linear.then(|| kept.unwrap_or_else(|| setup::target(gpu, "2D picture", size, HDR_FORMAT)));
        let resources = [
            self.size_px.as_entire_binding(),
            self.quads.buffer.as_entire_binding(),
            self.points.buffer.as_entire_binding(),
            BindingResource::TextureView(&self.atlas.view),
            BindingResource::Sampler(&self.samplers[usize::from(frame.filter != Filter::Nearest)]),
            BindingResource::TextureView(&self.lights.map),
        ];
        let group = setup::bind(gpu, &self.layouts[0], &resources);
        let whole = frame
            .views
            .first()
            .filter(|view| view.area == [0, 0, size[0], size[1]])
            .map(|view| view.background);
        let start = Start::Filled(
            whole.map_or(Vec3::ZERO, |own| if is_linear { own.map(linear_from_srgb) } else { own }),
        );
        commands.pass("2D", (&[self.light_picture.as_ref().unwrap_or(output)], start), None, |pass| {
            pass.set_bind_group(0, &group, &[]);
            pass.set_index_buffer(self.indices.0.buffer.slice(..), wgpu::IndexFormat::Uint32);
            pass.set_vertex_buffer(0, self.looks.buffer.slice(..));
            let (mut calls, mut first_point, mut look) = (0, 0, 0);
            for (view, number) in frame.views.iter().zip(frame.quads.len() as u32..) {
                confine(pass, view, size);
                for draw in whole
                    .is_none()
                    .then_some(&FlatDraw::Quads(number..number + 1))
                    .into_iter()
                    .chain(&view.draws)
                {
                    let kind = match draw {
                        FlatDraw::Quads(_) => Kind::Quads,
                        FlatDraw::Crowd { .. } => Kind::Crowd,
                        FlatDraw::Grid(..) => Kind::Grid,
                    };
                    let key = Key { kind, filter: frame.filter, is_lit };
                    pass.set_pipeline(&self.pipelines.get(gpu, key, || self.build(gpu, key)));
                    match draw {
                        FlatDraw::Quads(run) => {
                            pass.draw_indexed(0..6 * run.len() as u32, 4 * run.start as i32, 0..1)
                        }
                        FlatDraw::Crowd { quad, points } => {
                            pass.draw_indexed(0..6 * points.len() as u32, 4 * first_point, *quad..quad + 1);
                            first_point += points.len() as i32;
                        }
                        FlatDraw::Grid(id, _) => {
                            pass.set_bind_group(1, &self.grids[id].1, &[]);
                            pass.draw(0..3, look..look + 1);
                            look += 1;
                        }
                    }
                    calls += 1;
                }
            }
            calls
        });
        self.light_picture.iter().for_each(|picture| self.encode(commands, picture, output));
        Ok(2 * count as u64)
    }

    fn encode(&self, commands: &mut Commands, picture: &TextureView, output: &TextureView) {
        let gpu = commands.gpu;
        let build = || {
            Pipeline {
                colors: vec![Some(self.output.into())],
                ..Pipeline::new("sRGB", &gpu.shader("flat/encode.wgsl"), &[Some(&self.layouts[2])])
            }
            .build(gpu)
        };
        commands.pass("sRGB", (&[output], Start::Cleared), None, |pass| {
            pass.set_pipeline(&self.encoding.get(gpu, (), build));
            pass.set_bind_group(
                0,
                &setup::bind(gpu, &self.layouts[2], &[BindingResource::TextureView(picture)]),
                &[],
            );
            pass.draw(0..3, 0..1);
            1
        });
    }
}
