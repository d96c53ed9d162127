//! Gives entities their 2D bodies, and keeps those in step with what scripts do.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, Vec2, Vec3Swizzles};
use karst_assets::Shape;
use karst_core::{Error, Result};
use rapier2d_f64::prelude::{
    ActiveCollisionTypes, ActiveHooks, CoefficientCombineRule, ColliderBuilder, LockedAxes, Pose as Placing,
    RigidBody, RigidBodyBuilder, SharedShape,
};

use super::{Walker, from_rapier, groups, rapier_pose, to_rapier};
use crate::entity::Appearance;
use crate::flat::{Art, Sprite};
use crate::physics::bodies::MAX_CARRY_M;
use crate::physics::{Character, TERRAIN_LAYER, user_data};
use crate::spawn::static_velocity;
use crate::{BodyKind, ColliderKind, EntityId, Form, Identity, Pose, World};

/// In kg/m², as if it were a metre deep.
const DENSITY: f64 = 200.0;
const THINNEST_M: f64 = 0.002;
const MAX_SPEED: f64 = 20_000.0;
const ROUND_POINTS: u32 = 24;

/// A box, unless it is round or a capsule.
pub(super) fn primitive(kind: ColliderKind, size_m: DVec2) -> SharedShape {
    let half_m = size_m.abs().max(DVec2::splat(THINNEST_M)) / 2.0;
    let on_rim = |step| {
        to_rapier(
            DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / f64::from(ROUND_POINTS)) * half_m,
        )
    };
    let shape = match kind {
        ColliderKind::Sphere if half_m.max_element() <= 1.001 * half_m.min_element() => {
            Some(SharedShape::ball(half_m.x))
        }
        ColliderKind::Sphere => SharedShape::convex_polyline((0..ROUND_POINTS).map(on_rim).collect()),
        ColliderKind::Capsule if half_m.x > half_m.y => {
            Some(SharedShape::capsule_x(half_m.x - half_m.y, half_m.y))
        }
        ColliderKind::Capsule => Some(SharedShape::capsule_y(half_m.y - half_m.x, half_m.x)),
        _ => None,
    };
    shape.unwrap_or_else(|| SharedShape::cuboid(half_m.x, half_m.y))
}

fn polygon(points: &[Vec2], as_hull: bool) -> Option<SharedShape> {
    let corner = |index: usize| to_rapier(points[index].as_dvec2());
    let turn = |index: usize| {
        (points[(index + 1) % points.len()] - points[index])
            .perp_dot(points[(index + 2) % points.len()] - points[index])
    };
    let triangles = karst_assets::triangles_of(points);
    let has_area =
        |[a, b, c]: &[usize; 3]| (points[*b] - points[*a]).perp_dot(points[*c] - points[*a]).abs() > 1e-6;
    triangles.iter().find(|own| has_area(own))?;
    if as_hull || (0..points.len()).all(|at| turn(at) >= 0.0) || (0..points.len()).all(|at| turn(at) <= 0.0) {
        return SharedShape::convex_hull(&(0..points.len()).map(corner).collect::<Vec<_>>());
    }
    let parts: Vec<_> = triangles
        .into_iter()
        .filter(has_area)
        .filter_map(|own| Some((Placing::IDENTITY, SharedShape::convex_hull(&own.map(corner))?)))
        .collect();
    (!parts.is_empty()).then(|| SharedShape::compound(parts))
}

impl World {
    /// Before its scale.
    pub(crate) fn collider_size_m(&self, id: EntityId) -> Vec2 {
        let (identity, entity) =
            (self.identity(id).expect("the entity exists"), self.entity(id).expect("it exists"));
        let drawn = entity.get::<&Appearance>().map(|look| look.fit.xy());
        identity.physique.flat.size_m.or(drawn).or(identity.size_m.map(|own| own.xy())).unwrap_or(Vec2::ONE)
    }

