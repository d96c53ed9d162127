//! Real files from other tools, tested where they are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use karst_assets::{Files, LoadedModel, load_model};
use serde::Deserialize;

use crate::support::{area_vectors, assert_bounds, assert_sound};

#[derive(Deserialize)]
struct Expected {
    triangles: usize,
    bounds: Option<[[f32; 3]; 2]>,
}

fn corpus() -> Option<PathBuf> {
    let beside_workspace = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let folder = std::env::var_os("KARST_CORPUS").map_or_else(beside_workspace, PathBuf::from);
    if !folder.is_dir() {
        println!("skipped: there is no corpus at {}; set KARST_CORPUS", folder.display());
        return None;
    }
    Some(folder)
}

fn load(file: &Path) -> LoadedModel {
    let (files, path) = Files::lone_file(file).unwrap();
    load_model(&files, &path).unwrap()
}

#[test]
fn every_model_has_its_expected_triangles_and_bounds() {
    let Some(corpus) = corpus() else { return };
    let expected = std::fs::read_to_string(corpus.join("expected.json")).unwrap();
    for (path, expected) in serde_json::from_str::<BTreeMap<String, Expected>>(&expected).unwrap() {
        let model = load(&corpus.join(&path)).model;
        assert_sound(&model);
        assert_eq!(model.triangles(), expected.triangles, "{path}");
        assert!(model.images.iter().all(|image| image.name != "missing texture"), "{path}");
        if let Some([min, max]) = expected.bounds {
            assert_bounds(&model, min, max);
        }
    }
}

#[test]
fn a_ring_written_as_one_face_keeps_its_hole() {
    let Some(corpus) = corpus() else { return };
    let model = load(&corpus.join("obj/assimp/concave_polygon.obj")).model;
    let areas = area_vectors(&model.meshes[0]);
    let (signed, unsigned): (f32, f32) =
        (areas.iter().map(|a| a.x).sum(), areas.iter().map(|a| a.length()).sum());
    assert!((signed.abs() - unsigned).abs() < 1.0e-4, "{signed} of {unsigned} faces one way");
}

#[test]
fn library_names_with_spaces_are_told_apart() {
    let Some(corpus) = corpus() else { return };
    let loaded = load(&corpus.join("obj/obj2gltf/box mtllib.obj"));
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
    assert_eq!(loaded.model.materials.len(), 3);
}
