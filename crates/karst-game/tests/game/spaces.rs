//! Several spaces at once, and those that wrap round.

use karst_game::{SavePlace, SessionOptions};

use crate::support::{Run, WORDS, files, law, law_with, try_hooks};

const ROOMS: &str = "local function room(name, options) options = options or {} if name ~= 'main' then spaces.add { name = name, unwatched = options.unwatched } end
        spaces.within(name, function() canvas.set { around_m = options.around_m } physics.set { gravity = 30 }
            tiles.add_layer { name = 'g', map = name, fill = 'rock', fill_below = options.floor, kinds = { rock = { collides = 'solid' }, gold = {} } } end) end
    local function crate(x, y) return world.spawn { shape = 'box', body = 'dynamic', at = P(x, y), tags = 'crate' } end
    local function hero(x, y) return world.spawn { shape = 'box', size_m = V(0.6, 1), at = P(x, y), character = true } end";
const CLOCK: &str =
    "return { defaults = { seconds = 0, calls = 0 }, stop = function(s) s.stopped = spaces.current end,
    tick = function(s, e, dt) assert(spaces.current == e.space) e.data.seconds += dt e.data.calls += 1 end }";
const HILLS: &str = "[steps]\nrise = 4\nwave = { noise = 'perlin', wavelength_m = 30 }\nheight = { multiply = ['wave', 'rise'] }
    [layers]\ng = [{ tile = 'rock', above = { depth = 0 } }]";

#[track_caller]
fn rooms_law(start: &str, tick: &str, ticks: u64, check: &str) {
    let scene = "return { start = function() spaces.add { name = 'own' } spaces.within('main', function() tiles.add_layer { name = 'more', kinds = { a = {} } } end) end }";
    law_with(
        &[("clock.luau", CLOCK), ("hills.toml", HILLS), ("level.luau", scene)],
        ROOMS,
        [start, tick, check],
        ticks,
    );
}

