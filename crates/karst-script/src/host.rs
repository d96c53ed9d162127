//! What script calls act on. It outlives any one script VM.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::network::{Letter, NetRequest, NetStatus};
use karst_assets::{Files, Stamps, Translations};
use karst_core::random::Random;
use karst_core::ui::Mark;
use karst_sim::{PlayerId, World};

use crate::widgets::Screen;

/// For `Host::muted_prints`.
pub const ALL_PRINTS: usize = usize::MAX;

pub struct Host {
    pub world: World,
    pub files: Files,
    /// The actions that a device, a widget or an input file can send. Reading any other warns, once.
    pub known_actions: BTreeSet<String>,
    /// The controls of each action, for `draw` to show.
    pub bindings: BTreeMap<String, Vec<String>>,
    /// What `draw` has described so far.
    pub screen: Screen,
    /// From the last tick, and then from `draw`.
    pub marks: [Vec<Mark>; 2],
    pub requests: Vec<Request>,
    /// By slot.
    pub saves: BTreeMap<String, SaveInfo>,
    pub save_error: Option<String>,
    pub quit_requested: bool,
    /// A tick that is run again must not print again. These count its lines: so far, and those to skip.
    pub prints: usize,
    pub muted_prints: usize,
    /// It prints nothing at all.
    pub is_silent: bool,
    /// Whether someone is there to answer `breakpoint()`.
    pub stops_at_breakpoints: bool,
    pub has_met_breakpoint: bool,
    /// What the test that is running waits for.
    pub test_step: Option<TestStep>,
    /// By path, in place of their files: the scenes that the editor has open.
    pub scene_texts: BTreeMap<String, String>,
    /// While the editor is running a script.
    pub editing: Option<crate::Editing>,
    /// What the step that a test waited for has found, as the first item of the first table.
    pub test_answer: Option<crate::ScriptData>,
    pub net: NetStatus,
    /// Of the last tick.
    pub letters: Vec<Letter>,
    /// In `join`, `leave` and `control`.
    pub(crate) acts_for: Option<PlayerId>,
    /// In `control`, which that player's own machine runs too.
    pub(crate) is_in_control: bool,
    pub(crate) is_testing: bool,
    /// Files that are known to be sounds.
    pub(crate) sounds: BTreeSet<String>,
    /// Images and fonts that are known to be there.
    pub(crate) ui_files: RefCell<BTreeSet<String>>,
    /// Once it has been asked for, with what notices a change to its file.
    pub(crate) translations: (RefCell<Option<Rc<Translations>>>, Stamps),
    pub(crate) phase: Phase,
    /// Whom bare `input` and `camera` mean.
    pub(crate) player: PlayerId,
    /// The space that calls act on, in place of that of the player's camera.
    pub(crate) space: Option<karst_sim::SpaceId>,
    /// For `math.random` where the game may not change. No snapshot holds it.
    pub(crate) scratch_random: Random,
}

/// What a script asks of the program, for when the tick has ended. The slot `""` is the main save.
#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    Save { slot: String, label: String, wait: bool },
    Load(String),
    Delete(String),
    NewGame,
    Menu,
    Net(NetRequest),
    Bind { player: PlayerId, action: String, controls: Vec<String> },
}

#[derive(Debug, Clone, PartialEq)]
pub struct SaveInfo {
    pub label: String,
    pub ticks: u64,
}

/// What a widget sends.
#[derive(Debug, Clone, PartialEq)]
pub enum Sent {
    Number(f64),
    Text(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum TestStep {
    Ticks(u64),
    Hold {
        player: PlayerId,
        action: String,
        value: f64,
    },
    /// For the next tick.
    Send {
        player: PlayerId,
        action: String,
        value: Sent,
    },
    Connect {
        delay_ms: f64,
        jitter_ms: f64,
        loss: f64,
        returning: Option<PlayerId>,
    },
    Disconnect(PlayerId),
    Client(PlayerId),
    Click(String),
    ExpectText(String),
    Play(String),
    Screenshot {
        name: String,
        size: [u32; 2],
        tolerance: f64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// A module's top level, which runs again at every reload.
    Loading,
    Playing,
    Drawing,
}

impl Host {
    pub fn new(files: Files, seed: u64) -> Self {
        Self {
            world: World::new(files.clone(), seed),
            files,
            known_actions: BTreeSet::new(),
            bindings: BTreeMap::new(),
            screen: Screen::default(),
            marks: Default::default(),
            requests: Vec::new(),
            saves: BTreeMap::new(),
            save_error: None,
            quit_requested: false,
            prints: 0,
            muted_prints: 0,
            is_silent: false,
            stops_at_breakpoints: false,
            has_met_breakpoint: false,
            test_step: None,
            scene_texts: BTreeMap::new(),
            editing: None,
            test_answer: None,
            net: NetStatus::default(),
            letters: Vec::new(),

            acts_for: None,
            is_in_control: false,
            is_testing: false,
            sounds: BTreeSet::new(),
            ui_files: RefCell::default(),
            translations: Default::default(),
            phase: Phase::Loading,
            player: PlayerId::FIRST,
            space: None,
            scratch_random: Random(0),
        }
    }

    pub(crate) fn translations(&self) -> karst_core::Result<Rc<Translations>> {
        let (mut known, stamps) = (self.translations.0.borrow_mut(), &self.translations.1);
        let table =
            known.take().map_or_else(|| Translations::load(&self.files.noting(stamps)).map(Rc::new), Ok)?;
        Ok(Rc::clone(known.insert(table)))
    }

    /// Whether a server is running a call for a player who is elsewhere. `bound` is whose `input` it is of.
    pub(crate) fn acts_for_remote(&self, bound: Option<PlayerId>) -> bool {
        let player =
            bound.or(self.acts_for.filter(|_| self.is_in_control)).and_then(|id| self.world.players.get(&id));
        !self.world.is_mirror && player.is_some_and(|own| own.is_remote)
    }

    /// Counts something that leaves the game, such as a printed line. It is false if this tick has done that before.
    pub(crate) fn is_first_time(&mut self) -> bool {
        // What a top level does is not counted, since it may not run again when its tick does.
        let is_loading = self.phase == Phase::Loading;
        self.prints += usize::from(!is_loading);
        !self.is_silent
            && if is_loading { self.muted_prints != ALL_PRINTS } else { self.prints > self.muted_prints }
    }

    pub(crate) fn random(&mut self) -> &mut Random {
        if self.phase == Phase::Playing { &mut self.world.random } else { &mut self.scratch_random }
    }
}
