//! A game from its start to its end, with its saves, its history and the changes to its files.

mod checkpoint;
mod fault;
mod online;
mod requests;
mod rewind;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use karst_assets::Files;
use karst_core::{Error, Result, TICKS_PER_SECOND};
use karst_mem::{Subsystem, stage};
use karst_script::Mode;
use karst_script::widgets::{Screen, Viewer};
use karst_sim::PlayerId;

use crate::growth::Growth;
use crate::history::History;
use crate::saves::{Profile, SavePlace, Saved, Saves};
use crate::settings::{Bindings, RewindSettings};
use crate::verify::Verifier;
use crate::{Game, Inputs};
pub use checkpoint::{CHECKPOINT, Checkpoint};
use fault::Work;
pub use fault::{Fault, Resume};
pub use online::Roster;

#[derive(Default)]
pub struct SessionOptions {
    /// The game's.
    pub name: String,
    pub seed: u64,
    /// Those who are there from the start.
    pub players: Vec<PlayerId>,
    /// The first player's, and those of others that differ.
    pub bindings: BTreeMap<PlayerId, Bindings>,
    pub saves: SavePlace,
    /// Without it there is no rewind, and no way on from an error.
    pub history: Option<RewindSettings>,
    /// Someone is there to fix an error, so it becomes `Session::fault` instead of being returned.
    pub is_attended: bool,
    /// Runs each tick twice, the second time from a snapshot.
    pub verifies_state: bool,
}

pub struct Session {
    pub game: Game,
    /// The game waits while there is one.
    pub fault: Option<Fault>,
    /// The ticks that this run has played, on top of those of the save that it continued. Input files go by it.
    pub clock: u64,
    /// Of a model or a recipe that was saved, or of a guest's `draw`. The game goes on.
    pub setback: Option<Error>,
    /// Counts starts, loads and new games.
    pub games_begun: u64,
    pub roster: Roster,
    /// A script has asked for the ready-made menu.
    pub wants_menu: bool,
    home: Option<online::Home>,
    net_requests: Vec<karst_script::network::NetRequest>,
    options: SessionOptions,
    saves: Saves,
    profile: Profile,
    /// The save to continue, until that has worked.
    first_save: Option<Arc<Saved>>,
    history: Option<History>,
    verifier: Option<Verifier>,
    growth: Growth,
    has_started: bool,
    /// Those last given to `step`.
    inputs: Rc<Inputs>,
    /// The inputs of a tick that failed, and the lines that it printed.
    unfinished: Option<(Rc<Inputs>, usize)>,
    /// It has been rewound or restarted, so it is not what the player would want saved.
    is_experiment: bool,
}

impl Session {
    /// Reads the player's files, but no script yet.
    pub fn new(files: Files, options: SessionOptions) -> Result<Self> {
        crate::joint_save::recover(&files)?;
        let mut saves = Saves::new(options.saves.clone(), &options.name)?;
        let first_save =
            if matches!(options.saves, SavePlace::Continued(_)) { saves.read("")? } else { None };
        let mut game = Game::new(files.clone(), options.seed);
        game.host_mut().saves = saves.list();
        game.host_mut().stops_at_breakpoints = options.is_attended && options.history.is_some();
        let mut session = Self {
            game,
            fault: None,
            games_begun: 0,
            roster: Roster::new(),
            wants_menu: false,
            home: None,
            net_requests: Vec::new(),
            setback: None,
            clock: first_save.as_ref().map_or(0, |saved| saved.snapshot.world.tick),
            profile: saves.read_profile()?,
            saves,
            first_save,
            history: options.history.map(History::new),
            verifier: options.verifies_state.then(|| Verifier::new(files)),
            has_started: false,
            inputs: Rc::default(),
            growth: Growth::default(),
            unfinished: None,
            is_experiment: false,
            options,
        };
        session.show_bindings(PlayerId::FIRST);
        session.adopt_volumes();
        Ok(session)
    }

    fn adopt_volumes(&mut self) {
        let volumes = self.profile.volumes.iter().filter(|(_, volume)| (0.0..=100.0).contains(*volume));
        self.game.world_mut().sounds.volumes.extend(volumes.map(|(group, volume)| (group.clone(), *volume)));
    }

