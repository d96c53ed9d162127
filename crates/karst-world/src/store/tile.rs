//! A square of samples, and its bytes.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::generator::MAX_HEIGHT_M;

/// Samples along a side.
pub const SIDE: i32 = 32;
pub const SAMPLES: usize = (SIDE * SIDE) as usize;
/// Each level's samples are this many times as far apart as the one below's.
pub const FAN: i32 = 8;
/// It spans more than the world does.
pub const TOP_LEVEL: u8 = 9;
/// Those above it only say which of their children there are.
pub const LAST_SAMPLED_LEVEL: u8 = 2;
const RIM: usize = 4 * SIDE as usize;
/// In the byte that says whether there are heights.
const HAS_CELLS: u8 = 2;
const HAS_BLOCKS: u8 = 4;
const MAX_BYTES: usize = 16 << 20;

/// Level 0 is a chunk, with a sample at each whole metre from its corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TileKey {
    /// Tells apart the grids that share a file.
    pub map: u32,
    pub level: u8,
    pub x: i32,
    /// 0, but for blocks. Each height has an index of its own.
    #[serde(default)]
    pub y: i32,
    pub z: i32,
}

impl TileKey {
    pub fn chunk(map: u32, x: i32, z: i32) -> Self {
        Self { map, level: 0, x, y: 0, z }
    }

    /// Its map and its height, as one column of a file holds them.
    pub(super) fn shelf(self) -> i64 {
        i64::from(self.y) << 32 | i64::from(self.map)
    }

    /// The tile of the coarsest level that has a sample at this place, and that sample's index.
    pub fn coarsest(map: u32, [x, z]: [i64; 2]) -> (Self, usize) {
        Self::holding(
            map,
            ((x | z).trailing_zeros() / FAN.ilog2()).min(LAST_SAMPLED_LEVEL.into()) as u8,
            [x, z],
        )
    }

    pub fn holding(map: u32, level: u8, place: [i64; 2]) -> (Self, usize) {
        let [x, z] = place.map(|along| along >> (FAN.ilog2() * u32::from(level)));
        let (key, mask) = (
            Self { map, level, x: (x >> SIDE.ilog2()) as i32, y: 0, z: (z >> SIDE.ilog2()) as i32 },
            i64::from(SIDE - 1),
        );
        (key, ((z & mask) << SIDE.ilog2() | x & mask) as usize)
    }

    /// Where a sample of a chunk is.
    pub fn place(self, index: usize) -> [i64; 2] {
        [(self.x, index % SIDE as usize), (self.z, index / SIDE as usize)]
            .map(|(tile, within)| i64::from(tile) * i64::from(SIDE) + within as i64)
    }

    /// And its bit in that one's `children`.
    pub fn parent(self) -> Option<(Self, u64)> {
        let parent =
            Self { level: self.level + 1, x: self.x.div_euclid(FAN), z: self.z.div_euclid(FAN), ..self };
        (self.level < TOP_LEVEL)
            .then(|| (parent, 1 << (self.z.rem_euclid(FAN) * FAN + self.x.rem_euclid(FAN))))
    }

    pub fn children(self, bits: u64) -> impl Iterator<Item = Self> {
        let child = move |bit: i32| Self {
            level: self.level - 1,
            x: self.x.wrapping_mul(FAN) + bit % FAN,
            z: self.z.wrapping_mul(FAN) + bit / FAN,
            ..self
        };
        (0..FAN * FAN).filter(move |bit| self.level > 0 && bits >> bit & 1 == 1).map(child)
    }

    /// So that a tile under another's key fails its checksum.
    pub fn seed(self) -> u64 {
        let words = [self.map, self.level.into(), self.x as u32, self.z as u32].map(u32::to_le_bytes);
        xxh3_64_with_seed(words.as_flattened(), u64::from(self.y as u32))
    }
}

