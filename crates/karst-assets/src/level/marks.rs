//! What a node's name and extras make of it.

use glam::Affine3A;
use karst_core::Bounds;
use karst_core::view::Projection;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Room,
    Water,
    Spawn,
    Trigger,
    Probe,
    Collision,
    NoCollision,
    Blueprint,
    Light,
    Camera,
    Mesh,
    Empty,
}

impl Role {
    /// The first `MARKS` are those that an artist gives.
    pub const NAMED: [(&str, Self); 12] = [
        ("room", Self::Room),
        ("water", Self::Water),
        ("spawn", Self::Spawn),
        ("trigger", Self::Trigger),
        ("probe", Self::Probe),
        ("collision", Self::Collision),
        ("nocollision", Self::NoCollision),
        ("blueprint", Self::Blueprint),
        ("light", Self::Light),
        ("camera", Self::Camera),
        ("mesh", Self::Mesh),
        ("empty", Self::Empty),
    ];
    const MARKS: usize = 8;

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    pub(super) fn marks() -> impl Iterator<Item = (&'static str, Self)> {
        Self::NAMED.into_iter().take(Self::MARKS)
    }
}

#[derive(Debug, Clone)]
pub struct Node {
    pub name: Box<str>,
    /// It comes before this one.
    pub parent: Option<u32>,
    pub level_from_node: Affine3A,
    /// Round its own meshes, in the level.
    pub bounds: Bounds,
    pub role: Role,
    pub is_solid: bool,
    pub is_visible: bool,
    /// It, or an ancestor, is made to be moved by the game.
    pub moves: bool,
    /// Among the source's.
    pub light: Option<u32>,
    pub camera: Option<Projection>,
    pub extras: Option<Box<Value>>,
}

impl Node {
    pub fn new(name: &str, parent: Option<u32>, level_from_node: Affine3A) -> Self {
        Self {
            name: name.into(),
            parent,
            level_from_node,
            bounds: Bounds::EMPTY,
            role: Role::Empty,
            is_solid: true,
            is_visible: true,
            moves: false,
            light: None,
            camera: None,
            extras: None,
        }
    }

    /// Null if it has none of this name.
    pub fn extra(&self, key: &str) -> &Value {
        self.extras.as_ref().map_or(&Value::Null, |extras| &extras[key])
    }

    /// Blender before 3.5 has no yes or no, only numbers.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.extra(key) {
            Value::Bool(flag) => Some(*flag),
            Value::Number(number) => Some(number.as_f64() != Some(0.0)),
            Value::String(text) => Some(!["false", "no", "0", ""].contains(&&*text.to_lowercase())),
            _ => None,
        }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.extra(key).as_str().map(str::trim).filter(|text| !text.is_empty())
    }

    /// A list, or text with commas.
    pub fn words(&self, key: &str) -> Vec<&str> {
        let listed = self.extra(key).as_array().into_iter().flatten().filter_map(Value::as_str);
        listed
            .chain(self.text(key))
            .flat_map(|text| text.split(','))
            .map(str::trim)
            .filter(|word| !word.is_empty())
            .collect()
    }

    pub fn has_mesh(&self) -> bool {
        !self.bounds.is_empty()
    }

    pub fn blueprint(&self) -> Option<&str> {
        self.text("blueprint").or(stem(&self.name).strip_prefix("blueprint_")).filter(|name| !name.is_empty())
    }

    /// Whether it is an entity from the start.
    pub fn is_entity(&self) -> bool {
        matches!(self.role, Role::Trigger | Role::Blueprint)
            || ["blueprint", "behaviour", "body", "tags"].iter().any(|key| !self.words(key).is_empty())
    }

    pub(super) fn mark(&self) -> Option<Role> {
        let name = stem(&self.name);
        let is_named = |word: &str| {
            name.strip_prefix(word)
                .is_some_and(|rest| rest.starts_with('_') || (rest.is_empty() && word != "room"))
        };
        let is_spawn = !self.has_mesh() && (name.eq_ignore_ascii_case("spawn") || name.starts_with("Spawn_"));
        (Role::marks().find(|(word, _)| self.text("karst") == Some(word)))
            .or_else(|| Role::marks().find(|(word, _)| is_named(word)))
            .map(|(_, role)| role)
            .or(self.text("blueprint").map(|_| Role::Blueprint))
            .or(is_spawn.then_some(Role::Spawn))
            .or((name.ends_with("-colonly") || name.starts_with("UCX_")).then_some(Role::Collision))
            .or(name.ends_with("-nocol").then_some(Role::NoCollision))
    }

    /// A gun's `trigger` and a `water_bottle` do not, so some marks count only on an empty.
    pub(super) fn makes_a_level(&self) -> bool {
        self.mark().is_some_and(|role| {
            let is_common_word =
                matches!(role, Role::Water | Role::Trigger | Role::Probe | Role::Spawn | Role::Blueprint);
            let is_stated = self.text("karst").or(self.text("blueprint")).is_some();
            is_stated
                || !is_common_word
                || (!self.has_mesh() && (role == Role::Spawn || self.name.contains('_')))
        })
    }
}

/// Without the number that Blender gives a copy.
fn stem(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, number)| number.bytes().all(|digit| digit.is_ascii_digit()))
        .map_or(name, |(stem, _)| stem)
}

/// Whether a file has any of the words that could make it a level.
pub fn may_be_in(bytes: &[u8]) -> bool {
    [
        "room_",
        "pawn",
        "SPAWN",
        "karst",
        "blueprint",
        "collision",
        "-colonly",
        "-nocol",
        "UCX_",
        "trigger_",
        "probe_",
        "water_",
    ]
    .iter()
    .any(|word| memchr::memmem::find(bytes, word.as_bytes()).is_some())
}
