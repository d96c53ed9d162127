//! Where mixed sound goes: to a device, or to a buffer that follows the game's own time.

use karst_core::TICKS_PER_SECOND;
use kira::backend::{Backend, Renderer};
use kira::sound::SoundData;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};

use super::MAX_VOICES;

const SAMPLES_PER_SECOND: u32 = 48_000;
/// An hour, in both channels.
const MAX_SAMPLES: usize = 2 * 3_600 * SAMPLES_PER_SECOND as usize;

pub enum Output {
    /// A game with no sound never opens the device.
    Unopened,
    Silent,
    Device(Box<AudioManager<DefaultBackend>>),
    Buffer(Box<AudioManager<Buffer>>),
}

#[derive(Default)]
pub struct Buffer {
    renderer: Option<Renderer>,
    /// Left and right by turns.
    samples: Vec<i16>,
}

impl Backend for Buffer {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self::default(), SAMPLES_PER_SECOND))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.renderer = Some(renderer);
        Ok(())
    }
}

fn manager<B: Backend<Settings: Default>>() -> Result<Box<AudioManager<B>>, B::Error> {
    // Those that are fading out take room too.
    let main_track_builder = MainTrackBuilder::new().sound_capacity(2 * MAX_VOICES);
    AudioManager::new(AudioManagerSettings { main_track_builder, ..AudioManagerSettings::default() })
        .map(Box::new)
}

impl Output {
    pub fn buffer() -> Self {
        manager().map_or(Self::Silent, Self::Buffer)
    }

    pub fn is_silent(&mut self) -> bool {
        if matches!(self, Self::Unopened) {
            *self = manager()
                .inspect_err(|error| tracing::info!("there is no sound: {error}"))
                .map_or(Self::Silent, Self::Device);
        }
        matches!(self, Self::Silent)
    }

    pub fn play<D: SoundData>(&mut self, data: D) -> Option<D::Handle> {
        match self {
            Self::Unopened | Self::Silent => None,
            Self::Device(manager) => manager.play(data).ok(),
            Self::Buffer(manager) => manager.play(data).ok(),
        }
    }

    /// A device keeps its own time.
    pub fn mix_tick(&mut self) {
        let Self::Buffer(manager) = self else { return };
        let Buffer { renderer: Some(renderer), samples } = manager.backend_mut() else { return };
        let mut mixed = [0.0; (2 * SAMPLES_PER_SECOND / TICKS_PER_SECOND) as usize];
        renderer.on_start_processing();
        renderer.process(&mut mixed, 2);
        samples
            .extend(mixed.iter().take(MAX_SAMPLES - samples.len()).map(|sample| (sample * 32_767.0) as i16));
    }

    /// What the buffer holds, as a file.
    pub fn wav(&mut self) -> Vec<u8> {
        let samples = if let Self::Buffer(manager) = self { &manager.backend_mut().samples[..] } else { &[] };
        let (bytes, word) = (2 * samples.len() as u32, u32::to_le_bytes);
        // Plain 16-bit samples in two channels.
        let format =
            [word(16), [1, 0, 2, 0], word(SAMPLES_PER_SECOND), word(4 * SAMPLES_PER_SECOND), [4, 0, 16, 0]];
        let header = [*b"RIFF", word(36 + bytes), *b"WAVE", *b"fmt "]
            .into_iter()
            .chain(format)
            .chain([*b"data", word(bytes)]);
        header.flatten().chain(samples.iter().flat_map(|sample| sample.to_le_bytes())).collect()
    }
}
