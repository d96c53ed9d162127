//! Reflection probes: which have a cubemap, and which faces are due to be drawn.
//!
//! A probe's first cubemap is drawn at once. After that, a frame draws at most one face of one probe.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use glam::{DVec3, Quat, Vec3, Vec4};
use karst_core::fixture::Probe;
use karst_core::frame::{FrameData, ObjectId, Placement, Sky, View};
use karst_core::view::{Camera, Projection};

use crate::decals::PlacedBox;
use crate::light_shadows::FACES;

/// A probe is used while a camera is within this many times its own size.
const USEFUL_SIZES: f32 = 16.0;
/// It fades out over this share of its size beyond its box, and at most over this.
const MARGIN_SHARE: f32 = 0.1;
const MARGIN_M: f32 = 1.0;
/// A change this near its box makes it stale. A mirror's own box holds nothing that it shows.
const WATCHED_M: f64 = 20.0;
const SHADOW_RANGE_M: f32 = 150.0;

struct Placed {
    probe: Probe,
    place: PlacedBox,
    hidden: Option<ObjectId>,
    slot: Option<u32>,
    /// What its cubemap shows, if it has one.
    taken: Option<Taken>,
    is_disturbed: bool,
}

#[derive(Clone, Copy)]
struct Taken {
    sky: Sky,
    time_s: f64,
    /// To the camera, which decided how fine the terrain was.
    distance_m: f32,
    turn: u64,
}

/// Faces to draw for one probe. The last of them completes it.
pub struct Capture {
    pub slot: u32,
    pub faces: Range<usize>,
    position: DVec3,
    hidden: Option<ObjectId>,
}

impl Capture {
    /// Faces go in a cubemap's order: +X, −X, +Y, −Y, +Z, −Z.
    pub fn view(&self, face: usize, main: &View) -> View {
        let (yaw, pitch) = (Quat::from_rotation_y, Quat::from_rotation_x);
        let rotation =
            [yaw(-FRAC_PI_2), yaw(FRAC_PI_2), pitch(FRAC_PI_2), pitch(-FRAC_PI_2), yaw(PI), Quat::IDENTITY]
                [face];
        let projection = Projection::Perspective { fov_y_rad: FRAC_PI_2, near_m: 0.05 };
        let camera = Camera { position: self.position, rotation, projection, focus: None };
        View {
            terrain: main.terrain.clone(),
            blocks: main.blocks.clone(),
            hidden: self.hidden,
            ..View::new(camera, [0.0, SHADOW_RANGE_M])
        }
    }
}

#[derive(Default)]
pub struct Probes {
    placed: BTreeMap<ObjectId, Placed>,
    /// The probe that is being renewed, and its next face.
    under_way: Option<(ObjectId, usize)>,
    turns: u64,
}

impl Probes {
    pub fn set(&mut self, id: ObjectId, probe: Probe, placement: Placement, hidden: Option<ObjectId>) {
        let place = PlacedBox::new(placement, probe.size_m);
        let (slot, taken) = self.placed.get(&id).map_or((None, None), |old| (old.slot, old.taken));
        self.placed.insert(id, Placed { probe, place, hidden, slot, taken, is_disturbed: true });
    }

    pub fn remove(&mut self, id: ObjectId) {
        self.placed.remove(&id);
    }

    /// Each gives up its slot, and its picture.
    pub fn vacate(&mut self) {
        *self = Self { placed: std::mem::take(&mut self.placed), ..Self::default() };
        self.placed.values_mut().for_each(|placed| (placed.slot, placed.taken) = (None, None));
    }

    pub fn holds_any(&self) -> bool {
        !self.placed.is_empty()
    }

    /// Something has come, gone or changed within this sphere.
    pub fn disturb(&mut self, centre: DVec3, radius_m: f64) {
        for placed in self.placed.values_mut().filter(|placed| placed.probe.renews) {
            placed.is_disturbed |= f64::from(placed.place.distance_m(centre)) <= radius_m + WATCHED_M;
        }
    }

    /// Every cubemap is drawn anew with the next frame.
    pub fn forget(&mut self) {
        self.placed.values_mut().for_each(|placed| placed.taken = None);
    }

