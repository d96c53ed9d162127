//! What scripts ask of the program: saves, loads, new games and bindings.

use karst_core::{Error, Result};
use karst_script::{Hook, Request};
use karst_sim::{PlayerId, quoted};

use super::Session;
use crate::history::History;
use crate::saves::Saved;
use crate::settings::Bindings;

impl Session {
    /// Returns whether another game has taken this one's place.
    pub(super) fn serve_requests(&mut self, is_replay: bool) -> Result<bool> {
        let (requests, mut is_new_game) = (std::mem::take(&mut self.game.host_mut().requests), false);
        // Saves are of the tick that asked for them, so they go before a load.
        let (leaps, others): (Vec<_>, Vec<_>) =
            requests.into_iter().partition(|request| matches!(request, Request::Load(_) | Request::NewGame));
        let held = (!leaps.is_empty()).then(|| self.game.world().players.clone());
        for request in others.into_iter().filter(|_| !is_replay).chain(leaps.last().cloned()) {
            match request {
                Request::Save { slot, label, wait } => {
                    self.write_profile()?;
                    self.save(&slot, label)?;
                    wait.then(|| self.saves.wait());
                }
                Request::Delete(slot) => {
                    self.saves.delete(&slot);
                    self.game.host_mut().saves.remove(&slot);
                }
                Request::Bind { player, action, controls } => {
                    self.bind(if self.is_guest() { PlayerId::FIRST } else { player }, action, controls)
                }
                Request::Menu => self.wants_menu = true,
                Request::Net(request) => self.net_requests.push(request),
                Request::Load(slot) => is_new_game = self.load(&slot)?,
                Request::NewGame => {
                    self.history.iter_mut().for_each(History::clear);
                    let players: Vec<PlayerId> = self.game.world().players.keys().copied().collect();
                    self.game.begin(&players)?;
                    is_new_game = true;
                }
            }
        }
        for (id, was) in held.iter().flatten().filter(|_| is_new_game) {
            self.game
                .world_mut()
                .players
                .get_mut(id)
                .into_iter()
                .for_each(|own| own.go_on_holding(&was.input));
        }
        Ok(is_new_game)
    }

    pub(super) fn save(&mut self, slot: &str, label: String) -> Result<()> {
        let mut saved = Saved::of(&self.game, &self.saves.game, label)?;
        saved.about.roster.clone_from(&self.roster);
        self.game.host_mut().saves.insert(slot.to_owned(), saved.info());
        self.saves.write(slot, saved);
        Ok(())
    }

    /// A save that cannot be used changes nothing, and the game goes on.
    fn load(&mut self, slot: &str) -> Result<bool> {
        let before = self.game.keyframe()?;
        match self.saves.read(slot).and_then(|saved| saved.map(|saved| self.open(slot, &saved)).transpose()) {
            Ok(opened) => Ok(opened.inspect(|()| self.history.iter_mut().for_each(History::clear)).is_some()),
            Err(error) => {
                tracing::error!("{error}");
                self.game.go_back_to(&before).map(|()| false)
            }
        }
    }

    pub(super) fn open(&mut self, slot: &str, saved: &Saved) -> Result<()> {
        let file = self
            .saves
            .path(slot)
            .map_or_else(|| format!("the save {}", quoted(slot)), |path| path.display().to_string());
        let (then, now) = (saved.about.version, self.game.script()?.version()?);
        if then > now {
            let error =
                Error::new(format!("it is from version {then} of the game, and this is version {now}"));
            return Err(error.in_file(file).remedy("use the newer game"));
        }
        if saved.about.game != self.saves.game {
            tracing::warn!(
                "{file}: it was saved by {}, not {}",
                quoted(&saved.about.game),
                quoted(&self.saves.game)
            );
        }
        // Those who are here keep their numbers, so a save only adds others.
        let is_new = |own: &&(_, PlayerId)| self.roster.iter().all(|known| known.1 != own.1);
        self.roster.extend(saved.about.roster.iter().filter(is_new).collect::<Vec<_>>());
        let volumes = self.game.world().sounds.volumes.clone();
        self.game.restore(&saved.snapshot, saved.internals()).map_err(|error| error.in_file(&file))?;
        self.game.world_mut().sounds.volumes = volumes;
        self.game.script()?.fill_defaults()?;
        if then < now {
            self.saves.keep_original(slot, then)?;
            self.game.script()?.run(Hook::Upgrade(then))?;
            self.game.script()?.fill_defaults()?;
        }
        Ok(())
    }

    pub fn write_profile(&mut self) -> Result<()> {
        self.profile.table = Some(self.game.script()?.profile()?);
        self.profile.volumes.clone_from(&self.game.world().sounds.volumes);
        self.saves.write_profile(&self.profile);
        Ok(())
    }

    /// Replaces the controls of a player's action, in this run and later ones.
    pub fn bind(&mut self, player: PlayerId, action: String, controls: Vec<String>) {
        self.profile.bindings.entry(player.0).or_default().insert(action, controls);
    }

    pub fn reset_bindings(&mut self, player: PlayerId) {
        self.profile.bindings.remove(&player.0);
    }

    /// The game's own, with what the player has changed.
    pub fn bindings(&self, player: PlayerId) -> Bindings {
        let all = &self.options.bindings;
        let mut bindings = all.get(&player).or(all.get(&PlayerId::FIRST)).cloned().unwrap_or_default();
        // A profile may name what a later Karst knows.
        self.profile
            .bindings
            .get(&player.0)
            .into_iter()
            .flatten()
            .for_each(|(action, names)| _ = bindings.bind(action, names));
        bindings
    }

    pub(super) fn show_bindings(&mut self, player: PlayerId) {
        let (own, mut host) = (self.bindings(player), self.game.host_mut());
        if !own.has_names(&host.bindings) || own.0.keys().any(|name| !host.known_actions.contains(name)) {
            host.known_actions.extend(own.0.keys().cloned());
            host.bindings = own.names();
        }
    }
}
