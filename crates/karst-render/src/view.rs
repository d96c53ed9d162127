//! A camera's geometry, and the uniforms that tell shaders of it. Shaders see offsets from the camera.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use karst_core::frame::{FrameData, View};
use karst_core::render::RenderOptions;
use karst_core::view::{Camera, Focus, Projection};
use karst_mem::Scratch;
use wgpu::BufferUsages;

use crate::cascades::{CASCADES, Cascades};
use crate::clusters::Grid;
use crate::culling::Volume;
use crate::light_shadows::FACES;
use crate::{Gpu, setup};

/// Every pattern on the ground or in the sky repeats within these, so shaders need only the remainder.
const FINE_PERIOD_M: f64 = 256.0;
const COARSE_PERIOD_M: f64 = 32_768.0;
const TIME_PERIOD_S: f64 = 1_000.0;

const CLOUD_VELOCITY: DVec2 = DVec2::new(7.0, 3.0);

/// Stands for water, a horizon or a limit that is not there.
const NEVER_M: f32 = 1.0e30;

/// Each has its own half of the range of depth, as in `view.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    World,
    FirstPerson,
}

impl Layer {
    pub fn enter(self, pass: &mut wgpu::RenderPass, target: &wgpu::TextureView) {
        let (size, least) = (target.texture().size(), if self == Self::World { 0.0 } else { 0.5 });
        pass.set_viewport(0.0, 0.0, size.width as f32, size.height as f32, least, least + 0.5);
    }
}

pub struct Lens {
    pub position: DVec3,
    right: Vec3,
    up: Vec3,
    pub forward: Vec3,
    /// Half the picture: one metre away in perspective, and anywhere if not.
    pub half_size: Vec2,
    near_m: f32,
    /// `None` in perspective.
    far_m: Option<f32>,
    pub size_px: Vec2,
}

impl Lens {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let (half_height, near_m, far_m) = match camera.projection {
            Projection::Perspective { fov_y_rad, near_m } => ((fov_y_rad / 2.0).tan(), near_m, None),
            Projection::Orthographic { half_height_m, near_m, far_m } => (half_height_m, near_m, Some(far_m)),
        };
        let (axes, size_px) = (Mat3::from_quat(camera.rotation), Vec2::new(size[0] as f32, size[1] as f32));
        let (right, up, forward, half_size) =
            (axes.x_axis, axes.y_axis, -axes.z_axis, size_px * half_height / size_px.y);
        Self { position: camera.position, right, up, forward, half_size, near_m, far_m, size_px }
    }

    fn clip_from_offset(&self) -> Mat4 {
        let (z, w) = match self.far_m {
            None => (Vec4::W * self.near_m, self.forward.extend(0.0)),
            Some(far_m) => ((-self.forward).extend(far_m) / (far_m - self.near_m), Vec4::W),
        };
        Mat4::from_cols(
            (self.right / self.half_size.x).extend(0.0),
            (self.up / self.half_size.y).extend(0.0),
            z,
            w,
        )
        .transpose()
    }

    pub fn frustum(&self) -> Volume {
        self.frustum_within(f32::MAX)
    }

    pub fn frustum_within(&self, depth_m: f32) -> Volume {
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| self.clip_from_offset().row(row));
        let [left, right, bottom, top] =
            [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        Volume::new(&[
            left,
            right,
            bottom,
            top,
            self.forward.extend(-self.near_m),
            (-self.forward).extend(depth_m),
        ])
    }

    pub fn is_perspective(&self) -> bool {
        self.far_m.is_none()
    }

    /// Along its right, up and forward.
    pub fn along_axes(&self, offset: Vec3) -> Vec3 {
        Vec3::new(offset.dot(self.right), offset.dot(self.up), offset.dot(self.forward))
    }

    /// What a circle covers along one side of the picture, in the units of `half_size`.
    pub fn extent(&self, across_m: f32, depth_m: f32, radius_m: f32) -> [f32; 2] {
        if self.far_m.is_some() {
            return [across_m - radius_m, across_m + radius_m];
        }
        let tangent_m = (across_m * across_m + depth_m * depth_m - radius_m * radius_m).sqrt();
        // The test also fails on NaN, which is a camera inside the circle.
        [-1.0, 1.0].map(|side| {
            let ahead = depth_m * tangent_m - side * radius_m * across_m;
            if ahead > 0.0 { (across_m * tangent_m + side * radius_m * depth_m) / ahead } else { side * 1e9 }
        })
    }

    /// The depth and radius of a sphere that holds all that lies between two edges of a row of the picture.
    pub fn cut_by_row(&self, centre: Vec2, radius_m: f32, [low, high]: [f32; 2]) -> (f32, f32) {
        let unit_m = if self.far_m.is_some() { 1.0 } else { centre.y };
        let edge = match centre.x {
            across_m if across_m < low * unit_m => low,
            across_m if across_m > high * unit_m => high,
            _ => return (centre.y, radius_m),
        };
        let slope = if self.far_m.is_some() { 0.0 } else { edge };
        let (beyond, per_length) = (centre.x - edge * unit_m, 1.0 / (1.0 + slope * slope));
        (
            centre.y + beyond * slope * per_length,
            (radius_m * radius_m - beyond * beyond * per_length).max(0.0).sqrt(),
        )
    }

    /// The size of a pixel for each metre of distance, and that which it has at any.
    pub fn pixel_m(&self) -> (f32, f32) {
        let size = 2.0 * self.half_size.y / self.size_px.y;
        if self.far_m.is_none() { (size, 0.0) } else { (0.0, size) }
    }

    /// The depth of the centre, and the radius, of the least sphere round a slice of the view.
    pub fn sphere_round(&self, start_m: f32, end_m: f32) -> (f32, f32) {
        let (middle_m, corner) = ((start_m + end_m) / 2.0, self.half_size.length());
        match self.far_m {
            None => {
                let depth_m = (middle_m * (1.0 + corner * corner)).min(end_m);
                (depth_m, (end_m - depth_m).hypot(end_m * corner))
            }
            Some(_) => (middle_m, (end_m - middle_m).hypot(corner)),
        }
    }
}

