//! The Luau definitions and the manual's API page, written from the declarations.

use std::collections::BTreeSet;

use crate::api::sections;
use crate::declare::{Field, Item, Kind, Options, Section};

/// What no declaration covers: conversations, players, and what the type checker lacks.
const DEFINITIONS_HEAD: &str = include_str!("definitions_head.d.luau");

const PLAYER: &str = "export type Player = { id: number, input: Input, camera: Camera }

--- What `contact_begin` and `contact_end` are given. The last three are not there at an end.
export type Contact = { entity: Entity, other: Entity?, position: Position, normal: vector, impulse: number }

--- The game's own table for unlocks and best times. It outlives every save.
declare profile: { [any]: any }
";

/// The types of the whole API, for `karst-analyze` and for editors.
pub fn definitions() -> String {
    let sections = sections();
    let mut text = format!("-- Written by `karst api --definitions`.\n\n{DEFINITIONS_HEAD}\n{PLAYER}");
    let mut described = BTreeSet::new();
    let all = sections.iter().flat_map(|section| &section.items).flat_map(tables_of);
    for options in all.filter(|options| described.insert(options.name)) {
        text += &format!("\nexport type {} = {{\n", options.name);
        for field in &options.fields {
            text += &format!("\t---{}\n\t{}: {},\n", field.doc, field.name, field.luau_type);
        }
        text += "}\n";
    }
    // Types first: a global's declaration may only use types that are already there.
    for section in sections.iter().filter(|section| section.is_type()) {
        text += &format!("\n---{}\ndeclare extern type {} with\n", section.doc, section.name);
        for item in documented(section) {
            let member = match item.kind {
                Kind::Get => format!("{}: {}", item.name, item.returns),
                _ => format!("function {}({}): {}", item.name, parameters(&item.parameters), item.returns),
            };
            text += &format!("\t---{}\n\t{member}\n", item.doc);
        }
        text += "end\n";
    }
    for section in sections.iter().filter(|section| !section.is_type()) {
        text += &library_definition(section);
    }
    text
}

fn library_definition(section: &Section) -> String {
    let Some(initial) = section.name.get(..1) else {
        let global = |item: &Item| {
            format!(
                "\n---{}\ndeclare function {}({}): {}\n",
                item.doc,
                item.name,
                parameters(&item.parameters),
                item.returns
            )
        };
        return section.items.iter().map(global).collect();
    };
    // A player has their own of these two. The rest leave their plain names to tables, such as a `Ring`.
    let type_name = initial.to_uppercase()
        + &section.name[1..]
        + if ["camera", "input"].contains(&section.name) { "" } else { "Library" };
    let mut text = format!("\nexport type {type_name} = {{\n");
    for item in documented(section) {
        let arrow = if item.kind == Kind::Get {
            String::new()
        } else {
            format!("({}) -> ", parameters(&item.parameters))
        };
        text += &format!("\t---{}\n\t{}: {arrow}{},\n", item.doc, item.name, item.returns);
    }
    text + &format!("}}\n\n---{}\ndeclare {}: {type_name}\n", section.doc, section.name)
}

/// The manual's API page, in Markdown.
pub fn reference() -> String {
    let mut text = "# Script API\n\nThis page is written by `karst api`, from the declarations that bind the calls. \
                    [Scripting](scripting.md) covers the hooks and the rules.\nA `?` marks what may be left out. \
                    Calls marked † change the game, so `draw` and a script's top level cannot make them.\n"
        .to_owned();
    let mut described = BTreeSet::new();
    for section in sections() {
        let heading = if section.name.is_empty() { "Globals" } else { section.name };
        text += &format!("\n## {heading}\n\n{}\n\n| Call | Meaning |\n| --- | --- |\n", section.doc.trim());
        for item in documented(&section) {
            let is_writable =
                section.items.iter().any(|other| other.kind == Kind::Set && other.name == item.name);
            let note = if is_writable {
                " Writable †."
            } else if item.kind == Kind::Changes {
                " †"
            } else {
                ""
            };
            text +=
                &row(&[&format!("`{}`", signature(&section, item)), &format!("{}{note}", item.doc.trim())]);
        }
        let all = section.items.iter().flat_map(tables_of);
        for options in all.filter(|options| described.insert(options.name)) {
            text += &format!("\n### {}\n\n| Field | Type | Meaning |\n| --- | --- | --- |\n", options.name);
            for field in &options.fields {
                text += &row(&[
                    &format!("`{}`", field.name),
                    &format!("`{}`", field.luau_type),
                    field.doc.trim(),
                ]);
            }
        }
    }
    text
}

fn signature(section: &Section, item: &Item) -> String {
    let returns = if item.returns == "()" { String::new() } else { format!(": {}", item.returns) };
    match item.kind {
        Kind::Get | Kind::Set => section.title(item) + &returns,
        Kind::Operator => {
            let sign = [("__add", '+'), ("__sub", '-')].into_iter().find(|(name, _)| *name == item.name);
            format!(
                "{} {} {}{returns}",
                section.name,
                sign.map_or('*', |(_, sign)| sign),
                item.parameters[1].luau_type
            )
        }
        Kind::Reads | Kind::Changes | Kind::Draws => {
            let own = &item.parameters[usize::from(section.is_type())..];
            format!("{}({}){returns}", section.title(item), parameters(own))
        }
    }
}

fn row(cells: &[&str]) -> String {
    cells.iter().map(|cell| format!("| {} ", cell.replace('|', "\\|"))).collect::<String>() + "|\n"
}

/// Setters share their getter's entry, and `==` and `tostring` need none.
fn documented(section: &Section) -> impl Iterator<Item = &Item> {
    section.items.iter().filter(|item| !item.doc.is_empty())
}

fn parameters(fields: &[Field]) -> String {
    let describe = |field: &Field| {
        if field.name == "this" { "self".to_owned() } else { format!("{}: {}", field.name, field.luau_type) }
    };
    fields.iter().map(describe).collect::<Vec<_>>().join(", ")
}

fn tables_of(item: &Item) -> Vec<&Options> {
    let returned =
        item.record.iter().flat_map(|record| std::iter::once(record).chain(options_in(&record.fields)));
    options_in(&item.parameters).into_iter().chain(returned).collect()
}

fn options_in(fields: &[Field]) -> Vec<&Options> {
    let direct = fields.iter().filter_map(|field| field.options.as_ref());
    direct.flat_map(|options| std::iter::once(options).chain(options_in(&options.fields))).collect()
}
