//! Steers entities along their paths, and round each other.

use std::collections::VecDeque;

use glam::{DQuat, DVec3, Vec3Swizzles};
use karst_core::{Result, TICK_SECONDS};
use karst_mem::Scratch;
use karst_world::blocks::block_at;
use serde::{Deserialize, Serialize};

use super::{Agent, Waypoint};
use crate::{Cast, ColliderKind, EntityId, GRAVITY_M_PER_S2, Probed, SpaceId, World};

const SEARCHES_IN_A_TICK: usize = 4;
/// It looks again this often, and for a reason no sooner than the other.
const REVIEW_S: f64 = 2.0;
const SOONEST_S: f64 = 0.25;
/// With no headway for this long it looks again, and after that many such tries it gives up.
const STUCK_S: f64 = 1.0;
const MOST_STALLS: u32 = 8;
/// After this long it tries to hop up on what is in its way, or to step round it.
const BALKED_S: f64 = 0.12;
/// A slow one leaps faster than it walks, to be no longer than this in the air.
const LONGEST_LEAP_S: f64 = 0.8;
/// A solid goal is reached from this far outside it.
const BESIDE_M: f64 = 1.0;
const TURNS_PER_S: f64 = 9.0;
const JUMP_CLEARS_M: f64 = 0.35;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    Place(DVec3),
    Entity(EntityId),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Journey {
    goal: Goal,
    agent: Agent,
    speed: f64,
    within_m: f64,
    steps: VecDeque<Waypoint>,
    plan: Option<Plan>,
    /// The least distance so far to the next step, and the time since that.
    headway: (f64, f64),
    stalls: u32,
    /// Since it last left the ground.
    leap_speed: f64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Plan {
    age_s: f64,
    goal: DVec3,
    /// Of the edits at the time.
    digest: u64,
    is_complete: bool,
    /// Its end is not the end of what can be reached.
    goes_on: bool,
}

/// One who is on the way, as others see them.
#[derive(Clone, Copy)]
struct Traveller {
    id: EntityId,
    space: SpaceId,
    at: DVec3,
    agent: Agent,
}

/// Travellers by the cell of a grid that is as wide as any two can reach.
struct Crowd(f64, Scratch<([i32; 3], Traveller)>);

impl Crowd {
    fn new(all: &[Traveller]) -> Self {
        let cell_m = all.iter().map(|own| 4.0 * own.agent.radius_m).fold(1.0, f64::max);
        let mut cells: Scratch<_> =
            all.iter().map(|own| (block_at(own.at / cell_m).to_array(), *own)).collect();
        cells.sort_unstable_by_key(|(cell, own)| (*cell, own.id));
        Self(cell_m, cells)
    }

    /// Away from those who are near, and to the right of those who are ahead, so that two who meet pass.
    fn swerve(&self, own: &Traveller, heading: DVec3, up: DVec3) -> DVec3 {
        let cell = block_at(own.at / self.0);
        let near = karst_world::blocks::places([cell - 1, cell + 1]).flat_map(|cell| {
            let first = self.1.partition_point(|(own, _)| *own < cell.to_array());
            self.1[first..].iter().take_while(move |(own, _)| *own == cell.to_array()).map(|(_, own)| own)
        });
        let push = |other: &Traveller| {
            let (away, distance_m) = (own.at - other.at).normalize_and_length();
            let nearness = (1.0 - distance_m / (2.0 * (own.agent.radius_m + other.agent.radius_m))).max(0.0);
            (away + heading.cross(up) * 2.0 * heading.dot(-away).max(0.0)) * nearness
        };
        near.filter(|other| other.id != own.id && other.space == own.space)
            .map(push)
            .sum::<DVec3>()
            .clamp_length_max(0.9)
    }
}

impl World {
    /// Asked again for the same goal, it keeps the path that it has.
    pub fn begin_journey(
        &mut self,
        id: EntityId,
        goal: Goal,
        agent: Agent,
        speed: f64,
        within_m: f64,
    ) -> Result<()> {
        self.entity(id)?;
        let fresh = Journey {
            goal,
            agent,
            speed,
            within_m,
            steps: VecDeque::new(),
            plan: None,
            headway: (f64::MAX, 0.0),
            stalls: 0,
            leap_speed: 0.0,
        };
        let is_near = |old: Goal| match (old, goal) {
            (Goal::Place(old), Goal::Place(new)) => old.distance(new) < 1.0,
            _ => old == goal,
        };
        let old = self.take::<Journey>(id).filter(|old| old.agent == agent && is_near(old.goal));
        self.add(id, old.map_or(fresh, |old| Journey { goal, speed, within_m, ..old }));
        Ok(())
    }

    pub fn end_journey(&mut self, id: EntityId) -> Result<()> {
        self.entity(id)?;
        self.take::<Journey>(id);
        Ok(())
    }

    pub fn is_on_a_journey(&self, id: EntityId) -> bool {
        self.entity(id).is_ok_and(|own| own.has::<Journey>())
    }

    pub(crate) fn step_journeys(&mut self, step_s: f64) -> Result<()> {
        let traveller = |id| {
            Some(Traveller {
                id,
                space: self.identity(id).ok()?.space,
                at: self.pose(id).ok()?.position,
                agent: self.entity(id).ok()?.get::<&Journey>()?.agent,
            })
        };
        let mut all: Scratch<Traveller> =
            self.running_with::<Journey>().into_iter().filter_map(traveller).collect();
        let (crowd, mut searches) = (Crowd::new(&all), SEARCHES_IN_A_TICK);
        // Each has its turn at being first to search.
        let first = (self.tick as usize * SEARCHES_IN_A_TICK).checked_rem(all.len()).unwrap_or(0);
        all.rotate_left(first);
        for own in &all {
            // Its steps are lent out, so that they are not copied.
            let lent = |mut own: hecs::RefMut<Journey>| Journey {
                steps: std::mem::take(&mut own.steps),
                ..own.clone()
            };
            let Some(mut journey) = self.optional(own.id).map(lent) else { continue };
            match self.travel(own, &mut journey, &crowd, &mut searches, step_s)? {
                None => self.add(own.id, journey),
                Some(event) => {
                    self.take::<Journey>(own.id);
                    self.journeys_ended.push((own.id, event));
                }
            }
        }
        Ok(())
    }

    /// Returns the event that it ends with, if it does.
    fn travel(
        &mut self,
        own: &Traveller,
        journey: &mut Journey,
        crowd: &Crowd,
        searches: &mut usize,
        step_s: f64,
    ) -> Result<Option<&'static str>> {
        let goal = match journey.goal {
            Goal::Place(place) => place,
            Goal::Entity(id) if self.identity(id).is_ok_and(|other| other.space == own.space) => {
                self.pose(id)?.position
            }
            Goal::Entity(_) => return Ok(Some("blocked")),
        };
        if own.at.distance(goal) <= journey.within_m {
            return Ok(Some("arrived"));
        }
        let (digest, is_stuck) = (self.edits.summary.digest, journey.headway.1 > STUCK_S);
        let is_due = journey.plan.is_none_or(|plan| {
            let has_moved = plan.goal.distance(goal) > if journey.steps.is_empty() { 0.0 } else { 1.0 };
            let has_reason =
                plan.digest != digest || has_moved || is_stuck || (plan.goes_on && journey.steps.is_empty());
            plan.age_s >= if has_reason { SOONEST_S } else { REVIEW_S }
        });
        let is_in_the_air = !own.agent.flies
            && !self.has_footing(own.id)
            && journey.plan.is_none_or(|plan| plan.age_s < 2.0 * REVIEW_S)
            && self.identity(own.id)?.physique.gravity != 0.0;
        if is_due && *searches > 0 && !is_in_the_air {
            *searches -= 1;
            self.reach_levels_between(own.space, [own.at, goal])?;
            let route = self.find_path(own.space, &own.agent, [own.at, goal]);
            let goes_on = route.is_cut_short
                && route.steps.last().is_some_and(|end| end.at.distance(goal) < own.at.distance(goal) - 1.0);
            journey.plan = Some(Plan { age_s: 0.0, goal, digest, is_complete: route.is_complete, goes_on });
            (journey.steps, journey.headway, journey.stalls) =
                (route.steps.into(), (f64::MAX, 0.0), if is_stuck { journey.stalls + 1 } else { 0 });
        }
        let Some(plan) = journey.plan.as_mut() else { return Ok(None) };
        plan.age_s += step_s;
        let (plan, is_free) = (*plan, own.agent.flies || !self.is_walker(own.id));
        let reach_m = (journey.speed * step_s).max(0.05);
        let level_within_m = match self.has_footing(own.id) {
            true if self.as_walker(own.id).is_some_and(|own| own.is_climbing) => 1e-5,
            true => 0.6,
            false => 0.05,
        };
        let is_reached = |step: &Waypoint, is_last: bool| {
            let apart = step.at - own.at;
            let is_level = is_free || apart.y.abs() < level_within_m;
            is_level
                && (if is_free { apart } else { apart.with_y(0.0) }).length()
                    <= if is_last || is_free { reach_m } else { reach_m.max(0.5 * own.agent.radius_m) }
        };
        while journey.steps.front().is_some_and(|step| is_reached(step, journey.steps.len() == 1)) {
            journey.steps.pop_front();
            journey.headway = (f64::MAX, 0.0);
        }
        let short = || Some(if self.is_beside(own, journey.goal) { "arrived" } else { "blocked" });
        match journey.steps.front() {
            _ if journey.stalls >= MOST_STALLS => Ok(short()),
            None if plan.goes_on || plan.goal != goal => Ok(None),
            None => Ok(if plan.is_complete { Some("arrived") } else { short() }),
            Some(&step) => {
                let distance_m = step.at.distance(own.at);
                let has_gained = distance_m < journey.headway.0 - 0.1 * journey.speed * TICK_SECONDS;
                journey.headway = if has_gained {
                    (distance_m, 0.0)
                } else {
                    (journey.headway.0, journey.headway.1 + step_s)
                };
                self.steer(own, step, journey, crowd, step_s).map(|()| None)
            }
        }
    }

    fn is_beside(&self, own: &Traveller, goal: Goal) -> bool {
        let size_m =
            DVec3::splat(2.0 * (own.agent.radius_m + BESIDE_M)).with_y(own.agent.height_m + 2.0 * BESIDE_M);
        let shape = Some((ColliderKind::Box, size_m.as_vec3(), DQuat::IDENTITY));
        let probed = Probed {
            at: own.at + DVec3::Y * own.agent.height_m / 2.0,
            shape,
            layers: !0,
            ignored: None,
            sensors: false,
        };
        matches!(goal, Goal::Entity(id) if self.overlaps(own.space, &probed).contains(&id))
    }

    /// To the right, and after some tries to the left, but never off an edge.
    fn sidestep(&self, own: &Traveller, heading: DVec3, stalls: u32) -> DVec3 {
        let side = heading.cross(DVec3::Y) * if stalls < MOST_STALLS / 2 - 1 { 1.0 } else { -1.0 };
        let probed = Probed {
            at: own.at + side * 2.0 * own.agent.radius_m + DVec3::Y * 0.5,
            shape: None,
            layers: !0,
            ignored: Some(own.id),
            sensors: false,
        };
        self.cast(own.space, &Cast { probed, direction: DVec3::NEG_Y, distance_m: 1.6 })
            .map_or(DVec3::ZERO, |_| 3.0 * side)
    }

    fn is_walker(&self, id: EntityId) -> bool {
        self.as_character(id).is_some() || self.as_walker(id).is_some()
    }

    fn has_footing(&self, id: EntityId) -> bool {
        let in_2d = || self.as_walker(id).map(|own| own.is_on_ground() || own.is_climbing);
        self.as_character(id)
            .map(|own| own.is_on_ground() || own.is_swimming())
            .or_else(in_2d)
            .unwrap_or(true)
    }

    fn steer(
        &mut self,
        own: &Traveller,
        mut step: Waypoint,
        journey: &mut Journey,
        crowd: &Crowd,
        step_s: f64,
    ) -> Result<()> {
        let (id, is_flat, apart) = (own.id, self.is_flat(own.space), step.at - own.at);
        let walks = self.is_walker(id) && !own.agent.flies;
        let way = if walks { apart.with_y(0.0) } else { apart };
        let (heading, distance_m) = (way.normalize_or_zero(), way.length());
        let (has_footing, is_balked) =
            (self.has_footing(id), walks && !is_flat && journey.headway.1 > BALKED_S && !step.is_jump);
        // A mesh does not say where its ledges are.
        step.is_jump |= is_balked && apart.y > 0.2 && journey.stalls.is_multiple_of(2);
        let is_leap = walks && step.is_jump && !is_balked && distance_m > 1.5;
        journey.leap_speed =
            if has_footing { f64::from(is_leap) * distance_m / LONGEST_LEAP_S } else { journey.leap_speed };
        let speed = journey.speed.max(journey.leap_speed);
        let swerve = if step.is_jump || (is_flat && walks) {
            DVec3::ZERO
        } else {
            crowd.swerve(own, heading, if is_flat { DVec3::Z } else { DVec3::Y })
        };
        // What collides with nothing keeps nearer to its path.
        let swerve = if self.is_walker(id) { swerve } else { swerve * 0.4 };
        let swerve = if own.agent.flies { swerve } else { swerve.with_y(0.0) };
        let swerve = swerve
            + if is_balked && !step.is_jump {
                self.sidestep(own, heading, journey.stalls)
            } else {
                DVec3::ZERO
            };
        let mut velocity =
            (heading + swerve * distance_m.min(1.0)).normalize_or_zero() * speed.min(distance_m / step_s);
        if walks && step.is_jump && has_footing {
            // High enough for the ledge, and for long enough to cross the gap.
            let gravity = self.space(own.space).gravity.unwrap_or(GRAVITY_M_PER_S2)
                * self.identity(id)?.physique.gravity;
            let flight_s = (distance_m / speed).max(1e-3);
            let for_gap = if is_leap { apart.y / flight_s + gravity * flight_s / 2.0 } else { 0.0 };
            let rise_m =
                if is_balked { apart.y.min(own.agent.climb_m.unwrap_or(1.05)) } else { apart.y.max(0.0) };
            let up = (2.0 * gravity * (rise_m + JUMP_CLEARS_M)).max(0.0).sqrt().max(for_gap);
            let scale = self.pose(id)?.scale;
            let can_step = self.as_character(id).is_some_and(|own| own.step_m(scale) >= apart.y) && !is_leap;
            if is_balked || (!can_step && (apart.y > 0.3 || is_leap)) {
                _ = self
                    .character(id)
                    .map(|mut own| own.jump(up))
                    .or_else(|_| self.walker(id).map(|mut own| own.jump(up)));
            }
        } else if walks && is_flat && !step.is_jump && distance_m < own.agent.radius_m {
            velocity.y = apart.y.signum() * speed.min(apart.y.abs() / step_s);
        }
        let walked = self
            .as_character(id)
            .map(|mut own| own.walk(velocity))
            .or_else(|| self.as_walker(id).map(|mut own| own.walk(velocity.xy())));
        let turn = (!is_flat && velocity.xz().length() > 0.01 * speed)
            .then(|| DQuat::from_rotation_y((-velocity.x).atan2(-velocity.z)));
        let rises = own.agent.flies && !is_flat;
        if walked.is_some() && rises {
            self.set_velocity(id, 0, DVec3::Y * velocity.y)?;
            self.character(id)?.walk(velocity);
        }
        self.set_pose(id, |pose| {
            pose.position += if walked.is_some() { DVec3::ZERO } else { velocity * step_s };
            pose.rotation = turn.map_or(pose.rotation, |turn| {
                pose.rotation.slerp(turn, (TURNS_PER_S * step_s).min(1.0)).normalize()
            });
        })
    }
}
