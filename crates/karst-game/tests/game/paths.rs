//! Finding the way over blocks, tiles, terrain and levels.

use crate::blockout::{Blockout, block};
use crate::blocks::block_law;
use crate::flat::flat_law;
use crate::support::{law_among, law_with};

/// It counts how journeys end.
const ENDS: &str = "game.defaults = { arrived = 0, blocked = 0 }
    game.on = { arrived = function(s) s.arrived += 1 end, blocked = function(s) s.blocked += 1 end }";

#[test]
fn over_blocks_a_path_goes_round_walls_up_steps_and_through_what_is_opened() {
    block_law(
        "",
        "fill('brick', 5, 0, -20, 5, 3, 20)",
        "",
        1,
        "local ask = { from = P(0.5, 0, 0.5), to = P(10.5, 0, 0.5) }
        local way = nav.path(ask) assert(way.complete) near(way.length_m, 2 * math.sqrt(5 ^ 2 + 21 ^ 2), 2)
        fill('air', 5, 0, 0) assert(nav.path(ask).length_m > 40) ask.height_m = 0.9 near(nav.path(ask).length_m, 10, 1e-6)
        ask.height_m = nil fill('air', 5, 1, 0) near(nav.path(ask).length_m, 10, 1e-6)
        ask.radius_m = 0.9 assert(nav.path(ask).length_m > 40) ask.flies = true assert(nav.path(ask).length_m < 15)
        fill('air', -9, -9, -9, -1, -1, -1) fill('stone', -8, -9, -8, -2, -1, -2)
        ask = { from = P(0.5, 0, -4.5), to = P(-4.5, 0, -4.5) } way = nav.path(ask) assert(not way.complete)
        ask.leap_m = 1 assert(nav.path(ask).complete)",
    );
}

#[test]
fn a_character_jumps_up_blocks_looks_again_after_an_edit_and_says_when_it_is_shut_in() {
    block_law(
        ENDS,
        "for x = 1, 3 do fill('brick', 15 + 2 * x, 0, -3, 30, x - 1, 3) end s.c = world.spawn { character = true, at = P(0.5, 0, 0.5) }
        nav.go(s.c, { to = P(27.5, 3, 0.5), speed = 4 })",
        "if t == 30 then fill('brick', 8, 0, -4, 8, 3, 4) end
        if t == 700 then assert(s.arrived == 1 and not nav.is_going(s.c)) near(s.c.position:distance(P(27.5, 3, 0.5)), 0, 0.1)
            fill('brick', 24, 3, -3, 30, 6, 3) fill('air', 25, 3, -2, 29, 6, 2) s.c.position = P(27.5, 3, 0.5) nav.go(s.c, { to = P(0, 0, 0), speed = 4 }) end",
        850,
        "assert(s.blocked == 1 and s.c.position.x < 26)",
    );
}

#[test]
fn a_crowd_that_crosses_itself_all_arrives() {
    block_law(
        ENDS,
        "for i = 1, 10 do local out = rotation { yaw_deg = 36 * i } * V(0, 0, 9)
            nav.go(world.spawn { character = true, at = P(0, 0, 0) + out }, { to = P(0, 0, 0) - out, speed = 3 }) end",
        "",
        620,
        "assert(s.arrived == 10 and s.blocked == 0, s.arrived)",
    );
}

#[test]
fn over_terrain_a_path_goes_round_what_stands_there_and_what_is_dug() {
    for far in [0.0, 7e8] {
        law_with(
            &[],
            ENDS,
            [
                &format!(
                    "terrain.generate {{ preset = 'flat' }} s.ask = {{ from = P({far} - 20, 0, 1), to = P({far} + 20, 0, 1) }}
                    near(nav.path(s.ask).length_m, 40, 0.3)
                    local wall = world.spawn {{ shape = 'box', size_m = V(1, 4, 30), at = P({far}, 2, 1) }} s.wall = wall"
                ),
                &format!(
                    "if t == 1 then local way = nav.path(s.ask) assert(way.complete) near(way.length_m, 50.8, 1)
                        s.wall:despawn() terrain.dig {{ at = P({far}, 0, 1), radius_m = 8, depth_m = 30 }} end
                    if t == 3 then local way = nav.path(s.ask) assert(way.complete) near(way.length_m, 43, 1.5)
                        s.c = world.spawn {{ character = true, at = s.ask.from }} nav.go(s.c, {{ to = s.ask.to, speed = 8 }}) end
                    assert(t < 4 or s.c.position.y > -2.5)"
                ),
                "assert(s.arrived == 1) near(s.c.position:distance(s.ask.to), 0, 0.2)",
            ],
            400,
        );
    }
}

#[test]
fn over_hills_every_step_is_on_the_ground_and_a_walker_gets_there() {
    law_with(
        &[],
        ENDS,
        [
            "terrain.generate { preset = 'valley', seed = 7 } local function on(x, z) return P(x, terrain.height(x, z), z) end
            s.c, s.to = world.spawn { character = true, at = on(0, 0) }, on(25, -60)
            local way = nav.path { from = s.c, to = s.to } assert(way.complete)
            for _, step in way.steps do near(step.at.y, terrain.height(step.at.x, step.at.z), 0.5) end
            nav.go(s.c, { to = s.to, speed = 10 })",
            "",
            "assert(s.arrived == 1) near(s.c.position:distance(s.to), 0, 0.5)",
        ],
        560,
    );
}

