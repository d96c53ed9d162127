use glam::{Affine3A, DVec3, Quat, Vec3};
use karst_assets::Shape;
use karst_core::frame::{Change, ObjectId, Placement, View};
use karst_core::rig::{Binding, Deform, Posed, Rig, Skin};
use karst_core::view::Look;

use crate::support::{BALL, BOX, Stage, differing, green};

#[test]
fn culling_changes_no_pixel_and_many_objects_share_few_calls() {
    let [(on, few), (off, all)] = [true, false]
        .map(|culling| Stage::new(|options| options.culling = culling).clutter(DVec3::ZERO).draw());
    assert_eq!(differing(&on, &off, 0), 0);
    assert!(few.triangles * 3 < all.triangles && all.draw_calls < 16, "{few:?} {all:?}");
}

#[test]
fn a_scene_looks_the_same_far_from_the_origin() {
    let picture = |origin| Stage::new(|options| options.shadows = false).clutter(origin).draw().0;
    assert_eq!(differing(&picture(DVec3::ZERO), &picture(DVec3::new(9e8, 0.0, -1e6)), 0), 0);
}

#[test]
fn a_scene_built_by_many_changes_looks_like_one_built_at_once() {
    let mut edited = Stage::new(|_| {});
    (0..6_000).for_each(|id| edited.add(id, BALL, DVec3::new(id as f64, 0.0, 9.0), Vec3::ONE));
    edited.aim(DVec3::ZERO, 0.0, 0.0).draw();
    edited.frame.changes.extend((200..6_000).rev().map(|id| Change::RemoveObject(ObjectId::Entity(id))));
    let mut fresh = Stage::new(|_| {});
    for stage in [&mut edited, &mut fresh] {
        stage.clutter(DVec3::ZERO);
    }
    edited.draw();
    for stage in [&mut edited, &mut fresh] {
        let moved = |id| Placement {
            rotation: Quat::from_rotation_x(id as f32),
            ..Placement::at(DVec3::new(id as f64 / 9.0 - 12.0, 1.0, -9.0))
        };
        stage
            .frame
            .changes
            .extend((1..200).step_by(13).map(|id| Change::MoveObject(ObjectId::Entity(id), moved(id))));
    }
    assert_eq!(differing(&edited.draw().0, &fresh.draw().0, 0), 0);
}

#[test]
fn a_mirrored_ball_is_the_same_ball() {
    let [plain, mirrored] = [1.0, -1.0].map(|x| {
        let mut stage = Stage::new(|options| options.shadows = false);
        stage.add(1, BALL, DVec3::NEG_Z * 2.0, Vec3::new(x, 1.0, 1.0));
        stage.aim(DVec3::ZERO, 0.0, 0.0).draw().0
    });
    assert!(differing(&plain, &mirrored, 4) < 10);
}

#[test]
fn a_shadow_falls_where_geometry_says_in_every_cascade_and_nowhere_else() {
    for height_m in [6.0, 18.0, 40.0, 75.0] {
        let [shaded, plain] = [true, false].map(|shadows| {
            let mut stage = Stage::new(|options| options.shadows = shadows);
            // The sun is to the left, 45° up. The ball is far out of the picture, on the line from the origin to it.
            stage.frame.sky.sun = Look { yaw_deg: 90.0, pitch_deg: 45.0 };
            stage.add(0, BOX, DVec3::NEG_Y * 0.5, Vec3::new(400.0, 1.0, 400.0));
            stage.add(1, BALL, DVec3::new(-300.0, 300.0, 0.0), Vec3::splat(height_m as f32 * 0.3));
            stage.aim(DVec3::Y * height_m, 0.0, -90.0).draw().0
        });
        assert!(green(&shaded, 96, 64) + 40 < green(&plain, 96, 64), "{height_m}");
        let radius_px = 0.15 * 64.0 / 27.5f64.to_radians().tan();
        let ellipse_px = std::f64::consts::PI * radius_px * radius_px * std::f64::consts::SQRT_2;
        let ratio = differing(&shaded, &plain, 25) as f64 / ellipse_px;
        assert!((0.85..1.15).contains(&ratio), "{height_m}: {ratio}");
        assert!((differing(&shaded, &plain, 2) as f64) < 1.5 * ellipse_px, "{height_m}");
    }
}

#[test]
fn each_view_draws_its_own_area() {
    let mut stage = Stage::new(|_| {});
    stage.clutter(DVec3::ZERO);
    let view = stage.frame.views.remove(0);
    stage.frame.views =
        [0.0, 0.5].map(|left| View { area: [left, 0.0, left + 0.5, 1.0], ..view.clone() }).into();
    let (image, _) = stage.draw();
    assert!(image.pixels.chunks(192).all(|row| row[..96] == row[96..]));
    assert!(green(&image, 40, 5) != green(&image, 40, 120));
}

#[test]
fn a_mesh_that_joints_and_morphs_carry_into_view_looks_like_one_that_was_put_there() {
    let (start, goal) = (DVec3::new(50.0, 0.0, 0.0), Vec3::new(0.3, 0.0, -4.0));
    let turn = Quat::from_rotation_y(0.7) * Quat::from_rotation_x(0.4);
    let mut bent = Stage::new(|_| {});
    let model = bent.model(2, Shape::Box, |model| {
        let unposed: Vec<_> = model.meshes[0]
            .vertices
            .iter()
            .map(|vertex| (vertex.position.into(), vertex.normal.into(), vertex.tangent.into()))
            .collect();
        let swell = unposed.iter().map(|(position, ..)| [*position * 2.0, Vec3::ZERO]).collect();
        let (influences, unused) =
            (vec![([1, 0, 0, 0], [0.25, 0.75, 0.0, 0.0]); 24], vec![[Vec3::ONE; 2]; 24]);
        model.meshes[0].deform = Some(Deform { unposed, influences, targets: vec![unused, swell] });
        let skins = vec![Skin { joints: vec![(0, Affine3A::IDENTITY), (1, Affine3A::IDENTITY)] }];
        let bindings =
            vec![Binding { node: 0, node_from_mesh: Affine3A::IDENTITY, skin: Some(0), weights: 0..2 }];
        model.rig = Some(Rig { skins, bindings, ..Rig::default() }.into());
    });
    bent.add(1, model, start, Vec3::ONE);
    let joint =
        |aside: f32| Affine3A::from_rotation_translation(turn, goal - start.as_vec3() + Vec3::Y * aside);
    let posed = Posed {
        model_from_node: [joint(1.0), joint(-3.0)].into_iter().collect(),
        weights: [0.0, 0.25].into_iter().collect(),
    };
    bent.frame.changes.push(Change::AnimateObject(ObjectId::Entity(1), bent.frame.poses.put(&posed)));

    let mut placed = Stage::new(|_| {});
    placed.add(1, BOX, DVec3::ZERO, Vec3::ONE);
    let placement = Placement { rotation: turn, scale: Vec3::splat(1.5), ..Placement::at(goal.as_dvec3()) };
    placed.frame.changes.push(Change::MoveObject(ObjectId::Entity(1), placement));
    let [bent, placed] = [bent, placed].map(|mut stage| stage.aim(DVec3::ZERO, 0.0, 0.0).draw());
    assert!(bent.1.triangles == 12 && differing(&bent.0, &placed.0, 3) < 10);
}
