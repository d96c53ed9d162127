//! Endless grids of tiles: what their source has, under the author's layer, under the player's.
//!
//! A layer's chunk holds only the cells that were set, so a later change below shows everywhere else.

mod edges;
mod generated;
mod looks;

use std::sync::Arc;

pub use edges::{Edge, EdgeCache, PATCH_TILES, Patch};
pub use generated::Generated;
use glam::{IVec2, UVec2};
use karst_core::sheet::{Cell, Collision, TileKinds};
pub use looks::{Look, Looks};
use rustc_hash::FxHashMap;

use crate::store::{Layer, SIDE, Tile, TileKey};

const CELLS: usize = (SIDE * SIDE) as usize;
/// In a layer's chunk: the cell is as it is below.
const UNSET: u32 = u32::MAX;

/// What a map holds before any edit.
#[derive(Default)]
pub struct Source {
    chunks: FxHashMap<IVec2, Vec<Cell>>,
    /// Every row below this one is filled, where nothing else is.
    pub floor: Option<(i32, Cell)>,
    /// The columns and rows of its painting.
    pub painted: Option<IVec2>,
    /// It comes before the floor.
    pub generated: Option<Generated>,
}

impl Source {
    pub fn set(&mut self, place: IVec2, cell: Cell) {
        if cell != Cell::EMPTY {
            let (chunk, index) = split(place);
            self.chunks.entry(chunk).or_insert_with(|| vec![Cell::EMPTY; CELLS])[index] = cell;
        }
    }

    /// What the rule of this number makes in a row.
    fn made(&self, rule: u8, row: i32) -> Cell {
        let own = self.generated.as_ref().map(|own| own.cell(rule)).filter(|cell| *cell != Cell::EMPTY);
        own.or(self.floor.filter(|(top, _)| row < *top).map(|(_, cell)| cell)).unwrap_or_default()
    }
}

/// One layer of a tile map, apart from its edits. A copy is cheap.
#[derive(Clone)]
pub struct Grid {
    /// Its edits' map in a world file.
    pub map: u32,
    pub kinds: Arc<TileKinds>,
    pub source: Arc<Source>,
    pub tile_px: UVec2,
    /// In place of each tile's own.
    pub collision: Option<Collision>,
    /// It repeats along X after this many chunks.
    pub lap: Option<i32>,
}

/// What lies over one chunk of a generator's tiles or a floor.
struct Over<'a> {
    painted: Option<&'a Vec<Cell>>,
    edited: [Option<Arc<Tile>>; 2],
}

impl Over<'_> {
    fn get(&self, index: usize) -> Option<Cell> {
        let set = self
            .edited
            .iter()
            .rev()
            .flatten()
            .find_map(|own| own.cells.get(index).filter(|cell| **cell != UNSET));
        set.map(|cell| Cell(*cell))
            .or_else(|| self.painted.map(|cells| cells[index]).filter(|cell| *cell != Cell::EMPTY))
    }
}

/// A grid as it is now.
#[derive(Clone, Copy)]
pub struct Tiles<'a> {
    pub grid: &'a Grid,
    /// The author's, and the player's.
    pub layers: [&'a Layer; 2],
}

/// A box of cells, in rows from the bottom.
#[derive(Clone, PartialEq)]
pub struct Block {
    pub first: IVec2,
    pub size: IVec2,
    /// Most are of one tile, or of the few under a character.
    pub cells: smallvec::SmallVec<[Cell; 16]>,
}

impl Block {
    /// It is empty outside.
    pub fn get(&self, place: IVec2) -> Cell {
        let own = place - self.first;
        let is_inside = own.cmpge(IVec2::ZERO).all() && own.cmplt(self.size).all();
        if is_inside { self.cells[(own.y * self.size.x + own.x) as usize] } else { Cell::EMPTY }
    }
}

