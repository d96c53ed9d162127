//! The kinds of value that 2D calls take.

use std::collections::BTreeMap;

use glam::{DVec2, UVec2, Vec2, Vec3Swizzles};
use karst_core::color::srgb_bytes;
use karst_core::{Error, Result, WORLD_LIMIT_M};
use mlua::Table;

use crate::compound::Name;
use crate::convert::{Color, FromScript, ToScript, Typed, expected, vm_error, within};
use crate::declare::Options;
use crate::raw::Val;
use crate::watchdog::spend_steps;

fn pair(value: Val, least: f64, most: f64) -> Result<DVec2> {
    let both = match value {
        Val::Number(number) => DVec2::splat(number),
        Val::Vector(vector) => vector.xy().as_dvec2(),
        other => return Err(expected("a number or a vector", &other)),
    };
    within(both.x, least, most).and(within(both.y, least, most)).map(|_| both)
}

fn whole(number: f64) -> Result<f64> {
    (number.fract() == 0.0).then_some(number).ok_or_else(|| {
        Error::new(format!("{number} is not a whole number")).remedy("round it, as with `math.floor`")
    })
}

macro_rules! values {
    ($($(#[$doc:meta])* $name:ident($inner:ty) = $luau:literal, $value:ident => $read:expr;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(pub $inner);

        impl Typed for $name {
            fn luau_type() -> String {
                $luau.to_owned()
            }
        }

        impl FromScript for $name {
            fn from_script($value: Val) -> Result<Self> {
                Ok(Self($read))
            }
        }
    )+};
}

values! {
    /// A size, which may be nothing.
    Flat(DVec2) = "number | vector", value => pair(value, 0.0, WORLD_LIMIT_M)?;
    Share(Vec2) = "number | vector", value => pair(value, -100.0, 100.0)?.as_vec2();
    Pixels(UVec2) = "number | vector", value => pair(value, 1.0, 1e6).and_then(|own| whole(own.x).and(whole(own.y)).map(|_| own))?.as_uvec2();
    Gap(u32) = "number", value => whole(within(f64::from_script(value)?, 0.0, 16_384.0)?)? as u32;
    /// From 1 for scripts, and from 0 here.
    Ordinal(u32) = "number", value => whole(within(f64::from_script(value)?, 1.0, 1e6)?)? as u32 - 1;
    Order(f32) = "number", value => within(f64::from_script(value)?, -1e6, 1e6)? as f32 + 0.0;
    /// A column or a row.
    Index(i32) = "number", value => whole(within(f64::from_script(value)?, -WORLD_LIMIT_M, WORLD_LIMIT_M)?)? as i32;
    /// As a file holds it.
    Bytes([u8; 3]) = "string", value => srgb_bytes(Color::from_script(value)?.0);
}

/// A table by name.
pub struct Named<T>(pub BTreeMap<String, T>);

impl<T: Typed> Typed for Named<T> {
    fn luau_type() -> String {
        format!("{{ [string]: {} }}", T::luau_type())
    }

    fn options() -> Option<Options> {
        T::options()
    }
}

impl<T: FromScript> FromScript for Named<T> {
    fn from_script(value: Val) -> Result<Self> {
        let table = Table::from_script(value)?;
        if table.raw_len() > 0 {
            return Err(
                Error::new("expected a table of names, got a list").remedy("write each like `name = …`")
            );
        }
        // Sorted before they are checked, since the table's own order is not repeatable.
        let named = |pair: mlua::Result<(Val, Val)>| {
            pair.map_err(vm_error).and_then(|(key, value)| Ok((Name::from_script(key)?.0, value)))
        };
        let all: BTreeMap<karst_core::Text, Val> = table.pairs().map(named).collect::<Result<_>>()?;
        spend_steps(40 * all.len());
        let read = |(name, value): (String, Val)| {
            T::from_script(value)
                .map_err(|error| error.within(format_args!("`{name}`")))
                .map(|own| (name, own))
        };
        all.into_iter().map(|(name, own)| read((name.into(), own))).collect::<Result<_>>().map(Self)
    }
}

impl<T: ToScript> ToScript for Named<T> {
    fn to_script(self, lua: &mlua::Lua) -> Result<Val> {
        let all: Result<Vec<_>> =
            self.0.into_iter().map(|(name, own)| Ok((name, own.to_script(lua)?))).collect();
        lua.create_table_from(all?).map_err(vm_error)?.to_script(lua)
    }
}

/// Declares a table of named arguments that may also be given as just one of its fields.
macro_rules! or_text {
    ($name:ident($options:ident)) => {
        pub enum $name {
            Text(String),
            Table(Box<$options>),
        }

        impl $crate::convert::Typed for $name {
            fn luau_type() -> String {
                format!("string | {}", stringify!($options))
            }

            fn options() -> Option<$crate::declare::Options> {
                $options::options()
            }
        }

        impl $crate::convert::FromScript for $name {
            fn from_script(value: $crate::raw::Val) -> karst_core::Result<Self> {
                match value {
                    $crate::raw::Val::Other(mlua::Value::Table(_)) => {
                        $options::from_script(value).map(|own| Self::Table(Box::new(own)))
                    }
                    _ => String::from_script(value).map(Self::Text),
                }
            }
        }
    };
}
pub(crate) use or_text;
