//! `FrameData`: all that the renderer is told. It never sees the world or a script.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Quat, Vec3, Vec4};

use crate::fixture::{Decal, Probe};
use crate::level::Still;
use crate::light::Light;
use crate::material::Image;
use crate::model::Model;
use crate::render::Inspection;
use crate::rig::{PoseTicket, Poses};
use crate::terrain::{ChunkKey, ChunkMesh, Climate, GroundLayer, TerrainView};
use crate::ui::{AtlasUpdate, UiDrawList};
use crate::view::{Camera, Look};

#[derive(Debug, Default)]
pub struct FrameData {
    pub views: Vec<View>,
    /// For a 2D space, in place of the views and all that they show.
    pub flat: Option<crate::flat::FlatFrame>,
    pub sky: Sky,
    /// `None` when there is no terrain.
    pub climate: Option<Climate>,
    /// Game time, which moves clouds, waves and leaves.
    pub time_s: f64,
    /// Since the last frame that was drawn, in order. Drawing empties the list.
    pub changes: Vec<Change>,
    /// What those have tickets for.
    pub poses: Poses,
    pub ui: UiDrawList,
    pub particles: Vec<Particle>,
    /// The surfaces of bodies of water that have an edge.
    pub pools: Vec<[DVec3; 3]>,
    pub inspection: Inspection,
    /// Levels go on showing just what was last found to be seen.
    pub freezes_culling: bool,
    /// In place of the renderer's own. It keeps its `anisotropy` and `merge`, which what it holds was made with.
    pub options: Option<crate::render::RenderOptions>,
    /// In an exported game.
    pub prepared: Option<Arc<dyn crate::prepared::Prepared>>,
    /// Whether to measure the GPU's time in each pass.
    pub times_passes: bool,
}

#[derive(Debug, Clone)]
pub struct View {
    pub camera: Camera,
    /// Left, top, right and bottom, as shares of the output.
    pub area: [f32; 4],
    /// The distances from the camera between which the sun's shadows are needed.
    pub shadow_range_m: [f32; 2],
    pub terrain: TerrainView,
    pub blocks: Option<Arc<crate::blocks::BlockView>>,
    /// The player whose first-person objects it shows.
    pub holder: Option<u32>,
    /// What the camera is inside of.
    pub hidden: Option<ObjectId>,
    /// The height of the surface of the pool that the camera is in.
    pub pool_level_m: Option<f32>,
}

impl View {
    /// Over the whole output, with no terrain.
    pub fn new(camera: Camera, shadow_range_m: [f32; 2]) -> Self {
        Self {
            camera,
            area: Self::WHOLE_OUTPUT,
            shadow_range_m,
            terrain: TerrainView::default(),
            blocks: None,
            holder: None,
            hidden: None,
            pool_level_m: None,
        }
    }

    pub const WHOLE_OUTPUT: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Sky {
    /// The look that faces the sun.
    pub sun: Look,
    /// From 0, clear, to 1.
    pub cloud_cover: f32,
    /// The distance at which haze at height 0 leaves 5% of a surface's own light.
    pub visibility_m: f32,
    pub exposure_ev100: f32,
    /// Whether exposure goes on from there to follow the picture.
    pub auto_exposure: bool,
    /// In place of the atmosphere, its clouds and its haze.
    pub plain: Option<PlainSky>,
}

/// A backdrop of one colour and even light, for rooms, caves and studios.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct PlainSky {
    /// Linear and relative to the exposure, as emission is.
    pub color: Vec3,
    /// From every direction.
    pub ambient_nits: Vec3,
    pub sun_lux: Vec3,
    /// The distance at which haze of its colour leaves 5% of a surface's own light.
    #[serde(default)]
    pub visibility_m: Option<f32>,
}

