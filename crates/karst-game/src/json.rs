//! `state` as JSON, for `--stats`.

use karst_script::{Datum, ScriptData};
use serde_json::{Value, json};

/// Common JSON readers refuse anything deeper.
const MAX_DEPTH: usize = 100;

/// A shared table is written at each use, which can multiply without end.
const MAX_REPEATED_VALUES: usize = 1_000_000;

pub fn state(data: &ScriptData) -> Value {
    let mut writer = Writer { data, open: Vec::new(), seen: vec![false; data.tables.len()], repeated: 0 };
    writer.table(ScriptData::STATE)
}

struct Writer<'a> {
    data: &'a ScriptData,
    open: Vec<usize>,
    seen: Vec<bool>,
    repeated: usize,
}

impl Writer<'_> {
    fn table(&mut self, index: usize) -> Value {
        let entries = &self.data.tables[index].entries;
        if self.open.contains(&index) {
            return json!("(cycle)");
        }
        if self.open.len() >= MAX_DEPTH {
            return json!("(too deep)");
        }
        if std::mem::replace(&mut self.seen[index], true) {
            self.repeated += entries.len();
            if self.repeated > MAX_REPEATED_VALUES {
                return json!("(shared)");
            }
        }
        // An empty table could be either; `state` itself is a record, and others are most often lists.
        let is_array =
            entries.iter().zip(1u32..).all(|((key, _), place)| *key == Datum::Number(place.into()))
                && !(entries.is_empty() && index == ScriptData::STATE);
        self.open.push(index);
        let value = if is_array {
            entries.iter().map(|(_, value)| self.value(value)).collect()
        } else {
            Value::Object(entries.iter().map(|(key, value)| (self.key(key), self.value(value))).collect())
        };
        self.open.pop();
        value
    }

    fn key(&mut self, key: &Datum) -> String {
        match (key, self.value(key)) {
            (Datum::Entity(id), _) => format!("entity {}", id.0),
            (_, Value::String(text)) => text,
            (_, other) => other.to_string(),
        }
    }

    fn value(&mut self, datum: &Datum) -> Value {
        match datum {
            Datum::Table(index) => self.table(*index),
            Datum::Buffer(index) => json!({ "buffer_bytes": self.data.buffers[*index].len() }),
            _ => plain(datum),
        }
    }
}

/// `null` for a table or a buffer.
pub fn plain(datum: &Datum) -> Value {
    match datum {
        Datum::Boolean(flag) => json!(flag),
        Datum::Number(value) => number(*value),
        Datum::String(bytes) => json!(String::from_utf8_lossy(bytes)),
        Datum::Entity(id) => json!({ "entity": id.0 }),
        Datum::Player(id) => json!({ "player": id.0 }),
        Datum::Vector(vector) => vector.as_dvec3().to_array().map(number).into(),
        Datum::Position(position) => position.to_array().map(number).into(),
        Datum::Rotation(rotation) => rotation.to_array().map(number).into(),
        Datum::Table(_) | Datum::Buffer(_) => Value::Null,
    }
}

/// Whole numbers have no fraction, and those that JSON lacks become text.
fn number(value: f64) -> Value {
    if !value.is_finite() {
        json!(value.to_string().to_lowercase())
    } else if value.fract() == 0.0 && value.abs() < 2f64.powi(53) {
        json!(value as i64)
    } else {
        json!(value)
    }
}