    /// Continues the save, or else runs `start`.
    pub fn start(&mut self) -> Result<()> {
        (self.has_started, self.fault, self.unfinished) = (false, None, None);
        self.history.iter_mut().for_each(History::clear);
        self.count_prints_from(0);
        let started = self.game.load_scripts(Mode::Fast).and_then(|_| self.work(&Work::Start));
        self.settle(Work::Start, started)
    }

    /// Starts a new game with the scripts as they are now.
    pub fn restart(&mut self) -> Result<()> {
        if self.has_started {
            self.profile.table = self.game.script()?.profile().ok().or(self.profile.table.take());
            self.options.players = self.game.world().players.keys().copied().collect();
        }
        (self.first_save, self.is_experiment, self.clock) = (None, true, 0);
        self.start()
    }

    /// Plays one tick. While there are inputs from before a rewind, it uses those instead.
    pub fn step(&mut self, inputs: &Inputs) -> Result<()> {
        if self.fault.is_some() {
            return Ok(());
        }
        let (again, printed) = self.unfinished.take().unzip();
        let recorded = self.history.as_ref().and_then(|history| history.inputs(self.game.ticks()));
        crate::copy_inputs(Rc::make_mut(&mut self.inputs), inputs);
        let work = Work::Tick(recorded.or(again).unwrap_or_else(|| Rc::clone(&self.inputs)));
        self.count_prints_from(printed.unwrap_or(0));
        self.game.host_mut().has_met_breakpoint = false;
        let stepped = self.work(&work);
        self.settle(work, stepped)
    }

    /// What a player's screen shows.
    pub fn draw(&mut self, player: PlayerId, viewer: Viewer) -> Result<Screen> {
        if self.fault.is_some() || !self.has_started {
            return Ok(Screen::default());
        }
        self.show_bindings(if self.is_guest() { PlayerId::FIRST } else { player });
        self.saves.poll();
        self.game.host_mut().save_error = self.save_failure().map(Error::to_string);
        self.count_prints_from(0);
        let drawn = self.game.draw(player, viewer);
        if self.is_guest() && (self.options.is_attended || self.game.host().files.pack_path().is_some()) {
            // The server's game goes on, and the next snapshot may well bring what was missing.
            drawn
                .as_ref()
                .err()
                .filter(|_| self.setback.is_none())
                .into_iter()
                .for_each(|own| tracing::error!("{own}"));
            self.setback = drawn.as_ref().err().cloned();
            return Ok(drawn.unwrap_or_default());
        }
        drawn.or_else(|error| self.settle(Work::Draw(player, viewer), Err(error)).map(|()| Screen::default()))
    }

    /// Takes in the scripts, models and textures that have been saved. Returns whether a script was among them.
    pub fn reload_changed(&mut self) -> Result<bool> {
        // A guest's scripts must stay those of the server.
        if self.is_guest() {
            return Ok(false);
        }
        let has_new_model = self.game.world_mut().reload_changed();
        match has_new_model {
            Ok(true) => (self.setback, _) = (None, self.has_started.then(|| self.note_keyframe())),
            Ok(false) => {}
            Err(error) => self.setback = Some(error).inspect(|error| tracing::error!("{error}")),
        }
        let has_changed = self.game.take_script_change();
        has_changed.then(|| self.reload()).transpose().map(|_| has_changed)
    }

    /// Swaps in the scripts as they are now, keeping the game. If they are faulty, nothing changes.
    pub fn reload(&mut self) -> Result<()> {
        if !self.has_started {
            return self.start();
        }
        self.fault = None;
        self.count_prints_from(0);
        let reloaded = self.game.reload().or_else(|error| {
            // What cannot be carried over was put in `state` since the last keyframe.
            let last = self
                .history
                .as_ref()
                .filter(|_| self.game.keyframe().is_err())
                .and_then(|history| history.keyframe(self.game.ticks()));
            self.replay_to(last.ok_or(error)?.tick()).and_then(|()| self.game.reload())
        });
        reloaded.and_then(|()| self.note_keyframe()).or_else(|error| self.fail(error))
    }

    /// Writes what is due at the end of a run that went well, and waits for every write.
    pub fn finish(&mut self, went_well: bool) -> Result<()> {
        let is_sound =
            went_well && self.has_started && self.fault.is_none() && self.game.world().check_ground().is_ok();
        if is_sound && !self.is_replaying() {
            self.write_profile()?;
        }
        if is_sound && !self.is_guest() && matches!(self.saves.place, SavePlace::Continued(_)) {
            if self.is_experiment {
                tracing::info!("the run was rewound or restarted, so the save is left as it was");
            } else {
                self.autosave()?;
            }
        }
        self.saves.wait();
        let unsaved =
            self.save_failure().map(|error| Error { cause: "it was not saved".to_owned(), ..error.clone() });
        self.game.world().check_ground().and(unsaved.map_or(Ok(()), Err))
    }

