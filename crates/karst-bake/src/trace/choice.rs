//! Which light to aim at. Each cell of space learns the lights that it can see, so those in other rooms cost
//! few rays, and moving one of them leaves the paths in this room as they were.

use glam::{IVec3, Vec3};

use super::sampler::{self, Sampler};
use super::{Ray, Walker};

const CELL_TEXELS: f32 = 24.0;
const SEEN: usize = 8;
const TESTED: usize = 32;
const TESTS: u32 = 12;
const MOST_CELLS: usize = 200_000;

/// Its place, its size, and whether it leaves out lamps.
pub type CellKey = (IVec3, u8, bool);

/// A light is in one of three tiers, so none is ever left out.
#[derive(Default)]
pub struct Cell {
    /// The brightest that it sees, each with how well. They are weighed again at each point.
    seen: Vec<(u32, f32)>,
    /// The next brightest, seen or not.
    near: Vec<u32>,
    near_totals: Vec<f32>,
    /// The odds of `seen`, of `near`, and of the rest.
    tiers: [f32; 3],
    /// Lights from this number on are left out.
    end: usize,
}

/// The odds of the lights at one point.
pub struct Choice {
    cell: usize,
    totals: [f32; SEEN],
}

impl Walker<'_> {
    /// `None` if there is nothing to aim at.
    #[inline]
    pub(super) fn choice(&mut self, point: Vec3, normal: Vec3, only_glows: bool) -> Option<Choice> {
        let lights = &self.tracer.lights;
        let end = if only_glows { lights.glows } else { lights.all.len() };
        if end <= 1 {
            return (end == 1).then_some(Choice { cell: usize::MAX, totals: [0.0; SEEN] });
        }
        let (mut size_m, mut level) = (CELL_TEXELS * self.tracer.scene.texel_m, 0);
        while level < 16 && 16.0 * size_m < lights.bounds.distance(point) {
            (size_m, level) = (4.0 * size_m, level + 1);
        }
        // The offset keeps round numbers, where walls stand, off the cells' faces.
        let key = ((point / size_m + 0.37).floor().as_ivec3(), level, end < lights.all.len());
        let cell = match self.cell_numbers.get(&key) {
            Some(cell) => *cell,
            None => {
                let cell = self.learn((key.0.as_vec3() - 0.37) * size_m, size_m, end);
                self.cells.push(cell);
                self.cell_numbers.insert(key, self.cells.len() - 1);
                self.cells.len() - 1
            }
        };
        let (mut totals, mut total) = ([f32::INFINITY; SEEN], 0.0);
        for (own, (light, share)) in totals.iter_mut().zip(&self.cells[cell].seen) {
            total += lights.all[*light as usize].promise(point, normal) * share;
            *own = total;
        }
        Some(Choice { cell, totals })
    }

    /// Only between paths, which hold on to cells.
    pub(super) fn forget_cells_if_full(&mut self) {
        if self.cells.len() > MOST_CELLS {
            self.cells.clear();
            self.cell_numbers.clear();
        }
    }

    #[cold]
    fn learn(&mut self, corner: Vec3, size_m: f32, end: usize) -> Cell {
        let (tracer, centre) = (self.tracer, corner + size_m / 2.0);
        let promise = |(light, number): (&super::lights::Light, u32)| {
            let near_m = light.radius_m + size_m / 2.0;
            (number, (light.strength / light.centre.distance_squared(centre).max(near_m * near_m)).max(1e-30))
        };
        let mut all: Vec<(u32, f32)> = tracer.lights.all[..end].iter().zip(0..).map(promise).collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rest: f32 = all.drain(TESTED.min(end)..).map(|(_, promise)| promise).sum();
        let mut seen_share = |light: u32| {
            let sees = |index: &u32| {
                let sampler = Sampler::new(sampler::seed_of(corner), *index);
                let origin = corner + sampler.pair(0).extend(sampler.pair(1).x) * size_m;
                let aim = tracer.lights.all[light as usize].aim(&tracer.scene, origin, sampler.pair(2));
                aim.is_some_and(|aim| {
                    self.is_clear(Ray { origin, direction: aim.direction, length: aim.distance_m * 0.999 })
                })
            };
            (0..TESTS).filter(sees).count() as f32 / TESTS as f32
        };
        let mut tested: Vec<_> =
            all.into_iter().map(|(light, promise)| (light, promise, seen_share(light))).collect();
        tested.sort_by(|a, b| (b.1 * b.2).total_cmp(&(a.1 * a.2)));
        let (seen, near) = tested.split_at(tested.partition_point(|own| own.2 > 0.0).min(SEEN));
        let expected = |lights: &[(u32, f32, f32)]| lights.iter().map(|own| own.1 * own.2).sum::<f32>();
        let rest = rest * tested.iter().map(|own| own.2).sum::<f32>() / tested.len() as f32;
        let total = (expected(&tested) + rest).max(1e-30);
        // In steps, so that a small change far away changes nothing.
        let tier = |exists: bool, own: f32| {
            let least = if seen.is_empty() { 0.25 } else { 0.0625 };
            if exists { ((own / total * 16.0).floor() / 16.0).clamp(least, 0.4375) } else { 0.0 }
        };
        let (near_tier, rest_tier) = (tier(!near.is_empty(), expected(near)), tier(end > TESTED, rest));
        Cell {
            seen: seen.iter().map(|own| (own.0, own.2.max(0.25))).collect(),
            near: near.iter().map(|own| own.0).collect(),
            near_totals: sampler::running_totals(near.iter().map(|own| own.1 * own.2.max(0.25))),
            tiers: [1.0 - near_tier - rest_tier, near_tier, rest_tier],
            end,
        }
    }

    /// A light and its odds. It leaves `number` spread evenly again.
    #[inline]
    pub(super) fn choose(&self, choice: &Choice, number: &mut f32) -> Option<(u32, f32)> {
        let Some(cell) = self.cells.get(choice.cell) else { return Some((0, 1.0)) };
        let (tier, tier_odds) = sampler::pick(&[cell.tiers[0], cell.tiers[0] + cell.tiers[1], 1.0], number);
        let totals =
            [&choice.totals[..cell.seen.len()], &cell.near_totals, &self.tracer.lights.totals[..cell.end]]
                [tier];
        let (index, odds) = (*totals.last()? > 0.0).then(|| sampler::pick(totals, number))?;
        let light = match tier {
            0 => cell.seen[index].0,
            1 => cell.near[index],
            _ => Some(index as u32).filter(|light| cell.place_of(*light).0 == 2)?,
        };
        Some((light, tier_odds * odds))
    }

    pub(super) fn odds_of(&self, choice: &Choice, light: u32) -> f32 {
        let Some(cell) = self.cells.get(choice.cell) else { return 1.0 };
        let (tier, index) = cell.place_of(light);
        let totals =
            [&choice.totals[..cell.seen.len()], &cell.near_totals, &self.tracer.lights.totals[..cell.end]]
                [tier];
        let own = totals[index] - if index == 0 { 0.0 } else { totals[index - 1] };
        cell.tiers[tier] * own / totals[totals.len() - 1].max(f32::MIN_POSITIVE)
    }
}

impl Cell {
    /// Its tier, and its place in that.
    fn place_of(&self, light: u32) -> (usize, usize) {
        let seen = self.seen.iter().position(|(own, _)| *own == light).map(|index| (0, index));
        let near = || self.near.iter().position(|own| *own == light).map(|index| (1, index));
        seen.or_else(near).unwrap_or((2, light as usize))
    }
}
