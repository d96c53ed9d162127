//! The script's half of a snapshot: `state`, every entity's `data` and what the runtime has under way, as plain values.

use std::cmp::Ordering;
use std::ffi::c_void;

use glam::{DQuat, DVec3, Vec3};
use karst_core::{Error, Result};
use karst_sim::{EntityId, PlayerId};
use mlua::{Lua, Table, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::convert::vm_error;
use crate::declare::Roots;
use crate::raw::Val;

const MAX_DEPTH: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    Boolean(bool),
    Number(f64),
    String(Vec<u8>),
    Entity(EntityId),
    Vector(Vec3),
    Position(DVec3),
    Rotation(DQuat),
    Player(PlayerId),
    /// An index into `ScriptData::tables`, which is how sharing and cycles survive.
    Table(usize),
    Buffer(usize),
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct TableData {
    /// Sorted by key.
    pub entries: Vec<(Datum, Datum)>,
    pub metatable: Option<String>,
    pub frozen: bool,
}

/// Tables are numbered as a sorted walk meets them, so equal games give equal data.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct ScriptData {
    /// `state` is the first; the second holds each entity's `data`, and the third is the runtime's.
    pub tables: Vec<TableData>,
    pub buffers: Vec<Vec<u8>>,
}

impl ScriptData {
    pub const STATE: usize = 0;
    const ENTITY_DATA: usize = 1;

    const RUNTIME: usize = 2;

    /// `name` is what scripts call the first of `tables`.
    pub(crate) fn capture(name: &'static str, tables: &[&Table], roots: &Roots) -> Result<Self> {
        let mut capture = Capture { name, ..Capture::default() };
        let mut metatable_names: FxHashMap<*const c_void, String> = FxHashMap::default();
        let mut named: Vec<(String, Table)> =
            roots.metatables.pairs().collect::<mlua::Result<_>>().map_err(vm_error)?;
        named.sort_by(|a, b| a.0.cmp(&b.0));
        metatable_names.extend(named.into_iter().map(|(name, metatable)| (metatable.to_pointer(), name)));
        for player in roots.players.pairs::<u32, Table>() {
            let (id, player) = player.map_err(vm_error)?;
            capture.known.insert(player.to_pointer(), Datum::Player(PlayerId(id)));
        }
        for root in tables {
            capture.table((*root).clone(), None, 0);
        }

        while let Some(found) = capture.found.get_mut(capture.data.tables.len()) {
            let (table, index) =
                (found.table.take().expect("each is visited once"), capture.data.tables.len());
            let table = capture.visit(&table, index, &metatable_names)?;
            capture.data.tables.push(table);
        }
        Ok(capture.data)
    }

    /// Roughly.
    pub fn bytes(&self) -> usize {
        let entries: usize = self.tables.iter().map(|table| 1 + table.entries.len()).sum();
        entries * (size_of::<(Datum, Datum)>() + 16) + self.buffers.iter().map(Vec::len).sum::<usize>()
    }

    /// The path of each table that has at least so many entries, and how many it has.
    pub fn large_tables(&self, least: usize) -> Vec<(String, usize)> {
        let mut owners = vec![None; self.tables.len()];
        for (index, table) in self.tables.iter().enumerate() {
            for (key, value) in &table.entries {
                if let Datum::Table(own) = *value
                    && own > index.max(Self::RUNTIME)
                {
                    owners[own].get_or_insert((index, key));
                }
            }
        }
        let path = |index: usize| {
            let steps: Vec<_> = std::iter::successors(owners[index], |(owner, _)| owners[*owner]).collect();
            let root = ["state", "(entities' data)", "(timers and behaviours)"]
                .get(steps.last().map_or(index, |own| own.0))?;
            Some(steps.iter().rev().fold((*root).to_owned(), |path, (owner, key)| {
                field_path(path, key, *owner == Self::ENTITY_DATA)
            }))
        };
        let large = self
            .tables
            .iter()
            .enumerate()
            .filter(|(index, own)| own.entries.len() >= least && *index != Self::ENTITY_DATA);
        large.filter_map(|(index, own)| Some((path(index)?, own.entries.len()))).collect()
    }

