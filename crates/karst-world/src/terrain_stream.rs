//! Chooses, loads and drops the terrain chunks that views need.
//!
//! A late chunk never leaves a hole or a crack. Its level's range is drawn in to stop short of it,
//! the finer levels follow, and the ranges grow back smoothly once it is there.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use karst_core::frame::Change;
use karst_core::terrain::{
    CHUNK_TEXELS, ChunkKey, ChunkMesh, MAX_LODS, MORPH_BAND_CHUNKS, Patch, TerrainView, chunk_size_m,
};
use rustc_hash::FxHashMap;

use crate::chunk_mesh::{footprint, mesh_from};
use crate::generator::Samples;
use crate::store::Recent;
use crate::{Difference, Pace, Stream, Terrain, Workers, build_chunk_mesh};

/// How far a level reaches, in its own chunks. A cell then spans 1/64 to 1/128 of a radian.
const RANGE_CHUNKS: f64 = 4.0;

/// Chunks are asked for this far before they are needed, and dropped twice as far beyond it.
const LEAD_CHUNKS: f64 = 0.6;

const UPLOADS_PER_TICK: usize = 12;

/// A range that was drawn in grows back by its whole length in this time.
const REGROW_S: f64 = 1.0;

/// A camera, as streaming sees it.
#[derive(Debug, Clone, Copy)]
pub struct Eye {
    pub(crate) place: DVec2,
    pub(crate) height_m: f64,
}

impl Eye {
    pub fn new(position: DVec3, terrain: &Terrain) -> Self {
        Self { place: position.xz(), height_m: (position.y - terrain.height_m(position.xz())).max(0.0) }
    }

    fn distance_m(self, chunk: ChunkKey) -> f64 {
        DVec2::new(chunk.distance_m(self.place), self.height_m).length()
    }
}

pub struct TerrainStream {
    chunks: Stream<ChunkKey, ChunkMesh>,
    /// For chunks near a brush, which are built again and again. By the terrain's fingerprint.
    unedited: Arc<Recent<(u64, ChunkKey), Arc<Samples>>>,
    /// Those that have yet to show an edit, with the box that it is in.
    outdated: FxHashMap<ChunkKey, [DVec2; 2]>,
    view_distance_m: f64,
    /// The coarsest level, whose range is the horizon.
    top: u8,
    /// For each view, where each level ended in the last frame.
    ranges_m: Vec<[f64; MAX_LODS]>,
    spare: Vec<Vec<Patch>>,
}

