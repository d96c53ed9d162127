//! The UDP socket under QUIC. It also answers searches, deals with a relay, and makes the weather that was asked for.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use karst_core::{Error, Result};
use karst_game::settings::Conditions;

use super::aside::{Advert, Aside, plain};
use super::identity::random_bytes;
use super::weather::Weather;

/// Those who come through a relay seem to be at this address, which is reserved and leads nowhere, each at a port of their own.
const RELAYED: IpAddr = IpAddr::V6(Ipv6Addr::new(0x100, 0, 0, 0, 0, 0, 0, 1));
const BUFFER_BYTES: usize = 4 << 20;
/// In one go, so that a flood cannot hold up the tick.
const MOST_READ: usize = 4_096;
const ASKS_EVERY: Duration = Duration::from_millis(250);
const RENEWS_EVERY: Duration = Duration::from_secs(2);
const RELAY_PATIENCE: Duration = Duration::from_secs(5);

type Packet = (SocketAddr, Vec<u8>);

pub struct Socket {
    udp: UdpSocket,
    began: Instant,
    /// In, and out.
    weather: [Weather<Packet>; 2],
    pub advert: Option<Advert>,
    pub relay: Option<Relaying>,
}

pub struct Relaying {
    address: SocketAddr,
    pub code: String,
    is_host: bool,
    cookie: u64,
    asked: Option<Instant>,
    heard: Instant,
    /// `None` until the relay has answered.
    pub answer: Option<std::result::Result<(), String>>,
    /// Until then.
    held: Vec<Packet>,
}

impl Relaying {
    pub fn new(address: SocketAddr, code: String, is_host: bool) -> Self {
        Self {
            address,
            code,
            is_host,
            cookie: 0,
            asked: None,
            heard: Instant::now(),
            answer: None,
            held: Vec::new(),
        }
    }
}

/// It does not block.
pub fn bind(address: SocketAddr) -> Result<UdpSocket> {
    let bound = UdpSocket::bind(address).and_then(|own| own.set_nonblocking(true).map(|()| own));
    let udp = bound.map_err(|error| {
        let remedy = if error.kind() == ErrorKind::AddrInUse {
            "stop what has that port, or choose another"
        } else {
            "use an address of this machine, and a port from 1024 up"
        };
        Error::new(format!("{address} cannot be listened on: {error}")).remedy(remedy)
    })?;
    // The system's own is too small for many players' packets of one tick.
    _ = socket2::SockRef::from(&udp).set_recv_buffer_size(BUFFER_BYTES);
    Ok(udp)
}

/// An address of this machine from which to reach another.
pub fn facing(other: SocketAddr) -> SocketAddr {
    match other.ip() {
        IpAddr::V4(own) => {
            (if own.is_loopback() { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED }, 0).into()
        }
        IpAddr::V6(own) => {
            (if own.is_loopback() { Ipv6Addr::LOCALHOST } else { Ipv6Addr::UNSPECIFIED }, 0).into()
        }
    }
}