#[test]
fn each_space_has_its_own_map_physics_and_camera() {
    rooms_law(
        "room('main') room('pit', { floor = -5 }) s.a = crate(0, 2)
        s.b = spaces.within('pit', function() camera.zoom = 3 tiles.set { layer = 'g', x = 9, y = 0, tile = 'gold' } return crate(0, 2) end)",
        "if t == 50 then camera.space = 'pit' assert(camera.zoom == 3 and spaces.current == 'pit') elseif t == 60 then camera.space = 'main' end",
        120,
        "near(s.a.position.y, 0.5, 0.02) near(s.b.position.y, -4.5, 0.02) assert(camera.zoom == 1 and tiles.get('g', 9, 0) == nil and s.b.space == 'pit')
        assert(#world.find { tag = 'crate' } == 1 and #world.find { tag = 'crate', everywhere = true } == 2)
        assert(not pcall(spaces.within, 'pit', error) and spaces.current == 'main')",
    );
}

#[test]
fn an_entity_takes_its_children_its_speed_its_joints_and_its_camera_to_another_space() {
    rooms_law(
        "room('main') room('pit', { floor = -5 }) s.e, s.other = crate(0, 20), crate(3, 20) s.e.velocity = V(2, 0)
        s.hat = world.spawn { shape = 'sphere', parent = s.e, at = P(0, 1), solid = false }
        s.rope = physics.joint { kind = 'rope', entity = s.e, to = s.other, length_m = 50 } camera.follow(s.e)",
        "if t == 10 then local speed = s.e.velocity s.e:teleport { space = 'pit', at = P(100, 0) }
            assert(s.e.velocity == speed and s.hat.space == 'pit' and camera.space == 'pit' and not s.rope.exists) near(s.hat.position.x, 100, 1e-3) end",
        150,
        "near(s.e.position.y, -4.5, 0.02) near(s.other.position.y, 0.5, 0.02) near(camera.position.x, s.e.position.x, 1e-3)
        assert(world.spawn({ parent = s.other }).space == 'main' and not pcall(function() s.hat.parent = s.other end))",
    );
    law(
        "floor() spaces.add { name = 'low' } spaces.within('low', function() floor().position = P(0, -11, 0) end)
        s.e = world.spawn { character = true } camera.follow(s.e)",
        "if t == 9 then s.e:teleport { space = 'low' } end",
        150,
        "near(s.e.position.y, -10, 0.05) assert(camera.space == 'low' and camera.position.y < -5)",
    );
}

#[test]
fn an_idle_space_is_given_all_its_time_in_few_ticks_and_a_sleeping_one_none() {
    rooms_law(
        "room('main') for _, name in { 'runs', 'idles', 'sleeps' } do room(name, { unwatched = name })
            s[name] = spaces.within(name, function() local e = crate(0, 5) e:add_behaviour('clock') return e end) end",
        "if t == 200 then assert(s.idles.position.y == 5) camera.space = 'idles' end",
        300,
        "near(s.runs.data.seconds, 5, 1e-9) near(s.idles.data.seconds, 5, 1e-9) assert(s.idles.data.calls < 105 and s.sleeps.data.calls == 0)
        near(s.runs.position.y, 0.5, 0.02) near(s.idles.position.y, 0.5, 0.02) assert(s.sleeps.position.y == 5)",
    );
}

#[test]
fn a_space_that_is_removed_takes_its_entities_and_keeps_its_edits() {
    rooms_law(
        "room('main') room('pit') camera.space = 'pit' s.e = world.spawn { behaviour = 'clock' } tiles.set { layer = 'g', x = 1, y = 1, tile = 'gold' }",
        "if t == 9 then spaces.remove('pit') assert(camera.space == 'main' and s.stopped == 'pit') room('other') end
        if t == 60 then room('pit') scene.add('level') end if t == 70 then assert(spaces.exists('own')) scene.unload('level') end",
        99,
        "assert(not s.e.exists and spaces.within('pit', function() return tiles.get('g', 1, 1) end) == 'gold' and #tiles.layers() == 1)
        assert(table.concat(spaces.all(), ' ') == 'main other pit')",
    );
}

#[test]
fn one_who_walks_round_a_planet_meets_what_was_left_there_as_it_was() {
    rooms_law(
        "room('main', { around_m = 64 }) s.hero = hero(0, 0) camera.follow(s.hero, { smoothing_s = 0.2 })
        s.shelf = world.spawn { shape = 'box', size_m = V(6, 1), at = P(5, 3) } s.pile = { crate(3, 4), crate(7, 4), crate(7, 5) }
        s.bob = crate(20, 4) physics.joint { kind = 'rope', entity = s.bob, anchor = P(20, 6), length_m = 2 }",
        "s.hero:walk(V(20, 0)) if t == 500 then tiles.set { layer = 'g', x = 10 - 640, y = 0, tile = 'rock' } end
        assert(math.abs(s.shelf.position.x - s.hero.position.x) < 40)",
        700,
        "near(s.hero.position.x, 3 * 64 + 9.7, 0.02) near(s.shelf.position.x, 3 * 64 + 5, 1e-6) near(s.pile[1].position.y, 4, 0.05) near(s.pile[3].position.y, 5, 0.05)
        near(s.bob.position.x, 3 * 64 + 20, 0.1) assert(s.bob.position.y > 1) near(canvas.nearest(P(1, 2), s.hero.position).x, 193, 0)",
    );
}

#[test]
fn a_recipe_s_ground_is_where_it_says_and_a_landing_is_where_it_was_aimed() {
    rooms_law(
        "canvas.set {} spaces.add { name = 'planet' } spaces.within('planet', function() canvas.set { around_m = 256 }
            tiles.add_layer { name = 'g', recipe = 'hills.toml', seed = 3, values = { rise = 9 }, kinds = { rock = { collides = 'solid' } } } end)
        local disc = ring.of('planet', { at = P(5000, 70), start_deg = 33 }) s.ship = hero(0, 0) s.ship.position = ring.bend(disc, P(100.5, 20))
        near(s.ship.position:distance(P(5000, 70)), 20 + 128 / math.pi, 1e-9) camera.follow(s.ship) s.ship:teleport { space = 'planet', at = ring.unbend(disc, s.ship.position) }",
        "",
        200,
        "near(s.ship.position.x, 100.5, 1e-6) near(s.ship.position.y, tiles.sample('g', 'height', s.ship.position), 0.51) near(tiles.sample('g', 'rise', P(0, 0)), 9, 0)",
    );
}

