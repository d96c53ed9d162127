//! The types that script calls take and return. Each knows its Luau type and what it refuses.

use glam::{DQuat, DVec3, Vec3};
use karst_core::color::{linear_from_srgb, srgb_bytes};
use karst_core::{Error, Result, Text, WORLD_LIMIT_M};
use karst_sim::EntityId;
use mlua::{Lua, Table, Value};

use crate::declare::Options;
use crate::raw::Val;

pub trait Typed {
    fn luau_type() -> String;

    /// The fields, if this is a table of named arguments.
    fn options() -> Option<Options> {
        None
    }
}

pub trait FromScript: Typed + Sized {
    fn from_script(value: Val) -> Result<Self>;
}

pub trait ToScript: Typed {
    fn to_script(self, lua: &Lua) -> Result<Val>;
}

impl Val {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Number(_) => "number",
            Self::Vector(_) => "vector",
            Self::Position(_) => "position",
            Self::Rotation(_) => "rotation",
            Self::Entity(_) => "entity",
            Self::Text(_) => "string",
            Self::Other(value) => value.type_name(),
        }
    }
}

pub fn expected(what: &str, found: &Val) -> Error {
    Error::new(format!("expected {what}, got {}", found.type_name()))
}

pub fn vm_error(error: mlua::Error) -> Error {
    Error::new(error.to_string())
}

macro_rules! typed {
    ($($type:ty = $name:literal),+ $(,)?) => {$(
        impl Typed for $type {
            fn luau_type() -> String {
                $name.to_owned()
            }
        }
    )+};
}

typed! {
    () = "()", bool = "boolean", f64 = "number", String = "string", Text = "string", Table = "{ [any]: any }",
    Vec3 = "vector", Position = "Position", DQuat = "Rotation", EntityId = "Entity",
    Velocity = "vector", Extent = "number | vector", Room = "number | vector", Scale = "number | vector", Color = "string", Span = "{ number }", Seed = "number",
}

impl<T: Typed> Typed for Option<T> {
    fn luau_type() -> String {
        let inner = T::luau_type();
        if inner.contains('|') { format!("({inner})?") } else { format!("{inner}?") }
    }

    fn options() -> Option<Options> {
        T::options()
    }
}

impl<T: FromScript> FromScript for Option<T> {
    fn from_script(value: Val) -> Result<Self> {
        if matches!(value, Val::Nil) { Ok(None) } else { T::from_script(value).map(Some) }
    }
}

impl<T: ToScript> ToScript for Option<T> {
    fn to_script(self, lua: &Lua) -> Result<Val> {
        self.map_or(Ok(Val::Nil), |value| value.to_script(lua))
    }
}

/// Types that are one kind of Luau value, with nothing more to check.
macro_rules! direct {
    ($($type:ty, $what:literal, $inner:ident => [$($val:tt)+];)+) => {$(
        impl FromScript for $type {
            fn from_script(value: Val) -> Result<Self> {
                match value {
                    $($val)+ => Ok($inner),
                    other => Err(expected($what, &other)),
                }
            }
        }

        impl ToScript for $type {
            fn to_script(self, _: &Lua) -> Result<Val> {
                let $inner = self;
                Ok($($val)+)
            }
        }
    )+};
}

direct! {
    bool, "true or false", flag => [Val::Other(Value::Boolean(flag))];
    Table, "a table", table => [Val::Other(Value::Table(table))];
    DQuat, "a rotation, made with `rotation { yaw_deg = … }`", rotation => [Val::Rotation(rotation)];
    EntityId, "an entity", id => [Val::Entity(id)];
}

impl ToScript for () {
    fn to_script(self, _: &Lua) -> Result<Val> {
        Ok(Val::Nil)
    }
}

fn finite(number: f64) -> Result<f64> {
    if number.is_finite() {
        return Ok(number);
    }
    let name = if number.is_nan() { "NaN" } else { "infinite" };
    Err(Error::new(format!("the number is {name}"))
        .remedy("look for a division by zero, or a zero vector being normalised"))
}

pub fn within(number: f64, least: f64, most: f64) -> Result<f64> {
    if (least..=most).contains(&finite(number)?) {
        return Ok(number);
    }
    Err(Error::new(format!("{number:?} is out of range"))
        .remedy(format!("use a number from {least} to {most}")))
}

