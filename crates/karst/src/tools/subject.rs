//! Works out what a path is: a game, or a model to look at.

use karst_app::Subject;
use karst_assets::Files;
use karst_assets::MAIN_SCRIPT;
use karst_core::{Error, Result};

use super::arguments::Place;
pub use crate::subject::game;
use crate::subject::name_of;

pub fn valley() -> Subject {
    Subject {
        name: "valley".to_owned(),
        files: Files::embedded("valley", super::samples::files("valley")),
        model: None,
    }
}

pub fn at(place @ Place { path, map }: &Place) -> Result<Subject> {
    let is_game = path.is_dir() || (path.is_file() && path.ends_with(MAIN_SCRIPT));
    if is_game && map.is_none() { game(path) } else { model(place) }
}

pub fn model(Place { path, map }: &Place) -> Result<Subject> {
    let (files, mut model) = Files::lone_file(path)?;
    if let Some(map) = map {
        model = format!("{model}#{map}");
        if karst_assets::file_of(&model).1.is_none() {
            return Err(Error::new("this is not a `.pk3` archive")
                .in_file(path.display())
                .remedy("leave out `--map`"));
        }
    }
    Ok(Subject { name: name_of(path), files, model: Some(model) })
}
