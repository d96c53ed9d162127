//! Behaviours, blueprints, events, timers, sequences and scenes.

use crate::support::{Run, furnished, law, law_with};

const NOTE: &str = "game.defaults = { log = {} } function game.note(s, what) table.insert(s.log, `{what}@{time.tick}`) end
    local function logged(s, wanted) local log = table.concat(s.log, ' ') if log ~= wanted then error(log, 2) end end";

#[test]
fn behaviours_and_blueprints_make_a_family_that_hears_events_and_goes_together() {
    let modules = [
        ("wolf.luau", "return { shape = 'box', tags = 'wolf', behaviour = 'mind', data = { hp = 3, pack = {} }, children = { { name = 'tail', at = position(0, 0, 1) } } }"),
        (
            "mind.luau",
            "local main = require('main') return { defaults = { age = 0 }, start = function(s, me) main.note(s, 'start') end, stop = function(s, me) main.note(s, `stop{me.data.age}`) end,
            tick = function(s, me) me.data.age += 1 end, on = { hurt = function(s, me, by) me.data.hp -= by if me.data.hp <= 0 then me:despawn() end end } }",
        ),
    ];
    let start = "s.a, s.b = world.spawn { blueprint = 'wolf' }, world.spawn { blueprint = 'wolf', at = P(9, 0, 0), rotation = rotation { yaw_deg = 90 }, data = { hp = 9 } }
        assert(s.a.data.pack ~= s.b.data.pack and world.find { tag = 'wolf', near = P(8, 0, 0) }[1] == s.b) near(s.b.children[1].position.x, 10, 1e-6)";
    let tick = "if t == 10 then events.emit('hurt', 3) elseif t == 11 then events.emit('hurt', 1, s.b) s.b.position += V(1, 0, 0) end";
    let check = "logged(s, 'start@0 start@0 stop11@10') assert(world.count == 2 and s.b.data.hp == 5 and #world.find { tag = 'wolf' } == 1) near(s.b.children[1].position.x, 11, 1e-6)";
    law_with(&modules, NOTE, [start, tick, check], 60);
}

#[test]
fn timers_and_cooldowns_count_ticks() {
    let start = "timer.after { ticks = 10, call = game.note, with = 'once' } s.id = timer.every { ticks = 25, call = 'main.note', with = 'again' }";
    let tick = "if t == 60 then timer.cancel(s.id) elseif t == 85 then events.emit('late') end if timer.cooldown { name = 'c', ticks = 40 } then game.note(s, 'cool') end";
    let top = format!(
        "{NOTE} game.on = {{ late = function() timer.after {{ ticks = 10, call = game.note, with = 'late' }} end }}"
    );
    law_with(
        &[],
        &top,
        [start, tick, "logged(s, 'cool@0 once@10 again@25 cool@40 again@50 cool@80 late@95')"],
        100,
    );
}

#[test]
fn a_sequence_reads_from_top_to_bottom() {
    let top = format!("{NOTE} function game.is_open(s) return s.open end");
    let start = "s.door = world.spawn { shape = 'box' } s.it = world.spawn { model = 'hero.glb' } s.dial = { x = 0 } s.id = sequence.start {
        { wait_ticks = 3 }, { call = game.note, with = 'waited' }, { move = s.door, to = P(0, 6, 0), ticks = 30 }, { call = game.note, with = 'moved' },
        { wait_until = game.is_open }, { call = game.note, with = 'open' }, { animate = s.it, clip = 'swing' }, { tween = s.dial, to = { x = 8 }, ticks = 20 } }";
    let tick = "s.open = t >= 50 if t == 19 then near(s.door.position.y, 3, 0.21) elseif t == 78 then assert(s.dial.x == 0) end";
    law_with(
        &[],
        &top,
        [
            start,
            tick,
            "logged(s, 'waited@3 moved@33 open@50') assert(s.dial.x == 8 and s.door.position.y == 6 and not timer.is_running(s.id))",
        ],
        110,
    );
}

