//! A client's side of the talk: the greeting, snapshots in, and inputs out. It needs no game, so a bot is just this.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use karst_core::{Error, Result};
use karst_sim::{Burst, Input, PlayerId, SpaceId};

use crate::Terms;
use crate::transport::{Event, Farewell, Peer, Traffic, Transport};
use crate::wire::fragments::Joiner;
use crate::wire::inputs::{MAX_INPUTS, Turn, Turns, VIEW_STEPS};
use crate::wire::messages::{self, Hello, ToClient, ToServer};
use crate::wire::picture::Picture;
use crate::wire::snapshot::Snapshot;

const MOST_KEPT: usize = 64;
/// Prediction goes no further ahead of the server than this.
const MOST_UNANSWERED: usize = 180;

/// A snapshot, read.
pub struct Seen {
    pub beat: u64,
    pub pictures: [Rc<Picture>; 2],
}

pub struct Line {
    transport: Box<dyn Transport>,
    greeting: Option<(Terms, Option<String>)>,
    peer: Peer,
    pub player: Option<PlayerId>,
    pub ending: Option<Farewell>,
    joiner: Joiner,
    /// By beat: those that the server may yet send differences from.
    kept: BTreeMap<u64, [Rc<Picture>; 2]>,
    /// The newest, until it is taken.
    pub fresh: Option<Seen>,
    /// Each with its beat.
    pub bursts: Vec<(u64, SpaceId, Burst)>,
    /// Edits, sounds and letters.
    pub messages: Vec<ToClient>,
    /// The inputs that no snapshot reflects yet, the last of which has the number `turns`.
    pub unanswered: VecDeque<Turn>,
    pub turns: u64,
    /// The number of the last that one does.
    pub answered: u64,
}

impl Line {
    pub fn new(transport: Box<dyn Transport>, terms: Terms, password: Option<String>) -> Self {
        let (joiner, kept, bursts, messages, unanswered) = Default::default();
        Self {
            transport,
            greeting: Some((terms, password)),
            peer: 0,
            player: None,
            ending: None,
            joiner,
            kept,
            fresh: None,
            bursts,
            messages,
            unanswered,
            turns: 0,
            answered: 0,
        }
    }

    pub fn traffic(&self) -> Traffic {
        if self.greeting.is_none() { self.transport.traffic(self.peer) } else { Traffic::default() }
    }

    pub fn has_connected(&self) -> bool {
        self.greeting.is_none()
    }

    /// Of the newest snapshot, or 0.
    pub fn beat(&self) -> u64 {
        self.kept.last_key_value().map_or(0, |own| *own.0)
    }

    pub fn poll(&mut self) -> Result<()> {
        for event in self.transport.poll() {
            match event {
                Event::Connected(peer) => {
                    let Some((terms, password)) = self.greeting.take() else { continue };
                    self.peer = peer;
                    let hello = Hello { password, token: self.transport.token(peer)? };
                    self.transport.send_message(peer, &messages::write(&(terms, hello)));
                    self.transport.flush();
                }
                Event::Datagram(_, bytes) => {
                    _ = self.joiner.add(&bytes).and_then(|own| self.read_snapshot(&own))
                }
                Event::Message(_, bytes) => match messages::read(&bytes).ok_or_else(unreadable)? {
                    ToClient::Welcome(player) => self.player = self.player.or(Some(player)),
                    ToClient::Snapshot(bytes) => self.read_snapshot(&bytes).ok_or_else(unreadable)?,
                    other => self.messages.push(other),
                },
                Event::Closed(_, farewell) => _ = self.ending.get_or_insert(farewell),
            }
        }
        Ok(())
    }

    fn read_snapshot(&mut self, bytes: &[u8]) -> Option<()> {
        let Snapshot { beat, base, turn, differences, bursts } = Snapshot::read(bytes)?;
        self.bursts.extend(
            bursts.into_iter().map(|(age, space, own)| (beat.saturating_sub(age.into()), space, own)),
        );
        if beat <= self.beat() {
            return Some(());
        }
        let old = if base == 0 { Default::default() } else { self.kept.get(&base)?.clone() };
        let [shared, own] = [0, 1].map(|layer| match &*differences[layer] {
            [] => Some(Rc::clone(&old[layer])),
            bytes => old[layer].with_difference(bytes).map(Rc::new),
        });
        let pictures = [shared?, own?];
        self.kept.insert(beat, pictures.clone());
        self.kept = self.kept.split_off(&base);
        (self.kept.len() > MOST_KEPT)
            .then(|| self.kept.keys().nth(1).copied())
            .flatten()
            .map(|own| self.kept.remove(&own));
        self.answered = self.answered.max(turn.min(self.turns));
        self.unanswered.drain(..self.unanswered.len().saturating_sub((self.turns - self.answered) as usize));
        self.fresh = Some(Seen { beat, pictures });
        Some(())
    }

    /// `view` is the beat that the player's screen shows.
    pub fn play(&mut self, input: Input, view: f64) {
        self.turns += 1;
        for (action, text) in input.texts.clone() {
            self.transport.send_message(
                self.peer,
                &messages::write(&ToServer::Text { turn: self.turns, action, text }),
            );
        }
        self.unanswered.push_back(Turn { input, view: (view * VIEW_STEPS).round() as u64 });
        (self.unanswered.len() > MOST_UNANSWERED).then(|| self.unanswered.pop_front());
        self.send();
    }

    /// The last few inputs again, and what it has seen.
    pub fn send(&mut self) {
        if self.beat() > 0 {
            let recent = self.unanswered.range(self.unanswered.len().saturating_sub(MAX_INPUTS)..);
            self.transport.send_datagram(
                self.peer,
                Turns::write(self.beat(), self.turns + 1 - recent.len() as u64, recent),
            );
        }
        self.transport.flush();
    }

    /// The server closes the line once it has played all the inputs.
    pub fn leave(&mut self) {
        self.has_connected().then(|| {
            self.transport.send_message(self.peer, &messages::write(&ToServer::Leave { turn: self.turns }))
        });
        self.send();
    }

    pub fn close(&mut self) {
        self.has_connected().then(|| self.transport.close(self.peer, &Farewell::orderly("goodbye")));
        self.transport.flush();
    }
}

fn unreadable() -> Error {
    Error::new("the server sent what cannot be read")
}
