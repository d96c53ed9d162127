//! The quads of all loaded blocks on the GPU, and the lists of those that each pass draws.

use std::ops::Range;

use glam::{DVec3, IVec3, Vec4};
use karst_core::blocks::{BlockView, CubeKey, CubeMesh, NORMALS, Quad, ShownCube};
use karst_core::{Bounds, Result};
use karst_mem::{Gather, Scratch};
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use crate::Gpu;
use crate::buffers::{GpuVec, Ranges};
use crate::culling::{Overlap, Sight};

/// In one command, so that an index fits 16 bits.
pub const MOST_QUADS: u32 = 1 << 13;
/// Room is handed out in multiples of this, so that gaps are used again.
const GRAIN: u32 = 32;

struct Cube {
    first: u32,
    ends: [u32; 14],
    /// The first and last cell that has a face.
    cells: [IVec3; 2],
}

/// Ranges of commands: opaque, cut out and blended.
#[derive(Default, Clone)]
pub struct SeenCubes {
    pub commands: [Range<u32>; 3],
    pub triangles: u64,
}

pub struct Cubes {
    all: FxHashMap<CubeKey, Cube>,
    room: Ranges,
    pub quads: GpuVec<Quad>,
    /// Those of one view, nearest first, each with its box.
    shown: Vec<(ShownCube, Bounds)>,
    /// For each of those: its corner less the camera's whole metres, which is exact, and the size of a cell.
    pub corners: GpuVec<Vec4>,
    pub commands: Vec<DrawIndexedIndirectArgs>,
    pub gpu_commands: GpuVec<DrawIndexedIndirectArgs>,
    camera: DVec3,
}

impl Cubes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            all: FxHashMap::default(),
            room: Ranges::default(),
            quads: GpuVec::new(gpu, "blocks", BufferUsages::STORAGE, 1 << 18),
            shown: Vec::new(),
            corners: GpuVec::new(gpu, "cubes of blocks", BufferUsages::VERTEX, 1 << 10),
            commands: Vec::new(),
            gpu_commands: GpuVec::new(gpu, "block commands", BufferUsages::INDIRECT, 1 << 12),
            camera: DVec3::ZERO,
        }
    }

    pub fn set(&mut self, gpu: &Gpu, key: CubeKey, mesh: &CubeMesh) -> Result<()> {
        if let Some(old) = self.all.remove(&key) {
            self.room.give_back(old.first..old.first + old.ends[CubeMesh::BLENDED].next_multiple_of(GRAIN));
        }
        let Some(cells) =
            mesh.quads.iter().map(|quad| quad.cells()).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        else {
            return Ok(());
        };
        let first = self.room.take((mesh.quads.len() as u32).next_multiple_of(GRAIN));
        self.all.insert(key, Cube { first, ends: mesh.ends, cells });
        self.quads.write(gpu, first as usize, &mesh.quads)
    }

    pub fn begin_view(&mut self, view: Option<&BlockView>, camera: DVec3, draws_hidden: bool) {
        self.camera = camera;
        self.commands.clear();
        self.shown.clear();
        self.shown.extend(view.into_iter().flat_map(|view| &view.cubes).map(|own| {
            let ([first, last], corner) = (self.all[&own.key].cells, own.key.corners()[0]);
            let [min, max] = [first, last + 1]
                .map(|cell| ((corner + (cell << own.key.lod)).as_dvec3() - camera).as_vec3());
            (ShownCube { is_seen: own.is_seen || draws_hidden, ..*own }, Bounds { min, max }.grown(0.25))
        }));
    }

    pub fn cull(&mut self, sight: &Sight) -> SeenCubes {
        let is_wanted = |(own, bounds): &(ShownCube, Bounds)| {
            (own.is_seen || sight.is_shadow) && sight.volume.overlap(*bounds) != Overlap::Outside
        };
        let mut wanted: Scratch<usize> =
            (0..self.shown.len()).filter(|index| is_wanted(&self.shown[*index])).collect();
        let start = self.commands.len();
        let commands =
            [0..CubeMesh::CUTOUT, CubeMesh::CUTOUT..CubeMesh::BLENDED, CubeMesh::BLENDED..14].map(|groups| {
                let first = self.commands.len() as u32;
                if groups.start == CubeMesh::BLENDED {
                    wanted.retain(|_| !sight.is_shadow && !sight.is_occluders);
                    wanted.reverse();
                }
                wanted.iter().for_each(|index| {
                    self.list(*index, groups.clone(), sight.is_shadow || sight.error_per_m == 0.0)
                });
                first..self.commands.len() as u32
            });
        SeenCubes {
            commands,
            triangles: self.commands[start..].iter().map(|own| u64::from(own.index_count / 3)).sum(),
        }
    }

    /// In perspective, a side that faces away from the camera throughout the cube is left out.
    fn list(&mut self, index: usize, groups: Range<usize>, needs_every_side: bool) {
        let (shown, bounds) = self.shown[index];
        let (cube, listed) = (&self.all[&shown.key], self.commands.len());
        for group in groups {
            let normal = NORMALS[group % 6].as_vec3();
            let is_turned_away =
                !needs_every_side && normal.dot(bounds.min).min(normal.dot(bounds.max)) > 0.0;
            let is_buried = group >= CubeMesh::CAPS && shown.caps >> (group % 6) & 1 == 0;
            if group < CubeMesh::CUTOUT && (is_turned_away || is_buried) {
                continue;
            }
            let (mut first, end) = (
                cube.first + group.checked_sub(1).map_or(0, |before| cube.ends[before]),
                cube.first + cube.ends[group],
            );
            if let Some(last) = self.commands[listed..]
                .last()
                .filter(|last| last.base_vertex as u32 / 4 + last.index_count / 6 == first)
            {
                first = last.base_vertex as u32 / 4;
                self.commands.pop();
            }
            self.commands.extend((first..end).step_by(MOST_QUADS as usize).map(|first| {
                DrawIndexedIndirectArgs {
                    index_count: 6 * (end - first).min(MOST_QUADS),
                    instance_count: 1,
                    first_index: 0,
                    base_vertex: 4 * first as i32,
                    first_instance: index as u32,
                }
            }));
        }
    }

    pub fn upload(&mut self, gpu: &Gpu) -> Result<()> {
        let corner = |(own, _): &(ShownCube, Bounds)| {
            (own.key.corners()[0].as_dvec3() - self.camera.floor())
                .as_vec3()
                .extend((1 << own.key.lod) as f32)
        };
        self.corners.replace(gpu, &self.shown.iter().map(corner).gather())?;
        self.gpu_commands.replace(gpu, &self.commands)
    }
}
