//! Lets bodies slide over the edges between triangles.
//!
//! Rapier meets each triangle alone, so a body that sinks a hair into one strikes the rim of the next. A level is a
//! soup, whose neighbours need not share vertices and whose tiles have sides, so its triangles are asked where they
//! are rather than what they are joined to: a contact is false if it pushes the body back along a surface that it lies in.

use rapier3d_f64::parry::bounding_volume::Aabb;
use rapier3d_f64::prelude::{ContactModificationContext, SolverContact, TriMesh, Triangle, Vector};

/// What is this near a surface is in it, and what rises no more than that above it is no obstacle.
const FLUSH_M: f64 = 0.006;
const CRACK_M: f64 = 0.001;
const PROBE_M: f64 = 0.02;
/// The cosine within which a contact is a face's own.
const SQUARE: f64 = 0.999_999_999;
const ALIKE: f64 = 0.99;

pub(super) fn drop_false_contacts(context: &mut ContactModificationContext) {
    let colliders = [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
    let Some((side, mesh)) = (0..2).find_map(|side| Some((side, colliders[side].shape().as_trimesh()?)))
    else {
        return;
    };
    let Some(manifold) = context.rigid_mut() else { return };
    let (pose, other) = (colliders[side].position(), colliders[1 - side]);
    let outward = pose.rotation.inverse() * *manifold.normal * if side == 0 { 1.0 } else { -1.0 };
    let centre = pose.inverse_transform_point(other.position() * other.shape().compute_local_aabb().center());
    let slid_along = |contact: &SolverContact| {
        let anchors = [contact.anchor1, contact.anchor2].map(|anchor| pose.inverse_transform_point(anchor));
        surface_under(mesh, [anchors[side], anchors[1 - side]], outward, centre)
    };
    // Rapier joins contacts whose normals are alike, true ones among them, so those are straightened instead.
    let alike = manifold.solver_contacts.iter().filter_map(slid_along).find(|up| up.dot(outward) > ALIKE);
    let Some(up) = alike else {
        return manifold.solver_contacts.retain(|contact| slid_along(contact).is_none());
    };
    let normal = pose.rotation * up * if side == 0 { 1.0 } else { -1.0 };
    for contact in manifold.solver_contacts.iter_mut() {
        contact.dist += (contact.anchor2 - contact.anchor1).dot(normal - *manifold.normal);
    }
    *manifold.normal = normal;
}

/// The normal of the surface that makes a contact false. The mesh's point may be under that, on a buried edge.
fn surface_under(
    mesh: &TriMesh,
    [point, on_body]: [Vector; 2],
    outward: Vector,
    centre: Vector,
) -> Option<Vector> {
    let around =
        Aabb::from_half_extents(point, Vector::splat(point.distance(on_body).max(PROBE_M) + FLUSH_M));
    let through = |triangle: Triangle| {
        let normal = triangle.normal()?;
        let normal = normal * normal.dot(centre - triangle.a).signum();
        let [mesh_m, body_m] = [point, on_body].map(|own| normal.dot(own - triangle.a));
        (mesh_m <= FLUSH_M && mesh_m.max(body_m) >= -FLUSH_M).then_some((triangle, normal))
    };
    let near: Vec<(Triangle, Vector)> =
        mesh.bvh().intersect_aabb(&around).filter_map(|index| through(mesh.triangle(index))).collect();
    near.iter().filter(|(_, normal)| normal.dot(outward).abs() < SQUARE).find_map(|(floor, up)| {
        let back = (outward - up * up.dot(outward)).normalize();
        let is_obstacle = |(other, normal): &(Triangle, Vector)| {
            normal.dot(back) > 0.3 * back.dot(outward)
                && other.vertices().iter().any(|corner| up.dot(corner - floor.a) > FLUSH_M)
        };
        (covers(floor, point + back * PROBE_M) && !near.iter().any(is_obstacle)).then_some(*up)
    })
}

fn covers(triangle: &Triangle, point: Vector) -> bool {
    let Triangle { a, b, c } = *triangle;
    let normal = (b - a).cross(c - a);
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
        (to - from).cross(point - from).dot(normal) >= -CRACK_M * from.distance(to) * normal.length()
    })
}
