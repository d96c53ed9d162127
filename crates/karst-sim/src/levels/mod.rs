//! Levels in the world: when each is solid, and its rooms and water.

mod files;
mod nodes;
mod shown;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use karst_assets::level::{Level, Outline};
use karst_core::frame::Sky;
use karst_core::view::Look;
use karst_core::{Bounds, Error, Result};
use serde::{Deserialize, Serialize};

pub(crate) use files::LevelFiles;
pub use files::POOL;
pub(crate) use shown::ShownLevels;
pub use shown::{show_level, show_water};

use crate::entity::Motion;
use crate::physics::{AWAKE_RANGE_M, Loose};
use crate::{Character, EntityId, Form, Pose, SpaceId, World};

/// Beyond the awake range, and round a moving body.
const READY_M: f64 = 64.0;
/// A level stays solid this long after it was last needed.
const LINGER_TICKS: u64 = 600;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LevelSettings {
    pub view_distance_m: f64,
    pub spawns_entities: bool,
    pub sets_sky: bool,
}

impl Default for LevelSettings {
    fn default() -> Self {
        Self { view_distance_m: 1_500.0, spawns_entities: true, sets_sky: true }
    }
}

/// What a game has done to one level.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Site {
    /// By name, the nodes that have become entities, and where the file had them then.
    pub taken: BTreeMap<String, (EntityId, Pose)>,
    /// The tick until which it has a collider.
    pub solid_until: Option<u64>,
    /// Its collider still has a node that was taken.
    is_stale: bool,
    /// Of its nodes, when their entities were last brought up to date.
    digest: u64,
    /// As it last set it.
    sky: Option<Sky>,
}

