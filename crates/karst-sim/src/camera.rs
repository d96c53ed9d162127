//! Each player's camera.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use karst_core::view::{Camera, Focus, Look, Projection};
use serde::{Deserialize, Serialize};

use crate::entity::{Identity, Motion};
use crate::physics::Character;
use crate::{EntityId, Space, SpaceId, World};

pub const MAX_PITCH_DEG: f64 = 89.0;

/// Of a character's height.
const EYE_SHARE: f64 = 0.93;

/// The room kept between a follow camera and the ground or a wall.
const CLEARANCE_M: f64 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub enum CameraMount {
    /// A little way back from the origin, at eye height.
    #[default]
    Unset,
    Fixed(DVec3),
    /// Swings round a point `height_m` above the entity; `None` is just over a character's head.
    Follow {
        entity: EntityId,
        distance_m: f64,
        height_m: Option<f64>,
        /// To the right, as over a shoulder.
        side_m: f64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CameraRig {
    pub space: SpaceId,
    pub mount: CameraMount,
    pub fov_deg: f64,
    /// A distance of 0 keeps all sharp.
    pub focus: Focus,
    /// What the game has added to the player's own look angles.
    pub turn: Look,
    /// In a 2D space, in place of the rest.
    #[serde(default)]
    pub flat: crate::flat::FlatCamera,
    #[serde(default)]
    pub moving: Option<crate::camera_move::Moving>,
}

impl Default for CameraRig {
    fn default() -> Self {
        Self {
            space: SpaceId::default(),
            mount: CameraMount::Unset,
            fov_deg: 55.0,
            focus: Focus { distance_m: 0.0, f_stop: 1.4 },
            turn: Look::default(),
            flat: Default::default(),
            moving: None,
        }
    }
}

impl CameraRig {
    pub fn look(&self, input: Look) -> Look {
        Look {
            yaw_deg: self.turn.yaw_deg + input.yaw_deg,
            pitch_deg: (self.turn.pitch_deg + input.pitch_deg).clamp(-MAX_PITCH_DEG, MAX_PITCH_DEG),
        }
    }

    /// The entity whose eyes it sees through, which is then not drawn for it.
    pub fn inside(&self) -> Option<EntityId> {
        if let (CameraMount::Follow { entity, distance_m: 0.0, .. }, None) = (self.mount, self.moving) {
            Some(entity)
        } else {
            None
        }
    }

    /// Turns stick input into a level vector no longer than 1.
    pub fn heading(&self, input: Look, right: f64, forward: f64) -> DVec3 {
        let stick = DVec3::new(right, 0.0, -forward).clamp_length_max(1.0);
        DQuat::from_rotation_y(self.look(input).yaw_deg.to_radians()) * stick
    }
}

impl World {
    /// The camera for these look angles, `progress` of the way through the last finished tick.
    pub fn camera(&self, rig: &CameraRig, input: Look, progress: f64) -> Camera {
        if let Some(camera) = self.flat_camera(rig, progress) {
            return camera;
        }
        let look = rig.look(input);
        let position = match rig.mount {
            CameraMount::Unset => {
                let place = DVec2::new(0.0, 8.0);
                DVec3::new(
                    place.x,
                    self.space(rig.space).ground_height_m(place).unwrap_or(0.0) + 2.0,
                    place.y,
                )
            }
            CameraMount::Fixed(position) => position,
            CameraMount::Follow { entity: id, distance_m, height_m, side_m } => {
                let entity = self.entity(id).expect("a despawn releases its cameras");
                let mut parts = entity.query::<(&Motion, &Arc<Identity>, Option<&Character>)>();
                let (motion, identity, character) = parts.get().expect("every entity has these");
                let pose = motion.between_ticks(self.tick, progress);
                let head_m = character.map_or(0.0, |character| character.size_m(pose.scale).1);
                let pivot = pose.position
                    + DVec3::Y
                        * height_m.unwrap_or(if distance_m == 0.0 {
                            EYE_SHARE * head_m
                        } else {
                            head_m + 0.5
                        });
                let space = self.space(identity.space);
                let boom = look.rotation() * DVec3::new(side_m, 0.0, distance_m);
                let share = space.physics.free_share(pivot, boom, CLEARANCE_M, self.forebear(id));
                above_ground(
                    space,
                    pivot,
                    self.blocks(identity.space)
                        .map_or(boom * share, |blocks| clear_of_blocks(&blocks, pivot, boom * share)),
                )
            }
        };
        let projection = Projection::Perspective { fov_y_rad: rig.fov_deg.to_radians() as f32, near_m: 0.1 };
        let own = Camera {
            position,
            rotation: look.rotation().as_quat(),
            projection,
            focus: Some(rig.focus).filter(|focus| focus.distance_m > 0.0),
        };
        self.moved_camera(rig, own, progress)
    }

    /// Leaves every camera that follows `entity` where it is.
    pub(crate) fn release_cameras(&mut self, entity: EntityId) {
        let follows =
            |rig: &CameraRig| matches!(rig.mount, CameraMount::Follow { entity: e, .. } if e == entity);
        let places: Vec<_> = (self.players.iter().filter(|(_, player)| follows(&player.camera)))
            .map(|(id, player)| (*id, self.camera(&player.camera, player.input.look(), 1.0).position))
            .collect();
        for (id, position) in places {
            self.players.entry(id).and_modify(|player| player.camera.mount = CameraMount::Fixed(position));
        }
        let parked =
            self.players.values_mut().chain([&mut self.lobby]).flat_map(|player| player.parked.values_mut());
        parked.filter(|rig| follows(rig)).for_each(|rig| rig.mount = CameraMount::Unset);
        if follows(&self.lobby.camera) {
            self.lobby.camera.mount = CameraMount::Unset;
        }
    }
}

/// The end of `boom`, shortened so that no part of it is in the ground. It asks the terrain itself,
/// since colliders exist only near bodies.
fn above_ground(space: &Space, pivot: DVec3, boom: DVec3) -> DVec3 {
    const STEPS: u32 = 16;
    let Some(terrain) = space.terrain() else { return pivot + boom };
    // In a cave, the ground is a roof.
    if terrain.has_holes() && pivot.y < terrain.height_m(pivot.xz()) {
        return pivot + boom;
    }
    let lowest_m = |point: DVec3| terrain.height_m(point.xz()) + CLEARANCE_M;
    let pivot = pivot.with_y(pivot.y.max(lowest_m(pivot)));
    let is_clear = |share: f64| (pivot + boom * share).y >= lowest_m(pivot + boom * share);
    let Some(mut blocked) =
        (1..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)).find(|share| !is_clear(*share))
    else {
        return pivot + boom;
    };
    let mut clear = blocked - 1.0 / f64::from(STEPS);
    for _ in 0..10 {
        let middle = (clear + blocked) / 2.0;
        *(if is_clear(middle) { &mut clear } else { &mut blocked }) = middle;
    }
    pivot + boom * clear
}

/// `boom`, shortened by the nearest block that any corner of a small box would meet along it.
fn clear_of_blocks(blocks: &karst_world::blocks::Blocks, pivot: DVec3, boom: DVec3) -> DVec3 {
    const HALF_M: f64 = 0.17;
    let (direction, length_m) = boom.clamp_length_max(200.0).normalize_and_length();
    let corners = karst_world::blocks::places([glam::IVec3::ZERO, glam::IVec3::ONE])
        .map(|own| pivot + (2 * own - 1).as_dvec3() * HALF_M);
    let hits = corners
        .filter(|_| length_m > 0.0)
        .filter_map(|from| blocks.cast(from, direction, length_m, |kind| kind.is_solid));
    hits.map(|own| own.distance_m).reduce(f64::min).map_or(boom, |distance_m| direction * distance_m)
}
