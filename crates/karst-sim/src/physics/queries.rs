//! Rays, sweeps and overlaps. They change nothing, and find terrain wherever it is.

use glam::{DQuat, DVec3, Vec3, Vec3Swizzles};
use karst_core::Result;
use karst_core::terrain::{CHUNK_CELLS, ChunkKey};
use karst_world::blocks::{Blocks, Struck};
use rapier3d_f64::parry::query::{self, ShapeCastOptions};
use rapier3d_f64::prelude::{Ball, Collider, ColliderBuilder, Pose, QueryFilter, Ray, SharedShape, Vector};

use super::colliders::primitive;
use super::{GROUND, Physics, TERRAIN_LAYER, entity_of, family_of, from_rapier, rapier_pose, to_rapier};
use crate::{ColliderKind, EntityId, Space, SpaceId, World};

/// What a query looks with, and what it looks for.
#[derive(Debug, Clone, Copy)]
pub struct Probed {
    pub at: DVec3,
    /// With its full extent. `None` is a point.
    pub shape: Option<(ColliderKind, Vec3, DQuat)>,
    /// A bit for each.
    pub layers: u32,
    /// With all its family.
    pub ignored: Option<EntityId>,
    pub sensors: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Cast {
    pub probed: Probed,
    /// Of unit length.
    pub direction: DVec3,
    pub distance_m: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// `None` for the terrain, and what is scattered on it.
    pub entity: Option<EntityId>,
    pub position: DVec3,
    pub normal: DVec3,
    pub distance_m: f64,
}

impl World {
    /// The nearest surface. What it starts inside is passed over.
    pub fn cast(&self, space: SpaceId, cast: &Cast) -> Option<Hit> {
        self.cast_among(space, cast, &|_| true)
    }

    pub(super) fn cast_among(
        &self,
        space: SpaceId,
        cast: &Cast,
        counts: &dyn Fn(EntityId) -> bool,
    ) -> Option<Hit> {
        if let Some(flat) = &self.space(space).physics.flat {
            return self.flat_cast(space, flat, cast, counts);
        }
        let blocks = self.blocks(space).filter(|_| cast.probed.layers & TERRAIN_LAYER != 0);
        let (space, wanted) = (self.space(space), self.wanted(&cast.probed));
        let (pose, direction) = (pose_of(&cast.probed), to_rapier(cast.direction));
        let shape = cast.probed.shape.map(|(kind, size_m, _)| primitive(kind, size_m));
        let is_ahead = |_, collider: &Collider| {
            wanted(collider)
                && counts(entity_of(collider))
                && !(collider.shape().is_convex()
                    && collider.shape().contains_point(collider.position(), pose.translation))
        };
        let queries =
            space.physics.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(&is_ahead));
        let found = match &shape {
            None => (queries.cast_ray_and_get_normal(
                &Ray::new(pose.translation, direction),
                cast.distance_m,
                true,
            ))
            .map(|(collider, hit)| {
                (collider, hit.time_of_impact, pose.translation + direction * hit.time_of_impact, hit.normal)
            }),
            Some(shape) => (queries.cast_shape(&pose, direction, &**shape, sweep(cast.distance_m)))
                .map(|(collider, hit)| (collider, hit.time_of_impact, hit.witness1, hit.normal1)),
        };
        let nearest = found.map(|(collider, distance_m, point, normal)| {
            hit(entity_of(&queries.colliders[collider]), distance_m, point, normal)
        });
        let within = |nearest: Option<Hit>| Cast {
            distance_m: nearest.map_or(cast.distance_m, |hit| hit.distance_m),
            ..*cast
        };
        let nearest = cast_at_ground(space, &within(nearest), shape.as_ref()).or(nearest);
        blocks.and_then(|blocks| cast_at_blocks(space, &blocks, &within(nearest), shape.as_ref())).or(nearest)
    }

