//! Which of Rapier's 2D contacts are true, and what the game is told of them.

use std::sync::Mutex;

use rapier2d_f64::prelude::{
    ActiveHooks, Collider, ColliderSet, CollisionEvent, ContactModificationContext, ContactPair,
    EventHandler, PairFilterContext, PhysicsHooks, PhysicsWorld, RigidBody, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent, SolverFlags, Vector,
};

use super::ground::facing;
use super::{entity_of, family_of, from_rapier};
use crate::physics::contacts::Touches;
use crate::physics::{Blow, GROUND};

/// An entity's collider is one-way if it has both.
pub(super) const ONE_WAY: ActiveHooks =
    ActiveHooks::MODIFY_SOLVER_CONTACTS.union(ActiveHooks::FILTER_CONTACT_PAIRS);
/// How far a body may have sunk into a one-way surface and still be on it.
const SUNK_M: f64 = 0.08;
const SLACK_RAD: f64 = 0.02;

pub(super) fn step(rapier: &mut PhysicsWorld, touches: &mut Touches) {
    rapier.step_with_events(&Rules, &Heard(Mutex::new(touches)));
}

pub(super) fn is_one_way(collider: &Collider) -> bool {
    if entity_of(collider) == GROUND {
        facing(collider).is_some_and(|own| own.2)
    } else {
        collider.active_hooks().contains(ONE_WAY)
    }
}

struct Rules;

impl PhysicsHooks for Rules {
    /// Drops those at the ends of edges that run on, and those from behind.
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let colliders = [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
        let Some(manifold) = context.rigid_mut() else { return };
        for (collider, outward) in colliders.into_iter().zip([*manifold.normal, -*manifold.normal]) {
            let is_true = match facing(collider) {
                Some((normal, [least, most], _)) => {
                    (least - SLACK_RAD..=most + SLACK_RAD).contains(&normal.angle_to(outward))
                }
                None => !is_one_way(collider) || outward.y > 0.5,
            };
            if !is_true {
                manifold.solver_contacts.clear();
            }
        }
    }

    /// A body meets a one-way surface only once it is above that.
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [first, second] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let is_under = |floor: &Collider, body: &Collider| {
            let up = facing(floor).map_or(floor.rotation().transform_vector(Vector::Y), |own| own.0);
            let top = |own: &Collider, way: Vector| match own.shape().as_support_map() {
                Some(shape) => shape.support_point(own.position(), way),
                None if way.y > 0.0 => own.compute_aabb().maxs,
                None => own.compute_aabb().mins,
            };
            is_one_way(floor) && (top(floor, up) - top(body, -up)).dot(up) > SUNK_M
        };
        (self.filter_intersection_pair(pair) && !is_under(first, second) && !is_under(second, first))
            .then(SolverFlags::default)
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext) -> bool {
        family_of(&pair.colliders[pair.collider1]) != family_of(&pair.colliders[pair.collider2])
    }
}

struct Heard<'a>(Mutex<&'a mut Touches>);

impl EventHandler for Heard<'_> {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let handles = [event.collider1(), event.collider2()];
        let began = || {
            let both @ [first, second] = [colliders.get(handles[0])?, colliders.get(handles[1])?];
            both.iter()
                .all(|own| !own.active_events().is_empty())
                .then(|| (entity_of(first), entity_of(second), blow(bodies, both, pair)))
        };
        self.0.lock().expect("a step has one thread").note(
            handles.map(|own| own.into_raw_parts()),
            event.stopped(),
            began,
        );
    }

    fn handle_contact_force_event(&self, _: f64, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f64) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

fn blow(
    bodies: &RigidBodySet,
    colliders @ [first, second]: [&Collider; 2],
    pair: Option<&ContactPair>,
) -> Blow {
    let (point, normal, is_struck) = match pair.and_then(ContactPair::find_deepest_contact) {
        Some((manifold, contact)) => {
            let part = manifold.subshape_pos1().map_or(*first.position(), |part| first.position() * part);
            (part * contact.local_p1, -part.rotation.transform_vector(manifold.local_n1), true)
        }
        None => (
            if first.is_sensor() { second } else { first }.translation(),
            (first.translation() - second.translation()).normalize_or_zero(),
            false,
        ),
    };
    let [own, other] = colliders.map(|collider| collider.parent().map(|body| &bodies[body]));
    let velocity =
        |body: Option<&RigidBody>| body.map(|body| body.velocity_at_point(point)).unwrap_or_default();
    let give = |body: Option<&RigidBody>| {
        body.filter(|body| body.is_dynamic()).map_or(0.0, |body| 1.0 / body.mass())
    };
    let impulse = (velocity(other) - velocity(own)).dot(normal).max(0.0)
        * (1.0 + first.restitution().max(second.restitution()))
        / (give(own) + give(other));
    Blow {
        position: from_rapier(point).extend(0.0),
        normal: from_rapier(normal).extend(0.0),
        impulse: if is_struck && impulse.is_finite() { impulse } else { 0.0 },
    }
}
