use std::f32::consts::PI;

use glam::{DVec3, Vec3};
use karst_assets::Shape;
use karst_core::frame::{Change, ObjectId, Placement};
use karst_core::light::Light;
use karst_core::material::Alpha;
use karst_core::random::Random;
use karst_core::render::Path;
use karst_core::view::Look;

use crate::support::{BALL, Stage, differing, green, nits};

fn bulb(candela: f32) -> Light {
    Light { candela: Vec3::splat(candela), range_m: 200.0, cone_rad: None, casts_shadow: false }
}

/// A spot points down.
fn hang(stage: &mut Stage, id: u64, light: Light, position: DVec3) {
    let rotation = Look { yaw_deg: 0.0, pitch_deg: -90.0 }.rotation().as_quat();
    stage.frame.changes.push(Change::SetLight(
        ObjectId::Fixtures(id),
        light,
        Placement { rotation, ..Placement::at(position) },
    ));
}

#[test]
fn a_white_object_in_a_uniform_white_sky_vanishes() {
    for path in [Path::Deferred, Path::Forward] {
        let mut stage = Stage::dark(|options| options.path = path);
        stage.even_light(0.5);
        let empty = stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0;
        for id in 0..10 {
            let finish = ((id / 5) as f32, (id % 5) as f32 / 4.0);
            let ball = stage.model(2 + id, Shape::Sphere, |model| {
                (model.materials[0].metallic, model.materials[0].roughness) = finish
            });
            stage.add(id, ball, DVec3::new((id % 5) as f64 - 2.0, (id / 5) as f64 - 0.5, -4.0), Vec3::ONE);
        }
        let (picture, stats) = stage.draw();
        assert!(stats.triangles > 5_000 && differing(&picture, &empty, 1) == 0, "{path:?}");
    }
}

#[test]
fn light_falls_with_the_square_of_distance_and_is_in_real_units() {
    let mut stage = Stage::dark(|_| {});
    stage.floor();
    stage.aim(DVec3::new(0.0, 3.0, 3.0), 0.0, -45.0);
    for height_m in [2.0f32, 3.0, 4.0, 8.0] {
        hang(&mut stage, 1, bulb(10.0), DVec3::Y * f64::from(height_m));
        let expected = 10.0 / (height_m * height_m) / PI;
        let ratio = nits(&stage.draw().0, 96, 64) / expected;
        assert!((0.96..1.04).contains(&ratio), "{height_m}: {ratio}");
    }
}

#[test]
fn a_spot_lights_its_cone_and_nothing_else() {
    let mut stage = Stage::dark(|_| {});
    stage.floor();
    hang(&mut stage, 1, Light { cone_rad: Some([0.29, 0.3]), ..bulb(150.0) }, DVec3::Y * 10.0);
    let picture = stage.aim(DVec3::Y * 10.0, 0.0, -90.0).draw().0;
    let radius_px = 0.297f32.tan() * 64.0 / 27.5f32.to_radians().tan();
    let lit = picture.pixels.iter().filter(|pixel| pixel[1] > 20).count() as f32;
    assert!((lit / (PI * radius_px * radius_px) - 1.0).abs() < 0.04);
}

#[test]
fn none_of_ten_thousand_lights_is_dropped() {
    let mut stage = Stage::dark(|_| {});
    stage.floor();
    stage.aim(DVec3::Y * 60.0, 0.0, -90.0);
    // A hundred faint lights at each of a hundred places are one bright one at each.
    let place = |id: u64| DVec3::new((id % 10) as f64 * 8.0 - 36.0, 2.0, (id / 10 % 10) as f64 * 6.0 - 27.0);
    let [few, many] = [100, 10_000].map(|count| {
        (0..count).for_each(|id| {
            hang(&mut stage, id, Light { range_m: 5.0, ..bulb(1_000.0 / count as f32) }, place(id))
        });
        stage.draw().0
    });
    assert!(few.pixels.iter().filter(|pixel| pixel[1] > 100).count() > 2_000);
    assert_eq!(differing(&few, &many, 1), 0);
}

#[test]
fn the_two_paths_agree_and_culling_lights_changes_no_pixel() {
    let picture = |path, culling| {
        let mut stage =
            Stage::new(|options| (options.path, options.culling, options.ssao) = (path, culling, true));
        let glass = stage.model(2, Shape::Sphere, |model| {
            (model.materials[0].alpha, model.materials[0].base_color.w) = (Alpha::Blend, 0.5)
        });
        let ember = stage.model(3, Shape::Box, |model| {
            (model.materials[0].emissive, model.materials[0].metallic) = (Vec3::new(2.0, 0.3, 0.01), 1.0)
        });
        stage.add(1_000, glass, DVec3::new(-1.0, 0.0, -3.0), Vec3::ONE);
        stage.add(1_001, ember, DVec3::new(-2.5, -1.0, -4.0), Vec3::ONE);
        let mut random = Random(9);
        for id in 0..200 {
            let [x, y, z] = [50.0, 4.0, 50.0].map(|span| (random.fraction() - 0.5) * span);
            hang(
                &mut stage,
                id,
                Light { range_m: 7.0, cone_rad: (id % 3 == 0).then_some([0.3, 0.9]), ..bulb(4e4) },
                DVec3::new(x, y, z),
            );
        }
        stage.clutter(DVec3::ZERO).draw().0
    };
    let deferred = picture(Path::Deferred, true);
    assert!(differing(&deferred, &picture(Path::Forward, true), 3) < 20);
    assert_eq!(differing(&deferred, &picture(Path::Deferred, false), 1), 0);
}

#[test]
fn a_lamp_s_shadow_falls_straight_on_every_side_and_is_drawn_again_only_when_something_moves() {
    let mut stage = Stage::dark(|_| {});
    let lamp = DVec3::new(1e6, 50.0, -3e5);
    hang(&mut stage, 1, Light { casts_shadow: true, range_m: 30.0, ..bulb(60.0) }, lamp);
    for way in [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z] {
        // Off the axis, so that a face that is turned or mirrored would miss.
        let way = (way + DVec3::new(0.31, 0.17, -0.23)).normalize();
        let (target, look) = (lamp + way * 6.0, Look::along(way));
        stage.add(2, BALL, target + way * 2.0, Vec3::splat(4.0));
        stage.add(3, BALL, lamp + way * 2.0, Vec3::splat(0.4));
        let (shaded, moved) = stage.aim(target - way * 2.0, look.yaw_deg, look.pitch_deg).draw();
        let (again, still) = stage.draw();
        assert!(differing(&shaded, &again, 0) == 0 && still.draw_calls < moved.draw_calls);
        stage.frame.changes.push(Change::MoveObject(ObjectId::Entity(3), Placement::at(lamp - way * 2.0)));
        assert!(green(&shaded, 96, 64) == 0 && green(&stage.draw().0, 96, 64) > 150, "{way}");
        assert!(green(&shaded, 96, 8) > 80, "{way}");
    }
}
