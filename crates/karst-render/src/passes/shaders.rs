//! The mesh shader, and its versions with games' own surface shaders in them.

use karst_core::frame::ShaderId;
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;
use wgpu::naga;

use crate::{Gpu, lighting, setup, view};

const OWN_WGSL: &str = concat!(
    include_str!("material.wgsl"),
    include_str!("bending.wgsl"),
    include_str!("meshes.wgsl"),
    include_str!("custom.wgsl")
);
const UNCHANGED_WGSL: &str = "fn paint(point: Point, material: Paint) -> Paint { return material; }";

pub struct MeshShaders {
    built_in: wgpu::ShaderModule,
    /// The last good version of each.
    custom: FxHashMap<ShaderId, wgpu::ShaderModule>,
}

impl MeshShaders {
    pub fn new(gpu: &Gpu) -> Self {
        Self { built_in: setup::shader(gpu, "meshes", &parts(UNCHANGED_WGSL)), custom: FxHashMap::default() }
    }

    /// One that has never been good changes nothing.
    pub fn get(&self, id: Option<ShaderId>) -> &wgpu::ShaderModule {
        id.and_then(|id| self.custom.get(&id)).unwrap_or(&self.built_in)
    }

    /// Checks first and swaps second, so that a mistake leaves the picture as it was.
    pub fn set(&mut self, gpu: &Gpu, id: ShaderId, source: &str) -> Result<()> {
        check(source)?;
        self.custom.insert(id, setup::shader(gpu, "surface", &parts(source)));
        Ok(())
    }
}

/// The game's part is first, so that its lines keep their numbers.
fn parts(source: &str) -> [&str; 5] {
    [source, "\n", view::WGSL, lighting::WGSL, OWN_WGSL]
}

fn check(source: &str) -> Result<()> {
    let whole = parts(source).concat();
    let fault = |cause: String, spans: &mut dyn Iterator<Item = naga::Span>| {
        let own = spans.filter_map(|span| span.to_range()).filter(|range| range.start <= source.len()).last();
        let error = Error::new(cause);
        match own {
            Some(range) => error.at_line(whole[..range.start].matches('\n').count() + 1),
            None => error
                .remedy("define `fn paint(point: Point, material: Paint) -> Paint`, and close every bracket"),
        }
    };
    let module = naga::front::wgsl::parse_str(&whole)
        .map_err(|error| fault(error.message().to_owned(), &mut error.labels().map(|(span, _)| span)))?;
    let is_own = |span: naga::Span| span.to_range().is_some_and(|range| range.start < source.len());
    let variables =
        module.global_variables.iter().filter(|(_, variable)| variable.space != naga::AddressSpace::Private);
    let outside = variables.map(|(handle, _)| module.global_variables.get_span(handle));
    let mut outside = outside
        .chain(module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle)))
        .filter(|span| is_own(*span))
        .peekable();
    if outside.peek().is_some() {
        return Err(fault(
            "a surface shader cannot have bindings or overrides of its own".to_owned(),
            &mut outside,
        )
        .remedy("use `const`"));
    }
    let capabilities = naga::valid::Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), capabilities);
    let uses = validator.validate(&module).map_err(|error| {
        let causes =
            std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
        fault(
            causes.last().map(ToString::to_string).unwrap_or_default(),
            &mut error.spans().map(|(span, _)| *span),
        )
    })?;
    // Not every pass binds the engine's resources, and they are no part of the contract.
    for (function, _) in
        module.functions.iter().filter(|(function, _)| is_own(module.functions.get_span(*function)))
    {
        if module
            .global_variables
            .iter()
            .any(|(variable, global)| global.binding.is_some() && !uses[function][variable].is_empty())
        {
            let cause = "a surface shader cannot read the engine's own resources".to_owned();
            return Err(fault(cause, &mut [module.functions.get_span(function)].into_iter())
                .remedy("use its `Point`, and `noise`"));
        }
    }
    Ok(())
}
