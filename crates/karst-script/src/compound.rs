//! Lists, functions and buffers, as script calls take and return them.

use karst_core::{Error, Result, Text};
use karst_mem::Scratch;
use mlua::{Buffer, Lua, Table, Value};

use crate::convert::{FromScript, ToScript, Typed, expected, vm_error};
use crate::declare::Options;
use crate::raw::Val;
use crate::watchdog::spend_steps;

const MAX_NAME_BYTES: usize = 200;

impl<T: Typed> Typed for Vec<T> {
    fn luau_type() -> String {
        format!("{{ {} }}", T::luau_type())
    }

    fn options() -> Option<Options> {
        T::options()
    }
}

impl<T: FromScript> FromScript for Vec<T> {
    fn from_script(value: Val) -> Result<Self> {
        let table = Table::from_script(value)?;
        if table.raw_len() == 0 && !table.is_empty() {
            return Err(
                Error::new("expected a list, got a table of names").remedy("put it in braces of its own")
            );
        }
        spend_steps(10 * table.raw_len());
        let item = |index: usize| {
            T::from_script(table.raw_get(index).map_err(vm_error)?)
                .map_err(|error| error.within(format_args!("item {index}")))
        };
        (1..=table.raw_len()).map(item).collect()
    }
}

impl<T: ToScript> ToScript for Vec<T> {
    fn to_script(self, lua: &Lua) -> Result<Val> {
        Scratch::from_iter(self).to_script(lua)
    }
}

impl<T: Typed> Typed for Scratch<T> {
    fn luau_type() -> String {
        Vec::<T>::luau_type()
    }

    fn options() -> Option<Options> {
        T::options()
    }
}

impl<T: ToScript> ToScript for Scratch<T> {
    fn to_script(self, lua: &Lua) -> Result<Val> {
        let items: Result<Scratch<Val>> = self.into_iter().map(|item| item.to_script(lua)).collect();
        lua.create_sequence_from(items?).map_err(vm_error)?.to_script(lua)
    }
}

/// A tag, a layer, a group or the like.
pub struct Name(pub Text);

impl Typed for Name {
    fn luau_type() -> String {
        String::luau_type()
    }
}

impl FromScript for Name {
    fn from_script(value: Val) -> Result<Self> {
        let name = Text::from_script(value)?;
        let error =
            || Error::new(format!("the name is longer than {MAX_NAME_BYTES} bytes")).remedy("shorten it");
        (name.len() <= MAX_NAME_BYTES).then_some(Self(name)).ok_or_else(error)
    }
}

/// One name, or a list of them.
pub struct Names(pub Scratch<Text>);

impl Names {
    pub fn strings(self) -> Vec<String> {
        self.0.into_iter().map(String::from).collect()
    }
}

impl Typed for Names {
    fn luau_type() -> String {
        "string | { string }".to_owned()
    }
}

impl FromScript for Names {
    fn from_script(value: Val) -> Result<Self> {
        Ok(Self(match value {
            Val::Other(Value::Table(_)) => {
                Vec::<Name>::from_script(value)?.into_iter().map(|name| name.0).collect()
            }
            _ => Scratch::from_iter([Name::from_script(value)?.0]),
        }))
    }
}

impl Typed for Val {
    fn luau_type() -> String {
        "any".to_owned()
    }
}

impl FromScript for Val {
    fn from_script(value: Val) -> Result<Self> {
        Ok(value)
    }
}

impl ToScript for Val {
    fn to_script(self, _: &Lua) -> Result<Val> {
        Ok(self)
    }
}

impl Typed for Buffer {
    fn luau_type() -> String {
        "buffer".to_owned()
    }
}

impl FromScript for Buffer {
    fn from_script(value: Val) -> Result<Self> {
        if let Val::Other(Value::Buffer(buffer)) = value {
            Ok(buffer)
        } else {
            Err(expected("a buffer", &value))
        }
    }
}

impl ToScript for Buffer {
    fn to_script(self, _: &Lua) -> Result<Val> {
        Ok(Val::Other(Value::Buffer(self)))
    }
}

/// Declares values that Rust only checks the kind of, since a sequel is what uses them.
macro_rules! passed_on {
    ($($name:ident = $luau:literal, $what:literal, [$kinds:pat];)+) => {$(
        pub struct $name;

        impl Typed for $name {
            fn luau_type() -> String {
                $luau.to_owned()
            }
        }

        impl FromScript for $name {
            fn from_script(value: Val) -> Result<Self> {
                if matches!(value, $kinds) { Ok(Self) } else { Err(expected($what, &value)) }
            }
        }
    )+};
}

passed_on! {
    Body = "(() -> ...any)", "a function", [Val::Other(Value::Function(_))];
    Callback = "string | (...any) -> ...any", "a module's function, or its name", [Val::Text(_) | Val::Other(Value::Function(_))];
    Blueprint = "string | { [string]: any }", "a module's name, or a table", [Val::Text(_) | Val::Other(Value::Table(_))];
    Children = "{ any }", "a list of tables", [Val::Other(Value::Table(_))];
    Target = "any", "an entity or a table", [Val::Entity(_) | Val::Other(Value::Table(_))];
}
