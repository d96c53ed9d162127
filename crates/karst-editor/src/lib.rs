//! The editor, inside the running game. `docs/editor.md` is its manual.
//!
//! Every tool changes a `Draft`, which is a value. Undo, the journal, saving and the world on screen all follow from
//! comparing two of those, so a new tool gets them all without a line of its own.

mod actions;
mod bench;
mod camera;
pub mod document;
mod editor;
mod input;
mod objects;
mod panels;
mod picking;
mod shell;
mod stage;
mod tools;
mod viewport;
mod workshop;

pub use bench::bench;
pub use shell::{behind, in_front};
pub use workshop::Workshop;
