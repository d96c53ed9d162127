//! Between TOML and script values. Three numbers are a vector, or under `at` a position.

use glam::{DVec3, EulerRot};
use mlua::{Lua, Value};
use toml::Value as Toml;

use crate::raw::Val;

/// Deep enough for any field, and shallow enough that a table which holds itself soon ends.
const MAX_DEPTH: usize = 5;

fn triple(items: &[Toml]) -> Option<DVec3> {
    let number = |own: &Toml| own.as_float().or(own.as_integer().map(|own| own as f64));
    let [x, y, z] = items else { return None };
    Some(DVec3::new(number(x)?, number(y)?, number(z)?))
}

pub fn to_script(lua: &Lua, key: &str, value: &Toml) -> mlua::Result<Val> {
    let text = |text: &str| lua.create_string(text).map(|own| Val::Other(Value::String(own)));
    Ok(match value {
        Toml::String(own) => text(own)?,
        Toml::Datetime(own) => text(&own.to_string())?,
        Toml::Integer(own) => Val::Number(*own as f64),
        Toml::Float(own) => Val::Number(*own),
        Toml::Boolean(own) => Val::Other(Value::Boolean(*own)),
        Toml::Array(items) => match triple(items) {
            Some(own) if key == "at" && own.abs().cmple(DVec3::splat(karst_core::WORLD_LIMIT_M)).all() => {
                Val::Position(own + 0.0)
            }
            Some(own) => Val::Vector(own.as_vec3()),
            None => {
                let items =
                    items.iter().map(|own| to_script(lua, "", own)).collect::<mlua::Result<Vec<_>>>()?;
                Val::Other(Value::Table(lua.create_sequence_from(items)?))
            }
        },
        Toml::Table(fields) => Val::Other(Value::Table(table_to_script(lua, fields.iter())?)),
    })
}

pub fn table_to_script<'a>(
    lua: &Lua,
    fields: impl Iterator<Item = (&'a String, &'a Toml)>,
) -> mlua::Result<mlua::Table> {
    let table = lua.create_table()?;
    for (key, value) in fields {
        table.raw_set(&**key, to_script(lua, key, value)?)?;
    }
    Ok(table)
}

/// `None` for what TOML has no form for.
pub fn from_script(value: Val, depth: usize) -> Option<Toml> {
    let rounded = |numbers: [f64; 3]| Toml::from(numbers.map(|own| (own * 1e4).round() / 1e4 + 0.0).to_vec());
    Some(match value {
        Val::Number(own) if own.is_finite() => Toml::Float(own),
        Val::Vector(own) if own.is_finite() => rounded(own.as_dvec3().into()),
        Val::Position(own) => rounded(own.into()),
        Val::Rotation(own) => rounded(<[f64; 3]>::from(own.to_euler(EulerRot::YXZ)).map(f64::to_degrees)),
        Val::Other(Value::Boolean(own)) => own.into(),
        Val::Text(own) => own.as_str().into(),
        Val::Other(Value::String(own)) => own.to_string_lossy().into(),
        Val::Other(Value::Table(table)) if depth < MAX_DEPTH => {
            if table.raw_len() > 0 {
                return Some(Toml::Array(
                    table.sequence_values().flatten().filter_map(|own| from_script(own, depth + 1)).collect(),
                ));
            }
            let field = |(key, own): (String, Val)| Some((key, from_script(own, depth + 1)?));
            Toml::Table(table.pairs().flatten().filter_map(field).collect())
        }
        _ => return None,
    })
}
