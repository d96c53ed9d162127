//! A space: a level, a planet or an interior, with its own ground, sky and physics.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use karst_core::frame::{ModelId, ObjectStyle, Sky};
use karst_world::{ScatterRule, Terrain};
use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::physics::Physics;
use karst_core::model::Model;

/// One that has been removed leaves its number to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct SpaceId(pub(crate) u32);

/// What a space does while no camera is in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Unwatched {
    #[default]
    Runs,
    /// Its bodies hold still, and its behaviours tick seldom.
    Idles,
    Sleeps,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scatter {
    /// A path from the game's folder.
    pub model: String,
    pub rule: ScatterRule,
    pub style: ObjectStyle,
    /// Each copy is an upright post of this radius, times its scale. 0 can be walked through.
    pub solid_radius_m: f64,
}

impl Scatter {
    /// Whether its copies are few enough to make, and of a size that physics can take.
    pub(crate) fn is_sound(&self) -> bool {
        let ScatterRule { spacing_m, scale, .. } = self.rule;
        let least_m = if self.solid_radius_m > 0.0 { 1.0 } else { 0.1 };
        (least_m..=1e4).contains(&spacing_m)
            && f64::from(self.style.view_distance_m) <= 501.0 * spacing_m
            && self.solid_radius_m <= 2.0
            && scale.iter().all(|own| (1e-3..=1e3).contains(own))
    }
}

pub(crate) struct LoadedScatter {
    pub scatter: Scatter,
    pub model: ModelId,
    pub height_m: f64,
}

/// By path. `None` for one that cannot be read.
pub(crate) type PlacedModels = BTreeMap<String, Option<(ModelId, Arc<Model>)>>;

/// A terrain, and all that stands on it.
#[derive(Clone, Copy)]
pub(crate) struct Scenery<'a> {
    pub terrain: &'a Terrain,
    pub scatters: &'a [LoadedScatter],
    pub placed: &'a PlacedModels,
}

#[derive(Default)]
pub struct Space {
    /// `None` is a place in the list that is free.
    pub name: Option<String>,
    pub unwatched: Unwatched,
    /// In ticks: the time that its behaviours have yet to be given.
    pub(crate) owed: f64,
    /// These two are for the tick under way. The first is its behaviours' `dt`, if they tick.
    pub behaviour_step_s: Option<f64>,
    pub(crate) is_still: bool,
    pub sky: Sky,
    pub particles: crate::Particles,
    /// If it is 2D.
    pub flat: Option<crate::flat::Flat>,
    pub(crate) terrain: Option<Arc<Terrain>>,
    pub(crate) origin: Option<Origin>,
    pub(crate) blocks: Option<(crate::blocks::BlockSpec, Arc<crate::blocks::Made>)>,
    pub(crate) scatters: Vec<LoadedScatter>,
    pub(crate) placed: PlacedModels,
    /// How far anything that is placed may reach out of its own chunk.
    pub(crate) placed_reach_m: f64,
    /// `None` is the usual.
    pub gravity: Option<f64>,
    pub awake_range_m: Option<f64>,
    pub(crate) physics: Physics,
}

impl Space {
    pub fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_deref()
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    pub fn scattered_models(&self) -> impl Iterator<Item = &str> {
        self.scatters.iter().map(|loaded| loaded.scatter.model.as_str())
    }

    pub(crate) fn scenery(&self) -> Option<Scenery<'_>> {
        Some(Scenery { terrain: self.terrain()?, scatters: &self.scatters, placed: &self.placed })
    }

    pub fn water_level_m(&self) -> Option<f64> {
        self.terrain()?.climate().water_level_m.map(f64::from)
    }

    pub fn ground_height_m(&self, place: DVec2) -> Option<f64> {
        self.terrain().map(|terrain| terrain.height_m(place))
    }
}
