//! The clients that a game's test joins to it, over a network in memory.

use std::collections::BTreeMap;

use karst_core::{Error, Result};
use karst_game::settings::Conditions;
use karst_game::{Settings, TestStep};
use karst_net::transport::memory::Memory;
use karst_script::widgets::{Viewer, WidgetKind};
use karst_script::{Datum, ScriptData, TableData};
use karst_sim::PlayerId;

use super::{Network, Play, PlayOptions};
use crate::Subject;
use crate::show::Show;

const MAX_CLIENTS: usize = 16;
/// To join, or to leave.
const MOST_TICKS: u64 = 3_600;

pub struct Clients<'a> {
    subject: &'a Subject,
    settings: &'a Settings,
    wires: Option<Memory>,
    playing: BTreeMap<PlayerId, Play>,
    /// Everyone who has joined, in order.
    people: Vec<PlayerId>,
}

fn table(entries: impl IntoIterator<Item = (Datum, Datum)>) -> TableData {
    TableData { entries: entries.into_iter().collect(), ..TableData::default() }
}

fn no_client(player: PlayerId) -> Error {
    Error::new(format!("player {} is not a client", player.0))
        .remedy("use the number that `test.connect` returned")
}

impl<'a> Clients<'a> {
    pub fn new(subject: &'a Subject, settings: &'a Settings) -> Self {
        Self { subject, settings, wires: None, playing: BTreeMap::new(), people: Vec::new() }
    }

    pub fn tick(&mut self, server: &mut Play) -> Result<()> {
        server.tick()?;
        for play in self.playing.values_mut() {
            // One that is sent away has only left.
            play.tick().or_else(|error| if play.is_online() { Err(error) } else { Ok(()) })?;
        }
        self.playing.retain(|_, own| own.is_online() && !own.has_quit());
        Ok(())
    }

    /// A client's input goes to the first seat at its own machine.
    pub fn route<'b>(&'b mut self, server: &'b mut Play, mut step: TestStep) -> (&'b mut Play, TestStep) {
        let (TestStep::Hold { player, .. } | TestStep::Send { player, .. }) = &mut step else {
            return (server, step);
        };
        (self.playing.get_mut(player).inspect(|_| *player = PlayerId::FIRST).unwrap_or(server), step)
    }

    pub fn connect(
        &mut self,
        server: &mut Play,
        conditions: Conditions,
        returning: Option<PlayerId>,
    ) -> Result<()> {
        if self.playing.len() >= MAX_CLIENTS {
            return Err(
                Error::new(format!("there are already {MAX_CLIENTS} clients")).remedy("disconnect one")
            );
        } else if self.wires.is_none() {
            server.host(Box::new(self.wires.insert(Memory::default()).clone()), None, None)?;
        }
        let known =
            |player| self.people.iter().position(|own| *own == player).ok_or_else(|| no_client(player));
        let person = returning.map_or(Ok(self.people.len()), known)?;
        let mut play = Play::new(
            self.subject,
            self.settings,
            PlayOptions { network: Network::Off, ..PlayOptions::default() },
        )?;
        // The test has seen these once already.
        play.session.game.host_mut().is_silent = true;
        self.wires
            .iter()
            .try_for_each(|own| play.join_by(Box::new(own.connect(conditions, person as u64)), None))?;
        for _ in 0..MOST_TICKS {
            self.tick(server)?;
            if let Some(player) = play.try_to_enter()?.then(|| play.online.client.as_ref()?.player).flatten()
            {
                self.people.push(player);
                self.playing.insert(player, play);
                let tables = vec![table([(Datum::Number(1.0), Datum::Number(player.0.into()))])];
                server.session.game.host_mut().test_answer = Some(ScriptData { tables, buffers: Vec::new() });
                return Ok(());
            }
        }
        Err(Error::new("it had still not joined after a minute").remedy("give it less delay or loss"))
    }

    pub fn disconnect(&mut self, server: &mut Play, player: PlayerId) -> Result<()> {
        self.playing.remove(&player).ok_or_else(|| no_client(player))?.disconnect(true);
        for _ in 0..MOST_TICKS {
            if !server.session.game.world().players.contains_key(&player) {
                break;
            }
            self.tick(server)?;
        }
        Ok(())
    }

    pub fn describe(&mut self, server: &mut Play, player: PlayerId) -> Result<()> {
        let play = self.playing.get_mut(&player).ok_or_else(|| no_client(player))?;
        let widgets = play
            .session
            .draw(player, Viewer { aspect: 16.0 / 9.0, ..Viewer::default() })?
            .widgets
            .into_iter();
        let texts = widgets.filter_map(|own| {
            if let WidgetKind::Label(text) = own.kind {
                Some(Datum::String(text.as_bytes().into()))
            } else {
                None
            }
        });
        let (world, mut data) = (play.session.game.world(), play.session.game.script()?.capture()?);
        let near =
            world.ids().into_iter().filter(|id| !world.is_distant(*id) && !karst_sim::World::is_guess(*id));
        let positions = table(near.filter_map(|id| {
            Some((Datum::Entity(id), Datum::Position(world.pose(id).ok()?.position + 0.0)))
        }));
        // The answer's own table takes the first place, and `state` moves to the end.
        let (state, corrections) =
            (data.tables.len(), play.online.client.as_ref().map_or(0, |own| own.corrections));
        let values = data.tables.iter_mut().flat_map(|own| &mut own.entries).map(|own| &mut own.1);
        values
            .filter(|own| **own == Datum::Table(ScriptData::STATE))
            .for_each(|own| *own = Datum::Table(state));
        let fields = [
            ("state", Datum::Table(state)),
            ("positions", Datum::Table(state + 1)),
            ("texts", Datum::Table(state + 2)),
            ("corrections", Datum::Number(corrections as f64)),
        ];
        let own_state =
            std::mem::replace(&mut data.tables[0], table([(Datum::Number(1.0), Datum::Table(state + 3))]));
        let sight = table(fields.map(|(name, own)| (Datum::String(name.into()), own)));
        data.tables.extend([
            own_state,
            positions,
            table((1u32..).map(|place| Datum::Number(place.into())).zip(texts)),
            sight,
        ]);
        server.session.game.host_mut().test_answer = Some(data);
        Ok(())
    }
}