/// Calls `each` for what has arrived.
pub fn drain(udp: &UdpSocket, mut each: impl FnMut(SocketAddr, &[u8])) {
    let mut buffer = [0; 2_048];
    for _ in 0..MOST_READ {
        match udp.recv_from(&mut buffer) {
            Ok((length, from)) => each(from, &buffer[..length]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => return,
            // Windows reports here that an earlier packet found nobody.
            Err(_) => {}
        }
    }
}

impl Socket {
    pub fn new(udp: UdpSocket, conditions: Conditions) -> Self {
        let seed = u64::from_le_bytes(random_bytes().as_chunks().0[0]);
        Self {
            udp,
            began: Instant::now(),
            weather: [0, 1].map(|way| Weather::new(conditions, seed ^ way)),
            advert: None,
            relay: None,
        }
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.udp.local_addr().ok()
    }

    pub fn is_idle(&self) -> bool {
        self.weather[1].is_empty()
    }

    fn now_ms(&self) -> f64 {
        self.began.elapsed().as_secs_f64() * 1e3
    }

    /// One of QUIC's.
    pub fn send(&mut self, to: SocketAddr, bytes: &[u8]) {
        match &mut self.relay {
            Some(relay) if to.ip() == RELAYED => {
                let address = relay.address;
                self.put(address, &Aside::Carry { guest: to.port() }.write(bytes));
            }
            Some(relay) if !relay.is_host && relay.answer.is_none() => relay.held.push((to, bytes.to_vec())),
            _ => self.put(to, bytes),
        }
    }

    /// A packet that cannot be sent is one that was lost.
    fn put(&mut self, to: SocketAddr, bytes: &[u8]) {
        let now_ms = self.now_ms();
        if self.weather[1].is_calm() {
            _ = self.udp.send_to(bytes, to)
        } else {
            self.weather[1].send((to, bytes.to_vec()), now_ms)
        }
    }

    /// QUIC's packets that have arrived.
    pub fn receive(&mut self) -> Vec<Packet> {
        let (now_ms, [inward, outward], mut packets) = (self.now_ms(), &mut self.weather, Vec::new());
        while let Some((to, bytes)) = outward.take_due(now_ms) {
            _ = self.udp.send_to(&bytes, to);
        }
        drain(&self.udp, |from, bytes| {
            if inward.is_calm() {
                packets.push((from, bytes.to_vec()))
            } else {
                inward.send((from, bytes.to_vec()), now_ms)
            }
        });
        packets.extend(std::iter::from_fn(|| inward.take_due(now_ms)));
        self.tend_relay();
        packets
            .into_iter()
            .filter_map(|own| {
                if own.1.first() == Some(&0) {
                    self.hear(own)
                } else {
                    Some(own).filter(|own| own.0.ip() != RELAYED)
                }
            })
            .collect()
    }

    /// Returns the packet that it carries, if any.
    fn hear(&mut self, (from, bytes): Packet) -> Option<Packet> {
        let (aside, cargo) = Aside::read(&bytes)?;
        if let Aside::Search { digest } = aside {
            let answer =
                Aside::Found(self.advert.clone().filter(|own| own.digest == digest)?).answering(&bytes)?;
            self.put(from, &answer);
            return None;
        }
        let relay = self.relay.as_mut().filter(|own| own.address == from)?;
        relay.heard = Instant::now();
        match aside {
            Aside::Carry { guest } if relay.is_host && guest > 0 => {
                return Some(((RELAYED, guest).into(), cargo.to_vec()));
            }
            Aside::Cookie(cookie) if cookie != relay.cookie => (relay.cookie, relay.asked) = (cookie, None),
            Aside::Refused(reason) => relay.answer = Some(Err(plain(&reason))),
            Aside::Accepted => {
                relay.answer = Some(Ok(()));
                std::mem::take(&mut relay.held).iter().for_each(|(to, bytes)| self.put(*to, bytes));
            }
            _ => {}
        }
        None
    }

    /// A host goes on asking, which keeps both its code and its router's door open.
    fn tend_relay(&mut self) {
        let Some(relay) = self.relay.as_mut().filter(|own| own.is_host || own.answer.is_none()) else {
            return;
        };
        if relay.heard.elapsed() > RELAY_PATIENCE + RENEWS_EVERY * u32::from(relay.answer.is_some()) {
            relay.answer = Some(Err(format!("the relay at {} does not answer", relay.address)));
        }
        if relay
            .asked
            .is_none_or(|own| own.elapsed() > if relay.answer.is_some() { RENEWS_EVERY } else { ASKS_EVERY })
        {
            let (code, cookie, address) = (relay.code.clone(), relay.cookie, relay.address);
            let question =
                if relay.is_host { Aside::Register { code, cookie } } else { Aside::Join { code, cookie } };
            relay.asked = Some(Instant::now());
            self.put(address, &question.write(&[]));
        }
    }
}
