//! Physics on Rapier. Rapier has its own copy of glam, whose types stay inside this module.

mod bodies;
mod character;
mod colliders;
mod ground;
mod mover;

use glam::{DQuat, DVec3};
use karst_core::TICK_SECONDS;
use rapier3d_f64::parry::query::ShapeCastOptions;
use rapier3d_f64::prelude::{
    Ball, Collider, PhysicsWorld, Pose, QueryFilter, RigidBodyHandle, Rotation, Vector,
};

pub(crate) use character::Character;

use crate::GRAVITY_M_PER_S2;

pub(crate) struct Physics {
    rapier: PhysicsWorld,
    ground: ground::GroundColliders,
    model_shapes: colliders::ModelShapes,
}

/// An entity's rigid body.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Body(RigidBodyHandle);

impl Default for Physics {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = Vector::new(0.0, -GRAVITY_M_PER_S2, 0.0);
        rapier.integration_parameters.dt = TICK_SECONDS;
        Self { rapier, ground: Default::default(), model_shapes: Default::default() }
    }
}

impl Physics {
    /// Drops the ground's colliders; the next step builds those that it needs.
    pub fn forget_ground(&mut self) {
        self.ground.clear(&mut self.rapier);
    }

    /// Linear, then angular.
    pub fn velocities(&self, body: Body) -> [DVec3; 2] {
        let body = &self.rapier.bodies[body.0];
        [from_rapier(body.linvel()), from_rapier(body.angvel())]
    }

    /// The share of `path` that a ball can travel from `start` before it meets a static entity.
    pub fn free_share(&self, start: DVec3, path: DVec3, radius_m: f64, ignored: Option<Body>) -> f64 {
        let is_entity =
            |_, collider: &Collider| collider.parent().is_some_and(|body| Some(body) != ignored.map(|b| b.0));
        let filter = QueryFilter::only_fixed().exclude_sensors().predicate(&is_entity);
        let options =
            ShapeCastOptions { max_time_of_impact: 1.0, stop_at_penetration: false, ..Default::default() };
        let (start, ball) = (Pose::from_translation(to_rapier(start)), Ball::new(radius_m));
        self.rapier
            .cast_shape(&start, to_rapier(path), &ball, options, filter)
            .map_or(1.0, |(_, hit)| hit.time_of_impact)
    }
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