    /// The path of the first field in which two differ, and the value that each has there.
    pub fn difference(&self, other: &Self) -> Option<(String, [Option<Datum>; 2])> {
        let mut paths: Vec<Option<String>> = vec![None; self.tables.len().max(3)];
        paths.splice(..3, ["state", "data", "(timers and behaviours)"].map(|name| Some(name.to_owned())));
        for (index, (own, theirs)) in self.tables.iter().zip(&other.tables).enumerate() {
            let path = paths[index].clone().unwrap_or_default();
            let find = |table: &TableData, key: &Datum| {
                table
                    .entries
                    .binary_search_by(|(own, _)| key_order(own, key))
                    .ok()
                    .map(|at| table.entries[at].1.clone())
            };
            for (key, _) in own.entries.iter().chain(&theirs.entries) {
                let values = [find(own, key), find(theirs, key)];
                let is_same = match &values {
                    [Some(Datum::Buffer(a)), Some(Datum::Buffer(b))] => {
                        self.buffers.get(*a) == other.buffers.get(*b)
                    }
                    [a, b] => format!("{a:?}") == format!("{b:?}"),
                };
                if !is_same {
                    return Some((field_path(path, key, index == Self::ENTITY_DATA), values));
                }
                if let Some(Datum::Table(inner)) = values[0] {
                    paths[inner]
                        .get_or_insert_with(|| field_path(path.clone(), key, index == Self::ENTITY_DATA));
                }
            }
        }
        None
    }

    /// The modules that the runtime has brought in by name.
    pub(crate) fn modules(&self) -> Vec<String> {
        let entries = |index: usize| self.tables.get(index).into_iter().flat_map(|table| &table.entries);
        let listed = entries(Self::RUNTIME).find(|(key, _)| *key == Datum::String(b"modules".into()));
        let Some((_, Datum::Table(index))) = listed else { return Vec::new() };
        entries(*index)
            .filter_map(|(key, _)| {
                if let Datum::String(name) = key { String::from_utf8(name.clone()).ok() } else { None }
            })
            .collect()
    }

    /// The players that it refers to, who may have left since.
    pub(crate) fn players(&self) -> impl Iterator<Item = PlayerId> {
        let values = self.tables.iter().flat_map(|table| &table.entries);
        values.filter_map(|(_, value)| if let Datum::Player(id) = value { Some(*id) } else { None })
    }

