//! Colliders for the terrain under everything that moves.
//!
//! Which chunks have them follows from the bodies alone. A step builds any that it lacks before
//! anything moves, so nothing can fall through ground that has not arrived.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3};
use karst_core::terrain::{CHUNK_VERTICES, ChunkKey};
use karst_world::Terrain;
use rapier3d_f64::parry::utils::Array2;
use rapier3d_f64::prelude::{ColliderBuilder, ColliderHandle, HeightFieldFlags, PhysicsWorld, Vector};

use super::to_rapier;
use crate::space::LoadedScatter;

/// Covers posts that stand in the next chunk, and pushes that no velocity foretold.
const MARGIN_M: f64 = 4.0;

/// A chunk stays until every body is this much further off, so pacing at a border rebuilds nothing.
const LINGER_M: f64 = 8.0;

/// Bounds the chunks that one huge body can ask for.
const MAX_REACH_M: f64 = 256.0;

/// A body that may touch the ground within `reach_m` of `place` in this step.
pub(super) struct Footprint {
    pub place: DVec2,
    pub reach_m: f64,
}

#[derive(Default)]
pub(super) struct GroundColliders(BTreeMap<ChunkKey, Vec<ColliderHandle>>);

impl GroundColliders {
    pub fn chunks(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self, rapier: &mut PhysicsWorld) {
        self.retain(rapier, &BTreeSet::new());
    }

    pub fn cover(
        &mut self,
        rapier: &mut PhysicsWorld,
        terrain: &Terrain,
        scatters: &[LoadedScatter],
        bodies: &[Footprint],
    ) {
        let within = |extra_m: f64| -> BTreeSet<ChunkKey> {
            let around = |body: &Footprint| {
                let reach_m = body.reach_m.min(MAX_REACH_M) + extra_m;
                ChunkKey::covering(body.place - reach_m, body.place + reach_m, 0)
            };
            bodies.iter().flat_map(around).collect()
        };
        self.retain(rapier, &within(MARGIN_M + LINGER_M));
        for key in within(MARGIN_M) {
            self.0.entry(key).or_insert_with(|| {
                let posts = scatters.iter().flat_map(|scatter| posts(terrain, scatter, key));
                let colliders = std::iter::once(surface(terrain, key)).chain(posts);
                colliders.map(|collider| rapier.insert_collider(collider, None)).collect()
            });
        }
    }

    fn retain(&mut self, rapier: &mut PhysicsWorld, kept: &BTreeSet<ChunkKey>) {
        for (_, colliders) in self.0.extract_if(.., |key, _| !kept.contains(key)) {
            for collider in colliders {
                rapier.remove_collider(collider);
            }
        }
    }
}

fn surface(terrain: &Terrain, key: ChunkKey) -> ColliderBuilder {
    let heights_m = terrain.chunk_heights_m(key);
    let heights_m =
        Array2::from_fn(CHUNK_VERTICES, CHUNK_VERTICES, |z, x| heights_m[z * CHUNK_VERTICES + x].into());
    let (size_m, centre) = (key.size_m(), key.corner() + key.size_m() / 2.0);
    ColliderBuilder::heightfield_with_flags(
        heights_m,
        Vector::new(size_m, 1.0, size_m),
        HeightFieldFlags::FIX_INTERNAL_EDGES,
    )
    .translation(Vector::new(centre.x, 0.0, centre.y))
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
