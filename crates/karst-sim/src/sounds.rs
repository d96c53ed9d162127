//! What is to be heard. Loops are part of the game; a sound that ends is only passed on.

use std::collections::BTreeMap;

use glam::DVec3;
use karst_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::EntityId;

const MAX_LOOPS: usize = 1_000;
const MAX_GROUPS: usize = 64;
/// In one tick. Far more than can be told apart.
const MAX_CUES: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum SoundPlace {
    Everywhere,
    At(DVec3),
    On(EntityId),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    /// A path from the game's folder.
    pub file: String,
    pub place: SoundPlace,
    /// Where its entity was when it began, since that may go before the sound is heard.
    pub from: DVec3,
    #[serde(default)]
    pub space: crate::SpaceId,
    pub range_m: f32,
    pub volume: f32,
    pub pitch: f32,
    pub group: String,
    pub loops: bool,
    /// It is decoded as it plays.
    pub streams: bool,
    pub fade_s: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Cue {
    Play(u64, Sound),
    Stop { id: u64, fade_s: f32 },
    Adjust { id: u64, volume: Option<f32>, pitch: Option<f32> },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Sounds {
    last_id: u64,
    pub loops: BTreeMap<u64, Sound>,
    music: Option<(u64, String)>,
    /// By group. `master` multiplies all, and one that is not here is at 1. They are the player's, like bindings.
    #[serde(skip)]
    pub volumes: BTreeMap<String, f32>,
    /// Since they were last taken.
    #[serde(skip)]
    pub cues: Vec<Cue>,
}

impl Sounds {
    pub fn play(&mut self, sound: Sound) -> Result<u64> {
        if sound.loops && self.loops.len() == MAX_LOOPS {
            return Err(Error::new(format!("{MAX_LOOPS} loops are playing already"))
                .remedy("start a loop once, and keep its number"));
        }
        self.last_id += 1;
        if sound.loops {
            self.loops.insert(self.last_id, sound);
        } else {
            self.cue(Cue::Play(self.last_id, sound));
        }
        Ok(self.last_id)
    }

    /// Returns whether that is the music now. If so, it goes on at this volume.
    pub fn keep_music(&mut self, file: &str, volume: f32) -> bool {
        let playing = self.music.as_ref().filter(|(_, own)| own == file).map(|(id, _)| *id);
        playing.inspect(|id| self.adjust(*id, Some(volume), None)).is_some()
    }

    pub fn set_music(&mut self, music: Option<Sound>, fade_s: f32) -> Result<()> {
        self.music.take().into_iter().for_each(|(id, _)| self.stop(id, fade_s));
        self.music = music
            .map(|new| Ok((new.file.clone(), self.play(new)?)))
            .transpose()?
            .map(|(file, id)| (id, file));
        Ok(())
    }

    pub fn stop(&mut self, id: u64, fade_s: f32) {
        self.loops.remove(&id);
        self.cue(Cue::Stop { id, fade_s });
    }

    pub fn adjust(&mut self, id: u64, volume: Option<f32>, pitch: Option<f32>) {
        match self.loops.get_mut(&id) {
            Some(sound) => {
                (sound.volume, sound.pitch) = (volume.unwrap_or(sound.volume), pitch.unwrap_or(sound.pitch))
            }
            None => self.cue(Cue::Adjust { id, volume, pitch }),
        }
    }

    pub fn volume(&self, group: &str) -> f32 {
        self.volumes.get(group).copied().unwrap_or(1.0)
    }

    pub fn set_volume(&mut self, group: String, volume: f32) -> Result<()> {
        if self.volumes.len() == MAX_GROUPS && !self.volumes.contains_key(&group) {
            return Err(Error::new(format!("there are already {MAX_GROUPS} groups")).remedy("use fewer"));
        }
        self.volumes.insert(group, volume);
        Ok(())
    }

    pub(crate) fn forget_gone(&mut self, exists: impl Fn(EntityId) -> bool) {
        self.loops.retain(|_, sound| !matches!(sound.place, SoundPlace::On(id) if !exists(id)));
    }

    /// Keeps its own numbers clear of a server's.
    pub(crate) fn number_from(&mut self, id: u64) {
        self.last_id = id;
    }

    pub fn cue(&mut self, cue: Cue) {
        if self.cues.len() < MAX_CUES {
            self.cues.push(cue);
        }
    }
}