fn each_within(vector: DVec3, least: f64, most: f64) -> Result<DVec3> {
    for (axis, number) in ["x", "y", "z"].into_iter().zip(vector.to_array()) {
        within(number, least, most).map_err(|error| error.within(axis))?;
    }
    Ok(vector)
}

impl FromScript for f64 {
    fn from_script(value: Val) -> Result<Self> {
        match value {
            Val::Number(number) => finite(number),
            other => Err(expected("a number", &other)),
        }
    }
}

impl ToScript for f64 {
    fn to_script(self, _: &Lua) -> Result<Val> {
        Ok(Val::Number(self))
    }
}

/// Numbers with a range.
macro_rules! ranged {
    ($($name:ident: $least:expr, $most:expr;)+) => {$(
        pub struct $name(pub f64);

        typed!($name = "number");

        impl FromScript for $name {
            fn from_script(value: Val) -> Result<Self> {
                within(f64::from_script(value)?, $least, $most).map(Self)
            }
        }
    )+};
}

const FLAT_DEPTH_M: f32 = 0.001_1;
const MAX_SPEED: f64 = 10_000.0;
const MAX_LENGTH_M: f64 = 100_000.0;

ranged! {
    Coordinate: -WORLD_LIMIT_M, WORLD_LIMIT_M;
    Length: 0.001, MAX_LENGTH_M;
    Distance: 0.0, MAX_LENGTH_M;
    Speed: 0.0, MAX_SPEED;
    Fraction: 0.0, 1.0;
    Brightness: 0.0, 1e9;
    Rate: -100.0, 100.0;
    Cone: 0.1, 180.0;
    FStop: 0.01, 64.0;
    Slope: 0.0, 89.0;
    Pitch: -90.0, 90.0;
    Angle: -1e12, 1e12;
    FieldOfView: 1.0, 170.0;
    Exposure: -10.0, 24.0;
    Visibility: 1.0, 1e9;
    Mass: 0.001, 1e9;
    Force: 0.0, 1e12;
    Ticks: 0.0, 1e12;
    Count: 1.0, 1e6;
    Signed: -1.0, 1.0;
    Gain: 0.0, 16.0;
    TimeScale: 0.01, 4.0;
    Reach: 0.0, 10_000.0;
    Units: 0.0, 10_000.0;
}

impl FromScript for String {
    fn from_script(value: Val) -> Result<Self> {
        match value {
            Val::Text(text) => Ok(text.into()),
            Val::Other(Value::String(text)) => Ok(text.to_string_lossy()),
            Val::Number(number) => Ok(number.to_string()),
            other => Err(expected("a string", &other)),
        }
    }
}

impl ToScript for String {
    fn to_script(self, lua: &Lua) -> Result<Val> {
        Ok(Val::Other(Value::String(lua.create_string(self).map_err(vm_error)?)))
    }
}

impl FromScript for Text {
    fn from_script(value: Val) -> Result<Self> {
        match value {
            Val::Text(text) => Ok(text),
            Val::Number(number) => Ok(smol_str::format_smolstr!("{number}")),
            other => String::from_script(other).map(Self::from),
        }
    }
}

impl ToScript for Text {
    fn to_script(self, _: &Lua) -> Result<Val> {
        Ok(Val::Text(self))
    }
}

impl FromScript for Vec3 {
    fn from_script(value: Val) -> Result<Self> {
        match value {
            Val::Vector(vector) => each_within(vector.as_dvec3(), f64::MIN, f64::MAX).map(|_| vector),
            other => Err(expected("a vector, made with `vector.create(x, y, z)`", &other)),
        }
    }
}

impl ToScript for Vec3 {
    fn to_script(self, _: &Lua) -> Result<Val> {
        Ok(Val::Vector(self))
    }
}

/// Always finite and inside the world: every position that a script gets has been through here.
pub struct Position(pub DVec3);

impl FromScript for Position {
    fn from_script(value: Val) -> Result<Self> {
        match value {
            Val::Position(position) => Ok(Self(position)),
            other => Err(expected("a position, made with `position(x, y, z)`", &other)),
        }
    }
}

impl ToScript for Position {
    fn to_script(self, _: &Lua) -> Result<Val> {
        // Adding zero turns −0 into 0, so that equal positions have equal bits.
        each_within(self.0 + 0.0, -WORLD_LIMIT_M, WORLD_LIMIT_M).map(Val::Position)
    }
}

pub struct Velocity(pub DVec3);

