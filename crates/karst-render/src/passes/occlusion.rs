//! Leaves out what is hidden. The CPU only starts the tests, and never waits for their answers.
//!
//! What is likely to hide most is drawn into the depth buffer first. All else is tested against that, and what
//! passes is then drawn in the same order as with no test, so the picture is the same even where depths are equal.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec4};
use karst_core::Result;
use karst_core::frame::ObjectId;
use rustc_hash::FxHashMap;
use wgpu::util::DrawIndexedIndirectArgs as Command;
use wgpu::{BindGroup, BindGroupLayout, BindingResource, Buffer, BufferUsages, ComputePass, TextureView};

use super::{Shared, WORKGROUP};
use crate::buffers::{GpuVec, filled};
use crate::commands::Commands;
use crate::draw_lists::{DrawLists, Tested};
use crate::programs::Built;
use crate::scene::Level;
use crate::tally::Tally;
use crate::view::Lens;
use crate::{Gpu, setup};

/// Of the pyramid. `occlusion.wgsl` is written for this many.
const LEVELS: u32 = 4;

/// After a cut, the world is drawn from front to back in bands that end at these distances, each hiding the next.
const BANDS_M: [f32; 5] = [2.0, 8.0, 24.0, 72.0, f32::MAX];
/// A camera that moves or turns further than this in a frame has cut.
const CUT_M: f64 = 3.0;
const CUT_COSINE: f32 = 0.9;

/// A uniform binding starts at a multiple of this.
const ALIGNMENT: u64 = 256;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LevelUniform {
    rows: [Vec4; 3],
    counts: [u32; 2],
    first_visible: u32,
    first_tally: u32,
    view_bit: u32,
    scale: f32,
    padding: [u32; 2],
}

/// What the GPU keeps of one level.
struct Tests {
    edition: u64,
    uniform: Buffer,
    commands: Buffer,
    group: BindGroup,
    /// Of pieces, and of zones.
    counts: [u32; 2],
    is_in_view: bool,
}

pub struct Occlusion {
    /// The pyramid's, and those for the depth, a level and instances.
    layouts: [BindGroupLayout; 4],
    pipelines: Built<&'static str, wgpu::ComputePipeline>,
    pyramid: GpuVec<f32>,
    rounds: Buffer,
    /// The pyramid, the tally, and a group for each entry of `rounds`.
    bound: Option<([Buffer; 2], Vec<BindGroup>)>,
    depth: Option<(TextureView, BindGroup)>,
    tested: Buffer,
    spheres: GpuVec<Vec4>,
    instances: Option<(BindGroup, u32)>,
    levels: FxHashMap<ObjectId, Tests>,
    /// For each view, where its camera was and which way it faced.
    cameras: FxHashMap<usize, (DVec3, Vec3)>,
    size: [u32; 2],
    is_cut: bool,
}

impl Occlusion {
    /// A test binds five storage buffers, and Vulkan promises only four.
    pub fn suits(gpu: &Gpu) -> bool {
        gpu.device.limits().max_storage_buffers_per_shader_stage >= 5
    }

