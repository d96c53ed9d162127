//! Unwraps a patch into charts: flat pieces, in texels, that end at every hard edge.
//!
//! A chart depends on its own triangles alone, so an edit elsewhere leaves its texels where they were.

use glam::{Mat2, Vec2, Vec3};
use karst_assets::level::Bake;
use karst_core::Bounds;

use super::patch::{Corner, Patch, longest_side, span};
use super::raster;

/// A chart's edge is this far inside its outermost texels' centres, which is more than a place is rounded by.
pub const INSET: f32 = 1.0 / 16.0;
pub const LONGEST_SIDE: u32 = Bake::LONGEST_SIDE;
/// A longer chart is halved if it can be, which keeps pages small.
const USUAL_SIDE: u32 = 512;
/// Without a stated density, a triangle gets no more, so that one vast ground does not starve a house.
pub const TRIANGLE_TEXELS: f32 = 400_000.0;
/// No triangle is seen at more of a slant than this cosine.
const LEAST_FACING: f32 = 0.7;

pub struct Chart {
    pub patch: usize,
    pub triangles: Vec<usize>,
    /// The centre of texel (x, y) is at (x, y).
    pub places: Vec<[Vec2; 3]>,
    pub size: [u32; 2],
    pub is_two_sided: bool,
}

#[derive(Clone, Copy)]
pub struct Density {
    pub texels_per_m: f32,
    pub is_stated: bool,
}

pub struct Unwrapper<'a> {
    pub patch: &'a Patch,
    pub number: usize,
    pub density: Density,
}

pub fn area(places: &[Vec2; 3]) -> f32 {
    (places[1] - places[0]).perp_dot(places[2] - places[0]).abs() / 2.0
}

fn extent(places: &[[Vec2; 3]], turn: Mat2) -> (Vec2, Vec2) {
    let turned = places.as_flattened().iter().map(|place| turn * *place);
    let (low, high) =
        turned.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), own| (low.min(own), high.max(own)));
    (low, high - low)
}

