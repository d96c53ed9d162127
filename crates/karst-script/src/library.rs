//! Script calls that a game's own Rust adds.

use std::sync::OnceLock;

use glam::{DVec3, Vec3};
use karst_core::{Error, Result};

use crate::convert::{self, FromScript, ToScript, Typed, vm_error};
use crate::declare::{Arguments, Call, Field, Item, Kind, Run, Section, argument_error};
use crate::host::Phase;
use crate::raw::Val;

static ADDED: OnceLock<Vec<Library>> = OnceLock::new();

/// A table of calls, such as `terrain` is, that every script can use.
pub struct Library {
    name: &'static str,
    doc: &'static str,
    calls: Vec<Declared>,
}

struct Declared {
    name: &'static str,
    doc: &'static str,
    parameters: Vec<(&'static str, String)>,
    returns: String,
    run: Run,
}

/// A place in the world, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Position(pub [f64; 3]);

/// Luau's `vector`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vector(pub [f32; 3]);

/// A copy of a Luau `buffer`.
#[derive(Debug, Clone, PartialEq)]
pub struct Buffer(pub Vec<u8>);

/// What a call can take: `f64`, `bool`, `String`, [`Position`], [`Vector`], [`Buffer`], or an `Option` or a `Vec` of one.
pub trait Argument: FromScript {}

/// What a call can return: the same, or `()`.
pub trait Returned: ToScript {}

macro_rules! values {
    ($($type:ty),+) => {$(impl Argument for $type {} impl Returned for $type {})+};
}

values!(f64, bool, String, Position, Vector, Buffer);
impl<T: Argument> Argument for Option<T> {}
impl<T: Argument> Argument for Vec<T> {}
impl<T: Returned> Returned for Option<T> {}
impl<T: Returned> Returned for Vec<T> {}
impl Returned for () {}

macro_rules! stands_for {
    ($own:ident, $inner:ty, $read:expr, $write:expr) => {
        impl Typed for $own {
            fn luau_type() -> String {
                <$inner>::luau_type()
            }
        }

        impl FromScript for $own {
            fn from_script(value: Val) -> Result<Self> {
                <$inner>::from_script(value).map($read).map(Self)
            }
        }

        impl ToScript for $own {
            fn to_script(self, lua: &mlua::Lua) -> Result<Val> {
                let write: fn(_, &mlua::Lua) -> Result<$inner> = $write;
                write(self.0, lua)?.to_script(lua)
            }
        }
    };
}

stands_for!(Position, convert::Position, |own| own.0.to_array(), |own, _| Ok(convert::Position(
    DVec3::from_array(own)
)));
stands_for!(Vector, Vec3, |own| own.to_array(), |own, _| Ok(Vec3::from_array(own)));
stands_for!(Buffer, mlua::Buffer, |own| own.to_vec(), |own: Vec<u8>, lua| lua
    .create_buffer(own)
    .map_err(vm_error));

/// A function of up to four [`Argument`]s, which returns `Result<impl Returned, String>`. An `Err` is a script error.
pub trait Function<A, const COUNT: usize>: Sync + 'static {
    type Output: Returned;

    #[doc(hidden)]
    fn types() -> [String; COUNT];

    #[doc(hidden)]
    fn call(&self, names: [&str; COUNT], arguments: Arguments) -> Result<Self::Output>;
}

macro_rules! functions {
    ($($count:literal: ($($type:ident $index:literal),*))+) => {$(
        impl<F, R: Returned, $($type: Argument),*> Function<($($type,)*), $count> for F
        where
            F: Fn($($type),*) -> Result<R, String> + Sync + 'static,
        {
            type Output = R;

            fn types() -> [String; $count] {
                [$($type::luau_type()),*]
            }

            #[allow(unused_mut, reason = "one of them takes no arguments")]
            fn call(&self, names: [&str; $count], mut arguments: Arguments) -> Result<R> {
                if arguments[$count..].iter().any(|extra| !matches!(extra, Val::Nil)) {
                    return Err(Error::new("too many arguments").remedy(format!("it takes ({})", names.join(", "))));
                }
                self($(
                    $type::from_script(std::mem::replace(&mut arguments[$index], Val::Nil))
                        .map_err(|error| argument_error(error, names[$index]))?
                ),*)
                .map_err(Error::new)
            }
        }
    )+};
}

