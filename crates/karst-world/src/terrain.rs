//! The ground of one space: a generator, under the author's layer, under the player's.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, I64Vec2};
use karst_core::terrain::{CHUNK_VERTICES, ChunkKey, Climate};
use karst_core::{Error, Result};
use karst_mem::{Gather, Scratch};
use xxhash_rust::xxh3::xxh3_64;

use crate::Land;
use crate::generator::{GENERATOR_VERSION, Generator, Recipe, Samples};
use crate::sampler::Sampler;
use crate::store::{Coat, Cover, Layer, Placed, SIDE, Tile, TileKey, WorldFile, encode};

pub const WORLD_FILE: &str = "world.karst";

/// The map that an author's edits are in. Imported land has the next few, and each terrain that is played on has its own.
pub const AUTHORED_MAP: u32 = 0;
/// No tile is in it.
const EMPTY_MAP: u32 = 15;
const FIRST_PLAYED_MAP: u32 = 16;

/// The map for the edits of whatever `key` names.
pub(crate) fn map_of(key: &impl serde::Serialize) -> u32 {
    (xxh3_64(&encode(key)) as u32).max(FIRST_PLAYED_MAP)
}

/// What a game's `world.karst` holds.
#[derive(Clone, Default)]
pub struct Authored {
    pub layer: Layer,
    pub land: Option<Land>,
}

impl Authored {
    pub fn open(path: &Path) -> Result<Self> {
        let file = WorldFile::open(path)?;
        let land: Option<Land> = file.has_part(Land::PART)?.then(|| file.part(Land::PART)).transpose()?;
        if land.is_some_and(|land| !land.is_sound()) {
            return Err(Error::new("its land has an impossible size")
                .in_file(path.display())
                .remedy("import it again"));
        }
        Ok(Self { layer: Layer::open(file)?, land })
    }
}

/// The true surface is the level-0 mesh: flat triangles between the heights at whole metres.
/// A copy is cheap, and stays as it was.
#[derive(Clone)]
pub struct Terrain {
    pub generator: Generator,
    pub authored: Authored,
    pub edits: Layer,
    /// Of `edits`.
    pub map: u32,
    /// It has no generator but its land.
    is_land_alone: bool,
    /// Of `authored`.
    authored_map: u32,
    /// Of the ground under the author's edits, and under the player's.
    unders: [u64; 2],
}

/// The ground at one place.
pub(crate) struct Ground {
    pub height_m: f64,
    /// Rise over run, straight uphill.
    pub slope: f64,
    pub moisture: f32,
    pub coat: Coat,
    pub cover: Cover,
}

type Places<'a> = (&'a [f64], &'a [f64]);

impl Terrain {
    /// `name` is a preset's or a recipe's. Edits belong to it and the seed, whatever the recipe comes to say. The empty name is imported land alone.
    pub fn new(name: &str, generator: Generator, authored: Authored, edits: Layer) -> Self {
        let map = map_of(&(name, generator.seed));
        let text: String = generator.recipe.text.split_whitespace().collect();
        let below = xxh3_64(&encode(&(GENERATOR_VERSION, text, generator.seed, authored.land)));
        Self {
            unders: [below, below ^ authored.layer.summary.digest],
            is_land_alone: name.is_empty(),
            authored_map: AUTHORED_MAP,
            generator,
            authored,
            edits,
            map,
        }
    }

    /// With no edits.
    pub fn preset(name: &str, seed: u64) -> Result<Self> {
        Ok(Self::new(
            name,
            Generator { recipe: Arc::new(Recipe::preset(name)?), seed },
            Authored::default(),
            Layer::default(),
        ))
    }

    pub fn climate(&self) -> Climate {
        self.generator.recipe.climate
    }

    /// Equal for two that differ in the player's edits at most.
    pub fn fingerprint(&self) -> u64 {
        self.unders[1]
    }

    /// Equal for two that differ in the author's and the player's edits at most.
    pub fn ground_fingerprint(&self) -> u64 {
        self.unders[0]
    }

