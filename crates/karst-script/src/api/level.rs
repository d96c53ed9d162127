//! Levels: their nodes, extras and rooms.

use glam::{DQuat, DVec3, Vec3};
use karst_assets::level::{Node, Role};
use karst_core::view::{Look, Projection};
use karst_core::{Error, Result};
use karst_sim::{EntityId, LevelSettings, Sited, World};
use mlua::{Lua, Table, Value};
use serde_json::Value as Json;

use crate::convert::{FromScript, Length, Position, ToScript, Typed, named, vm_error};
use crate::declare::{Options, declare, options};
use crate::host::Host;
use crate::raw::Val;
use crate::watchdog::spend_steps;

named!(
    Role,
    "role",
    [
        ("room", Role::Room),
        ("water", Role::Water),
        ("spawn", Role::Spawn),
        ("trigger", Role::Trigger),
        ("probe", Role::Probe),
        ("collision", Role::Collision),
        ("nocollision", Role::NoCollision),
        ("blueprint", Role::Blueprint),
        ("light", Role::Light),
        ("camera", Role::Camera),
        ("mesh", Role::Mesh),
        ("empty", Role::Empty),
    ]
);

options! {
    struct LevelOptions {
        /// It is drawn while a camera is this near its box. 1,500 by default.
        view_distance_m: Option<Length>,
        /// `false` spawns none of its triggers, blueprints and other entities.
        entities: Option<bool>,
        /// `false` keeps the game's sky, whatever the file says.
        sky: Option<bool>,
    }
}

/// `None` is a plain model.
pub struct AsLevel(pub Option<LevelSettings>);

impl Typed for AsLevel {
    fn luau_type() -> String {
        "boolean | LevelOptions".to_owned()
    }

    fn options() -> Option<Options> {
        LevelOptions::options()
    }
}

impl FromScript for AsLevel {
    fn from_script(value: Val) -> Result<Self> {
        let usual = LevelSettings::default();
        if let Val::Other(Value::Boolean(wanted)) = value {
            return Ok(Self(wanted.then_some(usual)));
        }
        let options = LevelOptions::from_script(value)?;
        Ok(Self(Some(LevelSettings {
            view_distance_m: options.view_distance_m.map_or(usual.view_distance_m, |distance| distance.0),
            spawns_entities: options.entities.unwrap_or(usual.spawns_entities),
            sets_sky: options.sky.unwrap_or(usual.sets_sky),
        })))
    }
}

options! {
    struct NodeOptions {
        /// The level that has it.
        level: EntityId,
        /// Its name there.
        name: String,
    }
}

impl NodeOptions {
    pub fn parts(self) -> (EntityId, String) {
        (self.level, self.name)
    }
}

options! {
    struct NodeFilter {
        /// Only those of this kind.
        role: Option<Role>,
        /// Only those whose names begin with this.
        name: Option<String>,
        /// Only those that have an extra of this name.
        has: Option<String>,
    }
}

options! {
    record LevelNode {
        /// No two of a level's are the same.
        name: String,
        /// What its name or its extras make of it.
        role: Role,
        /// Its origin, in the world.
        position: Position,
        /// The middle of its meshes, or else its origin.
        center: Position,
        /// In the world.
        rotation: DQuat,
        /// The way that its −Z faces.
        yaw_deg: f64,
        /// Of its meshes along the level's axes, or else of its cube along its own.
        size_m: Vec3,
        /// The room that its middle is in.
        room: Option<String>,
        /// Its parent's name.
        parent: Option<String>,
        /// Its own, over those of its mesh, light or camera.
        extras: Table,
        /// For a camera with perspective.
        fov_deg: Option<f64>,
    }
}

fn value_of(lua: &Lua, json: &Json) -> mlua::Result<Value> {
    spend_steps(20);
    let pairs = |all: &serde_json::Map<String, Json>| {
        all.iter()
            .map(|(key, own)| Ok((Val::Text(key.into()), value_of(lua, own)?)))
            .collect::<mlua::Result<karst_mem::Scratch<_>>>()
    };
    Ok(match json {
        Json::Null => Value::Nil,
        Json::Bool(flag) => Value::Boolean(*flag),
        Json::Number(number) => Value::Number(number.as_f64().unwrap_or(0.0)),
        Json::String(text) => Value::String(lua.create_string(text)?),
        Json::Array(items) => Value::Table(lua.create_sequence_from(
            items.iter().map(|own| value_of(lua, own)).collect::<mlua::Result<Vec<_>>>()?,
        )?),
        Json::Object(all) => Value::Table(lua.create_table_from(pairs(all)?)?),
    })
}

fn table_of(lua: &Lua, extras: Option<&Json>) -> mlua::Result<Table> {
    extras
        .map(|extras| value_of(lua, extras))
        .transpose()?
        .and_then(|value| value.as_table().cloned())
        .map_or_else(|| lua.create_table(), Ok)
}

