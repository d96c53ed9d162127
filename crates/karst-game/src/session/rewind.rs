//! Going back through a game's history, and on again from there.

use karst_core::{Error, Result};
use karst_script::ALL_PRINTS;

use super::Session;
use crate::Inputs;

impl Session {
    /// The first tick that can be gone back to, and the last that can be gone on to.
    pub fn span(&self) -> Option<[u64; 2]> {
        self.history.as_ref().filter(|_| self.has_started).map(|history| history.span())
    }

    pub fn history_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, |history| history.bytes())
    }

    /// Whether the next tick has been played before.
    pub fn is_replaying(&self) -> bool {
        self.span().is_some_and(|[_, end]| self.game.ticks() < end)
    }

    /// Goes to the start of a tick, or as near as the history reaches.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        let Some([first, last]) = self.span() else { return Ok(()) };
        (self.fault, self.unfinished, self.is_experiment) = (None, None, true);
        self.replay_to(tick.clamp(first, last)).or_else(|error| {
            // The scripts have changed since, and now fail on the way.
            _ = self.replay_to(self.game.ticks());
            self.fail(error)
        })
    }

    /// Forgets the inputs that lie ahead, so that the players have the game again. Returns the last ones that it keeps.
    pub fn take_over(&mut self) -> Inputs {
        let world = self.game.world();
        self.history.iter_mut().for_each(|history| history.truncate(world.tick));
        world.players.iter().map(|(id, player)| (*id, player.input.clone())).collect()
    }

    /// With nothing printed, heard or saved.
    pub(super) fn replay_to(&mut self, tick: u64) -> Result<()> {
        let history = self.history.as_ref();
        let (history, keyframe) = history
            .zip(history.and_then(|history| history.keyframe(tick)))
            .ok_or_else(|| Error::new("there is no history"))?;
        let game = &mut self.game;
        let (from, stops) = (game.ticks(), std::mem::take(&mut game.host_mut().stops_at_breakpoints));
        game.host_mut().muted_prints = ALL_PRINTS;
        let replayed =
            game.go_back_to(&keyframe).and_then(|()| game.script()?.fill_defaults()).and_then(|()| {
                (keyframe.tick()..tick).filter_map(|tick| history.inputs(tick)).try_for_each(|inputs| {
                    game.host_mut().requests.clear();
                    game.step(&inputs)
                })
            });
        self.clock = (self.clock + game.ticks()).saturating_sub(from);
        let mut host = game.host_mut();
        (host.stops_at_breakpoints, host.muted_prints, host.quit_requested) = (stops, 0, false);
        host.requests.clear();
        host.world.sounds.cues.clear();
        replayed
    }

    /// Puts the game back to a moment that need not be in its history, which begins anew from there.
    pub fn return_to(&mut self, keyframe: &crate::Keyframe) -> Result<()> {
        (self.fault, self.unfinished, self.clock) = (None, None, keyframe.tick());
        self.game.go_back_to(keyframe)?;
        self.has_started = true;
        self.history.iter_mut().for_each(crate::history::History::clear);
        self.note_keyframe()
    }

    /// For after a change that no input made.
    pub fn note_keyframe(&mut self) -> Result<()> {
        self.history
            .iter_mut()
            .try_for_each(|history| self.game.keyframe().map(|keyframe| history.add_keyframe(keyframe)))
    }
}
