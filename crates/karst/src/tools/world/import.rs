//! `karst world import`.

use std::path::PathBuf;

use clap::Args;
use glam::DVec2;
use indicatif::{ProgressBar, ProgressStyle};
use karst_assets::{Files, Heightmap};
use karst_core::{Error, Result, WORLD_LIMIT_M};
use karst_world::generator::MAX_HEIGHT_M;
use karst_world::store::{Layer, Lock, SIDE, Writer};
use karst_world::{Authored, Land, WORLD_FILE};

#[derive(Args)]
pub struct Import {
    /// Its first sample lands at x = z = 0; columns run along +X and rows along +Z
    file: PathBuf,
    /// The game's folder
    game: PathBuf,
    /// Between samples
    #[arg(long, value_name = "X[,Z]", value_parser = super::spacing)]
    metres_per_sample: DVec2,
    /// The height of a value of 1
    #[arg(long, value_name = "V", value_parser = super::value_step, allow_hyphen_values = true)]
    metres_per_value: f64,
    /// The height of a value of 0
    #[arg(long, value_name = "H", default_value_t = 0.0, allow_hyphen_values = true)]
    base_m: f64,
    /// The columns and rows of a raw file [default: square]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Overwrites what the game's world.karst has, which is kept as world.karst.previous
    #[arg(long)]
    replace: bool,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]))
        .ok_or("write it like `1024x512`")
}

impl Import {
    pub fn run(self) -> Result<String> {
        let (mut heightmap, path) =
            (Heightmap::open(&self.file, self.size)?, Files::game(&self.game)?.place_for(WORLD_FILE)?);
        let (_lock, shown) = (Lock::take(&path)?, self.game.join(WORLD_FILE));
        if !self.replace && path.exists() && !Authored::open(&path)?.layer.is_empty() {
            return Err(Error::new("it has land or edits already")
                .in_file(shown.display())
                .remedy("add `--replace` to overwrite them"));
        }
        let mut land = Land {
            size: heightmap.size,
            metres_per_sample: self.metres_per_sample,
            lowest_m: f32::MAX,
            has_overview: false,
        };
        let refused = |cause: String, remedy| Error::new(cause).in_file(self.file.display()).remedy(remedy);
        if land.end().max_element() > WORLD_LIMIT_M {
            return Err(refused(
                "it would reach past the edge of the world".to_owned(),
                "check `--metres-per-sample`",
            ));
        }
        let ([columns, rows], mut layer, mut highest_m) = (land.size, Layer::default(), f32::MIN);
        let style = ProgressStyle::with_template("{msg:9} {wide_bar} {percent:>3}%, {eta} left")
            .expect("the template is valid");
        let bar = ProgressBar::new(u64::from(rows) * 3 / 2).with_style(style).with_message("Reading");
        for first_row in (0..rows).step_by(SIDE as usize) {
            let mut heights_m = heightmap.read_rows(SIDE as usize)?;
            heights_m
                .iter_mut()
                .for_each(|value| *value = (self.base_m + f64::from(*value) * self.metres_per_value) as f32);
            if let Some(height_m) =
                heights_m.iter().find(|height_m| !(-MAX_HEIGHT_M..=MAX_HEIGHT_M).contains(*height_m))
            {
                return Err(refused(
                    format!("a sample would be {height_m} m high, and the limit is ±{MAX_HEIGHT_M}"),
                    "check `--metres-per-value`",
                ));
            }
            highest_m = heights_m.iter().copied().fold(highest_m, f32::max);
            land.put_rows(&mut layer, first_row, &heights_m);
            bar.set_position(first_row.into());
        }
        bar.set_message("Indexing");
        land.finish(&mut layer, |share| bar.set_position((f64::from(rows) * (1.0 + share / 4.0)) as u64));
        bar.set_message("Writing");
        Writer::new(&path, true).write(&super::land_parts(Some(land)), &layer)?;
        bar.finish_and_clear();
        let (end, lowest_m) = (land.end(), land.lowest_m);
        Ok(format!(
            "{}: {columns} by {rows} samples over {:.0} by {:.0} m, from {lowest_m} to {highest_m} m high\n",
            shown.display(),
            end.x,
            end.y
        ))
    }
}
