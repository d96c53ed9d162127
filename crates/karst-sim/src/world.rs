//! The simulated world: its spaces, players and entities.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use karst_assets::Files;
use karst_core::frame::ObjectId;
use karst_core::random::Random;
use karst_core::{Error, Result, TICK_SECONDS};
use karst_mem::{Scratch, Subsystem, stage};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::entity::{Appearance, Motion};
use crate::landscape::Grounds;
use crate::models::Models;
use crate::physics::{Body, Ragdoll};
use crate::unshown::Unshown;
use crate::{Attachment, Contact, EntityId, Identity, Player, PlayerId, Pose, Sounds, Space, SpaceId};
use karst_world::store::Layer;

/// How the world's own time passes. Ticks go on regardless, so that menus work.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Flow {
    pub scale: f64,
    pub paused: bool,
    /// In ticks at full speed: before the last tick, and after it.
    pub elapsed: [f64; 2],
    /// How far the picture has faded to black.
    pub curtain: f32,
}

impl Flow {
    /// The share of a whole tick that one takes.
    pub fn rate(&self) -> f64 {
        if self.paused { 0.0 } else { self.scale }
    }

    pub(crate) fn is_sound(&self) -> bool {
        (0.0..=4.0).contains(&self.scale) && self.elapsed.iter().all(|own| own.is_finite())
    }
}

pub struct World {
    /// The tick under way, or between ticks the next one.
    pub tick: u64,
    pub flow: Flow,
    pub random: Random,
    pub players: BTreeMap<PlayerId, Player>,
    /// Stands for the first player while there is none. Whoever joins starts with its camera.
    pub lobby: Player,
    /// It is a client's copy of a server's world.
    pub is_mirror: bool,
    /// A mirror is running a tick again, which leaves alone what only the server moves.
    pub is_correcting: bool,
    pub sounds: Sounds,
    /// Those that began and ended in the last step, in order of their entities.
    pub contacts: Vec<Contact>,
    /// The joints that gave way in it. Whoever steps the world despawns them.
    pub broken: Vec<EntityId>,
    /// The events that clips and platforms sent to their entities in it.
    pub cues: Vec<(EntityId, karst_core::Text)>,
    /// The journeys that ended in it, each with its event.
    pub journeys_ended: Vec<(EntityId, &'static str)>,
    /// What each player's `draw` has put on the canvas. No snapshot holds it.
    pub sketches: BTreeMap<PlayerId, Vec<(SpaceId, crate::flat::Sketched)>>,
    pub gallery: karst_assets::Gallery,
    pub(crate) grids: crate::flat::Grids,
    pub(crate) spaces: Vec<Space>,
    pub(crate) layers: Vec<String>,
    pub shaders: crate::Shaders,
    pub(crate) files: Files,
    pub(crate) models: Models,
    pub(crate) grounds: Grounds,
    /// The player's layer, of every terrain.
    pub(crate) edits: Layer,
    /// The order of these two depends on history, so whatever affects the game goes in order of id.
    pub(crate) entities: hecs::World,
    pub(crate) handles: FxHashMap<EntityId, hecs::Entity>,
    pub(crate) last_entity: EntityId,
    pub(crate) tagged: BTreeMap<String, BTreeSet<EntityId>>,
    /// An entity, and a child or a joint that goes when it does.
    pub(crate) dependents: BTreeSet<(EntityId, EntityId)>,
    pub(crate) unshown: Unshown,
    /// Kept only for its room.
    pub(crate) awake_chunks: FxHashMap<(u32, karst_core::terrain::ChunkKey), bool>,
    /// No snapshot holds it, and no result depends on it.
    pub(crate) nav: std::cell::RefCell<crate::nav::Memory>,
}

impl World {
    pub fn new(files: Files, seed: u64) -> Self {
        Self {
            tick: 0,
            flow: Flow { scale: 1.0, paused: false, elapsed: [0.0; 2], curtain: 0.0 },
            random: Random::keyed(&[seed]),
            players: BTreeMap::new(),
            lobby: Player::default(),
            is_mirror: false,
            is_correcting: false,
            sounds: Sounds::default(),
            contacts: Vec::new(),
            broken: Vec::new(),
            cues: Vec::new(),
            journeys_ended: Vec::new(),
            sketches: BTreeMap::new(),
            gallery: karst_assets::Gallery::new(&files),
            grids: Default::default(),
            spaces: vec![Space { name: Some(crate::spaces::MAIN.to_owned()), ..Space::default() }],
            layers: crate::physics::FIRST_LAYERS.map(str::to_owned).into(),
            shaders: crate::Shaders::new(files.clone()),
            models: Models::new(files.clone()),
            files,
            grounds: Grounds::default(),
            edits: Layer::default(),
            entities: hecs::World::new(),
            handles: FxHashMap::default(),
            last_entity: EntityId(0),
            tagged: BTreeMap::new(),
            dependents: BTreeSet::new(),
            unshown: Unshown::default(),
            awake_chunks: FxHashMap::default(),
            nav: Default::default(),
        }
    }