/// The places of a box, with both its corners, in rows from the bottom.
pub fn places([first, last]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

pub fn chunk_of(place: IVec2) -> IVec2 {
    place >> SIDE.ilog2()
}

fn split(place: IVec2) -> (IVec2, usize) {
    let within = place & (SIDE - 1);
    (chunk_of(place), (within.y * SIDE + within.x) as usize)
}

impl Grid {
    /// Edits belong to these two names.
    pub fn map_named(map: &str, layer: &str) -> u32 {
        crate::terrain::map_of(&("tiles", map, layer))
    }

    /// The id of a kind that a script declares.
    pub fn id_named(name: &str) -> u32 {
        (xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32 % Cell::NUMBERED).max(1)
    }

    /// The same chunk, in the first lap.
    pub fn wrapped(&self, chunk: IVec2) -> IVec2 {
        chunk.with_x(self.lap.map_or(chunk.x, |lap| chunk.x.rem_euclid(lap)))
    }

    fn key(&self, chunk: IVec2) -> TileKey {
        let chunk = self.wrapped(chunk);
        TileKey::chunk(self.map, chunk.x, chunk.y)
    }

    pub fn collision_of(&self, cell: Cell) -> Collision {
        self.kinds.get(&cell.id()).map_or(Collision::None, |kind| self.collision.unwrap_or(kind.collision))
    }

    /// Sets cells in a layer. It takes the same time whatever else the layer holds.
    pub fn set(&self, layer: &mut Layer, cells: impl IntoIterator<Item = (IVec2, Cell)>) {
        let mut cells: Vec<_> = cells.into_iter().map(|(place, cell)| (split(place), cell)).collect();
        cells.sort_by_key(|((chunk, _), _)| chunk.to_array());
        for same in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
            let key = self.key(same[0].0.0);
            let old = layer.get(key).filter(|old| !old.cells.is_empty());
            let mut own = old.as_ref().map_or_else(|| vec![UNSET; CELLS], |old| old.cells.clone());
            same.iter().for_each(|((_, index), cell)| own[*index] = cell.0);
            if old.is_none_or(|old| old.cells != own) {
                layer.put(key, Some(Tile { cells: own, ..Tile::default() }));
            }
        }
    }

    /// Takes all its edits out of a layer, and returns how many chunks had any.
    pub fn revert(&self, layer: &mut Layer) -> usize {
        layer.clear_map(self.map)
    }
}

impl Tiles<'_> {
    pub fn get(self, place: IVec2) -> Cell {
        self.block([place; 2]).cells[0]
    }

    fn over(&self, chunk: IVec2) -> Over<'_> {
        let edited =
            self.layers.map(|layer| (!layer.is_empty()).then(|| layer.get(self.grid.key(chunk))).flatten());
        Over { painted: self.grid.source.chunks.get(&self.grid.wrapped(chunk)), edited }
    }

    pub fn block(self, [first, last]: [IVec2; 2]) -> Block {
        let (size, source) = (last - first + 1, &self.grid.source);
        let mut cells = smallvec::smallvec![Cell::EMPTY; size.element_product() as usize];
        for chunk in places([first, last].map(chunk_of)) {
            let (over, rules) =
                (self.over(chunk), source.generated.as_ref().map(|own| own.chunk(self.grid.wrapped(chunk))));
            for place in places([(chunk * SIDE).max(first), (chunk * SIDE + SIDE - 1).min(last)]) {
                let (index, own) = (split(place).1, place - first);
                let made = || source.made(rules.as_ref().map_or(0, |rules| rules[index]), place.y);
                cells[(own.y * size.x + own.x) as usize] = over.get(index).unwrap_or_else(made);
            }
        }
        Block { first, size, cells }
    }

    /// The tiles where some columns cross some rows, both in rising order, as a block from 0, 0. It keeps no chunk.
    pub fn sampled(self, columns: &[i32], rows: &[i32]) -> Block {
        let (source, width) = (&self.grid.source, columns.len());
        let rules = source.generated.as_ref().map(|own| own.rules(columns, rows));
        let made =
            |index: usize| source.made(rules.as_ref().map_or(0, |rules| rules[index]), rows[index / width]);
        let mut cells: Vec<Cell> = (0..width * rows.len()).map(made).collect();
        let [columns, rows] =
            [columns, rows].map(|own| own.iter().copied().zip(0..).collect::<Vec<(i32, usize)>>());
        let share_a_chunk = |a: &(i32, usize), b: &(i32, usize)| a.0.div_euclid(SIDE) == b.0.div_euclid(SIDE);
        for rows in rows.chunk_by(share_a_chunk) {
            for columns in columns.chunk_by(share_a_chunk) {
                let over = self.over(chunk_of(IVec2::new(columns[0].0, rows[0].0)));
                for ((x, across), (y, up)) in
                    rows.iter().flat_map(|row| columns.iter().map(move |column| (column, row)))
                {
                    let own = &mut cells[up * width + across];
                    *own = over.get(split(IVec2::new(*x, *y)).1).unwrap_or(*own);
                }
            }
        }
        Block {
            first: IVec2::ZERO,
            size: IVec2::new(width as i32, rows.len() as i32),
            cells: smallvec::SmallVec::from_vec(cells),
        }
    }

    /// The chunks of the first lap that may differ from those under the `old` layers, or `None` if any may.
    pub fn changes_since(self, old: [&Layer; 2]) -> Option<Vec<IVec2>> {
        let keys = [self.layers[0].changes_since(old[0])?, self.layers[1].changes_since(old[1])?].concat();
        Some(
            keys.iter()
                .filter(|key| (key.map, key.level) == (self.grid.map, 0))
                .map(|key| IVec2::new(key.x, key.z))
                .collect(),
        )
    }
}
