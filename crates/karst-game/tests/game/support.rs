use std::ops::{Deref, DerefMut};

use karst_assets::Files;
use karst_core::Result;
use karst_game::{Inputs, Playback, Session, SessionOptions};
use karst_script::widgets::WidgetKind;
use karst_sim::PlayerId;
use serde_json::Value;

pub fn cases(count: u64) -> u64 {
    if std::env::var_os("KARST_SOAK").is_some() { 100 * count } else { count }
}

pub struct Run {
    session: Session,
    playback: Playback,
    pub inputs: Inputs,
}

impl Deref for Run {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for Run {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

impl Run {
    pub fn of(files: Files, input: &str) -> Result<Self> {
        Self::with(files, input, SessionOptions::default())
    }

    pub fn with(files: Files, input: &str, options: SessionOptions) -> Result<Self> {
        let playback = Playback::parse(input)?;
        let players = playback.first_players();
        let inputs = players.iter().map(|id| (*id, Default::default())).collect();
        let mut session =
            Session::new(files, SessionOptions { name: "game".to_owned(), players, ..options })?;
        session.start().map(|()| Self { session, playback, inputs })
    }

    pub fn step(&mut self, ticks: u64) -> Result<&mut Self> {
        for _ in 0..ticks {
            self.playback.play(self.session.clock, &mut self.inputs);
            self.session.step(&self.inputs)?;
        }
        Ok(self)
    }

    pub fn hash(&self) -> String {
        self.game.state_hash().unwrap()
    }

    pub fn labels(&mut self) -> Result<Vec<String>> {
        let widgets = self.draw(PlayerId::FIRST, Default::default())?.widgets.into_iter();
        Ok(widgets
            .filter_map(
                |widget| if let WidgetKind::Label(text) = widget.kind { Some(text.into()) } else { None },
            )
            .collect())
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
    Run::of(files(&[("main.luau", &script)]), input)
}

pub fn hooks(start: &str, tick: &str, input: &str) -> Run {
    try_hooks(start, tick, input).unwrap()
}

pub fn script(text: &str, input: &str) -> Run {
    Run::of(files(&[("main.luau", text)]), input).unwrap()
}

/// One of the samples' files.
pub fn asset(path: &str) -> &'static [u8] {
    std::fs::read(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games").join(path))
        .unwrap()
        .leak()
}

/// `main` and `others`, with the playground's hero and crate.
pub fn furnished(main: &str, others: &[(&str, &str)]) -> Files {
    furnished_with(
        main,
        &others.iter().map(|(path, text)| (*path, text.as_bytes().to_vec())).collect::<Vec<_>>(),
    )
}

fn furnished_with(main: &str, others: &[(&str, Vec<u8>)]) -> Files {
    let scripts = others
        .iter()
        .cloned()
        .chain([("main.luau", main.into())])
        .map(|(path, bytes)| (path.to_owned(), &*bytes.leak()));
    let models = ["hero.glb", "crate.glb", "barrel.glb", "thud.wav"]
        .map(|name| (name.to_owned(), asset(&format!("playground/assets/{name}"))));
    Files::embedded("game", scripts.chain(models).collect())
}

/// What the scripts of laws begin with. `s` is `state`.
pub const WORDS: &str = "local V, P, game = vector.create, position, {} \
    local function near(got, wanted, within) if not (math.abs(got - wanted) <= within) then error(`{got} is not {wanted}`, 2) end end \
    local function floor() return world.spawn { name = 'floor', shape = 'box', size_m = V(400, 2, 400), at = P(0, -1, 0) } end";

/// Runs `start`, then `tick` for some ticks, then `check`, once straight and once through reloads and restores.
#[track_caller]
pub fn law(start: &str, tick: &str, ticks: u64, check: &str) {
    law_with(&[], "", [start, tick, check], ticks);
}

#[track_caller]
pub fn law_with(modules: &[(&str, &str)], top: &str, hooks: [&str; 3], ticks: u64) {
    law_among(
        &modules.iter().map(|(path, text)| (*path, text.as_bytes().to_vec())).collect::<Vec<_>>(),
        top,
        hooks,
        ticks,
    );
}

#[track_caller]
pub fn law_among(modules: &[(&str, Vec<u8>)], top: &str, [start, tick, check]: [&str; 3], ticks: u64) {
    let main = format!(
        "{WORDS} {top} function game.start(s) {start} end
        function game.tick(s, dt) local t = time.tick if t == {ticks} then {check} s.checked = true return end {tick} end return game"
    );
    let [plain, restored] = [false, true].map(|restores| {
        let history = restores.then_some(karst_game::Settings::default().rewind);
        let mut run = Run::with(
            furnished_with(&main, modules),
            "",
            SessionOptions { history, ..SessionOptions::default() },
        )
        .unwrap_or_else(|error| panic!("{error}"));
        for tick in 0..=ticks {
            if restores && tick % 47 == 5 {
                run.reload().and_then(|()| run.seek(tick)).unwrap();
            }
            if let Err(error) = run.step(1) {
                panic!("tick {tick}: {error}");
            }
        }
        assert_eq!(run.state()["checked"], true);
        run.hash()
    });
    assert_eq!(plain, restored, "reloads and restores changed the game");
}
