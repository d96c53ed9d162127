//! The renderer's WGSL, and the pipelines made from it. Both can be replaced while it runs.
//!
//! WGSL has no imports, so a line `// import PATH` names a file that is added to the one that has it.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use karst_core::{Error, Result};
use rustc_hash::FxHashMap;
use wgpu::naga;

use crate::Gpu;

macro_rules! files {
    ($($path:literal)+) => { &[$(($path, include_str!($path))),+] };
}

/// Each file's path from this folder, and its text.
pub const SHADER_FILES: &[(&str, &str)] = files! {
    "baked.wgsl" "block_light.wgsl" "daylight.wgsl" "depths.wgsl" "lighting.wgsl" "lists.wgsl" "shadows.wgsl" "sky.wgsl" "surface.wgsl" "view.wgsl"
    "volumes.wgsl" "flat/bent.wgsl" "flat/encode.wgsl" "flat/flat.wgsl" "flat/grids.wgsl" "flat/lights.wgsl" "flat/quads.wgsl"
    "passes/atmosphere.wgsl" "passes/bending.wgsl" "passes/blocks.wgsl" "passes/bloom.wgsl" "passes/cover.wgsl"
    "passes/custom.wgsl" "passes/exposure.wgsl" "passes/focus.wgsl" "passes/fog.wgsl" "passes/fxaa.wgsl"
    "passes/lightmap.wgsl" "passes/material.wgsl" "passes/meshes.wgsl" "passes/occlusion.wgsl" "passes/shapes.wgsl" "passes/overlay.wgsl" "passes/parallax.wgsl" "passes/particles.wgsl"
    "passes/place.wgsl" "passes/probes.wgsl" "passes/resolve.wgsl" "passes/screen.wgsl" "passes/ssao.wgsl"
    "passes/terrain.wgsl" "passes/tonemap.wgsl" "passes/unpainted.wgsl" "passes/water.wgsl"
};

/// The files that differ from those built in.
#[derive(Clone, Default, PartialEq)]
pub struct Sources(Vec<(String, String)>);

/// A file with all that it imports.
pub struct Linked {
    pub text: String,
    /// Where each file is in the text.
    parts: Vec<(String, Range<usize>)>,
}

fn imports(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.strip_prefix("// import ")).map(str::trim)
}

impl Sources {
    /// Fails if any shader would not compile.
    pub fn checked(files: Vec<(String, String)>) -> Result<Self> {
        let sources = Self(files);
        for (path, _) in SHADER_FILES {
            let text = sources.text(path);
            if let Some(name) = imports(text).find(|name| SHADER_FILES.iter().all(|(known, _)| known != name))
            {
                return Err(
                    Error::unknown("file", name, SHADER_FILES.iter().map(|(path, _)| *path)).in_file(path)
                );
            }
        }
        let is_imported = |path: &str| {
            SHADER_FILES.iter().any(|(other, _)| imports(sources.text(other)).any(|name| name == path))
        };
        for (path, _) in SHADER_FILES.iter().filter(|(path, _)| !is_imported(path)) {
            let linked = sources.link("", path);
            linked.compile().map_err(|(cause, spans)| linked.blame(cause, spans.last().copied()))?;
        }
        Ok(sources)
    }

    fn text(&self, path: &str) -> &str {
        let own = self.0.iter().map(|(path, text)| (path.as_str(), text.as_str()));
        own.chain(SHADER_FILES.iter().copied()).find(|(name, _)| *name == path).map_or("", |(_, text)| text)
    }

    /// `head` comes first, so that its lines keep their numbers.
    pub fn link(&self, head: &str, path: &str) -> Linked {
        let (mut linked, mut wanted) = (Linked { text: format!("{head}\n"), parts: Vec::new() }, vec![path]);
        while let Some(path) = wanted.pop() {
            if linked.parts.iter().all(|(known, _)| known != path) {
                let (text, start) = (self.text(path), linked.text.len());
                linked.text.extend([text, "\n"]);
                linked.parts.push((path.to_owned(), start..linked.text.len()));
                wanted.extend(imports(text));
            }
        }
        linked
    }
}

