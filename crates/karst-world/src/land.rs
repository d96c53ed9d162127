//! Real land: a raster of heights at its source's own resolution, kept in a world file.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::sampler::Sampler;
use crate::store::{Layer, SIDE, Tile, TileKey};
use crate::terrain::grid;

/// The maps of a world file that hold the raster, and its heights at every eighth metre.
const RASTER: u32 = 1;
const OVERVIEW: u32 = 2;
const OVERVIEW_M: f64 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Land {
    /// Columns and rows.
    pub size: [u32; 2],
    pub metres_per_sample: DVec2,
    pub lowest_m: f32,
    /// Spares a far view from reading every sample of a fine raster.
    pub has_overview: bool,
}

impl Land {
    /// Its name in a world file.
    pub const PART: &str = "land";

    /// Of the last sample.
    pub fn end(&self) -> DVec2 {
        (DVec2::from(self.size.map(f64::from)) - 1.0) * self.metres_per_sample
    }

    pub fn is_sound(&self) -> bool {
        self.size.iter().all(|side| (1..=1 << 20).contains(side))
            && self.metres_per_sample.min_element() >= 1e-3
            && self.end().is_finite()
            && self.lowest_m.is_finite()
    }

    /// Stores rows of heights, which begin at a multiple of `SIDE` and number up to that many.
    pub fn put_rows(&mut self, layer: &mut Layer, first_row: u32, heights_m: &[f32]) {
        let (width, side) = (self.size[0] as usize, SIDE as usize);
        self.lowest_m = heights_m.iter().copied().fold(self.lowest_m, f32::min);
        for column in 0..width.div_ceil(side) {
            let at = |index: usize| {
                heights_m[(index / side).min(heights_m.len() / width - 1) * width
                    + (column * side + index % side).min(width - 1)]
            };
            let key = TileKey::chunk(RASTER, column as i32, first_row as i32 / SIDE);
            layer.put(key, Some(Tile { heights_m: (0..side * side).map(at).collect(), ..Tile::default() }));
        }
    }

    /// Once all rows are there. `progress` hears the share that is done.
    pub fn finish(&mut self, layer: &mut Layer, mut progress: impl FnMut(f64)) {
        if self.metres_per_sample.max_element() > OVERVIEW_M / 2.0 {
            return;
        }
        let (raster, last) = (layer.clone(), (self.end() / (OVERVIEW_M * f64::from(SIDE))).as_ivec2());
        for (x, z) in (0..=last.y).flat_map(|z| (0..=last.x).map(move |x| (x, z))) {
            let (along_x, along_z) = grid(
                DVec2::new(x.into(), z.into()) * OVERVIEW_M * f64::from(SIDE),
                OVERVIEW_M,
                SIDE as usize,
            );
            let mut sampler = Sampler::new(&raster, RASTER);
            let heights_m = along_x
                .into_iter()
                .zip(along_z)
                .map(|place| self.between_samples(&mut sampler, place.into()))
                .collect();
            layer.put(TileKey::chunk(OVERVIEW, x, z), Some(Tile { heights_m, ..Tile::default() }));
            progress(f64::from(z) / f64::from(last.y + 1));
        }
        self.has_overview = true;
    }

    /// Replaces generated heights with its own, and beyond its edge eases into them, or with `is_alone` down to its lowest.
    pub(crate) fn lay_over(
        &self,
        layer: &Layer,
        is_alone: bool,
        (x, z): (&[f64], &[f64]),
        heights_m: &mut [f32],
    ) {
        let (mut raster, mut overview, end) =
            (Sampler::new(layer, RASTER), Sampler::new(layer, OVERVIEW), self.end());
        let skirt_m = (0.1 * end.max_element()).clamp(32.0, 2_000.0);
        for (height_m, place) in heights_m.iter_mut().zip(x.iter().zip(z).map(|(x, z)| DVec2::new(*x, *z))) {
            let (inside, beyond_m) =
                (place.clamp(DVec2::ZERO, end), if is_alone { self.lowest_m } else { *height_m });
            let out = (inside.distance(place) / skirt_m).min(1.0) as f32;
            let eighths = (inside / OVERVIEW_M).as_i64vec2();
            let known = (out < 1.0 && self.has_overview && eighths.as_dvec2() * OVERVIEW_M == inside)
                .then(|| overview.height_m(eighths.to_array()))
                .flatten();
            let own_m = if out < 1.0 {
                known.unwrap_or_else(|| self.between_samples(&mut raster, inside))
            } else {
                beyond_m
            };
            *height_m = own_m + (beyond_m - own_m) * out * out * (3.0 - 2.0 * out);
        }
    }

    /// A Catmull-Rom surface through the samples, kept between the four that are nearest.
    fn between_samples(&self, raster: &mut Sampler, place: DVec2) -> f32 {
        let place = place.min(self.end()) / self.metres_per_sample;
        let (cell, last) = (place.as_i64vec2(), self.size.map(|side| i64::from(side) - 1));
        let weights = |t: f64| {
            [
                ((2.0 - t) * t - 1.0) * t,
                (3.0 * t - 5.0) * t * t + 2.0,
                ((4.0 - 3.0 * t) * t + 1.0) * t,
                (t - 1.0) * t * t,
            ]
            .map(|weight| weight / 2.0)
        };
        let [across, along] = (place - cell.as_dvec2()).to_array().map(weights);
        let (mut sum, mut span) = (0.0, [f32::MAX, f32::MIN]);
        for (column, row) in (0..16)
            .map(|index| (index % 4, index / 4))
            .filter(|(column, row)| across[*column] * along[*row] != 0.0)
        {
            let sample =
                [(cell.x + column as i64 - 1).clamp(0, last[0]), (cell.y + row as i64 - 1).clamp(0, last[1])];
            let height_m =
                raster.in_chunk(sample).map_or(self.lowest_m, |(tile, index)| tile.heights_m[index]);
            sum += f64::from(height_m) * across[column] * along[row];
            if (1..3).contains(&column) && (1..3).contains(&row) {
                span = [span[0].min(height_m), span[1].max(height_m)];
            }
        }
        (sum as f32).max(span[0]).min(span[1])
    }
}
