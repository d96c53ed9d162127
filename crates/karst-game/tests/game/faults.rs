use crate::support::{Run, files, try_hooks};

/// The error from running `tick` once, which must name that line.
fn error_in(tick: &str) -> String {
    let outcome = try_hooks("terrain.generate {} state.me = world.spawn { character = true }", tick, "");
    let error = outcome.and_then(|mut run| run.step(1).map(drop)).expect_err(tick).to_string();
    assert!(error.starts_with("game/main.luau:2: "), "{tick}: {error}");
    error
}

#[test]
fn mistakes_name_their_line_their_cause_and_what_was_meant() {
    for (tick, expected) in [
        ("local = 3", "syntax error"),
        ("state.missing.field = 1", "attempt to index nil"),
        ("error({})", "table"),
        ("world.spawn { shape = 'boks' }", "did you mean `box`"),
        ("world.spawn { size = 2 }", "did you mean `size_m`"),
        ("world.spawn { at = vector.one }", "position"),
        ("world.spawn { shape = 'box', size_m = -1 }", "size_m"),
        ("world.spawn { model = 'tree.glb' }", "no such file"),
        ("world.spawn { model = '../../secret.glb' }", "outside"),
        ("terrain.generate { preset = 'valey' }", "did you mean `valley`"),
        ("terrain.hieght(0, 0)", "did you mean `height`"),
        ("table.insert(3, 1, 1)", "to 'insert'"),
        ("string.format('%d', 'a')", "to 'format'"),
        ("terrain.scatter { model = 'a.glb', spacing_m = 0.1, solid_radius_m = 2 }", "crowd"),
        ("terrain.height('a', 0)", "number"),
        ("state.me.jump(6)", "colon"),
        ("for key in { [{}] = 1 } do end", "cannot iterate"),
        ("require('./nothing')", "no such file"),
        ("local function down() return 1 + down() end down()", "stack overflow"),
    ] {
        assert!(error_in(tick).contains(expected), "{tick}: {}", error_in(tick));
    }
}

#[test]
fn no_call_takes_a_number_that_is_not_finite() {
    for call in [
        "position(N, 0, 0)",
        "local _ = position(0, 0) + vector.create(N, 0, 0)",
        "position(0, 0):lerp(position(1, 1), N)",
        "rotation { yaw_deg = N }",
        "terrain.height(0, N)",
        "state.me:walk(vector.create(N, 0, 0))",
        "state.me:jump(N)",
        "state.me.velocity = vector.create(0, N, 0)",
        "state.me.scale = N",
        "world.spawn { shape = 'box', size_m = N }",
        "camera.heading(N, 0)",
        "camera.follow(state.me, { distance_m = N })",
        "sky.set { visibility_m = N }",
    ] {
        assert!(error_in(&call.replace('N', "0 / 0")).contains("NaN"), "{call}");
        assert!(error_in(&call.replace('N', "math.huge")).contains("inf"), "{call}");
    }
}

#[test]
fn an_endless_loop_is_stopped_wherever_it_hides() {
    for tick in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.resume(coroutine.create(function() while true do end end))",
        "table.sort({ 1, 2 }, function() while true do end end)",
        "while true do terrain.height(0, 0) end",
        "while true do state.text = string.rep('a', 1e7) end",
        "table.move({}, 1, 2 ^ 31 - 2, 2)",
        "table.move({}, '1', '2147483646', 2)",
        "local list = table.create(1e6, 0) while true do table.find(list, 1) end",
        "local bytes = buffer.create(1e6) while true do buffer.fill(bytes, 0, 1) end",
    ] {
        assert!(error_in(tick).contains("endless loop"), "{tick}");
    }
}

#[test]
fn adding_numbers_to_the_end_of_a_list_is_not_taken_for_an_endless_loop() {
    // By way of `pcall` it misses Luau's fast path, as it does in the debugger's VM.
    let start = "local list = {} for _ = 1, 100000 do pcall(table.insert, list, 0) end state.count = #list";
    assert_eq!(try_hooks(start, "", "").unwrap().state()["count"], 100_000);
}

#[test]
fn what_cannot_be_kept_is_named_by_its_path() {
    for (start, expected) in [
        ("state.enemies = { { think = print } }", "`state.enemies[1].think` is a function"),
        ("world.spawn {}.data.job = coroutine.create(print)", "`(entity 1).data.job` is a coroutine"),
        ("state.dog = setmetatable({}, {})", "`state.dog` has a metatable"),
        ("for _ = 1, 2000 do state.t = { state.t } end", "nested"),
    ] {
        let error = try_hooks(start, "", "").err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn scripts_cannot_reach_the_machine_or_load_bytecode() {
    let start = "assert(not (io or os or loadstring or load or dofile or getfenv or collectgarbage)) assert(not pcall(function() math.pi = 3 end))";
    assert!(try_hooks(start, "", "").is_ok());
    for text in ["\u{6}\u{3}\u{1}\u{0}", "", "return 3"] {
        let error = Run::of(files(&[("main.luau", text)]), "").err().unwrap();
        assert_eq!(error.file.as_deref(), Some("game/main.luau"));
    }
}
