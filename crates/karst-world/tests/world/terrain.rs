use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use karst_core::frame::Change;
use karst_core::terrain::{CHUNK_TEXELS, CHUNK_VERTICES, ChunkKey, MORPH_BAND_CHUNKS, Patch, TerrainView};
use karst_world::generator::PRESETS;
use karst_world::{Eye, Pace, ScatterRule, Terrain, TerrainStream, Workers, build_chunk_mesh};

fn cases(count: u64) -> u64 {
    if std::env::var_os("KARST_SOAK").is_some() { 100 * count } else { count }
}

fn somewhere(random: &mut Rng) -> DVec2 {
    (DVec2::new(random.f64(), random.f64()) - 0.5) * 10f64.powi(random.i32(2..9))
}

#[test]
fn neighbours_agree_along_their_edge_and_children_with_their_parent() {
    for seed in 0..cases(12) {
        let mut random = Rng::with_seed(seed);
        let terrain = Terrain::preset(PRESETS[seed as usize % 3].0, seed).unwrap();
        let key = ChunkKey::holding(somewhere(&mut random), random.u8(1..7));
        let [own, east, south, child] =
            [key, ChunkKey { x: key.x + 1, ..key }, ChunkKey { z: key.z + 1, ..key }, key.child(0)]
                .map(|key| build_chunk_mesh(&terrain, key));
        const V: usize = CHUNK_VERTICES;
        const T: usize = CHUNK_TEXELS;
        for i in 0..V {
            assert_eq!(own.heights_m[i * V + V - 1], east.heights_m[i * V]);
            assert_eq!(own.heights_m[(V - 1) * V + i], south.heights_m[i]);
        }
        for i in 0..T {
            assert_eq!(
                (own.normals[i * T + T - 1], own.masks[i * T + T - 1]),
                (east.normals[i * T], east.masks[i * T])
            );
            assert_eq!(
                (own.normals[(T - 1) * T + i], own.masks[(T - 1) * T + i]),
                (south.normals[i], south.masks[i])
            );
        }
        for (row, column) in (0..V * V).map(|i| (i / V, i % V)) {
            let (fine, coarse) = (2 * row * T + 2 * column, row * T + column);
            assert_eq!(child.normals[fine][2..], own.normals[coarse][..2], "{key:?}");
            assert_eq!(child.masks[fine][2..], own.masks[coarse][..2], "{key:?}");
            if row % 2 == 0 && column % 2 == 0 {
                assert_eq!(child.heights_m[row * V + column], own.heights_m[row / 2 * V + column / 2]);
            }
        }
    }
}

#[test]
fn height_is_that_of_the_finest_mesh_and_never_jumps() {
    let terrain = Terrain::preset("mountains", 3).unwrap();
    let mut random = Rng::with_seed(1);
    for _ in 0..cases(20) {
        let place = somewhere(&mut random);
        let key = ChunkKey::holding(place, 0);
        let index = random.usize(..CHUNK_VERTICES.pow(2));
        let vertex =
            key.corner() + DVec2::new((index % CHUNK_VERTICES) as f64, (index / CHUNK_VERTICES) as f64);
        assert_eq!(terrain.height_m(vertex), f64::from(build_chunk_mesh(&terrain, key).heights_m[index]));
        for step in 0..200 {
            let [here, next] = [step, step + 1]
                .map(|step| terrain.height_m(place + DVec2::new(0.013, 0.007) * f64::from(step)));
            assert!((here - next).abs() < 0.3, "{place}");
        }
    }
}

#[test]
fn every_landscape_starts_dry_and_gentle_and_has_relief_however_far_out() {
    for seed in 0..cases(30) {
        let (name, _) = PRESETS[seed as usize % 3];
        let terrain = Terrain::preset(name, seed).unwrap();
        let start_m = terrain.height_m(DVec2::ZERO);
        assert!(start_m > 1.0, "{name} {seed} starts at {start_m}");
        assert!((terrain.height_m(DVec2::NEG_Y * 2.0) - start_m).abs() < 1.6, "{name} {seed}");
        let heights = terrain.chunk_heights_m(ChunkKey::holding(DVec2::splat(1e6), 9));
        let relief_m = heights.iter().copied().fold(f32::MIN, f32::max)
            - heights.iter().copied().fold(f32::MAX, f32::min);
        assert!(relief_m > 100.0, "{name} {seed}");
    }
    assert_eq!(Terrain::preset("flat", 5).unwrap().height_m(DVec2::new(1e6 + 0.3, -77.7)), 0.0);
}

fn square(patch: &Patch) -> (DVec2, f64) {
    let half_m = patch.chunk.size_m() / 2.0;
    (
        patch.chunk.corner() + DVec2::new((patch.quarter & 1).into(), (patch.quarter >> 1).into()) * half_m,
        half_m,
    )
}

