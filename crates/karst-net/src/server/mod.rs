//! The authority. It takes one input from each client for each tick, and tells each what came of it.

mod door;
mod edits;
mod effects;
mod guest;
mod interest;
mod painter;
mod queue;
mod records;

use std::collections::BTreeMap;
use std::rc::Rc;

use door::Door;
use edits::Edits;
use effects::Effects;
use guest::{Guest, Sent};
use karst_core::{Result, TICKS_PER_SECOND};
use karst_game::settings::NetSettings;
use karst_game::{Inputs, Session};
use karst_mem::{Subsystem, stage};
use karst_sim::PlayerId;
use painter::{Painter, Studio};

use crate::transport::aside::Advert;
use crate::transport::{Event, Farewell, Peer, Traffic, Transport};
use crate::wire::fragments;
use crate::wire::inputs::Turns;
use crate::wire::messages::{self, ToClient};
use crate::wire::snapshot::Snapshot;
use crate::{SNAPSHOT_TICKS, Terms};

/// For one who has connected to say who they are.
const GREETING_TICKS: u64 = 600;
/// One who comes back while their last connection is open waits so long for that to show a sign of life.
const DOUBT_TICKS: u64 = 120;
/// What arrives sooner may have been on its way already.
const STRAGGLING_TICKS: u64 = 30;
/// No more edits are added to a client's messages while so much is waiting.
const CHUNK_BYTES: usize = 32 << 10;
/// Its first snapshot waits behind up to this much.
const FIRST_CHUNK_BYTES: usize = 512 << 10;
/// One that has so much waiting, besides a snapshot, cannot keep up and is dropped.
const MOST_WAITING_BYTES: usize = 16 << 20;

/// A client with the secret of a guest, who is either its twin or what a crash has left of it.
struct Double {
    peer: Peer,
    person: [u8; 32],
    other: Peer,
    came: u64,
    heard_bytes: u64,
}

pub struct Server {
    transport: Box<dyn Transport>,
    settings: NetSettings,
    door: Door,
    advert: Advert,
    /// From a relay: its code, or why it has none.
    pub code: Option<Result<String, String>>,
    /// The ticks that it has run.
    beat: u64,
    /// With the beat at which each came.
    strangers: BTreeMap<Peer, u64>,
    guests: BTreeMap<Peer, Guest>,
    doubles: Vec<Double>,
    /// Of the session, as last seen.
    games_begun: u64,
    studio: Studio,
    edits: Edits,
    effects: Effects,
}

impl Server {
    /// Players from `first_player` up are its clients.
    pub fn new(
        transport: Box<dyn Transport>,
        terms: Terms,
        title: &str,
        settings: NetSettings,
        first_player: u32,
    ) -> Self {
        let number = u64::from_le_bytes(crate::transport::identity::random_bytes().as_chunks().0[0]);
        let (digest, door) = (terms.digest, Door::new(terms, settings.password.as_deref(), first_player));
        let advert =
            Advert { digest, number, title: title.to_owned(), players: 0, has_password: door.has_password() };
        let (strangers, guests, studio, edits, effects) = Default::default();
        Self {
            transport,
            settings,
            door,
            advert,
            code: None,
            beat: 0,
            strangers,
            doubles: Vec::new(),
            guests,
            games_begun: 0,
            studio,
            edits,
            effects,
        }
    }

    /// After the scripts have been reloaded. It holds for those who join from now on.
    pub fn set_terms(&mut self, terms: Terms) {
        (self.advert.digest, self.door.terms) = (terms.digest, terms);
    }

    pub fn traffic(&self) -> impl Iterator<Item = (PlayerId, Traffic)> {
        self.guests.iter().map(|(peer, own)| (own.player, self.transport.traffic(*peer)))
    }

    /// Adds its clients' inputs to those of the next tick.
    pub fn before_tick(&mut self, session: &mut Session, inputs: &mut Inputs) -> Result<()> {
        let _stage = stage("network", Subsystem::Network);
        // The first tick sees off those who were in the save, so that they can come back as themselves.
        for event in (self.beat > 0).then(|| self.transport.poll()).into_iter().flatten() {
            self.hear(event, session, inputs);
        }
        self.settle_doubles(session, inputs);
        let beat = self.beat;
        let late: Vec<Peer> =
            self.strangers.extract_if(.., |_, came| *came + GREETING_TICKS < beat).map(|own| own.0).collect();
        late.into_iter()
            .for_each(|peer| self.transport.close(peer, &Farewell::failure("it was not told who this is")));
        let left: Vec<Peer> =
            self.guests.iter().filter(|own| own.1.has_left(beat)).map(|own| *own.0).collect();
        left.into_iter().for_each(|peer| self.dismiss(peer, &Farewell::orderly("goodbye")));
        let (rules, most_lag) = (
            &session.game.script()?.rules,
            (self.settings.lag_limit_ms / 1e3 * f64::from(TICKS_PER_SECOND)).floor(),
        );
        inputs.extend(self.guests.values_mut().map(|own| (own.player, own.input(rules, beat, most_lag))));
        Ok(())
    }

