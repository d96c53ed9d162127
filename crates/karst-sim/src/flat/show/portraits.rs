//! Pictures with every smaller level, for what is bent: a sprite's frame, or a layer of tiles in their mean colours.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec4};
use karst_core::flat::FlatChange;
use karst_core::frame::Change;
use karst_core::mixing::{Level, Mixing};
use karst_core::sheet::Frame;
use karst_core::{Error, Result};
use karst_world::store::Layer;
use karst_world::tiles::{Grid, Look, Tiles, places};
use karst_world::{Pace, Stream, Workers};

use super::IDLE_FRAMES;

const MOST_TEXELS: u64 = 1 << 22;
const LONGEST_SIDE: u32 = 8_192;

enum Sitter {
    Frame(Frame),
    /// With the first and last of its cells, and the edits that it was made with.
    Tiles(Grid, [IVec2; 2], Box<[Layer; 2]>),
}

struct Portrait {
    id: u32,
    sitter: Sitter,
    stream: Stream<(), Vec<Level>>,
    /// The frame in which it was last wanted.
    wanted: u64,
}

pub struct Portraits {
    mixing: Mixing,
    all: Vec<Portrait>,
    last_id: u32,
    now: u64,
}

pub fn check_bendable(frame: &Frame) -> Result<()> {
    let error = || {
        Error::new(format!("a picture of {} × {} is too large to bend", frame.whole.x, frame.whole.y))
            .remedy(format!("cut it into slices of up to {MOST_TEXELS} pixels, and {LONGEST_SIDE} a side"))
    };
    fits(frame.whole).then_some(()).ok_or_else(error)
}

fn fits(size: UVec2) -> bool {
    size.max_element() <= LONGEST_SIDE && size.as_u64vec2().element_product() <= MOST_TEXELS
}

/// With what was trimmed from it, in rows from the top.
fn texels<'a>(frame: &'a Frame, mixing: &'a Mixing) -> impl Iterator<Item = Vec4> + 'a {
    places([IVec2::ZERO, frame.whole.as_ivec2() - 1]).map(|place| {
        let own = place.as_uvec2().wrapping_sub(frame.inset);
        let index = || ((frame.corner.y + own.y) * frame.image.width + frame.corner.x + own.x) as usize;
        if own.cmplt(frame.size).all() { mixing.texel(frame.image.pixels[index()]) } else { Vec4::ZERO }
    })
}

fn of_tiles(tiles: Tiles, [first, last]: [IVec2; 2], mixing: &Mixing) -> Vec<Level> {
    let whole = (last.as_i64vec2() - first.as_i64vec2() + 1).as_dvec2();
    let sizes = (0..).map(|halvings| (whole / f64::from(halvings).exp2()).ceil().as_uvec2());
    let size = sizes.into_iter().find(|size| fits(*size)).expect("it ends at one texel");
    // One more on each side, for autotiles.
    let [columns, rows] = [0, 1].map(|axis| {
        let sample = |index: i32| {
            (f64::from(first[axis]) + (f64::from(index) + 0.5) * whole[axis] / f64::from(size[axis])).floor()
                as i32
        };
        (-1..=size[axis] as i32).map(sample).collect::<Vec<_>>()
    });
    let looks = tiles.grid.looks(&tiles.sampled(&columns, &rows));
    let mean = |look: &Look| {
        let frame =
            tiles.grid.kinds.get(&look.cell.id()).and_then(|kind| kind.frames.get(look.frame as usize));
        frame.map_or(Vec4::ZERO, |frame| {
            texels(frame, mixing).sum::<Vec4>() / frame.whole.element_product() as f32
        })
    };
    let means: Vec<Vec4> = looks.palette.iter().map(mean).collect();
    mixing
        .levels(
            size,
            looks
                .cells
                .chunks(size.x as usize)
                .rev()
                .flatten()
                .map(|number| means[usize::from(*number)])
                .collect(),
        )
        .collect()
}