impl TerrainStream {
    pub fn new(terrain: Arc<Terrain>, view_distance_m: f64, workers: Arc<Workers>) -> Self {
        let reaches = |lod: &u8| RANGE_CHUNKS * chunk_size_m(*lod) >= view_distance_m;
        let top = (0..MAX_LODS as u8).find(reaches).unwrap_or(MAX_LODS as u8 - 1);
        let chunks = Stream::new(workers, move |key| build_chunk_mesh(&terrain, key));
        Self {
            chunks,
            unedited: Arc::new(Recent::new(64)),
            outdated: FxHashMap::default(),
            view_distance_m,
            top,
            ranges_m: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Goes on with a terrain that differs from the last. `eye` says what matters most.
    pub fn change(&mut self, terrain: Arc<Terrain>, difference: Arc<Difference>, eye: DVec2) {
        let (unedited, edited, is_edit) =
            (Arc::clone(&self.unedited), Arc::clone(&difference), difference.is_local());
        let build = move |key: ChunkKey| {
            let own = (terrain.ground_fingerprint(), key);
            let kept = |x: &[f64], z: &[f64]| {
                let samples = unedited.get(own).unwrap_or_else(|| Arc::new(terrain.unedited((x, z))));
                unedited.put(own, Arc::clone(&samples));
                Samples::clone(&samples)
            };
            if is_edit && edited.touches(footprint(key), 0.0) {
                mesh_from(&terrain, key, kept)
            } else {
                build_chunk_mesh(&terrain, key)
            }
        };
        self.chunks.waits_for_edits = is_edit;
        self.chunks.build_with(build);
        for key in self.chunks.keys() {
            match difference.part_in(footprint(key), key.size_m() / (CHUNK_TEXELS - 1) as f64) {
                Some([min, max]) if is_edit => {
                    _ = self
                        .outdated
                        .entry(key)
                        .and_modify(|old| *old = [old[0].min(min), old[1].max(max)])
                        .or_insert([min, max])
                }
                Some(_) => self.chunks.refresh(key, key.distance_m(eye)),
                None => {}
            }
        }
    }

    /// An edit near the eye is in a chunk of every level, and finer ones hide all but one of those. The rest can wait.
    fn refresh_what_shows(&mut self, eyes: &[Eye], pace: Pace) {
        let is_hidden = |key: ChunkKey, [min, max]: [DVec2; 2]| {
            let hides = |(eye, ranges_m): (&Eye, &[f64; MAX_LODS])| {
                let furthest_m =
                    (min - eye.place).abs().max((max - eye.place).abs()).extend(eye.height_m).length();
                furthest_m + key.size_m() / 8.0 < 0.85 * ranges_m[usize::from(key.lod - 1)]
            };
            key.lod > 0
                && pace != Pace::Complete
                && eyes.len() == self.ranges_m.len()
                && eyes.iter().zip(&self.ranges_m).all(hides)
        };
        self.outdated
            .extract_if(|key, changed| !is_hidden(*key, *changed))
            .for_each(|(key, _)| self.chunks.refresh(key, 0.0));
    }

    /// Returns what each eye draws, given that `changes` reach the renderer first.
    pub fn update(
        &mut self,
        eyes: &[Eye],
        pace: Pace,
        changes: &mut Vec<Change>,
    ) -> karst_mem::Scratch<TerrainView> {
        for eye in eyes {
            self.request(*eye);
        }
        self.chunks.sweep(|key| changes.push(Change::RemoveChunk(key)));
        self.refresh_what_shows(eyes, pace);
        self.chunks.deliver(pace, UPLOADS_PER_TICK, |key, mesh| changes.push(Change::AddChunk(key, mesh)));
        self.ranges_m.resize(eyes.len(), [0.0; MAX_LODS]);
        eyes.iter().enumerate().map(|(index, eye)| self.select(index, *eye, pace)).collect()
    }

    pub fn unload(mut self, changes: &mut Vec<Change>) {
        self.chunks.sweep(|key| changes.push(Change::RemoveChunk(key)));
    }

    /// Keeps the room of a view that has been drawn, for the next.
    pub fn take_back(&mut self, view: TerrainView) {
        self.spare.push(view.patches);
    }

    pub fn loaded(&self) -> usize {
        self.chunks.loaded()
    }

    pub fn pending(&self) -> usize {
        self.chunks.pending()
    }

    fn full_range_m(&self, lod: u8) -> f64 {
        if lod == self.top { self.view_distance_m } else { RANGE_CHUNKS * chunk_size_m(lod) }
    }

    /// The chunks of one level within `range_m`, with their distances.
    fn within(&self, eye: Eye, lod: u8, range_m: f64) -> impl Iterator<Item = (ChunkKey, f64)> + use<> {
        // The top level is all that a high eye has, so it goes by level distance.
        let eye = if lod == self.top { Eye { height_m: 0.0, ..eye } } else { eye };
        ChunkKey::covering(eye.place - range_m, eye.place + range_m, lod)
            .map(move |key| (key, eye.distance_m(key)))
            .filter(move |(_, distance_m)| *distance_m < range_m)
    }

    fn request(&mut self, eye: Eye) {
        // Coarse before fine, since at the same distance a chunk is of no use without its parent.
        for lod in (0..=self.top).rev() {
            let (range_m, lead_m) = (self.full_range_m(lod), LEAD_CHUNKS * chunk_size_m(lod));
            for (key, distance_m) in self.within(eye, lod, range_m + 2.0 * lead_m) {
                if distance_m < range_m + lead_m {
                    self.chunks.want(key, distance_m);
                } else {
                    self.chunks.keep(key);
                }
            }
        }
    }

    fn select(&mut self, view: usize, eye: Eye, pace: Pace) -> TerrainView {
        let mut ranges_m = [f64::INFINITY; MAX_LODS];
        let mut limit_m = f64::INFINITY;
        for lod in (0..=self.top).rev() {
            let full_m = self.full_range_m(lod);
            let regrown_m = match pace {
                Pace::Live { elapsed_s } => {
                    self.ranges_m[view][usize::from(lod)].max(0.0) + full_m * elapsed_s / REGROW_S
                }
                Pace::Complete => full_m,
            };
            let range_m = (self.within(eye, lod, full_m).filter(|(key, _)| !self.chunks.is_loaded(*key)))
                .fold(full_m.min(regrown_m).min(limit_m), |range_m, (_, late_m)| range_m.min(late_m));
            ranges_m[usize::from(lod)] = range_m;
            // A finer chunk's far corner must not reach the band in which this level changes.
            if lod < self.top {
                limit_m = range_m - (MORPH_BAND_CHUNKS + SQRT_2 / 2.0) * chunk_size_m(lod);
            }
        }
        self.ranges_m[view] = ranges_m;

        let horizon_m = std::mem::replace(&mut ranges_m[usize::from(self.top)], f32::MAX.into());
        let mut patches = self.spare.pop().unwrap_or_default();
        patches.clear();
        for (root, _) in self.within(eye, self.top, horizon_m) {
            cover(root, eye, &ranges_m, &mut patches);
        }
        TerrainView {
            patches,
            lod_ends_m: ranges_m.map(|range_m| range_m as f32),
            eye_height_m: eye.height_m as f32,
            horizon_m: horizon_m as f32,
        }
    }
}

/// Covers each quarter of `chunk` with the finer level where that reaches, or else with itself.
fn cover(chunk: ChunkKey, eye: Eye, ranges_m: &[f64; MAX_LODS], patches: &mut Vec<Patch>) {
    for quarter in 0..4 {
        let finer = (chunk.lod > 0).then(|| chunk.child(quarter));
        match finer.filter(|child| eye.distance_m(*child) < ranges_m[usize::from(child.lod)]) {
            Some(child) => cover(child, eye, ranges_m, patches),
            None => patches.push(Patch { chunk, quarter }),
        }
    }
}
