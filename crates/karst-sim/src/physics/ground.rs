//! Colliders for the terrain under everything that moves.
//!
//! Which chunks have them follows from the bodies alone. A step builds any that it lacks before
//! anything moves, so nothing can fall through ground that has not arrived.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::colliders::model_shape;
use glam::{DVec2, DVec3, Vec3};
use karst_core::terrain::{CHUNK_CELLS, ChunkKey};
use karst_world::{Difference, Terrain};
use rapier3d_f64::parry::shape::{HeightField, HeightFieldCellStatus};
use rapier3d_f64::parry::utils::Array2;
use rapier3d_f64::prelude::{
    ColliderBuilder, ColliderHandle, HeightFieldFlags, PhysicsWorld, SharedShape, Vector,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{TERRAIN_LAYER, groups, insert, rapier_pose, to_rapier};
use crate::space::{LoadedScatter, Scenery};

/// Covers posts that stand in the next chunk, and pushes that no velocity foretold.
const MARGIN_M: f64 = 4.0;

/// A chunk stays until every body is this much further off, so pacing at a border rebuilds nothing.
const LINGER_M: f64 = 8.0;

/// Bounds the chunks that one huge body can ask for.
const MAX_REACH_M: f64 = 256.0;

/// Past this many chunks, the shapes that are kept for casts are dropped.
const MAX_CACHED: usize = 512;

/// The chunks that must have colliders, and those that may keep theirs.
#[derive(Default, Clone)]
struct Needs {
    now: FxHashSet<ChunkKey>,
    lingering: FxHashSet<ChunkKey>,
    /// Most bodies are in a crowd, and ask for just what others have.
    asked: FxHashSet<[i32; 8]>,
}

impl Needs {
    fn clear(&mut self) {
        self.now.clear();
        self.lingering.clear();
        self.asked.clear();
    }

    /// For a body that may touch the ground within `reach_m` of `place` in this step.
    #[inline]
    fn add(&mut self, place: DVec2, reach_m: f64) {
        let reaches_m = [MARGIN_M, MARGIN_M + LINGER_M].map(|extra_m| reach_m.min(MAX_REACH_M) + extra_m);
        // Adding first makes the cast round down, which `floor` would take a call for.
        let cell = |metres: f64| ((metres / CHUNK_CELLS as f64 + 1e8) as i64 - 100_000_000) as i32;
        let [near, far] = reaches_m.map(|reach_m| {
            [place.x - reach_m, place.y - reach_m, place.x + reach_m, place.y + reach_m].map(cell)
        });
        if place.is_finite()
            && self.asked.insert([near[0], near[1], near[2], near[3], far[0], far[1], far[2], far[3]])
        {
            for (set, [left, top, right, bottom]) in [(&mut self.now, near), (&mut self.lingering, far)] {
                let middle = |x: i32, z: i32| (DVec2::new(x.into(), z.into()) + 0.5) * CHUNK_CELLS as f64;
                set.extend(ChunkKey::covering(middle(left, top), middle(right, bottom), 0));
            }
        }
    }
}

#[derive(Default, Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct GroundColliders {
    /// The surface is the first of each chunk's.
    pub placed: BTreeMap<ChunkKey, Vec<ColliderHandle>>,
    #[serde(skip)]
    cache: RefCell<FxHashMap<ChunkKey, Arc<[ColliderBuilder]>>>,
    /// Kept only for its room.
    #[serde(skip)]
    needs: Needs,
}

impl GroundColliders {
    pub fn chunks(&self) -> usize {
        self.placed.len()
    }

    /// The next step builds those that it needs anew.
    pub fn forget(&mut self, rapier: &mut PhysicsWorld, difference: &Difference) {
        let is_kept =
            |key: ChunkKey| !difference.touches([key.corner() - 1.0, key.corner() + key.size_m() + 1.0], 0.0);
        self.retain(rapier, is_kept);
        self.cache.get_mut().retain(|key, _| is_kept(*key));
    }

    /// A chunk's surface, and then what stands on it, whether or not they are in Rapier's world.
    pub fn shapes(
        &self,
        scenery @ Scenery { terrain, scatters, .. }: Scenery,
        key: ChunkKey,
    ) -> Arc<[ColliderBuilder]> {
        let mut cache = self.cache.borrow_mut();
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        let build = || {
            std::iter::once(surface(terrain, key))
                .chain(scatters.iter().flat_map(|scatter| posts(terrain, scatter, key)))
                .chain(placed(scenery, key))
                .collect()
        };
        Arc::clone(cache.entry(key).or_insert_with(build))
    }

