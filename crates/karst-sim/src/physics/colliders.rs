//! The shape that an entity collides with.

use glam::Vec3;
use karst_assets::Shape;
use karst_core::Bounds;
use karst_core::frame::ModelId;
use karst_core::model::Model;
use rapier3d_f64::prelude::{Pose, SharedShape, TriMeshFlags, Vector};
use rustc_hash::FxHashMap;

use super::to_rapier;
use crate::entity::{Appearance, Identity};
use crate::models::Models;
use crate::{BodyKind, Form};

/// Rapier needs every shape to have some volume.
const THINNEST_M: f32 = 0.002;

/// The last shape made from each model, as a hull or not, since copies mostly share their scale.
#[derive(Default)]
pub(super) struct ModelShapes(FxHashMap<(ModelId, bool), (Vec3, SharedShape)>);

impl ModelShapes {
    pub fn shape(
        &mut self,
        identity: &Identity,
        look: &Appearance,
        scale: Vec3,
        models: &Models,
    ) -> SharedShape {
        let scale = scale * look.fit;
        let size_m = (models.bounds(look.model).size() * scale.abs()).max(Vec3::splat(THINNEST_M));
        let half_m = size_m.as_dvec3() / 2.0;
        let is_even = size_m.max_element() <= size_m.min_element() * 1.001;
        match identity.form {
            Some(Form::Shape(Shape::Box)) => SharedShape::cuboid(half_m.x, half_m.y, half_m.z),
            Some(Form::Shape(Shape::Sphere)) if is_even => SharedShape::ball(half_m.y),
            Some(Form::Shape(Shape::Capsule)) => {
                let radius_m = half_m.min_element();
                SharedShape::capsule_y(half_m.y - radius_m, radius_m)
            }
            _ => {
                let as_hull =
                    identity.body == BodyKind::Dynamic || matches!(identity.form, Some(Form::Shape(_)));
                let key = (look.model, as_hull);
                if self.0.get(&key).is_none_or(|(made_for, _)| *made_for != scale) {
                    self.0.insert(key, (scale, model_shape(models.get(look.model), scale, as_hull)));
                }
                self.0[&key].1.clone()
            }
        }
    }
}

fn model_shape(model: &Model, scale: Vec3, as_hull: bool) -> SharedShape {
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
        (bounds.size().min_element() > THINNEST_M).then(|| SharedShape::convex_hull(&points)).flatten()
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
