//! Paths over blocks and tiles, and through the air. A node is the least cell of the box that the agent fills.

use glam::{DVec3, IVec3, Vec3Swizzles};
use karst_core::sheet::Collision;
use karst_world::blocks::{Reader, block_at, places};
use rustc_hash::FxHashMap;

use super::search::{Graph, Visit, search};
use super::{Agent, Route, Waypoint};
use crate::{ColliderKind, Probed, SpaceId, World};

/// An end that is not a place to be is moved by up to this many cells.
const SNAP: i32 = 3;
/// In cells.
const WIDEST: f64 = 16.0;
const LONGEST_LEG: usize = 32;
/// In metres: a jump is worth this long a way round.
const JUMP_COST: f64 = 1.0;
/// And a cell of swimming, this.
const SWIM_COST: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Level,
    Jump,
    /// A fall, or a ladder.
    Other,
}

struct Grid<'a> {
    world: &'a World,
    space: SpaceId,
    blocks: Option<Reader<'a>>,
    is_flat: bool,
    flies: bool,
    swims: bool,
    max_tries: usize,
    origin: DVec3,
    cell_m: DVec3,
    /// What flies keeps to the middle of its cells.
    lift_m: DVec3,
    /// These are in cells.
    size: IVec3,
    climb: i32,
    drop: i32,
    leap: i32,
    cells: FxHashMap<IVec3, Collision>,
    nodes: FxHashMap<IVec3, bool>,
    tried: usize,
}

