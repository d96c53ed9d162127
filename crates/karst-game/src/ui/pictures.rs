//! The UI's images. Each cell is its own texture, halved until it is near the size at which it is
//! drawn, so that an atlas neither bleeds nor sparkles.

use glam::Vec2;
use karst_assets::{Files, load_image};
use karst_core::Result;
use karst_core::frame::{Change, FrameData};
use karst_core::material::Image;
use karst_core::ui::AtlasUpdate;
use karst_script::widgets::Icon;
use rustc_hash::FxHashMap;

use super::GLYPH_ATLAS;

/// Past this the numbers are used again, which frees the textures that had them.
const MAX_TEXTURES: usize = 4_096;
const MAX_SIDE: f32 = 4_096.0;

#[derive(Default)]
pub struct Pictures {
    images: FxHashMap<karst_core::Text, Image>,
    /// By cell, and the number of halvings.
    textures: FxHashMap<(Icon, u32), u32>,
}

impl Pictures {
    pub fn begin_frame(&mut self) {
        if self.textures.len() > MAX_TEXTURES {
            *self = Self::default();
        }
    }

    pub fn reload(&mut self, files: &Files) {
        self.textures.clear();
        for (path, image) in &mut self.images {
            load_image(files, path).map_or_else(|error| tracing::error!("{error}"), |new| *image = new);
        }
    }

    /// Of the cell, in pixels.
    pub fn size(&mut self, files: &Files, icon: &Icon) -> Result<Vec2> {
        if !self.images.contains_key(&icon.image) {
            self.images.insert(icon.image.clone(), load_image(files, &icon.image)?);
        }
        let image = &self.images[&icon.image];
        Ok(Vec2::new((image.width / icon.grid[0]) as f32, (image.height / icon.grid[1]) as f32)
            .max(Vec2::ONE))
    }

    /// The number of a texture that suits drawing the cell at `zoom`.
    pub fn texture(&mut self, frame: &mut FrameData, files: &Files, icon: &Icon, zoom: f32) -> Result<u32> {
        let size = self.size(files, icon)?;
        let halvings =
            (0.25 - zoom.log2()).floor().max((size.max_element() / MAX_SIDE).log2().ceil()).clamp(0.0, 12.0)
                as u32;
        let atlas = GLYPH_ATLAS + 1 + self.textures.len() as u32;
        Ok(*self.textures.entry((icon.clone(), halvings)).or_insert_with(|| {
            let image = reduced(&self.images[&icon.image], icon, size.as_uvec2().to_array(), halvings);
            frame.changes.push(Change::UpdateAtlas(AtlasUpdate { atlas, corner: None, image }));
            atlas
        }))
    }
}

pub fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let [red, green, blue] =
        [red, green, blue].map(|value| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8);
    [red, green, blue, alpha]
}

fn reduced(image: &Image, icon: &Icon, cell: [u32; 2], halvings: u32) -> Image {
    let corner = [icon.cell % icon.grid[0], icon.cell / icon.grid[0]];
    let size = cell.map(|side| (side >> halvings).max(1));
    let span = |axis: usize, place: u32| {
        let edge = |place: u32| {
            corner[axis].saturating_mul(cell[axis]).saturating_add(place * cell[axis] / size[axis])
        };
        edge(place)..edge(place + 1).min([image.width, image.height][axis])
    };
    let mean = |index: u32| {
        let (columns, rows) = (span(0, index % size[0]), span(1, index / size[0]));
        let (count, mut sum) = ((columns.len() * rows.len()).max(1) as u64, [0u64; 4]);
        for pixel in
            rows.flat_map(|y| columns.clone().map(move |x| image.pixels[(y * image.width + x) as usize]))
        {
            sum.iter_mut().zip(premultiplied(pixel)).for_each(|(sum, value)| *sum += u64::from(value));
        }
        sum.map(|sum| (sum / count) as u8)
    };
    Image {
        name: image.name.clone(),
        width: size[0],
        height: size[1],
        pixels: (0..size[0] * size[1]).map(mean).collect(),
    }
}
