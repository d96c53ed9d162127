//! A model file as a level: its marked nodes, its rooms, and its geometry merged for drawing.

mod bake_file;
mod baking;
mod hull;
mod marks;
mod merge;
mod meshes;
mod mover;
mod outline;
mod rooms;
mod sky;
pub(crate) mod source;
mod take;
mod tree;
mod water;

use std::sync::Arc;

use karst_core::level::Still;
use karst_core::model::Model;
use karst_core::{Error, Result};

pub use bake_file::Bake;
pub use baking::{LightBaking, PartBaking};
pub use marks::{Node, Role};
pub use mover::Mover;
pub use outline::Outline;
pub use rooms::Flaw;
pub use source::Source;
pub use water::Water;

use crate::{Files, limits, load};

pub struct Level {
    pub outline: Arc<Outline>,
    /// Its materials and lights, and the parts that are not merged.
    pub model: Arc<Model>,
    pub still: Arc<Still>,
    /// Meshes that only collide or sense, with the node of each part.
    unseen: (Model, Vec<u32>),
    pub warnings: Vec<Error>,
    /// Hulls that are open or cross. The level works regardless.
    pub faults: Vec<Error>,
}

impl Level {
    pub fn load(files: &Files, path: &str) -> Result<Self> {
        Ok(Self::new(Source::load(files, path)?, true))
    }

    /// `None` for a plain model.
    pub fn load_if_marked(files: &Files, path: &str) -> Result<Option<Self>> {
        // Most models can be told from a level without being parsed.
        let may_be = load::is_map(path)
            || baking::is_beside(files, path)
            || marks::may_be_in(&files.read(path, limits::MODEL_FILE_BYTES)?);
        let source = may_be.then(|| Source::load(files, path)).transpose()?;
        Ok(source.filter(Source::is_level).map(|source| Self::new(source, true)))
    }

    /// Without `heeds_marks` every mesh is drawn and solid, whatever its name.
    pub fn new(mut source: Source, heeds_marks: bool) -> Self {
        source.mark(heeds_marks);
        source
            .model
            .materials
            .iter_mut()
            .for_each(|material| material.emits_nits = heeds_marks && !source.is_map);
        source.put_on_bake();
        let (rooms, faults) = rooms::Rooms::find(&source);
        let merged = merge::merge(&source, &rooms);
        let warnings = std::mem::take(&mut source.warnings);
        let faults = faults.into_iter().map(|fault| fault.in_file(&source.file)).collect();
        let outline = Outline::new(source, rooms, &merged);
        Self {
            outline: Arc::new(outline),
            model: Arc::new(merged.model),
            still: Arc::new(merged.still),
            unseen: merged.unseen,
            warnings,
            faults,
        }
    }

    /// A model with every part left as it is.
    pub fn unmerged(model: Model) -> Self {
        let (cameras, lights, sun) = (model.cameras.clone(), model.lights.clone(), model.sun);
        let source =
            Source { model: Model { cameras, lights, sun, ..Model::default() }, ..Source::default() };
        let merged = merge::Merged {
            bounds: model.bounds(),
            model,
            still: Still::default(),
            unseen: Default::default(),
        };
        let outline = Arc::new(Outline::new(source, rooms::Rooms::default(), &merged));
        Self {
            outline,
            model: merged.model.into(),
            still: merged.still.into(),
            unseen: merged.unseen,
            warnings: Vec::new(),
            faults: Vec::new(),
        }
    }

    pub fn log_warnings(&self) {
        self.warnings.iter().chain(&self.faults).for_each(|warning| tracing::warn!("{warning}"));
    }

    /// As drawn.
    pub fn triangles(&self) -> usize {
        self.model.triangles() + self.still.spans.iter().map(|span| span.indices.len() / 3).sum::<usize>()
    }
}
