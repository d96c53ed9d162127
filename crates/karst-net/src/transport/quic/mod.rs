//! QUIC over UDP. The game's own thread drives it; another keeps connections alive while that is held up.

mod link;
mod pump;

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use karst_core::{Error, Result};
use karst_game::settings::Conditions;
use pump::Pump;
use quinn_proto::Endpoint;
use quinn_proto::rustls::pki_types::CertificateDer;

use super::address::{Destination, code_from};
use super::aside::Advert;
use super::identity::{Identity, sha256};
use super::socket::{Relaying, Socket, bind, facing};
use super::{Event, Farewell, Peer, Traffic, Transport, tls};

const HELD_UP: Duration = Duration::from_millis(200);
/// For the last farewells to get through.
const LINGER: Duration = Duration::from_millis(300);

pub struct Quic {
    pump: Arc<Mutex<Pump>>,
    identity: Identity,
    /// For a client.
    server: Option<(Peer, Destination)>,
}

fn locked(pump: &Mutex<Pump>) -> MutexGuard<'_, Pump> {
    pump.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Quic {
    pub fn listen(
        address: SocketAddr,
        relay: Option<SocketAddr>,
        identity: Identity,
        conditions: Conditions,
    ) -> Result<Self> {
        let (mut socket, (certificate, key)) =
            (Socket::new(bind(address)?, conditions), identity.certificate()?);
        // The same each time, so that friends can keep it, and know the server again by it.
        let port = socket.address().map_or(0, |own| own.port());
        let code = code_from(&sha256(&[&key[..], &port.to_le_bytes()].concat()));
        socket.relay = relay.map(|own| Relaying::new(own, code, true));
        let endpoint =
            Endpoint::new(tls::endpoint(), Some(Arc::new(tls::server(certificate, key)?)), false, None);
        Ok(Self::kept_alive(Pump::new(socket, endpoint), identity, None))
    }

    pub fn connect(to: Destination, identity: Identity, conditions: Conditions) -> Result<Self> {
        let mut socket = Socket::new(bind(facing(to.address))?, conditions);
        socket.relay = to.code.clone().map(|code| Relaying::new(to.address, code, false));
        let mut pump = Pump::new(socket, Endpoint::new(tls::endpoint(), None, false, None));
        let begun = pump.endpoint.connect(Instant::now(), tls::client()?, to.address, "karst");
        let peer = pump.add(begun.map_err(|error| Error::new(format!("{to} cannot be joined: {error}")))?);
        Ok(Self::kept_alive(pump, identity, Some((peer, to))))
    }

    fn kept_alive(pump: Pump, identity: Identity, server: Option<(Peer, Destination)>) -> Self {
        let pump = Arc::new(Mutex::new(pump));
        let weak = Arc::downgrade(&pump);
        let keep = move || {
            while let Some(own) = (std::thread::sleep(HELD_UP), weak.upgrade()).1 {
                let mut own = locked(&own);
                (own.polled.elapsed() > HELD_UP).then(|| (own.receive(), own.transmit(|_| true)));
            }
        };
        // Without it, only a long stall would cost the connection.
        _ = std::thread::Builder::new().name("karst-network".to_owned()).stack_size(512 << 10).spawn(keep);
        Self { pump, identity, server }
    }

    pub fn address(&self) -> Option<SocketAddr> {
        locked(&self.pump).socket.address()
    }
}

impl Transport for Quic {
    fn poll(&mut self) -> Vec<Event> {
        let mut pump = locked(&self.pump);
        pump.polled = Instant::now();
        pump.receive();
        let refusal = pump.socket.relay.as_ref().and_then(|own| own.answer.clone()?.err());
        let refusal = refusal
            .zip(self.server.as_ref())
            .map(|(reason, (peer, _))| Event::Closed(*peer, Farewell::failure(reason)));
        pump.events.drain(..).chain(refusal).collect()
    }

    fn send_datagram(&mut self, peer: Peer, bytes: Vec<u8>) {
        _ = locked(&self.pump).link(peer).map(|own| own.connection.datagrams().send(bytes.into(), true));
    }

    fn send_message(&mut self, peer: Peer, bytes: &[u8]) {
        if let Some(link) = locked(&self.pump).link(peer) {
            link.outgoing.extend((bytes.len() as u32).to_le_bytes());
            link.outgoing.extend(bytes);
        }
    }

    fn flush(&mut self) {
        locked(&self.pump).transmit(|_| true);
    }

    fn close(&mut self, peer: Peer, farewell: &Farewell) {
        locked(&self.pump).link(peer).into_iter().for_each(|own| own.close(Instant::now(), farewell));
    }

    fn traffic(&self, peer: Peer) -> Traffic {
        let mut pump = locked(&self.pump);
        let Some((stats, waiting_bytes)) =
            pump.link(peer).map(|own| (own.connection.stats(), own.outgoing.len()))
        else {
            return Traffic::default();
        };
        Traffic {
            round_trip_ms: stats.path.rtt.as_secs_f64() * 1e3,
            sent_bytes: stats.udp_tx.bytes,
            received_bytes: stats.udp_rx.bytes,
            sent_packets: stats.udp_tx.datagrams,
            waiting_bytes,
        }
    }

    fn ip(&self, peer: Peer) -> Option<IpAddr> {
        locked(&self.pump).link(peer).map(|own| own.connection.remote_address().ip())
    }

    fn token(&self, peer: Peer) -> Result<[u8; 32]> {
        let chain =
            locked(&self.pump).link(peer).and_then(|own| own.connection.crypto_session().peer_identity());
        let certificate =
            chain.and_then(|own| own.downcast::<Vec<CertificateDer>>().ok()?.into_iter().next());
        let (certificate, (_, server)) = certificate
            .zip(self.server.as_ref())
            .ok_or_else(|| Error::new("the server has no certificate"))?;
        self.identity.token_for(&server.to_string(), &certificate)
    }

    fn advertise(&mut self, advert: Advert) -> Option<Result<String, String>> {
        let socket = &mut locked(&self.pump).socket;
        socket.advert = Some(advert);
        socket.relay.as_ref().and_then(|own| Some(own.answer.clone()?.map(|()| own.code.clone())))
    }
}

impl Drop for Quic {
    fn drop(&mut self) {
        let (mut pump, began) = (locked(&self.pump), Instant::now());
        pump.endpoint.set_server_config(None);
        pump.transmit(|_| true);
        while (pump.has_links() && began.elapsed() < LINGER)
            || (!pump.socket.is_idle() && began.elapsed() < 5 * LINGER)
        {
            std::thread::sleep(Duration::from_millis(5));
            pump.receive();
        }
    }
}
