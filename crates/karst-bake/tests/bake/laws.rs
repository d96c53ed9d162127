//! Cases with a closed form.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};
use karst_bake::Options;
use karst_core::baked::BASIS;
use serde_json::json;

use crate::blockout::{Blockout, block, inside_out};
use crate::support::*;

#[test]
fn a_sealed_glowing_room_holds_every_bounce_on_its_walls_and_in_its_air() {
    let room = block([-1.0, 0.0, -1.5], [1.0, 2.0, 1.5]);
    // The second is a plain cube from Blender, seen from inside.
    for (triangles, is_double_sided) in [(inside_out(room.clone()), false), (room, true)] {
        let (mut level, color) = (Blockout::new(), Vec3::new(0.2, 0.5, 0.9));
        let glow =
            level.paint(color.into(), json!({ "emissiveFactor": [1, 1, 1], "doubleSided": is_double_sided }));
        level.mesh("room", &triangles, glow);
        let (baked, wanted) = (baked(&level, &options(4.0, 1_024)), PI / (1.0 - color));
        near(
            (0..100u8)
                .map(|step| {
                    baked
                        .lux(
                            [f32::from(step % 10) / 4.5 - 1.0, 0.0, f32::from(step / 10) / 3.0 - 1.5],
                            Vec3::Y,
                        )
                        .z
                })
                .sum::<f32>()
                / 100.0,
            wanted.z,
            0.005,
        );
        for (point, normal) in
            [([0.0, 0.0, 0.0], Vec3::Y), ([0.99, 2.0, 1.49], Vec3::NEG_Y), ([-1.0, 0.3, 1.0], Vec3::X)]
        {
            (0..3).for_each(|own| near(baked.lux(point, normal)[own], wanted[own], 0.03));
        }
        let volume = &baked.bake.volume;
        let cell = ((Vec3::Y - volume.corner) / volume.cell_m).round().as_uvec3();
        let probe = volume.probes[((cell.z * volume.counts.y + cell.y) * volume.counts.x + cell.x) as usize];
        near(
            probe.iter().flat_map(|side| side.light).map(|own| own.get().y).sum::<f32>() / 6.0,
            wanted.y,
            0.03,
        );
    }
}

#[test]
fn a_lamp_a_spot_the_sun_and_the_sky_over_a_plane() {
    let lit = |kind: &str, change: &dyn Fn(&mut Blockout)| {
        let mut level = with_floor(5.0);
        level.light(kind, 1.0, [0.0, 2.0, 0.0]);
        change(&mut level);
        baked(&level, &options(8.0, 32))
    };
    let lamp = lit("point", &|_| {});
    for x in [0.0f32, 1.0, 4.9] {
        near(lamp.floor(x, 0.0), 2.0 / (x * x + 4.0).powf(1.5), 0.01);
    }
    let spot = lit("spot", &|level| {
        level.json["extensions"]["KHR_lights_punctual"]["lights"][0]["spot"] =
            json!({ "innerConeAngle": 0.3, "outerConeAngle": 0.5 })
    });
    near(spot.floor(0.0, 0.0), 0.25, 0.01);
    assert_eq!(spot.floor(1.4, 0.0), 0.0);
    let day = lit("directional", &|level| {
        level.json["nodes"][1]["rotation"] = json!(Quat::from_rotation_x(-PI / 6.0).to_array());
        set_scene(level, json!({ "sky_nits": 2 }));
    });
    near(day.floor(1.0, 1.0), 0.5 + 2.0 * PI, 0.01);
}

#[test]
fn a_glowing_panel_gives_its_form_factor() {
    let mut level = with_floor(2.0);
    level.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 0, 1]);
    let glow = level.paint([0.0; 3], json!({ "emissiveFactor": [1, 1, 1] }));
    level.mesh("panel", &inside_out(plane([-0.5; 2], [0.5; 2], 1.0)), glow);
    let slant = 0.5 / 1.25f32.sqrt();
    near(baked(&level, &options(8.0, 256)).floor(0.0, 0.0), 4.0 * slant * slant.atan(), 0.02);
}

