//! What a view needs of its shaders. Pipelines are built for each set that is met, so that a scene
//! pays nothing for what it lacks.

use karst_core::render::{Inspection, Tonemapper};

/// As the overrides in `view.wgsl`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Features {
    /// The real sky, with its haze and clouds, rather than a plain one.
    pub atmosphere: bool,
    pub sun: bool,
    pub sun_shadows: bool,
    pub point_lights: bool,
    /// Spots, and lights that cast shadows.
    pub shaped_lights: bool,
    pub light_shadows: bool,
    pub decals: bool,
    pub probes: bool,
    /// Baked probes.
    pub light_volume: bool,
    pub block_light: bool,
    pub water: bool,
    pub underwater: bool,
    pub ssao: bool,
    pub bloom: bool,
    pub tonemapper: Tonemapper,
    pub inspection: Inspection,
}

impl Features {
    /// For passes that depend on none.
    pub const NONE: Self = Self {
        atmosphere: false,
        sun: false,
        sun_shadows: false,
        point_lights: false,
        shaped_lights: false,
        light_shadows: false,
        decals: false,
        probes: false,
        light_volume: false,
        block_light: false,
        water: false,
        underwater: false,
        ssao: false,
        bloom: false,
        tonemapper: Tonemapper::Filmic,
        inspection: Inspection::Picture,
    };

    pub fn constants(self) -> Vec<(&'static str, f64)> {
        vec![
            ("ATMOSPHERE", self.atmosphere.into()),
            ("SUN", self.sun.into()),
            ("SUN_SHADOWS", self.sun_shadows.into()),
            ("POINT_LIGHTS", self.point_lights.into()),
            ("SHAPED_LIGHTS", self.shaped_lights.into()),
            ("LIGHT_SHADOWS", self.light_shadows.into()),
            ("DECALS", self.decals.into()),
            ("PROBES", self.probes.into()),
            ("LIGHT_VOLUME", self.light_volume.into()),
            ("BLOCK_LIGHT", self.block_light.into()),
            ("WATER", self.water.into()),
            ("UNDERWATER", self.underwater.into()),
            ("SSAO", self.ssao.into()),
            ("BLOOM", self.bloom.into()),
            ("TONEMAPPER", (self.tonemapper as u8).into()),
            ("INSPECTION", (self.inspection as u8).into()),
        ]
    }
}
