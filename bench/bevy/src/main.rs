//! Runs one benchmark workload on Bevy, off-screen, and prints one line of JSON.

mod flat;
mod measure;
mod options;
mod scene;

use std::{process::ExitCode, time::Instant};

use bevy::{
    asset::UnapprovedPathMode,
    log::{Level, LogPlugin},
    prelude::*,
    render::RenderPlugin,
    window::ExitCondition,
};

use options::{Options, Workload};

fn main() -> ExitCode {
    let start = Instant::now();
    let result = Options::parse(std::env::args().skip(1)).and_then(|options| run(start, options));
    if let Err(error) = result {
        eprintln!("bevy-peer: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(start: Instant, options: Options) -> Result<(), String> {
    let plugins = DefaultPlugins
        .set(LogPlugin { level: Level::WARN, ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() })
        .set(ImagePlugin::default_nearest())
        .add_before::<RenderPlugin>(measure::BeforeDriver);

    let mut app = App::new();
    app.insert_resource(options.clone());
    match options.workload {
        Workload::Scene(_) => app.add_plugins((plugins, scene::plugin)),
        Workload::Sprites(_) => app.add_plugins((flat::without_3d(plugins), flat::sprites)),
        Workload::Tiles => app.add_plugins((flat::without_3d(plugins), flat::tiles)),
    };
    measure::run(app, start, &options)
}