#[test]
fn a_light_counts_once_whether_it_is_baked_live_or_for_bounce_only() {
    for (mode, bounces, wanted) in
        [("baked", 64, 2.0), ("baked", 1, 1.5), ("baked", 0, 1.0), ("bounce", 64, 1.0), ("live", 64, 0.0)]
    {
        let mut level = Blockout::new();
        add_ball(&mut level, 0, true);
        level.light("point", 1.0, [0.0; 3])["extras"] = json!({ "bake": mode });
        level.light("point", 1.0, [0.0, 9.0, 0.0]);
        let baked = baked(&level, &Options { bounces, ..options(6.0, 64) });
        near(baked.lux([0.6, 0.8, 0.0], Vec3::new(-0.6, -0.8, 0.0)).x, wanted, 0.03);
        let files = level.files().with(&[("level.glb.bake", baked.bake.encode())]);
        let live = karst_assets::level::Level::load(&files, "level.glb").unwrap().model.lights.len();
        assert_eq!(live, usize::from(mode != "baked"));
    }
}

#[test]
fn a_hundred_lamps_bounce_as_one_that_is_a_hundred_times_as_bright() {
    let (mut level, mut random) = (Blockout::new(), fastrand::Rng::with_seed(1));
    add_ball(&mut level, 0, true);
    for _ in 0..100 {
        level.light("point", 0.01, [(); 3].map(|()| random.f32() * 0.6 - 0.3))["extras"] =
            json!({ "bake": "bounce" });
    }
    near(baked(&level, &options(8.0, 256)).lux([1.0, 0.0, 0.0], Vec3::NEG_X).x, 1.0, 0.04);
}

#[test]
fn textures_colour_bounces_and_cut_shadows() {
    let mut level = Blockout::new();
    let red = texture(&mut level, &[[255, 0, 0, 255]]);
    let red = level.paint([0.5; 3], json!({ "pbrMetallicRoughness": { "baseColorTexture": red } }));
    add_ball(&mut level, red, true);
    level.light("point", 1.0, [0.0; 3]);
    let lux = baked(&level, &options(6.0, 64)).lux([1.0, 0.0, 0.0], Vec3::NEG_X);
    assert!(lux.abs_diff_eq(Vec3::new(2.0, 1.0, 1.0), 0.06), "{lux}");

    let mut level = with_floor(2.0);
    let slats = texture(&mut level, &[[0, 0, 0, 255], [0; 4]]);
    let slats = level.paint(
        [1.0; 3],
        json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": slats } }),
    );
    let glass = level.paint([0.0; 3], json!({ "alphaMode": "BLEND", "alpha": 0.25 }));
    level.mesh("slats", &plane([-2.0; 2], [2.0, 0.0], 1.0), slats);
    level.mesh("glass", &plane([-2.0, 0.0], [2.0; 2], 1.0), glass);
    level.light("directional", 100.0, [0.0; 3]);
    let baked = baked(&level, &options(16.0, 4));
    assert_eq!([0.25, 0.75].map(|x| baked.floor(x, -1.0)), [0.0, 100.0]);
    near((0..50).map(|step| baked.floor(step as f32 / 15.0 - 1.7, 1.0)).sum::<f32>() / 50.0, 75.0, 0.06);
}

#[test]
fn three_layers_lean_toward_the_light_and_their_mean_is_the_irradiance() {
    let bake = |is_bumped: bool, denoises: bool| {
        let mut level = Blockout::new();
        let flat = texture(&mut level, &[[128, 128, 255, 255]]);
        let floor =
            level.paint([0.5; 3], if is_bumped { json!({ "normalTexture": flat }) } else { json!({}) });
        let glow = level.paint([0.0; 3], json!({ "emissiveFactor": [1, 1, 1] }));
        level.mesh("floor", &plane([-1.0; 2], [1.0; 2], 0.0), floor);
        // The bitangent is −Z, and the light is off to +X and −Z.
        set_attribute(&mut level, "NORMAL", [[0.0, 1.0, 0.0]; 6].into_iter());
        set_attribute(&mut level, "TANGENT", [[1.0, 0.0, 0.0, 1.0]; 6].into_iter());
        level.mesh("panel", &inside_out(plane([1.5, -3.5], [2.5, -2.5], 9.0)), glow);
        baked(&level, &Options { denoises, ..options(8.0, 16) })
    };
    let way = Vec3::new(2.0, 3.0, 9.0);
    for bumped in [bake(true, true), bake(true, false)] {
        near(bumped.floor(0.0, 0.0), bake(false, true).floor(0.0, 0.0), 0.02);
        let places = &bumped.bake.parts[0].1;
        let uvs = || places.iter().map(|own| Vec2::from(own.uv.map(f32::from)) / 65_535.0);
        let layers = bumped.bake.lightmap.read(uvs().sum::<Vec2>() / 6.0, places[0].layer, true, false);
        for (lux, basis) in layers.iter().zip(BASIS) {
            near(lux.x / bumped.floor(0.0, 0.0), 3f32.sqrt() * basis.dot(way) / way.z, 0.03);
        }
    }
}