impl Linked {
    /// A failure is its cause, and where in the text each place that it names begins.
    pub fn compile(&self) -> Result<(naga::Module, naga::valid::ModuleInfo), (String, Vec<usize>)> {
        let start = |span: naga::Span| span.to_range().map(|range| range.start);
        let module = naga::front::wgsl::parse_str(&self.text).map_err(|error| {
            (error.message().to_owned(), error.labels().filter_map(|(span, _)| start(span)).collect())
        })?;
        let capabilities = naga::valid::Capabilities::SHADER_FLOAT16_IN_FLOAT32
            | naga::valid::Capabilities::CUBE_ARRAY_TEXTURES;
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), capabilities);
        let uses = validator.validate(&module).map_err(|error| {
            let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| {
                cause.source()
            });
            (
                causes.last().map(ToString::to_string).unwrap_or_default(),
                error.spans().filter_map(|(span, _)| start(*span)).collect(),
            )
        })?;
        Ok((module, uses))
    }

    fn blame(&self, cause: String, place: Option<usize>) -> Error {
        match place
            .and_then(|place| Some((place, self.parts.iter().find(|(_, part)| part.contains(&place))?)))
        {
            Some((place, (path, part))) => Error::new(cause)
                .at_line(self.text[part.start..place].matches('\n').count() + 1)
                .in_file(path),
            None => Error::new(cause).in_file(&self.parts[0].0),
        }
    }

    pub fn module(self, gpu: &Gpu) -> wgpu::ShaderModule {
        let (label, source) = (Some(self.parts[0].0.as_str()), wgpu::ShaderSource::Wgsl(self.text.into()));
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
    }
}

#[derive(Default)]
pub struct Programs(Mutex<Loaded>);

#[derive(Default)]
struct Loaded {
    sources: Sources,
    modules: FxHashMap<&'static str, wgpu::ShaderModule>,
    /// How often the sources have been replaced.
    edition: u32,
}

impl Programs {
    fn loaded(&self) -> MutexGuard<'_, Loaded> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns those that it had.
    pub fn replace(&self, sources: Sources) -> Sources {
        let mut loaded = self.loaded();
        loaded.modules.clear();
        loaded.edition += 1;
        std::mem::replace(&mut loaded.sources, sources)
    }

    pub fn link(&self, head: &str, path: &str) -> Linked {
        self.loaded().sources.link(head, path)
    }
}

impl Gpu {
    pub(crate) fn shader(&self, path: &'static str) -> wgpu::ShaderModule {
        let Loaded { sources, modules, .. } = &mut *self.programs.loaded();
        modules.entry(path).or_insert_with(|| sources.link("", path).module(self)).clone()
    }
}

/// Things made from shaders, each when it is first wanted.
pub struct Built<K, T = wgpu::RenderPipeline>(RefCell<(u32, FxHashMap<K, T>)>);

impl<K, T> Default for Built<K, T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, T: Clone> Built<K, T> {
    pub fn get(&self, gpu: &Gpu, key: K, build: impl FnOnce() -> T) -> T {
        let (edition, built) = &mut *self.0.borrow_mut();
        if std::mem::replace(edition, gpu.programs.loaded().edition) != *edition {
            built.clear();
        }
        built.entry(key).or_insert_with(build).clone()
    }

    pub fn forget(&mut self, is_stale: impl Fn(&K) -> bool) {
        self.0.get_mut().1.retain(|key, _| !is_stale(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shader_compiles_and_a_typo_is_traced_to_its_own_file_and_line() {
        Sources::checked(Vec::new()).map(drop).unwrap();
        let text = Sources::default().text("sky.wgsl").to_owned();
        let line = text.lines().count() + 1;
        let error =
            Sources::checked(vec![("sky.wgsl".into(), text + "const A = nothing;")]).map(drop).unwrap_err();
        assert!(error.to_string().starts_with(&format!("sky.wgsl:{line}:")), "{error}");
    }
}
