//! Plays what the world says is to be heard. Nothing here feeds back into the game.

mod output;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use karst_assets::{Files, Stamps, read_sound};

use karst_core::{Error, Result, TICK_SECONDS};
use karst_sim::{Cue, Sound, SoundPlace, Viewpoint, World};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{FromFileError, PlaybackState, Region};
use kira::{Decibels, Tween};

use output::Output;

const MAX_VOICES: usize = 128;
/// A larger file is decoded as it plays, like music.
const MAX_DECODED_FILE_BYTES: usize = 8 << 20;
/// 512 MiB, or 23 minutes. A small file can unpack to far more.
const MAX_DECODED_FRAMES: usize = 64 << 20;
/// The share of its range within which a sound is at full volume.
const NEAR_SHARE: f32 = 0.1;
/// A sound at one side is still heard a little at the other.
const MOST_PAN: f32 = 0.85;

pub struct Mixer {
    files: Files,
    stamps: Stamps,
    pub volume: f32,
    output: Output,
    decoded: BTreeMap<String, StaticSoundData>,
    /// Files that have been warned of.
    faulty: BTreeSet<String>,
    voices: BTreeMap<u64, Voice>,
}

struct Voice {
    sound: Sound,
    handle: Handle,
}

enum Handle {
    Decoded(StaticSoundHandle),
    Streamed(StreamingSoundHandle<FromFileError>),
}

/// kira's two kinds of sound have the same methods, and no trait for them.
macro_rules! either {
    ($voice:expr, $handle:ident => $work:expr) => {
        match &mut $voice.handle {
            Handle::Decoded($handle) => $work,
            Handle::Streamed($handle) => $work,
        }
    };
}

fn over(seconds: f32) -> Tween {
    Tween {
        duration: Duration::from_secs_f32(seconds.clamp(TICK_SECONDS as f32, 3_600.0)),
        ..Tween::default()
    }
}

impl Voice {
    fn stop(mut self, fade_s: f32) {
        either!(self, handle => handle.stop(over(fade_s)));
    }
}

