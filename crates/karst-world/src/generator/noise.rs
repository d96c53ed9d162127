//! Fractal noise, as sharp a million kilometres from the origin as at it.

use karst_core::random::Random;
use multiversion::multiversion;

use super::{BATCH, Field, Points};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fractal {
    /// Rolling, from about −1 to 1.
    Perlin,
    /// The same on triangles, with less of a grid to be seen.
    Simplex,
    /// Sharp crests near 1, with calmer ground near 0 between them.
    Ridged,
    /// Round hills, with creases at 0 between them.
    Absolute,
    /// The distance to the nearest of scattered points, from 0 to about 1.
    Cellular,
}

impl Fractal {
    pub const NAMED: [(&str, Self); 5] = [
        ("perlin", Self::Perlin),
        ("simplex", Self::Simplex),
        ("ridged", Self::Ridged),
        ("absolute", Self::Absolute),
        ("cellular", Self::Cellular),
    ];
}

#[derive(Debug, Clone, PartialEq)]
pub struct Noise {
    pub fractal: Fractal,
    /// Of the first octave; each later one has half the wavelength.
    pub wavelength_m: f64,
    /// The same along y, which makes it 3D.
    pub vertical_m: Option<f64>,
    pub octaves: u32,
    /// Each octave's amplitude over that of the one before.
    pub roughness: f32,
    pub amplitude: f32,
    /// Moves the place that is sampled, along x and z.
    pub warp_m: Option<[Field; 2]>,
    pub seed: u64,
}

impl Noise {
    pub(super) fn sample(
        &self,
        mut random: Random,
        points: Points,
        warp_m: Option<[&[f32]; 2]>,
        out: &mut [f32],
    ) {
        let count = out.len();
        let mut warped;
        let mut points = points;
        if let Some(warp_m) = warp_m {
            warped = [[0.0; BATCH]; 2];
            for ((warped, original), warp_m) in warped.iter_mut().zip([points.x, points.z]).zip(warp_m) {
                for ((warped, original), warp_m) in warped.iter_mut().zip(original).zip(warp_m) {
                    *warped = original + f64::from(*warp_m);
                }
            }
            points = Points { x: &warped[0][..count], z: &warped[1][..count], ..points };
        }

        out.fill(0.0);
        let (mut weights, located) = ([1.0; BATCH], &mut Located::new());
        let mut lattice =
            Lattice { around_m: points.around_m, ..Lattice::new(self.wavelength_m, &mut random) };
        let mut amplitude = self.amplitude;
        for octave in 0..self.octaves {
            if let Some(vertical_m) = self.vertical_m {
                let rise = [f64::from(1 << octave) / vertical_m, random.fraction()];
                add_solid(lattice, located, rise, points, (self.fractal, amplitude), &mut weights, out);
            }
            match self.fractal {
                _ if self.vertical_m.is_some() => {}
                Fractal::Perlin => add_perlin(lattice, located, points, amplitude, out),
                Fractal::Simplex => add_simplex(lattice, located, points, amplitude, out),
                Fractal::Absolute => add_absolute(lattice, located, points, amplitude, out),
                Fractal::Cellular => add_cellular(lattice, located, points, amplitude, out),
                Fractal::Ridged => add_ridged(lattice, located, points, amplitude, &mut weights, out),
            }
            lattice = lattice.finer(&mut random);
            amplitude *= self.roughness;
        }
    }
}

/// A turned and shifted grid with a random number at each corner.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// Cells for each metre, as a complex number that also turns the grid.
    turn: [f64; 2],
    shift: [f64; 2],
    seed: u32,
    /// It repeats along x at this distance, unless that is 0.
    around_m: f64,
}

/// Where a point lies in a lattice.
pub(super) struct Cell {
    /// From 0 to 1 along the lattice's axes.
    pub within: [f32; 2],
    /// For the corners (0, 0), (1, 0), (0, 1) and (1, 1).
    pub hashes: [u32; 4],
}

impl Lattice {
    pub fn new(wavelength_m: f64, random: &mut Random) -> Self {
        let turn = [0.96 / wavelength_m, 0.28 / wavelength_m];
        Self {
            turn,
            shift: [random.fraction(), random.fraction()],
            seed: random.next_u64() as u32,
            around_m: 0.0,
        }
    }

