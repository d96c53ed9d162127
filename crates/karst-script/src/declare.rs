//! How script calls are declared, and how a declaration becomes a binding.

use std::cell::RefCell;
use std::rc::Rc;

use crate::network::prediction::Reach;
use karst_core::{Error, Result};
use karst_sim::{CameraRig, Player, PlayerId, Space, SpaceId, World};
use mlua::{Function, Lua, Table, Value};

use crate::convert::{ToScript, Typed, expected, vm_error};
use crate::host::{Host, Phase};
use crate::raw::Val;
use crate::watchdog::spend_steps;

/// What a call costs against the watchdog, beyond anything that it charges itself.
const STEPS_PER_CALL: usize = 40;

/// More than any call takes, so that one too many is noticed.
pub type Arguments = [Val; 5];

/// A library such as `terrain`, a type such as `Entity`, or the global functions.
pub struct Section {
    pub name: &'static str,
    pub doc: &'static str,
    pub items: Vec<Item>,
}

impl Section {
    /// A type's calls take the object as their first argument.
    pub fn is_type(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }

    /// How a call is named in messages and in the manual.
    pub fn title(&self, item: &Item) -> String {
        let joint = match item.kind {
            _ if self.name.is_empty() => "",
            Kind::Reads | Kind::Changes if self.is_type() => ":",
            _ => ".",
        };
        format!("{}{joint}{}", self.name.to_lowercase(), item.name)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A function that any hook may call.
    Reads,
    /// A function that changes the game.
    Changes,
    /// A function that only `draw` may call.
    Draws,
    Get,
    Set,
    /// A metamethod.
    Operator,
}

pub struct Item {
    pub kind: Kind,
    pub name: &'static str,
    pub doc: &'static str,
    pub parameters: Vec<Field>,
    pub returns: String,
    pub record: Option<Options>,
    pub run: Run,
}

pub type Run = &'static (dyn Fn(&mut Call, Arguments) -> Result<Val> + Sync);

/// A parameter, or one of a table of named arguments.
pub struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub luau_type: String,
    pub options: Option<Options>,
}

pub struct Options {
    pub name: &'static str,
    pub fields: Vec<Field>,
}

/// The tables of one VM that calls reach.
#[derive(Clone)]
pub struct Roots {
    /// By entity.
    pub entity_data: Table,
    /// By name.
    pub metatables: Table,
    /// By id.
    pub players: Table,
    pub state: Table,
    pub profile: Table,
    /// What Karst's own Luau keeps.
    pub runtime: Table,
}

pub struct Call<'a> {
    pub lua: &'a Lua,
    pub host: &'a mut Host,
    pub roots: &'a Roots,
    pub player_id: PlayerId,
}

impl Call<'_> {
    pub fn player(&mut self) -> Result<&mut Player> {
        let id = self.player_id;
        let World { players, lobby, is_mirror, .. } = &mut self.host.world;
        // A client knows no other player's input or camera.
        let stand_in = (*is_mirror || (players.is_empty() && id == PlayerId::FIRST)).then_some(lobby);
        players
            .get_mut(&id)
            .or(stand_in)
            .ok_or_else(|| Error::new(format!("player {} has left the game", id.0)))
    }

    /// The one that the script is within, or else that the player in question is looking at.
    pub fn space_id(&self) -> SpaceId {
        let world = &self.host.world;
        let seen = || world.players.get(&self.player_id).unwrap_or(&world.lobby).camera.space;
        self.host.space.filter(|own| world.space(*own).name.is_some()).unwrap_or_else(seen)
    }

    /// The player's camera in that space.
    pub fn rig(&mut self) -> Result<CameraRig> {
        let space = self.space_id();
        Ok(self.player()?.rig(space))
    }

    pub fn rig_mut(&mut self) -> Result<&mut CameraRig> {
        let space = self.space_id();
        Ok(self.player()?.rig_mut(space))
    }

    /// Does something in another space.
    pub fn within<T>(&mut self, space: SpaceId, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.host.space.replace(space);
        let outcome = work(self);
        self.host.space = before;
        outcome
    }

    pub fn space(&mut self) -> &mut Space {
        let id = self.space_id();
        self.host.world.space_mut(id)
    }
}

/// Makes the bindings of one VM.
pub struct Binder<'a> {
    pub lua: &'a Lua,
    pub host: &'a Rc<RefCell<Host>>,
    pub roots: &'a Roots,
    /// `None` follows the hook that is running.
    pub player: Option<PlayerId>,
    /// By title: Luau that goes on from where a call's Rust ends, since that cannot run scripts itself.
    pub sequels: &'a Table,
    pub guarded: Function,
}

