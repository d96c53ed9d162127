use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use crate::blockout::{Blockout, block, shell};
use crate::support::{Desk, difference, texts};

fn desk_with(level: &Blockout) -> Desk {
    let desk = Desk::with("return {}");
    desk.write("a_\"level\"].glb", level.glb());
    desk.write("level.glb", level.glb());
    desk
}

fn cell() -> Blockout {
    let mut level = Blockout::new();
    level.mesh("walls", &shell([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0], 0.2), 0);
    level.mesh("statue", &block([-1.0, 0.0, -11.0], [1.0, 2.0, -10.0]), 0);
    level.cube("room_cell", [-3.0, 0.0, -3.0], [3.0, 3.0, 3.0]);
    level.cube("room_hill", [-3.0, 0.0, -13.0], [3.0, 3.0, -8.0]);
    level.node(json!({ "name": "spawn", "translation": [0, 0, 1] }));
    level
}

#[test]
fn a_level_is_walked_and_flown_in_and_hidden_rooms_are_not_drawn() {
    let desk = desk_with(&cell());
    desk.write("walk.txt", "0 forward 1");
    desk.write("fly.txt", "0 fly 1\n0 forward 1");
    let z = |input: &str| {
        desk.stats(&format!("run a_\"level\"].glb --ticks 120 --input {input}"))["entities"]["player"]["position"][2].as_f64().unwrap()
    };
    assert!((z("walk.txt") + 2.7).abs() < 0.05 && z("fly.txt") < -10.0);
    let drawn = |occlusion: bool| {
        let picture =
            desk.picture(&format!("run level.glb --set render.occlusion={occlusion} --stats drawn.json"));
        (
            picture,
            serde_json::from_str::<serde_json::Value>(&desk.read("drawn.json")).unwrap()["rooms_drawn"]
                .clone(),
        )
    };
    let (on, off) = (drawn(true), drawn(false));
    assert_eq!((on.1, off.1, on.0 == off.0), (json!(1), json!(2), true));
    assert!(desk.run("info level.glb --json").0.contains("\"triangles\":84"));
}

#[test]
fn check_fails_on_faulty_hulls_and_run_only_warns() {
    let mut level = cell();
    let sound = desk_with(&level);
    assert_eq!(sound.run("check level.glb").0, "rooms: 2, errors: 0, warnings: 0\n");
    level.mesh("room_lidless", &block([20.0; 3], [21.0; 3])[2..], 0);
    level.cube("room_astride", [0.0, 1.0, -12.0], [9.0, 2.0, -9.0]);
    let desk = desk_with(&level);
    for (words, status) in [("check level.glb", 1), ("run level.glb --headless", 0)] {
        let (_, said) = texts(desk.command(words).output().unwrap(), status);
        assert!(
            said.contains("`room_lidless`: it is open")
                && said.contains("`room_hill` and `room_astride` cross"),
            "{said}"
        );
    }
    let view = "run level.glb --camera 4,2,-4,30,0";
    assert_eq!(difference(&desk.picture(view), &sound.picture(view)), 0.0);
}

#[test]
fn every_openarena_map_opens_and_can_be_walked() {
    let folder = Path::new("/usr/share/games/openarena/baseoa");
    if std::env::var_os("KARST_SOAK").is_none() || !folder.join("pak1-maps.pk3").exists() {
        return eprintln!("skipped: `./dev soak` installs OpenArena's maps and runs this");
    }
    let (desk, mut maps) = (Desk::with(""), BTreeMap::new());
    for archive in ["pak1-maps.pk3", "pak6-patch085.pk3"].map(|name| folder.join(name).display().to_string())
    {
        let (_, said) = texts(desk.command(&format!("info {archive}")).output().unwrap(), 1);
        maps.extend(
            said.trim().rsplit(": ").next().unwrap().split(", ").map(|map| (map.to_owned(), archive.clone())),
        );
    }
    assert_eq!(maps.len(), 58);
    desk.write("walk.txt", "160 forward 0.5\n175 forward -0.5\n190 forward 0\n190 right 0.5");
    // A player may be dropped from a height, or into water and float up.
    for (map, archive) in maps {
        let run = format!("run {archive} --map {map} --input walk.txt");
        let at = |ticks: u32| {
            serde_json::from_value::<glam::DVec3>(
                desk.stats(&format!("{run} --ticks {ticks}"))["entities"]["player"]["position"].clone(),
            )
            .unwrap()
        };
        let [landed, stood, walked] = [150, 160, 200].map(at);
        assert!(
            stood.y >= landed.y && walked.distance(stood) > 0.2 && walked.y > stood.y - 3.0,
            "{map}: {landed} {stood} {walked}"
        );
        let colors: std::collections::BTreeSet<_> =
            desk.picture(&format!("{run} --ticks 160")).pixels().map(|pixel| pixel.0).collect();
        assert!(colors.len() > 200, "{map}");
    }
}