/// As in `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    clip_from_offset: Mat4,
    right_and_half_width: Vec4,
    up_and_half_height: Vec4,
    forward_and_near: Vec4,
    cell: [i32; 3],
    far_m: f32,
    fraction_and_height: Vec4,
    sun_and_exposure: Vec4,
    sun_right_and_cloud_cover: Vec4,
    sun_up_and_haze: Vec4,
    cascades: [Vec4; CASCADES],
    cascade_ends_m: [f32; CASCADES],
    fine_place: Vec2,
    coarse_place: Vec2,
    cloud_place: Vec2,
    size_px: Vec2,
    time_s: f32,
    horizon_m: f32,
    eye_height_m: f32,
    water_level_m: f32,
    snow_line_m: f32,
    shadow_texel: f32,
    cloud_shade: f32,
    most_depth: f32,
    backdrop: Vec4,
    grids: [Grid; 2],
    focus_m_and_far_blur: Vec2,
    unused: Vec2,
    cells_from_offset: [Vec4; 3],
    probe_counts: [u32; 4],
    /// A binding starts at a multiple of 256 bytes.
    padding: Vec4,
}

/// What a view's uniforms are made from.
pub struct Setting<'a> {
    pub frame: &'a FrameData,
    pub view: &'a View,
    pub lens: &'a Lens,
    pub cascades: &'a Cascades,
    /// That of the lights, and that of the decals and probes.
    pub grids: [Grid; 2],
    pub options: &'a RenderOptions,
    pub water_level_m: Option<f32>,
    /// The baked probes: into their cells, and how many there are.
    pub volume: (Mat4, glam::UVec3),
}

/// The camera's uniforms, and a copy for each shadow map that differs only in its projection.
pub struct ViewUniforms {
    pub layout: wgpu::BindGroupLayout,
    /// As in `view.wgsl`; the meter writes it.
    pub adaptation: wgpu::Buffer,
    groups: Vec<wgpu::BindGroup>,
    buffer: wgpu::Buffer,
}

impl ViewUniforms {
    pub fn new(gpu: &Gpu, options: &RenderOptions) -> Self {
        const BYTES: u64 = size_of::<Uniform>() as u64;
        const { assert!(BYTES.is_multiple_of(256)) };
        let count = (1 + CASCADES + FACES * options.shadowed_lights as usize) as u64;
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE;
        let layout = setup::layout(gpu, "view", &[(stages, setup::UNIFORM); 2]);
        let buffer = setup::buffer(gpu, "view", BYTES * count, BufferUsages::UNIFORM);
        let adaptation = setup::buffer(gpu, "adaptation", 16, BufferUsages::UNIFORM | BufferUsages::STORAGE);
        let group = |index: u64| {
            let own =
                wgpu::BufferBinding { buffer: &buffer, offset: index * BYTES, size: BYTES.try_into().ok() };
            setup::bind(gpu, &layout, &[wgpu::BindingResource::Buffer(own), adaptation.as_entire_binding()])
        };
        let uniforms = Self { groups: (0..count).map(group).collect(), layout, adaptation, buffer };
        uniforms.reset_adaptation(gpu);
        uniforms
    }

    pub fn camera(&self) -> &wgpu::BindGroup {
        &self.groups[0]
    }

