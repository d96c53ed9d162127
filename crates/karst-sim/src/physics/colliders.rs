//! The shape that an entity collides with.

use glam::Vec3;
use karst_assets::Shape;
use karst_core::Bounds;
use karst_core::frame::ModelId;
use karst_core::model::Model;
use rapier3d_f64::prelude::{ColliderBuilder, Pose, SharedShape, TriMeshFlags, Vector};
use rustc_hash::FxHashMap;

use super::to_rapier;
use crate::entity::{Appearance, Identity};
use crate::models::Models;
use crate::{BodyKind, ColliderKind, Form};

/// Rapier needs every shape to have some volume.
const THINNEST_M: f32 = 0.002;

/// The last shape made from each model, as a hull or not, since copies mostly share their scale.
#[derive(Default, Clone)]
pub(super) struct ModelShapes(FxHashMap<(ModelId, bool), (Vec3, SharedShape)>);

impl ModelShapes {
    pub fn collider(
        &mut self,
        identity: &Identity,
        look: Option<&Appearance>,
        scale: Vec3,
        models: &Models,
    ) -> ColliderBuilder {
        let scale = scale * look.map_or(identity.size_m.unwrap_or(Vec3::ONE), |look| look.fit);
        let bounds =
            look.map_or(Bounds::of([Vec3::splat(-0.5), Vec3::splat(0.5)]), |look| models.bounds(look.model));
        let size_m = (bounds.size() * scale.abs()).max(Vec3::splat(THINNEST_M));
        let is_dynamic = identity.physique.body == BodyKind::Dynamic;
        let kind = identity.physique.collider.unwrap_or(match identity.form {
            None | Some(Form::Shape(Shape::Box)) => ColliderKind::Box,
            Some(Form::Shape(Shape::Sphere)) if size_m.max_element() <= size_m.min_element() * 1.001 => {
                ColliderKind::Sphere
            }
            Some(Form::Shape(Shape::Capsule)) => ColliderKind::Capsule,
            Some(Form::Model(_) | Form::Node(..)) if !is_dynamic && !identity.physique.sensor => {
                ColliderKind::Mesh
            }
            _ => ColliderKind::Hull,
        });
        let (Some(look), ColliderKind::Hull | ColliderKind::Mesh) = (look, kind) else {
            return ColliderBuilder::new(primitive(kind, size_m))
                .translation(to_rapier((bounds.centre() * scale).as_dvec3()));
        };
        // Triangles have no inside, so they cannot be what moves.
        let key = (look.model, kind == ColliderKind::Hull || is_dynamic);
        if self.0.get(&key).is_none_or(|(made_for, _)| *made_for != scale) {
            self.0.insert(key, (scale, model_shape(models.get(look.model), scale, key.1)));
        }
        ColliderBuilder::new(self.0[&key].1.clone())
    }
}

/// `None` if there are no triangles.
pub(super) fn level_shape(
    (points, triangles): (Vec<Vec3>, Vec<[u32; 3]>),
    scale: Vec3,
) -> Option<SharedShape> {
    SharedShape::trimesh_with_flags(
        points.into_iter().map(|point| to_rapier((point * scale).as_dvec3())).collect(),
        triangles,
        TriMeshFlags::empty(),
    )
    .ok()
}

/// A box, unless it is a sphere or an upright capsule.
pub(super) fn primitive(kind: ColliderKind, size_m: Vec3) -> SharedShape {
    let half_m = size_m.as_dvec3() / 2.0;
    match kind {
        ColliderKind::Sphere => SharedShape::ball(half_m.max_element()),
        ColliderKind::Capsule => {
            SharedShape::capsule_y(half_m.y - half_m.min_element(), half_m.min_element())
        }
        _ => SharedShape::cuboid(half_m.x, half_m.y, half_m.z),
    }
}

pub(super) fn model_shape(model: &Model, scale: Vec3, as_hull: bool) -> SharedShape {
    let mut points: Vec<Vec3> = Vec::new();
    let mut triangles = Vec::new();
    for part in &model.parts {
        let (mesh, first) = (&model.meshes[part.mesh], points.len() as u32);
        points.extend(mesh.positions().map(|point| part.model_from_mesh.transform_point3(point) * scale));
        triangles
            .extend(mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| first + index)));
    }
    let bounds = Bounds::of(points.iter().copied().chain(points.is_empty().then_some(Vec3::ZERO)));
    let points: Vec<Vector> = points.iter().map(|point| to_rapier(point.as_dvec3())).collect();
    let shape = if as_hull {
        (bounds.size().min_element() > THINNEST_M).then(|| hull(points)).flatten()
    } else {
        SharedShape::trimesh_with_flags(points, triangles, TriMeshFlags::empty()).ok()
    };
    // A model that is flat or empty has no hull, so its box stands in.
    shape.unwrap_or_else(|| {
        let half_m = bounds.size().max(Vec3::splat(THINNEST_M)).as_dvec3() / 2.0;
        let centre = Pose::from_translation(to_rapier(bounds.centre().as_dvec3()));
        SharedShape::compound(vec![(centre, SharedShape::cuboid(half_m.x, half_m.y, half_m.z))])
    })
}

/// Rapier rests a face on its first four corners, which on a barrel's end are all at one side. So
/// four that are spread round each such face are raised a hair, to make a face of their own.
fn hull(mut points: Vec<Vector>) -> Option<SharedShape> {
    let plain = SharedShape::convex_hull(&points)?;
    let (hull, count) = (plain.as_convex_polyhedron()?, points.len());
    for face in hull.faces().iter().filter(|face| face.num_vertices_or_edges > 4) {
        let corner = |quarter: u32| {
            let place = face.first_vertex_or_edge + quarter * face.num_vertices_or_edges / 4;
            hull.points()[hull.vertices_adj_to_face()[place as usize] as usize]
        };
        points.extend(
            (0..4).map(|quarter| corner(quarter) + face.normal * 0.001 * corner(0).distance(corner(2))),
        );
    }
    (points.len() > count).then(|| SharedShape::convex_hull(&points)).flatten().or(Some(plain))
}
