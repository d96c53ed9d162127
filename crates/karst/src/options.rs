//! The options of `karst run`, which an exported game has too. Their doc comments are the help.

use std::path::PathBuf;

use clap::Args;
use glam::DVec3;
use karst_app::{Network, RunOptions};
use karst_core::WORLD_LIMIT_M;
use karst_core::view::{Camera, Look};

#[derive(Args)]
pub struct RunArguments {
    /// No window, as fast as it can; needs no GPU unless a picture is asked for
    #[arg(long)]
    pub headless: bool,
    /// Stops after this many ticks, at 60 to a second of game time
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The size of the window and of the screenshot [default for a screenshot: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Saves the last frame, with everything in view loaded
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Overrides the view; in degrees, yaw 0 faces -Z and grows to the left, and pitch grows upward
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", value_parser = camera, allow_hyphen_values = true)]
    camera: Option<Camera>,
    /// Plays a file of `TICK ACTION VALUE` lines
    #[arg(long, value_name = "F")]
    input: Option<PathBuf>,
    /// Records the input, for `--input`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// The player's save: continued if it exists, and written by `app.save` and on exit
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
    /// Joins a server: HOST, HOST:PORT or a relay's code. Ticks and input count from then
    #[arg(long, value_name = "ADDRESS", conflicts_with = "save")]
    connect: Option<String>,
    /// Mixes the sound into a file instead of playing it
    #[arg(long, value_name = "F.wav")]
    sound: Option<PathBuf>,
    /// Writes the game's state and figures at exit
    #[arg(long, value_name = "F.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    pub set: SetArguments,
}

#[derive(Args)]
pub struct SetArguments {
    /// Overrides a setting of karst.toml, such as `render.shadows=false`; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Logs every allocation, for `karst mem report`
    #[arg(long, value_name = "F")]
    pub memory_log: Option<PathBuf>,
    /// Writes the engine's spans as a Chrome trace, for Perfetto or Tracy
    #[arg(long, value_name = "F.json")]
    pub trace: Option<PathBuf>,
}

impl From<RunArguments> for RunOptions {
    fn from(arguments: RunArguments) -> Self {
        let RunArguments {
            headless,
            ticks,
            size,
            screenshot,
            camera,
            input,
            record,
            stats,
            save,
            sound,
            connect,
            set: _,
        } = arguments;
        Self {
            headless,
            ticks,
            size,
            screenshot,
            camera,
            input,
            record,
            stats,
            save,
            sound,
            host: None,
            crash_folder: None,
            network: connect.map(Network::Connect).unwrap_or_default(),
        }
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    karst_game::settings::parse_size(text).map_err(|error| error.to_string())
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it like `render.shadows=false`")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

fn camera(text: &str) -> Result<Camera, String> {
    let number = |word: &str| word.trim().parse::<f64>().ok().filter(|number| number.abs() <= WORLD_LIMIT_M);
    let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
    let Some(&[x, y, z, yaw_deg, pitch_deg]) = numbers.as_deref() else {
        return Err(format!("write five numbers within ±{WORLD_LIMIT_M}, like `0,50,0,90,-20`"));
    };
    Ok(Camera {
        position: DVec3::new(x, y, z),
        rotation: Look { yaw_deg, pitch_deg }.rotation().as_quat(),
        ..Camera::default()
    })
}
