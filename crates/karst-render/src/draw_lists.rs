//! Culls objects, picks their levels of detail, and groups what is left into indirect draws.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec4};
use karst_core::{Bounds, Result};
use karst_mem::Scratch;
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs as Command;

use crate::Gpu;
use crate::buffers::GpuVec;
use crate::culling::{Overlap, Sight};
use crate::passes::WORKGROUP;
use crate::scene::{Batch, Item, Models, Object, Objects};

/// Copies with a view distance go, one by one, between this share of it and all of it.
const FIRST_FADE: f32 = 0.55;
/// Each shrinks to nothing over this share.
const FADE_BAND: f32 = 0.15;

/// What is smaller than this share of its distance hides too little to be drawn twice.
const OCCLUDER_SHARE: f32 = 0.04;

/// One thread tests all the instances of a command.
const TESTED_INSTANCES: usize = 32;

/// As in `material.wgsl`.
const BENT_BIT: u32 = 1 << 30;
const HELD_BIT: u32 = 1 << 29;
const BARE_BIT: u32 = 1 << 28;

/// One instance in a draw, as in `place.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Visible {
    instance: u32,
    material: u32,
    /// With `BENT_BIT` in the material, the first row of its pose instead.
    size_and_sway: u32,
}

/// Commands that go in one call.
#[derive(Clone)]
pub struct Run {
    pub batch: Batch,
    pub commands: Range<u32>,
}

#[derive(Default)]
pub struct DrawList {
    pub opaque: Scratch<Run>,
    /// Farthest first, with a command for each instance.
    pub blended: Scratch<Run>,
    pub blended_distances_m: Scratch<f32>,
    pub triangles: u64,
}

impl DrawList {
    /// The runs of some of the blended instances.
    pub fn blended_within(&self, range: Range<usize>) -> Scratch<Run> {
        let first = self.blended.first().map_or(0, |run| run.commands.start);
        let (start, end) = (first + range.start as u32, first + range.end as u32);
        let cut = |run: &Run| Run {
            batch: run.batch,
            commands: run.commands.start.max(start)..run.commands.end.min(end),
        };
        self.blended.iter().map(cut).filter(|run| !run.commands.is_empty()).collect()
    }
}

/// The commands whose instances the GPU tests, and a sphere round each of those.
#[derive(Default)]
pub struct Tested {
    pub commands: Range<u32>,
    pub first_visible: u32,
    pub spheres: Vec<Vec4>,
}

/// The lists of all the passes of one view share their buffers.
pub struct DrawLists {
    pub commands: Vec<Command>,
    visible: Vec<Visible>,
    pub gpu_commands: GpuVec<Command>,
    pub gpu_visible: GpuVec<Visible>,
    /// For each drawable, its instances in the list that is being built.
    buckets: Vec<Vec<Visible>>,
    sphere_buckets: Vec<Vec<Vec4>>,
    pub tested: Tested,
    filled_buckets: Vec<u32>,
    blended: Vec<(f32, u32, Visible, Vec4)>,
    /// The distance, object and number of each group that is seen.
    groups: Vec<([u32; 3], Overlap)>,
}

