//! Sprites, cameras, tiles and bodies in 2D.

use karst_game::{SavePlace, SessionOptions};

use crate::support::{Run, WORDS, asset, files, law_among, try_hooks};

/// `set` fills a box of tiles, and `hero` is 0.6 by 1 m.
const FLAT: &str = "local function ground(extra) canvas.set { size_px = V(320, 160) } physics.set { gravity = 40 }
        local layer = { name = 'g', fill = 'rock', kinds = { rock = { collides = 'solid' }, up = { shape = 'rising' }, down = { shape = 'falling' }, half = { shape = 'lower_half' },
            plank = { collides = 'one_way' }, ladder = { collides = 'ladder' }, coin = {} } }
        for key, value in extra or {} do layer[key] = value end tiles.add_layer(layer) end
    local function set(tile, x, y, columns, rows) tiles.set { layer = 'g', tile = tile, x = x, y = y, columns = columns, rows = rows } end
    local function hero(x, y, settings) return world.spawn { shape = 'box', size_m = V(0.6, 1), at = P(x, y), character = settings or true } end
    local function crate(x, y, extra) local own = { shape = 'box', body = 'dynamic', at = P(x, y) } for key, value in extra or {} do own[key] = value end return world.spawn(own) end";

#[track_caller]
pub fn flat_law(top: &str, start: &str, tick: &str, ticks: u64, check: &str) {
    let art = ["frog.png", "frog.json", "grass.png"]
        .map(|name| (name, asset(&format!("hopper/assets/{name}")).to_vec()));
    law_among(&art, &format!("{FLAT} {top}"), [start, tick, check], ticks);
}

#[test]
fn a_clip_shows_its_frames_in_turn_and_passes_each_moment_once_a_lap() {
    for speed in [1.0, 2.5, -1.0] {
        flat_law(
            "",
            &format!(
                "s.steps, s.seen = 0, {{}}
                s.e = world.spawn {{ sprite = {{ image = 'grass.png', cell_px = 16, clips = {{ run = {{ frames = {{ 9, 4, 7 }}, frame_s = 0.1 }} }} }} }}
                animation.play(s.e, {{ clip = 'run', speed = {speed} }})"
            )
            ,
            "if s.seen[#s.seen] ~= s.e.frame then table.insert(s.seen, s.e.frame) end if animation.passed(s.e, 'run', 0.2) then s.steps += 1 end",
            180,
            &format!("near(s.steps, 10 * math.abs({speed}), 1) assert(table.concat(s.seen, ' '):find(if {speed} > 0 then '9 4 7 9' else '7 4 9 7'))"),
        );
    }
}

#[test]
fn an_event_reaches_its_entity_s_behaviour_and_a_clip_that_plays_once_ends() {
    let module = "return { on = { step = function(s, e) s.steps += 1 end } }";
    let start = "s.steps = 0 s.e = world.spawn { behaviour = 'feet', sprite = { image = 'frog.json', clip = 'run', clips = { run = { loops = false, events = { step = { 1, 4 } } } } } }";
    let art = ["frog.png", "frog.json"].map(|name| (name, asset(&format!("hopper/assets/{name}")).to_vec()));
    let check = "assert(s.steps == 2 and animation.is_finished(s.e, 'run') and s.e.frame == 11) near(s.e.bounds.to.x, 0.75, 1e-6)";
    law_among(&[&art[..], &[("feet.luau", module.into())]].concat(), "", [start, "", check], 120);
}

#[test]
fn the_camera_keeps_its_subject_in_the_dead_zone_and_itself_within_its_limits() {
    flat_law(
        "",
        "ground() s.e = world.spawn { at = P(0, 0) } camera.follow(s.e, { dead_zone_m = V(4, 2) }) camera.set_limits { from = P(-100, -5), to = P(30, 100) }",
        "if t == 10 then near(camera.position.x, 0, 0) end if t == 60 then near(s.e.position.x - camera.position.x, 2, 1e-6) end
        assert(camera.view.to.x <= 30 and camera.view.from.y >= -5) s.e.position += V(0.125, -0.125)",
        300,
        "near(camera.view.to.x, 30, 1e-9) near(camera.view.from.x, 10, 1e-9)",
    );
    flat_law(
        "",
        "ground() camera.track { at = P(10, 0), smoothing_s = 0.5 }",
        "",
        30,
        "near(camera.position.x, 10 * (1 - math.exp(-1)), 1e-9)",
    );
    flat_law(
        "",
        "ground() camera.track { at = P(0, 0), size_m = V(80, 5) }",
        "",
        2,
        "near(camera.zoom, 0.25, 1e-9)",
    );
    flat_law(
        "",
        "ground() camera.follow(world.spawn { at = P(0, 7) }) camera.scroll = V(3, 0) camera.shake { strength_m = 1 }",
        "",
        120,
        "near(camera.position.x, 6, 1e-9) near(camera.position.y, 7, 0)",
    );
}

