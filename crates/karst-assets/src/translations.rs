//! A game's table of translations, as a spreadsheet saves it.

use std::collections::BTreeSet;

use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use crate::text::excerpt;
use crate::{Files, limits};

pub const TRANSLATIONS_FILE: &str = "translations.csv";

#[derive(Default)]
pub struct Translations {
    /// The game's own is the first.
    pub languages: Vec<String>,
    /// By the game's own text: its line, and a cell for each language.
    rows: FxHashMap<String, (usize, Vec<String>)>,
}

/// The `{names}` in a text.
fn blanks(text: &str) -> BTreeSet<&str> {
    let names = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    names
        .filter(|name| !name.is_empty() && name.chars().all(|own| own.is_ascii_alphanumeric() || own == '_'))
        .collect()
}

impl Translations {
    /// It is empty if the game has no table.
    pub fn load(files: &Files) -> Result<Self> {
        if !files.exists(TRANSLATIONS_FILE) {
            return Ok(Self::default());
        }
        let text = files.read_text(TRANSLATIONS_FILE, limits::TRANSLATIONS_BYTES)?;
        Self::parse(&text).map_err(|error| error.in_file(files.display(TRANSLATIONS_FILE)))
    }

    fn parse(text: &str) -> Result<Self> {
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let line =
                text.lines().position(|own| own.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
            return Err(Error::new("this is not UTF-8")
                .at_line(line)
                .remedy("save the table as \"CSV UTF-8\""));
        }
        // Excel may be told of the separator by a first line.
        let skipped = usize::from(text.starts_with("sep="));
        let text = if skipped > 0 { text.split_once('\n').map_or("", |own| own.1) } else { text };
        let heading = text.lines().find(|own| !own.trim().is_empty()).unwrap_or_default();
        let delimiter = heading.bytes().find(|own| b",;\t".contains(own)).unwrap_or(b',');
        let is_spaced = heading.as_bytes().windows(2).any(|own| own == [delimiter, b' ']);
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut table = Self::default();
        let quotes_in = |bytes: &[u8]| memchr::memchr_iter(b'"', bytes).count();
        let (mut quotes_left, mut counted) = (quotes_in(text.as_bytes()), 0);
        for record in reader.records() {
            let record =
                record.map_err(|error| Error::new(error.to_string()).remedy("save the table again"))?;
            let (line, start) = record
                .position()
                .map_or((1, counted), |own| (own.line() as usize + skipped, own.byte() as usize));
            quotes_left -= quotes_in(&text.as_bytes()[counted..start]);
            counted = start;
            if record.iter().any(|own| own.contains('\n')) && quotes_left % 2 == 1 {
                return Err(Error::new("a quote is not closed")
                    .at_line(line)
                    .remedy("close it, and write one within a text twice"));
            }
            let mut cells: Vec<String> =
                record.iter().map(|own| if is_spaced { own.trim_start() } else { own }.to_owned()).collect();
            cells.truncate(cells.iter().rposition(|own| !own.trim().is_empty()).map_or(0, |last| last + 1));
            table.add(line, cells).map_err(|error| error.at_line(line))?;
        }
        Ok(table)
    }

    fn add(&mut self, line: usize, cells: Vec<String>) -> Result<()> {
        if self.languages.is_empty() {
            self.languages = cells.iter().map(|own| own.trim().to_owned()).collect();
            let is_sound = self.languages.iter().filter(|own| !own.is_empty()).collect::<BTreeSet<_>>().len()
                == cells.len();
            return is_sound.then_some(()).ok_or_else(|| {
                Error::new("a column has no name, or another's").remedy("begin with a row like `en,fr,de`")
            });
        } else if cells.len() > self.languages.len() {
            return Err(Error::new("this row has more cells than there are languages").remedy(
                "name the languages in the first row, and put quotes round a text that has a comma",
            ));
        }
        let Some(own) = cells.first().filter(|own| !own.is_empty()).cloned() else { return Ok(()) };
        match self.rows.insert(own.clone(), (line, cells)) {
            Some((first, before)) if before != self.rows[&own].1 => {
                Err(Error::new(format!("\"{}\" is translated otherwise on line {first}", excerpt(&own)))
                    .remedy("keep one of the two rows"))
            }
            _ => Ok(()),
        }
    }

    pub fn get<'a>(&'a self, text: &'a str, language: &str) -> &'a str {
        let column = self.languages.iter().position(|own| own == language);
        let cell = self.rows.get(text).zip(column).and_then(|((_, cells), column)| cells.get(column));
        cell.filter(|own| !own.trim().is_empty()).map_or(text, String::as_str)
    }

    /// Translations that would lose a value, or show a blank.
    pub fn faults(&self) -> Vec<Error> {
        let mut rows: Vec<_> = self.rows.values().collect();
        rows.sort_unstable();
        let cells = rows.into_iter().flat_map(|(line, cells)| {
            cells.iter().zip(&self.languages).map(move |(own, language)| (*line, &cells[0], own, language))
        });
        let fault = |(line, original, _, language): (usize, &String, &String, &String)| {
            let names: Vec<String> = blanks(original).iter().map(|own| format!("{{{own}}}")).collect();
            let remedy = if names.is_empty() {
                "take its braces out".to_owned()
            } else {
                format!("give it just {}", names.join(", "))
            };
            Error::new(format!("the `{language}` text has other values than the original"))
                .at_line(line)
                .remedy(remedy)
        };
        cells
            .filter(|(_, original, own, _)| !own.trim().is_empty() && blanks(own) != blanks(original))
            .map(fault)
            .collect()
    }
}
