//! Reads one layer's samples for a batch of nearby places, and lays them over the ground below.

use std::sync::Arc;

use glam::{DVec2, I64Vec2};
use karst_mem::Scratch;
use rustc_hash::FxHashMap;

use crate::store::{Coat, Cover, Layer, SIDE, Tile, TileKey};

pub struct Sampler<'a> {
    layer: &'a Layer,
    map: u32,
    tiles: Scratch<Option<Arc<Tile>>>,
    known: FxHashMap<TileKey, usize>,
    /// For each level, since a row of places goes back and forth between them.
    last: [Option<(TileKey, usize)>; 3],
}

impl<'a> Sampler<'a> {
    pub fn new(layer: &'a Layer, map: u32) -> Self {
        Self { layer, map, tiles: Scratch::new(), known: FxHashMap::default(), last: [None; 3] }
    }

    #[inline]
    fn tile(&mut self, key: TileKey) -> Option<&Tile> {
        let last = &mut self.last[usize::from(key.level)];
        let slot = match *last {
            Some((known, slot)) if known == key => slot,
            _ => {
                // Most callers stay within one tile, and so never fill the map.
                self.known.extend(*last);
                let slot = self.known.get(&key).copied().unwrap_or_else(|| {
                    self.tiles.push(self.layer.get(key));
                    self.tiles.len() - 1
                });
                last.insert((key, slot)).1
            }
        };
        self.tiles[slot].as_deref()
    }

    #[inline]
    pub fn in_chunk(&mut self, place: [i64; 2]) -> Option<(&Tile, usize)> {
        let (key, index) = TileKey::holding(self.map, 0, place);
        Some((self.tile(key).filter(|tile| !tile.heights_m.is_empty())?, index))
    }

    /// From the coarsest tile that has it, so that a far view reads few.
    #[inline]
    fn sample(&mut self, place: [i64; 2]) -> Option<(&Tile, usize)> {
        let (key, index) = TileKey::coarsest(self.map, place);
        Some((
            self.tile(key).filter(|tile| tile.heights_m.get(index).is_some_and(|height| !height.is_nan()))?,
            index,
        ))
    }

    pub fn height_m(&mut self, place: [i64; 2]) -> Option<f32> {
        self.sample(place).map(|(tile, index)| tile.heights_m[index])
    }

    /// The height, coat and cover at a place, if it is in an edited chunk.
    #[inline]
    pub fn at(&mut self, place: DVec2) -> Option<(f32, Coat, Cover)> {
        let cell = cell_of(place);
        let (tile, index) = self.sample(cell.to_array())?;
        let (own_m, coat, cover, within) =
            (tile.heights_m[index], tile.coat(index), tile.cover(index), (place - cell.as_dvec2()).as_vec2());
        if within == glam::Vec2::ZERO {
            return Some((own_m, coat, cover));
        }
        // Only shading asks between whole metres. Past the last edited sample, the ground below takes over.
        let mut beside = |x: f32, z: f32| {
            self.height_m((cell + I64Vec2::new((x > 0.0).into(), (z > 0.0).into())).to_array())
        };
        let [right, far, across] =
            [beside(within.x, 0.0)?, beside(0.0, within.y)?, beside(within.x, within.y)?];
        let (near, far) = (own_m + (right - own_m) * within.x, far + (across - far) * within.x);
        Some((near + (far - near) * within.y, coat, cover))
    }

    /// The nearest samples of the chunks round a place that were edited over other ground than `under`:
    /// each one's place and height before any edit, and its distance in chunks.
    pub fn kept_borders(&mut self, place: DVec2, under: u64, found: &mut Vec<(DVec2, f32, f64)>) {
        let (cell, side) = (cell_of(place), i64::from(SIDE));
        for (x, z) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
            let corner = (cell + I64Vec2::new(x, z) * side) & !(side - 1);
            // The level above knows at little cost whether there is a chunk at all.
            let (index, own) = TileKey::holding(self.map, 1, corner.to_array());
            if self
                .tile(index)
                .is_some_and(|tile| tile.heights_m.get(own).is_some_and(|height| !height.is_nan()))
            {
                let nearest = cell.clamp(corner, corner + side - 1);
                let kept = self.in_chunk(nearest.to_array()).filter(|(tile, _)| tile.under != under);
                let distance = place.distance(place.clamp(corner.as_dvec2(), (corner + side - 1).as_dvec2()))
                    / side as f64;
                found.extend(
                    kept.filter(|_| distance < 1.0)
                        .map(|(tile, index)| (nearest.as_dvec2(), tile.first_height_m(index), distance)),
                );
            }
        }
    }
}

/// `floor` would be a call on CPUs that lack it.
#[inline]
fn cell_of(place: DVec2) -> I64Vec2 {
    let cut = place.as_i64vec2();
    cut - I64Vec2::new((place.x < cut.x as f64).into(), (place.y < cut.y as f64).into())
}