impl Sitter {
    fn builder(&self, mixing: &Mixing) -> Box<dyn Fn(()) -> Vec<Level> + Send + Sync> {
        let mixing = mixing.clone();
        match self {
            Self::Frame(frame) => {
                let frame = frame.clone();
                Box::new(move |()| mixing.levels(frame.whole, texels(&frame, &mixing).collect()).collect())
            }
            Self::Tiles(grid, cells, layers) => {
                let (grid, cells, layers) = (grid.clone(), *cells, layers.clone());
                Box::new(move |()| of_tiles(Tiles { grid: &grid, layers: layers.each_ref() }, cells, &mixing))
            }
        }
    }
}

impl Portrait {
    /// `None` until it is first there.
    fn deliver(&mut self, now: u64, pace: Pace, changes: &mut Vec<Change>) -> Option<u32> {
        self.wanted = now;

        self.stream
            .deliver(pace, 1, |(), levels| changes.push(Change::Flat(FlatChange::Portrait(self.id, levels))));
        self.stream.is_loaded(()).then_some(self.id)
    }
}

impl Portraits {
    pub fn new(blends_linear: bool) -> Self {
        Self { mixing: Mixing::new(blends_linear), all: Vec::new(), last_id: 0, now: 0 }
    }

    pub fn begin_frame(&mut self, changes: &mut Vec<Change>) {
        self.now += 1;
        let idle = self.all.extract_if(.., |own| own.wanted + IDLE_FRAMES < self.now);
        changes.extend(idle.map(|own| Change::Flat(FlatChange::Portrait(own.id, Vec::new()))));
    }

    fn find(
        &mut self,
        workers: &Arc<Workers>,
        is_it: impl Fn(&Sitter) -> bool,
        sitter: impl FnOnce() -> Sitter,
    ) -> usize {
        self.all.iter().position(|own| is_it(&own.sitter)).unwrap_or_else(|| {
            let sitter = sitter();
            let mut stream = Stream::new(Arc::clone(workers), sitter.builder(&self.mixing));
            // After the chunks that are in view.
            stream.want((), 1e3);
            self.last_id += 1;
            self.all.push(Portrait { id: self.last_id, sitter, stream, wanted: 0 });
            self.all.len() - 1
        })
    }

    /// `None` if it is too large.
    pub fn of_frame(
        &mut self,
        frame: &Frame,
        workers: &Arc<Workers>,
        changes: &mut Vec<Change>,
    ) -> Option<u32> {
        let key = |own: &Frame| (Arc::as_ptr(&own.image), own.corner, own.size, own.whole, own.inset);
        let is_it = |sitter: &Sitter| matches!(sitter, Sitter::Frame(own) if key(own) == key(frame));
        let index = fits(frame.whole).then(|| self.find(workers, is_it, || Sitter::Frame(frame.clone())))?;
        self.all[index].deliver(self.now, Pace::Complete, changes)
    }

    /// After an edit the old one serves until the new is made. `is_urgent` waits for the first.
    pub fn of_tiles(
        &mut self,
        (tiles, cells): (Tiles, [IVec2; 2]),
        workers: &Arc<Workers>,
        (pace, is_urgent): (Pace, bool),
        changes: &mut Vec<Change>,
    ) -> Option<u32> {
        let layers = || Box::new(tiles.layers.map(Layer::clone));
        let is_it = |sitter: &Sitter| matches!(sitter, Sitter::Tiles(grid, own, _) if Arc::ptr_eq(&grid.source, &tiles.grid.source) && *own == cells);
        let index = self.find(workers, is_it, || Sitter::Tiles(tiles.grid.clone(), cells, layers()));
        let own = &mut self.all[index];
        if let Sitter::Tiles(_, _, old) = &mut own.sitter
            && old.iter().zip(tiles.layers).any(|(old, new)| old.summary.digest != new.summary.digest)
            && tiles
                .changes_since(std::mem::replace(old, layers()).each_ref())
                .is_none_or(|chunks| !chunks.is_empty())
        {
            own.stream.build_with(own.sitter.builder(&self.mixing));
            own.stream.refresh((), 1e3);
        }
        own.deliver(
            self.now,
            if is_urgent && !own.stream.is_loaded(()) { Pace::Complete } else { pace },
            changes,
        )
    }
}