    pub fn shadow(&self, index: usize) -> &wgpu::BindGroup {
        &self.groups[1 + index]
    }

    pub fn reset_adaptation(&self, gpu: &Gpu) {
        gpu.queue.write_buffer(&self.adaptation, 0, bytemuck::bytes_of(&Vec4::ONE));
    }

    pub fn write(&self, gpu: &Gpu, setting: &Setting, shadow_projections: &[Mat4]) {
        let Setting { frame, view, lens, cascades, grids, options, water_level_m, volume } = *setting;
        let (sky, place, cell) = (&frame.sky, lens.position.xz(), lens.position.floor());
        let wrapped = |place: DVec2, period_m: f64| place.rem_euclid(DVec2::splat(period_m)).as_vec2();
        // Koschmieder: visibility is where 5% is left, which is three optical depths.
        let visibility_m = sky.plain.map_or(Some(sky.visibility_m), |plain| plain.visibility_m);
        let haze_per_m = visibility_m.filter(|_| options.fog).map_or(0.0, |own| 3.0 / own);
        let horizon_m =
            frame.climate.map(|_| view.terrain.horizon_m).or(view.blocks.as_ref().map(|own| own.horizon_m));
        let camera = Uniform {
            clip_from_offset: lens.clip_from_offset(),
            right_and_half_width: lens.right.extend(lens.half_size.x),
            up_and_half_height: lens.up.extend(lens.half_size.y),
            forward_and_near: lens.forward.extend(lens.near_m),
            cell: cell.as_ivec3().into(),
            far_m: lens.far_m.unwrap_or(0.0),
            fraction_and_height: (lens.position - cell).as_vec3().extend(lens.position.y as f32),
            sun_and_exposure: cascades.axes.z_axis.extend(1.0 / (1.2 * sky.exposure_ev100.exp2())),
            sun_right_and_cloud_cover: cascades.axes.x_axis.extend(sky.cloud_cover),
            sun_up_and_haze: cascades.axes.y_axis.extend(haze_per_m),
            cascades: cascades.all.map(|cascade| cascade.centre.extend(cascade.radius_m)),
            cascade_ends_m: cascades.all.map(|cascade| cascade.end_m),
            fine_place: wrapped(place, FINE_PERIOD_M),
            coarse_place: wrapped(place, COARSE_PERIOD_M),
            cloud_place: wrapped(place - CLOUD_VELOCITY * frame.time_s, COARSE_PERIOD_M),
            size_px: lens.size_px,
            time_s: frame.time_s.rem_euclid(TIME_PERIOD_S) as f32,
            horizon_m: horizon_m.filter(|_| options.fog).map_or(NEVER_M, |own| own.max(1.0)),
            eye_height_m: view.terrain.eye_height_m,
            water_level_m: water_level_m.unwrap_or(-NEVER_M),
            snow_line_m: frame.climate.map_or(0.0, |climate| climate.snow_line_m),
            shadow_texel: 1.0 / options.shadow_size as f32,
            cloud_shade: if frame.climate.is_some() && sky.plain.is_none() {
                0.7 + 0.25 * sky.cloud_cover.powi(4)
            } else {
                0.0
            },
            most_depth: NEVER_M,
            backdrop: sky.plain.map_or(Vec4::ZERO, |plain| plain.color.extend(0.0)),
            grids,
            focus_m_and_far_blur: view
                .camera
                .focus
                .map_or(Vec2::ZERO, |focus| Vec2::new(focus.distance_m, far_blur(lens, focus))),
            unused: Vec2::ZERO,
            cells_from_offset: [0, 1, 2].map(|row| volume.0.row(row)),
            probe_counts: volume.1.extend(0).into(),
            padding: Zeroable::zeroed(),
        };
        let shadow = |clip_from_offset: &Mat4| {
            let is_flat = clip_from_offset.row(3) == Vec4::W;
            let most_depth =
                if is_flat && !gpu.has(wgpu::Features::DEPTH_CLIP_CONTROL) { 1.0 } else { NEVER_M };
            let mut uniform = camera;
            (uniform.clip_from_offset, uniform.most_depth) = (*clip_from_offset, most_depth);
            uniform
        };
        let all: Scratch<Uniform> =
            [camera].into_iter().chain(shadow_projections.iter().map(shadow)).collect();
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&all));
    }
}

/// The radius of the blur of what is very far, as a share of the picture's height, by the thin lens.
fn far_blur(lens: &Lens, focus: Focus) -> f32 {
    const PICTURE_M: f32 = 0.024;
    let length_m = PICTURE_M / (2.0 * lens.half_size.y);
    length_m * length_m / (focus.f_stop * (focus.distance_m - length_m).max(1e-3)) / (2.0 * PICTURE_M)
}
