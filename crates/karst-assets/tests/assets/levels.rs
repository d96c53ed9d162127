use glam::Vec3;
use karst_assets::level::{Level, Role};
use serde_json::json;

use crate::blockout::{Blockout, Triangles, block, cells};

fn faults(hulls: &[Triangles]) -> Vec<String> {
    let mut level = Blockout::new();
    for (hull, name) in hulls.iter().zip(["room_a", "room_b"]) {
        level.mesh(name, hull, 0);
    }
    level.level().faults.iter().map(ToString::to_string).collect()
}

#[test]
fn a_faulty_hull_is_named_with_the_place_of_its_fault() {
    let whole = block([0.0; 3], [2.0, 3.0, 4.0]);
    assert_eq!(faults(std::slice::from_ref(&whole)), [""; 0]);
    let open = &faults(&[whole[2..].to_vec()])[0];
    assert!(open.contains("`room_a`") && open.contains("open at the edge from (0, "), "{open}");
    let hinged = &faults(&[cells(&[[0, 0, 0], [1, 0, 1]])])[0];
    assert!(
        hinged.contains("4 faces meet") && hinged.contains("(1, 0, 1)") && hinged.contains("(1, 1, 1)"),
        "{hinged}"
    );
    let pinched = &faults(&[cells(&[[0, 0, 0], [1, 1, 1]])])[0];
    assert!(pinched.contains("2-manifold") && pinched.contains("(1, 1, 1)"), "{pinched}");
}

#[test]
fn boxes_cross_just_when_they_overlap_and_neither_holds_the_other() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..600 {
        let [a, b] = [(); 2].map(|()| {
            let low = [(); 3].map(|()| random.u8(0..3) as f32);
            [Vec3::from(low), Vec3::from(low.map(|at| at + random.u8(1..5) as f32))]
        });
        let holds = |a: [Vec3; 2], b: [Vec3; 2]| a[0].cmple(b[0]).all() && a[1].cmpge(b[1]).all();
        let crosses = a[0].max(b[0]).cmplt(a[1].min(b[1])).all() && !holds(a, b) && !holds(b, a);
        let mut level = Blockout::new();
        level.cube("room_a", a[0].into(), a[1].into());
        match case % 2 {
            0 => level.cube("room_b", b[0].into(), b[1].into()),
            _ => level.mesh("room_b", &block(b[0].into(), b[1].into()), 0),
        };
        level.node(json!({ "children": [0, 1], "rotation": [case % 3, case % 5, 0, 3], "translation": [100, 0, -30] }));
        let faults = level.level().faults;
        assert_eq!(faults.len(), usize::from(crosses), "{a:?} {b:?}");
        assert!(faults.iter().all(|fault| fault.cause.contains("`room_a` and `room_b` cross")));
    }
}

#[test]
fn a_box_may_fill_a_concave_hull_s_notch_but_not_bridge_it() {
    let horseshoe = cells(&[[0, 0, 0], [0, 0, 1], [1, 0, 0], [2, 0, 0], [2, 0, 1]]);
    assert_eq!(faults(&[horseshoe.clone(), block([1.0, 0.0, 1.0], [2.0, 1.0, 2.0])]), [""; 0]);
    assert_eq!(faults(&[horseshoe, block([0.2, 0.2, 1.2], [2.8, 0.8, 1.8])]).len(), 1);
}

#[test]
fn each_triangle_is_drawn_once_in_the_innermost_room_that_holds_it() {
    let (mut level, mut random) = (Blockout::new(), fastrand::Rng::with_seed(2));
    let ell = [[0, 0, 0], [1, 0, 0], [0, 0, 1]];
    level.cube("room_inner", [0.2; 3], [0.8; 3]);
    level.mesh("room_ell", &cells(&ell), 0);
    level.cube("room_all", [-0.5; 3], [2.5; 3]);
    let speck = |_| {
        let at = Vec3::from([(); 3].map(|()| (random.i32(-10..30) as f32 + 0.5) / 10.0));
        [at, at + Vec3::X * 0.01, at + Vec3::Y * 0.01]
    };
    level.mesh("dust", &(0..9_000).map(speck).collect::<Vec<_>>(), 0);
    let Level { still, outline, .. } = level.level();
    let expected = |at: Vec3| {
        let within = |low: f32, high: f32| at.min_element() > low && at.max_element() < high;
        let rooms = [
            (within(0.2, 0.8), "room_inner"),
            (ell.contains(&at.floor().as_ivec3().into()), "room_ell"),
            (within(-0.5, 2.5), "room_all"),
        ];
        rooms.into_iter().filter(|(holds, _)| *holds).map(|(_, name)| name).collect::<Vec<_>>()
    };
    let mut count = 0;
    for span in &still.spans {
        let (soup, zones) = (
            &still.soups[span.soup],
            std::iter::successors(Some(&still.zones[span.zone as usize]), |zone| {
                Some(&still.zones[zone.parent? as usize])
            }),
        );
        for at in span.indices.clone().map(|index| soup.positions[soup.indices[index as usize] as usize]) {
            assert_eq!(outline.room_at(at).map(|room| &*room.name), expected(at).first().copied(), "{at}");
            assert_eq!(
                zones.clone().filter(|zone| !zone.hull.is_empty()).count(),
                expected(at).len(),
                "{at}"
            );
            assert!(
                zones.clone().all(|zone| zone.bounds.distance(at) == 0.0) && span.bounds.distance(at) == 0.0
            );
            count += 1;
        }
    }
    assert_eq!(count, 27_000);
}

