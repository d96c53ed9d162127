//! Brushes. Each works on whole chunks of the player's layer, loaded or not.

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use karst_core::random::Random;
use karst_core::terrain::ChunkKey;

use crate::Terrain;
use crate::generator::MAX_HEIGHT_M;
use crate::store::{Coat, Cover, Placed, SIDE, Tile, TileKey};
use crate::terrain::{grid, on_triangle, triangle_under};

pub const MAX_BRUSH_RADIUS_M: f64 = 512.0;
pub const MAX_PLACED_IN_CHUNK: usize = 1_000;

#[derive(Debug, Clone, Copy)]
pub struct Brush {
    pub at: DVec2,
    pub radius_m: f64,
    /// The share of the radius that has the full effect.
    pub hardness: f64,
    /// From 0 to 1.
    pub strength: f64,
}

#[derive(Debug, Clone, Copy)]
pub enum Stroke {
    /// By this much at the centre.
    Raise(f64),
    Smooth,
    Flatten(f64),
    /// Toward the slope between two places, and level beyond them.
    Ramp([DVec3; 2]),
    /// Adds bumps this high and this wide.
    Roughen {
        height_m: f64,
        wavelength_m: f64,
    },
    Paint(Coat),
    /// Sets the first bits of the cover, after clearing the second.
    Cover(u16, u16),
    /// Takes away what has been placed.
    Unplace,
    /// Goes back to the layer below, in all respects.
    Reset,
}

impl Brush {
    /// From 1 at the centre to 0 at the radius, level at both.
    fn weight(&self, place: DVec2) -> f64 {
        let out = ((place.distance(self.at) / self.radius_m - self.hardness)
            / (1.0 - self.hardness).max(1e-9))
        .clamp(0.0, 1.0);
        (1.0 - out * out) * (1.0 - out * out)
    }

    fn reaches(&self, place: DVec2) -> bool {
        place.distance_squared(self.at) < self.radius_m * self.radius_m
    }
}

/// Value noise from −1 to 1, with a knot at each whole number.
fn bumps(place: DVec2) -> f64 {
    let (cell, part) = (place.floor().as_i64vec2(), place - place.floor());
    let knot =
        |x: i64, z: i64| 2.0 * Random::keyed(&[(cell.x + x) as u64, (cell.y + z) as u64]).fraction() - 1.0;
    let ease = part * part * (3.0 - 2.0 * part);
    let [near, far] = [0, 1].map(|z| knot(0, z) + (knot(1, z) - knot(0, z)) * ease.x);
    near + (far - near) * ease.y
}

