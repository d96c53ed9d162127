//! A terrain seen from above: its height, its biomes, or any one step of its recipe.

use glam::{DVec2, Vec3};
use karst_core::Result;
use karst_core::material::Image;

use super::{BIOME_COLORS, Preview, span};
use crate::Terrain;

fn ramp(stops: &[(f32, [u8; 3])], value: f32) -> Vec3 {
    let color = |index: usize| Vec3::from(stops[index].1.map(f32::from));
    let after = stops.iter().position(|(at, _)| *at >= value).unwrap_or(stops.len() - 1).max(1);
    color(after - 1).lerp(
        color(after),
        ((value - stops[after - 1].0) / (stops[after].0 - stops[after - 1].0)).clamp(0.0, 1.0),
    )
}

/// North, which is −Z, is up.
pub fn preview(
    terrain: &Terrain,
    name: &str,
    centre: DVec2,
    width_m: f64,
    [width, height]: [u32; 2],
) -> Result<Preview> {
    let (recipe, pixel_m, row) = (&terrain.generator.recipe, width_m / f64::from(width), width as usize);
    // At whole metres, and coarser ones where it can be, edits and land are read from few tiles.
    let grain_m = [64.0, 8.0, 1.0].into_iter().find(|grain_m| pixel_m >= 4.0 * grain_m).unwrap_or(1e-3);
    let along = |middle: f64, index: u32, count: u32| {
        ((middle + (f64::from(index) - f64::from(count - 1) / 2.0) * pixel_m) / grain_m).round() * grain_m
    };
    let (x, z): (Vec<f64>, Vec<f64>) = (0..width * height)
        .map(|index| (along(centre.x, index % width, width), along(centre.y, index / width, height)))
        .unzip();

    let heights_m = if ["height", "biome"].contains(&name) { terrain.heights_m(&x, &z) } else { Vec::new() };
    let light = |index: usize| {
        let rise = |other: usize, along: &[f64]| {
            (heights_m[index] - heights_m[other]) / (along[index] - along[other]).max(1e-3) as f32
        };
        let normal = Vec3::new(
            -rise(index - usize::from(!index.is_multiple_of(row)), &x),
            1.0,
            -rise(index.checked_sub(row).unwrap_or(index), &z),
        )
        .normalize();
        0.42 + 0.75 * normal.dot(Vec3::new(-0.5, 0.707, -0.5)).max(0.0)
    };
    let (colors, legend): (Vec<Vec3>, String) = match name {
        "height" => {
            let ([low, high], water_m) = (span(&heights_m), recipe.climate.water_level_m.unwrap_or(f32::MIN));
            let land = [
                (0.0, [96, 146, 78]),
                (0.25, [150, 170, 100]),
                (0.55, [168, 140, 104]),
                (0.8, [170, 165, 160]),
                (1.0, [250, 250, 250]),
            ];
            let color = |(index, height_m): (usize, &f32)| match *height_m < water_m {
                true => ramp(&[(0.0, [110, 170, 205]), (30.0, [35, 80, 140])], water_m - height_m),
                false => {
                    ramp(&land, (height_m - low.max(water_m)) / (high - low.max(water_m)).max(1.0))
                        * light(index)
                }
            };
            (heights_m.iter().enumerate().map(color).collect(), format!("from {low:.1} to {high:.1} m"))
        }
        "biome" => {
            let shares = terrain.generator.evaluate(
                &recipe.biomes.iter().map(|biome| biome.share).collect::<Vec<_>>(),
                &x,
                &z,
            );
            let (colors, none) = (BIOME_COLORS.iter().cycle(), Vec3::splat(110.0));
            let mixed = |index: usize| {
                shares
                    .iter()
                    .zip(colors.clone())
                    .map(|(share, color)| (Vec3::from(color.map(f32::from)) - none) * share[index])
                    .sum::<Vec3>()
                    + none
            };
            let names =
                recipe.biomes.iter().zip(colors.clone()).map(|(biome, [red, green, blue])| {
                    format!("{} #{red:02x}{green:02x}{blue:02x}", biome.name)
                });
            (
                (0..x.len()).map(|index| mixed(index) * light(index)).collect(),
                names.chain(["none grey".to_owned()]).collect::<Vec<_>>().join(", "),
            )
        }
        _ => {
            let field = recipe.step(name)?;
            let values = terrain.generator.evaluate(&[field], &x, &z).swap_remove(0);
            let [low, high] = span(&values);
            (
                values
                    .iter()
                    .map(|value| Vec3::splat(255.0 * (value - low) / (high - low).max(1e-20)))
                    .collect(),
                format!("from {low:.3}, black, to {high:.3}"),
            )
        }
    };
    let pixels =
        colors.into_iter().map(|color| color.extend(255.0).to_array().map(|value| value as u8)).collect();
    terrain
        .check()
        .map(|()| Preview { image: Image { name: name.to_owned(), width, height, pixels }, legend })
}
