use karst_game::settings::Conditions;

use crate::support::{POOR, Party, arena, place, script};

#[test]
fn players_100_km_apart_get_only_what_is_near_and_an_outline_of_what_state_names() {
    let more = "also('start', function() for _, x in { 0, 100000 } do world.spawn { name = `rock {x}`, shape = 'box', at = position(x, 0, -9) } end end)
        also('control', function(state, player) if input.pressed('dig') then terrain.dig { at = state.bodies[player.id].position + vector.create(9, 0, 0), radius_m = 3, depth_m = 2 } end end)
        function game.draw(state) ui.label(`{math.round(state.bodies[2].position.x / 1000)} {math.round(terrain.height(100009, 0))}`) end";
    let mut party = Party::of(arena(more), 2);
    party.travel(1, 100_000.0, 0.0);
    party.press(1, "dig");
    party.step(240);
    let seen = |party: &Party, seat: usize| {
        ["rock 0", "rock 100000", "player 1", "player 2"].map(|name| party.seats[seat].sees(name).is_some())
    };
    assert_eq!([seen(&party, 0), seen(&party, 1)], [[true, false, true, false], [false, true, false, true]]);
    assert_eq!([party.seats[0].labels(), party.seats[1].labels()], [["100 0"], ["100 -2"]]);
    party.travel(0, 100_030.0, 0.0);
    party.step(60);
    assert_eq!(
        (seen(&party, 0), party.seats[0].labels()),
        ([false, true, true, true], vec!["100 -2".to_owned()])
    );
    party.assert_agreement(0.002);
}

#[test]
fn edits_to_blocks_and_tiles_reach_early_and_late_joiners_and_so_does_taking_them_away() {
    let blocks = [
        "blocks.generate { preset = 'hills', seed = 1 }",
        "blocks.set(position(3, 200, -4), 'stone')",
        "blocks.revert()",
        "blocks.get(position(3, 200, -4)) == 'stone'",
    ];
    let tiles = [
        "canvas.set {} tiles.add_layer { name = 'a', kinds = { stone = {} } }",
        "tiles.set { layer = 'a', x = 3, y = -40, tile = 'stone' }",
        "tiles.revert('a')",
        "tiles.get('a', 3, -40) == 'stone'",
    ];
    for [start, edit, revert, is_edited] in [blocks, tiles] {
        let game = format!("return {{ start = function() {start} end, draw = function() ui.label(tostring({is_edited})) end,
            control = function() if input.pressed('edit') then {edit} elseif input.pressed('revert') then {revert} end end }}");
        let mut party = Party::of(script("starter", &game), 1);
        assert_eq!(party.seats[0].labels(), ["false"]);
        party.press(0, "edit");
        party.step(60);
        assert_eq!(party.join(1, POOR).labels(), ["true"]);
        assert_eq!(party.seats[0].labels(), ["true"]);
        party.press(1, "revert");
        party.step(90);
        party.seats.iter_mut().for_each(|own| assert_eq!(own.labels(), ["false"]));
    }
}

#[test]
fn a_returning_player_has_their_number_and_a_twin_gets_another() {
    let mut party = Party::of(arena(""), 2);
    party.seats.remove(0).client.line.close();
    party.step(60);
    assert_eq!(place(&party.session, "player 1"), None);
    let numbers = [5, 0, 0].map(|person| party.join(person, POOR).client.player.unwrap().0);
    assert_eq!(numbers, [3, 1, 4]);
}

#[test]
fn spaces_scenes_and_a_new_game_carry_over() {
    let more = "also('control', function(state, player)
        if input.pressed('enter') then
            spaces.add { name = 'cellar' }
            spaces.within('cellar', function() world.spawn { name = 'floor', shape = 'box', size_m = vector.create(20, 1, 20), at = position(0, -0.5, 0) } end)
            state.bodies[player.id]:teleport { space = 'cellar', at = position(0, 1, 0) }
        elseif input.pressed('again') then app.new_game() end end)";
    let mut party = Party::of(arena(more), 2);
    party.press(0, "enter");
    party.step(240);
    assert_eq!(
        party
            .seats
            .iter()
            .map(|own| ["floor", "player 1", "player 2"].map(|name| own.sees(name).is_some()))
            .collect::<Vec<_>>(),
        [[true, true, false], [false, false, true]]
    );
    party.assert_agreement(0.002);
    party.press(1, "again");
    party.step(120);
    assert!(party.seats.iter().all(|own| own.sees("floor").is_none() && own.sees("player 1").is_some()));
    party.assert_agreement(0.002);
}

