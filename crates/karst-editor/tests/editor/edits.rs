//! Undo, and what edits do to the text and to the world.

use glam::{DQuat, DVec2, DVec3};
use karst_editor::Workshop;
use karst_editor::document::{Id, Key, Piece, Scene};
use karst_world::store::Cover;
use karst_world::{Brush, Stroke};

use crate::support::{Folder, SCENE, height_m, raise, shift};

/// The last is too far off to be loaded.
const PLACES: [DVec2; 3] = [DVec2::ZERO, DVec2::new(7.0, -3.0), DVec2::new(90_000.0, 64.0)];

fn edit(shop: &mut Workshop, random: &mut fastrand::Rng) {
    let ids: Vec<Id> = shop.scene().pieces().filter_map(|piece| piece.id().cloned()).collect();
    let (one, other) = (random.choice(&ids).cloned(), random.choice(&ids).cloned());
    let at = PLACES[random.usize(..3)] + random.f64();
    match (random.u32(..9), one) {
        (0, Some(id)) => shop.edit("Delete").delete(&[id].into()),
        (1, Some(id)) => _ = shop.edit("Duplicate").duplicate(&[id].into()),
        (2, Some(id)) => shop.edit("Parent").set_parent(&id, other.as_ref()),
        (3, Some(id)) => {
            let mut pose = shop.scene().pose(&id).unwrap();
            (pose.position.x, pose.rotation) = (at.x, DQuat::from_rotation_y(random.f64() * 6.0));
            shop.edit("Move").set_pose(&id, pose);
        }
        (4, Some(id)) => {
            shop.edit("Rename").set(&Key::Object(id), &["name"], Some("a \"name\"\n[objects.x]".into()))
        }
        (5 | 6, _) => {
            let strokes = [
                Stroke::Raise(3.0),
                Stroke::Smooth,
                Stroke::Flatten(-1.0),
                Stroke::Roughen { height_m: 1.0, wavelength_m: 4.0 },
                Stroke::Ramp([DVec3::ZERO, DVec3::new(9.0, 4.0, 0.0)]),
                Stroke::Cover(Cover::CLEARED, Cover::PLANT),
            ];
            let brush = Brush { at, radius_m: 2.0 + 20.0 * random.f64(), hardness: 0.3, strength: 0.8 };
            shop.stroke("Brush", brush, random.choice(strokes).unwrap());
        }
        _ => _ = shop.place("shape = 'sphere'".parse().unwrap(), DVec3::new(at.x, 0.0, at.y)),
    }
    shop.settle();
}

/// The files' contents, and the world that shows them.
fn state(shop: &Workshop) -> (String, Vec<Vec<u8>>, [f32; 3], usize) {
    let ground = &shop.document.draft.ground;
    let mut chunks: Vec<_> =
        ground.keys().filter(|key| key.level == 0).map(|key| ground.get(key).unwrap().pack(key)).collect();
    chunks.sort();
    let entities = shop.play.session.game.world().ids().len();
    (shop.scene().text(), chunks, PLACES.map(|at| height_m(shop, at)), entities)
}

#[test]
fn any_run_of_edits_undone_restores_the_same_bytes_and_redone_the_same_again() {
    for seed in 0..if std::env::var_os("KARST_SOAK").is_some() { 800 } else { 8 } {
        let (folder, mut random) = (Folder::with(SCENE), fastrand::Rng::with_seed(seed));
        let mut shop = folder.open();
        let mut states = vec![state(&shop)];
        for _ in 0..30 {
            edit(&mut shop, &mut random);
            states.push(state(&shop));
            assert!(random.u32(..10) > 0 || shop.save());
        }
        states.dedup();
        let last = states.last().unwrap();
        assert_eq!(Scene::parse(&last.0).unwrap().text(), last.0);
        for wanted in states.iter().rev().skip(1) {
            assert!(shop.step_back_or_on(true));
            assert_eq!(state(&shop), *wanted, "seed {seed}");
        }
        assert!(!shop.step_back_or_on(true) && shop.save());
        assert_eq!((&*folder.scene(), folder.edited_chunks()), (SCENE, 0), "seed {seed}");
        while shop.step_back_or_on(false) {}
        assert!(shop.save());
        drop(shop);
        assert_eq!(state(&folder.open()), *last, "seed {seed}");
    }
}

#[test]
fn moving_an_object_changes_one_line_whatever_the_line_endings() {
    for scene in [SCENE.to_owned(), format!("\u{feff}{}", SCENE.replace('\n', "\r\n"))] {
        let folder = Folder::with(&scene);
        let mut shop = folder.open();
        shift(&mut shop, "crate");
        assert!(shop.save());
        assert_eq!(folder.scene(), scene.replace("[ 1.0, 0.5, -2 ]", "[4, 0.5, -2]"));
        assert_eq!(shop.scene().pose("lid").unwrap().position, DVec3::new(4.0, 1.5, -2.0));
    }
}

#[test]
fn a_stroke_of_many_dabs_is_one_step() {
    let folder = Folder::with(SCENE);
    let mut shop = folder.open();
    raise(&mut shop, DVec2::ZERO);
    let before = state(&shop);
    for step in 0..40 {
        let brush =
            Brush { at: DVec2::X * f64::from(step) * 5.0, radius_m: 6.0, hardness: 0.0, strength: 1.0 };
        shop.stroke("Raise", brush, Stroke::Raise(1.0));
    }
    assert!(state(&shop) != before && shop.step_back_or_on(true));
    assert_eq!(state(&shop), before);
}

#[test]
fn edits_outlast_going_back_to_before_them() {
    let folder = Folder::with(SCENE);
    let mut shop = folder.open();
    let early = shop.play.session.game.keyframe().unwrap();
    shop.edit("Delete").delete(&["lost".into()].into());
    shift(&mut shop, "crate");
    shop.place("shape = 'sphere'".parse().unwrap(), DVec3::Z * 20.0);
    shop.note_edits();
    let places = |shop: &Workshop| {
        let world = shop.play.session.game.world();
        let mut all: Vec<_> =
            world.ids().into_iter().map(|id| world.pose(id).unwrap().position.to_string()).collect();
        all.sort();
        all
    };
    let wanted = places(&shop);
    shop.play.return_to(&early).unwrap();
    shop.distrust_stage();
    assert_ne!(places(&shop), wanted);
    shop.follow();
    assert_eq!(places(&shop), wanted);
}

#[test]
fn a_piece_that_follows_an_unended_line_starts_its_own() {
    let (first, second) = ("format = 1\n[objects.a]\nshape = 'box'", "[objects.b]\nshape = 'box'\n");
    let mut scene = Scene::parse(first).unwrap();
    assert_eq!(scene.text(), first);
    scene.put(Piece::new(Key::Object("b".into()), second.to_owned()).unwrap());
    assert_eq!(scene.text(), format!("{first}\n{second}"));
}
