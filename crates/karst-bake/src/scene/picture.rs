//! Textures, as small as the light that they colour or cut allows.

use std::sync::LazyLock;

use glam::{Vec2, Vec4};
use karst_core::material::{Image, Wrap};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Picture {
    size: [u32; 2],
    clamps: [bool; 2],
    mirrors: [bool; 2],
    pixels: Vec<[u8; 4]>,
}

/// By `libm`, so that every machine of a farm agrees.
static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let srgb = byte as f64 / 255.0;
        (if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((srgb + 0.055) / 1.055, 2.4) }) as f32
    })
});

fn linear([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    let table = &*LINEAR;
    let [red, green, blue] = [red, green, blue].map(|byte| table[usize::from(byte)]);
    Vec4::new(red, green, blue, f32::from(alpha) / 255.0)
}

fn srgb(color: Vec4) -> [u8; 4] {
    let byte = |value: f32| {
        let above = LINEAR.partition_point(|own| *own < value).clamp(1, 255);
        (above - usize::from(value - LINEAR[above - 1] < LINEAR[above] - value)) as u8
    };
    [byte(color.x), byte(color.y), byte(color.z), (color.w * 255.0 + 0.5) as u8]
}

impl Picture {
    pub fn new(image: &Image, wrap: [Wrap; 2], longest_side: u32) -> Self {
        let whole = [image.width, image.height];
        let size = whole.map(|side| side.min(longest_side));
        let covered =
            |axis: usize, at: u32| at * whole[axis] / size[axis]..(at + 1) * whole[axis] / size[axis];
        let mean = |index: u32| {
            let (columns, rows) = (covered(0, index % size[0]), covered(1, index / size[0]));
            let count = (columns.len() * rows.len()) as f32;
            let pixels = rows.flat_map(|y| columns.clone().map(move |x| (y * image.width + x) as usize));
            srgb(pixels.map(|index| linear(image.pixels[index])).sum::<Vec4>() / count)
        };
        Self {
            size,
            clamps: wrap.map(|own| own == Wrap::Clamp),
            mirrors: wrap.map(|own| own == Wrap::Mirror),
            pixels: if size == whole {
                image.pixels.clone()
            } else {
                (0..size[0] * size[1]).map(mean).collect()
            },
        }
    }

    pub fn at(&self, uv: Vec2) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            let whole = (uv[axis] as i64).saturating_sub(i64::from(uv[axis] < 0.0));
            let part = if self.clamps[axis] { uv[axis] } else { uv[axis] - whole as f32 };
            let part = if self.mirrors[axis] && whole & 1 != 0 { 1.0 - part } else { part };
            ((part * self.size[axis] as f32) as u32).min(self.size[axis] - 1) as usize
        });
        linear(self.pixels[y * self.size[0] as usize + x])
    }

    pub fn is_whole(&self) -> bool {
        !self.pixels.is_empty()
            && self.pixels.len() as u64 == u64::from(self.size[0]) * u64::from(self.size[1])
    }
}
