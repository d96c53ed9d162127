//! `karst run`, from its options to its output files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use karst_assets::Files;
use karst_core::Result;
use karst_core::model::Model;
use karst_core::view::Camera;
use karst_game::output::{check_writable, write_file};
use karst_game::{CHECKPOINT, MAX_INPUT_BYTES, Playback, SavePlace, Settings};
use karst_render::FrameStats;
use karst_world::Pace;
use serde_json::json;

use crate::headless::Studio;
use crate::picture::write_picture;
use crate::play::{Network, Play, PlayOptions};
use crate::show::Show;
use crate::visit::Visit;
use crate::window::clock::Clock;
use crate::{memory, window};

pub const DEFAULT_PICTURE: [u32; 2] = [1280, 720];

#[derive(Clone)]
pub struct Subject {
    /// For the window's title, the log's file and a recording's header.
    pub name: String,
    pub files: Files,
    /// The model to show; `None` plays the folder as a game.
    pub model: Option<String>,
}

impl Subject {
    /// Logs its warnings.
    pub fn load_model(&self) -> Result<Model> {
        let loaded = karst_assets::load_model(&self.files, self.model.as_deref().unwrap_or_default())?;
        loaded.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(loaded.model)
    }
}

#[derive(Debug, Clone, Default)]
pub struct RunOptions {
    pub headless: bool,
    pub ticks: Option<u64>,
    pub size: Option<[u32; 2]>,
    pub screenshot: Option<PathBuf>,
    pub camera: Option<Camera>,
    pub input: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub stats: Option<PathBuf>,
    pub save: Option<PathBuf>,
    pub sound: Option<PathBuf>,
    pub network: Network,
    /// Where a replay is kept up to date, in case of a crash.
    pub crash_folder: Option<PathBuf>,
    /// Puts the editor round a game.
    pub host: Option<Host>,
}

pub type Host = fn(Play, &Settings, &RunOptions) -> Result<Box<dyn Show>>;

/// When a run ends, other than by an error or a closed window.
pub struct Ending {
    ticks: Option<u64>,
    interrupted: Arc<AtomicBool>,
}

impl Ending {
    /// Ctrl-C ends the run in good order, so that its files are written. A second one kills it.
    fn new(ticks: Option<u64>) -> Self {
        let interrupted = Arc::new(AtomicBool::new(false));
        for &signal in signal_hook::consts::TERM_SIGNALS {
            let handled = signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))
                .and_then(|_| signal_hook::flag::register(signal, Arc::clone(&interrupted)));
            if let Err(error) = handled {
                tracing::debug!("signal {signal} will end the run at once: {error}");
            }
        }
        // A write past a limit on the size of files then fails like any other.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        Self { ticks, interrupted }
    }

    pub fn is_due(&self, show: &dyn Show) -> bool {
        show.has_quit()
            || self.ticks.is_some_and(|last| show.ticks() >= last)
            || self.interrupted.load(Ordering::Relaxed)
    }
}

/// `karst relay`, until it is interrupted.
pub fn relay(address: &str) -> Result<()> {
    use karst_net::transport::{address, relay::Relay};
    let mut relay =
        Relay::bind(address::resolve(address, address::RELAY_PORT).map_err(|own| own.in_file("--listen"))?)?;
    relay.address().iter().for_each(|own| tracing::info!("listening on {own}"));
    let ending = Ending::new(None);
    while !ending.interrupted.load(Ordering::Relaxed) {
        relay.turn();
    }
    Ok(())
}

pub fn run(subject: &Subject, settings: &Settings, options: &RunOptions) -> Result<()> {
    [&options.screenshot, &options.record, &options.stats, &options.sound]
        .into_iter()
        .flatten()
        .try_for_each(|path| check_writable(path))?;
    // A save that cannot be written can still be played from.
    options.save.iter().filter(|path| !path.is_file()).try_for_each(|path| check_writable(path))?;
    let playback = options.input.as_deref().map(read_playback).transpose()?.unwrap_or_default();
    let needs_no_time = (subject.model.is_some() || options.screenshot.is_some()) && options.input.is_none();
    let own_end = playback.ticks().or(needs_no_time.then_some(1)).filter(|_| options.headless);
    let mut show = open(subject, settings, options, playback)?;
    let ending = Ending::new(options.ticks.or(own_end));

    let (mut drawn, mut studio) = (None, None);
    let played = play(&mut *show, &subject.name, settings, options, &ending, (&mut drawn, &mut studio));
    memory::note_exit(&*show, studio.as_ref().map(|own| &own.gpu));
    let finished = show.finish(played.is_ok());
    let reported = options.stats.as_ref().map_or(Ok(()), |path| write_stats(path, &*show, drawn));
    played.and(finished).and(reported)
}

