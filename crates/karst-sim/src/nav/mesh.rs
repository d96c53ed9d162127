//! Paths over a navigation mesh, whose tiles are built as a search comes to them.

use std::sync::Arc;

use glam::{DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::search::{Graph, Visit, search};
use super::tile::{Beyond, Grain, Polygon, SIDES, Tile, share_along};
use super::{Agent, Route, Waypoint};
use crate::{SpaceId, World};

/// Of a search's tries.
const TILE_TRIES: usize = 100;
const MOST_KEPT: usize = 2_048;
/// A tile counts as this many cells tried.
const TILE_WORK: usize = 1_000;
/// An end that is not on the mesh is moved by up to this, beyond the agent's own size.
const SNAP_M: f64 = 2.0;
/// Blocks count from a whole multiple of this under the lower end, to one over the higher.
const BAND_M: f64 = 32.0;

type Node = (IVec2, u16);
/// The left and right end of the edge that a polygon was entered by.
type Gate = [DVec3; 2];

struct Mesh<'a> {
    world: &'a World,
    space: SpaceId,
    grain: Grain,
    heights_m: [f64; 2],
    max_tries: usize,
    goal: DVec3,
    tiles: FxHashMap<IVec2, Arc<Tile>>,
}

impl Mesh<'_> {
    fn tile(&mut self, place: IVec2) -> Arc<Tile> {
        let Self { world, space, grain, heights_m, .. } = *self;
        let read = || {
            let corner = place.as_dvec2() * grain.tile_m();
            let triangles = world.obstacles(
                space,
                [corner - grain.border_m(), corner + grain.tile_m() + grain.border_m()],
                heights_m,
            );
            let mut hash = Xxh3::new();
            hash.update(&postcard::to_allocvec(&(grain, place)).unwrap_or_default());
            triangles
                .as_flattened()
                .iter()
                .for_each(|own| hash.update(own.to_array().map(f64::to_le_bytes).as_flattened()));
            let kept = &mut world.nav.borrow_mut().tiles;
            if kept.len() >= MOST_KEPT {
                kept.clear();
            }
            Arc::clone(kept.entry(hash.digest()).or_insert_with(|| Arc::new(grain.build(corner, &triangles))))
        };
        Arc::clone(self.tiles.entry(place).or_insert_with(read))
    }

    fn polygon(&self, (tile, number): Node) -> &Polygon {
        &self.tiles[&tile].polygons[usize::from(number)]
    }

    fn nearest(&mut self, point: DVec3, reach_m: f64) -> Option<(Node, DVec3)> {
        let corners =
            [-reach_m, reach_m].map(|own| ((point.xz() + own) / self.grain.tile_m()).floor().as_ivec2());
        let mut all = Vec::new();
        for place in karst_world::tiles::places(corners) {
            all.extend(
                self.tile(place)
                    .polygons
                    .iter()
                    .zip(0..)
                    .map(|(own, number)| ((place, number), own.nearest(point))),
            );
        }
        // A place is often given a little over its floor, and seldom under it.
        let apart = |own: DVec3| {
            ((own - point) * DVec3::new(1.0, if own.y < point.y { 0.3 } else { 1.0 }, 1.0)).length()
        };
        all.into_iter().filter(|(_, own)| apart(*own) <= reach_m).min_by_key(|(_, own)| apart(*own).to_bits())
    }

    /// The polygons of the next tile that an edge on a side leads to, each with the part of the edge that does.
    fn across(&mut self, tile: IVec2, side: usize, ends @ [a, b]: Gate) -> Vec<(Node, Gate)> {
        let (next, climb_m) = (self.tile(tile + SIDES[side]), self.grain.climb_m);
        let edges = next
            .polygons
            .iter()
            .zip(0..)
            .flat_map(|(own, number)| own.edges.iter().map(move |edge| (number, edge)));
        let shared =
            edges.filter(|(_, edge)| edge.beyond == Beyond::Side(side ^ 2)).filter_map(|(number, other)| {
                let [first, second] = other.ends.map(|end| share_along(ends, end));
                let gate = [first.min(second), first.max(second)].map(|share| a.lerp(b, share));
                let rises_m =
                    gate.map(|own| other.ends[0].lerp(other.ends[1], share_along(other.ends, own)).y - own.y);
                // Long edges only roughly follow the ground, so it is enough that they are near somewhere.
                let is_level =
                    rises_m[0] * rises_m[1] <= 0.0 || rises_m[0].abs().min(rises_m[1].abs()) <= 2.0 * climb_m;
                (gate[0].xz().distance(gate[1].xz()) > 1e-6 && is_level)
                    .then_some(((tile + SIDES[side], number), gate))
            });
        shared.collect()
    }
}