impl Grid<'_> {
    fn read(&mut self, cell: IVec3) -> Collision {
        let (world, middle) = (self.world, self.origin + (cell.as_dvec3() + 0.5) * self.cell_m);
        let (space, middle) =
            (world.space(self.space), if self.is_flat { middle.with_z(0.0) } else { middle });
        let layers = space.flat.iter().flat_map(|flat| &flat.layers).filter(|layer| layer.can_collide);
        let tiles =
            layers.map(|layer| layer.grid.collision_of(world.tiles(layer).get(layer.cell_at(middle.xy()))));
        let tile =
            tiles.min_by_key(|own| (*own != Collision::Solid, *own == Collision::None)).unwrap_or_default();
        let is_ground = space.terrain().is_some_and(|own| own.floor_m(middle.xz()) > middle.y - 0.5);
        if tile == Collision::Solid || is_ground || self.blocks.as_mut().is_some_and(|own| own.is_solid(cell))
        {
            return Collision::Solid;
        }
        let shape = Some((
            ColliderKind::Box,
            (DVec3::new(0.999, 0.9, 0.999) * self.cell_m).as_vec3(),
            glam::DQuat::IDENTITY,
        ));
        let all = world
            .overlaps(self.space, &Probed { at: middle, shape, layers: !0, ignored: None, sensors: false });
        let is_one_way = |id| world.identity(id).is_ok_and(|own| own.physique.flat.is_one_way);
        let obstacles = all.into_iter().filter(|id| world.is_obstacle(*id));
        obstacles
            .map(is_one_way)
            .min()
            .map_or(tile, |is_one_way| if is_one_way { Collision::OneWay } else { Collision::Solid })
    }

    fn cell(&mut self, cell: IVec3) -> Collision {
        self.cells.get(&cell).copied().unwrap_or_else(|| {
            let own = self.read(cell);
            self.cells.insert(cell, own);
            own
        })
    }

    fn fits(&mut self, node: IVec3) -> bool {
        self.nodes.get(&node).copied().unwrap_or_else(|| {
            let fits = places([node, node + self.size - 1]).all(|cell| self.cell(cell) != Collision::Solid);
            self.nodes.insert(node, fits);
            fits
        })
    }

    fn is_on_ladder(&mut self, node: IVec3) -> bool {
        self.is_flat && self.cell(node + IVec3::X * (self.size.x / 2)) == Collision::Ladder
    }

    fn is_liquid(&mut self, cell: IVec3) -> bool {
        self.blocks.as_mut().is_some_and(|own| own.is_liquid(cell))
    }

    /// Whether it can stay there.
    fn holds(&mut self, node: IVec3) -> bool {
        let under = [node - IVec3::Y, (node + self.size - 1).with_y(node.y - 1)];
        let is_afloat = self.swims && self.is_liquid(node);
        let is_held = self.flies
            || is_afloat
            || self.is_on_ladder(node)
            || places(under).any(|cell| self.cell(cell) != Collision::None);
        is_held && self.fits(node) && (self.flies || !self.is_liquid(node + IVec3::Y))
    }

    fn feet(&self, node: IVec3) -> DVec3 {
        let feet = self.origin
            + self.lift_m
            + (node.as_dvec3() + (self.size.as_dvec3() / 2.0).with_y(0.0)) * self.cell_m;
        if self.is_flat { feet.with_z(0.0) } else { feet }
    }

    /// As a node, with fractions.
    fn placed(&self, feet: DVec3) -> DVec3 {
        let own = (feet - self.origin - self.lift_m) / self.cell_m - (self.size.as_dvec3() / 2.0).with_y(0.0);
        if self.is_flat { own.with_z(0.0) } else { own }
    }

    fn nearest(&mut self, feet: DVec3) -> Option<IVec3> {
        let (own, reach) = (
            block_at(self.placed(feet) + DVec3::new(0.5, if self.flies { 0.5 } else { 0.1 }, 0.5)),
            IVec3::new(SNAP, SNAP, if self.is_flat { 0 } else { SNAP }),
        );
        if self.holds(own) {
            return Some(own);
        }
        let mut near: Vec<IVec3> = places([own - reach, own + reach]).collect();
        // What is straight below comes first, since that is where it would land.
        near.sort_by_cached_key(|node| {
            (node.xz() != own.xz() || node.y > own.y, self.feet(*node).distance(feet).to_bits())
        });
        near.into_iter().find(|node| self.holds(*node))
    }

    /// Whether it can go straight from one place to another, as nodes with fractions.
    fn is_clear(&mut self, from: DVec3, to: DVec3) -> bool {
        let count = (4.0 * from.distance(to)).ceil().max(1.0);
        (0..=count as u32).all(|step| {
            let at = from.lerp(to, f64::from(step) / count);
            places([block_at(at + 0.01), block_at(at + 0.99)]).all(|node| self.holds(node))
        })
    }

    fn walks(&mut self, from: IVec3, side: IVec3, add: &mut impl FnMut(IVec3, Move)) {
        let next = from + side;
        if self.holds(next) {
            return add(next, Move::Level);
        }
        if let Some(landing) = self.fall(next) {
            add(landing, Move::Other);
        }
        // It rises, crosses and comes down. A leap needs room to rise at all.
        for (rise, top) in (1..=self.climb.max(self.leap.min(1))).map(|rise| (rise, from + IVec3::Y * rise)) {
            if !self.fits(top) {
                break;
            }
            for over in (1..=self.leap + 1).map(|count| top + side * count) {
                if !self.fits(over) {
                    break;
                }
                let landing = if self.holds(over) {
                    Some(over).filter(|_| rise <= self.climb)
                } else {
                    self.fall(over)
                };
                if let Some(landing) = landing.filter(|own| own.y > from.y || over.xz() != next.xz()) {
                    add(landing, Move::Jump);
                }
            }
        }
    }

    fn fall(&mut self, from: IVec3) -> Option<IVec3> {
        for node in (0..=self.drop).map(|depth| from - IVec3::Y * depth) {
            if self.holds(node) || !self.fits(node) {
                return self.holds(node).then_some(node);
            }
        }
        None
    }
}

impl Graph for Grid<'_> {
    type Node = IVec3;
    type Edge = Move;

    fn ways_from(&mut self, from: &Visit<IVec3, Move>, ways: &mut Vec<(Visit<IVec3, Move>, f64)>) -> bool {
        let (node, mut found) = (from.node, Vec::new());
        let reach = IVec3::new(1, self.flies.into(), (!self.is_flat).into());
        for side in places([-reach, reach]).filter(|side| *side != IVec3::ZERO) {
            if !self.flies && side.length_squared() == 1 {
                self.walks(node, side, &mut |to, by| found.push((to, by)));
            } else if places([node.min(node + side), node.max(node + side)]).all(|own| self.holds(own)) {
                found.push((node + side, Move::Level));
            }
        }
        if self.is_flat && !self.flies {
            let ladders = [node, node - IVec3::Y].map(|own| self.is_on_ladder(own));
            found.extend(
                [node + IVec3::Y, node - IVec3::Y]
                    .into_iter()
                    .zip(ladders)
                    .filter(|(to, is_ladder)| *is_ladder && self.holds(*to))
                    .map(|(to, _)| (to, Move::Other)),
            );
            // Up through a one-way surface.
            let over = (1..=self.climb)
                .map(|rise| node + IVec3::Y * rise)
                .find(|own| self.holds(*own) || !self.fits(*own));
            found.extend(over.filter(|own| !ladders[0] && self.holds(*own)).map(|own| (own, Move::Jump)));
        }
        let wading = if self.is_liquid(node) { SWIM_COST } else { 0.0 };
        let extra = |to: IVec3, by: Move| {
            if by == Move::Jump {
                JUMP_COST + f64::from((to - node).xz().abs().element_sum() - 1).max(0.0)
            } else {
                0.0
            }
        };
        ways.extend(
            found
                .into_iter()
                .map(|(to, by)| (Visit { node: to, at: self.feet(to), by }, wading + extra(to, by))),
        );
        self.tried += 1;
        self.tried < self.max_tries
            && self.cells.len() < 20 * self.max_tries
            && self.nodes.len() < 50 * self.max_tries
    }
}

