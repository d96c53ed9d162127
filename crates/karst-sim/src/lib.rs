//! Entities, physics, characters and cameras, and the `FrameData` that shows them.
//!
//! The simulation reads no clock and no thread timing, and never depends on what is in view.

mod animation;
mod animator;
pub mod blocks;
mod camera;
mod camera_move;
mod entity;
mod family;
mod figure;
mod fixtures;
pub mod flat;
mod input;
mod landform;
mod landscape;
mod levels;
mod models;
pub mod nav;
mod particles;
mod physics;
mod presenter;
mod shaders;
pub mod sharing;
mod snapshot;
mod sounds;
mod space;
mod spaces;
mod spawn;
mod tags;
mod unshown;
mod world;

pub use animator::{Animator, Playing};
pub use camera::{CameraMount, CameraRig, MAX_PITCH_DEG};
pub use camera_move::{Aim, CameraMove, Ease};
pub use entity::{BodyKind, CharacterSettings, ColliderKind, EntityId, Identity, Physique, Placing, Pose};
pub use family::Attachment;
pub use figure::Figure;
pub use fixtures::Fixtures;
pub use input::{
    Input, JOINED, LAG, LOOK_PITCH, LOOK_YAW, Mouse, POINTER_X, POINTER_Y, Player, PlayerId, check_action,
    check_own_action, control_named, controls, quoted,
};
pub use landscape::{Origin, check_recipe, read_recipe};
pub use levels::{LevelSettings, POOL, Sited, show_level, show_water};
pub use particles::{Burst, Particles};
pub use physics::{
    Blow, Cast, Character, Contact, Driving, FlatPhysique, Hit, Joint, JointKind, MOST_LAG_TICKS, Motor,
    PHYSICS_VERSION, Path, PhysicsImage, Platform, Probed, TERRAIN_LAYER, Vehicle, Walker, WalkerSettings,
    Wheel,
};
pub use presenter::{Presenter, Viewpoint};
pub use shaders::Shaders;
pub use snapshot::{Internals, WorldSnapshot};
pub use sounds::{Cue, Sound, SoundPlace, Sounds};
pub use space::{Scatter, Space, SpaceId, Unwatched};
pub use spawn::{Form, Spawn};
pub use world::{Flow, World};

pub const GRAVITY_M_PER_S2: f64 = 9.81;
