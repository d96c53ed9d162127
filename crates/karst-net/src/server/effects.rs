//! The sounds and particles of recent ticks, and who is near enough for each.

use karst_sim::sharing::Eye;
use karst_sim::{Burst, Cue, SoundPlace, SpaceId, World};

use crate::wire::snapshot::MAX_BURSTS;

const MOST_KEPT: usize = 4_096;

#[derive(Default)]
pub struct Effects {
    cues: Vec<Cue>,
    bursts: Vec<(u64, SpaceId, Burst)>,
    /// By space.
    seen: Vec<u64>,
}

impl Effects {
    /// After each tick.
    pub fn gather(&mut self, world: &World, beat: u64) {
        self.cues.extend(world.sounds.cues.iter().take(MOST_KEPT.saturating_sub(self.cues.len())).cloned());
        for (id, _) in world.spaces() {
            let (place, particles) = (id.number() as usize, &world.space(id).particles);
            self.seen.resize(self.seen.len().max(place + 1), 0);
            let fresh =
                particles.since(&mut self.seen[place]).filter(|(_, began)| *began >= world.flow.elapsed[0]);
            self.bursts.extend(
                fresh
                    .take(MOST_KEPT.saturating_sub(self.bursts.len()))
                    .map(|(own, _)| (beat, id, own.clone())),
            );
        }
    }

    pub fn clear(&mut self) {
        self.cues.clear();
        self.bursts.clear();
    }

    pub fn cues_for(&self, world: &World, eye: Eye) -> Vec<Cue> {
        /// The ear is the camera, which stands back from what it follows.
        const MARGIN_M: f64 = 30.0;
        let is_heard = |cue: &&Cue| {
            let Cue::Play(_, sound) = cue else { return true };
            let from = match sound.place {
                SoundPlace::Everywhere => return true,
                SoundPlace::At(at) => at,
                SoundPlace::On(_) => sound.from,
            };
            sound.space == eye.space
                && world.nearest_copy(eye.space, from, eye.at).distance(eye.at)
                    < f64::from(sound.range_m) + MARGIN_M
        };
        self.cues.iter().filter(is_heard).cloned().collect()
    }

    /// The nearest.
    pub fn bursts_for(&self, world: &World, eye: Eye, range_m: f64, beat: u64) -> Vec<(u8, SpaceId, Burst)> {
        let gap_m = |own: &Burst| {
            world.nearest_copy(eye.space, own.at, eye.at).distance(eye.at) - f64::from(own.area_m.length())
        };
        let mut near: Vec<_> =
            self.bursts.iter().filter(|own| own.1 == eye.space && gap_m(&own.2) < range_m).collect();
        karst_mem::sort_by_key(&mut near, |own| gap_m(&own.2));
        near.into_iter()
            .take(MAX_BURSTS)
            .map(|(then, space, own)| ((beat - then) as u8, *space, own.clone()))
            .collect()
    }
}