    fn hear(&mut self, event: Event, session: &mut Session, inputs: &Inputs) {
        match event {
            Event::Connected(peer) => _ = self.strangers.insert(peer, self.beat),
            Event::Message(peer, bytes) if self.strangers.remove(&peer).is_some() => {
                match self.door.check(&bytes, self.transport.ip(peer), self.beat) {
                    Ok(person) => match self
                        .guests
                        .iter()
                        .find(|own| session.roster.contains(&(person, own.1.player)))
                    {
                        Some((&other, _)) => {
                            self.doubles.push(Double { peer, person, other, came: self.beat, heard_bytes: 0 })
                        }
                        None => self.admit(peer, person, session, inputs),
                    },
                    Err(reason) => self.refuse(peer, &reason),
                }
            }
            Event::Message(peer, bytes) => match (self.guests.get_mut(&peer), messages::read(&bytes)) {
                (Some(guest), Some(message)) => guest.hear(message, self.beat),
                _ => self.dismiss(peer, &Farewell::failure("a message could not be read")),
            },
            Event::Datagram(peer, bytes) => match (self.guests.get_mut(&peer), Turns::read(&bytes)) {
                (Some(guest), Some(turns)) => guest.hear_turns(turns),
                _ => self.dismiss(peer, &Farewell::failure("an input could not be read")),
            },
            Event::Closed(peer, farewell) => {
                self.doubles.retain(|own| own.peer != peer);
                self.strangers.remove(&peer);
                self.dismiss(peer, &farewell);
            }
        }
    }

    fn settle_doubles(&mut self, session: &mut Session, inputs: &Inputs) {
        for mut own in std::mem::take(&mut self.doubles) {
            let (waited, heard_bytes) =
                (self.beat - own.came, self.transport.traffic(own.other).received_bytes);
            own.heard_bytes = if waited <= STRAGGLING_TICKS { heard_bytes } else { own.heard_bytes };
            if !self.guests.contains_key(&own.other) || heard_bytes > own.heard_bytes {
                self.admit(own.peer, own.person, session, inputs);
                continue;
            } else if waited >= DOUBT_TICKS {
                // This tick runs its `leave`, and the next lets the new one in.
                self.dismiss(own.other, &Farewell::failure("the player has connected again"));
            }
            self.doubles.push(own);
        }
    }

    fn refuse(&mut self, peer: Peer, reason: &str) {
        tracing::info!("a client was refused, and told: {reason}");
        self.transport.close(peer, &Farewell::failure(reason));
    }

    fn admit(&mut self, peer: Peer, person: [u8; 32], session: &mut Session, inputs: &Inputs) {
        let ip = self.transport.ip(peer);
        let mut roster = std::mem::take(&mut session.roster);
        // One who has just gone stays in the world until a tick has run their `leave`.
        let is_taken = |id| {
            inputs.contains_key(&id)
                || session.game.world().players.contains_key(&id)
                || self.guests.values().any(|own| own.player == id)
        };
        let player = (self.guests.len() + inputs.len() < self.settings.max_players)
            .then(|| self.door.seat(person, (ip, self.beat), &mut roster, is_taken))
            .flatten();
        session.roster = roster;
        let Some(player) = player else { return self.refuse(peer, "it is full") };
        tracing::info!("player {} has joined", player.0);
        self.guests.insert(peer, Guest::new(player));
        self.transport.send_message(peer, &messages::write(&ToClient::Welcome(player)));
    }

    fn dismiss(&mut self, peer: Peer, farewell: &Farewell) {
        if let Some(guest) = self.guests.remove(&peer) {
            tracing::info!(
                "player {} has left{}",
                guest.player.0,
                if farewell.is_orderly { String::new() } else { format!(": {}", farewell.reason) }
            );
            self.transport.close(peer, farewell);
        }
    }

    pub fn kick(&mut self, player: PlayerId, reason: &str) {
        let peer = self.guests.iter().find(|own| own.1.player == player).map(|own| *own.0);
        peer.into_iter().for_each(|peer| {
            self.dismiss(peer, &Farewell::failure(format!("the player was sent away: {reason}")))
        });
    }

