//! The step, which is the only way in which a game advances, and the snapshot, which is the only way back.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use karst_assets::Files;
use karst_core::{Error, Result};
use karst_script::widgets::{Screen, Viewer};
use karst_script::{Hook, Host, Mode, Script, ScriptData, Sources};
use karst_sim::{Input, Internals, PhysicsImage, PlayerId, World, WorldSnapshot};
use serde::Serialize;

/// One input for each player who is in the game.
pub type Inputs = BTreeMap<PlayerId, Input>;

/// As `clone_from`, but it keeps the map's room.
pub fn copy_inputs(to: &mut Inputs, from: &Inputs) {
    to.retain(|id, _| from.contains_key(id));
    from.iter().for_each(|(id, input)| to.entry(*id).or_default().clone_from(input));
}

/// For `Host::muted_prints`.
pub(crate) const ALL_PRINTS: usize = usize::MAX;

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
        self.world_mut().players.retain(|id, _| players.contains(id));
        players.iter().try_for_each(|id| self.join(*id))
    }

    /// After an error the game is part of the way through the tick.
    pub(crate) fn step(&mut self, inputs: &Inputs) -> Result<()> {
        self.host_mut().marks[0].clear();
        let gone: Vec<PlayerId> =
            self.world().players.keys().copied().filter(|id| !inputs.contains_key(id)).collect();
        for id in gone {
            self.script()?.run(Hook::Leave(id))?;
            self.world_mut().players.remove(&id);
        }
        for id in inputs.keys() {
            if !self.world().players.contains_key(id) {
                self.join(*id)?;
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

    /// Runs `draw` for a player.
    pub(crate) fn draw(&mut self, player: PlayerId, viewer: Viewer) -> Result<Screen> {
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

    fn join(&mut self, id: PlayerId) -> Result<()> {
        self.world_mut().players.entry(id).or_default();
        self.script()?.run(Hook::Join(id))
    }
}

pub(crate) fn hash(value: &impl Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_allocvec(value).expect("a snapshot is plain data"))
}
