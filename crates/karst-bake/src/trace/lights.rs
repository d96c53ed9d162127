//! Lamps and glowing surfaces, as things to aim a ray at.

use glam::{Vec2, Vec3};
use karst_core::Bounds;

use super::sampler::{self, Sampler};
use crate::scene::{Scene, brightness};

/// Glowing triangles within this many texels of each other count as one light.
const GLOW_TEXELS: f32 = 24.0;

pub struct Light {
    pub centre: Vec3,
    pub radius_m: f32,
    /// Roughly its candela, whichever way.
    pub strength: f32,
    kind: Kind,
}

enum Kind {
    Lamp(usize),
    Glow { triangles: Vec<u32>, totals: Vec<f32> },
}

pub struct Lights {
    /// Those that glow come first.
    pub all: Vec<Light>,
    pub glows: usize,
    pub totals: Vec<f32>,
    pub bounds: Bounds,
    /// For each triangle that may be aimed at: its light, and the odds of each square metre within that.
    pub of_triangle: rustc_hash::FxHashMap<u32, (u32, f32)>,
}

/// A point on a light, as seen from a surface.
pub struct Aim {
    pub direction: Vec3,
    pub distance_m: f32,
    /// What a surface that faces it would get, if nothing is in the way.
    pub lux: Vec3,
    /// The odds for each steradian. A lamp's are endless.
    pub odds: f32,
}

impl Lights {
    pub fn new(scene: &Scene) -> Self {
        let mut glowing: Vec<(u32, f32)> = Vec::new();
        for (triangle, number) in scene.triangles.iter().zip(0..) {
            if scene.paints[triangle.paint as usize].nits != Vec3::ZERO {
                let nits = |index| scene.nits(triangle, sampler::on_triangle(Sampler::new(0, index).pair(0)));
                let candela =
                    brightness((0..32).map(nits).sum::<Vec3>() / 32.0) * triangle.span().length() / 2.0;
                glowing.extend((candela > 1e-20).then_some((number, candela)));
            }
        }
        let mut lights = Self {
            all: Vec::new(),
            glows: 0,
            totals: Vec::new(),
            bounds: Bounds::EMPTY,
            of_triangle: Default::default(),
        };
        lights.add_glows(scene, &mut glowing);
        lights.glows = lights.all.len();
        lights.all.extend(scene.lamps.iter().enumerate().map(|(index, lamp)| Light {
            centre: lamp.position,
            radius_m: scene.texel_m,
            strength: brightness(lamp.candela),
            kind: Kind::Lamp(index),
        }));
        lights.totals = sampler::running_totals(lights.all.iter().map(|light| light.strength));
        lights.bounds = Bounds::of(lights.all.iter().map(|light| light.centre));
        lights
    }

    fn add_glows(&mut self, scene: &Scene, glowing: &mut [(u32, f32)]) {
        let corners = |(number, _): &(u32, f32)| scene.triangles[*number as usize].corners;
        let centre = |own: &(u32, f32)| corners(own).iter().sum::<Vec3>() / 3.0;
        let (bounds, spread) =
            (Bounds::of(glowing.iter().flat_map(corners)), Bounds::of(glowing.iter().map(centre)));
        let axis = spread.size().max_position();
        if glowing.len() > 1 && spread.size()[axis] > GLOW_TEXELS * scene.texel_m {
            // At the middle, not the median, so that two lamps come apart whole.
            glowing.sort_by(|a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
            let low = glowing.partition_point(|own| centre(own)[axis] < spread.centre()[axis]);
            let (low, high) = glowing.split_at_mut(low.clamp(1, glowing.len() - 1));
            self.add_glows(scene, low);
            return self.add_glows(scene, high);
        }
        glowing.sort_by_key(|(number, _)| *number);
        let totals = sampler::running_totals(glowing.iter().map(|(_, candela)| *candela));
        let Some(&all) = totals.last() else { return };
        for (number, candela) in &*glowing {
            let area_m2 = scene.triangles[*number as usize].span().length() / 2.0;
            self.of_triangle.insert(*number, (self.all.len() as u32, candela / all / area_m2));
        }
        self.all.push(Light {
            centre: bounds.centre(),
            radius_m: bounds.size().length() / 2.0,
            strength: all / 2.0,
            kind: Kind::Glow { triangles: glowing.iter().map(|(number, _)| *number).collect(), totals },
        });
    }
}

impl Light {
    /// A guess at what it gives a surface, which is above 0 wherever that could be.
    #[inline]
    pub fn promise(&self, point: Vec3, normal: Vec3) -> f32 {
        let way = self.centre - point;
        let squared = way.length_squared().max(self.radius_m * self.radius_m);
        self.strength * ((way.dot(normal) + self.radius_m) / squared.sqrt()).clamp(0.0, 1.0) / squared
    }

    #[inline]
    pub fn aim(&self, scene: &Scene, from: Vec3, mut pair: Vec2) -> Option<Aim> {
        match &self.kind {
            Kind::Lamp(index) => {
                let way = self.centre - from;
                let (lux, distance_m) = (scene.lamps[*index].lux(way, scene.texel_m), way.length());
                let aim = Aim { direction: way / distance_m, distance_m, lux, odds: f32::INFINITY };
                (lux != Vec3::ZERO && distance_m > 0.0).then_some(aim)
            }
            Kind::Glow { triangles, totals } => {
                let (index, odds) = sampler::pick(totals, &mut pair.x);
                let (triangle, at) =
                    (&scene.triangles[triangles[index] as usize], sampler::on_triangle(pair));
                let way = triangle.point(at) - from;
                let distance_m = way.length();
                let (direction, paint) = (way / distance_m, &scene.paints[triangle.paint as usize]);
                let shown_m2 = -triangle.span().dot(direction) / 2.0;
                let shown_m2 = if paint.glows_behind { shown_m2.abs() } else { shown_m2 };
                let odds = odds * distance_m * distance_m / shown_m2;
                let lux = || scene.nits(triangle, at) * (super::cover(scene, triangle, at) / odds);
                (odds > 0.0 && odds.is_finite()).then(|| Aim { direction, distance_m, lux: lux(), odds })
            }
        }
    }
}
