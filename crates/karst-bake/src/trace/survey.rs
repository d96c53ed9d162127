//! What lies close round a texel: whether it is buried in something, and the walls that pass it.

use glam::{Vec2, Vec3};
use karst_core::baked::LightVolume;
use serde::{Deserialize, Serialize};

use super::{ENDLESS, Hit, Ray, Texel, Walker, lift_m, lifted, sampler};

/// +U, −U, +V and −V.
pub const WAYS: [Vec2; 4] = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
/// In texels, a little over the farthest that filtering reaches.
const REACH: f32 = 1.6;

/// For a texel, a bit for each of `WAYS` that is shut, and these. For a probe's side, see `Survey::marks`.
pub const BURIED: u16 = 1 << 8;
pub const NEAR_A_WALL: u16 = 1 << 9;

/// A line down the middle of a wall, in texels from the place of the one that saw it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Wall {
    pub texel: u16,
    pub normal: Vec2,
    pub offset: f32,
}

/// Where a texel is sampled.
pub struct Stand {
    pub origin: Vec3,
    pub is_buried: bool,
}

impl Texel {
    pub(super) fn along(&self, way: Vec2) -> Vec3 {
        self.steps[0] * way.x + self.steps[1] * way.y
    }
}

impl Walker<'_> {
    fn is_inside_of(&self, hit: Hit, direction: Vec3) -> bool {
        self.tracer.scene.triangles[hit.triangle as usize].has_dark_back
            && self.tracer.faces[hit.triangle as usize].normal.dot(direction) > 0.0
    }

    fn is_buried(&mut self, origin: Vec3, normal: Vec3) -> bool {
        [[0.45, 0.53], [0.9, 0.58], [0.13, 0.41], [0.44, 0.88], [0.57, 0.09]].into_iter().any(|pair| {
            let direction = sampler::round(normal, pair.into());
            self.nearest(Ray { origin, direction, length: ENDLESS })
                .is_some_and(|hit| self.is_inside_of(hit, direction))
        })
    }

    /// A texel that is just inside another mesh is sampled just outside it, or it would make a dark rim.
    pub(super) fn stand(&mut self, texel: &Texel) -> Stand {
        let origin = lifted(texel.position, texel.face, self.tracer.scene.texel_m);
        if !self.is_buried(origin, texel.face) {
            return Stand { origin, is_buried: false };
        }
        let (mut least_m, mut stand) = (f32::INFINITY, Stand { origin, is_buried: true });
        let slants =
            [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|own| Vec2::from(own).normalize());
        for direction in
            WAYS.into_iter().chain(slants).map(|way| texel.along(way)).filter(|own| *own != Vec3::ZERO)
        {
            let margin = (4.0 * lift_m(origin, self.tracer.scene.texel_m) / direction.length()).max(0.02);
            let mut gone = 0.0;
            for _ in 0..4 {
                let ray = Ray { origin: origin + direction * gone, direction, length: REACH - gone };
                let Some(hit) = self.nearest(ray) else { break };
                gone += hit.distance + margin;
                // By the depth behind the face, so that in a room's corner it keeps to its own side of both walls.
                let depth_m =
                    (gone - margin) * self.tracer.faces[hit.triangle as usize].normal.dot(direction);
                if depth_m < least_m
                    && self.is_inside_of(hit, direction)
                    && !self.is_buried(origin + direction * gone, texel.face)
                {
                    (least_m, stand) =
                        (depth_m, Stand { origin: origin + direction * gone, is_buried: false });
                    break;
                }
            }
        }
        stand
    }

    /// Returns its marks, and how many texels are free along each of `WAYS`.
    pub(super) fn look_round(
        &mut self,
        texel: &Texel,
        stand: &Stand,
        number: u16,
        walls: &mut Vec<Wall>,
    ) -> (u16, [f32; 4]) {
        let (mut marks, mut free) = (if stand.is_buried { BURIED } else { 0 }, [REACH; 4]);
        for (index, direction) in WAYS.map(|way| texel.along(way)).into_iter().enumerate() {
            let Some(hit) = self.nearest(Ray { origin: stand.origin, direction, length: REACH }) else {
                continue;
            };
            let normal = self.tracer.faces[hit.triangle as usize].normal;
            free[index] = hit.distance;
            // Ground that rises gently is no wall.
            if normal.dot(texel.face).abs() > 0.9 {
                continue;
            }
            marks |= NEAR_A_WALL | u16::from(hit.distance < 1.05) << index;
            let mut middle = hit.distance;
            if self.is_inside_of(hit, -direction) {
                let origin =
                    lifted(stand.origin + direction * hit.distance, -normal, self.tracer.scene.texel_m);
                // A thick wall needs no line, since no texel is near both of its faces.
                let Some(exit) = self.nearest(Ray { origin, direction, length: 2.5 * REACH }) else {
                    continue;
                };
                middle += exit.distance / 2.0;
            }
            let slope = Vec2::new(normal.dot(texel.steps[0]), normal.dot(texel.steps[1]));
            let offset = normal.dot(stand.origin + direction * middle - texel.position) / slope.length();
            walls.extend(slope.try_normalize().map(|normal| Wall { texel: number, normal, offset }));
        }
        (marks, free)
    }

    /// For a side of a probe: how far it is clear, as a byte, and whether it is buried.
    pub(super) fn look_ahead(&mut self, side: &Texel, stand: &Stand) -> u16 {
        let ray = Ray {
            origin: side.position,
            direction: side.normal,
            length: side.rise_m * LightVolume::REACH_CELLS,
        };
        let clear = self
            .nearest(ray)
            .map_or(255, |hit| (hit.distance / ray.length * 255.0).round().min(254.0) as u16);
        clear | if stand.is_buried { BURIED } else { 0 }
    }
}
