//! What a session does differently as a host, and as a guest of another.

use karst_core::Result;
use karst_script::Mode;
use karst_script::network::NetRequest;
use karst_sim::PlayerId;

use super::Session;
use crate::Keyframe;
use crate::history::History;

/// Who has played in a game, so that they can come back as themselves. A save holds it.
pub type Roster = Vec<([u8; 32], PlayerId)>;

/// The game that waits while another is joined.
pub(super) struct Home {
    /// `None` if it was never started.
    keyframe: Option<Keyframe>,
    clock: u64,
}

impl Session {
    /// A game that others are in cannot be rewound.
    pub fn set_shared(&mut self, is_shared: bool) -> Result<()> {
        // A snapshot does not hold where remote players saw things, so their ticks cannot be run again.
        self.verifier.take_if(|_| is_shared);
        self.history = self.options.history.filter(|_| !is_shared).map(History::new);
        self.game.host_mut().stops_at_breakpoints = self.options.is_attended && self.history.is_some();
        if self.has_started { self.note_keyframe() } else { Ok(()) }
    }

    pub fn is_guest(&self) -> bool {
        self.home.is_some()
    }

    /// Sets its own game aside, and leaves an empty mirror in its place.
    pub fn become_guest(&mut self) -> Result<()> {
        self.set_shared(true)?;
        self.home = Some(Home {
            keyframe: self.has_started.then(|| self.game.keyframe()).transpose()?,
            clock: self.clock,
        });
        self.game.become_mirror()?;
        if !std::mem::replace(&mut self.has_started, true) {
            self.profile.table.iter().try_for_each(|own| self.game.script()?.set_profile(own))?;
        }
        Ok(())
    }

    /// Does what a guest's `control` has asked of its own machine.
    pub fn end_guest_tick(&mut self) -> Result<()> {
        self.clock += 1;
        self.serve_requests(false).map(drop)
    }

    /// Returns whether it had a game of its own to go back to. If not, the mirror stays.
    pub fn go_home(&mut self) -> Result<bool> {
        let Some(Home { keyframe: Some(keyframe), clock }) = self.home.take_if(|own| own.keyframe.is_some())
        else {
            return Ok(false);
        };
        let (profile, volumes) =
            (self.game.script()?.profile()?, self.game.world_mut().clear(0).sounds.volumes);
        self.game.load_scripts(Mode::Fast)?;
        self.game.go_back_to(&keyframe)?;
        self.game.script()?.set_profile(&profile)?;
        self.game.world_mut().sounds.volumes = volumes;
        (self.clock, self.fault, self.unfinished) = (clock.max(self.clock), None, None);
        self.games_begun += 1;
        self.set_shared(false).map(|()| true)
    }

    pub fn take_net_requests(&mut self) -> Vec<NetRequest> {
        std::mem::take(&mut self.net_requests)
    }

    /// Writes the main save in the background, if the run has one that it continues.
    pub fn autosave(&mut self) -> Result<()> {
        let label = self.game.host().saves.get("").map(|save| save.label.clone());
        if matches!(self.saves.place, crate::SavePlace::Continued(_)) {
            self.save("", label.unwrap_or_default())
        } else {
            Ok(())
        }
    }

    /// To those who play at this machine.
    pub(super) fn deliver_letters(&mut self) -> Result<()> {
        let letters = self.game.host().letters.clone();
        for letter in &letters {
            let world = self.game.world();
            let readers = world
                .players
                .iter()
                .filter(|(id, own)| !own.is_remote && letter.to.is_none_or(|to| to == **id));
            let readers: Vec<PlayerId> = readers.map(|(id, _)| *id).collect();
            drop(world);
            readers.into_iter().try_for_each(|id| self.game.script()?.receive(id, letter))?;
        }
        Ok(())
    }
}
