//! The commands that make games.

mod arguments;
mod bake;
mod check;
mod examples;
mod export;
mod guide;
mod info;
mod mem;
mod opening;
mod samples;
mod subject;
mod world;

use std::io::Write;
use std::time::Instant;

use arguments::{Arguments, Bench, Command};
use clap::FromArgMatches;
use karst_app::{Subject, TestOptions};
use karst_core::{Error, Result};
use karst_game::Settings;

use crate::launch::{chosen_settings, own_settings, settle};
use crate::options::RunArguments;

pub fn run() -> Result<()> {
    let started = Instant::now();
    let arguments =
        Arguments::from_arg_matches(&examples::command().get_matches()).unwrap_or_else(|error| error.exit());
    match arguments.command {
        None => play(&subject::valley(), arguments.run),
        Some(Command::Run { path, options }) => {
            subject::at(&path).and_then(|subject| play(&subject, options))
        }
        Some(Command::Edit { path, options }) => subject::game(&path).and_then(|game| {
            let settings = settle(&game, own_settings(&game)?, &options.set)?;
            karst_app::run(
                &game,
                &settings,
                &karst_app::RunOptions { host: Some(karst_editor::in_front), ..options.into() },
            )
        }),
        Some(Command::Serve(options)) => subject::game(&options.path).and_then(|game| {
            karst_app::run(&game, &settle(&game, own_settings(&game)?, &options.set)?, &options.into())
        }),
        Some(Command::Relay { listen }) => {
            karst_app::start_log(&Settings::default().log, "relay").and_then(|()| karst_app::relay(&listen))
        }
        Some(Command::New { folder, template }) => {
            samples::copy(&template, &folder).and_then(|text| print(&text))
        }
        Some(Command::Test { path, filter, verify_state, update, set }) => {
            subject::game(&path).and_then(|game| {
                let options =
                    TestOptions { filter, verifies_state: verify_state, updates_screenshots: update };
                karst_app::test(&game, &settle(&game, own_settings(&game)?, &set)?, &options)
            })
        }
        Some(Command::Check(place)) => {
            subject::at(&place).and_then(|subject| check::check(&subject)).and_then(|text| print(&text))
        }
        Some(Command::Export(arguments)) => export::run(&arguments).and_then(|text| print(&text)),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut examples::command(), "karst", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
        Some(Command::Bake(arguments)) => bake::run(*arguments).and_then(|text| print(&text)),
        Some(Command::World(command)) => world::run(command).and_then(|text| print(&text)),
        Some(Command::Mem(command)) => mem::run(command).and_then(|text| print(&text)),
        Some(Command::Guide { file, tiles, tile_px }) => {
            guide::write(&file, tiles == "47", tile_px).and_then(|text| print(&text))
        }
        Some(Command::Info { file, json }) => info::describe(&file, json).and_then(|text| print(&text)),
        Some(Command::Api { definitions: true }) => print(&karst_script::definitions()),
        Some(Command::Api { definitions: false }) => print(&karst_script::reference()),
        Some(Command::Bench(bench)) => {
            measure(bench, started).and_then(|figures| print(&format!("{figures}\n")))
        }
    }
}

fn play(subject: &Subject, arguments: RunArguments) -> Result<()> {
    let settings = settle(subject, chosen_settings(subject, &arguments)?, &arguments.set)?;
    karst_app::run(
        subject,
        &settings,
        &karst_app::RunOptions { host: Some(karst_editor::behind), ..arguments.into() },
    )
}

fn measure(bench: Bench, started: Instant) -> Result<serde_json::Value> {
    let plain = |set| settle(&subject::valley(), Settings::default(), set);
    match bench {
        Bench::Game { path, input, options } => {
            let game = subject::game(&path)?;
            let settings = settle(&game, own_settings(&game)?, &options.set)?;
            karst_app::bench_game(&game, &settings, input.as_deref(), &options.options(started))
        }
        Bench::Fly { game, km, options } => {
            let game = game.map_or_else(|| Ok(subject::valley()), |path| subject::game(&path))?;
            let settings = settle(&game, own_settings(&game)?, &options.set)?;
            karst_app::bench_flight(&game, &settings, km, &options.options(started))
        }
        Bench::Brush { radius_m, options } => {
            let valley = subject::valley();
            let settings = settle(&valley, own_settings(&valley)?, &options.set)?;
            karst_app::bench_brush(&valley, &settings, radius_m.into(), &options.options(started))
        }
        Bench::Sprites { count, options } => {
            karst_app::bench_sprites(count, &plain(&options.set)?, &options.options(started))
        }
        Bench::Tiles(options) => karst_app::bench_tiles(&plain(&options.set)?, &options.options(started)),
        Bench::Editor { objects, options } => {
            let settings = plain(&options.set)?;
            karst_editor::bench(objects, &settings, &options.options(started))
        }
        Bench::Scene { file, turn, spin, options } => {
            let scene = subject::model(&file)?;
            let settings = settle(&scene, karst_app::scene_settings(), &options.set)?;
            karst_app::bench_scene(&scene, &settings, turn, spin, &options.options(started))
        }
    }
}

fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        // A reader that has had enough, such as `head`, is no failure.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

/// One of the programs that are installed with `karst`: beside this one, or else on the `PATH`.
fn companion(name: &str) -> std::path::PathBuf {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let beside = std::env::current_exe().unwrap_or_default().with_file_name(&name);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let listed =
        std::env::split_paths(&folders).filter(|own| own.is_absolute()).map(|folder| folder.join(&name));
    [beside.clone()].into_iter().chain(listed).find(|own| own.is_file()).unwrap_or(beside)
}
