//! From a subject and its options to a running game.

use std::path::{Path, PathBuf};

use clap::Parser;
use karst_app::{RunOptions, Subject};
use karst_assets::{Files, PACK_FILE};
use karst_core::{Error, Result};
use karst_game::Settings;
use karst_game::settings::Chosen;

use crate::crash::CrashFolder;
use crate::options::{RunArguments, SetArguments};

/// An export looks for this in the program that it copies.
pub const PLAYER_MARK: &str = concat!("<plays the packs of Karst ", env!("CARGO_PKG_VERSION"), ">");

#[derive(Parser)]
#[command(version, about = "Plays the game", long_about = None)]
struct PlayerArguments {
    #[command(flatten)]
    run: RunArguments,
}

pub fn own_pack() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.with_file_name(PACK_FILE)).filter(|own| own.exists())
}

/// The exported game beside this program, or else the one in `folder`.
pub fn play(folder: &Path) -> Result<()> {
    std::hint::black_box(PLAYER_MARK);
    let arguments = PlayerArguments::parse().run;
    let Some(pack) = own_pack() else {
        let absent = |_| {
            Error::new(format!("there is no `{PACK_FILE}` beside this program"))
                .remedy("unpack all of the game's archive, and start it from there")
        };
        let game = crate::subject::game(folder)
            .map_err(|error| if folder == Path::new(".") { absent(()) } else { error })?;
        return karst_app::run(
            &game,
            &settle(&game, chosen_settings(&game, &arguments)?, &arguments.set)?,
            &arguments.into(),
        );
    };
    let (files, name) = Files::packed(&pack)?;
    let game = Subject { name, files, model: None };
    let mut settings = chosen_settings(&game, &arguments)?;
    let crash = CrashFolder::make(&game.name);
    settings.log.copy = crash.as_ref().map(|own| own.0.join(crate::crash::LOG));
    let outcome = settle(&game, settings, &arguments.set).and_then(|settings| {
        let crash_folder = crash.as_ref().map(|own| own.0.clone());
        karst_app::run(&game, &settings, &RunOptions { crash_folder, ..arguments.into() })
    });
    match (outcome, crash) {
        (Err(error), Some(crash)) if !crash.has_replay() => {
            crash.keep_as_failed_start();
            Err(error)
        }
        (Err(error), Some(crash)) => {
            Err(Error::new(format!("{error}\n{}", CrashFolder::advice(&crash.0.display().to_string()))))
        }
        (outcome, crash) => outcome.map(|()| crash.into_iter().for_each(CrashFolder::remove)),
    }
}

pub fn own_settings(subject: &Subject) -> Result<Settings> {
    if subject.model.is_none() { Settings::of_game(&subject.files) } else { Ok(Settings::default()) }
}

/// In a window, with what the player has chosen in the menu.
pub fn chosen_settings(subject: &Subject, arguments: &RunArguments) -> Result<Settings> {
    let file =
        karst_app::places::settings(&subject.name).filter(|_| !arguments.headless && subject.model.is_none());
    let own = own_settings(subject)?;
    Ok(Chosen::kept_in(file).applied_to(own.clone()).unwrap_or_else(|error| {
        eprintln!("warning: {error}");
        own
    }))
}

/// Applies `--set`, and starts the logs that the settings then describe.
pub fn settle(subject: &Subject, mut settings: Settings, arguments: &SetArguments) -> Result<Settings> {
    arguments.set.iter().try_for_each(|(key, value)| settings.override_with(key, value))?;
    karst_app::start_log(&settings.log, &subject.name)?;
    settings.memory.log = arguments.memory_log.clone().or(settings.memory.log);
    karst_app::start_watching(&settings, &subject.name, arguments.trace.as_deref())?;
    Ok(settings)
}
