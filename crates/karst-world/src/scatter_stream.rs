//! Loads and drops the copies of one scatter rule around the views.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, IVec2, Quat, Vec3};
use karst_core::frame::{Change, ModelId, ObjectId, ObjectStyle, Placement};

use crate::{Eye, Pace, ScatterRule, Scattered, Stream, Terrain, Workers};

/// Grid squares along a cell's side: the unit that is generated, uploaded and culled.
const CELL_SQUARES: i64 = 24;

const UPLOADS_PER_TICK: usize = 4;

pub struct ScatterStream {
    cells: Stream<IVec2, Vec<Placement>>,
    cell_m: f64,
    /// Tells this stream's objects from those of others.
    index: u32,
    model: ModelId,
    style: ObjectStyle,
}

impl ScatterStream {
    pub fn new(
        terrain: Arc<Terrain>,
        rule: ScatterRule,
        index: u32,
        model: ModelId,
        style: ObjectStyle,
        workers: Arc<Workers>,
    ) -> Self {
        let cell_m = rule.spacing_m * CELL_SQUARES as f64;
        let cells = Stream::new(workers, move |cell: IVec2| {
            let first = cell.as_i64vec2() * CELL_SQUARES;
            let copies = rule.in_squares(&terrain, first, first + CELL_SQUARES);
            copies.iter().map(|copy| placement(copy, rule.spacing_m)).collect()
        });
        Self { cells, cell_m, index, model, style }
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
        let (rule, model, style) = (self.index, self.model, self.style);
        self.cells.deliver(pace, UPLOADS_PER_TICK, |cell, placements| {
            if !placements.is_empty() {
                let id = ObjectId::Scatter { rule, x: cell.x, z: cell.y };
                changes.push(Change::AddObject { id, model, style, placements });
            }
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