    /// Twice as fine, and turned by 37° so that no two octaves line up.
    pub fn finer(self, random: &mut Random) -> Self {
        let [a, b] = self.turn;
        Self {
            turn: [1.6 * a - 1.2 * b, 1.2 * a + 1.6 * b],
            around_m: self.around_m,
            ..Self::new(1.0, random)
        }
    }

    /// The unit vector along the lattice's first axis.
    pub fn axis(self) -> [f32; 2] {
        let [a, b] = self.turn;
        let length = (a * a + b * b).sqrt();
        [(a / length) as f32, (b / length) as f32]
    }

    /// This is all the work in `f64`. Kept apart, it lets the rest run twice as many points at once.
    #[inline(always)]
    pub fn locate(self, points: Points, located: &mut Located) {
        let [a, b] = self.turn;
        self.locate_along([[a, b], [-b, a]], points, located)
    }

    #[inline(always)]
    fn locate_along(self, axes: [[f64; 2]; 2], Points { x, z, .. }: Points, located: &mut Located) {
        (located.seed, located.columns) = (self.seed, 0);
        if self.around_m > 0.0 {
            return self.locate_round(axes, x, z, located);
        }
        for (axis, [per_x, per_z]) in axes.into_iter().enumerate() {
            let parts = located.wholes[axis].iter_mut().zip(&mut located.fractions[axis]);
            for ((whole, fraction), (x, z)) in parts.zip(x.iter().zip(z)) {
                (*whole, *fraction) = split(per_x * x + per_z * z + self.shift[axis]);
            }
        }
    }

    /// Turns the lattice so that its rows run along x, and stretches it so that a whole number of columns make a lap.
    #[inline(always)]
    fn locate_round(self, [[a, b], [c, d]]: [[f64; 2]; 2], x: &[f64], z: &[f64], located: &mut Located) {
        let rows_per_m = (c * c + d * d).sqrt();
        let columns = ((a * d - b * c).abs() / rows_per_m * self.around_m).round().clamp(1.0, 1e9);
        let (per_x, per_z) = (columns / self.around_m, (a * c + b * d) / rows_per_m);
        for ((x, z), index) in x.iter().zip(z).zip(0..BATCH) {
            let column = per_x * x + per_z * z + self.shift[0];
            (located.wholes[0][index], located.fractions[0][index]) =
                split(column - (column / columns).floor() * columns);
            (located.wholes[1][index], located.fractions[1][index]) = split(rows_per_m * z + self.shift[1]);
        }
        located.columns = columns as u32;
    }
}

/// Where a batch of points lies in a lattice, along each of its axes. One serves all octaves, since clearing and
/// moving a new one for each costs an eighth of the time.
pub(super) struct Located {
    seed: u32,
    wholes: [[u32; BATCH]; 2],
    fractions: [[f32; BATCH]; 2],
    /// In a lap, or 0.
    columns: u32,
}

const COLUMN: u32 = 0x9e37_79b1;
const ROW: u32 = 0x85eb_ca77;

#[inline(always)]
fn hash(key: u32) -> u32 {
    (key ^ (key >> 15)).wrapping_mul(0x2c1b_3c6d)
}

impl Located {
    pub fn new() -> Self {
        Self { seed: 0, wholes: [[0; BATCH]; 2], fractions: [[0.0; BATCH]; 2], columns: 0 }
    }

    #[inline(always)]
    fn keys(&self, index: usize) -> [u32; 2] {
        [
            self.wholes[0][index].wrapping_mul(COLUMN).wrapping_add(self.seed),
            self.wholes[1][index].wrapping_mul(ROW),
        ]
    }

    /// What the key of a point's column gains, one column to the left or the right.
    #[inline(always)]
    fn stride(&self, index: usize, across: i32) -> u32 {
        let edge = if across < 0 { 0 } else { self.columns.wrapping_sub(1) };
        let back = if self.wholes[0][index] == edge { self.columns.wrapping_mul(COLUMN) } else { 0 };
        COLUMN.wrapping_sub(back).wrapping_mul(across as u32)
    }

