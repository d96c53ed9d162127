//! A 2D frame: its lights, and then one pass that draws each view from back to front.

mod atlas;
mod lights;
mod planes;

use atlas::Atlas;
use glam::{Vec2, Vec3};
use karst_core::Result;
use karst_core::color::linear_from_srgb;
use karst_core::flat::{BentLook, Filter, FlatChange, FlatDraw, FlatFrame, FlatView, GridLook, Quad};
use karst_mem::Scratch;
use lights::Lights;
use planes::Planes;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureView};

use crate::Gpu;
use crate::buffers::GpuVec;
use crate::commands::{Commands, Start};
use crate::programs::Built;
use crate::setup::{self, FRAGMENT, HDR_FORMAT, Pipeline, VERTEX};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Quads,
    Crowd,
    Grid,
    Bent,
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
    /// For all draws, and for encoding.
    layouts: [wgpu::BindGroupLayout; 2],
    /// Nearest, and linear.
    samplers: [wgpu::Sampler; 2],
    size: [f32; 2],
    size_px: wgpu::Buffer,
    quads: GpuVec<Quad>,
    points: GpuVec<Vec2>,
    looks: GpuVec<GridLook>,
    bent_looks: GpuVec<BentLook>,
    /// Six for each of this many quads.
    indices: (GpuVec<u32>, usize),
    atlas: Atlas,
    planes: Planes,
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
            (VERTEX | FRAGMENT, setup::UNIFORM),
        ];
        Self {
            output,
            pipelines: Built::default(),
            encoding: Built::default(),
            layouts: [&shared[..], &[(FRAGMENT, setup::TEXTURE)]].map(|own| setup::layout(gpu, "2D", own)),
            samplers: [
                gpu.device.create_sampler(&Default::default()),
                setup::sampler(gpu, wgpu::AddressMode::ClampToEdge),
            ],
            size: [0.0; 2],
            size_px: setup::buffer(gpu, "2D size", 16, BufferUsages::UNIFORM),
            quads: GpuVec::new(gpu, "sprites", BufferUsages::STORAGE, 1 << 10),
            points: GpuVec::new(gpu, "crowds", BufferUsages::STORAGE, 1 << 10),
            looks: GpuVec::new(gpu, "layers of tiles", BufferUsages::VERTEX, 16),
            bent_looks: GpuVec::new(gpu, "bent pictures", BufferUsages::VERTEX, 16),
            indices: (GpuVec::new(gpu, "sprites", BufferUsages::INDEX, 6 << 10), 0),
            atlas: Atlas::new(gpu, blends_linear),
            planes: Planes::new(gpu),
            lights: Lights::new(gpu),
            light_picture: None,
        }
    }

    pub fn apply(own: &mut Option<Self>, gpu: &Gpu, output: TextureFormat, change: FlatChange) {
        match (change, own) {
            (FlatChange::Begin { blends_linear }, own) => *own = Some(Self::new(gpu, output, blends_linear)),
            (_, None) => {}
            (FlatChange::Patch(page, corner, frame), Some(own)) => own.atlas.put(gpu, page, corner, &frame),
            (FlatChange::Grid(id, size), Some(own)) => own.planes.set_grid(gpu, id, size),
            (FlatChange::Cells(id, corner, words), Some(own)) => {
                own.planes.set_cells(gpu, id, corner, &words)
            }
            (FlatChange::Portrait(id, levels), Some(own)) => {
                own.planes.set_portrait(gpu, id, own.atlas.format(), &levels)
            }
        }
    }

    fn build(&self, gpu: &Gpu, Key { kind, filter, is_lit }: Key) -> wgpu::RenderPipeline {
        let is_linear = self.atlas.is_linear();
        let instances = |size: usize, attributes| {
            vec![Some(wgpu::VertexBufferLayout {
                array_stride: size as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes,
            })]
        };
        let (file, name, groups, buffers) = match kind {
            Kind::Quads => ("flat/quads.wgsl", "quad", 1, Vec::new()),
            Kind::Crowd if filter == Filter::Nearest => ("flat/quads.wgsl", "bare", 1, Vec::new()),
            Kind::Crowd => ("flat/quads.wgsl", "crowd", 1, Vec::new()),
            Kind::Grid => {
                ("flat/grids.wgsl", "grid", 2, instances(size_of::<GridLook>(), &planes::GRID_ATTRIBUTES[..]))
            }
            Kind::Bent => {
                ("flat/bent.wgsl", "bent", 3, instances(size_of::<BentLook>(), &planes::BENT_ATTRIBUTES[..]))
            }
        };
        let format = if is_linear { HDR_FORMAT } else { self.output };
        let layouts = [&self.layouts[0], &self.planes.layouts[0], &self.planes.layouts[1]].map(Some);
        Pipeline {
            constants: &[
                ("FILTER", f64::from(filter as u8)),
                ("IS_LIT", f64::from(u8::from(is_lit))),
                ("BLENDS_LINEAR", f64::from(u8::from(is_linear))),
            ],
            vertex: &format!("{name}_vertex"),
            fragment: Some(&format!("{name}_fragment")),
            buffers: &buffers,
            colors: vec![Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..format.into()
            })],
            ..Pipeline::new("2D", &gpu.shader(file), &layouts[..groups])
        }
        .build(gpu)
    }

    /// Each view's backdrop comes after the frame's own quads. Returns the number of quads that are drawn.
    fn upload(
        &mut self,
        gpu: &Gpu,
        frame: &FlatFrame,
        [width, height]: [u32; 2],
        has_backdrops: bool,
    ) -> Result<usize> {
        let (width, height) = (width as f32, height as f32);
        if std::mem::replace(&mut self.size, [width, height]) != self.size {
            gpu.queue.write_buffer(
                &self.size_px,
                0,
                bytemuck::bytes_of(&[width, height, 1.0 / width, 1.0 / height]),
            );
        }
        self.quads.replace(gpu, &frame.quads)?;
        if has_backdrops {
            self.quads.extend(gpu, &frame.views.iter().map(backdrop).collect::<Scratch<_>>())?;
        }
        let (mut looks, mut bent_looks, mut count, mut most) = (Scratch::new(), Scratch::new(), 0, 1);
        self.points.replace(gpu, &[])?;
        for draw in frame.views.iter().flat_map(|view| &view.draws) {
            let own = match draw {
                FlatDraw::Quads(run) => run.len(),
                FlatDraw::Crowd { points, .. } => self.points.extend(gpu, points).map(|_| points.len())?,
                FlatDraw::Grid(_, look) => (looks.push(*look), 1).1,
                FlatDraw::Bent { look, .. } => (bent_looks.push(*look), 1).1,
            };
            (count, most) = (count + own, most.max(own));
        }
        self.looks.replace(gpu, &looks)?;
        self.bent_looks.replace(gpu, &bent_looks)?;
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
        let whole = frame
            .views
            .first()
            .filter(|view| view.area == [0, 0, size[0], size[1]])
            .map(|view| view.background);
        let count = self.upload(gpu, frame, size, whole.is_none())?;
        let is_lit = !frame.lights.is_empty() || frame.ambient != Vec3::ONE;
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
            self.atlas.texel_size.as_entire_binding(),
        ];
        let group = setup::bind(gpu, &self.layouts[0], &resources);

        let start = Start::Filled(
            whole.map_or(Vec3::ZERO, |own| if is_linear { own.map(linear_from_srgb) } else { own }),
        );
        commands.pass("2D", (&[self.light_picture.as_ref().unwrap_or(output)], start), None, |pass| {
            pass.set_bind_group(0, &group, &[]);
            pass.set_index_buffer(self.indices.0.buffer.slice(..), wgpu::IndexFormat::Uint32);
            let (mut calls, mut first_point, mut look, mut bent_look) = (0, 0, 0, 0);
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
                        FlatDraw::Bent { .. } => Kind::Bent,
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
                            pass.set_vertex_buffer(0, self.looks.buffer.slice(..));
                            pass.set_bind_group(1, self.planes.grid(*id), &[]);
                            pass.draw(0..3, look..look + 1);
                            look += 1;
                        }
                        FlatDraw::Bent { grid, portrait, .. } => {
                            pass.set_vertex_buffer(0, self.bent_looks.buffer.slice(..));
                            pass.set_bind_group(1, self.planes.grid(*grid), &[]);
                            pass.set_bind_group(2, self.planes.portrait(*portrait), &[]);
                            pass.draw_indexed(0..6, 0, bent_look..bent_look + 1);
                            bent_look += 1;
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
                ..Pipeline::new("sRGB", &gpu.shader("flat/encode.wgsl"), &[Some(&self.layouts[1])])
            }
            .build(gpu)
        };
        commands.pass("sRGB", (&[output], Start::Cleared), None, |pass| {
            pass.set_pipeline(&self.encoding.get(gpu, (), build));
            pass.set_bind_group(
                0,
                &setup::bind(gpu, &self.layouts[1], &[BindingResource::TextureView(picture)]),
                &[],
            );
            pass.draw(0..3, 0..1);
            1
        });
    }
}
