//! `karst.toml` and `--set`. One table names every setting.

mod bindings;
mod chosen;
mod file;
mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use bindings::{Binding, Bindings, is_on_gamepad};
pub use chosen::Chosen;
use karst_core::render::{Backend, Inspection, Path, Quality, RenderOptions, Tonemapper};
use karst_core::{Error, Result};
use karst_sim::PlayerId;
pub use karst_sim::controls;
use toml::Value;
use tracing::level_filters::LevelFilter;
pub use values::parse_size;
use values::{choice, flag, number, size, text, whole};

pub const SETTINGS_FILE: &str = "karst.toml";
const MAX_LOCAL_PLAYERS: u32 = 8;
const MAX_POOL_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// For `math.random`. `None` is a recording's own, or else 0.
    pub seed: Option<u64>,
    /// Worker threads. `None` is one for each core, less one on machines that have more than two.
    pub threads: Option<usize>,
    pub window: WindowSettings,
    pub backend: Backend,
    pub view_distance_m: f64,
    /// As it was last named. The options that it sets may have been changed since.
    pub quality: Quality,
    pub render: RenderOptions,
    pub inspection: Inspection,
    /// A folder of WGSL that takes the place of the renderer's own.
    pub engine_shaders: Option<PathBuf>,
    pub log: LogSettings,
    pub look_speed: f64,
    pub look_inverted: bool,
    pub bindings: Bindings,
    /// The keys of others who share the keyboard.
    pub shared_keys: BTreeMap<PlayerId, Bindings>,
    /// How many may play at this machine.
    pub local_players: u32,
    pub rewind: RewindSettings,
    /// Of all sound, from 0 to 1.
    pub volume: f64,
    pub ui_scale: f32,
    /// Whether Esc and Start open the ready-made menu, where the game binds neither.
    pub has_menu: bool,
    pub shows_physics: bool,
    pub memory: MemorySettings,
    pub net: NetSettings,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NetSettings {
    pub password: Option<String>,
    /// Tells apart those who play from one account.
    pub identity: String,
    pub relay: Option<String>,
    /// Where `net.games` asks.
    pub search: String,
    pub max_players: usize,
    pub range_m: f64,
    pub lag_limit_ms: f64,
    pub autosave_s: u64,
    pub conditions: Conditions,
    pub shows_graph: bool,
}

/// A worse network than the real one.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Conditions {
    /// There and back.
    pub delay_ms: f64,
    /// The rest are for each packet.
    pub jitter_ms: f64,
    pub loss: f64,
}

