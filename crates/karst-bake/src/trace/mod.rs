//! Traces units of work. A result follows from the scene and the unit alone, bit for bit, on any machine.

mod bvh;
mod choice;
mod direct;
mod lights;
mod path;
pub mod sampler;
mod survey;
mod unit;

use std::f32::consts::PI;

use bvh::{Bvh, Hit, Ray};
use glam::{Vec2, Vec3};
use karst_core::baked::{BASIS, Lux};
use path::Spot;
use rustc_hash::FxHashMap;
use sampler::Sampler;
pub use survey::{BURIED, NEAR_A_WALL, WAYS, Wall};
pub use unit::{Kind, Survey, Texel, Traced, Unit, samples_of};

use crate::scene::{Cover, Scene, Triangle, brightness};

const ENDLESS: f32 = 1e12;

pub struct Tracer {
    pub scene: Scene,
    bvh: Bvh,
    faces: Vec<Face>,
    lights: lights::Lights,
}

/// What every hit needs of a triangle.
struct Face {
    normal: Vec3,
    is_opaque: bool,
    glows: bool,
}

/// One thread's use of a tracer.
pub struct Walker<'a> {
    tracer: &'a Tracer,
    stack: bvh::Stack,
    cells: Vec<choice::Cell>,
    cell_numbers: FxHashMap<choice::CellKey, usize>,
    rays: u64,
}

/// The lux for each of `BASIS`.
#[derive(Clone, Copy, Default)]
pub struct Layers(pub [Vec3; 3]);

impl Layers {
    pub fn mean(&self) -> Vec3 {
        self.0.iter().sum::<Vec3>() / 3.0
    }

    /// Shares out light that the flat surface gets, so that their mean is always that.
    #[inline]
    fn add(&mut self, texel: &Texel, direction: Vec3, lux: Vec3) {
        let local = Vec3::new(
            direction.dot(texel.tangents[0]),
            direction.dot(texel.tangents[1]),
            direction.dot(texel.normal),
        );
        let shares = Vec3::from(BASIS.map(|own| own.dot(local))).max(Vec3::splat(1e-6));
        let shares = shares * (3.0 / shares.element_sum());
        (0..3).for_each(|index| self.0[index] += lux * shares[index]);
    }

    fn store(&self, kind: Kind, scale: f32, stored: &mut Vec<Lux>) {
        match kind {
            Kind::Bumped => stored.extend(self.0.map(|lux| Lux::new(lux * scale))),
            Kind::Flat | Kind::Probe => stored.push(Lux::new(self.mean() * scale)),
        }
    }
}

/// How far a ray starts from its surface, so that rounding cannot put it behind that.
fn lift_m(point: Vec3, texel_m: f32) -> f32 {
    2e-3 * texel_m + 1e-6 * point.abs().max_element()
}

fn lifted(point: Vec3, normal: Vec3, texel_m: f32) -> Vec3 {
    point + normal * lift_m(point, texel_m)
}

/// The share of light that a place on a triangle stops.
fn cover(scene: &Scene, triangle: &Triangle, at: Vec2) -> f32 {
    match scene.paints[triangle.paint as usize].cover {
        Cover::Opaque => 1.0,
        Cover::Cutout(cutoff) => f32::from(scene.color(triangle, at).w >= cutoff),
        Cover::Veil => scene.color(triangle, at).w,
    }
}

impl Tracer {
    pub fn new(scene: Scene) -> Self {
        let face = |triangle: &Triangle| {
            let paint = &scene.paints[triangle.paint as usize];
            let normal = triangle.span().normalize_or_zero();
            Face { normal, is_opaque: paint.cover == Cover::Opaque, glows: paint.nits != Vec3::ZERO }
        };
        let faces: Vec<Face> = scene.triangles.iter().map(face).collect();
        let whole =
            (0..).zip(&scene.triangles).filter(|(number, _)| faces[*number as usize].normal != Vec3::ZERO);
        let bvh = Bvh::new(&whole.map(|(number, triangle)| (number, triangle.corners)).collect::<Vec<_>>());
        Self { lights: lights::Lights::new(&scene), scene, bvh, faces }
    }

    pub fn walker(&self) -> Walker<'_> {
        Walker {
            tracer: self,
            stack: Vec::new(),
            cells: Vec::new(),
            cell_numbers: FxHashMap::default(),
            rays: 0,
        }
    }

    #[inline]
    fn stops(&self, hit: Hit) -> bool {
        self.faces[hit.triangle as usize].is_opaque || {
            let luck = sampler::fraction(sampler::seed_of(hit.at.extend(hit.distance)));
            luck < cover(&self.scene, &self.scene.triangles[hit.triangle as usize], hit.at)
        }
    }
}

impl Walker<'_> {
    fn nearest(&mut self, ray: Ray) -> Option<Hit> {
        self.rays += 1;
        self.tracer.bvh.cast::<false>(ray, &mut self.stack, |hit| self.tracer.stops(hit))
    }

    fn is_clear(&mut self, ray: Ray) -> bool {
        self.rays += 1;
        self.tracer.bvh.cast::<true>(ray, &mut self.stack, |hit| self.tracer.stops(hit)).is_none()
    }

    /// Returns the number of rays that it took, too.
    pub fn trace(&mut self, Unit { kind, pass, texels }: &Unit) -> (Traced, u64) {
        let (mut traced, samples) =
            (Traced { survey: (*pass == 0).then(Survey::default), ..Traced::default() }, samples_of(*pass));
        self.rays = 0;
        for (texel, number) in texels.iter().zip(0..) {
            self.forget_cells_if_full();
            let stand = self.stand(texel);
            if let Some(survey) = &mut traced.survey {
                let (marks, free) = if *kind == Kind::Probe {
                    (self.look_ahead(texel, &stand), None)
                } else {
                    let (marks, free) = self.look_round(texel, &stand, number, &mut survey.walls);
                    (marks, Some(free))
                };
                survey.marks.push(marks);
                self.direct(texel, &stand, free).store(*kind, 1.0, &mut survey.direct);
            }
            let (mut layers, scale) = (Layers::default(), 1.0 / samples.len() as f32);
            let middle = samples.start.midpoint(samples.end);
            self.gather(texel, stand.origin, samples.start..middle, &mut layers);
            let first_half = brightness(layers.mean());
            self.gather(texel, stand.origin, middle..samples.end, &mut layers);
            layers.store(*kind, scale, &mut traced.light);
            traced.add_doubt((brightness(layers.mean()) - 2.0 * first_half).abs() * scale);
        }
        (traced, self.rays)
    }

    /// Adds the light of the sky, of what glows and of every bounce.
    fn gather(&mut self, texel: &Texel, origin: Vec3, samples: std::ops::Range<u32>, layers: &mut Layers) {
        let (spot, seed) = (Spot { origin, normal: texel.normal }, texel.seed());
        let choice = self.choice(origin, texel.normal, true);
        for sampler in samples.map(|index| Sampler::new(seed, index)) {
            if let Some((direction, lux)) =
                choice.as_ref().and_then(|choice| self.aimed(spot, choice, sampler.pair(1)))
            {
                layers.add(texel, direction, lux);
            }
            let direction = sampler::round(texel.normal, sampler.pair(0));
            // A smooth normal leans past its facet's horizon. Such a ray is mirrored, and no aim matches it.
            let below = direction.dot(texel.face).min(0.0);
            let nits = self.arriving(
                spot,
                direction - texel.face * (2.0 * below),
                choice.as_ref().filter(|_| below == 0.0),
                sampler,
            );
            layers.add(texel, direction, nits * PI);
        }
    }
}
