use karst_game::settings::{Conditions, NetSettings};
use karst_net::Terms;
use karst_net::client::{Client, Line};
use karst_net::transport::Transport;
use karst_net::wire::messages::{self, Hello};
use karst_sim::Input;
use serde_json::json;

use crate::support::{POOR, Party, arena, cases, place, session};
use crate::wire::mutated;

/// A client with no game, so nothing checks what it sends.
fn bare_line(party: &mut Party) -> Line {
    let mut line = party.line(50, Conditions::default());
    while line.beat() == 0 {
        party.step(1);
        line.poll().unwrap();
    }
    line
}

#[test]
fn sending_more_or_larger_inputs_moves_nobody_faster() {
    let mut party = Party::of(
        arena(
            "also('control', function(state, player) state.most = math.max(state.most or 0, input.axis('forward')) end)",
        ),
        0,
    );
    let (mut line, mut input) = (bare_line(&mut party), Input::default());
    [("forward", 1e3), ("joined", 0.5), ("lag_ticks", 1e6), ("a b", 1.0)]
        .into_iter()
        .for_each(|(action, value)| input.set(action, value));
    let start = place(&party.session, "player 1").unwrap();
    for _ in 0..120 {
        (0..5).for_each(|_| line.play(input.clone(), 0.0));
        party.step(1);
        line.poll().unwrap();
    }
    assert!((11.5..12.001).contains(&place(&party.session, "player 1").unwrap().distance(start)));
    assert_eq!(party.state()["most"], 1);
    let own = party.session.game.world().players.values().next().unwrap().input.clone();
    assert_eq!(
        (own.actions().collect::<Vec<_>>(), own.value("lag_ticks")),
        (vec!["forward", "lag_ticks"], 30.0)
    );
}

#[test]
fn messages_are_held_to_their_declared_range_size_and_rate() {
    let more = "game.defaults.heard = {} game.messages.say = { max_chars = 5, per_second = 2 } game.messages.bid = { min = 1, max = 9, per_second = 1 }
        also('control', function(state) for _, name in { 'say', 'bid', 'stray' } do
            local own = input.sent(name) if own then state.heard[`{own}`] = (state.heard[`{own}`] or 0) + 1 end end end)";
    let mut party = Party::of(arena(more), 0);
    let mut line = bare_line(&mut party);
    for tick in 0..200 {
        let mut input = Input::default();
        if tick < 170 {
            input.texts.extend(
                [("say", "hel\nlo there"), ("stray", "x")].map(|(a, b)| (a.to_owned(), b.to_owned())),
            );
            karst_game::send(&mut input, "bid", &karst_game::Sent::Number(500.0));
        }
        line.play(input, 0.0);
        party.step(1);
        line.poll().unwrap();
    }
    assert_eq!(party.state()["heard"], json!({ "hello": 7, "9": 3 }));
}

#[test]
fn private_fields_never_leave_the_server() {
    let more = "game.private = { deck = 'server', hands = 'player' }
        also('start', function(state) state.deck, state.hands = { 'the top card' }, {} state.inner = { deck = 'the top card', open = state } end)
        also('join', function(state, player) state.hands[player.id] = { `the hand of {player.id}` } state.bodies[player.id].data.deck = 'the top card' end)";
    let mut party = Party::of(arena(more), 1);
    let mut line = bare_line(&mut party);
    party.step(60);
    let all: Vec<u8> = line
        .fresh
        .take()
        .unwrap()
        .pictures
        .iter()
        .flat_map(|own| &own.0)
        .flat_map(|own| own.1.to_vec())
        .collect();
    let holds = |text: &str| all.windows(text.len()).any(|own| own == text.as_bytes());
    assert_eq!(["the top card", "the hand of 1", "the hand of 2"].map(holds), [false, false, true]);
    assert_eq!(
        (&party.seats[0].state()["hands"], &party.seats[0].state()["deck"]),
        (&json!([["the hand of 1"]]), &json!(null))
    );
}

#[test]
fn a_remote_player_quits_only_their_own_program() {
    let mut party =
        Party::of(arena("also('control', function() if input.pressed('quit') then app.quit() end end)"), 2);
    party.press(0, "quit");
    party.step(60);
    let has_quit = |own: &karst_game::Session| own.game.host().quit_requested;
    assert_eq!(
        [&party.session, &party.seats[0].session, &party.seats[1].session].map(has_quit),
        [false, true, false]
    );
}

