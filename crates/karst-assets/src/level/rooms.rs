//! A level's rooms: which holds which, and which holds a point.

use glam::Vec3;
use karst_core::{Bounds, Error};

use super::hull::{Hull, in_blender, place};
use super::tree::Tree;
use super::{Role, Source};
use crate::limits;
use crate::text::excerpt;

#[derive(Debug)]
pub struct Room {
    pub node: u32,
    pub parent: Option<u32>,
    pub hull: Hull,
}

/// A fault, as the editor shows it.
#[derive(Debug)]
pub struct Flaw {
    pub cause: String,
    pub at: Vec3,
    pub hull: Vec<[Vec3; 3]>,
}

/// From the largest to the smallest, so each comes before those inside it.
#[derive(Debug, Default)]
pub struct Rooms {
    pub all: Vec<Room>,
    pub flaws: Vec<Flaw>,
    tree: Tree,
}

impl Rooms {
    /// A hull that is not sound makes no room.
    pub fn find(source: &Source) -> (Self, Vec<Error>) {
        let (mut all, mut faults, mut flaws) = (Vec::new(), Vec::new(), Vec::new());
        let mut note = |fault: Error, node: u32, at: Option<Vec3>| {
            if flaws.len() < limits::WARNINGS {
                let hull: Vec<_> = source.shape_of(node).into_iter().take(2_000).collect();
                let at = at.unwrap_or(Bounds::of(hull.as_flattened().iter().copied()).centre());
                flaws.push(Flaw { cause: fault.cause.clone(), at, hull });
            }
            fault
        };
        let name = |node: u32| excerpt(&source.nodes[node as usize].name);
        for (own, node) in source.nodes.iter().zip(0..).filter(|(own, _)| own.role == Role::Room) {
            let hull = limits::ROOMS.check(all.len() + 1).and_then(|()| {
                if own.has_mesh() {
                    Hull::of_mesh(source.shape_of(node))
                } else {
                    Hull::of_cube(own.level_from_node)
                }
            });
            match hull {
                Ok(hull) => all.push(Room { node, parent: None, hull }),
                Err(fault) => {
                    faults.push(note(fault.within(format_args!("hull `{}`", name(node))), node, None))
                }
            }
        }
        all.sort_by(|a, b| {
            b.hull.bounds.size().element_product().total_cmp(&a.hull.bounds.size().element_product())
        });
        let (tree, mut work) = (Tree::new(all.iter().map(|room| room.hull.bounds)), 0);
        let mut index = 0;
        while index < all.len() {
            let mut larger: Vec<usize> =
                tree.touching(all[index].hull.bounds).filter(|other| *other < index).collect();
            larger.sort_unstable();
            for other in larger {
                let (own, outer) = (&all[index], &all[other]);
                work += own.hull.triangles.len() + outer.hull.triangles.len();
                if let Err(fault) = limits::HULL_COMPARISONS.check(work) {
                    faults.push(fault);
                    index = all.len();
                    break;
                }
                let ([own_in, own_out], [outer_in, outer_out]) =
                    (own.hull.against(&outer.hull), outer.hull.against(&own.hull));
                if let Some(point) = own_out.and(own_in).or(outer_out.and(outer_in)) {
                    let (first, second) = (name(own.node.min(outer.node)), name(own.node.max(outer.node)));
                    let error = Error::new(format!(
                        "hulls `{first}` and `{second}` cross near {} ({})",
                        place(point),
                        in_blender(point)
                    ));
                    faults.push(note(
                        error.remedy("put one wholly inside the other, or pull them apart"),
                        own.node,
                        Some(point),
                    ));
                } else if own_out.is_none() {
                    all[index].parent = Some(other as u32);
                }
            }
            index += 1;
        }
        faults.truncate(limits::WARNINGS);
        (Self { all, flaws, tree }, faults)
    }

    /// Those that may hold something of a box, innermost first.
    pub fn near(&self, bounds: Bounds, found: &mut Vec<usize>) {
        found.clear();
        found.extend(self.tree.touching(bounds));
        found.sort_unstable_by(|a, b| b.cmp(a));
    }

    pub fn at(&self, point: Vec3) -> Option<&Room> {
        let holding =
            self.tree.touching(Bounds::of([point])).filter(|room| self.all[*room].hull.holds(point));
        holding.max().map(|room| &self.all[room])
    }
}
