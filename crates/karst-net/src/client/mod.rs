//! A player at another machine. At each snapshot it goes back to what the server says, and runs its own `control`
//! again for each input that the server has yet to answer.

mod echoes;
mod line;
mod mirror;
mod smoothing;
mod timeline;

use std::collections::VecDeque;

use echoes::{Echoes, Likeness};
use karst_core::{Error, Result};
use karst_game::Session;
use karst_mem::{Subsystem, stage};
use karst_sim::sharing::Drifted;
use karst_sim::{Cue, Input, LAG, PlayerId, World};
pub use line::{Line, Seen};
use mirror::Mirror;
use smoothing::{Before, Smoothing};
use timeline::ViewClock;

use crate::gate::Gate;
use crate::wire::messages::ToClient;

pub const GRAPH_TICKS: usize = 240;

/// One tick, for the graph.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moment {
    pub received_bytes: u64,
    pub sent_bytes: u64,
    /// Snapshots that were skipped, by one that came now.
    pub lost: u64,
    pub correction_m: Option<f64>,
}

pub struct Client {
    pub line: Line,
    /// Since its first snapshot.
    pub player: Option<PlayerId>,
    pub corrections: u64,
    pub recent: VecDeque<Moment>,
    /// The bytes received and sent, and the beat, as of the last of those.
    totals: [u64; 3],
    gate: Gate,
    mirror: Mirror,
    clock: ViewClock,
    smoothing: Smoothing,
    echoes: Echoes,
    has_warned: bool,
}

fn as_remote(input: &Input) -> Input {
    let mut own = input.clone();
    own.set(LAG, 1.0);
    own
}

impl Client {
    pub fn new(line: Line) -> Self {
        let (recent, gate, mirror, clock, smoothing, echoes) = Default::default();
        Self {
            line,
            player: None,
            corrections: 0,
            recent,
            totals: [0; 3],
            gate,
            mirror,
            clock,
            smoothing,
            echoes,
            has_warned: false,
        }
    }

    /// How far behind the newest snapshot others are shown.
    pub fn delay_ticks(&self) -> f64 {
        self.clock.delay()
    }

    /// Until it returns true, by when the session has become a guest.
    pub fn try_to_enter(&mut self, session: &mut Session) -> Result<bool> {
        self.line.poll()?;
        self.line.send();
        if let Some(farewell) = &self.line.ending {
            return Err(if self.line.has_connected() {
                Error::new(format!("the server refused: {}", farewell.reason))
            } else {
                Error::new(farewell.reason.clone())
                    .remedy("check the address, that a server is running there, and that UDP can reach it")
            });
        }
        let Some(player) = self.line.player.filter(|_| self.line.fresh.is_some()) else { return Ok(false) };
        self.player = Some(player);
        session.become_guest()?;
        self.take_in(session, player)?;
        self.mirror.place(&mut session.game.world_mut(), self.clock.view).map(|()| true)
    }

    pub fn tick(&mut self, session: &mut Session, asked: &Input) -> Result<()> {
        let Some(player) = self.player else { return Ok(()) };
        let stage = stage("network", Subsystem::Network);
        self.line.poll()?;
        let correction_m = self.take_in(session, player)?;
        let input = self.gate.pass(&session.game.script()?.rules, asked);
        for action in self.gate.undeclared.drain(..) {
            tracing::warn!(
                "`{action}` sent text, or a number beyond ±1, which a server takes only if the game's `messages` declares it"
            );
        }
        self.line.play(input.clone(), self.clock.view);
        self.clock.tick();
        self.smoothing.tick();
        drop(stage);

        let first_cue = session.game.world().sounds.cues.len();
        let fault = session
            .game
            .predict(player, &as_remote(&input), false, |world| self.mirror.place(world, self.clock.view))?;
        if let Some(error) = fault.filter(|_| !std::mem::replace(&mut self.has_warned, true)) {
            tracing::warn!("`control` failed ahead of the server, so those ticks are not predicted: {error}");
        }
        self.echoes.note(&session.game.world(), first_cue, Some(self.line.turns));
        self.note_moment(correction_m);
        session.end_guest_tick()
    }

    /// Returns how wrong the prediction was.
    fn take_in(&mut self, session: &mut Session, player: PlayerId) -> Result<Option<f64>> {
        let (mut letters, mut cues, game) = (Vec::new(), Vec::new(), &mut session.game);
        for message in self.line.messages.drain(..) {
            match message {
                ToClient::Chunks(chunks) => game.world_mut().mirror_chunks(&chunks)?,
                ToClient::Sounds(own) => cues.extend(own),
                ToClient::Letter(own) => letters.push(own),
                ToClient::Welcome(_) | ToClient::Snapshot(_) => {}
            }
        }
        let mut correction_m = None;
        if let Some(Seen { beat, pictures: [shared, own] }) = self.line.fresh.take() {
            self.clock.hear(beat);
            let picture = own.over(&shared);
            let coming = picture.all(crate::wire::picture::Kind::Exact).map(|own| karst_sim::EntityId(own.0));
            let (before, profile) = (Before::of(&game.world(), player, coming), game.script()?.profile()?);
            self.mirror.adopt(game, player, picture)?;
            for turn in &self.line.unanswered {
                game.predict(player, &as_remote(&turn.input), true, |_| Ok(()))?;
            }
            game.script()?.set_profile(&profile)?;
            correction_m = self.smoothing.absorb(&game.world(), player, &self.mirror.predicted, before);
            self.corrections += u64::from(correction_m.is_some());
        }
        self.play_effects(&mut game.world_mut(), cues);
        letters.iter().try_for_each(|own| game.script()?.receive(player, own))?;
        Ok(correction_m)
    }

    fn play_effects(&mut self, world: &mut World, cues: Vec<Cue>) {
        for cue in
            cues.into_iter().filter(|own| !Likeness::of_cue(own).is_some_and(|own| self.echoes.is_echo(own)))
        {
            let is_here = !matches!(&cue, Cue::Play(_, own) if world.space_numbered(own.space.number().into()).is_err());
            is_here.then(|| world.sounds.cue(cue));
        }
        for (beat, space, burst) in
            self.line.bursts.drain(..).filter(|own| !self.echoes.is_echo(Likeness::of_burst(&own.2)))
        {
            // In step with the entities that made it. With too many already, it is left out.
            let tick =
                world.flow.elapsed[1] + (beat as f64 - self.clock.view).clamp(0.0, 30.0) * world.flow.rate();
            if world.space_numbered(space.number().into()).is_ok() && (0.0..1e6).contains(&burst.count) {
                _ = world.space_mut(space).particles.emit(burst, tick);
            }
        }
        self.echoes.note(world, usize::MAX, None);
    }

    fn note_moment(&mut self, correction_m: Option<f64>) {
        let traffic = self.line.traffic();
        let now = [traffic.received_bytes, traffic.sent_bytes, self.line.beat()];
        let old = std::mem::replace(&mut self.totals, now);
        let [received_bytes, sent_bytes, beats] =
            [0, 1, 2].map(|own| if old[2] == 0 { 0 } else { now[own].saturating_sub(old[own]) });
        self.recent.push_back(Moment {
            received_bytes,
            sent_bytes,
            lost: (beats / crate::SNAPSHOT_TICKS).saturating_sub(1),
            correction_m,
        });
        (self.recent.len() > GRAPH_TICKS).then(|| self.recent.pop_front());
    }

    /// Moves what is being corrected to where it is drawn, until `World::undrift`.
    pub fn drift(&self, world: &mut World) -> Drifted {
        self.player.map(|player| self.smoothing.apply(world, player)).unwrap_or_default()
    }
}
