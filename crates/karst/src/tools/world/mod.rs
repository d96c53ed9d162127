//! `karst world`: looks after world files and generators. The doc comments are the help.

mod export;
mod import;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, Subcommand};
use glam::DVec2;
use karst_core::{Error, Result, WORLD_LIMIT_M};
use karst_game::{Session, SessionOptions, Settings};
use karst_world::generator::{BLOCK_PRESETS, Generator, PLANET, PRESETS, SideView};
use karst_world::store::{self, Lock, TileKey, Writer};
use karst_world::{AUTHORED_MAP, Authored, Land, Landform, Terrain, WORLD_FILE};

#[derive(Subcommand)]
pub enum Command {
    /// Draws a terrain from above, or tiles from the side: the whole, its biomes or any step of its recipe
    Preview {
        #[command(flatten)]
        source: Source,
        /// The picture to write
        #[arg(long, value_name = "F.png")]
        out: PathBuf,
        /// `biome`, or the name of a step or a layer [default: the first layer, or else `height`]
        #[arg(long, value_name = "NAME")]
        step: Option<String>,
        /// For a side-view recipe: wraps it round, and shows one lap
        #[arg(long, value_name = "N", value_parser = length)]
        around_m: Option<f64>,
        /// The middle of the picture [default: that of imported land, or else 0,0]
        #[arg(long, value_name = "X,Z", value_parser = place, allow_hyphen_values = true)]
        at: Option<DVec2>,
        /// The picture's width in metres [default: that of imported land or a lap, or else 8000 from above and 1024 from the side]
        #[arg(long, value_name = "N", value_parser = length)]
        width_m: Option<f64>,
        /// In pixels [default: 1024x1024 from above, and 1024x512 from the side]
        #[arg(long, value_name = "WxH", value_parser = crate::options::size)]
        size: Option<[u32; 2]>,
    },
    /// Prints a preset's recipe, to start one of your own from
    Recipe {
        #[arg(value_parser = PRESETS.into_iter().chain([PLANET]).chain(BLOCK_PRESETS).map(|(name, _)| name).collect::<Vec<_>>())]
        preset: String,
    },
    /// Makes a heightmap a game's ground: PNG, TIFF, raw .r16 or SRTM .hgt
    Import(import::Import),
    /// Writes a region of a terrain as a heightmap or a glTF model
    Export(export::Export),
    /// Makes the edits in a save part of the game's own world.karst
    Adopt {
        /// As `--save` wrote it
        save: PathBuf,
        /// The game's folder
        game: PathBuf,
    },
    /// Reads every chunk of a world or a save, and fails if any is damaged
    Check {
        /// A world, a save or a game's folder
        file: PathBuf,
        /// Keeps all that is sound, and the damaged file beside it
        #[arg(long)]
        repair: bool,
    },
    /// Gives back the space that a world or a save no longer uses
    Compact {
        /// A world, a save or a game's folder
        file: PathBuf,
    },
}

#[derive(Args)]
pub struct Source {
    /// A game's folder, a recipe, a world.karst, or a preset's name
    path: PathBuf,
    /// For a recipe or a preset
    #[arg(long, value_name = "N", default_value_t = 0, allow_hyphen_values = true)]
    seed: i64,
    /// For a game: includes the edits in this save
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
}

impl Source {
    fn terrain(&self) -> Result<Terrain> {
        only_terrain(self.landform()?, &self.path)
    }

    fn landform(&self) -> Result<Landform> {
        let Self { path, seed, save } = self;
        let alone = |name: &str, recipe, authored| {
            let generator = Generator { recipe: Arc::new(recipe), seed: *seed as u64 };
            match generator.recipe.is_side_view() {
                true => Landform::Side(SideView { generator, around_m: None }),
                false => {
                    Landform::Terrain(Arc::new(Terrain::new(name, generator, authored, Default::default())))
                }
            }
        };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if save.is_some() => landform_of_game(path, save.as_deref()),
            _ if !path.exists() && path.components().count() == 1 && path.extension().is_none() => {
                let name = path.to_string_lossy();
                Ok(alone(&name, karst_world::generator::Recipe::preset(&name)?, Authored::default()))
            }
            Some("toml") if !path.is_dir() => {
                karst_assets::Files::lone_file(path).and_then(|(files, name)| {
                    Ok(alone(&name, karst_game::read_recipe(&files, &name)?, Authored::default()))
                })
            }
            Some("karst") if !path.is_dir() => match Authored::open(path)? {
                authored @ Authored { land: Some(_), .. } => {
                    Ok(alone("", karst_world::generator::Recipe::preset("flat")?, authored))
                }
                _ => Err(Error::new("it holds no imported land, and edits need their game")
                    .in_file(path.display())
                    .remedy("name the game's folder, and a save with `--save`")),
            },
            _ => landform_of_game(path, None),
        }
    }
}

/// As it is once the game has started, or as a save has it. Nothing is written.
fn landform_of_game(folder: &Path, save: Option<&Path>) -> Result<Landform> {
    let game = crate::subject::game(folder)?;
    let seed = Settings::of_game(&game.files)?.seed.unwrap_or(0);
    let mut session =
        Session::new(game.files, SessionOptions { name: game.name, seed, ..SessionOptions::default() })?;
    save.iter().try_for_each(|save| session.begin_from(save))?;
    session.start()?;
    let world = session.game.world();
    let spaces = [world.seen_space()].into_iter().chain(world.spaces().map(|(id, _)| id));
    let error = || {
        Error::new("there is no terrain, and no layer of tiles has a recipe")
            .in_file(folder.display())
            .remedy("call `terrain.generate` in `start`, or name a recipe")
    };
    spaces.into_iter().find_map(|id| world.landform(id)).map(|(_, own)| own).ok_or_else(error)
}