impl Binder<'_> {
    /// The function returns a result, or nil and a message, which the prelude raises.
    pub fn bind(&self, section: &Section, item: &Item) -> mlua::Result<Function> {
        let (host, roots, player, run) = (Rc::clone(self.host), self.roots.clone(), self.player, item.run);
        let (title, changes) = (section.title(item), matches!(item.kind, Kind::Changes | Kind::Set));
        let draws = item.kind == Kind::Draws;
        let reach = if changes { Reach::of(&title) } else { Reach::Always };
        let sequel: Option<Function> = self.sequels.raw_get(&*title)?;
        let call = self.lua.create_function(move |lua, arguments: (Val, Val, Val, Val, Val)| {
            spend_steps(STEPS_PER_CALL);
            let host = &mut *host.borrow_mut();
            let result = match host.phase {
                Phase::Drawing if changes => {
                    Err(Error::new("`draw` may not change the game").remedy("do this in `tick`"))
                }
                Phase::Loading if changes => {
                    Err(Error::new("a script may not change the game as it loads")
                        .remedy("do this in `start`"))
                }
                Phase::Loading | Phase::Playing if draws => Err(Error::new("it was called outside `draw`")
                    .remedy("keep what to show in `state`, and show it there")),
                _ if reach == Reach::Local && host.acts_for_remote(player) => Ok(Val::Nil),
                _ => run(
                    &mut Call { lua, player_id: player.unwrap_or(host.player), host, roots: &roots },
                    arguments.into(),
                ),
            };
            Ok(match result {
                Ok(value) => (value, None),
                Err(error) => (Val::Nil, Some(format!("{title}: {error}"))),
            })
        })?;
        let call = sequel.map_or(Ok(call.clone()), |sequel| sequel.call(call))?;
        if reach == Reach::Always || !self.host.borrow().world.is_mirror {
            return Ok(call);
        }
        let host = Rc::clone(self.host);
        let allows =
            self.lua.create_function(move |_, first: Val| Ok(reach.allows(&host.borrow(), &first)))?;
        let blank = match &*item.returns {
            "number" => Value::Integer(0),
            "boolean" => Value::Boolean(false),
            _ => Value::Nil,
        };
        self.guarded.call((call, allows, blank))
    }

    /// The `Members` that the prelude's `dress` takes.
    pub fn members(&self, section: &Section) -> mlua::Result<Table> {
        let lua = self.lua;
        let [functions, getters, setters, operators] = [(); 4].map(|()| lua.create_table());
        let (functions, getters, setters, operators) = (functions?, getters?, setters?, operators?);
        for item in &section.items {
            let binding = self.bind(section, item)?;
            match item.kind {
                Kind::Reads | Kind::Changes | Kind::Draws => functions.raw_set(item.name, binding)?,
                Kind::Get => getters.raw_set(item.name, binding)?,
                Kind::Set => setters.raw_set(item.name, binding)?,
                Kind::Operator => {
                    let by_type = operators
                        .raw_get::<Option<Table>>(item.name)?
                        .map_or_else(|| lua.create_table(), Ok)?;
                    let right = item
                        .parameters
                        .get(1)
                        .map_or("nil".to_owned(), |right| right.luau_type.to_lowercase());
                    by_type.raw_set(right, binding)?;
                    operators.raw_set(item.name, by_type)?;
                }
            }
        }
        let owner = section.name.to_lowercase();
        let mut names: Vec<_> =
            section.items.iter().filter(|item| item.kind != Kind::Operator).map(|item| item.name).collect();
        names.dedup();
        let refuse = lua.create_function(move |_, name: String| {
            Ok(if names.contains(&name.as_str()) {
                format!("{owner}.{name} cannot be written")
            } else {
                Error::unknown(&format!("{owner} field"), &name, names.iter().copied()).to_string()
            })
        })?;
        let members =
            [("functions", functions), ("getters", getters), ("setters", setters), ("operators", operators)];
        let members = lua.create_table_from(members)?;
        members.raw_set("refuse", refuse)?;
        Ok(members)
    }
}

/// The body of a call whose arguments are checked here, and whose work and result are its sequel's.
pub fn by_sequel<T: Default>() -> Result<T> {
    Ok(T::default())
}

/// A result that only the call's sequel sees. Scripts get nothing.
pub struct ForSequel<T>(pub T);

impl<T> Typed for ForSequel<T> {
    fn luau_type() -> String {
        <()>::luau_type()
    }
}

impl<T: ToScript> ToScript for ForSequel<T> {
    fn to_script(self, lua: &Lua) -> Result<Val> {
        self.0.to_script(lua)
    }
}

