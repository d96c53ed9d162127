//! Addresses and relays' codes, as people type them.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use karst_core::{Error, Result};
use karst_sim::quoted;

pub const DEFAULT_PORT: u16 = 47_800;
/// A script that hosts takes the first of these that is free, and a search asks at them all.
pub const PORTS: std::ops::Range<u16> = DEFAULT_PORT..DEFAULT_PORT + 8;
pub const RELAY_PORT: u16 = 47_790;
/// With none that looks like another.
const LETTERS: &[u8; 30] = b"23456789ABCDEFGHJKMNPQRSTVWXYZ";

/// `HOST`, `HOST:PORT`, or a port alone, which is on this machine.
pub fn resolve(text: &str, usual_port: u16) -> Result<SocketAddr> {
    let text = text.trim();
    if let Ok(port) = text.trim_start_matches(':').parse().ok().filter(|_| !text.starts_with("::")).ok_or(())
    {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    } else if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok((ip, usual_port).into());
    }
    let found =
        if text.contains(':') { text.to_socket_addrs() } else { (text, usual_port).to_socket_addrs() };
    let error = |cause: &dyn std::fmt::Display| {
        Error::new(format!("{} is not an address that can be found: {cause}", quoted(text)))
            .remedy(format!("write it like `127.0.0.1:{usual_port}`"))
    };
    found.map_err(|own| error(&own))?.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| error(&"it has none"))
}

pub fn code_from(bytes: &[u8]) -> String {
    let mut code: String =
        bytes.iter().take(6).map(|own| char::from(LETTERS[usize::from(*own) % LETTERS.len()])).collect();
    code.insert(3, '-');
    code
}

pub fn is_code(text: &str) -> bool {
    text.len() == 7
        && text
            .bytes()
            .enumerate()
            .all(|(at, own)| if at == 3 { own == b'-' } else { LETTERS.contains(&own.to_ascii_uppercase()) })
}

#[derive(Debug, Clone)]
pub struct Destination {
    pub address: SocketAddr,
    /// If that is a relay's.
    pub code: Option<String>,
}

impl Destination {
    /// An address, `CODE` at the usual relay, or `CODE@RELAY`.
    pub fn parse(text: &str, usual_relay: Option<&str>) -> Result<Self> {
        let (first, relay) = text
            .trim()
            .split_once('@')
            .map_or((text.trim(), usual_relay), |(code, relay)| (code, Some(relay)));
        if !is_code(first) {
            let address = resolve(text, DEFAULT_PORT)?;
            let is_nowhere = address.port() == 0 || address.ip().is_unspecified();
            let error = || {
                Error::new(format!("{} is no place to connect to", quoted(text)))
                    .remedy("name the server's machine and its port")
            };
            return (!is_nowhere).then_some(Self { address, code: None }).ok_or_else(error);
        }
        let relay = relay.ok_or_else(|| {
            Error::new(format!("{} is a relay's code, and no relay is named", quoted(first)))
                .remedy("set `net.relay`, or write `CODE@RELAY`")
        })?;
        Ok(Self { address: resolve(relay, RELAY_PORT)?, code: Some(first.to_ascii_uppercase()) })
    }
}

impl std::fmt::Display for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.code.iter().try_for_each(|code| write!(f, "{code}@"))?;
        self.address.fmt(f)
    }
}
