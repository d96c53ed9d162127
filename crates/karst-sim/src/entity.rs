//! What entities are made of.

use glam::{DQuat, DVec3, Vec3};
use karst_core::frame::{ModelId, ObjectStyle};
use serde::{Deserialize, Serialize};

use crate::{Form, PlayerId, SpaceId};

/// Counted from 1 and never reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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

/// What an entity is, as opposed to what it is doing. It seldom changes, so snapshots share it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Identity {
    pub name: Option<String>,
    pub space: SpaceId,
    pub owner: Option<PlayerId>,
    /// `None` is not drawn.
    pub form: Option<Form>,
    /// The full extent. Equal sides keep a model's or a capsule's proportions.
    pub size_m: Option<Vec3>,
    /// A path from the game's folder.
    pub shader: Option<String>,
    pub finish: Option<karst_assets::Finish>,
    pub style: ObjectStyle,
    pub physique: Physique,
    #[serde(default)]
    pub placing: Option<Box<Placing>>,
}

/// Which object of a scene file an entity is.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Placing {
    pub scene: String,
    pub id: String,
    /// Why it is only a placeholder.
    pub fault: Option<String>,
}

/// How an entity collides and moves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Physique {
    pub body: BodyKind,
    /// Whether other things collide with it.
    pub solid: bool,
    /// It is not solid, but tells what is inside it.
    pub sensor: bool,
    /// `None` suits its form and its body.
    pub collider: Option<ColliderKind>,
    /// `None` follows from its volume.
    pub mass_kg: Option<f64>,
    pub friction: f64,
    pub bounce: f64,
    /// The share of gravity that it feels.
    pub gravity: f64,
    pub drag: f64,
    pub upright: bool,
    pub stays_awake: bool,
    /// A bit for its layer, and one for each that it passes through.
    pub layer: u32,
    pub passes: u32,
    #[serde(default)]
    pub flat: crate::FlatPhysique,
    /// In a mirror: it is kinematic in place of the server's dynamic body.
    #[serde(skip)]
    pub stands_in: bool,
}

impl Default for Physique {
    fn default() -> Self {
        Self {
            body: BodyKind::Static,
            solid: true,
            sensor: false,
            collider: None,
            mass_kg: None,
            friction: 0.7,
            bounce: 0.0,
            gravity: 1.0,
            drag: 0.0,
            upright: false,
            stays_awake: false,
            layer: 1,
            passes: 0,
            flat: Default::default(),
            stands_in: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ColliderKind {
    Box,
    Sphere,
    Capsule,
    Hull,
    Mesh,
}

/// Where an entity is, and where it was before the last tick that moved it.
pub(crate) struct Motion {
    pub pose: Pose,
    before: Pose,
    /// The tick after the last one that moved it.
    moved_until: u64,
    /// Whether it is in `Unshown::looks`.
    pub is_listed: bool,
}

impl Motion {
    /// A jump longer than this in one tick is a teleport, and is not drawn as a journey.
    const TELEPORT_M: f64 = 40.0;

    pub fn new(pose: Pose) -> Self {
        Self { pose, before: pose, moved_until: u64::MAX, is_listed: false }
    }

    #[inline]
    pub fn move_to(&mut self, pose: Pose, tick: u64) {
        if std::mem::replace(&mut self.moved_until, tick + 1) != tick + 1 {
            self.before = self.pose;
        }
        self.pose = pose;
    }

    pub fn cut(&mut self) {
        self.before = self.pose;
    }

    /// Its next move starts from here, in whichever tick that is.
    pub fn settle(&mut self) {
        (self.before, self.moved_until) = (self.pose, u64::MAX);
    }

    /// Of its last move.
    pub fn ends(&self) -> [Pose; 2] {
        [self.before, self.pose]
    }

    pub fn set_ends(&mut self, ends: [Pose; 2]) {
        [self.before, self.pose] = ends;
    }

    /// Whether the last finished tick moved it.
    pub fn is_moving(&self, next_tick: u64) -> bool {
        self.moved_until == next_tick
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

/// In 2D its model is a box, which stands for its picture.
#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    pub model: ModelId,
    /// Takes the model to the entity's size, before the entity's own scale.
    pub fit: Vec3,
    /// From the entity's position up to the model's origin.
    pub lift_m: f32,
    /// Linear.
    pub color: Vec3,
    pub visible: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum BodyKind {
    #[default]
    Static,
    Dynamic,
    Kinematic,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CharacterSettings {
    /// `None` takes it from the entity's shape or model.
    pub height_m: Option<f64>,
    pub radius_m: Option<f64>,
    pub max_slope_deg: f64,
    /// `None` is a fifth of the height.
    pub step_m: Option<f64>,
    /// In m/s². `None` changes speed at once.
    pub acceleration: Option<f64>,
    /// The share of its steering that it keeps in the air.
    pub air_control: f64,
    pub swims: bool,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            height_m: None,
            radius_m: None,
            max_slope_deg: 50.0,
            step_m: None,
            acceleration: None,
            air_control: 1.0,
            swims: true,
        }
    }
}
