//! Streams the chunks of a layer that are in one view, and draws them.
//!
//! Tiles that fill their cells go to a grid on the GPU, which is drawn as one quad. A layer with others is drawn tile by tile.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use glam::{DVec2, IVec2, UVec2, Vec2};
use karst_core::flat::{BentLook, FlatChange, FlatDraw, GridLook, PAGE_TEXELS, Quad, grid_word};
use karst_core::frame::Change;
use karst_core::material::Image;
use karst_core::ring::Ring;
use karst_core::sheet::{Cell, Choice, Frame, TileKind};
use karst_world::store::{Layer, SIDE};
use karst_world::tiles::{Grid, Look, Looks, Tiles, chunk_of, places};
use karst_world::{Pace, Stream, Workers};
use rustc_hash::FxHashMap;

use super::atlas::Region;
use super::lens::Lens;
use super::painter::{Painter, ink, srgb};
use crate::flat::TileLayer;

/// Along a side of a view. A view of more shows those in its middle.
const MOST_CHUNKS: i32 = 120;
const CHUNKS_PER_TICK: usize = 32;
/// How far a tile may reach out of its cell, in pixels of art.
const MOST_REACH_PX: f32 = 2_048.0;

/// A bent tile of fewer pixels than the first is only in the portrait, and one of more than the second is only itself.
const DETAIL_PX: [f64; 2] = [2.0, 4.0];

static MISSING: LazyLock<Arc<Image>> = LazyLock::new(|| Arc::new(karst_assets::placeholder()));

struct Chunk {
    looks: Looks,
    /// What the GPU has for each of its looks, with what keeps that in the atlas. Empty until it is sent.
    words: Vec<(u32, Option<Rc<Region>>)>,
    is_animated: bool,
    is_regular: bool,
}

pub struct ShownLayer {
    id: u32,
    grid: Grid,
    /// What the chunks were made from.
    layers: [Layer; 2],
    stream: Stream<IVec2, Looks>,
    chunks: FxHashMap<IVec2, Chunk>,
    wanted: Option<[IVec2; 2]>,
    /// Of the GPU's grid, in chunks.
    sides: UVec2,
    /// In cells.
    reach: i32,
    has_warned: bool,
    /// The frame in which it was last drawn.
    pub drawn: u64,
}

fn builder(grid: &Grid, layers: &[Layer; 2]) -> impl Fn(IVec2) -> Looks + Send + Sync + 'static {
    let (grid, layers) = (grid.clone(), layers.clone());
    move |chunk| Tiles { grid: &grid, layers: layers.each_ref() }.looks(chunk)
}

fn frame_of(kind: &TileKind, look: Look, time_s: f64) -> Option<&Frame> {
    let number = if let Choice::Animated(clip) = &kind.choice {
        clip.frame_at(time_s % clip.duration_s())
    } else {
        look.frame
    };
    kind.frames.get(number as usize)
}

impl ShownLayer {
    pub fn new(id: u32, tiles: Tiles, workers: &Arc<Workers>) -> Self {
        let (grid, layers) = (tiles.grid.clone(), tiles.layers.map(Layer::clone));
        let reach_px = |kind: &TileKind| {
            kind.frames
                .iter()
                .map(|own| kind.size_px.unwrap_or(own.whole.as_vec2()).max_element())
                .fold(0.0, f32::max)
                + kind.offset_px.abs().max_element()
        };
        let reach = grid.kinds.values().map(reach_px).fold(0.0, f32::max).min(MOST_REACH_PX)
            / grid.tile_px.min_element() as f32;
        let stream = Stream::new(Arc::clone(workers), builder(&grid, &layers));
        Self {
            id,
            reach: (reach.ceil() as i32).clamp(1, 64),
            grid,
            layers,
            stream,
            chunks: FxHashMap::default(),
            wanted: None,
            sides: UVec2::ZERO,
            has_warned: false,
            drawn: 0,
        }
    }

    pub fn is_for(&self, grid: &Grid) -> bool {
        Arc::ptr_eq(&self.grid.source, &grid.source)
    }

    pub fn unload(self, changes: &mut Vec<Change>) {
        changes.push(Change::Flat(FlatChange::Grid(self.id, UVec2::ZERO)));
    }

    pub fn loaded(&self) -> usize {
        self.chunks.len()
    }

