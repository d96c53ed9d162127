//! A game's tables as separate pieces with lasting numbers, so that a server sends only those that have changed.

use std::cell::RefMut;
use std::ffi::c_void;
use std::rc::Rc;

use karst_core::{Error, Result};
use karst_sim::{EntityId, PlayerId};
use mlua::{Lua, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Privacy, Rules};
use crate::data::{key_order, key_rank, plain};
use crate::declare::Roots;
use crate::raw::Val;
use crate::{Datum, ScriptData, TableData};

/// A piece's number ends in two bits for its kind.
const KINDS: u64 = 4;
const PRIVATE: u64 = 1;
const BUFFER: u64 = 2;
const STATE: u64 = 0;
const RUNTIME: u64 = KINDS;
/// What `control` and `draw` can ask the runtime.
const SHARED_RUNTIME: [&str; 11] = [
    "blueprints",
    "change",
    "clock",
    "cooldowns",
    "journal",
    "language",
    "modules",
    "scenes",
    "talk",
    "tasks",
    "visits",
];
/// Enough to tell whether a timer is running.
const SHARED_TASK: [&str; 2] = ["id", "is_over"];
/// A table that has not been met in this many rounds loses its number.
const FORGOTTEN_AFTER: u64 = 256;

/// By address. One that is used again is only a table that has changed.
#[derive(Default)]
pub(crate) struct Known {
    pieces: FxHashMap<*const c_void, Piece>,
    last_number: u64,
    round: u64,
}

#[derive(Default)]
struct Piece {
    number: u64,
    /// In which it was last read.
    round: u64,
    bytes: Rc<[u8]>,
    is_buffer: bool,
    children: Vec<*const c_void>,
    entities: Vec<EntityId>,
    /// Those that have an entry for each player.
    private: Vec<Table>,
}

/// All that can be reached from a table.
#[derive(Default)]
pub struct Gathered {
    pub pieces: Vec<(u64, Rc<[u8]>)>,
    pub entities: Vec<EntityId>,
    pub private: Vec<ByPlayer>,
}

/// A table of which each player may see their own entry.
#[derive(Clone)]
pub struct ByPlayer(Table);

/// Keeps tables from being collected, so that their numbers cannot pass to others.
pub struct Held {
    _all: Table,
}

impl ByPlayer {
    pub fn address(&self) -> usize {
        self.0.to_pointer().addr()
    }
}

/// One round, in which the game does not change.
pub struct Sharing<'a> {
    known: RefMut<'a, Known>,
    lua: &'a Lua,
    roots: &'a Roots,
    rules: &'a Rules,
    tasks: FxHashSet<*const c_void>,
    metatables: FxHashMap<*const c_void, String>,
    players: FxHashMap<*const c_void, PlayerId>,
    unread: Vec<Value>,
    bytes: Vec<u8>,
}

impl<'a> Sharing<'a> {
    pub(crate) fn new(
        mut known: RefMut<'a, Known>,
        lua: &'a Lua,
        roots: &'a Roots,
        rules: &'a Rules,
    ) -> Self {
        known.round += 1;
        let round = known.round;
        if round.is_multiple_of(FORGOTTEN_AFTER) {
            known.pieces.retain(|_, own| own.round + FORGOTTEN_AFTER > round);
        }
        known.last_number = known.last_number.max(RUNTIME);
        for (root, number) in [(&roots.state, STATE), (&roots.runtime, RUNTIME)] {
            known.pieces.entry(root.to_pointer()).or_default().number = number;
        }
        let metatables =
            roots.metatables.pairs::<String, Table>().flatten().map(|(name, own)| (own.to_pointer(), name));
        let players =
            roots.players.pairs::<u32, Table>().flatten().map(|(id, own)| (own.to_pointer(), PlayerId(id)));
        let tasks = roots.runtime.raw_get::<Table>("tasks").ok();
        let tasks = tasks
            .iter()
            .flat_map(|all| all.sequence_values::<Table>().flatten())
            .map(|own| own.to_pointer())
            .collect();
        Self {
            known,
            lua,
            roots,
            rules,
            tasks,
            metatables: metatables.collect(),
            players: players.collect(),
            unread: Vec::new(),
            bytes: Vec::new(),
        }
    }

