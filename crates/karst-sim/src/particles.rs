//! Dust, sparks and rain. A particle's whole path follows from its burst, so none is stepped or stored.

use glam::{DVec3, Vec3};
use karst_assets::SheetSource;
use karst_core::frame::Particle;
use karst_core::random::Random;
use karst_core::{Error, Result, TICK_SECONDS};
use serde::{Deserialize, Serialize};

use crate::GRAVITY_M_PER_S2;

const MAX_PARTICLES: u64 = 500_000;

/// Particles that start in one tick.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Burst {
    pub at: DVec3,
    /// They start anywhere in a box this large.
    pub area_m: Vec3,
    /// A fraction is a chance of one more.
    pub count: f64,
    pub velocity: Vec3,
    /// The most that is added to `velocity`, in any direction.
    pub scatter_speed: f32,
    /// The share of gravity that they feel.
    pub gravity: f32,
    /// The share of their speed that the air takes, each second.
    pub drag: f32,
    pub life_s: f32,
    /// At the start and the end.
    pub sizes_m: [f32; 2],
    pub color: Vec3,
    pub opacity: f32,
    pub glow: f32,
    /// Each is drawn as long as it travels in this time.
    pub streak_s: f32,
    /// In 2D: where they are among sprites, and the frames that each shows over its life.
    #[serde(default)]
    pub order: f32,
    #[serde(default)]
    pub sheet: Option<Box<SheetSource>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Particles {
    /// Each with its time in ticks, and its seed.
    bursts: Vec<(Burst, f64, u64)>,
    alive: u64,
    emitted: u64,
}

impl Particles {
    pub fn emit(&mut self, mut burst: Burst, tick: f64) -> Result<()> {
        self.emitted += 1;
        burst.count = (burst.count + Random::keyed(&[self.emitted]).fraction()).floor();
        if self.alive.saturating_add(burst.count as u64) > MAX_PARTICLES {
            return Err(Error::new(format!("there would be more than {MAX_PARTICLES} particles"))
                .remedy("emit fewer, or shorten their life"));
        }
        self.alive += burst.count as u64;
        // Room for a steady stream, such as rain, so that the list does not grow while that builds up.
        self.bursts.reserve(256_usize.saturating_sub(self.bursts.len()));
        self.bursts.extend((burst.count > 0.0).then_some((burst, tick, self.emitted)));
        Ok(())
    }

    /// The bursts that came after the one that `seen` counts, each with its time. It brings `seen` up to date.
    pub fn since(&self, seen: &mut u64) -> impl Iterator<Item = (&Burst, f64)> + use<'_> {
        let last = std::mem::replace(seen, self.emitted);
        self.bursts[self.bursts.partition_point(|own| own.2 <= last)..]
            .iter()
            .map(|(burst, tick, _)| (burst, *tick))
    }

    pub(crate) fn is_sound(&self) -> bool {
        let counts = self.bursts.iter().map(|(burst, ..)| burst.count as u64);
        self.alive <= MAX_PARTICLES && counts.fold(0, u64::saturating_add) == self.alive
    }

    pub(crate) fn expire(&mut self, tick: f64) {
        for (burst, ..) in self
            .bursts
            .extract_if(.., |(burst, first, _)| (tick - *first) * TICK_SECONDS > f64::from(burst.life_s))
        {
            self.alive -= burst.count as u64;
        }
    }

    /// `ticks` is the time, and need not be whole.
    pub(crate) fn show(&self, ticks: f64, shown: &mut Vec<Particle>) {
        shown.clear();
        shown.extend(self.each(ticks).flat_map(|(_, own)| own).map(|(particle, _)| particle));
    }

    /// Each burst's particles, with the share of its life that each has lived.
    pub(crate) fn each(
        &self,
        ticks: f64,
    ) -> impl Iterator<Item = (&Burst, impl Iterator<Item = (Particle, f32)>)> {
        self.bursts.iter().map(move |(burst, first, seed)| {
            let mut random = Random::keyed(&[*seed, 1]);
            // Spread over their tick, so that a steady stream has no bands.
            let age_s =
                move |random: &mut Random| ((ticks - *first - random.fraction()) * TICK_SECONDS) as f32;
            (
                burst,
                (0..burst.count as u64).filter_map(move |_| burst.particle(age_s(&mut random), &mut random)),
            )
        })
    }

    pub(crate) fn sheets(&self) -> impl Iterator<Item = &SheetSource> {
        self.bursts.iter().filter_map(|(burst, ..)| burst.sheet.as_deref())
    }
}

impl Burst {
    fn particle(&self, age_s: f32, random: &mut Random) -> Option<(Particle, f32)> {
        let [x, y, z, turn, rise, strength, luck] = [(); 7].map(|()| random.fraction() as f32);
        let share =
            Some(age_s / (self.life_s * (1.0 - 0.4 * luck))).filter(|share| (0.0..1.0).contains(share))?;
        let (rise, (sin, cos)) = (2.0 * rise - 1.0, (turn * std::f32::consts::TAU).sin_cos());
        let level = (1.0 - rise * rise).sqrt();
        let thrown =
            self.velocity + Vec3::new(level * cos, rise, level * sin) * self.scatter_speed * strength.sqrt();
        let pull = Vec3::NEG_Y * self.gravity * GRAVITY_M_PER_S2 as f32;
        // The exact solution under a drag that is in proportion to speed.
        let slowing = self.drag * age_s;
        let coasted_s = if slowing < 0.01 { age_s } else { -(-slowing).exp_m1() / self.drag };
        let fallen_s2 = if slowing < 0.01 { age_s * age_s / 2.0 } else { (age_s - coasted_s) / self.drag };
        Some((
            Particle {
                position: self.at
                    + ((Vec3::new(x, y, z) - 0.5) * self.area_m + thrown * coasted_s + pull * fallen_s2)
                        .as_dvec3(),
                streak: (thrown * (1.0 - self.drag * coasted_s) + pull * coasted_s) * self.streak_s,
                size_m: self.sizes_m[0] + (self.sizes_m[1] - self.sizes_m[0]) * share,
                color: self.color.extend(self.opacity * (2.5 * (1.0 - share)).min(1.0)),
                glow: self.glow,
            },
            share,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn particles_fall_as_stones_do_reach_a_terminal_speed_and_expire() {
        for (drag, speed) in [(0.0, 9.81 * 4.0), (5.0, 9.81 / 5.0)] {
            let (mut particles, mut shown) = (Particles::default(), Vec::new());
            let burst = Burst {
                at: DVec3::X * 1e6,
                area_m: Vec3::ZERO,
                count: 0.25,
                velocity: Vec3::ZERO,
                scatter_speed: 0.0,
                gravity: 1.0,
                drag,
                life_s: 10.0,
                sizes_m: [1.0; 2],
                color: Vec3::ONE,
                opacity: 1.0,
                glow: 0.0,
                streak_s: 1.0,
                order: 0.0,
                sheet: None,
            };
            (0..1_000).for_each(|_| particles.emit(burst.clone(), 0.0).unwrap());
            particles.show(240.5, &mut shown);
            assert!((200..300).contains(&shown.len()));
            let fallen_m = if drag == 0.0 { speed * 2.0 } else { speed * (4.0 - 1.0 / drag) };
            for particle in &shown {
                assert!(
                    (particle.streak.y / -speed - 1.0).abs() < 0.01
                        && (particle.position.y as f32 / -fallen_m - 1.0).abs() < 0.01
                );
            }
            particles.expire(601.0);
            assert_eq!((particles.alive, particles.bursts.len()), (0, 0));
        }
    }
}
