//! The step, which is the only way in which a game advances, and the snapshot, which is the only way back.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use karst_assets::Files;
use karst_core::{Error, Result};
use karst_script::widgets::{Screen, Viewer};
use karst_script::{ALL_PRINTS, Hook, Host, Mode, Script, ScriptData, Sources};
use karst_sim::{Input, Internals, LAG, LOOK_PITCH, LOOK_YAW, PhysicsImage, PlayerId, World, WorldSnapshot};
use serde::Serialize;

/// One input for each player who is in the game.
pub type Inputs = BTreeMap<PlayerId, Input>;

/// As `clone_from`, but it keeps the map's room.
pub fn copy_inputs(to: &mut Inputs, from: &Inputs) {
    to.retain(|id, _| from.contains_key(id));
    from.iter().for_each(|(id, input)| to.entry(*id).or_default().clone_from(input));
}

pub struct Game {
    host: Rc<RefCell<Host>>,
    /// `None` until the scripts have loaded.
    script: Option<Script>,
    sources: Sources,
    seed: u64,
}

/// All that a game can change.
#[derive(Serialize)]
pub(crate) struct Snapshot {
    pub world: WorldSnapshot,
    pub script: ScriptData,
}

/// A moment from which a game goes on exactly as it did.
pub struct Keyframe {
    pub(crate) snapshot: Snapshot,
    pub(crate) physics: PhysicsImage,
    pub(crate) profile: ScriptData,
}

impl Keyframe {
    pub fn tick(&self) -> u64 {
        self.snapshot.world.tick
    }

    /// Roughly.
    pub fn bytes(&self) -> usize {
        self.snapshot.world.bytes()
            + self.snapshot.script.bytes()
            + self.physics.bytes()
            + self.profile.bytes()
    }
}

impl Game {
    /// An empty world, with no script read yet.
    pub fn new(files: Files, seed: u64) -> Self {
        Self {
            host: Rc::new(RefCell::new(Host::new(files, seed))),
            script: None,
            sources: Sources::default(),
            seed,
        }
    }

    pub fn script(&self) -> Result<&Script> {
        self.script.as_ref().ok_or_else(|| Error::new("the game has not started"))
    }

    /// Puts the scripts as they are now in a new VM, which knows nothing of the game yet. Returns the old one.
    pub(crate) fn load_scripts(&mut self, mode: Mode) -> Result<Option<Script>> {
        Ok(self.script.replace(Script::load(&self.host, &self.sources, mode)?))
    }

    pub(crate) fn swap_script(&mut self, script: Option<Script>) -> Option<Script> {
        std::mem::replace(&mut self.script, script)
    }

    /// Empties the world and `state`, runs `start`, and then `join` for each of `players`.
    pub(crate) fn begin(&mut self, players: &[PlayerId]) -> Result<()> {
        let seed = self.seed;
        let old = self.world_mut().clear(seed);
        self.world_mut().sounds.volumes = old.sounds.volumes;
        // The first player's camera is there for `start` to place.
        self.world_mut().players.entry(PlayerId::FIRST).or_default();
        self.world_mut().lay_imported_land()?;
        self.script()?.restore(None)?;
        self.script()?.fill_defaults()?;
        self.script()?.run(Hook::Start)?;
        if !players.contains(&PlayerId::FIRST) {
            let mut world = self.world_mut();
            world.lobby = world.players.remove(&PlayerId::FIRST).unwrap_or_default();
        }
        // A remote player's hand is still on their mouse, so their camera is set from where that has it.
        let held = |id| {
            old.players
                .get(id)
                .filter(|own| own.is_remote)
                .map(|own| own.input.only(&[LAG, LOOK_YAW, LOOK_PITCH]))
        };
        players.iter().try_for_each(|id| self.join(*id, held(id).unwrap_or_default()))
    }

    /// After an error the game is part of the way through the tick.
    pub(crate) fn step(&mut self, inputs: &Inputs) -> Result<()> {
        self.host_mut().marks[0].clear();
        self.host_mut().letters.clear();
        let gone: Vec<PlayerId> =
            self.world().players.keys().copied().filter(|id| !inputs.contains_key(id)).collect();
        for id in gone {
            self.script()?.run(Hook::Leave(id))?;
            self.world_mut().players.remove(&id);
        }
        for id in inputs.keys() {
            if !self.world().players.contains_key(id) {
                self.join(*id, inputs[id].only(&[LAG]))?;
            }
        }
        self.world_mut().players.iter_mut().for_each(|(id, player)| player.begin_tick(&inputs[id]));
        inputs.keys().try_for_each(|id| self.script()?.run(Hook::Control(*id)))?;
        self.script()?.run(Hook::Tick)?;
        self.world_mut().simulate()?;
        self.script()?.run(Hook::Events)?;
        self.world_mut().end_tick();
        self.world().check_ground()
    }