/// Ground is covered once, and where two levels meet the finer has become the coarser, which has not begun to change.
fn check_cover(view: &TerrainView, eye: DVec2, random: &mut Rng) {
    let holders = |point: DVec2| -> Vec<&Patch> {
        let holds = |patch: &&Patch| {
            point.cmpge(square(patch).0).all() && point.cmplt(square(patch).0 + square(patch).1).all()
        };
        view.patches.iter().filter(holds).collect()
    };
    for _ in 0..40 * usize::from(view.horizon_m > 0.0) {
        let point =
            eye + DVec2::from_angle(random.f64() * 7.0) * f64::from(view.horizon_m) * random.f64().powi(4);
        let &[patch] = &holders(point)[..] else { panic!("{point} is covered by {:?}", holders(point)) };
        let (corner, side_m) = square(patch);
        for outward in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            let edge = corner
                + side_m / 2.0 * (DVec2::ONE + outward + outward.perp() * (random.f64() * 1.98 - 0.99));
            let distance_m = edge.distance(eye).hypot(view.eye_height_m.into());
            for coarser in
                holders(edge + outward * 0.01).into_iter().filter(|other| other.chunk.lod > patch.chunk.lod)
            {
                let [own_end_m, next_end_m] =
                    [patch, coarser].map(|patch| f64::from(view.lod_ends_m[usize::from(patch.chunk.lod)]));
                assert_eq!(coarser.chunk.lod, patch.chunk.lod + 1);
                assert!(distance_m >= own_end_m - 0.01);
                assert!(distance_m <= next_end_m - MORPH_BAND_CHUNKS * coarser.chunk.size_m() + 0.01);
            }
        }
    }
}

#[test]
fn late_chunks_leave_no_hole_or_crack_and_memory_follows_the_view() {
    let terrain = Arc::new(Terrain::preset("valley", 7).unwrap());
    let mut stream = TerrainStream::new(Arc::clone(&terrain), 4_000.0, Arc::new(Workers::new(2)));
    let (mut random, mut loaded, mut place) = (Rng::with_seed(2), BTreeSet::new(), DVec2::ZERO);
    let mut settled = Vec::new();
    for frame in 0..cases(200) {
        place +=
            DVec2::new(random.f64() - 0.2, -random.f64()) * if frame % 67 == 66 { 50_000.0 } else { 40.0 };
        let eye =
            DVec3::new(place.x, terrain.height_m(place) + 2.0 + 100.0 * f64::from(frame % 9 == 3), place.y);
        let pace = if frame % 20 == 0 { Pace::Complete } else { Pace::Live { elapsed_s: 0.05 } };
        let mut changes = Vec::new();
        let view = stream.update(&[Eye::new(eye, &terrain)], pace, &mut changes).remove(0);
        for change in changes {
            match change {
                Change::AddChunk(key, _) => assert!(loaded.insert(key)),
                Change::RemoveChunk(key) => assert!(loaded.remove(&key)),
                other => panic!("{other:?}"),
            }
        }
        assert!(view.patches.iter().all(|patch| loaded.contains(&patch.chunk)));
        check_cover(&view, place, &mut random);
        if pace == Pace::Complete {
            assert_eq!(view.horizon_m, 4_000.0);
            settled.push(loaded.len());
        }
    }
    assert!(settled.iter().all(|count| *count < settled[0] * 13 / 10), "{settled:?}");
}

#[test]
fn chunks_are_the_same_on_any_number_of_threads() {
    let [one, four] = [1, 4].map(|threads| {
        let terrain = Arc::new(Terrain::preset("islands", 9).unwrap());
        let mut changes = Vec::new();
        let eye = Eye::new(DVec3::ZERO, &terrain);
        TerrainStream::new(terrain, 300.0, Arc::new(Workers::new(threads))).update(
            &[eye],
            Pace::Complete,
            &mut changes,
        );
        let chunk = |change| if let Change::AddChunk(key, mesh) = change { Some((key, mesh)) } else { None };
        changes.into_iter().filter_map(chunk).collect::<BTreeMap<_, _>>()
    });
    assert!(one.len() > 100 && one == four);
}

#[test]
fn scattered_copies_stand_on_suitable_ground_however_the_area_is_cut() {
    let terrain = Terrain::preset("valley", 7).unwrap();
    let rule = ScatterRule {
        biome: None,
        plant: 1,
        seed: 1,
        spacing_m: 7.0,
        height_m: [2.0, 30.0],
        max_slope: 0.5,
        moisture: [0.0, 1.0],
        scale: [0.5, 2.0],
    };
    let area =
        |left: f64, right: f64| rule.in_area(&terrain, DVec2::new(left, -200.0), DVec2::new(right, 0.0));
    let (whole, halves) = (area(-400.0, 300.0), [area(-400.0, -33.3), area(-33.3, 300.0)].concat());
    assert!(
        whole.len() > 1_000 && whole.len() == halves.len() && halves.iter().all(|copy| whole.contains(copy))
    );
    for copy in whole {
        assert_eq!(copy.position.y, terrain.height_m(DVec2::new(copy.position.x, copy.position.z)));
        assert!((2.0..=30.0).contains(&copy.position.y) && (0.5..=2.0).contains(&copy.scale));
    }
}
