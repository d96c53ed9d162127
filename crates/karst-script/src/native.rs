//! The Rust functions that the prelude is built on.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

use karst_core::random::Random;
use karst_core::{Error, Result};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{IntoLua, Lua, LuaString, Table};

use crate::convert::{FromScript, vm_error};
use crate::host::{Host, Phase};
use crate::raw::{self, Val};
use crate::watchdog::{PRELUDE, spend_steps};
use crate::{Mode, Sources, debugger};

/// The prelude's `Native`.
pub fn functions(
    lua: &Lua,
    host: &Rc<RefCell<Host>>,
    sources: &Sources,
    (compiler, mode): (Compiler, Mode),
) -> mlua::Result<Table> {
    let native = lua.create_table_from([("prelude_name", PRELUDE)])?;
    let entity_id = |_: &Lua, entity: mlua::LightUserData| Ok(entity.0.addr() as f64);
    native.raw_set("entity_id", lua.create_function(entity_id)?)?;

    native.raw_set("least_key", raw::least_key(lua)?)?;
    let shared = Rc::clone(host);
    let is_playing = move |_: &Lua, ()| Ok(shared.borrow().phase == Phase::Playing);
    native.raw_set("is_playing", lua.create_function(is_playing)?)?;

    debugger::functions(lua)?.into_iter().try_for_each(|(name, function)| native.raw_set(name, function))?;

    // A module that is first needed in the middle of a tick must load just as it would after a restore.
    let (shared, outer) = (Rc::clone(host), RefCell::new(Vec::new()));
    let loading = move |_: &Lua, begins: bool| {
        let (host, mut outer) = (&mut *shared.borrow_mut(), outer.borrow_mut());
        if begins {
            outer.push((
                std::mem::replace(&mut host.phase, Phase::Loading),
                std::mem::replace(&mut host.scratch_random, Random(0)),
            ));
        } else if let Some(before) = outer.pop() {
            (host.phase, host.scratch_random) = before;
        }
        Ok(())
    };
    native.raw_set("loading", lua.create_function(loading)?)?;

    let shared = Rc::clone(host);
    let print = move |_: &Lua, line: LuaString| {
        spend_steps(400 + line.as_bytes().len());
        let mut host = shared.borrow_mut();
        if !host.is_first_time() || (host.phase == Phase::Loading && mode == Mode::Debug) {
            return Ok(());
        }
        tracing::trace!(target: crate::PRINTED, "{}", line.to_string_lossy());
        // A closed pipe is no reason to stop a game.
        let mut out = std::io::stdout().lock();
        let _ = out.write_all(&[&*line.as_bytes(), b"\n"].concat()).and_then(|()| out.flush());
        Ok(())
    };
    native.raw_set("print", lua.create_function(print)?)?;

    let shared = Rc::clone(host);
    let draw = move |_: &Lua, (low, high)| {
        spend_steps(10);
        Ok(or_message(
            random(shared.borrow_mut().random(), low, high).map_err(|error| error.within("math.random")),
        ))
    };
    native.raw_set("random", lua.create_function(draw)?)?;

    let shared = Rc::clone(host);
    let seed = move |_: &Lua, seed: Val| {
        let seeded = f64::from_script(seed)
            .map(|seed| *shared.borrow_mut().random() = Random::keyed(&[seed.to_bits()]));
        Ok(or_message(seeded.map(|()| Val::Nil).map_err(|error| error.within("math.randomseed"))))
    };
    native.raw_set("random_seed", lua.create_function(seed)?)?;

    let find =
        |_: &Lua, (name, from): (String, String)| Ok(or_message(karst_assets::module_path(&name, &from)));
    native.raw_set("find_module", lua.create_function(find)?)?;

    let (files, sources) = (host.borrow().files.clone(), sources.clone());
    let load =
        move |lua: &Lua, path: String| Ok(or_message(sources.compile(lua, (&compiler, mode), &files, &path)));
    let compile = |lua: &Lua, code: String| {
        let bytecode = crate::sources::compile(&Compiler::new(), &code);
        let load = |bytecode: Vec<u8>| {
            lua.load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={PRELUDE}")).into_function()
        };
        Ok(or_message(
            bytecode.map_err(|error| Error::new(error.cause)).and_then(|own| load(own).map_err(vm_error)),
        ))
    };
    native.raw_set("compile", lua.create_function(compile)?)?;
    native.raw_set("load_module", lua.create_function(load)?)?;
    Ok(native)
}

fn or_message<T: IntoLua>(result: Result<T>) -> (Option<T>, Option<String>) {
    result.map_or_else(|error| (None, Some(error.to_string())), |value| (Some(value), None))
}

/// Luau's `math.random`: a fraction, a whole number from 1 to `low`, or one from `low` to `high`.
pub fn random(random: &mut Random, low: Val, high: Val) -> Result<f64> {
    let (low, high) = match (Option::<f64>::from_script(low)?, Option::<f64>::from_script(high)?) {
        (None, _) => return Ok(random.fraction()),
        (Some(high), None) => (1.0, high.trunc()),
        (Some(low), Some(high)) => (low.trunc(), high.trunc()),
    };
    if low > high {
        return Err(Error::new(format!("there are no whole numbers from {low} to {high}")));
    }
    Ok(low + random.below((high - low + 1.0) as u64) as f64)
}
