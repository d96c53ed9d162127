use std::process::Command;

use serde_json::Value;

use crate::support::{Desk, WALKER, difference, repository, texts};

const WALK: &str = "0 forward 1\n100 jump 1\n101 jump 0\n200 look_yaw -35.5 right 0.4\n";

#[test]
fn a_run_repeats_whatever_the_threads_the_view_or_the_drawing() {
    let desk = Desk::with(WALKER);
    desk.write("walk.txt", WALK);
    let run = |more: &str| desk.stats(&format!("run game --ticks 900 {more}"));
    let first = run("--input walk.txt --set threads=1 --record again.txt");
    assert_eq!((&first["ticks"], &first["state"]["jumps"]), (&900.into(), &1.into()));
    assert!(first["entities"]["player"]["position"][2].as_f64().unwrap() < -40.0);
    assert!(
        first["chunks_loaded"].as_u64() > Some(0)
            && first["peak_rss_mb"].as_f64() > Some(1.0)
            && first["triangles"].is_null()
    );

    let drawn = run(
        "--input walk.txt --set threads=4 --set render.view_distance_m=500 --screenshot a.png --size 64x36",
    );
    assert!(drawn["triangles"].as_u64() > Some(1_000) && drawn["draw_calls"].as_u64() > Some(0));
    for same in [drawn, run("--input walk.txt --set threads=4"), desk.stats("run game --input again.txt")] {
        assert_eq!(same["state_hash"], first["state_hash"]);
    }
    assert_ne!(run("")["state_hash"], first["state_hash"]);
    assert!(
        desk.run("run game --headless --input again.txt --set seed=9")
            .1
            .contains("recorded with seed `0`, not `9`")
    );
}

#[test]
fn the_built_in_valley_is_the_sample_and_plays_from_any_folder() {
    let desk = Desk::with("");
    desk.write("in.txt", "0 forward 1");
    let sample = desk
        .stats(&format!("run {} --input in.txt --ticks 200", repository().join("games/valley").display()));
    assert_eq!(desk.stats("--input in.txt --ticks 200")["state_hash"], sample["state_hash"]);
}

#[test]
fn the_valley_s_picture_does_not_depend_on_threads_culling_or_backend() {
    let desk = Desk::with("");
    let picture = desk.picture("--set threads=1");
    assert_eq!(difference(&picture, &desk.picture("--set threads=4 --set render.culling=false")), 0.0);
    if cfg!(target_os = "linux") {
        assert!(difference(&picture, &desk.picture("--set render.backend=gl")) < 0.02);
    }
    for switch in ["shadows", "fog", "water", "fxaa"] {
        assert!(
            difference(&picture, &desk.picture(&format!("--set render.{switch}=false"))) > 0.005,
            "{switch}"
        );
    }
}

#[test]
fn print_goes_to_standard_output_and_quit_ends_the_run() {
    let desk = Desk::with(
        "return { tick = function() print('tick', time.tick) if time.tick == 1 then app.quit() end end }",
    );
    assert_eq!(desk.run("run game --headless --ticks 50"), ("tick\t0\ntick\t1\n".to_owned(), String::new()));
    assert_eq!(desk.stats("run game/main.luau")["ticks"], 2);
}

#[test]
fn text_files_read_the_same_with_a_mark_and_windows_line_ends() {
    let hash = |dress: fn(&str) -> String| {
        let desk = Desk::with(&dress(WALKER));
        desk.write("game/karst.toml", dress("format = 1\nseed = 4\n"));
        desk.write("walk.txt", dress(WALK));
        desk.stats("run game --ticks 250 --input walk.txt")["state_hash"].clone()
    };
    assert_eq!(hash(str::to_owned), hash(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))));
}

