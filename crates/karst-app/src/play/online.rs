//! A game's place on the network: alone, as a host, or as a guest.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use karst_core::{Error, Result};
use karst_game::settings::NetSettings;
use karst_net::Terms;
use karst_net::client::{Client, Line};
use karst_net::server::Server;
use karst_net::transport::address::{DEFAULT_PORT, Destination, PORTS, RELAY_PORT, resolve};
use karst_net::transport::identity::Identity;
use karst_net::transport::lan::Search;
use karst_net::transport::quic::Quic;
use karst_net::transport::{Farewell, Transport};
use karst_script::network::{NetRequest, NetRole};
use karst_sim::{Input, LOOK_PITCH, LOOK_YAW, PlayerId};
use serde_json::{Value, json};

use super::Play;

/// For a server to play a guest's last inputs.
const FAREWELL: Duration = Duration::from_millis(1_500);
/// A script may open a connection once in so many ticks.
const REQUEST_TICKS: u64 = 60;
/// A search goes on for so long after `draw` last asked.
const SEARCH_TICKS: u64 = 120;
/// For a server that answers, but does not let the player in.
const PATIENCE: Duration = Duration::from_secs(60);
const NAP: Duration = Duration::from_millis(4);

/// What the command line has asked for.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Network {
    /// The game's scripts may host and join.
    #[default]
    AsAsked,
    /// They may not, as in a test or a replay.
    Off,
    /// With no player of its own.
    Serve {
        address: Option<String>,
        uses_relay: bool,
    },
    Connect(String),
}

#[derive(Default)]
pub(super) struct Online {
    pub settings: NetSettings,
    pub server: Option<Box<Server>>,
    pub client: Option<Box<Client>>,
    /// With the tick until which it goes on.
    search: Option<(Search, u64)>,
    /// The tick from which a script may open the next connection, and what it has asked for meanwhile.
    next_request: (u64, Option<NetRequest>),
    /// What was last logged of the relay's answer.
    code: Option<Result<String, String>>,
    joining_since: Option<Instant>,
}

impl Online {
    pub fn new(settings: &NetSettings) -> Self {
        Self { settings: settings.clone(), ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.server.is_some() || self.client.is_some()
    }

    fn identity(&self) -> Identity {
        Identity { folder: crate::places::keys(), person: self.settings.identity.clone() }
    }

    fn listen(&self, address: SocketAddr, uses_relay: bool) -> Result<Quic> {
        let named = || {
            self.settings
                .relay
                .as_deref()
                .ok_or_else(|| Error::new("no relay is named").remedy("set `net.relay`"))
        };
        let relay = uses_relay.then(|| resolve(named()?, RELAY_PORT)).transpose()?;
        // A relay on another machine cannot be reached from loopback.
        let is_stranded = relay.is_some_and(|own| !own.ip().is_loopback()) && address.ip().is_loopback();
        let address = if is_stranded { (Ipv4Addr::UNSPECIFIED, address.port()).into() } else { address };
        Quic::listen(address, relay, self.identity(), self.settings.conditions)
    }
}

impl Play {
    pub fn is_online(&self) -> bool {
        self.online.is_on()
    }

    fn terms(&mut self) -> Result<Terms> {
        Terms::of(&self.header.game, &mut self.session.game)
    }

    /// In place of the session's own start. Returns whether it was.
    pub(super) fn start_online(&mut self) -> Result<bool> {
        match self.options.network.clone() {
            Network::Serve { address, uses_relay } => {
                let address = resolve(address.as_deref().unwrap_or("127.0.0.1"), DEFAULT_PORT)
                    .map_err(|own| own.in_file("--listen"))?;
                // The port is taken first, so that a client which starts at the same moment finds it.
                let quic = self.online.listen(address, uses_relay)?;
                self.session.start()?;
                self.host_on(quic, None, None).map(|()| true)
            }
            Network::Connect(address) => {
                self.join(&address, None).map_err(|own| own.in_file("--connect"))?;
                while !self.try_to_enter().map_err(|own| own.in_file(&address))? {
                    std::thread::sleep(NAP);
                }
                Ok(true)
            }
            Network::AsAsked | Network::Off => Ok(false),
        }
    }

    fn host_on(&mut self, quic: Quic, title: Option<String>, password: Option<String>) -> Result<()> {
        let address = quic.address().map(|own| own.to_string());
        self.host(Box::new(quic), title, password)?;
        tracing::info!("listening on {}", address.as_deref().unwrap_or_default());
        self.session.game.host_mut().net.address = address;
        Ok(())
    }