fn only_terrain(landform: Landform, path: &Path) -> Result<Terrain> {
    match landform {
        Landform::Terrain(terrain) => Ok(Arc::unwrap_or_clone(terrain)),
        Landform::Side(_) => Err(Error::new("it has tiles, and this is for terrain")
            .in_file(path.display())
            .remedy("paint tiles in `karst edit`")),
    }
}

/// Returns what to print.
pub fn run(command: Command) -> Result<String> {
    match command {
        Command::Preview { source, out, step, at, width_m, size, around_m } => {
            karst_game::output::check_writable(&out)?;
            let mut landform = source.landform()?;
            let (size, usual_m, middle) = match &mut landform {
                Landform::Terrain(terrain) => {
                    let (size, land) =
                        (size.unwrap_or([1_024; 2]), terrain.authored.land.map(|land| land.end()));
                    (
                        size,
                        land.map_or(8_000.0, |end| {
                            end.x.max(end.y * f64::from(size[0]) / f64::from(size[1]))
                        }),
                        land.map(|end| end / 2.0),
                    )
                }
                Landform::Side(view) => {
                    view.around_m = around_m.or(view.around_m);
                    (size.unwrap_or([1_024, 512]), view.around_m.unwrap_or(1_024.0), None)
                }
            };
            let (step, width_m) =
                (step.unwrap_or_else(|| landform.names()[0].to_owned()), width_m.unwrap_or(usual_m));
            let preview = landform.preview(&step, at.or(middle).unwrap_or_default(), width_m, size)?;
            karst_app::write_picture(&out, &preview.image)
                .map(|()| format!("{step}, {width_m:.0} m across: {}\n", preview.legend))
        }
        Command::Recipe { preset } => Ok(karst_world::generator::Recipe::preset(&preset)?.text),
        Command::Import(import) => import.run(),
        Command::Export(export) => export.run(),
        Command::Adopt { save, game } => adopt(&save, &game),
        Command::Check { file, repair } => check(&in_game(file), repair),
        Command::Compact { file } => {
            let file = in_game(file);
            let size = || file.metadata().map_or(0, |metadata| metadata.len());
            let before = size();
            store::compact(&file).map(|()| format!("{}: {before} bytes are now {}\n", file.display(), size()))
        }
    }
}

/// A game's folder stands for its world file.
fn in_game(path: PathBuf) -> PathBuf {
    if path.is_dir() { path.join(WORLD_FILE) } else { path }
}

fn check(file: &Path, repairs: bool) -> Result<String> {
    let findings = store::check(file)?;
    findings.faults.iter().for_each(|fault| eprintln!("error: {}: {fault}", file.display()));
    let summary = format!("sound chunks: {}, faults: {}", findings.sound_chunks, findings.faults.len());
    if findings.faults.is_empty() {
        return Ok(format!("{}: {summary}\n", file.display()));
    } else if !repairs {
        return Err(Error::new(summary)
            .in_file(file.display())
            .remedy("add `--repair` to keep all that is sound"));
    }
    let (backup, notes) = store::repair(file)?;
    Ok(format!(
        "{}{} is repaired, and the damaged file is kept as {}\n",
        notes.iter().map(|note| note.clone() + "\n").collect::<String>(),
        file.display(),
        backup.display()
    ))
}

fn adopt(save: &Path, game: &Path) -> Result<String> {
    let path = crate::subject::game(game)?.files.place_for(WORLD_FILE)?;
    let _lock = Lock::take(&path)?;
    let Terrain { authored: Authored { mut layer, land }, edits, map, .. } =
        only_terrain(landform_of_game(game, Some(save))?, game)?;
    let (mut writer, mut count) = (Writer::new(&path, true).holding(&layer), 0);
    for key in edits.keys().filter(|key| key.level == 0 && key.map == map) {
        layer.put(TileKey { map: AUTHORED_MAP, ..key }, edits.get(key).as_deref().cloned());
        count += 1;
    }
    edits.check()?;
    if count == 0 {
        return Err(Error::new("it has no edits of the terrain that it stands on")
            .in_file(save.display())
            .remedy("name a save of this game in which the ground was changed"));
    }
    writer.write(&land_parts(land), &layer).map(|()| format!("{}: chunks adopted: {count}\n", path.display()))
}

fn land_parts(land: Option<Land>) -> store::Parts {
    land.iter().map(|land| (Land::PART.to_owned(), store::encode(land))).collect()
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',')
        .map(|word| word.trim().parse().ok().filter(|number: &f64| number.abs() <= WORLD_LIMIT_M))
        .collect()
}

fn place(text: &str) -> Result<DVec2, &'static str> {
    numbers(text)
        .and_then(|pair| pair.try_into().ok())
        .map(DVec2::from_array)
        .ok_or("write two numbers, like `120,-40`")
}

fn length(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|metres| (1e-3..=WORLD_LIMIT_M).contains(metres))
        .ok_or("use a number from 0.001 to 1000000000")
}

fn spacing(text: &str) -> Result<DVec2, &'static str> {
    let (x, z) = text.split_once(',').unwrap_or((text, text));
    Ok(DVec2::new(length(x.trim())?, length(z.trim())?))
}

fn value_step(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|metres: &f64| *metres != 0.0 && metres.abs() <= 1e5)
        .ok_or("use a number other than 0, such as 0.1")
}
