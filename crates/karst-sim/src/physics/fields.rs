//! A capsule's sweep against the terrain. Rapier's own runs GJK on every triangle nearby; here a triangle's plane
//! settles nearly all of them.

use karst_mem::Scratch;
use rapier3d_f64::parry::bounding_volume::Aabb;
use rapier3d_f64::parry::query::{self, ShapeCastOptions};
use rapier3d_f64::parry::shape::{HeightField, Triangle};
use rapier3d_f64::prelude::{Capsule, Pose, Vector};

/// One that could be met no sooner than this before the nearest so far is not looked at.
const TIE_M: f64 = 1e-9;

/// How far it goes, the point that it meets, and the normal there.
pub type Meeting = (f64, Vector, Vector);

pub fn swept_box(capsule: &Capsule, at: Vector, way: Vector) -> Aabb {
    let own = capsule.local_aabb();
    Aabb::new(own.mins + at + way.min(Vector::ZERO), own.maxs + at + way.max(Vector::ZERO))
}

fn holds(Triangle { a, b, c }: &Triangle, normal: Vector, point: Vector) -> bool {
    [(a, b), (b, c), (c, a)].iter().all(|(from, to)| (*to - *from).cross(point - *from).dot(normal) >= 0.0)
}

/// All in the field's own space.
pub fn sweep(
    field: &HeightField,
    capsule: &Capsule,
    at: Vector,
    direction: Vector,
    options: ShapeCastOptions,
) -> Option<Meeting> {
    let (most_m, mut nearest, mut doubtful) = (options.max_time_of_impact, None::<Meeting>, Scratch::new());
    field.map_elements_in_local_aabb(&swept_box(capsule, at, direction * most_m), &mut |_, triangle| {
        let normal = triangle.scaled_normal().normalize();
        let ends = [capsule.segment.a, capsule.segment.b].map(|own| own + at);
        let [first_m, second_m] = ends.map(|own| (own - triangle.a).dot(normal));
        let (gap_m, closing) = (first_m.min(second_m) - capsule.radius, -direction.dot(normal));
        if gap_m <= 0.0 {
            return doubtful.push((0.0, *triangle));
        } else if closing * most_m < gap_m {
            return;
        }
        let distance_m = gap_m / closing;
        let point = ends[usize::from(second_m < first_m)] + direction * distance_m - normal * capsule.radius;
        if !holds(triangle, normal, point) {
            doubtful.push((distance_m, *triangle));
        } else if nearest.is_none_or(|own| distance_m < own.0) {
            nearest = Some((distance_m, point, normal));
        }
    });
    for (soonest_m, triangle) in doubtful {
        if nearest.is_none_or(|own| soonest_m + TIE_M < own.0) {
            let found = query::cast_shapes(
                &Pose::IDENTITY,
                Vector::ZERO,
                &triangle,
                &Pose::from_translation(at),
                direction,
                capsule,
                options,
            );
            let found = found.ok().flatten().map(|own| (own.time_of_impact, own.witness1, own.normal1));
            nearest = found.filter(|new| nearest.is_none_or(|old| new.0 < old.0)).or(nearest);
        }
    }
    nearest
}

#[cfg(test)]
mod tests {
    use karst_core::random::Random;
    use rapier3d_f64::parry::utils::Array2;

    use super::*;

    #[test]
    fn it_meets_what_rapier_meets() {
        let (mut random, capsule, mut met) =
            (Random(1), Capsule::new(Vector::Y * 0.3, Vector::Y * 1.5, 0.3), 0);
        let field = HeightField::new(
            Array2::from_fn(9, 9, |x, z| 1.5 * Random::keyed(&[x as u64, z as u64]).fraction()),
            Vector::new(8.0, 1.0, 8.0),
        );
        let options =
            ShapeCastOptions { max_time_of_impact: 2.0, stop_at_penetration: false, ..Default::default() };
        for _ in 0..2_000 {
            let [at, direction] =
                [(); 2].map(|()| Vector::from_array([(); 3].map(|()| random.fraction() - 0.5)));
            let (at, direction) = ((at * 4.0).with_y(1.51), direction.normalize());
            // Rapier's walk over a whole field skips some triangles, so each is asked by itself.
            let theirs = field.triangles().filter_map(|own| {
                query::cast_shapes(
                    &Pose::IDENTITY,
                    Vector::ZERO,
                    &own,
                    &Pose::from_translation(at),
                    direction,
                    &capsule,
                    options,
                )
                .unwrap()
            });
            let [own_m, their_m] = [
                sweep(&field, &capsule, at, direction, options).map(|own| own.0),
                theirs.map(|own| own.time_of_impact).reduce(f64::min),
            ];
            assert!(
                (own_m.unwrap_or(2.0) - their_m.unwrap_or(2.0)).abs() < 1e-3,
                "{own_m:?}, not {their_m:?}"
            );
            met += usize::from(own_m.is_some());
        }
        assert!(met > 400);
    }
}
