use glam::{DVec3, Vec3};
use karst_assets::Shape;
use karst_core::frame::{Change, Particle, ShaderId};
use karst_core::material::{Alpha, Image, Texture};
use karst_core::random::Random;
use karst_core::render::{Inspection, Path, Tonemapper};
use karst_core::view::Focus;

use crate::support::{BOX, Stage, differing, green, nits};

fn glowing(stage: &mut Stage, id: u64, emission: f32, position: DVec3, size_m: f32) {
    let model = stage.model(10 + id, Shape::Box, |model| model.materials[0].emissive = Vec3::splat(emission));
    stage.add(id, model, position, Vec3::new(size_m, size_m, 0.01));
}

fn total_nits(image: &Image) -> f32 {
    (0..128).flat_map(|y| (0..192).map(move |x| nits(image, x, y))).sum()
}

#[test]
fn reinhard_halves_white() {
    let mut stage = Stage::dark(|options| options.tonemapper = Tonemapper::Reinhard);
    for light in [0.01, 0.2, 1.0, 7.0] {
        stage.even_light(light);
        let shown = nits(&stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0, 5, 5);
        assert!((shown / (light / (1.0 + light)) - 1.0).abs() < 0.04, "{light}");
    }
}

#[test]
fn bloom_and_blur_spread_light_and_keep_its_total() {
    let picture = |bloom, focus_m: Option<f32>| {
        let mut stage = Stage::dark(|options| options.bloom = bloom);
        glowing(&mut stage, 1, 0.9, DVec3::NEG_Z * 4.0, 1.0);
        stage.aim(DVec3::ZERO, 0.0, 0.0).frame.views[0].camera.focus =
            focus_m.map(|distance_m| Focus { distance_m, f_stop: 0.1 });
        stage.draw().0
    };
    let sharp = picture(false, None);
    for spread in [picture(true, None), picture(false, Some(0.5))] {
        assert!(differing(&sharp, &spread, 5) > 150);
        assert!((total_nits(&spread) / total_nits(&sharp) - 1.0).abs() < 0.05);
    }
    assert_eq!(differing(&sharp, &picture(false, Some(4.0)), 1), 0);
}

#[test]
fn a_pixel_that_is_not_a_number_does_not_spread() {
    let [clean, spoilt] = [0.0, f32::NAN].map(|candela| {
        let mut stage = Stage::dark(|options| (options.bloom, options.path) = (true, Path::Forward));
        stage.even_light(0.3);
        stage.frame.sky.auto_exposure = true;
        stage.floor();
        let model = stage.model(2, Shape::Box, |model| {
            model.meshes[0].vertices.iter_mut().for_each(|vertex| vertex.normal[0] += candela)
        });
        let bad = stage
            .model(3, Shape::Box, |model| model.materials[0].base_color = glam::Vec4::splat(1.0 + candela));
        stage.add(1, model, DVec3::new(0.0, 1.0, -30.0), Vec3::splat(0.4));
        stage.add(2, bad, DVec3::new(3.0, 1.0, -30.0), Vec3::splat(0.4));
        stage.aim(DVec3::Y, 0.0, 0.0).frame.views[0].camera.focus =
            Some(Focus { distance_m: 1.0, f_stop: 0.5 });
        stage.draw().0
    });
    assert!(differing(&clean, &spoilt, 8) < 60);
}

#[test]
fn automatic_exposure_shows_a_dim_room_and_a_bright_one_alike() {
    let [dim, bright] = [0.003, 4.0].map(|light| {
        let mut stage = Stage::dark(|_| {});
        stage.even_light(light);
        stage.frame.sky.auto_exposure = true;
        stage.floor();
        let first = nits(&stage.aim(DVec3::Y, 0.0, -80.0).draw().0, 96, 64);
        stage.frame.time_s = 100.0;
        assert!(
            (nits(&stage.draw().0, 96, 64) / first - 1.0).abs() < 0.05,
            "it has settled by the first frame"
        );
        first
    });
    assert!(dim > 0.04 && dim < bright && bright < 0.5, "{dim} {bright}");
}

#[test]
fn ssao_darkens_a_crease_and_leaves_open_ground_alone() {
    let mut stage = Stage::dark(|options| options.ssao = true);
    stage.even_light(0.5);
    stage.floor();
    stage.add(1, BOX, DVec3::NEG_Z * 3.5, Vec3::new(50.0, 50.0, 1.0));
    let picture = stage.aim(DVec3::Y * 3.0, 0.0, -45.0).draw().0;
    let [wall, crease, floor] = [20, 64, 110].map(|y| nits(&picture, 96, y));
    assert!(
        (wall - 0.5).abs() < 0.01 && (floor - 0.5).abs() < 0.01 && crease < 0.42,
        "{wall} {crease} {floor}"
    );
}

