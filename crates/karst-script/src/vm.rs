//! Sets up a sandboxed Luau VM with the API in it, and turns its failures into errors.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;

use karst_core::{Error, Result};
use karst_sim::PlayerId;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, LuaString, StdLib, Table, Value};

use crate::convert::vm_error;
use crate::declare::{Binder, Kind, Roots, Section};
use crate::host::Host;
use crate::loops::IN_ORDER;
use crate::watchdog::{self, PRELUDE};
use crate::{Mode, Sources, api, debugger, native, raw};

/// Callers shown under an error.
const MAX_CALLERS: usize = 6;

pub struct Vm {
    pub lua: Lua,
    pub host: Rc<RefCell<Host>>,
    pub roots: Roots,
    pub set_read_only: Function,
    prelude: Table,
    sequels: Table,
    sources: Sources,
}

impl Vm {
    pub fn new(host: &Rc<RefCell<Host>>, sources: &Sources, mode: Mode) -> mlua::Result<Self> {
        let libraries =
            [StdLib::COROUTINE, StdLib::TABLE, StdLib::STRING, StdLib::UTF8, StdLib::BIT, StdLib::MATH];
        let libraries =
            libraries.into_iter().fold(StdLib::BUFFER | StdLib::VECTOR | StdLib::DEBUG, |all, one| all | one);
        let is_logged = karst_mem::log::is_on();
        is_logged.then(crate::heap::know_pages).transpose()?;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        watchdog::install(&lua)?;
        is_logged.then(|| crate::heap::install(&lua)).transpose()?;
        let sections = api::sections();

        // The compiler would take a field such as `time.tick` for a constant.
        let has_properties = |section: &&Section| {
            !section.is_type() && section.items.iter().any(|item| item.kind == Kind::Get)
        };
        let mutable = sections.iter().filter(has_properties).map(|section| section.name).chain(["profile"]);
        let compiler = Compiler::new()
            .set_optimization_level(2)
            .set_type_info_level(1)
            .set_vector_type("vector")
            .set_mutable_globals(mutable)
            .set_disabled_builtins(["math.lerp", "vector.lerp"]);
        let table = || lua.create_table();
        let roots = Roots {
            entity_data: table()?,
            metatables: table()?,
            players: table()?,
            state: table()?,
            profile: table()?,
            runtime: table()?,
        };
        lua.set_named_registry_value(&debugger::STATE_KEY.to_string_lossy(), &roots.state)?;
        // Inlined functions have no frames, and native code keeps no locals.
        let own = if mode == Mode::Debug {
            compiler.clone().set_optimization_level(0).set_debug_level(2)
        } else {
            compiler.clone()
        };
        let native = native::functions(&lua, host, sources, (own, mode))?;
        api::add_runtime_functions(&lua, &native, host, &roots)?;

        static BYTECODE: OnceLock<[Vec<u8>; 14]> = OnceLock::new();
        let parts = [
            include_str!("prelude.luau"),
            include_str!("runtime.luau"),
            include_str!("entities.luau"),
            include_str!("scenes.luau"),
            include_str!("hooks.luau"),
            include_str!("tasks.luau"),
            include_str!("testing.luau"),
            include_str!("placing.luau"),
            include_str!("editing.luau"),
            include_str!("maps.luau"),
            include_str!("spaces.luau"),
            include_str!("story.luau"),
            include_str!("dialogue.luau"),
            include_str!("network.luau"),
        ];
        let bytecode = BYTECODE
            .get_or_init(|| parts.map(|part| compiler.compile(part).expect("Karst's own Luau compiles")));
        let load =
            |part: &'static [u8]| lua.load(part).set_mode(ChunkMode::Binary).set_name(format!("={PRELUDE}"));
        lua.enable_jit(mode == Mode::Fast);
        let prelude: Table = load(&bytecode[0]).call(&native)?;
        // The rest would gain little from native code, which would be most of the time of a reload.
        lua.enable_jit(false);
        let sequels = table()?;
        bytecode[1..].iter().try_for_each(|part| load(part).call::<()>((&native, &prelude, &sequels)))?;
        lua.enable_jit(mode == Mode::Fast);

        let set_read_only = raw::set_read_only(&lua)?;
        let vm = Self {
            lua,
            host: Rc::clone(host),
            roots,
            set_read_only,
            prelude,
            sequels,
            sources: sources.clone(),
        };
        vm.install(&sections)?;
        vm.lua.globals().raw_set("profile", &vm.roots.profile)?;
        vm.lua.sandbox(true)?;
        vm.roots.profile.set_readonly(false);
        // Following lines is slow, and an error's stack does not need it.
        if mode == Mode::Debug && host.borrow().has_met_breakpoint {
            debugger::install(&vm.lua)?;
        }
        Ok(vm)
    }

