//! Paints a sky's box and its layers of cloud into one picture of all directions.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use karst_core::material::Image;

use super::scripts::{Factor, Script};
use super::surfaces::{Mix, Surfaces, bytes, texel};
use crate::builder::Builder;

const WIDTH: u32 = 2_048;
const HEIGHT: u32 = 1_024;

/// Clouds lie on a dome over a world of this radius.
const WORLD_RADIUS: f32 = 4_096.0;

/// Each picture's ending, and in Quake's axes the way to it, its right and its top.
const SIDES: [(&str, [Vec3; 3]); 6] = [
    ("rt", [Vec3::X, Vec3::NEG_Y, Vec3::Z]),
    ("lf", [Vec3::NEG_X, Vec3::Y, Vec3::Z]),
    ("bk", [Vec3::Y, Vec3::X, Vec3::Z]),
    ("ft", [Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z]),
    ("up", [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X]),
    ("dn", [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X]),
];

pub fn panorama(script: &Script, surfaces: &mut Surfaces, builder: &mut Builder) -> Image {
    let sides = SIDES.map(|(ending, _)| {
        script.sky_box.as_ref().and_then(|name| surfaces.picture(&format!("{name}_{ending}"), builder))
    });
    let clouds: Vec<_> = script
        .stages
        .iter()
        .filter_map(|stage| Some((stage, surfaces.picture(&stage.map, builder)?)))
        .collect();
    let is_opaque = clouds
        .first()
        .is_some_and(|(stage, _)| stage.blend[1] == Factor::Zero && stage.blend[0] == Factor::One);
    let is_blank = clouds.is_empty() && sides.iter().all(Option::is_none);
    let turns: Vec<(f32, f32)> =
        (0..WIDTH).map(|x| (((x as f32 + 0.5) / WIDTH as f32 - 0.5) * TAU).sin_cos()).collect();
    let color = |way: Vec3| {
        let axis = way.abs().max_position();
        let side = 2 * axis + usize::from(way[axis] < 0.0);
        let far = sides[side].as_ref().filter(|_| !is_opaque).map_or(Vec3::ZERO, |image| {
            let ([ahead, right, up], edge) = (SIDES[side].1, 0.5 / image.width.min(image.height) as f32);
            let uv = Vec2::new(way.dot(right), -way.dot(up)) / way.dot(ahead) * 0.5 + 0.5;
            texel(image, uv.clamp(Vec2::splat(edge), Vec2::splat(1.0 - edge))).truncate()
        });
        let (height, rise) = (script.cloud_height, way.z * WORLD_RADIUS);
        let reach = (rise * rise + height * (2.0 * WORLD_RADIUS + height)).sqrt() - rise;
        let uv =
            (way.truncate() * reach / (WORLD_RADIUS + height)).map(|along| along.clamp(-1.0, 1.0).acos());
        let mut mix = Mix::CLEAR;
        mix.own = far;
        clouds
            .iter()
            .fold(mix, |mix, (stage, image)| mix.under(stage, Some(texel(image, uv * stage.scale))))
            .own
    };
    let row = |y: u32| {
        let (level, up) = ((y as f32 + 0.5) / HEIGHT as f32 * PI).sin_cos();
        let blank = Vec3::new(0.62, 0.7, 0.8).lerp(Vec3::new(0.25, 0.4, 0.7), up.abs().sqrt());
        turns.iter().map(move |(sin, cos)| {
            bytes(if is_blank { blank } else { color(Vec3::new(sin * level, cos * level, up)) }.extend(1.0))
        })
    };
    Image {
        name: "sky".to_owned(),
        width: WIDTH,
        height: HEIGHT,
        pixels: (0..HEIGHT).flat_map(row).collect(),
    }
}
