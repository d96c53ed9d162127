//! The Luau API. Each call is declared once, in `api/`; its binding, its Luau type and its entry in
//! the manual all come from that declaration.

mod api;
mod compound;
mod convert;
mod data;
mod debugger;
mod declare;
mod heap;
mod host;
pub mod library;
mod lints;
mod loops;
mod native;
pub mod network;
mod plain;
mod portable_math;
mod profiler;
mod raw;
mod reference;
mod script;
mod sources;
mod vm;
mod watchdog;
pub mod widgets;

pub use api::{Edit, Editing};
pub use data::{Datum, ScriptData, TableData};
pub use debugger::{Frame, Goal, Inquiry, Report, inquire};
pub use host::{ALL_PRINTS, Host, Request, SaveInfo, Sent, TestStep};
pub use lints::{module_writes, named_files, stray_jumps};
pub use loops::order_loops;
pub use profiler::Profiler;
pub use reference::{definitions, reference};
pub use script::{Hook, Mode, Script};
pub use sources::Sources;

/// The target of the log's events for what scripts print, which only the editor's console shows.
pub const PRINTED: &str = "karst::printed";