/// With the places that it tried.
pub(super) fn find(
    world: &World,
    space: SpaceId,
    agent: &Agent,
    [from, to]: [DVec3; 2],
) -> (Route, Vec<DVec3>) {
    let (blocks, is_flat) = (world.blocks(space), world.is_flat(space));
    let layer = world.space(space).flat.iter().flat_map(|flat| &flat.layers).find(|layer| layer.can_collide);
    let (origin, cell_m) =
        layer.map_or((DVec3::ZERO, DVec3::ONE), |own| (own.spec.origin.extend(0.0), own.tile_m.extend(1.0)));
    let size_m =
        DVec3::new(2.0 * agent.radius_m, agent.height_m, if is_flat { 0.0 } else { 2.0 * agent.radius_m });
    let cells = |length_m: f64, cell_m: f64, most: f64| (length_m / cell_m + 1e-6).min(most) as i32;
    let size = (size_m / cell_m - 1e-3).ceil().clamp(DVec3::ONE, DVec3::splat(WIDEST));
    let mut grid = Grid {
        world,
        space,
        blocks: blocks.as_ref().map(|own| own.reader()),
        is_flat,
        flies: agent.flies,
        swims: agent.swims,
        max_tries: agent.max_tries,
        origin,
        cell_m,
        lift_m: DVec3::Y * if agent.flies { (size.y * cell_m.y - size_m.y).max(0.0) / 2.0 } else { 0.0 },
        size: size.as_ivec3(),
        climb: agent.climb_m.map_or(1, |own| cells(own, cell_m.y, WIDEST)),
        drop: cells(agent.drop_m, cell_m.y, 256.0),
        leap: cells(agent.leap_m, cell_m.x, WIDEST),
        cells: FxHashMap::default(),
        nodes: FxHashMap::default(),
        tried: 0,
    };
    let (Some(start), goal) = (grid.nearest(from), grid.nearest(to)) else {
        return (Route { work: grid.cells.len(), ..Route::default() }, Vec::new());
    };
    let (first, aim) =
        (Visit { node: start, at: grid.feet(start), by: Move::Level }, goal.map_or(to, |own| grid.feet(own)));
    let found = search(&mut grid, first, aim, goal);
    // From wherever it is within its first cell, each leg goes as far as is clear.
    let here = grid.placed(from);
    let (mut at, mut next, mut steps) =
        (if agent.flies { here } else { here.with_y(start.y.into()) }, 0, Vec::new());
    while next < found.way.len() {
        let level =
            found.way[next..].iter().take(LONGEST_LEG).take_while(|own| own.by == Move::Level).count();
        let last = (next + 1..next + level)
            .rev()
            .find(|index| grid.is_clear(at, found.way[*index].node.as_dvec3()))
            .unwrap_or(next);
        steps.push(Waypoint { at: found.way[last].at, is_jump: found.way[last].by == Move::Jump });
        (at, next) = (found.way[last].node.as_dvec3(), last + 1);
    }
    // It ends on the goal itself if it can, and else in the middle of that cell.
    let exact = if agent.flies { to } else { to.with_y(aim.y) };
    let is_exact = found.is_complete && grid.is_clear(grid.placed(exact), at);
    steps.extend((is_exact && exact != aim).then_some(Waypoint { at: exact, is_jump: false }));
    let work = grid.cells.len() + grid.nodes.len();
    (Route { steps, is_complete: found.is_complete, is_cut_short: found.is_cut_short, work }, found.tried)
}
