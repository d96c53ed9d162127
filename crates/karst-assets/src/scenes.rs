//! Scene files: what the editor places. `docs/editor.md` describes them.

use std::collections::BTreeMap;

use karst_core::{Error, Result};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use crate::text::excerpt;
use crate::{file_of, looks_like_a_file, module_path};

/// Every game has this one placed, if it is there.
pub const MAIN_SCENE: &str = "scenes/main.toml";
pub const MAX_SCENE_BYTES: u64 = 256 << 20;
pub const FORMAT: i64 = 1;
const MAX_DEPTH: usize = 64;

#[derive(Debug, Default)]
pub struct SceneFile {
    pub sky: Option<Entry>,
    pub plants: Vec<Entry>,
    /// In the file's order, but with each after its parent.
    pub objects: Vec<Entry>,
}

#[derive(Debug)]
pub struct Entry {
    pub id: String,
    pub line: usize,
    pub fields: Table,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Written {
    format: Option<Spanned<i64>>,
    sky: Option<Spanned<Table>>,
    plants: BTreeMap<Spanned<String>, Table>,
    objects: BTreeMap<Spanned<String>, Table>,
    /// Other tables are the author's own, but these can only be slips.
    #[serde(alias = "plant")]
    object: Option<Spanned<Value>>,
}

impl Entry {
    /// The files and modules that it needs.
    pub fn named_files(&self) -> Vec<String> {
        fn add(key: &str, value: &Value, found: &mut Vec<String>) {
            match (key, value) {
                ("name" | "parent" | "text" | "tags" | "data", _) => {}
                ("blueprint" | "behaviour", Value::String(name)) => found.extend(module_path(name, "").ok()),
                (_, Value::String(text)) => {
                    let path = file_of(text).0;
                    found.extend((key == "model" || looks_like_a_file(path)).then(|| path.to_owned()));
                }
                (_, Value::Array(all)) => all.iter().for_each(|own| add(key, own, found)),
                (_, Value::Table(all)) => all.iter().for_each(|(key, own)| add(key, own, found)),
                _ => {}
            }
        }
        let mut found = Vec::new();
        self.fields.iter().for_each(|(key, own)| add(key, own, &mut found));
        found
    }
}

impl SceneFile {
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.objects.iter().chain(&self.plants).chain(&self.sky)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line_at = |offset: usize| ends.partition_point(|end| *end < offset) + 1;
        let written: Written = toml::from_str(text).map_err(|error| {
            match text.lines().position(|line| line.starts_with("<<<<<<< ")) {
                Some(index) => Error::new("it has a merge conflict")
                    .at_line(index + 1)
                    .remedy("keep one side of it, and remove the marks"),
                None => Error {
                    line: error.span().map(|span| line_at(span.start)),
                    ..Error::new(error.message()).remedy("correct it in a text editor")
                },
            }
        })?;
        if let Some(format) = written.format.filter(|format| *format.get_ref() != FORMAT) {
            let error = Error::new(format!("this Karst reads scenes of format {FORMAT}"))
                .at_line(line_at(format.span().start));
            return Err(error.remedy("use a newer Karst"));
        }
        if let Some(slip) = written.object {
            let error = Error::new("a scene has no `object` or `plant`").at_line(line_at(slip.span().start));
            return Err(error.remedy("write `[objects.NAME]` or `[plants.NAME]`"));
        }
        let entries = |all: BTreeMap<Spanned<String>, Table>| {
            let entry = |(id, fields): (Spanned<String>, _)| Entry {
                line: line_at(id.span().start),
                id: id.into_inner(),
                fields,
            };
            let mut all: Vec<Entry> = all.into_iter().map(entry).collect();
            all.sort_by_key(|entry| entry.line);
            all
        };
        Ok(Self {
            sky: written.sky.map(|sky| Entry {
                id: "sky".to_owned(),
                line: line_at(sky.span().start),
                fields: sky.into_inner(),
            }),
            plants: entries(written.plants),
            objects: parents_first(entries(written.objects))?,
        })
    }
}

fn parents_first(objects: Vec<Entry>) -> Result<Vec<Entry>> {
    let parents: FxHashMap<&str, Option<&Value>> =
        objects.iter().map(|own| (&*own.id, own.fields.get("parent"))).collect();
    let depth = |own: &Entry| {
        let mut parent = own.fields.get("parent");
        for depth in 0..MAX_DEPTH {
            let Some(name) = parent else { return Ok(depth) };
            let missing =
                || Error::new(format!("its parent {} is not in the scene", excerpt(&name.to_string())));
            parent = *name.as_str().and_then(|name| parents.get(name)).ok_or_else(missing)?;
        }
        Err(Error::new(format!("it is among its own parents, or has {MAX_DEPTH} or more")))
    };
    let placed = |error: Error, own: &Entry| {
        error
            .within(format_args!("`{}`", excerpt(&own.id)))
            .at_line(own.line)
            .remedy("correct or remove `parent`")
    };
    let depths = objects
        .iter()
        .map(|own| depth(own).map_err(|error| placed(error, own)))
        .collect::<Result<Vec<_>>>()?;
    let mut objects: Vec<_> = depths.into_iter().zip(objects).collect();
    objects.sort_by_key(|(depth, _)| *depth);
    Ok(objects.into_iter().map(|(_, own)| own).collect())
}
