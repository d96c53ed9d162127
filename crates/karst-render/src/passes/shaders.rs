//! The mesh shader, and its versions with games' own surface shaders in them.

use karst_core::frame::ShaderId;
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;
use wgpu::naga;

use crate::Gpu;
use crate::programs::{Built, Linked, Sources};

const FILE: &str = "passes/meshes.wgsl";

#[derive(Default)]
pub struct MeshShaders {
    /// The last good version of each.
    sources: FxHashMap<ShaderId, String>,
    modules: Built<ShaderId, wgpu::ShaderModule>,
}

impl MeshShaders {
    /// One that has never been good changes nothing.
    pub fn get(&self, gpu: &Gpu, id: Option<ShaderId>) -> wgpu::ShaderModule {
        match id.and_then(|id| self.sources.get_key_value(&id)) {
            Some((id, source)) => self.modules.get(gpu, *id, || gpu.programs.link(source, FILE).module(gpu)),
            None => gpu.shader("passes/unpainted.wgsl"),
        }
    }

    /// Checks first and swaps second, so that a mistake leaves the picture as it was.
    pub fn set(&mut self, gpu: &Gpu, id: ShaderId, source: &str) -> Result<()> {
        check(&gpu.programs.link(source, FILE), source)?;
        self.sources.insert(id, source.to_owned());
        self.modules.forget(|known| *known == id);
        Ok(())
    }
}

/// Compiles a surface shader, with no GPU.
pub fn check_shader(source: &str) -> Result<()> {
    check(&Sources::default().link(source, FILE), source)
}

fn check(linked: &Linked, source: &str) -> Result<()> {
    let fault = |cause: &str, place: Option<usize>| match place {
        Some(place) => Error::new(cause).at_line(source[..place].matches('\n').count() + 1),
        None => Error::new(cause)
            .remedy("define `fn paint(point: Point, material: Paint) -> Paint`, and close every bracket"),
    };
    let (module, uses) = linked
        .compile()
        .map_err(|(cause, places)| fault(&cause, places.into_iter().rfind(|place| *place <= source.len())))?;
    let own =
        |span: naga::Span| span.to_range().map(|range| range.start).filter(|place| *place < source.len());
    let variables =
        module.global_variables.iter().filter(|(_, variable)| variable.space != naga::AddressSpace::Private);
    let mut outside = (variables.map(|(handle, _)| module.global_variables.get_span(handle)))
        .chain(module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle)));
    if let Some(place) = outside.find_map(own) {
        return Err(fault("a surface shader cannot have bindings or overrides of its own", Some(place))
            .remedy("use `const`"));
    }
    // Not every pass binds the engine's resources, and they are no part of the contract.
    for (function, _) in module.functions.iter() {
        let mut variables = module.global_variables.iter();
        if let Some(place) = own(module.functions.get_span(function))
            && variables
                .any(|(variable, global)| global.binding.is_some() && !uses[function][variable].is_empty())
        {
            let error = fault("a surface shader cannot read the engine's own resources", Some(place));
            return Err(error.remedy("use its `Point`, and `noise`"));
        }
    }
    Ok(())
}
