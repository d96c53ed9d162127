//! What is stored, what is reused, and what is refused.

use karst_assets::level::{Bake, Level};
use karst_bake::{Journal, Options, Outcome, Plan};
use serde_json::json;

use crate::blockout::{Blockout, block, inside_out};
use crate::support::*;

/// Four rooms that share no light.
fn rooms(crate_x: f32, last_candela: f32) -> Blockout {
    let mut level = Blockout::new();
    for (x, candela) in [(0.0, 50.0), (4.0, 50.0), (8.0, 50.0), (12.0, last_candela)] {
        level.mesh("walls", &inside_out(block([x, 0.0, 0.0], [x + 3.0, 2.0, 3.0])), 0);
        level.light("point", candela, [x + 1.0, 1.5, 1.0]);
    }
    level.mesh("crate", &block([crate_x, 0.0, 1.0], [crate_x + 0.5, 1.0, 2.0]), 0);
    level
}

fn run(level: &Blockout, options: &Options, journal: &std::path::Path) -> Outcome {
    Plan::new(&source(level), options)
        .unwrap()
        .run(Some(Journal::open(journal).unwrap()), None, &mut ())
        .unwrap()
}

#[test]
fn the_bytes_are_the_same_on_any_threads_and_after_any_interruption() {
    let (folder, level, options) = (tempfile::tempdir().unwrap(), rooms(1.5, 50.0), options(3.0, 64));
    let journal = folder.path().join("journal");
    let whole = run(&level, &Options { threads: 1, ..options.clone() }, &journal);
    assert!(baked(&level, &Options { threads: 4, ..options.clone() }).bake == whole.bake);
    let (bytes, mut random) = (std::fs::read(&journal).unwrap(), fastrand::Rng::with_seed(3));
    for share in [0.3, 0.8, 0.99] {
        let mut kept = bytes[..(bytes.len() as f32 * share) as usize].to_vec();
        kept.extend((0..random.usize(..40)).map(|_| random.u8(..)));
        std::fs::write(&journal, kept).unwrap();
        let resumed = run(&level, &options, &journal);
        assert!(resumed.bake == whole.bake && resumed.tally.reused > 0);
        assert_eq!(resumed.tally.traced + resumed.tally.reused, whole.tally.traced);
    }
}

#[test]
fn after_a_change_only_the_room_that_it_is_in_is_redone() {
    let (folder, options) = (tempfile::tempdir().unwrap(), options(4.0, 256));
    let journal = folder.path().join("journal");
    let first = run(&rooms(1.5, 50.0), &options, &journal);
    for level in [rooms(2.2, 50.0), rooms(2.2, 90.0), rooms(1.5, 90.0)] {
        let (again, fresh) = (run(&level, &options, &journal), baked(&level, &options));
        assert!(again.tally.traced * 5 < first.tally.traced * 2, "{:?} after {:?}", again.tally, first.tally);
        let again = Baked { source: source(&level), bake: again.bake };
        for x in [0.5, 2.1, 2.9, 5.0, 13.0] {
            near(again.floor(x, 1.5), fresh.floor(x, 1.5), 0.02);
        }
    }
}

#[test]
fn a_stale_bake_is_said_and_still_lights_what_has_not_changed() {
    let bytes = baked(&rooms(1.5, 50.0), &options(2.0, 4)).bake.encode();
    let load = |level: &Blockout, bytes: &[u8]| {
        Level::load_if_marked(&level.files().with(&[("level.glb.bake", bytes.to_vec())]), "level.glb")
            .unwrap()
    };
    let mut painted = rooms(1.5, 50.0);
    painted.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][0] = json!(0.9);
    for (level, is_stale, lit) in [
        (rooms(1.5, 50.0), false, 60),
        (rooms(1.6, 50.0), true, 48),
        (rooms(1.5, 51.0), true, 60),
        (painted, true, 60),
    ] {
        let level = load(&level, &bytes).unwrap();
        assert_eq!(level.warnings.iter().any(|own| own.cause.contains("stale")), is_stale);
        let baked = level
            .still
            .spans
            .iter()
            .filter(|span| level.model.materials[span.material as usize].baking.is_some());
        assert_eq!((baked.map(|span| span.indices.len() / 3).sum::<usize>(), level.triangles()), (lit, 60));
    }
}

#[test]
fn a_file_keeps_every_bit_and_a_damaged_one_is_refused() {
    let (mut bake, mut random) =
        (baked(&rooms(1.5, 50.0), &options(1.0, 4)).bake, fastrand::Rng::with_seed(4));
    bake.lightmap.texels.iter_mut().for_each(|texel| texel.0 = random.u32(..));
    let bytes = bake.encode();
    assert!(Bake::decode(&bytes).unwrap() == bake);
    for _ in 0..200 {
        let (mut damaged, place) = (bytes.clone(), random.usize(12..bytes.len()));
        damaged[place] ^= random.u8(1..);
        assert!(Bake::decode(&damaged).is_err() && Bake::decode(&bytes[..place]).is_err());
    }
    let newer = [&bytes[..8], &[2], &bytes[9..]].concat();
    assert!(Bake::decode(&newer).unwrap_err().cause.contains("newer"));
    bake.volume.counts.x += 1;
    assert!(Bake::decode(&bake.encode()).is_err());
}