#[test]
fn bodies_slide_and_roll_over_tiles_and_chunks_as_over_one_slab() {
    for (far, shape) in [(0, "box"), (0, "sphere"), (900_000_000, "box"), (-500, "capsule")] {
        flat_law(
            "",
            &format!(
                "ground() s.e = crate({far}, 0.5, {{ shape = '{shape}', size_m = 1, friction = 0, upright = '{shape}' == 'capsule', velocity = V(7, 0) }})"
            ),
            "near(s.e.velocity.x, 7, 0.01) near(s.e.position.y, 0.5, 0.02)",
            600,
            &format!("near(s.e.position.x, {far} + 70, 0.05)"),
        );
    }
}

#[test]
fn bodies_fall_bounce_rest_and_wake_when_their_tile_goes() {
    flat_law(
        "",
        "ground() s.e = crate(0.5, 100)",
        "",
        60,
        "near(s.e.velocity.y, -40, 1e-3) near(s.e.position.y, 80, 0.2) near(s.e.mass_kg, 200, 1e-6)",
    );
    flat_law(
        "",
        "ground() s.e = crate(0.5, 0.6, { size_m = 0.8 })",
        "if t == 300 then near(s.e.position.y, 0.4, 0.01) set(nil, 0, -2, 1, 2) end",
        400,
        "near(s.e.position.y, -1.6, 0.01)",
    );
    flat_law(
        "",
        "ground() s.e = crate(0, 3, { shape = 'sphere', size_m = 0.1, velocity = V(0, -400) })",
        "",
        60,
        "assert(s.e.position.y > 0)",
    );
    flat_law(
        "",
        "ground() set('plank', -3, 2, 6) s.e = crate(0, 0.6, { velocity = V(0, 22) })",
        "",
        200,
        "near(s.e.position.y, 3.5, 0.01)",
    );
    flat_law(
        "",
        "ground() world.spawn { shape = 'box', size_m = V(4, 0.5), at = P(0, 2.75), one_way = true } s.e = crate(0, 0.6, { velocity = V(0, 22) })",
        "",
        200,
        "near(s.e.position.y, 3.5, 0.01)",
    );
    flat_law(
        "",
        "ground() world.spawn { polygon = { V(-3, 0), V(3, 0), V(3, 4), V(2, 4), V(2, 1), V(-2, 1), V(-2, 4), V(-3, 4) } } s.e = crate(0, 6)",
        "",
        120,
        "near(s.e.position.y, 1.5, 0.01)",
    );
}

#[test]
fn a_collision_keeps_momentum_and_is_told_of_once() {
    flat_law(
        "function game.contact_begin(s, c) s.hits += 1 s.impulse = c.impulse end",
        "ground { fill_below = -50 } physics.set { gravity = 0 } s.hits = 0
        s.a = crate(0, 0, { shape = 'sphere', mass_kg = 1, bounce = 1 }) s.b = crate(3, 0, { shape = 'sphere', mass_kg = 3 }) s.a:apply_impulse(V(4, 0))",
        "",
        90,
        "near(s.a.velocity.x + 3 * s.b.velocity.x, 4, 1e-4) near(s.b.velocity.x, 2, 0.05) near(s.impulse, 6, 0.01) assert(s.hits == 1)",
    );
}