#[test]
fn bad_input_exits_1_and_bad_usage_2_each_with_place_and_cause() {
    let desk = Desk::with("return { tick = function()\nif time.tick == 3 then error('boom') end end }");
    desk.write("bad.txt", "0 forward 1\nsoon jump 1");
    desk.write("odd/main.luau", "return {}");
    desk.write("odd/karst.toml", "format = 1\n[render]\nshadow = false");
    desk.write("cut.glb", &std::fs::read(repository().join("games/valley/assets/fir.glb")).unwrap()[..3_000]);
    for (words, status, expected) in [
        ("run game --headless --ticks 9 --record crash.txt", 1, "game/main.luau:2: boom"),
        ("run game --headless --input bad.txt", 1, "bad.txt:2: `soon` is not a tick"),
        ("run game --headless --input none.txt", 1, "none.txt: no such file"),
        ("run game --headless --stats bad.txt/x.json", 1, "bad.txt/x.json: cannot be written"),
        ("run game --headless --set thraeds=2", 1, "did you mean `threads`"),
        (
            "run odd --headless",
            1,
            "odd/karst.toml:3: unknown setting `render.shadow`; did you mean `render.shadows`",
        ),
        ("run . --headless", 1, "no `main.luau`"),
        ("run gaem --headless", 1, "gaem: no such file"),
        ("run cut.glb --headless", 1, "cut.glb: "),
        ("info bad.txt", 1, "bad.txt: not a kind of model"),
        ("run game --size big", 2, "1280x720"),
        ("run game --camera 1,2,nan,0,0", 2, "five numbers"),
        ("bench fly --km 0", 2, "--km"),
        ("fly", 2, "Usage"),
    ] {
        let (_, error) = texts(desk.command(words).output().unwrap(), status);
        assert!(error.contains(expected), "{words}: {error}");
    }
    assert!(desk.read("crash.txt").contains("# ticks: 4"));
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_picture_needs_a_gpu_and_only_a_window_a_display() {
    let desk = Desk::with(WALKER);
    let without_gpu = |words: &str, status| {
        let drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"]
            .map(|name| (name, "/none"));
        texts(desk.command(words).envs(drivers).output().unwrap(), status).1
    };
    assert_eq!(without_gpu("run game --headless --ticks 5", 0), "");
    assert!(without_gpu("run game --headless --screenshot a.png", 1).contains("no usable GPU"));
    assert!(without_gpu("run game", 1).contains("no window can be opened"));
}

#[test]
fn the_log_goes_where_the_settings_say() {
    let desk = Desk::with("return { tick = function() input.held('jmup') end }");
    let run = |settings: &str| {
        desk.write("game/karst.toml", format!("format = 1\n[log]\n{settings}"));
        let (_, terminal) = desk.run("run game --headless --ticks 3 --set log.folder=logs");
        [terminal, desk.read("logs/game.log")].map(|log| log.matches("did you mean `jump`").count())
    };
    assert_eq!(run("to = 'file'"), [0, 1]);
    assert_eq!(run("to = 'both'\nappend = true"), [1, 2]);
    assert_eq!(run("to = 'terminal'"), [1, 2]);
    assert_eq!(run("to = 'both'\nlevel = 'error'"), [0, 0]);
}

#[test]
fn the_flight_reports_its_figures_on_one_line() {
    let (out, _) = Desk::with("")
        .run("bench fly --km 0.03 --size 64x36 --set render.shadows=false --set render.view_distance_m=500");
    let figures: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((out.lines().count(), &figures["frames"]), (1, &3.into()));
    let names = "first_frame_s frame_ms_median frame_ms_p99 engine_cpu_ms process_cpu_ms peak_rss_mb engine_cpu_ms_median engine_cpu_ms_p99 draw_calls triangles";
    names.split(' ').for_each(|name| assert!(figures[name].as_f64() > Some(0.0), "{name}"));
}

#[test]
fn the_reference_is_current_and_the_definitions_catch_mistakes() {
    let desk = Desk::with(
        "--!strict\nlocal _ = position(0, 0) + vector.one * 2\nworld.spawn { shape = 'cube' }\nterrain.height('a', 0)\nlocal unused = table.clone({})",
    );
    assert!(
        desk.run("api").0 == std::fs::read_to_string(repository().join("docs/api.md")).unwrap(),
        "run `karst api > docs/api.md`"
    );
    let (_, findings) =
        texts(Command::new(env!("CARGO_BIN_EXE_karst-analyze")).arg(desk.path("game")).output().unwrap(), 1);
    assert_eq!(
        [2, 3, 4, 5].map(|line| findings.matches(&format!("main.luau:{line}:")).count()),
        [0, 1, 1, 1],
        "{findings}"
    );
}
