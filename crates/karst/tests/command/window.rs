//! A real window under Xvfb and a window manager, driven by real key presses. The game prints what
//! it sees, and each step waits for that rather than for a time.

use serde_json::Value;

use crate::screen::{Playing, Screen};
use crate::support::{Desk, WALKER};

fn talkative_walker() -> String {
    let talk = "local tick, draw = game.tick, game.draw
        function game.draw(state) draw(state) print('drew') end
        function game.tick(state, dt)
            tick(state, dt)
            if input.released('jump') then print('jumped') end
            if time.tick % 10 > 0 then return end
            if state.player.on_ground then print('standing') end
            if state.player.position.z < -3 then print('walked') end
            if camera.forward.x > 0.1 then print('turned right') end
        end
        return game";
    WALKER.replace("return game", talk)
}

#[test]
fn keys_and_mouse_play_the_game_through_a_resize_and_a_minimise_and_the_recording_repeats_it() {
    let (desk, screen) = (Desk::with(&talkative_walker()), Screen::new());
    let game = Playing::start(&desk, &screen, "run game --record played.txt --stats played.json");
    assert!(
        screen.xdotool(&format!("getwindowgeometry {}", game.window)).contains("320x240"),
        "it is fitted to the screen"
    );
    game.wait_for("standing");
    screen.xdotool("keydown w");
    game.wait_for("walked");
    screen.xdotool("keyup w key --delay 0 space");
    game.wait_for("jumped");
    screen.xdotool("mousemove_relative 80 0 key F3");
    game.wait_for("turned right");

    for change in [
        "windowsize --sync W 123 201",
        "windowminimize --sync W windowactivate --sync W",
        "key F11",
        "key F11",
    ] {
        screen.xdotool(&change.replace('W', &game.window));
        game.wait_for_frames();
    }
    game.wait_for("standing");
    screen.xdotool("key --delay 0 space");
    game.wait_for("jumped");
    assert_eq!(game.close(&screen), Some(0));

    let played: Value = serde_json::from_str(&desk.read("played.json")).unwrap();
    assert_eq!(played["state"]["jumps"], 2);
    assert!(desk.read("played.txt").contains(" look_yaw -9.6\n"), "80 counts at 0.12° each");
    assert_eq!(desk.stats("run game --input played.txt")["state_hash"], played["state_hash"]);
}

#[test]
fn a_script_error_waits_for_its_fix_and_the_game_goes_on() {
    let script = |tick: &str| {
        format!(
            "return {{ start = function(state) state.kept = 'kept' end,\ntick = function(state) {tick} end }}"
        )
    };
    let (desk, screen) = (Desk::with(&script("if")), Screen::new());
    let game = Playing::start(&desk, &screen, "run game");
    game.wait_for("main.luau:2: syntax error");
    desk.write("game/main.luau", script("if time.tick == 5 then state.kept = 'undone' error('boom') end"));
    game.wait_for("main.luau:2: boom");
    desk.write("game/main.luau", script("if time.tick == 6 then print(state.kept, 'it') end"));
    game.wait_for("kept\tit");
    assert_eq!(game.close(&screen), Some(0));
}

#[test]
fn a_window_that_is_destroyed_under_it_ends_the_run_in_good_order() {
    let (desk, screen) = (Desk::with(&talkative_walker()), Screen::new());
    let mut game = Playing::start(&desk, &screen, "run game --stats played.json");
    game.wait_for("standing");
    screen.xdotool(&format!("windowclose {}", game.window));
    assert_eq!(
        game.process.0.wait().unwrap().code(),
        Some(0),
        "{:?}",
        game.lines.try_iter().collect::<Vec<_>>()
    );
    assert!(desk.read("played.json").contains("state_hash"));
}

#[test]
fn widgets_take_the_mouse_and_the_keys_and_the_recording_repeats_them() {
    let script = "return { defaults = { name = '' }, tick = function(state)
            state.name = input.sent('name') or state.name
            if input.pressed('done') then print('named', state.name) elseif input.pressed('jump') then print('jumped') end
        end, draw = function(state) print('drew')
            ui.text_box { action = 'name', submit = 'done', text = state.name, style = { anchor = 'top', width = '100%', height = '50%' } }
            ui.binding('jump', { anchor = 'bottom', width = '100%', height = '50%' })
        end }";
    let (desk, screen) = (Desk::with(script), Screen::new());
    let game = Playing::start(&desk, &screen, "run game --record played.txt --stats played.json");
    game.wait_for_frames();
    screen.xdotool(&format!(
        "mousemove --window {} 100 40 click 1 key A space numbersign x BackSpace b Return",
        game.window
    ));
    game.wait_for("named\tA #b");
    screen.xdotool(&format!("mousemove --window {} 100 200 click 1 key j", game.window));
    game.wait_for_frames();
    screen.xdotool("key j");
    game.wait_for("jumped");
    assert_eq!(game.close(&screen), Some(0));
    let played: Value = serde_json::from_str(&desk.read("played.json")).unwrap();
    assert_eq!(desk.stats("run game --input played.txt")["state_hash"], played["state_hash"]);
}

