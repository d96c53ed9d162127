//! The `karst` command.

mod arguments;
mod info;
mod subject;

use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use arguments::{Arguments, Bench, Command, RunArguments, SetArguments};
use clap::Parser;
use karst_app::{FlyOptions, Subject};
use karst_core::{Error, Result};
use karst_game::Settings;

fn main() -> ExitCode {
    let started = Instant::now();
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => run(&subject::valley(), arguments.run),
        Some(Command::Run { path, options }) => subject::at(&path).and_then(|subject| run(&subject, options)),
        Some(Command::Info { file, json }) => info::describe(&file, json).and_then(|text| print(&text)),
        Some(Command::Api { definitions: true }) => print(&karst_script::definitions()),
        Some(Command::Api { definitions: false }) => print(&karst_script::reference()),
        Some(Command::Bench(Bench::Fly { km, frames, size, screenshot, set })) => {
            let (valley, options) = (subject::valley(), FlyOptions { km, frames, size, screenshot });
            let figures = settle(&valley, &set)
                .and_then(|settings| karst_app::fly(&valley, &settings, &options, started));
            figures.and_then(|figures| print(&format!("{figures}\n")))
        }
    };
    outcome.inspect_err(karst_app::report_error).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(subject: &Subject, arguments: RunArguments) -> Result<()> {
    karst_app::run(subject, &settle(subject, &arguments.set)?, &arguments.into())
}

/// Works out the settings, and starts the log that they describe.
fn settle(subject: &Subject, arguments: &SetArguments) -> Result<Settings> {
    let mut settings =
        if subject.model.is_none() { Settings::of_game(&subject.files)? } else { Settings::default() };
    arguments.set.iter().try_for_each(|(key, value)| settings.override_with(key, value))?;
    karst_app::start_log(&settings.log, &subject.name)?;
    Ok(settings)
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