    /// The least and greatest corners of what it collides as, or else of its picture.
    pub fn flat_bounds(&self, id: EntityId) -> Result<[DVec2; 2]> {
        let (identity, pose) = (Arc::clone(&*self.identity(id)?), self.pose(id)?);
        let (shape, offset) = self.flat_shape(id, &identity, pose);
        let bounds =
            shape.compute_aabb(&(self.body_pose(id, pose) * Placing::from_translation(to_rapier(offset))));
        Ok([bounds.mins, bounds.maxs].map(from_rapier))
    }

    fn body_pose(&self, id: EntityId, pose: Pose) -> Placing {
        rapier_pose(pose.position, if self.as_walker(id).is_some() { DQuat::IDENTITY } else { pose.rotation })
    }

    /// And where its middle is.
    fn flat_shape(&self, id: EntityId, identity: &Identity, pose: Pose) -> (SharedShape, DVec2) {
        if let Some(walker) = self.as_walker(id) {
            return (primitive(ColliderKind::Box, walker.size_m), DVec2::Y * walker.size_m.y / 2.0);
        }
        let (entity, physique, scale) =
            (self.entity(id).expect("the entity exists"), identity.physique, pose.scale.xy());
        let (size_m, drawn) =
            (self.collider_size_m(id), entity.get::<&Appearance>().map_or(Vec2::ZERO, |look| look.fit.xy()));
        let offset = physique
            .flat
            .offset
            .unwrap_or_else(|| entity.get::<&Sprite>().map_or(Vec2::ZERO, |own| (0.5 - own.pivot) * drawn));
        if let (Some(Form::Flat(art)), None | Some(ColliderKind::Hull | ColliderKind::Mesh)) =
            (&identity.form, physique.collider)
            && let Art::Polygon(points) = &**art
        {
            let stretch = scale * size_m
                / (2.0 * points.iter().fold(Vec2::splat(1e-3), |most, own| most.max(own.abs())));
            let shape = polygon(
                &points.iter().map(|own| own * stretch).collect::<Vec<_>>(),
                physique.collider == Some(ColliderKind::Hull),
            );
            if let Some(shape) = shape {
                return (shape, DVec2::ZERO);
            }
        }
        let kind = physique.collider.unwrap_or(match identity.form {
            Some(Form::Shape(Shape::Sphere)) => ColliderKind::Sphere,
            Some(Form::Shape(Shape::Capsule)) => ColliderKind::Capsule,
            _ => ColliderKind::Box,
        });
        (primitive(kind, (size_m * scale).as_dvec2()), (offset * scale).as_dvec2())
    }

