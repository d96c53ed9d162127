//! A running game: its step, its snapshot, its settings and its input files. The window, the
//! headless runner and the tests all drive this.

mod game;
mod json;
mod recording;
pub mod settings;

pub use game::{Game, Inputs};
pub use karst_script::Sources;
pub use recording::{Header, Playback, Recorder};
pub use settings::Settings;

pub const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");
