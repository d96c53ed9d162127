//! Luau's C API, for values that mlua would box and for work on tables that must be fast.
#![allow(unsafe_code)]

use std::ffi::c_int;

use glam::{DQuat, DVec3, Vec3};
use karst_core::Text;
use karst_sim::EntityId;
use mlua::state::RawLua;
use mlua::{FromLua, IntoLua, Lua, Table, Value, ffi};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::watchdog::spend_steps;

/// Clear of the tags that mlua uses.
pub const POSITION_TAG: c_int = 64;
pub const ROTATION_TAG: c_int = 65;
const LONGEST_TEXT_BYTES: usize = 1_024;

/// A Luau value. Positions and rotations are tagged userdata of one allocation. An entity is a
/// light userdata that holds its id, so it allocates nothing and works as a table key.
#[derive(Debug, Clone)]
pub enum Val {
    Nil,
    Number(f64),
    Vector(Vec3),
    Position(DVec3),
    Rotation(DQuat),
    Entity(EntityId),
    /// A longer string, or one that is not UTF-8, is among the others.
    Text(Text),
    Other(Value),
}

impl FromLua for Val {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        // Every argument that is left out comes this way.
        if value.is_nil() {
            return Ok(Self::Nil);
        }
        // SAFETY: the closure leaves the stack as it is, so the one value comes back by `from_stack`.
        unsafe { lua.exec_raw(value, |_| {}) }
    }

    unsafe fn from_stack(index: c_int, lua: &RawLua) -> mlua::Result<Self> {
        let state = lua.state();
        // SAFETY: mlua passes a valid index. Each read follows a check of the type or tag, and only
        // `push_into_stack` makes userdata with these tags.
        unsafe {
            Ok(match ffi::lua_type(state, index) {
                ffi::LUA_TNIL | ffi::LUA_TNONE => Self::Nil,
                ffi::LUA_TNUMBER => Self::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TVECTOR => Self::Vector(ffi::lua_tovector(state, index).cast::<Vec3>().read()),
                ffi::LUA_TLIGHTUSERDATA => {
                    Self::Entity(EntityId(ffi::lua_tolightuserdata(state, index).addr() as u64))
                }
                ffi::LUA_TUSERDATA if ffi::lua_userdatatag(state, index) == POSITION_TAG => {
                    Self::Position(ffi::lua_touserdata(state, index).cast::<DVec3>().read_unaligned())
                }
                ffi::LUA_TUSERDATA if ffi::lua_userdatatag(state, index) == ROTATION_TAG => {
                    Self::Rotation(ffi::lua_touserdata(state, index).cast::<DQuat>().read_unaligned())
                }
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let bytes = std::slice::from_raw_parts(
                        ffi::lua_tolstring(state, index, &mut length).cast::<u8>(),
                        length,
                    );
                    match (length <= LONGEST_TEXT_BYTES).then(|| std::str::from_utf8(bytes)) {
                        Some(Ok(text)) => Self::Text(karst_core::text::shared(text)),
                        _ => Self::Other(Value::from_stack(index, lua)?),
                    }
                }
                _ => Self::Other(Value::from_stack(index, lua)?),
            })
        }
    }
}

impl IntoLua for Val {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        // SAFETY: the closure leaves the stack as it is, with the value that `push_into_stack` made.
        unsafe { lua.exec_raw(self, |_| {}) }
    }

    unsafe fn push_into_stack(self, lua: &RawLua) -> mlua::Result<()> {
        let state = lua.state();
        // SAFETY: mlua has made room on the stack, and each userdata is as large as what is written
        // to it. The allocator has no limit (the watchdog caps the heap), so nothing here throws.
        unsafe {
            match self {
                Self::Nil => ffi::lua_pushnil(state),
                Self::Number(number) => ffi::lua_pushnumber(state, number),
                Self::Vector(Vec3 { x, y, z }) => ffi::lua_pushvector(state, x, y, z),
                Self::Entity(id) => {
                    ffi::lua_pushlightuserdata(state, std::ptr::without_provenance_mut(id.0 as usize))
                }
                Self::Position(position) => {
                    ffi::lua_newuserdatataggedwithmetatable(state, size_of::<DVec3>(), POSITION_TAG)
                        .cast::<DVec3>()
                        .write_unaligned(position)
                }
                Self::Rotation(rotation) => {
                    ffi::lua_newuserdatataggedwithmetatable(state, size_of::<DQuat>(), ROTATION_TAG)
                        .cast::<DQuat>()
                        .write_unaligned(rotation)
                }
                Self::Text(text) => ffi::lua_pushlstring_(state, text.as_ptr().cast(), text.len()),
                Self::Other(value) => return value.push_into_stack(lua),
            }
        }
        Ok(())
    }
}

