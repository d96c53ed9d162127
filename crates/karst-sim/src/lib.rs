//! Entities, physics, characters and cameras, and the `FrameData` that shows them.
//!
//! The simulation reads no clock and no thread timing, and never depends on what is in view.

mod animation;
mod animator;
mod camera;
mod entity;
mod fixtures;
mod input;
mod models;
mod particles;
mod physics;
mod presenter;
mod shaders;
mod snapshot;
mod space;
mod spawn;
mod unshown;
mod world;

pub use animation::Attachment;
pub use animator::{Animator, Playing};
pub use camera::{CameraMount, CameraRig, MAX_PITCH_DEG};
pub use entity::{BodyKind, CharacterSettings, EntityId, Pose};
pub use fixtures::Fixtures;
pub use input::{Input, LOOK_PITCH, LOOK_YAW, Player, PlayerId};
pub use particles::{Burst, Particles};
pub use presenter::{Presenter, Viewpoint};
pub use shaders::Shaders;
pub use snapshot::WorldSnapshot;
pub use space::{Scatter, Space, SpaceId};
pub use spawn::{Form, Spawn};
pub use world::World;

pub const GRAVITY_M_PER_S2: f64 = 9.81;