impl Graph for Mesh<'_> {
    type Node = Node;
    type Edge = Gate;

    fn ways_from(&mut self, from: &Visit<Node, Gate>, ways: &mut Vec<(Visit<Node, Gate>, f64)>) -> bool {
        let tile = self.tile(from.node.0);
        for edge in &tile.polygons[usize::from(from.node.1)].edges {
            let gates = match edge.beyond {
                Beyond::Wall => continue,
                Beyond::Polygon(number) => vec![((from.node.0, number), edge.ends)],
                Beyond::Side(side) => self.across(from.node.0, side, edge.ends),
            };
            ways.extend(
                gates
                    .into_iter()
                    .map(|(node, by)| (Visit { node, at: crossing(by, from.at, self.goal), by }, 0.0)),
            );
        }
        self.tiles.len() * TILE_TRIES < self.max_tries
    }

    fn nearness(&self, visit: &Visit<Node, Gate>, goal: DVec3) -> f64 {
        self.polygon(visit.node).nearest(goal).distance(goal)
    }
}

/// The point of a gate on the shortest way from one place to another through it. Its middle would make open ground a maze.
fn crossing(gate @ [a, b]: Gate, from: DVec3, to: DVec3) -> DVec3 {
    let (way, length_squared) = ((b - a).xz(), (b - a).xz().length_squared().max(1e-18));
    let [(near, near_off), (far, far_off)] =
        [from, to].map(|own| ((own - a).xz().dot(way) / length_squared, way.perp_dot((own - a).xz()).abs()));
    if near_off + far_off == 0.0 {
        a.lerp(b, share_along(gate, from))
    } else {
        a.lerp(b, (near + (far - near) * near_off / (near_off + far_off)).clamp(0.0, 1.0))
    }
}

/// With the tiles that it used.
pub(super) fn find(
    world: &World,
    space: SpaceId,
    agent: &Agent,
    [from, to]: [DVec3; 2],
) -> (Route, Vec<Arc<Tile>>) {
    let grain = Grain::new(agent, world.space(space).blocks.is_some(), world.space(space).water_level_m());
    let toward = from.y + (to.y - from.y).clamp(-8.0 * BAND_M, 8.0 * BAND_M);
    let heights_m = [(from.y.min(toward) / BAND_M).floor() - 1.0, (from.y.max(toward) / BAND_M).ceil() + 1.0]
        .map(|own| own * BAND_M);
    let mut mesh = Mesh {
        world,
        space,
        grain,
        heights_m,
        max_tries: agent.max_tries,
        goal: to,
        tiles: FxHashMap::default(),
    };
    let reach_m = (SNAP_M + agent.radius_m).min(grain.tile_m());
    let mut route = Route::default();
    if let (Some((node, at)), goal) = (mesh.nearest(from, reach_m), mesh.nearest(to, reach_m)) {
        mesh.goal = goal.map_or(to, |(_, own)| own);
        let aim = mesh.goal;
        let found = search(&mut mesh, Visit { node, at, by: [at; 2] }, aim, goal.map(|(node, _)| node));
        let end = found.way.last().map_or(at, |own| mesh.polygon(own.node).nearest(aim));
        let gates: Vec<Gate> = found.way.iter().map(|own| own.by).chain([[end; 2]]).collect();
        route.steps =
            super::funnel::pull_taut(&gates).into_iter().map(|at| Waypoint { at, is_jump: false }).collect();
        (route.is_complete, route.is_cut_short) = (found.is_complete, found.is_cut_short);
    }
    route.work = TILE_WORK * mesh.tiles.len();
    (route, mesh.tiles.into_values().collect())
}
