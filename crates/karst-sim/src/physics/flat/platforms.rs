//! Platforms that go along a path, fall when they are stood on, or throw up what lands on them.

use glam::{DVec2, Vec3Swizzles};
use karst_core::Result;
use serde::{Deserialize, Serialize};

use crate::{EntityId, GRAVITY_M_PER_S2, World};

const FALL_SPEED: f64 = 30.0;
/// One that never comes back stops after falling for this long.
const FALL_S: f64 = 20.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Platform {
    pub path: Option<Path>,
    pub falls_after_s: Option<f64>,
    /// From when it began to fall.
    pub returns_after_s: Option<f64>,
    pub bounce_speed: Option<f64>,
    /// Where it was in its first tick, how long it has run, and how long ago it was first stood on.
    home: Option<DVec2>,
    time_s: f64,
    trodden_s: Option<f64>,
    /// In the last step.
    pub(super) velocity: DVec2,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Path {
    /// From its home, which is the first stop.
    pub stops: Vec<DVec2>,
    pub speed: f64,
    /// At each stop.
    pub wait_s: f64,
    /// Whether it goes from the last stop straight to the first, and not back the way that it came.
    pub loops: bool,
}

impl Path {
    /// It follows from the time alone, so it never drifts.
    fn at(&self, time_s: f64) -> DVec2 {
        let back = self.stops.iter().rev().skip(1).filter(|_| !self.loops);
        let stops =
            || [&DVec2::ZERO].into_iter().chain(&self.stops).chain(back.clone()).chain([&DVec2::ZERO]);
        let legs =
            || stops().zip(stops().skip(1)).map(|(from, to)| (*from, *to, from.distance(*to) / self.speed));
        let mut left_s = time_s % legs().map(|(.., seconds)| seconds + self.wait_s).sum::<f64>().max(1e-9);
        for (from, to, seconds) in legs() {
            if left_s < self.wait_s + seconds {
                return from.lerp(to, ((left_s - self.wait_s) / seconds.max(1e-9)).max(0.0));
            }
            left_s -= self.wait_s + seconds;
        }
        DVec2::ZERO
    }
}

impl Platform {
    pub(crate) fn shift(&mut self, by: DVec2) {
        self.home = self.home.map(|home| home + by);
    }

    pub fn moves(&self) -> bool {
        self.path.is_some() || self.falls_after_s.is_some()
    }
}

impl World {
    pub(super) fn step_platforms(&mut self, space: crate::SpaceId, step_s: f64) -> Result<()> {
        for id in self.ids_with::<Platform>() {
            if self.identity(id)?.space != space {
                continue;
            }
            let place = self.pose(id)?.position.xy();
            let gravity = self.space(space).gravity.unwrap_or(GRAVITY_M_PER_S2).max(GRAVITY_M_PER_S2);
            let own =
                self.entities.query_one_mut::<&mut Platform>(self.handles[&id]).expect("it was just listed");
            if !own.moves() {
                continue;
            }
            let falling_s = |own: &Platform| {
                own.trodden_s
                    .zip(own.falls_after_s)
                    .map_or(0.0, |(since_s, delay_s)| (since_s - delay_s).max(0.0))
            };
            let was_falling = falling_s(own) > 0.0;
            own.trodden_s.iter_mut().for_each(|since_s| *since_s += step_s);
            let returns = own.returns_after_s.is_some_and(|after_s| falling_s(own) > after_s);
            own.trodden_s = own.trodden_s.filter(|_| !returns);
            let fall_s = falling_s(own).min(FALL_S);
            own.time_s += if fall_s > 0.0 { 0.0 } else { step_s };
            let speeding_s = fall_s.min(FALL_SPEED / gravity);
            let drop_m = gravity * speeding_s * (fall_s - speeding_s / 2.0);
            let to = *own.home.get_or_insert(place)
                + own.path.as_ref().map_or(DVec2::ZERO, |path| path.at(own.time_s))
                - DVec2::Y * drop_m;
            own.velocity = if returns { DVec2::ZERO } else { (to - place) / step_s };
            self.cues.extend((fall_s > 0.0 && !was_falling).then(|| (id, "platform_fell".into())));
            self.move_to(id, |pose| pose.position = crate::family::within_world(to.extend(pose.position.z)))?;
            if returns {
                self.cues.push((id, "platform_returned".into()));
                self.cut_motion(id);
                self.rebuild_body(id, self.velocities(id)?);
            }
        }
        Ok(())
    }

    /// Returns the speed at which it throws the character up, if it does.
    pub(super) fn tread_on(&mut self, id: EntityId) -> Option<f64> {
        let own = self.entities.query_one_mut::<&mut Platform>(*self.handles.get(&id)?).ok()?;
        if own.falls_after_s.is_some() && own.trodden_s.is_none() {
            own.trodden_s = Some(0.0);
            self.cues.push((id, "platform_trodden".into()));
        }
        own.bounce_speed.inspect(|_| self.cues.push((id, "platform_bounced".into())))
    }
}
