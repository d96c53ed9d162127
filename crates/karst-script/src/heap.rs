//! Tells the memory log of each object on a script's heap, and of the line that made it.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};

use karst_mem::log::{self, Kind};
use mlua::{Lua, ffi};

use crate::watchdog::{self, PRELUDE};

/// A thread's record has the addresses of its stack and of its list of calls within its first so many words, and is longer.
const THREAD_WORDS: usize = 12;

thread_local! {
    /// Luau frees a block just before it moves it.
    static LAST_FREED: Cell<usize> = const { Cell::new(0) };
}

/// The file, the line and the function of the innermost call that is the game's own. `state`'s calls must be whole.
pub unsafe fn with_place<T>(state: *mut ffi::lua_State, work: impl FnOnce((&[u8], u32, &[u8])) -> T) -> T {
    // SAFETY: `lua_Debug` is plain data, and "sln" fills in the fields that are read. It allocates nothing.
    unsafe {
        let (mut frame, mut level): (ffi::lua_Debug, _) = (std::mem::zeroed(), 0);
        while ffi::lua_getinfo(state, level, c"sln".as_ptr(), &mut frame) != 0 {
            let file = CStr::from_ptr(frame.short_src).to_bytes();
            if frame.currentline > 0 && file != PRELUDE.as_bytes() {
                let function = if frame.name.is_null() { c"" } else { CStr::from_ptr(frame.name) };
                return work((file, frame.currentline as u32, function.to_bytes()));
            }
            level += 1;
        }
    }
    work((PRELUDE.as_bytes(), 0, b""))
}

unsafe extern "C-unwind" fn made(
    state: *mut ffi::lua_State,
    block: *mut c_void,
    old_bytes: usize,
    bytes: usize,
    _: u8,
    _: c_int,
    _: c_int,
) {
    watchdog::charge_growth(old_bytes, bytes);
    let note = |place: (&[u8], u32, &[u8])| log::script_made(block.addr(), bytes, old_bytes > 0, place);
    // SAFETY: while a thread's own stack or calls are being moved, it still points at the old ones, which are not read.
    unsafe {
        let is_moving = old_bytes > 0
            && (1..THREAD_WORDS)
                .any(|word| state.cast::<usize>().add(word).read_volatile() == LAST_FREED.get());
        match (bytes, is_moving) {
            (0, _) => {}
            (_, true) => note((PRELUDE.as_bytes(), 0, b"stacks")),
            (_, false) => with_place(state, note),
        }
    }
}

unsafe extern "C-unwind" fn freed(_: *mut ffi::lua_State, block: *mut c_void) {
    LAST_FREED.set(block.addr());
    log::freed(Kind::Script, block.addr() as u64);
}

/// It comes before the first VM that counts is made.
pub fn know_pages() -> mlua::Result<()> {
    let lua = log::unlogged(|| Lua::new_with(mlua::StdLib::NONE, mlua::LuaOptions::new()))?;
    // SAFETY: this is the VM's own allocator with its own data, and the block is freed with the size that it has.
    unsafe {
        lua.exec_raw((), |state| {
            let mut data = std::ptr::null_mut();
            let allocate = ffi::lua_getallocf(state, &mut data);
            log::know_script_pages(allocate as usize, || {
                let block = allocate(data, allocate(data, std::ptr::null_mut(), 0, 16), 16, 32);
                allocate(data, block, 32, 0);
            });
        })
    }
}

/// After the watchdog has been installed, whose callback it takes over.
pub fn install(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: mlua sets neither callback.
    unsafe {
        lua.exec_raw((), |state| {
            let callbacks = &mut *ffi::lua_callbacks(state);
            callbacks.onallocate = Some(made);
            callbacks.onfree = Some(freed);
        })
    }
}
