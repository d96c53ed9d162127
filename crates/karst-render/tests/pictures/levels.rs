use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use karst_assets::level::Level;
use karst_core::frame::{Change, ModelId, ObjectId, ObjectStyle, Placement};
use karst_core::random::Random;
use karst_core::render::{Path, RenderOptions};
use karst_core::view::Projection;
use serde_json::json;

use crate::blockout::{Blockout, block, shell};
use crate::support::{BALL, BOX, Stage, differing};

const LEVEL: ObjectId = ObjectId::Entity(1_000);

fn add(stage: &mut Stage, level: &Level, placement: Placement) {
    let (model, style) = (ModelId(100), ObjectStyle::default());
    stage.frame.changes.extend([
        Change::AddModel(model, Arc::clone(&level.model)),
        Change::AddObject { id: LEVEL, model, style, placements: vec![placement] },
        Change::AddStill(LEVEL, Arc::clone(&level.still)),
    ]);
}

fn between(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (high - low) * random.below(10_000) as f32 / 10_000.0
}

/// Sixteen huts with doors, slits, glass and clutter, much of which lies in one plane with something else.
fn village(has_hulls: bool) -> Level {
    let (mut level, mut random) = (Blockout::new(), Random(5));
    for hue in 1..6 {
        level.paint(
            [hue as f32 / 6.0, 1.0 - hue as f32 / 6.0, (hue % 2) as f32],
            json!({ "doubleSided": hue == 1 }),
        );
    }
    let glass = level.paint([0.2, 0.4, 1.0], json!({ "alphaMode": "BLEND", "alpha": 0.4 }));
    level.mesh("ground", &block([-30.0, -1.0, -30.0], [30.0, -0.5, 30.0]), 0);
    for [x, z] in (0..16).map(|hut| [hut % 4, hut / 4].map(|step| step as f32 * 8.0 - 15.0)) {
        let (walls, gap) =
            (shell([x, 0.0, z], [x + 6.0, 3.0, z + 6.0], 0.2), [0.004, 0.03, 1.5][random.below(3) as usize]);
        level.mesh(
            "walls",
            &[
                &walls[..60],
                &block([x, 0.0, z + 6.0], [x + 3.0, 3.0, z + 6.2]),
                &block([x + 3.0 + gap, 0.0, z + 6.0], [x + 6.0, 3.0, z + 6.2]),
            ]
            .concat(),
            0,
        );
        level.mesh("pane", &block([x + 2.0, 0.0, z + 5.0], [x + 4.0, 1.0, z + 5.1]), glass);
        for _ in 0..24 {
            let at = [x + random.below(5) as f32, random.below(2) as f32, z + random.below(5) as f32];
            level.mesh(
                "crate",
                &block(at, at.map(|low| low + [0.3, 1.0, 1.5][random.below(3) as usize])),
                random.below(6) as usize,
            );
        }
        if has_hulls {
            level.cube("room_hut", [x, 0.0, z], [x + 6.0, 3.0, z + 5.875]);
            level.cube("room_corner", [x, 0.0, z], [x + 3.0, 3.0, z + 3.0]);
        }
    }
    level.level()
}

