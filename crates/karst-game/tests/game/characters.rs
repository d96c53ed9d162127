use fastrand::Rng;
use glam::{DVec2, DVec3, Vec3Swizzles};
use karst_core::view::Look;
use karst_sim::{PlayerId, SpaceId};

use crate::support::{Run, cases, hooks};

fn walker(preset: &str, at: DVec2, speed: f64, scenery: &str, input: &str) -> Run {
    let DVec2 { x, y: z } = at;
    let start = format!(
        "terrain.generate {{ preset = '{preset}', seed = 7 }}
        local at = position({x}, terrain.height({x}, {z}), {z})
        state.me = world.spawn {{ name = 'me', at = at + vector.create(0, 1, 0), shape = 'capsule', size_m = 1.8, character = true }}
        camera.follow(state.me) state.jumps = 0 {scenery}"
    );
    let tick = format!(
        "state.me:walk(camera.heading(input.axis('right'), input.axis('forward')) * {speed})
        if input.pressed('jump') and state.me:jump(6) then state.jumps += 1 end"
    );
    hooks(&start, &tick, input)
}

fn ground_m(run: &Run, point: DVec3) -> f64 {
    run.game.world().space(SpaceId::default()).ground_height_m(point.xz()).unwrap()
}

#[test]
fn it_stands_perfectly_still_anywhere() {
    for (preset, place) in
        [("flat", DVec2::ZERO), ("flat", DVec2::new(1e6 + 0.3, -1e6)), ("valley", DVec2::new(40.5, 3.2))]
    {
        let mut run = walker(preset, place, 5.0, "", "");
        let landed = run.step(60).unwrap().position();
        assert!(landed.xz() == place && (landed.y - ground_m(&run, landed)).abs() < 0.02, "{landed}");
        assert_eq!(run.step(600).unwrap().position(), landed);
    }
}

#[test]
fn it_walks_at_the_speed_asked_for_across_chunks() {
    for place in [DVec2::ZERO, DVec2::splat(1e6)] {
        let mut run = walker("flat", place, 5.0, "", "60 forward 1\n1260 forward 0");
        assert!(
            run.step(1_300).unwrap().position().distance(DVec3::new(place.x, 0.0, place.y - 100.0)) < 1e-3
        );
    }
}

#[test]
fn a_jump_is_a_parabola_and_needs_the_ground() {
    let mut run = walker("flat", DVec2::ZERO, 5.0, "", "60 jump 1\n61 jump 0\n70 jump 1");
    run.step(60).unwrap();
    for tick in 1..=73 {
        let seconds = f64::from(tick) / 60.0;
        assert!(
            (run.step(1).unwrap().position().y - (6.0 * seconds - 9.81 / 2.0 * seconds * seconds)).abs()
                < 1e-3
        );
    }
    assert!(run.step(5).unwrap().position().y.abs() < 1e-3);
    assert_eq!(run.state()["jumps"], 1);
}

#[test]
fn it_climbs_steps_and_gentle_ramps_but_not_walls_or_steep_ones() {
    let reach = |scenery: &str| {
        walker("flat", DVec2::ZERO, 4.0, scenery, "30 forward 1").step(120).unwrap().position()
    };
    let block = |height_m: f64| {
        format!(
            "world.spawn {{ shape = 'box', at = position(0, 0, -12), size_m = vector.create(20, {}, 20) }}",
            2.0 * height_m
        )
    };
    let ramp = |deg: u32| {
        format!(
            "world.spawn {{ shape = 'box', at = position(0, 0, -2), size_m = vector.create(20, 0.01, 40), rotation = rotation {{ pitch_deg = {deg} }} }}"
        )
    };
    assert!(reach(&block(0.3)).distance(DVec3::new(0.0, 0.3, -6.0)) < 0.1);
    assert!(reach(&block(0.6)).distance(DVec3::new(0.0, 0.0, -1.55)) < 0.05);
    assert!(reach(&ramp(35)).y > 2.5);
    assert!(reach(&ramp(65)).y < 0.4);
}

#[test]
fn neither_it_nor_its_camera_ever_gets_under_the_ground() {
    for seed in 0..cases(6) {
        let mut random = Rng::with_seed(seed);
        let line = |turn: u32| {
            let (yaw, pitch) = (random.i32(-180..180), random.i32(-40..89));
            format!("{} forward 1 look_yaw {yaw} look_pitch {pitch} jump {}\n", turn * 25, turn % 2)
        };
        let input: String = (0..20).map(line).collect();
        let place = DVec2::new(random.f64(), random.f64()) * 1e5;
        let mut run = walker("mountains", place, [5.0, 40.0, 900.0][seed as usize % 3], "", &input);
        for tick in 0..500 {
            let feet = run.step(1).unwrap().position();
            assert!(feet.y > ground_m(&run, feet) - 0.02, "seed {seed}, tick {tick}: {feet}");
            let world = run.game.world();
            let player = &world.players[&PlayerId::FIRST];
            let eye = world.camera(&player.camera, player.input.look(), random.f64()).position;
            assert!(eye.y > ground_m(&run, eye) + 0.25, "seed {seed}, tick {tick}: {eye}");
        }
        assert!(run.game.world().solid_chunks() < 30);
    }
}