#[test]
fn marks_decide_what_is_drawn_and_solid_and_a_prop_s_own_words_are_no_marks() {
    let cases = [
        ("wall", json!({}), Role::Mesh, true, true, false),
        ("collision_ramp.001", json!({}), Role::Collision, false, true, true),
        ("stairs-nocol", json!({}), Role::NoCollision, true, false, true),
        ("vine", json!({ "solid": 0 }), Role::Mesh, true, false, false),
        ("lake", json!({ "karst": "water" }), Role::Water, false, false, true),
        ("water_bottle", json!({}), Role::Water, false, false, false),
        ("Room_Wall", json!({}), Role::Mesh, true, true, false),
        ("room_hall", json!({}), Role::Room, false, false, true),
    ];
    for (name, extras, role, is_drawn, is_solid, is_level) in cases {
        let mut file = Blockout::new();
        file.mesh(name, &block([0.0; 3], [1.0; 3]), 0)["extras"] = extras;
        let level = file.level();
        let found = (
            level.outline.nodes[0].role,
            level.triangles() > 0,
            !level.solid_triangles(|_| false).1.is_empty(),
        );
        assert_eq!(found, (role, is_drawn, is_solid), "{name}");
        assert_eq!(Level::load_if_marked(&file.files(), "level.glb").unwrap().is_some(), is_level, "{name}");
    }
}

#[test]
fn a_node_taken_back_out_of_the_merge_is_where_it_was_and_faces_outward() {
    let mut file = Blockout::new();
    file.mesh("other", &block([5.0; 3], [6.0; 3]), 0);
    let door = file.mesh("door", &block([-1.0; 3], [1.0; 3]), 0);
    (door["translation"], door["scale"], door["rotation"]) =
        (json!([3, 2, 1]), json!([-1, 2, 3]), json!([0, 1, 0, 1]));
    let level = file.level();
    let (model, node) = (level.node_model(1), &level.outline.nodes[1]);
    let placed =
        model.bounds().transformed(glam::Affine3A::from_rotation_translation(node.pose().1, node.pose().0));
    assert!(placed.min.abs_diff_eq(node.bounds.min, 1e-4) && placed.max.abs_diff_eq(node.bounds.max, 1e-4));
    let mesh = &model.meshes[0];
    for corners in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| Vec3::from(mesh.vertices[corner as usize].position));
        let normal = Vec3::from(mesh.vertices[corners[0] as usize].normal);
        assert!((b - a).cross(c - a).normalize().dot(normal) > 0.99 && normal.dot(a - node.pose().0) > 0.0);
    }
}

#[test]
fn a_level_gives_no_more_than_a_hundred_warnings() {
    let mut level = Blockout::new();
    level.mesh("floor", &block([0.0; 3], [1.0; 3]), 0);
    for _ in 0..150 {
        level.node(json!({ "extras": { "karst": "rom" } }));
    }
    assert_eq!(level.level().warnings.len(), 100);
}

#[test]
fn names_that_differ_only_by_control_characters_are_told_apart() {
    let mut level = Blockout::new();
    for name in ["a b", "a\tb"] {
        level.mesh(name, &block([0.0; 3], [1.0; 3]), 0);
    }
    let outline = level.level().outline;
    assert_eq!(["a b", "a b.001"].map(|name| outline.find(name)), [Some(0), Some(1)]);
}

#[test]
fn an_unmerged_model_is_lit_as_the_merged_one_is() {
    for kind in ["directional", "point"] {
        let mut level = Blockout::new();
        level.mesh("floor", &block([0.0; 3], [1.0; 3]), 0);
        level.light(kind, 100.0, [0.0, 3.0, 0.0]);
        let merged = level.level();
        assert!(merged.outline.has_own_sky);
        let model = karst_assets::load_model(&level.files(), "level.glb").unwrap().model;
        assert_eq!(Level::unmerged(model).outline.sky, merged.outline.sky, "{kind}");
    }
}
