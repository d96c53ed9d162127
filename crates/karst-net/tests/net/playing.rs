use glam::DVec3;
use karst_core::view::Look;
use karst_game::Playback;

use crate::support::{POOR, Party, arena, cases, place, sample, script, session};

#[test]
fn own_moves_show_at_once_and_are_seldom_corrected() {
    let (mut party, mut random) = (Party::of(arena(""), 1), fastrand::Rng::with_seed(1));
    party.step(120);
    let (before, corrections) = (party.seats[0].sees("player 1").unwrap(), party.seats[0].client.corrections);
    party.seats[0].set(&[("forward", 1.0)]);
    party.step(1);
    assert!((before.z - party.seats[0].sees("player 1").unwrap().z - 0.1).abs() < 1e-6);
    assert_eq!(place(&party.session, "player 1"), Some(before));
    for _ in 0..300 {
        party.seats[0].set(&[
            ("right", random.f64() - 0.5),
            ("look_yaw", 360.0 * random.f64()),
            ("jump", f64::from(random.bool())),
        ]);
        party.step(10);
    }
    assert!(party.seats[0].client.corrections - corrections < 30, "{}", party.seats[0].client.corrections);
}

#[test]
fn another_player_moves_evenly_and_is_hit_where_seen() {
    let mut party = Party::of(arena(""), 2);
    party.travel(1, 20.0, 60.0);
    party.seats[1].set(&[("forward", 1.0)]);
    party.step(120);
    let mut uneven = 0;
    for tick in 0..1_000 {
        let [own, target] = ["player 1", "player 2"].map(|name| party.seats[0].sees(name).unwrap());
        let look = Look::along((target - own - DVec3::Y * 0.3).normalize());
        party.seats[0].set(&[
            ("look_yaw", look.yaw_deg),
            ("look_pitch", look.pitch_deg),
            ("fire", f64::from(tick % 2)),
        ]);
        party.step(1);
        let step_m = target.z - party.seats[0].sees("player 2").unwrap().z;
        // A correction runs each shot again, and must not take back a hit.
        assert!(tick > 100 || party.seats[0].state()["hits"] == party.seats[0].state()["shots"]);
        assert!(step_m >= 0.0, "{step_m} in tick {tick}");
        uneven += usize::from((step_m - 0.1).abs() > 0.01);
    }
    party.step(30);
    assert!(uneven < 10, "{uneven}");
    assert!(
        party.state()["shots"] == 500 && party.state()["hits"].as_u64().unwrap() >= 495,
        "{}",
        party.state()
    );
}

#[test]
fn a_shot_looks_no_further_back_than_the_limit() {
    let settings = karst_game::settings::NetSettings { lag_limit_ms: 100.0, ..Default::default() };
    let mut party = Party::with(arena(""), 2, settings);
    party.travel(1, 30.0, 12.0);
    party.seats[1].set(&[("forward", 1.0)]);
    party.step(90);
    let [own, target] = ["player 1", "player 2"].map(|name| party.seats[0].sees(name).unwrap());
    party.seats[0].set(&[("look_yaw", Look::along((target - own).normalize()).yaw_deg)]);
    party.press(0, "fire");
    assert_eq!(party.seats[0].state()["hits"], 1);
    party.step(60);
    assert_eq!((&party.seats[0].state()["shots"], &party.seats[0].state()["hits"]), (&1.into(), &0.into()));
}

