//! What script calls act on. It outlives any one script VM.

use std::collections::BTreeSet;

use karst_assets::Files;
use karst_core::random::Random;
use karst_sim::{PlayerId, World};

pub struct Host {
    pub world: World,
    pub files: Files,
    /// The actions that a device or an input file can send. Reading any other warns, once.
    pub known_actions: BTreeSet<String>,
    /// From `ui.label`, in the last `draw`.
    pub labels: Vec<String>,
    pub quit_requested: bool,
    pub(crate) phase: Phase,
    /// Whom bare `input` and `camera` mean.
    pub(crate) player: PlayerId,
    /// For `math.random` where the game may not change. No snapshot holds it.
    pub(crate) scratch_random: Random,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// A module's top level, which runs again at every reload.
    Loading,
    Playing,
    Drawing,
}

impl Host {
    pub fn new(files: Files, seed: u64) -> Self {
        Self {
            world: World::new(files.clone(), seed),
            files,
            known_actions: BTreeSet::new(),
            labels: Vec::new(),
            quit_requested: false,
            phase: Phase::Loading,
            player: PlayerId::FIRST,
            scratch_random: Random(0),
        }
    }

    pub(crate) fn random(&mut self) -> &mut Random {
        if self.phase == Phase::Playing { &mut self.world.random } else { &mut self.scratch_random }
    }
}
