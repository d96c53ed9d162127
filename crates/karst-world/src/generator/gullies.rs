//! The look of erosion without simulating it: stripes that run downhill, octave on octave, each
//! following the slopes that the last one made, so that they branch.

use karst_core::random::Random;
use multiversion::multiversion;

use super::noise::{Cell, Lattice, Located, blend, signed_unit};
use super::{BATCH, Points};

#[derive(Debug, Clone, PartialEq)]
pub struct Gullies {
    /// Between the largest gullies.
    pub wavelength_m: f64,
    pub octaves: u32,
    /// The depth of the largest, on a steep slope. Level ground is left alone.
    pub depth_m: f32,
    pub seed: u64,
}

impl Gullies {
    pub(super) fn cut(
        &self,
        mut random: Random,
        points: Points,
        slopes: &mut [[f32; BATCH]; 2],
        heights: &mut [f32],
    ) {
        let [slopes_x, slopes_z] = slopes;
        let mut depths = [0.0; BATCH];
        for ((depth, x), z) in depths.iter_mut().zip(&*slopes_x).zip(&*slopes_z) {
            let steepness = x * x + z * z;
            *depth = self.depth_m * steepness / (steepness + 0.25);
        }
        let mut lattice = Lattice::new(self.wavelength_m, &mut random);
        let mut wavelength_m = self.wavelength_m as f32;
        for _ in 0..self.octaves {
            cut_octave(lattice, wavelength_m, points, &mut depths, slopes_x, slopes_z, heights);
            lattice = lattice.finer(&mut random);
            wavelength_m *= 0.5;
        }
    }
}

/// The sine of an angle in turns, to within 0.001.
#[inline(always)]
fn sine(turns: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let near_zero = turns - ((turns + ROUNDER) - ROUNDER);
    let parabola = 8.0 * near_zero - 16.0 * near_zero * near_zero.abs();
    0.775 * parabola + 0.225 * parabola * parabola.abs()
}

#[multiversion(targets("x86_64+avx2"))]
fn cut_octave(
    lattice: Lattice,
    wavelength_m: f32,
    points: Points,
    depths: &mut [f32; BATCH],
    slopes_x: &mut [f32; BATCH],
    slopes_z: &mut [f32; BATCH],
    heights: &mut [f32],
) {
    let [axis_x, axis_z] = lattice.axis();
    let mut located = Located::new();
    lattice.locate(points, &mut located);
    let slopes = slopes_x.iter_mut().zip(slopes_z);
    for (((height, depth), index), (slope_x, slope_z)) in
        heights.iter_mut().zip(depths).zip(0..BATCH).zip(slopes)
    {
        // Along the contour. It shortens on level ground, where its direction means nothing.
        let steepness = (*slope_x * *slope_x + *slope_z * *slope_z + 0.02).sqrt();
        let (across_x, across_z) = (-*slope_z / steepness, *slope_x / steepness);
        let (across_u, across_v) =
            (axis_x * across_x + axis_z * across_z, axis_x * across_z - axis_z * across_x);

        // Each corner holds a wave. Blending them as phasors keeps the stripes' contrast.
        let Cell { within: [u, v], hashes } = located.cell(index);
        let phase = |hash: u32, u: f32, v: f32| across_u * u + across_v * v + 0.3 * signed_unit(hash);
        let a = phase(hashes[0], u, v);
        let b = phase(hashes[1], u - 1.0, v);
        let c = phase(hashes[2], u, v - 1.0);
        let d = phase(hashes[3], u - 1.0, v - 1.0);
        let sin = blend([u, v], [sine(a), sine(b), sine(c), sine(d)]);
        let cos = blend([u, v], [sine(a + 0.25), sine(b + 0.25), sine(c + 0.25), sine(d + 0.25)]);
        let contrast = 1.0 / (sin * sin + cos * cos + 0.04).sqrt();

        // |sin(θ / 2)| has sharp ribs and round beds.
        let bed = (0.502 - 0.5 * cos * contrast).sqrt();
        *height += *depth * (0.6 - bed);
        let fall = *depth * sin * contrast * (1.57 / wavelength_m) / (bed + 0.15);
        *slope_x -= fall * across_x;
        *slope_z -= fall * across_z;
        *depth *= 0.48;
    }
}