#[test]
fn a_correction_is_drawn_gradually_and_repeats_no_sound() {
    let more = "also('control', function(state, player) if input.pressed('beep') then sound.play { file = 'assets/pop.wav', entity = state.bodies[player.id] } end end)
        also('tick', function(state) if time.tick == 300 then state.bodies[1].position += vector.create(-2, 0, 0) end end)";
    let mut party = Party::of(arena(more), 2);
    let shown = |party: &mut Party| {
        let seat = &mut party.seats[0];
        let drifted = seat.client.drift(&mut seat.session.game.world_mut());
        (seat.sees("player 1").unwrap(), seat.session.game.world_mut().undrift(drifted)).0
    };
    let start = shown(&mut party);
    for tick in 0..400 {
        let before = shown(&mut party);
        party.seats[0].set(&[("beep", f64::from(tick % 30 == 5 && tick < 300))]);
        party.step(1);
        assert!(shown(&mut party).distance(before) < 0.3);
    }
    assert!((shown(&mut party).x - start.x + 2.0).abs() < 1e-3);
    assert_eq!((party.seats[0].sounds, party.seats[1].sounds), (10, 10));
}

#[test]
fn what_control_does_to_the_rest_of_the_world_happens_once() {
    let more = "game.defaults.made = {} also('control', function(state)
        if input.pressed('make') then
            local own = world.spawn { name = 'crate', shape = 'box', at = position(-9, 1, 3 * #state.made), body = 'dynamic', data = { size = 1 } }
            own.color = '#ff0000' table.insert(state.made, own) net.send { name = 'made', value = { #state.made, own } }
        elseif input.pressed('clear') then table.remove(state.made):despawn() end end)
        function game.receive(state, view, name, value) view.heard = (view.heard or '') .. name .. value[1] end
        function game.draw(state, view) ui.label(view.heard or '') for _, own in state.made do ui.label(`{own.data.size}`) end end";
    let mut party = Party::of(arena(more), 2);
    for action in ["make", "make", "make", "clear"] {
        party.press(0, action);
        (0..9).for_each(|_| (party.step(1), party.seats[0].labels()).0);
    }
    party.step(240);
    party.assert_agreement(0.0);
    assert_eq!(party.seats[0].session.game.world().entity_count(), 4);
    party.seats.iter_mut().for_each(|own| assert_eq!(own.labels(), ["made1made2made3", "1", "1"]));
}

#[test]
fn a_car_is_predicted_for_its_driver() {
    let game = "local game = { defaults = { cars = {} } }
        function game.start() terrain.generate { preset = 'flat' } end
        function game.join(state, player)
            state.cars[player.id] = world.spawn { blueprint = 'blueprints/car', behaviour = {}, name = `car {player.id}`, at = position(200 * player.id, 1, 0) }
            camera.follow(state.cars[player.id]) end
        function game.control(state, player) state.cars[player.id]:drive { throttle = input.axis('forward'), steer = input.axis('right'), brake = input.axis('jump') } end
        return game";
    let mut party = Party::of(script("playground", game), 2);
    party.step(120);
    let (start, corrections) = (party.seats[0].sees("car 1").unwrap(), party.seats[0].client.corrections);
    party.seats[0].set(&[("forward", 1.0)]);
    party.step(8);
    assert!(
        party.seats[0].sees("car 1").unwrap().distance(start) > 0.02
            && place(&party.session, "car 1").unwrap().distance(start) < 0.01
    );
    for steer in [0.0, 1.0, -1.0, 0.3] {
        party.seats[0].set(&[("right", steer)]);
        party.step(150);
    }
    assert!(
        party.seats[0].client.corrections - corrections <= 6,
        "{}",
        party.seats[0].client.corrections - corrections
    );
    party.seats[0].set(&[("forward", 0.0), ("right", 0.0), ("jump", 1.0)]);
    party.step(500);
    party.assert_agreement(0.01);
}

#[test]
fn a_rider_stays_on_a_moving_floor_in_2d_and_3d() {
    let flat = "canvas.set {} state.floor = world.spawn { name = 'floor', shape = 'box', size_m = vector.create(8, 1, 0), platform = { path = { vector.create(90, 0, 0) }, speed = 3 } }";
    let deep = "state.floor = world.spawn { name = 'floor', shape = 'box', size_m = vector.create(8, 1, 8), body = 'kinematic', velocity = vector.create(3, 0, 0) }";
    for start in [flat, deep] {
        let game = format!("return {{ start = function(state) {start} end,
            join = function(state, player) state.rider = world.spawn {{ name = 'rider', shape = 'box', character = true, owner = player, at = state.floor.position + vector.create(0, 0.6, 0) }} camera.follow(state.rider) end,
            control = function(state) state.rider:walk(vector.zero) end }}");
        let mut party = Party::of(script("starter", &game), 1);
        party.step(120);
        let offset =
            |party: &Party| party.seats[0].sees("rider").unwrap() - party.seats[0].sees("floor").unwrap();
        let first = offset(&party);
        for _ in 0..300 {
            party.step(1);
            assert!(
                offset(&party).distance(first) < 0.03 && first.y > 0.45,
                "{start}: {} after {first}",
                offset(&party)
            );
        }
    }
}

/// The soak plays ten minutes.
#[test]
fn after_random_play_under_loss_all_agree_and_the_recording_replays() {
    let more = "game.defaults.crates = {} also('control', function(state, player) local body = state.bodies[player.id]
        if input.pressed('pause') then time.paused = true end
        if input.pressed('dig') then terrain.dig { at = body.position + camera.forward * 4, radius_m = 2, depth_m = 0.2 } end
        if input.pressed('throw') then
            table.insert(state.crates, world.spawn { shape = 'box', body = 'dynamic', drag = 0.5, at = body.position + vector.create(0, 4, 0), velocity = camera.forward * 8 })
            if #state.crates > 25 then table.remove(state.crates, math.random(25)):despawn() end
        end
        if body.position:distance(position(0, 0, 0)) > 60 then body.position = position(player.id * 3, 2, 0) end end)";
    let (mut party, mut random) = (Party::of(arena(more), 3), fastrand::Rng::with_seed(7));
    let ticks = cases(1_800).min(36_000);
    for tick in 0..ticks {
        let seat = random.usize(..party.seats.len());
        let action = ["forward", "right", "jump", "fire", "dig", "throw", "look_yaw"][random.usize(..7)];
        party.seats[seat].set(&[(
            action,
            if action == "look_yaw" { random.f64() * 360.0 } else { f64::from(random.bool()) },
        )]);
        party.step(1);
        if tick == ticks / 2 {
            party.seats.remove(0).client.line.close();
            party.join(9, POOR);
        }
    }
    party.seats.iter_mut().for_each(|own| own.input = Default::default());
    party.step(120);
    party.press(0, "pause");
    party.step(120);
    party.assert_agreement(0.003);
    let digest = |session: &karst_game::Session| session.game.world().edits().summary.digest;
    assert!(
        digest(&party.session) != 0
            && party.seats.iter().all(|own| digest(&own.session) == digest(&party.session))
    );

    let (mut playback, mut replay, mut inputs) =
        (Playback::parse(&party.recorder.text()).unwrap(), session(&party.files), Default::default());
    assert_eq!(playback.first_players(), []);
    replay.start().unwrap();
    for tick in 0..playback.end() {
        playback.play(tick, &mut inputs);
        replay.step(&inputs).unwrap();
    }
    assert_eq!(replay.game.state_hash(), party.session.game.state_hash());
}

#[test]
fn every_sample_can_be_served_joined_and_drawn() {
    for name in ["starter", "valley", "playground", "towers", "hopper", "orbit", "burrow"] {
        let (mut party, mut random) = (Party::of(sample(name), 0), fastrand::Rng::with_seed(2));
        party.step(5);
        party.join(0, POOR);
        for _ in 0..40 {
            party.seats[0].set(&[
                ("forward", 1.0),
                ("right", random.f64()),
                ("jump", f64::from(random.bool())),
            ]);
            party.step(6);
            party.seats[0].labels();
        }
        assert!(party.seats[0].session.game.world().entity_count() > 0, "{name}");
    }
}