/// Keeps a solid level's geometry in memory.
struct Held(#[allow(dead_code, reason = "it is only kept alive")] Arc<Level>);

/// A level's outline, where it stands.
pub struct Sited {
    pub outline: Arc<Outline>,
    pub world_from_level: DAffine3,
}

impl Sited {
    fn inside(&self, point: DVec3) -> glam::Vec3 {
        self.world_from_level.inverse().transform_point3(point).as_vec3()
    }

    /// From some box in the world to one of its own.
    fn distance_m(&self, own: Bounds, [low, high]: [DVec3; 2]) -> f64 {
        let centre = self.world_from_level.transform_point3(own.centre().as_dvec3());
        let reach = self.world_from_level.matrix3.abs() * (own.size() / 2.0).as_dvec3();
        let gaps = (low - centre).max(centre - high) - reach;
        if own.is_empty() { f64::INFINITY } else { gaps.max(DVec3::ZERO).length() }
    }

    pub fn water_at(&self, point: DVec3) -> Option<f64> {
        let inside = self.inside(point);
        Some(
            self.world_from_level
                .transform_point3(inside.with_y(self.outline.water_at(inside)?).as_dvec3())
                .y,
        )
    }
}

/// All the water of one space.
pub(crate) struct Waters {
    sea_m: Option<f64>,
    levels: karst_mem::Scratch<Sited>,
    blocks: Option<karst_world::blocks::Blocks>,
}

impl Waters {
    pub fn is_dry(&self) -> bool {
        self.sea_m.is_none() && self.blocks.is_none() && self.levels.is_empty()
    }

    /// The height of the surface over a place, or else of that under it.
    pub fn level_m(&self, point: DVec3) -> Option<f64> {
        let liquid_m = self.blocks.as_ref().and_then(|own| own.liquid_level_m(point));
        self.levels
            .iter()
            .filter_map(|level| level.water_at(point))
            .chain(self.sea_m)
            .chain(liquid_m)
            .reduce(f64::max)
    }
}

impl World {
    /// Whether a model's file is marked as a level.
    pub fn is_level_file(&mut self, path: &str) -> Result<bool> {
        self.models.levels.is_marked(path)
    }

    /// Spares it from reading one that the caller has read.
    pub fn lend_level(&mut self, path: &str, level: Arc<Level>) {
        self.models.levels.keep(path, level);
    }

    pub fn spawns_entities(&self, level: EntityId) -> bool {
        self.level_settings(level).spawns_entities
    }

    pub fn level(&self, id: EntityId) -> Result<Sited> {
        let Pose { position, rotation, scale } = self.pose(id)?;
        let outline = self
            .level_path(id)
            .ok()
            .and_then(|path| self.models.levels.outline(&path))
            .ok_or_else(|| not_a_level(id))?;
        Ok(Sited {
            outline,
            world_from_level: DAffine3::from_scale_rotation_translation(scale.as_dvec3(), rotation, position),
        })
    }

    pub fn level_path(&self, id: EntityId) -> Result<karst_core::Text> {
        match &self.identity(id)?.form {
            Some(Form::Level(path, _)) => Ok(karst_core::text::shared(path)),
            _ => Err(not_a_level(id)),
        }
    }

    fn level_settings(&self, id: EntityId) -> LevelSettings {
        match self.identity(id).as_deref().map(|identity| &identity.form) {
            Ok(Some(Form::Level(_, settings))) => *settings,
            _ => LevelSettings::default(),
        }
    }

    fn site(&self, id: EntityId) -> Result<hecs::RefMut<'_, Site>> {
        self.entity(id)?.get::<&mut Site>().ok_or_else(|| not_a_level(id))
    }

    /// Oldest first.
    pub fn levels_in(&self, space: SpaceId) -> impl Iterator<Item = (EntityId, Sited)> {
        let is_there = move |id: &EntityId| self.identity(*id).is_ok_and(|identity| identity.space == space);
        self.ids_with::<Site>().into_iter().filter(is_there).filter_map(|id| Some((id, self.level(id).ok()?)))
    }

    /// The name of the innermost, in the newest level that has one there.
    pub fn room_at(&self, space: SpaceId, point: DVec3) -> Option<String> {
        self.levels_in(space)
            .filter_map(|(_, level)| Some(level.outline.room_at(level.inside(point))?.name.to_string()))
            .last()
    }

    pub(crate) fn waters(&self, space: SpaceId) -> Waters {
        let levels =
            self.levels_in(space).map(|(_, level)| level).filter(|level| !level.outline.waters.is_empty());
        Waters {
            sea_m: self.space(space).water_level_m(),
            levels: levels.collect(),
            blocks: self.blocks(space),
        }
    }

    /// Gives the space a level's sky, unless it has terrain or the game has changed the sky since.
    pub(crate) fn follow_sky(&mut self, id: EntityId) {
        let (Ok(level), Ok(space)) = (self.level(id), self.identity(id).map(|identity| identity.space))
        else {
            return;
        };
        let toward_sun =
            level.world_from_level.transform_vector3(level.outline.sky.sun.forward()).normalize_or(DVec3::Y);
        let (sky, last) = (
            Sky { sun: Look::along(toward_sun), ..level.outline.sky },
            self.site(id).ok().and_then(|site| site.sky),
        );
        let is_wanted = level.outline.has_own_sky
            && self.level_settings(id).sets_sky
            && self.space(space).terrain().is_none();
        if is_wanted && last.is_none_or(|last| last == self.space(space).sky) {
            self.space_mut(space).sky = sky;
            self.site(id).into_iter().for_each(|mut site| site.sky = Some(sky));
        }
    }

    /// Makes solid the levels that a query may meet, between two corners.
    pub fn reach_levels(&mut self, space: SpaceId, corners: [DVec3; 2]) -> Result<()> {
        let reached: Vec<_> = self
            .levels_in(space)
            .filter(|(_, level)| level.distance_m(level.outline.reach, corners) <= 0.0)
            .collect();
        reached.into_iter().try_for_each(|(id, _)| self.make_solid(id))
    }

    /// Which are solid follows from the world alone, so the tick waits for one that has to be read.
    pub(crate) fn settle_levels(&mut self) -> Result<()> {
        if self.tick % LINGER_TICKS == LINGER_TICKS - 1 {
            self.models.levels.forget_recent();
        }
        for id in self.ids_with::<Site>() {
            let (until, is_stale) = self.site(id).map(|site| (site.solid_until, site.is_stale))?;
            let is_due =
                until.is_none_or(|until| until <= self.tick || is_stale || self.tick.is_multiple_of(60));
            if (is_stale && until.is_some()) || (is_due && self.is_needed(id)?) {
                self.make_solid(id)?;
            } else if until.is_some_and(|until| until <= self.tick) {
                self.site(id)?.solid_until = None;
                self.take::<Held>(id);
                self.rebuild_body(id, Default::default());
            }
        }
        Ok(())
    }

    fn is_needed(&self, id: EntityId) -> Result<bool> {
        let (level, space) = (self.level(id)?, self.identity(id)?.space);
        let awake_m = self.space(space).awake_range_m.unwrap_or(AWAKE_RANGE_M);
        let is_within = |point: DVec3, reach_m: f64| {
            level.distance_m(level.outline.reach, [point; 2]) <= reach_m + READY_M
        };
        let mut cameras = self.players.values().filter(|player| player.camera.space == space);
        let mut movers =
            self.entities.query::<(&Motion, &Arc<crate::Identity>, hecs::Or<&Character, &Loose>)>();
        let is_near =
            |(motion, identity, kind): (&Motion, &Arc<crate::Identity>, hecs::Or<&Character, &Loose>)| {
                identity.space == space
                    && kind.right().map_or_else(
                        || is_within(motion.pose.position, awake_m),
                        |loose| loose.frozen.is_none() && is_within(motion.pose.position, 0.0),
                    )
            };
        Ok(cameras
            .any(|player| is_within(self.camera(&player.camera, player.input.look(), 1.0).position, awake_m))
            || movers.iter().any(is_near))
    }

    fn make_solid(&mut self, id: EntityId) -> Result<()> {
        let is_ready = self.site(id).map(|site| site.solid_until.is_some() && !site.is_stale)?;
        if !is_ready {
            let level = self.models.levels.geometry(&self.level_path(id)?)?;
            self.add(id, Held(level));
        }
        let mut site = self.site(id)?;
        (site.solid_until, site.is_stale) = (Some(self.tick + LINGER_TICKS), false);
        drop(site);
        (!is_ready).then(|| self.rebuild_body(id, Default::default()));
        Ok(())
    }

    /// `None` for what is not a level. A level that is not solid now has no triangles.
    pub(crate) fn level_triangles(&mut self, id: EntityId) -> Option<(Vec<glam::Vec3>, Vec<[u32; 3]>)> {
        let (site, path) = (self.copy_of::<Site>(id)?, self.level_path(id).ok()?);
        let level = site.solid_until.and_then(|_| {
            self.models.levels.geometry(&path).inspect_err(|error| tracing::error!("{error}")).ok()
        });
        Some(level.map_or_else(Default::default, |level| {
            let taken = site.taken_nodes(&level.outline);
            level.solid_triangles(|node| taken.binary_search(&node).is_ok())
        }))
    }
}

impl Site {
    /// What others need of it. Each decides for itself when the level is solid.
    pub fn outward(&self) -> Self {
        Self { taken: self.taken.clone(), digest: self.digest, ..Self::default() }
    }

    /// Takes in one from `outward`.
    pub fn with_nodes_of(self, other: Self) -> Self {
        let is_stale = self.is_stale || !self.taken.keys().eq(other.taken.keys());
        Self { taken: other.taken, digest: other.digest, is_stale, ..self }
    }

    /// In order.
    fn taken_nodes(&self, outline: &Outline) -> Vec<u32> {
        let mut nodes: Vec<u32> = self.taken.keys().filter_map(|name| outline.find(name)).collect();
        nodes.sort_unstable();
        nodes
    }
}

fn not_a_level(id: EntityId) -> Error {
    Error::new(format!("entity {} is not a level", id.0)).remedy("spawn its model with `level = true`")
}
