use std::collections::BTreeSet;

use karst_assets::Files;
use karst_core::Result;
use karst_game::{Game, Inputs, Playback, Sources};
use serde_json::Value;

pub fn cases(count: u64) -> u64 {
    if std::env::var_os("KARST_SOAK").is_some() { 100 * count } else { count }
}

pub struct Run {
    pub game: Game,
    playback: Playback,
    inputs: Inputs,
}

impl Run {
    pub fn of(files: Files, input: &str, sources: &Sources) -> Result<Self> {
        let playback = Playback::parse(input)?;
        let players = playback.first_players();
        let inputs = players.iter().map(|id| (*id, Default::default())).collect();
        Ok(Self { game: Game::start(files, 0, BTreeSet::new(), &players, sources)?, playback, inputs })
    }

    pub fn step(&mut self, ticks: u64) -> Result<&mut Self> {
        for _ in 0..ticks {
            self.playback.play(self.game.ticks(), &mut self.inputs);
            self.game.step(&self.inputs)?;
        }
        Ok(self)
    }

    pub fn state(&self) -> Value {
        self.game.state_json().unwrap()
    }

    /// Of the first entity with a name.
    pub fn position(&self) -> glam::DVec3 {
        self.game.world().named_entities().next().unwrap().1.position
    }
}

pub fn files(scripts: &[(&str, &str)]) -> Files {
    let entry = |(path, text): &(&str, &str)| ((*path).to_owned(), &*text.as_bytes().to_vec().leak());
    Files::embedded("game", scripts.iter().map(entry).collect())
}

/// `start` is on line 1 and `tick` on line 2.
pub fn try_hooks(start: &str, tick: &str, input: &str) -> Result<Run> {
    let script = format!(
        "local game = {{}} function game.start(state) {start} end\nfunction game.tick(state, dt) {tick} end\nreturn game"
    );
    Run::of(files(&[("main.luau", &script)]), input, &Sources::default())
}

pub fn hooks(start: &str, tick: &str, input: &str) -> Run {
    try_hooks(start, tick, input).unwrap()
}

pub fn script(text: &str, input: &str) -> Run {
    Run::of(files(&[("main.luau", text)]), input, &Sources::default()).unwrap()
}
