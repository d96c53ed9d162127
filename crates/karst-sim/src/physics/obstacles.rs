//! The triangles of all that stands still in a place, for navigation.

use glam::{DVec2, DVec3};
use karst_core::terrain::ChunkKey;
use rapier3d_f64::parry::bounding_volume::Aabb;
use rapier3d_f64::prelude::{Collider, Pose, QueryFilter, Shape, Triangle, TypedShape};

use super::{GROUND, entity_of, from_rapier, to_rapier};
use crate::{BodyKind, EntityId, SpaceId, World};

fn add_triangles(shape: &dyn Shape, pose: &Pose, bounds: &Aabb, all: &mut Vec<[DVec3; 3]>) {
    let mut add =
        |triangle: &Triangle| all.push(triangle.vertices().map(|corner| from_rapier(pose * corner)));
    let local = bounds.transform_by(&pose.inverse());
    let (points, triangles) = match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            let mut near: Vec<u32> = mesh.bvh().intersect_aabb(&local).collect();
            near.sort_unstable();
            return near.into_iter().for_each(|index| add(&mesh.triangle(index)));
        }
        TypedShape::HeightField(field) => {
            return field.map_elements_in_local_aabb(&local, &mut |_, triangle| add(triangle));
        }
        TypedShape::Ball(ball) => ball.to_trimesh(12, 6),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(8, 4),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        _ => shape.compute_local_aabb().to_trimesh(),
    };
    triangles
        .into_iter()
        .for_each(|corners| add(&Triangle::from(corners.map(|index| points[index as usize]))));
}

impl World {
    pub(crate) fn is_obstacle(&self, id: EntityId) -> bool {
        let is_fixed = self.identity(id).is_ok_and(|own| {
            own.physique.body == BodyKind::Static && own.physique.solid && !own.physique.sensor
        });
        is_fixed
            && self.entity(self.forebear(id)).is_ok_and(|own| {
                !own.has::<crate::Character>()
                    && !own.has::<crate::Walker>()
                    && !own.has::<crate::nav::Journey>()
            })
    }

    /// Over and under a square. Blocks go on for ever, so of those it has only what is between two heights. The order is fixed.
    pub(crate) fn obstacles(
        &self,
        id: SpaceId,
        [low, high]: [DVec2; 2],
        heights_m: [f64; 2],
    ) -> Vec<[DVec3; 3]> {
        let corner = |own: DVec2, height_m: f64| DVec3::new(own.x, height_m, own.y);
        let (space, mut all) = (self.space(id), Vec::new());
        let bounds = Aabb::new(
            to_rapier(corner(low, heights_m[0] - 1_000.0)),
            to_rapier(corner(high, heights_m[1] + 1_000.0)),
        );
        let mut ground = Vec::new();
        if let Some(scenery) = space.scenery() {
            let margin_m = 2.0 + space.placed_reach_m;
            ground.extend(
                ChunkKey::covering(low - margin_m, high + margin_m, 0)
                    .flat_map(|key| space.physics.ground.shapes(scenery, key).to_vec()),
            );
        }
        if let Some(blocks) = self.blocks(id) {
            let keys = super::blocks::patches([corner(low, heights_m[0]), corner(high, heights_m[1])]);
            ground.extend(keys.filter_map(|key| space.physics.blocks.shape(&blocks, key)));
        }
        let is_near =
            |shape: &dyn Shape, pose: &Pose| shape.compute_aabb(pose).intersection(&bounds).is_some();
        let is_wanted = |_, own: &Collider| {
            entity_of(own) != GROUND
                && self.is_obstacle(entity_of(own))
                && is_near(own.shape(), own.position())
        };
        let queries =
            space.physics.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(&is_wanted));
        let mut entities: Vec<&Collider> =
            queries.intersect_aabb_conservative(bounds).map(|(_, own)| own).collect();
        entities.sort_by_key(|own| entity_of(own));
        ground
            .iter()
            .filter(|own| is_near(&*own.shape, &own.position))
            .for_each(|own| add_triangles(&*own.shape, &own.position, &bounds, &mut all));
        entities.into_iter().for_each(|own| add_triangles(own.shape(), own.position(), &bounds, &mut all));
        all
    }
}
