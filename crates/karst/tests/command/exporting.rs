//! `karst export`, the game that it makes, and a game with Rust of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Desk, WALKER, difference, repository, texts};

fn exported(desk: &Desk, words: &str) -> Command {
    desk.command_of(&desk.path("out/game/game"), words)
}

fn stats(desk: &Desk, mut command: Command, status: i32) -> Value {
    texts(command.args(["--headless", "--stats", "stats.json"]).output().unwrap(), status);
    serde_json::from_str(&desk.read("stats.json")).unwrap()
}

fn crashes(desk: &Desk) -> Vec<PathBuf> {
    desk.path("karst/crashes/game").read_dir().unwrap().map(|own| own.unwrap().path()).collect()
}

fn packed_names(desk: &Desk) -> Vec<String> {
    let pack = zip::ZipArchive::new(std::fs::File::open(desk.path("out/game/game.pack")).unwrap()).unwrap();
    pack.file_names().map(|own| own.unwrap().into_owned()).collect()
}

#[test]
fn the_archive_plays_and_looks_like_the_folder_and_has_the_same_bytes_each_time() {
    let desk = Desk::with("");
    std::fs::remove_dir_all(desk.path("game")).unwrap();
    desk.run("new game --template towers");
    desk.write("game/notes.txt", "The butler did it.");
    desk.write("game/CREDITS.md", "Ours");
    desk.run("export game --out out");
    let names = packed_names(&desk);
    assert!(
        names.iter().any(|own| own.starts_with(".prepared/"))
            && names.contains(&"assets/towers.glb.bake".to_owned())
    );
    assert!(
        !names
            .iter()
            .any(|own| own.starts_with("tests/") || own.ends_with(".txt") || own.ends_with(".d.luau"))
    );

    let first = std::fs::read(desk.path("out/game.zip")).unwrap();
    desk.write("game/main.luau", desk.read("game/main.luau"));
    desk.run("export game --out out");
    assert!(first == std::fs::read(desk.path("out/game.zip")).unwrap());

    desk.write("walk.txt", "0 forward 1\n40 jump 1");
    let own = desk.stats("run game --ticks 90 --input walk.txt");
    ["game", "out"].iter().for_each(|folder| std::fs::remove_dir_all(desk.path(folder)).unwrap());
    zip::ZipArchive::new(std::io::Cursor::new(first)).unwrap().extract(desk.path("out")).unwrap();
    assert_eq!(
        stats(&desk, exported(&desk, "--ticks 90 --input walk.txt"), 0)["state_hash"],
        own["state_hash"]
    );
    assert!(
        desk.read("out/game/THIRD-PARTY-LICENCES.txt").contains("rapier3d")
            && desk.read("out/game/CREDITS.md") == "Ours"
    );
    assert_eq!(crashes(&desk), [] as [PathBuf; 0]);
    let program = std::fs::read(desk.path("out/game/game")).unwrap();
    assert!(!String::from_utf8_lossy(&program).contains("karst-editor/src"), "the editor is left out");
}

#[test]
fn compressed_textures_look_the_same_in_less_memory_and_the_world_and_the_memory_log_come_along() {
    let desk = Desk::with(
        "return { start = function() terrain.generate { preset = 'flat' }
            world.spawn { model = 'towers.glb', level = false, at = position(0, terrain.height(0, 0), -40) }
            camera.set { at = position(0, terrain.height(0, 0) + 1, 0) } end }",
    );
    std::fs::copy(repository().join("games/towers/assets/towers.glb"), desk.path("game/towers.glb")).unwrap();
    desk.write("land.r16", [0, 1].repeat(64 * 64));
    desk.run("world import land.r16 game --size 64x64 --metres-per-sample 4 --metres-per-value 0.1");
    let own = desk.picture("run game");
    let gpu_bytes = ["--plain-textures", ""].map(|option| {
        desk.run(&format!("export game --out out {option}"));
        let words =
            "--headless --size 160x90 --set render.shadow_size=512 --screenshot theirs.png --memory-log log";
        texts(exported(&desk, words).output().unwrap(), 0);
        assert!(difference(&own, &image::open(desk.path("theirs.png")).unwrap().into_rgb8()) < 0.002);
        let rows: Vec<Value> = serde_json::from_str(&desk.run("mem report log --json").0).unwrap();
        assert!(rows.iter().any(|row| row["file"].as_str().unwrap().starts_with("crates/karst-sim/")));
        rows.iter().filter(|row| row["kind"] == "gpu").map(|row| row["bytes"].as_f64().unwrap()).sum::<f64>()
    });
    assert!(gpu_bytes[1] < gpu_bytes[0], "{gpu_bytes:?}");
    assert!(desk.path("out/game/world.karst").is_file());
}