    /// Returns whether any chunk is being made again.
    fn follow_edits(&mut self, tiles: Tiles) -> bool {
        let changed = tiles.changes_since(self.layers.each_ref());
        if changed.as_ref().is_some_and(Vec::is_empty) {
            return false;
        }
        self.layers = tiles.layers.map(Layer::clone);
        self.stream.build_with(builder(&self.grid, &self.layers));
        let touched = changed.map(|all| {
            all.into_iter()
                .flat_map(|own| places([own - 1, own + 1]))
                .map(|own| self.grid.wrapped(own))
                .collect::<rustc_hash::FxHashSet<_>>()
        });
        for key in self
            .stream
            .keys()
            .into_iter()
            .filter(|key| touched.as_ref().is_none_or(|all| all.contains(&self.grid.wrapped(*key))))
        {
            self.stream.refresh(key, 0.0);
        }
        true
    }

    /// Those beside the view are made ahead of it. Those in it are waited for, since each takes microseconds.
    fn stream(&mut self, tiles: Tiles, seen: [IVec2; 2], pace: Pace) {
        let (mut waits, wanted) = (self.follow_edits(tiles), [seen[0] - 1, seen[1] + 1]);
        if self.wanted.replace(wanted) != Some(wanted) {
            places(wanted).for_each(|key| {
                self.stream.want(key, key.as_dvec2().distance((seen[0] / 2 + seen[1] / 2).as_dvec2()))
            });
            self.stream.sweep(|key| _ = self.chunks.remove(&key));
        }
        let Self { stream, chunks, grid, has_warned, .. } = self;
        waits = waits || (stream.pending() > 0 && places(seen).any(|key| !chunks.contains_key(&key)));
        stream.deliver(if waits { Pace::Complete } else { pace }, CHUNKS_PER_TICK, |key, looks| {
            let kinds = || looks.palette.iter().filter(|look| look.cell.id() != 0).map(|look| (look, grid.kinds.get(&look.cell.id())));
            let fills = |look: &Look, kind: &TileKind| {
                let can_turn = grid.tile_px.x == grid.tile_px.y || !look.cell.has(Cell::FLIP_DIAGONAL);
                let fits = |frame: &Frame| frame.size == grid.tile_px && frame.size.max_element() <= PAGE_TEXELS;
                can_turn && kind.offset_px == Vec2::ZERO && kind.frames.iter().all(fits)
            };
            if kinds().any(|(_, kind)| kind.is_none()) && !std::mem::replace(has_warned, true) {
                tracing::warn!("a saved tile near {} is of a kind that the game no longer has, so it is drawn in magenta; declare that kind again, or set the tile", key * SIDE);
            }
            let is_animated = kinds().any(|(_, kind)| kind.is_some_and(|own| matches!(own.choice, Choice::Animated(_))));
            let is_regular = kinds().all(|(look, kind)| kind.is_some_and(|kind| fills(look, kind)));
            chunks.insert(key, Chunk { looks, words: Vec::new(), is_animated, is_regular });
        });
    }

    pub fn paint(
        &mut self,
        painter: &mut Painter,
        (layer, number): (&TileLayer, u64),
        tiles: Tiles,
        time_s: f64,
    ) {
        let look = &layer.spec.look;
        let Some(lens) = painter.lens.with_parallax(look.parallax, look.parallax_origin) else { return };
        if lens.warp.is_some() {
            return self.paint_bent(painter, (layer, number), &lens, tiles, time_s);
        }
        let (cells, is_all) =
            self.cells_in(layer, [lens.centre - lens.half_m(), lens.centre + lens.half_m()]);
        if !self.load(painter, (layer, number), &lens, (tiles, cells, is_all), time_s) {
            return;
        }
        let first = layer.cell_at(lens.centre);
        let own = GridLook {
            color: srgb(look.color).extend(look.opacity),
            origin: lens.pixel(layer.corner_of(first)),
            first,
            cell_px: (layer.tile_m * lens.px_per_m).as_vec2(),
            cell_texels: self.grid.tile_px.as_vec2(),
            wrap: self.sides.as_ivec2() * SIDE - 1,
            style: if look.is_lit { 0 } else { Quad::UNLIT },
            unused: 0,
        };
        if self.chunks.values().any(|chunk| chunk.words.iter().any(|(word, _)| *word != 0)) {
            let depth = painter.depth(look.order, 0.0, (0, number));
            painter.items.push((depth, FlatDraw::Grid(self.id, own)));
        }
    }

