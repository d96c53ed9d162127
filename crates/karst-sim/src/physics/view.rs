//! Shows physics as it is: each shape as lines, and marks for contacts and joints.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};
use karst_core::frame::{Change, ModelId, ObjectId, ObjectStyle, Placement};
use karst_core::material::Material;
use karst_core::model::{Mesh, Model, Part, Vertex};
use karst_core::ui::Mark;
use rapier3d_f64::prelude::{Ball, Collider, ColliderHandle, Cuboid, Shape, SharedShape, TypedShape, Vector};
use rustc_hash::FxHashMap;

use super::{GROUND, Physics, entity_of, from_rapier, own_pose};
use crate::{SpaceId, World};

/// Far above any that a game's own models get.
const FIRST_MODEL: u64 = 1 << 48;
const VIEW_DISTANCE_M: f32 = 300.0;
const MARKED_M: f64 = 30.0;

/// A shape goes to the renderer once, as a model, and each collider is an object like any other.
#[derive(Default)]
pub(crate) struct PhysicsView {
    /// By the hash of the shape's bytes, so that a restored world uses the same ones.
    models: FxHashMap<u64, ModelId>,
    shown: FxHashMap<ColliderHandle, (SharedShape, Placement)>,
}

impl PhysicsView {
    pub fn show(&mut self, physics: Option<&Physics>, changes: &mut Vec<Change>) {
        let id = |handle: ColliderHandle| {
            ObjectId::Collider(
                u64::from(handle.into_raw_parts().1) << 32 | u64::from(handle.into_raw_parts().0),
            )
        };
        let is_current = |handle: ColliderHandle, shape: &SharedShape| {
            physics
                .and_then(|physics| physics.rapier.colliders.get(handle))
                .is_some_and(|now| Arc::ptr_eq(&now.shared_shape().0, &shape.0))
        };
        changes.extend(
            self.shown
                .extract_if(|handle, (shape, _)| !is_current(*handle, shape))
                .map(|(handle, _)| Change::RemoveObject(id(handle))),
        );
        let Some(physics) = physics else { return };
        for (handle, collider) in physics
            .rapier
            .colliders
            .iter()
            .filter(|(_, collider)| !collider.collision_groups().memberships.is_empty())
        {
            let (position, rotation) = own_pose(collider.position());
            let scale = match collider.shape().as_typed_shape() {
                TypedShape::Ball(ball) => Vec3::splat(ball.radius as f32),
                TypedShape::Cuboid(cuboid) => from_rapier(cuboid.half_extents).as_vec3(),
                _ => Vec3::ONE,
            };
            let placement =
                Placement { position, rotation: rotation.as_quat(), scale, tint: tint(physics, collider) };
            match self.shown.insert(handle, (collider.shared_shape().clone(), placement)) {
                Some((_, before)) => {
                    changes.extend((before != placement).then_some(Change::MoveObject(id(handle), placement)))
                }
                None => {
                    let style = ObjectStyle {
                        casts_shadow: false,
                        takes_decals: false,
                        view_distance_m: VIEW_DISTANCE_M,
                        ..Default::default()
                    };
                    let model = self.model(collider.shared_shape(), changes);
                    changes.push(Change::AddObject {
                        id: id(handle),
                        model,
                        style,
                        placements: vec![placement],
                    });
                }
            }
        }
    }

    fn model(&mut self, shape: &SharedShape, changes: &mut Vec<Change>) -> ModelId {
        let key = match shape.as_typed_shape() {
            TypedShape::Ball(_) => 0,
            TypedShape::Cuboid(_) => 1,
            _ => xxhash_rust::xxh3::xxh3_64(&postcard::to_allocvec(shape).unwrap_or_default()),
        };
        let next = ModelId(FIRST_MODEL + self.models.len() as u64);
        *self.models.entry(key).or_insert_with(|| {
            let (points, lines) = outline(&**shape);
            let vertices = points
                .into_iter()
                .map(|point| Vertex { position: from_rapier(point).as_vec3().into(), ..Vertex::default() })
                .collect();
            let model = Model {
                meshes: vec![Mesh { vertices, indices: lines.concat(), ..Mesh::default() }],
                materials: vec![Material { unlit: true, wire: true, ..Material::default() }],
                parts: vec![Part { mesh: 0, material: 0, model_from_mesh: Affine3A::IDENTITY }],
                ..Model::default()
            };
            changes.push(Change::AddModel(next, Arc::new(model)));
            next
        })
    }
}

