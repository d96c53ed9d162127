use std::sync::Arc;

use glam::{DVec3, Quat, Vec3, Vec4};
use karst_assets::Shape;
use karst_core::fixture::{Decal, Probe};
use karst_core::frame::{Change, ModelId, ObjectId, ObjectStyle, Particle, Placement};
use karst_core::material::{Alpha, Image, Texture};
use karst_core::render::Path;
use karst_core::terrain::Climate;
use karst_render::SHADER_FILES;

use crate::support::{BOX, Stage, differing, green, nits};

fn unlit(stage: &mut Stage, id: u64, color: Vec4) -> ModelId {
    stage.model(10 + id, Shape::Box, |model| {
        let material = &mut model.materials[0];
        (material.unlit, material.base_color) = (true, color);
        material.alpha = if color.w < 1.0 { Alpha::Blend } else { Alpha::Opaque };
    })
}

fn metal(stage: &mut Stage, shape: Shape, roughness: f32) -> ModelId {
    stage.model(9, shape, |model| {
        (model.materials[0].metallic, model.materials[0].roughness) = (1.0, roughness)
    })
}

fn probe(stage: &mut Stage, at: DVec3, size_m: f32) {
    let probe = Probe { size_m: Vec3::splat(size_m), renews: true };
    stage.frame.changes.push(Change::SetProbe(
        ObjectId::Fixtures(1),
        probe,
        Placement::at(at),
        Some(ObjectId::Entity(1)),
    ));
}

/// The six walls of a cube 10 m wide round the origin.
fn room(stage: &mut Stage, color: impl Fn(usize) -> f32) {
    for side in 0..6 {
        let (axis, model) =
            (Vec3::AXES[side / 2], unlit(stage, 10 + side as u64, Vec3::splat(color(side)).extend(1.0)));
        let centre = axis * if side % 2 == 0 { 5.5 } else { -5.5 };
        stage.add(10 + side as u64, model, centre.as_dvec3(), Vec3::splat(12.0) - axis * 11.0);
    }
}

#[test]
fn white_metal_in_an_evenly_glowing_room_vanishes_at_any_roughness() {
    for roughness in [0.0, 0.3, 0.6, 1.0] {
        let mut stage = Stage::dark(|options| options.probe_size = 32);
        room(&mut stage, |_| 0.4);
        let empty = stage.aim(DVec3::Z * 3.0, 0.0, 0.0).draw().0;
        let ball = metal(&mut stage, Shape::Sphere, roughness);
        stage.add(1, ball, DVec3::ZERO, Vec3::splat(2.0));
        assert!(differing(&empty, &stage.draw().0, 50) > 3_000);
        probe(&mut stage, DVec3::ZERO, 10.0);
        assert_eq!(differing(&empty, &stage.draw().0, 3), 0, "{roughness}");
    }
}

#[test]
fn a_mirror_shows_each_wall_where_it_is_and_follows_a_change_within_six_frames() {
    let color = |side: usize| 0.1 + 0.15 * side as f32;
    let mut stage = Stage::dark(|options| options.probe_size = 64);
    room(&mut stage, color);
    let mirror = metal(&mut stage, Shape::Box, 0.0);
    stage.add(1, mirror, DVec3::ZERO, Vec3::ONE);
    probe(&mut stage, DVec3::ZERO, 10.0);
    let looks = [(90.0, 0.0), (-90.0, 0.0), (0.0, -90.0), (0.0, 90.0), (0.0, 0.0), (180.0, 0.0)];
    for (side, (yaw_deg, pitch_deg)) in looks.into_iter().enumerate() {
        let eye = DVec3::AXES[side / 2] * if side % 2 == 0 { 3.0 } else { -3.0 };
        assert!(
            (nits(&stage.aim(eye, yaw_deg, pitch_deg).draw().0, 96, 64) - color(side)).abs() < 0.02,
            "{side}"
        );
    }
    // Seen from behind, in the mirror: a mark up and to the camera's right stays up and to its right.
    let mark = unlit(&mut stage, 2, Vec4::W);
    stage.add(2, mark, DVec3::new(-0.8, 0.8, -4.99), Vec3::new(1.0, 1.0, 0.01));
    let image = (0..6).map(|_| stage.draw().0).last().unwrap();
    assert!(
        green(&image, 110, 50) < 60
            && [(82, 50), (110, 78), (82, 78)].iter().all(|(x, y)| green(&image, *x, *y) > 200)
    );
}