    /// The first and last that reach into a box, and whether they are few enough to be all of those.
    fn cells_in(&self, layer: &TileLayer, [from, to]: [DVec2; 2]) -> ([IVec2; 2], bool) {
        let (middle, wanted_m) = (from.midpoint(to), (to - from) / 2.0);
        let half_m = wanted_m.min(layer.tile_m * f64::from(MOST_CHUNKS * SIDE / 2 - self.reach));
        (
            [layer.cell_at(middle - half_m) - self.reach, layer.cell_at(middle + half_m) + self.reach],
            half_m == wanted_m,
        )
    }

    /// Returns whether the GPU's grid has them. If it cannot, they have been drawn one by one.
    fn load(
        &mut self,
        painter: &mut Painter,
        (layer, number): (&TileLayer, u64),
        lens: &Lens,
        (tiles, cells, is_all): (Tiles, [IVec2; 2], bool),
        time_s: f64,
    ) -> bool {
        self.stream(tiles, cells.map(chunk_of), painter.pace);
        let is_grid = is_all
            && !painter.canvas.y_sorted.contains(&layer.spec.look.order)
            && self.chunks.values().all(|chunk| chunk.is_regular);
        if is_grid {
            self.send(painter, cells.map(chunk_of), time_s)
        } else {
            self.paint_each(painter, (layer, number), lens, cells, time_s)
        }
        is_grid
    }

    /// From near, its grid; from far, its portrait; and between, some of each.
    fn paint_bent(
        &mut self,
        painter: &mut Painter,
        (layer, number): (&TileLayer, u64),
        lens: &Lens,
        tiles: Tiles,
        time_s: f64,
    ) {
        let (look, Some(warp)) = (&layer.spec.look, lens.warp) else { return };
        let planet = lens
            .around_m
            .filter(|_| warp.is_curved())
            .map(|around_m| Ring::of_planet(around_m, DVec2::ZERO, 0.0).area);
        let portrayed = lens.slice.map(|slice| slice.area).or(planet).map(|[from, to]| {
            let [first, last] = [layer.cell_at(from + 1e-6), layer.cell_at(to - 1e-6)];
            let lap =
                self.grid.lap.map(|lap| lap * SIDE).filter(|lap| last.x.abs_diff(first.x) + 1 >= *lap as u32);
            lap.map_or([first, last.max(first)], |lap| [first.with_x(0), last.max(first).with_x(lap - 1)])
        });
        let (seen, cell_px) =
            (lens.seen().map(|area| self.cells_in(layer, area)), (layer.tile_m * warp.px_per_m).y);
        let near = seen.filter(|(_, is_all)| portrayed.is_none() || (*is_all && cell_px > DETAIL_PX[0]));
        // A far planet may come a few frames late, but not the ground under the camera.
        let pace = (painter.pace, lens.slice.is_none() && cell_px < DETAIL_PX[1]);
        let portrait = portrayed.and_then(|cells| {
            painter.portraits.of_tiles((tiles, cells), painter.workers, pace, painter.changes)
        });
        let has_grid = near.is_some_and(|(cells, is_all)| {
            self.load(painter, (layer, number), lens, (tiles, cells, is_all), time_s)
        });
        let area = portrayed
            .filter(|_| portrait.is_some())
            .map(|[first, last]| [first.as_dvec2(), last.as_dvec2() + 1.0]);
        let is_drawn = has_grid || (portrait.is_some() && near.is_none() && seen.is_some());
        if let Some(own) = lens.bent_look(layer.spec.origin, layer.tile_m, None, area).filter(|_| is_drawn) {
            let is_cut =
                lens.is_cut() && self.grid.lap.is_none_or(|lap| own.portrait.z != (lap * SIDE) as f32);
            let own = BentLook {
                color: srgb(look.color).extend(look.opacity),
                cell_texels: self.grid.tile_px.as_vec2(),
                wrap: self.sides.as_ivec2() * SIDE - 1,
                detail: f32::from(has_grid),
                style: if look.is_lit { 0 } else { Quad::UNLIT } | if is_cut { Quad::HARD } else { 0 },
                ..own
            };
            let draw = FlatDraw::Bent {
                grid: if has_grid { self.id } else { 0 },
                portrait: portrait.unwrap_or(0),
                look: own,
            };
            let depth = painter.depth(look.order, 0.0, (0, number));
            painter.items.push((depth, draw));
        }
    }

