//! All that a run has besides its input, so that another machine can play on from it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use karst_core::Result;
use karst_script::SaveInfo;
use karst_world::store::{Layer, WorldFile, Writer, encode};

use super::Session;
use crate::saves::Saved;

/// Beside the recording that goes on from it.
pub const CHECKPOINT: &str = "start.karst";

/// Each slot's label and tick.
type Slots = BTreeMap<String, (String, u64)>;

pub struct Checkpoint {
    /// `None` before a new game.
    saved: Option<Arc<Saved>>,
    parts: Vec<(String, Vec<u8>)>,
}

impl Checkpoint {
    pub fn write(mut self, path: &Path) -> Result<()> {
        self.parts.extend(self.saved.iter().flat_map(|own| own.parts()));
        let none = Layer::default();
        Writer::new(path, false)
            .write(&self.parts, self.saved.as_ref().map_or(&none, |own| &own.snapshot.world.edits))
    }
}

impl Session {
    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        let saved = if self.has_started {
            self.write_profile()?;
            Some(Arc::new(Saved::of(&self.game, &self.saves.game, String::new())?))
        } else {
            self.first_save.clone()
        };
        let slots: Slots = self
            .game
            .host()
            .saves
            .iter()
            .map(|(slot, own)| (slot.clone(), (own.label.clone(), own.ticks)))
            .collect();
        Ok(Checkpoint {
            saved,
            parts: vec![("profile".to_owned(), encode(&self.profile)), ("slots".to_owned(), encode(&slots))],
        })
    }

    /// Makes `start` go on from one, which is only read.
    pub fn begin_at(&mut self, path: &Path) -> Result<()> {
        let file = WorldFile::open(path)?;
        self.profile = file.part("profile")?;
        let slots = file.part::<Slots>("slots")?.into_iter();
        self.game.host_mut().saves =
            slots.map(|(slot, (label, ticks))| (slot, SaveInfo { label, ticks })).collect();
        self.adopt_volumes();
        if file.has_part("about")? { self.begin_from(path) } else { Ok(()) }
    }
}
