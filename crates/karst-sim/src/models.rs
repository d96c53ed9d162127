//! The models that a game has used, each loaded once.

use std::sync::Arc;

use glam::Vec3;
use karst_assets::{Files, Finish, Shape, Stamps};
use karst_core::fixture::DECAL_TEXELS;
use karst_core::frame::{ModelId, ShaderId};
use karst_core::material::Image;
use karst_core::model::Model;
use karst_core::{Bounds, Error, Result};
use rustc_hash::FxHashMap;

use crate::levels::LevelFiles;

const MAX_FINISHES: usize = 4_096;
const MAX_DECAL_IMAGES: usize = 128;

#[derive(Clone)]
pub(crate) struct Models {
    files: Files,
    /// Indexed by `ModelId`.
    loaded: Vec<(Arc<Model>, Bounds)>,
    ids: FxHashMap<Source, ModelId>,
    /// The files that each was made from, or that it failed to be.
    stamps: FxHashMap<Source, Stamps>,
    pub levels: LevelFiles,
    /// Those of levels that have been read again, until the renderer has been told.
    retired: Vec<ModelId>,
    pub decal_images: Vec<(String, Arc<Image>, Stamps)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    File {
        path: String,
        with_lods: bool,
    },
    /// One metre wide, and this many `HEIGHT_STEPS` high.
    Shape(Shape, u32),
    Shaded(ModelId, ShaderId),
    /// A level's path, and one of its nodes.
    Level(String, Option<String>),
    /// With its finish as text, since numbers cannot be keys.
    Finished(ModelId, String),
}

/// Capsules cannot be stretched without spoiling their caps, so near proportions share a mesh.
const HEIGHT_STEPS: f32 = 16.0;

impl Models {
    pub fn new(files: Files) -> Self {
        Self {
            levels: LevelFiles::new(files.clone()),
            files,
            retired: Vec::new(),
            loaded: Vec::new(),
            ids: FxHashMap::default(),
            stamps: FxHashMap::default(),
            decal_images: Vec::new(),
        }
    }

    pub fn file(&mut self, path: &str, with_lods: bool) -> Result<ModelId> {
        let source = Source::File { path: path.to_owned(), with_lods };
        if let Some(id) = self.ids.get(&source) {
            return Ok(*id);
        }
        let mut loaded = karst_assets::load_model(&self.noting(&source), path)?;
        for warning in &loaded.warnings {
            tracing::warn!("{warning}");
        }
        if with_lods {
            karst_assets::add_lods(&mut loaded.model);
        }
        Ok(self.add(source, loaded.model))
    }

    /// One of a level's nodes. Without one it has only the level's rig, since levels are drawn in their own way.
    pub fn of_level(&mut self, path: &str, node: Option<&str>) -> Result<ModelId> {
        let source = Source::Level(path.to_owned(), node.map(str::to_owned));
        if let Some(id) = self.ids.get(&source) {
            return Ok(*id);
        }
        let level = self.levels.geometry(path)?;
        let model = match node {
            Some(name) => level.outline.find(name).map(|node| level.node_model(node)).unwrap_or_default(),
            None => {
                Model { name: level.model.name.clone(), rig: level.outline.rig.clone(), ..Model::default() }
            }
        };
        Ok(self.add(source, model))
    }

    /// The model, and the scale that gives it `size_m`.
    pub fn shape(&mut self, shape: Shape, size_m: Vec3) -> (ModelId, Vec3) {
        let tallness = if shape == Shape::Capsule { (size_m.y / size_m.x).clamp(1.0, 64.0) } else { 1.0 };
        let steps = (tallness * HEIGHT_STEPS).round();
        let mesh_size_m = Vec3::new(1.0, steps / HEIGHT_STEPS, 1.0);
        let source = Source::Shape(shape, steps as u32);
        let known = self.ids.get(&source).copied();
        (
            known.unwrap_or_else(|| self.add(source, karst_assets::shape_model(shape, mesh_size_m))),
            size_m / mesh_size_m,
        )
    }

