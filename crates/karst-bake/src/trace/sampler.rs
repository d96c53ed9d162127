//! Low-discrepancy numbers, and the shapes that they are spread over. No function of the platform's is used.

use glam::{Vec2, Vec3};

/// Pairs past this many matter too little to be worth spreading evenly.
const EVEN_PAIRS: u32 = 6;

pub fn mixed(value: u32) -> u32 {
    let value = (value ^ value >> 16).wrapping_mul(0x21f0_aaad);
    let value = (value ^ value >> 15).wrapping_mul(0x735a_2d97);
    value ^ value >> 15
}

pub fn seed_of(point: Vec3) -> u32 {
    point.to_array().into_iter().fold(1, |seed, part| mixed(seed ^ part.to_bits()))
}

pub fn fraction(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Each bit is flipped by those below it (Laine and Karras, 2011; the constants are Vegdahl's).
fn permuted(value: u32, seed: u32) -> u32 {
    let value = (value ^ value.wrapping_mul(0x3d20_adea)).wrapping_add(seed).wrapping_mul(seed >> 16 | 1);
    let value = value ^ value.wrapping_mul(0x0552_6c56);
    value ^ value.wrapping_mul(0x53a2_2864)
}

/// One sample's numbers: Sobol's first two dimensions, shuffled and scrambled anew for each pair (Burley, 2020).
#[derive(Clone, Copy)]
pub struct Sampler {
    seed: u32,
    reversed_index: u32,
}

impl Sampler {
    pub fn new(seed: u32, index: u32) -> Self {
        Self { seed, reversed_index: index.reverse_bits() }
    }

    #[inline]
    pub fn pair(self, number: u32) -> Vec2 {
        let seed = mixed(self.seed.wrapping_add(number.wrapping_mul(0x9e37_79b9)));
        if number >= EVEN_PAIRS {
            let first = mixed(seed ^ mixed(self.reversed_index));
            return Vec2::new(fraction(first), fraction(mixed(first)));
        }
        let index = permuted(self.reversed_index, seed).reverse_bits();
        // The second dimension's matrix is Pascal's triangle.
        let masks =
            [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0x0000_ffff)];
        let second = masks.into_iter().fold(index, |bits, (shift, mask)| bits ^ (bits >> shift & mask));
        let scrambled =
            |bits, factor| fraction(permuted(bits, seed.rotate_left(11).wrapping_mul(factor)).reverse_bits());
        Vec2::new(scrambled(index, 0x85eb_ca6b), scrambled(second, 0xc2b2_ae35))
    }
}

/// Evenly over the unit disc, with neighbours kept together (Shirley and Chiu, 1997).
#[inline]
pub fn on_disc(pair: Vec2) -> Vec2 {
    let square = pair * 2.0 - 1.0;
    let is_wide = square.x.abs() > square.y.abs();
    let (radius, other) = if is_wide { (square.x, square.y) } else { (square.y, square.x) };
    let angle = std::f32::consts::FRAC_PI_4 * other / (radius + 1e-20);
    let squared = angle * angle;
    let sine = angle * (1.0 - squared * (1.0 / 6.0 - squared * (1.0 / 120.0 - squared / 5_040.0)));
    let cosine =
        1.0 - squared * (0.5 - squared * (1.0 / 24.0 - squared * (1.0 / 720.0 - squared / 40_320.0)));
    radius * if is_wide { Vec2::new(cosine, sine) } else { Vec2::new(sine, cosine) }
}

/// Round a unit vector, as densely as its cosine.
#[inline]
pub fn round(normal: Vec3, pair: Vec2) -> Vec3 {
    let (disc, (x, y)) = (on_disc(pair), normal.any_orthonormal_pair());
    x * disc.x + y * disc.y + normal * (1.0 - disc.length_squared()).max(1e-6).sqrt()
}

/// The shares of a triangle's second and third corners (Heitz, 2019).
pub fn on_triangle(Vec2 { x, y }: Vec2) -> Vec2 {
    if y > x { Vec2::new(x / 2.0, y - x / 2.0) } else { Vec2::new(x - y / 2.0, y / 2.0) }
}

/// Picks from running totals, and leaves `number` spread evenly again. Returns the odds of the pick too.
pub fn pick(totals: &[f32], number: &mut f32) -> (usize, f32) {
    let all = totals[totals.len() - 1];
    let index = totals.partition_point(|total| *total <= *number * all).min(totals.len() - 1);
    let before = if index == 0 { 0.0 } else { totals[index - 1] };
    let own = (totals[index] - before).max(f32::MIN_POSITIVE);
    *number = ((*number * all - before) / own).clamp(0.0, 0.999_999_9);
    (index, own / all)
}

pub fn running_totals(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let add = |total: &mut f32, value| {
        *total += value;
        Some(*total)
    };
    values.scan(0.0, add).collect()
}
