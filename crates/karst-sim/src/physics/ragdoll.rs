//! Ragdolls, made from a model's own skin: a body for each bone that moves enough of it.

use glam::{Affine3A, DQuat, DVec3, Vec3};
use karst_core::model::Model;
use karst_core::rig::{Posed, Rig};
use karst_core::{Bounds, Error, Result, TICK_SECONDS};
use karst_mem::Scratch;
use rapier3d_f64::prelude::{
    ActiveHooks, ColliderBuilder, GenericJoint, JointAxesMask, JointAxis, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::bodies::dressed;
use super::{Character, from_rapier, insert, own_pose, rapier_pose, teleport, to_rapier, user_data};
use crate::entity::Appearance;
use crate::family::within_world;
use crate::{EntityId, Pose, World};

const MAX_LIMBS: usize = 24;
/// A bone whose flesh is smaller than this share of the whole moves with its parent.
const LEAST_SHARE: f32 = 0.09;
/// From the pose that it fell in.
const SWING_RAD: f64 = 0.8;

/// Its own space is the model's at the moment that it fell, in metres, with each limb's origin at its bone.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ragdoll {
    limbs: Vec<Limb>,
    /// For each node: the limb that carries it, and where it was then.
    nodes: Vec<(usize, Affine3A)>,
    weights: Vec<f32>,
    mass_kg: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Limb {
    /// An earlier one, except for the first.
    parent: usize,
    origin: Vec3,
    /// From its origin.
    corners: Vec<Vec3>,
    /// In the world, before the last tick and after it.
    poses: [(DVec3, DQuat); 2],
    velocities: [DVec3; 2],
    /// In a mirror: where the server last had it.
    #[serde(skip)]
    aim: (DVec3, DQuat),
}

#[derive(Clone)]
pub(super) struct Limbs(pub Vec<RigidBodyHandle>);

impl Ragdoll {
    pub fn fits(&self, rig: &Rig) -> bool {
        (self.nodes.len(), self.weights.len()) == (rig.nodes.len(), rig.rest_weights.len())
            && self.nodes.iter().all(|(limb, _)| *limb < self.limbs.len())
            && self.limbs.iter().enumerate().all(|(index, limb)| limb.parent <= index)
    }

    /// What others can see of it, in numbers whose low bytes are 0.
    pub fn outward(&self) -> Self {
        let mut own = self.clone();
        for limb in &mut own.limbs {
            let (position, rotation) = limb.poses[1];
            let rounded = (
                (position * 512.0).round() / 512.0,
                DQuat::from_vec4((glam::DVec4::from(rotation) * 512.0).round() / 512.0),
            );
            (limb.poses, limb.velocities) = ([Default::default(), rounded], Default::default());
        }
        own
    }

    /// For one from `outward`: it glides there from where the old one is.
    pub fn heading_from(mut self, old: Option<Self>) -> Self {
        for (index, limb) in self.limbs.iter_mut().enumerate() {
            limb.aim = (
                limb.poses[1].0,
                DQuat::from_vec4(glam::DVec4::from(limb.poses[1].1).normalize_or(glam::DVec4::W)),
            );
            limb.poses =
                old.as_ref().and_then(|own| own.limbs.get(index)).map_or([limb.aim; 2], |own| own.poses);
        }
        self
    }

    pub fn glide(&mut self, step_s: f64) {
        const PER_S: f64 = 18.0;
        for Limb { poses, aim, .. } in &mut self.limbs {
            let ((position, rotation), share) = (poses[1], PER_S * step_s);
            let is_there = position.distance(aim.0) < 1e-3 && rotation.angle_between(aim.1) < 1e-3;
            *poses = [
                poses[1],
                if is_there { poses[1] } else { (position.lerp(aim.0, share), rotation.slerp(aim.1, share)) },
            ];
        }
    }

    pub fn is_moving(&self) -> bool {
        self.limbs.iter().any(|limb| limb.poses[0] != limb.poses[1])
    }

    pub fn posed(&self, entity: Pose, fit: Vec3, progress: f64) -> Posed {
        let (unturn, unscale) =
            (entity.rotation.inverse(), Affine3A::from_scale((entity.scale * fit).recip()));
        let model_from_limb = |limb: &Limb| {
            let [(from, turn_from), (to, turn_to)] = limb.poses;
            let (offset, turn) = (
                unturn * (from.lerp(to, progress) - entity.position),
                unturn * turn_from.slerp(turn_to, progress),
            );
            unscale
                * Affine3A::from_rotation_translation(turn.as_quat(), offset.as_vec3())
                * Affine3A::from_translation(-limb.origin)
        };
        let limbs: Scratch<Affine3A> = self.limbs.iter().map(model_from_limb).collect();
        Posed {
            model_from_node: self.nodes.iter().map(|(limb, own)| limbs[*limb] * *own).collect(),
            weights: self.weights.iter().copied().collect(),
        }
    }
}

/// For each node, the points that it moves most, as they are in `nodes`.
fn flesh(model: &Model, rig: &Rig, nodes: &[Affine3A]) -> Vec<Vec<Vec3>> {
    let mut flesh = vec![Vec::new(); nodes.len()];
    for (part, binding) in model.parts.iter().zip(&rig.bindings) {
        let mesh = &model.meshes[part.mesh];
        let Some((skin, deform)) = binding.skin.map(|skin| &rig.skins[skin]).zip(mesh.deform.as_ref()) else {
            let placed = nodes[binding.node] * binding.node_from_mesh;
            flesh[binding.node].extend(mesh.positions().map(|point| placed.transform_point3(point)));
            continue;
        };
        for ((point, ..), (joints, weights)) in deform.unposed.iter().zip(&deform.influences) {
            let (node, joint_from_mesh) =
                skin.joints[usize::from(joints[glam::Vec4::from(*weights).max_position()])];
            flesh[node].push((nodes[node] * joint_from_mesh).transform_point3(*point));
        }
    }
    flesh
}

/// The nodes that become limbs: the largest of the skins' joints, or of all nodes if there is no skin.
fn bones(rig: &Rig, flesh: &[Vec<Vec3>]) -> Vec<usize> {
    let size_m =
        |points: &mut dyn Iterator<Item = &Vec3>| Bounds::of(points.copied()).size().max(Vec3::ZERO).length();
    let least_m = LEAST_SHARE * size_m(&mut flesh.iter().flatten());
    let is_bone = |node: &usize| {
        rig.skins.is_empty() || rig.skins.iter().flat_map(|skin| &skin.joints).any(|(joint, _)| joint == node)
    };
    let mut bones: Vec<(f32, usize)> = (0..flesh.len())
        .map(|node| (size_m(&mut flesh[node].iter()), node))
        .filter(|(size_m, node)| *size_m > least_m && is_bone(node))
        .collect();
    bones.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut bones: Vec<usize> = bones.into_iter().take(MAX_LIMBS).map(|(_, node)| node).collect();
    bones.sort_unstable();
    bones
}

/// The farthest of `points` in each of 26 directions, each given a little thickness.
fn corners(points: &[Vec3], origin: Vec3) -> Vec<Vec3> {
    let thickness_m = 0.03 * Bounds::of(points.iter().copied()).size().length();
    let directions = (0..27)
        .filter(|index| *index != 13)
        .map(|index| glam::ivec3(index % 3, index / 3 % 3, index / 9).as_vec3() - 1.0);
    let farthest = |way: Vec3| {
        points
            .iter()
            .max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
            .map(|point| *point - origin + way.normalize() * thickness_m)
    };
    directions.filter_map(farthest).collect()
}

impl World {
    pub fn is_ragdoll(&self, id: EntityId) -> Result<bool> {
        Ok(self.entity(id)?.has::<Ragdoll>())
    }

    /// On, it falls from the pose that it has, at the speed that each bone has. Off, it stands where it lay.
    pub fn set_ragdoll(&mut self, id: EntityId, is_on: bool) -> Result<()> {
        if self.is_ragdoll(id)? == is_on {
            return Ok(());
        }
        if is_on {
            let ragdoll = self.fallen(id)?;
            self.attach(id, None)?;
            self.add(id, ragdoll);
        } else {
            self.take::<Ragdoll>(id);
            self.character(id).into_iter().for_each(|mut character| character.launch(DVec3::Y * 1e-3));
            self.unshown.remove(karst_core::frame::ObjectId::Entity(id.0));
            self.show_again(id);
        }
        self.unshown.poses.insert(id);
        self.rebuild_body(id, Default::default());
        Ok(())
    }

    fn fallen(&self, id: EntityId) -> Result<Ragdoll> {
        let (rig, pose, [velocity, _]) = (self.rig(id)?, self.pose(id)?, self.velocities(id)?);
        let look = self.part::<Appearance>(id)?;
        let [before, now] = [0.0, 1.0]
            .map(|progress| self.posed(id, progress).unwrap_or_else(|| rig.resolve(rig.rest_pose())));
        let scale = Affine3A::from_scale(pose.scale * look.fit);
        let nodes: Vec<Affine3A> = now.model_from_node.iter().map(|node| scale * *node).collect();
        let flesh = flesh(self.models.get(look.model), &rig, &nodes);
        let bones = bones(&rig, &flesh);
        if bones.is_empty() || !nodes.iter().all(|node| node.is_finite()) {
            return Err(
                Error::new("its bones move nothing that could fall").remedy("export the model with its skin")
            );
        }
        let limb_of = |node: Option<usize>| {
            std::iter::successors(node, |node| rig.nodes[*node].parent)
                .find_map(|node| bones.binary_search(&node).ok())
                .unwrap_or(0)
        };
        let limb = |node: &usize| {
            let origin = Vec3::from(nodes[*node].translation);
            let moved = origin - scale.transform_point3(before.model_from_node[*node].translation.into());
            let position = pose.position + pose.rotation * origin.as_dvec3();
            Limb {
                aim: Default::default(),
                parent: limb_of(rig.nodes[*node].parent),
                origin,
                corners: corners(&flesh[*node], origin),
                poses: [(position, pose.rotation); 2],
                velocities: [
                    velocity + (pose.rotation * moved.as_dvec3() / TICK_SECONDS).clamp_length_max(20.0),
                    DVec3::ZERO,
                ],
            }
        };
        Ok(Ragdoll {
            limbs: bones.iter().map(limb).collect(),
            nodes: nodes.iter().enumerate().map(|(node, own)| (limb_of(Some(node)), *own)).collect(),
            weights: now.weights.to_vec(),
            mass_kg: self.identity(id)?.physique.mass_kg.unwrap_or(Character::MASS_KG),
        })
    }

    pub(super) fn add_limbs(&mut self, id: EntityId) {
        let (ragdoll, physique) = (
            self.copy_of::<Ragdoll>(id).expect("it has fallen"),
            self.identity(id).expect("it exists").physique,
        );
        let (physique, rapier) =
            (crate::Physique { solid: true, sensor: false, ..physique }, self.rapier_mut(id));
        let hull = |limb: &Limb| {
            let corners: Vec<_> = limb.corners.iter().map(|corner| to_rapier(corner.as_dvec3())).collect();
            ColliderBuilder::convex_hull(&corners).unwrap_or_else(|| ColliderBuilder::ball(0.05))
        };
        let hulls: Vec<ColliderBuilder> = ragdoll.limbs.iter().map(hull).collect();
        // By the root of volume, since a chain of very unlike masses stretches.
        let shares: Vec<f64> =
            hulls.iter().map(|hull| hull.shape.mass_properties(1.0).mass().sqrt()).collect();
        let mut bodies: Vec<RigidBodyHandle> = Vec::new();
        for ((limb, hull), share) in ragdoll.limbs.iter().zip(hulls).zip(&shares) {
            let [linear, angular] = limb.velocities.map(to_rapier);
            let body = RigidBodyBuilder::dynamic()
                .pose(rapier_pose(limb.poses[1].0, limb.poses[1].1))
                .linvel(linear)
                .angvel(angular);
            let body = body
                .angular_damping(2.0)
                .gravity_scale(physique.gravity)
                .user_data(user_data(id, bodies.len() as u64 + 1));
            let body = rapier.insert_body(body);
            let collider = dressed(hull, &physique, id, id).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
            insert(rapier, collider.mass(ragdoll.mass_kg * share / shares.iter().sum::<f64>()), Some(body));
            rapier.bodies[body].recompute_mass_properties_from_colliders(&rapier.colliders);
            if let Some(parent) = bodies.get(limb.parent) {
                let mut joint = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
                joint.set_local_anchor1(to_rapier(
                    (limb.origin - ragdoll.limbs[limb.parent].origin).as_dvec3(),
                ));
                for axis in [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ] {
                    // A weak brake, as of slack muscles, lets it come to rest.
                    joint.set_limits(axis, [-SWING_RAD, SWING_RAD]).set_motor_velocity(axis, 0.0, 3.0);
                }
                rapier.insert_impulse_joint(*parent, body, joint);
            }
            bodies.push(body);
        }
        self.add(id, Limbs(bodies));
    }

    /// For a ragdoll that a script has moved.
    pub(super) fn shift_limbs(&mut self, id: EntityId, by: DVec3) {
        let Some(Limbs(bodies)) = self.copy_of(id) else { return };
        let rapier = self.rapier_mut(id);
        for body in bodies {
            let (position, rotation) = own_pose(rapier.bodies[body].position());
            teleport(rapier, body, rapier_pose(position + by, rotation));
        }
        let ragdoll = self.entities.query_one_mut::<&mut Ragdoll>(self.handles[&id]).expect("it has limbs");
        ragdoll.limbs.iter_mut().flat_map(|limb| &mut limb.poses).for_each(|(position, _)| *position += by);
        self.unshown.poses.insert(id);
    }

    /// The entity goes under its first limb, as low as its lowest.
    pub(super) fn follow_limbs(&mut self) {
        for id in self.ids_with::<Limbs>() {
            let (space, mut pose) = (
                self.identity(id).expect("it was just listed").space,
                self.pose(id).expect("it was just listed"),
            );
            let (ragdoll, Limbs(bodies)) = self
                .entities
                .query_one_mut::<(&mut Ragdoll, &Limbs)>(self.handles[&id])
                .expect("it has fallen");
            let (rapier, mut lowest_m) = (&self.spaces[space.0 as usize].physics.rapier, f64::INFINITY);
            for (limb, body) in ragdoll.limbs.iter_mut().zip(bodies.iter().map(|body| &rapier.bodies[*body]))
            {
                limb.poses = [limb.poses[1], own_pose(body.position())];
                limb.velocities = [body.linvel(), body.angvel()].map(from_rapier);
                lowest_m = lowest_m.min(rapier.colliders[body.colliders()[0]].compute_aabb().mins.y);
            }
            pose.position = Some(within_world(ragdoll.limbs[0].poses[1].0.with_y(lowest_m)))
                .filter(|place| place.is_finite())
                .unwrap_or(pose.position);
            self.unshown.poses.extend(ragdoll.is_moving().then_some(id));
            self.record_move(id, pose);
        }
    }
}
