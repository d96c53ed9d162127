//! What a game's own tools, and the console, can do in the editor.

use karst_core::{Error, Result};
use mlua::Table;

use crate::compound::Name;
use crate::convert::vm_error;
use crate::declare::{Call, declare};
use crate::plain;
use crate::raw::Val;
use crate::watchdog::spend_steps;

type FieldsOf = dyn Fn(&str) -> Option<toml::Table>;

/// The editor's side of a call to a script.
pub struct Editing {
    pub selection: Vec<String>,
    /// The open scene's objects.
    pub fields_of: Box<FieldsOf>,
    /// They are made when the call ends.
    pub edits: Vec<Edit>,
}

pub enum Edit {
    Place(toml::Table),
    Set(String, toml::Table),
    Remove(String),
}

fn editing<'a>(call: &'a mut Call) -> Result<&'a mut Editing> {
    spend_steps(2_000);
    let outside = || {
        Error::new("it was called outside the editor")
            .remedy("call it from a module in `editor/`, or from the console")
    };
    call.host.editing.as_mut().ok_or_else(outside)
}

fn existing(call: &mut Call, id: &str) -> Result<toml::Table> {
    (editing(call)?.fields_of)(id).ok_or_else(|| {
        Error::new(format!("the scene has no object `{id}`")).remedy("take ids from `editor.selection`")
    })
}

fn as_written(fields: Table) -> toml::Table {
    let Some(toml::Value::Table(mut fields)) = plain::from_script(Val::Other(mlua::Value::Table(fields)), 0)
    else {
        return toml::Table::new();
    };
    if let Some(angles) = fields.remove("rotation") {
        fields.insert("rotation_deg".to_owned(), angles);
    }
    fields
}

declare! {
    /// For a game's [own tools](editor.md#your-own-tools). Changes to objects are made when the tool's function returns.
    editor = "editor";

    /// Adds an object to the open scene. It takes the fields of `world.spawn` that a file can hold.
    Changes place(call, fields: Table) -> () {
        editing(call).map(|editing| editing.edits.push(Edit::Place(as_written(fields))))
    }

    /// The ids of the selected objects.
    Reads selection(call) -> Vec<String> { Ok(editing(call)?.selection.clone()) }

    /// An object's fields, as its file has them.
    Reads get(call, id: Name) -> Table {
        let fields = existing(call, &id.0)?;
        plain::table_to_script(call.lua, fields.iter()).map_err(vm_error)
    }

    /// Changes the fields that are given, and keeps the rest.
    Changes set(call, id: Name, fields: Table) -> () {
        existing(call, &id.0)?;
        editing(call).map(|editing| editing.edits.push(Edit::Set(id.0.to_string(), as_written(fields))))
    }

    /// Takes an object out of the scene, with its children.
    Changes remove(call, id: Name) -> () {
        existing(call, &id.0)?;
        editing(call).map(|editing| editing.edits.push(Edit::Remove(id.0.to_string())))
    }
}
