//! Joints. Each is an entity, which goes when either of its ends does.

use glam::{DQuat, DVec3};
use karst_core::{Error, Result};
use rapier3d_f64::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, RigidBodyBuilder,
    RopeJointBuilder, SpringJointBuilder,
};
use serde::{Deserialize, Serialize};

use super::{Body, rapier_pose, user_data};
use crate::{EntityId, Spawn, World};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum JointKind {
    Fixed,
    Hinge,
    Slider,
    Ball,
    Rope {
        length_m: f64,
    },
    /// In N/m, and N·s/m.
    Spring {
        length_m: f64,
        stiffness: f64,
        damping: f64,
    },
}

/// For a hinge in rad/s and N·m, and for a slider in m/s and N.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Motor {
    pub speed: f64,
    pub force: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Joint {
    pub kind: JointKind,
    pub entity: EntityId,
    /// `None` holds it to the world.
    pub to: Option<EntityId>,
    /// Where it is on each of those, with its axis along X. They are given in the world, and kept in each one's own space.
    pub frames: [(DVec3, DQuat); 2],
    /// In radians or metres.
    pub limits: Option<[f64; 2]>,
    pub motor: Option<Motor>,
    /// In newtons.
    pub break_force: Option<f64>,
    pub collides: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Link(pub ImpulseJointHandle);

impl Joint {
    pub(crate) fn ends(&self) -> impl Iterator<Item = EntityId> + use<> {
        [self.entity].into_iter().chain(self.to)
    }

    fn in_rapier(&self) -> GenericJoint {
        let (mut joint, axis): (GenericJoint, _) = match self.kind {
            JointKind::Fixed => (GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES), None),
            JointKind::Hinge => {
                (GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES), Some(JointAxis::AngX))
            }
            JointKind::Slider => {
                (GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES), Some(JointAxis::LinX))
            }
            JointKind::Ball => (GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES), None),
            JointKind::Rope { length_m } => (RopeJointBuilder::new(length_m).build().into(), None),
            JointKind::Spring { length_m, stiffness, damping } => (
                SpringJointBuilder::new(length_m, stiffness, damping)
                    .spring_model(MotorModel::ForceBased)
                    .build()
                    .into(),
                None,
            ),
        };
        // Rapier measures the second body from the first, so what it is held to goes first.
        let [own, other] = self.frames.map(|(position, rotation)| rapier_pose(position, rotation));
        joint.set_local_frame1(other).set_local_frame2(own).set_contacts_enabled(self.collides);
        if let Some((axis, limits)) = axis.zip(self.limits) {
            joint.set_limits(axis, limits);
        }
        if let Some((axis, motor)) = axis.zip(self.motor) {
            joint.set_motor_velocity(axis, motor.speed, 1e4).set_motor_max_force(axis, motor.force);
        }
        joint
    }
}

impl World {
    pub fn add_joint(&mut self, mut joint: Joint) -> Result<EntityId> {
        if Some(joint.entity) == joint.to {
            return Err(Error::new("it would join an entity to itself")
                .remedy("leave out `to` to hold it to the world"));
        }
        let mut spawn = Spawn::at(joint.frames[0].0);
        spawn.identity.space = self.identity(joint.entity)?.space;
        if joint.ends().any(|end| self.identity(end).is_ok_and(|own| own.space != spawn.identity.space)) {
            return Err(
                Error::new("the two are in different spaces").remedy("move one with `teleport` first")
            );
        }
        for (end, frame) in joint.ends().zip(&mut joint.frames) {
            let pose = self.pose(end)?;
            if !self.has_body(end) {
                return Err(Error::new(format!("entity {} has no body to join", end.0))
                    .remedy("give it a shape and leave it solid; a ragdoll cannot be joined"));
            }
            let turn = if self.as_character(end).is_some() || self.as_walker(end).is_some() {
                DQuat::IDENTITY
            } else {
                pose.rotation.inverse()
            };
            *frame = (turn * (frame.0 - pose.position), turn * frame.1);
        }
        let id = self.spawn(spawn)?;
        self.dependents.extend(joint.ends().map(|end| (end, id)));
        self.add(id, joint);
        self.link(id);
        Ok(id)
    }

    /// `motor` is told the kind, which decides the units.
    pub fn set_motor(&mut self, id: EntityId, motor: impl FnOnce(JointKind) -> Option<Motor>) -> Result<()> {
        let joint = self
            .entity(id)?
            .get::<&mut Joint>()
            .filter(|joint| matches!(joint.kind, JointKind::Hinge | JointKind::Slider));
        let mut joint = joint.ok_or_else(|| {
            Error::new(format!("entity {} is not a hinge or a slider", id.0))
                .remedy("pass what `physics.joint` returned")
        })?;
        let motor = motor(joint.kind);
        let has_changed = std::mem::replace(&mut joint.motor, motor) != motor;
        drop(joint);
        if has_changed {
            self.link(id);
        }
        Ok(())
    }

    /// Puts a joint into Rapier anew, if this is one and its ends have bodies.
    pub(crate) fn link(&mut self, id: EntityId) {
        let Some(mut joint) = self.copy_of::<Joint>(id) else { return };
        if self.is_in_flat(id) {
            return self.link_flat(id, &joint);
        }
        self.unlink(id);
        let body = |end: EntityId| self.copy_of::<Body>(end).map(|body| body.0);
        let (Some(own), other) = (body(joint.entity), joint.to.map(body)) else { return };
        let other = other.unwrap_or_else(|| {
            let (position, rotation) = std::mem::take(&mut joint.frames[1]);
            let anchor =
                RigidBodyBuilder::fixed().pose(rapier_pose(position, rotation)).user_data(user_data(id, 0));
            let anchor = self.rapier_mut(id).insert_body(anchor);
            self.add(id, Body(anchor));
            Some(anchor)
        });
        let Some(other) = other else { return };
        let link = self.rapier_mut(id).insert_impulse_joint(
            other,
            own,
            GenericJoint { user_data: user_data(id, 0), ..joint.in_rapier() },
        );
        self.add(id, Link(link));
    }

    pub(super) fn unlink(&mut self, id: EntityId) {
        if self.is_in_flat(id) {
            return self.unlink_flat(id);
        }
        self.take::<Link>(id)
            .into_iter()
            .for_each(|link| _ = self.rapier_mut(id).remove_impulse_joint(link.0));
        self.remove_bodies(id);
    }

    pub(super) fn break_joints(&mut self, step_s: f64) {
        let mut broken = Vec::new();
        for (id, identity, joint, link) in
            self.entities.query_mut::<(&EntityId, &std::sync::Arc<crate::Identity>, &Joint, &Link)>()
        {
            let rapier = &self.spaces[identity.space.0 as usize].physics.rapier;
            let (Some(most), Some(held)) = (joint.break_force, rapier.impulse_joints.get(link.0)) else {
                continue;
            };
            let axis = |index: usize| {
                held.impulses[index] + held.data.limits[index].impulse + held.data.motors[index].impulse
            };
            // They are those of the solver's last substep.
            let substep_s = step_s / rapier.integration_parameters.num_solver_iterations as f64;
            broken.extend((DVec3::new(axis(0), axis(1), axis(2)).length() / substep_s > most).then_some(*id));
        }
        broken.sort_unstable();
        broken.iter().for_each(|id| self.unlink(*id));
        self.broken = broken;
    }
}
