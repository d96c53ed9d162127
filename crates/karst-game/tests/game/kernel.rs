use karst_assets::Files;
use serde_json::json;

use crate::support::{Run, files, hooks, script};

#[test]
fn hooks_run_in_order_for_each_player() {
    let game = "local function note(state, text) table.insert(state.log, `{time.tick} {text}`) end
        return {
            defaults = { log = {} },
            start = function(state) note(state, 'start') end,
            join = function(state, player) note(state, `join {player.id}`) end,
            leave = function(state, player) note(state, `leave {player.id}`) end,
            control = function(state, player)
                assert(input.axis('right') == player.input.axis('right'))
                note(state, `control {player.id} {input.axis('right')}`)
            end,
            tick = function(state, dt) assert(dt == 1 / 60) note(state, `tick {input.axis('right')}`) end,
        }";
    let state = script(game, "0 right 1\n1 2:joined 1 2:right -0.5\n2 2:joined 0").step(3).unwrap().state();
    let expected = "0 start|0 join 1|0 control 1 1|0 tick 1|1 join 2|1 control 1 1|1 control 2 -0.5|1 tick 1|2 leave 2|2 control 1 1|2 tick 1";
    assert_eq!(state["log"], json!(expected.split('|').collect::<Vec<_>>()));
}

#[test]
fn a_press_and_a_release_each_last_one_tick() {
    let tick = "for _, kind in { 'pressed', 'held', 'released' } do if input[kind]('jump') then state[kind] ..= time.tick end end";
    let mut run = hooks(
        "state.pressed, state.held, state.released = '', '', ''",
        tick,
        "0 jump 1\n3 jump 0\n5 jump 1\n6 jump 0",
    );
    assert_eq!(run.step(9).unwrap().state(), json!({ "pressed": "05", "held": "0125", "released": "36" }));
}

#[test]
fn positions_are_exact_values() {
    let start = "local far = position(1e6 + 0.125, 2)
        assert(far.z == 0 and far == position(1e6 + 0.125, 2, 0) and far ~= position(0, 0))
        assert((far + vector.create(0.001, 0, 0)).x - far.x < 0.00101 and (far + vector.one) - far == vector.one)
        assert(far - vector.one == position(1e6 - 0.875, 1, -1) and typeof(far - far) == 'vector')
        assert(position(3, 4):distance(position(0, 0)) == 5 and position(0, 0):lerp(position(2, 4), 0.5) == position(1, 2))
        assert(not pcall(function() far.x = 1 end))
        assert(vector.magnitude(rotation { yaw_deg = 90 } * vector.create(0, 0, -1) - vector.create(-1, 0, 0)) < 1e-6)
        state.far = far";
    assert_eq!(hooks(start, "", "").state(), json!({ "far": [1_000_000.125, 2, 0] }));
}

#[test]
fn heading_is_level_no_longer_than_one_and_follows_the_look() {
    let tick = "state.ahead, state.length = camera.heading(0, 1), vector.magnitude(camera.heading(1, 1))";
    let mut run = hooks("", tick, "1 look_yaw 90 look_pitch 60");
    assert_eq!(run.step(1).unwrap().state()["ahead"], json!([0, 0, -1]));
    let state = run.step(1).unwrap().state();
    assert_eq!((&state["ahead"][0], &state["ahead"][1]), (&json!(-1), &json!(0)));
    assert!((state["length"].as_f64().unwrap() - 1.0).abs() < 1e-6);
}

#[test]
fn a_despawned_entity_says_so_and_its_id_is_never_reused() {
    let start = "local old = world.spawn { shape = 'box', data = { hits = 1 } } old.data.hits += 1 state.hits = old.data.hits
        old:despawn()
        state.exists, state.new = old.exists, world.spawn {}.id
        state.problem = select(2, pcall(function() return old.position end))";
    let state = hooks(start, "", "").state();
    assert_eq!((&state["hits"], &state["exists"], &state["new"]), (&json!(2), &json!(false), &json!(2)));
    assert!(state["problem"].as_str().unwrap().contains("despawned"));
}

#[test]
fn draw_shows_labels_and_cannot_change_the_game() {
    let drawing = |body: &str| {
        let start = "start = function(state) state.bytes = buffer.create(9) state.inner, state.box = { n = 1 }, world.spawn { shape = 'box', data = {} } end";
        let mut run = script(&format!("return {{ {start}, draw = function(state, view) {body} end }}"), "");
        let before = run.game.state_hash().unwrap();
        let labels = run.labels().and_then(|_| run.labels());
        assert!(run.game.state_hash().unwrap() == before || body.contains("writeu8"), "{body}");
        labels
    };
    assert_eq!(
        drawing("view.n = (view.n or 0) + 1 math.random() ui.label(`{view.n} {state.inner.n}`)").unwrap(),
        ["2 1"]
    );
    for change in [
        "state.n = 1",
        "state.inner.n = 2",
        "state.box.data.n = 1",
        "state.box:despawn()",
        "buffer.writeu8(state.bytes, 3, 1)",
        "state.box.position = position(1, 1)",
    ] {
        assert!(
            drawing(change).unwrap_err().to_string().contains("`draw` may not change the game"),
            "{change}"
        );
    }
}

#[test]
fn modules_load_once_by_relative_path() {
    let scripts = [
        (
            "main.luau",
            "return { start = function(state) state.same = require('./lib/a').b == require('lib/b') end }",
        ),
        ("lib/a.luau", "return { b = require('./b') }"),
        ("lib/b.luau", "return {}"),
    ];
    assert_eq!(Run::of(files(&scripts), "").unwrap().state(), json!({ "same": true }));
}

#[test]
fn a_reload_keeps_sharing_cycles_keys_and_metatables_and_a_typo_keeps_the_old_code() {
    let folder = tempfile::tempdir().unwrap();
    let write = |tick: &str, defaults: &str| {
        let text = format!(
            "local Dog = app.register_metatable('Dog', {{ __index = {{ legs = 4 }} }})
            return {{ defaults = {{ {defaults} }}, tick = function(state) {tick} end, start = function(state)
                state.box = world.spawn {{ shape = 'box' }}
                state.dog = setmetatable({{ home = state, bytes = buffer.fromstring('abc') }}, Dog)
                state.owners = {{ [state.box] = state.dog }}
            end }}"
        );
        std::fs::write(folder.path().join("main.luau"), text).unwrap();
    };
    write("state.n += 1", "n = 0");
    let mut run = Run::of(Files::game(folder.path()).unwrap(), "").unwrap();
    let hash = run.step(2).unwrap().game.state_hash().unwrap();
    run.reload().unwrap();
    assert_eq!(run.game.state_hash().unwrap(), hash);

    write("state.n +=", "");
    assert!(run.reload().is_err());
    assert_eq!(run.step(1).unwrap().state()["n"], 3);
    write(
        "assert(state.owners[state.box] == state.dog and state.dog.home == state) state.n *= state.dog.legs",
        "n = 0, new = 5",
    );
    run.reload().unwrap();
    let state = run.step(1).unwrap().state();
    assert_eq!(
        (&state["n"], &state["new"], &state["dog"]["home"]),
        (&json!(12), &json!(5), &json!("(cycle)"))
    );
}

#[test]
fn state_that_shares_itself_without_end_still_becomes_json() {
    let state = hooks(
        "local t = {} for _ = 1, 60 do t = { t, t } end state.t, state.odd = t, { 0 / 0, math.huge }",
        "",
        "",
    )
    .state();
    assert_eq!(state["odd"], json!(["nan", "inf"]));
    assert_eq!(state["t"][1], "(shared)");
}
