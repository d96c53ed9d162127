//! Sounds and particles that prediction has made already, so that the server's word of them is not played again.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use glam::DVec3;
use karst_sim::{Burst, Cue, SoundPlace, World};
use rustc_hash::FxBuildHasher;

const REMEMBERED_TICKS: u64 = 120;
const SAME_PLACE_M: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Likeness(u64, DVec3);

impl Likeness {
    pub fn of_cue(cue: &Cue) -> Option<Self> {
        let Cue::Play(_, sound) = cue else { return None };
        // Not by its entity, since one that prediction spawned has another number on the server.
        let at = if let SoundPlace::At(at) = sound.place { at } else { sound.from };
        Some(Self(FxBuildHasher.hash_one(&sound.file), at))
    }

    pub fn of_burst(burst: &Burst) -> Self {
        Self(
            FxBuildHasher.hash_one([burst.life_s, burst.gravity, burst.drag, burst.glow].map(f32::to_bits)),
            burst.at,
        )
    }
}

#[derive(Default)]
pub struct Echoes {
    made: VecDeque<(u64, Likeness)>,
    /// By space.
    seen: Vec<u64>,
}

impl Echoes {
    /// With `None`, it only passes over what is there.
    pub fn note(&mut self, world: &World, first_cue: usize, turn: Option<u64>) {
        let mut add = |own| self.made.extend(turn.map(|turn| (turn, own)));
        world.sounds.cues.iter().skip(first_cue).filter_map(Likeness::of_cue).for_each(&mut add);
        for (id, _) in world.spaces() {
            self.seen.resize(self.seen.len().max(id.number() as usize + 1), 0);
            world
                .space(id)
                .particles
                .since(&mut self.seen[id.number() as usize])
                .for_each(|own| add(Likeness::of_burst(own.0)));
        }
        while self.made.pop_front_if(|own| turn.is_some_and(|turn| own.0 + REMEMBERED_TICKS < turn)).is_some()
        {
        }
    }

    /// Each that was made stands for one from the server.
    pub fn is_echo(&mut self, Likeness(kind, at): Likeness) -> bool {
        let place = self.made.iter().position(|(_, own)| own.0 == kind && own.1.distance(at) < SAME_PLACE_M);
        place.and_then(|own| self.made.remove(own)).is_some()
    }
}
