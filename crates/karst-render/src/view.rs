//! A camera's geometry, and the uniforms that tell shaders of it. Shaders see offsets from the camera.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use karst_core::frame::{FrameData, View};
use karst_core::render::RenderOptions;
use karst_core::view::{Camera, Projection};

use crate::cascades::{CASCADES, Cascades};
use crate::culling::Volume;
use crate::{Gpu, setup};

pub const WGSL: &str = include_str!("view.wgsl");

/// Every pattern on the ground or in the sky repeats within these, so shaders need only the remainder.
const FINE_PERIOD_M: f64 = 256.0;
const COARSE_PERIOD_M: f64 = 32_768.0;
const TIME_PERIOD_S: f64 = 1_000.0;

const CLOUD_VELOCITY: DVec2 = DVec2::new(7.0, 3.0);

/// Stands for water, a horizon or an end of shadows that is not there.
const NEVER_M: f32 = 1.0e30;

pub struct Lens {
    pub position: DVec3,
    right: Vec3,
    up: Vec3,
    pub forward: Vec3,
    /// Half the picture: one metre away in perspective, and anywhere if not.
    half_size: Vec2,
    near_m: f32,
    /// `None` in perspective.
    far_m: Option<f32>,
    size_px: Vec2,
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
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| self.clip_from_offset().row(row));
        let [left, right, bottom, top] =
            [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        Volume::new(&[left, right, bottom, top, self.forward.extend(-self.near_m)])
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
    most_shadow_depth: f32,
    /// A binding starts at a multiple of 256 bytes.
    padding: [Vec4; 11],
}

/// The camera's uniforms, and a copy for each cascade that differs only in its projection.
pub struct ViewUniforms {
    pub layout: wgpu::BindGroupLayout,
    pub camera: wgpu::BindGroup,
    pub cascades: [wgpu::BindGroup; CASCADES],
    buffer: wgpu::Buffer,
}

impl ViewUniforms {
    pub fn new(gpu: &Gpu) -> Self {
        const BYTES: u64 = size_of::<Uniform>() as u64;
        const { assert!(BYTES.is_multiple_of(256)) };
        let layout = setup::layout(
            gpu,
            "view",
            &[(wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, setup::UNIFORM)],
        );
        let buffer = setup::buffer(gpu, "view", BYTES * (1 + CASCADES as u64), wgpu::BufferUsages::UNIFORM);
        let group = |index: usize| {
            let binding = wgpu::BufferBinding {
                buffer: &buffer,
                offset: index as u64 * BYTES,
                size: BYTES.try_into().ok(),
            };
            setup::bind(gpu, &layout, &[wgpu::BindingResource::Buffer(binding)])
        };
        Self { camera: group(0), cascades: std::array::from_fn(|index| group(index + 1)), layout, buffer }
    }

    pub fn write(
        &self,
        gpu: &Gpu,
        frame: &FrameData,
        view: &View,
        lens: &Lens,
        cascades: &Cascades,
        options: &RenderOptions,
    ) {
        let (sky, place, cell) = (&frame.sky, lens.position.xz(), lens.position.floor());
        let wrapped = |place: DVec2, period_m: f64| place.rem_euclid(DVec2::splat(period_m)).as_vec2();
        // Koschmieder: visibility is where 5% is left, which is three optical depths.
        let haze_per_m = if options.fog { 3.0 / sky.visibility_m } else { 0.0 };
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
            cascade_ends_m: cascades
                .all
                .map(|cascade| if options.shadows { cascade.end_m } else { -NEVER_M }),
            fine_place: wrapped(place, FINE_PERIOD_M),
            coarse_place: wrapped(place, COARSE_PERIOD_M),
            cloud_place: wrapped(place - CLOUD_VELOCITY * frame.time_s, COARSE_PERIOD_M),
            size_px: lens.size_px,
            time_s: frame.time_s.rem_euclid(TIME_PERIOD_S) as f32,
            horizon_m: frame
                .climate
                .filter(|_| options.fog)
                .map_or(NEVER_M, |_| view.terrain.horizon_m.max(1.0)),
            eye_height_m: view.terrain.eye_height_m,
            water_level_m: frame.climate.and_then(|climate| climate.water_level_m).unwrap_or(-NEVER_M),
            snow_line_m: frame.climate.map_or(0.0, |climate| climate.snow_line_m),
            shadow_texel: 1.0 / options.shadow_size as f32,
            cloud_shade: if frame.climate.is_some() && options.shadows { 0.7 } else { 0.0 },
            most_shadow_depth: if gpu.has(wgpu::Features::DEPTH_CLIP_CONTROL) { NEVER_M } else { 1.0 },
            padding: Zeroable::zeroed(),
        };
        let mut all = [camera; 1 + CASCADES];
        for (uniform, cascade) in all[1..].iter_mut().zip(&cascades.all) {
            uniform.clip_from_offset = cascades.clip_from_offset(cascade);
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(&all));
    }
}
