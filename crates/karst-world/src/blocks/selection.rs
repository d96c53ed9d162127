//! Picks the cubes that one eye draws, and finds those among them that it could see.
//!
//! A straight line from the eye goes from hollow to hollow through openings that meet, and never turns back along an axis.

use glam::DVec3;
use karst_core::blocks::{BlockView, CubeKey, NORMALS, ShownCube};
use rustc_hash::FxHashMap;

use super::openings::Openings;
use super::{block_at, places};

/// In its own sizes: a cube gives way to its children, asks for them, and lets them go at these distances.
const SPLIT: f64 = 1.4;
const ASK: f64 = 1.55;
const KEEP: f64 = 1.8;
/// So near, even what is hidden is loaded in full, since one edit may open it.
const AT_HAND_M: f64 = 40.0;

pub(super) struct Loaded {
    pub openings: Vec<Openings>,
    pub quads: usize,
}

#[derive(Default)]
struct Leaf {
    /// A bit for each hollow.
    reached: u16,
    is_seen: bool,
}

pub(super) struct Selection<'a> {
    eye: DVec3,
    view_distance_m: f64,
    top: u8,
    loaded: &'a FxHashMap<CubeKey, Loaded>,
    leaves: FxHashMap<CubeKey, Leaf>,
    pub wanted: Vec<CubeKey>,
    pub kept: Vec<CubeKey>,
}

impl<'a> Selection<'a> {
    /// An eye that is buried looks out through the backs of faces, and may see anything.
    pub fn new(
        eye: DVec3,
        is_buried: bool,
        view_distance_m: f64,
        loaded: &'a FxHashMap<CubeKey, Loaded>,
    ) -> Self {
        let top = (0..).find(|lod| 2.0 * SPLIT * f64::from(32 << lod) >= view_distance_m).unwrap_or(0);
        let mut own = Self {
            eye,
            view_distance_m,
            top,
            loaded,
            leaves: FxHashMap::default(),
            wanted: Vec::new(),
            kept: Vec::new(),
        };
        let corners = [-view_distance_m, view_distance_m]
            .map(|reach_m| CubeKey::holding(block_at(eye + reach_m), top).place);
        for key in places(corners)
            .map(|place| CubeKey { lod: top, place })
            .filter(|key| key.distance_m(eye) < view_distance_m)
        {
            own.descend(key);
        }
        match (0..=top)
            .map(|lod| CubeKey::holding(block_at(eye), lod))
            .find(|key| own.leaves.contains_key(key))
        {
            Some(start) if !is_buried => own.look_from(start),
            _ => own.leaves.values_mut().for_each(|leaf| leaf.is_seen = true),
        }
        for (key, leaf) in own.leaves.iter().filter(|(key, _)| key.lod > 0) {
            let distance_m = key.distance_m(eye);
            if distance_m < AT_HAND_M || (leaf.is_seen && distance_m < ASK * f64::from(key.size())) {
                own.wanted.extend(key.children());
            } else if distance_m < KEEP * f64::from(key.size()) {
                own.kept.extend(key.children());
            }
        }
        own
    }

    fn descend(&mut self, key: CubeKey) {
        self.wanted.push(key);
        let is_near = key.lod > 0 && key.distance_m(self.eye) < SPLIT * f64::from(key.size());
        if is_near && key.children().iter().all(|child| self.loaded.contains_key(child)) {
            key.children().into_iter().for_each(|child| self.descend(child));
        } else if self.loaded.contains_key(&key) {
            self.leaves.insert(key, Leaf::default());
        }
    }

    /// The leaves that touch one side of a cube.
    fn beside(&self, key: CubeKey, face: usize, found: &mut Vec<CubeKey>) {
        let next = CubeKey { place: key.place + NORMALS[face], ..key };
        let mut holders = std::iter::successors(Some(next), |own| (own.lod < self.top).then(|| own.parent()));
        match holders.find(|own| self.leaves.contains_key(own)) {
            Some(leaf) => found.push(leaf),
            None => self.facing(next, face, found),
        }
    }

    fn facing(&self, key: CubeKey, face: usize, found: &mut Vec<CubeKey>) {
        if self.leaves.contains_key(&key) {
            found.push(key);
        } else if key.lod > 0 && key.distance_m(self.eye) < SPLIT * f64::from(key.size()) {
            let near_side =
                key.children().into_iter().filter(|child| child.place[face / 2] & 1 == face as i32 % 2);
            near_side.for_each(|child| self.facing(child, face, found));
        }
    }

    fn look_from(&mut self, start: CubeKey) {
        let (loaded, eye, mut found) = (self.loaded, block_at(self.eye), Vec::new());
        self.leaves.insert(start, Leaf { reached: u16::MAX, is_seen: true });
        let mut open: Vec<(CubeKey, &Openings)> =
            loaded[&start].openings.iter().map(|own| (start, own)).collect();
        while let Some((key, sides)) = open.pop() {
            let [first, last] = key.corners();
            let leads_away = |face: &usize| {
                if face.is_multiple_of(2) {
                    eye[face / 2] <= last[face / 2]
                } else {
                    eye[face / 2] >= first[face / 2]
                }
            };
            for face in (0..6).filter(|face| sides[*face] != 0).filter(leads_away) {
                self.beside(key, face, &mut found);
                for next in found.drain(..) {
                    let leaf = self.leaves.entry(next).or_default();
                    let through = if next.lod == key.lod { sides[face] } else { u64::MAX };
                    leaf.is_seen = true;
                    for (hollow, own) in loaded[&next].openings.iter().enumerate() {
                        if own[face ^ 1] & through != 0 && leaf.reached >> hollow & 1 == 0 {
                            leaf.reached |= 1 << hollow;
                            open.push((next, own));
                        }
                    }
                }
            }
        }
    }

    pub fn is_leaf(&self, key: CubeKey) -> bool {
        self.leaves.contains_key(&key)
    }

    pub fn view(&self) -> BlockView {
        let shown = self
            .leaves
            .iter()
            .filter(|(key, _)| self.loaded[key].quads > 0 && key.distance_m(self.eye) < self.view_distance_m);
        let caps = |key: CubeKey| {
            (0..6).fold(0, |all, face| {
                all | u8::from(!self.is_leaf(CubeKey { place: key.place + NORMALS[face], ..key })) << face
            })
        };
        let mut cubes: Vec<ShownCube> = shown
            .map(|(key, leaf)| ShownCube { key: *key, is_seen: leaf.is_seen, caps: caps(*key) })
            .collect();
        cubes.sort_by_cached_key(|own| {
            (own.key.distance_m(self.eye).to_bits(), own.key.lod, own.key.place.to_array())
        });
        BlockView { cubes, horizon_m: self.view_distance_m as f32 }
    }
}
