//! One script VM with a game loaded into it.

use std::cell::RefCell;
use std::rc::Rc;

use karst_assets::MAIN_SCRIPT;
use karst_core::random::Random;
use karst_core::{Error, Result, TICK_SECONDS, nearest_name};
use karst_sim::PlayerId;
use mlua::{Function, Table, Value};

use crate::convert::vm_error;
use crate::host::{Host, Phase};
use crate::vm::Vm;
use crate::{ScriptData, Sources};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    Start,
    Join(PlayerId),
    Leave(PlayerId),
    Control(PlayerId),
    Tick,
    Draw,
}

impl Hook {
    fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Join(_) => "join",
            Self::Leave(_) => "leave",
            Self::Control(_) => "control",
            Self::Tick => "tick",
            Self::Draw => "draw",
        }
    }
}

pub struct Script {
    vm: Vm,
    /// What `main.luau` returned.
    game: Table,
    state: Table,
    view: Table,
}

impl Script {
    /// Runs `main.luau` in a new VM, then gives it `data` as its state, or an empty one. `sources`
    /// learns of every file that is read, even if loading fails.
    pub fn load(host: &Rc<RefCell<Host>>, data: Option<&ScriptData>, sources: &Sources) -> Result<Self> {
        host.borrow_mut().phase = Phase::Loading;
        host.borrow_mut().scratch_random = Random(0);
        let vm = Vm::new(host, sources).map_err(vm_error)?;
        let in_main = |error: Error| error.in_file(host.borrow().files.display(MAIN_SCRIPT));
        let Value::Table(game) = vm.call(&vm.prelude("run_module"), MAIN_SCRIPT).map_err(in_main)? else {
            let error = Error::new("the script does not return a table of hooks");
            return Err(in_main(
                error.remedy("begin it with `local game = {}` and end it with `return game`"),
            ));
        };
        let [state, view] = [(); 2].map(|()| vm.lua.create_table().map_err(vm_error));
        let script = Self { vm, game, state: state?, view: view? };

        script.warn_of_misspelt_hooks();
        if let Some(data) = data {
            for id in data.players().chain(host.borrow().world.players.keys().copied().collect::<Vec<_>>()) {
                script.vm.player(id).map_err(vm_error)?;
            }
            data.restore(&script.vm.lua, &script.state, &script.vm.roots).map_err(in_main)?;
        }
        match script.game.raw_get("defaults").map_err(vm_error)? {
            Value::Nil => {}
            Value::Table(defaults) => {
                drop(script.vm.call(&script.vm.prelude("fill_defaults"), (&script.state, defaults))?)
            }
            _ => {
                return Err(in_main(
                    Error::new("`defaults` is not a table").remedy("write it like `{ score = 0 }`"),
                ));
            }
        }
        Ok(script)
    }

    /// Does nothing if the game has no such hook.
    pub fn run(&self, hook: Hook) -> Result<()> {
        let (vm, state) = (&self.vm, &self.state);
        let mut host = vm.host.borrow_mut();
        host.phase = if hook == Hook::Draw { Phase::Drawing } else { Phase::Playing };
        host.player = match hook {
            Hook::Join(id) | Hook::Leave(id) | Hook::Control(id) => id,
            _ => host.world.players.keys().next().copied().unwrap_or(PlayerId::FIRST),
        };
        drop(host);
        if let Hook::Join(id) = hook {
            vm.player(id).map_err(vm_error)?;
        }
        let function = match self.game.raw_get(hook.name()).map_err(vm_error)? {
            Value::Nil => return Ok(()),
            Value::Function(function) => function,
            _ => {
                return Err(self.in_main(Error::new(format!("the hook `{}` is not a function", hook.name()))));
            }
        };
        let player = |id| vm.player(id).map_err(vm_error);
        match hook {
            Hook::Start => vm.call(&function, state),
            Hook::Join(id) | Hook::Leave(id) => vm.call(&function, (state, player(id)?)),
            Hook::Control(id) => vm.call(&function, (state, player(id)?, TICK_SECONDS)),
            Hook::Tick => vm.call(&function, (state, TICK_SECONDS)),
            Hook::Draw => self.draw(&function),
        }
        .map(drop)
        .map_err(|error| self.in_main(error))
    }

    pub fn capture(&self) -> Result<ScriptData> {
        ScriptData::capture(&self.state, &self.vm.roots).map_err(|error| self.in_main(error))
    }

    /// Freezes the game's tables for the call, so that a write is an error on its own line.
    fn draw(&self, function: &Function) -> Result<Value> {
        let vm = &self.vm;
        let roots = vm.lua.create_sequence_from([&self.state, &vm.roots.entity_data]).map_err(vm_error)?;
        let tables = vm.call(&vm.prelude("writable_values"), roots)?;
        let buffers: f64 = vm.set_read_only.call((&tables, true)).map_err(vm_error)?;
        let result = vm.call(function, (&self.state, &self.view));
        if vm.set_read_only.call::<f64>((&tables, false)).map_err(vm_error)? != buffers {
            let error = Error::new("a buffer in `state` was written to, but `draw` may not change the game");
            return Err(error.remedy("use `view`, or do this in `tick`"));
        }
        result.map_err(|mut error| {
            let remedy = "readonly table: `draw` may not change the game; use `view`, or do this in `tick`";
            error.cause = error.cause.replacen("readonly table", remedy, 1);
            error
        })
    }

    fn warn_of_misspelt_hooks(&self) {
        let hooks = ["start", "join", "leave", "control", "tick", "draw", "defaults"];
        let missing = hooks.into_iter().filter(|hook| !self.game.contains_key(*hook).unwrap_or(true));
        for (name, _) in
            self.game.pairs::<String, Value>().flatten().filter(|(name, _)| !hooks.contains(&name.as_str()))
        {
            if let Some(meant) =
                nearest_name(&name, missing.clone()).filter(|meant| meant.len().abs_diff(name.len()) < 2)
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
