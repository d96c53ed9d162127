//! One model file, with a camera that orbits it.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use karst_assets::level::{Level, Outline};
use karst_core::frame::{Change, FrameData, ModelId, ObjectId, ObjectStyle, Placement, Sky, View};
use karst_core::rig::Rig;
use karst_core::view::{Camera, Look, Projection};
use karst_core::{Bounds, Result, TICK_SECONDS};
use karst_sim::{MAX_PITCH_DEG, Sited};

use crate::show::{Event, Moment, MouseUse, Show, Steering};
use crate::ui::Overlays;

/// From the front, a little to the right and above. Models face +Z.
const FIRST_LOOK: Look = Look { yaw_deg: 25.0, pitch_deg: -18.0 };
const FOV_Y_RAD: f32 = 0.7;

pub struct Viewer {
    /// Until the renderer has them.
    pub changes: Vec<Change>,
    outline: Arc<Outline>,
    bounds: Bounds,
    /// `None` frames the whole model, whatever the shape of the picture.
    chosen: Option<Orbit>,
    shown: Orbit,
    pub sky: Sky,
    rig: Option<Arc<Rig>>,
    /// The clip that is playing, and the tick at which it began.
    clip: Option<(usize, u64)>,
    ticks: u64,
}

#[derive(Clone, Copy)]
struct Orbit {
    camera: Camera,
    /// To the point ahead that it swings round.
    distance_m: f64,
}

impl Viewer {
    pub const OBJECT: ObjectId = ObjectId::Entity(0);
    pub const MODEL: ModelId = ModelId(u64::MAX);

    pub fn turn_in_place(&mut self, yaw_deg: f64) {
        let camera = &mut self.chosen.get_or_insert(self.shown).camera;
        camera.rotation =
            (glam::Quat::from_rotation_y(yaw_deg.to_radians() as f32) * camera.rotation).normalize();
    }

    fn steer(&mut self, Steering { turn, pan, zoom }: Steering) {
        let Orbit { mut camera, distance_m } = self.chosen.unwrap_or(self.shown);
        let rotation = camera.rotation.as_dquat();
        let pan = pan * 2.0 * f64::from(FOV_Y_RAD / 2.0).tan();
        let pivot = camera.position + rotation * DVec3::new(-pan.x, pan.y, -1.0) * distance_m;
        let look = Look::along(rotation * DVec3::NEG_Z);
        let pitch_deg = (look.pitch_deg + turn.pitch_deg).clamp(-MAX_PITCH_DEG, MAX_PITCH_DEG);
        let look = Look { yaw_deg: look.yaw_deg + turn.yaw_deg, pitch_deg };
        let size_m = f64::from(self.bounds.size().length());
        let new_distance_m =
            (distance_m * 0.87f64.powf(zoom)).clamp(size_m * 1e-3, distance_m.max(size_m * 100.0));
        let distance_m = match &mut camera.projection {
            Projection::Perspective { .. } => new_distance_m,
            Projection::Orthographic { half_height_m, .. } => {
                *half_height_m *= (new_distance_m / distance_m) as f32;
                distance_m
            }
        };
        (camera.position, camera.rotation) = (pivot - look.forward() * distance_m, look.rotation().as_quat());
        self.chosen = Some(Orbit { camera, distance_m });
    }

    pub fn removal() -> Vec<Change> {
        vec![Change::RemoveObject(Self::OBJECT), Change::RemoveModel(Self::MODEL)]
    }

    pub fn own_camera(outline: &Outline) -> Option<Camera> {
        outline.cameras.first().map(|own| Camera {
            position: own.position.as_dvec3(),
            rotation: own.rotation,
            projection: own.projection,
            focus: None,
        })
    }

    pub fn framing(outline: &Outline) -> Camera {
        framing(bounds_of(outline), 1.0).camera
    }

    pub fn new(level: &Level, camera: Option<Camera>) -> Self {
        let (bounds, own, mut changes) =
            (bounds_of(&level.outline), Self::own_camera(&level.outline), Vec::new());
        karst_sim::show_level(
            0,
            Self::MODEL,
            level,
            ObjectStyle::default(),
            Placement::at(DVec3::ZERO),
            &mut changes,
        );
        let near_m = (bounds.size().length() * 1e-3).min(0.05);
        let camera = camera.map(|camera| match camera.projection {
            Projection::Perspective { fov_y_rad, .. } => {
                Camera { projection: Projection::Perspective { fov_y_rad, near_m }, ..camera }
            }
            Projection::Orthographic { .. } => camera,
        });
        let chosen = camera.or(own).map(|camera| {
            let distance_m = depth_m(&camera, bounds).max(bounds.size().length() * 0.05);
            Orbit { camera, distance_m: distance_m.into() }
        });
        Self {
            sky: level.outline.sky,
            rig: level.outline.rig.clone(),
            clip: None,

            changes,
            outline: Arc::clone(&level.outline),
            bounds,
            chosen,
            shown: framing(bounds, 1.0),
            ticks: 0,
        }
    }
}