fn open(
    subject: &Subject,
    settings: &Settings,
    options: &RunOptions,
    playback: Playback,
) -> Result<Box<dyn Show>> {
    let checkpoint = options
        .input
        .as_ref()
        .filter(|_| playback.has_checkpoint())
        .map(|own| own.with_file_name(CHECKPOINT));
    let own_saves = crate::places::saves(&subject.name)
        .filter(|_| !options.headless && checkpoint.is_none())
        .map(|own| own.join("main.karst"));
    // A recording has the remote players' inputs in it already.
    let is_replay = playback.ticks().is_some() && options.network == Network::AsAsked;
    let own = PlayOptions {
        network: if is_replay { Network::Off } else { options.network.clone() },
        playback,
        record: options.record.clone(),
        saves: options
            .save
            .clone()
            .map(SavePlace::Continued)
            .or(own_saves.filter(|_| subject.model.is_none()).map(SavePlace::Kept))
            .unwrap_or_default(),
        sound: options.sound.clone(),
        has_window: !options.headless,
        is_attended: !options.headless && options.ticks.is_none() && subject.files.pack_path().is_none(),
        crash_folder: options.crash_folder.clone(),
        chosen: crate::places::settings(&subject.name).filter(|_| subject.model.is_none()),
        verifies_state: false,
    };
    if subject.model.is_some() && options.network != Network::AsAsked {
        return Err(karst_core::Error::new("only a game can be played over a network")
            .in_file(&subject.name)
            .remedy("name a folder with a `main.luau`"));
    } else if subject.model.is_some() {
        let is_played = [&options.input, &options.record, &options.save, &options.sound]
            .iter()
            .any(|path| path.is_some());
        return Ok(Box::new(Visit::new(subject, settings, options.camera, is_played, own)?));
    }
    let mut play = Play::new(subject, settings, own)?;
    play.fixed_camera = options.camera;
    checkpoint.iter().try_for_each(|path| play.session.begin_at(path))?;
    if let Some(path) = &options.input {
        play.mismatches().iter().for_each(|mismatch| {
            tracing::warn!("{}: {mismatch}, so it may play differently", path.display())
        });
    }
    match options.host {
        Some(host) => host(play, settings, options),
        None => Ok(Box::new(play)),
    }
}

fn play(
    show: &mut dyn Show,
    name: &str,
    settings: &Settings,
    options: &RunOptions,
    ending: &Ending,
    (drawn, studio): (&mut Option<FrameStats>, &mut Option<Studio>),
) -> Result<()> {
    let size = options.size.unwrap_or(DEFAULT_PICTURE);
    *studio = if options.headless {
        // A missing GPU is found before the run, not after it.
        let studio = options.screenshot.as_ref().map(|_| Studio::headless(settings)).transpose()?;
        studio.iter().try_for_each(|studio| studio.gpu.check_size(size))?;
        show.start()?;
        if ending.ticks.is_none() {
            tracing::info!("without `--ticks`, this runs until `app.quit()` or Ctrl-C");
        }
        let mut clock = None;
        while !ending.is_due(show) {
            clock = show.is_live().then(|| clock.unwrap_or_else(|| Clock::new(Instant::now())));
            while let Some(own) =
                clock.as_mut().and_then(|own| (!own.take_tick(Instant::now())).then_some(own))
            {
                std::thread::sleep(own.next_tick().saturating_duration_since(Instant::now()));
            }
            show.tick()?;
        }
        studio
    } else {
        Some(window::run(show, name, settings, options.size, ending, drawn)?)
    };
    let Some((studio, path)) = studio.as_mut().zip(options.screenshot.as_ref()) else { return Ok(()) };
    let picture = studio.picture(size)?;
    studio.frame.inspection = settings.inspection;
    if settings.inspection == karst_core::render::Inspection::Rooms {
        // Their colours are those that the GPU found in an earlier frame.
        let stats = studio.draw(show, &picture, Pace::Complete)?;
        studio.renderer.settle(stats)?;
    }
    let stats = studio.draw(show, &picture, Pace::Complete)?;
    *drawn = Some(studio.renderer.settle(stats)?);
    write_picture(path, &picture.read(&studio.gpu)?)
}

pub(crate) fn read_playback(path: &Path) -> Result<Playback> {
    Playback::parse(&karst_assets::read_text_file(path, MAX_INPUT_BYTES)?)
        .map_err(|error| error.in_file(path.display()))
}

fn write_stats(path: &Path, show: &dyn Show, drawn: Option<FrameStats>) -> Result<()> {
    let mut stats = show.summary()?;
    stats["chunks_loaded"] = json!(show.chunks().0);
    stats["peak_rss_mb"] = json!(memory::peak_resident_mb());
    if let Some(frame) = drawn {
        stats["draw_calls"] = json!(frame.draw_calls);
        stats["triangles"] = json!(frame.triangles);
        stats["rooms_drawn"] = json!(frame.rooms_drawn);
    }
    write_file(path, format!("{stats:#}\n").as_bytes())
}
