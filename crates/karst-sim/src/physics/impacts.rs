//! Keeps fast bodies from passing through things.
//!
//! Rapier sweeps every body against what is fixed, and those that are marked against slower bodies
//! too, and stops them at the surface. Its contacts are springy, though, and a rifle's bullet would
//! push on through a thin wall in the next step, so such a blow is dealt here instead.

use rapier3d_f64::parry::query::ShapeCastOptions;
use rapier3d_f64::prelude::{Collider, PhysicsWorld, QueryFilter, RigidBody, RigidBodyHandle};

use super::contacts::{Blow, Touches};
use super::{entity_of, family_of, from_rapier};

/// In metres a second. Nothing slower is looked at, and nothing slower than a bullet needs help.
const SLOW: f64 = 3.0;
const BULLET: f64 = 100.0;
const REACH_M: f64 = 0.02;

pub(super) fn prepare(rapier: &mut PhysicsWorld, touches: &mut Touches) {
    let step_s = rapier.integration_parameters.dt;
    let is_fast = |body: &RigidBody| {
        let (speed, collider) = (body.linvel().length(), body.colliders().first());
        speed > SLOW
            && body.is_dynamic()
            && collider.is_some_and(|own| speed * step_s > rapier.colliders[*own].shape().ccd_thickness())
    };
    let wanting = |(handle, body): (RigidBodyHandle, &RigidBody)| {
        Some((handle, is_fast(body))).filter(|(_, is_fast)| *is_fast || body.is_ccd_enabled())
    };
    for (handle, is_fast) in rapier.bodies.iter().filter_map(wanting).collect::<Vec<_>>() {
        if rapier.bodies[handle].is_ccd_enabled() != is_fast {
            rapier.bodies[handle].enable_ccd(is_fast);
        }
        if is_fast && rapier.bodies[handle].linvel().length() > BULLET {
            strike(rapier, touches, handle);
        }
    }
}

fn strike(rapier: &mut PhysicsWorld, touches: &mut Touches, handle: RigidBodyHandle) -> Option<()> {
    let (body, own) = (&rapier.bodies[handle], &rapier.colliders[rapier.bodies[handle].colliders()[0]]);
    let is_other = |_, other: &Collider| family_of(other) != family_of(own) && !own.is_sensor();
    let filter = QueryFilter::new().groups(own.collision_groups()).exclude_sensors().predicate(&is_other);
    let options =
        ShapeCastOptions { max_time_of_impact: REACH_M, stop_at_penetration: false, ..Default::default() };
    let (other, hit) = rapier.query_pipeline_with_filter(filter).cast_shape(
        own.position(),
        body.linvel().normalize(),
        own.shape(),
        options,
    )?;
    let other = &rapier.colliders[other];
    let target = other.parent().filter(|target| rapier.bodies[*target].is_dynamic());
    let velocity = other.parent().map(|target| rapier.bodies[target].linvel()).unwrap_or_default();
    let closing_speed =
        Some((velocity - body.linvel()).dot(hit.normal1)).filter(|speed| *speed > BULLET / 2.0)?;
    let target_mass = target.map_or(f64::INFINITY, |target| rapier.bodies[target].mass());
    let impulse = closing_speed * (1.0 + own.restitution().max(other.restitution()))
        / (1.0 / body.mass() + 1.0 / target_mass);
    touches.feel(
        entity_of(own),
        entity_of(other),
        Blow { position: from_rapier(hit.witness1), normal: from_rapier(hit.normal1), impulse },
    );
    // Spinning a light target with all of the blow would make energy.
    let lever = (1.0 - 10.0 * body.mass() / target_mass).max(0.0);
    rapier.bodies[handle].apply_impulse(hit.normal1 * impulse, true);
    let target = &mut rapier.bodies[target?];
    target.apply_impulse_at_point(
        -hit.normal1 * impulse,
        target.center_of_mass().lerp(hit.witness1, lever),
        true,
    );
    Some(())
}