    /// Empties it, and loads the scripts anew as those of a client.
    pub fn become_mirror(&mut self) -> Result<()> {
        let mut world = self.world_mut();
        world.sounds.volumes = world.clear(0).sounds.volumes;
        world.become_mirror();
        drop(world);
        let profile = self.script.as_ref().map(Script::profile).transpose()?;
        self.load_scripts(Mode::Fast)?;
        profile.iter().try_for_each(|own| self.script()?.set_profile(own))?;
        self.script()?.restore(None)
    }

    /// A client's step: `control`, then `meanwhile`, then physics. It ends the tick even if `control` fails.
    pub fn predict(
        &mut self,
        id: PlayerId,
        input: &Input,
        is_again: bool,
        meanwhile: impl FnOnce(&mut World) -> Result<()>,
    ) -> Result<Option<Error>> {
        let mut host = self.host_mut();
        (host.world.is_correcting, host.prints, host.muted_prints) =
            (is_again, 0, if is_again { ALL_PRINTS } else { 0 });
        host.marks[0].clear();
        host.world.players.get_mut(&id).into_iter().for_each(|own| own.begin_tick(input));
        drop(host);
        let fault = self.script()?.run(Hook::Control(id)).err();
        self.script()?.run(Hook::Predict)?;
        let mut world = self.world_mut();
        meanwhile(&mut world)?;
        world.predict()?;
        world.end_tick();
        world.is_correcting = false;
        drop(world);
        self.host_mut().muted_prints = 0;
        Ok(fault)
    }

    /// Runs `draw` for a player.
    pub fn draw(&mut self, player: PlayerId, viewer: Viewer) -> Result<Screen> {
        let mut host = self.host_mut();
        host.marks[1].clear();
        host.world.sketches.get_mut(&player).into_iter().for_each(Vec::clear);
        host.screen = Screen::new(viewer);
        drop(host);
        self.script()?.run(Hook::Draw(player))?;
        Ok(std::mem::take(&mut self.host_mut().screen))
    }

    /// Swaps in the scripts as they are now, keeping the game. On an error the old ones stay.
    pub(crate) fn reload(&mut self) -> Result<()> {
        let (data, profile) = (self.script()?.capture()?, self.script()?.profile()?);
        let script = Script::load(&self.host, &self.sources, Mode::Fast)?;
        script.restore(Some(&data))?;
        script.set_profile(&profile)?;
        script.fill_defaults()?;
        self.script = Some(script);
        Ok(())
    }

    /// Whether a script has been saved since it was read, or since this was last asked.
    pub(crate) fn take_script_change(&self) -> bool {
        self.sources.stamps.take_changed(&self.host().files)
    }

    /// Fails, naming the path, if `state` holds something that a snapshot cannot.
    pub(crate) fn snapshot(&self) -> Result<Snapshot> {
        Ok(Snapshot { script: self.script()?.capture()?, world: self.world().snapshot() })
    }

    pub fn keyframe(&self) -> Result<Keyframe> {
        Ok(Keyframe {
            snapshot: self.snapshot()?,
            profile: self.script()?.profile()?,
            physics: self.world().physics_image(),
        })
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot, internals: Internals) -> Result<()> {
        self.world_mut().restore(&snapshot.world, internals)?;
        let mut host = self.host_mut();
        (host.quit_requested, host.requests, host.marks) = Default::default();
        drop(host);
        self.script()?.restore(Some(&snapshot.script))
    }

    pub(crate) fn go_back_to(&mut self, keyframe: &Keyframe) -> Result<()> {
        self.restore(&keyframe.snapshot, Internals::Cloned(&keyframe.physics))?;
        self.script()?.set_profile(&keyframe.profile)
    }

    /// Equal games have equal hashes, whatever their history.
    pub fn state_hash(&self) -> Result<String> {
        Ok(format!("{:016x}", hash(&self.snapshot()?)))
    }

    pub fn state_json(&self) -> Result<serde_json::Value> {
        Ok(crate::json::state(&self.script()?.capture()?))
    }

    /// The one that the first player is looking at.
    pub fn space(&self) -> karst_sim::SpaceId {
        self.world().seen_space()
    }

    /// The number of finished ticks.
    pub fn ticks(&self) -> u64 {
        self.world().tick
    }

    pub fn host(&self) -> Ref<'_, Host> {
        self.host.borrow()
    }

    pub fn host_mut(&mut self) -> RefMut<'_, Host> {
        self.host.borrow_mut()
    }

    pub fn world(&self) -> Ref<'_, World> {
        Ref::map(self.host.borrow(), |host| &host.world)
    }

    pub fn world_mut(&mut self) -> RefMut<'_, World> {
        RefMut::map(self.host.borrow_mut(), |host| &mut host.world)
    }

    fn join(&mut self, id: PlayerId, input: Input) -> Result<()> {
        let mut world = self.world_mut();
        let newcomer = world.lobby.clone();
        let player = world.players.entry(id).or_insert(newcomer);
        (player.is_remote, player.input) = (input.value(LAG) > 0.0, input);
        drop(world);
        self.script()?.run(Hook::Join(id))
    }
}

pub(crate) fn hash(value: &impl Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_allocvec(value).expect("a snapshot is plain data"))
}
