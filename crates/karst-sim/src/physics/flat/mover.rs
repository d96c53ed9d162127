//! Moves an upright box by sweeping it against edges. Places are those of the middle of its feet.
//!
//! It stops exactly at a surface, and only what it would sink into by more than a hair is in its way.

use glam::DVec2;
use karst_world::tiles::Edge;

use crate::EntityId;

pub const HAIR_M: f64 = 2e-5;

#[derive(Clone, Copy)]
pub struct Wall {
    pub edge: Edge,
    /// `GROUND` for a tile's.
    pub owner: EntityId,
}

#[derive(Clone, Copy)]
pub struct Stop {
    /// Of the motion.
    pub share: f64,
    pub normal: DVec2,
    pub owner: EntityId,
}

pub struct Mover {
    pub walls: karst_mem::Scratch<Wall>,
    pub half_m: DVec2,
    pub step_m: f64,
    pub floor_normal_y: f64,
    pub meets_one_ways: bool,
}

impl Mover {
    /// For each way in which the two can be apart: that way, and the span of the box's middle along it in which they are not.
    fn spans(&self, edge: &Edge) -> [(DVec2, f64, f64); 3] {
        [edge.normal(), DVec2::Y, DVec2::X].map(|axis| {
            let (reach, [a, b]) = (self.half_m.dot(axis.abs()), edge.ends.map(|end| end.dot(axis)));
            (axis, a.min(b) - reach, a.max(b) + reach)
        })
    }

    fn middle(&self, feet: DVec2) -> DVec2 {
        feet + DVec2::Y * self.half_m.y
    }

    pub fn meet(&self, wall: &Wall, feet: DVec2, motion: DVec2) -> Option<Stop> {
        let Wall { edge, owner } = wall;
        if edge.normal().dot(motion) >= 0.0 || (edge.is_one_way && !self.meets_one_ways) {
            return None;
        }
        let (mut enters, mut leaves, mut stop) = (f64::NEG_INFINITY, f64::INFINITY, None);
        for (axis, low, high) in self.spans(edge) {
            let (at, speed) = (self.middle(feet).dot(axis), motion.dot(axis));
            if speed.abs() < 1e-15 {
                (at > low + HAIR_M && at < high - HAIR_M).then_some(())?;
                continue;
            }
            let ([near, far], hair) =
                (if speed > 0.0 { [low, high] } else { [high, low] }, HAIR_M.copysign(speed));
            leaves = leaves.min((far - hair - at) / speed);
            if (near + hair - at) / speed > enters + 1e-12 {
                enters = (near + hair - at) / speed;
                stop = Some(Stop {
                    share: ((near - at) / speed).clamp(0.0, 1.0),
                    normal: -axis * speed.signum(),
                    owner: *owner,
                });
            }
        }
        // What it only just reaches counts too, or it would come to rest a hair inside.
        let is_met = |stop: &Stop| enters >= 0.0 && enters < leaves && (enters <= 1.0 || stop.share < 1.0);
        stop.filter(is_met).filter(|stop| !edge.is_one_way || stop.normal.y > 0.5)
    }

    pub fn sweep(&self, feet: DVec2, motion: DVec2) -> Option<Stop> {
        let stops = self.walls.iter().filter_map(|wall| self.meet(wall, feet, motion));
        // Of two that are met at once, a floor counts before a wall.
        stops.reduce(|a, b| {
            if b.share < a.share - 1e-9 || (b.share < a.share + 1e-9 && b.normal.y > a.normal.y) {
                b
            } else {
                a
            }
        })
    }

    pub fn until_stopped(&self, feet: DVec2, motion: DVec2) -> DVec2 {
        feet + motion * self.sweep(feet, motion).map_or(1.0, |stop| stop.share)
    }

    pub fn is_floor(&self, stop: &Stop) -> bool {
        stop.normal.y >= self.floor_normal_y
    }

    /// Goes along what it meets. `met` hears of each, and returns whether to go on.
    pub fn slide(&self, mut feet: DVec2, wish: DVec2, mut met: impl FnMut(&Stop) -> bool) -> DVec2 {
        let mut rest = wish;
        for _ in 0..5 {
            let Some(stop) = self.sweep(feet, rest) else { return feet + rest };
            feet += rest * stop.share;
            rest = (rest * (1.0 - stop.share)).reject_from_normalized(stop.normal);
            if !met(&stop) || rest.dot(wish) <= 0.0 {
                break;
            }
        }
        feet
    }