#[test]
fn each_refusal_gives_its_reason() {
    let settings =
        NetSettings { password: Some("open".to_owned()), max_players: 1, ..NetSettings::default() };
    let mut party = Party::with(arena(""), 0, settings);
    let (own, right) = (party.terms.clone(), Some("open"));
    let mut attempts = vec![
        (Terms { engine: "9.9".to_owned(), ..own.clone() }, right, "another version of Karst"),
        (Terms { digest: 1, ..own.clone() }, right, "a different version of the game"),
        (Terms { digest: 1, name: "other".to_owned(), ..own.clone() }, right, "a different game"),
        (own.clone(), None, "needs a password"),
        (Terms { name: "renamed".to_owned(), ..own.clone() }, right, "joined"),
        (own.clone(), right, "full"),
    ];
    attempts.extend([(); 5].map(|()| (own.clone(), Some("Open"), "is wrong")));
    attempts.push((own, right, "too many wrong passwords"));
    for ((terms, password, reason), person) in attempts.into_iter().zip(0..) {
        let line = Line::new(
            Box::new(party.wires.connect(Conditions::default(), person)),
            terms,
            password.map(str::to_owned),
        );
        let (mut client, mut session) = (Client::new(line), session(&party.files));
        let outcome = loop {
            party.step(1);
            match client.try_to_enter(&mut session) {
                Ok(false) => {}
                other => break other.map_or_else(|error| error.to_string(), |_| "joined".to_owned()),
            }
        };
        assert!(outcome.contains(reason), "{outcome}");
    }
}

#[test]
fn a_silent_client_stops_and_nonsense_harms_nobody_else() {
    let (mut party, mut random) = (Party::of(arena(""), 2), fastrand::Rng::with_seed(4));
    party.seats[1].set(&[("forward", 1.0)]);
    party.step(120);
    let (_silent, corrections) = (party.seats.pop(), party.seats[0].client.corrections);
    let mut turn = karst_net::wire::inputs::Turn::default();
    turn.input.set("look_yaw", 3.0);
    for round in 0..cases(150) {
        let (mut wire, greeting) = (
            party.wires.connect(Conditions::default(), 99),
            messages::write(&(party.terms.clone(), Hello { password: None, token: [9; 32] })),
        );
        let karst_net::transport::Event::Connected(peer) = wire.poll().remove(0) else { panic!() };
        wire.send_message(peer, &if round % 4 == 0 { mutated(&mut random, greeting) } else { greeting });
        for _ in 0..4 {
            wire.send_datagram(
                peer,
                mutated(&mut random, karst_net::wire::inputs::Turns::write(3, 1, [&turn; 5].into_iter())),
            );
            party.step(1);
        }
        wire.send_message(peer, &mutated(&mut random, vec![0, 1, 1, 97, 1, 98]));
        wire.close(peer, &karst_net::transport::Farewell::orderly(""));
    }
    let stopped = place(&party.session, "player 2");
    party.step(60);
    assert_eq!((place(&party.session, "player 2"), party.session.game.world().players.len()), (stopped, 2));
    assert!(party.seats[0].client.corrections <= corrections + 1);
    party.assert_agreement(0.002);
    party.join(7, POOR);
}

#[test]
fn no_spelling_gets_a_value_past_its_declaration() {
    let more = "game.defaults.heard = {} game.messages.say = { max_chars = 5 } game.messages.bid = { min = 1, max = 9, per_second = 1 }
        also('control', function(state) for _, name in { 'say', 'bid' } do
            local own = input.sent(name) if own then state.heard[`{own}`] = true end end end)";
    let mut party = Party::of(arena(more), 0);
    let (mut line, long) = (bare_line(&mut party), format!("{}.sent", "a".repeat(100)));
    for _ in 0..60 {
        let mut input = Input::default();
        ["bid.sent", "bid.sent.sent", "say", "say.sent", &long].iter().for_each(|own| input.set(own, 1.0));
        line.play(input, 0.0);
        party.step(1);
        line.poll().unwrap();
    }
    assert_eq!(party.state()["heard"], json!({ "1": true }));
    karst_game::Playback::parse(&party.recorder.text()).unwrap();
}
