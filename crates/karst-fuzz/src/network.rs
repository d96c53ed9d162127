//! What arrives from another machine. Nothing here is sent anywhere.

use std::cell::RefCell;

use karst_core::Result;
use karst_game::Inputs;
use karst_game::settings::{Conditions, NetSettings};
use karst_net::Terms;
use karst_net::client::{Client, Line};
use karst_net::server::Server;
use karst_net::transport::aside::Aside;
use karst_net::transport::memory::Memory;
use karst_net::transport::relay::Relay;
use karst_net::transport::{Event, Farewell, Peer, Traffic, Transport};
use karst_net::wire::fragments::Joiner;
use karst_net::wire::inputs::{Turn, Turns};
use karst_net::wire::messages::{self, Hello, ToClient, ToServer};
use karst_net::wire::motion::Sample;
use karst_net::wire::picture::Picture;
use karst_net::wire::snapshot::Snapshot;
use karst_sim::{Input, PlayerId};

use crate::Reader;
use crate::games::{PARTS, session, started};

pub const READERS: &[Reader] = &[
    Reader { name: "packet", seeds: packet_seeds, read: packet },
    Reader { name: "guest", seeds: || (0..PARTS).map(guest_seed).collect(), read: guest },
];

thread_local! {
    static RELAY: RefCell<Relay> = RefCell::new(Relay::bind(([127, 0, 0, 1], 0).into()).expect("a port is free"));
}

fn terms() -> Terms {
    Terms { protocol: 1, engine: "any".to_owned(), name: "game".to_owned(), digest: 0 }
}

fn first_snapshot(picture: &[u8]) -> Vec<u8> {
    Snapshot { beat: 9, differences: [picture.into(), (&[]).into()], ..Snapshot::default() }.write()
}

fn packet_seeds() -> Vec<Vec<u8>> {
    let mut turn = Turn::default();
    turn.input.set("forward", 0.5);
    vec![
        Turns::write(3, 1, [&turn; 3].into_iter()),
        guest_seed(0).split_off(1),
        first_snapshot(&[]),
        messages::write(&(terms(), Hello { password: Some("a".into()), token: [1; 32] })),
        messages::write(&ToServer::Text { turn: 1, action: "say".into(), text: "hello".into() }),
        Aside::Register { code: "ABC-DEF".into(), cookie: 1 }.write(&[]),
        Aside::Carry { guest: 1 }.write(&[64; 30]),
    ]
}

fn packet(bytes: &[u8]) -> bool {
    let from = ([127, 0, 0, 1], 1 + bytes.len() as u16 % 4).into();
    RELAY.with_borrow_mut(|relay| {
        let answer = relay.route(from, bytes).filter(|own| own.0 == from);
        assert!(answer.is_none_or(|own| own.1.len() <= bytes.len()), "the relay amplifies");
    });
    Sample::read(bytes);
    [
        Turns::read(bytes).is_some(),
        Picture::default().with_difference(bytes).is_some(),
        Snapshot::read(bytes).is_some(),
        messages::read::<(Terms, Hello)>(bytes).is_some(),
        messages::read::<ToServer>(bytes).is_some(),
        messages::read::<ToClient>(bytes).is_some(),
        Aside::read(bytes).is_some(),
        Joiner::default().add(bytes).is_some(),
    ]
    .contains(&true)
}

/// The number of a game, and then all that a real server first says of it.
fn guest_seed(part: usize) -> Vec<u8> {
    let seed = || -> Result<Vec<u8>> {
        let (mut session, wires) = (started(part), Memory::default());
        let mut server = Server::new(Box::new(wires.clone()), terms(), "game", NetSettings::default(), 1);
        let mut line = Line::new(Box::new(wires.connect(Conditions::default(), 1)), terms(), None);
        loop {
            let mut inputs = Inputs::new();
            server.before_tick(&mut session, &mut inputs)?;
            session.step(&inputs)?;
            server.after_tick(&mut session)?;
            line.poll()?;
            if let Some([shared, own]) = line.fresh.take().map(|own| own.pictures) {
                return Ok(
                    [vec![part as u8], own.over(&shared).difference_from(&Picture::default())].concat()
                );
            }
        }
    };
    seed().unwrap_or_else(|error| panic!("{error}"))
}

/// A server that says these, and hears nothing.
struct Recital(Vec<Event>);

impl Transport for Recital {
    fn poll(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.0)
    }

    fn send_datagram(&mut self, _: Peer, _: Vec<u8>) {}
    fn send_message(&mut self, _: Peer, _: &[u8]) {}
    fn flush(&mut self) {}
    fn close(&mut self, _: Peer, _: &Farewell) {}

    fn traffic(&self, _: Peer) -> Traffic {
        Traffic::default()
    }

    fn token(&self, _: Peer) -> Result<[u8; 32]> {
        Ok([0; 32])
    }
}

fn guest(bytes: &[u8]) -> bool {
    let Some((part, picture)) = bytes.split_first() else { return false };
    if Picture::default().with_difference(picture).is_none() {
        return false;
    }
    let said = [ToClient::Welcome(PlayerId::FIRST), ToClient::Snapshot(first_snapshot(picture))];
    let events =
        [Event::Connected(1)].into_iter().chain(said.map(|own| Event::Message(1, messages::write(&own))));
    let mut client = Client::new(Line::new(Box::new(Recital(events.collect())), terms(), None));
    let mut session = session(usize::from(*part) % PARTS);
    client.try_to_enter(&mut session).is_ok_and(|own| own)
        && (0..2).all(|_| client.tick(&mut session, &Input::default()).is_ok())
}
