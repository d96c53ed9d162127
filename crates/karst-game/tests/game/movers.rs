//! Characters among bodies, vehicles and ragdolls.

use crate::support::law;

const HERO: &str = "s.hero = world.spawn { shape = 'capsule', size_m = 1.8, character = true }";

#[test]
fn a_character_gathers_speed_at_its_acceleration_and_steers_a_jump_by_its_air_control() {
    law(
        "floor() s.hero = world.spawn { shape = 'capsule', character = { acceleration = 10, air_control = 0 } }",
        "s.hero:walk(V(if t <= 60 then 5 else -5, 0, 0)) if t == 15 then near(s.hero.velocity.x, 2.5, 0.2) elseif t == 60 then assert(s.hero:jump(5)) end",
        100,
        "near(s.hero.velocity.x, 5, 0.2) assert(not s.hero.on_ground)",
    );
}

#[test]
fn it_crouches_under_a_beam_and_cannot_rise_there() {
    law(
        &format!("floor() {HERO} world.spawn {{ shape = 'box', size_m = V(4, 1, 4), at = P(4, 1.7, 0) }}"),
        "s.hero:walk(V(2, 0, 0)) if t == 90 then assert(s.hero.position.x < 2) s.hero.crouching = true elseif t == 150 then s.hero.crouching = false elseif t == 180 then assert(s.hero.crouching) end",
        300,
        "assert(s.hero.position.x > 7 and not s.hero.crouching)",
    );
}

#[test]
fn it_swims_at_the_surface_and_dives() {
    law(
        &format!(
            "terrain.generate {{ preset = 'islands' }} local x = 0 while terrain.height(x, 0) > -8 do x += 20 end {HERO} s.hero.position = P(x, 2, 0)"
        ),
        "if t == 300 then assert(s.hero.swimming) near(s.hero.position.y, -1.3, 0.1) elseif t > 300 then s.hero:walk(V(0, -2, 0)) end",
        380,
        "assert(s.hero.position.y < -3)",
    );
}

#[test]
fn it_pushes_light_things_further_than_heavy_ones() {
    law(
        "floor() s.all = {} for i, kg in { 5, 300, 5000 } do
            s.all[i] = { world.spawn { shape = 'capsule', size_m = 1.8, character = true, at = P(0, 0, i * 9) }, world.spawn { shape = 'box', at = P(1.5, 0.5, i * 9), body = 'dynamic', mass_kg = kg } } end",
        "for _, pair in s.all do pair[1]:walk(V(3, 0, 0)) end",
        120,
        "local light, heavy, huge = s.all[1][2].position.x, s.all[2][2].position.x, s.all[3][2].position.x assert(light > 5.5 and heavy > 2 and heavy < light - 0.5 and huge < 1.55, `{light} {heavy} {huge}`)",
    );
}

#[test]
fn it_rides_lifts_and_turntables_without_sinking_or_drifting() {
    let platform = "s.deck = world.spawn { shape = 'box', size_m = V(9, 0.4, 9), at = P(0, -0.2, 0), body = 'kinematic' }";
    for motion in [
        "s.deck.velocity = V(1, if t // 60 % 2 == 0 then 4 else -4, 0)",
        "s.deck.spin = V(0, 120, 0)",
        "s.deck.position = P(math.sin(t / 20), 3 * math.sin(t / 30), 0) s.deck.rotation = rotation { yaw_deg = t }",
    ] {
        let start = format!("{platform} {HERO} s.hero.position = P(3, 0, 0)");
        let tick = format!(
            "local at = s.deck.rotation:inverse() * (s.hero.position - s.deck.position)
            if t == 20 then s.at = at elseif t > 20 then near(vector.magnitude(at - s.at), 0, 0.01) near(at.y, 0.2, 0.02) assert(s.hero.on_ground) end
            if t > 5 then t -= 5 {motion} end"
        );
        law(&start, &tick, 400, "");
    }
}

