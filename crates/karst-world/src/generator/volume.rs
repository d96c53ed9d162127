//! Runs a recipe's rules over a volume of blocks.

use glam::{IVec2, IVec3};
use karst_core::random::Random;

use super::features::Fill;
use super::rules::Decider;
use super::{BATCH, BlockRecipe, Generator, Kind, Points, Stratum};

/// A cube of samples. X runs fastest, then Z, then Y.
pub struct Lattice {
    /// The block that the first is of.
    pub first: IVec3,
    pub step: i32,
    pub side: i32,
    pub cells: Vec<Kind>,
}

impl Lattice {
    pub fn corners(&self) -> [IVec3; 2] {
        [self.first, self.first + (self.side - 1) * self.step]
    }

    pub fn index(&self, cell: IVec3) -> usize {
        ((cell.y * self.side + cell.z) * self.side + cell.x) as usize
    }

    /// `change` is given each sample in a box of blocks, with its place.
    pub fn paint(&mut self, [low, high]: [IVec3; 2], change: impl Fn(IVec3, Kind) -> Kind) {
        let [first, last] = self.corners();
        let (low, high) = (low.max(first), high.min(last));
        if low.cmple(high).all() {
            for cell in
                crate::blocks::places([(low - first + self.step - 1) / self.step, (high - first) / self.step])
            {
                let index = self.index(cell);
                self.cells[index] = change(first + cell * self.step, self.cells[index]);
            }
        }
    }
}

fn middle(block: i32) -> f64 {
    f64::from(block) + 0.5
}

fn keys(points: Points) -> impl Fn(usize) -> [u64; 2] {
    move |index| {
        [points.x[index].to_bits() ^ points.z[index].to_bits().rotate_left(32), points.y[index].to_bits()]
    }
}

impl BlockRecipe {
    /// How many blocks over a place can change what is there.
    fn cover_depth(&self) -> i32 {
        self.fills.iter().map(|own| own.cover.len()).max().unwrap_or(0).max(1) as i32
    }

    /// Going down a column, `buried` counts the blocks since the last air.
    #[inline(always)]
    fn covered(&self, number: u8, buried: &mut u8, step: u8) -> Kind {
        let Fill { kind, cover, .. } = &self.fills[usize::from(number)];
        let own = cover.get(usize::from(*buried)).copied().unwrap_or(*kind);
        *buried = if *kind == 0 {
            0
        } else if self.kinds[*kind].is_solid {
            buried.saturating_add(step)
        } else {
            u8::MAX
        };
        own
    }
}

impl Generator {
    /// For a recipe that is known to have them.
    pub fn blocks(&self) -> &BlockRecipe {
        self.recipe.blocks.as_ref().expect("it is a recipe of blocks")
    }

    /// What the rules make, before any structure.
    pub(crate) fn lattice(&self, first: IVec3, step: i32, side: i32) -> Lattice {
        let (recipe, columns) = (self.blocks(), (side * side) as usize);
        let mut lattice = Lattice { first, step, side, cells: vec![0; columns * side as usize] };
        let Some(layer) = self.recipe.layers.first() else { return lattice };
        let (x, z) =
            crate::grid(glam::DVec2::new(middle(first.x), middle(first.z)), step.into(), side as usize);
        let (mut decider, rows) =
            (Decider::new(self, layer), -1..side + (recipe.cover_depth() + step - 1) / step);
        for ((x, z), start) in x.chunks(BATCH).zip(z.chunks(BATCH)).zip((0..).step_by(BATCH)) {
            decider.begin(Points { x, y: &super::LEVEL, z, around_m: 0.0 });
            let mut buried = [u8::MAX; BATCH];
            for row in rows.clone().rev() {
                let (y, mut numbers) = ([middle(first.y + row * step); BATCH], [0; BATCH]);
                let (points, numbers) = (Points { x, y: &y, z, around_m: 0.0 }, &mut numbers[..x.len()]);
                decider.decide(points, numbers, keys(points));
                for (index, (number, buried)) in numbers.iter().zip(&mut buried).enumerate() {
                    let cell =
                        |row: i32| (0..side).contains(&row).then(|| row as usize * columns + start + index);
                    let plants = &recipe.fills[usize::from(*number)].plants;
                    if let Some(over) =
                        cell(row + 1).filter(|_| *buried == 0 && step == 1 && !plants.is_empty())
                    {
                        let [place, height] = keys(points)(index);
                        let mut lot = Random::keyed(&[self.seed, place, height]).fraction();
                        lattice.cells[over] = plants
                            .iter()
                            .find(|(_, chance)| {
                                lot -= chance;
                                lot < 0.0
                            })
                            .map_or(0, |(kind, _)| *kind);
                    }
                    let kind = recipe.covered(*number, buried, step.min(255) as u8);
                    if let Some(own) = cell(row) {
                        lattice.cells[own] = kind;
                    }
                }
            }
        }
        lattice
    }

    /// For each column, the highest block between two heights that has air over it and is wanted.
    pub(crate) fn floors(
        &self,
        columns: &[(IVec2, [i32; 2])],
        is_wanted: impl Fn(Kind) -> bool,
    ) -> Vec<Option<i32>> {
        const STRIDE: usize = 32;
        let (recipe, mut decider) =
            (self.blocks(), self.recipe.layers.first().map(|layer| Decider::new(self, layer)));
        let floor = |&(place, [low, high]): &(IVec2, [i32; 2])| {
            let (decider, x, z, mut buried) =
                (decider.as_mut()?, &[middle(place.x); STRIDE], &[middle(place.y); STRIDE], u8::MAX);
            decider.begin(Points { x, y: &super::LEVEL, z, around_m: 0.0 });
            (low..=high + 1).rev().step_by(STRIDE).find_map(|top| {
                let (y, mut numbers): ([f64; STRIDE], _) =
                    (std::array::from_fn(|index| middle(top - index as i32)), [0; STRIDE]);
                let points = Points { x, y: &y, z, around_m: 0.0 };
                decider.decide(points, &mut numbers, keys(points));
                let mut rows = (low..=top).rev().zip(numbers);
                rows.find(|(_, number)| (buried == 0) & is_wanted(recipe.covered(*number, &mut buried, 1)))
                    .map(|(y, _)| y)
            })
        };
        columns.iter().map(floor).collect()
    }

    /// The surface over each column, and whether the one rule of `condition` fits there.
    pub(crate) fn surfaces(&self, places: &[IVec2], condition: &Stratum) -> Vec<(i32, bool)> {
        let (mut decider, mut all) = (Decider::new(self, condition), Vec::new());
        for batch in places.chunks(BATCH) {
            let (x, z): (Vec<f64>, Vec<f64>) = batch.iter().map(|own| (middle(own.x), middle(own.y))).unzip();
            let (y, mut numbers): (Vec<f64>, _) =
                (self.heights_m(&x, &z).into_iter().map(f64::from).collect(), vec![0; batch.len()]);
            let points = Points { x: &x, y: &y, z: &z, around_m: 0.0 };
            decider.begin(points);
            decider.decide(points, &mut numbers, keys(points));
            all.extend(y.iter().zip(numbers).map(|(y, number)| (y.floor() as i32, number != 0)));
        }
        all
    }

    pub(crate) fn surface_at(&self, place: IVec2) -> i32 {
        self.heights_m(&[middle(place.x)], &[middle(place.y)])[0].floor() as i32
    }
}
