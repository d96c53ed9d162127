//! The world as plain data, in an order that does not depend on its history.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use karst_core::frame::Sky;
use karst_core::random::Random;
use karst_world::generator::GENERATOR_VERSION;
use serde::Serialize;

use crate::entity::{Appearance, Identity, Motion};
use crate::physics::{Body, Character};
use crate::{Animator, Attachment, EntityId, Player, PlayerId, Pose, Scatter, World};

#[derive(Serialize)]
pub struct WorldSnapshot {
    tick: u64,
    random: Random,
    players: BTreeMap<PlayerId, Player>,
    spaces: Vec<SpaceSnapshot>,
    last_entity: EntityId,
    entities: Vec<EntitySnapshot>,
}

#[derive(Debug, Serialize)]
struct SpaceSnapshot {
    sky: Sky,
    particles: crate::Particles,
    /// The generator's version, the preset and the seed.
    terrain: Option<(u32, &'static str, u64)>,
    scatters: Vec<Scatter>,
}

#[derive(Serialize)]
struct EntitySnapshot {
    id: EntityId,
    identity: Identity,
    pose: Pose,
    color: Option<Vec3>,
    fixtures: Option<crate::Fixtures>,
    animator: Option<Animator>,
    attachment: Option<Attachment>,
    /// Linear, then angular.
    velocities: Option<[DVec3; 2]>,
    character: Option<Character>,
}

impl World {
    fn copy_of<T: hecs::Component + Clone>(&self, id: EntityId) -> Option<T> {
        self.entity(id).ok()?.get::<&T>().as_deref().cloned()
    }

    pub fn snapshot(&self) -> WorldSnapshot {
        let spaces = self.spaces.iter().map(|space| SpaceSnapshot {
            sky: space.sky,
            particles: space.particles.clone(),
            terrain: space.terrain().map(|terrain| (GENERATOR_VERSION, terrain.preset.name(), terrain.seed)),
            scatters: space.scatters.iter().map(|loaded| loaded.scatter.clone()).collect(),
        });
        let mut parts = self.entities.query::<(
            &EntityId,
            &Identity,
            &Motion,
            Option<&Appearance>,
            Option<&Body>,
            Option<&Character>,
        )>();
        let mut entities: Vec<EntitySnapshot> = (parts.iter())
            .map(|(id, identity, motion, appearance, body, character)| EntitySnapshot {
                id: *id,
                identity: identity.clone(),
                pose: motion.pose,
                color: appearance.map(|look| look.color),
                fixtures: self.copy_of(*id),
                animator: self.copy_of(*id),
                attachment: self.copy_of(*id),
                velocities: body.map(|body| self.space(identity.space).physics.velocities(*body)),
                character: character.cloned(),
            })
            .collect();
        entities.sort_by_key(|entity| entity.id);
        WorldSnapshot {
            tick: self.tick,
            random: self.random,
            players: self.players.clone(),
            spaces: spaces.collect(),
            last_entity: self.last_entity,
            entities,
        }
    }
}
