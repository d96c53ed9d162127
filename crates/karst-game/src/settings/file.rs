//! Reads `karst.toml`, keeping the line of each key.

use karst_assets::Files;
use karst_core::{Error, Result};
use toml::Value;
use toml::de::{DeTable, DeValue};

use super::{PLAYER_S_OWN, QUALITY, SETTINGS_FILE, Settings};

pub(super) const FORMAT: i64 = 1;
pub(super) const MAX_BYTES: u64 = 1 << 20;

impl Settings {
    /// The game's own settings, or the defaults if it has none.
    pub fn of_game(files: &Files) -> Result<Self> {
        if !files.exists(SETTINGS_FILE) {
            return Ok(Self::default());
        }
        Self::parse(&files.read_text(SETTINGS_FILE, MAX_BYTES)?)
            .map_err(|error| error.in_file(files.display(SETTINGS_FILE)))
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::default().with(text)
    }

    pub(super) fn with(self, text: &str) -> Result<Self> {
        let line_at = |offset: usize| text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        let syntax_error = |error: toml::de::Error| Error {
            line: error.span().map(|span| line_at(span.start)),
            ..Error::new(error.message()).remedy("write each setting as `key = value`, with text in quotes")
        };
        let mut places = Vec::new();
        find_keys(DeTable::parse(text).map_err(syntax_error)?.get_ref(), &mut Vec::new(), &mut places);
        // The format goes first, since a newer file's other keys would only mislead.
        places.sort_by_key(|(path, offset)| (path != &["format"], path.join(".") != QUALITY, *offset));
        let values = Value::Table(text.parse().map_err(syntax_error)?);

        let mut settings = self;
        for (path, offset) in places {
            // `toml` reads a table that has its own private key for dates as a date, which has no such key.
            let value = path.iter().fold(&values, |table, name| table.get(name).unwrap_or(table));
            let outcome = match path.join(".").as_str() {
                "format" => check_format(value),
                key if PLAYER_S_OWN.contains(&key) => {
                    Err(Error::new(format!("only the player may choose `{key}`"))
                        .remedy(format!("remove it here, and run with `--set {key}=PATH`")))
                }
                key => settings.set(key, value),
            };
            outcome.map_err(|error| error.at_line(line_at(offset)))?;
        }
        Ok(settings)
    }
}

/// The path to each value that is not a table, and where its key is in the text.
fn find_keys(table: &DeTable, path: &mut Vec<String>, places: &mut Vec<(Vec<String>, usize)>) {
    for (key, value) in table {
        path.push(key.get_ref().to_string());
        match value.get_ref() {
            DeValue::Table(inner) => find_keys(inner, path, places),
            _ => places.push((path.clone(), key.span().start)),
        }
        path.pop();
    }
}

fn check_format(value: &Value) -> Result<()> {
    match value.as_integer() {
        Some(FORMAT) => Ok(()),
        Some(newer) if newer > FORMAT => {
            Err(Error::new(format!("the file has format {newer}, and this Karst reads {FORMAT}"))
                .remedy("use a newer Karst"))
        }
        _ => Err(Error::new(format!("`format` is {value}")).remedy(format!("write `format = {FORMAT}`"))),
    }
}
