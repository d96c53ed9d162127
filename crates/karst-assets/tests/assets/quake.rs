use glam::Vec3;
use karst_assets::Files;
use karst_assets::level::{Level, Role};
use karst_core::material::Alpha;

use crate::slab::{SHADERS, archive, map};

fn load(entries: Vec<(&str, Vec<u8>)>, path: &str) -> karst_core::Result<Level> {
    Level::load(
        &Files::embedded(
            "game",
            entries.into_iter().map(|(name, bytes)| (name.to_owned(), &*bytes.leak())).collect(),
        ),
        path,
    )
}

const TGA: [u8; 22] = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, 10, 20, 200, 255];

#[test]
fn a_map_brings_its_light_shaders_patches_spawn_and_brushes_from_the_archives_beside_it() {
    let art = archive(&[("Textures/Floor.TGA", &TGA), ("scripts/a.shader", SHADERS.as_bytes())]);
    for (name, bytes, path) in
        [("maps/m.bsp", map(), "maps/m.bsp"), ("m.pk3", archive(&[("maps/m.bsp", &map())]), "m.pk3#M")]
    {
        let level = load(vec![("art.pk3", art.clone()), (name, bytes)], path).unwrap();
        assert_eq!(level.warnings, []);
        let material =
            |name: &str| level.model.materials.iter().find(|material| material.name.ends_with(name)).unwrap();
        assert_eq!(
            level.model.images[material("floor").base_color_texture.unwrap().image].pixels,
            [[200, 20, 10, 255]]
        );
        assert!(
            material("floor").baking.is_some()
                && material("fence").double_sided
                && material("glow").scroll.x == 1.0
        );
        assert_eq!((material("fence").alpha, material("glow").alpha), (Alpha::Cutout(0.5), Alpha::Add));
        // A quarter of full is what shows a texture as it is.
        assert!(
            (level.model.lightmap.as_ref().unwrap().texels[0].get().x / std::f32::consts::PI - 1_000.0).abs()
                < 15.0
        );
        assert!((level.outline.bounds.max.y - 1.0).abs() < 0.02, "a curve rises half way to its control");
        assert!(level.outline.reach.min.abs_diff_eq(Vec3::new(-2.0, -0.25, -2.0), 1e-5));
        let (at, turn) = level.outline.nodes.iter().find(|node| node.role == Role::Spawn).unwrap().pose();
        assert!(
            at.abs_diff_eq(Vec3::new(1.0, 0.15, -2.0), 0.15)
                && (turn * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-5)
        );
    }
}

#[test]
fn an_entry_that_points_out_of_its_archive_is_not_there() {
    let error =
        load(vec![("m.pk3", archive(&[("../maps/m.bsp", &map()), ("/maps/n.bsp", &map())]))], "m.pk3")
            .err()
            .unwrap();
    assert!(error.cause.contains("has no map"), "{error}");
}

#[test]
fn a_damaged_map_or_archive_is_an_error_and_never_a_panic() {
    let mut worldless = map();
    let start = worldless.windows(10).position(|own| own == b"worldspawn").unwrap();
    worldless[start..][..10].fill(0xfe);
    assert!(
        load(vec![("m.bsp", worldless)], "m.bsp")
            .is_err_and(|error| error.to_string().contains("worldspawn"))
    );
    let mut random = fastrand::Rng::with_seed(3);
    for (name, whole) in [("m.bsp", map()), ("m.pk3", archive(&[("maps/m.bsp", &map())]))] {
        for _ in 0..if std::env::var_os("KARST_SOAK").is_some() { 15_000 } else { 150 } {
            let mut bytes = whole.clone();
            assert!(load(vec![(name, bytes[..random.usize(..bytes.len() - 1)].to_vec())], name).is_err());
            for _ in 0..random.u8(1..4) {
                let word = random
                    .choice([0, 1, 9, -1, i32::MAX, i32::MIN, 0x7fc0_0000, 0x7f00_0000])
                    .unwrap()
                    .to_le_bytes();
                bytes[4 * random.usize(..whole.len().min(1_700) / 4)..][..4].copy_from_slice(&word);
            }
            if let Err(error) = load(vec![(name, bytes)], name) {
                assert!(error.file.is_some() && error.remedy.is_some(), "{error}");
            }
        }
    }
}
