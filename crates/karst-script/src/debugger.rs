//! Stacks, locals, stepping and a prompt, without ever holding a script still.
//!
//! Every run repeats, so the debugger runs a hook again in a VM that keeps its names, counts the
//! lines that go by, and stops at the one that it wants. A step is another run, to a later count.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{CStr, c_int};

use glam::{DQuat, DVec3};
use mlua::chunk::Compiler;
use mlua::{Lua, ffi};

use crate::raw::{POSITION_TAG, ROTATION_TAG};
use crate::watchdog::{PRELUDE, abort};

/// Where the VM keeps `state`, so that the prompt always has it.
pub const STATE_KEY: &CStr = c"karst.state";
const PROMPT: &str = "prompt";
/// Following lines is too slow to wait for the watchdog.
const MAX_INSTRUCTIONS: u64 = 30_000_000;
const MAX_FRAMES: usize = 12;
const MAX_FIELDS: usize = 8;
const MAX_CHARS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Goal {
    #[default]
    Breakpoint,
    /// Or any line that is at most this many calls deep.
    Line { depth: i32 },
}

/// What to do in one run.
#[derive(Debug, Clone, Default)]
pub struct Inquiry {
    /// It stops at the first goal after this many lines.
    pub after: u64,
    pub goal: Goal,
    /// What was typed at the prompt, and at which count. All is run again each time, since it may change the game.
    pub commands: Vec<(u64, String)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    /// If it reached its goal: the count, and the depth of calls.
    pub halt: Option<(u64, i32)>,
    /// There, or at an error. Innermost first.
    pub frames: Vec<Frame>,
    /// One for each command that was run.
    pub answers: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    pub module: String,
    pub line: usize,
    pub function: Option<String>,
    /// Names, and values as text.
    pub locals: Vec<(String, String)>,
}

#[derive(Default)]
struct Run {
    inquiry: Inquiry,
    report: Report,
    count: u64,
    instructions: u64,
    /// The line that each depth of calls was last on.
    lines: Vec<c_int>,
}

thread_local! {
    static RUN: RefCell<Option<Box<Run>>> = const { RefCell::new(None) };
}

/// Runs `work`, whose scripts must have been loaded in `Mode::Debug`.
pub fn inquire<T>(inquiry: &Inquiry, work: impl FnOnce() -> T) -> (T, Report) {
    RUN.set(Some(Box::new(Run { inquiry: inquiry.clone(), ..Run::default() })));
    (work(), RUN.take().map(|run| run.report).unwrap_or_default())
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: mlua does not use this callback.
    unsafe {
        lua.exec_raw((), |state| {
            (*ffi::lua_callbacks(state)).debugstep = Some(stepped);
            ffi::lua_singlestep(state, 1);
        })
    }
}

