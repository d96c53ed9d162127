//! Everything that collides, as edges: for characters to sweep against, lights to be stopped by, and F2 to show.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use karst_core::ui::Mark;
use karst_mem::Scratch;
use karst_world::tiles::Edge;
use rapier2d_f64::parry::bounding_volume::Aabb;
use rapier2d_f64::prelude::{Collider, Pose, QueryFilter, Shape, TypedShape};

use super::contacts::is_one_way;
use super::{entity_of, family_of, from_rapier, to_rapier};
use crate::flat::TileLayer;
use crate::physics::GROUND;
use crate::{EntityId, SpaceId, World};

const ROUND_POINTS: u32 = 24;
const MARKED_M: f64 = 64.0;

/// In metres from `origin`.
pub(super) fn edges_of(collider: &Collider, origin: DVec2, each: &mut impl FnMut(Edge)) {
    let pose = Pose::from_parts(collider.translation() - to_rapier(origin), collider.rotation());
    outlines(collider.shape(), pose, &mut |points| {
        Edge::round(points, is_one_way(collider)).for_each(&mut *each)
    });
}

fn outlines(shape: &dyn Shape, pose: Pose, each: &mut dyn FnMut(&[DVec2])) {
    let points = match shape.as_typed_shape() {
        TypedShape::Compound(parts) => {
            return parts.shapes().iter().for_each(|(own, part)| outlines(&**part, pose * *own, each));
        }
        TypedShape::Ball(ball) => ball.to_polyline(ROUND_POINTS),
        TypedShape::Capsule(capsule) => capsule.to_polyline(ROUND_POINTS / 2),
        TypedShape::Cuboid(cuboid) => cuboid.to_polyline(),
        TypedShape::ConvexPolygon(polygon) => polygon.points().to_vec(),
        _ => return,
    };
    each(&points.into_iter().map(|point| from_rapier(pose * point)).collect::<Scratch<_>>());
}

impl World {
    /// Those that reach into a box, in metres from `origin`.
    pub(super) fn tile_edges(
        &self,
        space: SpaceId,
        area: [DVec2; 2],
        origin: DVec2,
        is_wanted: impl Fn(&TileLayer) -> bool,
        mut each: impl FnMut(Edge),
    ) {
        let [low, high] = area.map(|own| own - origin);
        for layer in self
            .space(space)
            .flat
            .iter()
            .flat_map(|flat| &flat.layers)
            .filter(|own| own.can_collide && is_wanted(own))
        {
            for key in layer.patches(area) {
                let patch = layer.edges.patch(self.tiles(layer), key);
                let corner = layer.corner_of(key * karst_world::tiles::PATCH_TILES) - origin;
                let is_near = |Edge { ends: [a, b], .. }: &&Edge| {
                    (corner + a.min(*b) * layer.tile_m).cmple(high).all()
                        && (corner + a.max(*b) * layer.tile_m).cmpge(low).all()
                };
                patch.edges.iter().filter(is_near).for_each(|edge| each(layer.placed(key, edge, origin)));
            }
        }
    }

    /// Of entities, in order of id.
    pub(super) fn colliders_in(&self, space: SpaceId, [low, high]: [DVec2; 2]) -> Scratch<&Collider> {
        let Some(physics) = &self.space(space).physics.flat else { return Scratch::new() };
        let (queries, area) = (
            physics.rapier.query_pipeline_with_filter(QueryFilter::new()),
            Aabb::new(to_rapier(low), to_rapier(high)),
        );
        let mut found: Scratch<&Collider> = queries
            .intersect_aabb_conservative(area)
            .map(|(handle, _)| &physics.rapier.colliders[handle])
            .collect();
        found.retain(|own| entity_of(own) != GROUND && !own.collision_groups().memberships.is_empty());
        found.sort_by_key(|own| entity_of(own));
        found
    }

    /// What stands in the way of a light, from its place.
    pub(crate) fn shadow_edges(
        &self,
        space: SpaceId,
        light: EntityId,
        centre: DVec2,
        range_m: f64,
        mut each: impl FnMut([DVec2; 2]),
    ) {
        let (area, family) = ([centre - range_m, centre + range_m], self.forebear(light));
        let mut solid = |edge: Edge| _ = (!edge.is_one_way).then(|| each(edge.ends));
        self.tile_edges(
            space,
            area,
            centre,
            |layer| layer.spec.look.casts_shadow && layer.spec.look.is_visible,
            &mut solid,
        );
        let casts = |id| self.identity(id).is_ok_and(|own| own.style.casts_shadow);
        let colliders = self.colliders_in(space, area).into_iter();
        colliders
            .filter(|own| !own.is_sensor() && family_of(own) != family && casts(entity_of(own)))
            .for_each(|own| edges_of(own, centre, &mut solid));
    }

    pub(crate) fn flat_marks(&self, space: SpaceId, eye: DVec3, marks: &mut Vec<Mark>) {
        let (centre, area) = (eye.xy(), [eye.xy() - MARKED_M, eye.xy() + MARKED_M]);
        let mut line = |edge: Edge, color: Vec3| {
            let [from, to] = edge.ends.map(|end| (centre + end).extend(0.0));
            marks.push(Mark::Line {
                from,
                to,
                color: if edge.is_one_way { Vec3::new(1.0, 1.0, 0.0) } else { color },
            });
        };
        self.tile_edges(space, area, centre, |_| true, |edge| line(edge, Vec3::ONE));
        for collider in self.colliders_in(space, area) {
            let color = match self.flat_body(entity_of(collider)) {
                _ if collider.is_sensor() => Vec3::new(1.0, 0.1, 1.0),
                Some(body) if body.is_kinematic() => Vec3::new(0.05, 0.7, 1.0),
                Some(body) if body.is_dynamic() && body.is_sleeping() => Vec3::new(0.1, 0.1, 0.9),
                Some(body) if body.is_dynamic() => Vec3::new(1.0, 0.4, 0.0),
                _ => Vec3::new(0.05, 0.9, 0.1),
            };
            edges_of(collider, centre, &mut |edge| line(edge, color));
        }
    }
}
