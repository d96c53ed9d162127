//! Finding paths, and following them. A path follows from the world as it is, and from nothing that is remembered.

mod funnel;
mod grid;
mod journey;
mod mesh;
mod search;
mod tile;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;
pub use journey::{Goal, Journey};
use karst_core::ui::Mark;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{EntityId, SpaceId, World};

const SHOWN_PATHS: usize = 24;
const SHOWN_M: f64 = 60.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub radius_m: f64,
    pub height_m: f64,
    /// `None` suits the world.
    pub climb_m: Option<f64>,
    pub drop_m: f64,
    pub leap_m: f64,
    pub max_slope_deg: f64,
    pub flies: bool,
    pub swims: bool,
    /// The cells that one search may try.
    pub max_tries: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    /// Where its feet go.
    pub at: DVec3,
    pub is_jump: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Route {
    /// Without the start.
    pub steps: Vec<Waypoint>,
    pub is_complete: bool,
    /// It gave up before it had tried everywhere.
    pub is_cut_short: bool,
    /// In cells tried, or the like of that, whatever was remembered.
    pub work: usize,
}

/// What saves work, and what F2 shows.
#[derive(Default)]
pub(crate) struct Memory {
    /// By the hash of all that they were built from.
    tiles: FxHashMap<u64, Arc<tile::Tile>>,
    paths: VecDeque<(SpaceId, Vec<DVec3>, Vec<Arc<tile::Tile>>)>,
    tried: (SpaceId, Vec<DVec3>),
}

impl Memory {
    pub fn mark(&self, space: SpaceId, eye: DVec3, marks: &mut Vec<Mark>) {
        let mut line = |from: DVec3, to: DVec3, color: [f32; 3]| {
            marks.extend((from.distance(eye).min(to.distance(eye)) < SHOWN_M).then_some(Mark::Line {
                from,
                to,
                color: color.into(),
            }));
        };
        let (paths, mut shown) =
            (|| self.paths.iter().filter(|own| own.0 == space), rustc_hash::FxHashSet::default());
        for tile in paths()
            .rev()
            .flat_map(|own| &own.2)
            .filter(|tile| shown.insert(tile.corner.to_array().map(f64::to_bits)))
        {
            tile.polygons
                .iter()
                .flat_map(|own| &own.edges)
                .for_each(|edge| line(edge.ends[0], edge.ends[1], [0.05, 0.3, 1.0]));
        }
        for at in self.tried.1.iter().filter(|_| self.tried.0 == space) {
            line(*at, at + DVec3::Y * 0.15, [0.05, 0.3, 1.0]);
        }
        paths().flat_map(|own| own.1.windows(2)).for_each(|leg| line(leg[0], leg[1], [1.0, 0.8, 0.0]));
    }
}

impl World {
    /// For an entity, or for one the size of a person.
    pub fn usual_agent(&self, space: SpaceId, id: Option<EntityId>) -> Agent {
        let size_m = |id: EntityId| {
            let scale = self.pose(id).ok()?.scale;
            self.as_character(id)
                .map(|own| own.size_m(scale))
                .or_else(|| self.as_walker(id).map(|own| (own.size_m.x / 2.0, own.size_m.y)))
        };
        let has_weight = id.is_some_and(|id| self.as_walker(id).is_some_and(|own| !own.is_top_down()));
        let flies = self.is_flat(space) && !has_weight;
        let (radius_m, height_m) = id.and_then(size_m).unwrap_or((0.3, if flies { 0.6 } else { 1.8 }));
        let swims = id.is_some_and(|id| self.as_character(id).is_some_and(|own| own.can_swim()));
        Agent {
            radius_m,
            height_m,
            climb_m: None,
            drop_m: 3.0,
            leap_m: 0.0,
            max_slope_deg: 45.0,
            flies,
            swims,
            max_tries: 20_000,
        }
    }

    /// Before a search, which finds only the levels that are solid.
    pub fn reach_levels_between(&mut self, space: SpaceId, [from, to]: [DVec3; 2]) -> karst_core::Result<()> {
        const ROUND_ABOUT_M: f64 = 200.0;
        self.reach_levels(space, [from.min(to) - ROUND_ABOUT_M, from.max(to) + ROUND_ABOUT_M])
    }

    pub fn find_path(&self, space: SpaceId, agent: &Agent, ends: [DVec3; 2]) -> Route {
        let own = self.space(space);
        let has_only_blocks =
            own.blocks.is_some() && own.terrain.is_none() && self.levels_in(space).next().is_none();
        let (route, tiles, tried) = if agent.flies || has_only_blocks || self.is_flat(space) {
            let (route, tried) = grid::find(self, space, agent, ends);
            (route, Vec::new(), tried)
        } else {
            let (route, tiles) = mesh::find(self, space, agent, ends);
            (route, tiles, Vec::new())
        };
        let mut memory = self.nav.borrow_mut();
        memory.paths.push_back((
            space,
            [ends[0]].into_iter().chain(route.steps.iter().map(|own| own.at)).collect(),
            tiles,
        ));
        (memory.paths.len() > SHOWN_PATHS).then(|| memory.paths.pop_front());
        memory.tried = (space, tried);
        route
    }
}
