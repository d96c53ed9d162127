use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use karst_core::frame::Change;
use karst_core::terrain::ChunkKey;
use karst_world::store::{Coat, Cover};
use karst_world::{Brush, Difference, Eye, Pace, Stroke, Terrain, TerrainStream, Workers, build_chunk_mesh};

use crate::cases;
use crate::recipes::generator;

pub fn brush(at: DVec2, radius_m: f64) -> Brush {
    Brush { at, radius_m, hardness: 0.0, strength: 1.0 }
}

pub fn scribble(terrain: &mut Terrain, random: &mut fastrand::Rng) {
    let strokes = [
        Stroke::Raise(9.0),
        Stroke::Raise(-4.0),
        Stroke::Smooth,
        Stroke::Flatten(3.0),
        Stroke::Paint(Coat::of(Some(2), None)),
        Stroke::Cover(Cover::HOLE, 0),
        Stroke::Reset,
    ];
    let at = DVec2::new(random.f64(), random.f64()) * 160.0 - 80.0;
    terrain.stroke(
        Brush { hardness: random.u8(..2).into(), ..brush(at, 2.0 + 45.0 * random.f64()) },
        strokes[random.usize(..strokes.len())],
    );
}

#[test]
fn a_dig_is_as_deep_as_asked_at_its_centre_and_nothing_at_its_radius_anywhere() {
    for seed in 0..cases(60) {
        let (mut random, before) =
            (fastrand::Rng::with_seed(seed), Terrain::preset("mountains", seed).unwrap());
        let (at, radius_m) = (
            (DVec2::new(random.f64(), random.f64()) - 0.5) * [70.0, 2e6, 1.9e9][seed as usize % 3],
            1.5 + 40.0 * random.f64(),
        );
        let mut after = before.clone();
        after.stroke(brush(at, radius_m), Stroke::Raise(-3.0));
        let depth_m = |place: DVec2| before.height_m(place) - after.height_m(place);
        assert!((depth_m(at) - 3.0).abs() < 1e-3, "seed {seed}");
        assert_eq!(depth_m(at + DVec2::from_angle(seed as f64) * (radius_m + 1.5)), 0.0, "seed {seed}");
        after.stroke(Brush { hardness: 1.0, ..brush(at, radius_m) }, Stroke::Reset);
        assert!(
            after.edits.is_empty() && after.edits.keys().count() == 0 && after.edits.summary.digest == 0,
            "seed {seed}"
        );
    }
}

#[test]
fn every_level_of_detail_has_the_same_edited_ground_where_their_vertices_meet() {
    let (mut terrain, mut random) = (Terrain::preset("valley", 1).unwrap(), fastrand::Rng::with_seed(1));
    (0..30).for_each(|_| scribble(&mut terrain, &mut random));
    for key in (1..9).flat_map(|lod| [-1, 0].map(|x| ChunkKey { lod, x, z: -1 - x })) {
        let coarse = terrain.chunk_heights_m(key);
        let fine = terrain.chunk_heights_m(key.child(if key.x < 0 { 1 } else { 2 }));
        let corner = if key.x < 0 { 16 } else { 16 * 33 };
        assert!(
            (0..17 * 17)
                .all(|at| coarse[corner + at / 17 * 33 + at % 17] == fine[at / 17 * 66 + at % 17 * 2]),
            "{key:?}"
        );
        assert!(
            build_chunk_mesh(&terrain, key)
                .heights_m
                .iter()
                .zip(&coarse)
                .all(|(drawn, real)| drawn == real || drawn.is_nan())
        );
    }
}

#[test]
fn whatever_the_workers_timing_the_picture_ends_as_the_last_edit_left_it() {
    for seed in 0..cases(3) {
        let (mut terrain, mut random) =
            (Terrain::preset("islands", seed).unwrap(), fastrand::Rng::with_seed(seed));
        let mut stream = TerrainStream::new(
            Arc::new(terrain.clone()),
            600.0,
            Arc::new(Workers::new(1 + seed as usize % 4)),
        );
        let (eye, mut changes) = ([Eye::new(DVec3::ZERO, &terrain)], Vec::new());
        for _ in 0..60 {
            let before = terrain.clone();
            scribble(&mut terrain, &mut random);
            stream.change(
                Arc::new(terrain.clone()),
                Arc::new(Difference::between(&before, &terrain)),
                DVec2::ZERO,
            );
            random.bool().then(|| stream.update(&eye, Pace::Live { elapsed_s: 0.02 }, &mut changes));
        }
        stream.update(&eye, Pace::Complete, &mut changes);
        let shown: BTreeMap<_, _> = changes
            .into_iter()
            .filter_map(
                |change| if let Change::AddChunk(key, mesh) = change { Some((key, mesh)) } else { None },
            )
            .collect();
        for (key, mesh) in shown {
            let fresh = build_chunk_mesh(&terrain, key);
            let is_same =
                mesh.heights_m.iter().zip(&fresh.heights_m).all(|(a, b)| a.to_bits() == b.to_bits());
            assert!(
                is_same && mesh.normals == fresh.normals && mesh.coats == fresh.coats,
                "seed {seed}, {key:?}"
            );
        }
    }
}

#[test]
fn an_edited_chunk_keeps_its_ground_when_the_world_changes_and_is_blended_at_its_border() {
    let world = |height: f64, edits| {
        Terrain::new("own.toml", generator(&format!("steps.height = {height}")), Default::default(), edits)
    };
    let mut old = world(0.0, Default::default());
    [DVec2::splat(16.0), DVec2::splat(48.0)]
        .into_iter()
        .for_each(|at| old.stroke(brush(at, 5.0), Stroke::Raise(-1.0)));
    let mut new = world(20.0, old.edits.clone());
    for is_edited_again in [false, true] {
        is_edited_again
            .then(|| new.stroke(brush(DVec2::new(-9.0, 9.0), 5.0), Stroke::Paint(Coat::of(Some(1), None))));
        assert_eq!(
            [16.0, 0.0, 31.0, 200.0].map(|along| new.height_m(DVec2::splat(along))),
            [-1.0, 0.0, 0.0, 20.0]
        );
        let (x, z) = karst_world::grid(DVec2::splat(-50.0), 1.0, 160);
        let heights = new.heights_m(&x, &z);
        assert!((161..heights.len()).filter(|at| at % 160 > 0).all(|at| {
            (heights[at] - heights[at - 1]).abs().max((heights[at] - heights[at - 160]).abs()) < 1.2
        }));
    }
}

#[test]
fn a_change_to_the_recipe_that_moves_no_ground_moves_none_beside_an_edit() {
    let mut old =
        Terrain::new("own.toml", generator("steps.height = 0"), Default::default(), Default::default());
    old.stroke(Brush { hardness: 1.0, ..brush(DVec2::splat(16.0), 15.9) }, Stroke::Raise(20.0));
    let new = Terrain::new(
        "own.toml",
        generator("steps.height = 0 # level"),
        Default::default(),
        old.edits.clone(),
    );
    let (x, z) = karst_world::grid(DVec2::splat(-40.0), 1.0, 120);
    assert_eq!(new.heights_m(&x, &z), old.heights_m(&x, &z));
}
