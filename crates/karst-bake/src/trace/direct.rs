//! Light straight from lamps and the sun. It is worked out once and never denoised, so shadows stay crisp.

use glam::{Vec2, Vec3};

use super::sampler::{self, Sampler};
use super::survey::Stand;
use super::{ENDLESS, Layers, Ray, Texel, Walker};
use crate::scene::brightness;

/// The brightest lamps have soft shadows, the next have one ray each, and the rest share some.
const SOFT_LAMPS: usize = 16;
const SURE_LAMPS: usize = 64;
/// The rays that tell whether a texel is on a shadow's edge, and those that it gets if it is.
const RAYS: [u32; 2] = [8, 64];
/// In texels. A diamond with this reach has a texel's area.
const FOOTPRINT: f32 = std::f32::consts::FRAC_1_SQRT_2;

/// The part of a texel that is on its own side of every wall.
struct Footprint {
    centre: Vec3,
    arms: [Vec3; 4],
    seed: u32,
}

impl Footprint {
    fn point(&self, pair: Vec2) -> Vec3 {
        let (u, v) = (pair.x - pair.y, pair.x + pair.y - 1.0);
        self.centre
            + self.arms[usize::from(u < 0.0)] * u.abs()
            + self.arms[2 + usize::from(v < 0.0)] * v.abs()
    }
}

impl Walker<'_> {
    /// `free` is `None` for a probe, which takes no sun since the renderer has that.
    pub(super) fn direct(&mut self, texel: &Texel, stand: &Stand, free: Option<[f32; 4]>) -> Layers {
        let (scene, mut layers) = (&self.tracer.scene, Layers::default());
        let arms = std::array::from_fn(|way| {
            free.map_or(Vec3::ZERO, |free| texel.along(super::WAYS[way]) * (0.9 * free[way]).min(FOOTPRINT))
        });
        // From where the smooth surface would be, or its facets would shade each other (Hanika, 2021).
        let rise = Ray { origin: stand.origin, direction: texel.face, length: 2.0 * texel.rise_m };
        let rises = free.is_some() && texel.rise_m > 0.0 && self.is_clear(rise);
        let centre = if rises { stand.origin + texel.face * texel.rise_m } else { stand.origin };
        let footprint = Footprint { centre, arms, seed: texel.seed() };
        if let Some(sun) = scene
            .sun
            .as_ref()
            .filter(|sun| sun.is_direct && free.is_some() && sun.toward.dot(texel.normal) > 0.0)
        {
            let (x, y) = sun.toward.any_orthonormal_pair();
            let share = self.lit_share(&footprint, |origin, disc| Ray {
                origin,
                direction: sun.toward + (x * disc.x + y * disc.y) * sun.radius_rad,
                length: ENDLESS,
            });
            layers.add(texel, sun.toward, sun.lux * (sun.toward.dot(texel.normal) * share));
        }
        let near_m = 0.5 * if free.is_some() { scene.texel_m } else { texel.rise_m };
        let lamps = scene.lamps.iter().filter(|lamp| lamp.is_direct).filter_map(|lamp| {
            let way = lamp.position - stand.origin;
            let direction = way.try_normalize()?;
            let lux = lamp.lux(way, near_m.max(lamp.radius_m)) * direction.dot(texel.normal);
            (brightness(lux) > 0.0).then_some((lamp, direction, lux))
        });
        let mut lamps: Vec<_> = lamps.collect();
        lamps.sort_by(|a, b| brightness(b.2).total_cmp(&brightness(a.2)));
        let sure_lux = lamps.get(SURE_LAMPS).map_or(0.0, |own| brightness(own.2));
        let mut credit = sampler::fraction(footprint.seed);
        for (rank, (lamp, direction, lux)) in lamps.into_iter().enumerate() {
            let (x, y) = direction.any_orthonormal_pair();
            let ray = |origin: Vec3, disc: Vec2| {
                let target = lamp.position + (x * disc.x + y * disc.y) * lamp.radius_m;
                Ray { origin, direction: target - origin, length: 0.999 }
            };
            let odds = (brightness(lux) / sure_lux).min(1.0);
            credit += odds;
            if credit >= 1.0 {
                credit -= 1.0;
                let is_soft =
                    free.is_some() && rank < SOFT_LAMPS && brightness(lux) > 0.01 * brightness(layers.mean());
                let share = if is_soft {
                    self.lit_share(&footprint, ray)
                } else {
                    f32::from(self.is_clear(ray(centre, Vec2::ZERO)))
                };
                layers.add(texel, direction, lux * (share / odds));
            }
        }
        layers
    }

    fn lit_share(&mut self, footprint: &Footprint, ray: impl Fn(Vec3, Vec2) -> Ray) -> f32 {
        let mut lit = |samples: std::ops::Range<u32>| {
            let samplers = samples.map(|index| Sampler::new(footprint.seed, index));
            samplers
                .filter(|own| self.is_clear(ray(footprint.point(own.pair(0)), sampler::on_disc(own.pair(1)))))
                .count() as f32
        };
        let first = lit(0..RAYS[0]);
        if first == 0.0 || first == RAYS[0] as f32 {
            first / RAYS[0] as f32
        } else {
            (first + lit(RAYS[0]..RAYS[1])) / RAYS[1] as f32
        }
    }
}
