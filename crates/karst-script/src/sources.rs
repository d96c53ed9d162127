//! Finds, reads and compiles a game's script files.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::SystemTime;

use karst_assets::{Files, MAX_SCRIPT_BYTES};
use karst_core::{Error, Result};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua};

use crate::convert::vm_error;
use crate::loops::order_loops;

/// The script files that have been read, and when each was last written.
#[derive(Clone, Default)]
pub struct Sources(Rc<RefCell<BTreeMap<String, Option<SystemTime>>>>);

impl Sources {
    /// Whether any was written since it was read, or since this was last asked.
    pub fn take_changed(&self, files: &Files) -> bool {
        let mut sources = self.0.borrow_mut();
        let changed =
            sources.iter_mut().map(|(path, seen)| std::mem::replace(seen, files.modified(path)) != *seen);
        changed.fold(false, |any, changed| any | changed)
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        self.0.borrow().contains_key(path)
    }

    /// Only ever from source: bytecode could do anything.
    pub(crate) fn compile(
        &self,
        lua: &Lua,
        compiler: &Compiler,
        files: &Files,
        path: &str,
    ) -> Result<Function> {
        self.0.borrow_mut().insert(path.to_owned(), files.modified(path));
        let source = files.read_text(path, MAX_SCRIPT_BYTES)?;
        let syntax_error = |error| match error {
            mlua::Error::SyntaxError { message, .. } => {
                let (line, cause) = message.split_once(": ").unwrap_or(("", &message));
                Error {
                    line: line.parse().ok(),
                    ..Error::new(format!("syntax error: {cause}")).in_file(path)
                }
            }
            other => vm_error(other),
        };
        // The text as written goes first, so that a mistake is reported in the author's own words.
        Compiler::new().set_optimization_level(0).compile(&source).map_err(syntax_error)?;
        let bytecode = compiler.compile(order_loops(&source)).map_err(syntax_error)?;
        lua.load(bytecode)
            .set_mode(ChunkMode::Binary)
            .set_name(format!("={path}"))
            .into_function()
            .map_err(vm_error)
    }
}