#[test]
fn a_decal_covers_just_its_box_on_both_paths_and_spares_what_is_bare() {
    let [deferred, forward] = [Path::Deferred, Path::Forward].map(|path| {
        let mut stage = Stage::dark(|options| options.path = path);
        stage.even_light(0.8);
        let origin = DVec3::splat(1e6);
        stage.add(0, BOX, origin - DVec3::Z * 4.5, Vec3::new(20.0, 20.0, 1.0));
        let (style, scale) = (ObjectStyle { takes_decals: false, ..Default::default() }, Vec3::splat(0.2));
        let placements = vec![Placement { scale, ..Placement::at(origin + DVec3::new(0.5, 0.5, -4.0)) }];
        stage.frame.changes.push(Change::AddObject {
            id: ObjectId::Entity(1),
            model: BOX,
            style,
            placements,
        });
        // Its top half is black, and its bottom half clear.
        let pixels = (0..512 * 512).map(|i| [0, 0, 0, if i < 512 * 256 { 255 } else { 0 }]).collect();
        stage.frame.changes.push(Change::SetDecalImage(
            0,
            Arc::new(Image { name: String::new(), width: 512, height: 512, pixels }),
        ));
        let decal =
            Decal { image: Some(0), size_m: Vec3::splat(2.0), color: Vec4::ONE, roughness: None, glow: 0.0 };
        let place = Placement::at(origin - DVec3::Z * 4.0);
        stage.frame.changes.push(Change::SetDecal(ObjectId::Fixtures(2), decal, place));
        let turned =
            Placement { rotation: Quat::from_rotation_y(3.0), ..Placement::at(place.position - DVec3::Y) };
        stage.frame.changes.push(Change::SetDecal(ObjectId::Fixtures(3), decal, turned));
        stage.aim(origin, 0.0, 0.0).draw().0
    });
    assert_eq!(differing(&deferred, &forward, 4), 0);
    // A metre there is 30.7 pixels.
    let dark = |x, y| green(&deferred, x, y) < 80;
    assert!(
        dark(67, 35) && dark(124, 61) && !dark(63, 50) && !dark(90, 31) && !dark(90, 67) && !dark(111, 48)
    );
    assert!((0..192).all(|x| !dark(x, 80)));
}

#[test]
fn a_sunken_surface_looks_just_as_one_that_is_really_that_deep() {
    let picture = |relief_m: f32, sunk_m: f64| {
        let mut stage = Stage::dark(|_| {});
        let model = stage.model(2, Shape::Box, |model| {
            let stripes = (0..64).map(|x| if x % 16 < 8 { 255 } else { 0 }).map(|v| [v, v, v, 255]).collect();
            model.images = vec![
                Image { name: String::new(), width: 64, height: 1, pixels: stripes }.into(),
                Image { name: String::new(), width: 1, height: 1, pixels: vec![[128, 128, 255, 102]] }.into(),
            ];
            let material = &mut model.materials[0];
            (material.base_color_texture, material.normal_texture) =
                (Some(Texture::new(0)), Some(Texture::new(1)));
            (material.unlit, material.relief_m) = (true, relief_m);
        });
        stage.add(0, model, DVec3::new(0.0, 0.0, -2.5 - sunk_m), Vec3::new(12.0, 30.0, 1.0));
        stage.aim(DVec3::ZERO, 20.0, 10.0).draw().0
    };
    let real = picture(0.0, 0.3);
    assert!(differing(&real, &picture(0.0, 0.0), 20) > 1_500);
    assert!(differing(&real, &picture(0.5, 0.0), 20) < 30);
}

#[test]
fn what_is_held_looks_the_same_anywhere_and_no_wall_hides_it() {
    let mut stage = Stage::dark(|_| {});
    let (model, style) =
        (unlit(&mut stage, 1, Vec4::ONE), ObjectStyle { held_by: Some(1), ..Default::default() });
    let placement =
        Placement { scale: Vec3::new(0.1, 0.1, 1.0), ..Placement::at(DVec3::new(0.2, -0.2, -0.6)) };
    stage.add(1, model, placement.position, placement.scale);
    let plain = stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0;
    stage.frame.changes.push(Change::AddObject {
        id: ObjectId::Entity(1),
        model,
        style,
        placements: vec![placement],
    });
    let eye = DVec3::splat(1e6);
    stage.add(2, BOX, eye - DVec3::X * 0.7, Vec3::ONE);
    assert!(stage.aim(eye, 90.0, 10.0).draw().0.pixels.iter().all(|pixel| pixel[1] < 5));
    stage.frame.views[0].holder = Some(1);
    assert!(differing(&plain, &stage.draw().0, 2) < 4 && green(&plain, 140, 110) == 255);
}

