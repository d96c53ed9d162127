//! Reads a bake at a point of a surface, as the renderer would.

use glam::{Vec2, Vec3};
use karst_assets::level::{Bake, PartBaking, Source};
use karst_core::baked::LightmapPlace;
use karst_core::{Bounds, Error, Result};

use crate::layout::Patch;

/// A point may be off its surface by this many metres, or by the second share of the level's size.
const LEEWAY: [f32; 2] = [0.1, 0.002];

/// A place on a lightmapped surface.
pub struct Gauge {
    part: usize,
    triangle: usize,
    /// Of the triangle's corners, in the mesh's order.
    shares: Vec3,
    is_back: bool,
}

/// The shares of its corners in its nearest point.
fn nearest(corners @ [a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let span = (b - a).cross(c - a);
    let shares =
        Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(point - from).dot(span)))
            / span.length_squared();
    let on_side = |side: usize| {
        let (from, way) = (corners[side], corners[(side + 1) % 3] - corners[side]);
        let along = ((point - from).dot(way) / way.length_squared()).clamp(0.0, 1.0);
        (Vec3::AXES[side].lerp(Vec3::AXES[(side + 1) % 3], along), point.distance(from + way * along))
    };
    if shares.min_element() >= 0.0 {
        shares
    } else {
        (0..3).map(on_side).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(shares, |own| own.0)
    }
}

impl Gauge {
    /// For each point and normal, on the nearest surface that faces that way.
    pub fn all(source: &Source, wanted: &[(Vec3, Vec3)]) -> Result<Vec<Self>> {
        let mut found: Vec<(f32, Option<Self>)> = wanted.iter().map(|_| (f32::INFINITY, None)).collect();
        let mut bounds = Bounds::EMPTY;
        let lit = source
            .part_bakings()
            .into_iter()
            .enumerate()
            .filter(|(_, own)| *own == PartBaking::Lightmap && !wanted.is_empty());
        for patch in lit.map(|(part, _)| Patch::new(source, part)) {
            let mover = karst_assets::level::Mover::new(source.model.parts[patch.part].model_from_mesh);
            for triangle in patch.whole() {
                let corners @ [a, b, c] = patch.triangles[triangle].map(|own| own.position);
                let (face, own) = ((b - a).cross(c - a).normalize(), Bounds::of(corners));
                bounds = bounds.union(own);
                for ((point, normal), best) in
                    wanted.iter().zip(&mut found).filter(|((point, _), best)| own.distance(*point) < best.0)
                {
                    let (shares, facing) = (nearest(corners, *point), face.dot(normal.normalize()));
                    // Of two in one place, a front wins, and then the one that faces it best.
                    let away_m =
                        point.distance(a * shares.x + b * shares.y + c * shares.z) + 1e-3 * (1.0 - facing);
                    if away_m < best.0 && (facing > 0.1 || (patch.is_double_sided && facing < -0.1)) {
                        let shares = mover.corners(shares.to_array()).into();
                        *best = (
                            away_m,
                            Some(Self { part: patch.part, triangle, shares, is_back: facing < 0.0 }),
                        );
                    }
                }
            }
        }
        let leeway_m = LEEWAY[0].max(LEEWAY[1] * bounds.size().length());
        let gauges = wanted.iter().zip(found).map(|((point, normal), (away_m, gauge))| {
            let nearest = if gauge.is_some() {
                format!("the nearest is {away_m:.2} m away")
            } else {
                "there is none".to_owned()
            };
            gauge.filter(|_| away_m <= leeway_m).ok_or_else(|| {
                Error::new(format!("no lightmapped surface at {point} faces {normal}, and {nearest}"))
                    .in_file(&source.file)
                    .remedy("give `--probe` a point on a still surface and its normal, with +Y up")
            })
        });
        gauges.collect()
    }

    /// The irradiance there. `bake` is of the same level.
    pub fn lux(&self, source: &Source, bake: &Bake) -> Vec3 {
        let key = source.part_key(self.part);
        let places = bake
            .parts
            .iter()
            .find(|(own, _)| *own == key)
            .and_then(|(_, own)| own.as_chunks::<3>().0.get(self.triangle));
        let Some(places) = places else { return Vec3::ZERO };
        let uv = |place: &LightmapPlace| Vec2::from(place.uv.map(f32::from)) / 65_535.0;
        let uv = places.iter().zip(self.shares.to_array()).map(|(place, share)| uv(place) * share).sum();
        let is_bumped =
            source.model.materials[source.model.parts[self.part].material].normal_texture.is_some();
        bake.lightmap.read(uv, places[0].layer, is_bumped, self.is_back).iter().sum::<Vec3>() / 3.0
    }
}
