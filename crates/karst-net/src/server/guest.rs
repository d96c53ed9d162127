//! One client that is in the game.

use std::collections::VecDeque;
use std::rc::Rc;

use karst_script::network::Rules;
use karst_sim::{EntityId, Input, LAG, PlayerId};

use super::edits::Feed;
use super::queue::Queue;
use crate::gate::Gate;
use crate::wire::inputs::{Turns, VIEW_STEPS};
use crate::wire::messages::ToServer;
use crate::wire::picture::Picture;

/// With no answer to so many, it is sent only one a second.
const MOST_UNANSWERED: usize = 40;
/// For the inputs that were sent before a farewell.
const LEAVING_TICKS: u64 = 60;

/// The pictures of one snapshot: that which all share, and its own.
#[derive(Default)]
pub struct Sent {
    pub beat: u64,
    pub pictures: [Rc<Picture>; 2],
}

pub struct Guest {
    pub player: PlayerId,
    pub queue: Queue,
    gate: Gate,
    pub feed: Feed,
    pub near: Vec<EntityId>,
    /// The newest that it is known to have.
    pub base: Sent,
    unanswered: VecDeque<Sent>,
    /// The beat of one that went as a message. Nothing more is sent until that has arrived.
    pub awaited: u64,
    pub awaited_bytes: usize,
    /// Its last input, and the beat at which it goes regardless.
    leaving: Option<(u64, u64)>,
}

impl Guest {
    pub fn new(player: PlayerId) -> Self {
        let (queue, gate, feed, near, base, unanswered) = Default::default();
        Self {
            player,
            queue,
            gate,
            feed,
            near,
            base,
            unanswered,
            awaited: 0,
            awaited_bytes: 0,
            leaving: None,
        }
    }

    pub fn hear_turns(&mut self, turns: Turns) {
        if let Some(place) = self.unanswered.iter().position(|own| own.beat == turns.seen) {
            self.base = self.unanswered.drain(..=place).next_back().expect("it was just found");
        }
        self.queue.add(turns);
    }

    pub fn hear(&mut self, message: ToServer, beat: u64) {
        match message {
            ToServer::Text { turn, action, text } => self.queue.add_text(turn, action, text),
            ToServer::Leave { turn } => _ = self.leaving.get_or_insert((turn, beat + LEAVING_TICKS)),
        }
    }

    pub fn has_left(&self, beat: u64) -> bool {
        self.leaving.is_some_and(|(turn, latest)| {
            (self.queue.taken >= turn && !self.queue.has_texts()) || beat >= latest
        })
    }

    /// For the tick after `beat` of them.
    pub fn input(&mut self, rules: &Rules, beat: u64, most_lag: f64) -> Input {
        let turn = self.queue.take();
        let mut input = self.gate.pass(rules, &turn.input);
        self.gate.undeclared.clear();
        input.set(LAG, (beat as f64 - turn.view as f64 / VIEW_STEPS).min(most_lag).max(1.0 / VIEW_STEPS));
        input
    }

    pub fn wants_snapshot(&self, beat: u64) -> bool {
        self.awaited <= self.base.beat && (self.unanswered.len() < MOST_UNANSWERED || beat.is_multiple_of(60))
    }

    pub fn note_sent(&mut self, sent: Sent) {
        self.unanswered.push_back(sent);
        (self.unanswered.len() > MOST_UNANSWERED).then(|| self.unanswered.pop_front());
    }
}