    #[inline(always)]
    pub fn cell(&self, index: usize) -> Cell {
        let [left, near] = self.keys(index);
        let (right, far) = (left.wrapping_add(self.stride(index, 1)), near.wrapping_add(ROW));
        Cell {
            within: [self.fractions[0][index], self.fractions[1][index]],
            hashes: [hash(left ^ near), hash(right ^ near), hash(left ^ far), hash(right ^ far)],
        }
    }
}

/// The whole and fractional parts. Adding 1.5 × 2⁵² leaves the nearest integer in the low bits,
/// which vectorises where `floor` and a cast do not.
#[inline(always)]
fn split(value: f64) -> (u32, f32) {
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let rounded = (value - 0.5) + ROUNDER;
    (rounded.to_bits() as u32, (value - (rounded - ROUNDER)) as f32)
}

/// The top bits as a number from −1 to 1.
#[inline(always)]
pub(super) fn signed_unit(hash: u32) -> f32 {
    hash as i32 as f32 * (1.0 / 2_147_483_648.0)
}

/// Blends four corners with Perlin's quintic, so that curvature has no creases at cell borders.
#[inline(always)]
pub(super) fn blend([u, v]: [f32; 2], corners: [f32; 4]) -> f32 {
    let ease = |t: f32| t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let near = corners[0] + (corners[1] - corners[0]) * ease(u);
    let far = corners[2] + (corners[3] - corners[2]) * ease(u);
    near + (far - near) * ease(v)
}

#[inline(always)]
fn gradient_noise(Cell { within: [u, v], hashes }: Cell) -> f32 {
    let ramp = |hash: u32, u: f32, v: f32| signed_unit(hash) * u + signed_unit(hash << 12) * v;
    let corners = [
        ramp(hashes[0], u, v),
        ramp(hashes[1], u - 1.0, v),
        ramp(hashes[2], u, v - 1.0),
        ramp(hashes[3], u - 1.0, v - 1.0),
    ];
    1.6 * blend([u, v], corners)
}

#[multiversion(targets("x86_64+avx2"))]
fn add_perlin(lattice: Lattice, located: &mut Located, points: Points, amplitude: f32, out: &mut [f32]) {
    lattice.locate(points, located);
    for (out, index) in out.iter_mut().zip(0..BATCH) {
        *out += amplitude * gradient_noise(located.cell(index));
    }
}

