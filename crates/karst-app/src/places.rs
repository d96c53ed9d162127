//! Where a player's own files go, in the folders that each system has for them.

use std::path::PathBuf;

pub fn saves(game: &str) -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("karst").join("saves").join(game))
}

/// Those that are chosen in the menu.
pub fn settings(game: &str) -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("karst").join("settings").join(format!("{game}.toml")))
}

pub fn keys() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("karst").join("network"))
}

pub fn logs() -> Option<PathBuf> {
    Some(state()?.join("logs"))
}

pub fn crashes(game: &str) -> Option<PathBuf> {
    Some(state()?.join("crashes").join(game))
}

fn state() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("karst"))
}
