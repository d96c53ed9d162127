//! Makes bodies float.

use rapier3d_f64::prelude::{PhysicsWorld, RigidBodyHandle, Vector};

const DENSITY: f64 = 1_000.0;

/// The share of its speed that water takes each second from a body as dense as itself.
const DRAG_PER_S: f64 = 2.5;

/// Lifts each eighth of a body by the water that it displaces, so that flat things come to lie flat.
pub fn float(rapier: &mut PhysicsWorld, waters: &crate::levels::Waters) {
    let (step_s, gravity) = (rapier.integration_parameters.dt, rapier.gravity);
    let level_m = |handle: RigidBodyHandle| {
        let collider =
            rapier.bodies[handle].colliders().first().filter(|_| rapier.bodies[handle].is_dynamic())?;
        let bounds = rapier.colliders[*collider].compute_aabb();
        Some((
            handle,
            waters.level_m(super::from_rapier(bounds.center())).filter(|level_m| bounds.mins.y < *level_m)?,
        ))
    };
    let wet: karst_mem::Scratch<_> = if waters.is_dry() {
        karst_mem::Scratch::new()
    } else {
        rapier.islands.active_bodies().filter_map(level_m).collect()
    };
    for (handle, level_m) in wet {
        let collider = &rapier.colliders[rapier.bodies[handle].colliders()[0]];
        let (local, displaced_kg) =
            (collider.shape().compute_local_aabb(), collider.volume() * DENSITY / 8.0);
        let (height_m, body) =
            (collider.compute_aabb().half_extents().y.max(1e-6), &mut rapier.bodies[handle]);
        let (mut lift, mut twist, mut wet_kg) = (Vector::ZERO, Vector::ZERO, 0.0);
        for corner in local.vertices() {
            let point = collider.position() * ((corner + local.center()) / 2.0);
            let own_kg = displaced_kg * (0.5 + (level_m - point.y) / height_m).clamp(0.0, 1.0);
            // Something as light as a balloon would otherwise leave the water like a shot.
            let impulse = -gravity * own_kg.min(2.0 * body.mass()) * step_s;
            (lift, twist, wet_kg) =
                (lift + impulse, twist + (point - body.center_of_mass()).cross(impulse), wet_kg + own_kg);
        }
        body.apply_impulse(lift, false);
        body.apply_torque_impulse(twist, false);
        let kept = 1.0 / (1.0 + DRAG_PER_S * step_s * (wet_kg / body.mass()).min(8.0));
        body.set_linvel(body.linvel() * kept, false);
        body.set_angvel(body.angvel() * kept, false);
    }
}
