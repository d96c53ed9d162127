//! Pixels as 2D mixes them: multiplied by alpha, and as light or as sRGB.

use glam::{UVec2, Vec4};

use crate::color::{linear_from_srgb, srgb_from_linear};

#[derive(Clone)]
pub struct Mixing {
    pub is_linear: bool,
    /// For each byte, what is mixed: its light if blending is linear, and else its share of 255.
    values: [f32; 256],
}

/// A size, and its texels in rows from the top.
pub type Level = (UVec2, Vec<[u8; 4]>);

impl Mixing {
    pub fn new(is_linear: bool) -> Self {
        let share = |byte: usize| byte as f32 / 255.0;
        Self {
            is_linear,
            values: std::array::from_fn(
                |byte| if is_linear { linear_from_srgb(share(byte)) } else { share(byte) },
            ),
        }
    }

    pub fn texel(&self, pixel: [u8; 4]) -> Vec4 {
        let [red, green, blue, alpha] = pixel.map(usize::from);
        Vec4::new(self.values[red], self.values[green], self.values[blue], 1.0) * (alpha as f32 / 255.0)
    }

    /// A picture and its ever smaller copies, down to one texel.
    pub fn levels(&self, size: UVec2, texels: Vec<Vec4>) -> impl Iterator<Item = Level> {
        let stored = |own: &Vec4| {
            if self.is_linear { own.truncate().map(srgb_from_linear).extend(own.w) } else { *own }
        };
        let bytes = move |own: &Vec4| (stored(own) * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        std::iter::successors(Some((size, texels)), |(size, texels)| {
            (*size != UVec2::ONE).then(|| halved(*size, texels))
        })
        .map(move |(size, texels)| (size, texels.iter().map(bytes).collect()))
    }
}

/// Each new texel is the mean of just the area that it covers, so an odd size loses nothing.
fn halved(size: UVec2, texels: &[Vec4]) -> (UVec2, Vec<Vec4>) {
    let half = (size / 2).max(UVec2::ONE);
    let taps = |old: u32, new: u32| -> Vec<Vec<(usize, f32)>> {
        let covered = |index: u32| {
            let (from, to) = (index * old, (index + 1) * old);
            let share = |own: u32| (to.min((own + 1) * new) - from.max(own * new)) as f32 / old as f32;
            (from / new..to.div_ceil(new)).map(|own| (own as usize, share(own))).collect()
        };
        (0..new).map(covered).collect()
    };
    let (columns, mut smaller) = (taps(size.x, half.x), Vec::with_capacity(half.element_product() as usize));
    for rows in taps(size.y, half.y) {
        smaller.extend(columns.iter().map(|columns| {
            let across = |y: usize| {
                columns.iter().map(|(x, share)| texels[y * size.x as usize + x] * share).sum::<Vec4>()
            };
            rows.iter().map(|(y, share)| across(*y) * share).sum::<Vec4>()
        }));
    }
    (half, smaller)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_has_the_mean_of_the_picture() {
        for size in [UVec2::new(37, 5), UVec2::new(1, 9), UVec2::new(16, 16), UVec2::new(3, 326)] {
            let texels: Vec<Vec4> = (0..size.element_product())
                .map(|index| Vec4::splat((index * index % 7) as f32 / 7.0))
                .collect();
            let mean = texels.iter().sum::<Vec4>().x / texels.len() as f32 * 255.0;
            let levels: Vec<Level> = Mixing::new(false).levels(size, texels).collect();
            assert_eq!(levels.len() as u32, size.max_element().ilog2() + 1);
            for (_, own) in levels {
                assert!(
                    (own.iter().map(|texel| f32::from(texel[0])).sum::<f32>() / own.len() as f32 - mean)
                        .abs()
                        < 0.6
                );
            }
        }
    }
}
