//! Joints in 2D. A hinge and a ball are both a pin.

use glam::{DQuat, DVec3, Vec3Swizzles};
use rapier2d_f64::prelude::{
    GenericJoint, JointAxesMask, JointAxis, MotorModel, Pose, RigidBodyBuilder, RopeJointBuilder,
    SpringJointBuilder,
};

use super::to_rapier;
use crate::{EntityId, Joint, JointKind, SpaceId, World};

/// Its axis is along X. That of a hinge points out of the plane, and then its Y tells how it is turned.
fn frame((position, rotation): (DVec3, DQuat)) -> Pose {
    let along = (rotation * DVec3::X).xy();
    Pose::new(
        to_rapier(position.xy()),
        if along.length() > 0.1 { along } else { (rotation * DVec3::Y).xy() }.to_angle(),
    )
}

fn in_rapier(own: &Joint) -> GenericJoint {
    let (mut joint, axis): (GenericJoint, _) = match own.kind {
        JointKind::Fixed => (GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES), None),
        JointKind::Hinge | JointKind::Ball => {
            (GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES), Some(JointAxis::AngX))
        }
        JointKind::Slider => (GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES), Some(JointAxis::LinX)),
        JointKind::Rope { length_m } => (RopeJointBuilder::new(length_m).build().into(), None),
        JointKind::Spring { length_m, stiffness, damping } => (
            SpringJointBuilder::new(length_m, stiffness, damping)
                .spring_model(MotorModel::ForceBased)
                .build()
                .into(),
            None,
        ),
    };
    joint
        .set_local_frame1(frame(own.frames[1]))
        .set_local_frame2(frame(own.frames[0]))
        .set_contacts_enabled(own.collides);
    if let Some((axis, limits)) = axis.zip(own.limits) {
        joint.set_limits(axis, limits);
    }
    if let Some((axis, motor)) = axis.zip(own.motor) {
        joint.set_motor_velocity(axis, motor.speed, 1e4).set_motor_max_force(axis, motor.force);
    }
    joint
}

impl World {
    pub(crate) fn link_flat(&mut self, id: EntityId, joint: &Joint) {
        self.unlink_flat(id);
        let physics = self.own_physics(id);
        let Some(&own) = physics.bodies.get(&joint.entity) else { return };
        let other = match joint.to {
            Some(to) => physics.bodies.get(&to).copied(),
            None => Some(
                *physics.bodies.entry(id).or_insert(physics.rapier.insert_body(RigidBodyBuilder::fixed())),
            ),
        };
        physics.links.extend(
            other.map(|other| (id, physics.rapier.insert_impulse_joint(other, own, in_rapier(joint)))),
        );
    }

    pub(crate) fn unlink_flat(&mut self, id: EntityId) {
        let physics = self.own_physics(id);
        physics.links.remove(&id).into_iter().for_each(|link| _ = physics.rapier.remove_impulse_joint(link));
        self.remove_flat_body(id);
    }

    pub(super) fn break_flat_joints(&mut self, space: SpaceId, step_s: f64) {
        let Some(physics) = &self.space(space).physics.flat else { return };
        // The impulses are those of the solver's last substep.
        let substep_s = step_s / physics.rapier.integration_parameters.num_solver_iterations as f64;
        let is_overloaded = |id: EntityId, link| {
            let (most, held) = (
                self.entity(id).ok()?.get::<&Joint>()?.break_force?,
                physics.rapier.impulse_joints.get(link)?,
            );
            let axis = |index: usize| {
                held.impulses[index] + held.data.limits[index].impulse + held.data.motors[index].impulse
            };
            (glam::DVec2::new(axis(0), axis(1)).length() / substep_s > most).then_some(id)
        };
        let broken: Vec<EntityId> =
            physics.links.iter().filter_map(|(id, link)| is_overloaded(*id, *link)).collect();
        broken.iter().for_each(|id| self.unlink_flat(*id));
        self.broken.extend(broken);
    }
}
