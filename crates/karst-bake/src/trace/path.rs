//! Follows light back from a surface through its bounces. Every surface is taken to be matt.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::choice::Choice;
use super::sampler::{self, Sampler};
use super::{ENDLESS, Hit, Ray, Walker, lifted};

/// A path that carries less than this share of its light may end, and the rest make up for it.
const SURE_SHARE: f32 = 0.5;

/// A place that rays leave from.
#[derive(Clone, Copy)]
pub struct Spot {
    pub origin: Vec3,
    pub normal: Vec3,
}

/// The weight of the first of two ways to find the same light (Veach and Guibas, 1995).
fn favour(own_odds: f32, other_odds: f32) -> f32 {
    let ratio = other_odds / own_odds;
    1.0 / (1.0 + ratio * ratio)
}

impl Walker<'_> {
    /// Aims at one light. Returns the way to it, and lux whose mean is those from all of them.
    #[inline]
    pub(super) fn aimed(&mut self, spot: Spot, choice: &Choice, mut pair: Vec2) -> Option<(Vec3, Vec3)> {
        let (light, odds) = self.choose(choice, &mut pair.x)?;
        let aim = self.tracer.lights.all[light as usize].aim(&self.tracer.scene, spot.origin, pair)?;
        let cosine = aim.direction.dot(spot.normal);
        let length = aim.distance_m * 0.9999 - super::lift_m(spot.origin, self.tracer.scene.texel_m);
        (cosine > 0.0 && self.is_clear(Ray { origin: spot.origin, direction: aim.direction, length }))
            .then(|| (aim.direction, aim.lux * (cosine * favour(aim.odds * odds, cosine / PI) / odds)))
    }

    #[inline]
    fn sun_lux(&mut self, Spot { origin, normal }: Spot) -> Vec3 {
        let Some(sun) = &self.tracer.scene.sun else { return Vec3::ZERO };
        let cosine = sun.toward.dot(normal);
        let shines = cosine > 0.0 && self.is_clear(Ray { origin, direction: sun.toward, length: ENDLESS });
        if shines { sun.lux * cosine } else { Vec3::ZERO }
    }

    /// Where a ray lands, on the side that it came from.
    #[inline]
    fn landing(&self, hit: Hit, direction: Vec3) -> Spot {
        let normal = self.tracer.faces[hit.triangle as usize].normal;
        let normal = if normal.dot(direction) < 0.0 { normal } else { -normal };
        let point = self.tracer.scene.triangles[hit.triangle as usize].point(hit.at);
        Spot { origin: lifted(point, normal, self.tracer.scene.texel_m), normal }
    }

    /// The nits that arrive from one way, but for the share of glow that aiming from `choice` finds.
    pub(super) fn arriving(
        &mut self,
        mut spot: Spot,
        mut direction: Vec3,
        first: Option<&Choice>,
        sampler: Sampler,
    ) -> Vec3 {
        let (scene, mut later) = (&self.tracer.scene, None);
        let (mut nits, mut share) = (Vec3::ZERO, Vec3::ONE);
        for bounce in 0.. {
            let Some(hit) = self.nearest(Ray { origin: spot.origin, direction, length: ENDLESS }) else {
                return nits + share * scene.sky.nits(direction);
            };
            let (face, triangle) =
                (&self.tracer.faces[hit.triangle as usize], &scene.triangles[hit.triangle as usize]);
            let facing = -face.normal.dot(direction);
            if face.glows && (facing > 0.0 || scene.paints[triangle.paint as usize].glows_behind) {
                let choice = if bounce == 0 { first } else { later.as_ref() };
                let aimed_odds = choice.zip(self.tracer.lights.of_triangle.get(&hit.triangle)).map_or(
                    0.0,
                    |(choice, (light, odds))| {
                        self.odds_of(choice, *light) * odds * hit.distance * hit.distance
                            / facing.abs().max(1e-9)
                    },
                );
                nits += share
                    * scene.nits(triangle, hit.at)
                    * favour(direction.dot(spot.normal).max(1e-6) / PI, aimed_odds);
            }
            share *= scene.color(triangle, hit.at).truncate();
            if bounce == scene.bounces || share == Vec3::ZERO {
                break;
            }
            spot = self.landing(hit, direction);
            later = self.choice(spot.origin, spot.normal, false);
            let aimed =
                later.as_ref().and_then(|choice| self.aimed(spot, choice, sampler.pair(2 + 2 * bounce)));
            nits += share * (self.sun_lux(spot) + aimed.map_or(Vec3::ZERO, |(_, lux)| lux)) / PI;
            let (mut pair, odds) =
                (sampler.pair(3 + 2 * bounce), (share.max_element() / SURE_SHARE).min(1.0));
            if pair.x >= odds {
                break;
            }
            (pair.x, share) = (pair.x / odds, share / odds);
            direction = sampler::round(spot.normal, pair);
        }
        nits
    }

    /// Whether one path from here finds any light, if every surface were white.
    pub fn finds_light(&mut self, point: Vec3, normal: Vec3, sampler: Sampler) -> bool {
        let scene = &self.tracer.scene;
        let mut spot = Spot { origin: lifted(point, normal, scene.texel_m), normal };
        self.forget_cells_if_full();
        for bounce in 0..4 {
            let choice = self.choice(spot.origin, spot.normal, false);
            let aimed = choice.and_then(|choice| self.aimed(spot, &choice, sampler.pair(2 + 2 * bounce)));
            if aimed.is_some_and(|(_, lux)| lux != Vec3::ZERO) || self.sun_lux(spot) != Vec3::ZERO {
                return true;
            }
            let direction = sampler::round(spot.normal, sampler.pair(3 + 2 * bounce));
            match self.nearest(Ray { origin: spot.origin, direction, length: ENDLESS }) {
                Some(hit) => spot = self.landing(hit, direction),
                None => return !scene.sky.is_black(),
            }
        }
        false
    }
}
