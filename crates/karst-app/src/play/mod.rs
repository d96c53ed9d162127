//! A game being played: its players' inputs, its recording, its sound and its views.

mod develop;
mod hosting;
mod menu;
mod online;
mod seats;
mod shaper;
mod test_clients;
mod testing;
mod views;
mod witness;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use karst_assets::Files;
use karst_core::frame::FrameData;
use karst_core::view::Camera;
use karst_core::{Error, Result, nearest_name};
use karst_game::output::write_file;
use karst_game::ui::GameUi;
use karst_game::{
    ENGINE_VERSION, Header, Inputs, Playback, Recorder, SavePlace, Session, SessionOptions, Settings,
};
use karst_mem::{Subsystem, stage};
use karst_sim::{Input, LAG, LOOK_PITCH, LOOK_YAW, Mouse, PlayerId, Presenter};
use karst_world::Workers;
use serde_json::{Map, Value, json};

use crate::memory::Budget;
use crate::show::{Event, Moment, MouseUse, Show, empty_summary};
use crate::sound::Mixer;
use crate::ui::Overlays;
use crate::{NetworkGraph, Subject};
use develop::Developer;
pub use online::Network;
use online::Online;
use seats::Seats;
pub use testing::{TestOptions, test};

#[derive(Default)]
pub struct PlayOptions {
    pub playback: Playback,
    pub record: Option<PathBuf>,
    pub saves: SavePlace,
    /// Takes the sound instead of a device.
    pub sound: Option<PathBuf>,
    pub has_window: bool,
    /// Someone is there to fix an error.
    pub is_attended: bool,
    pub verifies_state: bool,
    pub network: Network,
    pub crash_folder: Option<PathBuf>,
    /// The file for what is chosen in the menu.
    pub chosen: Option<PathBuf>,
}

pub struct Play {
    pub session: Session,
    pub workers: Arc<Workers>,
    pub fixed_camera: Option<Camera>,
    /// The view until a player first does anything.
    pub opening_camera: Option<Camera>,
    pub files: Files,
    header: Header,
    options: PlayOptions,
    /// The session's clock when the run began.
    first_tick: u64,
    /// A value holds until the input file or a device changes it.
    held: Inputs,
    /// Of the last tick, with what widgets sent.
    inputs: Inputs,
    /// Of the session, as last seen.
    games_begun: u64,
    seats: Seats,
    recorder: Option<Recorder>,
    /// For a game that is still in its folder, in a window.
    developer: Option<Developer>,
    /// While the terrain panel is open.
    shaper: Option<shaper::Shaper>,
    presenter: Presenter,
    ui: GameUi,
    mixer: Option<Mixer>,
    budget: Budget,
    menu: menu::Menu,
    witness: witness::Witness,
    online: Online,
    /// Of the network, from just before the run ended.
    last_figures: Option<Value>,
    /// The first player's share of the last picture, and that picture's size.
    canvas_area: Option<([f32; 4], [u32; 2])>,
}

impl Play {
    pub fn new(subject: &Subject, settings: &Settings, options: PlayOptions) -> Result<Self> {
        let (files, playback) = (subject.files.clone(), &options.playback);
        let seed = settings.seed.or(playback.seed()).unwrap_or(0);
        for action in playback
            .actions()
            .filter(|action| !settings.bindings.0.contains_key(*action) && !playback.sends(action))
        {
            let near = nearest_name(action, settings.bindings.0.keys().map(String::as_str));
            if let Some(near) = near.filter(|near| near.len().abs_diff(action.len()) < 2) {
                tracing::warn!("the input file sends `{action}`, which is not bound; did you mean `{near}`?");
            }
        }
        let mut players = playback.first_players();
        players.extend(settings.shared_keys.keys().filter(|_| options.has_window));
        players.sort_unstable();
        players.dedup();
        players.retain(|_| !matches!(options.network, Network::Serve { .. }));
        let is_in_the_making = options.has_window && files.folder().is_some();
        let mut session = Session::new(
            files.clone(),
            SessionOptions {
                name: subject.name.clone(),
                seed,
                players: players.clone(),
                bindings: settings.bindings_by_player(),
                saves: options.saves.clone(),
                history: is_in_the_making.then_some(settings.rewind),
                is_attended: options.is_attended,
                verifies_state: options.verifies_state,
            },
        )?;
        session
            .game
            .host_mut()
            .known_actions
            .extend(playback.actions().cloned().chain([LOOK_YAW, LOOK_PITCH].map(str::to_owned)));
        let workers = Arc::new(Workers::new(settings.worker_threads()));
        let mut play = Self {
            first_tick: session.clock,
            fixed_camera: None,
            opening_camera: None,
            header: Header { seed, engine: ENGINE_VERSION.to_owned(), game: subject.name.clone() },
            held: players.iter().map(|id| (*id, Input::default())).collect(),
            inputs: Inputs::new(),
            games_begun: 0,
            seats: Seats::new(settings),
            recorder: None,
            shaper: None,
            budget: Budget::new(settings.memory.budget_mb),
            canvas_area: None,
            menu: menu::Menu::new(settings, options.chosen.clone()),
            witness: Default::default(),
            last_figures: None,
            online: Online::new(&settings.net),
            developer: is_in_the_making.then(Developer::default),
            presenter: Presenter::new(Arc::clone(&workers), settings.view_distance_m),
            ui: GameUi::new(&files),
            mixer: (options.has_window || options.sound.is_some())
                .then(|| Mixer::new(&files, settings.volume as f32, options.sound.is_some())),
            session,
            workers,
            files,
            options,
        };
        play.presenter.shows_physics = settings.shows_physics;
        play.begin_recording();
        Ok(play)
    }

