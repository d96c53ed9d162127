//! A game being played: its inputs, its recording and its view.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use karst_assets::Files;
use karst_core::frame::{FrameData, View};
use karst_core::view::Camera;
use karst_core::{Result, TICKS_PER_SECOND, nearest_name};
use karst_game::{ENGINE_VERSION, Game, Header, Inputs, Playback, Recorder, Settings, Sources};
use karst_sim::{Input, LOOK_PITCH, LOOK_YAW, MAX_PITCH_DEG, PlayerId, Presenter, Viewpoint};
use karst_world::Workers;
use serde_json::{Map, Value, json};

use crate::controls::Controls;
use crate::show::{Moment, Show, Steering};

pub struct Play {
    files: Files,
    header: Header,
    actions: BTreeSet<String>,
    sources: Sources,
    /// `None` until it has started.
    pub game: Option<Game>,
    /// A value holds until the input file or a device changes it.
    inputs: Inputs,
    playback: Playback,
    recorder: Option<Recorder>,
    presenter: Presenter,
    pub workers: Arc<Workers>,
    pub fixed_camera: Option<Camera>,
}

impl Play {
    pub fn new(files: Files, name: &str, settings: &Settings, playback: Playback, records: bool) -> Self {
        let seed = settings.seed.or(playback.seed()).unwrap_or(0);
        let header = Header { seed, engine: ENGINE_VERSION.to_owned(), game: name.to_owned() };
        let players = playback.first_players();
        for action in playback.actions().filter(|action| !settings.bindings.0.contains_key(*action)) {
            let near = nearest_name(action, settings.bindings.0.keys().map(String::as_str));
            if let Some(near) = near.filter(|near| near.len().abs_diff(action.len()) < 2) {
                tracing::warn!("the input file sends `{action}`, which is not bound; did you mean `{near}`?");
            }
        }
        let bound = settings.bindings.0.keys().chain(playback.actions()).map(String::as_str);
        let workers = Arc::new(Workers::new(settings.worker_threads()));
        Self {
            files,
            actions: bound.chain([LOOK_YAW, LOOK_PITCH]).map(str::to_owned).collect(),
            sources: Sources::default(),
            game: None,
            inputs: players.iter().map(|id| (*id, Input::default())).collect(),
            recorder: records.then(|| Recorder::new(header.clone(), &players)),
            header,
            playback,
            presenter: Presenter::new(Arc::clone(&workers), settings.view_distance_m),
            workers,
            fixed_camera: None,
        }
    }

    /// For a game that never started, or whose state cannot be carried over to new scripts.
    fn restart(&mut self) -> Result<()> {
        if let Some(mut old) = self.game.take() {
            tracing::warn!("`state` could not be kept, so the game starts again");
            self.presenter.forget(&mut old.world_mut());
        }
        self.playback.rewind();
        let players = self.playback.first_players();
        self.inputs = players.iter().map(|id| (*id, Input::default())).collect();
        self.recorder = self.recorder.as_ref().map(|_| Recorder::new(self.header.clone(), &players));
        self.start()
    }

    /// How this run differs from the one that its input file was recorded in.
    pub fn mismatches(&self) -> Vec<String> {
        self.playback.mismatches(&self.header)
    }
}

impl Show for Play {
    fn start(&mut self) -> Result<()> {
        let players: Vec<PlayerId> = self.inputs.keys().copied().collect();
        let game =
            Game::start(self.files.clone(), self.header.seed, self.actions.clone(), &players, &self.sources)?;
        self.game.insert(game).check_state()
    }

    fn tick(&mut self, controls: Option<&mut Controls>) -> Result<()> {
        let Some(game) = &mut self.game else { return Ok(()) };
        let tick = game.ticks();
        self.playback.play(tick, &mut self.inputs);
        if let (Some(controls), Some(input)) = (controls, self.inputs.get_mut(&PlayerId::FIRST)) {
            controls.deliver(input);
        }
        self.recorder.iter_mut().for_each(|recorder| recorder.record(tick, &self.inputs));
        game.step(&self.inputs)?;
        // A game that is still in its folder is being made, and should hear early of what it could not save.
        let is_due = self.files.folder().is_some() && tick.is_multiple_of(TICKS_PER_SECOND.into());
        if is_due { game.check_state() } else { Ok(()) }
    }