/// Its gain and its pan, for the nearest of the ears.
fn heard(sound: &Sound, world: &World, ears: &[Viewpoint]) -> (f32, f32) {
    let gain = sound.volume
        * world.sounds.volume("master")
        * if sound.group == "master" { 1.0 } else { world.sounds.volume(&sound.group) };
    if sound.place == SoundPlace::Everywhere {
        return (gain, 0.0);
    }
    let space = if let SoundPlace::On(entity) = sound.place {
        world.identity(entity).map_or(sound.space, |own| own.space)
    } else {
        sound.space
    };
    let ways = ears.iter().filter(|ear| ear.space == space).map(|Viewpoint { camera, .. }| {
        camera.rotation.inverse()
            * (world.nearest_copy(space, sound.from, camera.position) - camera.position).as_vec3()
    });
    let Some(seen) = ways.min_by(|a, b| a.length().total_cmp(&b.length())) else { return (0.0, 0.0) };
    let share = seen.length() / sound.range_m;
    let falloff = NEAR_SHARE / share.max(NEAR_SHARE) * (1.0 - share.powi(4)).max(0.0);
    (gain * falloff, MOST_PAN * seen.x / seen.length().max(1.0))
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

fn source(sound: &Sound, world: &World) -> DVec3 {
    match sound.place {
        SoundPlace::Everywhere => sound.from,
        SoundPlace::At(place) => place,
        SoundPlace::On(entity) => world.pose(entity).map_or(sound.from, |pose| pose.position),
    }
}

impl Mixer {
    pub fn new(files: &Files, volume: f32, is_buffered: bool) -> Self {
        let (stamps, output) =
            (Stamps::default(), if is_buffered { Output::buffer() } else { Output::Unopened });
        Self {
            files: files.noting(&stamps),
            stamps,
            volume,
            output,
            decoded: BTreeMap::new(),
            faulty: BTreeSet::new(),
            voices: BTreeMap::new(),
        }
    }

    /// Once a tick. A game that is held still is silent.
    pub fn update(&mut self, world: &mut World, ears: &[Viewpoint], is_running: bool) {
        let volume = if is_running { self.volume } else { 0.0 };
        let (cues, world) = (std::mem::take(&mut world.sounds.cues), &*world);
        let mix = |sound: &mut Sound| {
            sound.from = source(sound, world);
            let (gain, pan) = heard(sound, world, ears);
            (decibels(gain * volume), pan)
        };
        for cue in cues {
            match cue {
                Cue::Play(id, sound) => self.start(id, sound, mix),
                Cue::Stop { id, fade_s } => {
                    self.voices.remove(&id).into_iter().for_each(|voice| voice.stop(fade_s))
                }
                Cue::Adjust { id, volume, pitch } => {
                    self.voices.get_mut(&id).into_iter().for_each(|Voice { sound, .. }| {
                        (sound.volume, sound.pitch) =
                            (volume.unwrap_or(sound.volume), pitch.unwrap_or(sound.pitch));
                    })
                }
            }
        }
        // Loops are the world's own, so a load or a rewind changes them with no cue.
        let is_over = |id: &u64, voice: &mut Voice| match world
            .sounds
            .loops
            .get(id)
            .filter(|own| own.file == voice.sound.file)
        {
            Some(own) => {
                voice.sound.clone_from(own);
                let (level, _) = mix(&mut voice.sound);
                is_out_of_reach(&voice.sound, level)
            }
            None => voice.sound.loops || either!(voice, handle => handle.state()) == PlaybackState::Stopped,
        };
        self.voices.extract_if(.., is_over).for_each(|(_, voice)| voice.stop(0.1));
        for (id, sound) in &world.sounds.loops {
            if !self.voices.contains_key(id) {
                self.start(*id, sound.clone(), mix);
            }
        }
        for voice in self.voices.values_mut() {
            let ((level, pan), pitch) = (mix(&mut voice.sound), f64::from(voice.sound.pitch));
            either!(voice, handle => {
                handle.set_volume(level, over(0.0));
                handle.set_panning(pan, over(0.0));
                handle.set_playback_rate(pitch, over(0.0));
            });
        }
        self.output.mix_tick();
    }

    /// Loops start again, from the new file.
    pub fn reload_if_changed(&mut self) {
        if self.stamps.take_changed(&self.files) {
            (self.decoded, self.faulty) = Default::default();
            self.voices.extract_if(.., |_, voice| voice.sound.loops).for_each(|(_, voice)| voice.stop(0.1));
        }
    }

    pub fn wav(&mut self) -> Vec<u8> {
        self.output.wav()
    }

    fn start(&mut self, id: u64, mut sound: Sound, mix: impl Fn(&mut Sound) -> (Decibels, f32)) {
        let mixed = mix(&mut sound);
        let is_wanted = self.voices.len() < MAX_VOICES
            && !is_out_of_reach(&sound, mixed.0)
            && !self.faulty.contains(&sound.file);
        if is_wanted && !self.output.is_silent() {
            match self.open(&sound, mixed) {
                Ok(handle) => handle
                    .and_then(|handle| self.voices.insert(id, Voice { sound, handle }))
                    .into_iter()
                    .for_each(|old| old.stop(0.1)),
                Err(error) => {
                    tracing::warn!("{error}");
                    self.faulty.insert(sound.file);
                }
            }
        }
    }

    fn open(&mut self, sound: &Sound, (level, pan): (Decibels, f32)) -> Result<Option<Handle>> {
        let undecodable = |error: &dyn std::fmt::Display| {
            Error::new(format!("cannot be played: {error}"))
                .in_file(self.files.display(&sound.file))
                .remedy("save it again as WAV, OGG Vorbis, MP3 or FLAC, in mono or stereo")
        };
        let (region, fade) =
            (sound.loops.then(Region::default), (sound.fade_s > 0.0).then(|| over(sound.fade_s)));
        let check = |frames: usize, length: Duration| {
            let is_sound =
                frames > 1 && (1_000.0..800_000.0).contains(&(frames as f64 / length.as_secs_f64()));
            if is_sound {
                Ok(())
            } else {
                Err(undecodable(&"it is empty, or its sample rate is not a sound's"))
            }
        };
        macro_rules! set_up {
            ($data:expr) => {
                $data
                    .volume(level)
                    .panning(pan)
                    .playback_rate(f64::from(sound.pitch))
                    .loop_region(region)
                    .fade_in_tween(fade)
            };
        }
        if !self.decoded.contains_key(&sound.file) {
            let bytes: Arc<[u8]> = read_sound(&self.files, &sound.file)?.into();
            let stream = StreamingSoundData::from_cursor(Cursor::new(Arc::clone(&bytes)));
            // A buffer is filled faster than a decoder's thread could keep up with.
            let is_live = !matches!(self.output, Output::Buffer(_));
            if (is_live && (sound.streams || bytes.len() > MAX_DECODED_FILE_BYTES))
                || stream.as_ref().is_ok_and(|own| own.num_frames() > MAX_DECODED_FRAMES)
            {
                let data = stream.map_err(|error| undecodable(&error))?;
                check(data.num_frames(), data.duration())?;
                return Ok(self.output.play(set_up!(data)).map(Handle::Streamed));
            }
            let data =
                StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(|error| undecodable(&error))?;
            check(data.num_frames(), if data.sample_rate > 0 { data.duration() } else { Duration::ZERO })?;
            self.decoded.insert(sound.file.clone(), data);
        }
        Ok(self.output.play(set_up!(self.decoded[&sound.file])).map(Handle::Decoded))
    }
}

/// A loop that is too far to hear leaves its voice to others.
fn is_out_of_reach(sound: &Sound, level: Decibels) -> bool {
    sound.loops && sound.place != SoundPlace::Everywhere && level == Decibels::SILENCE
}
