//! Entities.

use glam::{DQuat, Vec3};
use karst_core::{Error, Result};
use karst_sim::{Attachment, EntityId};
use mlua::{Lua, Table, Value};

use super::looks::{DecalOptions, LightOptions, ProbeOptions};
use crate::compound::Name;
use crate::convert::{Color, Position, Scale, ToScript, Typed, vm_error};
use crate::declare::{Call, ForSequel, by_sequel, declare, options};
use crate::host::Phase;
use crate::raw::Val;
use crate::watchdog::spend_steps;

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

options! {
    struct AttachOptions {
        /// Its parent.
        to: EntityId,
        /// One of that entity's bones. Its position by default.
        bone: Option<karst_core::Text>,
        /// In metres, along the parent's or the bone's own axes.
        offset: Option<Vec3>,
        /// From the parent's or the bone's.
        rotation: Option<DQuat>,
    }
}

fn held(call: &Call, id: EntityId) -> Result<Attachment> {
    call.host.world.attachment(id)?.ok_or_else(|| {
        Error::new(format!("entity {} has no parent", id.0)).remedy("use `position` and `rotation`")
    })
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
    Get name(call, this: EntityId) -> Option<String> { Ok(call.host.world.identity(this)?.name.clone()) }

    /// The module that it was spawned from.
    Get blueprint(call, this: EntityId) -> Option<String> { call.host.world.pose(this).and(by_sequel()) }

    /// The player who controls it.
    Get owner(call, this: EntityId) -> Option<PlayerTable> {
        let Some(owner) = call.host.world.identity(this)?.owner else { return Ok(None) };
        Ok(call.roots.players.raw_get::<Option<Table>>(owner.0).map_err(vm_error)?.map(PlayerTable))
    }
    Set owner(call, this: EntityId, owner: Option<karst_sim::PlayerId>) -> () { call.host.world.set_owner(this, owner) }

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

    /// Whether it is drawn. Its light, its children and its body stay as they are.
    Get visible(call, this: EntityId) -> bool { call.host.world.is_visible(this) }
    Set visible(call, this: EntityId, visible: bool) -> () { call.host.world.set_visible(this, visible) }

    /// What it follows, and is despawned with. Writing it leaves the entity where it is.
    Get parent(call, this: EntityId) -> Option<EntityId> { Ok(call.host.world.attachment(this)?.map(|held| held.to)) }
    Set parent(call, this: EntityId, parent: Option<EntityId>) -> () {
        match parent {
            Some(parent) => call.host.world.adopt(this, parent, None),
            None => call.host.world.attach(this, None),
        }
    }

    /// Oldest first.
    Get children(call, this: EntityId) -> Vec<EntityId> { call.host.world.children(this) }

    /// Where a child is, along its parent's axes.
    Get offset(call, this: EntityId) -> Vec3 { Ok(held(call, this)?.offset) }
    Set offset(call, this: EntityId, offset: Vec3) -> () {
        let attachment = Attachment { offset, ..held(call, this)? };
        call.host.world.attach(this, Some(attachment))
    }

    /// How a child is turned from its parent.
    Get local_rotation(call, this: EntityId) -> DQuat { Ok(held(call, this)?.rotation) }
    Set local_rotation(call, this: EntityId, rotation: DQuat) -> () {
        let attachment = Attachment { rotation, ..held(call, this)? };
        call.host.world.attach(this, Some(attachment))
    }

    /// Makes it a child, and puts it at its parent or at one of that one's bones.
    Changes attach(call, this: EntityId, options: AttachOptions) -> () {
        spend_steps(2_000);
        let (offset, rotation) = (options.offset.unwrap_or_default(), options.rotation.unwrap_or_default());
        call.host.world.attach(this, Some(Attachment { to: options.to, bone: options.bone, offset, rotation }))
    }

    /// Whether it has this tag.
    Reads has_tag(call, this: EntityId, tag: Name) -> bool { call.host.world.has_tag(this, &tag.0) }

    /// It may have 64.
    Changes add_tag(call, this: EntityId, tag: Name) -> () { call.host.world.set_tag(this, &tag.0, true) }

    /// Does nothing if it has no such tag.
    Changes remove_tag(call, this: EntityId, tag: Name) -> () { call.host.world.set_tag(this, &tag.0, false) }

    /// Attaches a [behaviour](scripting.md#behaviours) and runs its `start`, unless it has that one already.
    Changes add_behaviour(call, this: EntityId, module: Name) -> () { call.host.world.pose(this).and(by_sequel()) }

    /// Runs a behaviour's `stop`, and takes it off.
    Changes remove_behaviour(call, this: EntityId, module: Name) -> () { call.host.world.pose(this).and(by_sequel()) }

    /// Replaces its light, or with `nil` puts it out.
    Changes set_light(call, this: EntityId, light: Option<LightOptions>) -> () {
        call.host.world.set_fixtures(this, |own| own.light = light.map(Into::into))
    }

    /// Replaces its decal, or with `nil` removes it.
    Changes set_decal(call, this: EntityId, decal: Option<DecalOptions>) -> () {
        let (decal, image) = decal.map(DecalOptions::parts).unzip();
        call.host.world.set_fixtures(this, |own| (own.decal, own.decal_image) = (decal, image.flatten()))
    }

    /// Replaces its reflection probe, which is then drawn anew, or with `nil` removes it.
    Changes set_probe(call, this: EntityId, probe: Option<ProbeOptions>) -> () {
        call.host.world.set_fixtures(this, |own| own.probe = probe.map(Into::into))
    }

    /// Removes it from the world, with its children and its joints.
    Changes despawn(call, this: EntityId) -> ForSequel<Vec<EntityId>> {
        call.host.world.pose(this).map(|_| ForSequel(call.host.world.with_dependents(this)))
    }

    Operator __tostring(call, this: EntityId) -> String {
        Ok(match call.host.world.identity(this).map(|identity| identity.name.clone()) {
            Ok(Some(name)) => format!("entity {} ({name})", this.0),
            _ => format!("entity {}", this.0),
        })
    }
}
