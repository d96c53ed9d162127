//! `karst new`, `check` and `test`, saves and sound, as a game's maker meets them.

use crate::support::{Desk, WALKER, difference, repository, texts};

#[test]
fn every_template_is_written_whole_and_passes_its_check_and_its_tests() {
    let desk = Desk::with("");
    for name in ["starter", "burrow", "hopper", "orbit", "playground", "valley"] {
        desk.run(&format!("new {name} --template {name}"));
        assert!(desk.read(&format!("{name}/karst.d.luau")).contains("declare world"));
        assert!(desk.run(&format!("check {name}")).0.contains("errors: 0, warnings: 0"));
        assert!(desk.run(&format!("test {name}")).0.contains(" passed, 0 failed"));
        assert!(desk.run(&format!("run {name} --headless --ticks 90 --save {name}.karst")).1.is_empty());
    }
    desk.run("test starter --verify-state");
    assert!(texts(desk.command("new game").output().unwrap(), 1).1.contains("something here already"));
}

#[test]
fn check_tells_errors_from_warnings() {
    let desk = Desk::with(WALKER);
    assert!(desk.run("check game").0.contains("errors: 0"));
    desk.write(
        "game/main.luau",
        "local count, unused = 0, 1\nreturn { tick = function() count += 1 print(count) end }",
    );
    let warnings = desk.run("check game").1;
    assert!(
        warnings.contains("warning: game/main.luau:2: a function changes the module's variable `count`")
            && warnings.contains("unused"),
        "{warnings}"
    );
    for (code, expected) in [
        ("world.spawn { model = 'assets/gone.glb' }", "gone.glb"),
        ("require('./gone')", "gone.luau"),
        ("terrain.generat {}", "generat"),
        ("terrain.height('a', {})", "number"),
        ("local = 1", "Expected"),
    ] {
        desk.write("game/main.luau", format!("return {{ start = function()\n{code}\nend }}"));
        let errors = texts(desk.command("check game").output().unwrap(), 1).1;
        assert!(
            errors
                .lines()
                .any(|line| line.starts_with("error: game/main.luau:2: ") && line.contains(expected)),
            "{errors}"
        );
    }
}

#[test]
fn a_game_s_tests_press_click_and_compare_pictures_and_fail_on_their_own_line() {
    let game = |color: &str| {
        format!(
            "return {{ defaults = {{ n = 0 }}, start = function() sky.set_plain {{ color = '{color}' }} end,
            tick = function(state) state.n += input.sent('add') or 0 end,
            draw = function(state) ui.label(`Sum {{state.n}}`) ui.button {{ text = 'Add', action = 'add', value = 5 }} end }}"
        )
    };
    let desk = Desk::with(&game("#ff0000"));
    desk.write(
        "game/tests/all.luau",
        "return { adds = function(state) test.press('add') test.click('Add') test.expect(state.n, 6) test.expect_text('Sum 6') end,
        looks = function() test.screenshot('red', { width_px = 64, height_px = 36 }) end,
        wrong = function(state) test.step(3) test.expect(state, { n = 1 }) end }",
    );
    desk.run("test game adds");
    assert!(
        texts(desk.command("test game wrong").output().unwrap(), 1)
            .1
            .contains("tests/all.luau:3: test.expect: expected 1 at [n], got 0")
    );
    desk.run("test game looks --update");
    desk.run("test game looks");
    desk.write("game/main.luau", game("#0000ff"));
    assert!(texts(desk.command("test game looks").output().unwrap(), 1).1.contains("red.actual.png"));
}

#[test]
fn a_run_goes_on_from_its_save_unless_it_ended_in_an_error() {
    let desk = Desk::with(&WALKER.replace("state.jumps += 1", "state.jumps += 1 assert(time.tick < 200)"));
    desk.write("in.txt", "0 forward 1\n30 look_yaw 50\n90 jump 1\n91 jump 0\n230 jump 1");
    let straight = desk.stats("run game --input in.txt --ticks 200");
    desk.stats("run game --input in.txt --ticks 100 --save s.karst");
    assert_eq!(
        desk.stats("run game --input in.txt --ticks 100 --save s.karst")["state_hash"],
        straight["state_hash"]
    );
    let saved = std::fs::read(desk.path("s.karst")).unwrap();
    texts(desk.command("run game --headless --input in.txt --ticks 100 --save s.karst").output().unwrap(), 1);
    assert_eq!(std::fs::read(desk.path("s.karst")).unwrap(), saved);
}

#[test]
fn two_players_each_get_their_half_of_the_picture() {
    let desk = Desk::with(
        "return { start = function() sky.set_plain {} end, draw = function(_, _, player) ui.panel { anchor = 'center', width = '100%', height = '100%', corner = 0, background = ({ '#ff0000', '#0000ff' })[player.id] } end }",
    );
    desk.write("two.txt", "0 2:jump 0");
    let halves =
        image::RgbImage::from_fn(160, 90, |x, _| image::Rgb(if x < 80 { [255, 0, 0] } else { [0, 0, 255] }));
    assert_eq!(difference(&desk.picture("run game --input two.txt --ticks 1"), &halves), 0.0);
}

/// The loudness of the left and the right channel in each of four half seconds.
fn loudness(start: &str, tick: &str) -> Vec<[f64; 2]> {
    let desk = Desk::with(&format!(
        "return {{ start = function(state) camera.set {{ at = position(0, 0, 0) }} {start} end, tick = function(state) {tick} end }}"
    ));
    desk.write("game/a.wav", std::fs::read(repository().join("games/playground/assets/engine.wav")).unwrap());
    desk.write(
        "game/level.luau",
        "return { start = function() sound.play { file = 'a.wav', loops = true } end }",
    );
    desk.run("run game --headless --ticks 120 --sound out.wav");
    let wav = std::fs::read(desk.path("out.wav")).unwrap();
    let power = |frames: &[u8], side: usize| {
        frames
            .chunks(4)
            .map(|frame| f64::from(i16::from_le_bytes([frame[2 * side], frame[2 * side + 1]])).powi(2))
            .sum::<f64>()
    };
    wav[44..]
        .chunks(4 * 24_000)
        .map(|frames| [0, 1].map(|side| (power(frames, side) / 24_000.0).sqrt()))
        .collect()
}

#[test]
fn sound_follows_place_distance_groups_and_scenes() {
    let at = |place: &str| {
        loudness(
            &format!("sound.play {{ file = 'a.wav', loops = true, range_m = 100, at = position({place}) }}"),
            "",
        )[3]
    };
    let ([near, _], [far, _], [left, right]) = (at("0, 0, -10"), at("0, 0, -20"), at("10, 0, 0"));
    assert!(
        near > 100.0 && (near / far - 2.0).abs() < 0.05 && right > 2.0 * left,
        "{near} {far} {left} {right}"
    );
    assert_eq!(at("0, 0, -101"), [0.0; 2]);
    let music = |volume: f64| {
        loudness(
            &format!("sound.music {{ file = 'a.wav', fade_s = 0 }} sound.set_volume('music', {volume})"),
            "",
        )[3][0]
    };
    assert!((music(0.25) / music(1.0) - 0.25).abs() < 0.01);
    let scene = loudness("scene.add('level')", "if time.tick == 60 then scene.unload('level') end");
    assert!(scene[1][0] > 100.0 && scene[3] == [0.0; 2], "{scene:?}");
}
