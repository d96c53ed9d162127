//! Keeps the renderer's cubes, and the light that falls on entities, in step with the blocks and the eyes.

use std::sync::Arc;

use glam::{DVec3, IVec2, IVec3};
use karst_core::blocks::{BlockChange, BlockView, CubeKey, CubeMesh, LIT_CHUNKS, SIDE};
use rustc_hash::{FxHashMap, FxHashSet};

use super::selection::{Loaded, Selection};
use super::{Area, Blocks, Built, block_at, chunk_of, corners_of, overlap, places};
use crate::generator::Look;
use crate::{Pace, Stream, Workers};

const UPLOADS_PER_TICK: usize = 48;
/// How far a change can alter light, and so a face's corners.
const LIGHT_REACH: i32 = 15;
/// Up to this many chunks that an edit touches are built at once, on the frame's own thread.
const MOST_AT_ONCE: usize = 12;
/// Past this many, it is quicker to take all of each chunk as changed than to compare them.
const MOST_COMPARED: usize = 64;
/// The cubes are picked again when an eye enters another cell of this size.
const STRIDE: i32 = 8;

pub struct BlockStream {
    pub blocks: Blocks,
    pub view_distance_m: f64,
    cubes: Stream<CubeKey, Built>,
    light: Stream<IVec3, Vec<u16>>,
    loaded: FxHashMap<CubeKey, Loaded>,
    /// Coarse cubes that were edited while finer ones hid them.
    outdated: FxHashSet<CubeKey>,
    views: Vec<Arc<BlockView>>,
    /// What those were picked for: each eye's cell, and whether it is buried. `None` if a cube has changed since.
    picked_for: Option<Vec<(IVec3, bool)>>,
}

fn note(
    loaded: &mut FxHashMap<CubeKey, Loaded>,
    key: CubeKey,
    Built { mesh, openings }: Built,
    changes: &mut Vec<BlockChange>,
) {
    let before = loaded.insert(key, Loaded { openings, quads: mesh.quads.len() });
    if !mesh.quads.is_empty() || before.is_some_and(|own| own.quads > 0) {
        changes.push(BlockChange::SetCube(key, mesh));
    }
}

impl BlockStream {
    pub fn new(blocks: Blocks, view_distance_m: f64, workers: &Arc<Workers>) -> Self {
        let (own, other) = (blocks.clone(), blocks.clone());
        Self {
            cubes: Stream::new(Arc::clone(workers), move |key| own.build(key)),
            light: Stream::new(Arc::clone(workers), move |chunk| other.light_cells(chunk)),
            blocks,
            view_distance_m,
            loaded: FxHashMap::default(),
            outdated: FxHashSet::default(),
            views: Vec::new(),
            picked_for: None,
        }
    }

    /// Cubes that are loaded, and those under way.
    pub fn counts(&self) -> (usize, usize) {
        (self.cubes.loaded(), self.cubes.pending())
    }

