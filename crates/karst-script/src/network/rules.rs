//! A game's `messages` and `private` tables.

use std::collections::BTreeMap;

use karst_core::{Error, Result, Text};
use mlua::Table;

use crate::convert::{FromScript, named, vm_error, within};
use crate::declare::named_arguments;
use crate::raw::Val;

const MAX_MESSAGES: usize = 200;

/// What a remote player may send under one name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Message {
    pub range: [f64; 2],
    /// 0 allows no text.
    pub max_chars: usize,
    pub per_second: f64,
}

impl Message {
    /// For an action that is not declared: what a key, a stick or a plain button sends.
    pub const PLAIN: Self = Self { range: [-1.0, 1.0], max_chars: 0, per_second: 60.0 };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Privacy {
    Server,
    Player,
}

named!(Privacy, "kind of privacy", [("server", Privacy::Server), ("player", Privacy::Player)]);

#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub messages: BTreeMap<Text, Message>,
    pub(crate) private: BTreeMap<Text, Privacy>,
}

fn message(value: Val) -> Result<Message> {
    let table = named_arguments(value, &["min", "max", "max_chars", "per_second"])?;
    let number = |name: &str, usual: f64, [least, most]: [f64; 2]| {
        let given = table.raw_get(name).map_err(vm_error).and_then(Option::<f64>::from_script);
        given
            .and_then(|own| within(own.unwrap_or(usual), least, most))
            .map_err(|error| error.within(format_args!("`{name}`")))
    };
    let range = [number("min", -1.0, [-1e9, 1e9])?, number("max", 1.0, [-1e9, 1e9])?];
    if range[0] > range[1] {
        return Err(Error::new("`min` is above `max`").remedy("give both; they are −1 and 1 by default"));
    }
    let max_chars = number("max_chars", 0.0, [0.0, 2_000.0])? as usize;
    Ok(Message { range, max_chars, per_second: number("per_second", 60.0, [0.01, 60.0])? })
}

fn entries<T>(game: &Table, field: &str, read: impl Fn(Val) -> Result<T>) -> Result<BTreeMap<Text, T>> {
    let all = || {
        let table = game.raw_get(field).map_err(vm_error).and_then(Option::<Table>::from_script)?;
        let mut given = BTreeMap::new();
        for entry in table.iter().flat_map(Table::pairs::<Val, Val>) {
            let (Val::Text(name), value) = entry.map_err(vm_error)? else {
                return Err(Error::new("it is a list").remedy("give each entry a name"));
            };
            given.insert(name, value);
        }
        (given.len() <= MAX_MESSAGES)
            .then_some(())
            .ok_or_else(|| Error::new(format!("it has more than {MAX_MESSAGES} entries")))?;
        given
            .into_iter()
            .map(|(name, own)| {
                Ok((name.clone(), read(own).map_err(|error| error.within(format_args!("`{name}`")))?))
            })
            .collect()
    };
    all().map_err(|error: Error| error.within(format_args!("`{field}`")))
}

impl Rules {
    pub(crate) fn of(game: &Table) -> Result<Self> {
        Ok(Self {
            messages: entries(game, "messages", message)?,
            private: entries(game, "private", Privacy::from_script)?,
        })
    }
}
