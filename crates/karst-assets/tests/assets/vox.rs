//! MagicaVoxel's files.

use glam::{IVec3, Vec3};
use karst_assets::{Files, Voxels};

use crate::support::load;

fn words(all: &[i32]) -> Vec<u8> {
    all.iter().flat_map(|own| own.to_le_bytes()).collect()
}

fn chunk(name: &str, parts: &[&[u8]]) -> Vec<u8> {
    [name.as_bytes(), &words(&[parts.concat().len() as i32, 0]), &parts.concat()].concat()
}

fn dictionary(pairs: &[[&str; 2]]) -> Vec<u8> {
    let texts = pairs.as_flattened().iter().flat_map(|own| [words(&[own.len() as i32]), (*own).into()]);
    [words(&[pairs.len() as i32]), texts.flatten().collect()].concat()
}

/// A bar of four voxels along X, whose last is of another colour, with an object for each of `frames`.
pub fn bars(frames: &[&[[&str; 2]]]) -> Vec<u8> {
    let transform = |id: i32, child: i32, frame: &[[&str; 2]]| {
        chunk("nTRN", &[&words(&[id, 0, child, -1, -1, 1]), &dictionary(frame)])
    };
    let objects: Vec<i32> = (0..frames.len() as i32).map(|index| 2 + 2 * index).collect();
    let mut chunks = vec![
        chunk("SIZE", &[&words(&[4, 2, 2])]),
        chunk("XYZI", &[&words(&[4]), &[0, 1, 1, 7, 1, 1, 1, 7, 2, 1, 1, 7, 3, 1, 1, 9]]),
        transform(0, 1, &[]),
        chunk("nGRP", &[&words(&[1, 0, objects.len() as i32]), &words(&objects)]),
    ];
    for (id, frame) in objects.iter().zip(frames) {
        chunks.extend([transform(*id, id + 1, frame), chunk("nSHP", &[&words(&[id + 1, 0, 1, 0, 0])])]);
    }
    chunks
        .push(chunk("RGBA", &[&(1..=256).flat_map(|number| [number as u8, 0, 0, 255]).collect::<Vec<_>>()]));
    [b"VOX ", &words(&[150])[..], b"MAIN", &words(&[0, chunks.concat().len() as i32]), &chunks.concat()]
        .concat()
}

#[test]
fn objects_are_moved_and_turned_with_z_become_up() {
    // 17 is a quarter turn about Z, which takes X to Y.
    let file = bars(&[&[["_t", "10 0 5"]], &[["_r", "17"]]]);
    let voxels =
        Voxels::load(&Files::embedded("game", vec![("a.vox".to_owned(), file.leak())]), "a.vox").unwrap();
    let at = |place: [i32; 3]| voxels.get(place.into());
    assert_eq!([[8, 5, -1], [11, 5, -1], [12, 5, -1], [-1, 0, 1], [-1, 0, -2]].map(at), [7, 9, 0, 7, 9]);
    assert_eq!((voxels.bounds, voxels.colors[9]), ([IVec3::new(-1, 0, -2), IVec3::new(11, 5, 1)], [9, 0, 0]));
}

#[test]
fn a_model_is_the_merged_surface_and_stands_on_its_origin() {
    let model = load(vec![("a.vox", bars(&[&[["_t", "8 8 8"]]]))]).unwrap().model;
    assert_eq!(model.triangles(), 20);
    let bounds = model.bounds();
    assert!(
        bounds.min.abs_diff_eq(Vec3::new(-0.2, 0.0, -0.05), 1e-6)
            && bounds.max.abs_diff_eq(Vec3::new(0.2, 0.1, 0.05), 1e-6)
    );
}