    /// `movers` each have a place, and how far from it they may touch the ground in this step.
    pub fn cover(
        &mut self,
        rapier: &mut PhysicsWorld,
        scenery: Scenery,
        movers: impl Iterator<Item = (DVec2, f64)>,
    ) {
        let mut needs = std::mem::take(&mut self.needs);
        movers.for_each(|(place, reach_m)| needs.add(place, reach_m));
        self.retain(rapier, |key| needs.lingering.contains(&key));
        let missing =
            karst_mem::distinct(needs.now.iter().copied().filter(|key| !self.placed.contains_key(key)));
        needs.clear();
        self.needs = needs;
        for key in missing {
            let add = |shape: &ColliderBuilder| {
                insert(rapier, shape.clone().friction(1.0).collision_groups(groups(TERRAIN_LAYER, 0)), None)
            };
            self.placed.insert(key, self.shapes(scenery, key).iter().map(add).collect());
        }
    }

    fn retain(&mut self, rapier: &mut PhysicsWorld, is_kept: impl Fn(ChunkKey) -> bool) {
        for collider in
            self.placed.extract_if(.., |key, _| !is_kept(*key)).flat_map(|(_, colliders)| colliders)
        {
            rapier.remove_collider(collider);
        }
    }
}

/// It laps a cell over its neighbours. Rapier finds no contact on a crest that is the very edge of a field.
fn surface(terrain: &Terrain, key: ChunkKey) -> ColliderBuilder {
    const CELLS: usize = CHUNK_CELLS + 2;
    let (corner, centre) = (key.corner() - 1.0, key.corner() + key.size_m() / 2.0);
    let (x, z) = karst_world::grid(corner, 1.0, CELLS + 1);
    let heights_m = terrain.heights_m(&x, &z);
    let heights_m = Array2::from_fn(CELLS + 1, CELLS + 1, |z, x| heights_m[z * (CELLS + 1) + x].into());
    let mut field = HeightField::with_flags(
        heights_m,
        Vector::new(CELLS as f64, 1.0, CELLS as f64),
        HeightFieldFlags::FIX_INTERNAL_EDGES,
    );
    for (x, z) in (0..CELLS * CELLS).map(|cell| (cell % CELLS, cell / CELLS)) {
        let is_open = |within: f64| terrain.is_hole(corner + DVec2::new(x as f64, z as f64) + within);
        let mut status = HeightFieldCellStatus::empty();
        status.set(HeightFieldCellStatus::LEFT_TRIANGLE_REMOVED, terrain.has_holes() && is_open(0.25));
        status.set(HeightFieldCellStatus::RIGHT_TRIANGLE_REMOVED, terrain.has_holes() && is_open(0.75));
        field.set_cell_status(z, x, status);
    }
    ColliderBuilder::new(SharedShape::new(field)).translation(Vector::new(centre.x, 0.0, centre.y))
}

fn placed(scenery: Scenery<'_>, key: ChunkKey) -> impl Iterator<Item = ColliderBuilder> {
    let mut shapes: BTreeMap<(String, u32), SharedShape> = BTreeMap::new();
    scenery.terrain.placed(key.corner(), key.corner()).filter(|placed| placed.solid).filter_map(
        move |placed| {
            let (_, model) = scenery.placed.get(&placed.model)?.as_ref()?;
            let shape = shapes
                .entry((placed.model, placed.scale.to_bits()))
                .or_insert_with(|| model_shape(model, Vec3::splat(placed.scale), false));
            Some(ColliderBuilder::new(shape.clone()).position(rapier_pose(placed.position, placed.rotation)))
        },
    )
}

fn posts(terrain: &Terrain, loaded: &LoadedScatter, key: ChunkKey) -> impl Iterator<Item = ColliderBuilder> {
    let (scatter, corner) = (&loaded.scatter, key.corner());
    let copies =
        (scatter.solid_radius_m > 0.0).then(|| scatter.rule.in_area(terrain, corner, corner + key.size_m()));
    copies.into_iter().flatten().map(|copy| {
        // As deep as it is high, so that it meets the ground on the low side of a slope.
        let radius_m = scatter.solid_radius_m * copy.scale;
        let half_height_m = (loaded.height_m * copy.scale).max(0.01);
        let sunk_m = (radius_m - half_height_m).max(0.0);
        ColliderBuilder::capsule_y((half_height_m - radius_m).max(0.0), radius_m)
            .translation(to_rapier(copy.position - DVec3::Y * sunk_m))
    })
}
