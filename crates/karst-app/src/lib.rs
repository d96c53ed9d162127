//! The window, the devices, the overlays and the headless runner.

mod bench;
mod controls;
pub mod curve_graph;
mod engine_shaders;
mod headless;
mod log;
mod memory;
mod network_graph;
mod picture;
pub mod places;
mod play;
mod run;
mod show;
mod sound;
mod terrain_panel;
mod ui;
mod visit;
mod window;

pub use bench::{
    BenchOptions, bench_brush, bench_flight, bench_game, bench_scene, bench_show, bench_sprites, bench_tiles,
    scene_settings,
};
pub use log::{Line, report_error, start_log, take_lines};
pub use memory::{start_watching, stop_watching};
pub use network_graph::NetworkGraph;
pub use picture::{png_bytes, write_picture};
pub use play::{Network, Play, PlayOptions, TestOptions, test};
pub use run::{RunOptions, Subject, relay, run};
pub use show::{Device, Event, Moment, MouseUse, Show};
pub use ui::{Overlays, deliver};
