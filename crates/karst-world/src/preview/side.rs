//! A side view: a layer's tiles, its biomes, or any one step of its recipe.

use glam::{DVec2, Vec3};
use karst_core::Result;
use karst_core::material::Image;

use super::{BIOME_COLORS, Preview, span};
use crate::generator::SideView;

const SKY: [u8; 3] = [176, 212, 236];
const HOLLOW: [u8; 3] = [24, 22, 30];
const GROUND: [u8; 3] = [110; 3];
const LINE: [u8; 3] = [255, 150, 40];

fn listed<'a>(entries: impl Iterator<Item = (&'a str, [u8; 3])>) -> String {
    let mut all: Vec<String> = Vec::new();
    for entry in entries.map(|(name, [red, green, blue])| format!("{name} #{red:02x}{green:02x}{blue:02x}")) {
        all.extend((!all.contains(&entry)).then_some(entry));
    }
    all.join(", ")
}

pub fn preview(
    view: &SideView,
    name: &str,
    centre: DVec2,
    width_m: f64,
    [width, height]: [u32; 2],
) -> Result<Preview> {
    let (recipe, pixel_m) = (&view.generator.recipe, width_m / f64::from(width));
    let along = |middle: f64, count: u32, step_m: f64| {
        (0..count)
            .map(|index| middle + (f64::from(index) - f64::from(count - 1) / 2.0) * step_m)
            .collect::<Vec<_>>()
    };
    let (x, y) = (along(centre.x, width, pixel_m), along(centre.y, height, -pixel_m));
    let heights_m = view.values(recipe.height, &x, &[0.0]);
    let mut pixels = Vec::with_capacity(x.len() * y.len());
    // It is given a pixel's number, its column, its row and its depth.
    let mut paint = |color: &dyn Fn(usize, usize, usize, f64) -> [u8; 3]| {
        for (row, y) in y.iter().enumerate() {
            pixels.extend(heights_m.iter().enumerate().map(|(column, height_m)| {
                let [red, green, blue] = color(row * x.len() + column, column, row, f64::from(*height_m) - y);
                [red, green, blue, 255]
            }));
        }
    };
    let legend = if let Some(layer) = recipe.layers.iter().find(|own| own.name == name) {
        let usual = |tile: &str| {
            BIOME_COLORS[layer.rules.iter().position(|own| own.tile.as_deref() == Some(tile)).unwrap_or(0)
                % BIOME_COLORS.len()]
        };
        let looks = || {
            layer.rules.iter().map(|rule| {
                rule.tile.as_deref().map(|tile| (tile, rule.color.unwrap_or_else(|| usual(tile))))
            })
        };
        let (colors, rules): (Vec<_>, _) =
            ([None].into_iter().chain(looks()).collect(), view.rules(layer, &x, &y));
        paint(&|index, _, _, depth_m| {
            colors[usize::from(rules[index])].map_or(if depth_m < 0.0 { SKY } else { HOLLOW }, |own| own.1)
        });
        listed(looks().flatten())
    } else if name == "biome" {
        let (none, biomes) = (Vec3::from(GROUND.map(f32::from)), || {
            recipe.biomes.iter().zip(BIOME_COLORS.into_iter().cycle())
        });
        let mut colors = vec![none; x.len()];
        for (biome, color) in biomes() {
            let shares = view.values(biome.share, &x, &[0.0]);
            colors
                .iter_mut()
                .zip(shares)
                .for_each(|(own, share)| *own += (Vec3::from(color.map(f32::from)) - none) * share);
        }
        paint(&|_, column, _, depth_m| {
            if depth_m < 0.0 { HOLLOW } else { colors[column].to_array().map(|own| own as u8) }
        });
        listed(biomes().map(|(biome, color)| (&*biome.name, color)).chain([("none", GROUND)]))
    } else if name == "height" {
        let [low, high] = span(&heights_m);
        paint(&|_, _, row, depth_m| match depth_m < 0.0 {
            _ if (0.0..pixel_m).contains(&y[row]) => LINE,
            true => SKY,
            false => GROUND,
        });
        format!("from {low:.1} to {high:.1} m; the line is y = 0")
    } else {
        let field = recipe.step(name)?;
        let values = view.values(field, &x, if view.is_of_surface(field) { &[0.0] } else { &y });
        let [low, high] = span(&values);
        let share = |index: usize| (values[index] - low) / (high - low).max(1e-20);
        if view.is_of_surface(field) {
            paint(&|_, column, row, _| {
                if 0.9 - 0.8 * share(column) < row as f32 / height as f32 { GROUND } else { HOLLOW }
            });
            format!("a graph along the surface, from {low:.3} to {high:.3}")
        } else {
            paint(&|index, _, _, depth_m| {
                if (0.0..pixel_m).contains(&depth_m) { LINE } else { [(255.0 * share(index)) as u8; 3] }
            });
            format!("from {low:.3}, black, to {high:.3}; the line is the surface")
        }
    };
    Ok(Preview { image: Image { name: name.to_owned(), width, height, pixels }, legend })
}