    fn install(&self, sections: &[Section]) -> mlua::Result<()> {
        let (globals, binder) = (self.lua.globals(), self.binder(None));
        globals.raw_set(IN_ORDER, self.prelude("in_order"))?;
        let types = self.lua.create_table()?;
        for section in sections {
            if section.name.is_empty() {
                for item in &section.items {
                    globals.raw_set(
                        item.name,
                        self.prelude("checked").call::<Function>(binder.bind(section, item)?)?,
                    )?;
                }
            } else {
                let home = if section.is_type() { &types } else { &globals };
                home.raw_set(section.name, self.dressed(section, None)?)?;
            }
        }
        raw::install(
            &self.lua,
            &types.raw_get("Position")?,
            &types.raw_get("Rotation")?,
            &types.raw_get("Entity")?,
        )
    }

    fn binder(&self, player: Option<PlayerId>) -> Binder<'_> {
        Binder {
            lua: &self.lua,
            host: &self.host,
            roots: &self.roots,
            player,
            sequels: &self.sequels,
            guarded: self.prelude("guarded"),
        }
    }

    /// A library's table, or a type's metatable.
    fn dressed(&self, section: &Section, player: Option<PlayerId>) -> mlua::Result<Table> {
        let meta = self.lua.create_table_from([("__type", section.name.to_lowercase())])?;
        self.prelude("dress").call((meta, self.binder(player).members(section)?, section.is_type()))
    }

    pub fn prelude(&self, name: &str) -> Function {
        self.prelude.raw_get(name).expect("the prelude has this function")
    }

    /// The table that hooks get for a player; always the same one.
    pub fn player(&self, id: PlayerId) -> mlua::Result<Table> {
        if let Some(player) = self.roots.players.raw_get(id.0)? {
            return Ok(player);
        }
        let player = self.lua.create_table_from([("id", id.0)])?;
        for section in [api::input(), api::camera()] {
            player.raw_set(section.name, self.dressed(&section, Some(id))?)?;
        }
        player.set_readonly(true);
        self.roots.players.raw_set(id.0, &player)?;
        Ok(player)
    }

    /// Runs script code under the watchdog.
    pub fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        let outcome = watchdog::watched(|| self.prelude("try").call::<(bool, Value)>((function, arguments)));
        match outcome {
            Ok(Ok((true, value))) => Ok(value),
            Ok(Ok((false, Value::Table(failure)))) => Err(self.failure(&failure).map_err(vm_error)?),
            Ok(Ok((false, other))) => Err(Error::new(other.to_string().map_err(vm_error)?)),
            Ok(Err(error)) => Err(vm_error(error)),
            Err(stop) => {
                // What it left would count against the next call.
                stop.out_of_memory.then(|| watchdog::watched(|| self.lua.gc_collect()));
                let error = if stop.out_of_memory {
                    Error::new("the script ran out of memory")
                        .remedy("look for a table or string that only grows")
                } else {
                    Error::new("the script took too many steps and was stopped")
                        .remedy("look for an endless loop, or spread the work over several ticks")
                };
                Err(self.placed(error, stop.place))
            }
        }
    }

    fn failure(&self, failure: &Table) -> mlua::Result<Error> {
        let message = failure.raw_get::<LuaString>("message")?.to_string_lossy();
        let (modules, lines): (Vec<String>, Vec<usize>) =
            (failure.raw_get("modules")?, failure.raw_get("lines")?);
        let mut frames: Vec<(String, usize)> = modules.into_iter().zip(lines).collect();
        frames.dedup();

        // Most messages begin with their own place, which may be further up the stack.
        let own_place = message.split_once(": ").and_then(|(place, cause)| {
            let (module, line) = place.rsplit_once(':')?;
            Some((module, line.parse::<usize>().ok()?, cause))
        });
        let (place, mut cause) = match own_place {
            Some((module, line, cause)) if self.sources.stamps.contains(module) => {
                (Some((module.to_owned(), line)), cause.to_owned())
            }
            Some((PRELUDE, _, cause)) => (frames.first().cloned(), cause.to_owned()),
            _ => (frames.first().cloned(), message.clone()),
        };
        let files = self.host.borrow().files.clone();
        for (module, line) in frames.iter().filter(|frame| Some(*frame) != place.as_ref()).take(MAX_CALLERS) {
            cause += &format!("\n  by way of {}:{line}", files.display(module));
        }
        Ok(self.placed(Error::new(cause), place))
    }

    fn placed(&self, error: Error, place: Option<(String, usize)>) -> Error {
        match place {
            Some((module, line)) => error.in_file(self.host.borrow().files.display(&module)).at_line(line),
            None => error,
        }
    }
}
