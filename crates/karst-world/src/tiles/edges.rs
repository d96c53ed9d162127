//! The outline of a grid's solid tiles. Where two tiles meet there is no edge, so there is nothing to snag on.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{DVec2, I64Vec2, IVec2};
use karst_core::sheet::{Cell, Collision};
use rustc_hash::FxHashMap;

use super::{Block, Grid, Tiles, places};

/// Along a side of the squares in which edges are made.
pub const PATCH_TILES: i32 = 16;
/// In tiles. Points of an outline that was drawn by hand are put on a border that is this near.
const SNAP: f64 = 0.03;
const TINY: f64 = 1e-6;
const MOST_KEPT: usize = 4_096;

/// One side of a surface. The solid is on its left, so a floor runs toward −X.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge {
    pub ends: [DVec2; 2],
    /// At each end, the farthest that a true contact's normal can turn: its own normal, unless that end is an outer corner.
    pub rims: [DVec2; 2],
    pub is_one_way: bool,
}

impl Edge {
    /// With both ends free.
    pub fn new(ends: [DVec2; 2], is_one_way: bool) -> Self {
        let along = (ends[1] - ends[0]).normalize_or(DVec2::X);
        Self { ends, rims: [-along, along], is_one_way }
    }

    pub fn normal(&self) -> DVec2 {
        -(self.ends[1] - self.ends[0]).normalize_or(DVec2::X).perp()
    }

    /// The sides of a polygon that is wound either way. Of a one-way one, only those that face up.
    pub fn round(points: &[DVec2], is_one_way: bool) -> impl Iterator<Item = Self> {
        let sides = || points.iter().zip(points.iter().cycle().skip(1));
        let is_backward = sides().map(|(a, b)| (a - points[0]).perp_dot(b - points[0])).sum::<f64>() < 0.0;
        let edges = sides()
            .filter(|(a, b)| a.distance(**b) > TINY)
            .map(move |(a, b)| Self::new(if is_backward { [*b, *a] } else { [*a, *b] }, is_one_way));
        edges.filter(move |edge| !is_one_way || edge.normal().y > 0.5)
    }
}

pub struct Patch {
    /// In tiles, from the patch's bottom left.
    pub edges: Vec<Edge>,
    /// Equal for patches whose edges are.
    pub digest: u64,
    /// With a margin.
    block: Block,
}

/// A patch, with the digests of the layers under which it was last found right.
type Stamped = ([u64; 2], Arc<Patch>);

#[derive(Default)]
pub struct EdgeCache(RefCell<FxHashMap<IVec2, Stamped>>);

impl EdgeCache {
    pub fn patch(&self, tiles: Tiles, key: IVec2) -> Arc<Patch> {
        let (stamp, mut kept) = (tiles.layers.map(|layer| layer.summary.digest), self.0.borrow_mut());
        let known = kept.get(&key);
        if let Some((_, patch)) = known.filter(|(seen, _)| *seen == stamp) {
            return Arc::clone(patch);
        }
        let block = tiles.block([key * PATCH_TILES - 2, (key + 1) * PATCH_TILES + 1]);
        let unchanged = known.map(|(_, patch)| Arc::clone(patch)).filter(|patch| patch.block == block);
        let patch = unchanged.unwrap_or_else(|| Arc::new(Patch::new(tiles.grid, block)));
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(key, (stamp, Arc::clone(&patch)));
        patch
    }
}

impl Grid {
    /// What a tile collides as, from the bottom left of its cell.
    pub fn outlines(&self, cell: Cell) -> Vec<Vec<DVec2>> {
        let Some(kind) = self.kinds.get(&cell.id()) else { return Vec::new() };
        if kind.outlines.is_empty() {
            return vec![vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]];
        }
        let tile_px = self.tile_px.as_dvec2();
        let size_px = kind
            .size_px
            .or(kind.frames.first().map(|frame| frame.whole.as_vec2()))
            .map_or(tile_px, |own| own.as_dvec2());
        let size_px = if cell.has(Cell::FLIP_DIAGONAL) { DVec2::new(size_px.y, size_px.x) } else { size_px };
        let snapped = |own: f64| if (own - own.round()).abs() < SNAP { own.round() } else { own };
        let placed = |point: &DVec2| {
            ((kind.offset_px.as_dvec2() + cell.flipped(*point) * size_px) / tile_px).map(snapped)
        };
        kind.outlines.iter().map(|outline| outline.iter().map(placed).collect()).collect()
    }

    fn edges(&self, cell: Cell) -> Vec<Edge> {
        let collision = self.collision_of(cell);
        let outlines = if collision == Collision::Ladder {
            vec![vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]]
        } else {
            self.outlines(cell)
        };
        outlines
            .iter()
            .filter(|_| collision != Collision::None)
            .flat_map(|own| Edge::round(own, collision != Collision::Solid))
            .collect()
    }
}