/// A field's name without the `r#` that Rust needs before a keyword.
pub const fn field_name(name: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

pub fn argument_error(error: Error, name: &str) -> Error {
    if name == "this" {
        error.remedy("call a method with a colon, as in `thing:method()`")
    } else if name == "options" {
        error
    } else {
        error.within(format_args!("`{name}`"))
    }
}

/// The table of named arguments in `value`, once it is known to hold no stray name.
pub fn named_arguments(value: Val, known: &[&str]) -> Result<Table> {
    let Val::Other(Value::Table(table)) = value else {
        return Err(expected("a table of named arguments", &value));
    };
    let mut stray = Vec::new();
    table
        .for_each(|key: Val, _: Value| {
            match key {
                Val::Text(key) if known.contains(&&*key) => {}
                Val::Text(key) => stray.push(key.into()),
                Val::Number(key) => stray.push(key.to_string()),
                other => stray.push(format!("({})", other.type_name())),
            }
            Ok(())
        })
        .map_err(vm_error)?;
    // The least, because the table's own order is not repeatable.
    stray.iter().min().map_or(Ok(table), |name| Err(Error::unknown("field", name, known.iter().copied())))
}

/// Declares a `Section`. Each entry is a `Kind`, a name, typed parameters and a body.
macro_rules! declare {
    (
        $(#[doc = $section_doc:literal])+
        $function:ident = $section:literal;
        $(
            $(#[doc = $doc:literal])*
            $kind:ident $name:ident($call:tt $(, $parameter:ident: $type:ty)*) -> $returns:ty $body:block
        )+
    ) => {
        pub fn $function() -> $crate::declare::Section {
            use $crate::convert::{ToScript, Typed};
            use $crate::declare::{Call, Item, Kind, Section};
            let items = vec![$(Item {
                kind: Kind::$kind,
                name: $crate::declare::field_name(stringify!($name)),
                doc: concat!($($doc),*),
                parameters: vec![$($crate::declare::Field {
                    name: stringify!($parameter),
                    doc: "",
                    luau_type: <$type>::luau_type(),
                    options: <$type>::options(),
                }),*],
                returns: <$returns>::luau_type(),
                record: <$returns>::options(),
                run: &|call, arguments| {
                    #[allow(unused_variables, reason = "a call may leave its arguments to a sequel")]
                    fn body($call: &mut Call $(, $parameter: $type)*) -> karst_core::Result<$returns> $body

                    let mut arguments = arguments.into_iter();
                    $(
                        let $parameter = <$type as $crate::convert::FromScript>::from_script(arguments.next().unwrap_or($crate::raw::Val::Nil))
                            .map_err(|error| $crate::declare::argument_error(error, stringify!($parameter)))?;
                    )*
                    if arguments.any(|extra| !matches!(extra, $crate::raw::Val::Nil)) {
                        let names = stringify!($($parameter),*).trim_start_matches("this").trim_start_matches([',', ' ']);
                        return Err(karst_core::Error::new("too many arguments").remedy(format!("it takes ({names})")));
                    }
                    body(call $(, $parameter)*)?.to_script(call.lua)
                },
            }),+];
            Section { name: $section, doc: concat!($($section_doc),+), items }
        }
    };
}
pub(crate) use declare;

/// Declares a table of named arguments.
macro_rules! options {
    (struct $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty,)+ }) => {
        pub(crate) struct $name {
            $($field: $type,)+
        }

        $crate::declare::options!(@typed $name { $($(#[doc = $doc])+ $field: $type,)+ });
        $crate::declare::options!(@read $name { $($field: $type,)+ });
    };
    // One whose Rust only checks it, for a sequel.
    (checked $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty,)+ }) => {
        #[allow(dead_code)]
        pub(crate) struct $name {
            $($field: $type,)+
        }

        $crate::declare::options!(@typed $name { $($(#[doc = $doc])+ $field: $type,)+ });
        $crate::declare::options!(@read $name { $($field: $type,)+ });
    };
    // One that a call returns.
    (record $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty,)+ }) => {
        pub(crate) struct $name {
            $($field: $type,)+
        }

        $crate::declare::options!(@typed $name { $($(#[doc = $doc])+ $field: $type,)+ });

        impl $crate::convert::ToScript for $name {
            fn to_script(self, lua: &mlua::Lua) -> karst_core::Result<$crate::raw::Val> {
                let fields = [$(($crate::declare::field_name(stringify!($field)), $crate::convert::ToScript::to_script(self.$field, lua)?)),+];
                $crate::convert::ToScript::to_script(lua.create_table_from(fields).map_err($crate::convert::vm_error)?, lua)
            }
        }
    };
    (@typed $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty,)+ }) => {
        impl $crate::convert::Typed for $name {
            fn luau_type() -> String {
                stringify!($name).to_owned()
            }

            fn options() -> Option<$crate::declare::Options> {
                let fields = vec![$($crate::declare::Field {
                    name: $crate::declare::field_name(stringify!($field)),
                    doc: concat!($($doc),+),
                    luau_type: <$type as $crate::convert::Typed>::luau_type(),
                    options: <$type as $crate::convert::Typed>::options(),
                }),+];
                Some($crate::declare::Options { name: stringify!($name), fields })
            }
        }
    };
    (@read $name:ident { $($field:ident: $type:ty,)+ }) => {
        impl $crate::convert::FromScript for $name {
            fn from_script(value: $crate::raw::Val) -> karst_core::Result<Self> {
                let table = $crate::declare::named_arguments(value, &[$($crate::declare::field_name(stringify!($field))),+])?;
                Ok(Self {$(
                    $field: (table.raw_get($crate::declare::field_name(stringify!($field))).map_err($crate::convert::vm_error))
                        .and_then(<$type as $crate::convert::FromScript>::from_script)
                        .map_err(|error| $crate::declare::argument_error(error, $crate::declare::field_name(stringify!($field))))?,
                )+})
            }
        }
    };
}
pub(crate) use options;
