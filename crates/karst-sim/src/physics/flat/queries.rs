//! Rays, sweeps and overlaps in 2D. They change nothing, and find tiles wherever they are.

use glam::{DVec2, Vec3Swizzles};
use karst_world::tiles::Edge;
use rapier2d_f64::parry::query::{self, ShapeCastOptions};
use rapier2d_f64::prelude::{Collider, Pose, QueryFilter, Ray, Segment, SharedShape, Vector};

use super::bodies::primitive;
use super::contacts::is_one_way;
use super::{FlatPhysics, entity_of, family_of, from_rapier, rapier_pose, to_rapier};
use crate::physics::{GROUND, TERRAIN_LAYER};
use crate::{Cast, EntityId, Hit, Probed, SpaceId, World};

const STRIDE_M: f64 = 8.0;

fn shape_of(probed: &Probed) -> (Pose, Option<SharedShape>) {
    let pose = rapier_pose(probed.at, probed.shape.map(|(.., rotation)| rotation).unwrap_or_default());
    (pose, probed.shape.map(|(kind, size_m, _)| primitive(kind, size_m.xy().as_dvec2())))
}

fn sweep(max_time_of_impact: f64) -> ShapeCastOptions {
    ShapeCastOptions { max_time_of_impact, stop_at_penetration: false, ..Default::default() }
}

fn hit(entity: EntityId, distance_m: f64, point: Vector, normal: Vector) -> Hit {
    let [position, normal] = [point, normal].map(|own| from_rapier(own).extend(0.0));
    Hit { entity: (entity != GROUND).then_some(entity), position, normal, distance_m }
}

impl World {
    fn is_probed(&self, probed: &Probed) -> impl Fn(&Collider) -> bool + use<> {
        let (ignored, Probed { layers, sensors, .. }) = (probed.ignored.map(|id| self.forebear(id)), *probed);
        move |own| {
            entity_of(own) != GROUND
                && Some(family_of(own)) != ignored
                && own.collision_groups().memberships.bits() & layers != 0
                && (sensors || !own.is_sensor())
        }
    }

    pub(crate) fn flat_cast(
        &self,
        space: SpaceId,
        physics: &FlatPhysics,
        cast: &Cast,
        counts: &dyn Fn(EntityId) -> bool,
    ) -> Option<Hit> {
        let ((pose, shape), direction, is_probed) = (
            shape_of(&cast.probed),
            to_rapier(cast.direction.xy().try_normalize()?),
            self.is_probed(&cast.probed),
        );
        let is_ahead = |_, own: &Collider| {
            is_probed(own)
                && counts(entity_of(own))
                && !own.shape().contains_point(own.position(), pose.translation)
                && (direction.y < 0.0 || !is_one_way(own))
        };
        let queries = physics.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(&is_ahead));
        let found = match &shape {
            None => (queries.cast_ray_and_get_normal(
                &Ray::new(pose.translation, direction),
                cast.distance_m,
                true,
            ))
            .map(|(own, found)| {
                (own, found.time_of_impact, pose.translation + direction * found.time_of_impact, found.normal)
            }),
            Some(shape) => queries
                .cast_shape(&pose, direction, &**shape, sweep(cast.distance_m))
                .map(|(own, found)| (own, found.time_of_impact, found.witness1, found.normal1)),
        };
        let mut nearest = found.map(|(own, distance_m, point, normal)| {
            hit(entity_of(&queries.colliders[own]), distance_m, point, normal)
        });
        let (start, way) = (cast.probed.at.xy(), from_rapier(direction));
        let margin_m = shape.as_ref().map_or(1e-6, |own| own.compute_local_bounding_sphere().radius);
        let mut from_m = 0.0;
        while cast.probed.layers & TERRAIN_LAYER != 0
            && from_m <= nearest.map_or(cast.distance_m, |own| own.distance_m)
        {
            let [a, b] =
                [from_m, (from_m + STRIDE_M).min(cast.distance_m)].map(|along_m| start + way * along_m);
            self.tile_edges(
                space,
                [a.min(b) - margin_m, a.max(b) + margin_m],
                start,
                |_| true,
                |edge| {
                    let most_m = nearest.map_or(cast.distance_m, |own| own.distance_m);
                    let found = meet(
                        &edge,
                        way,
                        shape.as_ref().map(|own| (own, Pose::from_parts(Vector::ZERO, pose.rotation))),
                        most_m,
                    );
                    nearest = found
                        .map(|(distance_m, point, normal)| {
                            hit(GROUND, distance_m, pose.translation + point, normal)
                        })
                        .or(nearest);
                },
            );
            from_m += STRIDE_M;
        }
        nearest
    }

    pub(crate) fn flat_overlaps(&self, physics: &FlatPhysics, probed: &Probed) -> Vec<EntityId> {
        let ((pose, shape), is_probed) = (shape_of(probed), self.is_probed(probed));
        let (is_wanted, shape) =
            (|_, own: &Collider| is_probed(own), shape.unwrap_or_else(|| SharedShape::ball(1e-6)));
        let queries = physics.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(&is_wanted));
        let mut found: Vec<EntityId> =
            queries.intersect_shape(pose, &*shape).map(|(_, own)| entity_of(own)).collect();
        found.sort_unstable();
        found
    }
}

/// From the origin. Only an edge's face can be met.
fn meet(
    edge: &Edge,
    way: DVec2,
    shape: Option<(&SharedShape, Pose)>,
    most_m: f64,
) -> Option<(f64, Vector, Vector)> {
    let ([from, to], normal) = (edge.ends, Some(edge.normal()).filter(|own| own.dot(way) < -1e-12)?);
    let Some((shape, pose)) = shape else {
        let distance_m = from.dot(normal) / way.dot(normal);
        let share = (way * distance_m - from).dot(to - from) / from.distance_squared(to);
        return ((-1e-9..=most_m).contains(&distance_m) && (-1e-9..=1.0 + 1e-9).contains(&share))
            .then(|| (distance_m.max(0.0), to_rapier(way * distance_m), to_rapier(normal)));
    };
    let segment = Segment::new(to_rapier(from), to_rapier(to));
    let found = query::cast_shapes(
        &Pose::IDENTITY,
        Vector::ZERO,
        &segment,
        &pose,
        to_rapier(way),
        &**shape,
        sweep(most_m),
    )
    .ok()??;
    Some((found.time_of_impact, found.witness1, found.normal1))
}