    /// In order of id.
    pub fn overlaps(&self, space: SpaceId, probed: &Probed) -> Vec<EntityId> {
        if let Some(flat) = &self.space(space).physics.flat {
            return self.flat_overlaps(flat, probed);
        }
        let wanted = self.wanted(probed);
        let (is_wanted, shape) = (
            |_, collider: &Collider| wanted(collider),
            probed.shape.map(|(kind, size_m, _)| primitive(kind, size_m)),
        );
        let queries = self
            .space(space)
            .physics
            .rapier
            .query_pipeline_with_filter(QueryFilter::new().predicate(&is_wanted));
        let shape = shape.unwrap_or_else(|| SharedShape::ball(1e-6));
        let mut found: Vec<EntityId> = queries
            .intersect_shape(pose_of(probed), &*shape)
            .map(|(_, collider)| entity_of(collider))
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// What it has begun to touch and not yet ceased to, in order of id.
    pub fn touching(&self, id: EntityId) -> Result<Vec<EntityId>> {
        Ok(self
            .space(self.identity(id)?.space)
            .physics
            .touches
            .of(id)
            .filter(|other| self.exists(*other))
            .collect())
    }

    fn wanted(&self, probed: &Probed) -> impl Fn(&Collider) -> bool + use<> {
        let (ignored, Probed { layers, sensors, .. }) = (probed.ignored.map(|id| self.forebear(id)), *probed);
        move |collider| {
            entity_of(collider) != GROUND
                && Some(family_of(collider)) != ignored
                && collider.collision_groups().memberships.bits() & layers != 0
                && (sensors || !collider.is_sensor())
        }
    }
}

impl Physics {
    /// The share of `path` that a ball can travel from `start` before it meets a static entity of another family.
    pub fn free_share(&self, start: DVec3, path: DVec3, radius_m: f64, family: EntityId) -> f64 {
        let is_other =
            |_, collider: &Collider| entity_of(collider) != GROUND && family_of(collider) != family;
        let filter = QueryFilter::only_fixed().exclude_sensors().predicate(&is_other);
        let (start, ball) = (Pose::from_translation(to_rapier(start)), Ball::new(radius_m));
        self.rapier
            .cast_shape(&start, to_rapier(path), &ball, sweep(1.0), filter)
            .map_or(1.0, |(_, hit)| hit.time_of_impact)
    }
}

fn cast_at_ground(space: &Space, cast: &Cast, shape: Option<&SharedShape>) -> Option<Hit> {
    /// A post reaches this far out of its own chunk.
    const POST_M: f64 = 2.0;
    let scenery = space.scenery().filter(|_| cast.probed.layers & TERRAIN_LAYER != 0)?;
    let (mut tried, margin_m) = (rustc_hash::FxHashSet::default(), POST_M + space.placed_reach_m);
    cast_by_strides(cast, shape, |[low, high]| {
        let keys =
            ChunkKey::covering(low.xz() - margin_m, high.xz() + margin_m, 0).filter(|key| tried.insert(*key));
        keys.flat_map(|key| space.physics.ground.shapes(scenery, key).to_vec()).collect()
    })
}

fn cast_at_blocks(space: &Space, blocks: &Blocks, cast: &Cast, shape: Option<&SharedShape>) -> Option<Hit> {
    if shape.is_none() {
        let Struck { normal, distance_m, .. } =
            blocks.cast(cast.probed.at, cast.direction, cast.distance_m, |kind| kind.is_solid)?;
        return Some(Hit {
            entity: None,
            position: cast.probed.at + cast.direction * distance_m,
            normal: normal.as_dvec3(),
            distance_m,
        });
    }
    let mut tried = rustc_hash::FxHashSet::default();
    cast_by_strides(cast, shape, |corners| {
        super::blocks::patches(corners)
            .filter(|key| tried.insert(*key))
            .filter_map(|key| space.physics.blocks.shape(blocks, key))
            .collect()
    })
}

/// Stride by stride, so that a hit nearby builds nothing beyond it. `parts_in` gives those in a box that it has not given before.
fn cast_by_strides(
    cast: &Cast,
    shape: Option<&SharedShape>,
    mut parts_in: impl FnMut([DVec3; 2]) -> Vec<ColliderBuilder>,
) -> Option<Hit> {
    const STRIDE_M: f64 = CHUNK_CELLS as f64 / 2.0;
    const WIDEST_M: f64 = 64.0;
    let (pose, direction) = (pose_of(&cast.probed), to_rapier(cast.direction));
    let margin_m = shape.map_or(0.0, |shape| shape.compute_local_bounding_sphere().radius.min(WIDEST_M));
    let (mut nearest, mut start_m) = (None::<Hit>, 0.0);
    while start_m <= nearest.map_or(cast.distance_m, |hit| hit.distance_m) {
        let [from, to] = [start_m, (start_m + STRIDE_M).min(cast.distance_m)]
            .map(|along_m| cast.probed.at + cast.direction * along_m);
        for part in parts_in([from.min(to) - margin_m, from.max(to) + margin_m]) {
            let most_m = nearest.map_or(cast.distance_m, |hit| hit.distance_m);
            let found = match shape {
                None => (part.shape.cast_ray_and_get_normal(
                    &part.position,
                    &Ray::new(pose.translation, direction),
                    most_m,
                    false,
                ))
                .map(|found| {
                    hit(
                        GROUND,
                        found.time_of_impact,
                        pose.translation + direction * found.time_of_impact,
                        found.normal,
                    )
                }),
                Some(shape) => (query::cast_shapes(
                    &part.position,
                    Vector::ZERO,
                    &*part.shape,
                    &pose,
                    direction,
                    &**shape,
                    sweep(most_m),
                )
                .ok()
                .flatten())
                .map(|found| {
                    hit(
                        GROUND,
                        found.time_of_impact,
                        part.position * found.witness1,
                        part.position.rotation * found.normal1,
                    )
                }),
            };
            nearest = found.or(nearest);
        }
        start_m += STRIDE_M;
    }
    nearest
}

fn pose_of(probed: &Probed) -> Pose {
    rapier_pose(probed.at, probed.shape.map_or(DQuat::IDENTITY, |(.., rotation)| rotation))
}

fn sweep(max_time_of_impact: f64) -> ShapeCastOptions {
    ShapeCastOptions { max_time_of_impact, stop_at_penetration: false, ..Default::default() }
}

fn hit(entity: EntityId, distance_m: f64, point: Vector, normal: Vector) -> Hit {
    Hit {
        entity: (entity != GROUND).then_some(entity),
        position: from_rapier(point),
        normal: from_rapier(normal),
        distance_m,
    }
}
