//! Finds, reads and compiles a game's script files.

use std::cell::RefCell;
use std::rc::Rc;

use karst_assets::{Files, MAX_SCRIPT_BYTES, Stamps};
use karst_core::{Error, Result};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua};
use rustc_hash::FxHashMap;

use crate::Mode;
use crate::convert::vm_error;
use crate::loops::order_loops;

type Compiled = FxHashMap<(String, Mode), (String, Rc<[u8]>)>;

/// The script files that have been read. A reload compiles only those whose text has changed.
#[derive(Clone, Default)]
pub struct Sources {
    pub stamps: Stamps,
    compiled: Rc<RefCell<Compiled>>,
}

impl Sources {
    /// Only ever from source: bytecode could do anything.
    pub(crate) fn compile(
        &self,
        lua: &Lua,
        (compiler, mode): (&Compiler, Mode),
        files: &Files,
        path: &str,
    ) -> Result<Function> {
        let (source, key) =
            (files.noting(&self.stamps).read_text(path, MAX_SCRIPT_BYTES)?, (path.to_owned(), mode));
        let mut compiled = self.compiled.borrow_mut();
        if compiled.get(&key).is_none_or(|(known, _)| *known != source) {
            let bytecode = compile(compiler, &source).map_err(|error| error.in_file(path))?;
            compiled.insert(key.clone(), (source, bytecode.into()));
        }
        lua.load(&*compiled[&key].1)
            .set_mode(ChunkMode::Binary)
            .set_name(format!("={path}"))
            .into_function()
            .map_err(vm_error)
    }
}

pub(crate) fn compile(compiler: &Compiler, source: &str) -> Result<Vec<u8>> {
    let syntax_error = |error| match error {
        mlua::Error::SyntaxError { message, .. } => {
            let (line, cause) = message.split_once(": ").unwrap_or(("", &message));
            Error { line: line.parse().ok(), ..Error::new(format!("syntax error: {cause}")) }
        }
        other => vm_error(other),
    };
    // The text as written goes first, so that a mistake is reported in the author's own words.
    Compiler::new().set_optimization_level(0).compile(source).map_err(syntax_error)?;
    compiler.compile(order_loops(source)).map_err(syntax_error)
}
