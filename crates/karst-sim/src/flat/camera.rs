//! A player's camera in 2D. It moves with the tick, by the size of the canvas, so the game can rely on where it is.

use glam::{DVec2, UVec2, Vec3Swizzles, Vec4};
use karst_core::WORLD_LIMIT_M;
use karst_core::random::Random;
use karst_core::view::{Camera, Projection};
use karst_mem::Gather;
use serde::{Deserialize, Serialize};

use super::Canvas;
use super::laps::nearest;
use super::show::Warp;
use crate::{CameraRig, EntityId, Viewpoint, World};

pub const ZOOMS: std::ops::RangeInclusive<f64> = 0.01..=100.0;
/// How far before the plane it stands, which is where sounds are heard from.
const DISTANCE_M: f64 = 4.0;
/// A shake takes a new aim this often, in ticks.
const SHAKE_TICKS: f64 = 2.5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Entity(EntityId),
    /// Its middle, and with a size it zooms so that all of that is seen.
    Box(DVec2, Option<DVec2>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Following {
    pub subject: Subject,
    pub offset: DVec2,
    /// The subject moves freely in a box this large.
    pub dead_zone_m: DVec2,
    /// It closes about two thirds of a gap in this time.
    pub smoothing_s: f64,
}

/// What a camera shows at one moment.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Framing {
    pub centre: DVec2,
    pub zoom: f64,
    /// Anticlockwise, so the world turns the other way.
    pub roll_deg: f64,
    /// At 1, a space that wraps round closes into a disc.
    pub bend: f64,
}

impl Framing {
    fn lerp(self, other: Self, share: f64) -> Self {
        let turn_deg = (other.roll_deg - self.roll_deg + 180.0).rem_euclid(360.0) - 180.0;
        Self {
            centre: self.centre + (other.centre - self.centre) * share,
            zoom: self.zoom + (other.zoom - self.zoom) * share,
            roll_deg: other.roll_deg - turn_deg * (1.0 - share),
            bend: self.bend + (other.bend - self.bend) * share,
        }
    }

    fn camera(self, height_m: f64) -> Camera {
        let projection =
            Projection::Orthographic { half_height_m: (height_m / 2.0) as f32, near_m: 0.0, far_m: 1e3 };
        let rotation = glam::Quat::from_rotation_z(self.roll_deg.rem_euclid(360.0).to_radians() as f32);
        Camera { position: self.centre.extend(DISTANCE_M), rotation, projection, ..Camera::default() }
    }

