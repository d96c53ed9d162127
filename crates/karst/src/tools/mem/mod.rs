//! `karst mem report`.

mod lines;
mod page;
mod symbols;
mod text;
mod views;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use karst_core::{Error, Result};
use karst_game::output::{check_writable, write_file};
use karst_mem::log::{Ending, Reader};
use serde_json::{Value, json};
use views::{Point, View};

#[derive(Subcommand)]
pub enum Command {
    /// Lists the memory that was live, by file and line, largest first
    Report(Report),
}

#[derive(Args)]
pub struct Report {
    /// From `--memory-log`
    log: PathBuf,
    /// When: `exit`, `peak`, or after so many ticks [default: exit]
    #[arg(long, value_name = "WHEN", value_parser = point, group = "view")]
    at: Option<Point>,
    /// What grew between two ticks, as `600..1200`; either may be left out
    #[arg(long, value_name = "A..B", value_parser = stretch, group = "view")]
    growth: Option<[Point; 2]>,
    /// What allocates most often, for each frame between two ticks [default: all after the first tick]
    #[arg(long, value_name = "A..B", value_parser = stretch, group = "view", num_args = 0..=1, default_missing_value = "..")]
    churn: Option<[Point; 2]>,
    /// What was never freed, or was still growing at the end
    #[arg(long, group = "view")]
    leaks: bool,
    /// Prints the settings that fit the run, for karst.toml
    #[arg(long, group = "view", conflicts_with_all = ["json", "html"])]
    suggest: bool,
    /// Prints a list of `{file, line, bytes, count}`
    #[arg(long)]
    json: bool,
    /// Writes a page with a timeline and a flame graph
    #[arg(long, value_name = "F")]
    html: Option<PathBuf>,
    /// How many lines to list [default: 30, or all as JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// The program that wrote the log, if that is not this one
    #[arg(long, value_name = "F")]
    program: Option<PathBuf>,
}

fn point(text: &str) -> Result<Point, &'static str> {
    match text {
        "exit" => Ok(Point::Exit),
        "peak" => Ok(Point::Peak),
        _ => text.parse().map(Point::Tick).map_err(|_| "use `exit`, `peak` or a number of ticks"),
    }
}

fn stretch(text: &str) -> Result<[Point; 2], &'static str> {
    const FORM: &str = "write two ticks, the earlier first, like `600..1200`";
    let (from, to) = text.split_once("..").ok_or(FORM)?;
    let tick = |text: &str| (!text.is_empty()).then(|| text.parse::<u64>().map_err(|_| FORM)).transpose();
    match (tick(from)?, tick(to)?) {
        (Some(from), Some(to)) if from >= to => Err(FORM),
        (from, to) => Ok([from.map_or(Point::Earliest, Point::Tick), to.map_or(Point::Exit, Point::Tick)]),
    }
}

pub fn run(Command::Report(report): Command) -> Result<String> {
    report.html.iter().try_for_each(|path| check_writable(path))?;
    if let Some(page) = report.html.as_ref().filter(|own| Reader::is_log(own)) {
        return Err(Error::new("the page would replace a memory log")
            .in_file(page.display())
            .remedy("name an `.html` file"));
    }
    report.write().map_err(|error| error.in_file(report.log.display()))
}

impl Report {
    fn open(&self) -> Result<Reader> {
        if self.log.metadata().is_ok_and(|own| !own.is_file()) {
            return Err(Error::new("this is not a file")
                .remedy("save the log as one, since a report reads it more than once"));
        }
        Reader::open(&self.log).map_err(|(cause, remedy)| Error::new(cause).remedy(remedy))
    }

    fn view(&self) -> View {
        let leaks = self.leaks.then_some(View::Leaks);
        self.growth
            .map(View::Growth)
            .or(self.churn.map(View::Churn))
            .or(leaks)
            .unwrap_or(View::At(self.at.unwrap_or(Point::Exit)))
    }

    fn write(&self) -> Result<String> {
        let header = self.open()?.header;
        let symbols = symbols::Symbols::of(&header, self.program.as_deref())?;
        let found = self.view().find(|| self.open())?;
        let fault = match found.ending {
            Ending::Whole => None,
            Ending::CutOff => Some("is cut off, as by a crash or a full disk"),
            Ending::Damaged => Some("is damaged"),
        };
        let fault = fault.map(|own| {
            format!(
                "the log {own}, so it was read to its last whole record, after {} ticks",
                found.ledger.now.ticks
            )
        });
        fault.iter().for_each(|own| eprintln!("warning: {}: {own}", self.log.display()));
        if self.suggest {
            return Ok(text::suggestion(&found.ledger));
        }
        let mut places = lines::Places::new(symbols, &found.ledger.sites);
        let lines = places.lines(&found);
        if let Some(path) = &self.html {
            write_file(path, page::page(&header, &found, &mut places, fault).as_bytes())?;
        }
        if !self.json {
            return Ok(text::report(&header, &found, &lines, self.top.unwrap_or(30)));
        }
        let entries: Value = lines.iter().take(self.top.unwrap_or(usize::MAX)).map(|own| json!({
            "file": own.place.file, "line": own.place.line, "bytes": number(own.bytes), "count": number(own.count),
            "kind": own.place.kind_name(), "function": own.place.function, "through": own.place.through,
        })).collect();
        Ok(format!("{entries:#}\n"))
    }
}

/// Only a mean has a fraction.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!((value * 1e4).round() / 1e4) }
}
