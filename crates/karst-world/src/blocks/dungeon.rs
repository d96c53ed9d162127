//! Dungeons. Each room has a slot of a grid, and each corridor the gap between two slots, so that none can cut another.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};
use karst_core::random::Random;

use super::source::squares;
use super::{Area, Source, overlap};
use crate::generator::{DungeonRule, Kind, Lattice, Siting};

const LONGEST_STAIRS: i32 = 120;

pub struct Dungeon {
    /// In rows along +X.
    pub rooms: Vec<Room>,
    /// The top of its stairs.
    pub entrance: Option<IVec3>,
    /// In the order in which they are laid.
    parts: Vec<Part>,
    bounds: Area,
}

pub struct Room {
    /// The block over the middle of its floor.
    pub at: IVec3,
    /// Of its air.
    pub size: IVec3,
    /// The room that each corridor leads to, and the block over the middle of that corridor's floor where it leaves this one.
    pub doors: Vec<(usize, IVec3)>,
    /// The fewest corridors from the first room.
    pub depth: u32,
}

#[derive(Clone, Copy)]
struct Part {
    area: Area,
    kind: Kind,
    is_dome: bool,
    /// Walls come first, then floors, then air, then lamps.
    turn: u8,
}

impl DungeonRule {
    /// From the middle of one slot to that of the next. The gap holds both flights of a corridor's stairs, and its bend.
    fn pitch(&self) -> i32 {
        self.widths[1] + 2 * self.rise + self.corridor + 8
    }

    fn margin(&self) -> i32 {
        self.pitch() + if self.has_entrance { LONGEST_STAIRS } else { 0 }
    }

    /// Of the whole, with its entrance.
    pub(crate) fn breadth(&self) -> i32 {
        self.rooms.max_element() * self.pitch() + self.margin() + 1
    }
}

impl Room {
    fn area(&self) -> Area {
        let first = self.at - (self.size / 2).with_y(0);
        [first, first + self.size - 1]
    }
}

struct Plan<'a> {
    rule: &'a DungeonRule,
    parts: Vec<Part>,
}

impl Plan<'_> {
    fn hollow(&mut self, area @ [first, last]: Area, is_dome: bool) {
        let plain = Part { area, kind: 0, is_dome: false, turn: 2 };
        self.parts.extend([
            Part { area: [first - 1, last + 1], kind: self.rule.wall, turn: 0, ..plain },
            Part {
                area: [first - IVec3::Y, last.with_y(first.y - 1)],
                kind: self.rule.floor,
                turn: 1,
                ..plain
            },
            Part { is_dome, ..plain },
        ]);
    }

    /// A level stretch of corridor between the blocks over two places of its floor, as wide as it is along each of `spread`.
    fn stretch(&mut self, a: IVec3, b: IVec3, spread: IVec3) {
        let width = self.rule.corridor;
        self.hollow(
            [
                a.min(b) - spread * (width / 2),
                a.max(b) + spread * ((width - 1) / 2) + IVec3::Y * width.max(2),
            ],
            false,
        );
    }

    /// Out of one room along `ahead`, down or up, aside, and on into the other. Returns where it leaves each.
    fn corridor(&mut self, [from, to]: [&Room; 2], ahead: IVec3, middle: i32) -> [IVec3; 2] {
        let (side, level) = (IVec3::new(ahead.z, 0, ahead.x), (from.at.y + to.at.y).div_euclid(2));
        let bend = |room: &Room| (room.at + ahead * (middle - room.at.dot(ahead))).with_y(level);
        self.stretch(bend(from), bend(to), ahead + side);
        [(from, -ahead), (to, ahead)].map(|(room, back)| {
            let mut at = bend(room) + back * (self.rule.corridor / 2 + 1);
            self.stretch(bend(room), at, side);
            while at.y != room.at.y {
                at += back + IVec3::Y * (room.at.y - at.y).signum();
                self.stretch(at, at + back, side);
                at += back;
            }
            self.stretch(at, room.at, side);
            room.at - back * (room.size.dot(ahead) / 2 + 1)
        })
    }

    fn lamp(&mut self, over_floor: IVec3, is_solid: bool) {
        let at = over_floor - IVec3::Y * i32::from(is_solid);
        self.parts.extend(self.rule.lamp.map(|kind| Part { area: [at; 2], kind, is_dome: false, turn: 3 }));
    }
}

