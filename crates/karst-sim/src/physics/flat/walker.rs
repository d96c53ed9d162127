//! A character in 2D: one who runs and jumps, or one who is seen from above.

use glam::DVec2;
use karst_mem::Scratch;
use serde::{Deserialize, Serialize};

use super::mover::{HAIR_M, Mover, Stop};
use crate::physics::GROUND;
use crate::{CharacterSettings, EntityId};

/// How fast a blow wears off on the ground, in m/s², for one who has no `acceleration`.
const KNOCK_FADE: f64 = 30.0;
/// How far it is moved aside to get its head past a corner, as a share of its width.
const NUDGE_SHARE: f64 = 0.3;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct WalkerSettings {
    pub is_top_down: bool,
    pub air_jumps: u32,
    pub coyote_s: f64,
    pub buffer_s: f64,
    /// The share of its rise that it keeps when a jump is ended early.
    pub jump_cut: f64,
    pub fall_speed: f64,
}

impl Default for WalkerSettings {
    fn default() -> Self {
        Self {
            is_top_down: false,
            air_jumps: 0,
            coyote_s: 0.1,
            buffer_s: 0.1,
            jump_cut: 0.45,
            fall_speed: 50.0,
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Floor {
    /// `GROUND` for tiles.
    pub owner: EntityId,
    /// Its feet, in the owner's own space. It stays the same until it walks, so being carried cannot drift.
    pub anchor: DVec2,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Asked {
    speed: f64,
    left_s: f64,
    is_ended: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Walker {
    pub size_m: DVec2,
    pub(super) shared: CharacterSettings,
    pub(super) settings: WalkerSettings,
    /// What it steers, and what it was given by its floor or by a blow.
    own: DVec2,
    given: DVec2,
    wish: DVec2,
    pub(super) floor: Option<Floor>,
    /// That of its floor.
    pub(super) carried: DVec2,
    /// What is left of the time in which it can still jump from a floor that it has left.
    coyote_s: f64,
    air_jumps_used: u32,
    asked: Option<Asked>,
    is_jumping: bool,
    pub is_climbing: bool,
    /// In the last tick: whether it jumped, and the speed at which it landed.
    pub has_jumped: bool,
    pub landing_speed: Option<f64>,
    pub wall: f64,
    will_jump: bool,
    will_drop: bool,
    /// Having been put somewhere, it looks for a floor right under it.
    pub(super) is_placed: bool,
}

pub(super) struct Air<'a> {
    pub gravity: f64,
    pub step_s: f64,
    /// Whether there is a ladder at a point.
    pub is_ladder: &'a dyn Fn(DVec2) -> bool,
}

fn toward(from: DVec2, to: DVec2, most: Option<f64>) -> DVec2 {
    most.map_or(to, |most| from + (to - from).clamp_length_max(most))
}

impl Walker {
    pub fn new(shared: CharacterSettings, settings: WalkerSettings, drawn_m: DVec2, velocity: DVec2) -> Self {
        let size_m = DVec2::new(
            shared.radius_m.map_or(drawn_m.x, |own| 2.0 * own),
            shared.height_m.unwrap_or(drawn_m.y),
        );
        let mut walker = Self { size_m, shared, settings, is_placed: true, ..Self::default() };
        walker.launch(velocity);
        walker
    }

    /// What others can see of it.
    pub(crate) fn outward(&self) -> Self {
        let Self { size_m, shared, settings, is_climbing, wall, .. } = *self;
        let floor = self.floor.map(|own| Floor { anchor: DVec2::ZERO, ..own });
        Self { size_m, shared, settings, floor, is_climbing, wall, ..Self::default() }
    }

    pub fn velocity(&self) -> DVec2 {
        self.own + self.given + self.carried
    }

    pub fn is_top_down(&self) -> bool {
        self.settings.is_top_down
    }

    pub fn is_on_ground(&self) -> bool {
        self.floor.is_some() || self.settings.is_top_down
    }

    pub fn floor_entity(&self) -> Option<EntityId> {
        self.floor.map(|own| own.owner).filter(|own| *own != GROUND)
    }

    pub fn walk(&mut self, velocity: DVec2) {
        self.wish = velocity;
    }

    /// Returns whether it left at once. Otherwise it does if it lands soon.
    pub fn jump(&mut self, speed: f64) -> bool {
        let is_grounded = self.floor.is_some() || self.is_climbing || self.coyote_s > 0.0;
        let can = !self.settings.is_top_down
            && !self.will_jump
            && (is_grounded || self.air_jumps_used < self.settings.air_jumps);
        self.asked = (!can).then_some(Asked { speed, left_s: self.settings.buffer_s, is_ended: false });
        if can {
            self.air_jumps_used += u32::from(!is_grounded);
            let lift = self.carried.y.max(0.0);
            self.leave_floor();
            (self.own.y, self.is_jumping, self.will_jump) = (speed + lift, true, true);
        }
        can
    }

    pub fn end_jump(&mut self) {
        self.asked.iter_mut().for_each(|own| own.is_ended = true);
        if std::mem::take(&mut self.is_jumping) && self.own.y > 0.0 {
            self.own.y *= self.settings.jump_cut;
        }
    }

    pub fn drop_through(&mut self) {
        self.will_drop = self.floor.is_some();
    }

    fn leave_floor(&mut self) {
        self.given.x += std::mem::take(&mut self.carried).x;
        (self.floor, self.coyote_s, self.is_climbing, self.is_jumping) = (None, 0.0, false, false);
    }

    pub(crate) fn launch(&mut self, velocity: DVec2) {
        if velocity.y > 0.0 {
            self.leave_floor();
        }
        // Its own share is what it is steering already, so that setting only its rise does not speed it up.
        let own = self.own.clamp(velocity.min(DVec2::ZERO), velocity.max(DVec2::ZERO));
        self.own = if self.settings.is_top_down { own } else { own.with_y(velocity.y) };
        self.given = velocity - self.own;
    }

    pub(crate) fn knock(&mut self, velocity: DVec2) {
        let rise = DVec2::Y * if self.settings.is_top_down { 0.0 } else { velocity.y };
        if rise.y > 0.0 {
            self.leave_floor();
        }
        (self.own, self.given) = (self.own + rise, self.given + velocity - rise);
    }

    /// As from a spring: it has its jumps again, and cannot cut this one short.
    pub(super) fn bounce(&mut self, speed: f64) {
        self.leave_floor();
        (self.own.y, self.air_jumps_used, self.asked) = (speed, 0, None);
    }

    /// What stopped it has given way at this velocity.
    pub(super) fn keep_pushing(&mut self, velocity: DVec2) {
        self.own += if self.settings.is_top_down { velocity } else { velocity.with_y(0.0) };
    }

    pub(crate) fn teleported(&mut self, distance_m: f64) {
        if distance_m > 0.0 {
            (self.floor, self.carried, self.is_placed) = (None, DVec2::ZERO, true);
        }
    }

    /// How far it can go in a tick.
    pub(super) fn reach_m(&self, step_s: f64) -> f64 {
        let speed = self.own.abs().max(self.wish.abs()).max_element()
            + self.given.length()
            + self.asked.map_or(0.0, |own| own.speed);
        4.0 * (speed + 2.0) * step_s + self.size_m.max_element() + self.shared.step_m.unwrap_or(0.0)
    }

    /// Returns where its feet end, and adds all that stopped it to `met`, with the speed at which it did.
    pub(super) fn step(
        &mut self,
        mover: &mut Mover,
        mut feet: DVec2,
        air: &Air,
        met: &mut Scratch<(Stop, f64)>,
    ) -> DVec2 {
        let (wish, step_s) = (std::mem::take(&mut self.wish), air.step_s);
        (self.landing_speed, self.wall) = (None, 0.0);
        let grip = if self.is_on_ground() || self.is_climbing { 1.0 } else { self.shared.air_control };
        let most = self
            .shared
            .acceleration
            .or((grip < 1.0).then_some(KNOCK_FADE * 2.0))
            .map(|own| own * grip * step_s);
        let fade = Some(self.shared.acceleration.unwrap_or(KNOCK_FADE) * step_s);
        if self.settings.is_top_down {
            (self.own, self.given) = (toward(self.own, wish, most), toward(self.given, DVec2::ZERO, fade));
            mover.meets_one_ways = false;
            return mover.slide(feet, (self.own + self.given) * step_s, |stop| self.meet(stop, met));
        }
        if let Some(asked) = self.asked.filter(|_| self.floor.is_some() || self.is_climbing) {
            (self.jump(asked.speed) && asked.is_ended).then(|| self.end_jump());
        }
        self.asked = self
            .asked
            .map(|own| Asked { left_s: own.left_s - step_s, ..own })
            .filter(|own| own.left_s > -1e-9);
        self.has_jumped = std::mem::take(&mut self.will_jump);
        self.own.x = toward(self.own.with_y(0.0), wish.with_y(0.0), most).x;
        if self.floor.is_some() || self.is_climbing {
            self.given = toward(self.given, DVec2::ZERO, fade);
        }
        self.take_ladder(feet, wish, air);
        if std::mem::take(&mut self.will_drop) {
            mover.meets_one_ways = false;
            let below = mover.until_stopped(feet, DVec2::NEG_Y * 100.0 * HAIR_M);
            (below.y < feet.y - 50.0 * HAIR_M).then(|| (feet = below, self.leave_floor()));
            mover.meets_one_ways = true;
        }
        if self.is_climbing {
            return self.climb(mover, feet, wish, air, met);
        }
        if self.floor.is_some() {
            self.run(mover, feet, step_s, met)
        } else {
            self.fly(mover, feet, air, met)
        }
    }

    /// It loses what speed it had into what stopped it.
    fn meet(&mut self, stop: &Stop, met: &mut Scratch<(Stop, f64)>) -> bool {
        met.push((*stop, -(self.own + self.given).dot(stop.normal)));
        self.wall = if stop.normal.x.abs() > 0.9 { -stop.normal.x.signum() } else { self.wall };
        [&mut self.own, &mut self.given]
            .into_iter()
            .for_each(|own| *own -= stop.normal * own.dot(stop.normal).min(0.0));
        true
    }

    fn stand(&mut self, stop: &Stop) {
        let anchor = self.floor.filter(|own| own.owner == stop.owner).map_or(DVec2::ZERO, |own| own.anchor);
        self.floor = Some(Floor { owner: stop.owner, anchor });
        (self.own.y, self.air_jumps_used, self.is_jumping, self.is_climbing) = (0.0, 0, false, false);
        self.coyote_s = self.settings.coyote_s;
    }

    fn run(&mut self, mover: &Mover, mut feet: DVec2, step_s: f64, met: &mut Scratch<(Stop, f64)>) -> DVec2 {
        let across_m = (self.own.x + self.given.x) * step_s;
        // In short strides, so that speed does not carry it over a wall.
        let strides = (across_m.abs() / (mover.half_m.x / 2.0)).ceil().clamp(1.0, 64.0);
        for done in 1..=strides as u32 {
            let (to, floor) = mover.walk(feet, across_m / strides);
            let is_blocked = (to.x - feet.x).abs() < (across_m / strides).abs() - 1e-9;
            feet = to;
            let wall = is_blocked.then(|| mover.sweep(feet, DVec2::X * 1e-3f64.copysign(across_m))).flatten();
            wall.iter().for_each(|stop| {
                _ = self.meet(&Stop { normal: DVec2::X * -across_m.signum(), ..*stop }, met)
            });
            let Some(floor) = floor else {
                (self.floor, self.own.y) = (None, self.carried.y.min(0.0));
                self.given.x += std::mem::take(&mut self.carried).x;
                return mover.until_stopped(feet, DVec2::X * across_m * (1.0 - f64::from(done) / strides));
            };
            self.stand(&floor);
            if is_blocked {
                break;
            }
        }
        feet
    }

    fn fly(&mut self, mover: &Mover, mut feet: DVec2, air: &Air, met: &mut Scratch<(Stop, f64)>) -> DVec2 {
        let before = self.own.y;
        self.own.y = (before - air.gravity * air.step_s).max(-self.settings.fall_speed);
        self.coyote_s = (self.coyote_s - air.step_s - 1e-9).max(0.0);
        // By the mean of its speeds, which makes a jump an exact parabola.
        let motion = DVec2::new(self.own.x + self.given.x, before.midpoint(self.own.y)) * air.step_s;
        if motion.y > 0.0 && mover.sweep(feet, motion.with_x(0.0)).is_some() {
            let asides = [0.25, 0.5, 0.75, 1.0]
                .into_iter()
                .flat_map(|share| [share, -share])
                .map(|share| share * NUDGE_SHARE * self.size_m.x);
            let mut asides = asides
                .filter(|own| own * motion.x >= 0.0)
                .map(|own| mover.until_stopped(feet, DVec2::X * own));
            feet = asides.find(|own| mover.sweep(*own, motion.with_x(0.0)).is_none()).unwrap_or(feet);
        }
        let (start, mut floor, mut sides) = (feet, None, [false; 2]);
        // Running at a steep slope does not climb it.
        let is_steep = |stop: Stop| stop.normal.y > 0.0 && !mover.is_floor(&stop);
        let across_m = mover
            .sweep(feet, motion.with_y(0.0))
            .filter(|stop| is_steep(*stop))
            .map_or(motion.x, |stop| motion.x * stop.share);
        feet = mover.slide(feet, motion.with_x(across_m), |stop| {
            let (lands, rise) = (mover.is_floor(stop) && motion.y <= 0.0, self.own.y);
            sides[usize::from(stop.normal.x > 0.0)] = true;
            // Wedged between steep slopes counts as standing, or it could never jump out.
            if lands || (motion.y < 0.0 && sides == [true; 2] && stop.normal.y >= 0.0) {
                met.push((*stop, -rise));
                floor = Some(*stop);
            } else if !mover.is_floor(stop) {
                self.meet(stop, met);
                self.own.y = if stop.normal.y > 0.0 { rise } else { self.own.y };
            }
            floor.is_none()
        });
        let Some(floor) = floor else { return feet };
        self.landing_speed = Some(-self.own.y);
        self.stand(&floor);
        let (to, rest) = mover.walk(feet, start.x + motion.x - feet.x);
        if rest.is_some() { to } else { feet }
    }

    fn take_ladder(&mut self, feet: DVec2, wish: DVec2, air: &Air) {
        let is_at = |height_m: f64| (air.is_ladder)(feet + DVec2::Y * height_m);
        let is_on_one = is_at(self.size_m.y / 2.0) || is_at(10.0 * HAIR_M);
        let wants =
            wish.y != 0.0 && wish.y.abs() >= wish.x.abs() / 4.0 && !(self.is_jumping && self.own.y > 0.0);
        let is_there = if wish.y < 0.0 && self.floor.is_some() { is_at(-0.05) } else { is_on_one };
        if wants && is_there && !self.is_climbing {
            self.leave_floor();
            (self.is_climbing, self.air_jumps_used, self.given) = (true, 0, DVec2::ZERO);
        } else if self.is_climbing && !is_on_one {
            (self.is_climbing, self.own.y, self.coyote_s) = (false, 0.0, self.settings.coyote_s);
        }
    }

    fn climb(
        &mut self,
        mover: &mut Mover,
        mut feet: DVec2,
        wish: DVec2,
        air: &Air,
        met: &mut Scratch<(Stop, f64)>,
    ) -> DVec2 {
        self.own.y = wish.y;
        mover.meets_one_ways = !(air.is_ladder)(feet - DVec2::Y * 0.05);
        let rise = DVec2::Y * wish.y * air.step_s;
        if wish.x == 0.0 && mover.sweep(feet, rise).is_some() {
            // It is moved aside to get through a hole that its ladder goes through.
            let asides = (1..=8)
                .flat_map(|step| [step, -step])
                .map(|step| mover.until_stopped(feet, DVec2::X * f64::from(step) * self.size_m.x / 16.0));
            let leads_on = |own: &DVec2| {
                mover.sweep(*own, rise).is_none()
                    && (air.is_ladder)(
                        *own + rise + DVec2::Y * if wish.y > 0.0 { self.size_m.y } else { 0.0 },
                    )
            };
            feet = { asides }.find(leads_on).unwrap_or(feet);
        }
        let mut floor = None;
        let to = mover.slide(feet, self.own * air.step_s, |stop| {
            floor = floor.or(Some(*stop).filter(|own| mover.is_floor(own) && wish.y < 0.0));
            self.meet(stop, met)
        });
        mover.meets_one_ways = true;
        // Past the top, it steps onto it.
        let is_past =
            wish.y > 0.0 && !(air.is_ladder)(to) && !(air.is_ladder)(to + DVec2::Y * mover.half_m.y);
        let top = is_past.then(|| mover.sweep(to, DVec2::Y * (feet.y - to.y - 0.01))).flatten();
        floor.or(top).iter().for_each(|own| self.stand(own));
        to + DVec2::Y * (feet.y - to.y - 0.01) * top.map_or(0.0, |own| own.share)
    }

    /// For one that has been put somewhere.
    pub(super) fn find_floor(&mut self, mover: &Mover, feet: DVec2) {
        let floor = mover
            .sweep(feet, DVec2::NEG_Y * 10.0 * HAIR_M)
            .filter(|own| mover.is_floor(own) && self.own.y <= 0.0 && !self.settings.is_top_down);
        floor.iter().for_each(|own| self.stand(own));
    }
}
