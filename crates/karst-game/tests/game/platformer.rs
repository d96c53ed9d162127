//! Characters in 2D. Gravity is 40 m/s².

use crate::flat::flat_law;
use crate::support::cases;

#[track_caller]
fn law(start: &str, tick: &str, ticks: u64, check: &str) {
    flat_law(
        "",
        &format!("ground() {start}"),
        &format!("local e = s.e s.top = math.max(s.top or -1e9, e.position.y) {tick}"),
        ticks,
        &format!("local e = s.e {check}"),
    );
}

#[test]
fn a_jump_is_a_parabola_that_letting_go_cuts_short() {
    law(
        "s.e = hero(0, 0)",
        "if t == 1 then assert(e:jump(12)) end",
        60,
        "near(s.top, 1.8, 1e-9) assert(e.on_ground) near(e.position.y, 0, 1e-9)",
    );
    law(
        "s.e = hero(0, 0, { jump_cut = 0.5 })",
        "if t == 1 then e:jump(12) elseif t == 7 then e:end_jump() end",
        60,
        "near(s.top, 1 + 0.2, 1e-9)",
    );
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    law(
        "s.e, s.n = hero(0, 0, { air_jumps = 1, buffer_s = 0 }), 0",
        "if t % 100 % 18 == 1 and t % 100 < 40 and e:jump(12) then s.n += 1 end",
        200,
        "assert(s.n == 4) near(s.top, 3.6, 1e-9)",
    );
}

#[test]
fn coyote_time_and_the_buffer_last_as_long_as_they_are_set_to() {
    for (late, works) in [(1, true), (6, true), (8, false)] {
        law(
            "set(nil, 1, -60, 40, 60) s.e, s.air = hero(0, 0), 0",
            &format!(
                "e:walk(V(5, 0)) if t > 0 and not e.on_ground then s.air += 1 if s.air == {late} then s.jumped = e:jump(5) end end"
            ),
            40,
            &format!("assert(s.jumped == {works})"),
        );
    }
    // It lands in tick 18.
    for (asked, works) in [(17, true), (14, true), (10, false)] {
        law(
            "s.e = hero(0, 1.9)",
            &format!("if t == {asked} then assert(not e:jump(12)) end s.jumped = s.jumped or e.jumped"),
            30,
            &format!("assert(s.jumped == {works})"),
        );
    }
}

#[test]
fn it_runs_over_tiles_slopes_and_chunks_at_its_full_speed_with_its_feet_down() {
    for (far, speed) in [(0, 3), (0, 17), (899_999_990, 6), (-40, 6)] {
        law(
            &format!(
                "local x = {far} for i = 0, 3 do set('rock', x + 5 + i, 0, 9 - 2 * i, i + 1) set('up', x + 4 + i, i) set('down', x + 14 - i, i) end
                set('plank', x + 16, -1, 3) s.e = hero(x, 0)"
            ),
            &format!("assert(t == 0 or e.on_ground) near(e.position.x, {far} + {speed} * math.min(t, 1020 - t) / 60, 1e-4) e:walk(V(if t < 510 then {speed} else -{speed}, 0))"),
            1020,
            "near(s.top, 4, 1e-5) near(e.position.y, 0, 1e-5)",
        );
    }
}

#[test]
fn walls_stop_it_and_it_falls_along_them_freely_and_climbs_only_low_steps() {
    law(
        "set('rock', 1, 0, 1, 100) s.e = hero(0.7, 90)",
        "e:walk(V(9, 0))",
        60,
        "near(e.position.y, 70, 1e-6) near(e.position.x, 0.7, 1e-6) assert(e.wall == 1)",
    );
    law(
        "set('half', 2, 0, 9) s.e = hero(0, 0)",
        "e:walk(V(4, 0))",
        60,
        "near(e.position.x, 1.7, 1e-6) assert(e.wall == 1)",
    );
    law(
        "set('half', 2, 0, 9) s.e = hero(0, 0, { step_m = 0.5 })",
        "e:walk(V(4, 0))",
        60,
        "near(e.position.x, 4, 1e-6) near(e.position.y, 0.5, 1e-6)",
    );
    law("set('rock', 2, 1, 9) s.e = hero(0, 0)", "e:walk(V(4, 0))", 60, "near(e.position.x, 4, 1e-6)");
    law(
        "for i = 0, 5 do set('up', 2 + i, i) set('rock', 3 + i, i, 9) end s.e = hero(0, 0, { max_slope_deg = 30 })",
        "e:walk(V(4, 0))",
        120,
        "assert(s.top < 0.3)",
    );
    law(
        "for i = 0, 5 do set('up', 2 + i, i) set('rock', 3 + i, i, 9) end s.e = hero(6, 6, { max_slope_deg = 30 })",
        "",
        120,
        "near(e.position.y, 0, 1e-6)",
    );
    law(
        "set('up', 0, 0) s.e = hero(0.4, 3)",
        "",
        120,
        "near(e.position.x, 0.4, 0) near(e.position.y, 0.7, 1e-6)",
    );
    law("s.e = hero(0, -20)", "", 2, "near(e.position.y, 0, 1e-6)");
}

