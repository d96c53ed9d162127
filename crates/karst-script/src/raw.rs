//! All direct use of Luau's C API: values that mlua would box, and the watchdog.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int};

use glam::{DQuat, DVec3, Vec3};
use karst_sim::EntityId;
use mlua::state::RawLua;
use mlua::{FromLua, IntoLua, Lua, Table, Value, ffi};

/// Clear of the tags that mlua uses.
const POSITION_TAG: c_int = 64;
const ROTATION_TAG: c_int = 65;

/// The chunk name of Karst's own Luau code, which errors never point at.
pub const PRELUDE: &str = "[karst]";

/// Loop turns, calls and returns that one hook may take: about a second of plain Luau.
const MAX_STEPS: i64 = 200_000_000;

/// The script heap, garbage included.
const MAX_HEAP_BYTES: usize = 2 << 30;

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
    Other(Value),
}

impl FromLua for Val {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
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
            // This key maps every address to 0, so `tostring({})` is the same in every run.
            ffi::lua_setpointerencodekey(state, 0, 0, 0, 0);
            (*ffi::lua_callbacks(state)).interrupt = Some(interrupt);
        })
    }
}

/// Why the watchdog stopped a script, and the module and line where it was.
pub struct Stop {
    pub out_of_memory: bool,
    pub place: Option<(String, usize)>,
}

thread_local! {
    static STEPS_LEFT: Cell<i64> = const { Cell::new(MAX_STEPS) };
    static STOP: RefCell<Option<Stop>> = const { RefCell::new(None) };
}

/// Runs `hook` with a full allowance of steps.
pub fn watched<T>(hook: impl FnOnce() -> T) -> Result<T, Stop> {
    STEPS_LEFT.set(MAX_STEPS);
    let result = hook();
    STEPS_LEFT.set(MAX_STEPS);
    STOP.take().map_or(Ok(result), Err)
}

/// Charges for work done outside the VM, so that a loop of slow calls is stopped as soon as any.
pub fn spend_steps(steps: usize) {
    STEPS_LEFT.set(STEPS_LEFT.get().saturating_sub(steps as i64));
}

/// Once it has fired it fires at every step, so no `pcall` can carry on past it.
unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_state: c_int) {
    const HEAP_CHECK_MASK: i64 = 1023;
    let is_collecting = collector_state >= 0;
    let steps_left = STEPS_LEFT.get().saturating_sub((!is_collecting).into());
    STEPS_LEFT.set(steps_left);
    if steps_left > 0 && steps_left & HEAP_CHECK_MASK != 0 && !is_collecting {
        return;
    }
    // SAFETY: Luau passes its running state, and allows errors here except from the collector.
    unsafe {
        let out_of_memory = ffi::lua_totalbytes(state, -1) > MAX_HEAP_BYTES;
        if steps_left > 0 && !out_of_memory {
            return;
        }
        STEPS_LEFT.set(0);
        STOP.with_borrow_mut(|stop| {
            stop.get_or_insert_with(|| Stop { out_of_memory, place: game_frame(state) });
        });
        if !is_collecting {
            ffi::lua_rawcheckstack(state, 1);
            ffi::lua_pushnil(state);
            ffi::lua_error(state);
        }
    }
}

/// The module and line of the innermost call that is the game's own.
unsafe fn game_frame(state: *mut ffi::lua_State) -> Option<(String, usize)> {
    // SAFETY: `lua_Debug` is plain data, and "sl" fills in the two fields that are read.
    unsafe {
        let mut frame: ffi::lua_Debug = std::mem::zeroed();
        let mut level = 0;
        while ffi::lua_getinfo(state, level, c"sl".as_ptr(), &mut frame) != 0 {
            let module = CStr::from_ptr(frame.short_src).to_string_lossy();
            if frame.currentline > 0 && module != PRELUDE {
                return Some((module.into_owned(), frame.currentline as usize));
            }
            level += 1;
        }
        None
    }
}

/// `set_read_only(tables, read_only)`. It takes no steps, so it works after the watchdog has fired.
pub fn set_read_only(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: both types are checked before use, and a C function has spare stack slots.
        unsafe {
            ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
            let read_only = ffi::lua_toboolean(state, 2);
            let mut index = 1;
            while ffi::lua_rawgeti(state, 1, index) == ffi::LUA_TTABLE {
                ffi::lua_setreadonly(state, -1, read_only);
                ffi::lua_pop(state, 1);
                index += 1;
            }
        }
        0
    }
    // SAFETY: `call` keeps to the rules for a Lua C function.
    unsafe { lua.create_c_function(call) }
}
