//! Takes a 3D view away from its player for a while.

use glam::{DQuat, DVec3};
use karst_core::view::{Camera, Look, Projection};
use karst_mem::Gather;
use serde::{Deserialize, Serialize};

use crate::{CameraRig, EntityId, PlayerId, SpaceId, World};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Ease {
    Linear,
    Smooth,
    In,
    Out,
    Overshoot,
}

impl Ease {
    /// As `EASES` in `tasks.luau`.
    fn at(self, t: f64) -> f64 {
        let left = 1.0 - t;
        match self {
            Self::Linear => t,
            Self::Smooth => t * t * (3.0 - 2.0 * t),
            Self::In => t * t * t,
            Self::Out => 1.0 - left * left * left,
            Self::Overshoot => 1.0 + left * left * (1.7 - 2.7 * left),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    Place(DVec3),
    /// With where it last was.
    Entity(EntityId, DVec3),
}

/// What is left out stays as it is. With nothing at all, it goes back to the player's own camera.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CameraMove {
    pub to: Option<DVec3>,
    pub via: Option<DVec3>,
    pub aim: Option<Aim>,
    pub fov_deg: Option<f64>,
    pub ticks: f64,
    pub ease: Ease,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Moving {
    order: CameraMove,
    from: (DVec3, DQuat, f64),
    spent_ticks: f64,
}

impl CameraMove {
    fn goes_back(&self) -> bool {
        self.to.is_none() && self.aim.is_none()
    }
}

fn fov_deg(camera: &Camera) -> f64 {
    if let Projection::Perspective { fov_y_rad, .. } = camera.projection {
        f64::from(fov_y_rad).to_degrees()
    } else {
        55.0
    }
}

impl World {
    pub fn move_camera(&mut self, id: PlayerId, space: SpaceId, order: CameraMove) {
        let Some(now) =
            self.players.get(&id).map(|player| self.camera(&player.rig(space), player.input.look(), 1.0))
        else {
            return;
        };
        let moving = Moving {
            order,
            from: (now.position, now.rotation.as_dquat().normalize(), fov_deg(&now)),
            spent_ticks: 0.0,
        };
        self.players.entry(id).and_modify(|player| player.rig_mut(space).moving = Some(moving));
    }

    /// They go on while the world is paused, as a cutscene may want.
    pub(crate) fn step_camera_moves(&mut self) {
        for id in self.players.keys().copied().gather() {
            let moving = self.players[&id]
                .camera
                .moving
                .filter(|own| !own.order.goes_back() || own.spent_ticks < own.order.ticks)
                .map(|mut own| {
                    own.spent_ticks += 1.0;
                    if let Some(Aim::Entity(entity, last)) = &mut own.order.aim {
                        *last = self.pose(*entity).map_or(*last, |pose| pose.position);
                    }
                    own
                });
            self.players.entry(id).and_modify(|player| player.camera.moving = moving);
        }
    }

    /// `own` is the player's.
    pub(crate) fn moved_camera(&self, rig: &CameraRig, own: Camera, progress: f64) -> Camera {
        let Some(Moving { order, from: (start, start_turn, start_fov_deg), spent_ticks }) = rig.moving else {
            return own;
        };
        let share = if order.ticks > 0.0 {
            order.ease.at(((spent_ticks - 1.0 + progress) / order.ticks).clamp(0.0, 1.0))
        } else {
            1.0
        };
        let end = if order.goes_back() { own.position } else { order.to.unwrap_or(start) };
        let bulge = order.via.map_or(DVec3::ZERO, |via| via - start.midpoint(end));
        let position = start.lerp(end, share) + bulge * (4.0 * share * (1.0 - share));
        let seen = order.aim.map(|aim| match aim {
            Aim::Place(place) => place,
            Aim::Entity(id, last) => self
                .part::<crate::entity::Motion>(id)
                .map_or(last, |motion| motion.between_ticks(self.tick, progress).position),
        });
        let turn = seen.and_then(|seen| (seen - position).try_normalize()).map(Look::along);
        let [first, usual] =
            [start_turn, own.rotation.as_dquat()].map(|turn| Look::along((turn * DVec3::NEG_Z).normalize()));
        let last = turn.unwrap_or(if order.goes_back() { usual } else { first });
        // By angles, which keeps the horizon level.
        let yaw_deg =
            first.yaw_deg + ((last.yaw_deg - first.yaw_deg + 180.0).rem_euclid(360.0) - 180.0) * share;
        let look = Look { yaw_deg, pitch_deg: first.pitch_deg + (last.pitch_deg - first.pitch_deg) * share };
        let end_fov_deg =
            if order.goes_back() { rig.fov_deg } else { order.fov_deg.unwrap_or(start_fov_deg) };
        let fov_y_rad =
            (start_fov_deg + (end_fov_deg - start_fov_deg) * share).clamp(1.0, 170.0).to_radians() as f32;
        Camera {
            position,
            rotation: look.rotation().as_quat(),
            projection: Projection::Perspective { fov_y_rad, near_m: 0.1 },
            ..own
        }
    }
}