    /// The place that is seen so far to the right of its middle, and above it.
    pub fn place_at(self, offset_m: DVec2, around_m: Option<f64>) -> DVec2 {
        let warp =
            Warp::of_camera(self.centre, self.roll_deg.to_radians(), self.bend, around_m, DVec2::ZERO, 1.0);
        warp.map_or(self.centre + offset_m, |warp| warp.place(offset_m * DVec2::new(1.0, -1.0)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FlatCamera {
    pub now: Framing,
    /// As the last tick but one left it, and as the last did. A cut has neither.
    pub(crate) past: [Option<Framing>; 2],
    pub following: Option<Following>,
    /// In metres a second. Along an axis on which it scrolls, it does not follow.
    pub scroll: DVec2,
    /// The corners of what may be seen.
    pub limits: Option<[DVec2; 2]>,
    /// Its strength in metres, its length, and what is left of that.
    shake: [f64; 3],
}

impl Default for FlatCamera {
    fn default() -> Self {
        let now = Framing { centre: DVec2::ZERO, zoom: 1.0, roll_deg: 0.0, bend: 0.0 };
        Self { now, past: [None; 2], following: None, scroll: DVec2::ZERO, limits: None, shake: [0.0; 3] }
    }
}

impl FlatCamera {
    /// The tick under way is not drawn as a journey.
    pub fn cut_to(&mut self, centre: DVec2) {
        (self.now.centre, self.past) = (centre, [None; 2]);
    }

    /// A stronger one that is under way goes on.
    pub fn shake(&mut self, strength_m: f64, seconds: f64) {
        if strength_m >= self.shaking_m() {
            self.shake = [strength_m, seconds, seconds];
        }
    }

    fn shaking_m(&self) -> f64 {
        let [strength_m, length_s, left_s] = self.shake;
        if left_s > 0.0 { strength_m * left_s / length_s } else { 0.0 }
    }

    pub fn size_m(&self, canvas: &Canvas) -> DVec2 {
        canvas.size_m() / self.now.zoom
    }

    /// Limits that are smaller than the view are in its middle.
    pub fn within_limits(&self, centre: DVec2, size_m: DVec2) -> DVec2 {
        let [low, high] = self.limits.unwrap_or([DVec2::splat(-WORLD_LIMIT_M), DVec2::splat(WORLD_LIMIT_M)]);
        centre.clamp(
            (low + size_m / 2.0).min(low.midpoint(high)),
            (high - size_m / 2.0).max(low.midpoint(high)),
        )
    }

    fn step(&mut self, canvas: &Canvas, aim: Option<DVec2>, step_s: f64) {
        let was = aim.map_or(self.now.centre, |aim| nearest(self.now.centre, aim, canvas.around_m));
        let before =
            self.past[1].map(|own| Framing { centre: nearest(own.centre, was, canvas.around_m), ..own });
        let mut centre = was;
        if let Some((following, aim)) = self.following.zip(aim) {
            let share =
                if following.smoothing_s > 0.0 { 1.0 - (-step_s / following.smoothing_s).exp() } else { 1.0 };
            let (gap, slack) = (aim + following.offset - was, following.dead_zone_m / 2.0);
            centre += (gap - gap.clamp(-slack, slack)) * share;
            if let Subject::Box(_, Some(size_m)) = following.subject {
                self.now.zoom += (zoom_for(canvas, size_m) - self.now.zoom) * share;
            }
        }
        let centre = DVec2::select(self.scroll.cmpeq(DVec2::ZERO), centre, was + self.scroll * step_s);
        self.now.centre = self.within_limits(centre, self.size_m(canvas));
        self.past = [before, Some(self.now)];
        self.shake[2] = (self.shake[2] - step_s).max(0.0);
    }

    /// With its size, `progress` of the way through the last tick.
    fn between_ticks(&self, canvas: &Canvas, progress: f64) -> (Framing, DVec2) {
        let own = self.past[0]
            .filter(|_| progress < 1.0)
            .map_or(self.now, |before| before.lerp(self.now, progress));
        let size_m = canvas.size_m() / own.zoom;
        (Framing { centre: self.within_limits(own.centre, size_m), ..own }, size_m)
    }

    fn jolt(&self, ticks: f64) -> DVec2 {
        let (beat, share) = ((ticks / SHAKE_TICKS) as u64, (ticks / SHAKE_TICKS).fract());
        let aim = |beat| DVec2::from_angle(Random::keyed(&[beat]).fraction() * std::f64::consts::TAU);
        if self.shaking_m() > 0.0 {
            aim(beat).lerp(aim(beat + 1), share) * self.shaking_m()
        } else {
            DVec2::ZERO
        }
    }
}

fn zoom_for(canvas: &Canvas, size_m: DVec2) -> f64 {
    (canvas.size_m() / size_m).min_element().clamp(*ZOOMS.start(), *ZOOMS.end())
}

impl World {
    /// Where what it follows is, if that is in its space.
    pub(super) fn aim(&self, rig: &CameraRig) -> Option<DVec2> {
        match rig.flat.following?.subject {
            Subject::Box(centre, _) => Some(centre),
            Subject::Entity(id) => {
                self.identity(id).ok().filter(|own| own.space == rig.space)?;
                Some(
                    self.pose(id).ok()?.position.xy()
                        + DVec2::Y * self.as_walker(id).map_or(0.0, |own| own.size_m.y / 2.0),
                )
            }
        }
    }

    /// With `cuts`, it is there at once.
    pub fn follow_flat(&self, rig: &CameraRig, following: Following, cuts: bool) -> FlatCamera {
        let mut camera = FlatCamera { following: Some(following), ..rig.flat };
        let aim = self.aim(&CameraRig { flat: camera, ..*rig }).filter(|_| cuts);
        if let Some((aim, flat)) = aim.zip(self.space(rig.space).flat.as_ref()) {
            if let Subject::Box(_, Some(size_m)) = following.subject {
                camera.now.zoom = zoom_for(&flat.canvas, size_m);
            }
            camera.cut_to(camera.within_limits(aim + following.offset, camera.size_m(&flat.canvas)));
        }
        camera
    }

    pub(crate) fn step_flat_cameras(&mut self, step_s: f64) {
        for id in self.players.keys().copied().gather() {
            let rig @ CameraRig { space, flat: mut camera, .. } = self.players[&id].camera;
            let (Some(flat), aim) = (&self.space(space).flat, self.aim(&rig)) else { continue };
            camera.following = camera.following.filter(|_| aim.is_some());
            camera.step(&flat.canvas, aim, step_s);
            self.players.entry(id).and_modify(|player| player.camera.flat = camera);
        }
    }

    /// `None` in 3D.
    pub(crate) fn flat_camera(&self, rig: &CameraRig, progress: f64) -> Option<Camera> {
        let (framing, size_m) =
            rig.flat.between_ticks(&self.space(rig.space).flat.as_ref()?.canvas, progress);
        Some(framing.camera(size_m.y))
    }

    /// Narrows a view to the part of its area that the canvas takes, in an output of `size`. It does nothing in 3D.
    pub fn fit_view(&self, view: &mut Viewpoint, rig: &CameraRig, size: [u32; 2], progress: f64) {
        let Some(flat) = &self.space(rig.space).flat else { return };
        let sides = UVec2::from(size).as_vec2();
        let sides = Vec4::new(sides.x, sides.y, sides.x, sides.y);
        let [left, top, right, bottom] = (Vec4::from(view.area) * sides).round().as_uvec4().into();
        let room = UVec2::new(right - left, bottom - top).max(UVec2::ONE);
        let (taken, scale) = flat.canvas.fitted(room);
        let corner = UVec2::new(left, top) + (room - taken) / 2;
        view.area = (glam::UVec4::from((corner, corner + taken)).as_vec4() / sides).into();
        let (framing, size_m) = rig.flat.between_ticks(&flat.canvas, progress);
        let seen_m = size_m * taken.as_dvec2() / (flat.canvas.size_px.as_dvec2() * scale);
        let [before, after] = self.flow.elapsed;
        let centre = rig.flat.within_limits(framing.centre, seen_m)
            + rig.flat.jolt(before + (after - before) * progress);
        (view.camera, view.bend) = (Framing { centre, ..framing }.camera(seen_m.y), framing.bend);
    }
}
