//! Pictures for 2D: the frames of a sheet, its clips, and the kinds of tile that a layer can hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::material::Image;

/// A part of an image. Pixels are counted from the top left.
#[derive(Debug, Clone)]
pub struct Frame {
    pub image: Arc<Image>,
    pub corner: UVec2,
    pub size: UVec2,
    /// The frame before its clear margins were trimmed away, and where in that the rest lies.
    pub whole: UVec2,
    pub inset: UVec2,
}

impl Frame {
    pub fn of(image: &Arc<Image>, corner: UVec2, size: UVec2) -> Self {
        Self { image: Arc::clone(image), corner, size, whole: size, inset: UVec2::ZERO }
    }

    pub fn whole(image: &Arc<Image>) -> Self {
        Self::of(image, UVec2::ZERO, UVec2::new(image.width, image.height))
    }

    /// `None` if it reaches out of its image, or is empty.
    pub fn checked(self) -> Option<Self> {
        let (end, image) = (self.corner.saturating_add(self.size), &self.image);
        (end.x <= image.width && end.y <= image.height && self.size.min_element() > 0).then_some(self)
    }

    /// The whole cells of an image, along its rows.
    pub fn grid(
        image: &Arc<Image>,
        cell: UVec2,
        margin: u32,
        spacing: u32,
    ) -> impl ExactSizeIterator<Item = Self> {
        let stride = cell.saturating_add(UVec2::splat(spacing)).max(UVec2::ONE);
        let room = UVec2::new(image.width, image.height).saturating_add(UVec2::splat(spacing));
        let count = room.saturating_sub(UVec2::splat(margin)) / stride;
        let corner = move |index: u32| UVec2::new(index % count.x, index / count.x) * stride + margin;
        (0..count.element_product()).map(move |index| Self::of(image, corner(index), cell))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Sheet {
    /// At least one.
    pub frames: Vec<Frame>,
    pub clips: BTreeMap<String, Clip>,
    /// The borders that keep their size when it is stretched: left, top, right and bottom.
    pub slice_px: Option<[u32; 4]>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Clip {
    /// Each frame, and the time in milliseconds at which it ends.
    steps: Vec<(u32, u64)>,
    /// By the step whose start sends it.
    pub events: Vec<(usize, String)>,
    pub plays_once: bool,
}

impl Clip {
    /// From frames and their milliseconds. `None` if there are none.
    pub fn new(steps: impl IntoIterator<Item = (u32, u32)>) -> Option<Self> {
        let ended = |end: &mut u64, (frame, ms): (u32, u32)| {
            *end += u64::from(ms.max(1));
            Some((frame, *end))
        };
        Some(Self { steps: steps.into_iter().scan(0, ended).collect(), ..Self::default() })
            .filter(|clip| !clip.steps.is_empty())
    }

    pub fn frames(&self) -> impl ExactSizeIterator<Item = u32> {
        self.steps.iter().map(|(frame, _)| *frame)
    }

    pub fn start_s(&self, step: usize) -> f64 {
        step.checked_sub(1).map_or(0.0, |before| self.steps[before].1 as f64 / 1e3)
    }

    pub fn duration_s(&self) -> f64 {
        self.start_s(self.steps.len())
    }

    /// Past the end it is the last.
    pub fn frame_at(&self, time_s: f64) -> u32 {
        // Sixtieths add up to a hair less than they should.
        let step = self.steps.partition_point(|(_, end)| *end as f64 <= time_s * 1e3 + 1e-6);
        self.steps[step.min(self.steps.len() - 1)].0
    }
}

/// What a tile is to bodies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
pub enum Collision {
    #[default]
    None,
    Solid,
    /// It stops only what comes down on it.
    OneWay,
    Ladder,
}

impl Collision {
    pub const NAMED: [(&str, Self); 4] =
        [("none", Self::None), ("solid", Self::Solid), ("one_way", Self::OneWay), ("ladder", Self::Ladder)];
}

/// Which of its frames a tile shows.
#[derive(Debug, Clone, Default)]
pub enum Choice {
    /// Any, by its place.
    #[default]
    Varied,
    Animated(Clip),
    /// For each mask of neighbours the frames that suit it, and the other kinds that count as neighbours.
    Joined(Arc<[Vec<u32>]>, Vec<u32>),
}

#[derive(Debug, Clone, Default)]
pub struct TileKind {
    pub name: String,
    /// As Tiled has them.
    pub class: String,
    pub properties: toml::Table,
    /// With none it is not drawn.
    pub frames: Vec<Frame>,
    pub choice: Choice,
    /// Right and up from the bottom left of its cell.
    pub offset_px: Vec2,
    /// What it is stretched to, if that is not its frames' size.
    pub size_px: Option<Vec2>,
    pub collision: Collision,
    /// What collides, in shares of its picture from the bottom left. With none, its whole cell does.
    pub outlines: Vec<Vec<DVec2>>,
}

/// What one place of a layer holds: the id of a kind, or 0, and how it is flipped. The bits are Tiled's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Cell(pub u32);

impl Cell {
    pub const EMPTY: Self = Self(0);
    pub const FLIP_X: u32 = 1 << 31;
    pub const FLIP_Y: u32 = 1 << 30;
    /// About the line from its top left to its bottom right, before the other two.
    pub const FLIP_DIAGONAL: u32 = 1 << 29;
    pub const FLIPS: u32 = 7 << 29;
    /// Set in the ids of a tileset's tiles, and clear in those that are made from names.
    pub const NUMBERED: u32 = 1 << 28;

    pub fn id(self) -> u32 {
        self.0 & !Self::FLIPS
    }

    pub fn has(self, flip: u32) -> bool {
        self.0 & flip != 0
    }

    /// Where a point of its picture comes to be. Both are shares from the bottom left.
    pub fn flipped(self, mut point: DVec2) -> DVec2 {
        if self.has(Self::FLIP_DIAGONAL) {
            point = DVec2::new(1.0 - point.y, 1.0 - point.x);
        }
        DVec2::select(glam::BVec2::new(self.has(Self::FLIP_X), self.has(Self::FLIP_Y)), 1.0 - point, point)
    }
}

/// By id. An id follows from a name, so saved tiles keep their kind when others come, go or change places.
pub type TileKinds = BTreeMap<u32, TileKind>;

/// A neighbour's place, by its bit in a mask: clockwise from the one above.
pub const NEIGHBOURS: [[i32; 2]; 8] = [[0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1]];