    /// How this run differs from the one that its input file was recorded in.
    pub fn mismatches(&self) -> Vec<String> {
        self.options.playback.mismatches(&self.header, self.first_tick)
    }

    fn begin_recording(&mut self) {
        let players: Vec<PlayerId> = self.held.keys().copied().collect();
        self.recorder = self
            .options
            .record
            .as_ref()
            .map(|_| Recorder::new(self.header.clone(), &players, self.first_tick));
    }

    /// Turns each player to where the game has them looking.
    fn adopt_looks(&mut self) {
        for (id, player) in &self.session.game.world().players {
            // A server cannot turn a remote player, so a replay of it must not.
            if let Some(held) = self.held.get_mut(id).filter(|own| own.value(LAG) == 0.0) {
                [LOOK_YAW, LOOK_PITCH].iter().for_each(|angle| held.set(angle, player.input.value(angle)));
            }
        }
    }

    /// After a save was loaded or a new game began.
    fn follow_new_game(&mut self) {
        if std::mem::replace(&mut self.games_begun, self.session.games_begun) != self.games_begun {
            self.adopt_looks();
        }
    }

    fn advance(&mut self) -> Result<()> {
        self.follow_new_game();
        let inputs = &mut self.inputs;
        if !self.session.has_inputs() {
            self.options.playback.play(self.session.clock, &mut self.held);
            self.seats.deliver(&mut self.held, &mut self.session, inputs);
            self.online.server.iter_mut().try_for_each(|own| own.before_tick(&mut self.session, inputs))?;
            self.recorder.iter_mut().for_each(|recorder| recorder.record(self.session.clock, inputs));
            let folder = self.options.crash_folder.as_deref();
            folder
                .into_iter()
                .for_each(|own| self.witness.record(own, &self.header, &mut self.session, inputs));
        }
        self.opening_camera.take_if(|_| inputs.values().any(|input| input.actions().next().is_some()));
        if self.session.is_guest() {
            self.advance_as_guest()?;
        } else {
            self.session.step(inputs)?;
        }
        if let Some(server) = self.online.server.as_mut().filter(|_| self.session.fault.is_none()) {
            server.after_tick(&mut self.session)?;
        }
        self.tend_network()?;
        if std::mem::take(&mut self.session.wants_menu) && self.options.has_window {
            self.open_menu();
        }
        self.follow_new_game();
        Ok(())
    }

    fn is_running(&self) -> bool {
        self.session.fault.is_none()
            && (self.is_online() || self.developer.as_ref().is_none_or(|developer| !developer.is_paused))
    }
}

impl Show for Play {
    fn start(&mut self) -> Result<()> {
        let (folder, players) =
            (self.options.crash_folder.as_deref(), self.held.keys().copied().collect::<Vec<_>>());
        folder.into_iter().for_each(|own| self.witness.begin(own, &self.header, &mut self.session, &players));
        if !self.start_online()? {
            self.session.start()?;
        }
        self.follow_new_game();
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        let is_running = self.is_running() && !self.waits_for_menu();
        if !is_running || self.session.is_replaying() {
            self.seats.forget();
        }
        is_running.then(|| self.advance()).transpose()?;
        let ears = if self.mixer.is_some() { self.viewpoints(1.0) } else { Default::default() };
        let (mut world, _stage) = (self.session.game.world_mut(), stage("sound", Subsystem::Sound));
        match &mut self.mixer {
            Some(mixer) => mixer.update(&mut world, &ears, is_running),
            None => world.sounds.cues.clear(),
        }
        self.budget.look();
        karst_mem::log::tick();
        Ok(())
    }

    fn ticks(&self) -> u64 {
        self.session.clock.saturating_sub(self.first_tick)
    }

    fn has_quit(&self) -> bool {
        self.session.game.host().quit_requested
    }

    fn mouse(&self) -> MouseUse {
        let mode =
            self.session.game.world().player_at(PlayerId::FIRST).map_or(Mouse::Free, |player| player.mouse);
        let is_wanted =
            mode == Mouse::Captured || (mode == Mouse::Auto && !self.seats.has_widgets() && !self.is_flat());
        if is_wanted
            && self.shaper.is_none()
            && !self.menu.is_open()
            && self.is_running()
            && !self.session.is_replaying()
        {
            MouseUse::Captured
        } else {
            MouseUse::Pointing
        }
    }