    /// Why the last save to a file failed, until one succeeds.
    pub fn save_failure(&self) -> Option<&Error> {
        self.saves.failure()
    }

    /// Makes `start` continue a save that is only read.
    pub fn begin_from(&mut self, path: &std::path::Path) -> Result<()> {
        Saved::read(path).map(|saved| self.first_save = Some(Arc::new(saved)))
    }

    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// Whether the next tick has its inputs already.
    pub fn has_inputs(&self) -> bool {
        self.unfinished.is_some() || self.is_replaying()
    }

    fn count_prints_from(&mut self, muted: usize) {
        let mut host = self.game.host_mut();
        (host.prints, host.muted_prints) = (0, muted);
    }

    fn work(&mut self, work: &Work) -> Result<()> {
        match (work, &mut self.verifier) {
            (Work::Start, _) => {
                self.profile.table.iter().try_for_each(|table| self.game.script()?.set_profile(table))?;
                self.game.host_mut().requests.clear();
                match self.first_save.clone() {
                    Some(saved) => self.open("", &saved),
                    None => self.game.begin(&self.options.players),
                }
            }
            (Work::Tick(inputs), Some(verifier)) => verifier.step(&mut self.game, inputs),
            (Work::Tick(inputs), None) => self.game.step(inputs),
            (Work::Draw(player, viewer), _) => self.game.draw(*player, *viewer).map(drop),
        }
    }

    /// Does all that follows from a piece of work, however it went.
    fn settle(&mut self, work: Work, outcome: Result<()>) -> Result<()> {
        // Whatever else went wrong may only have followed from damaged ground.
        let outcome = self.game.world().check_ground().and(outcome);
        if let Err(error) = outcome {
            return self.investigate(work, error);
        }
        let is_replay = self.is_replayed(&work);
        match &work {
            Work::Start => (self.has_started, self.first_save) = (true, None),
            Work::Tick(inputs) => {
                self.clock += 1;
                self.history
                    .iter_mut()
                    .filter(|_| !is_replay)
                    .for_each(|history| history.push_inputs(inputs));
            }
            Work::Draw(..) => return Ok(()),
        }
        let told = if is_replay { Ok(()) } else { self.deliver_letters() };
        let kept = told.and_then(|()| self.serve_requests(is_replay)).and_then(|is_new_game| {
            let has_begun = is_new_game || matches!(work, Work::Start);
            self.games_begun += u64::from(has_begun);
            let is_due = has_begun || self.game.ticks().is_multiple_of(TICKS_PER_SECOND.into());
            if is_due { self.take_stock(is_replay) } else { Ok(()) }
        });
        self.has_started &=
            kept.is_ok() || self.history.as_ref().is_some_and(|history| history.keyframe(u64::MAX).is_some());
        kept.or_else(|error| self.fail(error))
    }

    fn is_replayed(&self, work: &Work) -> bool {
        matches!(work, Work::Tick(_))
            && self.history.as_ref().is_some_and(|history| self.game.ticks() <= history.span()[1])
    }

    /// Once a second.
    fn take_stock(&mut self, is_replay: bool) -> Result<()> {
        self.saves.poll();
        let _stage = stage("history", Subsystem::History);
        self.note_keyframe()?;
        // A game that is still in its folder is being made, and should hear early of what it could not save.
        let is_watched =
            self.game.ticks() == 0 || self.game.host().files.folder().is_some() || karst_mem::log::is_on();
        let kept = self.history.as_ref().and_then(|history| history.keyframe(self.game.ticks()));
        let taken = (kept.is_none() && is_watched).then(|| self.game.script()?.capture()).transpose()?;
        if let Some(data) = kept.as_ref().map(|own| &own.snapshot.script).or(taken.as_ref()) {
            for warning in self.growth.look(data, self.game.world().entity_count()) {
                tracing::warn!("{warning}");
                karst_mem::log::note(&warning);
            }
        }
        if is_replay { Ok(()) } else { self.write_profile() }
    }
}
