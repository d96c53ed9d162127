//! Physics on Rapier. Rapier has its own copy of glam, whose types stay inside this module.

mod blocks;
mod bodies;
mod character;
mod colliders;
mod contacts;
mod fields;
mod flat;
mod forces;
mod ground;
mod image;
mod impacts;
mod joints;
mod lag;
mod mover;
mod obstacles;
mod queries;
mod ragdoll;
mod seams;
mod step;
mod vehicle;
mod view;
mod water;

use glam::{DQuat, DVec3, Vec3Swizzles};
use karst_world::Difference;
use rapier3d_f64::prelude::{
    ActiveEvents, ActiveHooks, Collider, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
    InteractionTestMode, PhysicsWorld, Pose, RigidBodyHandle, Rotation, Vector,
};

pub(crate) use blocks::way_out_m;
pub use character::Character;
pub use contacts::{Blow, Contact};
pub use flat::{FlatPhysique, Path, Platform, Walker, WalkerSettings};
pub use image::{PHYSICS_VERSION, PhysicsImage};
pub use joints::{Joint, JointKind, Motor};
pub use lag::MOST_LAG_TICKS;
pub use queries::{Cast, Hit, Probed};
pub(crate) use ragdoll::Ragdoll;
pub(crate) use step::AWAKE_RANGE_M;
pub use vehicle::{Driving, Vehicle, Wheel};
pub(crate) use view::PhysicsView;

use crate::EntityId;

pub(crate) const FIRST_LAYERS: [&str; 2] = ["default", "terrain"];
pub const TERRAIN_LAYER: u32 = 1 << 1;

/// Stands for the terrain, and what is scattered on it.
const GROUND: EntityId = EntityId(0);

/// All that Rapier's next step depends on.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Physics {
    rapier: PhysicsWorld,
    ground: ground::GroundColliders,
    blocks: blocks::BlockColliders,
    pub touches: contacts::Touches,
    /// In a 2D space, in place of the first three.
    flat: Option<Box<flat::FlatPhysics>>,
    #[serde(skip)]
    model_shapes: colliders::ModelShapes,
}

/// An entity's rigid body. Its user data is the entity, and above that the number of a ragdoll's limb.
/// A collider's is the entity, and above that the top of its family.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Body(RigidBodyHandle);

/// Marks a dynamic body.
pub(crate) struct Loose {
    /// While it is far from everyone it is fixed, and these are the velocities that it had.
    pub frozen: Option<[DVec3; 2]>,
}

/// A kinematic body's own linear and angular velocity.
struct Driven([DVec3; 2]);

impl Default for Physics {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.integration_parameters.normalized_max_linear_velocity = 20_000.0;
        Self {
            rapier,
            ground: Default::default(),
            blocks: Default::default(),
            touches: Default::default(),
            flat: None,
            model_shapes: Default::default(),
        }
    }
}

impl Physics {
    pub fn flatten(&mut self) {
        self.flat.get_or_insert_default();
    }

    pub fn has_flat_body(&self, id: EntityId) -> bool {
        self.flat.as_ref().is_some_and(|flat| flat.has_body(id))
    }

    /// Drops the ground's colliders; the next step builds those that it needs.
    pub fn forget_ground(&mut self) {
        self.ground.forget(&mut self.rapier, &Difference::Everywhere);
    }

    /// After an edit. Bodies there wake, and those that the ground has risen into go up with it. `heights_m` gives it before and after.
    pub fn reshape_ground(&mut self, difference: &Difference, heights_m: impl Fn(glam::DVec2) -> [f64; 2]) {
        let Self { rapier, ground, .. } = self;
        ground.forget(rapier, difference);
        let bounds = |body: &rapier3d_f64::prelude::RigidBody| {
            body.colliders()
                .first()
                .filter(|_| body.is_dynamic())
                .map(|collider| rapier.colliders[*collider].compute_aabb())
        };
        let near = rapier.bodies.iter().filter_map(|(handle, body)| Some((handle, bounds(body)?)));
        let near: Vec<_> = near
            .filter(|(_, bounds)| {
                difference
                    .touches([from_rapier(bounds.mins).xz() - 1.0, from_rapier(bounds.maxs).xz() + 1.0], 0.0)
            })
            .collect();
        for (handle, bounds) in near {
            let [before_m, after_m] = heights_m(from_rapier(bounds.center()).xz());
            let (rise_m, mut pose) =
                (after_m - before_m.max(bounds.mins.y), *rapier.bodies[handle].position());
            if rise_m > 0.0 && bounds.maxs.y > before_m {
                pose.translation.y += rise_m;
                teleport(rapier, handle, pose);
            }
            rapier.wake_up(handle, true);
        }
    }
}

/// Queries see it at once, rather than after the next step.
fn insert(
    rapier: &mut PhysicsWorld,
    collider: ColliderBuilder,
    body: Option<RigidBodyHandle>,
) -> ColliderHandle {
    let hooks = collider.active_hooks
        | if collider.shape.as_trimesh().is_some() {
            ActiveHooks::MODIFY_SOLVER_CONTACTS
        } else {
            ActiveHooks::empty()
        };
    let collider = collider.active_hooks(hooks);
    let handle = rapier.insert_collider(collider.active_events(ActiveEvents::COLLISION_EVENTS), body);
    rapier.broad_phase.set_aabb(
        &rapier.integration_parameters,
        handle,
        rapier.colliders[handle].compute_aabb(),
    );
    handle
}

/// The same for a body that is moved outside a step.
fn teleport(rapier: &mut PhysicsWorld, body: RigidBodyHandle, pose: Pose) {
    rapier.bodies[body].set_position(pose, true);
    for &handle in rapier.bodies[body].colliders() {
        let collider = &mut rapier.colliders[handle];
        collider.set_position(pose * collider.position_wrt_parent().copied().unwrap_or_default());
        rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, collider.compute_aabb());
    }
}

fn groups(layer: u32, passes: u32) -> InteractionGroups {
    InteractionGroups::new(
        Group::from_bits_retain(layer),
        Group::from_bits_retain(!passes),
        InteractionTestMode::And,
    )
}

fn user_data(entity: EntityId, above: u64) -> u128 {
    u128::from(above) << 64 | u128::from(entity.0)
}

fn entity_of(collider: &Collider) -> EntityId {
    EntityId(collider.user_data as u64)
}

fn family_of(collider: &Collider) -> EntityId {
    EntityId((collider.user_data >> 64) as u64)
}

fn to_rapier(vector: DVec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn from_rapier(vector: Vector) -> DVec3 {
    DVec3::from_array(vector.to_array())
}

fn rapier_pose(position: DVec3, rotation: DQuat) -> Pose {
    Pose::from_parts(to_rapier(position), Rotation::from_array(rotation.to_array()))
}

fn own_pose(pose: &Pose) -> (DVec3, DQuat) {
    (from_rapier(pose.translation), DQuat::from_array(pose.rotation.to_array()))
}
