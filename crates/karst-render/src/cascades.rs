//! Fits the sun's shadow maps to a view, so that their texels stay put as the camera moves and turns.

use glam::{DMat3, DVec3, Mat3, Mat4, Vec3, Vec4};

use crate::culling::Volume;
use crate::view::Lens;

pub const CASCADES: usize = 4;

/// The first cascade ends about here, which suits something the size of a person.
const FIRST_CASCADE_M: f32 = 14.0;

/// Each cascade also covers this share of the one before, where the two are blended.
const BLEND_SHARE: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Cascade {
    /// From the camera, along the sun's right, up and toward it.
    pub centre: Vec3,
    pub radius_m: f32,
    /// The depth in the view at which it ends.
    pub end_m: f32,
}

pub struct Cascades {
    /// The sun's right and up, and the way toward it.
    pub axes: Mat3,
    pub all: [Cascade; CASCADES],
    /// The share of each map's side that is drawn, round its middle.
    pub used_share: f32,
}

impl Cascades {
    /// A small picture needs only `used` of the `size` texels along a map's side.
    pub fn new(lens: &Lens, axes: Mat3, [near_m, far_m]: [f32; 2], [used, size]: [u32; 2]) -> Self {
        let used_share = used as f32 / size as f32;
        let span_m = (far_m - near_m).max(1e-6);
        let first_m = FIRST_CASCADE_M.max(near_m / 8.0).min(span_m / 8.0);
        let growth = (span_m / first_m).powf(1.0 / (CASCADES - 1) as f32);
        let end_m = |index: usize| near_m + first_m * growth.powi(index as i32);
        let sun_from_world: DMat3 = axes.as_dmat3().transpose();
        let camera = sun_from_world * lens.position;
        let all = std::array::from_fn(|index| {
            let start_m = index.checked_sub(1).map_or(near_m, |before| end_m(before) * (1.0 - BLEND_SHARE));
            let (depth_m, radius_m) = lens.sphere_round(start_m, end_m(index));
            // The margin holds the snapping below and the filter's reach.
            let radius_m = radius_m * (1.0 + 8.0 / used as f32) / used_share;
            let texel_m = 2.0 * f64::from(radius_m) / f64::from(size);
            let centre: DVec3 = camera + sun_from_world * (lens.forward * depth_m).as_dvec3();
            Cascade {
                centre: ((centre / texel_m).round() * texel_m - camera).as_vec3(),
                radius_m,
                end_m: end_m(index),
            }
        });
        Self { axes, all, used_share }
    }

    /// Depth runs from 0, a radius behind the centre, to 1, three radii toward the sun.
    pub fn clip_from_offset(&self, cascade: &Cascade) -> Mat4 {
        let scale = Vec3::new(1.0, 1.0, 0.25) / cascade.radius_m;
        Mat4::from_translation(Vec3::Z * 0.25 - cascade.centre * scale)
            * Mat4::from_mat3(Mat3::from_diagonal(scale) * self.axes.transpose())
    }

    /// Open toward the sun, since anything there can cast into the cascade.
    pub fn casters(&self, cascade: &Cascade) -> Volume {
        let side = |axis: usize, sign: f32| -> Vec4 {
            (self.axes.col(axis) * sign)
                .extend(cascade.radius_m * self.used_share - sign * cascade.centre[axis])
        };
        Volume::new(&[side(0, 1.0), side(0, -1.0), side(1, 1.0), side(1, -1.0), side(2, 1.0)])
    }
}
