//! A running game: its step, its snapshots and saves, its settings, its input files and its UI.
//! The window, the headless runner and the tests all drive this.

mod crash_replay;
mod game;
mod growth;
mod history;
pub mod joint_save;
mod json;
pub mod output;
mod recording;
mod saves;
mod session;
pub mod settings;
pub mod ui;
mod verify;

pub use crash_replay::CrashReplay;
pub use game::{Game, Inputs, Keyframe, copy_inputs};
pub use karst_script::{Edit, Editing, Frame, PRINTED, Profiler, Script, Sent, TestStep};
pub use karst_sim::{PlayerId, check_recipe, read_recipe};
pub use recording::{Header, MAX_INPUT_BYTES, MAX_PLAYER, Playback, Recorder, send};
pub use saves::SavePlace;
pub use session::{CHECKPOINT, Checkpoint, Fault, Resume, Roster, Session, SessionOptions};
pub use settings::Settings;

pub const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");
