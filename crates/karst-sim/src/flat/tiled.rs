//! Puts a Tiled map in a space. Its layers become layers of tiles, and its objects are listed for spawning.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, Vec3};
use karst_assets::tiled::{Dress, TiledMap, TiledObject};
use karst_core::color::linear_from_srgb;
use karst_core::sheet::Collision;
use karst_core::{Error, Result};

use super::{LayerLook, LayerSource, LayerSpec};
use crate::{SpaceId, World};

pub struct MapPlacing {
    pub path: String,
    /// Of its bottom left.
    pub at: DVec2,
    /// For its layers' names.
    pub prefix: String,
    /// Its frontmost layer's is one less.
    pub order: f32,
    pub collisions: BTreeMap<String, Collision>,
    pub has_parallax: bool,
}

pub struct Placed {
    pub map: Arc<TiledMap>,
    pub placing: MapPlacing,
    pub pixels_per_m: f64,
}

impl Placed {
    /// From Tiled's pixels.
    pub fn place(&self, pixel: DVec2) -> DVec2 {
        let height_px = f64::from(self.map.rows) * f64::from(self.map.tile_px.y);
        self.placing.at + DVec2::new(pixel.x, height_px - pixel.y) / self.pixels_per_m
    }

    pub fn offset(&self, pixels: DVec2) -> DVec2 {
        DVec2::new(pixels.x, -pixels.y) / self.pixels_per_m
    }

    pub fn look(&self, dress: &Dress) -> LayerLook {
        let flag = |name: &str| dress.properties.get(name).and_then(|own| own.as_bool()).unwrap_or(true);
        let own_order = dress
            .properties
            .get("order")
            .and_then(|own| own.as_float())
            .map(|own| own.clamp(-1e6, 1e6) as f32);
        LayerLook {
            order: self.placing.order
                + own_order.unwrap_or(dress.number as f32 - self.map.layer_count as f32),
            parallax: if self.placing.has_parallax { dress.parallax.as_vec2() } else { glam::Vec2::ONE },
            parallax_origin: self.place(self.map.parallax_origin),
            color: Vec3::from(dress.color.truncate().to_array().map(linear_from_srgb)),
            opacity: dress.color.w,
            is_visible: dress.is_visible,
            is_lit: flag("lit"),
            casts_shadow: flag("casts_shadow"),
        }
    }

    pub fn collision(&self, dress: &Dress) -> Option<Collision> {
        self.placing.collisions.get(&dress.layer).copied().or(dress.collision)
    }

    pub fn objects(&self) -> &[TiledObject] {
        &self.map.objects
    }
}

impl World {
    /// The first thing in a 2D game gives the canvas its scale and its background.
    pub fn load_map(&mut self, space: SpaceId, placing: MapPlacing) -> Result<Placed> {
        let (map, is_first) = (self.gallery.map(&placing.path)?, !self.is_flat(space));
        let names = || {
            map.layers
                .iter()
                .map(|own| &own.dress)
                .chain(map.objects.iter().map(|own| &own.dress))
                .map(|own| &*own.layer)
        };
        if let Some(stray) = placing.collisions.keys().find(|name| names().all(|own| own != *name)) {
            return Err(Error::unknown("layer", stray, names().collect::<std::collections::BTreeSet<_>>())
                .within("`collides`"));
        }
        let flat = self.flatten(space)?;
        if is_first {
            flat.canvas.pixels_per_m = map.tile_px.x.into();
        }
        if let Some([red, green, blue, _]) = map.background.filter(|_| is_first) {
            flat.canvas.background =
                [red, green, blue].map(|byte| linear_from_srgb(f32::from(byte) / 255.0)).into();
        }
        let (count, placed) = (
            flat.layers.len(),
            Placed { pixels_per_m: flat.canvas.pixels_per_m, map: Arc::clone(&map), placing },
        );
        let added = map.layers.iter().map(|own| &own.dress).try_for_each(|dress| {
            let spec = LayerSpec {
                name: format!("{}{}", placed.placing.prefix, dress.layer),
                source: Arc::new(LayerSource::Tiled(placed.placing.path.clone(), dress.layer.clone())),
                origin: placed.placing.at + placed.offset(dress.offset_px),
                collision: placed.collision(dress),
                look: placed.look(dress),
            };
            self.add_layer(space, spec)
        });
        if added.is_err() {
            self.flatten(space)?.layers.truncate(count);
        }
        added.map(|()| placed)
    }
}
