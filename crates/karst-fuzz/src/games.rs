//! The two halves of a save, put into a running game which then goes on.

use std::cell::RefCell;

use karst_assets::Files;
use karst_game::{Inputs, Session, SessionOptions};
use karst_script::{Hook, ScriptData};
use karst_sim::{Internals, PlayerId, WorldSnapshot};
use serde::Serialize;

use crate::Reader;
use crate::seeds::{STORED, file};

pub const READERS: &[Reader] = &[
    Reader { name: "saved-world", seeds: || seeds(|own| own.game.world().snapshot()), read: world },
    Reader { name: "saved-state", seeds: || seeds(captured), read: state },
];

pub const PARTS: usize = 3;

thread_local! {
    /// They keep their models, which would take most of each run to read.
    static GAMES: RefCell<[Session; PARTS]> = RefCell::new(std::array::from_fn(started));
    static FILES: [Files; PARTS] = std::array::from_fn(files);
}

fn files(part: usize) -> Files {
    let script = format!("local PART = {} {}", part + 1, include_str!("../seeds/main.luau"));
    let models =
        ["hero.glb", "crate.glb", "thud.wav"].map(|own| (own, format!("games/playground/assets/{own}")));
    let tiles = ["cave.tmx", "rock.png"].map(|own| (own, format!("{STORED}/game/assets/{own}")));
    let all = models.into_iter().chain(tiles).map(|(name, path)| (name, file(&path)));
    let kept = |(name, bytes): (&str, Vec<u8>)| (name.to_owned(), &*bytes.leak());
    Files::embedded("game", all.chain([("main.luau", script.into())]).map(kept).collect())
}

pub fn session(part: usize) -> Session {
    Session::new(FILES.with(|own| own[part].clone()), SessionOptions::default()).expect("it has no save")
}

pub fn started(part: usize) -> Session {
    let (mut session, inputs) = (session(part), Inputs::from([(PlayerId::FIRST, Default::default())]));
    let ran = session.start().and_then(|()| (0..5).try_for_each(|_| session.step(&inputs)));
    ran.map(|()| session).unwrap_or_else(|error| panic!("{error}"))
}

fn captured(session: &Session) -> ScriptData {
    session.game.script().and_then(|own| own.capture()).expect("it can be saved")
}

/// The number of a game, and then its half. A file has MessagePack, most of whose bytes are fields' names.
fn seeds<T: Serialize>(half: impl Fn(&Session) -> T) -> Vec<Vec<u8>> {
    let seed = |part| postcard::to_allocvec(&(part as u8, half(&started(part)))).expect("it is plain data");
    (0..PARTS).map(seed).collect()
}

fn world(bytes: &[u8]) -> bool {
    let Ok((part, snapshot)) = postcard::from_bytes::<(u8, WorldSnapshot)>(bytes) else { return false };
    GAMES.with_borrow_mut(|games| {
        let mut world = games[usize::from(part) % PARTS].game.world_mut();
        let Ok(old) = world.restore(&snapshot, Internals::None) else { return false };
        let ran = (0..2).all(|_| world.simulate().map(|()| world.end_tick()).is_ok());
        _ = world.snapshot();
        world.put_back(old);
        ran
    })
}

fn state(bytes: &[u8]) -> bool {
    let Ok((part, data)) = postcard::from_bytes::<(u8, ScriptData)>(bytes) else { return false };
    GAMES.with_borrow(|games| {
        let game = &games[usize::from(part) % PARTS].game;
        let script = game.script().expect("it has started");
        let ran = script.restore(Some(&data)).and_then(|()| script.run(Hook::Tick));
        ran.and_then(|()| script.run(Hook::Events)).and_then(|()| game.state_json()).is_ok()
    })
}

/// A fuzzer is slow to make one float of many extreme. MessagePack marks each, so here they are tried in turn.
#[test]
fn no_number_in_a_saved_world_causes_a_panic() {
    let mut tried = 0;
    for part in 0..PARTS {
        let whole = karst_world::store::encode(&started(part).game.world().snapshot());
        for (at, mark) in whole.iter().enumerate() {
            for value in [f64::NAN, f64::INFINITY, -1e30, 0.0] {
                let new = match mark {
                    0xca => (value as f32).to_be_bytes().to_vec(),
                    0xcb => value.to_be_bytes().to_vec(),
                    _ => continue,
                };
                let rest = whole.get(at + 1 + new.len()..).unwrap_or_default();
                let changed = [&whole[..=at], &new, rest].concat();
                let snapshot =
                    rmp_serde::from_slice::<WorldSnapshot>(&changed).ok().filter(|_| changed != whole);
                let Some(snapshot) = snapshot else { continue };
                world(&postcard::to_allocvec(&(part as u8, snapshot)).unwrap());
                tried += 1;
            }
        }
    }
    assert!(tried > 1_000, "only {tried} worlds were made");
}
