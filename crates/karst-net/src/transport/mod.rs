//! Ways for bytes to get from one machine to another: QUIC, and for tests a network in memory.

pub mod address;
pub mod aside;
mod congestion;
pub mod identity;
pub mod lan;
pub mod memory;
pub mod quic;
pub mod relay;
mod socket;
mod tls;
mod weather;

use std::net::IpAddr;

/// One end's name for the other. It is never used again.
pub type Peer = u64;

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Connected(Peer),
    Datagram(Peer, Vec<u8>),
    Message(Peer, Vec<u8>),
    Closed(Peer, Farewell),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Farewell {
    /// The other end had simply finished.
    pub is_orderly: bool,
    pub reason: String,
}

impl Farewell {
    pub fn orderly(reason: &str) -> Self {
        Self { is_orderly: true, reason: reason.to_owned() }
    }

    pub fn failure(reason: impl Into<String>) -> Self {
        Self { is_orderly: false, reason: reason.into() }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Traffic {
    pub round_trip_ms: f64,
    /// Since it began, with every heading but IP's and UDP's.
    pub sent_bytes: u64,
    pub received_bytes: u64,
    pub sent_packets: u64,
    /// Of messages, which have yet to be let out.
    pub waiting_bytes: usize,
}

pub trait Transport {
    /// Once in each tick.
    fn poll(&mut self) -> Vec<Event>;
    /// It may be lost, or overtaken.
    fn send_datagram(&mut self, peer: Peer, bytes: Vec<u8>);
    fn send_message(&mut self, peer: Peer, bytes: &[u8]);
    /// Lets out what has been sent.
    fn flush(&mut self);
    fn close(&mut self, peer: Peer, farewell: &Farewell);
    fn traffic(&self, peer: Peer) -> Traffic;

    fn ip(&self, _peer: Peer) -> Option<IpAddr> {
        None
    }

    /// For a client: its token for this server. It fails if the server is not who it was before.
    fn token(&self, peer: Peer) -> karst_core::Result<[u8; 32]>;

    /// For a server: what to tell those who search, and its code or why it has none.
    fn advertise(&mut self, _listing: aside::Advert) -> Option<Result<String, String>> {
        None
    }
}
