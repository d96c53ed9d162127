//! Bodies, contacts, casts and joints obey mechanics.

use crate::support::{law, law_with};

const LOG: &str = "function game.contact_begin(s, c) table.insert(s.log, { c = c, t = time.tick }) end
    function game.contact_end(s, c) table.insert(s.ends, c) end game.defaults = { log = {}, ends = {} }";

#[test]
fn a_dropped_ball_lands_when_and_as_hard_as_mechanics_says() {
    for (ground, x) in [("floor()", 0.0), ("terrain.generate { preset = 'flat' }", 1e6)] {
        for height in [1.0, 10.0, 80.0] {
            let start = format!(
                "{ground} camera.set {{ at = P({x}, 2, 5) }} s.ball = world.spawn {{ shape = 'sphere', at = P({x}, {height} + 0.5, 0), body = 'dynamic', mass_kg = 3 }}"
            );
            let check = format!(
                "local c = s.log[1].c near(s.log[1].t, math.sqrt(2 * {height} / 9.81) * 60, 1.5)
                near(c.impulse, 3 * math.sqrt(2 * 9.81 * {height}), 1) near(c.normal.y, 1, 1e-3) near(c.position.y, 0, 0.05)
                assert(c.entity == s.ball and #s.log == 1) near(s.ball.position.y, 0.5, 0.01)"
            );
            law_with(&[], LOG, [&start, "", &check], 300);
        }
    }
}

#[test]
fn bounce_friction_forces_and_momentum_follow_their_formulas() {
    law(
        "floor() s.top = 0 s.b = world.spawn { shape = 'sphere', at = P(0, 5.5, 0), body = 'dynamic', bounce = 0.8 }",
        "if t > 70 then s.top = math.max(s.top, s.b.position.y - 0.5) end",
        140,
        "near(s.top, 5 * 0.64, 0.2)",
    );
    law(
        "floor() s.b = world.spawn { shape = 'box', size_m = V(1, 0.2, 1), at = P(0, 0.1, 0), body = 'dynamic', friction = 0.3, velocity = V(6, 0, 0) }",
        "",
        200,
        "near(s.b.position.x, 36 / (2 * 0.3 * 9.81), 0.2)",
    );
    law(
        "s.b = world.spawn { shape = 'box', body = 'dynamic', gravity_scale = 0, mass_kg = 4 }",
        "if t < 60 then s.b:apply_force(V(8, 0, 0)) elseif t == 60 then s.b:apply_impulse(V(0, 0, 12)) end",
        90,
        "near(s.b.velocity.x, 2, 1e-4) near(s.b.velocity.z, 3, 1e-4)",
    );
    law(
        "physics.set { gravity = 0 } s.a = world.spawn { shape = 'sphere', body = 'dynamic', mass_kg = 1, velocity = V(4, 0, 0) } s.b = world.spawn { shape = 'capsule', at = P(3, 0, 0), body = 'dynamic', mass_kg = 3 }",
        "",
        90,
        "near(s.a.velocity.x + 3 * s.b.velocity.x, 4, 1e-3) near(s.b.velocity.x, 1, 0.1)",
    );
}

#[test]
fn fast_bodies_do_not_tunnel() {
    for wall in ["body = 'static'", "body = 'kinematic'", "body = 'dynamic', mass_kg = 1e5"] {
        for speed in [7, 11, 13, 40, 99, 300, 900, 5_000] {
            let start = format!(
                "physics.set {{ gravity = 0 }} world.spawn {{ shape = 'box', size_m = V(0.05, 9, 9), at = P(5.03, 0, 0), {wall} }}
                s.b = world.spawn {{ shape = 'sphere', size_m = 0.1, body = 'dynamic', mass_kg = 1, velocity = V({speed}, 0, 0) }}"
            );
            law(&start, "", 60, &format!("assert(s.b.position.x < 5.1, `{speed} passed`)"));
        }
    }
}

#[test]
fn things_float_as_deep_as_their_density_says_and_heavy_ones_sink() {
    law(
        "terrain.generate { preset = 'islands' } local x = 0 while terrain.height(x, 0) > -6 or terrain.height(x + 8, 0) > -6 do x += 20 end camera.set { at = P(x, 5, 5) }
        s.raft = world.spawn { shape = 'box', size_m = V(3, 1, 3), at = P(x, 2, 0), body = 'dynamic', mass_kg = 9 * 300 }
        s.stone = world.spawn { shape = 'sphere', at = P(x + 8, 2, 0), body = 'dynamic', mass_kg = 1500 }",
        "",
        500,
        "near(s.raft.position.y, 0.2, 0.05) assert(s.stone.position.y < -4)",
    );
}

#[test]
fn models_collide_as_their_mesh_or_hull_and_layers_pass_through() {
    law(
        "floor() s.crate = world.spawn { model = 'crate.glb', size_m = 2, at = P(0, 3, 0), body = 'dynamic' }
        world.spawn { model = 'crate.glb', size_m = 2, at = P(9, 3, 0), layer = 'shelf' }
        s.on = world.spawn { shape = 'box', size_m = 0.3, at = P(9, 8, 0), body = 'dynamic' }
        s.under = world.spawn { shape = 'box', size_m = 0.3, at = P(9.5, 8, 0.5), body = 'dynamic', passes = 'shelf' }",
        "",
        200,
        "near(physics.raycast { from = P(0, 9, 0), direction = V(0, -1, 0) }.position.y, 2, 0.1) assert(s.on.position.y > 3.9) near(s.under.position.y, 0.15, 0.02)",
    );
}

#[test]
fn casts_find_what_geometry_says_at_once_and_anywhere() {
    law(
        "terrain.generate { preset = 'mountains' } local ball = world.spawn { shape = 'sphere', size_m = 2, at = P(10, 5000, 0) }
        local ray = { from = P(0, 5000, 0), direction = V(3, 0, 0) }
        local hit = physics.raycast(ray) assert(hit.entity == ball) near(hit.distance_m, 9, 1e-6) near(hit.normal.x, -1, 1e-6)
        ray.shape = 'sphere' near(physics.raycast(ray).distance_m, 8.5, 1e-3) ray.ignore = ball assert(not physics.raycast(ray))
        assert(physics.overlap { at = P(8.6, 5000, 0) }[1] == ball and #physics.overlap { at = P(8.4, 5000, 0) } == 0)
        ball.position = P(20, 5000, 0) ray.ignore = nil near(physics.raycast(ray).distance_m, 18.5, 1e-3)
        near(physics.raycast { from = P(9e4, 5000, 77), direction = V(0, -1, 0), max_distance_m = 9000 }.position.y, terrain.height(9e4, 77), 0.01)",
        "",
        1,
        "",
    );
}

#[test]
fn sensors_and_characters_begin_and_end_each_contact_once() {
    let start = "floor() s.gate = world.spawn { sensor = true, size_m = V(1, 4, 9), at = P(3, 2.1, 0) }
        s.hero = world.spawn { shape = 'capsule', character = true } s.ball = world.spawn { shape = 'sphere', at = P(0, 2, 3), body = 'dynamic', gravity_scale = 0, velocity = V(2, 0, 0) }";
    let check = "local begun = {} for _, each in s.log do if each.c.entity == s.gate or each.c.other == s.gate then table.insert(begun, each.c.entity) end end
        assert(#begun == 2 and begun[1] == s.hero and begun[2] == s.ball and #s.ends == 2 and #s.log == 3) near(s.hero.position.x, 10, 0.1) near(s.ball.velocity.x, 2, 1e-9)";
    law_with(&[], LOG, [start, "s.hero:walk(V(4, 0, 0))", check], 150);
}

#[test]
fn contacts_come_in_order_and_may_spawn_and_despawn() {
    let top = "function game.contact_begin(s, c) assert(c.entity.exists and c.other.exists) table.insert(s.order, c.entity.id) c.entity:despawn()
        if #s.order <= 20 then world.spawn { shape = 'box', size_m = 0.5, at = P(#s.order * 2, 3, 5), body = 'dynamic' } end end";
    let start = "floor() s.order = {} for i = 1, 20 do world.spawn { shape = 'box', at = P(-i * 2, 2, 0), body = 'dynamic' } end";
    law_with(
        &[],
        top,
        [
            start,
            "",
            "assert(#s.order == 40 and world.count == 1) for i, id in s.order do assert(id == i + 1) end",
        ],
        120,
    );
}

#[test]
fn joints_hold_swing_drive_and_break() {
    law(
        "s.bob = world.spawn { shape = 'sphere', size_m = 0.1, at = P(0.2, -math.sqrt(3.96), 0), body = 'dynamic' } s.turns = {}
        physics.joint { kind = 'hinge', entity = s.bob, at = P(0, 0, 0), axis = V(0, 0, 1) }",
        "near(s.bob.position:distance(P(0, 0, 0)), 2, 0.01) if (s.bob.position.x < 0) == (#s.turns % 2 == 0) then table.insert(s.turns, t) end",
        260,
        "near(s.turns[3] - s.turns[1], 60 * 2 * math.pi * math.sqrt(2 / 9.81), 2)",
    );
    law(
        "local function hung(x, kg, joint) joint.entity = world.spawn { shape = 'box', at = P(x, 0, 0), body = 'dynamic', mass_kg = kg } return joint.entity, physics.joint(joint) end
        s.sprung = hung(0, 10, { kind = 'spring', anchor = P(0, 2, 0), stiffness = 200, damping = 60 })
        s.roped = hung(5, 10, { kind = 'rope', anchor = P(5, 2, 0), length_m = 3 })
        s.spun = hung(10, 10, { kind = 'hinge', motor = { speed = 90 } })
        s.slid = hung(15, 10, { kind = 'slider', limits = { -2, 1 } })
        s.held, s.strong = hung(20, 10, { kind = 'fixed', break_force = 150 })
        s.fell, s.weak = hung(25, 20, { kind = 'ball', break_force = 150 })",
        "",
        240,
        "near(s.sprung.position.y, -98.1 / 200, 0.02) near(s.roped.position.y, -1, 0.02) near(s.spun.spin.y, 90, 1) near(s.slid.position.y, -2, 0.02)
        assert(s.strong.exists and not s.weak.exists and s.fell.position.y < -10) near(s.held.position.y, 0, 0.01)",
    );
}

#[test]
fn far_bodies_wait_with_their_chunk_and_go_on_when_someone_comes() {
    law(
        "terrain.generate { preset = 'flat' } s.b = world.spawn { shape = 'box', at = P(5000, 20, 0), body = 'dynamic', velocity = V(1, 0, 0) }",
        "if t == 100 then near(s.b.position.y, 20, 0.4) near(s.b.velocity.x, 1, 1e-6) camera.set { at = P(5000, 2, 9) } end",
        320,
        "near(s.b.position.y, 0.5, 0.02) assert(s.b.position.x > 5001.9)",
    );
}

#[test]
fn a_barrel_stands_still_on_its_end() {
    law(
        "floor() s.b = world.spawn { model = 'barrel.glb', body = 'dynamic', at = P(3, 0.46, 0) }",
        "",
        200,
        "near(s.b.position.x, 3, 1e-3) near(s.b.position.z, 0, 1e-3) assert(s.b.velocity == vector.zero)",
    );
}
