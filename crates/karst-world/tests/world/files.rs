use std::path::Path;

use glam::DVec2;
use karst_world::store::{
    Layer, Lock, Tile, TileKey, WorldFile, Writer, check, compact, previous_path, repair,
};
use karst_world::{Authored, Difference, Land, Stroke, Terrain, grid};

use crate::cases;
use crate::edits::{brush, scribble};

fn opened(path: &Path) -> karst_core::Result<Terrain> {
    let mut terrain = Terrain::preset("flat", 0)?;
    terrain.edits = Layer::open(WorldFile::open(path)?)?;
    Ok(terrain)
}

fn heights(terrain: &Terrain) -> Vec<f32> {
    let (x, z) = grid(DVec2::splat(-130.0), 3.0, 88);
    terrain.heights_m(&x, &z)
}

#[test]
fn each_save_and_the_one_before_hold_their_own_ground_and_old_copies_keep_theirs() {
    for seed in 0..cases(1) {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(seed));
        let path = folder.path().join("save");
        let (mut terrain, mut writer) = (Terrain::preset("flat", 0).unwrap(), Writer::new(&path, true));
        let (mut copies, mut last): (Vec<(Terrain, Vec<f32>)>, _) = (Vec::new(), None);
        for round in 0..12u8 {
            (0..random.u8(..4)).for_each(|_| scribble(&mut terrain, &mut random));
            if let Some((older, _)) = copies.first().filter(|_| round % 5 == 3) {
                terrain = older.clone();
            }
            writer.write(&vec![("round".to_owned(), vec![round])], &terrain.edits).unwrap();
            assert_eq!(heights(&opened(&path).unwrap()), heights(&terrain));
            last.replace(heights(&terrain))
                .into_iter()
                .for_each(|last| assert_eq!(heights(&opened(&previous_path(&path)).unwrap()), last));
            assert!(
                check(&path).unwrap().faults.is_empty()
                    && copies.iter().all(|(copy, then)| heights(copy) == *then)
            );
            if round % 6 == 1 {
                terrain = opened(&path).unwrap();
                writer = Writer::new(&path, true).holding(&terrain.edits);
                copies = vec![(terrain.clone(), last.clone().unwrap())];
            }
        }
    }
}

#[test]
fn damage_is_never_taken_as_terrain_and_a_repair_keeps_what_is_sound() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut terrain) = (folder.path().join("world"), Terrain::preset("flat", 0).unwrap());
    terrain.stroke(brush(DVec2::ZERO, 120.0), Stroke::Raise(30.0));
    Writer::new(&path, false).write(&Vec::new(), &terrain.edits).unwrap();
    let (good, expected, chunks, mut by_chunk) =
        (std::fs::read(&path).unwrap(), heights(&terrain), terrain.edits.summary.chunks, 0);
    for seed in 0..cases(30) {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), good.clone());
        let at = random
            .usize(if seed % 8 == 1 { 1_024 } else { 64 }..if seed % 3 == 0 { 8_000 } else { bytes.len() });
        if seed % 8 == 1 {
            bytes.truncate(at)
        } else {
            bytes[at] ^= random.u8(1..)
        }
        std::fs::write(&path, &bytes).unwrap();
        let read = opened(&path)
            .and_then(|terrain| Ok(heights(&terrain)).and_then(|heights| terrain.check().map(|()| heights)));
        let findings = check(&path).unwrap();
        assert!(read.map_or(!findings.faults.is_empty(), |heights| heights == expected), "seed {seed}");
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
        by_chunk += u64::from(findings.faults.iter().any(|fault| fault.starts_with("chunk ")));
        if !findings.faults.is_empty() {
            let (backup, _) = repair(&path).unwrap();
            let after = check(&path).unwrap();
            assert!(
                after.faults.is_empty()
                    && after.sound_chunks == findings.sound_chunks
                    && std::fs::read(&backup).unwrap() == bytes,
                "seed {seed}"
            );
            assert!(seed % 8 == 1 || at < 8_000 || after.sound_chunks + 12 > chunks, "seed {seed}");
            std::fs::remove_file(backup).unwrap();
        }
    }
    assert!(by_chunk > cases(8), "{by_chunk}");
}

#[test]
fn compacting_gives_back_what_removed_chunks_took() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut terrain) = (folder.path().join("world"), Terrain::preset("flat", 0).unwrap());
    let mut writer = Writer::new(&path, false);
    for (radius_m, stroke) in [(300.0, Stroke::Raise(30.0)), (290.0, Stroke::Reset)] {
        terrain.stroke(
            karst_world::Brush { hardness: f64::from(radius_m < 300.0), ..brush(DVec2::ZERO, radius_m) },
            stroke,
        );
        writer.write(&Vec::new(), &terrain.edits).unwrap();
    }
    let before = path.metadata().unwrap().len();
    compact(&path).unwrap();
    assert!(path.metadata().unwrap().len() < before / 3);
    assert_eq!(opened(&path).unwrap().edits.summary.digest, terrain.edits.summary.digest);
}

#[test]
fn a_second_writer_is_refused_and_a_replaced_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [path, other] = ["save", "other"].map(|name| folder.path().join(name));
    let lock = Lock::take(&path).unwrap();
    assert!(Lock::take(&path).is_err() && compact(&path).unwrap_err().cause.contains("in use"));
    drop(lock);
    let mut writer = Writer::new(&path, true);
    writer.write(&Vec::new(), &Layer::default()).unwrap();
    Writer::new(&other, true).write(&Vec::new(), &Layer::default()).unwrap();
    std::fs::copy(&other, &path).unwrap();
    assert!(writer.write(&Vec::new(), &Layer::default()).unwrap_err().to_string().contains("save.conflict"));
    assert_eq!(std::fs::read(&path).unwrap(), std::fs::read(&other).unwrap());
}

#[test]
fn more_edits_than_memory_keeps_come_back_whole() {
    let (mut layer, key) = (Layer::default(), |x: i32| TileKey::chunk(7, x % 100, x / 100));
    (0..12_000)
        .for_each(|x| layer.put(key(x), Some(Tile { heights_m: vec![x as f32; 1_024], ..Tile::default() })));
    assert!((0..12_000).all(|x| layer.get(key(x)).unwrap().heights_m[9] == x as f32));
}

#[test]
fn a_chunk_of_cells_among_ground_counts_as_no_ground() {
    let cells = || Some(Tile { cells: vec![1; 1_024], ..Tile::default() });
    let mut old = Terrain::preset("flat", 0).unwrap();
    old.stroke(brush(DVec2::splat(16.0), 4.0), Stroke::Raise(3.0));
    let mut new = old.clone();
    new.edits.put(TileKey::chunk(new.map, 0, 0), cells());
    assert!(Difference::between(&old, &new).touches([DVec2::splat(16.0); 2], 0.0));

    let land = Land { size: [2, 2], metres_per_sample: DVec2::ONE, lowest_m: 5.0, has_overview: false };
    let mut layer = Layer::default();
    layer.put(TileKey::chunk(1, 0, 0), cells());
    let terrain = Terrain::new("", old.generator, Authored { layer, land: Some(land) }, Layer::default());
    assert_eq!(terrain.height_m(DVec2::ZERO), 5.0);
}
