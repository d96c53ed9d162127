//! What script calls act on. It outlives any one script VM.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use karst_assets::{Files, Stamps, Translations};
use karst_core::random::Random;
use karst_core::ui::Mark;
use karst_sim::{PlayerId, World};

use crate::widgets::Screen;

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
    /// Whether someone is there to answer `breakpoint()`.
    pub stops_at_breakpoints: bool,
    pub has_met_breakpoint: bool,
    /// What the test that is running waits for.
    pub test_step: Option<TestStep>,
    /// By path, in place of their files: the scenes that the editor has open.
    pub scene_texts: BTreeMap<String, String>,
    /// While the editor is running a script.
    pub editing: Option<crate::Editing>,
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
            stops_at_breakpoints: false,
            has_met_breakpoint: false,
            test_step: None,
            scene_texts: BTreeMap::new(),
            editing: None,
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

    pub(crate) fn random(&mut self) -> &mut Random {
        if self.phase == Phase::Playing { &mut self.world.random } else { &mut self.scratch_random }
    }
}
