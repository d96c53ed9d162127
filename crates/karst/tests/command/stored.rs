//! The files in `tests/stored`, one of each format, must open in every later Karst. They are never written again.
//! They also serve as a game whose every file is saved another way, or damaged.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Desk, repository, texts};

const TEXTS: [&str; 9] = [
    "game/karst.toml",
    "game/main.luau",
    "game/recipes/land.toml",
    "game/scenes/yard.toml",
    "game/assets/wedge.obj",
    "game/assets/wedge.mtl",
    "game/assets/cave.tmx",
    "game/assets/porch.gltf",
    "recording.txt",
];

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let all = folder.read_dir().unwrap().map(|own| own.unwrap().path());
    let mut all: Vec<PathBuf> =
        all.flat_map(|own| if own.is_dir() { files_below(&own) } else { vec![own] }).collect();
    all.sort();
    all
}

/// A copy, and the names in it.
fn stored() -> (Desk, Vec<String>) {
    let (desk, root) = (Desk::with(""), repository().join("crates/karst/tests/stored/1"));
    let names: Vec<String> =
        files_below(&root).iter().map(|own| own.strip_prefix(&root).unwrap().display().to_string()).collect();
    names.iter().for_each(|name| desk.write(name, std::fs::read(root.join(name)).unwrap()));
    (desk, names)
}

fn assert_ending(stats: &Value) {
    let state = &stats["state"];
    assert_eq!([&state["digs"], &state["rings"], &state["name"]], [&json!(2), &json!(3), &json!("Zoë")]);
    let seen = json!({ "block": "lamp", "bytes": "kept", "heights_cm": [-368, -468], "pack": ["rope", "lamp"], "profile": 2, "tiles": 5 });
    assert_eq!(state["seen"], seen);
    for (name, place) in
        [("hero", [-7.0, -0.08, -3.0]), ("crate", [-20.0, 20.5, 0.0]), ("wedge", [4.0, 20.0, -3.0])]
    {
        let own: [f64; 3] = serde_json::from_value(stats["entities"][name]["position"].clone()).unwrap();
        assert!(own.iter().zip(place).all(|(a, b)| (a - b).abs() < 0.02), "{name} is at {own:?}");
    }
}

#[test]
fn a_game_with_its_world_and_bake_a_recording_a_save_a_crash_and_a_pack_all_open() {
    let (desk, _) = stored();
    assert_eq!(desk.run("check game").0, "scripts: 1, errors: 0, warnings: 0\n");
    assert_ending(&desk.stats("run game --input recording.txt"));
    assert_ending(&desk.stats("run game --input crash/replay.txt"));
    assert_ending(&desk.stats("run game --input recording.txt --save save.karst --ticks 100"));
    let baked = desk.picture("run game/assets/porch.gltf");
    std::fs::remove_file(desk.path("game/assets/porch.gltf.bake")).unwrap();
    assert!(baked != desk.picture("run game/assets/porch.gltf"));

    std::fs::copy(desk.path("game/world.karst"), desk.path("world.karst")).unwrap();
    // Not a copy, which a fork in another test could still have open for writing.
    texts(
        desk.command_of(Path::new("cp"), &format!("{} player", env!("CARGO_BIN_EXE_karst-player")))
            .output()
            .unwrap(),
        0,
    );
    texts(
        desk.command_of(&desk.path("player"), "--headless --input recording.txt --stats stats.json")
            .output()
            .unwrap(),
        0,
    );
    assert_ending(&serde_json::from_str(&desk.read("stats.json")).unwrap());
}

#[test]
fn texts_give_the_same_game_however_they_are_saved_and_wherever_it_is() {
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let ways: [(&str, Saving); 8] = [
        ("CRLF", &|text| text.replace('\n', "\r\n").into()),
        ("a BOM", &|text| format!("\u{feff}{text}").into()),
        ("UTF-16 LE", &|text| wide(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", &|text| wide(text, u16::to_be_bytes)),
        ("UTF-16 with no mark", &|text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("tabs", &|text| text.replace(' ', "\t").into()),
        ("trailing spaces", &|text| text.replace('\n', "  \n").into()),
        ("no last line end", &|text| text.trim_end().into()),
    ];
    let expected = stored().0.stats("run game --input recording.txt")["state_hash"].clone();
    for (way, saved) in ways {
        let (desk, _) = stored();
        TEXTS.iter().for_each(|name| desk.write(name, saved(&desk.read(name))));
        assert_eq!(desk.stats("run game --input recording.txt")["state_hash"], expected, "{way}");
    }

    let (desk, _) = stored();
    // The file has its accent apart, as macOS writes it.
    std::fs::rename(desk.path("game/assets/wedge.obj"), desk.path("game/assets/楔e\u{301}.obj")).unwrap();
    desk.write("game/scenes/yard.toml", desk.read("game/scenes/yard.toml").replace("wedge.obj", "楔é.obj"));
    std::fs::rename(desk.path("game"), desk.path("Spiel-für-世界")).unwrap();
    assert_ending(&desk.stats("run Spiel-für-世界 --input recording.txt"));
    desk.run("export Spiel-für-世界 --out ausgabe-ß");
    let program = desk.path("ausgabe-ß/Spiel-für-世界/Spiel-für-世界");
    texts(
        desk.command_of(&program, "--headless --input recording.txt --stats stats.json").output().unwrap(),
        0,
    );
    assert_ending(&serde_json::from_str(&desk.read("stats.json")).unwrap());
}

#[test]
fn damage_to_any_file_is_no_panic_hang_or_runaway_allocation() {
    let (mut random, names) = (fastrand::Rng::with_seed(1), stored().1);
    let rounds = if std::env::var_os("KARST_SOAK").is_some() { 100 } else { 2 };
    for (round, name) in (0..rounds)
        .flat_map(|round| names.iter().filter(|own| *own != "game.pack").map(move |own| (round, own)))
    {
        let (desk, _) = stored();
        let mut bytes = std::fs::read(desk.path(name)).unwrap();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            match random.u8(..8) {
                0 => bytes.truncate(at + 1),
                1..4 => drop(bytes.splice(
                    at..at,
                    random.choice(["99999999999", "-", "e308", ".", "0", "\n"]).unwrap().bytes(),
                )),
                _ => bytes[at] = random.u8(..),
            }
        }
        desk.write(name, bytes);
        let own = if name.starts_with("crash") {
            "--input crash/replay.txt"
        } else if name.ends_with(".karst") {
            "--save save.karst"
        } else {
            "--input recording.txt"
        };
        let line = format!(
            "ulimit -d 2000000 && ulimit -t 60 && exec {} run game --headless --ticks 12 {own}",
            env!("CARGO_BIN_EXE_karst")
        );
        let output = desk.command_of(Path::new("sh"), "-c").arg(line).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{name} in round {round}: {output:?}");
    }
}
