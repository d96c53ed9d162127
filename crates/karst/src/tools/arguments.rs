//! The command line. Its doc comments are the help.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, Parser, Subcommand};
use karst_app::{BenchOptions, Network, RunOptions};

use crate::options::{RunArguments, SetArguments, size};

/// A game engine for worlds too big to load at once. With no command, it plays the built-in valley.
#[derive(Parser)]
#[command(name = "karst", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArguments,
}

#[derive(Subcommand)]
pub enum Command {
    /// Plays a game folder, shows a glTF, GLB, FBX or OBJ model or a Tiled map, or walks in a level or a Quake III map
    Run {
        #[command(flatten)]
        path: Place,
        #[command(flatten)]
        options: RunArguments,
    },
    /// Hosts a multiplayer game, with no player, window or GPU of its own
    Serve(ServeArguments),
    /// Connects players behind routers by a short code
    Relay {
        /// Where to listen, as HOST:PORT; 0.0.0.0 lets other machines in
        #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:47790")]
        listen: String,
    },
    /// Opens a game in the editor
    Edit {
        /// The game's folder
        path: PathBuf,
        #[command(flatten)]
        options: RunArguments,
    },
    /// Starts a game from a sample
    New {
        /// A folder that is empty, or not there yet
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The sample
        #[arg(long, value_name = "NAME", default_value = "starter", value_parser = crate::tools::samples::NAMES)]
        template: String,
    },
    /// Makes a folder and an archive that play a game with nothing installed
    Export(crate::tools::export::Arguments),
    /// Runs a game's tests
    Test {
        /// The game's folder
        path: PathBuf,
        /// Runs only the tests whose file or name holds this
        filter: Option<String>,
        /// Runs every tick again from a snapshot in a fresh VM, and names the first field that differs
        #[arg(long)]
        verify_state: bool,
        /// Saves screenshots as the ones to compare with
        #[arg(long)]
        update: bool,
        #[command(flatten)]
        set: SetArguments,
    },
    /// Finds faults in a game's scripts and files, or in a level, without running it
    Check(Place),
    /// Compiles a level's bounced light, alone or on a farm
    Bake(Box<crate::tools::bake::Arguments>),
    /// Looks after world files and generators
    #[command(subcommand)]
    World(crate::tools::world::Command),
    /// Reads memory logs
    #[command(subcommand)]
    Mem(crate::tools::mem::Command),
    /// Writes a blank autotiling guide, to paint a tile set over
    Guide {
        #[arg(value_name = "F.png")]
        file: PathBuf,
        /// How many tiles the set has: 47 heeds corners, and 16 only sides
        #[arg(long, value_name = "N", default_value = "47", value_parser = ["47", "16"])]
        tiles: String,
        /// The side of a tile
        #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(3..=512))]
        tile_px: u32,
    },
    /// Describes a model, a level or a map
    Info {
        #[command(flatten)]
        file: Place,
        /// As JSON
        #[arg(long)]
        json: bool,
    },
    /// Prints the reference of the script API
    Api {
        /// As Luau type definitions, for an editor
        #[arg(long)]
        definitions: bool,
    },
    /// Prints a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Measures speed and memory off-screen, and prints one line of JSON
    #[command(subcommand)]
    Bench(Bench),
}

#[derive(Args)]
pub struct Place {
    /// A file, or where the command takes one, a game's folder
    pub path: PathBuf,
    /// The map to take from a .pk3 archive
    #[arg(long, value_name = "NAME")]
    pub map: Option<String>,
}

#[derive(Subcommand)]
pub enum Bench {
    /// Plays a game, with one frame for each tick, until it quits
    Game {
        /// The game's folder
        path: PathBuf,
        /// Plays a file of `TICK ACTION VALUE` lines
        #[arg(long, value_name = "F")]
        input: Option<PathBuf>,
        #[command(flatten)]
        options: BenchArguments,
    },
    /// Flies straight over the valley, 10 m a frame
    Fly {
        /// A game with terrain or blocks; the valley by default
        game: Option<PathBuf>,
        /// How far
        #[arg(long, value_name = "N", default_value_t = 2.0, value_parser = kilometres)]
        km: f64,
        #[command(flatten)]
        options: BenchArguments,
    },
    /// Stands in the valley, and raises the ground ahead in every frame
    Brush {
        /// 0 holds no brush
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(..=512))]
        radius_m: u16,
        #[command(flatten)]
        options: BenchArguments,
    },
    /// Picks and drags among placed objects in the editor, and plays the same view
    Editor {
        /// How many objects
        #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=200_000))]
        objects: u32,
        #[command(flatten)]
        options: BenchArguments,
    },
    /// Moves and draws many sprites, from Luau
    Sprites {
        /// How many
        #[arg(value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4_000_000))]
        count: u32,
        #[command(flatten)]
        options: BenchArguments,
    },
    /// Pans over a tile map, with 202,500 tiles in view
    Tiles(BenchArguments),
    /// Draws a model file through its first camera, by its own lights and with no effects
    Scene {
        #[command(flatten)]
        file: Place,
        /// Turns the camera this far to the left in each frame
        #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = degrees, allow_hyphen_values = true)]
        turn: f64,
        /// Turns every object by one degree in each frame
        #[arg(long)]
        spin: bool,
        #[command(flatten)]
        options: BenchArguments,
    },
}

#[derive(Args)]
pub struct BenchArguments {
    /// How many frames to time [default: the whole flight, 600 of a game, 120 of a brush, 60 of a scene, or 100 of sprites or tiles]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    frames: Option<u64>,
    /// The picture's size [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Saves the last frame
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Adds the GPU's time in each pass
    #[arg(long)]
    passes: bool,
    #[command(flatten)]
    pub set: SetArguments,
}

impl BenchArguments {
    pub fn options(self, started: Instant) -> BenchOptions {
        BenchOptions {
            started,
            frames: self.frames,
            size: self.size,
            screenshot: self.screenshot,
            times_passes: self.passes,
        }
    }
}

#[derive(Args)]
pub struct ServeArguments {
    /// The game's folder
    pub path: PathBuf,
    /// Where to listen, as HOST:PORT; 0.0.0.0 lets other machines in [default: 127.0.0.1:47800]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<String>,
    /// Also takes players through the relay that `net.relay` names, and logs its code
    #[arg(long)]
    relay: bool,
    /// Stops after this many ticks, at 60 to a second
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The world's save: continued if it exists, and written by `app.save`, once a minute and on exit
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
    /// Records every player's input, for `karst run --input`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// Writes the game's state and figures at exit
    #[arg(long, value_name = "F.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    pub set: SetArguments,
}

impl From<ServeArguments> for RunOptions {
    fn from(ServeArguments { listen, relay, ticks, save, record, stats, .. }: ServeArguments) -> Self {
        Self {
            headless: true,
            network: Network::Serve { address: listen, uses_relay: relay },
            ticks,
            save,
            record,
            stats,
            ..Self::default()
        }
    }
}

fn kilometres(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|km| *km > 0.0 && *km <= 100_000.0).ok_or("use a number above 0, up to 100000")
}

fn degrees(text: &str) -> Result<f64, &'static str> {
    text.parse::<f64>().ok().filter(|degrees| degrees.abs() <= 360.0).ok_or("use a number from -360 to 360")
}