    /// Brings the GPU's grid up to date.
    fn send(&mut self, painter: &mut Painter, seen: [IVec2; 2], time_s: f64) {
        let needed = (seen[1] - seen[0] + 3).as_uvec2();
        if needed.cmpgt(self.sides).any() {
            self.sides = needed.map(u32::next_power_of_two).max(self.sides);
            painter.changes.push(Change::Flat(FlatChange::Grid(self.id, self.sides * SIDE as u32)));
            self.chunks.values_mut().for_each(|chunk| chunk.words.clear());
        }
        for (key, chunk) in
            self.chunks.iter_mut().filter(|(_, chunk)| chunk.is_animated || chunk.words.is_empty())
        {
            let word = |look: &Look| {
                let frame =
                    self.grid.kinds.get(&look.cell.id()).and_then(|kind| frame_of(kind, *look, time_s));
                let region = frame.and_then(|frame| painter.atlas.place(frame, painter.changes)).cloned();
                (
                    region
                        .as_ref()
                        .map_or(0, |own| grid_word(own.corner, own.page, look.cell.0 & Cell::FLIPS)),
                    region,
                )
            };
            let words: karst_mem::Scratch<_> = chunk.looks.palette.iter().map(word).collect();
            if !words.iter().map(|own| own.0).eq(chunk.words.iter().map(|own| own.0)) {
                let cells = chunk.looks.cells.iter().map(|number| words[usize::from(*number)].0).collect();
                painter.changes.push(Change::Flat(FlatChange::Cells(
                    self.id,
                    (key.as_uvec2() & (self.sides - 1)) * SIDE as u32,
                    cells,
                )));
            }
            chunk.words.clear();
            chunk.words.extend(words);
        }
    }

    fn paint_each(
        &self,
        painter: &mut Painter,
        (layer, number): (&TileLayer, u64),
        lens: &Lens,
        [first, last]: [IVec2; 2],
        time_s: f64,
    ) {
        let (look, [from_right, from_bottom], missing) =
            (&layer.spec.look, layer.draws_backward, Frame::whole(&MISSING));
        let usual = Quad {
            color: ink(look.color, look.opacity),
            style: Quad::HARD | if look.is_lit { 0 } else { Quad::UNLIT },
            ..Quad::default()
        };
        let m_per_px = 1.0 / painter.canvas.pixels_per_m;
        for y in (first.y..=last.y).map(|y| if from_bottom { y } else { first.y + (last.y - y) }) {
            let depth = painter.depth(look.order, layer.corner_of(IVec2::new(0, y)).y, (0, number));
            let row = (first.x..=last.x)
                .map(|x| IVec2::new(if from_right { first.x + (last.x - x) } else { x }, y));
            let paint = |painter: &mut Painter, place: IVec2| {
                let (looks, within) = (&self.chunks.get(&chunk_of(place))?.looks, place & (SIDE - 1));
                let own =
                    Some(looks.palette[usize::from(looks.cells[(within.y * SIDE + within.x) as usize])])
                        .filter(|own| own.cell.id() != 0)?;
                let (frame, size_px, offset_px) = match self.grid.kinds.get(&own.cell.id()) {
                    Some(kind) => frame_of(kind, own, time_s).map(|frame| {
                        (frame, kind.size_px.unwrap_or(frame.whole.as_vec2()), kind.offset_px)
                    })?,
                    None => (&missing, self.grid.tile_px.as_vec2(), Vec2::ZERO),
                };
                let size_px =
                    if own.cell.has(Cell::FLIP_DIAGONAL) { Vec2::new(size_px.y, size_px.x) } else { size_px };
                let at = |share| {
                    lens.pixel(
                        layer.corner_of(place)
                            + (offset_px.as_dvec2() + own.cell.flipped(share) * size_px.as_dvec2())
                                * m_per_px,
                    )
                };
                let corner = at(DVec2::Y);
                painter.picture(
                    frame,
                    Quad { corner, across: at(DVec2::ONE) - corner, down: at(DVec2::ZERO) - corner, ..usual },
                );
                Some(())
            };
            painter.at_depth(depth, |painter| row.for_each(|place| _ = paint(painter, place)));
        }
    }
}