#[test]
fn one_way_platforms_are_passed_from_below_and_dropped_through() {
    for plank in [
        "set('plank', -2, 1, 4)",
        "world.spawn { shape = 'box', size_m = V(4, 1), at = P(0, 1.5), one_way = true }",
    ] {
        law(
            &format!("{plank} s.e = hero(0, 0)"),
            "if t == 1 then e:jump(15) elseif t == 60 then near(e.position.y, 2, 1e-6) e:drop() elseif t == 100 then e:drop() end",
            120,
            "near(e.position.y, 0, 1e-9) assert(e.on_ground)",
        );
    }
}

#[test]
fn a_ladder_is_climbed_hung_on_stood_on_and_gone_down() {
    for ladder in
        ["set('ladder', 0, 0, 1, 4)", "world.spawn { size_m = V(1, 4), at = P(0.5, 2), ladder = true }"]
    {
        law(
            &format!("{ladder} s.e = hero(0.5, 0)"),
            "if t == 60 then assert(e.climbing) near(e.position.y, 1.5, 1e-6) elseif t == 190 then assert(e.on_ground) near(e.position.y, 4, 1e-6) end
            e:walk(V(0, if t < 30 or (t > 60 and t < 180) then 3 elseif t > 200 then -3 else 0))",
            300,
            "assert(e.on_ground and not e.climbing) near(e.position.y, 0, 1e-6) near(s.top, 4, 1e-6)",
        );
    }
}

#[test]
fn platforms_carry_it_without_drift() {
    let raft = "s.p = world.spawn { shape = 'box', size_m = V(4, 0.5), at = P(0, 9.75), ";
    for (fields, tick) in [
        ("platform = { path = { V(7, 3), V(-2, -6) }, speed = 9, loops = true } }", ""),
        ("one_way = true, platform = { path = { V(0, 5) }, speed = 14, wait_s = 0.1 } }", ""),
        ("body = 'kinematic' }", "s.p.position = P(3 * math.sin(t / 9), 9.75 + math.sin(t / 7))"),
    ] {
        law(
            &format!("{raft} {fields} s.e = hero(1, 10)"),
            &format!(
                "if t == 20 then s.dx = e.position.x - s.p.position.x elseif t > 20 then assert(e.floor == s.p) near(e.position.x - s.p.position.x, s.dx, 1e-9) near(e.position.y - s.p.position.y, 0.25, 1e-6) end {tick}"
            ),
            1_200,
            "",
        );
    }
    law(
        &format!("{raft} body = 'kinematic' }} s.e = hero(1.5, 10)"),
        "assert(t < 2 or e.floor == s.p) s.p.rotation = rotation { roll_deg = if t < 1200 then 30 * math.sin(t * math.pi / 100) else 0 }",
        1_205,
        "near(e.position.x, 1.5, 0.005) near(e.position.y, 10, 1e-6)",
    );
    law(
        &format!("{raft} body = 'kinematic', spin = V(0, 0, 40) }} s.e = hero(1.5, 10)"),
        "",
        400,
        "near(e.position.y, 0, 1e-6)",
    );
}

#[test]
fn a_rising_platform_picks_it_up_and_a_moving_wall_pushes_it() {
    law(
        "s.p = world.spawn { shape = 'box', size_m = V(4, 0.2), at = P(0, -1), one_way = true, body = 'kinematic', velocity = V(0, 6) } s.e = hero(0, 0)",
        "",
        60,
        "near(e.position.y, 5.1, 1e-6)",
    );
    law(
        "world.spawn { shape = 'box', size_m = V(1, 4), at = P(-2, 2), body = 'kinematic', velocity = V(5, 0) } s.e = hero(0, 0)",
        "",
        60,
        "near(e.position.x, 3.8, 1e-6)",
    );
}