#[test]
fn a_car_rests_on_its_springs_and_drives_steers_and_brakes() {
    law(
        "terrain.generate { preset = 'flat' } local wheels = {} for i = 0, 3 do wheels[i + 1] = { offset = V(i % 2 * 1.8 - 0.9, -0.4, i // 2 * 2.6 - 1.3) } end
        s.car = world.spawn { shape = 'box', size_m = V(1.8, 0.6, 4), at = P(0, 1.2, 0), mass_kg = 1000, vehicle = { wheels = wheels } } camera.follow(s.car)",
        "local car = s.car assert((car.rotation * V(0, 1, 0)).y > 0.9)
        if t == 120 then near(car.position.y, 0.8, 0.03) near(vector.magnitude(car.velocity), 0, 0.02) assert(car.on_ground) end
        if t == 240 then near(car.velocity.z, -12, 2) near(car.position.x, 0, 0.05) elseif t == 300 then assert(car.position.x > 1 and car.rotation.yaw_deg < -15) end
        if t > 120 then car:drive(if t < 240 then { throttle = 1 } elseif t < 300 then { steer = 1 } else { brake = 1 }) end",
        450,
        "near(vector.magnitude(s.car.velocity), 0, 0.05)",
    );
}

#[test]
fn a_ragdoll_takes_over_from_the_pose_falls_in_one_piece_and_stands_up_again() {
    law(
        "floor() s.it = world.spawn { model = 'hero.glb', character = true } animation.play(s.it, { clip = 'run' })",
        "local function at(bone) return animation.bone_position(s.it, bone) end
        if t == 30 then s.hand, s.arm = at('hand.R'), at('hand.R'):distance(at('forearm.R')) animation.set_ragdoll(s.it, true) s.it:apply_impulse(V(60, 0, 0)) end
        if t == 31 then near(at('hand.R'):distance(s.hand), 0, 0.15) elseif t > 31 then near(at('hand.R'):distance(at('forearm.R')), s.arm, 0.03) end
        if t == 300 then assert(at('head').y < 0.6 and at('head').y > 0) animation.set_ragdoll(s.it, false) end",
        360,
        "assert(animation.bone_position(s.it, 'head').y > 1.2 and s.it.on_ground)",
    );
}

#[test]
fn a_heavy_body_knocks_a_character_away_and_goes_on() {
    law(
        &format!(
            "floor() {HERO} s.ram = world.spawn {{ shape = 'box', at = P(-4, 1, 0), body = 'dynamic', gravity_scale = 0, upright = true, mass_kg = 600, velocity = V(11, 0, 0) }}"
        ),
        "",
        30,
        "near(600 * s.ram.velocity.x + 80 * s.hero.velocity.x, 6600, 50) assert(s.hero.velocity.x > s.ram.velocity.x)",
    );
}

#[test]
fn a_parked_car_rides_a_ferry_and_falls_when_its_floor_goes() {
    let start = "s.deck = world.spawn { shape = 'box', size_m = V(20, 1, 20), at = P(0, -0.5, 0), body = 'kinematic' }
        local wheels = {} for i = 0, 3 do wheels[i + 1] = { offset = V(i % 2 * 1.8 - 0.9, -0.4, i // 2 * 2.6 - 1.3) } end
        s.car = world.spawn { shape = 'box', size_m = V(1.8, 0.6, 4), at = P(0, 0.8, 0), mass_kg = 1000, vehicle = { wheels = wheels } }";
    law(
        start,
        "s.car:drive { brake = 1 } if t == 200 then s.deck.velocity = V(1, 0.5, 1) end",
        440,
        "near((s.car.position - V(0, 1.3, 0)):distance(s.deck.position), 0, 0.3)",
    );
    law(start, "if t == 400 then s.deck:despawn() end", 460, "assert(s.car.position.y < -3)");
}

#[test]
fn characters_in_one_place_part_sideways() {
    law(
        "floor() s.all = {} for i = 1, 4 do s.all[i] = world.spawn { shape = 'capsule', size_m = 1.8, character = true } end",
        "",
        60,
        "for i, it in s.all do near(it.position.y, 0, 0.02) assert(it.position:distance(s.all[i % 4 + 1].position) > 0.85) end",
    );
}
