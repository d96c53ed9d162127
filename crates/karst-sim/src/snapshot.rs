//! The world as plain data, in an order that does not depend on its history, and the way back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use karst_core::frame::Sky;
use karst_core::random::Random;
use karst_core::{Error, Result, WORLD_LIMIT_M};
use karst_world::store::Layer;
use serde::{Deserialize, Serialize};

use crate::entity::{Appearance, Motion};
use crate::flat::{Canvas, LayerSpec, Sprite};
use crate::levels::Site;
use crate::nav::Journey;
use crate::physics::{Loose, Ragdoll};
use crate::tags::Tags;
use crate::{
    Animator, Attachment, Character, EntityId, Fixtures, Flow, Identity, Joint, Particles, PhysicsImage,
    Platform, Player, PlayerId, Pose, Scatter, Sounds, Space, SpaceId, Vehicle, Walker, World,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct WorldSnapshot {
    pub tick: u64,
    flow: Flow,
    random: Random,
    pub players: BTreeMap<PlayerId, Player>,
    #[serde(default)]
    lobby: Player,
    sounds: Sounds,
    layers: Vec<String>,
    spaces: Vec<SpaceSnapshot>,
    last_entity: EntityId,
    entities: Vec<EntitySnapshot>,
    /// A file holds them apart, so here their digest stands for them.
    #[serde(skip)]
    pub edits: Layer,
    edits_digest: u64,
}

#[derive(Clone, Serialize, Deserialize)]
struct SpaceSnapshot {
    name: Option<String>,
    unwatched: crate::Unwatched,
    owed: f64,
    sky: Sky,
    particles: Particles,
    terrain: Option<crate::Origin>,
    scatters: Vec<Scatter>,
    gravity: Option<f64>,
    awake_range_m: Option<f64>,
    touching: BTreeSet<(EntityId, EntityId)>,
    #[serde(default)]
    flat: Option<(Canvas, Vec<LayerSpec>)>,
    #[serde(default)]
    blocks: Option<crate::blocks::BlockSpec>,
}

#[derive(Clone, Serialize, Deserialize)]
struct EntitySnapshot {
    id: EntityId,
    identity: Arc<Identity>,
    pose: Pose,
    color: Vec3,
    visible: bool,
    /// Linear, then angular.
    velocities: [DVec3; 2],
    is_frozen: bool,
    #[serde(default)]
    sprite: Option<Box<Sprite>>,
    /// Boxed, since most entities have none.
    more: Option<Box<More>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct More {
    tags: Vec<String>,
    fixtures: Option<Fixtures>,
    animator: Option<Animator>,
    attachment: Option<Attachment>,
    character: Option<Character>,
    joint: Option<Joint>,
    vehicle: Option<Vehicle>,
    ragdoll: Option<Ragdoll>,
    site: Option<Site>,
    walker: Option<Walker>,
    platform: Option<Platform>,
    journey: Option<Journey>,
}

/// What physics knows beyond a snapshot. With it, a restored world goes on bit for bit.
#[derive(Clone, Copy)]
pub enum Internals<'a> {
    /// Physics is built anew from the snapshot.
    None,
    Cloned(&'a PhysicsImage),
    /// From `World::physics_bytes`. If they no longer fit the game, physics is built anew.
    Saved(&'a [u8]),
}

impl WorldSnapshot {
    /// Roughly.
    pub fn bytes(&self) -> usize {
        let more = self.entities.iter().filter(|entity| entity.more.is_some()).count();
        size_of::<Self>()
            + self.entities.len() * size_of::<EntitySnapshot>()
            + more * 2 * size_of::<More>()
            + self.entities.iter().filter(|entity| entity.sprite.is_some()).count() * size_of::<Sprite>()
    }

    /// Refuses what no game could have made.
    fn check(&self) -> Result<()> {
        let ids = || self.entities.iter().map(|entity| entity.id);
        let space_of = |id: EntityId| {
            let index = self.entities.binary_search_by_key(&id, |entity| entity.id).ok()?;
            Some(self.entities[index].identity.space)
        };
        let exists = |id: EntityId| space_of(id).is_some();
        let is_space = |id: SpaceId| self.spaces.get(id.0 as usize).is_some_and(|own| own.name.is_some());
        let is_sound = |entity: &EntitySnapshot| {
            let Pose { position, rotation, scale } = entity.pose;
            let joint = entity.more.as_ref().and_then(|more| more.joint.as_ref());
            is_space(entity.identity.space)
                && position.abs().cmple(DVec3::splat(WORLD_LIMIT_M)).all()
                && joint.is_none_or(|joint| {
                    joint.ends().filter_map(space_of).all(|own| own == entity.identity.space)
                })
                && entity.more.iter().flat_map(|more| &more.vehicle).all(Vehicle::is_sound)
                && rotation.is_finite()
                && scale.is_finite()
                && entity.velocities.iter().all(|velocity| velocity.is_finite())
                && entity
                    .more
                    .as_ref()
                    .and_then(|more| more.attachment.as_ref())
                    .is_none_or(|attachment| exists(attachment.to))
        };
        let sees = |player: &Player| {
            player.rigs().all(|rig| {
                is_space(rig.space)
                    && !matches!(rig.mount, crate::CameraMount::Follow { entity, .. } if !exists(entity))
            })
        };
        let is_ordered = ids().is_sorted_by(|a, b| a < b) && ids().all(|id| id <= self.last_entity);
        let is_whole = is_space(SpaceId::default())
            && self.spaces.len() <= crate::spaces::MAX_SPACES
            && self.sounds.loops.values().all(|own| (own.space.0 as usize) < self.spaces.len())
            && self.layers.len() <= 32
            && self.flow.is_sound()
            && self.spaces.iter().all(|space| space.particles.is_sound())
            && self.players.values().chain([&self.lobby]).all(sees);
        if is_ordered && is_whole && self.entities.iter().all(is_sound) {
            Ok(())
        } else {
            Err(Error::new("its world is damaged"))
        }
    }
}

impl World {
    pub fn snapshot(&self) -> WorldSnapshot {
        let spaces = self.spaces.iter().map(|space| SpaceSnapshot {
            name: space.name.clone(),
            unwatched: space.unwatched,
            owed: space.owed,
            sky: space.sky,
            particles: space.particles.clone(),
            terrain: space.origin.clone(),
            blocks: space.blocks.as_ref().map(|(spec, _)| spec.clone()),
            scatters: space.scatters.iter().map(|loaded| loaded.scatter.clone()).collect(),
            gravity: space.gravity,
            awake_range_m: space.awake_range_m,
            touching: space.physics.touches.reported.clone(),
            flat: space.flat.as_ref().map(|flat| {
                (flat.canvas.clone(), flat.layers.iter().map(|layer| layer.spec.clone()).collect())
            }),
        });
        type Usual<'a> =
            (&'a EntityId, &'a Arc<Identity>, &'a Motion, Option<&'a Appearance>, Option<&'a Loose>);
        type Rare<'a> = (
            Option<&'a Tags>,
            Option<&'a Fixtures>,
            Option<&'a Animator>,
            Option<&'a Attachment>,
            Option<&'a Site>,
        );
        type Moving<'a> = (
            Option<&'a Character>,
            Option<&'a Joint>,
            Option<&'a Vehicle>,
            Option<&'a Ragdoll>,
            Option<&'a Walker>,
            Option<&'a Platform>,
            Option<&'a Journey>,
        );
        let mut entities = Vec::with_capacity(self.handles.len());
        for (usual, rare, moving, sprite) in
            &mut self.entities.query::<(Usual, Rare, Moving, Option<&Sprite>)>()
        {
            let ((id, identity, motion, look, loose), (tags, fixtures, animator, attachment, site)) =
                (usual, rare);
            let tags = tags.map(|tags| &tags.0).filter(|tags| !tags.is_empty());
            let is_plain = matches!(
                (tags, fixtures, animator, attachment, site, moving),
                (None, None, None, None, None, (None, None, None, None, None, None, None))
            );
            let more = || More {
                tags: tags.cloned().unwrap_or_default(),
                fixtures: fixtures.cloned(),
                animator: animator.cloned(),
                attachment: attachment.cloned(),
                character: moving.0.cloned(),
                joint: moving.1.cloned(),
                vehicle: moving.2.cloned(),
                ragdoll: moving.3.cloned(),
                site: site.cloned(),
                walker: moving.4.cloned(),
                platform: moving.5.cloned(),
                journey: moving.6.cloned(),
            };
            let moves = identity.physique.body != crate::BodyKind::Static;
            entities.push(EntitySnapshot {
                id: *id,
                identity: Arc::clone(identity),
                pose: motion.pose,
                color: look.map_or(Vec3::ONE, |look| look.color),
                visible: look.is_some_and(|look| look.visible),
                velocities: moves.then(|| self.velocities(*id).ok()).flatten().unwrap_or_default(),
                is_frozen: loose.is_some_and(|loose| loose.frozen.is_some()),
                sprite: sprite.cloned().map(Box::new),
                more: (!is_plain).then(|| Box::new(more())),
            });
        }
        entities.sort_unstable_by_key(|entity| entity.id);
        let mut sounds = self.sounds.clone();
        sounds.cues.clear();
        WorldSnapshot {
            tick: self.tick,
            flow: self.flow,
            random: self.random,
            players: self.players.clone(),
            lobby: self.lobby.clone(),
            sounds,
            layers: self.layers.clone(),
            spaces: spaces.collect(),
            last_entity: self.last_entity,
            entities,
            edits: self.edits.clone(),
            edits_digest: self.edits.summary.digest,
        }
    }

    /// Replaces it with an empty world that keeps its loaded files. Returns the old one, for `put_back`.
    pub fn clear(&mut self, seed: u64) -> Self {
        let mut old = std::mem::replace(self, Self::new(self.files.clone(), seed));
        self.inherit(&mut old);
        old
    }

    pub fn put_back(&mut self, mut old: Self) {
        std::mem::swap(self, &mut old);
        self.inherit(&mut old);
        for id in self.ids() {
            self.unshown.poses.insert(id);
            self.show_again(id);
        }
    }

    /// Takes over the files that another world has loaded, and the job of removing its objects.
    fn inherit(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.models, &mut other.models);
        std::mem::swap(&mut self.grounds, &mut other.grounds);
        std::mem::swap(&mut self.shaders, &mut other.shaders);
        std::mem::swap(&mut self.gallery, &mut other.gallery);
        std::mem::swap(&mut self.grids, &mut other.grids);
        std::mem::swap(&mut self.nav, &mut other.nav);
        self.unshown.removals.extend(other.unshown.shown.drain().chain(other.unshown.removals.drain(..)));
    }

    /// Becomes the world of a snapshot, and returns the one that it was. On an error it stays as it is.
    pub fn restore(&mut self, snapshot: &WorldSnapshot, internals: Internals) -> Result<Self> {
        snapshot.check()?;
        let old = self.clear(0);
        match self.fill(snapshot, internals) {
            Ok(()) => Ok(old),
            Err(error) => {
                self.put_back(old);
                Err(error)
            }
        }
    }

    /// Reads again the models, textures, shaders and terrain that have been saved. Returns whether the game itself has changed.
    pub fn reload_changed(&mut self) -> Result<bool> {
        self.shaders.reread_changed();
        let has_changed = self.models.forget_changed()?;
        let has_new_art = self.gallery.forget_changed();
        if has_new_art {
            self.grids = Default::default();
        }
        let has_changed = has_changed || has_new_art;
        if has_changed {
            self.restore(&self.snapshot(), Internals::None)?;
        }
        Ok(self.reload_grounds()? || has_changed)
    }

    fn fill(&mut self, snapshot: &WorldSnapshot, internals: Internals) -> Result<()> {
        let WorldSnapshot { tick, flow, random, last_entity, .. } = *snapshot;
        (self.tick, self.flow, self.random, self.last_entity) = (tick, flow, random, last_entity);
        (self.players, self.sounds, self.layers) =
            (snapshot.players.clone(), snapshot.sounds.clone(), snapshot.layers.clone());
        self.lobby = snapshot.lobby.clone();
        self.spaces.clear();
        self.edits = snapshot.edits.clone();
        for (saved, index) in snapshot.spaces.iter().zip(0..) {
            self.restore_space(saved, SpaceId(index))?;
        }
        for entity in &snapshot.entities {
            self.add_entity(entity).map_err(|error| error.within(format_args!("entity {}", entity.id.0)))?;
        }
        let is_exact = match internals {
            Internals::None => false,
            Internals::Cloned(image) => self.use_physics(image.clone()),
            Internals::Saved(bytes) => self.read_physics(bytes).is_some_and(|image| self.use_physics(image)),
        };
        for entity in &snapshot.entities {
            self.revive(entity.id, entity.velocities, entity.is_frozen, is_exact);
        }
        for (space, saved) in self.spaces.iter_mut().zip(&snapshot.spaces).filter(|_| !is_exact) {
            space.physics.touches.assume(&saved.touching);
        }
        self.ids_with::<Joint>().into_iter().filter(|_| !is_exact).for_each(|id| self.link(id));
        Ok(())
    }

    fn restore_space(&mut self, saved: &SpaceSnapshot, id: SpaceId) -> Result<()> {
        let SpaceSnapshot { sky, gravity, awake_range_m, unwatched, owed, .. } = *saved;
        self.spaces.push(Space {
            name: saved.name.clone(),
            unwatched,
            owed,
            sky,
            particles: saved.particles.clone(),
            gravity,
            awake_range_m,
            ..Space::default()
        });
        self.set_terrain(id, saved.terrain.clone())?;
        self.set_blocks(id, saved.blocks.clone())?;
        if let Some((canvas, layers)) = &saved.flat {
            self.set_canvas(id, canvas.clone())?;
            layers.iter().try_for_each(|layer| self.add_layer(id, layer.clone()))?;
        }
        saved.scatters.iter().try_for_each(|scatter| self.scatter(id, scatter.clone()))
    }

    fn add_entity(&mut self, saved: &EntitySnapshot) -> Result<()> {
        let (id, more) = (saved.id, saved.more.as_deref().cloned().unwrap_or_default());
        let look = self.appearance(&saved.identity, more.character.is_some())?;
        let look = look.map(|look| Appearance { color: saved.color, visible: saved.visible, ..look });
        self.insert(id, Arc::clone(&saved.identity), saved.pose, look, more.character);
        saved.sprite.iter().try_for_each(|sprite| self.dress(id, &saved.identity, Sprite::clone(sprite)))?;
        let is_flat = self.is_flat(saved.identity.space);
        more.walker.into_iter().filter(|_| is_flat).for_each(|walker| self.add(id, walker));
        more.platform.into_iter().filter(|_| is_flat).for_each(|platform| self.add(id, platform));
        more.tags.iter().try_for_each(|tag| self.set_tag(id, tag, true))?;
        more.fixtures.into_iter().try_for_each(|fixtures| self.set_fixtures(id, |own| *own = fixtures))?;
        if let Some(attachment) = more.attachment {
            self.dependents.insert((attachment.to, id));
            self.add(id, attachment);
        }
        if let Some(joint) = more.joint {
            self.dependents.extend(joint.ends().map(|end| (end, id)));
            self.add(id, joint);
        }
        if let Some(site) = more.site.filter(|_| matches!(saved.identity.form, Some(crate::Form::Level(..))))
        {
            self.dependents
                .extend(site.taken.values().filter(|(node, _)| *node > id).map(|(node, _)| (id, *node)));
            self.add(id, site);
        }
        more.journey.into_iter().for_each(|journey| self.add(id, journey));
        more.vehicle.into_iter().for_each(|vehicle| self.add(id, vehicle));
        // A model that has changed may have lost its bones.
        let Some(rig) =
            (more.animator.is_some() || more.ragdoll.is_some()).then(|| self.rig(id).ok()).flatten()
        else {
            return Ok(());
        };
        if let Some(mut animator) = more.animator {
            animator.bind(Arc::clone(&rig), |playing| self.source(&rig, playing).ok());
            self.add(id, animator);
        }
        more.ragdoll
            .into_iter()
            .filter(|ragdoll| ragdoll.fits(&rig))
            .for_each(|ragdoll| self.add(id, ragdoll));
        self.unshown.poses.insert(id);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_that_runs_backward_is_refused() {
        let mut world = World::new(karst_assets::Files::embedded("game", Vec::new()), 0);
        let mut snapshot = world.snapshot();
        assert!(world.restore(&snapshot, Internals::None).is_ok());
        snapshot.flow.scale = -1.0;
        assert!(world.restore(&snapshot, Internals::None).is_err());
    }
}
