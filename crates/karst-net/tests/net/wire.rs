use karst_game::settings::Conditions;
use karst_net::Terms;
use karst_net::transport::aside::Aside;
use karst_net::transport::relay::Relay;
use karst_net::wire::fragments::{Joiner, MAX_BYTES, split};
use karst_net::wire::inputs::{Turn, Turns, rounded};
use karst_net::wire::messages::{self, Hello, ToClient, ToServer};
use karst_net::wire::motion::Sample;
use karst_net::wire::picture::{Key, Kind, Picture};
use karst_net::wire::snapshot::Snapshot;

use crate::support::{Party, cases, sample};

fn bytes(random: &mut fastrand::Rng, count: usize) -> Vec<u8> {
    (0..count).map(|_| if random.bool() { random.u8(..3) } else { random.u8(..) }).collect()
}

pub fn mutated(random: &mut fastrand::Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.u8(..)),
            2 => drop(bytes.splice(at..at, [0xff; 9])),
            _ => bytes.get_mut(at).into_iter().for_each(|own| *own ^= 1 << random.u8(..8)),
        }
    }
    bytes
}

fn picture_after(random: &mut fastrand::Rng, old: &Picture) -> Picture {
    let mut items: std::collections::BTreeMap<Key, Vec<u8>> =
        old.0.iter().map(|(key, own)| (*key, own.to_vec())).collect();
    for _ in 0..random.usize(..30) {
        let kind = [Kind::Motion, Kind::Look, Kind::Piece, Kind::Loops][random.usize(..4)];
        let key = Key::new(kind, random.u64(..12) << if random.u8(..9) == 0 { 45 } else { 0 });
        let count = if kind == Kind::Motion { 120 } else { random.usize(..60) };
        match (random.u8(..4), items.remove(&key)) {
            (0, _) => {}
            (1 | 2, Some(old)) if kind != Kind::Motion => drop(items.insert(key, mutated(random, old))),
            _ => drop(items.insert(key, bytes(random, count))),
        }
    }
    Picture(items.into_iter().map(|(key, own)| (key, own.into())).collect())
}

fn turns(random: &mut fastrand::Rng) -> Vec<Turn> {
    let mut turn = Turn::default();
    let next = |_| {
        turn.view = random.u64(..1 << 40);
        turn.input.set(
            ["forward", "look_yaw", "é"][random.usize(..3)],
            rounded(f64::from(random.bool()) * (random.f64() - 0.5) * 720.0),
        );
        turn.clone()
    };
    (0..12).map(next).collect()
}

#[test]
fn a_picture_comes_whole_from_any_other_and_its_difference() {
    let (mut random, mut all) = (fastrand::Rng::with_seed(1), vec![Picture::default()]);
    for _ in 0..cases(500) {
        let (new, base) = (picture_after(&mut random, &all[all.len() - 1]), &all[random.usize(..all.len())]);
        assert_eq!(base.with_difference(&new.difference_from(base)).as_ref(), Some(&new));
        assert!(new.difference_from(&new).is_empty());
        all.push(new);
    }
}

#[test]
fn inputs_and_fragments_arrive_as_they_were_sent() {
    let mut random = fastrand::Rng::with_seed(2);
    for beat in 1..cases(200) {
        let turns = turns(&mut random);
        assert_eq!(
            Turns::read(&Turns::write(beat, 7, turns.iter())),
            Some(Turns { seen: beat, first: 7, turns })
        );
        let (count, mut joiner) = (random.usize(1..=MAX_BYTES), Joiner::default());
        let whole = bytes(&mut random, count);
        let mut parts: Vec<_> = split(beat, &whole).collect();
        random.shuffle(&mut parts);
        assert!(parts.iter().all(|own| own.len() < 1_120));
        assert_eq!(parts.iter().filter_map(|own| joiner.add(own)).collect::<Vec<_>>(), [whole]);
    }
}

#[test]
fn no_bytes_trouble_any_reader_or_make_a_relay_answer_at_greater_length() {
    let mut party = Party::of(sample("playground"), 0);
    let mut line = party.line(0, Conditions::default());
    while line.fresh.is_none() {
        party.step(1);
        line.poll().unwrap();
    }
    let real = Picture(line.fresh.take().unwrap().pictures[1].0.iter().step_by(40).cloned().collect());
    let mut random = fastrand::Rng::with_seed(3);
    let (base, mut relay, mut joiner) = (
        picture_after(&mut random, &real),
        Relay::bind(([127, 0, 0, 1], 0).into()).unwrap(),
        Joiner::default(),
    );
    let difference = real.difference_from(&base);
    let snapshot = |length: usize| {
        Snapshot {
            beat: 9,
            base: 3,
            turn: 1,
            differences: [difference[..length.min(difference.len())].into(), (&[]).into()],
            bursts: Vec::new(),
        }
        .write()
    };
    let seeds = [
        Turns::write(3, 1, turns(&mut random).iter()),
        difference.clone(),
        snapshot(200),
        snapshot(5_000),
        messages::write(&(party.terms.clone(), Hello { password: Some("a".into()), token: [1; 32] })),
        messages::write(&ToServer::Text { turn: 1, action: "say".into(), text: "hello".into() }),
        messages::write(&ToClient::Chunks(vec![(
            karst_world::store::TileKey::chunk(1, 2, 3),
            Some(vec![1; 40]),
        )])),
        Aside::Register { code: "ABC-DEF".into(), cookie: 1 }.write(&[]),
        Aside::Carry { guest: 1 }.write(&[64; 30]),
    ];
    let mut read = 0;
    for _ in 0..cases(30_000) {
        let seed = seeds[random.usize(..seeds.len())].clone();
        let own = if random.u8(..10) == 0 {
            bytes(&mut random, seed.len() % 50)
        } else {
            mutated(&mut random, seed)
        };
        read += [
            Turns::read(&own).is_some(),
            base.with_difference(&own).is_some(),
            Snapshot::read(&own).is_some(),
        ]
        .map(usize::from)
        .iter()
        .sum::<usize>();
        _ = (
            messages::read::<(Terms, Hello)>(&own),
            messages::read::<ToServer>(&own),
            messages::read::<ToClient>(&own),
        );
        _ = (joiner.add(&own), Sample::read(&own));
        let from = ([127, 0, 0, 1], random.u16(1..9)).into();
        assert!(relay.route(from, &own).is_none_or(|(to, answer)| to == from && answer.len() <= own.len()));
    }
    assert!(read > 1_000, "the mutations never got far");
}
