//! glTF 2.0, as JSON or GLB.
//!
//! Nothing in a [`document::Document`] is trusted. Each index and range is checked where it is
//! used, and only what the default scene uses is read at all.

mod accessors;
mod buffers;
mod compression;
mod container;
mod deform;
mod document;
mod extensions;
mod lights;
mod materials;
mod nodes;
mod pose;
mod primitives;
mod rig;
mod scene;
mod textures;

use karst_core::{Error, Result};

use crate::builder::Builder;
use crate::files::References;
use crate::text::excerpt;

pub fn read(bytes: &[u8], references: &References<'_>, builder: &mut Builder) -> Result<()> {
    let (document, binary_chunk) = container::open(bytes)?;
    extensions::check(&document, builder)?;
    scene::read(&buffers::Source::new(&document, binary_chunk, references), builder)
}

/// Follows an index from the file.
fn item<'a, T>(items: &'a [T], what: &str, index: usize) -> Result<&'a T> {
    items
        .get(index)
        .ok_or_else(|| Error::new(format!("{what} {index} does not exist; there are {}", items.len())))
}

/// Names an item as both the file and the artist know it.
fn place(what: &str, index: usize, name: Option<&str>) -> String {
    match name {
        Some(name) => format!("{what} {index} `{}`", excerpt(name)),
        None => format!("{what} {index}"),
    }
}