#[test]
fn joints_hold_drive_and_break() {
    flat_law(
        "",
        "ground() s.e = crate(3, 10) physics.joint { kind = 'hinge', entity = s.e, at = P(0, 10) }",
        "near(s.e.position:distance(P(0, 10)), 3, 0.02)",
        100,
        "assert(s.e.position.x < 2.9)",
    );
    flat_law(
        "",
        "ground() s.e = crate(0, 10) physics.joint { kind = 'hinge', entity = s.e, motor = { speed = 90 } }",
        "",
        60,
        "near(s.e.spin.z, 90, 1) near(s.e.rotation.roll_deg, 90, 3)",
    );
    flat_law(
        "",
        "ground() s.e = crate(0, 10) physics.joint { kind = 'slider', entity = s.e, axis = V(1, -1), limits = { 0, 2 } }",
        "",
        90,
        "near(s.e.position.x, math.sqrt(2), 0.02)",
    );
    flat_law(
        "",
        "ground() s.a, s.b = crate(0, 10), crate(5, 10) s.weak = physics.joint { kind = 'fixed', entity = s.a, break_force = 7000 } s.strong = physics.joint { kind = 'fixed', entity = s.b, break_force = 9000 }",
        "",
        30,
        "assert(s.strong.exists and not s.weak.exists)",
    );
}

#[test]
fn casts_find_tiles_anywhere_and_bodies_and_overlaps_find_entities() {
    flat_law(
        "",
        "ground() set('up', 5000000, 0) s.e = world.spawn { shape = 'sphere', size_m = 2, at = P(10, 5) }",
        "",
        1,
        "local hit = physics.raycast { from = P(5000000.25, 300), direction = V(0, -1) } near(hit.position.y, 0.25, 1e-6) near(hit.normal.x, -math.sqrt(0.5), 1e-6) assert(not hit.entity)
        hit = physics.raycast { from = P(0, 5), direction = V(1, 0) } assert(hit.entity == s.e) near(hit.distance_m, 9, 1e-6)
        near(physics.raycast { from = P(-40, 9), direction = V(0, -1), shape = 'box', size_m = 2 }.distance_m, 8, 1e-4)
        assert(not physics.raycast { from = P(0, -3), direction = V(0, 1) } and physics.overlap { at = P(11.2, 5) }[1] == s.e)",
    );
}

