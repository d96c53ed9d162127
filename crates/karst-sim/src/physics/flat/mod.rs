//! Physics in 2D, on Rapier 2D. Its characters move by their own sweeps, against the same edges that bodies meet.

mod bodies;
mod contacts;
mod edges;
mod ground;
mod joints;
mod mover;
mod platforms;
mod queries;
mod step;
mod walker;

use std::collections::BTreeMap;

use glam::{DQuat, DVec2, DVec3, Vec2, Vec3Swizzles};
pub use platforms::{Path, Platform};
use rapier2d_f64::prelude::{
    ActiveEvents, Collider, ColliderBuilder, ColliderHandle, Group, ImpulseJointHandle, InteractionGroups,
    InteractionTestMode, PhysicsWorld, Pose, RigidBodyHandle, Vector,
};
use serde::{Deserialize, Serialize};
pub use walker::{Walker, WalkerSettings};

use crate::flat::angle_of;
use crate::{EntityId, SpaceId, World};

/// What a body has only in 2D.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FlatPhysique {
    /// In place of its picture's size and middle, before its scale.
    pub size_m: Option<Vec2>,
    pub offset: Option<Vec2>,
    pub is_one_way: bool,
    pub is_ladder: bool,
}

/// A collider's user data is as in 3D, except for the ground's.
#[derive(Serialize, Deserialize)]
pub(crate) struct FlatPhysics {
    rapier: PhysicsWorld,
    bodies: BTreeMap<EntityId, RigidBodyHandle>,
    /// The linear and angular velocities of kinematic bodies.
    driven: BTreeMap<EntityId, [DVec3; 2]>,
    links: BTreeMap<EntityId, ImpulseJointHandle>,
    ground: ground::Ground,
}

impl Default for FlatPhysics {
    fn default() -> Self {
        let (mut rapier, (bodies, driven, links, ground)) = (PhysicsWorld::new(), Default::default());
        rapier.integration_parameters.normalized_max_linear_velocity = 20_000.0;
        Self { rapier, bodies, driven, links, ground }
    }
}

impl Clone for FlatPhysics {
    fn clone(&self) -> Self {
        let own = &self.rapier;
        let rapier = PhysicsWorld {
            gravity: own.gravity,
            integration_parameters: own.integration_parameters,
            islands: own.islands.clone(),
            broad_phase: own.broad_phase.clone(),
            narrow_phase: own.narrow_phase.clone(),
            bodies: own.bodies.clone(),
            colliders: own.colliders.clone(),
            impulse_joints: own.impulse_joints.clone(),
            ..PhysicsWorld::default()
        };
        Self {
            rapier,
            bodies: self.bodies.clone(),
            driven: self.driven.clone(),
            links: self.links.clone(),
            ground: self.ground.clone(),
        }
    }
}

impl FlatPhysics {
    /// Roughly.
    pub fn bytes(&self) -> usize {
        600 * self.rapier.bodies.len()
            + 400 * self.rapier.colliders.len()
            + 900 * self.rapier.narrow_phase.contact_pairs().count()
    }

    /// For one that was read from a save. It panics if Rapier's own indices are wrong.
    pub fn try_out(&mut self) {
        self.bodies.values().for_each(|handle| _ = self.rapier.bodies[*handle]);
        self.rapier.step();
    }

    pub fn has_body(&self, id: EntityId) -> bool {
        self.bodies.contains_key(&id)
    }

    pub fn fits(&self, world: &World) -> bool {
        self.bodies.keys().chain(self.links.keys()).all(|id| world.exists(*id))
            && self.driven.keys().all(|id| self.bodies.contains_key(id))
    }

    /// Queries see it at once.
    fn insert(&mut self, collider: ColliderBuilder, body: Option<RigidBodyHandle>) -> ColliderHandle {
        let rapier = &mut self.rapier;
        let handle = rapier.insert_collider(collider.active_events(ActiveEvents::COLLISION_EVENTS), body);
        rapier.broad_phase.set_aabb(
            &rapier.integration_parameters,
            handle,
            rapier.colliders[handle].compute_aabb(),
        );
        handle
    }

    fn teleport(&mut self, body: RigidBodyHandle, pose: Pose) {
        let rapier = &mut self.rapier;
        rapier.bodies[body].set_position(pose, true);
        for &handle in rapier.bodies[body].colliders() {
            let collider = &mut rapier.colliders[handle];
            collider.set_position(pose * collider.position_wrt_parent().copied().unwrap_or_default());
            rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, collider.compute_aabb());
        }
    }
}

impl World {
    /// That of the entity's space, if it is 2D.
    pub(super) fn flat_physics(&self, id: EntityId) -> Option<&FlatPhysics> {
        self.exists(id).then_some(())?;
        self.space(self.identity(id).ok()?.space).physics.flat.as_deref()
    }

    pub(crate) fn is_in_flat(&self, id: EntityId) -> bool {
        self.flat_physics(id).is_some()
    }

    /// For an entity that is known to be in a 2D space.
    fn own_physics(&mut self, id: EntityId) -> &mut FlatPhysics {
        let space = self.identity(id).expect("the entity exists").space;
        self.physics_in(space)
    }

    fn physics_in(&mut self, space: SpaceId) -> &mut FlatPhysics {
        self.space_mut(space).physics.flat.as_mut().expect("the space is 2D")
    }

    pub(crate) fn has_body(&self, id: EntityId) -> bool {
        self.copy_of::<super::Body>(id).is_some()
            || self.flat_physics(id).is_some_and(|own| own.bodies.contains_key(&id))
    }
}

fn groups(layer: u32, passes: u32) -> InteractionGroups {
    InteractionGroups::new(
        Group::from_bits_retain(layer),
        Group::from_bits_retain(!passes),
        InteractionTestMode::And,
    )
}

fn entity_of(collider: &Collider) -> EntityId {
    EntityId(collider.user_data as u64)
}

fn family_of(collider: &Collider) -> EntityId {
    if entity_of(collider) == super::GROUND {
        super::GROUND
    } else {
        EntityId((collider.user_data >> 64) as u64)
    }
}

fn to_rapier(vector: DVec2) -> Vector {
    Vector::from_array(vector.to_array())
}

fn from_rapier(vector: Vector) -> DVec2 {
    DVec2::from_array(vector.to_array())
}

fn rapier_pose(position: DVec3, rotation: DQuat) -> Pose {
    Pose::new(to_rapier(position.xy()), angle_of(rotation))
}