    fn ticks(&self) -> u64 {
        self.game.as_ref().map_or(0, Game::ticks)
    }

    fn has_quit(&self) -> bool {
        self.game.as_ref().is_some_and(Game::has_quit)
    }

    fn captures_mouse(&self) -> bool {
        true
    }

    fn steer(&mut self, Steering { turn, .. }: Steering) {
        let (Some(game), Some(input)) = (&self.game, self.inputs.get_mut(&PlayerId::FIRST)) else { return };
        let own_pitch_deg =
            game.world().players.get(&PlayerId::FIRST).map_or(0.0, |player| player.camera.turn.pitch_deg);
        let (look, pitch_range) =
            (input.look(), [-MAX_PITCH_DEG, MAX_PITCH_DEG].map(|limit| limit - own_pitch_deg));
        // Thousandths of a degree are finer than any hand, and keep recordings short.
        let rounded = |degrees: f64| (degrees * 1_000.0).round() / 1_000.0;
        input.set(LOOK_YAW, rounded((look.yaw_deg + turn.yaw_deg) % 360.0));
        input.set(
            LOOK_PITCH,
            rounded((look.pitch_deg + turn.pitch_deg).clamp(pitch_range[0], pitch_range[1])),
        );
    }

    fn fill(&mut self, frame: &mut FrameData, moment: Moment) {
        let Some(game) = &mut self.game else { return };
        let mut world = game.world_mut();
        let (id, rig) = world
            .players
            .iter()
            .next()
            .map_or((PlayerId::FIRST, Default::default()), |(id, player)| (*id, player.camera));
        // The newest look angles, which no tick may have seen yet.
        let look = self.inputs.get(&id).map(Input::look).unwrap_or_default();
        let own = world.camera(&rig, look, moment.progress);
        let camera = self.fixed_camera.map_or(own, |fixed| Camera {
            position: fixed.position,
            rotation: fixed.rotation,
            ..own
        });
        let viewpoints = [Viewpoint {
            camera,
            area: View::WHOLE_OUTPUT,
            player: id,
            hidden: rig.inside().filter(|_| self.fixed_camera.is_none()),
        }];
        self.presenter.fill(frame, &mut world, rig.space, &viewpoints, moment.progress, moment.pace);
    }

    fn labels(&mut self) -> Result<Vec<String>> {
        self.game.as_mut().map_or(Ok(Vec::new()), Game::draw)
    }

    fn reload_if_changed(&mut self) -> Option<Result<()>> {
        self.game.iter_mut().for_each(|game| game.world_mut().shaders.reread_changed());
        self.sources.take_changed(&self.files).then(|| match &mut self.game {
            Some(game) if game.check_state().is_ok() => game.reload(&self.sources),
            _ => self.restart(),
        })
    }

    fn chunks(&self) -> (usize, usize) {
        let (drawn, pending) = self.presenter.chunks();
        (drawn + self.game.as_ref().map_or(0, |game| game.world().solid_chunks()), pending)
    }

    fn summary(&self) -> Result<Value> {
        let Some(game) = &self.game else {
            return Ok(json!({ "state_hash": null, "state": {}, "entities": {} }));
        };
        let (mut entities, mut counts) = (Map::new(), BTreeMap::new());
        for (name, pose) in game.world().named_entities() {
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let name = if *count == 1 { name } else { format!("{name}#{count}") };
            entities.insert(name, json!({ "position": pose.position.to_array() }));
        }
        Ok(json!({ "state_hash": game.state_hash()?, "state": game.state_json()?, "entities": entities }))
    }

    fn recording(&self) -> Option<String> {
        self.recorder.as_ref().map(Recorder::text)
    }
}