    pub fn new(gpu: &Gpu) -> Result<Self> {
        let written = setup::buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });
        let layout = |bindings: &[(u32, wgpu::BindingType)]| {
            let entry = |&(binding, ty): &_| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            };
            let entries: Vec<_> = bindings.iter().map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("occlusion"),
                entries: &entries,
            })
        };
        // As `Round`: the usual one, each band's, and then one for each level of the pyramid to shrink.
        let bands = BANDS_M.iter().scan(0f32, |near_m, far_m| {
            let near_m = std::mem::replace(near_m, *far_m);
            Some([near_m.to_bits(), far_m.to_bits(), 0, u32::from(near_m > 0.0)])
        });
        let rounds = [[0, f32::MAX.to_bits(), 1, 0]]
            .into_iter()
            .chain(bands)
            .chain((0..LEVELS - 1).map(|level| [0, 0, 0, level]));
        let rounds: Vec<[[u32; 4]; ALIGNMENT as usize / 16]> = rounds.map(|round| [round; _]).collect();
        Ok(Self {
            layouts: [
                layout(&[(0, written), (1, setup::UNIFORM), (2, written)]),
                layout(&[(0, setup::DEPTH)]),
                layout(&[(1, setup::UNIFORM), (2, written), (3, written), (4, written)]),
                layout(&[(4, written), (5, setup::UNIFORM), (6, setup::STORAGE), (7, written)]),
            ],
            pipelines: Built::default(),
            pyramid: GpuVec::new(gpu, "depth pyramid", BufferUsages::STORAGE, 64),
            rounds: filled(gpu, "occlusion", BufferUsages::UNIFORM, bytemuck::cast_slice(&rounds))?,
            bound: None,
            depth: None,
            tested: setup::buffer(gpu, "occlusion", 16, BufferUsages::UNIFORM),
            spheres: GpuVec::new(gpu, "visible instances", BufferUsages::STORAGE, 64),
            instances: None,
            levels: FxHashMap::default(),
            cameras: FxHashMap::default(),
            size: [0; 2],
            is_cut: true,
        })
    }

    pub fn forget(&mut self, id: ObjectId) {
        self.levels.remove(&id);
    }

    /// A command for each of a level's pieces, as the last test left them.
    pub fn commands(&self, level: &Level) -> Option<&Buffer> {
        self.levels
            .get(&level.id)
            .filter(|tests| tests.is_in_view && tests.edition == level.edition)
            .map(|tests| &tests.commands)
    }

    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        view: usize,
        lens: &Lens,
        levels: &[Level],
        tally: &Tally,
        depth: &TextureView,
    ) -> Result<()> {
        let last = self.cameras.insert(view, (lens.position, lens.forward));
        self.is_cut = last.is_none_or(|(position, forward)| {
            position.distance(lens.position) > CUT_M || forward.dot(lens.forward) < CUT_COSINE
        });
        for (level, first_tally) in levels.iter().zip(Tally::firsts(levels)) {
            let is_in_view = level.touches(&lens.frustum());
            if is_in_view && self.levels.get(&level.id).is_none_or(|tests| tests.edition != level.edition) {
                self.levels.insert(level.id, self.tests_for(gpu, level)?);
                self.is_cut = true;
            }
            let Some(tests) = self.levels.get_mut(&level.id) else { continue };
            tests.is_in_view = is_in_view;
            let (matrix, first_visible) = (glam::Mat4::from(level.offset_from_level), level.first_visible);
            let scale = level.offset_from_level.matrix3.determinant().abs().cbrt().max(1e-20);
            let rows = [0, 1, 2].map(|row| matrix.row(row));
            let uniform = LevelUniform {
                rows,
                counts: tests.counts,
                first_visible,
                first_tally,
                view_bit: 1 << (view % 31),
                scale,
                padding: [0; 2],
            };
            gpu.queue.write_buffer(&tests.uniform, 0, bytemuck::bytes_of(&uniform));
        }
        self.size = lens.size_px.as_uvec2().into();
        self.pyramid.write(
            gpu,
            (0..LEVELS).map(|level| self.tiles(level).into_iter().product::<u32>() as usize).sum(),
            &[],
        )?;
        let buffers = [&self.pyramid.buffer, tally.buffer()];
        if self.bound.as_ref().is_none_or(|(old, _)| old.each_ref() != buffers) {
            let group = |index: u64| {
                let round = wgpu::BufferBinding {
                    buffer: &self.rounds,
                    offset: index * ALIGNMENT,
                    size: 16.try_into().ok(),
                };
                setup::bind(
                    gpu,
                    &self.layouts[0],
                    &[
                        buffers[0].as_entire_binding(),
                        BindingResource::Buffer(round),
                        buffers[1].as_entire_binding(),
                    ],
                )
            };
            self.bound =
                Some((buffers.map(Clone::clone), (0..self.rounds.size() / ALIGNMENT).map(group).collect()));
        }
        if self.depth.as_ref().is_none_or(|(old, _)| old != depth) {
            self.depth = Some((
                depth.clone(),
                setup::bind(gpu, &self.layouts[1], &[BindingResource::TextureView(depth)]),
            ));
        }
        Ok(())
    }

    /// Once the lists and the instances are where they will stay for this view.
    pub fn prepare_instances(&mut self, gpu: &Gpu, lists: &DrawLists, placed: &Buffer) -> Result<()> {
        let Tested { commands, first_visible, spheres } = &lists.tested;
        self.instances = None;
        if !commands.is_empty() {
            self.spheres.replace(gpu, spheres)?;
            gpu.queue.write_buffer(
                &self.tested,
                0,
                bytemuck::bytes_of(&[commands.start, commands.len() as u32, *first_visible, 0]),
            );
            let group = bind_from(
                gpu,
                &self.layouts[3],
                4,
                [&lists.gpu_commands.buffer, &self.tested, &self.spheres.buffer, placed],
            );
            self.instances = Some((group, commands.len() as u32));
        }
        Ok(())
    }

    fn tests_for(&self, gpu: &Gpu, level: &Level) -> Result<Tests> {
        let mut is_empty = vec![true; level.zones.len()];
        level.pieces.iter().for_each(|piece| is_empty[piece.zone as usize] = false);
        for (index, zone) in level.zones.iter().enumerate().rev() {
            zone.parent.into_iter().for_each(|parent| is_empty[parent as usize] &= is_empty[index]);
        }
        let zones = level.zones.iter().zip(is_empty).map(|(zone, is_empty)| {
            [
                zone.bounds.min.extend(f32::from_bits(zone.parent.unwrap_or(u32::MAX))),
                zone.bounds.max.extend(f32::from_bits(is_empty.into())),
            ]
        });
        let zones =
            filled(gpu, "rooms", BufferUsages::STORAGE, bytemuck::cast_slice(&zones.collect::<Vec<_>>()))?;
        let pieces =
            filled(gpu, "levels' pieces", BufferUsages::STORAGE, bytemuck::cast_slice(&level.pieces))?;
        let bytes = (level.pieces.len().max(1) * size_of::<Command>()) as u64;
        let commands = setup::buffer(gpu, "draws", bytes, BufferUsages::STORAGE | BufferUsages::INDIRECT);
        let uniform =
            setup::buffer(gpu, "occlusion", size_of::<LevelUniform>() as u64, BufferUsages::UNIFORM);
        let group = bind_from(gpu, &self.layouts[2], 1, [&uniform, &zones, &pieces, &commands]);
        Ok(Tests {
            edition: level.edition,
            uniform,
            commands,
            group,
            counts: [level.pieces.len() as u32, level.zones.len() as u32],
            is_in_view: true,
        })
    }

    fn tiles(&self, level: u32) -> [u32; 2] {
        self.size.map(|side| side.div_ceil(4 << (2 * level)))
    }

    /// `draw` adds the pieces that have been chosen to the depth buffer. It is told whether it is the first to.
    pub fn run(&self, commands: &mut Commands, shared: &Shared, mut draw: impl FnMut(&mut Commands, bool)) {
        let (gpu, Some((_, rounds)), Some((_, depth))) = (commands.gpu, &self.bound, &self.depth) else {
            return;
        };
        let start =
            |pass: &mut ComputePass, entry: &'static str, own: usize, round: usize| {
                let groups = [Some(&shared.view.layout), Some(&self.layouts[0]), Some(&self.layouts[own])];
                pass.set_pipeline(&self.pipelines.get(gpu, entry, || {
                    setup::compute_pipeline(gpu, "passes/occlusion.wgsl", entry, &groups)
                }));
                pass.set_bind_group(0, shared.view.camera(), &[]);
                pass.set_bind_group(1, &rounds[round], &[]);
            };
        let spread = |pass: &mut ComputePass, group: &BindGroup, count: u32| {
            pass.set_bind_group(2, group, &[]);
            pass.dispatch_workgroups(count.div_ceil(WORKGROUP as u32), 1, 1);
        };
        let over_levels = |pass: &mut ComputePass, entry, round, counted: usize| {
            start(pass, entry, 2, round);
            self.levels
                .values()
                .filter(|tests| tests.is_in_view)
                .for_each(|tests| spread(pass, &tests.group, tests.counts[counted]));
        };
        let build_pyramid = |pass: &mut ComputePass| {
            for (level, [across, down]) in (0..LEVELS).map(|level| (level as usize, self.tiles(level))) {
                start(pass, if level == 0 { "read_depth" } else { "shrink" }, 1, BANDS_M.len() + level);
                pass.set_bind_group(2, depth, &[]);
                pass.dispatch_workgroups(across.div_ceil(8), down.div_ceil(8), 1);
            }
        };
        for round in if self.is_cut { 1..1 + BANDS_M.len() } else { 0..1 } {
            commands.compute("occlusion", |pass| {
                (round > 1).then(|| build_pyramid(pass));
                over_levels(pass, "choose_occluders", round, 0);
            });
            draw(commands, round <= 1);
        }
        commands.compute("occlusion", |pass| {
            build_pyramid(pass);
            over_levels(pass, "test_zones", 0, 1);
            over_levels(pass, "test_pieces", 0, 0);
            if let Some((group, count)) = &self.instances {
                start(pass, "test_instances", 3, 0);
                spread(pass, group, *count);
            }
        });
    }
}

fn bind_from(gpu: &Gpu, layout: &BindGroupLayout, first: u32, buffers: [&Buffer; 4]) -> BindGroup {
    let entries: karst_mem::Scratch<_> = buffers
        .iter()
        .zip(first..)
        .map(|(buffer, binding)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