#[test]
fn second_uvs_are_used_unless_they_overlap() {
    let floor = [plane([0.0; 2], [1.0; 2], 0.0), plane([2.0, 0.0], [3.0, 1.0], 0.0)].concat();
    // The artist gives the second square three times the density, or lays it over the first.
    for (scale, shift, overlaps) in [(3.0, 2.0, false), (1.0, 0.5, true)] {
        let mut level = Blockout::new();
        level.mesh("floor", &floor, 0);
        let uvs = floor.as_flattened().iter().map(|own| {
            if own.x < 2.0 { [own.x, own.z] } else { [(own.x - 2.0) * scale + shift, own.z * scale] }
        });
        set_attribute(&mut level, "TEXCOORD_1", uvs);
        level.light("directional", 1.0, [0.0; 3]);
        let warnings = Plan::new(&source(&level), &options(32.0, 4)).unwrap().warnings;
        assert_eq!(
            warnings.iter().any(|own| own.cause.contains("`floor`") && own.cause.contains("overlap")),
            overlaps
        );
        let baked = baked(&level, &options(32.0, 4));
        let width = |places: &[karst_core::baked::LightmapPlace]| {
            f32::from(
                places.iter().map(|own| own.uv[0]).max().unwrap()
                    - places.iter().map(|own| own.uv[0]).min().unwrap(),
            )
        };
        near(width(&baked.bake.parts[0].1[6..]) / width(&baked.bake.parts[0].1[..6]), scale, 0.08);
        assert_eq!([baked.floor(0.5, 0.5), baked.floor(2.99, 0.01)], [1.0; 2]);
    }
}

#[test]
fn faults_are_named() {
    let mut level = with_floor(50.0);
    let refusal = |level: &Blockout, density| {
        Plan::new(&source(level), &options(density, 4)).err().unwrap().to_string()
    };
    assert!(refusal(&level, 1.0).contains("level.glb: it has no lights"));
    level.light("point", 1.0, [0.0, 1.0, 0.0])["extras"] = json!({ "bake": "bonce" });
    for density in [30.0, 1e3, 1e5] {
        let said = refusal(&level, density);
        let advice: f32 =
            said.split("`--density ").nth(1).unwrap().split('`').next().unwrap().parse().unwrap();
        assert!(said.contains("cannot fit") && (10.0..20.4).contains(&advice), "{said}");
    }
    level.mesh("needle", &[[0.0, 1.0, 2.0].map(glam::Vec3::splat)], 0);
    let said = format!("{:?}", Plan::new(&source(&level), &options(1.0, 4)).unwrap().warnings);
    assert!(said.contains("`needle`: degenerate") && said.contains("did you mean `bounce`"), "{said}");
}

#[test]
fn any_soup_at_any_scale_bakes() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..if std::env::var_os("KARST_SOAK").is_some() { 1_000 } else { 20 } {
        let (mut level, scale) = (Blockout::new(), 10f32.powi(random.i32(-4..7)));
        let paint = level.paint([1.0; 3], json!({ "doubleSided": true, "emissiveFactor": [1, 0, 0] }));
        for material in [0, paint] {
            let mut point = || {
                glam::Vec3::from(
                    [(); 3].map(|()| random.i8(-2..3) as f32 + [0.0, 0.0, 1e-6, 0.3][random.usize(..4)]),
                ) * scale
            };
            level.mesh("soup", &(0..12).map(|_| [point(), point(), point()]).collect::<Vec<_>>(), material);
        }
        level.light("point", 5.0, [0.0; 3]);
        let bake = baked(&level, &options(2.0 / scale, 4)).bake;
        assert!(Bake::decode(&bake.encode()).unwrap() == bake);
    }
}

/// Workers of one version must agree, on every processor.
#[test]
fn a_change_to_the_tracer_changes_its_version() {
    let mut level = rooms(1.5, 50.0);
    let glow = level.paint([0.5; 3], json!({ "emissiveFactor": [1, 1, 1] }));
    level.mesh("ember", &block([5.0, 0.5, 2.0], [5.5, 1.0, 2.5]), glow);
    set_scene(&mut level, json!({ "sky_nits": 3 }));
    let texels = baked(&level, &options(2.0, 32)).bake.lightmap.texels;
    let sum = texels.iter().fold(0u32, |sum, texel| sum.wrapping_mul(31).wrapping_add(texel.0));
    assert_eq!((karst_bake::VERSION.split_once(' ').unwrap().1, sum), ("(tracer 1)", 1_438_454_055));
}