#[test]
fn a_pause_holds_the_world_and_a_scale_slows_it() {
    law(
        "s.b = world.spawn { shape = 'box', body = 'dynamic', gravity_scale = 0, velocity = V(1, 0, 0) } s.dial = { x = 0 } tween.start { target = s.dial, to = { x = 10 }, ticks = 600, ease = 'linear' }",
        "time.paused = t >= 60 and t < 120 time.scale = if t >= 120 then 0.25 else 1 if t == 90 then assert(dt == 0) end",
        240,
        "near(s.b.position.x, 1.5, 0.02) near(s.dial.x, 1.5, 0.04) near(time.elapsed_s, 1.5, 0.02)",
    );
}

#[test]
fn scenes_take_what_they_made_with_them_and_keep_what_is_named() {
    let scene = "local main = require('main') return { start = function(s, with) main.note(s, with) s.made = world.spawn { shape = 'box' } world.spawn {}
        timer.after { ticks = 50, call = main.note, with = 'late' } end, stop = function(s) main.note(s, 'stop') end }";
    let tick = "if t == 10 then s.kept = s.made scene.load('b', { fade_s = 1, keep = { s.kept }, with = 'b' }) elseif t == 75 then
        assert(s.kept.exists and world.count == 4 and scene.current == 'b' and not scene.changing) scene.restart() end";
    let check = "logged(s, 'a@0 stop@40 b@40 stop@75 b@75') assert(world.count == 3 and s.own.exists)";
    law_with(
        &[("a.luau", scene), ("b.luau", scene)],
        NOTE,
        ["s.own = world.spawn {} scene.load('a', { with = 'a' })", tick, check],
        100,
    );
}

#[test]
fn a_held_key_repeats_and_a_widget_s_action_lasts_one_tick() {
    let main = "return { defaults = { log = {} }, tick = function(s) for _, what in { input.repeated('a', { delay_ticks = 5, every_ticks = 2 }), input.sent('name') } do
        if what then table.insert(s.log, `{what}@{time.tick}`) end end end }";
    let mut run = Run::of(furnished(main, &[]), "1 a 1\n9 a 0\n12 name \"a # \\\"b\\\"\" # comment").unwrap();
    assert_eq!(
        run.step(20).unwrap().state()["log"],
        serde_json::json!(["true@1", "true@6", "true@8", "a # \"b\"@12"])
    );
}

#[test]
fn wrong_arguments_name_the_call_the_field_the_line_and_the_nearest_name() {
    for (code, expected) in [
        ("physics.joint { kind = 'hinj', entity = world.spawn {} }", ["physics.joint", "`kind`", "`hinge`"]),
        ("world.spawn { shape = 'box', frction = 1 }", ["world.spawn", "`frction`", "`friction`"]),
        ("world.spawn { vehicle = { wheels = { { ofset = 1 } } } }", ["world.spawn", "`ofset`", "`offset`"]),
        ("sequence.start { { wiat_ticks = 3 } }", ["sequence.start", "`wiat_ticks`", "`wait_ticks`"]),
        ("sound.play { file = 'thod.wav' }", ["sound.play", "thod.wav", "thud.wav"]),
        ("timer.after { ticks = 1, call = function() end }", ["timer.after", "`call`", "module"]),
        (
            "tween.start { target = { score = 0 }, to = { scroe = 1 }, ticks = 1 }",
            ["tween.start", "`to`", "`score`"],
        ),
        ("world.spawn { behaviour = 'mian' }", ["world.spawn", "`behaviour`", "main.luau`"]),
        ("app.save { slot = '../x' }", ["app.save", "`slot`", "letters"]),
    ] {
        let error = Run::of(furnished(&format!("return {{ start = function()\n{code}\nend }}"), &[]), "")
            .err()
            .unwrap()
            .to_string();
        assert!(
            error.starts_with("game/main.luau:2: ") && expected.iter().all(|part| error.contains(part)),
            "{error}"
        );
    }
}