impl Unwrapper<'_> {
    fn joins(&self, a: &Corner, b: &Corner) -> bool {
        a.is_smooth_with(b) && (!self.patch.is_bumped || a.shares_tangents_with(b))
    }

    fn normal(&self, triangle: usize) -> Vec3 {
        span(&self.patch.triangles[triangle]).normalize()
    }

    pub fn automatic(&self) -> Vec<Chart> {
        let (neighbours, mut charts) = (self.patch.neighbours(|a, b| self.joins(a, b)), Vec::new());
        for group in self
            .patch
            .groups(&neighbours, |seed, other| self.normal(seed).dot(self.normal(other)) > LEAST_FACING)
        {
            let normal = self.normal(group[0]);
            let (x, y) = normal.any_orthonormal_pair();
            let origin = self.patch.triangles[group[0]][0].position;
            let flatten =
                |own: &Corner| Vec2::new((own.position - origin).dot(x), (own.position - origin).dot(y));
            self.fit(group, &flatten, Some(normal), &mut charts);
        }
        charts
    }

    /// The islands of its second UVs, at one scale. Fails with a place where they overlap or have no area.
    pub fn authored(&self) -> Result<Vec<Chart>, (Vec3, &'static str)> {
        let whole: Vec<&[Corner; 3]> = self.patch.whole().map(|own| &self.patch.triangles[own]).collect();
        let uvs: Vec<[Vec2; 3]> = whole.iter().map(|corners| corners.map(|own| own.second_uv)).collect();
        let area_m2: f32 = whole.iter().map(|corners| span(corners).length() / 2.0).sum();
        let scale = (area_m2 / uvs.iter().map(area).sum::<f32>()).sqrt();
        let is_squashed = |(corners, uvs): &(&&[Corner; 3], &[Vec2; 3])| {
            let own_m2 = span(corners).length() / 2.0;
            !scale.is_normal() || (own_m2 > 1e-4 * area_m2 && area(uvs) * scale * scale < 1e-4 * own_m2)
        };
        if let Some((corners, _)) = whole.iter().zip(&uvs).find(is_squashed) {
            return Err((corners[0].position, "have no area"));
        }
        if let Some(triangle) = raster::overlap(&uvs, |_, _, _| true) {
            return Err((whole[triangle].iter().map(|own| own.position).sum::<Vec3>() / 3.0, "overlap"));
        }
        let neighbours = self.patch.neighbours(|a, b| a.second_uv == b.second_uv && self.joins(a, b));
        let mut charts = Vec::new();
        for group in self.patch.groups(&neighbours, |_, _| true) {
            self.fit(group, &|own| own.second_uv * scale, None, &mut charts);
        }
        Ok(charts)
    }

    /// `flatten` gives metres. A projection along `normal` may overlap itself, as a spiral ramp does.
    fn fit(
        &self,
        mut group: Vec<usize>,
        flatten: &dyn Fn(&Corner) -> Vec2,
        normal: Option<Vec3>,
        charts: &mut Vec<Chart>,
    ) {
        let corners = |triangle: usize| &self.patch.triangles[triangle];
        let mut texels_per_m = self.density.texels_per_m * self.patch.detail;
        if !self.density.is_stated {
            let most = |own: &[Corner; 3]| {
                (2.0 * TRIANGLE_TEXELS / span(own).length())
                    .sqrt()
                    .min(0.7 * LONGEST_SIDE as f32 / longest_side(own))
            };
            texels_per_m = group.iter().map(|own| most(corners(*own))).fold(texels_per_m, f32::min);
        }
        let mut places: Vec<[Vec2; 3]> =
            group.iter().map(|own| corners(*own).map(|own| flatten(&own) * texels_per_m)).collect();
        let sides =
            places.iter().take(8).flat_map(|[a, b, c]| [b - a, c - b, a - c]).filter_map(Vec2::try_normalize);
        let turns = sides.map(|side| Mat2::from_cols(side, side.perp()).transpose());
        // Rounded, so that a rectangle's own sides win over a diagonal that gives the same box.
        let turn =
            turns.min_by_key(|turn| ((extent(&places, *turn).1 + 1.0).element_product().to_bits()) >> 10);
        let mut turn = turn.unwrap_or(Mat2::IDENTITY);
        if extent(&places, turn).1.max_position() == 1 {
            turn = Mat2::from_cols(Vec2::Y, Vec2::NEG_X) * turn;
        }
        let (low, length) = extent(&places, turn);
        let size = (length + 0.75).floor().clamp(Vec2::ONE, Vec2::splat(1e9)) + 1.0;
        let is_sparse =
            size.min_element() > 24.0 && places.iter().map(area).sum::<f32>() < 0.2 * size.element_product();
        let is_long = size.x > if group.len() > 2 { USUAL_SIDE } else { LONGEST_SIDE } as f32;
        let height = |triangle: usize, at: Vec2| {
            let [a, b, c] = corners(group[triangle]).map(|own| own.position);
            (a + (b - a) * at.x + (c - a) * at.y).dot(normal.unwrap_or_default())
        };
        let is_flat =
            || normal.is_none_or(|normal| group.iter().all(|own| self.normal(*own).dot(normal) > 0.999_99));
        let is_apart =
            |a, b, [own, other]: [Vec2; 2]| (height(a, own) - height(b, other)).abs() * texels_per_m > 0.25;
        let overlaps = !is_sparse && !is_long && !is_flat() && raster::overlap(&places, is_apart).is_some();
        if group.len() > 1 && (is_sparse || is_long || overlaps) {
            let centre = |own: &usize| corners(*own).iter().map(|own| own.position).sum::<Vec3>();
            let widest = Vec3::AXES[Bounds::of(group.iter().map(centre)).size().max_position()];
            let axis = normal.filter(|_| overlaps).unwrap_or(widest);
            group.sort_by(|a, b| centre(a).dot(axis).total_cmp(&centre(b).dot(axis)));
            let high = group.split_off(group.len() / 2);
            return [group, high].into_iter().for_each(|half| self.fit(half, flatten, normal, charts));
        }
        // Stretched a little, so that the edges of a rectangle have texels on them.
        let stretch = (size - 1.0 - 2.0 * INSET) / length.max(Vec2::splat(1e-9));
        places
            .as_flattened_mut()
            .iter_mut()
            .for_each(|place| *place = (turn * *place - low) * stretch + INSET);
        let is_two_sided = self.patch.is_double_sided && self.patch.has_lit_back[group[0]];
        charts.push(Chart {
            patch: self.number,
            triangles: group,
            places,
            size: size.as_uvec2().into(),
            is_two_sided,
        });
    }
}
