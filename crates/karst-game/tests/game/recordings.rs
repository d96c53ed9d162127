use fastrand::Rng;
use karst_game::{Header, Inputs, Playback, Recorder};
use karst_sim::PlayerId;

use crate::support::cases;

fn header(seed: u64) -> Header {
    Header { seed, engine: "1.2.3".to_owned(), game: "my game: #2".to_owned() }
}

#[test]
fn a_recording_plays_back_every_input_exactly() {
    for seed in 0..cases(100) {
        let mut random = Rng::with_seed(seed);
        let players: Vec<PlayerId> = (1..4).filter(|_| random.bool()).map(PlayerId).collect();
        let idle: Inputs = players.iter().map(|id| (*id, Default::default())).collect();
        let (mut recorder, mut inputs) = (Recorder::new(header(seed), &players, 0), idle.clone());
        let history: Vec<Inputs> =
            (0..40)
                .map(|tick| {
                    let id = PlayerId(random.u32(1..5));
                    let value = [0.0, 1.0, -random.f64(), random.f64() * 1e-30][random.usize(..4)];
                    match random.u8(..8) {
                        0 if tick > 0 => drop(inputs.remove(&id)),
                        1 if tick > 0 => drop(inputs.entry(id).or_default()),
                        _ => drop(inputs.entry(id).and_modify(|input| {
                            input.set(["jump", "aim.2", "größe"][random.usize(..3)], value)
                        })),
                    }
                    recorder.record(tick, &inputs);
                    inputs.clone()
                })
                .collect();

        let mut playback = Playback::parse(&recorder.text()).unwrap();
        assert_eq!(
            (playback.first_players(), playback.seed(), playback.ticks()),
            (players, Some(seed), Some(40))
        );
        assert_eq!(
            (playback.mismatches(&header(seed), 0).len(), playback.mismatches(&header(seed + 1), 0).len()),
            (0, 1)
        );
        let mut inputs = idle;
        for (tick, expected) in (0..).zip(&history) {
            playback.play(tick, &mut inputs);
            assert_eq!(&inputs, expected, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn written_files_may_have_comments_several_values_and_any_order() {
    let mut playback =
        Playback::parse("# seed: the garden\n\n5 forward 0 # stop\n\t0  forward 1 aim 0.5 -2\n0 2:jump 1")
            .unwrap();
    assert_eq!((playback.first_players(), playback.seed()), (vec![PlayerId(1), PlayerId(2)], None));
    let mut inputs: Inputs =
        playback.first_players().into_iter().map(|id| (id, Default::default())).collect();
    playback.play(4, &mut inputs);
    assert_eq!(
        ["forward", "aim", "aim.2", "jump"].map(|action| inputs[&PlayerId(1)].value(action)),
        [1.0, 0.5, -2.0, 0.0]
    );
    assert_eq!(inputs[&PlayerId(2)].value("jump"), 1.0);
}

#[test]
fn a_bad_line_is_named() {
    for line in [
        "jump 1",
        "-1 jump 1",
        "1.5 jump 1",
        "3",
        "3 jump",
        "3 jump high",
        "3 jump nan",
        "3 jump 1 inf",
        "3 0:jump 1",
        "3 x:jump 1",
        "3 7 1",
    ] {
        let error = Playback::parse(&format!("0 forward 1\n{line}")).unwrap_err();
        assert!(error.line == Some(2) && error.remedy.is_some(), "{line}: {error}");
    }
    assert!(Playback::parse("# karst recording, format 2\n").unwrap_err().to_string().contains("newer"));
}

#[test]
fn a_recording_ends_before_it_has_too_many_actions_to_be_read() {
    let mut recorder = Recorder::new(header(0), &[], 0);
    for tick in 0..100_010 {
        let mut input = karst_sim::Input::default();
        input.set(&format!("a{tick}"), 1.0);
        recorder.record(tick, &Inputs::from([(PlayerId(2), input)]));
    }
    let playback = Playback::parse(&recorder.text()).unwrap();
    // `joined` is one of them.
    assert_eq!((playback.actions().count(), playback.ticks()), (100_000, Some(99_999)));
}