#[test]
fn tiles_are_read_as_they_were_set_and_revert() {
    flat_law(
        "",
        "ground() s.e = hero(-0.5, 0) set('coin', -33, 0, 66, 1) set(nil, -900000000, -7)",
        "",
        5,
        "assert(tiles.get('g', -33, 0) == 'coin' and not tiles.get('g', -34, 0) and not tiles.get('g', -900000000, -7) and tiles.get('g', -900000001, -7) == 'rock')
        assert(#tiles.find { layer = 'g', x = -100, y = -1, columns = 200, rows = 3, tile = 'coin' } == 66)
        local under = tiles.under('g', s.e) assert(#under == 1 and under[1].x == -1 and tiles.at('g', P(-0.1, -0.1)).y == -1)
        tiles.revert('g') assert(not tiles.get('g', 0, 0) and tiles.get('g', -900000000, -7) == 'rock')",
    );
}

fn saved(main: &str, path: &std::path::Path) -> Run {
    let options =
        SessionOptions { saves: SavePlace::Continued(path.to_owned()), ..SessionOptions::default() };
    Run::with(files(&[("main.luau", &format!("{WORDS} {FLAT} {main} return game"))]), "", options).unwrap()
}

#[test]
fn a_game_goes_on_through_a_save_exactly_as_it_would_have() {
    let main = "function game.start(s) ground() s.e = hero(0, 0) camera.follow(s.e, { smoothing_s = 0.2 })
            for i = 1, 30 do crate(4 + math.random(), i * 1.3, { shape = if i % 2 == 0 then 'box' else 'sphere', bounce = 0.6 }) end
            world.spawn { shape = 'box', at = P(2, 3), platform = { path = { V(4, 0) } } } end
        function game.tick(s) s.e:walk(V(2, 0)) s.e:jump(9) set(nil, math.random(0, 9), math.random(-3, -1) - time.tick // 60) end";
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (folder.path().join("save.karst"), folder.path().join("copy.karst"));
    let mut first = saved(main, &path);
    first.step(100).unwrap().finish(true).unwrap();
    std::fs::copy(&path, &copy).unwrap();
    assert!(karst_world::store::check(&copy).unwrap().faults.is_empty());
    assert_eq!(saved(main, &copy).step(200).unwrap().hash(), first.step(200).unwrap().hash());
}

#[test]
fn a_saved_tile_keeps_its_kind_when_others_come_and_go() {
    let folder = tempfile::tempdir().unwrap();
    let run = |kinds: &str, tick: &str| {
        let main = format!(
            "local function add() tiles.add_layer {{ name = 'g', kinds = {{ {kinds} }} }} end game.start = add function game.tick(s) tiles.remove_layer('g') add() {tick} s.seen = `{{tiles.get('g', 0, 0)}} {{tiles.get('g', 1, 0)}}` end"
        );
        let mut run = saved(&main, &folder.path().join("save.karst"));
        run.step(1).unwrap().finish(true).unwrap();
        run.state()["seen"].clone()
    };
    assert_eq!(run("b = {}, c = {}", "set('b', 0, 0) set('c', 1, 0)"), "b c");
    assert_eq!(run("a = {}, c = {}", ""), "? c");
    assert_eq!(run("c = {}, b = {}", ""), "b c");
}

#[test]
fn mistakes_are_named_with_their_remedies() {
    let layer = "tiles.add_layer { name = 'g', kinds = { rock = {} } }";
    for (start, wanted) in [
        (format!("{layer} tiles.set {{ layer = 'g', x = 0, y = 0, tile = 'rok' }}"), "did you mean `rock`?"),
        (format!("{layer} tiles.get('h', 0, 0)"), "unknown layer `h`"),
        (format!("{layer} tiles.get('g', 0.5, 0)"), "not a whole number"),
        (
            format!("{layer} tiles.set {{ layer = 'g', x = 0, y = 0, columns = 1e9, rows = 1e9 }}"),
            "at a time",
        ),
        (format!("{layer} {layer}"), "already a layer"),
        (format!("{layer} terrain.generate {{ preset = 'flat' }}"), "cannot have terrain"),
        (format!("{layer} canvas.set {{ pixels_per_m = 8 }}"), "set it first"),
        (format!("world.spawn {{ shape = 'box' }} {layer}"), "before anything else"),
        ("world.spawn { sprite = 'lost.png' }".to_owned(), "lost.png: `sprite`: no such file"),
        ("camera.zoom = 2".to_owned(), "canvas.set"),
    ] {
        let error = try_hooks(&start, "", "").map(drop).unwrap_err().to_string();
        assert!(error.contains("main.luau:1") && error.contains(wanted), "{error}");
    }
}

#[test]
fn a_body_whose_middle_is_in_a_tile_comes_out_on_top() {
    flat_law("", "ground() s.e = crate(0, 0)", "", 90, "near(s.e.position.y, 0.5, 0.02)");
    flat_law(
        "",
        "ground() s.e = crate(0.5, 0.5)",
        "if t == 200 then set('rock', 0, 0, 1, 3) end",
        260,
        "near(s.e.position.y, 3.5, 0.02)",
    );
}

#[test]
fn a_ladder_leads_through_a_hole_that_one_is_not_in_the_middle_of() {
    for (x, y, rise, end) in [(0.15, 0, 3, 4), (0.9, 4, -3, 0)] {
        flat_law(
            "",
            &format!("ground() set('rock', -5, 3, 11) set('ladder', 0, 0, 1, 4) s.e = hero({x}, {y})"),
            &format!("s.e:walk(V(0, {rise}))"),
            120,
            &format!("near(s.e.position.y, {end}, 1e-3)"),
        );
    }
}

#[test]
fn a_sequence_walks_a_character_as_far_as_a_wall_lets_it() {
    flat_law(
        "",
        "canvas.set {} world.spawn { shape = 'box', size_m = V(40, 1), at = P(0, -0.5) } world.spawn { shape = 'box', size_m = V(1, 9), at = P(4.5, 4) }
        s.near, s.far = hero(-6, 0), hero(0, 0)
        sequence.start { { move = s.near, to = P(-3, 0), speed = 3 } } sequence.start { { move = s.far, to = P(9, 0), speed = 3 } }",
        "",
        180,
        "near(s.near.position.x, -3, 0.06) near(s.far.position.x, 3.7, 0.05)",
    );
}
