//! All that a tracer needs to know of a level. It is plain data, so it can be sent to a farm.

mod gather;
mod picture;
mod sky;

use glam::{Vec2, Vec3, Vec4};
use karst_core::{Error, Result};
pub use picture::Picture;
use serde::{Deserialize, Serialize};
pub use sky::Sky;

#[derive(Clone, Serialize, Deserialize)]
pub struct Scene {
    pub triangles: Vec<Triangle>,
    pub paints: Vec<Paint>,
    pub pictures: Vec<Picture>,
    pub lamps: Vec<Lamp>,
    pub sun: Option<Sun>,
    pub sky: Sky,
    pub bounces: u32,
    /// The scale of detail. Lengths in the tracer follow it, so a level may be in any unit.
    pub texel_m: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    /// For its paint's colour, and for its glow.
    pub uvs: [[Vec2; 3]; 2],
    /// Its paint's colour and alpha, times the mean of its corners'.
    pub color: Vec4,
    pub paint: u32,
    /// No light reaches its back, so what sees that is inside something solid.
    pub has_dark_back: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Paint {
    pub color_picture: Option<u32>,
    pub cover: Cover,
    pub nits: Vec3,
    pub glow_picture: Option<u32>,
    pub glows_behind: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Cover {
    Opaque,
    Cutout(f32),
    /// It stops the share of light that its alpha says.
    Veil,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Lamp {
    pub position: Vec3,
    pub candela: Vec3,
    pub radius_m: f32,
    /// 0 if it has no range.
    pub per_range_squared: f32,
    /// Its dot product with the way from the lamp and 1 is the root of the share that shines that way.
    pub cone: Vec4,
    /// Otherwise the renderer draws its direct light.
    pub is_direct: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sun {
    pub toward: Vec3,
    pub lux: Vec3,
    pub radius_rad: f32,
    pub is_direct: bool,
}

pub fn brightness(color: Vec3) -> f32 {
    color.element_sum() / 3.0
}

impl Triangle {
    /// Its normal, times twice its area.
    pub fn span(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    pub fn uv(&self, set: usize, at: Vec2) -> Vec2 {
        let [a, b, c] = self.uvs[set];
        a + (b - a) * at.x + (c - a) * at.y
    }

    pub fn point(&self, at: Vec2) -> Vec3 {
        let [a, b, c] = self.corners;
        a + (b - a) * at.x + (c - a) * at.y
    }
}

impl Lamp {
    /// On a surface that faces it from `way` away. Nothing counts as nearer than `near_m`.
    pub fn lux(&self, way: Vec3, near_m: f32) -> Vec3 {
        let squared = way.length_squared().max(1e-30);
        let share = squared * self.per_range_squared;
        let window = (1.0 - share * share).max(0.0);
        let within = (self.cone.w - self.cone.truncate().dot(way) / squared.sqrt()).clamp(0.0, 1.0);
        self.candela * (window * window * within * within / squared.max(near_m * near_m))
    }
}

impl Scene {
    pub fn color(&self, triangle: &Triangle, at: Vec2) -> Vec4 {
        let picture = self.paints[triangle.paint as usize].color_picture;
        picture
            .map_or(triangle.color, |own| triangle.color * self.pictures[own as usize].at(triangle.uv(0, at)))
    }

    pub fn nits(&self, triangle: &Triangle, at: Vec2) -> Vec3 {
        let paint = &self.paints[triangle.paint as usize];
        let picture = paint.glow_picture.map(|own| &self.pictures[own as usize]);
        picture.map_or(paint.nits, |own| paint.nits * own.at(triangle.uv(1, at)).truncate())
    }

    pub fn has_light(&self) -> bool {
        let glows = |triangle: &Triangle| self.paints[triangle.paint as usize].nits != Vec3::ZERO;
        !self.lamps.is_empty()
            || self.sun.is_some()
            || !self.sky.is_black()
            || self.triangles.iter().any(glows)
    }

    /// For one that came from elsewhere.
    pub fn check(&self) -> Result<()> {
        let is_near = |point: &Vec3| point.abs().cmple(Vec3::splat(gather::FARTHEST_M)).all();
        let has_picture = |own: Option<u32>| own.is_none_or(|own| (own as usize) < self.pictures.len());
        let is_whole = (self.triangles.iter())
            .all(|own| (own.paint as usize) < self.paints.len() && own.corners.iter().all(is_near))
            && self.paints.iter().all(|own| has_picture(own.color_picture) && has_picture(own.glow_picture))
            && self.pictures.iter().all(Picture::is_whole)
            && self.lamps.iter().all(|lamp| is_near(&lamp.position))
            && self.sky.is_whole()
            && self.bounces <= crate::Options::MOST_BOUNCES
            && self.texel_m.is_normal()
            && self.texel_m > 0.0;
        if is_whole { Ok(()) } else { Err(Error::new("the scene is damaged")) }
    }
}