functions!(0: () 1: (A 0) 2: (A 0, B 1) 3: (A 0, B 1, C 2) 4: (A 0, B 1, C 2, D 3));

/// As a doc comment has it.
fn spaced(doc: &str) -> &'static str {
    format!(" {}", doc.replace('\n', " ")).leak()
}

impl Library {
    /// `name` is that of its global, in lower case.
    pub fn new(name: &'static str, doc: &str) -> Self {
        Self { name, doc: spaced(doc), calls: Vec::new() }
    }

    /// Adds a call whose result follows from its arguments alone, which saves, replays and multiplayer rely on.
    #[must_use]
    pub fn function<A, const COUNT: usize, F: Function<A, COUNT>>(
        self,
        name: &'static str,
        parameters: [&'static str; COUNT],
        doc: &str,
        function: F,
    ) -> Self {
        let run = move |call: &mut Call, arguments| function.call(parameters, arguments)?.to_script(call.lua);
        self.with::<A, COUNT, F>(name, parameters, doc, Box::leak(Box::new(run)))
    }

    /// Adds a call that acts outside the game, and returns nothing. A tick that is run again, as after a rewind, skips it.
    #[must_use]
    pub fn effect<A, const COUNT: usize, F: Function<A, COUNT, Output = ()>>(
        self,
        name: &'static str,
        parameters: [&'static str; COUNT],
        doc: &str,
        function: F,
    ) -> Self {
        let run = move |call: &mut Call, arguments| {
            if call.host.phase == Phase::Loading {
                return Err(Error::new("a script may not do this as it loads").remedy("do this in `start`"));
            }
            let is_due = !call.host.world.is_correcting && call.host.is_first_time();
            is_due.then(|| function.call(parameters, arguments)).transpose().map(|_| Val::Nil)
        };
        self.with::<A, COUNT, F>(name, parameters, doc, Box::leak(Box::new(run)))
    }

    fn with<A, const COUNT: usize, F: Function<A, COUNT>>(
        mut self,
        name: &'static str,
        parameters: [&'static str; COUNT],
        doc: &str,
        run: Run,
    ) -> Self {
        let parameters = parameters.into_iter().zip(F::types()).collect();
        self.calls.push(Declared {
            name,
            doc: spaced(doc),
            parameters,
            returns: F::Output::luau_type(),
            run,
        });
        self
    }

    fn section(&self) -> Section {
        let field = |(name, luau_type): &(&'static str, String)| Field {
            name,
            doc: "",
            luau_type: luau_type.clone(),
            options: None,
        };
        let item = |own: &Declared| Item {
            kind: Kind::Reads,
            name: own.name,
            doc: own.doc,
            parameters: own.parameters.iter().map(field).collect(),
            returns: own.returns.clone(),
            record: None,
            run: own.run,
        };
        Section { name: self.name, doc: self.doc, items: self.calls.iter().map(item).collect() }
    }
}

/// Once, before any script is loaded. A library takes the place of one of Karst's with its name, so that a name
/// which a later Karst adds breaks no game.
pub fn add(libraries: Vec<Library>) -> Result<()> {
    let is_word = |name: &str| {
        name.starts_with(|own: char| own.is_ascii_lowercase())
            && name.chars().all(|own| own.is_ascii_alphanumeric() || own == '_')
    };
    let mut names = libraries.iter().flat_map(|own| own.calls.iter().map(|call| call.name).chain([own.name]));
    if let Some(name) = names.find(|own| !is_word(own)) {
        return Err(Error::new(format!("a library or a call cannot be named `{name}`"))
            .remedy("begin with a small letter, and go on with letters, digits and `_`"));
    }
    ADDED.set(libraries).map_err(|_| Error::new("the engine has been started already"))
}

pub fn has_any() -> bool {
    ADDED.get().is_some_and(|all| !all.is_empty())
}

/// Karst's own, and those that have been added.
pub(crate) fn with_added(mut own: Vec<Section>) -> Vec<Section> {
    for library in ADDED.get().into_iter().flatten() {
        own.retain(|section| section.name != library.name);
        own.push(library.section());
    }
    own
}
