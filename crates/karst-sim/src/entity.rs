//! What entities are made of.

use glam::{DQuat, DVec3, Vec3};
use karst_core::frame::{ModelId, ObjectStyle};
use serde::Serialize;

use crate::{Form, PlayerId, SpaceId};

/// Counted from 1 and never reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct EntityId(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: Vec3,
}

impl Pose {
    pub fn at(position: DVec3) -> Self {
        Self { position, rotation: DQuat::IDENTITY, scale: Vec3::ONE }
    }
}

/// What never changes about an entity.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Identity {
    pub name: Option<String>,
    pub space: SpaceId,
    pub owner: Option<PlayerId>,
    pub form: Option<Form>,
    pub size_m: Option<Vec3>,
    pub shader: Option<String>,
    pub finish: Option<karst_assets::Finish>,
    pub style: ObjectStyle,
    pub body: BodyKind,
    pub solid: bool,
}

/// Where an entity is, and where it was before the last tick that moved it.
pub(crate) struct Motion {
    pub pose: Pose,
    before: Pose,
    moved_in_tick: Option<u64>,
}

impl Motion {
    /// A jump longer than this in one tick is a teleport, and is not drawn as a journey.
    const TELEPORT_M: f64 = 40.0;

    pub fn new(pose: Pose) -> Self {
        Self { pose, before: pose, moved_in_tick: None }
    }

    pub fn move_to(&mut self, pose: Pose, tick: u64) {
        if self.moved_in_tick.replace(tick) != Some(tick) {
            self.before = self.pose;
        }
        self.pose = pose;
    }

    /// Whether the last finished tick moved it.
    pub fn is_moving(&self, next_tick: u64) -> bool {
        self.moved_in_tick.is_some_and(|tick| tick + 1 == next_tick)
    }

    /// The pose `progress` of the way through the last finished tick.
    pub fn between_ticks(&self, next_tick: u64, progress: f64) -> Pose {
        if !self.is_moving(next_tick) || self.before.position.distance(self.pose.position) > Self::TELEPORT_M
        {
            return self.pose;
        }
        Pose {
            position: self.before.position.lerp(self.pose.position, progress),
            rotation: self.before.rotation.slerp(self.pose.rotation, progress),
            scale: self.before.scale.lerp(self.pose.scale, progress as f32),
        }
    }
}

pub(crate) struct Appearance {
    pub model: ModelId,
    /// Takes the model to the entity's size, before the entity's own scale.
    pub fit: Vec3,
    /// From the entity's position up to the model's origin.
    pub lift_m: f32,
    /// Linear.
    pub color: Vec3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub enum BodyKind {
    #[default]
    Static,
    Dynamic,
    Kinematic,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct CharacterSettings {
    /// `None` takes it from the entity's shape or model.
    pub height_m: Option<f64>,
    pub radius_m: Option<f64>,
    pub max_slope_deg: f64,
    /// `None` is a fifth of the height.
    pub step_m: Option<f64>,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self { height_m: None, radius_m: None, max_slope_deg: 50.0, step_m: None }
    }
}
