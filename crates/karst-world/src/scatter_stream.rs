//! Loads and drops the copies of one model around the views.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, IVec2, Quat, Vec3};
use karst_core::frame::{Change, ModelId, ObjectId, ObjectStyle, Placement};

use rustc_hash::FxHashMap;

use crate::{Difference, Eye, Pace, ScatterRule, Scattered, Stream, Terrain, Workers};

/// Grid squares along a cell's side: the unit that is generated, uploaded and culled.
const CELL_SQUARES: i64 = 24;

/// Under a brush that is held down, plants follow once in this many frames. A first stroke shows at once.
const REFRESH_FRAMES: u32 = 6;

const UPLOADS_PER_TICK: usize = 4;

/// Of cells of things that were placed.
const PLACED_CELL_M: f64 = 256.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Scenery {
    Scattered(ScatterRule),
    /// A model's path.
    Placed(String),
}

impl Scenery {
    fn builder(self, terrain: Arc<Terrain>) -> impl Fn(IVec2) -> Vec<Placement> + Send + Sync {
        move |cell| match &self {
            Self::Scattered(rule) => {
                let first = cell.as_i64vec2() * CELL_SQUARES;
                rule.in_squares(&terrain, first, first + CELL_SQUARES)
                    .iter()
                    .map(|copy| placement(copy, rule.spacing_m))
                    .collect()
            }
            Self::Placed(model) => {
                let corner = cell.as_dvec2() * PLACED_CELL_M;
                let own = terrain
                    .placed(corner, corner + PLACED_CELL_M - 1.0)
                    .filter(|placed| placed.model == *model);
                own.map(|placed| Placement {
                    rotation: placed.rotation.as_quat(),
                    scale: Vec3::splat(placed.scale),
                    ..Placement::at(placed.position)
                })
                .collect()
            }
        }
    }
}

pub struct ScatterStream {
    pub scenery: Scenery,
    cells: Stream<IVec2, Vec<Placement>>,
    /// Cells to build again, with their distances.
    outdated: FxHashMap<IVec2, f64>,
    frames_since_refresh: u32,
    cell_m: f64,
    /// Tells this stream's objects from those of others.
    index: u32,
    pub model: ModelId,
    pub style: ObjectStyle,
}

impl ScatterStream {
    pub fn new(
        terrain: Arc<Terrain>,
        scenery: Scenery,
        index: u32,
        model: ModelId,
        style: ObjectStyle,
        workers: Arc<Workers>,
    ) -> Self {
        let cell_m = if let Scenery::Scattered(rule) = &scenery {
            rule.spacing_m * CELL_SQUARES as f64
        } else {
            PLACED_CELL_M
        };
        Self {
            cells: Stream::new(workers, scenery.clone().builder(terrain)),
            scenery,
            outdated: FxHashMap::default(),
            frames_since_refresh: 0,
            cell_m,
            index,
            model,
            style,
        }
    }

    /// Goes on with a terrain that differs from the last.
    pub fn change(&mut self, terrain: Arc<Terrain>, difference: &Difference, eye: DVec2) {
        self.cells.build_with(self.scenery.clone().builder(terrain));
        for (cell, corner) in self.cells.keys().into_iter().map(|cell| (cell, cell.as_dvec2() * self.cell_m))
        {
            if difference.touches([corner - 1.0, corner + self.cell_m + 1.0], 0.0) {
                self.outdated.insert(cell, if difference.is_local() { 1.0 } else { corner.distance(eye) });
            }
        }
    }

    /// Asks for the cells that `eyes` need, and drops the rest.
    pub fn request(&mut self, eyes: &[Eye], changes: &mut Vec<Change>) {
        let wanted_m = f64::from(self.style.view_distance_m) + 0.25 * self.cell_m;
        let kept_m = wanted_m + 0.25 * self.cell_m;
        for eye in eyes {
            let cell_at = |place: DVec2| (place / self.cell_m).floor().as_ivec2();
            let (first, last) = (cell_at(eye.place - kept_m), cell_at(eye.place + kept_m));
            for cell in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z))) {
                let corner = cell.as_dvec2() * self.cell_m;
                let level_m = eye.place.distance(eye.place.clamp(corner, corner + self.cell_m));
                // No slope that holds plants comes nearer than half the eye's height above ground.
                let distance_m = level_m.max(0.5 * eye.height_m);
                if distance_m < wanted_m {
                    self.cells.want(cell, distance_m);
                } else if distance_m < kept_m {
                    self.cells.keep(cell);
                }
            }
        }
        let rule = self.index;
        self.cells.sweep(|cell| {
            changes.push(Change::RemoveObject(ObjectId::Scatter { rule, x: cell.x, z: cell.y }))
        });
    }

    pub fn deliver(&mut self, pace: Pace, changes: &mut Vec<Change>) {
        self.frames_since_refresh = self.frames_since_refresh.saturating_add(1);
        if !self.outdated.is_empty()
            && (pace == Pace::Complete || self.frames_since_refresh >= REFRESH_FRAMES)
        {
            self.frames_since_refresh = 0;
            self.outdated.drain().for_each(|(cell, distance_m)| self.cells.refresh(cell, distance_m));
        }
        let (rule, model, style) = (self.index, self.model, self.style);
        self.cells.deliver(pace, UPLOADS_PER_TICK, |cell, placements| {
            let id = ObjectId::Scatter { rule, x: cell.x, z: cell.y };
            changes.push(if placements.is_empty() {
                Change::RemoveObject(id)
            } else {
                Change::AddObject { id, model, style, placements }
            });
        });
    }

    pub fn unload(mut self, changes: &mut Vec<Change>) {
        self.request(&[], changes);
    }
}

fn placement(copy: &Scattered, spacing_m: f64) -> Placement {
    let [turn, own_shade] = copy.variety;
    // Neighbours are alike, in drifts about a dozen copies wide.
    let (x, z) = (copy.position.x / spacing_m, copy.position.z / spacing_m);
    let drift = (0.23 * x + 2.0 * (0.11 * z).sin()).sin() * (0.19 * z + 2.0 * (0.07 * x).sin()).sin();
    let shade = 0.45 * own_shade + 0.275 * (1.0 + drift as f32);
    Placement {
        position: copy.position,
        rotation: Quat::from_rotation_y(turn * TAU),
        scale: Vec3::splat(copy.scale as f32),
        tint: Vec3::new(0.42, 0.6, 0.62).lerp(Vec3::ONE, shade),
    }
}
