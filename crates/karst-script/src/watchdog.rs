//! Stops a script that runs or grows without end. It counts work, never time.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int, c_void};

use crate::profiler::{self, OWED_US};
use mlua::{Function, Lua, Table, ffi};
use std::sync::atomic::Ordering::Relaxed;

/// The chunk name of Karst's own Luau code, which errors never point at.
pub const PRELUDE: &str = "[karst]";

/// Loop turns, calls and returns that one hook may take: about a second of plain Luau.
const MAX_STEPS: i64 = 200_000_000;

/// The script heap, garbage included.
const MAX_HEAP_BYTES: usize = 2 << 30;

/// A library call is charged a step for this many items moved or compared, or bytes made or copied.
const ITEMS_PER_STEP: usize = 4;
const BYTES_PER_STEP: usize = 32;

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
    OWED_US.store(0, Relaxed);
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
    if OWED_US.load(Relaxed) > 0 && !is_collecting {
        // SAFETY: Luau passes its running state, between two instructions.
        unsafe { crate::heap::with_place(state, profiler::hand_to) };
    }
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
            stop.get_or_insert_with(|| {
                if !is_collecting {
                    crate::debugger::note_frames(state);
                }
                Stop { out_of_memory, place: game_frame(state) }
            });
        });
        if !is_collecting {
            ffi::lua_rawcheckstack(state, 1);
            ffi::lua_pushnil(state);
            ffi::lua_error(state);
        }
    }
}

/// Ends the hook that is running, as if it had run out of steps.
pub unsafe fn abort(state: *mut ffi::lua_State) {
    STEPS_LEFT.set(0);
    // SAFETY: the caller passes the running state, at a point where Luau allows errors.
    unsafe { interrupt(state, -1) }
}

/// The module and line of the innermost call that is the game's own.
unsafe fn game_frame(state: *mut ffi::lua_State) -> Option<(String, usize)> {
    let own = |(file, line, _): (&[u8], u32, &[u8])| {
        (line > 0).then(|| (String::from_utf8_lossy(file).into_owned(), line as usize))
    };
    // SAFETY: the caller passes the running state.
    unsafe { crate::heap::with_place(state, own) }
}

/// Library functions that can do much work without allocating, and how to tell how much.
const METERED: [(&str, &CStr, ffi::lua_CFunction); 8] = [
    ("table", c"move", metered::<{ Work::Span as u8 }>),
    ("table", c"insert", metered::<{ Work::Insert as u8 }>),
    ("table", c"remove", metered::<{ Work::Shift as u8 }>),
    ("table", c"find", metered::<{ Work::Length as u8 }>),
    ("table", c"sort", metered::<{ Work::Length as u8 }>),
    ("table", c"maxn", metered::<{ Work::Length as u8 }>),
    ("buffer", c"fill", metered::<{ Work::Fill as u8 }>),
    ("buffer", c"copy", metered::<{ Work::Copy as u8 }>),
];

enum Work {
    /// From the second argument to the third.
    Span,
    /// From the second argument to the end of the first.
    Shift,
    /// The same, but with only two arguments the second is a value, and nothing moves.
    Insert,
    /// All of the first argument.
    Length,
    /// The fourth argument, or else all of the first.
    Fill,
    /// The fifth argument, or else all of the third.
    Copy,
}

/// Charges for the call, and then makes it: the real function is the upvalue.
unsafe extern "C-unwind" fn metered<const WORK: u8>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: these reads take any index and any type, and `install` gave this a C function.
    unsafe {
        // The library takes a string of digits for a number, and so does this.
        let number = |index| (ffi::lua_isnumber(state, index) != 0).then(|| ffi::lua_tonumber(state, index));
        let length = |index| ffi::lua_objlen(state, index) as f64;
        let (work, per_step) = match WORK {
            work if work == Work::Span as u8 => {
                (number(3).unwrap_or(0.0) - number(2).unwrap_or(0.0), ITEMS_PER_STEP)
            }
            work if work == Work::Insert as u8 && ffi::lua_gettop(state) < 3 => (0.0, ITEMS_PER_STEP),
            work if work == Work::Insert as u8 || work == Work::Shift as u8 => {
                (number(2).map_or(0.0, |from| length(1) - from.max(0.0)), ITEMS_PER_STEP)
            }
            work if work == Work::Length as u8 => (length(1), ITEMS_PER_STEP),
            work if work == Work::Fill as u8 => (number(4).unwrap_or(length(1)), BYTES_PER_STEP),
            _ => (number(5).unwrap_or(length(3)), BYTES_PER_STEP),
        };
        spend_steps(work as usize / per_step);
        interrupt(state, -1);
        ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |real| real(state))
    }
}

unsafe extern "C-unwind" fn allocated(
    _: *mut ffi::lua_State,
    _: *mut c_void,
    old_bytes: usize,
    new_bytes: usize,
    _: u8,
    _: c_int,
    _: c_int,
) {
    charge_growth(old_bytes, new_bytes);
}

pub fn charge_growth(old_bytes: usize, new_bytes: usize) {
    spend_steps(new_bytes.saturating_sub(old_bytes) / BYTES_PER_STEP);
}

/// Must run before the libraries are sandboxed.
pub fn install(lua: &Lua) -> mlua::Result<()> {
    for (library, name, wrapper) in METERED {
        let (library, key) = (lua.globals().raw_get::<Table>(library)?, name.to_string_lossy());
        // SAFETY: the real function is on the stack to become the upvalue, and `name` is static.
        let wrapped: Function = unsafe {
            lua.exec_raw(library.raw_get::<Function>(&*key)?, |state| {
                ffi::lua_pushcclosurek(state, wrapper, name.as_ptr(), 1, None);
            })?
        };
        library.raw_set(key, wrapped)?;
    }
    // SAFETY: mlua sets neither callback unless it is asked for an interrupt.
    unsafe {
        lua.exec_raw((), |state| {
            let callbacks = &mut *ffi::lua_callbacks(state);
            callbacks.interrupt = Some(interrupt);
            callbacks.onallocate = Some(allocated);
        })
    }
}
