//! A scene file as a list of pieces of text. An edit rewrites one key of one piece, so all else keeps its bytes.

use std::sync::Arc;

use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use karst_assets::scenes::{FORMAT, SceneFile};
use karst_core::{Error, Result};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::text::with_key;

/// What a piece holds.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    Object(Id),
    Plants(String),
    Sky,
    /// The top of the file, and tables that are not Karst's, by their number.
    Other(usize),
}

pub type Id = Arc<str>;

/// One table, with the comments above it and its own sub-tables.
#[derive(Debug)]
pub struct Piece {
    pub key: Key,
    pub text: String,
    pub fields: Table,
}

/// Equal only to itself, which is quick to tell.
#[derive(Clone)]
struct Shared(Arc<Piece>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A copy costs nothing.
#[derive(Clone)]
pub struct Scene {
    pieces: OrdMap<u64, Shared>,
    places: OrdMap<Key, u64>,
}

/// A piece before and after. Their texts differ.
pub type Change = [Option<Arc<Piece>>; 2];

impl Key {
    fn path(&self) -> Vec<&str> {
        match self {
            Self::Object(id) => vec!["objects", id],
            Self::Plants(id) => vec!["plants", id],
            Self::Sky => vec!["sky"],
            Self::Other(_) => Vec::new(),
        }
    }

    /// Of the table whose header starts a text.
    fn of(table: &Table, others: usize) -> Self {
        let only = |name: &str| {
            Some(table.get(name)?.as_table()?.iter().next().filter(|(_, own)| own.is_table())?.0.clone())
        };
        let known = only("objects").map(|id| Self::Object(id.into())).or(only("plants").map(Self::Plants));
        known.or(table.contains_key("sky").then_some(Self::Sky)).unwrap_or(Self::Other(others))
    }
}

impl Piece {
    pub fn new(key: Key, text: String) -> Option<Self> {
        let whole = text.parse().ok()?;
        Self::of(key, text, whole)
    }

    fn of(key: Key, text: String, whole: Table) -> Option<Self> {
        let inner = |mut table: Table, name: &str| {
            if let Value::Table(inner) = table.remove(name)? { Some(inner) } else { None }
        };
        Some(Self { fields: key.path().into_iter().try_fold(whole, inner)?, key, text })
    }

    pub fn id(&self) -> Option<&Id> {
        if let Key::Object(id) = &self.key { Some(id) } else { None }
    }

    pub fn text_of(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str()
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::parse(&format!("format = {FORMAT}\n")).expect("it is a scene")
    }
}

impl Scene {
    pub fn parse(text: &str) -> Result<Self> {
        let file = SceneFile::parse(text)?;
        let mut scene = Self { pieces: OrdMap::new(), places: OrdMap::new() };
        let (mut start, mut others, mut last): (usize, usize, Option<Piece>) = (0, 0, None);
        let mut keep = |piece: Piece, end: usize| {
            let is_split = scene.places.contains_key(&piece.key);
            let error = || {
                Error::new("a table's parts are apart from each other")
                    .at_line(text[..end].lines().count())
                    .remedy("move them together")
            };
            scene.put(piece);
            if is_split { Err(error()) } else { Ok(()) }
        };
        for end in breaks(text).into_iter().chain([text.len()]) {
            // What looks like a header may be inside a string or an array.
            let Ok(table) = text[start..end].parse::<Table>() else { continue };
            let key = if last.is_none() { Key::Other(0) } else { Key::of(&table, others + 1) };
            others += usize::from(key == Key::Other(others + 1));
            let own = text[std::mem::replace(&mut start, end)..end].to_owned();
            last = match last.take() {
                Some(before) if before.key == key => Piece::new(key, before.text + &own),
                before => {
                    before.map(|before| keep(before, end)).transpose().map(|_| Piece::of(key, own, table))?
                }
            };
        }
        last.map(|last| keep(last, text.len())).transpose()?;
        let keys = file.objects.iter().map(|own| (Key::Object((*own.id).into()), own));
        let mut keys = keys
            .chain(file.plants.iter().map(|own| (Key::Plants(own.id.clone()), own)))
            .chain(file.sky.iter().map(|own| (Key::Sky, own)));
        match keys.find(|(key, _)| !scene.places.contains_key(key)) {
            Some((key, entry)) => Err(Error::new("the editor needs this under a header of its own")
                .at_line(entry.line)
                .remedy(format!("write it as `[{}]`", key.path().join(".")))),
            None => Ok(scene),
        }
    }

    pub fn text(&self) -> String {
        let mut all = String::new();
        for piece in self.pieces() {
            // What was a file's last piece may not end its line.
            if !(all.is_empty() || all.ends_with('\n') || piece.text.starts_with('\n')) {
                all.push('\n');
            }
            all.push_str(&piece.text);
        }
        all
    }

    /// In the file's order.
    pub fn pieces(&self) -> impl Iterator<Item = &Arc<Piece>> {
        self.pieces.values().map(|piece| &piece.0)
    }

    pub fn get(&self, key: &Key) -> Option<&Arc<Piece>> {
        Some(&self.pieces.get(self.places.get(key)?)?.0)
    }

    pub fn object(&self, id: &str) -> Option<&Arc<Piece>> {
        self.get(&Key::Object(id.into()))
    }

    /// In its own place, or else at the end.
    pub fn put(&mut self, piece: Piece) {
        let end = self.pieces.get_max().map_or(0, |(place, _)| place + 1);
        let place = *self.places.entry(piece.key.clone()).or_insert(end);
        self.pieces.insert(place, Shared(Arc::new(piece)));
    }

    pub fn remove(&mut self, key: &Key) {
        self.places.remove(key).into_iter().for_each(|place| _ = self.pieces.remove(&place));
    }

    /// Sets or removes one field, making the table if there is none.
    pub fn set(&mut self, key: &Key, field: &[&str], value: Option<Value>) {
        let header = || {
            format!(
                "\n[{}]\n",
                key.path()
                    .iter()
                    .map(|own| toml_edit::Key::new(*own).to_string())
                    .collect::<Vec<_>>()
                    .join(".")
            )
        };
        let before = self.get(key).map_or_else(header, |piece| piece.text.clone());
        let after = with_key(&before, &[&key.path()[..], field].concat(), value);
        after
            .filter(|after| *after != before)
            .and_then(|after| Piece::new(key.clone(), after))
            .into_iter()
            .for_each(|piece| self.put(piece));
    }

    pub fn changes_since(&self, old: &Self) -> Vec<Change> {
        let own = |piece: &Shared| Some(Arc::clone(&piece.0));
        let (mut changes, mut removed) = (Vec::new(), std::collections::BTreeMap::new());
        for item in
            old.pieces.diff(&self.pieces).take(if self.pieces.ptr_eq(&old.pieces) { 0 } else { usize::MAX })
        {
            let (before, after) = match item {
                DiffItem::Add(_, new) => (None, own(new)),
                DiffItem::Remove(_, old) => (own(old), None),
                DiffItem::Update { old, new } => (own(old.1), own(new.1)),
            };
            removed.extend(before.map(|piece| (piece.key.clone(), piece)));
            changes.extend(after.map(|piece| [None, Some(piece)]));
        }
        // A piece may have changed places.
        changes.iter_mut().for_each(|[before, after]| {
            *before = after.as_ref().and_then(|piece| removed.remove(&piece.key))
        });
        changes.retain(|[before, after]| {
            before.as_ref().map(|own| &own.text) != after.as_ref().map(|own| &own.text)
        });
        changes.extend(removed.into_values().map(|piece| [Some(piece), None]));
        changes
    }
}

/// Where each line that looks like a header starts, with the comments right above it and the blank lines above those.
fn breaks(text: &str) -> Vec<usize> {
    let (mut breaks, mut offset, mut lead, mut was_blank) = (Vec::new(), 0, None, false);
    for line in text.split_inclusive('\n') {
        let is_blank = line.trim().is_empty();
        match line.trim_start().chars().next() {
            Some('[') => breaks.push(lead.take().unwrap_or(offset)),
            None if !was_blank => lead = Some(offset),
            None | Some('#') => lead = lead.or(Some(offset)),
            Some(_) => lead = None,
        }
        (offset, was_blank) = (offset + line.len(), is_blank);
    }
    breaks
}
