//! The file that holds a level's baked light. `docs/baking.md` describes it.

use std::io::Read;

use karst_core::baked::{LightVolume, Lightmap, LightmapPlace, Lux, ProbeSide};
use karst_core::{Error, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::limits;

const MAGIC: &[u8; 8] = b"KARSTLIT";
const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Bake {
    /// Of all in the level that light depends on, and of how it was baked.
    pub level_digest: u64,
    pub options_digest: u64,
    pub is_finished: bool,
    /// Whether it holds the sun's direct light, and the nodes of the lamps whose direct light it holds.
    pub has_sun: bool,
    pub lights: Vec<String>,
    /// Each part's key, and a place for each corner of its triangles.
    pub parts: Vec<(u64, Vec<LightmapPlace>)>,
    pub lightmap: Lightmap,
    pub volume: LightVolume,
}

/// Its order is the format.
#[derive(Serialize, Deserialize)]
struct Stored {
    level_digest: u64,
    options_digest: u64,
    is_finished: bool,
    has_sun: bool,
    lights: Vec<String>,
    parts: Vec<(u64, Vec<[u16; 3]>)>,
    size: [u32; 2],
    corner: [f32; 3],
    cell_m: [f32; 3],
    counts: [u32; 3],
    probes: Vec<[StoredHalf; 2]>,
}

type StoredHalf = ([u32; 3], [u8; 3], u8);

/// Each field of a texel less that of the one before, a byte at a time: smooth light then packs to a third.
fn planes(texels: &[Lux]) -> impl Iterator<Item = u8> {
    (0..4).flat_map(move |plane| {
        let bytes = texels.iter().map(move |texel| shuffled(texel.0)[plane]);
        bytes.scan(0u8, |before, byte| Some(byte.wrapping_sub(std::mem::replace(before, byte))))
    })
}

/// The top eight bits of each colour, and then the exponent and their lowest bits.
fn shuffled(word: u32) -> [u8; 4] {
    [word >> 1, word >> 10, word >> 19, word >> 27 << 3 | word & 1 | word >> 8 & 2 | word >> 16 & 4]
        .map(|own| own as u8)
}

fn texels(planes: &[u8]) -> Vec<Lux> {
    let (count, mut bytes) = (planes.len() / 4, [0u8; 4]);
    let texel = |index: usize| {
        (0..4).for_each(|plane| bytes[plane] = bytes[plane].wrapping_add(planes[plane * count + index]));
        let [red, green, blue, rest] = bytes.map(u32::from);
        Lux(red << 1
            | green << 10
            | blue << 19
            | rest >> 3 << 27
            | rest & 1
            | (rest & 2) << 8
            | (rest & 4) << 16)
    };
    (0..count).map(texel).collect()
}

impl Bake {
    /// Of its lightmap: what every GPU has.
    pub const LONGEST_SIDE: u32 = 2_048;
    pub const MOST_LAYERS: u32 = 256;

    pub fn path_beside(level: &str) -> String {
        format!("{level}.bake")
    }

    /// Where a bake that is under way shows how far it has come, which leaves the last good one alone.
    pub fn rough_path(bake: &str) -> String {
        format!("{bake}.rough")
    }

    /// Whether a file starts as a bake of any version does.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    pub fn encode(&self) -> Vec<u8> {
        let place = |&LightmapPlace { uv: [u, v], layer }: &LightmapPlace| [u, v, layer];
        let side = |side: ProbeSide| (side.light.map(|own| own.0), side.clear, side.weight);
        let stored = Stored {
            level_digest: self.level_digest,
            options_digest: self.options_digest,
            is_finished: self.is_finished,
            has_sun: self.has_sun,
            lights: self.lights.clone(),
            parts: self
                .parts
                .iter()
                .map(|(key, places)| (*key, places.iter().map(place).collect()))
                .collect(),
            size: self.lightmap.size,
            corner: self.volume.corner.into(),
            cell_m: self.volume.cell_m.into(),
            counts: self.volume.counts.into(),
            probes: self.volume.probes.iter().map(|sides| sides.map(side)).collect(),
        };
        let mut bytes = postcard::to_allocvec(&stored).expect("it is plain data");
        bytes.extend(planes(&self.lightmap.texels));
        let packed = zstd::bulk::compress(&bytes, 3).expect("memory takes any write");
        [&MAGIC[..], &FORMAT.to_le_bytes(), &xxh3_64(&packed).to_le_bytes(), &packed].concat()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::new("this bake is damaged").remedy("run `karst bake` again");
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Error::new("this is a Git LFS pointer, not the bake").remedy("run `git lfs pull`"));
        }
        let (format, rest) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
        if u32::from_le_bytes(*format) > FORMAT {
            return Err(Error::new("this bake is from a newer Karst")
                .remedy("update Karst, or run `karst bake` again"));
        }
        let whole =
            rest.split_first_chunk().filter(|(sum, packed)| xxh3_64(packed) == u64::from_le_bytes(**sum));
        let (decoder, mut bytes) = (zstd::Decoder::new(whole.ok_or_else(damaged)?.1), Vec::new());
        decoder
            .and_then(|own| own.take(limits::BAKE_BYTES).read_to_end(&mut bytes))
            .map_err(|_| damaged())?;
        let (stored, planes): (Stored, _) = postcard::take_from_bytes(&bytes).map_err(|_| damaged())?;
        let place = |[u, v, layer]: [u16; 3]| LightmapPlace { uv: [u, v], layer };
        let side = |(light, clear, weight): ([u32; 3], [u8; 3], u8)| ProbeSide {
            light: light.map(Lux),
            clear,
            weight,
        };
        let bake = Self {
            level_digest: stored.level_digest,
            options_digest: stored.options_digest,
            is_finished: stored.is_finished,
            has_sun: stored.has_sun,
            lights: stored.lights,
            parts: stored
                .parts
                .into_iter()
                .map(|(key, places)| (key, places.into_iter().map(place).collect()))
                .collect(),
            lightmap: Lightmap { size: stored.size, texels: texels(planes) },
            volume: LightVolume {
                corner: stored.corner.into(),
                cell_m: stored.cell_m.into(),
                counts: stored.counts.into(),
                probes: stored.probes.into_iter().map(|sides| sides.map(side)).collect(),
            },
        };
        Some(bake).filter(Self::is_whole).ok_or_else(damaged)
    }

    fn is_whole(&self) -> bool {
        let (Lightmap { size, texels }, LightVolume { corner, cell_m, counts, probes }) =
            (&self.lightmap, &self.volume);
        size.iter().all(|side| (1..=Self::LONGEST_SIDE).contains(side))
            && texels.len().is_multiple_of((size[0] * size[1]) as usize)
            && (1..=Self::MOST_LAYERS).contains(&self.lightmap.layers())
            && corner.is_finite()
            && cell_m.to_array().iter().all(|own| (1e-6..limits::COORDINATE).contains(own))
            && counts.to_array().iter().all(|own| (2..=limits::LIGHT_PROBES).contains(own))
            && counts.as_i64vec3().element_product() == probes.len() as i64
            && probes.len() <= limits::LIGHT_PROBES as usize
    }
}
