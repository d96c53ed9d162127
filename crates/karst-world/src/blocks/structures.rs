//! Trees and stamps. Each follows from the seed and its square of a grid, so every chunk that it reaches has its part.

use glam::{IVec2, IVec3, Vec3Swizzles};
use karst_core::random::Random;

use super::Source;
use super::source::squares;
use crate::generator::{Growth, Kind, Lattice, Look, StructureRule};

impl Source {
    /// How far one reaches to the side, and from its floor down and up.
    pub(super) fn reach(&self, number: usize) -> (i32, [i32; 2]) {
        match (&self.generator.blocks().structures[number].growth, &self.stamps[number]) {
            (Growth::Tree { heights, radius, .. }, _) => (*radius, [0, heights[1] + radius]),
            (Growth::Vox { sunk, .. }, Some([own, ..])) => {
                (own.size.xz().max_element() / 2 + 1, [-sunk, own.size.y - sunk])
            }
            _ => (0, [0, 0]),
        }
    }

    fn candidate(&self, rule: &StructureRule, square: IVec2) -> (IVec2, Random) {
        let name = xxhash_rust::xxh3::xxh3_64(rule.condition.name.as_bytes());
        let mut random = Random::keyed(&[self.generator.seed, name, square.x as u64, square.y as u64]);
        // Off the square's last rows, so that two never touch.
        let within = [(); 2].map(|()| random.below((rule.spacing - 2) as u64) as i32);
        (square * rule.spacing + IVec2::from(within), random)
    }

    /// The squares whose structures may reach into a box, each with the block that its own stands on.
    fn standing(&self, number: usize, [first, last]: [IVec3; 2]) -> Vec<(IVec2, i32)> {
        let (rule, (side, [down, up])) = (&self.generator.blocks().structures[number], self.reach(number));
        let all: Vec<(IVec2, Option<Option<i32>>)> =
            squares([first.xz() - side, last.xz() + side], rule.spacing)
                .map(|square| (square, self.floors.get((number, square))))
                .collect();
        let unknown: Vec<IVec2> =
            all.iter().filter(|(_, known)| known.is_none()).map(|(square, _)| *square).collect();
        let places: Vec<IVec2> = unknown.iter().map(|square| self.candidate(rule, *square).0).collect();
        let (mut sought, mut columns) = (Vec::new(), Vec::new());
        for ((square, place), (height, fits)) in
            unknown.iter().zip(&places).zip(self.generator.surfaces(&places, &rule.condition))
        {
            let [low, high] = [height - rule.depths[1], height - rule.depths[0]];
            if !fits {
                self.floors.put((number, *square), None);
            } else if low + down <= last.y && high + up >= first.y {
                sought.push(*square);
                columns.push((*place, [low, high]));
            }
        }
        let opaque = self.kinds().first(Look::Opaque);
        let floors = self.generator.floors(&columns, |kind| {
            if rule.on.is_empty() { kind >= opaque } else { rule.on.contains(&kind) }
        });
        let found = sought
            .into_iter()
            .zip(floors)
            .inspect(|(square, floor)| self.floors.put((number, *square), *floor));
        let known = all.into_iter().filter_map(|(square, known)| Some((square, known?)));
        let mut standing: Vec<_> =
            known.chain(found).filter_map(|(square, floor)| Some((square, floor?))).collect();
        // Where two overlap the later wins, whichever was known.
        standing.sort_unstable_by_key(|(square, _)| square.to_array());
        standing
    }

    pub(super) fn add_structures(&self, lattice: &mut Lattice) {
        let sheer = self.kinds().first(Look::Cutout);
        for (number, rule) in self.generator.blocks().structures.iter().enumerate() {
            for (square, floor) in self.standing(number, lattice.corners()) {
                let (place, mut random) = self.candidate(rule, square);
                let foot = IVec3::new(place.x, floor + 1, place.y);
                match (&rule.growth, &self.stamps[number]) {
                    (&Growth::Tree { trunk, leaves, heights: [least, most], radius, is_cone }, _) => {
                        let height = least + random.below((most - least + 1) as u64) as i32;
                        let crown = Crown { height, radius, is_cone, seed: random.next_u64() };
                        let area = [
                            foot - IVec3::new(radius, 0, radius),
                            foot + IVec3::new(radius, height + radius - 1, radius),
                        ];
                        lattice.paint(
                            area,
                            |at, old| if old < sheer && crown.holds(at - foot) { leaves } else { old },
                        );
                        lattice.paint([foot, foot + IVec3::Y * (height - 2).max(0)], |_, _| trunk);
                    }
                    (Growth::Vox { sunk, .. }, Some(turns)) => {
                        let stamp = &turns[random.below(4) as usize];
                        let first = foot - (stamp.size / 2).with_y(*sunk);
                        lattice.paint([first, first + stamp.size - 1], |at, old: Kind| {
                            Some(stamp.get(at - first)).filter(|own| *own != 0).unwrap_or(old)
                        });
                    }
                    _ => {}
                }
            }
        }
    }
}

struct Crown {
    height: i32,
    radius: i32,
    is_cone: bool,
    seed: u64,
}

impl Crown {
    /// `offset` is from the foot of the trunk.
    fn holds(&self, offset: IVec3) -> bool {
        let ragged =
            Random::keyed(&[self.seed, (offset.x * 4_096 + offset.z) as u64, offset.y as u64]).fraction();
        let (level, radius) = (f64::from(offset.xz().length_squared()), f64::from(self.radius));
        if self.is_cone {
            // Every other tier is drawn in, as a spruce's is.
            let share = f64::from(self.height - offset.y) / (0.8 * f64::from(self.height));
            let reach = radius * share * if (self.height - offset.y) % 2 == 0 { 1.0 } else { 0.6 }
                + 0.3
                + 0.5 * ragged;
            (0.0..=1.0).contains(&share) && level <= reach * reach
        } else {
            let rise =
                f64::from(offset.y - self.height + 2) * if offset.y < self.height - 2 { 1.8 } else { 1.2 };
            level + rise * rise <= radius * radius * (0.7 + 0.45 * ragged)
        }
    }
}