impl FromScript for Velocity {
    fn from_script(value: Val) -> Result<Self> {
        each_within(Vec3::from_script(value)?.as_dvec3(), -MAX_SPEED, MAX_SPEED).map(Self)
    }
}

fn number_or_vector(value: Val, least: f64, most: f64) -> Result<Vec3> {
    match value {
        Val::Number(number) => Ok(Vec3::splat(within(number, least, most)? as f32)),
        Val::Vector(vector) => each_within(vector.as_dvec3(), least, most).map(|_| vector),
        other => Err(expected("a number or a vector", &other)),
    }
}

pub struct Extent(pub Vec3);

impl FromScript for Extent {
    fn from_script(value: Val) -> Result<Self> {
        // In 2D it has no depth.
        let value = if let Val::Vector(size @ Vec3 { z: 0.0, .. }) = value {
            Val::Vector(size.with_z(FLAT_DEPTH_M))
        } else {
            value
        };
        number_or_vector(value, 0.001, MAX_LENGTH_M).map(Self)
    }
}

/// An extent that may be flat.
pub struct Room(pub Vec3);

impl FromScript for Room {
    fn from_script(value: Val) -> Result<Self> {
        number_or_vector(value, 0.0, MAX_LENGTH_M).map(Self)
    }
}

pub struct Scale(pub Vec3);

impl FromScript for Scale {
    fn from_script(value: Val) -> Result<Self> {
        number_or_vector(value, -MAX_LENGTH_M, MAX_LENGTH_M).map(Self)
    }
}

/// Linear here; `"#rrggbb"` in sRGB for scripts.
pub struct Color(pub Vec3);

impl FromScript for Color {
    fn from_script(value: Val) -> Result<Self> {
        let text = Text::from_script(value)?;
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let [_, red, green, blue] = (digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()))
            .ok_or_else(|| {
                Error::new(format!("{text:?} is not a colour")).remedy("write it like \"#ff8040\"")
            })?
            .to_be_bytes();
        Ok(Self([red, green, blue].map(|byte| linear_from_srgb(f32::from(byte) / 255.0)).into()))
    }
}

impl ToScript for Color {
    fn to_script(self, lua: &Lua) -> Result<Val> {
        let [red, green, blue] = srgb_bytes(self.0);
        format!("#{red:02x}{green:02x}{blue:02x}").to_script(lua)
    }
}

/// Any number. A whole one is itself.
pub struct Seed(pub u64);

impl FromScript for Seed {
    fn from_script(value: Val) -> Result<Self> {
        f64::from_script(value)
            .map(|seed| Self(if seed as i64 as f64 == seed { seed as i64 as u64 } else { seed.to_bits() }))
    }
}

/// `{ least, most }`.
pub struct Span(pub [f64; 2]);

impl FromScript for Span {
    fn from_script(value: Val) -> Result<Self> {
        let table = Table::from_script(value)?;
        match (table.raw_get(1), table.raw_get(2)) {
            (Ok(Val::Number(least)), Ok(Val::Number(most))) if least <= most => Ok(Self([least, most])),
            _ => {
                Err(Error::new("expected two numbers, the lesser first").remedy("write it like `{ 0.5, 2 }`"))
            }
        }
    }
}

/// Declares the Luau strings that stand for the values of a Rust type.
macro_rules! named {
    ($type:ty, $what:literal, $names:expr) => {
        impl $crate::convert::Typed for $type {
            fn luau_type() -> String {
                $names.map(|(name, _)| format!("{name:?}")).join(" | ")
            }
        }

        impl $crate::convert::FromScript for $type {
            fn from_script(value: $crate::raw::Val) -> karst_core::Result<Self> {
                let given = <karst_core::Text as $crate::convert::FromScript>::from_script(value)?;
                let found = $names.into_iter().find(|(name, _)| *name == given).map(|(_, value)| value);
                found.ok_or_else(|| karst_core::Error::unknown($what, &given, $names.map(|(name, _)| name)))
            }
        }

        impl $crate::convert::ToScript for $type {
            fn to_script(self, lua: &mlua::Lua) -> karst_core::Result<$crate::raw::Val> {
                let name = $names
                    .into_iter()
                    .find(|(_, value)| *value == self)
                    .map(|(name, _)| karst_core::Text::new_static(name));
                $crate::convert::ToScript::to_script(name, lua)
            }
        }
    };
}
pub(crate) use named;