    /// Tells everyone why it is stopping.
    pub fn close(&mut self, farewell: &Farewell) {
        self.transport.flush();
        self.guests
            .keys()
            .chain(self.strangers.keys())
            .chain(self.doubles.iter().map(|own| &own.peer))
            .for_each(|peer| self.transport.close(*peer, farewell));
        self.guests.clear();
        self.transport.flush();
    }

    /// Before the tick's sounds are taken.
    pub fn after_tick(&mut self, session: &mut Session) -> Result<()> {
        let _stage = stage("network", Subsystem::Network);
        self.beat += 1;
        if std::mem::replace(&mut self.games_begun, session.games_begun) != self.games_begun {
            self.studio = Studio::default();
        }
        for letter in &session.game.host().letters {
            let bytes = messages::write(&ToClient::Letter(letter.clone()));
            let readers = self.guests.iter().filter(|own| letter.to.is_none_or(|to| to == own.1.player));
            readers.for_each(|(peer, _)| self.transport.send_message(*peer, &bytes));
        }
        self.effects.gather(&session.game.world(), self.beat);
        if self.beat.is_multiple_of(SNAPSHOT_TICKS) {
            (!self.guests.is_empty()).then(|| self.describe(session)).transpose()?;
            self.effects.clear();
            self.advert.players = session.game.world().players.len() as u32;
            self.code = self.transport.advertise(self.advert.clone());
            // Only now, so that acknowledgements ride with the snapshots.
            self.transport.flush();
        }
        let period = self.settings.autosave_s * u64::from(TICKS_PER_SECOND);
        if self.beat.is_multiple_of(period) { session.autosave() } else { Ok(()) }
    }

    fn describe(&mut self, session: &Session) -> Result<()> {
        let (script, beat, range_m) = (session.game.script()?, self.beat, self.settings.range_m);
        let (predicts, world, mut overwhelmed) = (script.has_control(), session.game.world(), Vec::new());
        self.edits.follow(world.edits());
        self.studio.interest.survey(&world, range_m);
        let (mut painter, shared) = Painter::new(&mut self.studio, &world, script.share(), beat, predicts);
        let (shared, mut differences) = (Rc::new(shared), BTreeMap::new());
        for (&peer, guest) in &mut self.guests {
            let Some(eye) = world.eye(guest.player) else {
                guest.feed.miss_round();
                continue;
            };
            let (waiting, is_first) = (self.transport.traffic(peer).waiting_bytes, guest.awaited == 0);
            let mut tell = |message: ToClient| self.transport.send_message(peer, &messages::write(&message));
            let room = if is_first { FIRST_CHUNK_BYTES } else { CHUNK_BYTES.saturating_sub(waiting) };
            let (chunks, cues) = (
                guest.feed.next(&mut self.edits, &world, eye, range_m, room),
                self.effects.cues_for(&world, eye),
            );
            (!chunks.is_empty()).then(|| tell(ToClient::Chunks(chunks)));
            // A sound that would come late is better left out.
            (!cues.is_empty() && waiting < 2 * CHUNK_BYTES && guest.base.beat > 0)
                .then(|| tell(ToClient::Sounds(cues)));
            overwhelmed.extend((waiting > MOST_WAITING_BYTES + guest.awaited_bytes).then_some(peer));
            if !guest.wants_snapshot(beat) {
                continue;
            }
            let Sent { beat: base, pictures: [old_shared, old] } = &guest.base;
            let own = Rc::new(painter.paint(guest.player, eye, &mut guest.near, old, range_m));
            let common: &Vec<u8> =
                differences.entry(*base).or_insert_with(|| shared.difference_from(old_shared));
            let (differences, bursts) = (
                [common.into(), own.difference_from(old).into()],
                self.effects.bursts_for(&world, eye, range_m, beat),
            );
            let bytes = Snapshot { beat, base: *base, turn: guest.queue.taken, differences, bursts }.write();
            if is_first || bytes.len() > fragments::MAX_BYTES {
                (guest.awaited, guest.awaited_bytes) = (beat, bytes.len());
                tell(ToClient::Snapshot(bytes));
            } else {
                fragments::split(beat, &bytes).for_each(|own| self.transport.send_datagram(peer, own));
            }
            guest.note_sent(Sent { beat, pictures: [Rc::clone(&shared), own] });
        }
        drop(painter);
        overwhelmed.into_iter().for_each(|peer| {
            self.dismiss(peer, &Farewell::failure("the connection is too slow for this game"))
        });
        Ok(())
    }
}