impl Terrain {
    pub fn stroke(&mut self, brush: Brush, stroke: Stroke) {
        // The centre lies between vertices, each of which has a little less than the full weight.
        let corners = triangle_under(brush.at);
        let at_centre =
            on_triangle(brush.at, corners, &corners.map(|corner| brush.weight(corner) as f32)).0.max(0.25);
        // Chunks at a border read each other, so all read the ground as it was.
        let before = self.clone();
        for chunk in ChunkKey::covering(brush.at - brush.radius_m, brush.at + brush.radius_m, 0)
            .filter(|chunk| chunk.distance_m(brush.at) < brush.radius_m)
        {
            let key = TileKey::chunk(self.map, chunk.x, chunk.z);
            let old =
                before.edits.get(key).as_deref().cloned().unwrap_or_else(|| before.chunk_below(key, true));
            let below = matches!(stroke, Stroke::Reset).then(|| before.chunk_below(key, false));
            let smoothed = matches!(stroke, Stroke::Smooth)
                .then(|| before.smoothed(chunk, (brush.radius_m / 8.0).clamp(1.0, 8.0) as usize));
            let mut new = old.clone();
            for (index, place) in (0..old.heights_m.len())
                .map(|index| (index, I64Vec2::from(key.place(index)).as_dvec2()))
                .filter(|(_, place)| brush.reaches(*place))
            {
                let (weight, own_m) = (brush.weight(place) * brush.strength, f64::from(old.heights_m[index]));
                let toward =
                    |goal_m: f64| if weight == 1.0 { goal_m } else { own_m + (goal_m - own_m) * weight };
                let mut height_m = own_m;
                match (stroke, &below, &smoothed) {
                    (Stroke::Raise(by_m), ..) => height_m += by_m * weight / at_centre,
                    (Stroke::Flatten(goal_m), ..) => height_m = toward(goal_m),
                    (Stroke::Ramp([from, to]), ..) => {
                        let way = (to - from).xz();
                        let along = (place - from.xz()).dot(way) / way.length_squared().max(1e-9);
                        height_m = toward(from.y + (to.y - from.y) * along.clamp(0.0, 1.0));
                    }
                    (Stroke::Roughen { height_m: by_m, wavelength_m }, ..) => {
                        height_m += by_m
                            * weight
                            * (bumps(place / wavelength_m) + 0.4 * bumps(place * 2.3 / wavelength_m))
                    }
                    (Stroke::Paint(coat), ..) => new.set_coat(index, old.coat(index).lerp(coat, weight)),
                    (Stroke::Cover(set, cleared), ..) => {
                        new.set_cover(index, Cover(old.cover(index).0 & !cleared | set))
                    }
                    (_, Some(below), _) => {
                        height_m = toward(below.heights_m[index].into());
                        new.set_coat(index, old.coat(index).lerp(below.coat(index), weight));
                        new.set_cover(index, below.cover(index));
                    }
                    (_, _, Some(smoothed)) => height_m = toward(smoothed[index]),
                    _ => {}
                }
                new.heights_m[index] = (height_m as f32).clamp(-MAX_HEIGHT_M, MAX_HEIGHT_M);
            }
            if matches!(stroke, Stroke::Unplace | Stroke::Reset) {
                new.placed.retain(|placed| !brush.reaches(placed.position.xz()));
                new.placed.extend(
                    below
                        .iter()
                        .flat_map(|below| &below.placed)
                        .filter(|placed| brush.reaches(placed.position.xz()))
                        .cloned(),
                );
            }
            new.trim();
            if below.is_some_and(|below| Tile { under: new.under, rim_m: new.rim_m.clone(), ..below } == new)
            {
                before.edits.get(key).inspect(|_| self.edits.put(key, None));
            } else if new != old {
                self.edits.put(key, Some(new));
            }
        }
    }

    /// Returns whether its chunk had room.
    pub fn place(&mut self, placed: Placed) -> bool {
        let ChunkKey { x, z, .. } = ChunkKey::holding(placed.position.xz(), 0);
        let key = TileKey::chunk(self.map, x, z);
        let mut chunk =
            self.edits.get(key).as_deref().cloned().unwrap_or_else(|| self.chunk_below(key, true));
        chunk.placed.push(placed);
        (chunk.placed.len() <= MAX_PLACED_IN_CHUNK).then(|| self.edits.put(key, Some(chunk))).is_some()
    }

    /// The mean of the heights within `reach` along both axes, for each sample of a chunk.
    fn smoothed(&self, chunk: ChunkKey, reach: usize) -> Vec<f64> {
        let (own, window) = (SIDE as usize, 2 * reach + 1);
        let side = own + 2 * reach;
        let (x, z) = grid(chunk.corner() - reach as f64, 1.0, side);
        let heights_m = self.heights_m(&x, &z);
        let rows: Vec<f64> = heights_m
            .chunks(side)
            .flat_map(|row| row.windows(window))
            .map(|run| run.iter().copied().map(f64::from).sum())
            .collect();
        (0..own * own)
            .map(|index| {
                rows[index..].iter().step_by(own).take(window).sum::<f64>() / (window * window) as f64
            })
            .collect()
    }
}
