//! The simulated world: its spaces, players and entities.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use karst_assets::Files;
use karst_core::random::Random;
use karst_core::{Error, Result};

use crate::entity::{Appearance, Identity, Motion};
use crate::models::Models;
use crate::physics::Character;
use crate::space::LoadedScatter;
use crate::unshown::Unshown;
use crate::{EntityId, Fixtures, Player, PlayerId, Pose, Scatter, Space, SpaceId};

const MAX_SCATTERS: usize = 64;

pub struct World {
    /// The tick under way, or between ticks the next one.
    pub tick: u64,
    pub random: Random,
    pub players: BTreeMap<PlayerId, Player>,
    pub(crate) spaces: Vec<Space>,
    pub shaders: crate::Shaders,
    pub(crate) models: Models,
    /// Its own order depends on history, so whatever affects the game goes in order of id.
    pub(crate) entities: hecs::World,
    pub(crate) handles: BTreeMap<EntityId, hecs::Entity>,
    pub(crate) last_entity: EntityId,
    pub(crate) unshown: Unshown,
}

impl World {
    pub fn new(files: Files, seed: u64) -> Self {
        Self {
            tick: 0,
            random: Random::keyed(&[seed]),
            players: BTreeMap::new(),
            spaces: vec![Space::default()],
            shaders: crate::Shaders::new(files.clone()),
            models: Models::new(files),
            entities: hecs::World::new(),
            handles: BTreeMap::new(),
            last_entity: EntityId(0),
            unshown: Unshown::default(),
        }
    }

    /// Ends a tick.
    pub fn step(&mut self) {
        self.step_animators();
        self.step_physics();
        self.step_attachments();
        self.spaces.iter_mut().for_each(|space| space.particles.expire(self.tick));
        self.tick += 1;
    }

    pub fn space(&self, id: SpaceId) -> &Space {
        &self.spaces[id.0 as usize]
    }

    pub fn space_mut(&mut self, id: SpaceId) -> &mut Space {
        &mut self.spaces[id.0 as usize]
    }

    pub fn scatter(&mut self, space: SpaceId, mut scatter: Scatter) -> Result<()> {
        let count = self.space(space).scatters.len();
        if count >= MAX_SCATTERS {
            return Err(Error::new(format!("there are already {MAX_SCATTERS} scatter rules"))
                .remedy("add each rule once, in `start`"));
        }
        scatter.rule.seed = count as u64;
        let model = self.models.file(&scatter.model, true)?;
        let height_m = self.models.bounds(model).max.y.into();
        let space = self.space_mut(space);
        space.scatters.push(LoadedScatter { scatter, model, height_m });
        space.physics.forget_ground();
        Ok(())
    }

    pub fn exists(&self, id: EntityId) -> bool {
        self.handles.contains_key(&id)
    }

    pub fn entity_count(&self) -> usize {
        self.handles.len()
    }

    /// In order of id.
    pub fn named_entities(&self) -> impl Iterator<Item = (String, Pose)> {
        self.handles.keys().filter_map(|id| Some((self.name(*id).ok()??, self.pose(*id).ok()?)))
    }

    pub fn despawn(&mut self, id: EntityId) -> Result<()> {
        let handle = self.entity(id)?.entity();
        self.release_cameras(id);
        self.remove_body(id);
        self.unshown.remove_entity(id);
        self.handles.remove(&id);
        self.entities.despawn(handle).expect("the handle was just looked up");
        Ok(())
    }

    pub fn name(&self, id: EntityId) -> Result<Option<String>> {
        Ok(self.part::<Identity>(id)?.name.clone())
    }

    pub fn owner(&self, id: EntityId) -> Result<Option<PlayerId>> {
        Ok(self.part::<Identity>(id)?.owner)
    }

    pub fn pose(&self, id: EntityId) -> Result<Pose> {
        Ok(self.part::<Motion>(id)?.pose)
    }

    /// Teleports the entity: it passes through whatever is in the way.
    pub fn set_pose(&mut self, id: EntityId, change: impl FnOnce(&mut Pose)) -> Result<()> {
        let before = self.pose(id)?;
        let mut pose = before;
        change(&mut pose);
        if pose != before {
            self.record_move(id, pose);
            self.place_body(id, before);
        }
        Ok(())
    }

    /// Linear; white for an entity that is not drawn.
    pub fn color(&self, id: EntityId) -> Result<Vec3> {
        Ok(self.entity(id)?.get::<&Appearance>().map_or(Vec3::ONE, |look| look.color))
    }

    pub fn set_color(&mut self, id: EntityId, color: Vec3) -> Result<()> {
        if self.entity(id)?.get::<&mut Appearance>().map(|mut look| look.color = color).is_some() {
            self.unshown.looks.insert(id);
        }
        Ok(())
    }

    /// Sets the level velocity that a character tries for in this tick.
    pub fn walk(&mut self, id: EntityId, velocity: DVec3) -> Result<()> {
        self.character(id)?.walk(velocity);
        Ok(())
    }

    /// Returns whether the character left the ground.
    pub fn jump(&mut self, id: EntityId, speed: f64) -> Result<bool> {
        Ok(self.character(id)?.jump(speed))
    }

    pub fn is_on_ground(&self, id: EntityId) -> Result<bool> {
        Ok(self.character(id)?.is_on_ground())
    }

    pub(crate) fn entity(&self, id: EntityId) -> Result<hecs::EntityRef<'_>> {
        self.handles.get(&id).and_then(|handle| self.entities.entity(*handle).ok()).ok_or_else(|| {
            Error::new(format!("entity {} was despawned", id.0)).remedy("check `.exists` before using it")
        })
    }

    /// One of the components that every entity has.
    pub(crate) fn part<T: hecs::Component>(&self, id: EntityId) -> Result<hecs::Ref<'_, T>> {
        Ok(self.entity(id)?.get::<&T>().expect("every entity has this component"))
    }

    fn character(&self, id: EntityId) -> Result<hecs::RefMut<'_, Character>> {
        self.entity(id)?.get::<&mut Character>().ok_or_else(|| {
            Error::new(format!("entity {} is not a character", id.0))
                .remedy("spawn it with `character = true`")
        })
    }

    pub(crate) fn record_move(&mut self, id: EntityId, pose: Pose) {
        let parts = self
            .entities
            .query_one_mut::<(&mut Motion, Option<&Appearance>, Option<&Fixtures>)>(self.handles[&id]);
        let (motion, appearance, fixtures) = parts.expect("every entity has a pose");
        if motion.pose != pose {
            motion.move_to(pose, self.tick);
            self.unshown.looks.extend(appearance.map(|_| id));
            self.unshown.fixtures.extend(fixtures.map(|_| id));
        }
    }
}
