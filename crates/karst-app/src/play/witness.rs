//! Keeps the replay of a crash in step with the game. Its own troubles never stop that.

use std::path::Path;

use karst_game::{CrashReplay, Header, Inputs, Session};
use karst_sim::PlayerId;

#[derive(Default)]
pub(super) struct Witness {
    replay: Option<CrashReplay>,
    /// Of the session, once the replay's game has begun.
    games_begun: u64,
}

impl Witness {
    pub fn begin(&mut self, folder: &Path, header: &Header, session: &mut Session, players: &[PlayerId]) {
        // The last one's checkpoint must be written before its file is used again.
        self.replay = None;
        self.games_begun = session.games_begun + u64::from(!session.has_started());
        self.replay = CrashReplay::begin(folder, header.clone(), session, players)
            .inspect_err(|error| tracing::warn!("a crash could not be replayed: {error}"))
            .ok();
    }

    /// Before the tick that takes these.
    pub fn record(&mut self, folder: &Path, header: &Header, session: &mut Session, inputs: &Inputs) {
        if session.is_guest() {
            // Only the server has all that a shared game follows from.
            self.games_begun = 0;
            return;
        } else if self.games_begun != session.games_begun {
            let players: Vec<PlayerId> = session.game.world().players.keys().copied().collect();
            self.begin(folder, header, session, &players);
        }
        if let Some(Err(error)) = self.replay.as_mut().map(|own| own.record(inputs)) {
            tracing::warn!("the replay for a crash ends here: {error}");
            self.replay = None;
        }
    }
}