    /// Up, across and down, which keeps its speed on slopes and steps, and its feet down on a descent. Returns its floor too.
    pub fn walk(&self, feet: DVec2, across_m: f64) -> (DVec2, Option<Stop>) {
        let slope_m = across_m.abs() * (1.0 - self.floor_normal_y * self.floor_normal_y).sqrt()
            / self.floor_normal_y.max(0.3);
        let settled = |from: DVec2, drop_m: f64| {
            let floor = self.sweep(from, DVec2::NEG_Y * drop_m).filter(|own| self.is_floor(own));
            (from - DVec2::Y * drop_m * floor.map_or(0.0, |own| own.share), floor)
        };
        let (drop_m, across) = (self.step_m.max(slope_m) + 4.0 * HAIR_M, DVec2::X * across_m);
        let plain = self.until_stopped(feet, across);
        if plain == feet + across {
            // A one-way surface has no side to stop it, but is a step all the same.
            let above = self
                .walls
                .iter()
                .any(|wall| wall.edge.is_one_way)
                .then(|| self.until_stopped(plain, DVec2::Y * self.step_m));
            let stepped = above
                .map(|above| settled(above, above.y - plain.y))
                .filter(|(to, floor)| floor.is_some() && to.y > plain.y + HAIR_M);
            return stepped.unwrap_or_else(|| settled(plain, drop_m));
        }
        // First by as much as a slope asks, which may be all that a low roof allows.
        let tries = [slope_m, self.step_m + slope_m].map(|lift_m| {
            let above = self.until_stopped(feet, DVec2::Y * lift_m);
            settled(self.until_stopped(above, across), above.y - feet.y + drop_m)
        });
        let gain = |own: &(DVec2, Option<Stop>)| (own.0.x - feet.x).abs();
        tries.into_iter().filter(|own| own.1.is_some()).fold(settled(plain, drop_m), |best, own| {
            if gain(&own) > gain(&best) + 1e-9 { own } else { best }
        })
    }

    /// As far as the walls of others let it.
    fn past(&self, owner: EntityId, feet: DVec2, motion: DVec2) -> DVec2 {
        let others =
            Self { walls: self.walls.iter().filter(|own| own.owner != owner).copied().collect(), ..*self };
        others.slide(feet, motion, |_| true)
    }

    /// With its floor, and then onto that as it is tilted now.
    pub fn carried(&self, floor: EntityId, motion: DVec2) -> DVec2 {
        let (feet, lift) = (self.past(floor, DVec2::ZERO, motion), DVec2::Y * self.half_m.min_element());
        let stops = self
            .walls
            .iter()
            .filter(|own| own.owner == floor)
            .filter_map(|own| self.meet(own, feet + lift, -2.0 * lift));
        let share = stops.filter(|own| own.normal.y > 0.0).map(|own| own.share).reduce(f64::min);
        share.map_or(feet, |share| self.past(floor, feet, lift * (1.0 - 2.0 * share)))
    }

    /// By something that has just moved by `motion`.
    pub fn pushed(&self, owner: EntityId, feet: DVec2, motion: DVec2) -> DVec2 {
        let stops = self
            .walls
            .iter()
            .filter(|own| own.owner == owner)
            .filter_map(|own| self.meet(own, feet + motion, -motion));
        let first = stops.min_by(|a, b| a.share.total_cmp(&b.share));
        first.map_or(feet, |stop| {
            self.past(owner, feet, (motion * (1.0 - stop.share)).project_onto_normalized(stop.normal))
        })
    }

    /// How deep it is in a wall, along that one's normal.
    pub fn depth_in(&self, wall: &Wall, feet: DVec2, margin_m: f64) -> Option<f64> {
        let (middle, spans) = (self.middle(feet), self.spans(&wall.edge));
        let is_within = |(axis, low, high): &(DVec2, f64, f64)| {
            (low + margin_m..high - margin_m).contains(&middle.dot(*axis))
        };
        spans.iter().all(is_within).then(|| spans[0].2 - middle.dot(spans[0].0))
    }

    /// Out of what it was put in, or what has grown or been built round it, by the shortest way that is free.
    pub fn freed(&self, mut feet: DVec2) -> DVec2 {
        let overlaps = |feet: DVec2| {
            self.walls
                .iter()
                .filter(|wall| !wall.edge.is_one_way)
                .filter_map(move |wall| Some((wall, self.depth_in(wall, feet, HAIR_M)?)))
        };
        for _ in 0..4 {
            let ways = overlaps(feet).flat_map(|(wall, depth_m)| {
                let ([_, (_, low, high), (_, left, right)], middle, normal) =
                    (self.spans(&wall.edge), self.middle(feet), wall.edge.normal());
                let along = [
                    DVec2::Y * (high - middle.y),
                    DVec2::Y * (low - middle.y),
                    DVec2::X * (right - middle.x),
                    DVec2::X * (left - middle.x),
                ];
                // Straight up out of a floor, so that being put on a slope does not shift it sideways.
                let own = if normal.y >= self.floor_normal_y {
                    DVec2::Y * depth_m / normal.y
                } else {
                    normal * depth_m
                };
                along.into_iter().filter(move |way| way.dot(normal) > 1e-9).chain([own])
            });
            let cost = |way: &DVec2| {
                way.length()
                    + if self.sweep(feet, *way).is_some_and(|stop| stop.share < 1.0 - 1e-9) {
                        1e3
                    } else {
                        0.0
                    }
            };
            let Some(way) = ways.min_by(|a, b| cost(a).total_cmp(&cost(b))) else { break };
            feet = self.until_stopped(feet, way);
        }
        feet
    }
}