    fn is_typing(&self) -> bool {
        self.seats.is_typing() && !self.menu.is_open()
    }

    fn hear(&mut self, event: Event) -> Result<()> {
        if self.hear_in_menu(&event) {
            return Ok(());
        }
        let is_steering = matches!(event, Event::Steer(..));
        if let Event::Pointer(Some(pixel)) = event {
            self.follow_pointer(pixel);
        }
        if !self.shape(&event)?
            && !self.develop(&event)?
            && (!is_steering || (self.is_running() && !self.session.is_replaying() && !self.is_flat()))
        {
            self.seats.hear(event, &mut self.held, &self.session);
        }
        Ok(())
    }

    fn fill(&mut self, frame: &mut FrameData, moment: Moment) -> Result<Overlays> {
        self.scrub()?;
        frame.prepared = self
            .files
            .pack_path()
            .map(|_| frame.prepared.take().unwrap_or_else(|| Arc::new(self.files.clone())));
        let progress = if self.is_running() && !self.waits_for_menu() { moment.progress } else { 1.0 };
        let drifted = self.online.client.as_ref().map(|own| own.drift(&mut self.session.game.world_mut()));
        let filled = self.fill_views(frame, Moment { progress, ..moment });
        drifted.into_iter().for_each(|own| self.session.game.world_mut().undrift(own));
        filled?;
        let network = self.online.settings.shows_graph.then(|| self.network_graph()).flatten();
        let label = self
            .session
            .save_failure()
            .or(self.session.setback.as_ref())
            .filter(|_| self.options.has_window)
            .map(Error::to_string);
        Ok(Overlays {
            terrain: self.terrain_panel(frame, moment.size),
            label,
            network,
            settings: self.menu.take_changed(),
            ..self.overlays(moment.size)
        })
    }

    fn reload_if_changed(&mut self) -> Result<()> {
        self.mixer.iter_mut().for_each(Mixer::reload_if_changed);
        let has_new_ui = self.ui.reload_if_changed();
        if self.session.reload_changed()? && self.session.fault.is_none() {
            tracing::info!("reloaded the scripts");
            self.follow_reload()?;
        } else if has_new_ui && self.error().is_some() {
            self.session.reload()?;
        }
        Ok(())
    }

    fn error(&self) -> Option<Error> {
        self.session.fault.as_ref()?.error.clone()
    }

    fn chunks(&self) -> (usize, usize) {
        let (drawn, pending) = self.presenter.chunks();
        (drawn + self.session.game.world().solid_chunks(), pending)
    }

    fn is_live(&self) -> bool {
        self.is_online()
    }

    fn network_graph(&self) -> Option<NetworkGraph> {
        self.online
            .client
            .as_deref()
            .map(NetworkGraph::of_guest)
            .or_else(|| self.online.server.as_deref().map(NetworkGraph::of_host))
    }

    fn script(&self) -> Option<&karst_game::Script> {
        self.session.game.script().ok()
    }

    fn summary(&self) -> Result<Value> {
        let game = &self.session.game;
        if !self.session.has_started() {
            return Ok(empty_summary(0));
        }
        let (mut entities, mut counts) = (Map::new(), BTreeMap::new());
        for (name, pose) in game.world().named_entities() {
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let name = if *count == 1 { name } else { format!("{name}#{count}") };
            entities.insert(name, json!({ "position": pose.position.to_array() }));
        }
        let ticks = if self.session.is_guest() { self.ticks() } else { game.ticks() };
        let mut summary = json!({ "ticks": ticks, "state_hash": game.state_hash()?, "state": game.state_json()?, "entities": entities });
        self.network_figures()
            .or_else(|| self.last_figures.clone())
            .into_iter()
            .for_each(|own| summary["network"] = own);
        Ok(summary)
    }

    fn finish(&mut self, went_well: bool) -> Result<()> {
        // The crash that is being replayed may have been in `draw`.
        let is_undrawn = went_well && self.options.playback.has_checkpoint() && !self.options.has_window;
        let drawn = is_undrawn.then(|| self.lay_out().map(drop)).transpose();
        self.budget.look();
        self.menu.close();
        self.witness = Default::default();
        let saved = self.session.finish(went_well);
        self.last_figures = self.network_figures().or(self.last_figures.take());
        self.disconnect(went_well);
        // A run that failed is just the one whose recording is wanted.
        let recording = self
            .options
            .record
            .as_ref()
            .zip(self.recorder.as_ref().map(|recorder| recorder.text().into_bytes()));
        let sound = self.options.sound.as_ref().zip(self.mixer.as_mut().map(Mixer::wav));
        recording
            .into_iter()
            .chain(sound)
            .try_for_each(|(path, bytes)| write_file(path, &bytes))
            .and(saved)
            .and(drawn.map(drop))
    }
}
