//! Where one terrain differs from another, so that only what shows or touches that is made again.

use glam::{DVec2, I64Vec2};

use crate::store::{Layer, SIDE, TileKey};
use crate::{AUTHORED_MAP, Terrain};

/// Past this many chunks, it is quicker to take all of each as changed than to compare them.
const MAX_COMPARED: usize = 256;

pub enum Difference {
    Everywhere,
    /// Boxes, by their least and greatest corners.
    Within(Vec<[DVec2; 2]>),
}

impl Difference {
    pub fn between(old: &Terrain, new: &Terrain) -> Self {
        if (old.ground_fingerprint(), old.map) != (new.ground_fingerprint(), new.map) {
            return Self::Everywhere;
        }
        if old.fingerprint() == new.fingerprint() {
            Self::of_layers([&old.edits, &new.edits], new.map, new.fingerprint())
        } else if old.edits.is_empty() && new.edits.is_empty() {
            Self::of_layers(
                [&old.authored.layer, &new.authored.layer],
                AUTHORED_MAP,
                new.ground_fingerprint(),
            )
        } else {
            Self::Everywhere
        }
    }

    /// `under` is the fingerprint of the ground below them.
    fn of_layers([old, new]: [&Layer; 2], map: u32, under: u64) -> Self {
        let Some(mut keys) = new.changes_since(old) else { return Self::Everywhere };
        keys.retain(|key| key.level == 0 && key.map == map);
        let corner = |key: TileKey, index: usize| I64Vec2::from(key.place(index)).as_dvec2();
        let changed = |key: &TileKey| match (keys.len() <= MAX_COMPARED)
            .then(|| [old, new].map(|layer| layer.get(*key)))
        {
            Some([Some(old), Some(new)])
                if old.placed == new.placed && old.heights_m.len() == new.heights_m.len() =>
            {
                let differs = |index: &usize| {
                    (old.heights_m[*index], old.coat(*index), old.cover(*index))
                        != (new.heights_m[*index], new.coat(*index), new.cover(*index))
                };
                (0..old.heights_m.len())
                    .filter(differs)
                    .map(|index| [corner(*key, index); 2])
                    .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            }
            _ => Some([corner(*key, 0), corner(*key, 0) + f64::from(SIDE)]),
        };
        // Ground that is led to meet a kept chunk changes with that chunk's border.
        let is_blended = new.summary.unders.iter().any(|own| *own != under);
        let margin_m = if is_blended { f64::from(SIDE) } else { 0.0 };
        Self::Within(
            keys.iter().filter_map(changed).map(|[min, max]| [min - margin_m, max + margin_m]).collect(),
        )
    }

    pub fn is_local(&self) -> bool {
        matches!(self, Self::Within(_))
    }

    /// Whether a box has changed, as far as samples at multiples of `spacing_m` can tell.
    pub fn touches(&self, area: [DVec2; 2], spacing_m: f64) -> bool {
        self.part_in(area, spacing_m).is_some()
    }

    /// A box round all of that change.
    pub fn part_in(&self, area @ [min, max]: [DVec2; 2], spacing_m: f64) -> Option<[DVec2; 2]> {
        let Self::Within(boxes) = self else { return Some(area) };
        let is_seen = |[from, to]: &[DVec2; 2]| {
            from.cmple(*to).all()
                && (spacing_m <= 1.0 || (from / spacing_m).ceil().cmple((to / spacing_m).floor()).all())
        };
        boxes
            .iter()
            .map(|[from, to]| [from.max(min), to.min(max)])
            .filter(is_seen)
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}
