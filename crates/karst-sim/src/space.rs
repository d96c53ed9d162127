//! A space: a level, a planet or an interior, with its own ground, sky and physics.

use std::sync::Arc;

use glam::DVec2;
use karst_core::frame::{ModelId, ObjectStyle, Sky};
use karst_world::{ScatterRule, Terrain};
use serde::{Deserialize, Serialize};

use crate::physics::Physics;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct SpaceId(pub(crate) u32);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scatter {
    /// A path from the game's folder.
    pub model: String,
    pub rule: ScatterRule,
    pub style: ObjectStyle,
    /// Each copy is an upright post of this radius, times its scale. 0 can be walked through.
    pub solid_radius_m: f64,
}

pub(crate) struct LoadedScatter {
    pub scatter: Scatter,
    pub model: ModelId,
    pub height_m: f64,
}

#[derive(Default)]
pub struct Space {
    pub sky: Sky,
    pub particles: crate::Particles,
    pub(crate) terrain: Option<Arc<Terrain>>,
    pub(crate) scatters: Vec<LoadedScatter>,
    /// `None` is the usual.
    pub gravity: Option<f64>,
    pub awake_range_m: Option<f64>,
    pub(crate) physics: Physics,
}

impl Space {
    pub fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_deref()
    }

    /// Replaces the ground, and with it all that was scattered on the old one.
    pub fn set_terrain(&mut self, terrain: Option<Terrain>) {
        self.terrain = terrain.map(Arc::new);
        self.scatters.clear();
        self.physics.forget_ground();
    }

    pub fn water_level_m(&self) -> Option<f64> {
        self.terrain()?.climate.water_level_m.map(f64::from)
    }

    pub fn ground_height_m(&self, place: DVec2) -> Option<f64> {
        self.terrain().map(|terrain| terrain.height_m(place))
    }
}