fn tint(physics: &Physics, collider: &Collider) -> Vec3 {
    match collider.parent().map(|body| &physics.rapier.bodies[body]) {
        _ if collider.is_sensor() => Vec3::new(1.0, 0.1, 1.0),
        None => Vec3::splat(0.05),
        Some(body) if body.is_fixed() => Vec3::new(0.05, 0.9, 0.1),
        Some(body) if body.is_kinematic() => Vec3::new(0.05, 0.7, 1.0),
        Some(body) if body.is_sleeping() => Vec3::new(0.1, 0.1, 0.9),
        Some(_) => Vec3::new(1.0, 0.4, 0.0),
    }
}

/// Balls and boxes come at a size of one.
fn outline(shape: &dyn Shape) -> (Vec<Vector>, Vec<[u32; 2]>) {
    let (points, triangles) = match shape.as_typed_shape() {
        TypedShape::Ball(_) => return Ball::new(1.0).to_outline(32),
        TypedShape::Cuboid(_) => return Cuboid::new(Vector::ONE).to_outline(),
        TypedShape::Capsule(capsule) => return capsule.to_outline(16),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        TypedShape::TriMesh(mesh) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
        TypedShape::HeightField(field) => field.to_trimesh(),
        _ => shape.compute_local_aabb().to_trimesh(),
    };
    (points, triangles.into_iter().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect())
}

impl World {
    /// The contacts, joints and names near a place.
    pub fn physics_marks(&self, space: SpaceId, eye: DVec3, marks: &mut Vec<Mark>) {
        self.nav.borrow().mark(space, eye, marks);
        if self.is_flat(space) {
            return self.flat_marks(space, eye, marks);
        }
        let (rapier, is_near) =
            (&self.space(space).physics.rapier, |point: DVec3| point.distance(eye) < MARKED_M);
        for manifold in rapier.narrow_phase.contact_pairs().flat_map(|pair| pair.solver_manifolds()) {
            for contact in &manifold.data.solver_contacts {
                let from = from_rapier(manifold.data.solver_contact_world_points(contact, &rapier.bodies).0);
                let to = from + from_rapier(manifold.data.normal) * 0.25;
                marks.extend(is_near(from).then_some(Mark::Line { from, to, color: Vec3::X }));
            }
        }
        for (_, joint) in rapier.impulse_joints.iter() {
            let [first, second] = [joint.body1(), joint.body2()].map(|body| rapier.bodies[body].position());
            let path = [
                first.translation,
                first * joint.data.local_anchor1(),
                second * joint.data.local_anchor2(),
                second.translation,
            ]
            .map(from_rapier);
            let legs = path.windows(2).filter(|leg| is_near(leg[0]));
            marks.extend(legs.map(|leg| Mark::Line {
                from: leg[0],
                to: leg[1],
                color: Vec3::new(1.0, 1.0, 0.0),
            }));
        }
        let mut named: Vec<_> = rapier
            .colliders
            .iter()
            .filter(|(_, collider)| is_near(from_rapier(collider.translation())))
            .map(|(_, collider)| entity_of(collider))
            .collect();
        named.sort_unstable();
        named.dedup();
        for id in named.into_iter().filter(|id| *id != GROUND) {
            let name = self.identity(id).ok().and_then(|identity| identity.name.clone());
            marks.extend(name.zip(self.pose(id).ok()).map(|(text, pose)| Mark::Text {
                at: pose.position,
                text,
                color: Vec3::ONE,
            }));
        }
    }
}