impl std::fmt::Display for TileKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ([x, z], Self { map, level, .. }) = (self.place(0), self);
        match level {
            0 if self.y != 0 => write!(f, "chunk {}, {}, {} of map {map}", self.x, self.y, self.z),
            0 if matches!(map, 1 | 2) => {
                write!(f, "chunk {}, {} of imported land's map {map}", self.x, self.z)
            }
            0 => write!(f, "chunk {}, {} of map {map} (from x = {x}, z = {z})", self.x, self.z),
            _ => write!(f, "the index at level {level} of chunks {}, {} of map {map}", self.x, self.z),
        }
    }
}

/// What is laid over the ground's own look: how much of each of `GROUND_LAYERS`, and then how much
/// red, green and blue is taken away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Coat(pub [u8; 7]);

impl Coat {
    pub fn of(layer: Option<usize>, tint: Option<[u8; 3]>) -> Self {
        let tint = tint.unwrap_or([255; 3]);
        Self(std::array::from_fn(
            |at| if at < 4 { 255 * u8::from(layer == Some(at)) } else { 255 - tint[at - 4] },
        ))
    }

    pub fn add(&mut self, other: Self, share: f32) {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(own, other)| *own = own.saturating_add((f32::from(other) * share + 0.5) as u8));
    }

    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|at| {
            (f64::from(self.0[at]) + (f64::from(other.0[at]) - f64::from(self.0[at])) * share + 0.5) as u8
        }))
    }

    pub fn over(self, mut below: Self) -> Self {
        if self != Self::default() {
            below = below.lerp(
                Self::default(),
                (self.0[..4].iter().map(|share| f64::from(*share)).sum::<f64>() / 255.0).min(1.0),
            );
            below.add(self, 1.0);
        }
        below
    }

    /// The share that is rock, sand or snow.
    pub fn bareness(self) -> f64 {
        self.0[1..4].iter().map(|share| f64::from(*share)).sum::<f64>() / 255.0
    }
}

/// Whether the ground is there, and what grows on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Cover(pub u16);

impl Cover {
    pub const HOLE: u16 = 1 << 15;
    /// The rules scatter nothing here of their own accord.
    pub const CLEARED: u16 = 1 << 14;
    /// Which model grows here whether or not the ground suits it; 0 for none.
    pub const PLANT: u16 = Self::CLEARED - 1;

    pub fn has(self, flag: u16) -> bool {
        self.0 & flag != 0
    }

    pub fn plant_of(model: &str) -> u16 {
        (xxh3_64(model.as_bytes()) % u64::from(Self::PLANT)) as u16 + 1
    }
}

/// A piece of scenery that was put down by hand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    /// A path from the game's folder.
    pub model: String,
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: f32,
    pub solid: bool,
}

/// Each list of samples is full, or empty for all defaults.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Tile {
    /// The fingerprint of the ground below when the chunk was first edited.
    pub under: u64,
    pub children: u64,
    /// Above level 0, NaN where there is no chunk.
    pub heights_m: Vec<f32>,
    pub coats: Vec<Coat>,
    pub covers: Vec<Cover>,
    /// The heights along its edges when it was first edited: the first and last row, then the first and last column.
    pub rim_m: Vec<f32>,
    pub placed: Vec<Placed>,
    /// In place of all those, for a chunk of a tile map. Its rows go up.
    pub cells: Vec<u32>,
    /// Or for a chunk of blocks.
    pub blocks: Option<Cube>,
}

/// The ids of the blocks that were set in a chunk.
#[derive(Debug, Clone, PartialEq)]
pub struct Cube {
    pub ids: super::Runs<u32>,
    /// Equal for equal ids, so that what follows from them can be kept.
    pub stamp: u64,
}

impl Cube {
    pub fn new(ids: super::Runs<u32>) -> Self {
        Self { stamp: xxh3_64(&Self::raw(&ids)), ids }
    }