    pub(crate) fn add_flat_body(&mut self, id: EntityId, [linear, angular]: [DVec3; 2]) {
        let velocities = [self.platform_velocity(id).map_or(linear, |_| DVec3::ZERO), angular];
        let (identity, pose) =
            (Arc::clone(&*self.identity(id).expect("the entity exists")), self.pose(id).expect("it exists"));
        let (physique, is_walker) = (identity.physique, self.as_walker(id).is_some());
        let has_shape = is_walker
            || identity.form.is_some()
            || physique.sensor
            || physique.collider.is_some()
            || physique.flat != Default::default();
        let builder = match physique.body {
            BodyKind::Static if !has_shape || !(physique.solid || physique.sensor) => return,
            BodyKind::Static => RigidBodyBuilder::fixed(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_position_based(),
            BodyKind::Dynamic => RigidBodyBuilder::dynamic()
                .linvel(to_rapier(linear.xy()))
                .angvel(angular.z)
                .gravity_scale(physique.gravity)
                .linear_damping(physique.drag)
                .angular_damping(physique.drag.max(0.3))
                .locked_axes(if physique.upright { LockedAxes::ROTATION_LOCKED } else { LockedAxes::empty() })
                .additional_mass(if has_shape { 0.0 } else { physique.mass_kg.unwrap_or(1.0) }),
        };
        let placed = self.body_pose(id, pose);
        let physics = self.own_physics(id);
        physics.bodies.insert(id, physics.rapier.insert_body(builder.pose(placed)));
        physics
            .driven
            .extend((physique.body == BodyKind::Kinematic && !is_walker).then_some((id, velocities)));
        if has_shape {
            self.fit_flat_collider(id);
        }
    }

    /// For its present form, scale and family.
    pub(crate) fn fit_flat_collider(&mut self, id: EntityId) {
        let (identity, pose, family) = (
            Arc::clone(&*self.identity(id).expect("the entity exists")),
            self.pose(id).expect("it exists"),
            self.forebear(id),
        );
        let ((shape, offset), physique, is_walker) =
            (self.flat_shape(id, &identity, pose), identity.physique, self.as_walker(id).is_some());
        let physics = self.own_physics(id);
        let Some(&body) = physics.bodies.get(&id) else { return };
        physics.rapier.bodies[body]
            .colliders()
            .to_vec()
            .into_iter()
            .for_each(|old| _ = physics.rapier.remove_collider(old));
        // Tiles are there only near what could land on them, so a sensor that cannot would notice them by fits.
        let passes = physique.passes
            | if physique.sensor && physique.body != BodyKind::Dynamic && !is_walker {
                TERRAIN_LAYER
            } else {
                0
            };
        let family_hooks = if id == family {
            ActiveHooks::empty()
        } else {
            ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::FILTER_INTERSECTION_PAIR
        };
        let collider = ColliderBuilder::new(shape)
            .translation(to_rapier(offset))
            .friction(physique.friction)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution(physique.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .sensor(physique.sensor || !physique.solid)
            .active_collision_types(if physique.sensor && !is_walker {
                ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
            } else {
                Default::default()
            })
            .collision_groups(if physique.solid || physique.sensor {
                groups(physique.layer, passes)
            } else {
                groups(0, !0)
            })
            .active_hooks(
                family_hooks
                    | if physique.flat.is_one_way { super::contacts::ONE_WAY } else { ActiveHooks::empty() },
            )
            .user_data(user_data(id, family.0));
        let handle = physics.insert(
            physique.mass_kg.map_or(collider.clone().density(DENSITY), |mass_kg| collider.mass(mass_kg)),
            Some(body),
        );
        // A character finds its own contacts, and this tells the others to ignore Rapier's.
        if is_walker {
            physics.rapier.colliders[handle].set_active_events(Default::default());
        }
        physics.rapier.bodies[body].recompute_mass_properties_from_colliders(&physics.rapier.colliders);
    }

    pub(crate) fn refit_flat_collider(&mut self, id: EntityId) {
        if self.flat_body(id).is_some_and(|body| !body.colliders().is_empty()) {
            self.fit_flat_collider(id);
        }
    }

    /// Follows a change of pose that did not come from physics.
    pub(crate) fn place_flat_body(&mut self, id: EntityId, before: Pose) {
        let pose = self.pose(id).expect("it has just moved");
        let (placed, distance_m) =
            (self.body_pose(id, pose), pose.position.xy().distance(before.position.xy()));
        let is_walker = self.as_walker(id).map(|mut own| own.teleported(distance_m)).is_some();
        let physics = self.own_physics(id);
        let Some(&body) = physics.bodies.get(&id) else { return };
        // The next step sweeps a kinematic body there, so that it carries and pushes what it meets.
        if (!physics.driven.contains_key(&id) || distance_m > MAX_CARRY_M)
            && *physics.rapier.bodies[body].position() != placed
        {
            physics.teleport(body, placed);
        }
        if pose.scale != before.scale && !is_walker {
            self.refit_flat_collider(id);
        }
    }

    pub(crate) fn remove_flat_body(&mut self, id: EntityId) {
        let physics = self.own_physics(id);
        physics.driven.remove(&id);
        physics.bodies.remove(&id).into_iter().for_each(|body| _ = physics.rapier.remove_body(body));
    }

    pub(super) fn flat_body(&self, id: EntityId) -> Option<&RigidBody> {
        self.flat_physics(id).and_then(|physics| Some(&physics.rapier.bodies[*physics.bodies.get(&id)?]))
    }

    fn loose_body(&mut self, id: EntityId) -> Option<&mut RigidBody> {
        let physics = self.own_physics(id);
        Some(&mut physics.rapier.bodies[*physics.bodies.get(&id)?]).filter(|body| body.is_dynamic())
    }

    /// That of a platform that moves by itself.
    fn platform_velocity(&self, id: EntityId) -> Option<DVec3> {
        self.entity(id)
            .ok()?
            .get::<&super::Platform>()
            .filter(|own| own.moves())
            .map(|own| own.velocity.extend(0.0))
    }

    pub(crate) fn flat_velocities(&self, id: EntityId) -> [DVec3; 2] {
        let loose = || {
            self.flat_body(id)
                .filter(|body| body.is_dynamic())
                .map(|body| [from_rapier(body.linvel()).extend(0.0), DVec3::Z * body.angvel()])
        };
        // Shared, since a snapshot asks while it reads them all.
        let walker = self.entity(id).ok().and_then(|own| own.get::<&super::Walker>());
        let walked = walker.map(|own| [own.velocity().extend(0.0), DVec3::ZERO]);
        let driven = || {
            self.flat_physics(id)?
                .driven
                .get(&id)
                .map(|[linear, angular]| [self.platform_velocity(id).unwrap_or(*linear), *angular])
        };
        walked.or_else(driven).or_else(loose).unwrap_or_default()
    }

    pub(crate) fn flat_mass_kg(&self, id: EntityId) -> f64 {
        let walker = self
            .as_walker(id)
            .and_then(|_| Some(self.identity(id).ok()?.physique.mass_kg.unwrap_or(Character::MASS_KG)));
        walker
            .or_else(|| self.flat_body(id).filter(|body| body.is_dynamic()).map(RigidBody::mass))
            .unwrap_or(0.0)
    }

    /// `part` 0 is the linear one, and 1 the angular.
    pub(crate) fn set_flat_velocity(&mut self, id: EntityId, part: usize, velocity: DVec3) -> Result<()> {
        let velocity =
            (velocity * [DVec3::new(1.0, 1.0, 0.0), DVec3::Z][part] + 0.0).clamp_length_max(MAX_SPEED);
        if let Some(mut walker) = self.entity(id)?.get::<&mut Walker>() {
            (part == 0).then(|| walker.launch(velocity.xy()));
            let error = || Error::new("a character does not spin").remedy("set its `rotation`");
            return (part == 0 || velocity == DVec3::ZERO).then_some(()).ok_or_else(error);
        }
        if let Some(own) = self.own_physics(id).driven.get_mut(&id) {
            own[part] = velocity;
            return Ok(());
        }
        match (self.loose_body(id), part) {
            (Some(body), 0) => body.set_linvel(to_rapier(velocity.xy()), true),
            (Some(body), _) => body.set_angvel(velocity.z, true),
            (None, _) => (velocity == DVec3::ZERO).then_some(()).ok_or_else(static_velocity)?,
        }
        Ok(())
    }

    /// For an entity that has mass.
    pub(crate) fn apply_flat_impulse(&mut self, id: EntityId, impulse: DVec2, at: Option<DVec2>, twist: f64) {
        let mass_kg = self.flat_mass_kg(id);
        if let Some(mut walker) = self.as_walker(id) {
            return walker.knock((impulse / mass_kg).clamp_length_max(MAX_SPEED));
        }
        if let Some(body) = self.loose_body(id) {
            body.apply_impulse_at_point(
                to_rapier(impulse),
                at.map_or(body.center_of_mass(), to_rapier),
                true,
            );
            body.apply_torque_impulse(twist, true);
            body.set_linvel(body.linvel().clamp_length_max(MAX_SPEED), true);
            body.set_angvel(body.angvel().clamp(-MAX_SPEED, MAX_SPEED), true);
        }
    }
}