#[test]
fn a_missing_file_or_a_wrong_letter_case_stops_the_export() {
    let desk = Desk::with("return {}");
    image::RgbImage::new(2, 2).save(desk.path("game/wood.png")).unwrap();
    desk.write("game/art/a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
    for (script, texture, said) in [
        ("world.spawn { model = 'art/b.obj' }", "../wood.png", "main.luau:1"),
        (
            "world.spawn { model = 'Art/a.obj' }",
            "../wood.png",
            "another letter case than the file `art/a.obj`",
        ),
        ("world.spawn { model = 'art/' .. 'c' .. '.obj' }", "../wood.png", "no such file"),
        ("", "../Wood.png", "another letter case than the file `wood.png`"),
        ("", "../oak.png", "oak.png"),
    ] {
        desk.write("game/main.luau", format!("return {{ start = function() {script} end }}"));
        desk.write("game/art/a.mtl", format!("newmtl m\nmap_Kd {texture}"));
        let (_, error) = texts(desk.command("export game --out out").output().unwrap(), 1);
        assert!(error.contains(said) && !desk.path("out/game").exists(), "{error}");
    }
    for (words, said) in [
        ("--out .", "not an export"),
        ("--out out --name a/b", "--name"),
        ("--out out --player game/main.luau", "not a 64-bit program"),
        ("--out out --player /bin/sh", "does not play the games of Karst"),
    ] {
        let (_, error) = texts(desk.command(&format!("export game {words}")).output().unwrap(), 1);
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn a_file_that_would_fail_later_in_the_game_stops_the_export() {
    let sheet = |image: &str| {
        format!(r#"{{ "frames": [{{ "frame": {{ "w": 1, "h": 1 }} }}], "meta": {{ "image": "{image}" }} }}"#)
    };
    let tileset = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">
        <tileset firstgid="1" name="a" tilewidth="2" tileheight="2" tilecount="1" columns="1">
        <image source="Wood.png" width="2" height="2"/></tileset></map>"#;
    let pointer = "version https://git-lfs.github.com/spec/v1".to_owned();
    for (file, content, is_named, said) in [
        ("a.png", pointer.clone(), true, "not a PNG"),
        ("a.wav", pointer.clone(), true, "not a WAV"),
        ("a.ttf", String::new(), true, "not a TTF"),
        ("a.wgsl", "junk".into(), true, "a.wgsl:1"),
        ("a.json", sheet("oak.png"), false, "oak.png"),
        ("a.json", sheet("Wood.png"), false, "another letter case"),
        ("a.tmx", tileset.into(), false, "another letter case"),
        ("scenes/a.toml", "[objects.a]\nblueprint = 'bat'".into(), false, "bat.luau"),
        ("scenes/a.toml", "[objects.a]\nsprite = { image = 'oak.png' }".into(), false, "oak.png"),
        ("a.luau", "return '\0'".into(), false, "a.luau:1: it has a zero byte"),
    ] {
        let desk = Desk::with(&format!("return {{ later = '{}' }}", if is_named { file } else { "" }));
        image::RgbImage::new(2, 2).save(desk.path("game/wood.png")).unwrap();
        desk.write(&format!("game/{file}"), content);
        let (_, error) = texts(desk.command("export game").output().unwrap(), 1);
        assert!(error.contains(said) && !desk.path("dist/game").exists(), "{file}: {error}");
    }
    let desk = Desk::with("return {}");
    desk.write("game/unnamed.png", pointer);
    assert!(desk.run("export game").1.contains("warning: game/unnamed.png"));
    assert!(!desk.read("dist/game/THIRD-PARTY-LICENCES.txt").contains('\0'));
}

#[test]
fn a_failed_start_pushes_out_no_crash_and_a_crash_in_draw_replays_with_no_picture() {
    let desk = Desk::with("return { draw = function() error('in draw') end }");
    desk.run("export game --out out");
    texts(exported(&desk, "--headless --size 16x16 --screenshot a.png").output().unwrap(), 1);
    let [crash] = &crashes(&desk)[..] else { panic!("there should be one") };
    for _ in 0..12 {
        texts(exported(&desk, "--headless --set nope=1").output().unwrap(), 1);
    }
    assert_eq!(crashes(&desk).len(), 2);
    let mut replay = desk.command(&format!("run game --headless --input {}/replay.txt", crash.display()));
    assert!(texts(replay.output().unwrap(), 1).1.contains("in draw"));
}

#[test]
fn a_crash_after_a_load_leaves_a_log_and_a_replay_and_so_does_being_killed() {
    let more = "local tick = game.tick
        function game.tick(state, dt)
            tick(state, dt)
            if input.pressed('keep') then profile.best = (profile.best or 0) + 7 app.save() end
            if input.pressed('back') then app.load() end
            if state.jumps == 2 then error(`fell at {state.player.position.z} with {profile.best}`) end
            if time.tick == 500 then print('far on') end
        end
        return game";
    let desk = Desk::with(&WALKER.replace("return game", more));
    desk.run("export game --out out");
    desk.write(
        "play.txt",
        "0 forward 1\n90 jump 1\n91 jump 0\n200 keep 1\n230 back 1\n240 look_yaw 30\n300 jump 1",
    );
    let theirs = stats(&desk, exported(&desk, "--input play.txt"), 1);
    let [folder] = &crashes(&desk)[..] else { panic!("there should be one") };
    let log = std::fs::read_to_string(folder.join("log.txt")).unwrap();
    let cause = log.lines().find_map(|line| Some(&line[line.find("game/main.luau:")?..])).unwrap();
    assert!(cause.ends_with("with 7"), "{log}");
    let replay =
        |folder: &Path| desk.command(&format!("run game --input {}", folder.join("replay.txt").display()));
    for _ in 0..2 {
        assert!(texts(replay(folder).arg("--headless").output().unwrap(), 1).1.contains(cause));
    }
    assert_eq!(stats(&desk, replay(folder), 1)["state_hash"], theirs["state_hash"]);

    std::fs::remove_dir_all(folder).unwrap();
    desk.write("play.txt", "0 forward 1");
    let mut game = crate::screen::Process(
        exported(&desk, "--headless --input play.txt").stdout(std::process::Stdio::piped()).spawn().unwrap(),
    );
    std::io::Read::read_exact(game.0.stdout.as_mut().unwrap(), &mut [0; 6]).unwrap();
    while !crashes(&desk)[0].join("start.karst").exists() {
        std::thread::yield_now();
    }
    drop(game);
    let again = stats(&desk, replay(&crashes(&desk)[0]), 0);
    assert!(again["ticks"].as_u64().unwrap() > 500);
    assert_eq!(
        again["state_hash"],
        desk.stats(&format!("run game --input play.txt --ticks {}", again["ticks"]))["state_hash"]
    );

    desk.write("out/game/game.pack", "PK");
    assert!(texts(exported(&desk, "--headless").output().unwrap(), 1).1.contains("install the game again"));
}

#[test]
fn a_program_s_own_calls_are_typed_checked_and_exported() {
    let desk = Desk::with(
        &std::fs::read_to_string(repository().join("crates/karst/examples/primes/main.luau")).unwrap(),
    );
    let programs = Path::new(env!("CARGO_BIN_EXE_karst")).parent().unwrap();
    let own = |words: &str, status| {
        texts(
            desk.command_of(&programs.join("examples/primes"), words).env("PATH", programs).output().unwrap(),
            status,
        )
    };
    assert!(own("api", 0).0.contains("`primes.below(end_at: number): { number }`"));
    desk.write("game/tests/once.luau", "return { runs = function() test.step(2) end }");
    assert_eq!(own("test game --verify-state", 0).0.matches("Achievement: 78 primes").count(), 1);
    own("export game --out out", 0);
    assert_eq!(
        texts(exported(&desk, "--headless --ticks 2").output().unwrap(), 0).0,
        "Achievement: 78 primes\n"
    );
    for (argument, said) in
        [("'many'", "main.luau:1: primes.below: `end_at`"), ("1e9", "over ten million"), ("1, 2", "too many")]
    {
        desk.write("game/main.luau", format!("return {{ start = function() primes.below({argument}) end }}"));
        let (_, error) = own("run game --headless --ticks 1", 1);
        assert!(error.contains(said), "{error}");
    }
    desk.write("game/main.luau", "--!strict\nprimes.below('many')\nreturn {}");
    assert!(own("check game", 1).1.contains("main.luau:2"));
}

#[test]
fn every_command_has_examples_that_it_understands_and_completions() {
    let desk = Desk::with("");
    let (help, completions) = (desk.run("--help").0, desk.run("completions bash").0);
    let commands = help
        .lines()
        .skip_while(|own| *own != "Commands:")
        .skip(1)
        .map_while(|own| own.split_whitespace().next());
    for command in commands.filter(|own| *own != "help") {
        let help = desk.run(&format!("{command} --help")).0;
        let examples: Vec<&str> = help
            .split_once("Examples:")
            .unwrap()
            .1
            .lines()
            .filter_map(|own| own.strip_prefix("  karst "))
            .collect();
        assert!(!examples.is_empty() && completions.contains(&format!("karst,{command})")), "{command}");
        // A wrong option is met before the request for help.
        examples.iter().for_each(|own| _ = desk.run(&format!("{own} --help")));
    }
}