    /// Gives `slots` to the nearest probes. The caller must draw what it returns.
    pub fn take_due(&mut self, frame: &FrameData, slots: u32) -> Vec<Capture> {
        let distance_m = |placed: &Placed| {
            frame
                .views
                .iter()
                .map(|view| placed.place.distance_m(view.camera.position))
                .fold(f32::INFINITY, f32::min)
        };
        let mut nearest: karst_mem::Scratch<_> =
            self.placed.iter_mut().map(|(id, placed)| (distance_m(placed), *id, placed)).collect();
        let is_useful = |distance_m: f32, placed: &Placed| {
            distance_m < USEFUL_SIZES * 2.0 * placed.place.half_m.max_element()
        };
        nearest.sort_by_key(|(distance_m, id, placed)| {
            (!is_useful(*distance_m, placed), distance_m.to_bits(), *id)
        });
        let used = nearest
            .partition_point(|(distance_m, _, placed)| is_useful(*distance_m, placed))
            .min(slots as usize);
        nearest.drain(used..).for_each(|(.., placed)| (placed.slot, placed.taken) = (None, None));
        let mut free: karst_mem::Scratch<u32> =
            (0..slots).filter(|slot| nearest.iter().all(|(.., placed)| placed.slot != Some(*slot))).collect();

        let mut begin = |distance_m: f32, placed: &mut Placed| {
            self.turns += 1;
            placed.taken = Some(Taken { sky: frame.sky, time_s: frame.time_s, distance_m, turn: self.turns });
            placed.is_disturbed = false;
        };
        let capture = |placed: &Placed, faces| Capture {
            slot: placed.slot.expect("the nearest have slots"),
            faces,
            position: placed.place.centre,
            hidden: placed.hidden,
        };
        let mut due = Vec::new();
        for (distance_m, _, placed) in nearest.iter_mut().filter(|(.., placed)| placed.taken.is_none()) {
            placed.slot = placed.slot.or_else(|| free.pop());
            begin(*distance_m, placed);
            due.push(capture(placed, 0..FACES));
        }
        // They share the faces that are under way, so a first capture ends any other.
        let going = self
            .under_way
            .take()
            .and_then(|(id, face)| Some((nearest.iter().position(|(_, other, _)| *other == id)?, face)));
        let stale = (nearest
            .iter()
            .enumerate()
            .filter(|(_, (distance_m, _, placed))| placed.is_stale(frame, *distance_m)))
        .min_by_key(|(_, (.., placed))| placed.taken.map(|taken| taken.turn));
        if let Some((index, face)) = going.or(stale.map(|(index, _)| (index, 0))) {
            let (distance_m, id, placed) = &mut nearest[index];
            if !due.is_empty() {
                placed.is_disturbed = true;
                return due;
            }
            if face == 0 {
                begin(*distance_m, placed);
            }
            self.under_way = Some((*id, face + 1)).filter(|(_, next)| *next < FACES);
            due.push(capture(placed, face..face + 1));
        }
        due
    }

    /// Those with a cubemap, smallest first: each box with its margin, and its texels as in `volumes.wgsl`.
    pub fn boxes(&self, camera: DVec3) -> karst_mem::Scratch<(&PlacedBox, f32, [Vec4; 2])> {
        let mut boxes: karst_mem::Scratch<_> = (self.placed.values().filter(|placed| placed.taken.is_some()))
            .filter_map(|Placed { place, slot, .. }| {
                let margin_m = (MARGIN_SHARE * 2.0 * place.half_m).min(Vec3::splat(MARGIN_M));
                let centre = (place.centre - camera).as_vec3().extend((*slot)? as f32);
                Some((place, margin_m.length(), [centre, (place.half_m / margin_m).extend(0.0)]))
            })
            .collect();
        boxes.sort_by_key(|(place, ..)| place.half_m.element_product().to_bits());
        boxes
    }
}

impl Placed {
    fn is_stale(&self, frame: &FrameData, distance_m: f32) -> bool {
        /// Emission and backdrops follow the exposure, which only the GPU knows.
        const METERED_S: f64 = 2.0;
        const FINE_TERRAIN_M: f32 = 50.0;
        let Some(taken) = self.taken else { return false };
        let is_metered = frame.sky.auto_exposure && (frame.time_s - taken.time_s).abs() > METERED_S;
        let was_coarse = frame.climate.is_some() && taken.distance_m > FINE_TERRAIN_M.max(2.0 * distance_m);
        self.is_disturbed || was_coarse || (self.probe.renews && (taken.sky != frame.sky || is_metered))
    }
}
