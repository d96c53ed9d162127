//! A network inside the program, whose time is the server's ticks and whose losses follow from a seed.

use std::cell::RefCell;
use std::rc::Rc;

use karst_core::{Result, TICK_SECONDS};
use karst_game::settings::Conditions;

use super::weather::Weather;
use super::{Event, Farewell, Peer, Traffic, Transport};

#[derive(Default)]
struct Wires {
    now_ms: f64,
    links: Vec<Link>,
}

struct Link {
    /// To the client, and to the server.
    ways: [Weather<Event>; 2],
    traffic: [Traffic; 2],
    token: [u8; 32],
}

/// The server's end, or one client's.
#[derive(Clone, Default)]
pub struct Memory {
    wires: Rc<RefCell<Wires>>,
    client: Option<Peer>,
}

impl Memory {
    /// Clients with the same `person` are taken for one who has come back.
    pub fn connect(&self, conditions: Conditions, person: u64) -> Self {
        let mut wires = self.wires.borrow_mut();
        let (peer, now_ms, mut token) = (wires.links.len() as Peer, wires.now_ms, [0; 32]);
        token[..8].copy_from_slice(&person.to_le_bytes());
        let mut ways = [0, 1].map(|way| Weather::new(conditions, 2 * peer + way));
        ways.iter_mut().for_each(|way| way.send_reliably(Event::Connected(peer), now_ms));
        let traffic =
            [Traffic { round_trip_ms: conditions.delay_ms + conditions.jitter_ms, ..Traffic::default() }; 2];
        wires.links.push(Link { ways, traffic, token });
        Self { wires: Rc::clone(&self.wires), client: Some(peer) }
    }

    fn send(&self, peer: Peer, event: Event, bytes: usize) {
        let (Wires { now_ms, links }, way) =
            (&mut *self.wires.borrow_mut(), usize::from(self.client.is_some()));
        let link = &mut links[peer as usize];
        link.traffic[way].sent_bytes += bytes as u64;
        link.traffic[1 - way].received_bytes += bytes as u64;
        if let Event::Datagram(..) = event {
            link.ways[way].send(event, *now_ms)
        } else {
            link.ways[way].send_reliably(event, *now_ms)
        }
    }
}

impl Transport for Memory {
    fn poll(&mut self) -> Vec<Event> {
        let (Wires { now_ms, links }, mut events) = (&mut *self.wires.borrow_mut(), Vec::new());
        *now_ms += if self.client.is_none() { 1e3 * TICK_SECONDS } else { 0.0 };
        for (link, _) in
            links.iter_mut().zip(0..).filter(|(_, peer)| self.client.is_none_or(|own| own == *peer))
        {
            events.extend(std::iter::from_fn(|| {
                link.ways[usize::from(self.client.is_none())].take_due(*now_ms)
            }));
        }
        events
    }

    fn send_datagram(&mut self, peer: Peer, bytes: Vec<u8>) {
        let length = bytes.len();
        self.send(peer, Event::Datagram(peer, bytes), length);
    }

    fn send_message(&mut self, peer: Peer, bytes: &[u8]) {
        self.send(peer, Event::Message(peer, bytes.to_vec()), bytes.len());
    }

    fn flush(&mut self) {}

    fn close(&mut self, peer: Peer, farewell: &Farewell) {
        self.send(peer, Event::Closed(peer, farewell.clone()), 0);
    }

    fn traffic(&self, peer: Peer) -> Traffic {
        self.wires.borrow().links[peer as usize].traffic[usize::from(self.client.is_some())]
    }

    fn token(&self, peer: Peer) -> Result<[u8; 32]> {
        Ok(self.wires.borrow().links[peer as usize].token)
    }
}