/// Pairs of neighbouring slots: a random tree, and some more.
fn links(size: IVec2, loops: f64, random: &mut Random) -> Vec<[usize; 2]> {
    let (count, row) = (size.element_product() as usize, size.x as usize);
    let pairs = (0..count).flat_map(|own| {
        [((own + 1) % row != 0).then_some([own, own + 1]), (own + row < count).then_some([own, own + row])]
    });
    let mut pairs: Vec<(u64, [usize; 2])> = pairs.flatten().map(|pair| (random.next_u64(), pair)).collect();
    pairs.sort_unstable();
    let mut groups: Vec<usize> = (0..count).collect();
    let is_kept = |pair: &[usize; 2]| {
        let [a, b] = pair.map(|own| groups[own]);
        groups.iter_mut().filter(|own| **own == b).for_each(|own| *own = a);
        a != b || random.fraction() < loops
    };
    pairs.into_iter().map(|(_, pair)| pair).filter(is_kept).collect()
}

impl Source {
    fn plan(&self, rule: &DungeonRule, square: IVec2) -> Dungeon {
        let name = xxhash_rust::xxh3::xxh3_64(rule.name.as_bytes());
        let mut random = Random::keyed(&[self.generator.seed, name, square.x as u64, square.y as u64]);
        let mut between = |[least, most]: [i32; 2]| least + random.below((most - least + 1) as u64) as i32;
        let start = match rule.siting {
            Siting::At(at) => at,
            Siting::Spread { spacing, depth } => {
                let place = square * spacing
                    + IVec2::from([(); 2].map(|()| rule.margin() + between([0, spacing - rule.breadth()])));
                IVec3::new(place.x, self.generator.surface_at(place) - depth, place.y)
            }
        };
        let mut plan = Plan { rule, parts: Vec::new() };
        let room = |slot: IVec2| {
            let size = IVec3::new(between(rule.widths), between(rule.heights), between(rule.widths));
            let slack = (rule.widths[1] - size) / 2;
            let shift = IVec3::new(
                between([-slack.x, slack.x]),
                -between([0, rule.rise]),
                between([-slack.z, slack.z]),
            );
            let at =
                start + IVec3::new(slot.x, 0, slot.y) * rule.pitch() + shift * i32::from(slot != IVec2::ZERO);
            Room { at, size, doors: Vec::new(), depth: u32::MAX }
        };
        let mut rooms: Vec<Room> = crate::tiles::places([IVec2::ZERO, rule.rooms - 1]).map(room).collect();
        let has_solid_lamps = rule.lamp.is_some_and(|kind| self.kinds()[kind].is_solid);
        for room in &rooms {
            plan.hollow(room.area(), rule.is_round);
            [[1, 1], [1, -1], [-1, 1], [-1, -1]]
                .into_iter()
                .for_each(|[x, z]| plan.lamp(room.at + room.size / 4 * IVec3::new(x, 0, z), has_solid_lamps));
        }
        for [a, b] in links(rule.rooms, rule.loops, &mut random) {
            let (row, column) = (a as i32 / rule.rooms.x, a as i32 % rule.rooms.x);
            let (ahead, slot) =
                if b as i32 / rule.rooms.x == row { (IVec3::X, column) } else { (IVec3::Z, row) };
            let doors = plan.corridor(
                [&rooms[a], &rooms[b]],
                ahead,
                start.dot(ahead) + slot * rule.pitch() + rule.pitch() / 2,
            );
            doors.into_iter().for_each(|door| plan.lamp(door, has_solid_lamps));
            rooms[a].doors.push((b, doors[0]));
            rooms[b].doors.push((a, doors[1]));
        }
        let mut open = std::collections::VecDeque::from([(0, 0)]);
        while let Some((own, depth)) = open.pop_front() {
            let room: &mut Room = &mut rooms[own];
            if depth < room.depth {
                room.depth = depth;
                open.extend(room.doors.iter().map(|(other, _)| (*other, depth + 1)));
            }
        }
        let entrance = rule.has_entrance.then(|| self.add_stairs(&mut plan, &rooms[0])).flatten();
        plan.parts.sort_by_key(|part| part.turn);
        let bounds = plan
            .parts
            .iter()
            .fold([start; 2], |[low, high], part| [low.min(part.area[0]), high.max(part.area[1])]);
        Dungeon { rooms, entrance, parts: plan.parts, bounds }
    }