#[test]
fn a_cutout_keeps_its_coverage_at_a_distance() {
    let mut random = Random(1);
    let pixels =
        (0..256 * 256).map(|_| [255, 255, 255, if random.below(5) == 0 { 255 } else { 0 }]).collect();
    let mut stage = Stage::dark(|options| options.anisotropy = 1);
    let leaves = stage.model(2, Shape::Box, |model| {
        model.images.push(Image { name: String::new(), width: 256, height: 256, pixels }.into());
        let material = &mut model.materials[0];
        (material.base_color_texture, material.alpha, material.unlit) =
            (Some(Texture::new(0)), Alpha::Cutout(0.5), true);
    });
    stage.add(1, leaves, DVec3::NEG_Z * 4.3, Vec3::ONE);
    let side_px = 64.0 / 3.8 / 27.5f32.to_radians().tan();
    let share = total_nits(&stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0) / (side_px * side_px);
    assert!((0.08..0.3).contains(&share), "{share}");
}

#[test]
fn every_inspection_shows_something_of_its_own_on_both_paths() {
    let mut seen: Vec<Image> = Vec::new();
    let mut stages = [Path::Deferred, Path::Forward]
        .map(|path| Stage::new(|options| (options.path, options.ssao) = (path, true)));
    for stage in &mut stages {
        stage.clutter(DVec3::ZERO);
        glowing(stage, 900, 0.5, DVec3::NEG_Z * 2.0, 0.5);
    }
    for (name, inspection) in Inspection::NAMED.iter().filter(|(_, shown)| *shown != Inspection::Lights) {
        let [deferred, forward] = stages.each_mut().map(|stage| {
            stage.frame.inspection = *inspection;
            stage.draw().0
        });
        assert!(differing(&deferred, &forward, 4) < 20, "{name}");
        assert!(seen.iter().all(|other| differing(other, &deferred, 8) > 100), "{name}");
        seen.push(deferred);
    }
    assert!(green(&seen[0], 0, 0) > 0);
}

#[test]
fn a_shader_with_a_mistake_leaves_the_last_good_picture() {
    let mut stage = Stage::dark(|_| {});
    let shaded = stage.model(2, Shape::Box, |model| model.materials[0].shader = Some(ShaderId(0)));
    stage.add(1, shaded, DVec3::NEG_Z * 3.0, Vec3::ONE);
    let shown = ["0.2", "0.4 +", "0.6"].map(|nits_text| {
        let source = format!("fn paint(point: Point, material: Paint) -> Paint {{ var out = material; out.emission = vec3({nits_text}); return out; }}");
        stage.frame.changes.push(Change::SetShader { id: ShaderId(0), file: "own.wgsl".to_owned(), source });
        let (picture, stats) = stage.aim(DVec3::ZERO, 0.0, 0.0).draw();
        ((nits(&picture, 96, 64) * 10.0).round(), stats.shader_fault.is_some())
    });
    assert_eq!(shown, [(2.0, false), (2.0, true), (6.0, false)]);
}

#[test]
fn particles_are_sorted_lit_and_hidden_by_what_is_in_front() {
    let mut stage = Stage::dark(|_| {});
    stage.even_light(0.5);
    stage.add(1, BOX, DVec3::new(1.5, 0.0, -3.0), Vec3::ONE);
    let puff = |x, z, grey| Particle {
        position: DVec3::new(x, 0.0, z),
        streak: Vec3::ZERO,
        size_m: 1.0,
        color: Vec3::splat(grey).extend(1.0),
        glow: 0.0,
    };
    stage.frame.particles =
        vec![puff(0.0, -4.0, 0.2), puff(0.0, -6.0, 0.9), puff(3.0, -6.0, 0.0), puff(-3.0, -6.0, 0.0)];
    let picture = stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0;
    let [bare, nearer, hidden] = [34, 96, 157].map(|x| nits(&picture, x, 64));
    assert!(
        bare < 0.03 && (nearer - 0.1).abs() < 0.02 && (hidden - 0.5).abs() < 0.01,
        "{bare} {nearer} {hidden}"
    );
}
