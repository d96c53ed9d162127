//! The settings that a player has chosen in the menu. Their file has the format of `karst.toml`.

use std::path::{Path, PathBuf};

use karst_core::{Error, Result};
use toml::{Table, Value};

use super::Settings;
use super::file::{FORMAT, MAX_BYTES};
use crate::output::write_file;

#[derive(Default)]
pub struct Chosen {
    /// Without one they last only as long as the run.
    path: Option<PathBuf>,
    /// Since the file was last written.
    changes: Vec<(&'static str, Value)>,
}

fn text_of(path: &Path) -> Result<String> {
    if path.exists() { karst_assets::read_text_file(path, MAX_BYTES) } else { Ok(String::new()) }
}

impl Chosen {
    pub fn kept_in(path: Option<PathBuf>) -> Self {
        Self { path, changes: Vec::new() }
    }

    /// A file that is refused is moved aside, so that the player can choose again.
    pub fn applied_to(&self, settings: Settings) -> Result<Settings> {
        let Some(path) = &self.path else { return Ok(settings) };
        text_of(path).and_then(|text| settings.with(&text)).map_err(|error| {
            let aside = path.with_added_extension("refused");
            let remedy = match std::fs::rename(path, &aside) {
                Ok(()) => format!("the game's own settings are used, and this is now {}", aside.display()),
                Err(_) => "the game's own settings are used until it is corrected or deleted".to_owned(),
            };
            error.in_file(path.display()).remedy(remedy)
        })
    }

    pub fn set(&mut self, settings: &mut Settings, key: &'static str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        settings.set(key, &value)?;
        self.changes.retain(|own| own.0 != key);
        self.changes.push((key, value));
        Ok(())
    }

    /// All else in the file stays.
    pub fn write(&mut self) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| !self.changes.is_empty()) else { return Ok(()) };
        let faulty = || {
            Error::new("it is not a file of settings")
                .in_file(path.display())
                .remedy("correct it, or delete it")
        };
        let mut all: Table = text_of(path)?.parse().map_err(|_| faulty())?;
        all.insert("format".to_owned(), FORMAT.into());
        for (key, value) in self.changes.drain(..) {
            let (section, name) = key.split_once('.').ok_or_else(faulty)?;
            let section =
                all.entry(section).or_insert(Table::new().into()).as_table_mut().ok_or_else(faulty)?;
            section.insert(name.to_owned(), value);
        }
        write_file(path, all.to_string().as_bytes())
    }
}