    /// Whether the VM is new, so that earlier numbers mean nothing.
    pub fn is_first(&self) -> bool {
        self.known.round == 1
    }

    pub fn state(&mut self) -> Gathered {
        let [mut all, runtime] = [&self.roots.state, &self.roots.runtime].map(|root| {
            let mut own = Gathered::default();
            self.datum(Value::Table(root.clone()));
            self.gather(vec![root.to_pointer()], &mut own);
            own
        });
        // The runtime names every entity that has a blueprint, and none of those is needed for that.
        all.pieces.extend(runtime.pieces);
        all
    }

    /// With the number of the table itself.
    pub fn data_of(&mut self, id: EntityId) -> Option<(u64, Gathered)> {
        let (data, mut all) =
            (self.roots.entity_data.raw_get::<Option<Table>>(Val::Entity(id)).ok()??, Gathered::default());
        let address = data.to_pointer();
        let Some(Datum::Table(number)) = self.datum(Value::Table(data)) else { return None };
        self.gather(vec![address], &mut all);
        Some((number as u64, all))
    }

    /// All that an entity's data leads to.
    pub fn hold(&self, id: EntityId) -> Option<Held> {
        let mut open =
            vec![self.roots.entity_data.raw_get::<Option<Table>>(Val::Entity(id)).ok()?.map(Value::Table)?];
        let all = self.lua.create_table().ok()?;
        while let Some(value) = open.pop() {
            let is_new =
                !all.raw_get::<bool>(&value).ok()? && !self.players.contains_key(&value.to_pointer());
            all.raw_set(&value, true).ok()?;
            let inside = value
                .as_table()
                .filter(|_| is_new)
                .into_iter()
                .flat_map(|own| own.pairs::<Value, Value>().flatten());
            open.extend(inside.map(|own| own.1).filter(|own| own.is_table() || own.is_buffer()));
        }
        Some(Held { _all: all })
    }

    pub fn entry_of(&mut self, ByPlayer(table): &ByPlayer, player: PlayerId) -> Gathered {
        let entry = table.raw_get(player.0).ok().map(|own| (Val::Number(player.0.into()), own));
        let (own, number) =
            (self.read(table, entry.into_iter()), self.piece(table.to_pointer()).number + PRIVATE);
        let private = own.private.into_iter().map(ByPlayer).collect();
        let mut all =
            Gathered { pieces: vec![(number, self.bytes[..].into())], entities: own.entities, private };
        self.gather(own.children, &mut all);
        all
    }

    fn piece(&mut self, address: *const c_void) -> &mut Piece {
        let Known { pieces, last_number, .. } = &mut *self.known;
        pieces.entry(address).or_insert_with(|| {
            *last_number += KINDS;
            Piece { number: *last_number, ..Piece::default() }
        })
    }

    /// `None` for what cannot be sent, such as a function.
    fn datum(&mut self, value: Value) -> Option<Datum> {
        if let Some(id) = self.players.get(&value.to_pointer()) {
            return Some(Datum::Player(*id));
        }
        let (is_buffer, round) =
            ((value.is_table() || value.is_buffer()).then(|| value.is_buffer())?, self.known.round);
        let piece = self.piece(value.to_pointer());
        let number = piece.number;
        if std::mem::replace(&mut piece.round, round) != round {
            self.unread.push(value);
        }
        Some(if is_buffer {
            Datum::Buffer((number + BUFFER) as usize)
        } else {
            Datum::Table(number as usize)
        })
    }