#[test]
fn platforms_fall_come_back_and_bounce() {
    law(
        "s.p = world.spawn { shape = 'box', at = P(0, 4.5), platform = { falls_after_s = 0.5, returns_after_s = 2 } } s.e = hero(0, 5)",
        "if t == 29 then near(e.position.y, 5, 1e-9) elseif t == 45 then assert(e.floor == s.p and e.position.y < 4.5) end",
        200,
        "near(s.p.position.y, 4.5, 0) near(e.position.y, 0, 1e-6)",
    );
    law(
        "world.spawn { shape = 'box', at = P(0, 0.5), platform = { bounce_speed = 20 } } s.e = hero(0, 2)",
        "e:end_jump()",
        200,
        "near(s.top, 6, 1e-6)",
    );
}

#[test]
fn it_pushes_crates_and_meets_sensors_and_sensor_characters() {
    law(
        "s.c = crate(2, 0.4, { size_m = 0.8, mass_kg = 20 }) s.e = hero(0, 0, { acceleration = 60 })",
        "e:walk(V(2, 0))",
        180,
        "assert(e.position.x > 4.5) near(s.c.position.x - e.position.x, 0.7, 0.1)",
    );
    flat_law(
        "function game.contact_begin(s, c) if c.other then s.begun += 1 end end function game.contact_end(s, c) s.ended += 1 end",
        "ground() s.begun, s.ended, s.e = 0, 0, hero(0, 0) world.spawn { sensor = true, at = P(2, 0.5) } s.bug = world.spawn { shape = 'box', character = true, sensor = true, at = P(8, 0) }",
        "s.e:walk(V(5, 0)) s.bug:walk(V(-1, 0))",
        120,
        "assert(s.begun == 2 and s.ended == 2) near(s.e.position.x, 10, 1e-9) near(s.bug.position.x, 6, 1e-9)",
    );
}

#[test]
fn from_above_it_goes_any_way_and_slides_along_walls() {
    law(
        "s.e = hero(0, 3, { top_down = true })",
        "e:walk(camera.heading(3, -4) * 5)",
        120,
        "near(e.position.x, 6, 1e-5) near(e.position.y, 0, 1e-9) assert(not e:jump(5))",
    );
}

#[test]
fn however_it_is_played_it_never_gets_into_solid_tiles() {
    for seed in 0..cases(6) {
        law(
            &format!(
                "math.randomseed({seed}) set('rock', -9, 0, 19, 13) set(nil, -8, 0, 17, 12)
                for i = 1, 50 do set(({{ 'rock', 'up', 'down', 'half', 'plank', 'ladder' }})[math.random(6)], math.random(-8, 8), math.random(0, 9)) end
                s.e, s.way = hero(0.5, 10.5, {{ air_jumps = 3, top_down = {seed} % 3 == 2 }}), V(0, 0)"
            ),
            "if t % 13 == 0 then s.way = V(math.random(-25, 25), math.random(-1, 1) * 6) end e:walk(s.way) if math.random(12) == 1 then e:jump(math.random(30)) e:drop() end
            for _, own in tiles.under('g', e) do
                local b = e.bounds
                local depth = ({ rock = 1, half = 1, up = (b.to.x - own.x) - (b.from.y - own.y), down = (own.x + 1 - b.from.x) - (b.from.y - own.y) })[own.tile] or 0
                assert(depth < 1e-3, `in {own.tile} at {own.x}, {own.y}: {e.position}`)
            end",
            1_500,
            "",
        );
    }
}

#[test]
fn a_low_one_way_surface_is_a_step_and_a_platform_tells_its_velocity() {
    flat_law(
        "",
        "ground() s.e = hero(0, 0) for x, top in { [3] = 0.15, [9] = 0.5 } do world.spawn { shape = 'box', size_m = V(2, 0.1), at = P(x, top - 0.05), one_way = true } end
        s.lift = world.spawn { shape = 'box', at = P(-9, 2), platform = { path = { V(0, 60) }, speed = 3 } }",
        "s.e:walk(V(6, 0)) if t == 30 then near(s.e.position.y, 0.15, 1e-4) end",
        90,
        "near(s.e.position.y, 0, 1e-4) near(s.lift.velocity.y, 3, 1e-4) near(s.lift.position.y, 6.5, 1e-6)",
    );
}
