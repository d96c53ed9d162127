//! Moves packets between the socket and the connections.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Instant;

use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, Endpoint, Incoming, Transmit};

use super::link::Link;
use crate::transport::socket::Socket;
use crate::transport::{Event, Peer};
use crate::wire::messages::{MAX_TO_CLIENT_BYTES, MAX_TO_SERVER_BYTES};

const MAX_LINKS: usize = 2_048;
/// Each costs a signature, so only so many are begun in one go.
const MAX_HANDSHAKES: usize = 16;
/// While the game is held up, datagrams past this many events are dropped.
const MOST_EVENTS: usize = 20_000;

pub struct Pump {
    pub socket: Socket,
    pub endpoint: Endpoint,
    links: BTreeMap<ConnectionHandle, Link>,
    handles: BTreeMap<Peer, ConnectionHandle>,
    last_peer: Peer,
    pub events: Vec<Event>,
    /// When the game last did.
    pub polled: Instant,
    buffer: Vec<u8>,
}

impl Pump {
    pub fn new(socket: Socket, endpoint: Endpoint) -> Self {
        let (links, handles, events, buffer) = Default::default();
        Self { socket, endpoint, links, handles, last_peer: 0, events, polled: Instant::now(), buffer }
    }

    pub fn add(&mut self, (handle, connection): (ConnectionHandle, Connection)) -> Peer {
        let most = if connection.side().is_server() { MAX_TO_SERVER_BYTES } else { MAX_TO_CLIENT_BYTES };
        self.last_peer += 1;
        self.links.insert(handle, Link::new(self.last_peer, connection, most));
        self.handles.insert(self.last_peer, handle);
        self.last_peer
    }

    pub fn link(&mut self, peer: Peer) -> Option<&mut Link> {
        self.links.get_mut(self.handles.get(&peer)?)
    }

    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    pub fn receive(&mut self) {
        let (now, mut handshakes) = (Instant::now(), 0);
        for (from, bytes) in self.socket.receive() {
            self.buffer.clear();
            let answer = match self.endpoint.handle(now, from, None, None, bytes[..].into(), &mut self.buffer)
            {
                Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                    self.links
                        .get_mut(&handle)
                        .into_iter()
                        .zip([event])
                        .for_each(|(own, event)| own.connection.handle_event(event));
                    None
                }
                Some(DatagramEvent::NewConnection(incoming)) => {
                    self.greet(now, from, incoming, &mut handshakes)
                }
                Some(DatagramEvent::Response(answer)) => Some(answer),
                None => None,
            };
            // Its address may be forged, so a stranger never gets more than it sent.
            answer
                .filter(|own| own.size <= bytes.len())
                .into_iter()
                .for_each(|own| self.socket.send(own.destination, &self.buffer[..own.size]));
        }
        for (handle, link) in &mut self.links {
            if link.connection.poll_timeout().is_some_and(|own| own <= now) {
                link.connection.handle_timeout(now);
            }
            link.read(now, &mut self.events);
            while let Some(event) = link.connection.poll_endpoint_events() {
                self.endpoint
                    .handle_event(*handle, event)
                    .into_iter()
                    .for_each(|own| link.connection.handle_event(own));
            }
        }
        self.links
            .extract_if(.., |_, own| own.connection.is_drained())
            .for_each(|(_, own)| _ = self.handles.remove(&own.peer));
        if self.events.len() > MOST_EVENTS {
            self.events.retain(|own| !matches!(own, Event::Datagram(..)));
        }
        self.transmit(|own| own.is_handshaking() || own.is_closed());
    }

    /// Nothing is kept for one who has not shown, by a retry, that the address is theirs.
    fn greet(
        &mut self,
        now: Instant,
        from: SocketAddr,
        incoming: Incoming,
        handshakes: &mut usize,
    ) -> Option<Transmit> {
        if !incoming.remote_address_validated() {
            return self
                .endpoint
                .retry(incoming, &mut self.buffer)
                .map_err(|own| self.endpoint.ignore(own.into_incoming()))
                .ok();
        }
        let begun = self
            .links
            .values()
            .filter(|own| !own.has_spoken && own.connection.remote_address().ip() == from.ip());
        if self.links.len() >= MAX_LINKS
            || *handshakes >= MAX_HANDSHAKES
            || begun.count() >= 4 * MAX_HANDSHAKES
        {
            self.endpoint.ignore(incoming);
            return None;
        }
        *handshakes += 1;
        self.endpoint.accept(incoming, now, &mut self.buffer, None).map(|own| self.add(own)).err()?.response
    }

    pub fn transmit(&mut self, is_due: impl Fn(&Connection) -> bool) {
        let now = Instant::now();
        for link in self.links.values_mut().filter(|own| is_due(&own.connection)) {
            link.write();
            while let Some(own) =
                (self.buffer.clear(), link.connection.poll_transmit(now, 1, &mut self.buffer)).1
            {
                self.socket.send(own.destination, &self.buffer[..own.size]);
            }
        }
    }
}
