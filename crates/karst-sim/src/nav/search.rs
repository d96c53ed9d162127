//! A* with a budget. Where it cannot reach its goal, it gives the way to the nearest place that it found.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use glam::DVec3;
use rustc_hash::FxHashMap;

/// Just over 1, so that of equal ways it keeps to the one that is furthest on.
const EAGERNESS: f64 = 1.02;

/// A node, and how it was entered.
#[derive(Clone, Copy)]
pub struct Visit<N, E> {
    pub node: N,
    pub at: DVec3,
    pub by: E,
}

pub type Ways<N, E> = Vec<(Visit<N, E>, f64)>;

pub trait Graph {
    type Node: Copy + Eq + Hash;
    type Edge: Copy;

    /// Adds each way on, with what it costs beyond its length. Returns `false` once the budget is spent.
    fn ways_from(
        &mut self,
        from: &Visit<Self::Node, Self::Edge>,
        ways: &mut Ways<Self::Node, Self::Edge>,
    ) -> bool;

    /// How near the goal one can get within a node.
    fn nearness(&self, visit: &Visit<Self::Node, Self::Edge>, goal: DVec3) -> f64 {
        visit.at.distance(goal)
    }
}

pub struct Found<N, E> {
    /// From the start on.
    pub way: Vec<Visit<N, E>>,
    pub is_complete: bool,
    pub is_cut_short: bool,
    pub tried: Vec<DVec3>,
}

pub fn search<G: Graph>(
    graph: &mut G,
    start: Visit<G::Node, G::Edge>,
    goal: DVec3,
    goal_node: Option<G::Node>,
) -> Found<G::Node, G::Edge> {
    // Each visit has its cost and the one before it. Ties go to the earlier visit, which makes the order repeatable.
    let (mut visits, mut best) = (vec![(start, 0.0, None)], FxHashMap::from_iter([(start.node, 0)]));
    let (mut open, mut ways, mut tried) =
        (BinaryHeap::from([Reverse((0u64, 0usize))]), Vec::new(), Vec::new());
    let (mut nearest, mut is_cut_short) = ((f64::INFINITY, 0), false);
    while let Some(Reverse((_, index))) = open.pop() {
        let (visit, cost, _): (_, f64, Option<usize>) = visits[index];
        if best[&visit.node] != index {
            continue;
        }
        best.insert(visit.node, usize::MAX);
        tried.push(visit.at);
        let nearness = if Some(visit.node) == goal_node { -1.0 } else { graph.nearness(&visit, goal) };
        nearest = if nearness < nearest.0 - 1e-6 { (nearness, index) } else { nearest };
        is_cut_short = nearness >= 0.0 && !graph.ways_from(&visit, &mut ways);
        if nearness < 0.0 || is_cut_short {
            break;
        }
        for (next, extra) in ways.drain(..) {
            let cost = cost + visit.at.distance(next.at) + extra;
            if best
                .get(&next.node)
                .is_none_or(|known| visits.get(*known).is_some_and(|known| cost < known.1 - 1e-9))
            {
                best.insert(next.node, visits.len());
                open.push(Reverse(((cost + EAGERNESS * next.at.distance(goal)).to_bits(), visits.len())));
                visits.push((next, cost, Some(index)));
            }
        }
    }
    let mut way: Vec<_> = std::iter::successors(Some(nearest.1), |index| visits[*index].2)
        .map(|index| visits[index].0)
        .collect();
    way.reverse();
    Found { way, is_complete: nearest.0 < 0.0, is_cut_short, tried }
}