    /// Goes on with other blocks. `eye` says what matters most.
    pub fn change(&mut self, blocks: Blocks, eye: DVec3, changes: &mut Vec<BlockChange>) {
        let changed = Arc::ptr_eq(&blocks.source, &self.blocks.source)
            .then(|| blocks.changes_since(&self.blocks))
            .flatten();
        if changed.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let (old, own, other) = (std::mem::replace(&mut self.blocks, blocks.clone()), blocks.clone(), blocks);
        self.cubes.build_with(move |key| own.build(key));
        self.light.build_with(move |chunk| other.light_cells(chunk));
        (self.picked_for, self.cubes.waits_for_edits) = (None, changed.is_some());
        let (keys, mut at_once) = (self.cubes.keys(), MOST_AT_ONCE);
        let everywhere = || vec![[IVec3::splat(-i32::MAX / 2), IVec3::splat(i32::MAX / 2)]];
        let [edited, relit] =
            changed.map_or_else(|| [everywhere(), everywhere()], |chunks| self.touched(&old, &chunks, &keys));
        let is_in = |areas: &[Area], [first, last]: Area, margin: i32| {
            areas.iter().any(|own| overlap(*own, [first - margin, last + margin]))
        };
        let mut stale: Vec<(f64, CubeKey)> = Vec::new();
        for key in keys {
            if key.lod > 0 && is_in(&edited, key.corners(), 1 << key.lod) {
                self.outdated.insert(key);
            } else if key.lod == 0 && is_in(&relit, key.corners(), LIGHT_REACH) {
                stale.push((key.distance_m(eye), key));
            }
        }
        stale.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance_m, key) in stale {
            match (at_once > 0 && is_in(&edited, key.corners(), 1)).then(|| self.cubes.rebuild(key)).flatten()
            {
                Some(built) => {
                    at_once -= 1;
                    note(&mut self.loaded, key, built, changes);
                }
                None => self.cubes.refresh(key, distance_m),
            }
        }
        for chunk in
            self.light.keys().into_iter().filter(|chunk| is_in(&relit, corners_of(*chunk), LIGHT_REACH))
        {
            self.light.refresh(chunk, CubeKey { lod: 0, place: chunk }.distance_m(eye) + f64::from(SIDE));
        }
    }

    /// Boxes round the blocks that differ; and those, with the columns whose sky does.
    fn touched(&self, old: &Blocks, chunks: &[IVec3], keys: &[CubeKey]) -> [Vec<Area>; 2] {
        let fine = keys.iter().filter(|key| key.lod == 0).map(|key| key.place).chain(self.light.keys());
        let near: FxHashSet<IVec2> = fine.map(|own| IVec2::new(own.x, own.z)).collect();
        let is_near = |chunk: &IVec3| {
            places([chunk.with_y(0) - IVec3::new(1, 0, 1), chunk.with_y(0) + IVec3::new(1, 0, 1)])
                .any(|own| near.contains(&IVec2::new(own.x, own.z)))
        };
        let is_compared = |chunk: &IVec3| chunks.len() <= MOST_COMPARED && is_near(chunk);
        let edited: Vec<Area> = chunks
            .iter()
            .filter_map(|own| {
                if is_compared(own) { self.blocks.difference(old, *own) } else { Some(corners_of(*own)) }
            })
            .collect();
        let has_sky = self.blocks.source.generator.blocks().has_sky;
        let columns: FxHashSet<IVec2> =
            chunks.iter().filter(|own| has_sky && is_near(own)).map(|own| IVec2::new(own.x, own.z)).collect();
        let shaded = columns.into_iter().filter_map(|column| {
            let (before, after) = (old.roofs(column), self.blocks.roofs(column));
            let places = crate::tiles::places([column * SIDE, column * SIDE + SIDE - 1])
                .zip(before.iter().zip(after.iter()));
            let spans = places
                .filter(|(_, (a, b))| a != b)
                .map(|(at, (a, b))| [a.min(b), a.max(b)].map(|y| IVec3::new(at.x, *y, at.y)));
            spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        });
        let relit = edited.iter().copied().chain(shaded).collect();
        [edited, relit]
    }

    /// Returns what each eye draws, given that `changes` reach the renderer first.
    pub fn update(
        &mut self,
        eyes: &[DVec3],
        pace: Pace,
        changes: &mut Vec<BlockChange>,
    ) -> &[Arc<BlockView>] {
        let opaque = self.blocks.kinds().first(Look::Opaque);
        let places: karst_mem::Scratch<(IVec3, bool)> = eyes
            .iter()
            .map(|eye| {
                (block_at(*eye).div_euclid(IVec3::splat(STRIDE)), self.blocks.get(block_at(*eye)) >= opaque)
            })
            .collect();
        // What has come may show a way to more.
        loop {
            self.cubes.deliver(pace, UPLOADS_PER_TICK, |key, built| {
                note(&mut self.loaded, key, built, changes);
                self.picked_for = None;
            });
            self.light.deliver(pace, UPLOADS_PER_TICK, |chunk, cells| {
                changes.push(BlockChange::SetLight(chunk, cells))
            });
            if self.picked_for.as_deref() != Some(&places[..]) {
                self.pick(eyes, &places, changes);
            }
            if pace != Pace::Complete || self.cubes.pending() + self.light.pending() == 0 {
                return &self.views;
            }
        }
    }

    fn pick(&mut self, eyes: &[DVec3], picked_for: &[(IVec3, bool)], changes: &mut Vec<BlockChange>) {
        self.views.clear();
        for (eye, (_, is_buried)) in eyes.iter().zip(picked_for) {
            let selection = Selection::new(*eye, *is_buried, self.view_distance_m, &self.loaded);
            // At the same distance, coarse before fine.
            selection
                .wanted
                .iter()
                .for_each(|key| self.cubes.want(*key, key.distance_m(*eye) + f64::from(16 - key.lod)));
            selection.kept.iter().for_each(|key| self.cubes.keep(*key));
            for key in self.outdated.extract_if(|key| selection.is_leaf(*key)) {
                self.cubes.refresh(key, key.distance_m(*eye));
            }
            self.views.push(Arc::new(selection.view()));
        }
        self.cubes.sweep(|key| {
            self.outdated.remove(&key);
            if self.loaded.remove(&key).is_some_and(|own| own.quads > 0) {
                changes.push(BlockChange::SetCube(key, CubeMesh::default()));
            }
        });
        for eye in eyes.iter().take(1) {
            let own = chunk_of(block_at(*eye));
            for chunk in places([own - LIT_CHUNKS, own + LIT_CHUNKS]) {
                self.light.want(chunk, CubeKey { lod: 0, place: chunk }.distance_m(*eye) + f64::from(SIDE));
            }
        }
        self.light.sweep(|_| {});
        self.picked_for = Some(picked_for.to_vec());
    }
}
