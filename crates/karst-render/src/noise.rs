//! The tiling noise that clouds, waves and ground variation are made from.

use std::f32::consts::TAU;

use glam::Vec2;
use karst_core::material::Image;
use karst_core::random::Random;

const SIDE: usize = 256;

/// Red and green are two unrelated fields about 0.5. Blue and alpha are the slope of red.
pub fn image() -> Image {
    let [first, second] = [1, 2].map(fractal);
    let byte = |value: f32| (127.5 + 127.5 * value).round() as u8;
    let pixel = |i: usize| {
        let (x, y) = (i % SIDE + SIDE, i / SIDE + SIDE);
        let at = |x: usize, y: usize| first[y % SIDE * SIDE + x % SIDE];
        [first[i], second[i], 3.0 * (at(x + 1, y) - at(x - 1, y)), 3.0 * (at(x, y + 1) - at(x, y - 1))]
            .map(byte)
    };
    Image {
        name: "noise".to_owned(),
        width: SIDE as u32,
        height: SIDE as u32,
        pixels: (0..SIDE * SIDE).map(pixel).collect(),
    }
}

/// Four octaves of gradient noise. The finest is four texels wide, so that it filters smoothly.
fn fractal(seed: u64) -> Vec<f32> {
    let mut random = Random::keyed(&[seed]);
    let mut values = vec![0.0; SIDE * SIDE];
    for (cells, amplitude) in [(8, 1.1), (16, 0.55), (32, 0.28), (64, 0.14)] {
        let gradients: Vec<Vec2> =
            (0..cells * cells).map(|_| Vec2::from_angle(random.fraction() as f32 * TAU)).collect();
        let shift = [(); 2].map(|()| random.below(SIDE as u64) as usize);
        for (i, value) in values.iter_mut().enumerate() {
            let place = Vec2::new((i % SIDE + shift[0]) as f32, (i / SIDE + shift[1]) as f32) * cells as f32
                / SIDE as f32;
            let (cell, within) = (place.as_uvec2(), place - place.as_uvec2().as_vec2());
            let corner = |x: usize, y: usize| {
                let gradient =
                    gradients[(cell.y as usize + y) % cells * cells + (cell.x as usize + x) % cells];
                gradient.dot(within - Vec2::new(x as f32, y as f32))
            };
            let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
            let along_x = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
            *value += amplitude * (along_x(0) + (along_x(1) - along_x(0)) * ease.y);
        }
    }
    values
}