impl Default for Sky {
    /// A fine afternoon, with the sun behind the left shoulder of a camera that faces −Z.
    fn default() -> Self {
        Self {
            sun: Look { yaw_deg: 125.0, pitch_deg: 35.0 },
            cloud_cover: 0.4,
            visibility_m: 30_000.0,
            exposure_ev100: 14.0,
            auto_exposure: false,
            plain: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModelId(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShaderId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Particle {
    pub position: DVec3,
    /// How far it is drawn out, and along what.
    pub streak: Vec3,
    pub size_m: f32,
    /// Linear, with opacity.
    pub color: Vec4,
    /// Above 0, it is not lit but shines, relative to the exposure.
    pub glow: f32,
}

/// Names a set of copies of one model that come, move and go together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ObjectId {
    Entity(u64),
    /// An entity's own light, decal and probe.
    Fixtures(u64),
    /// A level, and the number of one of its probes.
    LevelProbe(u64, u32),
    /// In the physics view.
    Collider(u64),
    Scatter {
        rule: u32,
        x: i32,
        z: i32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Linear, from 0 to 1; multiplies the base colour.
    pub tint: Vec3,
}

impl Placement {
    pub fn world_from_model(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(
            self.scale.as_dvec3(),
            self.rotation.as_dquat(),
            self.position,
        )
    }

    pub fn at(position: DVec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE, tint: Vec3::ONE }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ObjectStyle {
    /// Copies shrink to nothing as they near this distance.
    pub view_distance_m: f32,
    pub casts_shadow: bool,
    /// How far the wind bends a copy, in metres for each metre of its height.
    pub sway: f32,
    pub takes_decals: bool,
    /// Puts it in this player's first-person layer: placed from their camera, and in front of all else.
    pub held_by: Option<u32>,
}

impl Default for ObjectStyle {
    fn default() -> Self {
        Self {
            view_distance_m: f32::INFINITY,
            casts_shadow: true,
            sway: 0.0,
            takes_decals: true,
            held_by: None,
        }
    }
}

#[derive(Debug)]
pub enum Change {
    /// A game's own surface shader, new or changed.
    SetShader {
        id: ShaderId,
        file: String,
        source: String,
    },
    /// In place of the renderer's own: a folder to name in messages, and each file's path in it and text.
    SetEngineShaders(String, Vec<(String, String)>),
    AddModel(ModelId, Arc<Model>),
    /// No object may still use it.
    RemoveModel(ModelId),
    /// Replaces any object with this id.
    AddObject {
        id: ObjectId,
        model: ModelId,
        style: ObjectStyle,
        placements: Vec<Placement>,
    },
    /// Makes a level of an object of one copy, whose model has the materials.
    AddStill(ObjectId, Arc<Still>),
    /// The nodes of a level that it no longer draws, in order.
    OmitNodes(ObjectId, Vec<u32>),
    /// For an object of one copy.
    MoveObject(ObjectId, Placement),
    /// Replaces the transform of each of its model's parts.
    PoseObject(ObjectId, Arc<Vec<Affine3A>>),
    /// For an object of one copy, whose model has a rig.
    AnimateObject(ObjectId, PoseTicket),
    /// Makes or changes an object that is only a light.
    SetLight(ObjectId, Light, Placement),
    /// Later ids are painted over earlier ones.
    SetDecal(ObjectId, Decal, Placement),
    /// Numbered in order from 0, and `DECAL_TEXELS` a side.
    SetDecalImage(u32, Arc<Image>),
    /// With an object that it leaves out, as a mirror does itself.
    SetProbe(ObjectId, Probe, Placement, Option<ObjectId>),
    RemoveObject(ObjectId),
    /// Replaces any chunk with this key.
    AddChunk(ChunkKey, ChunkMesh),
    RemoveChunk(ChunkKey),
    /// In the order of `GROUND_LAYERS`.
    SetGround(Vec<GroundLayer>),
    UpdateAtlas(AtlasUpdate),
    RemoveAtlas(u32),
    Flat(crate::flat::FlatChange),
    Blocks(crate::blocks::BlockChange),
}