impl DrawLists {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            commands: Vec::new(),
            visible: Vec::new(),
            gpu_commands: GpuVec::new(gpu, "draws", BufferUsages::INDIRECT | BufferUsages::STORAGE, 1 << 10),
            gpu_visible: GpuVec::new(gpu, "visible instances", BufferUsages::STORAGE, 1 << 14),
            buckets: Vec::new(),
            sphere_buckets: Vec::new(),
            tested: Tested::default(),
            filled_buckets: Vec::new(),
            blended: Vec::new(),
            groups: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.commands.clear();
        self.visible.clear();
        self.tested.spheres.clear();
        self.tested.commands = 0..0;
    }

    /// An entry for one instance in each of some materials. Returns the first.
    pub fn add_whole(&mut self, instance: u32, materials: impl Iterator<Item = u32>) -> u32 {
        let first = self.visible.len() as u32;
        self.visible.extend(materials.map(|material| Visible { instance, material, size_and_sway: 65_535 }));
        first
    }

    pub fn upload(&mut self, gpu: &Gpu) -> Result<()> {
        self.gpu_commands.replace(gpu, &self.commands)?;
        self.visible.resize(self.visible.len().next_multiple_of(WORKGROUP), Visible::zeroed());
        self.gpu_visible.replace(gpu, &self.visible)
    }

    pub fn build(
        &mut self,
        models: &Models,
        objects: &mut Objects,
        camera: DVec3,
        sight: &Sight,
    ) -> DrawList {
        self.buckets.resize_with(models.drawables.len(), Vec::new);
        self.sphere_buckets.resize_with(models.drawables.len(), Vec::new);
        let mut found = std::mem::take(&mut self.groups);
        let is_seen = |object: &Object| {
            (object.style.casts_shadow || !sight.is_shadow)
                && object.style.held_by == sight.held_by
                && Some(object.id) != sight.hidden
        };
        for (object, index) in objects.all.iter().zip(0..).filter(|(object, _)| is_seen(object)) {
            let offset = (object.origin() - camera).as_vec3();
            let test = |bounds: Bounds, outer: Overlap| {
                let bounds = Bounds { min: bounds.min + offset, max: bounds.max + offset };
                let squared = Vec3::ZERO.max(bounds.min).min(bounds.max).length_squared();
                let overlap = match outer {
                    _ if squared >= object.style.view_distance_m.powi(2) => Overlap::Outside,
                    Overlap::Partly => sight.volume.overlap(bounds),
                    known => known,
                };
                (overlap != Overlap::Outside).then_some((squared.to_bits(), overlap))
            };
            let Some((_, outer)) = test(object.bounds, Overlap::Partly) else { continue };
            for (group, number) in object.groups.iter().zip(0..) {
                found.extend(
                    test(group.bounds, outer).map(|(distance, overlap)| ([distance, index, number], overlap)),
                );
            }
        }
        // In the order of their instances, so that what has changed goes up in long runs.
        for ([_, index, number], _) in &found {
            objects.all[*index as usize].refresh(*number as usize, models, &mut objects.instances);
        }
        if !sight.is_shadow {
            // Near before far, so that the depth test spares the shading of what is hidden.
            found.sort_unstable_by_key(|(key, _)| *key);
        }
        for ([_, index, number], overlap) in found.drain(..) {
            let object = &objects.all[index as usize];
            self.add_items(
                models,
                object,
                number as usize,
                (object.origin() - camera).as_vec3(),
                overlap,
                sight,
            );
        }
        self.groups = found;
        let (first, first_visible) = (self.commands.len() as u32, self.visible.len() as u32);
        let list = self.finish(models, sight.is_tested);
        if sight.is_tested {
            (self.tested.commands, self.tested.first_visible) =
                (first..self.commands.len() as u32, first_visible);
        }
        list
    }

    fn add_items(
        &mut self,
        models: &Models,
        object: &Object,
        group: usize,
        offset: Vec3,
        overlap: Overlap,
        sight: &Sight,
    ) {
        let sway = if object.style.sway > 0.0 { ((object.style.sway * 65_535.0) as u16).max(1) } else { 0 };
        let bits = (HELD_BIT * u32::from(sight.held_by.is_some()))
            | (BARE_BIT * u32::from(!object.style.takes_decals));
        let (per_view_distance, items) = (object.style.view_distance_m.recip(), object.items_of(group));
        for (item, instance) in
            object.items[items.clone()].iter().zip(object.first_instance + items.start as u32..)
        {
            let centre = item.centre + offset;
            if overlap == Overlap::Partly && !sight.volume.touches_sphere(centre, item.radius_m) {
                continue;
            }
            let distance_m = centre.length();
            let share = distance_m * per_view_distance;
            let last_share = || FIRST_FADE + FADE_BAND + (1.0 - FIRST_FADE - FADE_BAND) * object.chance(item);
            let size = if share < FIRST_FADE { 1.0 } else { ((last_share() - share) / FADE_BAND).min(1.0) };
            if size <= 0.0 || (sight.is_shadow && item.radius_m < 0.5 * sight.error_m) {
                continue;
            }
            if object.omits(item) || (sight.is_occluders && item.radius_m < OCCLUDER_SHARE * distance_m) {
                continue;
            }
            let error_m = sight.error_m.max(sight.error_per_m * (distance_m - item.radius_m));
            let drawable = coarsest_within(models, item, error_m);
            let visible = match object.pose_row(item) {
                Some(row) => {
                    Visible { instance, material: item.material | bits | BENT_BIT, size_and_sway: row }
                }
                None => Visible {
                    instance,
                    material: item.material | bits,
                    size_and_sway: (size * 65_535.0) as u32 | u32::from(sway) << 16,
                },
            };
            // One that is shrinking draws in toward its origin, which may be outside its sphere.
            let sphere = centre.extend(if size < 1.0 { distance_m } else { item.radius_m });
            let variant = &models.drawables[drawable as usize].batch.variant;
            if variant.blends && (variant.adds || !sight.is_shadow) {
                self.blended.extend(
                    (!sight.is_shadow && !sight.is_occluders)
                        .then_some((distance_m, drawable, visible, sphere)),
                );
                continue;
            }
            if sight.is_tested {
                self.sphere_buckets[drawable as usize].push(sphere);
            }
            let bucket = &mut self.buckets[drawable as usize];
            if bucket.is_empty() {
                self.filled_buckets.push(drawable);
            }
            bucket.push(visible);
        }
    }

    fn finish(&mut self, models: &Models, is_tested: bool) -> DrawList {
        let mut list = DrawList::default();
        let mut emit = |runs: &mut Scratch<Run>, drawable: u32, instances: &[Visible]| {
            let drawable = &models.drawables[drawable as usize];
            let command = self.commands.len() as u32;
            match runs.last_mut() {
                Some(run) if run.batch == drawable.batch => run.commands.end += 1,
                _ => runs.push(Run { batch: drawable.batch, commands: command..command + 1 }),
            }
            self.commands.push(Command {
                index_count: drawable.indices.len() as u32,
                instance_count: instances.len() as u32,
                first_index: drawable.indices.start,
                base_vertex: drawable.base_vertex,
                first_instance: self.visible.len() as u32,
            });
            self.visible.extend_from_slice(instances);
            (drawable.indices.len() / 3 * instances.len()) as u64
        };
        self.filled_buckets.sort_by_key(|drawable| models.drawables[*drawable as usize].batch);
        for drawable in self.filled_buckets.drain(..) {
            let bucket = &mut self.buckets[drawable as usize];
            for some in bucket.chunks(if is_tested { TESTED_INSTANCES } else { usize::MAX }) {
                list.triangles += emit(&mut list.opaque, drawable, some);
            }
            self.tested.spheres.append(&mut self.sphere_buckets[drawable as usize]);
            bucket.clear();
        }
        self.blended.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (distance_m, drawable, visible, sphere) in self.blended.drain(..) {
            self.tested.spheres.extend(is_tested.then_some(sphere));
            list.blended_distances_m.push(distance_m);
            list.triangles += emit(&mut list.blended, drawable, &[visible]);
        }
        list
    }
}

fn coarsest_within(models: &Models, item: &Item, error_m: f32) -> u32 {
    let mut drawable = item.drawable;
    while models.drawables[drawable as usize].coarser_error * item.stretch < error_m {
        drawable += 1;
    }
    drawable
}
