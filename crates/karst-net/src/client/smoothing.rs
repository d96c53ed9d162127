//! Hides a correction: what was on the screen stays there, and then slides to where it should be.

use glam::{DQuat, DVec3};
use karst_core::view::Look;
use karst_sim::sharing::{Drift, Drifted};
use karst_sim::{CameraMount, CameraRig, EntityId, PlayerId, Pose, World};

/// What is left of a gap after each tick.
const KEPT: f64 = 0.88;
/// A longer one was a teleport.
const LONGEST_M: f64 = 8.0;
/// Less is rounding, and no correction.
const NOTICED_M: f64 = 0.001;

#[derive(Default)]
pub struct Smoothing {
    /// Each at the start of the last tick, and at its end.
    entities: Vec<(EntityId, [Drift; 2])>,
    camera: (DVec3, Look),
}

/// How things stood before a correction.
pub struct Before {
    poses: Vec<(EntityId, Pose)>,
    camera: Option<CameraRig>,
}

impl Before {
    pub fn of(world: &World, player: PlayerId, ids: impl Iterator<Item = EntityId>) -> Self {
        Self {
            poses: ids.filter_map(|id| Some((id, world.pose(id).ok()?))).collect(),
            camera: world.players.get(&player).map(|own| own.camera),
        }
    }
}

impl Smoothing {
    /// Returns the largest error in what is predicted, if that counts as one.
    pub fn absorb(
        &mut self,
        world: &World,
        player: PlayerId,
        predicted: &[EntityId],
        before: Before,
    ) -> Option<f64> {
        let mut worst_m = 0.0;
        self.entities.retain(|own| predicted.contains(&own.0));
        for (id, was) in before.poses.into_iter().filter(|own| predicted.contains(&own.0)) {
            let Ok(is) = world.pose(id) else { continue };
            let old = self
                .entities
                .extract_if(.., |own| own.0 == id)
                .next()
                .map(|own| own.1[1])
                .unwrap_or_default();
            let own = Drift {
                shift: old.shift + was.position - is.position,
                turn: (old.turn * was.rotation * is.rotation.inverse()).normalize(),
            };
            worst_m = was.position.distance(is.position).max(worst_m);
            self.entities.extend((own.shift.length() < LONGEST_M).then_some((id, [own; 2])));
        }
        if let Some((was, is)) = before.camera.zip(world.players.get(&player).map(|own| own.camera)) {
            let shift = match (was.mount, is.mount) {
                _ if world.is_flat(is.space) => (was.flat.now.centre - is.flat.now.centre).extend(0.0),
                (CameraMount::Fixed(was), CameraMount::Fixed(is)) => was - is,
                _ => DVec3::ZERO,
            };
            let (shift, old) = (self.camera.0 + shift, self.camera.1);
            let turn = Look {
                yaw_deg: old.yaw_deg + was.turn.yaw_deg - is.turn.yaw_deg,
                pitch_deg: old.pitch_deg + was.turn.pitch_deg - is.turn.pitch_deg,
            };
            let is_cut = was.space != is.space
                || shift.length() > LONGEST_M
                || turn.yaw_deg.abs().max(turn.pitch_deg.abs()) > 20.0;
            self.camera = if is_cut { Default::default() } else { (shift, turn) };
        }
        (worst_m > NOTICED_M).then_some(worst_m)
    }

    pub fn tick(&mut self) {
        for (_, ends) in &mut self.entities {
            *ends = [
                ends[1],
                Drift { shift: ends[1].shift * KEPT, turn: DQuat::IDENTITY.slerp(ends[1].turn, KEPT) },
            ];
        }
        self.entities.retain(|(_, [own, _])| own.shift.length() > 1e-5 || own.turn.xyz().length() > 1e-5);
        let (shift, turn) = self.camera;
        self.camera = (shift * KEPT, Look { yaw_deg: turn.yaw_deg * KEPT, pitch_deg: turn.pitch_deg * KEPT });
    }

    pub fn apply(&self, world: &mut World, player: PlayerId) -> Drifted {
        let mut drifted = Drifted::default();
        self.entities.iter().for_each(|(id, own)| world.drift_entity(*id, *own, &mut drifted));
        world.drift_camera(player, self.camera.0, self.camera.1, &mut drifted);
        drifted
    }
}
