//! Passes packets between a host and its guests, none of whom need an open port. It cannot read them.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use karst_core::{Error, Result};
use ring::hmac;

use super::address::is_code;
use super::aside::Aside;
use super::identity::random_bytes;

const MAX_HOSTS: usize = 10_000;
const MAX_GUESTS: usize = 100_000;
const MAX_GUESTS_OF_A_HOST: usize = 1_024;
/// From one address, in one `PERIOD`.
const MAX_NEW_OR_WRONG: u32 = 30;
/// For one guest, both ways together, in one `PERIOD`.
const MAX_BYTES: usize = 10 << 20;
/// Whoever is silent for a whole one is forgotten.
const PERIOD: Duration = Duration::from_secs(5);

struct Host {
    code: String,
    guests: HashMap<u16, SocketAddr>,
    last_guest: u16,
    is_heard: bool,
}

struct Guest {
    host: SocketAddr,
    number: u16,
    bytes: usize,
    is_heard: bool,
}

pub struct Relay {
    udp: UdpSocket,
    key: hmac::Key,
    codes: HashMap<String, SocketAddr>,
    hosts: HashMap<SocketAddr, Host>,
    guests: HashMap<SocketAddr, Guest>,
    attempts: HashMap<IpAddr, u32>,
    swept: Instant,
}

impl Relay {
    pub fn bind(address: SocketAddr) -> Result<Self> {
        let udp = super::socket::bind(address)?;
        let waits =
            udp.set_nonblocking(false).and_then(|()| udp.set_read_timeout(Some(Duration::from_millis(100))));
        waits.map_err(|error| Error::new(format!("{address} cannot be listened on: {error}")))?;
        let (key, (codes, hosts, guests, attempts)) =
            (hmac::Key::new(hmac::HMAC_SHA256, &random_bytes()), Default::default());
        Ok(Self { udp, key, codes, hosts, guests, attempts, swept: Instant::now() })
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.udp.local_addr().ok()
    }

    /// Deals with one packet, or waits a moment for one.
    pub fn turn(&mut self) {
        let mut buffer = [0; 2_048];
        if let Ok((length, from)) = self.udp.recv_from(&mut buffer) {
            self.route(from, &buffer[..length])
                .into_iter()
                .for_each(|(to, bytes)| _ = self.udp.send_to(&bytes, to));
        }
        if self.swept.elapsed() > PERIOD {
            self.sweep();
        }
    }

    /// What to send, and where.
    pub fn route(&mut self, from: SocketAddr, bytes: &[u8]) -> Option<(SocketAddr, Vec<u8>)> {
        let Some((aside, cargo)) = Aside::read(bytes) else {
            let guest = self.guests.get_mut(&from).filter(|own| own.bytes < MAX_BYTES)?;
            (guest.bytes, guest.is_heard) = (guest.bytes + bytes.len(), true);
            return Some((guest.host, Aside::Carry { guest: guest.number }.write(bytes)));
        };
        let proof = || {
            u64::from_le_bytes(hmac::sign(&self.key, from.to_string().as_bytes()).as_ref().as_chunks().0[0])
        };
        let answer = match aside {
            Aside::Carry { guest } => {
                let to = *self.hosts.get(&from)?.guests.get(&guest)?;
                self.guests.get_mut(&to).filter(|own| own.host == from && own.bytes < MAX_BYTES)?.bytes +=
                    cargo.len();
                return Some((to, cargo.to_vec()));
            }
            Aside::Register { cookie, .. } | Aside::Join { cookie, .. } if cookie != proof() => {
                Aside::Cookie(proof())
            }
            Aside::Register { code, .. } => {
                self.register(from, code).map_or_else(Aside::Refused, |()| Aside::Accepted)
            }
            Aside::Join { code, .. } => {
                self.join(from, &code).map_or_else(Aside::Refused, |()| Aside::Accepted)
            }
            _ => return None,
        };
        Some((from, answer.answering(bytes)?))
    }

    fn attempt(&mut self, from: SocketAddr) -> std::result::Result<(), String> {
        let count = (self.attempts.len() < MAX_GUESTS)
            .then(|| *self.attempts.entry(from.ip()).and_modify(|own| *own += 1).or_default());
        count
            .filter(|own| *own < MAX_NEW_OR_WRONG)
            .map(drop)
            .ok_or_else(|| "the relay has had too many attempts from here".to_owned())
    }

    fn register(&mut self, from: SocketAddr, code: String) -> std::result::Result<(), String> {
        if let Some(host) = self.hosts.get_mut(&from).filter(|own| own.code == code) {
            host.is_heard = true;
            return Ok(());
        }
        self.attempt(from)?;
        if !is_code(&code)
            || self.codes.contains_key(&code)
            || self.hosts.contains_key(&from)
            || self.hosts.len() >= MAX_HOSTS
        {
            return Err("the relay is full, or another game has this code for a few seconds more".to_owned());
        }
        self.codes.insert(code.clone(), from);
        self.hosts.insert(from, Host { code, guests: HashMap::new(), last_guest: 0, is_heard: true });
        Ok(())
    }

    fn join(&mut self, from: SocketAddr, code: &str) -> std::result::Result<(), String> {
        if self.guests.get(&from).is_some_and(|own| self.codes.get(code) == Some(&own.host)) {
            return Ok(());
        }
        self.attempt(from)?;
        let found = self.codes.get(code).and_then(|address| Some((*address, self.hosts.get_mut(address)?)));
        let (address, host) = found.ok_or_else(|| "the relay has no game with that code".to_owned())?;
        if host.guests.len() >= MAX_GUESTS_OF_A_HOST || self.guests.len() >= MAX_GUESTS {
            return Err("the relay is full".to_owned());
        }
        while host.last_guest == 0 || host.guests.contains_key(&host.last_guest) {
            host.last_guest = host.last_guest.wrapping_add(1);
        }
        host.guests.insert(host.last_guest, from);
        self.guests.insert(from, Guest { host: address, number: host.last_guest, bytes: 0, is_heard: true });
        Ok(())
    }

    fn sweep(&mut self) {
        self.hosts.retain(|_, own| std::mem::take(&mut own.is_heard));
        self.codes.retain(|_, own| self.hosts.contains_key(own));
        self.guests.retain(|_, own| {
            (own.bytes = 0, std::mem::take(&mut own.is_heard) && self.hosts.contains_key(&own.host)).1
        });
        for (address, host) in &mut self.hosts {
            host.guests.retain(|_, own| self.guests.get(own).is_some_and(|own| own.host == *address));
        }
        (self.attempts, self.swept) = (HashMap::new(), Instant::now());
    }
}