    /// Makes a change to the author's layer, as if that were the player's and there were none under it.
    pub fn author<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let mut view = self.clone();
        (view.edits, view.map) = (self.authored.layer.clone(), AUTHORED_MAP);
        (view.authored_map, view.unders) = (EMPTY_MAP, [self.unders[0]; 2]);
        let outcome = change(&mut view);
        (self.unders[1], self.authored.layer) = (self.unders[0] ^ view.edits.summary.digest, view.edits);
        outcome
    }

    /// Fails if any ground that was asked for is damaged.
    pub fn check(&self) -> Result<()> {
        self.authored.layer.check().and(self.edits.check())
    }

    fn layers(&self) -> [(&Layer, u32); 2] {
        [(&self.authored.layer, self.authored_map), (&self.edits, self.map)]
    }

    fn has_tiles(layer: &Layer, map: u32) -> bool {
        layer.summary.roots.iter().any(|root| root.map == map)
    }

    pub fn height_m(&self, place: DVec2) -> f64 {
        let corners = triangle_under(place);
        on_triangle(place, corners, &self.heights_under(2, (&corners.map(|c| c.x), &corners.map(|c| c.y)))).0
    }

    /// What nothing can be under. Near a hole there may be a cave, and then there is no such height.
    pub fn floor_m(&self, place: DVec2) -> f64 {
        const CAVE_REACH_M: f64 = 96.0;
        let has_hole = |(layer, map): (&Layer, u32)| {
            let mut chunks = ChunkKey::covering(place - CAVE_REACH_M, place + CAVE_REACH_M, 0)
                .filter_map(|key| layer.get(TileKey::chunk(map, key.x, key.z)));
            layer.summary.has_holes
                && chunks
                    .any(|chunk| chunk.covers.iter().fold(0, |all, cover| all | cover.0) & Cover::HOLE != 0)
        };
        if self.layers().into_iter().any(has_hole) { f64::NEG_INFINITY } else { self.height_m(place) }
    }

    /// At whole metres these are the surface's own.
    pub fn heights_m(&self, x: &[f64], z: &[f64]) -> Vec<f32> {
        self.heights_under(2, (x, z))[..].to_vec()
    }

    /// With only the first `layers` layers.
    fn heights_under(&self, layers: usize, places @ (x, z): Places) -> Scratch<f32> {
        let Some(top) = layers.checked_sub(1) else {
            let mut heights_m = x.iter().map(|_| 0.0).gather();
            self.generator.write_heights_m(x, z, &mut heights_m);
            return self.with_land(places, heights_m);
        };
        let (layer, map) = self.layers()[top];
        if !Self::has_tiles(layer, map) {
            return self.heights_under(top, places);
        }
        let mut sampler = Sampler::new(layer, map);
        let mut heights_m: Scratch<f32> = x
            .iter()
            .zip(z)
            .map(|(x, z)| sampler.at(DVec2::new(*x, *z)).map_or(f32::NAN, |(height_m, ..)| height_m))
            .collect();
        let rest: Scratch<usize> = (0..x.len()).filter(|index| heights_m[*index].is_nan()).collect();
        let (rest_x, rest_z): (Scratch<f64>, Scratch<f64>) =
            rest.iter().map(|index| (x[*index], z[*index])).unzip();
        rest.iter()
            .zip(self.heights_under(top, (&rest_x, &rest_z)))
            .for_each(|(index, below_m)| heights_m[*index] = below_m);
        self.blend(top, &mut sampler, places, &rest, &mut heights_m);
        heights_m
    }

    fn with_land<T: AsMut<[f32]>>(&self, places: Places, mut heights_m: T) -> T {
        self.authored.land.iter().for_each(|land| {
            land.lay_over(&self.authored.layer, self.is_land_alone, places, heights_m.as_mut())
        });
        heights_m
    }

    /// A chunk keeps its ground when that below has changed, so the places round it are led up or down to meet it.
    fn blend(
        &self,
        layer: usize,
        sampler: &mut Sampler,
        (x, z): Places,
        unedited: &[usize],
        heights_m: &mut [f32],
    ) {
        if self.layers()[layer].0.summary.unders.iter().all(|under| *under == self.unders[layer]) {
            return;
        }
        let (mut borders, mut ends) = (Vec::new(), Vec::new());
        for index in unedited {
            sampler.kept_borders(DVec2::new(x[*index], z[*index]), self.unders[layer], &mut borders);
            ends.push(borders.len());
        }
        let (border_x, border_z): (Vec<f64>, Vec<f64>) =
            borders.iter().map(|(place, ..)| (place.x, place.y)).unzip();
        let (below_m, mut start) = (self.heights_under(layer, (&border_x, &border_z)), 0);
        for (index, end) in unedited.iter().zip(ends) {
            let (mut sum, mut weights, mut strength) = (0.0, 0.0, 0f64);
            for border in std::mem::replace(&mut start, end)..end {
                let (_, kept_m, distance) = borders[border];
                let ease = 1.0 - distance * distance * (3.0 - 2.0 * distance);
                let weight = ease / (distance * distance + 1e-9);
                (sum, weights, strength) = (
                    sum + weight * f64::from(kept_m - below_m[border]),
                    weights + weight,
                    strength.max(ease),
                );
            }
            heights_m[*index] += if weights > 0.0 { (strength * sum / weights) as f32 } else { 0.0 };
        }
    }

    /// Before any edit.
    pub(crate) fn unedited(&self, places @ (x, z): Places) -> Samples {
        let samples = self.generator.samples(x, z);
        Samples { heights_m: self.with_land(places, samples.heights_m), ..samples }
    }

    /// Lays both layers over unedited samples, and returns the covers.
    pub(crate) fn lay_edits(&self, places @ (x, z): Places, samples: &mut Samples) -> Vec<Cover> {
        let mut covers = vec![Cover::default(); x.len()];
        let mut coats = Vec::new();
        for (index, (layer, map)) in
            self.layers().into_iter().enumerate().filter(|(_, (layer, map))| Self::has_tiles(layer, *map))
        {
            let (mut sampler, mut rest) = (Sampler::new(layer, map), Vec::new());
            coats.resize(x.len(), Coat::default());
            for (at, (x, z)) in x.iter().zip(z).enumerate() {
                match sampler.at(DVec2::new(*x, *z)) {
                    Some(own) => (samples.heights_m[at], coats[at], covers[at]) = own,
                    None => rest.push(at),
                }
            }
            self.blend(index, &mut sampler, places, &rest, &mut samples.heights_m);
        }
        samples.coats.iter_mut().zip(coats).for_each(|(below, own)| *below = own.over(*below));
        covers
    }

    pub(crate) fn ground(&self, places: &[DVec2]) -> impl Iterator<Item = Ground> {
        let corners = places.iter().flat_map(|place| triangle_under(*place));
        let (x, z): (Vec<f64>, Vec<f64>) = corners.map(|corner| (corner.x, corner.y)).unzip();
        let mut samples = self.unedited((&x, &z));
        let covers = self.lay_edits((&x, &z), &mut samples);
        places.iter().enumerate().map(move |(i, place)| {
            let (height_m, rise) = on_triangle(*place, triangle_under(*place), &samples.heights_m[3 * i..]);
            let cover = Cover(covers[3 * i].0 | (covers[3 * i + 1].0 | covers[3 * i + 2].0) & Cover::HOLE);
            Ground {
                height_m,
                slope: rise.length(),
                moisture: samples.moisture[3 * i],
                coat: samples.coats[3 * i],
                cover,
            }
        })
    }

    /// The heights of a chunk's vertices, laid out as in its mesh.
    pub fn chunk_heights_m(&self, key: ChunkKey) -> Vec<f32> {
        let (x, z) = grid(key.corner(), key.size_m() / (CHUNK_VERTICES - 1) as f64, CHUNK_VERTICES);
        self.heights_m(&x, &z)
    }

    pub fn has_holes(&self) -> bool {
        self.edits.summary.has_holes || self.authored.layer.summary.has_holes
    }

    /// Whether the triangles round a whole metre are cut away.
    pub fn is_hole_at(&self, vertex: I64Vec2) -> bool {
        let (key, index) = TileKey::holding(self.map, 0, vertex.to_array());
        self.has_holes() && self.edited_chunk(key).is_some_and(|chunk| chunk.cover(index).has(Cover::HOLE))
    }

    pub fn is_hole(&self, place: DVec2) -> bool {
        triangle_under(place).iter().any(|corner| self.is_hole_at(corner.as_i64vec2()))
    }

    fn edited_chunk(&self, key: TileKey) -> Option<Arc<Tile>> {
        self.edits.get(key).or_else(|| self.authored.layer.get(TileKey { map: self.authored_map, ..key }))
    }

    /// The models that have been placed anywhere.
    pub fn placed_models(&self) -> impl Iterator<Item = &String> {
        self.authored.layer.summary.models.union(&self.edits.summary.models)
    }

    /// What stands in the chunks that touch a box.
    pub fn placed(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = Placed> {
        let chunks = ChunkKey::covering(min, max, 0).take(if self.placed_models().next().is_some() {
            usize::MAX
        } else {
            0
        });
        chunks
            .filter_map(|key| self.edited_chunk(TileKey::chunk(self.map, key.x, key.z)))
            .flat_map(|chunk| chunk.placed.clone())
    }

    /// A chunk as it would be if the player had not edited it. With `is_blended`, it meets its neighbours as it does now.
    pub(crate) fn chunk_below(&self, key: TileKey, is_blended: bool) -> Tile {
        let (x, z) = grid(I64Vec2::from(key.place(0)).as_dvec2(), 1.0, SIDE as usize);
        let authored = self
            .authored
            .layer
            .get(TileKey { map: self.authored_map, ..key })
            .as_deref()
            .cloned()
            .unwrap_or_default();
        Tile {
            under: self.unders[1],
            heights_m: self.heights_under(1 + usize::from(is_blended), (&x, &z))[..].to_vec(),
            ..authored
        }
        .with_rim()
    }
}

/// The x and z of a square grid of points, row by row.
pub fn grid(corner: DVec2, spacing_m: f64, side: usize) -> (Vec<f64>, Vec<f64>) {
    let along = |start: f64| (0..side).map(move |i| start + i as f64 * spacing_m);
    (
        along(corner.x).collect::<Vec<_>>().repeat(side),
        along(corner.y).flat_map(|z| std::iter::repeat_n(z, side)).collect(),
    )
}

/// The corner with the right angle, then its neighbours along x and along z.
pub(crate) fn triangle_under(place: DVec2) -> [DVec2; 3] {
    let cell = place.floor();
    let (corner, step) = if (place - cell).element_sum() <= 1.0 { (cell, 1.0) } else { (cell + 1.0, -1.0) };
    [corner, corner + DVec2::X * step, corner + DVec2::Y * step]
}

/// The height at `place`, and the rise along x and z.
pub(crate) fn on_triangle(place: DVec2, corners: [DVec2; 3], heights: &[f32]) -> (f64, DVec2) {
    let base = f64::from(heights[0]);
    let rise = (DVec2::new(heights[1].into(), heights[2].into()) - base) * (corners[1].x - corners[0].x);
    (base + rise.dot(place - corners[0]), rise)
}
