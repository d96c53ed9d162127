//! What is under the pointer.

use std::collections::BTreeSet;

use egui::{Pos2, Rect};
use glam::{DVec3, Vec3, Vec3Swizzles};
use karst_core::model::Model;
use karst_sim::{Cast, EntityId, Figure, Probed, World};
use karst_world::Terrain;
use karst_world::blocks::Blocks;

use crate::Workshop;
use crate::camera::Ray;
use crate::document::Id;

const FARTHEST_M: f64 = 20_000.0;
/// Each chunk along a ray has to be generated.
pub const BLOCKS_M: f64 = 400.0;
/// How near a click must be to the icon of something that is not drawn, in points.
pub const ICON_REACH: f32 = 11.0;
pub const ICON_RANGE_M: f64 = 400.0;

/// By steps that lengthen with distance, and then by finer ones.
fn on_terrain(terrain: &Terrain, ray: Ray) -> Option<f64> {
    const STEPS: usize = 32;
    let first_under = |distances_m: &[f64]| {
        let (x, z): (Vec<f64>, Vec<f64>) =
            distances_m.iter().map(|own| ray.at(*own).xz().into()).map(|[x, z]: [f64; 2]| (x, z)).unzip();
        terrain
            .heights_m(&x, &z)
            .iter()
            .zip(distances_m)
            .position(|(height_m, own)| ray.at(*own).y < f64::from(*height_m))
    };
    let far: Vec<f64> = std::iter::successors(Some(0.0), |own| Some(own * 1.025 + 0.3))
        .take_while(|own| *own < FARTHEST_M)
        .collect();
    let index = far
        .chunks(2 * STEPS)
        .enumerate()
        .find_map(|(batch, own)| Some(batch * 2 * STEPS + first_under(own)?))?;
    let (mut clear_m, mut under_m) = (far[index.checked_sub(1)?], far[index]);
    for _ in 0..2 {
        let near: Vec<f64> =
            (0..=STEPS).map(|step| clear_m + (under_m - clear_m) * step as f64 / STEPS as f64).collect();
        let index = first_under(&near).unwrap_or(STEPS).max(1);
        (clear_m, under_m) = (near[index - 1], near[index]);
    }
    Some(under_m)
}

/// The ray is in the model's space, and need not have a unit direction.
fn on_model(model: &Model, origin: Vec3, direction: Vec3) -> Option<f32> {
    let hits = model.parts.iter().flat_map(|part| {
        let (mesh, inward) = (&model.meshes[part.mesh], part.model_from_mesh.inverse());
        let (origin, direction) = (inward.transform_point3(origin), inward.transform_vector3(direction));
        mesh.indices.as_chunks().0.iter().filter_map(move |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|own| Vec3::from(mesh.vertices[own as usize].position));
            let (across, along) = (direction.cross(c - a), (origin - a).cross(b - a));
            let found = Vec3::new((origin - a).dot(across), direction.dot(along), (c - a).dot(along))
                / (b - a).dot(across);
            (found.min_element() >= 0.0 && found.x + found.y <= 1.0).then_some(found.z)
        })
    });
    hits.reduce(f32::min)
}

fn solid(world: &mut World, ray: Ray, distance_m: f64, ignored: Option<EntityId>) -> Option<karst_sim::Hit> {
    let end = ray.at(distance_m);
    world.reach_levels(world.seen_space(), [ray.origin.min(end), ray.origin.max(end)]).ok()?;
    // Terrain is found by its heights.
    let layers = if world.is_flat(world.seen_space()) { !0 } else { !karst_sim::TERRAIN_LAYER };
    let probed = Probed { at: ray.origin, shape: None, layers, ignored, sensors: false };
    world.cast(world.seen_space(), &Cast { probed, direction: ray.direction, distance_m })
}

fn on_entity(world: &mut World, entity: EntityId, ray: Ray, most_m: f64) -> Option<f64> {
    let Figure { model, bounds, world_from_model } = world.figure(entity)?;
    let inward = world_from_model.inverse();
    let (origin, direction) =
        (inward.transform_point3(ray.origin).as_vec3(), inward.transform_vector3(ray.direction).as_vec3());
    let Some(model) = model else {
        let to_top = (bounds.max.y - origin.y) / direction.y;
        let is_wet = to_top > 0.0
            && world.level(entity).ok()?.water_at(ray.at(to_top.into())).is_some()
            && world.level_path(entity).ok()? == karst_sim::POOL;
        return if is_wet {
            Some(to_top.into())
        } else {
            solid(world, ray, most_m, None).filter(|hit| hit.entity == Some(entity)).map(|hit| hit.distance_m)
        };
    };
    on_model(&model, origin, direction).map(f64::from)
}

impl Workshop {
    pub fn blocks(&self) -> Option<Blocks> {
        let game = &self.play.session.game;
        game.world().blocks(game.space())
    }

    /// Whether things lie on it, and it hides them.
    fn has_ground(&self) -> bool {
        self.height_m(glam::DVec2::ZERO).is_some() || self.blocks().is_some()
    }