    /// The number of runs, and then in planes the length and the id of each.
    fn raw(ids: &super::Runs<u32>) -> Vec<u8> {
        let mut bytes = (ids.values().len() as u16).to_le_bytes().to_vec();
        (0..2).for_each(|plane| bytes.extend(ids.iter().map(|(cells, _)| cells.len().to_le_bytes()[plane])));
        (0..4).for_each(|plane| bytes.extend(ids.values().iter().map(|id| id.to_le_bytes()[plane])));
        bytes
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let count = usize::from(u16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?));
        let (lengths, ids) = (bytes.split_off(..2 * count)?, bytes.split_off(..4 * count)?);
        let ends = gathered(lengths).scan(0u16, |end, length| {
            *end = end.saturating_add(u16::from_le_bytes(length));
            Some(*end)
        });
        super::Runs::checked(ends.zip(gathered(ids).map(u32::from_le_bytes)).collect()).map(Self::new)
    }
}

fn gathered<const N: usize>(planes: &[u8]) -> impl Iterator<Item = [u8; N]> {
    (0..planes.len() / N).map(|index| std::array::from_fn(|plane| planes[plane * planes.len() / N + index]))
}

impl Tile {
    /// The sample that an entry of the rim is for.
    fn on_rim(entry: usize) -> usize {
        let (side, along) = (SIDE as usize, entry % SIDE as usize);
        [along, SAMPLES - side + along, along * side, along * side + side - 1][entry / side]
    }

    pub fn with_rim(self) -> Self {
        Self { rim_m: (0..RIM).map(|entry| self.heights_m[Self::on_rim(entry)]).collect(), ..self }
    }

    /// For a sample on an edge.
    pub fn first_height_m(&self, index: usize) -> f32 {
        let (side, row, column) = (SIDE as usize, index / SIDE as usize, index % SIDE as usize);
        let entry = [column, side + column, 2 * side + row, 3 * side + row]
            .into_iter()
            .find(|entry| Self::on_rim(*entry) == index);
        entry.and_then(|entry| self.rim_m.get(entry)).copied().unwrap_or(self.heights_m[index])
    }

    pub fn coat(&self, index: usize) -> Coat {
        self.coats.get(index).copied().unwrap_or_default()
    }

    pub fn cover(&self, index: usize) -> Cover {
        self.covers.get(index).copied().unwrap_or_default()
    }

    pub fn set_coat(&mut self, index: usize, coat: Coat) {
        set(&mut self.coats, index, coat);
    }

    pub fn set_cover(&mut self, index: usize, cover: Cover) {
        set(&mut self.covers, index, cover);
    }

    /// So that equal tiles have equal bytes.
    pub fn trim(&mut self) {
        if self.coats.iter().all(|coat| *coat == Coat::default()) {
            self.coats = Vec::new();
        }
        if self.covers.iter().all(|cover| *cover == Cover::default()) {
            self.covers = Vec::new();
        }
    }

    /// Byte by byte in planes, which is what lets smooth ground pack well.
    fn raw(&self) -> Vec<u8> {
        let mut bytes = [self.under, self.children].map(u64::to_le_bytes).concat();
        bytes.extend(
            [self.heights_m.len(), self.coats.len(), self.covers.len(), self.rim_m.len()]
                .map(|count| u8::from(count > 0)),
        );
        bytes[16] |=
            HAS_CELLS * u8::from(!self.cells.is_empty()) + HAS_BLOCKS * u8::from(self.blocks.is_some());
        let mut last = 0;
        let steps: Vec<u32> = self
            .heights_m
            .iter()
            .map(|height| height.to_bits().wrapping_sub(std::mem::replace(&mut last, height.to_bits())))
            .collect();
        (0..4).for_each(|plane| bytes.extend(steps.iter().map(|step| (step >> (8 * plane)) as u8)));
        (0..7).for_each(|plane| bytes.extend(self.coats.iter().map(|coat| coat.0[plane])));
        (0..2).for_each(|plane| bytes.extend(self.covers.iter().map(|cover| (cover.0 >> (8 * plane)) as u8)));
        (0..4).for_each(|plane| bytes.extend(self.rim_m.iter().map(|height| height.to_le_bytes()[plane])));
        (0..4).for_each(|plane| bytes.extend(self.cells.iter().map(|cell| cell.to_le_bytes()[plane])));
        bytes.extend(self.blocks.iter().flat_map(|own| Cube::raw(&own.ids)));
        bytes.extend(super::encode(&self.placed));
        bytes
    }

