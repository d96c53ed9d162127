//! Karst, for a game that has script calls of its own in Rust. `docs/rust.md` is the guide.

#![warn(missing_docs)]

mod crash;
#[cfg(windows)]
mod desktop;
mod launch;
mod options;
mod subject;
#[cfg(feature = "tools")]
mod tools;

use std::path::Path;
use std::process::ExitCode;

use karst_core::Result;
/// As a program's `#[global_allocator]`, it lets budgets, F3 and the memory log see Rust's memory.
pub use karst_mem::Allocator;
pub use karst_script::library::{Argument, Buffer, Function, Library, Position, Returned, Vector};

/// The engine, before it starts. A program starts it once, from its main thread.
#[derive(Default)]
pub struct Engine {
    libraries: Vec<Library>,
}

impl Engine {
    /// With Karst's own script API.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a library to every script.
    #[must_use]
    pub fn with(mut self, library: Library) -> Self {
        self.libraries.push(library);
        self
    }

    /// Plays the pack that `karst export` has put beside this program, or else the game in `folder`. The program's
    /// arguments are the options of `karst run`.
    pub fn play(self, folder: impl AsRef<Path>) -> ExitCode {
        self.start(|| launch::play(folder.as_ref()))
    }

    /// Makes this program the whole `karst` command. With a pack beside it, it plays that instead.
    #[cfg(feature = "tools")]
    pub fn command_line(self) -> ExitCode {
        let is_exported = launch::own_pack().is_some() && !self.libraries.is_empty();
        if is_exported { self.play(".") } else { self.start(tools::run) }
    }

    fn start(self, work: impl FnOnce() -> Result<()>) -> ExitCode {
        #[cfg(windows)]
        desktop::attach_console();
        let outcome = karst_script::library::add(self.libraries).and_then(|()| work());
        karst_app::stop_watching();
        let Err(error) = outcome else { return ExitCode::SUCCESS };
        karst_app::report_error(&error);
        #[cfg(windows)]
        desktop::tell(&error.to_string());
        ExitCode::FAILURE
    }
}