    /// A copy of a model, all of whose materials go through a shader.
    pub fn shaded(&mut self, id: ModelId, shader: ShaderId) -> ModelId {
        let source = Source::Shaded(id, shader);
        self.ids.get(&source).copied().unwrap_or_else(|| {
            let mut model = Model::clone(self.get(id));
            model.materials.iter_mut().for_each(|material| material.shader = Some(shader));
            self.add(source, model)
        })
    }

    pub fn finished(&mut self, id: ModelId, finish: &Finish) -> Result<ModelId> {
        let source = Source::Finished(id, format!("{finish:?}"));
        if let Some(id) = self.ids.get(&source) {
            return Ok(*id);
        }
        if self.ids.keys().filter(|source| matches!(source, Source::Finished(..))).count() >= MAX_FINISHES {
            let error =
                Error::new(format!("there are already {MAX_FINISHES} pairs of a model and a `material`"));
            return Err(error.remedy("share materials between entities, and vary their `color`"));
        }
        let files = self.noting(&source);
        Ok(self.add(source, karst_assets::refinished(&files, self.get(id), finish)?))
    }

    pub fn decal_image(&mut self, path: &str) -> Result<u32> {
        let known =
            self.decal_images.iter().position(|(known, ..)| known == path).unwrap_or(self.decal_images.len());
        if known == MAX_DECAL_IMAGES {
            return Err(Error::new(format!("there are already {MAX_DECAL_IMAGES} decal images"))
                .remedy("share them between decals"));
        }
        if known == self.decal_images.len() {
            let stamps = Stamps::default();
            self.decal_images.push((
                path.to_owned(),
                decal_image(&self.files.noting(&stamps), path)?,
                stamps,
            ));
        }
        Ok(known as u32)
    }

    /// Forgets those whose files have been saved, so that they are read when next asked for. Returns
    /// whether there were any.
    pub fn forget_changed(&mut self) -> Result<bool> {
        let levels = self.levels.reread_changed()?;
        for (_, id) in
            self.ids.extract_if(|source, _| matches!(source, Source::Level(path, _) if levels.contains(path)))
        {
            self.retired.push(id);
        }
        let changed: Vec<&Source> = self
            .stamps
            .iter()
            .filter(|(_, stamps)| stamps.take_changed(&self.files))
            .map(|(source, _)| source)
            .collect();
        changed.iter().for_each(|source| _ = self.ids.remove(*source));
        for (path, image, _) in
            self.decal_images.iter_mut().filter(|(.., stamps)| stamps.take_changed(&self.files))
        {
            *image = decal_image(&self.files, path)?;
        }
        Ok(!changed.is_empty() || !levels.is_empty())
    }

    fn noting(&mut self, source: &Source) -> Files {
        self.files.noting(self.stamps.entry(source.clone()).or_default())
    }

    pub fn get(&self, id: ModelId) -> &Arc<Model> {
        &self.loaded[id.0 as usize].0
    }

    /// A point at the origin for a model with nothing in it.
    pub fn bounds(&self, id: ModelId) -> Bounds {
        self.loaded[id.0 as usize].1
    }

    /// Lets go of those that are retired, and returns them.
    pub fn take_retired(&mut self) -> Vec<ModelId> {
        self.retired.iter().for_each(|id| self.loaded[id.0 as usize].0 = Arc::default());
        std::mem::take(&mut self.retired)
    }

    pub fn count(&self) -> u64 {
        self.loaded.len() as u64
    }

    fn add(&mut self, source: Source, model: Model) -> ModelId {
        let id = ModelId(self.count());
        let bounds =
            Some(model.bounds()).filter(|bounds| !bounds.is_empty()).unwrap_or(Bounds::of([Vec3::ZERO]));
        self.loaded.push((Arc::new(model), bounds));
        self.ids.insert(source, id);
        id
    }
}

fn decal_image(files: &Files, path: &str) -> Result<Arc<Image>> {
    Ok(Arc::new(karst_assets::squared(&karst_assets::load_image(files, path)?, DECAL_TEXELS)))
}