/// Musgrave's ridged multifractal: each octave is weighted by the last, so crests are the roughest.
#[multiversion(targets("x86_64+avx2"))]
fn add_ridged(
    lattice: Lattice,
    located: &mut Located,
    points: Points,
    amplitude: f32,
    weights: &mut [f32],
    out: &mut [f32],
) {
    lattice.locate(points, located);
    for ((out, weight), index) in out.iter_mut().zip(weights).zip(0..BATCH) {
        let noise = gradient_noise(located.cell(index));
        // Rounding the crest a little keeps the slope continuous, which gullies need.
        let crest = 1.0 - (noise * noise + 0.0004).sqrt();
        let ridge = crest * crest * *weight;
        *weight = (ridge * 1.6).min(1.0);
        *out += amplitude * ridge;
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_absolute(lattice: Lattice, located: &mut Located, points: Points, amplitude: f32, out: &mut [f32]) {
    lattice.locate(points, located);
    for (out, index) in out.iter_mut().zip(0..BATCH) {
        *out += amplitude * gradient_noise(located.cell(index)).abs();
    }
}

/// On a sheared lattice each cell is two regular triangles. All four corners are summed, since the
/// one that is not in a point's triangle is out of reach anyway.
#[multiversion(targets("x86_64+avx2"))]
fn add_simplex(lattice: Lattice, located: &mut Located, points: Points, amplitude: f32, out: &mut [f32]) {
    const SHEAR: f64 = 0.366_025_403_784_438_6;
    const UNSHEAR: f32 = 0.211_324_87;
    let [a, b] = lattice.turn;
    lattice.locate_along(
        [[a + SHEAR * (a - b), b + SHEAR * (a + b)], [SHEAR * (a - b) - b, a + SHEAR * (a + b)]],
        points,
        located,
    );
    for (out, index) in out.iter_mut().zip(0..BATCH) {
        let Cell { within: [u, v], hashes } = located.cell(index);
        let corner = |hash: u32, u: f32, v: f32| {
            let (u, v) = (u - UNSHEAR * (u + v), v - UNSHEAR * (u + v));
            let weight = (0.5 - u * u - v * v).max(0.0);
            (weight * weight) * (weight * weight) * (signed_unit(hash) * u + signed_unit(hash << 12) * v)
        };
        *out += amplitude
            * 75.0
            * (corner(hashes[0], u, v)
                + corner(hashes[1], u - 1.0, v)
                + corner(hashes[2], u, v - 1.0)
                + corner(hashes[3], u - 1.0, v - 1.0));
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_cellular(lattice: Lattice, located: &mut Located, points: Points, amplitude: f32, out: &mut [f32]) {
    lattice.locate(points, located);
    let mut nearest = [f32::MAX; BATCH];
    for (across, along) in (0..9).map(|neighbour: i32| (neighbour % 3 - 1, neighbour / 3 - 1)) {
        for (nearest, index) in nearest.iter_mut().zip(0..out.len().min(BATCH)) {
            let [column, row] = located.keys(index);
            let hash = hash(
                column.wrapping_add(located.stride(index, across))
                    ^ row.wrapping_add(ROW.wrapping_mul(along as u32)),
            );
            let u = across as f32 + 0.5 + 0.4 * signed_unit(hash) - located.fractions[0][index];
            let v = along as f32 + 0.5 + 0.4 * signed_unit(hash << 12) - located.fractions[1][index];
            *nearest = nearest.min(u * u + v * v);
        }
    }
    for (out, nearest) in out.iter_mut().zip(nearest) {
        *out += amplitude * nearest.sqrt();
    }
}

/// Gradient noise in three dimensions. `rise` is its cells for each metre of height, and their shift.
#[multiversion(targets("x86_64+avx2"))]
fn add_solid(
    lattice: Lattice,
    located: &mut Located,
    rise: [f64; 2],
    points: Points,
    shape: (Fractal, f32),
    weights: &mut [f32],
    out: &mut [f32],
) {
    const FLOOR: u32 = 0xc2b2_ae3d;
    let (fractal, amplitude) = shape;
    lattice.locate(points, located);
    let (mut floors, mut noise) = ([0u32; BATCH], [0.0f32; BATCH]);
    for ((floor, within), y) in floors.iter_mut().zip(&mut noise).zip(&points.y[..out.len()]) {
        (*floor, *within) = split(rise[0] * y + rise[1]);
    }
    for index in 0..out.len().min(BATCH) {
        let (Cell { within: [u, v], hashes }, w) = (located.cell(index), noise[index]);
        let (lower, upper) =
            (floors[index].wrapping_mul(FLOOR), floors[index].wrapping_add(1).wrapping_mul(FLOOR));
        let below = floor_noise(hashes, lower, [u, v, w]);
        noise[index] = 1.6
            * (below
                + (floor_noise(hashes, upper, [u, v, w - 1.0]) - below)
                    * (w * w * w * (w * (w * 6.0 - 15.0) + 10.0)));
    }
    match fractal {
        Fractal::Ridged => {
            for ((out, weight), noise) in out.iter_mut().zip(weights).zip(noise) {
                let ridge = (1.0 - noise.abs()) * (1.0 - noise.abs()) * *weight;
                (*out, *weight) = (*out + amplitude * ridge, (ridge * 1.6).min(1.0));
            }
        }
        Fractal::Absolute => {
            out.iter_mut().zip(noise).for_each(|(out, noise)| *out += amplitude * noise.abs())
        }
        _ => out.iter_mut().zip(noise).for_each(|(out, noise)| *out += amplitude * noise),
    }
}

#[inline(always)]
fn floor_noise(hashes: [u32; 4], floor: u32, [u, v, w]: [f32; 3]) -> f32 {
    let ramp = |key: u32, u: f32, v: f32| {
        let own = hash(key ^ floor);
        signed_unit(own) * u + signed_unit(own << 8) * v + signed_unit(own << 16) * w
    };
    blend(
        [u, v],
        [
            ramp(hashes[0], u, v),
            ramp(hashes[1], u - 1.0, v),
            ramp(hashes[2], u, v - 1.0),
            ramp(hashes[3], u - 1.0, v - 1.0),
        ],
    )
}