    /// Moves everything on by one tick, and lists `contacts`.
    pub fn simulate(&mut self) -> Result<()> {
        let _stage = stage("simulate", Subsystem::World);
        self.settle_levels()?;
        let (rate, [_, elapsed]) = (self.flow.rate(), self.flow.elapsed);
        self.flow.elapsed = [elapsed, elapsed + rate];
        self.contacts.clear();
        for index in 0..self.spaces.len() {
            self.spaces[index].is_still = !self.runs(SpaceId(index as u32));
            self.keep_within_a_lap(SpaceId(index as u32))?;
        }
        self.step_animators(rate * TICK_SECONDS);
        self.cues.clear();
        self.journeys_ended.clear();
        self.step_sprites(rate * TICK_SECONDS);
        if rate > 0.0 {
            self.step_journeys(rate * TICK_SECONDS)?;
            let _stage = stage("physics", Subsystem::Physics);
            self.step_physics(rate * TICK_SECONDS)?;
        }
        self.spaces.iter_mut().for_each(|space| space.particles.expire(elapsed));
        Ok(())
    }

    pub fn end_tick(&mut self) {
        self.step_attachments();
        self.step_camera_moves();
        self.step_flat_cameras(self.flow.rate() * TICK_SECONDS);
        self.sounds.forget_gone(|id| self.handles.contains_key(&id));
        if self.unshown.looks.len() > 2 * self.handles.len() {
            self.unshown.looks.retain(|id| self.handles.contains_key(id));
        }
        self.extend_trails();
        self.tick += 1;
    }

    pub fn space(&self, id: SpaceId) -> &Space {
        &self.spaces[id.0 as usize]
    }

    pub fn space_mut(&mut self, id: SpaceId) -> &mut Space {
        &mut self.spaces[id.0 as usize]
    }

    pub fn exists(&self, id: EntityId) -> bool {
        self.handles.contains_key(&id)
    }

    pub fn entity_count(&self) -> usize {
        self.handles.len()
    }

    /// In order.
    pub fn ids(&self) -> Vec<EntityId> {
        let mut ids: Vec<EntityId> = self.handles.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// In order of id.
    pub fn named_entities(&self) -> impl Iterator<Item = (String, Pose)> {
        self.ids()
            .into_iter()
            .filter(|id| !self.is_distant(*id) && !Self::is_guess(*id))
            .filter_map(|id| Some((self.identity(id).ok()?.name.clone()?, self.pose(id).ok()?)))
    }

    /// It, and all that would go with it, each before its own dependents.
    pub fn with_dependents(&self, id: EntityId) -> Vec<EntityId> {
        let (mut all, mut done, mut seen) = (vec![id], 0, BTreeSet::from([id]));
        while let Some(&id) = all.get(done) {
            all.extend(self.dependents_of(id).filter(|other| seen.insert(*other)));
            done += 1;
        }
        all
    }

    pub(crate) fn dependents_of(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        self.dependents
            .range((id, EntityId(0))..=(id, EntityId(u64::MAX)))
            .map(|(_, dependent)| *dependent)
            .filter(|dependent| self.exists(*dependent))
    }

    /// Its children and joints go too.
    pub fn despawn(&mut self, id: EntityId) -> Result<()> {
        self.entity(id)?;
        self.with_dependents(id).into_iter().rev().for_each(|id| self.remove(id));
        Ok(())
    }

    /// It alone, if it is there.
    pub fn remove(&mut self, id: EntityId) {
        let Some(&handle) = self.handles.get(&id) else { return };
        self.release_cameras(id);
        self.attach(id, None).expect("the entity exists");
        self.untag(id);
        self.take::<crate::levels::Site>(id)
            .iter()
            .flat_map(|site| site.taken.values())
            .for_each(|(node, _)| _ = self.dependents.remove(&(id, *node)));
        self.remove_physics(id);
        self.unshown.remove_entity(id);
        self.handles.remove(&id);
        self.entities.despawn(handle).expect("the handle was just looked up");
    }

    pub fn identity(&self, id: EntityId) -> Result<hecs::Ref<'_, Arc<Identity>>> {
        self.part(id)
    }

    pub fn set_owner(&mut self, id: EntityId, owner: Option<PlayerId>) -> Result<()> {
        let identity = Identity { owner, ..Identity::clone(&*self.identity(id)?) };
        self.add(id, Arc::new(identity));
        Ok(())
    }

    pub fn pose(&self, id: EntityId) -> Result<Pose> {
        Ok(self.part::<Motion>(id)?.pose)
    }

    /// Teleports the entity: it passes through whatever is in the way. One that is attached stays so, from there.
    pub fn set_pose(&mut self, id: EntityId, change: impl FnOnce(&mut Pose)) -> Result<()> {
        self.move_to(id, change)?;
        self.hold_in_place(id)
    }