    /// On the blocks or the terrain, or without those on the plane at height 0.
    pub(crate) fn ground_under(&self, ray: Ray) -> Option<DVec3> {
        let block = self
            .blocks()
            .and_then(|own| own.cast(ray.origin, ray.direction, BLOCKS_M, |kind| kind.is_solid))
            .map(|own| ray.at(own.distance_m));
        let terrain =
            self.terrain_under(ray).filter(|_| block.is_none() || self.height_m(glam::DVec2::ZERO).is_some());
        block.into_iter().chain(terrain).min_by_key(|own| own.distance(ray.origin).to_bits())
    }

    fn terrain_under(&self, ray: Ray) -> Option<DVec3> {
        let world = self.play.session.game.world();
        match world.terrain(world.seen_space()) {
            Ok(terrain) => on_terrain(terrain, ray)
                .map(|own| ray.at(own))
                .map(|point| point.with_y(terrain.height_m(point.xz()))),
            Err(_) if self.eye.is_flat => ray.on_plane(DVec3::ZERO, DVec3::Z).map(|point| point.with_z(0.0)),
            Err(_) => ray.on_plane(DVec3::ZERO, DVec3::Y),
        }
    }

    pub fn height_m(&self, place: glam::DVec2) -> Option<f64> {
        let world = self.play.session.game.world();
        world.space(world.seen_space()).ground_height_m(place)
    }

    /// The nearest object that is drawn, within a distance.
    fn object_along(
        &mut self,
        ray: Ray,
        mut most_m: f64,
        is_wanted: impl Fn(&Id) -> bool,
    ) -> Option<(Id, f64)> {
        let near = self.stage.spheres.iter().enumerate().filter_map(|(number, (centre, radius_m))| {
            let (way, radius_m) = (centre - ray.origin, f64::from(*radius_m));
            let along_m = way.dot(ray.direction);
            (way.length_squared() - along_m * along_m < radius_m * radius_m && along_m > -radius_m)
                .then_some((along_m - radius_m, number))
        });
        let (mut near, mut found): (Vec<_>, _) = (near.collect(), None);
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut world = self.play.session.game.world_mut();
        for (least_m, actor) in
            near.into_iter().map(|(least_m, number)| (least_m, &self.stage.actors[number]))
        {
            let hit = (least_m < most_m && is_wanted(&actor.id))
                .then(|| on_entity(&mut world, actor.entity, ray, most_m))
                .flatten();
            if let Some(distance_m) = hit.filter(|own| *own < most_m) {
                (most_m, found) = (distance_m, Some((actor.id.clone(), distance_m)));
            }
        }
        found
    }

    pub(crate) fn object_at(&mut self, pointer: Pos2) -> Option<Id> {
        let (ray, lens) = (self.eye.ray(pointer), self.eye.lens());
        let is_under = |id: &&Id| {
            let centre = self
                .stage
                .sphere(id)
                .map(|(centre, _)| centre)
                .filter(|own| own.distance(ray.origin) < ICON_RANGE_M);
            centre.and_then(|own| lens.project(own)).is_some_and(|own| own.distance(pointer) < ICON_REACH)
        };
        let icon = self.stage.marked.keys().find(is_under).cloned();
        let has_terrain = self.has_ground();
        let ground_m = self
            .ground_under(ray)
            .filter(|_| has_terrain)
            .map_or(FARTHEST_M, |own| own.distance(ray.origin) + 0.01);
        icon.or_else(|| self.object_along(ray, ground_m, |_| true).map(|(id, _)| id))
    }

    /// Those whose middles are in it.
    pub(crate) fn objects_in(&self, area: Rect) -> BTreeSet<Id> {
        let (lens, all) = (self.eye.lens(), self.stage.actors.iter().zip(&self.stage.spheres));
        all.filter(|(_, (centre, _))| lens.project(*centre).is_some_and(|own| area.contains(own)))
            .map(|(actor, _)| actor.id.clone())
            .collect()
    }

    /// Where something could stand: on the ground, or on what is solid, but for `ignored` and its family.
    pub(crate) fn surface_under(&mut self, ray: Ray, ignored: Option<&Id>) -> Option<DVec3> {
        if self.eye.is_flat && ray.direction.z != 0.0 {
            return self.ground_under(ray);
        }
        let (ground, has_terrain) = (self.ground_under(ray), self.has_ground());
        let most_m = ground.filter(|_| has_terrain).map_or(2_000.0, |own| own.distance(ray.origin));
        let ignored = ignored.and_then(|id| self.stage.entity(id));
        solid(&mut self.play.session.game.world_mut(), ray, most_m, ignored)
            .map(|hit| hit.position)
            .or(ground)
    }

    /// How far its origin is over its lowest point, if it is a shape. A model's origin is taken to be its foot.
    pub(crate) fn lift_m(&self, id: &Id) -> f64 {
        let world = self.play.session.game.world();
        let lift_m = |entity| {
            let is_shape = matches!(
                world.identity(entity).ok()?.form,
                Some(karst_sim::Form::Shape(_) | karst_sim::Form::Flat(_))
            );
            let figure = world.figure(entity).filter(|_| is_shape)?;
            let lowest_m = figure
                .bounds
                .corners()
                .map(|own| figure.world_from_model.transform_point3(own.as_dvec3()).y)
                .into_iter()
                .fold(f64::MAX, f64::min);
            Some(world.pose(entity).ok()?.position.y - lowest_m)
        };
        self.stage.entity(id).and_then(lift_m).unwrap_or(0.0)
    }
}
