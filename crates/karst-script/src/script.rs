//! One script VM with a game loaded into it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::network::{Known, Letter, Rules, Sharing};
use karst_assets::MAIN_SCRIPT;
use karst_core::{Error, Result, TICK_SECONDS, nearest_name};
use karst_mem::{Subsystem, stage};
use karst_sim::PlayerId;
use mlua::{IntoLuaMulti, Table, Value};

use crate::convert::vm_error;
use crate::host::{Host, Phase};
use crate::vm::Vm;
use crate::{ScriptData, Sources};

const HOOKS: [&str; 15] = [
    "receive",
    "messages",
    "private",
    "start",
    "join",
    "leave",
    "control",
    "tick",
    "draw",
    "contact_begin",
    "contact_end",
    "on",
    "defaults",
    "version",
    "upgrade",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    Start,
    Join(PlayerId),
    Leave(PlayerId),
    Control(PlayerId),
    /// The game's and the scenes', then behaviours, timers, tweens and sequences.
    Tick,
    /// After physics: contacts, events, and a change of scene.
    Events,
    /// On a client, in place of `Tick`.
    Predict,
    Draw(PlayerId),
    /// From this version.
    Upgrade(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mode {
    Fast,
    /// Quick to load, for a VM that runs one tick.
    Interpreted,
    /// Slow, but with every local's name, for `inquire`.
    Debug,
}

pub struct Script {
    vm: Vm,
    /// What `main.luau` returned.
    game: Table,
    pub rules: Rules,
    shared: RefCell<Known>,
}

impl Script {
    /// Runs `main.luau` in a new VM. `sources` learns of every file that is read, even if loading fails.
    pub fn load(host: &Rc<RefCell<Host>>, sources: &Sources, mode: Mode) -> Result<Self> {
        let _stage = stage("compile", Subsystem::Scripts);
        host.borrow_mut().phase = Phase::Loading;
        // The table is read as a script is, so that saving it is a reload.
        host.borrow_mut().translations = (Default::default(), sources.stamps.clone());
        let vm = Vm::new(host, sources, mode).map_err(vm_error)?;
        let in_main = |error: Error| error.in_file(host.borrow().files.display(MAIN_SCRIPT));
        let Value::Table(game) = vm.call(&vm.prelude("run_module"), MAIN_SCRIPT).map_err(in_main)? else {
            let error = Error::new("the script does not return a table of hooks");
            return Err(in_main(
                error.remedy("begin it with `local game = {}` and end it with `return game`"),
            ));
        };
        let script = Self { vm, rules: Rules::of(&game).map_err(in_main)?, game, shared: RefCell::default() };
        if mode == Mode::Fast && host.borrow().muted_prints == 0 {
            script.warn_of_misspelt_hooks();
        }
        script.version()?;
        script.call("adopt_game", &script.game)?;
        Ok(script)
    }

    /// Replaces `state`, the entities' data and all that is under way. `None` is a new game's.
    pub fn restore(&self, data: Option<&ScriptData>) -> Result<()> {
        let (vm, roots) = (&self.vm, &self.vm.roots);
        let empty = ScriptData { tables: vec![Default::default(); 3], buffers: Vec::new() };
        let data = data.unwrap_or(&empty);
        vm.host.borrow_mut().space = None;
        vm.host.borrow_mut().phase = Phase::Loading;
        // A metatable may be registered by a module that only a behaviour or a scene brings in.
        self.call("load_modules", data.modules())?;
        data.players().try_for_each(|id| vm.player(id).map(drop)).map_err(vm_error)?;
        let present: Vec<PlayerId> = vm.host.borrow().world.players.keys().copied().collect();
        present.into_iter().try_for_each(|id| vm.player(id).map(drop)).map_err(vm_error)?;
        data.restore(&vm.lua, &[&roots.state, &roots.entity_data, &roots.runtime], roots)
            .map_err(|error| self.in_main(error))?;
        self.call("prepare", ()).map(drop)
    }

    /// Fills what `state` and behaviours' data lack, and checks that all that is under way can go on.
    pub fn fill_defaults(&self) -> Result<()> {
        self.call("fill_all_defaults", ()).map(drop)
    }

    pub fn capture(&self) -> Result<ScriptData> {
        let roots = &self.vm.roots;
        ScriptData::capture("state", &[&roots.state, &roots.entity_data, &roots.runtime], roots)
            .map_err(|error| self.in_main(error))
    }

    pub fn profile(&self) -> Result<ScriptData> {
        ScriptData::capture("profile", &[&self.vm.roots.profile], &self.vm.roots)
            .map_err(|error| self.in_main(error))
    }

    pub fn set_profile(&self, profile: &ScriptData) -> Result<()> {
        profile.restore(&self.vm.lua, &[&self.vm.roots.profile], &self.vm.roots)
    }

    /// Leaves only what is live on its heap.
    pub fn collect_garbage(&self) {
        _ = crate::watchdog::watched(|| self.vm.lua.gc_collect());
    }

    /// Garbage included.
    pub fn heap_bytes(&self) -> usize {
        self.vm.lua.used_memory()
    }

    /// The game's own `version`.
    pub fn version(&self) -> Result<u32> {
        let error = || {
            self.in_main(
                Error::new("`version` is not a whole number")
                    .remedy("count from 1, and raise it when `upgrade` has work to do"),
            )
        };
        match self.game.raw_get::<Option<f64>>("version") {
            Ok(None) => Ok(1),
            Ok(Some(version)) if f64::from(version as u32) == version => Ok(version as u32),
            _ => Err(error()),
        }
    }

    /// Does nothing if the game has no such hook.
    pub fn run(&self, hook: Hook) -> Result<()> {
        let _stage =
            stage(if matches!(hook, Hook::Draw(_)) { "draw" } else { "scripts" }, Subsystem::Scripts);
        let mut host = self.vm.host.borrow_mut();
        host.phase = if matches!(hook, Hook::Draw(_)) { Phase::Drawing } else { Phase::Playing };
        host.acts_for = match hook {
            Hook::Join(id) | Hook::Leave(id) | Hook::Control(id) | Hook::Draw(id) => Some(id),
            _ => None,
        };
        host.player =
            host.acts_for.or_else(|| host.world.players.keys().next().copied()).unwrap_or(PlayerId::FIRST);
        host.is_in_control = matches!(hook, Hook::Control(_));
        host.space = None;
        (hook == Hook::Tick).then(|| host.world.pace_behaviours());
        let rate = host.world.flow.rate();
        drop(host);
        let player = |id| self.vm.player(id).map_err(vm_error);
        match hook {
            Hook::Start => self
                .call("run", "start")
                .and_then(|_| self.call("place_own", "scenes/main"))
                .and_then(|_| self.call("settle", ())),
            Hook::Join(id) => self.call("run", ("join", player(id)?)),
            Hook::Leave(id) => self.call("run", ("leave", player(id)?)),
            Hook::Control(id) => self.call("run", ("control", player(id)?, rate * TICK_SECONDS)),
            Hook::Tick => self.call("tick", (rate * TICK_SECONDS, rate)),
            Hook::Events => self.call("after_physics", ()),
            Hook::Predict => self.call("predict", rate),
            Hook::Draw(id) => self.looking("draw", player(id)?),
            Hook::Upgrade(from) => self.call("upgrade", from),
        }
        .map(drop)
    }

    /// Runs `receive`, which like `draw` may change only a player's `view`.
    pub fn receive(&self, id: PlayerId, letter: &Letter) -> Result<()> {
        let mut host = self.vm.host.borrow_mut();
        (host.phase, host.player, host.space) = (Phase::Drawing, id, None);
        drop(host);
        let arguments = (self.vm.player(id).map_err(vm_error)?, &*letter.name, self.copy_in(&letter.value)?);
        self.looking("receive", arguments).map(drop)
    }

    /// Its first table.
    fn copy_in(&self, data: &ScriptData) -> Result<Table> {
        let holder = self.vm.lua.create_table().map_err(vm_error)?;
        data.players().try_for_each(|id| self.know_player(id))?;
        data.restore(&self.vm.lua, &[&holder], &self.vm.roots).map(|()| holder)
    }

    /// The one that the game has chosen.
    pub fn language(&self) -> Option<String> {
        self.vm.roots.runtime.raw_get("language").ok()
    }

    /// Whether the game or one of its scenes has that hook.
    pub fn has_control(&self) -> bool {
        self.call("has_hook", "control").is_ok_and(|own| own == Value::Boolean(true))
    }

    /// Makes the table that stands for them.
    pub fn know_player(&self, id: PlayerId) -> Result<()> {
        self.vm.player(id).map(drop).map_err(vm_error)
    }

    pub fn share(&self) -> Sharing<'_> {
        Sharing::new(self.shared.borrow_mut(), &self.vm.lua, &self.vm.roots, &self.rules)
    }

    /// The names of the tests in a file, sorted.
    pub fn tests(&self, path: &str) -> Result<Vec<String>> {
        let names = self
            .vm
            .call(&self.vm.prelude("list_tests"), path)
            .map_err(|error| error.in_file(self.vm.host.borrow().files.display(path)))?;
        self.vm.lua.unpack(names).map_err(vm_error)
    }

    /// Runs a test until it next waits, and returns whether it has ended. `problem` fails the step that it was waiting for.
    pub fn resume_test(&self, path: &str, name: &str, problem: Option<String>) -> Result<bool> {
        let mut host = self.vm.host.borrow_mut();
        (host.phase, host.is_testing, host.player, host.space) =
            (Phase::Playing, true, PlayerId::FIRST, None);
        let answer = host.test_answer.take();
        host.acts_for = None;
        drop(host);
        let answer = answer.map(|own| self.copy_in(&own)).transpose()?;
        let outcome = self.vm.call(&self.vm.prelude("resume_test"), (path, name, problem, answer));
        self.vm.host.borrow_mut().is_testing = false;
        outcome.map(|ended| ended == Value::Boolean(true))
    }

    /// Calls a function of `editing.luau`.
    pub fn ask(&self, name: &str, arguments: &[toml::Value]) -> Result<Option<toml::Value>> {
        let mut host = self.vm.host.borrow_mut();
        (host.phase, host.player, host.muted_prints, host.space) = (Phase::Playing, PlayerId::FIRST, 0, None);
        drop(host);
        let arguments = arguments
            .iter()
            .map(|own| crate::plain::to_script(&self.vm.lua, "", own))
            .collect::<mlua::Result<mlua::Variadic<_>>>();
        let answer = self.vm.call(&self.vm.prelude(name), arguments.map_err(vm_error)?)?;
        Ok(crate::plain::from_script(self.vm.lua.unpack(answer).map_err(vm_error)?, 0))
    }

    fn call(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<Value> {
        self.vm.call(&self.vm.prelude(name), arguments).map_err(|error| self.in_main(error))
    }

    /// Freezes the game's tables for the call, so that a write is an error on its own line.
    fn looking(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<Value> {
        let (vm, roots) = (&self.vm, &self.vm.roots);
        let roots = vm
            .lua
            .create_sequence_from([&roots.state, &roots.entity_data, &roots.profile])
            .map_err(vm_error)?;
        let tables = self.call("writable_values", roots)?;
        let buffers: f64 = vm.set_read_only.call((&tables, true)).map_err(vm_error)?;
        let result = self.call(name, arguments);
        if vm.set_read_only.call::<f64>((&tables, false)).map_err(vm_error)? != buffers {
            let error = Error::new("a buffer in `state` was written to, but `draw` may not change the game");
            return Err(self.in_main(error.remedy("use `view`, or do this in `tick`")));
        }
        result.map_err(|mut error| {
            let remedy = "readonly table: `draw` may not change the game; use `view`, or do this in `tick`";
            error.cause = error.cause.replacen("readonly table", remedy, 1);
            error
        })
    }

    fn warn_of_misspelt_hooks(&self) {
        let missing = HOOKS.into_iter().filter(|hook| !self.game.contains_key(*hook).unwrap_or(true));
        for (name, _) in
            self.game.pairs::<String, Value>().flatten().filter(|(name, _)| !HOOKS.contains(&name.as_str()))
        {
            let from_other_engines =
                [("update", "tick"), ("load", "start"), ("init", "start"), ("render", "draw")];
            let usual = from_other_engines.into_iter().find(|own| own.0 == name).map(|own| own.1);
            let near = || {
                nearest_name(&name, missing.clone())
                    .filter(|meant| crate::api::is_slip(&name, meant) && meant.len() > 2)
            };
            if let Some(meant) = usual.or_else(near).filter(|meant| missing.clone().any(|own| own == *meant))
            {
                tracing::warn!(
                    "{}",
                    self.in_main(
                        Error::new(format!("`{name}` is not a hook"))
                            .remedy(format!("did you mean `{meant}`?"))
                    )
                );
            }
        }
    }

    fn in_main(&self, error: Error) -> Error {
        error.in_file(self.vm.host.borrow().files.display(MAIN_SCRIPT))
    }
}
