//! The step, which is the only way in which a game advances.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use karst_assets::Files;
use karst_core::Result;
use karst_script::{Hook, Host, Script, ScriptData, Sources};
use karst_sim::{Input, PlayerId, World, WorldSnapshot};
use serde::Serialize;

/// One input for each player who is in the game.
pub type Inputs = BTreeMap<PlayerId, Input>;

pub struct Game {
    host: Rc<RefCell<Host>>,
    script: Script,
    /// A tick that failed is run again after the fix, and must still see its presses.
    is_mid_tick: bool,
}

/// All that a game can change.
#[derive(Serialize)]
struct Snapshot {
    format: u32,
    world: WorldSnapshot,
    script: ScriptData,
}

const SNAPSHOT_FORMAT: u32 = 1;

impl Game {
    /// Runs `start`, and then `join` for each of `players`. `sources` learns of every script that
    /// is read, even if this fails.
    pub fn start(
        files: Files,
        seed: u64,
        actions: BTreeSet<String>,
        players: &[PlayerId],
        sources: &Sources,
    ) -> Result<Self> {
        let mut host = Host::new(files, seed);
        host.known_actions = actions;
        // The first player's camera is there for `start` to place.
        host.world.players.entry(PlayerId::FIRST).or_default();
        let host = Rc::new(RefCell::new(host));
        let mut game = Self { script: Script::load(&host, None, sources)?, host, is_mid_tick: false };
        game.script.run(Hook::Start)?;
        game.world_mut().players.retain(|id, _| players.contains(id));
        players.iter().try_for_each(|id| game.join(*id))?;
        Ok(game)
    }

    pub fn step(&mut self, inputs: &Inputs) -> Result<()> {
        let gone: Vec<PlayerId> =
            self.world().players.keys().copied().filter(|id| !inputs.contains_key(id)).collect();
        for id in gone {
            self.script.run(Hook::Leave(id))?;
            self.world_mut().players.remove(&id);
        }
        for id in inputs.keys() {
            if !self.world().players.contains_key(id) {
                self.join(*id)?;
            }
        }
        if !std::mem::replace(&mut self.is_mid_tick, true) {
            self.world_mut().players.iter_mut().for_each(|(id, player)| player.begin_tick(&inputs[id]));
        }
        inputs.keys().try_for_each(|id| self.script.run(Hook::Control(*id)))?;
        self.script.run(Hook::Tick)?;
        self.is_mid_tick = false;
        self.world_mut().step();
        Ok(())
    }

    /// Runs `draw`, and returns its labels.
    pub fn draw(&mut self) -> Result<Vec<String>> {
        let drawn = self.script.run(Hook::Draw);
        let labels = std::mem::take(&mut self.host.borrow_mut().labels);
        drawn.map(|()| labels)
    }

    /// Swaps in the scripts as they are now, keeping the game. On an error the old ones stay.
    pub fn reload(&mut self, sources: &Sources) -> Result<()> {
        self.script = Script::load(&self.host, Some(&self.script.capture()?), sources)?;
        Ok(())
    }

    /// Fails, naming the path, if `state` holds something that a snapshot cannot.
    pub fn check_state(&self) -> Result<()> {
        self.script.capture().map(drop)
    }

    /// Equal games have equal hashes, whatever their history.
    pub fn state_hash(&self) -> Result<String> {
        let snapshot = Snapshot {
            format: SNAPSHOT_FORMAT,
            world: self.world().snapshot(),
            script: self.script.capture()?,
        };
        let bytes = postcard::to_allocvec(&snapshot).expect("a snapshot is plain data");
        Ok(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes)))
    }

    pub fn state_json(&self) -> Result<serde_json::Value> {
        Ok(crate::json::state(&self.script.capture()?))
    }

    /// The number of finished ticks.
    pub fn ticks(&self) -> u64 {
        self.world().tick
    }

    pub fn has_quit(&self) -> bool {
        self.host.borrow().quit_requested
    }

    pub fn world(&self) -> Ref<'_, World> {
        Ref::map(self.host.borrow(), |host| &host.world)
    }

    pub fn world_mut(&mut self) -> RefMut<'_, World> {
        RefMut::map(self.host.borrow_mut(), |host| &mut host.world)
    }

    fn join(&mut self, id: PlayerId) -> Result<()> {
        self.world_mut().players.entry(id).or_default();
        self.script.run(Hook::Join(id)).inspect_err(|_| drop(self.world_mut().players.remove(&id)))
    }
}