#[test]
fn in_a_level_a_path_takes_the_stairs_to_the_floor_above() {
    let mut level = Blockout::new();
    level.cube("room_hall", [-12.0, -2.0, -12.0], [12.0, 9.0, 12.0]);
    level.mesh("floor", &block([-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]), 0);
    level.mesh("gallery", &block([-10.0, 2.8, -10.0], [10.0, 3.0, -2.0]), 0);
    for step in (0..12u8).map(f32::from) {
        level.mesh("stair", &block([6.0, 0.0, -2.0], [9.0, 0.25 * (step + 1.0), 4.0 - 0.5 * step]), 0);
    }
    law_among(
        &[("level.glb", level.glb())],
        ENDS,
        [
            "world.spawn { model = 'level.glb' } s.c = world.spawn { character = true, at = P(-5, 0, -6) } nav.go(s.c, { to = P(-5, 3, -6), speed = 5 })",
            "s.most = math.max(s.most or 0, s.c.position.x)",
            "assert(s.arrived == 1 and s.most > 6) near(s.c.position.y, 3, 0.05)",
        ],
        600,
    );
}

#[test]
fn over_tiles_a_platformer_jumps_and_climbs_and_a_top_down_walker_goes_round() {
    flat_law(
        ENDS,
        "ground() set('rock', 4, 0, 2, 1) set('rock', 10, 0, 6, 6) set('ladder', 9, 0, 1, 6) s.e = hero(0.5, 0) nav.go(s.e, { to = P(13.5, 6), speed = 4 })",
        "",
        500,
        "assert(s.arrived == 1) near(s.e.position:distance(P(13.5, 6)), 0, 0.1)",
    );
    flat_law(
        ENDS,
        "ground { fill_below = -50 } set('rock', 4, -6, 1, 12) s.e = world.spawn { at = P(0.5, 0.2) } nav.go(s.e, { to = P(8.5, 0.2), speed = 4 })",
        "assert(not tiles.get('g', s.e.position.x // 1, s.e.position.y // 1))",
        300,
        "assert(s.arrived == 1) near(s.e.position:distance(P(8.5, 0.2)), 0, 0.1)",
    );
}

#[test]
fn a_walker_gets_past_what_no_path_shows_and_over_water_and_gaps() {
    for (scene, options) in [
        ("world.spawn { character = true, at = P(6, 0, 0.5) }", ""),
        (
            "world.spawn { shape = 'box', size_m = 2, body = 'dynamic', mass_kg = 5000, at = P(6, 1, 0.5) }",
            "",
        ),
        ("world.spawn { shape = 'box', size_m = V(0.1, 4, 8), at = P(6, 2, 0) }", ""),
        ("fill('water', 4, -5, -99, 9, -1, 99)", ""),
        ("s.c.position += V(0, 12, 0)", ""),
        ("fill('air', 3, -8, -99, 5, -1, 99) fill('stone', 0, 3, -9, 9, 3, 9)", "leap_m = 3, speed = 1.5"),
        ("s.to = world.spawn { shape = 'box', size_m = 8, at = P(17, 4, 0) }", ""),
        (
            "terrain.generate { preset = 'flat' } fill('brick', 6, 0, -3, 20, 0, 3) fill('brick', 9, 1, -3, 20, 1, 3) s.to += V(0, 2, 0)",
            "",
        ),
    ] {
        block_law(
            ENDS,
            &format!(
                "s.c, s.to = world.spawn {{ character = true, at = P(0.5, 0, 0.5) }}, P(12.5, 0, 0.5) {scene} nav.go(s.c, {{ to = s.to, speed = 3, {options} }})"
            ),
            "",
            500,
            &format!(
                "assert(s.arrived == 1 and s.c.position.x > 11.5, `{{s.c.position}} {}`)",
                scene.replace(['{', '}'], "")
            ),
        );
    }
}

#[test]
fn a_mesh_can_be_made_of_a_castle_for_one_of_any_size() {
    law_among(
        &[("towers.glb", crate::support::asset("towers/assets/towers.glb").to_vec()), ("key.luau", b"return {}".to_vec()), ("behaviours/treasure.luau", b"return {}".to_vec()), ("behaviours/beacon.luau", b"return {}".to_vec()), ("behaviours/lever.luau", b"return {}".to_vec()), ("behaviours/door.luau", b"return {}".to_vec()), ("blueprints/goblet.luau", b"return {}".to_vec())], "", [ "s.level = world.spawn { model = 'towers.glb' }",
            "local from = s.level:nodes({ role = 'spawn' })[1].position
            for _, room in s.level:nodes { role = 'room' } do assert(#nav.path { from = from, to = room.position, radius_m = 0.2 + 0.1 * t }.steps > 0) end",
            "",
        ],
        2,
    );
}
