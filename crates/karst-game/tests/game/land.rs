//! Edited ground under what stands on it, and far from the origin.

use crate::saves::open;
use crate::support::{WORDS, law, law_with};

#[test]
fn bodies_and_characters_follow_the_ground_as_it_is_dug_and_raised() {
    law(
        "terrain.generate { preset = 'flat' } s.box = world.spawn { shape = 'box', at = P(32, 0.5, 0), body = 'dynamic' } s.hero = world.spawn { shape = 'capsule', character = true, at = P(30, 0, 1) }",
        "local brush = { at = P(32, 0, 0), radius_m = 12, hardness = 0.5 }
        if t == 150 then brush.depth_m = 3 terrain.dig(brush) near(physics.raycast { from = P(33, 9, 3), direction = V(0, -1, 0) }.position.y, -3, 1e-4) end
        if t == 250 then near(s.box.position.y, -2.5, 0.02) near(s.hero.position.y, -3, 0.02) brush.height_m = 8 terrain.raise(brush) end",
        252,
        "near(s.box.position.y, 5.5, 0.05) near(s.hero.position.y, 5, 0.02)",
    );
}

#[test]
fn a_hole_is_open_just_where_it_is_said_to_be_and_leads_to_a_cave() {
    law(
        "terrain.generate { preset = 'flat' } terrain.cut_hole { at = P(0.3, 0, 31), radius_m = 3 }
        for _ = 1, 500 do local x, z = math.random() * 12 - 6, math.random() * 12 + 25 assert(terrain.is_hole(x, z) == not physics.raycast { from = P(x, 1, z), direction = V(0, -1, 0) }) end
        world.spawn { shape = 'box', size_m = V(90, 1, 90), at = P(0, -5.5, 31) } s.hero = world.spawn { shape = 'capsule', character = true, at = P(0, 0, 31) } camera.follow(s.hero)",
        "if t > 70 then s.hero:walk(V(5, 0, 0)) end if t == 150 then terrain.fill_hole { at = P(0, 0, 31), radius_m = 9 } end",
        250,
        "near(s.hero.position.y, -5, 0.02) assert(s.hero.position.x > 14 and camera.position.y < 0)",
    );
}

#[test]
fn plants_and_placed_things_are_solid_until_they_are_cleared() {
    law(
        "terrain.generate { preset = 'flat' } terrain.scatter { model = 'barrel.glb', spacing_m = 2, solid_radius_m = 0.5, height_m = { 50, 60 } }
        terrain.place { model = 'crate.glb', at = P(99, 2, 0) } terrain.add_plants { at = P(0, 0, 0), radius_m = 20, model = 'barrel.glb' }",
        "local function hits(x) return physics.raycast { from = P(x - 30, if x > 0 then 2 else 0.2, 0), direction = V(1, 0, 0), max_distance_m = 60 } ~= nil end
        assert(hits(0) == (t <= 10) and hits(99) == (t <= 60))
        if t == 10 then terrain.clear_plants { at = P(0, 0, 0), radius_m = 25 } elseif t == 60 then terrain.remove_placed { at = P(99, 0, 0), radius_m = 1 } end",
        70,
        "",
    );
}

#[test]
fn a_thousand_kilometres_out_walking_and_stacks_are_as_at_the_origin() {
    let start = "terrain.generate { preset = 'flat' } s.sets = {} for i, x in { 0, 1e6 } do
        local set = { world.spawn { shape = 'capsule', character = true } } set[1].position = P(x, 0, x + 3)
        for level = 1, 5 do table.insert(set, world.spawn { shape = 'box', body = 'dynamic', at = P(x + 5 + level / 20, level - 0.49, x + 7) }) end s.sets[i] = set end";
    let check = "for i, here in s.sets[1] do near(here.position:distance(s.sets[2][i].position - V(1e6, 0, 1e6)), 0, 1e-3) end near(s.sets[2][6].position.y, 4.5, 0.02)";
    law_with(&[], "", [start, "for _, set in s.sets do set[1]:walk(V(1.3, 0, -0.7)) end", check], 300);
}

#[test]
fn a_pit_and_what_lies_in_it_outlast_a_journey_and_a_save_and_an_untouched_world_stays_small() {
    let main = format!(
        "{WORDS} function game.start(s) terrain.generate {{ preset = 'valley', seed = 7 }} s.ground = terrain.height(4, 0) s.hero = world.spawn {{ shape = 'capsule', character = true }} camera.follow(s.hero) end
        function game.tick(s) local t = time.tick
            if t == 0 and input.held('dig') then terrain.dig {{ at = P(4, 0, 0), radius_m = 3, depth_m = 2 }} s.item = world.spawn {{ shape = 'sphere', size_m = 0.3, body = 'dynamic', at = P(4, s.ground, 0) }} end
            if t > 100 then s.hero.position = P(if t < 300 then (t - 100) * 500 else 0, 0, 0) end
            if t == 340 then near(terrain.height(4, 0), s.ground - 2, 1e-4) near(s.item.position.y, s.ground - 1.85, 0.1) end
        end return game"
    );
    let folder = tempfile::tempdir().unwrap();
    let [dug, untouched] = ["dug", "untouched"].map(|name| folder.path().join(name));
    open(&main, "0 dig 1", &dug).unwrap().step(299).unwrap().finish(true).unwrap();
    let straight = open(&main, "0 dig 1", &folder.path().join("none")).unwrap().step(350).unwrap().hash();
    assert_eq!(open(&main, "0 dig 1", &dug).unwrap().step(51).unwrap().hash(), straight);
    open(&main, "", &untouched).unwrap().step(299).unwrap().finish(true).unwrap();
    assert!(untouched.metadata().unwrap().len() < 20_000);
}

#[test]
fn a_ball_rolls_down_a_crest_that_is_a_chunk_s_border() {
    let start =
        "terrain.generate { preset = 'flat' } terrain.raise { at = P(0, 0, 0), radius_m = 20, height_m = 20 }
        s.ball = world.spawn { shape = 'sphere', size_m = 0.3, body = 'dynamic', at = P(-8.3, 15, 0) }";
    law(
        start,
        "assert(s.ball.position.y > terrain.height(s.ball.position.x, s.ball.position.z))",
        200,
        "assert(s.ball.position.x < -15)",
    );
}

#[test]
fn a_large_placed_thing_is_solid_far_outside_its_own_chunk() {
    law(
        "terrain.generate { preset = 'flat' } terrain.place { model = 'crate.glb', at = P(1, 0, 1), scale = 50 } s.hero = world.spawn { shape = 'capsule', character = true, at = P(-40, 0, 1) }
        s.wall = physics.raycast { from = P(-40, 1, 1), direction = V(1, 0, 0), max_distance_m = 30 }.position.x",
        "s.hero:walk(V(9, 0, 0))",
        200,
        "assert(s.wall < -15) near(s.hero.position.x, s.wall, 1.5)",
    );
}