    /// Sets many positions at once. It fails if an entity has gone, with only some of them set.
    pub fn set_positions(&mut self, moves: impl Iterator<Item = (EntityId, DVec3)>) -> Result<()> {
        let mut entangled = Vec::new();
        let has_flat_bodies = self.spaces.iter().any(|space| space.flat.is_some());
        let flat_body = |id| self.spaces.iter().any(|space| space.physics.has_flat_body(id));
        type Entangled<'a> = hecs::Or<&'a Body, hecs::Or<&'a Attachment, &'a Ragdoll>>;
        let mut parts = self.entities.view_mut::<(&mut Motion, hecs::Satisfies<Entangled>)>();
        for (id, position) in moves {
            match self.handles.get(&id).and_then(|handle| parts.get_mut(*handle)) {
                Some((motion, false)) if !has_flat_bodies || !flat_body(id) => {
                    motion.move_to(Pose { position, ..motion.pose }, self.tick);
                    self.unshown.list(id, motion);
                }
                _ => entangled.push((id, position)),
            }
        }
        entangled
            .into_iter()
            .try_for_each(|(id, position)| self.set_pose(id, |pose| pose.position = position))
    }

    pub(crate) fn move_to(&mut self, id: EntityId, change: impl FnOnce(&mut Pose)) -> Result<()> {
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
        self.entity(id)?.get::<&mut Appearance>().iter_mut().for_each(|look| look.color = color);
        self.show_again(id);
        Ok(())
    }

    pub fn is_visible(&self, id: EntityId) -> Result<bool> {
        Ok(self.entity(id)?.get::<&Appearance>().is_some_and(|look| look.visible))
    }

    pub fn set_visible(&mut self, id: EntityId, visible: bool) -> Result<()> {
        self.entity(id)?.get::<&mut Appearance>().iter_mut().for_each(|look| look.visible = visible);
        if !visible {
            self.unshown.remove(ObjectId::Entity(id.0));
        }
        self.unshown.poses.insert(id);
        self.show_again(id);
        Ok(())
    }

    pub(crate) fn entity(&self, id: EntityId) -> Result<hecs::EntityRef<'_>> {
        self.handles.get(&id).and_then(|handle| self.entities.entity(*handle).ok()).ok_or_else(|| {
            Error::new(format!(
                "entity {} was despawned{}",
                id.0,
                if self.is_mirror { ", or is too far from this player" } else { "" }
            ))
            .remedy("check `.exists` before using it")
        })
    }

    /// One of the components that every entity has.
    pub(crate) fn part<T: hecs::Component>(&self, id: EntityId) -> Result<hecs::Ref<'_, T>> {
        Ok(self.entity(id)?.get::<&T>().expect("every entity has this component"))
    }

    pub(crate) fn copy_of<T: hecs::Component + Clone>(&self, id: EntityId) -> Option<T> {
        self.entities.get::<&T>(*self.handles.get(&id)?).ok().as_deref().cloned()
    }

    /// For asking whether it has one, which should not cost the wording of an error.
    pub(crate) fn optional<T: hecs::Component>(&self, id: EntityId) -> Option<hecs::RefMut<'_, T>> {
        self.entities.get::<&mut T>(*self.handles.get(&id)?).ok()
    }

    /// For an entity that is known to exist.
    pub(crate) fn add(&mut self, id: EntityId, component: impl hecs::Component) {
        self.entities.insert_one(self.handles[&id], component).expect("the entity exists");
    }

    pub(crate) fn take<T: hecs::Component>(&mut self, id: EntityId) -> Option<T> {
        self.entities.remove_one(*self.handles.get(&id)?).ok()
    }

    /// In order.
    pub(crate) fn ids_with<T: hecs::Component>(&self) -> Scratch<EntityId> {
        let mut ids: Scratch<EntityId> =
            self.entities.query::<&EntityId>().with::<&T>().iter().copied().collect();
        ids.sort_unstable();
        ids
    }

    pub(crate) fn show_again(&mut self, id: EntityId) {
        let motion =
            self.entities.query_one_mut::<&mut Motion>(self.handles[&id]).expect("every entity has a pose");
        self.unshown.list(id, motion);
    }

    /// Its move in this tick is not drawn as one.
    pub(crate) fn cut_motion(&mut self, id: EntityId) {
        self.entities.query_one_mut::<&mut Motion>(self.handles[&id]).expect("every entity has a pose").cut();
    }

    pub(crate) fn record_move(&mut self, id: EntityId, pose: Pose) {
        let motion =
            self.entities.query_one_mut::<&mut Motion>(self.handles[&id]).expect("every entity has a pose");
        if motion.pose != pose {
            motion.move_to(pose, self.tick);
            self.unshown.list(id, motion);
        }
    }
}
