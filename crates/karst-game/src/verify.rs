//! Proves that a snapshot holds the whole game: each tick is run again from one, in a fresh VM.

use karst_assets::{Files, MAIN_SCRIPT};
use karst_core::{Error, Result, TICKS_PER_SECOND};
use karst_script::{ALL_PRINTS, Datum, Mode};
use karst_sim::Internals;
use serde_json::Value;

use crate::game::{Snapshot, hash};
use crate::{Game, Inputs};

pub struct Verifier(Game);

impl Verifier {
    pub fn new(files: Files) -> Self {
        let mut twin = Game::new(files, 0);
        twin.host_mut().muted_prints = ALL_PRINTS;
        Self(twin)
    }

    /// Steps the game, and fails if its twin comes out differently.
    pub fn step(&mut self, game: &mut Game, inputs: &Inputs) -> Result<()> {
        let (twin, before) = (&mut self.0, game.keyframe()?);
        twin.host_mut().saves.clone_from(&game.host().saves);
        twin.load_scripts(Mode::Interpreted)?;
        twin.script()?.set_profile(&before.profile)?;
        // A save's way of keeping physics is much the slower.
        let saved =
            before.tick().is_multiple_of(TICKS_PER_SECOND.into()).then(|| game.world().physics_bytes());
        twin.restore(
            &before.snapshot,
            saved.as_deref().map_or(Internals::Cloned(&before.physics), Internals::Saved),
        )?;
        game.step(inputs)?;

        let remedy = "keep what changes in `state`, not in a module's variables, and use `#` only on lists with no `nil` in them";
        let restored = format!("in tick {}, after a snapshot was restored", before.tick());
        twin.step(inputs).map_err(|error| error.within(&restored).remedy(remedy))?;
        let Some((field, [own, other])) = difference(&game.snapshot()?, &twin.snapshot()?) else {
            return Ok(());
        };
        let error = Error::new(format!("{restored}, `{field}` is {other} instead of {own}"));
        Err(error.in_file(game.host().files.display(MAIN_SCRIPT)).remedy(remedy))
    }
}

fn difference(own: &Snapshot, other: &Snapshot) -> Option<(String, [String; 2])> {
    if hash(own) == hash(other) {
        return None;
    }
    let in_script = own.script.difference(&other.script).map(|(path, values)| (path, values.map(described)));
    let [own, other] = [own, other].map(|snapshot| serde_json::to_value(&snapshot.world).unwrap_or_default());
    in_script
        .or_else(|| first_difference("world".to_owned(), &own, &other))
        .or(Some(("state".to_owned(), ["what it was", "changed"].map(str::to_owned))))
}

fn described(value: Option<Datum>) -> String {
    match value {
        None => "nil".to_owned(),
        Some(Datum::Table(_)) => "a table".to_owned(),
        Some(Datum::Buffer(_)) => "a buffer with other bytes".to_owned(),
        Some(plain) => crate::json::plain(&plain).to_string(),
    }
}

fn first_difference(path: String, own: &Value, other: &Value) -> Option<(String, [String; 2])> {
    match (own, other) {
        _ if own == other => None,
        (Value::Object(fields), Value::Object(others)) if fields.keys().eq(others.keys()) => fields
            .iter()
            .find_map(|(name, own)| first_difference(format!("{path}.{name}"), own, &other[name])),
        (Value::Array(items), Value::Array(others)) if items.len() != others.len() => {
            Some((format!("#{path}"), [items, others].map(|list| list.len().to_string())))
        }
        (Value::Array(items), Value::Array(others)) => {
            (1..).zip(items.iter().zip(others)).find_map(|(place, (own, other))| {
                let key = own.get("id").map_or(place.to_string(), |id| format!("id {id}"));
                first_difference(format!("{path}[{key}]"), own, other)
            })
        }
        _ => Some((path, [own, other].map(|value| value.to_string().chars().take(100).collect()))),
    }
}