/// Must run once, before any `Val` is pushed.
pub fn install(lua: &Lua, position: &Table, rotation: &Table, entity: &Table) -> mlua::Result<()> {
    lua.set_type_metatable::<mlua::LightUserData>(Some(entity.clone()));
    // SAFETY: the two tables are on the stack for the two calls that pop them.
    unsafe {
        lua.exec_raw((position, rotation), |state| {
            ffi::lua_setuserdatametatable(state, ROTATION_TAG);
            ffi::lua_setuserdatametatable(state, POSITION_TAG);
            ffi::lua_setlightuserdataname(state, 0, c"entity".as_ptr());
        })
    }
}

/// `set_read_only(values, read_only)` for tables. Buffers cannot be frozen, so it returns a checksum
/// of those instead. It takes no steps, so it works after the watchdog has fired.
pub fn set_read_only(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: each type is checked before use, and a C function has spare stack slots.
        unsafe {
            ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
            let (read_only, mut checksum) = (ffi::lua_toboolean(state, 2), 0);
            for index in 1.. {
                match ffi::lua_rawgeti(state, 1, index) {
                    ffi::LUA_TTABLE => ffi::lua_setreadonly(state, -1, read_only),
                    ffi::LUA_TBUFFER => {
                        let mut length = 0;
                        let bytes = ffi::lua_tobuffer(state, -1, &mut length).cast();
                        checksum = xxh3_64_with_seed(std::slice::from_raw_parts(bytes, length), checksum);
                    }
                    _ => break,
                }
                ffi::lua_pop(state, 1);
            }
            ffi::lua_pushnumber(state, (checksum >> 11) as f64);
        }
        1
    }
    // SAFETY: `call` keeps to the rules for a Lua C function.
    unsafe { lua.create_c_function(call) }
}

/// `least_key(table)`: the first key in Karst's order of a table without an array part, or a key
/// that has no place in that order, or nil.
pub fn least_key(lua: &Lua) -> mlua::Result<mlua::Function> {
    const LEAST: c_int = 2;
    const KEY: c_int = 3;
    const ORDER: [c_int; 4] =
        [ffi::LUA_TBOOLEAN, ffi::LUA_TNUMBER, ffi::LUA_TSTRING, ffi::LUA_TLIGHTUSERDATA];

    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: the table is checked, each turn leaves the stack as it found it, and only two
        // numbers or two strings are compared, which calls no metamethod.
        unsafe {
            ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
            ffi::lua_settop(state, LEAST);
            let (mut cursor, mut keys, mut least_rank) = (0, 0, ORDER.len());
            loop {
                cursor = ffi::lua_rawiter(state, 1, cursor);
                if cursor < 0 {
                    spend_steps(keys / 4);
                    return 1;
                }
                keys += 1;
                ffi::lua_pop(state, 1);
                let kind = ffi::lua_type(state, KEY);
                let Some(rank) = ORDER.iter().position(|known| *known == kind) else { return 1 };
                let is_less = rank < least_rank
                    || rank == least_rank
                        && match kind {
                            ffi::LUA_TBOOLEAN => ffi::lua_toboolean(state, KEY) == 0,
                            ffi::LUA_TLIGHTUSERDATA => {
                                ffi::lua_tolightuserdata(state, KEY) < ffi::lua_tolightuserdata(state, LEAST)
                            }
                            _ => ffi::lua_lessthan(state, KEY, LEAST) != 0,
                        };
                if is_less {
                    least_rank = rank;
                    ffi::lua_replace(state, LEAST);
                } else {
                    ffi::lua_pop(state, 1);
                }
            }
        }
    }
    // SAFETY: `call` keeps to the rules for a Lua C function.
    unsafe { lua.create_c_function(call) }
}

/// The entities of an array, or the index of the first item that is not one.
pub fn entities(lua: &Lua, array: &Table) -> Result<Vec<EntityId>, usize> {
    let (mut ids, count) = (Vec::with_capacity(array.raw_len()), array.raw_len());
    // SAFETY: the table is the one argument, and each item is popped once it is read.
    let read = unsafe {
        lua.exec_raw::<()>(array, |state| {
            while ids.len() < count
                && ffi::lua_rawgeti_(state, 1, ids.len() as c_int + 1) == ffi::LUA_TLIGHTUSERDATA
            {
                ids.push(EntityId(ffi::lua_tolightuserdata(state, -1).addr() as u64));
                ffi::lua_settop(state, 1);
            }
            ffi::lua_settop(state, 0);
        })
    };
    if read.is_ok() && ids.len() == count { Ok(ids) } else { Err(ids.len() + 1) }
}

/// Lends a buffer's bytes without copying them. `work` must not run any script.
pub fn with_bytes<T>(lua: &Lua, buffer: &mlua::Buffer, work: impl FnOnce(&mut [u8]) -> T) -> mlua::Result<T> {
    let (mut bytes, mut length) = (std::ptr::null_mut(), 0);
    // SAFETY: a buffer never moves, `buffer` keeps it alive, and nothing else touches it during `work`.
    unsafe {
        lua.exec_raw::<()>(buffer, |state| {
            bytes = ffi::lua_tobuffer(state, 1, &mut length);
            ffi::lua_settop(state, 0);
        })?;
        Ok(work(std::slice::from_raw_parts_mut(bytes.cast(), length)))
    }
}