#[test]
fn keys_stop_at_a_breakpoint_rewind_and_restart() {
    let script = "return { start = function(state) print('started') state.n = 0 end, tick = function(state)
        if time.tick == 20 and state.n == 0 then breakpoint() end print(`tick {time.tick} {state.n}.`) end }";
    let (desk, screen) = (Desk::with(script), Screen::new());
    let game = Playing::start(&desk, &screen, "run game --save s.karst");
    game.wait_for("stopped at main.luau:2");
    screen.xdotool("type state.n=5");
    screen.xdotool("key Return F6");
    game.wait_for("tick 30 5.");
    screen.xdotool(&format!("key F6 {} F8", ["shift+F7"; 20].join(" ")));
    game.wait_for("tick 0 0.");
    screen.xdotool("key F5");
    game.wait_for("started");
    assert_eq!(game.close(&screen), Some(0));
    assert!(!desk.path("s.karst").exists());
}

#[test]
fn the_ready_made_menu_pauses_and_what_is_chosen_in_it_lasts() {
    let more = "local tick = game.tick
        function game.tick(state, dt)
            tick(state, dt)
            if input.released('jump') then print(`jumped at volume {sound.volume('music')}`) end
        end
        function game.draw() print(`drew {ui.size().y} high in tick {time.tick}`) end
        return game";
    let (desk, screen) = (Desk::with(&WALKER.replace("return game", more)), Screen::new());
    let game = Playing::start(&desk, &screen, "run game --record played.txt");
    let press = |game: &Playing, keys: &str| {
        for key in keys.split(' ') {
            screen.xdotool(&format!("key {key}"));
            game.wait_for_frames();
        }
    };
    game.wait_for_frames();
    press(&game, "Escape");
    let still = game.lines.recv().unwrap();
    press(&game, "w");
    assert_eq!(game.lines.recv().unwrap(), still);
    // Quality, shadows and UI scale; then music; then the first key, which is forward.
    press(&game, "Down Return Return Down Return Up Up Up Return Escape");
    game.wait_for("drew 576 high");
    press(
        &game,
        "Down Down Return Up Up Left Escape Down Down Down Return Return Tab Tab Return i Escape Escape Escape",
    );
    screen.xdotool("keydown i key space");
    game.wait_for("jumped at volume 0.9");
    screen.xdotool("keyup i");
    assert_eq!(game.close(&screen), Some(0));
    assert_eq!(desk.read("played.txt").matches("forward 1").count(), 1);
    assert_eq!(
        desk.read("karst/settings/game.toml"),
        "format = 1\n\n[render]\nquality = \"ultra\"\nshadows = true\n\n[ui]\nscale = 1.25\n"
    );

    let game = Playing::start(&desk, &screen, "run game --set render.quality=low");
    game.wait_for("drew 576 high");
    press(&game, "Escape Up");
    screen.xdotool("key Return");
    assert_eq!({ game }.process.0.wait().unwrap().code(), Some(0));
}

#[test]
fn damaged_choices_are_set_aside_and_a_new_one_is_kept_at_once_and_f5_works_in_the_menu() {
    let script =
        "return { start = function() canvas.set {} print('began') end, draw = function() print('drew') end }";
    let (desk, screen) = (Desk::with(script), Screen::new());
    desk.write("karst/settings/game.toml", "garbage[");
    let game = Playing::start(&desk, &screen, "run game");
    game.wait_for_frames();
    assert_eq!(desk.read("karst/settings/game.toml.refused"), "garbage[");
    for key in "Escape Down Return Up Up Return".split(' ') {
        screen.xdotool(&format!("key {key}"));
        game.wait_for_frames();
    }
    (0..500)
        .take_while(|_| !desk.path("karst/settings/game.toml").exists())
        .for_each(|_| game.wait_for_frames());
    assert!(desk.read("karst/settings/game.toml").contains("scale = 1.25"));
    screen.xdotool("key F5");
    game.wait_for("began");
}
