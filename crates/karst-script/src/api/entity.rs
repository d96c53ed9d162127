//! Entities.

use glam::{DQuat, Vec3};
use karst_core::Result;
use karst_sim::EntityId;
use mlua::{Lua, Table, Value};

use super::looks::{DecalOptions, LightOptions, ProbeOptions};
use crate::convert::{Color, Position, Scale, Speed, ToScript, Typed, Velocity, vm_error};
use crate::declare::declare;
use crate::host::Phase;
use crate::raw::Val;

struct PlayerTable(Table);

impl Typed for PlayerTable {
    fn luau_type() -> String {
        "Player".to_owned()
    }
}

impl ToScript for PlayerTable {
    fn to_script(self, _: &Lua) -> Result<Val> {
        Ok(Val::Other(Value::Table(self.0)))
    }
}

declare! {
    /// Something in the world. It can be kept in `state` and used as a table key. Using one that was
    /// despawned is an error, except for `exists` and `id`.
    entity = "Entity";

    /// Counted from 1 and never reused.
    Get id(_, this: EntityId) -> f64 { Ok(this.0 as f64) }

    /// False once it has been despawned.
    Get exists(call, this: EntityId) -> bool { Ok(call.host.world.exists(this)) }

    /// As it was spawned.
    Get name(call, this: EntityId) -> Option<String> { call.host.world.name(this) }

    /// The player who controls it.
    Get owner(call, this: EntityId) -> Option<PlayerTable> {
        let Some(owner) = call.host.world.owner(this)? else { return Ok(None) };
        Ok(call.roots.players.raw_get::<Option<Table>>(owner.0).map_err(vm_error)?.map(PlayerTable))
    }

    /// Writing it teleports the entity. A character that is put under the terrain comes up to it.
    Get position(call, this: EntityId) -> Position { Ok(Position(call.host.world.pose(this)?.position)) }
    Set position(call, this: EntityId, position: Position) -> () {
        call.host.world.set_pose(this, |pose| pose.position = position.0)
    }

    /// A character's capsule stays upright; only its picture turns.
    Get rotation(call, this: EntityId) -> DQuat { Ok(call.host.world.pose(this)?.rotation) }
    Set rotation(call, this: EntityId, rotation: DQuat) -> () {
        call.host.world.set_pose(this, |pose| pose.rotation = rotation)
    }

    /// Multiplies its size, as drawn and as it collides. It may also be set to one number.
    Get scale(call, this: EntityId) -> Vec3 { Ok(call.host.world.pose(this)?.scale) }
    Set scale(call, this: EntityId, scale: Scale) -> () {
        call.host.world.set_pose(this, |pose| pose.scale = scale.0)
    }

    /// In metres a second. Writing it launches a character, until it next lands.
    Get velocity(call, this: EntityId) -> Vec3 { Ok(call.host.world.velocity(this)?.as_vec3()) }
    Set velocity(call, this: EntityId, velocity: Velocity) -> () {
        call.host.world.set_velocity(this, velocity.0)
    }

    /// Such as `"#ff8040"`.
    Get color(call, this: EntityId) -> Color { call.host.world.color(this).map(Color) }
    Set color(call, this: EntityId, color: Color) -> () { call.host.world.set_color(this, color.0) }

    /// The game's own table, kept under the same rules as `state`.
    Get data(call, this: EntityId) -> Table {
        call.host.world.pose(this)?;
        if let Some(data) = call.roots.entity_data.raw_get(Val::Entity(this)).map_err(vm_error)? {
            return Ok(data);
        }
        let data = call.lua.create_table().map_err(vm_error)?;
        if call.host.phase == Phase::Playing {
            call.roots.entity_data.raw_set(Val::Entity(this), &data).map_err(vm_error)?;
        } else {
            data.set_readonly(true);
        }
        Ok(data)
    }
    Set data(call, this: EntityId, data: Table) -> () {
        call.host.world.pose(this)?;
        call.roots.entity_data.raw_set(Val::Entity(this), data).map_err(vm_error)
    }

    /// Whether a character is standing on something.
    Get on_ground(call, this: EntityId) -> bool { call.host.world.is_on_ground(this) }

    /// Moves a character at this level velocity, in metres a second, for one tick.
    Changes walk(call, this: EntityId, velocity: Velocity) -> () { call.host.world.walk(this, velocity.0) }

    /// Sends a character upward at `speed` metres a second, and returns whether it left the ground.
    /// Gravity is 9.81 m/s².
    Changes jump(call, this: EntityId, speed: Speed) -> bool { call.host.world.jump(this, speed.0) }

    /// Replaces its light, or with `nil` puts it out.
    Changes set_light(call, this: EntityId, light: Option<LightOptions>) -> () {
        call.host.world.set_fixtures(this, |own| own.light = light.map(Into::into))
    }

    /// Replaces its decal, or with `nil` removes it.
    Changes set_decal(call, this: EntityId, decal: Option<DecalOptions>) -> () {
        let decal = decal.map(|decal| decal.load(&mut call.host.world)).transpose()?;
        call.host.world.set_fixtures(this, |own| own.decal = decal)
    }

    /// Replaces its reflection probe, which is then drawn anew, or with `nil` removes it.
    Changes set_probe(call, this: EntityId, probe: Option<ProbeOptions>) -> () {
        call.host.world.set_fixtures(this, |own| own.probe = probe.map(Into::into))
    }

    /// Removes it from the world.
    Changes despawn(call, this: EntityId) -> () {
        call.host.world.despawn(this)?;
        call.roots.entity_data.raw_set(Val::Entity(this), Val::Nil).map_err(vm_error)
    }

    Operator __tostring(call, this: EntityId) -> String {
        Ok(match call.host.world.name(this) {
            Ok(Some(name)) => format!("entity {} ({name})", this.0),
            _ => format!("entity {}", this.0),
        })
    }
}