fn record(lua: &Lua, level: &Sited, node: &Node) -> Result<LevelNode> {
    spend_steps(500);
    let pose = level.pose_of(node);
    Ok(LevelNode {
        name: node.name.to_string(),
        role: node.role,
        position: Position(pose.position + 0.0),
        center: Position(
            if node.has_mesh() {
                level.world_from_level.transform_point3(node.bounds.centre().as_dvec3())
            } else {
                pose.position
            } + 0.0,
        ),
        rotation: pose.rotation,
        yaw_deg: Look::along(pose.rotation * DVec3::NEG_Z).yaw_deg + 0.0,
        size_m: node.size_m() * pose.scale.abs(),
        room: level.room_of(node).map(|room| room.name.to_string()),
        parent: node.parent.map(|parent| level.outline.nodes[parent as usize].name.to_string()),
        extras: table_of(lua, node.extras.as_deref()).map_err(vm_error)?,
        fov_deg: match node.camera {
            Some(Projection::Perspective { fov_y_rad, .. }) => Some(f64::from(fov_y_rad).to_degrees()),
            _ => None,
        },
    })
}

/// What `world.spawn` is told for a node.
fn spawn_options(lua: &Lua, host: &Host, level: EntityId, node: &Node) -> mlua::Result<Table> {
    let (options, own) = (lua.create_table()?, lua.create_table_from([("level", Val::Entity(level))])?);
    own.raw_set("name", &*node.name)?;
    options.raw_set("node", own)?;
    options.raw_set("data", table_of(lua, node.extras.as_deref())?)?;
    if host.world.spawns_entities(level) {
        let exists =
            |name: &String| karst_assets::module_path(name, "").is_ok_and(|path| host.files.exists(&path));
        let module = |folder: &str, name: &str| {
            Some(format!("{folder}/{name}")).filter(exists).unwrap_or_else(|| name.to_owned())
        };
        let tags: Vec<&str> =
            node.words("tags").into_iter().chain((node.role == Role::Trigger).then_some("trigger")).collect();
        let behaviours: Vec<String> =
            node.words("behaviour").into_iter().map(|name| module("behaviours", name)).collect();
        options.raw_set("blueprint", node.blueprint().map(|name| module("blueprints", name)))?;
        options.raw_set("behaviour", Some(behaviours).filter(|all| !all.is_empty()))?;
        options.raw_set("tags", Some(tags).filter(|all| !all.is_empty()))?;
        options.raw_set("body", node.text("body"))?;
    }
    Ok(options)
}

/// For `entities.luau`: the entities to despawn, and the names of the nodes to spawn.
pub fn follow_nodes(lua: &Lua, host: &mut Host, level: EntityId) -> mlua::Result<(Table, Vec<String>)> {
    let (gone, wanted) = host.world.follow_nodes(level).unwrap_or_default();
    Ok((lua.create_sequence_from(gone.into_iter().map(Val::Entity))?, wanted))
}

fn room_of(world: &World, id: EntityId) -> Result<Option<String>> {
    spend_steps(200);
    // A character's feet are on the floor, which a hull may only just reach.
    let lift = if world.as_character(id).is_some() { DVec3::Y * 0.25 } else { DVec3::ZERO };
    Ok(world.room_at(world.identity(id)?.space, world.pose(id)?.position + lift))
}

/// An entity, or for the sequel the options that make it.
struct Taken(Val);

impl Typed for Taken {
    fn luau_type() -> String {
        EntityId::luau_type()
    }
}

impl ToScript for Taken {
    fn to_script(self, _: &Lua) -> Result<Val> {
        Ok(self.0)
    }
}

declare! {
    /// What a [level](levels.md) has.
    level = "Entity";

    /// The name of the innermost [room](levels.md#rooms) that it is in.
    Get room(call, this: EntityId) -> Option<String> {
        room_of(&call.host.world, this)
    }

    /// A level's nodes, as its file has them and in that order.
    Reads nodes(call, this: EntityId, options: Option<NodeFilter>) -> Vec<LevelNode> {
        let level = call.host.world.level(this)?;
        let NodeFilter { role, name, has } = options.unwrap_or(NodeFilter { role: None, name: None, has: None });
        spend_steps(4 * level.outline.nodes.len());
        let fits = |node: &&Node| {
            role.is_none_or(|role| role == node.role) && name.as_ref().is_none_or(|name| node.name.starts_with(name)) && has.as_ref().is_none_or(|key| !node.extra(key).is_null())
        };
        level.outline.nodes.iter().filter(fits).map(|node| record(call.lua, &level, node)).collect()
    }

    /// A level's node, as an entity. It is the same one each time.
    Changes node(call, this: EntityId, name: String) -> Taken {
        if let Some(entity) = call.host.world.node_entity(this, &name)? {
            return Ok(Taken(Val::Entity(entity)));
        }
        let outline = call.host.world.node_spawn(this, &name).and_then(|_| call.host.world.level(this))?.outline;
        spend_steps(4 * outline.nodes.len());
        let options = spawn_options(call.lua, call.host, this, &outline.nodes[outline.node(&name)? as usize]).map_err(vm_error)?;
        Ok(Taken(Val::Other(Value::Table(options))))
    }

    /// A copy of the extras of a level's scene and file.
    Get extras(call, this: EntityId) -> Table {
        table_of(call.lua, Some(&call.host.world.level(this)?.outline.extras)).map_err(vm_error)
    }

    /// A copy of the extras of one of a level's materials.
    Reads material_extras(call, this: EntityId, name: String) -> Table {
        let all = &call.host.world.level(this)?.outline.material_extras;
        let (_, extras) = all.iter().find(|(own, _)| *own == name).ok_or_else(|| Error::unknown("material", &name, all.iter().map(|(name, _)| name.as_str())))?;
        table_of(call.lua, Some(extras)).map_err(vm_error)
    }
}