    pub fn checksum(&self, key: TileKey) -> u64 {
        xxh3_64_with_seed(&self.raw(), key.seed())
    }

    pub fn pack(&self, key: TileKey) -> Vec<u8> {
        let raw = self.raw();
        [
            &xxh3_64_with_seed(&raw, key.seed()).to_le_bytes()[..],
            &zstd::bulk::compress(&raw, 1).expect("memory can be written to"),
        ]
        .concat()
    }

    /// `None` if it is damaged.
    pub fn unpack(key: TileKey, bytes: &[u8]) -> Option<Self> {
        let (checksum, packed) = bytes.split_first_chunk()?;
        let size = zstd::zstd_safe::get_frame_content_size(packed)
            .ok()??
            .try_into()
            .ok()
            .filter(|size| *size <= MAX_BYTES)?;
        let raw = zstd::bulk::decompress(packed, size)
            .ok()
            .filter(|raw| xxh3_64_with_seed(raw, key.seed()) == u64::from_le_bytes(*checksum))?;
        let (header, mut rest) = raw.split_first_chunk::<20>()?;
        let mut planes =
            |list: usize, bytes: usize| rest.split_off(..if header[16 + list] & 1 == 0 { 0 } else { bytes });
        let (heights, coats, covers, rim) =
            (planes(0, 4 * SAMPLES)?, planes(1, 7 * SAMPLES)?, planes(2, 2 * SAMPLES)?, planes(3, 4 * RIM)?);
        let cells = rest.split_off(..if header[16] & HAS_CELLS == 0 { 0 } else { 4 * SAMPLES })?;
        let blocks = if header[16] & HAS_BLOCKS == 0 { None } else { Some(Cube::read(&mut rest)?) };
        let summed = |last: &mut u32, step| {
            *last = last.wrapping_add(u32::from_le_bytes(step));
            Some(f32::from_bits(*last))
        };
        let words = header.as_chunks().0;
        let tile = Self {
            under: u64::from_le_bytes(words[0]),
            children: u64::from_le_bytes(words[1]),
            heights_m: gathered(heights).scan(0, summed).collect(),
            coats: gathered(coats).map(Coat).collect(),
            covers: gathered(covers).map(|bytes| Cover(u16::from_le_bytes(bytes))).collect(),
            rim_m: gathered(rim).map(f32::from_le_bytes).collect(),
            placed: rmp_serde::from_slice(rest).ok()?,
            cells: gathered(cells).map(u32::from_le_bytes).collect(),
            blocks,
        };
        let is_height = |height: &f32| height.abs() <= MAX_HEIGHT_M || (key.level > 0 && height.is_nan());
        let is_placed = |it: &Placed| {
            it.position.abs().cmple(DVec3::splat(karst_core::WORLD_LIMIT_M)).all()
                && it.rotation.is_normalized()
                && (1e-3..=1e3).contains(&it.scale)
        };
        ((key.level > 0
            || usize::from(!tile.heights_m.is_empty())
                + usize::from(!tile.cells.is_empty())
                + usize::from(tile.blocks.is_some())
                == 1)
            && tile.heights_m.iter().chain(&tile.rim_m).all(is_height)
            && tile.placed.iter().all(is_placed))
        .then_some(tile)
    }
}

fn set<T: Copy + Default + PartialEq>(list: &mut Vec<T>, index: usize, value: T) {
    if value != T::default() || !list.is_empty() {
        list.resize(SAMPLES, T::default());
        list[index] = value;
    }
}
