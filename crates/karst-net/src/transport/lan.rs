//! Looks for games on the local network.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, UdpSocket};
use std::time::{Duration, Instant};

use karst_core::Result;
use karst_script::network::Listing;

use super::address::{DEFAULT_PORT, PORTS, resolve};
use super::aside::{Aside, plain};
use super::socket::{bind, drain, facing};

const ASKS_EVERY: Duration = Duration::from_secs(1);
const FORGETS_AFTER: Duration = Duration::from_millis(3_500);
const MOST_LISTED: usize = 100;

pub struct Search {
    udp: UdpSocket,
    place: IpAddr,
    digest: u64,
    asked: Option<Instant>,
    /// By each one's number.
    found: BTreeMap<u64, (Listing, Instant)>,
}

impl Search {
    /// It asks at `place`, which is most often a broadcast address, and on this machine.
    pub fn new(place: &str, digest: u64) -> Result<Self> {
        let place = resolve(place, DEFAULT_PORT)?;
        let udp = bind(facing(place))?;
        _ = udp.set_broadcast(true);
        Ok(Self { udp, place: place.ip(), digest, asked: None, found: BTreeMap::new() })
    }

    pub fn poll(&mut self) -> Vec<Listing> {
        if self.asked.is_none_or(|own| own.elapsed() > ASKS_EVERY) {
            let question = Aside::Search { digest: self.digest }.write(&[]);
            self.asked = Some(Instant::now());
            for place in karst_mem::distinct([self.place, Ipv4Addr::LOCALHOST.into()]) {
                PORTS.for_each(|port| _ = self.udp.send_to(&question, (place, port)));
            }
        }
        drain(&self.udp, |from, bytes| {
            let Some((Aside::Found(own), _)) = Aside::read(bytes) else { return };
            let address =
                self.found.get(&own.number).map_or(from.to_string(), |known| known.0.address.clone());
            let listing = Listing {
                title: plain(&own.title),
                address,
                players: own.players,
                has_password: own.has_password,
            };
            if own.digest == self.digest
                && (self.found.len() < MOST_LISTED || self.found.contains_key(&own.number))
            {
                self.found.insert(own.number, (listing, Instant::now()));
            }
        });
        self.found.retain(|_, (_, heard)| heard.elapsed() < FORGETS_AFTER);
        self.found.values().map(|own| own.0.clone()).collect()
    }
}
