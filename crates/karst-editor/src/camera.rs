//! The editor's own camera, and the way between the world and the view.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::{DQuat, DVec3};
use karst_core::WORLD_LIMIT_M;
use karst_core::view::{Camera, Look, Projection};

const FOV_Y_RAD: f32 = 0.96;
const DEG_PER_POINT: f64 = 0.22;
pub const SPEEDS_M_PER_S: std::ops::RangeInclusive<f64> = 0.1..=5_000.0;

#[derive(Clone, Copy)]
pub struct Eye {
    pub position: DVec3,
    pub look: Look,
    /// To the point ahead that it swings round.
    pub distance_m: f64,
    pub speed_m_per_s: f64,
    /// Where the view is in the window.
    pub area: Rect,
    /// It faces the plane of a 2D game, which then looks just as it would without perspective.
    pub is_flat: bool,
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    /// Of unit length.
    pub direction: DVec3,
}

impl Ray {
    pub fn at(self, distance_m: f64) -> DVec3 {
        self.origin + self.direction * distance_m
    }

    pub fn on_plane(self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let distance_m = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..1e6).contains(&distance_m).then(|| self.at(distance_m))
    }
}

impl Eye {
    pub fn new(camera: Camera) -> Self {
        let (look, area) = (
            Look::along(camera.rotation.as_dquat() * DVec3::NEG_Z),
            Rect::from_min_size(Pos2::ZERO, Vec2::ONE),
        );
        let mut eye = Self {
            position: camera.position,
            look,
            distance_m: 15.0,
            speed_m_per_s: 15.0,
            area,
            is_flat: false,
        };
        if let Projection::Orthographic { half_height_m, .. } = camera.projection {
            (eye.is_flat, eye.look) = (true, Look::default());
            eye.frame(camera.position, f64::from(half_height_m / (FOV_Y_RAD / 2.0).tan()));
        }
        eye
    }

    pub fn camera(&self) -> Camera {
        let projection = match self.is_flat {
            true => Projection::Orthographic {
                half_height_m: self.distance_m as f32 * (FOV_Y_RAD / 2.0).tan(),
                near_m: 0.0,
                far_m: 1e5,
            },
            false => Projection::Perspective { fov_y_rad: FOV_Y_RAD, near_m: 0.1 },
        };
        Camera { position: self.position, rotation: self.look.rotation().as_quat(), projection, focus: None }
    }

    pub fn pivot(&self) -> DVec3 {
        self.position + self.look.forward() * self.distance_m
    }

    pub fn go(&mut self, to: DVec3) {
        self.position = to.clamp(DVec3::splat(-WORLD_LIMIT_M), DVec3::splat(WORLD_LIMIT_M));
    }

    pub fn turn(&mut self, moved: Vec2) {
        self.look.yaw_deg = (self.look.yaw_deg - f64::from(moved.x) * DEG_PER_POINT) % 360.0;
        self.look.pitch_deg = (self.look.pitch_deg - f64::from(moved.y) * DEG_PER_POINT).clamp(-90.0, 90.0);
    }

    pub fn orbit(&mut self, change: impl FnOnce(&mut Self)) {
        let pivot = self.pivot();
        (!self.is_flat).then(|| change(self));
        self.frame(pivot, self.distance_m);
    }

    pub fn frame(&mut self, point: DVec3, distance_m: f64) {
        let (point, most_m) = if self.is_flat { (point.with_z(0.0), 1_000.0) } else { (point, 50_000.0) };
        self.distance_m = distance_m.clamp(0.2, most_m);
        self.go(point - self.look.forward() * self.distance_m);
    }

    pub fn pan(&mut self, moved: Vec2) {
        let across = DVec3::new((-moved.x).into(), moved.y.into(), 0.0);
        self.go(self.position + self.look.rotation() * across * self.metres_per_point(self.pivot()));
    }

    /// `way` is right, up and back; up is the world's.
    pub fn fly(&mut self, way: DVec3, seconds: f64) {
        if self.is_flat {
            return self.go(self.position + DVec3::new(way.x, -way.z, 0.0) * self.distance_m * seconds);
        }
        self.go(self.position
            + (self.look.rotation() * way.with_y(0.0) + DVec3::Y * way.y) * self.speed_m_per_s * seconds);
    }

    pub fn lens(&self) -> Lens {
        let focal = f64::from(self.area.height() / 2.0 / (FOV_Y_RAD / 2.0).tan());
        Lens {
            position: self.position,
            from_world: self.look.rotation().inverse(),
            focal,
            centre: self.area.center(),
        }
    }

    pub fn metres_per_point(&self, at: DVec3) -> f64 {
        (at - self.position).dot(self.look.forward()).max(0.05) / self.lens().focal
    }

    pub fn ray(&self, pointer: Pos2) -> Ray {
        let offset = pointer - self.area.center();
        let direction =
            self.look.rotation() * DVec3::new(offset.x.into(), (-offset.y).into(), -self.lens().focal);
        Ray { origin: self.position, direction: direction.normalize() }
    }
}

#[derive(Clone, Copy)]
pub struct Lens {
    position: DVec3,
    from_world: DQuat,
    /// In points.
    focal: f64,
    centre: Pos2,
}

impl Lens {
    const NEAR_M: f64 = 0.05;

    fn flat(&self, seen: DVec3) -> Pos2 {
        self.centre + vec2((seen.x * self.focal / -seen.z) as f32, (seen.y * self.focal / seen.z) as f32)
    }

    /// `None` behind the camera.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        Some(self.from_world * (point - self.position))
            .filter(|seen| seen.z < -Self::NEAR_M)
            .map(|seen| self.flat(seen))
    }

    /// The part of a line that is ahead.
    pub fn segment(&self, ends: [DVec3; 2]) -> Option<[Pos2; 2]> {
        let [from, to] = ends.map(|end| self.from_world * (end - self.position));
        let cut = |end: DVec3| {
            if end.z < -Self::NEAR_M {
                end
            } else {
                from.lerp(to, (-Self::NEAR_M - from.z) / (to.z - from.z))
            }
        };
        (from.z.min(to.z) < -Self::NEAR_M).then(|| [from, to].map(|end| self.flat(cut(end))))
    }
}
