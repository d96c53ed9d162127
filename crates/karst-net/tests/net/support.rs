use glam::DVec3;
use karst_assets::Files;
use karst_game::settings::{Conditions, NetSettings};
use karst_game::{Header, Inputs, Recorder, Session, SessionOptions};
use karst_net::Terms;
use karst_net::client::{Client, Line};
use karst_net::server::Server;
use karst_net::transport::memory::Memory;
use karst_sim::Input;
use serde_json::Value;

pub const POOR: Conditions = Conditions { delay_ms: 150.0, jitter_ms: 30.0, loss: 0.05 };
pub const ARENA: &str = include_str!("../../../../bench/arena/main.luau");

pub fn cases(count: u64) -> u64 {
    if std::env::var_os("KARST_SOAK").is_some() { 100 * count } else { count }
}

pub fn sample(name: &str) -> Files {
    Files::game(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games").join(name)).unwrap()
}

/// With a sample's art.
pub fn script(sample_name: &str, text: &str) -> Files {
    sample(sample_name).and("main.luau", text.into())
}

/// The arena, with more after its own hooks.
pub fn arena(more: &str) -> Files {
    let wrap = "local function also(name, hook) local old = game[name] game[name] = function(...) if old then old(...) end hook(...) end end";
    script("playground", &ARENA.replace("return game", &format!("{wrap}\n{more}\nreturn game")))
}

pub fn session(files: &Files) -> Session {
    Session::new(files.clone(), SessionOptions::default()).unwrap()
}

pub fn place(session: &Session, name: &str) -> Option<DVec3> {
    session.game.world().named_entities().find(|own| own.0 == name).map(|own| own.1.position)
}

pub struct Seat {
    pub session: Session,
    pub client: Client,
    pub input: Input,
    pub sounds: usize,
}

impl Seat {
    pub fn sees(&self, name: &str) -> Option<DVec3> {
        place(&self.session, name)
    }

    pub fn state(&self) -> Value {
        self.session.game.state_json().unwrap()
    }

    pub fn set(&mut self, actions: &[(&str, f64)]) {
        actions.iter().for_each(|(action, value)| self.input.set(action, *value));
    }

    pub fn labels(&mut self) -> Vec<String> {
        let widgets = self
            .session
            .draw(
                self.client.player.unwrap(),
                karst_script::widgets::Viewer { aspect: 1.5, ..Default::default() },
            )
            .unwrap()
            .widgets
            .into_iter();
        widgets
            .filter_map(|own| {
                if let karst_script::widgets::WidgetKind::Label(text) = own.kind {
                    Some(text.into())
                } else {
                    None
                }
            })
            .collect()
    }
}

pub struct Party {
    pub files: Files,
    pub session: Session,
    pub server: Server,
    pub wires: Memory,
    pub terms: Terms,
    pub seats: Vec<Seat>,
    pub recorder: Recorder,
}

impl Party {
    pub fn of(files: Files, clients: u64) -> Self {
        Self::with(files, clients, NetSettings::default())
    }

    pub fn with(files: Files, clients: u64, settings: NetSettings) -> Self {
        let (mut session, wires) = (session(&files), Memory::default());
        session.start().unwrap();
        let terms = Terms::of("game", &mut session.game).unwrap();
        let server = Server::new(Box::new(wires.clone()), terms.clone(), "game", settings, 1);
        let recorder =
            Recorder::new(Header { seed: 0, engine: "any".to_owned(), game: "game".to_owned() }, &[], 0);
        let mut own = Self { files, session, server, wires, terms, seats: Vec::new(), recorder };
        (0..clients).for_each(|person| _ = own.join(person, POOR));
        own
    }

    pub fn line(&self, person: u64, conditions: Conditions) -> Line {
        Line::new(Box::new(self.wires.connect(conditions, person)), self.terms.clone(), None)
    }

    pub fn join(&mut self, person: u64, conditions: Conditions) -> &mut Seat {
        let (mut session, mut client) = (session(&self.files), Client::new(self.line(person, conditions)));
        while !client.try_to_enter(&mut session).unwrap() {
            self.step(1);
        }
        self.seats.push(Seat { session, client, input: Input::default(), sounds: 0 });
        self.seats.last_mut().unwrap()
    }

    pub fn step(&mut self, ticks: u64) {
        for _ in 0..ticks {
            let mut inputs = Inputs::new();
            self.server.before_tick(&mut self.session, &mut inputs).unwrap();
            self.recorder.record(self.session.clock, &inputs);
            self.session.step(&inputs).unwrap();
            self.server.after_tick(&mut self.session).unwrap();
            self.session.game.world_mut().sounds.cues.clear();
            for seat in &mut self.seats {
                seat.client.tick(&mut seat.session, &seat.input).unwrap();
                seat.input.texts.clear();
                seat.sounds += seat.session.game.world_mut().sounds.cues.drain(..).count();
            }
        }
    }

    pub fn press(&mut self, seat: usize, action: &str) {
        for value in [1.0, 0.0] {
            self.seats[seat].input.set(action, value);
            self.step(1);
        }
    }

    pub fn travel(&mut self, seat: usize, x: f64, z: f64) {
        self.seats[seat].set(&[("x", x), ("z", z)]);
        self.press(seat, "travel");
        self.step(60);
    }

    pub fn state(&self) -> Value {
        self.session.game.state_json().unwrap()
    }

    /// Once all is still: each client has the server's `state`, and its entities where the server has them.
    pub fn assert_agreement(&self, within_m: f64) {
        let server = self.session.game.world();
        for seat in &self.seats {
            let own = seat.session.game.world();
            assert_eq!(seat.state(), self.state());
            for id in own.ids().into_iter().filter(|id| !own.is_distant(*id)) {
                let [own, true_one] = [&own, &server].map(|world| world.pose(id).unwrap().position);
                assert!(own.distance(true_one) <= within_m, "{id:?} is at {own}, not {true_one}");
            }
            let eye = server.eye(seat.client.player.unwrap()).unwrap();
            for id in server.ids_in(eye.space) {
                let is_near = server.pose(id).unwrap().position.distance(eye.at) < 300.0
                    && server.identity(id).unwrap().style.held_by.is_none();
                assert!(!is_near || (own.exists(id) && !own.is_distant(id)), "{id:?} is missing");
            }
        }
    }
}