#[test]
fn all_spaces_are_in_one_save() {
    let main = format!(
        "{WORDS} {ROOMS} function game.start(s) room('main') room('pit', {{ unwatched = 'idles', around_m = 64 }}) s.e = crate(0, 9)
            spaces.within('pit', function() s.clock = world.spawn {{ behaviour = 'clock' }} crate(0, 3) end) end
        function game.tick(s) if time.tick == 20 then camera.follow(s.e) elseif time.tick == 70 then s.e:teleport {{ space = 'pit' }} end end return game"
    );
    let (game, folder) =
        (|| files(&[("main.luau", &main), ("clock.luau", CLOCK)]), tempfile::tempdir().unwrap());
    let saved = || {
        Run::with(
            game(),
            "",
            SessionOptions {
                saves: SavePlace::Continued(folder.path().join("save.karst")),
                ..SessionOptions::default()
            },
        )
        .unwrap()
    };
    [45, 45].into_iter().for_each(|ticks| saved().step(ticks).unwrap().finish(true).unwrap());
    assert_eq!(saved().step(45).unwrap().hash(), Run::of(game(), "").unwrap().step(135).unwrap().hash());
}

#[test]
fn a_wrong_ring_space_or_universe_is_an_error_with_its_line() {
    for (call, words) in [
        (
            "ring.bend({ inner_radius_m = 5, outer_radius_m = 2 }, position(0, 0))",
            "not less than `outer_radius_m`",
        ),
        ("ring.unbend({ inner_radius_m = 1, outer_radius_m = 2, angle_deg = 0 }, position(0, 0))", "above 0"),
        (
            "ring.bend_image('a.png', { inner_radius_px = 9, outer_radius_px = 9 })",
            "not less than `outer_radius_px`",
        ),
        ("ring.of('main')", "does not wrap"),
        ("canvas.set {} camera.bend = 1", "does not wrap"),
        ("canvas.set { around_m = 100 } tiles.add_layer { name = 'g', kinds = { a = {} } }", "use 96"),
        ("camera.space = 'mian'", "`main`"),
        ("spaces.remove('main')", "cannot be removed"),
        ("spaces.add { name = 'main' }", "already"),
        (
            "spaces.add { name = 'deep' } canvas.set {} world.spawn({}):teleport { space = 'deep' }",
            "the other is not",
        ),
        ("universe.system({ kinds = { ice = { recipe = 'a' } }, home = 'icy' }, 0, 0)", "`ice`"),
        (
            "universe.systems({ kinds = { ice = { recipe = 'a' } } }, { near = position(0, 0), within_m = 1e9 })",
            "lower `within_m`",
        ),
    ] {
        let error = try_hooks("", call, "").unwrap().step(1).err().unwrap();
        assert!(error.line == Some(2) && error.to_string().contains(words), "{error}");
    }
    for (recipe, words) in [
        (HILLS.replace("'rock'", "'rokc'"), "hills.toml:6"),
        (HILLS.replace("= 4", "= { curve = 0, points = [[1, 0], [0, 1]] }"), "hills.toml:2"),
    ] {
        let main = "return { start = function()\ntiles.add_layer { name = 'g', recipe = 'hills.toml', kinds = { rock = {} } } end }";
        let error =
            Run::of(files(&[("main.luau", main), ("hills.toml", &recipe)]), "").err().unwrap().to_string();
        assert!(error.contains("main.luau:2") && error.contains(words), "{error}");
    }
}