fn bounds_of(outline: &Outline) -> Bounds {
    Some(outline.bounds)
        .filter(|bounds| bounds.size().max_element() > 0.0)
        .unwrap_or(Bounds::of([Vec3::NEG_ONE, Vec3::ONE]))
}

fn depth_m(camera: &Camera, bounds: Bounds) -> f32 {
    (bounds.centre().as_dvec3() - camera.position).as_vec3().dot(camera.rotation * Vec3::NEG_Z)
}

/// As near as the camera can be with every corner of `bounds` well inside the picture.
fn framing(bounds: Bounds, aspect: f32) -> Orbit {
    const FILLED: f32 = 0.92;
    let rotation = FIRST_LOOK.rotation().as_quat();
    let half_height = (FOV_Y_RAD / 2.0).tan() * FILLED;
    let needed_m = |corner: Vec3| {
        let seen = rotation.inverse() * (corner - bounds.centre());
        seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) / half_height
    };
    let distance_m = bounds.corners().map(needed_m).into_iter().fold(0.0, f32::max);
    let position = bounds.centre().as_dvec3() - FIRST_LOOK.forward() * f64::from(distance_m);
    let projection = Projection::Perspective { fov_y_rad: FOV_Y_RAD, near_m: distance_m * 1e-4 };
    Orbit { camera: Camera { position, rotation, projection, focus: None }, distance_m: distance_m.into() }
}

impl Show for Viewer {
    fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        Ok(())
    }

    fn ticks(&self) -> u64 {
        self.ticks
    }

    fn mouse(&self) -> MouseUse {
        MouseUse::Dragging
    }

    fn hear(&mut self, event: Event) -> Result<()> {
        let clips = self.rig.as_ref().map_or(0, |rig| rig.clips.len());
        match event {
            Event::Steer(_, steering) => self.steer(steering),
            Event::Control(_, "Space" | "PadSouth", 1.0) if clips > 0 => {
                self.clip = Some((self.clip.map_or(0, |(clip, _)| (clip + 1) % clips), self.ticks))
            }
            _ => {}
        }
        Ok(())
    }

    fn fill(
        &mut self,
        frame: &mut FrameData,
        Moment { size: [width, height], progress, .. }: Moment,
    ) -> Result<Overlays> {
        frame.changes.append(&mut self.changes);
        if let Some((rig, (clip, first_tick))) = self.rig.as_ref().zip(self.clip) {
            let (clip, mut pose) = (&rig.clips[clip], rig.rest_pose());
            let time_s = ((self.ticks - first_tick) as f64 + progress) * TICK_SECONDS
                % f64::from(clip.duration_s).max(1e-9);
            clip.channels.iter().for_each(|channel| pose.follow(rig, channel.node, channel, time_s as f32));
            frame.changes.push(Change::AnimateObject(Self::OBJECT, frame.poses.put(&rig.resolve(pose))));
        }
        self.shown = self.chosen.unwrap_or_else(|| framing(self.bounds, width as f32 / height as f32));
        let camera = self.shown.camera;
        let (depth_m, radius_m) = (depth_m(&camera, self.bounds), self.bounds.size().length() / 2.0);
        // The far end leaves room for the last cascade to fade beyond the model.
        let shadow_range_m = [(depth_m - radius_m).max(0.0), (depth_m + radius_m).max(radius_m) * 1.2];
        frame.views = vec![View::new(camera, shadow_range_m)];
        frame.pools.clear();
        karst_sim::show_water(
            &Sited { outline: Arc::clone(&self.outline), world_from_level: glam::DAffine3::IDENTITY },
            frame,
        );
        frame.sky = self.sky;
        frame.time_s = self.ticks as f64 * TICK_SECONDS;
        let playing = self.rig.as_ref().zip(self.clip);
        let label = playing.map(|(rig, (clip, _))| {
            format!("{} ({} of {})", rig.clips[clip].name, clip + 1, rig.clips.len())
        });
        Ok(Overlays { label, ..Overlays::default() })
    }
}
