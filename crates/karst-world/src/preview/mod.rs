//! Pictures of what a recipe makes, and of each of its steps.

mod above;
mod side;

use std::sync::Arc;

use glam::DVec2;
use karst_core::material::Image;
use karst_core::{Error, Result};

use crate::Terrain;
use crate::generator::{Recipe, SideView};

/// Told apart by those who see red and green alike.
const BIOME_COLORS: [[u8; 3]; 8] = [
    [86, 180, 233],
    [190, 210, 90],
    [0, 130, 90],
    [225, 225, 235],
    [230, 159, 0],
    [204, 121, 167],
    [0, 94, 168],
    [213, 94, 0],
];

pub struct Preview {
    pub image: Image,
    /// What the colours mean.
    pub legend: String,
}

/// What a recipe has made.
#[derive(Clone)]
pub enum Landform {
    Terrain(Arc<Terrain>),
    Side(SideView),
}

impl Landform {
    pub fn recipe(&self) -> &Arc<Recipe> {
        match self {
            Self::Terrain(terrain) => &terrain.generator.recipe,
            Self::Side(view) => &view.generator.recipe,
        }
    }

    /// Those that `preview` takes. The first shows the whole.
    pub fn names(&self) -> Vec<&str> {
        let layers =
            self.recipe().layers.iter().filter(|_| matches!(self, Self::Side(_))).map(|own| &*own.name);
        let mut names: Vec<&str> = layers.chain(["height", "biome"]).collect();
        for (name, _) in &self.recipe().names {
            names.extend((!names.contains(&&**name)).then_some(&**name));
        }
        names
    }

    /// Equal while its pictures are.
    pub fn fingerprint(&self) -> u64 {
        match self {
            Self::Terrain(terrain) => terrain.fingerprint() ^ terrain.edits.summary.digest,
            Self::Side(view) => {
                xxhash_rust::xxh3::xxh3_64_with_seed(self.recipe().text.as_bytes(), view.generator.seed)
            }
        }
    }

    pub fn preview(&self, name: &str, centre: DVec2, width_m: f64, size: [u32; 2]) -> Result<Preview> {
        match self {
            _ if !self.names().contains(&name) => Err(Error::unknown("step", name, self.names())),
            Self::Terrain(terrain) => above::preview(terrain, name, centre, width_m, size),
            Self::Side(view) => side::preview(view, name, centre, width_m, size),
        }
    }
}

fn span(values: &[f32]) -> [f32; 2] {
    values
        .iter()
        .filter(|value| value.is_finite())
        .fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(*value), high.max(*value)])
}