#[test]
fn a_teleport_lands_on_ground_that_was_never_loaded() {
    let start = "terrain.generate { seed = 7 } state.me = world.spawn { name = 'me', shape = 'capsule', character = true }";
    let mut run = hooks(
        start,
        "if time.tick == 5 then state.me.position = position(5e5, terrain.height(5e5, 5e5) + 400, 5e5) end",
        "",
    );
    let feet = run.step(900).unwrap().position();
    assert!((feet.y - ground_m(&run, feet)).abs() < 0.3 && feet.x > 4.9e5, "{feet}");
}

#[test]
fn the_view_moves_evenly_between_ticks() {
    let mut run = walker("flat", DVec2::ZERO, 6.0, "", "60 forward 1");
    let feet = run.step(70).unwrap().position();
    let world = run.game.world();
    for progress in [0.0, 0.25, 1.0] {
        let eye = world.camera(&world.players[&PlayerId::FIRST].camera, Look::default(), progress).position;
        assert!((eye.z - 5.0 - (feet.z + 0.1 * (1.0 - progress))).abs() < 1e-6);
    }
}

#[test]
fn a_dropped_ball_falls_by_gravity_and_rests_on_the_ground() {
    let start = "terrain.generate { preset = 'flat' } world.spawn { name = 'ball', shape = 'sphere', body = 'dynamic', at = position(100, 20, 0) }";
    let mut run = hooks(start, "", "");
    assert!((run.step(60).unwrap().position().y - (20.0 - 9.81 / 2.0)).abs() < 0.05);
    assert!((run.step(240).unwrap().position().y - 0.5).abs() < 0.01);
}

#[test]
fn no_speed_takes_it_over_a_wall() {
    for speed in [2.0, 30.0, 250.0, 5_000.0] {
        let wall =
            "world.spawn { shape = 'box', at = position(0, 0, -3), size_m = vector.create(50, 1.2, 0.2) }";
        let feet = walker("flat", DVec2::ZERO, speed, wall, "40 forward 1").step(160).unwrap().position();
        assert!(feet.z > -2.6 && feet.y < 0.02, "{speed}: {feet}");
    }
}

#[test]
fn it_rides_a_platform_however_that_is_moved_and_keeps_its_speed_in_a_jump() {
    for (body, tick) in [
        ("kinematic", "if time.tick == 30 then state.lift.velocity = vector.create(3, 1.5, 0) end"),
        ("static", "if time.tick >= 30 then state.lift.position += vector.create(3, 1.5, 0) / 60 end"),
    ] {
        let start = format!(
            "state.me = world.spawn {{ name = 'me', at = position(0, 0.6), character = true }}
            state.lift = world.spawn {{ shape = 'box', body = '{body}' }}"
        );
        let mut run =
            hooks(&start, &format!("{tick} if time.tick == 150 then assert(state.me:jump(4)) end"), "");
        assert!(run.step(150).unwrap().position().distance(DVec3::new(6.0, 3.5, 0.0)) < 0.02, "{body}");
        assert!(run.step(120).unwrap().position().distance(DVec3::new(12.0, 6.5, 0.0)) < 0.1, "{body}");
    }
}

#[test]
fn it_pushes_what_is_light_and_not_what_is_heavy() {
    let reach_m = |size_m: f64| {
        let load = format!(
            "world.spawn {{ shape = 'box', body = 'dynamic', size_m = {size_m}, at = position(0, {size_m} / 2, -3) }}"
        );
        -walker("flat", DVec2::ZERO, 5.0, &load, "30 forward 1").step(210).unwrap().position().z
    };
    assert!(reach_m(1.0) > 8.0 && reach_m(3.0) < 1.2, "{} {}", reach_m(1.0), reach_m(3.0));
}

#[test]
fn what_starts_inside_the_ground_or_a_block_comes_out_on_top() {
    let block = "world.spawn { shape = 'box', at = position(0, 2, 0), size_m = vector.create(9, 4, 9) }";
    for (thing, rest_m) in [
        (format!("character = true }} {block}"), 4.0),
        ("shape = 'box', body = 'dynamic', at = position(0, -9) }".to_owned(), 0.5),
    ] {
        let start = format!("terrain.generate {{ preset = 'flat' }} world.spawn {{ name = 'it', {thing}");
        assert!((hooks(&start, "", "").step(120).unwrap().position().y - rest_m).abs() < 0.02, "{thing}");
    }
}

#[test]
fn it_slides_round_what_it_meets_off_centre() {
    for offset_m in [0.2, 0.5, 0.9] {
        for shape in ["shape = 'sphere'", "shape = 'box', rotation = rotation { yaw_deg = 40 }"] {
            let obstacle = format!("world.spawn {{ {shape}, size_m = 2, at = position({offset_m}, 0, -3) }}");
            let feet =
                walker("flat", DVec2::ZERO, 5.0, &obstacle, "40 forward 1").step(220).unwrap().position();
            assert!(feet.z < -10.0, "{obstacle}: {feet}");
        }
    }
}
