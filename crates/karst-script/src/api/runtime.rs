//! What Karst's own Luau asks of the engine, beyond what any script can.

use std::cell::RefCell;
use std::rc::Rc;

use karst_sim::EntityId;
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use crate::declare::Roots;
use crate::host::Host;
use crate::raw::Val;

pub fn add_runtime_functions(
    lua: &Lua,
    native: &Table,
    host: &Rc<RefCell<Host>>,
    roots: &Roots,
) -> mlua::Result<()> {
    native.raw_set("runtime", &roots.runtime)?;
    native.raw_set("state", &roots.state)?;
    native.raw_set("entity_data", &roots.entity_data)?;
    let natives = Natives { lua, native, host };
    let id = |entity: Val| if let Val::Entity(id) = entity { id } else { EntityId(0) };

    natives.add("nearest_name", |_, _, (name, known): (String, Vec<String>)| {
        Ok(karst_core::nearest_name(&name, known.iter().map(String::as_str)).map(str::to_owned))
    })?;
    natives.add("missing_module", |_, host, name: String| {
        let found = karst_assets::module_path(&name, "").and_then(|path| host.files.find(&path));
        Ok(found.err().map(|error| error.to_string()))
    })?;
    natives
        .add("is_character", move |_, host, entity: Val| Ok(host.world.as_character(id(entity)).is_some()))?;
    natives.add("is_top_down", move |_, host, entity: Val| {
        Ok(host.world.as_walker(id(entity)).is_some_and(|own| own.is_top_down()))
    })?;
    natives.add("is_walker", move |_, host, entity: Val| Ok(host.world.as_walker(id(entity)).is_some()))?;
    natives.add("is_level", move |_, host, entity: Val| Ok(host.world.level(id(entity)).is_ok()))?;
    natives.add("changed_levels", |lua, host, ()| {
        let all = host.world.changed_levels();
        (!all.is_empty()).then(|| lua.create_sequence_from(all.into_iter().map(Val::Entity))).transpose()
    })?;
    natives
        .add("follow_nodes", move |lua, host, level: Val| super::level::follow_nodes(lua, host, id(level)))?;
    super::placing::add_natives(&natives)?;
    super::spaces::add_natives(&natives)?;
    super::story::add_natives(&natives)?;
    natives.add("set_curtain", |_, host, share: f32| {
        host.world.flow.curtain = share;
        Ok(())
    })?;
    natives.add("widget_depth", |_, host, ()| Ok(host.screen.open.len()))?;
    natives.add("leave_widget", |_, host, depth: usize| {
        host.screen.open.truncate(depth.saturating_sub(1));
        Ok(())
    })?;
    natives.add("cues", |lua, host, ()| {
        let cue = |(id, name): (EntityId, karst_core::Text)| {
            lua.create_table_from([("to", Val::Entity(id))])
                .and_then(|own| own.raw_set("name", Val::Text(name)).map(|()| own))
        };
        let all = host.world.cues.drain(..).map(cue).collect::<mlua::Result<Vec<_>>>()?;
        (!all.is_empty()).then(|| lua.create_sequence_from(all)).transpose()
    })?;
    natives.add("broken", |lua, host, ()| {
        lua.create_sequence_from(host.world.broken.drain(..).map(Val::Entity))
    })?;
    // A `stop` hook may have despawned it already, or given it more children.
    natives.add("despawn", move |lua, host, entity: Val| {
        let entity = id(entity);
        let all = host.world.with_dependents(entity);
        lua.create_sequence_from(
            host.world.despawn(entity).map_or(Vec::new(), |()| all).into_iter().map(Val::Entity),
        )
    })?;
    // All, or those of the entities that are keys of a table.
    natives.add("contacts", |lua, host, wanted: Option<Table>| {
        let has = |id: EntityId| {
            wanted.as_ref().is_none_or(|wanted| wanted.contains_key(Val::Entity(id)).unwrap_or(false))
        };
        let tables = lua.create_table()?;
        for contact in
            host.world.contacts.iter().filter(|contact| has(contact.entity) || contact.other.is_some_and(has))
        {
            let table = lua.create_table_from([
                ("entity", Val::Entity(contact.entity)),
                ("other", contact.other.map_or(Val::Nil, Val::Entity)),
            ])?;
            if let Some(blow) = contact.blow {
                table.raw_set("position", Val::Position(blow.position + 0.0))?;
                table.raw_set("normal", Val::Vector(blow.normal.as_vec3() + 0.0))?;
                table.raw_set("impulse", blow.impulse)?;
            }
            tables.raw_push(table)?;
        }
        Ok(tables)
    })
}

pub(super) struct Natives<'a> {
    lua: &'a Lua,
    native: &'a Table,
    host: &'a Rc<RefCell<Host>>,
}

impl Natives<'_> {
    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        work: impl Fn(&Lua, &mut Host, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let host = Rc::clone(self.host);
        self.native.raw_set(
            name,
            self.lua.create_function(move |lua, arguments| work(lua, &mut host.borrow_mut(), arguments))?,
        )
    }
}
