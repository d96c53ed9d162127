//! Edits to terrain, blocks and tiles, which are all of the ground that a server sends.

use glam::{DVec3, IVec3};
use karst_core::Result;
use karst_world::store::{Layer, SIDE, Tile, TileKey};

use super::damaged;
use crate::{SpaceId, World};

/// The chunks of one map between two corners.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChunkBox {
    pub map: u32,
    pub corners: [IVec3; 2],
}

impl ChunkBox {
    pub fn holds(&self, key: TileKey) -> bool {
        let (place, [low, high]) = (IVec3::new(key.x, key.y, key.z), self.corners);
        key.map == self.map && key.level == 0 && place.cmpge(low).all() && place.cmple(high).all()
    }

    /// In chunks, from its middle.
    pub fn distance(&self, key: TileKey) -> u64 {
        let [low, high] = self.corners.map(|own| own.as_i64vec3());
        (IVec3::new(key.x, key.y, key.z).as_i64vec3() - (low + high) / 2).abs().max_element() as u64
    }
}

impl World {
    /// The players' layer, of every map.
    pub fn edits(&self) -> &Layer {
        &self.edits
    }

    /// For each of a space's maps.
    pub fn chunks_round(&self, id: SpaceId, at: DVec3, range_m: f64) -> impl Iterator<Item = ChunkBox> {
        let (space, side) = (self.space(id), f64::from(SIDE));
        let round = move |map, middle: DVec3, reach: DVec3| {
            let [middle, reach] = [(middle / side).floor(), (reach / side).ceil()];
            ChunkBox { map, corners: [middle - reach, middle + reach].map(|own| own.as_ivec3()) }
        };
        let level = DVec3::new(1.0, 0.0, 1.0);
        let terrain = space.terrain.iter().map(move |own| round(own.map, at * level, range_m * level));
        let blocks =
            space.blocks.iter().map(move |(_, own)| round(own.source.map, at, DVec3::splat(range_m)));
        let tiles = space.flat.iter().flat_map(|own| &own.layers).map(move |layer| {
            let (cell, reach) = (layer.cell_at(at.truncate()).as_dvec2(), range_m / layer.tile_m);
            let mut own =
                round(layer.grid.map, DVec3::new(cell.x, 0.0, cell.y), DVec3::new(reach.x, 0.0, reach.y));
            layer.grid.lap.into_iter().for_each(|lap| (own.corners[0].x, own.corners[1].x) = (0, lap));
            own
        });
        terrain.chain(blocks).chain(tiles)
    }

    /// `None` takes a chunk's edits away.
    pub fn mirror_chunks(&mut self, chunks: &[(TileKey, Option<Vec<u8>>)]) -> Result<()> {
        for (key, bytes) in chunks {
            let is_sound =
                key.level == 0 && [key.x, key.y, key.z].iter().all(|own| own.unsigned_abs() < 1 << 26);
            let tile = bytes.as_ref().map(|own| Tile::unpack(*key, own).ok_or_else(damaged)).transpose()?;
            let kind = |own: &Tile| (own.heights_m.len(), own.cells.len());
            let is_like =
                self.edits.get(*key).zip(tile.as_ref()).is_none_or(|(old, new)| kind(&old) == kind(new));
            (is_sound && is_like).then(|| self.edits.put(*key, tile)).ok_or_else(damaged)?;
        }
        for id in (0..self.spaces.len() as u32).map(SpaceId) {
            let is_of = |map: u32| chunks.iter().map(|(key, _)| *key).filter(move |key| key.map == map);
            if let Some(mut terrain) =
                self.space(id).terrain().filter(|own| is_of(own.map).next().is_some()).cloned()
            {
                terrain.edits = self.edits.clone();
                self.swap_terrain(id, terrain);
                self.load_placed(id)?;
            }
            if let Some(blocks) = self.blocks(id) {
                for first in is_of(blocks.source.map).map(|key| IVec3::new(key.x, key.y, key.z) * SIDE) {
                    self.space_mut(id).physics.reshape_blocks(Some([first, first + SIDE - 1]), Some(&blocks));
                }
            }
        }
        Ok(())
    }
}