#[test]
fn thousands_of_movers_and_a_large_state_get_through_and_come_to_rest() {
    let more = "also('start', function(state) state.all, state.big = {}, buffer.create(300000)
            for index = 1, 1500 do state.all[index] = world.spawn { shape = 'box', solid = false, at = position(index / 9, 9, index % 40) } end end)
        also('tick', function(state) if time.tick < 200 then
            for _, own in state.all do own.position += vector.create(math.random() / 9, 0, 0) end
            for _ = 1, if time.tick == 90 then 50000 else 1 do buffer.writeu8(state.big, math.random(0, 299999), math.random(255)) end end end)";
    let mut party = Party::of(arena(more), 1);
    party.join(1, Conditions { loss: 0.3, ..POOR });
    party.step(500);
    party.assert_agreement(0.0);
    let buffers = |session: &karst_game::Session| session.game.script().unwrap().capture().unwrap().buffers;
    assert!(party.seats.iter().all(|own| buffers(&own.session) == buffers(&party.session)));
}

#[test]
fn a_parent_and_its_child_can_change_places() {
    let more = "also('start', function(state) state.a = world.spawn { name = 'a', shape = 'box', at = position(9, 9, 0) }
            state.b = world.spawn { name = 'b', shape = 'box', at = position(9, 12, 0) } state.b:attach { to = state.a } end)
        also('control', function(state) if input.pressed('swap') then
            state.b.parent = nil state.a:attach { to = state.b } state.a, state.b = state.b, state.a end end)";
    let mut party = Party::of(arena(more), 1);
    for _ in 0..2 {
        party.press(0, "swap");
        party.step(120);
        party.assert_agreement(0.002);
    }
}

#[test]
fn what_a_far_entity_shares_with_state_is_fresh_and_timers_are_known() {
    let more = "game.defaults.team = { score = 0 }
        function game.ring() end
        also('start', function(state) local far = world.spawn { shape = 'box', at = position(9000, 0, 0) }
            far.data.team = state.team
            world.spawn { shape = 'box', at = position(9, 9, 0) }.data.friend = far
            state.timer = timer.after { ticks = 300, call = 'main.ring' } end)
        also('tick', function(state) state.team.score = time.tick end)
        game.draw = function(state) ui.label(`{timer.is_running(state.timer)}`) end";
    let mut party = Party::of(arena(more), 1);
    assert_eq!(party.seats[0].labels(), ["true"]);
    for _ in 0..12 {
        party.step(30);
        let [own, true_one] =
            [party.seats[0].state(), party.state()].map(|own| own["team"]["score"].as_f64().unwrap());
        assert!(true_one - own < 30.0, "{own} is far behind {true_one}");
    }
    assert_eq!(party.seats[0].labels(), ["false"]);
}

#[test]
fn a_client_knows_the_names_of_layers() {
    let more = "also('start', function() world.spawn { shape = 'box', at = position(9, 9, 0), layer = 'loot' } end)
        game.draw = function() for _, layer in { 'loot', 'default' } do
            ui.label(`{physics.raycast { from = position(9, 9, 5), direction = vector.create(0, 0, -1), layers = layer } ~= nil}`) end end";
    assert_eq!(Party::of(arena(more), 1).seats[0].labels(), ["true", "false"]);
}

#[test]
fn one_who_comes_straight_back_after_a_crash_is_the_same_player() {
    let settings = karst_game::settings::NetSettings { max_players: 1, ..Default::default() };
    let mut party = Party::with(arena(""), 1, settings);
    let crashed = party.seats.remove(0);
    assert_eq!(party.join(0, POOR).client.player, crashed.client.player);
}

#[test]
fn a_key_that_is_held_through_a_new_game_is_pressed_once() {
    let more = "also('control', function() if input.pressed('again') then app.new_game() end end)";
    let mut party = Party::of(arena(more), 1);
    party.seats[0].set(&[("again", 1.0)]);
    party.step(90);
    assert_eq!(party.session.games_begun, 2);
}