    /// Replaces what is in `roots`, which are those that it was captured from, or their like in another VM.
    pub(crate) fn restore(&self, lua: &Lua, tables: &[&Table], roots: &Roots) -> Result<()> {
        let is_sound = |datum: &Datum| match datum {
            Datum::Table(index) => *index < self.tables.len(),
            Datum::Buffer(index) => *index < self.buffers.len(),
            Datum::Position(position) => {
                position.abs().max_element() <= karst_core::WORLD_LIMIT_M && position.is_finite()
            }
            _ => true,
        };
        let mut entries = self.tables.iter().flat_map(|table| &table.entries);
        if self.tables.len() < tables.len()
            || !entries.all(|(key, value)| key_rank(key).is_some() && is_sound(value))
        {
            return Err(Error::new("its `state` is damaged"));
        }
        if let Some(name) = self
            .tables
            .iter()
            .filter_map(|table| table.metatable.as_deref())
            .find(|name| !roots.metatables.contains_key(*name).unwrap_or(false))
        {
            let error = Error::new(format!(
                "`state` holds tables with the metatable `{name}`, which is not registered"
            ));
            return Err(error.remedy(
                "keep the `app.register_metatable` call for it, in a module that `main.luau` requires",
            ));
        }
        let new_table = |index: usize| match tables.get(index) {
            Some(&root) => {
                root.set_readonly(false);
                root.set_metatable(None).and_then(|()| root.clear()).map(|()| root.clone())
            }
            None => lua.create_table(),
        };
        // Held in Luau tables, since mlua has room for only so many handles.
        let restored = || -> mlua::Result<()> {
            let (tables, buffers) = (lua.create_table()?, lua.create_table()?);
            (0..self.tables.len()).try_for_each(|index| tables.raw_push(new_table(index)?))?;
            self.buffers.iter().try_for_each(|bytes| buffers.raw_push(lua.create_buffer(bytes)?))?;
            let value = |datum: &Datum| match datum {
                Datum::Boolean(flag) => Ok(Val::Other(Value::Boolean(*flag))),
                Datum::Number(number) => Ok(Val::Number(*number)),
                Datum::String(bytes) => lua.create_string(bytes).map(|text| Val::Other(Value::String(text))),
                Datum::Entity(id) => Ok(Val::Entity(*id)),
                Datum::Vector(vector) => Ok(Val::Vector(*vector)),
                Datum::Position(position) => Ok(Val::Position(*position)),
                Datum::Rotation(rotation) => Ok(Val::Rotation(*rotation)),
                Datum::Player(id) => roots.players.raw_get(id.0),
                Datum::Table(index) => tables.raw_get(index + 1),
                Datum::Buffer(index) => buffers.raw_get(index + 1),
            };
            for (index, data) in self.tables.iter().enumerate() {
                let table: Table = tables.raw_get(index + 1)?;
                data.entries.iter().try_for_each(|(key, datum)| table.raw_set(value(key)?, value(datum)?))?;
                if let Some(name) = &data.metatable {
                    table.set_metatable(roots.metatables.raw_get(name.as_str())?)?;
                }
                table.set_readonly(data.frozen);
            }
            Ok(())
        };
        restored().map_err(vm_error)
    }
}

#[derive(Default)]
struct Capture {
    name: &'static str,
    data: ScriptData,
    known: FxHashMap<*const c_void, Datum>,
    found: Vec<Found>,
}

struct Found {
    /// Until it has been visited.
    table: Option<Table>,
    /// The table and key that first led here.
    from: Option<(usize, Datum)>,
    depth: usize,
}

impl Capture {
    fn table(&mut self, table: Table, from: Option<(usize, &Datum)>, depth: usize) -> Datum {
        let entry = self.known.entry(table.to_pointer()).or_insert_with(|| {
            self.found.push(Found {
                table: Some(table),
                from: from.map(|(index, key)| (index, key.clone())),
                depth,
            });
            Datum::Table(self.found.len() - 1)
        });
        entry.clone()
    }

    fn visit(
        &mut self,
        table: &Table,
        index: usize,
        metatable_names: &FxHashMap<*const c_void, String>,
    ) -> Result<TableData> {
        let depth = self.found[index].depth;
        if depth > MAX_DEPTH {
            return Err(Error::new(format!("`state` is nested more than {MAX_DEPTH} tables deep"))
                .remedy("use an array"));
        }
        let metatable = table.metatable().map(|metatable| {
            metatable_names.get(&metatable.to_pointer()).cloned().ok_or_else(|| {
                Error::new(format!(
                    "`{}` has a metatable with no name, so it cannot be saved",
                    self.path(index, None)
                ))
                .remedy("name it with `app.register_metatable`")
            })
        });
        let metatable = metatable.transpose()?;

        let mut entries = Vec::new();
        for entry in table.pairs::<Val, Val>() {
            let (key, value) = entry.map_err(vm_error)?;
            let key = plain(&key).filter(|key| key_rank(key).is_some()).ok_or_else(|| {
                Error::new(format!(
                    "`{}` has a {} as a key, so it cannot be saved",
                    self.path(index, None),
                    key.type_name()
                ))
                .remedy("use booleans, numbers, strings or entities as keys")
            })?;
            entries.push((key, plain(&value).ok_or(value)));
        }
        entries.sort_by(|a, b| key_order(&a.0, &b.0));

        let entries = entries.into_iter().map(|(key, value)| {
            let value = match value {
                Ok(plain) => plain,
                Err(Val::Other(Value::Table(table))) => self.table(table, Some((index, &key)), depth + 1),
                Err(Val::Other(value @ Value::Buffer(_))) => (self.known.entry(value.to_pointer()))
                    .or_insert_with(|| {
                        self.data.buffers.extend(value.as_buffer().map(mlua::Buffer::to_vec));
                        Datum::Buffer(self.data.buffers.len() - 1)
                    })
                    .clone(),
                Err(other) => {
                    let kind = other.type_name().replace("thread", "coroutine");
                    return Err(Error::new(format!(
                        "`{}` is a {kind}, which cannot be saved",
                        self.path(index, Some(&key))
                    ))
                    .remedy("keep its name in `state`, and look it up in a module"));
                }
            };
            Ok((key, value))
        });
        Ok(TableData { entries: entries.collect::<Result<_>>()?, metatable, frozen: table.is_readonly() })
    }