impl Patch {
    fn new(grid: &Grid, block: Block) -> Self {
        let (corner, mut shapes) = (block.first + 2, FxHashMap::default());
        block.cells.iter().for_each(|cell| _ = shapes.entry(*cell).or_insert_with(|| grid.edges(*cell)));
        let (mut own, mut beside) = (Vec::new(), Vec::new());
        for place in places([IVec2::NEG_ONE, IVec2::splat(PATCH_TILES)]) {
            let (cell, is_own) =
                (block.get(corner + place), place.min_element() >= 0 && place.max_element() < PATCH_TILES);
            let is_ladder = |cell: Cell| grid.collision_of(cell) == Collision::Ladder;
            // Only a ladder's top can be stood on.
            if shapes[&cell].is_empty()
                || (is_ladder(cell) && is_ladder(block.get(corner + place + IVec2::Y)))
            {
                continue;
            }
            for edge in &shapes[&cell] {
                let step = edge.normal().round().as_ivec2();
                let covers = shapes[&block.get(corner + place + step)]
                    .iter()
                    .map(|other| (other, step))
                    .chain(shapes[&cell].iter().map(|other| (other, IVec2::ZERO)));
                let covers = covers
                    .filter(|(other, _)| !other.is_one_way)
                    .map(|(other, step)| other.ends.map(|end| end + step.as_dvec2()));
                let shown = uncovered(edge.ends, covers)
                    .map(|ends| Edge::new(ends.map(|end| end + place.as_dvec2()), edge.is_one_way));
                if is_own { own.extend(shown) } else { beside.extend(shown) }
            }
        }
        let edges = joined(own, &beside);
        let bytes: Vec<u8> = edges
            .iter()
            .flat_map(|edge| [edge.ends, edge.rims, [DVec2::splat(u8::from(edge.is_one_way).into()); 2]])
            .flatten()
            .flat_map(|own| own.to_array())
            .flat_map(f64::to_le_bytes)
            .collect();
        Self { digest: xxhash_rust::xxh3::xxh3_64(&bytes), edges, block }
    }
}

/// The parts of an edge that none of `covers` lies against.
fn uncovered(
    [from, to]: [DVec2; 2],
    covers: impl Iterator<Item = [DVec2; 2]>,
) -> impl Iterator<Item = [DVec2; 2]> {
    let (along, length) = (to - from).normalize_and_length();
    let mut spans = vec![[0.0, length]];
    for cover in covers.filter(|ends| ends.iter().all(|end| along.perp_dot(end - from).abs() < TINY)) {
        let [end, start] = cover.map(|own| along.dot(own - from));
        if start < end {
            spans = spans
                .into_iter()
                .flat_map(|[low, high]: [f64; 2]| [[low, high.min(start)], [low.max(end), high]])
                .filter(|[low, high]| high - low > TINY)
                .collect();
        }
    }
    spans.into_iter().map(move |span| span.map(|own| if own == length { to } else { from + along * own }))
}

/// Makes one edge of those that run on from each other, and notes which ends are outer corners.
fn joined(mut own: Vec<Edge>, beside: &[Edge]) -> Vec<Edge> {
    let point = |at: DVec2| (at * 4_096.0).round().as_i64vec2();
    let mut meeting: [FxHashMap<I64Vec2, Vec<DVec2>>; 2] = Default::default();
    for edge in own.iter().chain(beside) {
        (0..2).for_each(|end| meeting[end].entry(point(edge.ends[end])).or_default().push(edge.normal()));
    }
    for edge in &mut own {
        let normal = edge.normal();
        for (end, sign) in [(0, -1.0), (1, 1.0)] {
            let turn = |other: &DVec2| sign * normal.perp_dot(*other);
            let next = meeting[1 - end]
                .get(&point(edge.ends[end]))
                .and_then(|all| all.iter().min_by(|a, b| turn(a).total_cmp(&turn(b))));
            let rim = next.map_or(edge.rims[end], |next| if turn(next) > TINY { *next } else { normal });
            edge.rims[end] = if edge.is_one_way { normal } else { rim };
        }
    }
    let kind = |edge: &Edge| {
        (
            point(edge.normal()).to_array(),
            point(DVec2::splat(edge.normal().dot(edge.ends[0]))).x,
            edge.is_one_way,
        )
    };
    let along = |edge: &Edge| edge.normal().perp_dot(edge.ends[0]);
    own.sort_by(|a, b| kind(a).cmp(&kind(b)).then(along(a).total_cmp(&along(b))));
    own.dedup_by(|next, last| {
        let runs_on = kind(next) == kind(last) && point(next.ends[0]) == point(last.ends[1]);
        if runs_on {
            (last.ends[1], last.rims[1]) = (next.ends[1], next.rims[1]);
        }
        runs_on
    });
    own
}