    fn add_stairs(&self, plan: &mut Plan, room: &Room) -> Option<IVec3> {
        let step = |count: i32| room.at + IVec3::new(-room.size.x / 2 - 2 - count, count, 0);
        let count = (0..LONGEST_STAIRS)
            .find(|count| step(*count).y > self.generator.surface_at(step(*count).xz()))?;
        plan.stretch(room.at, step(0), IVec3::Z);
        (1..=count).for_each(|count| plan.stretch(step(count), step(count) + IVec3::Y, IVec3::Z));
        // Its last step has no wall ahead.
        let ahead = step(count) - IVec3::X;
        let area = [
            ahead - IVec3::new(2, 0, plan.rule.corridor / 2),
            ahead + IVec3::new(0, plan.rule.corridor.max(2), (plan.rule.corridor - 1) / 2),
        ];
        plan.parts.push(Part { area, kind: 0, is_dome: false, turn: 2 });
        Some(step(count))
    }

    /// Those of one rule whose squares a box reaches into.
    pub(super) fn dungeons_in(&self, number: usize, corners: [IVec2; 2]) -> Vec<Arc<Dungeon>> {
        let rule = &self.generator.blocks().dungeons[number];
        let planned =
            |square: IVec2| self.dungeons.get_or_make((number, square), || Arc::new(self.plan(rule, square)));
        match rule.siting {
            Siting::At(_) => vec![planned(IVec2::ZERO)],
            Siting::Spread { spacing, .. } => squares(corners, spacing).map(planned).collect(),
        }
    }

    /// The one whose first room is nearest.
    pub fn dungeon(&self, name: &str, near: IVec3) -> karst_core::Result<Arc<Dungeon>> {
        let rules = &self.generator.blocks().dungeons;
        let unknown = || match rules.is_empty() {
            true => {
                karst_core::Error::new("the recipe has no dungeons").remedy("add one to its `[dungeons]`")
            }
            false => karst_core::Error::unknown("dungeon", name, rules.iter().map(|own| &*own.name)),
        };
        let number = rules.iter().position(|own| own.name == name).ok_or_else(unknown)?;
        let reach = if let Siting::Spread { spacing, .. } = rules[number].siting { spacing } else { 0 };
        let all = self.dungeons_in(number, [near.xz() - reach, near.xz() + reach]);
        all.into_iter()
            .min_by_key(|own| own.rooms[0].at.as_dvec3().distance(near.as_dvec3()).to_bits())
            .ok_or_else(unknown)
    }

    /// The highest block of any that reaches over or under a box.
    pub(super) fn dungeon_top(&self, corners @ [first, last]: [IVec2; 2]) -> Option<i32> {
        let all =
            (0..self.generator.blocks().dungeons.len()).flat_map(|number| self.dungeons_in(number, corners));
        let column = [IVec3::new(first.x, i32::MIN, first.y), IVec3::new(last.x, i32::MAX, last.y)];
        all.filter(|own| overlap(own.bounds, column)).map(|own| own.bounds[1].y).max()
    }

    pub(super) fn add_dungeons(&self, lattice: &mut Lattice) {
        let corners = lattice.corners();
        let all = (0..self.generator.blocks().dungeons.len())
            .flat_map(|number| self.dungeons_in(number, corners.map(|own| own.xz())));
        for dungeon in all.filter(|own| overlap(own.bounds, corners)) {
            for part in dungeon.parts.iter().filter(|part| overlap(part.area, corners)) {
                lattice.paint(part.area, |at, old| {
                    if !part.is_dome || is_in_dome(part.area, at) { part.kind } else { old }
                });
            }
        }
    }
}

fn is_in_dome([first, last]: Area, at: IVec3) -> bool {
    let share = ((at - first).as_dvec3() + 0.5) / (last - first + 1).as_dvec3();
    (2.0 * share.xz() - 1.0).length_squared() + share.y * share.y * share.y * share.y <= 1.0
}