/// `halt()` for `breakpoint`, and `note_frames()` for the handler of errors.
pub fn functions(lua: &Lua) -> mlua::Result<[(&'static str, mlua::Function); 2]> {
    unsafe extern "C-unwind" fn halt(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau passes its running state, and a C function may raise errors.
        unsafe {
            match RUN.take() {
                Some(run) => reach(state, run, ffi::lua_stackdepth(state) - 2, true),
                None => abort(state),
            }
        }
        0
    }
    unsafe extern "C-unwind" fn note(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Luau passes its running state.
        unsafe { note_frames(state) };
        0
    }
    // SAFETY: both keep to the rules for a Lua C function.
    unsafe { Ok([("halt", lua.create_c_function(halt)?), ("note_frames", lua.create_c_function(note)?)]) }
}

/// Does nothing outside `inquire`.
pub unsafe fn note_frames(state: *mut ffi::lua_State) {
    if let Some(mut run) = RUN.take() {
        if run.report.frames.is_empty() {
            // SAFETY: the caller passes the running state.
            run.report.frames = unsafe { frames(state) };
        }
        RUN.set(Some(run));
    }
}

/// Before each instruction. While it works, `RUN` is empty, so that the prompt's own code is not followed.
unsafe extern "C-unwind" fn stepped(state: *mut ffi::lua_State, place: *mut ffi::lua_Debug) {
    let Some(mut run) = RUN.take() else { return };
    // SAFETY: Luau passes its running state and a filled `place`, and allows calls and errors here.
    unsafe {
        let (depth, line) = (ffi::lua_stackdepth(state), (*place).currentline);
        run.lines.resize(depth as usize + 1, 0);
        run.instructions += 1;
        if run.instructions > MAX_INSTRUCTIONS {
            RUN.set(Some(run));
            abort(state);
        } else if std::mem::replace(&mut run.lines[depth as usize], line) != line
            && game_frame(state, 0).is_some()
        {
            reach(state, run, depth, false);
        } else {
            RUN.set(Some(run));
        }
    }
}

unsafe fn reach(state: *mut ffi::lua_State, mut run: Box<Run>, depth: i32, is_breakpoint: bool) {
    run.count += 1;
    for (_, code) in run.inquiry.commands.iter().filter(|(count, _)| *count == run.count) {
        // SAFETY: the caller passes the running state.
        run.report.answers.push(unsafe { evaluate(state, code) });
    }
    let is_goal = is_breakpoint || matches!(run.inquiry.goal, Goal::Line { depth: most } if depth <= most);
    let halts = is_goal && run.count > run.inquiry.after && run.report.halt.is_none();
    run.report.halt = run.report.halt.or(halts.then_some((run.count, depth)));
    RUN.set(Some(run));
    if halts {
        // SAFETY: as above, and both callers may raise errors.
        unsafe { abort(state) }
    }
}

/// A call without its locals, if it is the game's own.
unsafe fn game_frame(state: *mut ffi::lua_State, level: c_int) -> Option<Frame> {
    // SAFETY: `lua_Debug` is plain data, and "sln" fills in the fields that are read.
    unsafe {
        let mut call: ffi::lua_Debug = std::mem::zeroed();
        (ffi::lua_getinfo(state, level, c"sln".as_ptr(), &mut call) != 0 && call.currentline > 0)
            .then_some(())?;
        let text = |pointer: *const std::ffi::c_char| {
            (!pointer.is_null()).then(|| CStr::from_ptr(pointer).to_string_lossy().into_owned())
        };
        let module = text(call.short_src).filter(|module| module != PRELUDE)?;
        Some(Frame { module, line: call.currentline as usize, function: text(call.name), locals: Vec::new() })
    }
}

unsafe fn frames(state: *mut ffi::lua_State) -> Vec<Frame> {
    // SAFETY: there is room made for all that is pushed, and each value is popped once it is read.
    unsafe {
        ffi::lua_rawcheckstack(state, 16);
        let with_locals = |level: c_int| {
            let mut frame = game_frame(state, level)?;
            for name in (1..).map_while(|index| {
                Some(ffi::lua_getlocal(state, level, index)).filter(|name| !name.is_null())
            }) {
                frame.locals.push((CStr::from_ptr(name).to_string_lossy().into_owned(), described(state, 1)));
                ffi::lua_pop(state, 1);
            }
            Some(frame)
        };
        (0..ffi::lua_stackdepth(state)).filter_map(with_locals).take(MAX_FRAMES).collect()
    }
}

/// The value on top of the stack, with tables opened `depth` deep. It calls no metamethod.
unsafe fn described(state: *mut ffi::lua_State, depth: usize) -> String {
    // SAFETY: each read follows a check of the type or tag, and the stack is left as it was.
    let text = unsafe {
        match ffi::lua_type(state, -1) {
            ffi::LUA_TBOOLEAN => (ffi::lua_toboolean(state, -1) != 0).to_string(),
            ffi::LUA_TNUMBER => ffi::lua_tonumber(state, -1).to_string(),
            ffi::LUA_TSTRING => format!(
                "{:?}",
                CStr::from_ptr(ffi::lua_tostring(state, -1))
                    .to_string_lossy()
                    .chars()
                    .take(MAX_CHARS)
                    .collect::<String>()
            ),
            ffi::LUA_TVECTOR => format!(
                "vector{:?}",
                <(f32, f32, f32)>::from(ffi::lua_tovector(state, -1).cast::<glam::Vec3>().read())
            ),
            ffi::LUA_TLIGHTUSERDATA => format!("entity {}", ffi::lua_tolightuserdata(state, -1).addr()),
            ffi::LUA_TUSERDATA if ffi::lua_userdatatag(state, -1) == POSITION_TAG => {
                format!(
                    "position{:.3?}",
                    <(f64, f64, f64)>::from(ffi::lua_touserdata(state, -1).cast::<DVec3>().read_unaligned())
                )
            }
            ffi::LUA_TUSERDATA if ffi::lua_userdatatag(state, -1) == ROTATION_TAG => {
                crate::api::rotation_text(ffi::lua_touserdata(state, -1).cast::<DQuat>().read_unaligned())
            }
            ffi::LUA_TTABLE if depth == 0 => "{…}".to_owned(),
            ffi::LUA_TTABLE => {
                let (mut fields, mut cursor) = (Vec::new(), 0);
                while fields.len() <= MAX_FIELDS && cursor >= 0 {
                    cursor = ffi::lua_rawiter(state, -1, cursor);
                    if cursor >= 0 {
                        let value = described(state, depth - 1);
                        ffi::lua_pop(state, 1);
                        fields.push(format!("{} = {value}", described(state, 0).trim_matches('"')));
                        ffi::lua_pop(state, 1);
                    }
                }
                fields.sort();
                fields.get_mut(MAX_FIELDS).into_iter().for_each(|last| *last = "…".to_owned());
                format!("{{ {} }}", fields.join(", "))
            }
            kind => CStr::from_ptr(ffi::lua_typename(state, kind)).to_string_lossy().into_owned(),
        }
    };
    text.chars().take(MAX_CHARS * (1 + depth)).collect()
}

/// Runs an expression or a statement, with the innermost call's locals and upvalues to read and write.
unsafe fn evaluate(state: *mut ffi::lua_State, code: &str) -> String {
    let compile = |code: &str| crate::sources::compile(&Compiler::new().set_optimization_level(0), code);
    let bytecode = match compile(&format!("return {code}")).or_else(|_| compile(code)) {
        Ok(bytecode) => bytecode,
        Err(error) => return error.cause,
    };
    // SAFETY: there is room made for all that is pushed, the call is protected, and the stack is put back.
    unsafe {
        let Some(level) = (0..ffi::lua_stackdepth(state)).find(|level| game_frame(state, *level).is_some())
        else {
            return String::new();
        };
        ffi::lua_rawcheckstack(state, 24);
        let (top, mut call): (_, ffi::lua_Debug) = (ffi::lua_gettop(state), std::mem::zeroed());
        let (function, scope) = (top + 1, top + 2);
        ffi::lua_getinfo(state, level, c"f".as_ptr(), &mut call);
        ffi::lua_createtable(state, 0, 0);
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, STATE_KEY.as_ptr());
        ffi::lua_setfield(state, scope, c"state".as_ptr());
        let mut names: Vec<(*const std::ffi::c_char, bool, c_int)> = Vec::new();
        for is_local in [false, true] {
            let get = |index| {
                if is_local {
                    ffi::lua_getlocal(state, level, index)
                } else {
                    ffi::lua_getupvalue(state, function, index)
                }
            };
            for (name, index) in
                (1..).map_while(|index| Some((get(index), index)).filter(|(name, _)| !name.is_null()))
            {
                ffi::lua_setfield(state, scope, name);
                names.retain(|(known, ..)| CStr::from_ptr(*known) != CStr::from_ptr(name));
                names.push((name, is_local, index));
            }
        }
        ffi::lua_createtable(state, 0, 1);
        ffi::lua_pushvalue(state, ffi::LUA_GLOBALSINDEX);
        ffi::lua_setfield(state, -2, c"__index".as_ptr());
        ffi::lua_setmetatable(state, scope);

        let name = std::ffi::CString::new(format!("={PROMPT}")).unwrap_or_default();
        let failed = ffi::luau_load(state, name.as_ptr(), bytecode.as_ptr().cast(), bytecode.len(), scope)
            != 0
            || ffi::lua_pcall(state, 0, 1, 0) != 0;
        let answer = described(state, 2);
        for (name, is_local, index) in names {
            ffi::lua_rawgetfield(state, scope, name);
            _ = if is_local {
                ffi::lua_setlocal(state, level, index)
            } else {
                ffi::lua_setupvalue(state, function, index)
            };
        }
        ffi::lua_settop(state, top);
        if failed {
            format!("error: {}", answer.trim_matches('"').trim_start_matches(&format!("{PROMPT}:1: ")))
        } else {
            answer
        }
    }
}