    /// How a script would write the way to a table, or to one of its fields.
    fn path(&self, index: usize, key: Option<&Datum>) -> String {
        let owner = match &self.found[index].from {
            Some((parent, key)) => self.path(*parent, Some(key)),
            None if index == ScriptData::RUNTIME => {
                "(what a timer, an event or a scene was given)".to_owned()
            }
            None => self.name.to_owned(),
        };
        let is_entity_data = index == ScriptData::ENTITY_DATA && self.found[index].from.is_none();
        key.map_or(owner.clone(), |key| field_path(owner, key, is_entity_data))
    }
}

fn field_path(owner: String, key: &Datum, is_entity_data: bool) -> String {
    match key {
        Datum::Entity(id) if is_entity_data => format!("(entity {}).data", id.0),
        Datum::Entity(id) => format!("{owner}[entity {}]", id.0),
        Datum::Boolean(flag) => format!("{owner}[{flag}]"),
        Datum::Number(number) => format!("{owner}[{number}]"),
        Datum::String(name) if name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_') => {
            format!("{owner}.{}", String::from_utf8_lossy(name))
        }
        Datum::String(name) => format!("{owner}[{:?}]", String::from_utf8_lossy(name)),
        _ => owner,
    }
}

/// The values that have no identity. All NaNs become one, since CPUs differ in which they make.
pub(crate) fn plain(value: &Val) -> Option<Datum> {
    Some(match value {
        Val::Other(Value::Boolean(flag)) => Datum::Boolean(*flag),
        Val::Text(text) => Datum::String(text.as_bytes().to_vec()),
        Val::Other(Value::String(text)) => Datum::String(text.as_bytes().to_vec()),
        Val::Number(number) => Datum::Number(if number.is_nan() { f64::NAN } else { *number }),
        Val::Vector(vector) => Datum::Vector(Vec3::select(vector.is_nan_mask(), Vec3::NAN, *vector)),
        Val::Position(position) => Datum::Position(*position),
        Val::Rotation(rotation) => Datum::Rotation(*rotation),
        Val::Entity(id) => Datum::Entity(*id),
        _ => return None,
    })
}

pub(crate) fn key_rank(key: &Datum) -> Option<u8> {
    match key {
        Datum::Boolean(_) => Some(0),
        Datum::Number(_) => Some(1),
        Datum::String(_) => Some(2),
        Datum::Entity(_) => Some(3),
        _ => None,
    }
}

pub(crate) fn key_order(a: &Datum, b: &Datum) -> Ordering {
    match (a, b) {
        (Datum::Boolean(a), Datum::Boolean(b)) => a.cmp(b),
        (Datum::Number(a), Datum::Number(b)) => a.total_cmp(b),
        (Datum::String(a), Datum::String(b)) => a.cmp(b),
        (Datum::Entity(a), Datum::Entity(b)) => a.cmp(b),
        _ => key_rank(a).cmp(&key_rank(b)),
    }
}
