//! Leaks, rims, seams and noise.

use glam::{Quat, Vec3};
use karst_bake::Options;
use serde_json::json;

use crate::blockout::{Blockout, block, inside_out, shell};
use crate::support::*;

#[test]
fn no_light_passes_a_thin_wall_and_none_is_lost_beside_it() {
    let mut random = fastrand::Rng::with_seed(2);
    for case in 0..if std::env::var_os("KARST_SOAK").is_some() { 200 } else { 12 } {
        let (turn, shift) = (
            Quat::from_rotation_y(if case < 3 { 0.0 } else { random.f32() * 3.0 }),
            Vec3::new(random.f32(), 0.0, random.f32()),
        );
        let place = |x: f32, z: f32| turn * Vec3::new(x, 0.0, z) + shift;
        // A hut on one wide floor: solid walls of 5 cm or 40 cm, or single faces.
        let thickness = [0.05, 0.4, 0.0][case % 3];
        let hut = if thickness > 0.0 {
            shell([-1.0, -0.5, -1.0], [1.0, 2.0, 1.0], thickness)
        } else {
            inside_out(block([-1.0, -0.5, -1.0], [1.0, 2.0, 1.0]))
        };
        let mut level = with_floor(4.0);
        let black = level.paint([0.0; 3], json!({}));
        let node = level.mesh("hut", &hut, black);
        (node["rotation"], node["translation"]) = (json!(turn.to_array()), json!(shift.to_array()));
        level.light("directional", 1e5, [0.0; 3])["extras"] = json!({ "radius_deg": 0 });
        let baked = baked(&level, &options(4.0, 16));
        let mut dim = 0;
        for (step, side) in (0..=20).flat_map(|step| (0..4).map(move |side| (step as f32 / 10.0 - 1.0, side)))
        {
            let lux = |out: f32, along: f32| {
                let point =
                    [place(out, along), place(-out, along), place(along, out), place(along, -out)][side];
                baked.floor(point.x, point.z)
            };
            let inside = if thickness > 0.0 { 0.999 } else { 0.98 };
            assert_eq!(lux(inside, step * 0.96), 0.0, "case {case}, inside at {step} on side {side}");
            dim += usize::from(lux(1.04 + thickness, step * 0.7) < 0.9e5);
        }
        assert!(dim <= 2, "case {case} has a dark rim");
    }
}

#[test]
fn a_smooth_surface_has_no_seam_and_no_facets_but_a_hard_edge_stays_hard() {
    let mut level = Blockout::new();
    add_ball(&mut level, 0, false);
    level.mesh("crate", &block([3.0, 0.0, 0.0], [4.0, 1.0, 1.0]), 0);
    level.light("directional", 1.0, [0.0; 3]);
    let baked = baked(&level, &options(12.0, 16));
    for step in 0..400 {
        let way =
            Quat::from_rotation_y(step as f32 * 2.4) * Quat::from_rotation_x(step as f32 / 290.0) * Vec3::Y;
        assert!((baked.lux(way, way).x - way.y).abs() < 0.02, "{} at {way}", baked.lux(way, way).x);
    }
    assert_eq!(
        [baked.lux([3.999, 1.0, 0.5], Vec3::Y).x, baked.lux([4.0, 0.999, 0.5], Vec3::X).x],
        [1.0, 0.0]
    );
}

fn gloomy() -> Blockout {
    let mut level = Blockout::new();
    level.mesh("west", &plane([-2.0; 2], [0.0, 2.0], 0.0), 0);
    level.mesh("east", &plane([0.0, -2.0], [2.0; 2], 0.0), 0);
    level.mesh("room", &inside_out(block([-2.0, -1.0, -2.0], [2.0; 3])), 0);
    level.mesh("shelf", &block([-1.0, 1.0, -1.0], [1.0, 1.1, 1.0]), 0);
    level.light("point", 10.0, [0.3, 1.4, 0.0]);
    level
}

#[test]
fn denoising_nears_the_truth_and_closes_the_seam_between_two_meshes() {
    let [truth, noisy, denoised] = [(512, true), (16, false), (16, true)]
        .map(|(samples, denoises)| baked(&gloomy(), &Options { denoises, ..options(5.0, samples) }));
    let error = |own: &Baked| {
        let points =
            (0..200u8).map(|step| (f32::from(step % 20) * 0.19 - 1.8, f32::from(step / 20) * 0.39 - 1.8));
        points.map(|(x, z)| (own.floor(x, z) / truth.floor(x, z) - 1.0).powi(2)).sum::<f32>().sqrt()
    };
    assert!(error(&denoised) < 0.6 * error(&noisy), "{} and {}", error(&denoised), error(&noisy));
    for z in (0..30).map(|step| step as f32 / 10.0 - 1.5) {
        near(denoised.floor(-0.002, z), denoised.floor(0.002, z), 0.01);
    }
}

#[test]
fn each_turn_of_a_spiral_ramp_has_its_own_light() {
    let point = |step: u8, radius: f32| {
        Quat::from_rotation_y(f32::from(step) * std::f32::consts::PI / 12.0)
            * Vec3::new(radius, f32::from(step) / 48.0, 0.0)
    };
    let ramp: Vec<_> = (0..48)
        .flat_map(|step| {
            [
                [point(step, 2.0), point(step, 4.0), point(step + 1, 4.0)],
                [point(step, 2.0), point(step + 1, 4.0), point(step + 1, 2.0)],
            ]
        })
        .collect();
    let mut level = Blockout::new();
    level.mesh("ramp", &ramp, 0);
    set_attribute(&mut level, "NORMAL", ramp.as_flattened().iter().map(|_| [0.0, 1.0, 0.0]));
    level.light("directional", 1.0, [0.0; 3]);
    let baked = baked(&level, &Options { bounces: 0, ..options(4.0, 4) });
    for step in 2..22 {
        assert_eq!(
            [step, step + 24].map(|step| (baked.lux(point(step, 3.0), Vec3::Y).x * 20.0).round()),
            [0.0, 20.0]
        );
    }
}