    pub(super) fn host(
        &mut self,
        transport: Box<dyn Transport>,
        title: Option<String>,
        password: Option<String>,
    ) -> Result<()> {
        let settings = NetSettings {
            password: password.or(self.online.settings.password.clone()),
            ..self.online.settings.clone()
        };
        if !self.session.game.script()?.has_control() {
            tracing::info!("while the game has no `control`, its clients predict no move");
        }
        let first_player = self.held.keys().next_back().map_or(0, |own| own.0.max(self.seats.most())) + 1;
        let mut title = title.unwrap_or_else(|| self.header.game.clone());
        title.truncate(title.floor_char_boundary(120));
        self.online.server =
            Some(Box::new(Server::new(transport, self.terms()?, &title, settings, first_player)));
        self.set_role(NetRole::Host, None);
        self.session.set_shared(true)
    }

    fn join(&mut self, address: &str, password: Option<String>) -> Result<()> {
        let destination = Destination::parse(address, self.online.settings.relay.as_deref())?;
        let quic = Quic::connect(destination, self.online.identity(), self.online.settings.conditions)?;
        self.join_by(Box::new(quic), password)?;
        self.session.game.host_mut().net.address = Some(address.to_owned());
        Ok(())
    }

    pub(super) fn join_by(&mut self, transport: Box<dyn Transport>, password: Option<String>) -> Result<()> {
        let line = Line::new(transport, self.terms()?, password.or(self.online.settings.password.clone()));
        self.online.client = Some(Box::new(Client::new(line)));
        self.online.joining_since = Some(Instant::now());
        self.set_role(NetRole::Joining, None);
        Ok(())
    }

    pub(super) fn try_to_enter(&mut self) -> Result<bool> {
        let Some(client) = &mut self.online.client else { return Ok(false) };
        if !client.try_to_enter(&mut self.session)? {
            let is_late = client.line.player.is_none()
                && self.online.joining_since.is_some_and(|own| own.elapsed() > PATIENCE);
            return if is_late {
                Err(Error::new("the game there is held up").remedy("ask its host to look at it"))
            } else {
                Ok(false)
            };
        }
        client.player.iter().for_each(|own| tracing::info!("joined as player {}", own.0));
        // What was held in the menu would be a new press there.
        self.seats.release_all();
        // The server has set the camera for a player who looks straight ahead.
        self.held
            .values_mut()
            .for_each(|own| [LOOK_YAW, LOOK_PITCH].into_iter().for_each(|angle| own.set(angle, 0.0)));
        self.session.game.host_mut().net.role = NetRole::Guest;
        Ok(true)
    }

    fn set_role(&mut self, role: NetRole, error: Option<String>) {
        let own = &mut self.session.game.host_mut().net;
        (own.role, own.error, own.address, own.code, own.ping_ms) = (role, error, None, None, None);
    }

    /// A guest's tick. If the game is lost, it goes back to its own, if it has one.
    pub(super) fn advance_as_guest(&mut self) -> Result<()> {
        let (Some(client), idle) = (&mut self.online.client, Input::default()) else { return Ok(()) };
        let ticked = client.tick(&mut self.session, self.inputs.get(&PlayerId::FIRST).unwrap_or(&idle));
        self.session.game.host_mut().net.ping_ms = Some(client.line.traffic().round_trip_ms.round());
        let Some(farewell) =
            ticked.err().map(|own| Farewell::failure(own.to_string())).or(client.line.ending.clone())
        else {
            return Ok(());
        };
        let address = self.session.game.host().net.address.clone();
        let error = Error::new(format!("the game there is over: {}", farewell.reason))
            .in_file(address.unwrap_or_default());
        if self.go_offline(Some(farewell.reason))? || farewell.is_orderly {
            tracing::info!("{error}");
            return Ok(());
        }
        Err(error)
    }

    /// Returns whether there is a game to go on with. If not, it quits.
    fn go_offline(&mut self, error: Option<String>) -> Result<bool> {
        self.last_figures = self.network_figures();
        self.disconnect(true);
        self.set_role(NetRole::Alone, error);
        let goes_on = if self.session.is_guest() {
            self.session.go_home()?
        } else {
            self.session.set_shared(false).map(|()| true)?
        };
        self.session.game.host_mut().quit_requested |= !goes_on;
        Ok(goes_on)
    }

    pub(super) fn disconnect(&mut self, went_well: bool) {
        if let Some(mut server) = self.online.server.take() {
            server.close(&if went_well {
                Farewell::orderly("the server has stopped")
            } else {
                Farewell::failure("the server has stopped after an error")
            });
        }
        if let Some(mut client) = self.online.client.take() {
            let (line, began) = (&mut client.line, Instant::now());
            line.leave();
            let is_real = self.options.network != Network::Off;
            while is_real
                && line.beat() > 0
                && line.poll().is_ok()
                && line.ending.is_none()
                && began.elapsed() < FAREWELL
            {
                std::thread::sleep(4 * NAP);
                line.send();
            }
            line.close();
        }
    }

