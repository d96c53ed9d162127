//! The moment at which a client shows what others move: just far enough back that there is a snapshot on each side.

use std::collections::VecDeque;

use karst_sim::Pose;
use karst_sim::sharing::Stance;

use crate::SNAPSHOT_TICKS;
use crate::wire::motion::Sample;

const INTERVAL: f64 = SNAPSHOT_TICKS as f64;
/// With no newer sample, a thing goes on as it was going for this many ticks.
const MOST_GUESSED: f64 = 9.0;
/// Further than its speed explains by this much, it has been teleported.
const LEAP_M: f64 = 3.0;

/// In beats. It changes its pace to keep its distance, and never goes back.
#[derive(Default)]
pub struct ViewClock {
    pub view: f64,
    /// The beat of a snapshot that arrived now would be about this, give or take `jitter`.
    expected: f64,
    jitter: f64,
    /// Snapshots in a row that were far from that.
    surprises: u32,
}

impl ViewClock {
    pub fn hear(&mut self, beat: u64) {
        let miss = beat as f64 - self.expected;
        self.surprises = if miss.abs() > 4.0 * INTERVAL { self.surprises + 1 } else { 0 };
        if self.expected == 0.0 || self.surprises > 2 {
            (self.expected, self.surprises) = (beat as f64, 0);
            self.view = self.view.max(self.expected - 5.0 * INTERVAL).max(if self.view == 0.0 {
                self.aim()
            } else {
                0.0
            });
        } else if self.surprises == 0 {
            self.expected += 0.05 * miss;
            self.jitter += 0.05 * (miss.abs() - self.jitter);
        }
    }

    /// Far enough back to bridge one lost snapshot.
    fn aim(&self) -> f64 {
        self.expected - 2.0 * INTERVAL - 2.0 * self.jitter
    }

    pub fn tick(&mut self) {
        self.expected += 1.0;
        let behind = self.aim() - (self.view + 1.0);
        self.view +=
            1.0 + if behind.abs() > INTERVAL { (0.05 * behind).clamp(-0.9, 0.5) } else { 0.01 * behind };
    }

    pub fn delay(&self) -> f64 {
        self.expected - self.view
    }
}

/// One entity's recent samples. It has at least one.
pub struct Track {
    samples: VecDeque<Sample>,
    /// The next place is not glided to.
    cuts: bool,
}

fn is_leap(from: &Sample, to: &Sample) -> bool {
    let speed = from.stance.velocity.length().max(to.stance.velocity.length());
    from.stance.pose.position.distance(to.stance.pose.position)
        > LEAP_M + 2.0 * speed * (to.beat - from.beat) as f64 * karst_core::TICK_SECONDS
}

impl Track {
    pub fn new(sample: Sample) -> Self {
        Self { samples: [sample].into(), cuts: true }
    }

    pub fn cut(&mut self) {
        self.cuts = true;
    }

    pub fn newest(&self) -> Sample {
        self.samples[self.samples.len() - 1]
    }

    pub fn add(&mut self, sample: Sample) {
        let last = self.newest();
        if sample.beat <= last.beat {
            return;
        } else if sample.stance.is_child != last.stance.is_child || self.samples.len() > 64 {
            return *self = Self::new(sample);
        } else if last.is_still && last.beat + SNAPSHOT_TICKS < sample.beat {
            self.samples.push_back(Sample { beat: sample.beat - SNAPSHOT_TICKS, ..last });
        }
        self.samples.push_back(sample);
    }

    /// With whether it has leapt there, and whether it will stay.
    pub fn at(&mut self, view: f64) -> (Stance, bool, bool) {
        while self.samples.get(1).is_some_and(|next| {
            next.beat as f64 <= view
                && (self.samples.len() > 2 || next.is_still || is_leap(&self.samples[0], next))
        }) {
            self.cuts |= is_leap(&self.samples[0], &self.samples[1]);
            self.samples.pop_front();
        }
        let (from, cuts) = (self.samples[0], std::mem::take(&mut self.cuts));
        let Some(to) = self.samples.get(1).filter(|own| !is_leap(&from, own)) else {
            return (from.stance, cuts, self.samples.len() == 1);
        };
        let share = (view.min(to.beat as f64 + MOST_GUESSED) - from.beat as f64).max(0.0)
            / (to.beat - from.beat) as f64;
        let ([a, b], within) = ([from, *to].map(|own| own.stance.pose), share.min(1.0));
        let limit = glam::DVec3::splat(karst_core::WORLD_LIMIT_M);
        let pose = Pose {
            position: a.position.lerp(b.position, share).clamp(-limit, limit),
            rotation: a.rotation.slerp(b.rotation, within).normalize(),
            scale: a.scale.lerp(b.scale, within as f32),
        };
        (
            Stance { pose, velocity: from.stance.velocity.lerp(to.stance.velocity, within), ..from.stance },
            cuts,
            false,
        )
    }
}
