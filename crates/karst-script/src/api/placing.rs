//! What `placing.luau` asks of the engine.

use std::sync::LazyLock;

use karst_assets::scenes::{Entry, MAX_SCENE_BYTES, SceneFile};
use karst_core::{Error, nearest_name};
use karst_sim::{EntityId, Placing};
use mlua::{Lua, Table};

use super::runtime::Natives;
use super::spawn::SpawnOptions;
use crate::convert::Typed;
use crate::host::Host;
use crate::plain;
use crate::raw::Val;

/// Those of `world.spawn` that a file can hold. Any other key is the game's own business, and is left alone.
static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let own = SpawnOptions::options().into_iter().flat_map(|options| options.fields).map(|field| field.name);
    own.filter(|key| !["rotation", "owner", "node"].contains(key)).chain(["rotation_deg"]).collect()
});

fn listed(lua: &Lua, entries: &[Entry]) -> mlua::Result<Table> {
    let entry = |Entry { id, line, fields }: &Entry| {
        let table = lua.create_table_from([("fields", plain::table_to_script(lua, fields.iter())?)])?;
        table.raw_set("id", &**id).and(table.raw_set("line", *line)).map(|()| table)
    };
    lua.create_sequence_from(entries.iter().map(entry).collect::<mlua::Result<Vec<_>>>()?)
}

fn read(host: &Host, path: &str) -> karst_core::Result<SceneFile> {
    let text = host
        .scene_texts
        .get(path)
        .cloned()
        .map_or_else(|| host.files.read_text(path, MAX_SCENE_BYTES), Ok)?;
    let scene = SceneFile::parse(&text).map_err(|error| error.in_file(host.files.display(path)))?;
    let strays = scene.objects.iter().flat_map(|own| {
        own.fields.keys().filter(|key| !KEYS.contains(&key.as_str())).map(move |key| (own, key))
    });
    for (own, key) in strays.take(100) {
        if let Some(meant) = nearest_name(key, KEYS.iter().copied())
            .filter(|meant| super::is_slip(key, meant) || meant.starts_with(key.as_str()))
        {
            let warning = Error::new(format!("`{}`: `{key}` is not a key that Karst reads", own.id))
                .remedy(format!("did you mean `{meant}`?"));
            tracing::warn!("{}", warning.at_line(own.line).in_file(host.files.display(path)));
        }
    }
    Ok(scene)
}

pub fn add_natives(natives: &Natives) -> mlua::Result<()> {
    natives.add("spawn_keys", |lua, _, ()| lua.create_table_from(KEYS.iter().map(|key| (*key, true))))?;
    natives.add("has_scene", |_, host, path: String| {
        Ok(host.scene_texts.contains_key(&path) || host.files.exists(&path))
    })?;
    natives.add("read_scene", |lua, host, path: String| match read(host, &path) {
        Ok(SceneFile { sky, plants, objects }) => {
            let parts = [("sky", sky.as_slice()), ("plants", &plants), ("objects", &objects)];
            let parts = parts.into_iter().map(|(name, entries)| Ok((name, listed(lua, entries)?)));
            Ok((Some(lua.create_table_from(parts.collect::<mlua::Result<Vec<_>>>()?)?), None))
        }
        Err(error) => Ok((None, Some(error.to_string()))),
    })?;
    natives.add("warn_of", |_, host, (path, line, cause): (String, Option<usize>, String)| {
        tracing::warn!("{}", Error { line, ..Error::new(cause).in_file(host.files.display(&path)) });
        Ok(())
    })?;
    natives.add(
        "set_placing",
        |_, host, (entity, scene, id, fault): (Val, String, String, Option<String>)| {
            let Val::Entity(entity) = entity else { return Ok(false) };
            Ok(host.world.set_placing(entity, Placing { scene, id, fault }).is_ok())
        },
    )?;
    natives.add("can_scatter", |_, host, model: String| {
        let space = host.world.space(host.world.seen_space());
        Ok(space.terrain().is_some() && space.scattered_models().all(|own| own != model))
    })?;
    natives.add("entity_numbered", |_, _, number: f64| Ok(Val::Entity(EntityId(number as u64))))
}
