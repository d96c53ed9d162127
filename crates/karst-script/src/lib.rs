//! The Luau API. Each call is declared once, in `api/`; its binding, its Luau type and its entry in
//! the manual all come from that declaration.

mod api;
mod convert;
mod data;
mod declare;
mod host;
mod loops;
mod portable_math;
mod raw;
mod reference;
mod script;
mod sources;
mod vm;
mod watchdog;

pub use data::{Datum, ScriptData, TableData};
pub use host::Host;
pub use reference::{definitions, reference};
pub use script::{Hook, Script};
pub use sources::Sources;