    /// After each tick: what scripts have asked for, and what `draw` is told.
    pub(super) fn tend_network(&mut self) -> Result<()> {
        let (now, is_allowed) = (self.session.clock, self.options.network != Network::Off);
        for request in self.session.take_net_requests() {
            match request {
                NetRequest::Kick { player, reason } => {
                    self.online.server.iter_mut().for_each(|own| own.kick(player, &reason))
                }
                _ if !is_allowed || matches!(self.options.network, Network::Serve { .. }) => {}
                NetRequest::Leave => _ = (self.online.next_request.1.take(), self.go_offline(None)?),
                opening => self.online.next_request.1 = Some(opening),
            }
        }
        let (from, waiting) = &mut self.online.next_request;
        if let Some(request) = waiting.take_if(|_| now >= *from || now + REQUEST_TICKS < *from) {
            *from = now + REQUEST_TICKS;
            self.open(request).or_else(|error| self.give_up(&error))?;
        }
        if !self.session.is_guest() {
            self.try_to_enter().map(drop).or_else(|error| self.give_up(&error))?;
        }
        self.follow_relay();
        self.follow_search(now, is_allowed)
    }

    fn give_up(&mut self, error: &Error) -> Result<()> {
        tracing::warn!("{error}");
        self.go_offline(Some(error.to_string())).map(drop)
    }

    fn open(&mut self, request: NetRequest) -> Result<()> {
        let is_redundant = matches!(request, NetRequest::Host { .. }) && self.online.server.is_some();
        if is_redundant || (self.is_online() && !self.go_offline(None)?) {
            return Ok(());
        }
        match request {
            NetRequest::Host { title, is_open, uses_relay, password } => {
                let ip = if is_open { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
                let at = |port| self.online.listen((ip, port).into(), uses_relay);
                let quic = PORTS.skip(1).fold(at(PORTS.start), |found, port| {
                    found.or_else(|error| at(port).map_err(|_| error))
                })?;
                self.host_on(quic, title, password)
            }
            NetRequest::Join { address, password } => self.join(&address, password),
            NetRequest::Leave | NetRequest::Kick { .. } => Ok(()),
        }
    }

    fn follow_relay(&mut self) {
        let code = self.online.server.as_ref().and_then(|own| own.code.as_ref());
        if code == self.online.code.as_ref() {
            return;
        }
        let (code, own) = (code.cloned(), &mut self.session.game.host_mut().net);
        match &code {
            Some(Ok(code)) => tracing::info!("the relay's code is {code}"),
            Some(Err(reason)) => tracing::warn!("{reason}"),
            None => {}
        }
        code.iter().for_each(|code| (own.code, own.error) = (code.clone().ok(), code.clone().err()));
        self.online.code = code;
    }

    fn follow_search(&mut self, now: u64, is_allowed: bool) -> Result<()> {
        let is_wanted = std::mem::take(&mut self.session.game.host_mut().net.wants_games) && is_allowed;
        if is_wanted && self.online.search.is_none() && now.is_multiple_of(10) {
            let digest = self.terms()?.digest;
            let begun = Search::new(&self.online.settings.search, digest);
            self.online.search = begun
                .map(|own| (own, now))
                .map_err(|error| self.session.game.host_mut().net.error = Some(error.to_string()))
                .ok();
        }
        let own = &mut self.session.game.host_mut().net;
        own.wants_games = is_wanted && self.online.search.is_none();
        self.online
            .search
            .iter_mut()
            .filter(|_| is_wanted)
            .for_each(|(_, until)| *until = now + SEARCH_TICKS);
        self.online.search.take_if(|(_, until)| *until < now);
        own.games = self.online.search.as_mut().map(|own| own.0.poll()).unwrap_or_default();
        Ok(())
    }

    pub(super) fn follow_reload(&mut self) -> Result<()> {
        let terms = self.online.server.is_some().then(|| self.terms()).transpose()?;
        self.online.server.iter_mut().zip(terms).for_each(|(own, terms)| own.set_terms(terms));
        Ok(())
    }

    /// For `--stats`.
    pub(super) fn network_figures(&self) -> Option<Value> {
        let served = self.online.server.as_ref().map(|server| {
            let each = server.traffic().map(|(id, own)| (id.0.to_string(), json!({ "sent_bytes": own.sent_bytes, "received_bytes": own.received_bytes, "sent_packets": own.sent_packets, "ping_ms": own.round_trip_ms.round() })));
            json!({ "clients": Value::Object(each.collect()) })
        });
        served.or(self.online.client.as_ref().map(|client| {
            let own = client.line.traffic();
            json!({ "player": client.player.map(|own| own.0), "corrections": client.corrections, "sent_bytes": own.sent_bytes, "received_bytes": own.received_bytes, "ping_ms": own.round_trip_ms.round() })
        }))
    }
}