impl Default for NetSettings {
    fn default() -> Self {
        Self {
            password: None,
            identity: String::new(),
            relay: None,
            search: "255.255.255.255".to_owned(),
            max_players: 256,
            range_m: 500.0,
            lag_limit_ms: 500.0,
            autosave_s: 60,
            conditions: Conditions::default(),
            shows_graph: false,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct MemorySettings {
    /// Where the memory log goes.
    pub log: Option<PathBuf>,
    pub log_mb: u64,
    pub budget_mb: Option<u64>,
    pub sizes: karst_mem::pools::Sizes,
}

impl MemorySettings {
    fn set_pool(&mut self, size: &str, value: &Value) -> Result<()> {
        use karst_mem::pools::{LARGEST, SMALLEST};
        let size = size
            .parse()
            .ok()
            .filter(|own: &usize| own.is_power_of_two() && (SMALLEST..=LARGEST).contains(own));
        let size = size.ok_or_else(|| {
            Error::new("there are no blocks of this size")
                .remedy(format!("use a power of two from {SMALLEST} to {LARGEST}"))
        })?;
        whole(value, 0..=(MAX_POOL_BYTES / size) as i64)
            .map(|count| _ = self.sizes.blocks.insert(size, count as usize))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RewindSettings {
    pub seconds: u64,
    pub memory_mb: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WindowSettings {
    /// `None` is fitted to the screen.
    pub size: Option<[u32; 2]>,
    pub fullscreen: bool,
    pub title: Option<String>,
    pub vsync: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LogSettings {
    pub level: LevelFilter,
    pub to_terminal: bool,
    pub to_file: bool,
    pub append: bool,
    pub folder: Option<PathBuf>,
    /// One more file, whatever the rest say.
    pub copy: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: None,
            threads: None,
            window: WindowSettings { size: None, fullscreen: false, title: None, vsync: true },
            backend: Backend::Auto,
            view_distance_m: 8_000.0,
            quality: Quality::High,
            ui_scale: 1.0,
            has_menu: true,
            render: RenderOptions::default(),
            inspection: Inspection::Picture,
            engine_shaders: None,
            log: LogSettings {
                level: LevelFilter::INFO,
                to_terminal: true,
                to_file: false,
                append: false,
                folder: None,
                copy: None,
            },
            look_speed: 1.0,
            look_inverted: false,
            bindings: Bindings::default(),
            shared_keys: BTreeMap::new(),
            local_players: 1,
            rewind: RewindSettings { seconds: 60, memory_mb: 256 },
            volume: 1.0,
            shows_physics: false,
            net: NetSettings::default(),
            memory: MemorySettings { log: None, log_mb: 256, budget_mb: None, sizes: Default::default() },
        }
    }
}

type Setter = fn(&mut Settings, &Value) -> Result<()>;

/// Only the player may set these, since they name places outside the game.
const PLAYER_S_OWN: [&str; 4] = ["log.folder", "memory.log", "net.search", "render.engine_shaders"];

/// It sets several others, so a file applies it before them.
const QUALITY: &str = "render.quality";

const LEVELS: [(&str, LevelFilter); 6] = [
    ("off", LevelFilter::OFF),
    ("error", LevelFilter::ERROR),
    ("warn", LevelFilter::WARN),
    ("info", LevelFilter::INFO),
    ("debug", LevelFilter::DEBUG),
    ("trace", LevelFilter::TRACE),
];
const DESTINATIONS: [(&str, (bool, bool)); 3] =
    [("terminal", (true, false)), ("file", (false, true)), ("both", (true, true))];

const KEYS: &[(&str, Setter)] = &[
    ("seed", |s, v| whole(v, 0..=i64::MAX).map(|seed| s.seed = Some(seed as u64))),
    ("threads", |s, v| whole(v, 1..=256).map(|count| s.threads = Some(count as usize))),
    ("window.size", |s, v| size(v).map(|size| s.window.size = Some(size))),
    ("window.fullscreen", |s, v| flag(v).map(|on| s.window.fullscreen = on)),
    ("window.title", |s, v| text(v).map(|title| s.window.title = Some(title))),
    ("window.vsync", |s, v| flag(v).map(|on| s.window.vsync = on)),
    ("render.backend", |s, v| choice(v, Backend::NAMED).map(|backend| s.backend = backend)),
    ("render.view_distance_m", |s, v| number(v, 250.0..=100_000.0).map(|metres| s.view_distance_m = metres)),
    (QUALITY, |s, v| {
        choice(v, Quality::NAMED).map(|quality| (s.quality = quality, s.render.set_quality(quality)).0)
    }),
    ("render.path", |s, v| choice(v, Path::NAMED).map(|path| s.render.path = path)),
    ("render.shadowed_lights", |s, v| whole(v, 0..=32).map(|count| s.render.shadowed_lights = count as u32)),
    ("render.probes", |s, v| whole(v, 0..=32).map(|count| s.render.probes = count as u32)),
    ("render.probe_size", |s, v| whole(v, 32..=1024).map(|texels| s.render.probe_size = texels as u32)),
    ("render.engine_shaders", |s, v| text(v).map(|folder| s.engine_shaders = Some(folder.into()))),
    ("render.ssao", |s, v| flag(v).map(|on| s.render.ssao = on)),
    ("render.bloom", |s, v| flag(v).map(|on| s.render.bloom = on)),
    ("render.dof", |s, v| flag(v).map(|on| s.render.dof = on)),
    ("render.tonemapper", |s, v| choice(v, Tonemapper::NAMED).map(|curve| s.render.tonemapper = curve)),
    ("render.inspect", |s, v| choice(v, Inspection::NAMED).map(|shown| s.inspection = shown)),
    ("render.shadows", |s, v| flag(v).map(|on| s.render.shadows = on)),
    ("render.shadow_size", |s, v| whole(v, 256..=8192).map(|texels| s.render.shadow_size = texels as u32)),
    ("render.anisotropy", |s, v| whole(v, 1..=16).map(|samples| s.render.anisotropy = samples as u16)),
    ("render.fog", |s, v| flag(v).map(|on| s.render.fog = on)),
    ("render.water", |s, v| flag(v).map(|on| s.render.water = on)),
    ("render.fxaa", |s, v| flag(v).map(|on| s.render.fxaa = on)),
    ("render.culling", |s, v| flag(v).map(|on| s.render.culling = on)),
    ("render.occlusion", |s, v| flag(v).map(|on| s.render.occlusion = on)),
    ("render.merge", |s, v| flag(v).map(|on| s.render.merge = on)),
    ("ui.scale", |s, v| number(v, 0.5..=2.0).map(|scale| s.ui_scale = scale as f32)),
    ("ui.menu", |s, v| flag(v).map(|on| s.has_menu = on)),
    ("look.speed", |s, v| number(v, 0.01..=100.0).map(|speed| s.look_speed = speed)),
    ("look.inverted", |s, v| flag(v).map(|on| s.look_inverted = on)),
    ("players.local", |s, v| {
        whole(v, 1..=MAX_LOCAL_PLAYERS.into()).map(|count| s.local_players = count as u32)
    }),
    ("rewind.history_s", |s, v| whole(v, 0..=600).map(|seconds| s.rewind.seconds = seconds as u64)),
    ("rewind.memory_mb", |s, v| {
        whole(v, 16..=65_536).map(|megabytes| s.rewind.memory_mb = megabytes as usize)
    }),
    ("sound.volume", |s, v| number(v, 0.0..=1.0).map(|volume| s.volume = volume)),
    ("physics.show", |s, v| flag(v).map(|on| s.shows_physics = on)),
    ("memory.log", |s, v| text(v).map(|path| s.memory.log = Some(path.into()))),
    ("memory.log_mb", |s, v| whole(v, 1..=1 << 20).map(|megabytes| s.memory.log_mb = megabytes as u64)),
    ("memory.budget_mb", |s, v| {
        whole(v, 1..=1 << 20).map(|megabytes| s.memory.budget_mb = Some(megabytes as u64))
    }),
    ("memory.arena_kb", |s, v| {
        whole(v, 0..=1 << 16).map(|kilobytes| s.memory.sizes.arena_bytes = (kilobytes as usize) << 10)
    }),
    ("net.password", |s, v| text(v).map(|own| s.net.password = Some(own))),
    ("net.identity", |s, v| text(v).map(|own| s.net.identity = own)),
    ("net.relay", |s, v| text(v).map(|own| s.net.relay = Some(own))),
    ("net.search", |s, v| text(v).map(|own| s.net.search = own)),
    ("net.max_players", |s, v| whole(v, 1..=1_024).map(|count| s.net.max_players = count as usize)),
    ("net.range_m", |s, v| number(v, 1.0..=100_000.0).map(|metres| s.net.range_m = metres)),
    ("net.lag_limit_ms", |s, v| number(v, 0.0..=1_000.0).map(|ms| s.net.lag_limit_ms = ms)),
    ("net.autosave_s", |s, v| whole(v, 0..=86_400).map(|seconds| s.net.autosave_s = seconds as u64)),
    ("net.delay_ms", |s, v| number(v, 0.0..=2_000.0).map(|ms| s.net.conditions.delay_ms = ms)),
    ("net.jitter_ms", |s, v| number(v, 0.0..=1_000.0).map(|ms| s.net.conditions.jitter_ms = ms)),
    ("net.loss", |s, v| number(v, 0.0..=0.9).map(|share| s.net.conditions.loss = share)),
    ("net.graph", |s, v| flag(v).map(|on| s.net.shows_graph = on)),
    ("log.level", |s, v| choice(v, &LEVELS).map(|level| s.log.level = level)),
    ("log.to", |s, v| choice(v, &DESTINATIONS).map(|to| (s.log.to_terminal, s.log.to_file) = to)),
    ("log.append", |s, v| flag(v).map(|on| s.log.append = on)),
    ("log.folder", |s, v| text(v).map(|folder| s.log.folder = Some(folder.into()))),
];

/// The name of every setting, but for the actions under `input`.
pub fn keys() -> impl Iterator<Item = &'static str> {
    KEYS.iter().map(|(key, _)| *key)
}

impl Settings {
    /// Applies `--set KEY=VALUE`. The value is TOML, and text needs no quotes.
    pub fn override_with(&mut self, key: &str, value: &str) -> Result<()> {
        let as_text = Value::String(value.to_owned());
        let outcome = match value.parse::<Value>() {
            Ok(parsed) => self.set(key, &parsed).or_else(|error| self.set(key, &as_text).map_err(|_| error)),
            Err(_) => self.set(key, &as_text),
        };
        outcome.map_err(|error| error.in_file("--set"))
    }

    /// Those who share the keyboard keep the gamepad's bindings, and the first player gives up their keys.
    pub fn bindings_by_player(&self) -> BTreeMap<PlayerId, Bindings> {
        let only = |keeps: &dyn Fn(&str) -> bool| {
            let mut bindings = self.bindings.clone();
            bindings.change().values_mut().for_each(|own| own.retain(|binding| keeps(binding.control)));
            bindings
        };
        let first = only(&|control| {
            is_on_gamepad(control) || !self.shared_keys.values().any(|keys| keys.uses(control))
        });
        let others = self.shared_keys.iter().map(|(player, keys)| {
            let mut bindings = only(&is_on_gamepad);
            keys.0
                .iter()
                .for_each(|(action, own)| bindings.change().entry(action.clone()).or_default().extend(own));
            (*player, bindings)
        });
        others.chain([(PlayerId::FIRST, first)]).collect()
    }

    pub fn worker_threads(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or(if cores > 2 { cores - 1 } else { cores })
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        let outcome = match (key.strip_prefix("input."), KEYS.iter().find(|(name, _)| *name == key)) {
            (Some(action), _) => match action
                .split_once('.')
                .and_then(|(player, action)| Some((player.parse().ok()?, action)))
            {
                Some((player @ 2..=MAX_LOCAL_PLAYERS, action)) => self
                    .shared_keys
                    .entry(PlayerId(player))
                    .or_insert(Bindings(Default::default()))
                    .set(action, value),
                Some((1, action)) => self.bindings.set(action, value),
                Some(_) => {
                    Err(Error::new("there is no such player").remedy(format!("use 1 to {MAX_LOCAL_PLAYERS}")))
                }
                None => self.bindings.set(action, value),
            },
            (None, Some((_, set))) => set(self, value),
            (None, None) => match key.strip_prefix("memory.pools.") {
                Some(size) => self.memory.set_pool(size, value),
                None => return Err(Error::unknown("setting", key, keys())),
            },
        };
        outcome.map_err(|error| error.within(format_args!("`{key}`")))
    }
}
