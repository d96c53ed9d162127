//! A correction is made at once, but shown slowly: for a while, things are drawn a little way from where they are.

use glam::{DQuat, DVec3};
use karst_core::view::Look;

use crate::entity::Motion;
use crate::{CameraMount, CameraRig, EntityId, PlayerId, Pose, World};

/// From where something is to where it is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Drift {
    pub shift: DVec3,
    pub turn: DQuat,
}

/// What was there before, for `undrift`.
#[derive(Default)]
pub struct Drifted {
    poses: karst_mem::Scratch<(EntityId, [Pose; 2])>,
    camera: Option<(PlayerId, CameraRig)>,
}

impl World {
    /// With its family. The two are for the start of the last tick, and for its end.
    pub fn drift_entity(&mut self, id: EntityId, drifts: [Drift; 2], drifted: &mut Drifted) {
        let Some(pivots) = self.optional::<Motion>(id).map(|own| own.ends().map(|own| own.position)) else {
            return;
        };
        for member in self.with_dependents(id) {
            let Some(mut motion) = self.optional::<Motion>(member) else { continue };
            let poses = motion.ends();
            motion.set_ends([0, 1].map(|end| {
                let (Drift { shift, turn }, pose) = (drifts[end], poses[end]);
                let position = pivots[end] + shift + turn * (pose.position - pivots[end]);
                Pose { position, rotation: turn * pose.rotation, ..pose }
            }));
            drop(motion);
            drifted.poses.push((member, poses));
            self.show_again(member);
        }
    }

    pub fn drift_camera(&mut self, id: PlayerId, shift: DVec3, turn: Look, drifted: &mut Drifted) {
        let Some(rig) = self.players.get_mut(&id).map(|own| &mut own.camera) else { return };
        drifted.camera = Some((id, *rig));
        if let CameraMount::Fixed(place) = &mut rig.mount {
            *place += shift;
        }
        let framings = rig.flat.past.iter_mut().flatten().chain([&mut rig.flat.now]);
        framings.for_each(|own| own.centre += shift.truncate());
        rig.turn =
            Look { yaw_deg: rig.turn.yaw_deg + turn.yaw_deg, pitch_deg: rig.turn.pitch_deg + turn.pitch_deg };
    }

    pub fn undrift(&mut self, drifted: Drifted) {
        for (id, poses) in drifted.poses.into_iter().rev() {
            self.optional::<Motion>(id).into_iter().for_each(|mut own| own.set_ends(poses));
            self.exists(id).then(|| self.show_again(id));
        }
        drifted
            .camera
            .into_iter()
            .for_each(|(id, rig)| _ = self.players.entry(id).and_modify(|own| own.camera = rig));
    }
}