#[test]
fn smoke_and_glass_hide_each_other_by_distance() {
    let [behind, before] = [-6.0, -2.0].map(|z| {
        let mut stage = Stage::dark(|_| {});
        let glass = unlit(&mut stage, 1, Vec4::new(1.0, 1.0, 1.0, 0.9));
        stage.add(1, glass, DVec3::NEG_Z * 4.0, Vec3::ONE);
        stage.frame.particles = vec![Particle {
            position: DVec3::Z * z,
            streak: Vec3::ZERO,
            size_m: 2.0,
            color: Vec4::W,
            glow: 0.0,
        }];
        nits(&stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0, 96, 64)
    });
    assert!((behind - 0.9).abs() < 0.02 && before < 0.02, "{behind} {before}");
}

#[test]
fn water_swallows_light_by_distance_alike_for_what_is_solid_and_what_is_not() {
    let seen = |distance_m: f64, opacity: f32| {
        let mut stage = Stage::dark(|options| options.fog = false);
        stage.frame.climate = Some(Climate { water_level_m: Some(1.0), snow_line_m: 0.0 });
        let model = unlit(&mut stage, 1, Vec3::ONE.extend(opacity));
        stage.add(1, model, DVec3::NEG_Z * (distance_m + 0.5), Vec3::new(9.0, 1.0, 1.0));
        nits(&stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0, 96, 64)
    };
    let [near, middle, far] = [2.0, 8.0, 14.0].map(|distance_m| seen(distance_m, 1.0));
    assert!(far < 0.6 * near && (middle * middle / (near * far) - 1.0).abs() < 0.05);
    assert!((seen(8.0, 0.999) / middle - 1.0).abs() < 0.03);
}

#[test]
fn a_texture_beyond_the_gpu_is_scaled_down_and_keeps_its_brightness() {
    let mut stage = Stage::dark(|_| {});
    let model = stage.model(2, Shape::Box, |model| {
        let pixels = (0..1 << 17).map(|x| if x % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
        model.images = vec![Image { name: "wide".to_owned(), width: 1 << 17, height: 1, pixels }.into()];
        (model.materials[0].unlit, model.materials[0].base_color_texture) = (true, Some(Texture::new(0)));
    });
    stage.add(1, model, DVec3::NEG_Z * 2.0, Vec3::ONE);
    assert!((nits(&stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0, 96, 64) - 0.5).abs() < 0.02);
}

#[test]
fn the_engine_s_own_shaders_reload_and_any_mistake_keeps_the_last_good_picture() {
    let mut stage = Stage::dark(|_| {});
    stage.even_light(0.5);
    let first = stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0;
    let mut edit = |from: &str, to: &str| {
        let (path, text) = SHADER_FILES.iter().find(|(path, _)| *path == "sky.wgsl").unwrap();
        assert!(text.contains(from));
        stage
            .frame
            .changes
            .push(Change::SetEngineShaders("own".into(), vec![((*path).into(), text.replace(from, to))]));
        let (image, stats) = stage.draw();
        (image, stats.shader_fault.map(|fault| fault.to_string()))
    };
    let (darker, fault) = edit("view.backdrop, gone", "0.5 * view.backdrop, gone");
    assert!(fault.is_none() && (nits(&darker, 9, 9) / nits(&first, 9, 9) - 0.5).abs() < 0.03);
    for (from, to, place) in
        [("view.backdrop", "view.backdorp", "own/sky.wgsl:"), ("@binding(0)", "@binding(40)", "own: ")]
    {
        let (image, fault) = edit(from, to);
        assert!(fault.as_ref().unwrap().starts_with(place) && image == darker, "{fault:?}");
    }
    assert_eq!(edit("gone", "gone"), (first, None));
}

#[test]
fn what_glows_does_not_darken_an_automatic_exposure() {
    for path in [Path::Deferred, Path::Forward] {
        let [plain, glowing] = [0.0, 3.0].map(|glow| {
            let mut stage = Stage::dark(|options| options.path = path);
            stage.even_light(0.002);
            stage.frame.sky.auto_exposure = true;
            stage.floor();
            let model = stage.model(2, Shape::Box, |model| model.materials[0].emissive = Vec3::splat(glow));
            stage.add(1, model, DVec3::Y * 0.5, Vec3::ONE);
            stage.frame.particles = vec![Particle {
                position: DVec3::Y * 1.5,
                streak: Vec3::ZERO,
                size_m: 0.6,
                color: Vec4::new(1.0, 1.0, 1.0, glow / 3.0),
                glow,
            }];
            nits(&stage.aim(DVec3::Y * 3.0, 0.0, -89.0).draw().0, 5, 5)
        });
        assert!(plain > 0.02 && (glowing / plain - 1.0).abs() < 0.1, "{plain} {glowing}");
    }
}