    /// Leaves its bytes in `self.bytes`.
    fn read(&mut self, table: &Table, entries: impl Iterator<Item = (Val, Val)>) -> Piece {
        let metatable = table.metatable().and_then(|own| self.metatables.get(&own.to_pointer()).cloned());
        let (mut piece, mut data) =
            (Piece::default(), TableData { entries: Vec::new(), metatable, frozen: table.is_readonly() });
        let is_runtime = table.to_pointer() == self.roots.runtime.to_pointer();
        let shared = is_runtime
            .then_some(&SHARED_RUNTIME[..])
            .or(self.tasks.contains(&table.to_pointer()).then_some(&SHARED_TASK));
        for (key, value) in entries {
            let name = if let Val::Text(name) = &key { name.as_str() } else { "" };
            let privacy = shared.map_or_else(
                || self.rules.private.get(name).copied(),
                |own| (!own.contains(&name)).then_some(Privacy::Server),
            );
            let Some(key) = plain(&key).filter(|own| key_rank(own).is_some()) else { continue };
            let value = match (privacy, plain(&value), value) {
                (Some(Privacy::Player), _, Val::Other(Value::Table(own))) => {
                    let number = self.piece(own.to_pointer()).number + PRIVATE;
                    piece.private.push(own);
                    Some(Datum::Table(number as usize))
                }
                (None, None, Val::Other(other)) => {
                    piece.children.push(other.to_pointer());
                    self.datum(other)
                }
                (privacy, own, _) => own.filter(|_| privacy.is_none()),
            };
            let Some(value) = value else { continue };
            piece.entities.extend(
                [&key, &value]
                    .into_iter()
                    .filter_map(|own| if let Datum::Entity(id) = own { Some(*id) } else { None }),
            );
            data.entries.push((key, value));
        }
        data.entries.sort_unstable_by(|a, b| key_order(&a.0, &b.0));
        self.bytes.clear();
        self.bytes = postcard::to_extend(&data, std::mem::take(&mut self.bytes)).expect("it is plain data");
        piece
    }

    fn gather(&mut self, mut open: Vec<*const c_void>, all: &mut Gathered) {
        while let Some(value) = self.unread.pop() {
            let new = match &value {
                Value::Table(table) => self.read(table, table.pairs().flatten()),
                other => {
                    self.bytes = other.as_buffer().map(mlua::Buffer::to_vec).unwrap_or_default();
                    Piece::default()
                }
            };
            let old = self.known.pieces.entry(value.to_pointer()).or_default();
            let bytes = if *old.bytes == *self.bytes { Rc::clone(&old.bytes) } else { self.bytes[..].into() };
            *old = Piece { number: old.number, round: old.round, bytes, is_buffer: value.is_buffer(), ..new };
        }
        let mut seen = FxHashSet::default();
        while let Some(address) = open.pop() {
            let Some(piece) = self
                .known
                .pieces
                .get(&address)
                .filter(|own| own.round == self.known.round && seen.insert(address))
            else {
                continue;
            };
            let kind = if piece.is_buffer { BUFFER } else { 0 };
            all.pieces.push((piece.number + kind, Rc::clone(&piece.bytes)));
            all.entities.extend(&piece.entities);
            all.private.extend(piece.private.iter().cloned().map(ByPlayer));
            open.extend(&piece.children);
        }
    }
}

/// Puts pieces together again. `data` gives the number of each entity's table.
pub fn assemble<'a>(
    piece: impl Fn(u64) -> Option<&'a [u8]>,
    data: impl Iterator<Item = (EntityId, u64)>,
) -> Result<ScriptData> {
    let damaged = || Error::new("the server sent a `state` that no game could have made");
    let table = |number: u64| {
        piece(number).map_or(Ok(TableData::default()), |own| postcard::from_bytes(own).map_err(|_| damaged()))
    };
    let entries = data.map(|(id, number)| (Datum::Entity(id), Datum::Table(number as usize))).collect();
    let mut all = ScriptData {
        tables: vec![table(STATE)?, TableData { entries, ..TableData::default() }, table(RUNTIME)?],
        buffers: Vec::new(),
    };
    let mut places = FxHashMap::from_iter([((false, STATE as usize), 0), ((false, RUNTIME as usize), 2)]);
    let mut done = 0;
    while let Some(mut entries) = all.tables.get_mut(done).map(|own| std::mem::take(&mut own.entries)) {
        for (_, value) in &mut entries {
            let is_buffer = matches!(value, Datum::Buffer(_));
            let (Datum::Table(number) | Datum::Buffer(number)) = value else { continue };
            let next = if is_buffer { all.buffers.len() } else { all.tables.len() };
            let place = *places.entry((is_buffer, *number)).or_insert(next);
            match (place == next, is_buffer) {
                (true, true) => all.buffers.push(piece(*number as u64).unwrap_or_default().to_vec()),
                (true, false) => all.tables.push(table(*number as u64)?),
                _ => {}
            }
            *number = place;
        }
        all.tables[done].entries = entries;
        done += 1;
    }
    Ok(all)
}