#[test]
fn hundreds_of_views_are_the_same_with_culling_and_merging_on_and_off() {
    let views = if std::env::var_os("KARST_SOAK").is_some() { 1_000 } else { 150 };
    let far = Placement {
        rotation: Quat::from_rotation_y(0.7),
        scale: Vec3::new(-1.5, 1.0, 1.0),
        ..Placement::at(DVec3::new(1e6, 0.0, -3e5))
    };
    for (has_hulls, path, placement) in
        [(true, Path::Deferred, Placement::at(DVec3::ZERO)), (false, Path::Forward, far)]
    {
        let (level, world_from_level) = (village(has_hulls), placement.world_from_model());
        let place = |x: f32, y: f32, z: f32| world_from_level.transform_point3(Vec3::new(x, y, z).as_dvec3());
        let mut stages = [true, false].map(|is_on| {
            let mut stage = Stage::new(|options| {
                *options = RenderOptions {
                    occlusion: is_on,
                    merge: is_on,
                    culling: is_on,
                    path,
                    shadow_size: 256,
                    ..*options
                }
            });
            add(&mut stage, &level, placement);
            stage.frame.pools =
                vec![[place(-30.0, -0.2, 0.0), place(30.0, -0.2, 30.0), place(30.0, -0.2, -30.0)]];
            let mut random = Random(6);
            for id in 0..80 {
                let at = place(
                    between(&mut random, -16.0, 16.0),
                    between(&mut random, 0.0, 3.0),
                    between(&mut random, -16.0, 16.0),
                );
                stage.add(id, if id % 8 == 0 { BALL } else { BOX }, at, Vec3::splat(0.8));
            }
            stage
        });
        let (mut random, mut at, mut look, mut triangles) = (Random(7), Vec3::ZERO, [0.0; 2], [0; 2]);
        for view in 0..views {
            if view % 3 == 0 {
                at = Vec3::new(
                    between(&mut random, -20.0, 20.0),
                    between(&mut random, 0.0, 4.0),
                    between(&mut random, -20.0, 20.0),
                );
                // Often in the very face of a hull.
                at.z = if view % 2 == 0 { (at.z / 8.0).round() * 8.0 - 1.125 } else { at.z };
                look = [between(&mut random, 0.0, 360.0), between(&mut random, -30.0, 20.0)];
            }
            (at.x, look[0]) =
                (at.x + between(&mut random, -0.7, 0.7), look[0] + between(&mut random, -10.0, 10.0));
            let [on, off] = stages.each_mut().map(|stage| {
                stage.aim(place(at.x, at.y, at.z), look[0].into(), look[1].into());
                if view % 25 == 24 {
                    stage.frame.views[0].camera.projection =
                        Projection::Orthographic { half_height_m: 6.0, near_m: 0.1, far_m: 60.0 };
                }
                stage.draw()
            });
            assert_eq!(differing(&on.0, &off.0, 0), 0, "view {view} from {at} along {look:?}");
            triangles = [triangles[0] + on.1.triangles, triangles[1] + off.1.triangles];
        }
        assert!(triangles[0] * 3 < triangles[1], "{triangles:?}");
    }
}

/// A room with a red box in it, 20 m ahead.
fn vault() -> Blockout {
    let mut level = Blockout::new();
    let red = level.paint([1.0, 0.0, 0.0], json!({ "emissiveFactor": [1, 0, 0] }));
    level.mesh("treasure", &block([-1.0, -1.0, -21.0], [1.0, 1.0, -20.0]), red);
    level.cube("room_vault", [-2.0, -2.0, -22.0], [2.0, 2.0, -19.0]);
    level.cube("room_chest", [-1.5, -1.5, -21.5], [1.5, 1.5, -19.5]);
    level
}

#[test]
fn an_entity_hides_a_room_and_its_children_at_once_but_not_through_a_slit_of_one_pixel() {
    // At 5 m, a pixel is 4.07 cm wide.
    for (gap_m, rooms) in [(-0.01, 0), (0.04, 2)] {
        let mut stage = Stage::new(|_| {});
        add(&mut stage, &vault().level(), Placement::at(DVec3::ZERO));
        stage.add(0, BOX, DVec3::new(-5.0, 0.0, -5.0), Vec3::new(10.0, 10.0, 0.01));
        stage.add(1, BOX, DVec3::new(5.0 + gap_m, 0.0, -5.0), Vec3::new(10.0, 10.0, 0.01));
        let (picture, stats) = stage.aim(DVec3::ZERO, 0.0, 0.0).draw();
        let red =
            picture.pixels[64 * 192..65 * 192].iter().filter(|[red, green, ..]| red / 2 > *green).count();
        assert_eq!(
            (stats.rooms_drawn, red as u32, stats.triangles),
            (rooms, rooms / 2, 24 + 6 * u64::from(rooms))
        );
    }
}

#[test]
fn what_is_hidden_still_casts_its_shadow_and_what_is_omitted_does_not() {
    let mut level = vault();
    level.mesh("wall", &block([-3.0, -3.0, -16.0], [3.0, 3.0, -15.9]), 0);
    level.mesh("ground", &block([-40.0, -4.0, -40.0], [40.0, -3.0, 0.0]), 0);
    let mut stage = Stage::new(|_| {});
    add(&mut stage, &level.level(), Placement::at(DVec3::ZERO));
    stage.frame.sky.sun = karst_core::view::Look { yaw_deg: 90.0, pitch_deg: 20.0 };
    let (with, stats) = stage.aim(DVec3::new(0.0, 2.5, -8.0), 0.0, -10.0).draw();
    stage.frame.changes.push(Change::OmitNodes(LEVEL, vec![0]));
    assert_eq!(stats.rooms_drawn, 0);
    assert!(differing(&with, &stage.draw().0, 20) > 10);
}
