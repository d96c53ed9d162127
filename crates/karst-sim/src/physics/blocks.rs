//! Colliders for the blocks round everything that moves. As with terrain, which there are follows from the bodies alone.
//!
//! A patch is the merged surface of its solid blocks. It laps a block over its neighbours, so that its own rim is never
//! needed to hold anything up, and contacts there can be dropped.

use std::cell::RefCell;
use std::collections::BTreeMap;

use glam::{DVec3, IVec3};
use karst_mem::distinct;
use karst_world::blocks::{Area, Blocks, block_at, overlap, places};
use rapier3d_f64::prelude::{
    Collider, ColliderBuilder, ColliderHandle, ContactModificationContext, PhysicsWorld, SharedShape,
};
use rustc_hash::FxHashMap;

use super::{
    GROUND, Physics, TERRAIN_LAYER, family_of, from_rapier, groups, insert, teleport, to_rapier, user_data,
};

const SIDE: i32 = 16;
/// In place of a family, it tells a patch from other ground.
const PATCH: u64 = u64::MAX;
/// Covers pushes that no velocity foretold.
const MARGIN_M: f64 = 1.5;
/// A patch stays until every body is this much further off.
const LINGER_M: f64 = 6.0;
const MAX_REACH_M: f64 = 64.0;
const MAX_CACHED: usize = 2_048;
/// What is buried deeper than this stays there.
const DEEPEST: i32 = 256;

pub(super) type PatchKey = [i32; 3];

pub(super) fn patches([low, high]: [DVec3; 2]) -> impl Iterator<Item = PatchKey> {
    places([low, high].map(|corner| block_at(corner) >> SIDE.ilog2())).map(|own| own.to_array())
}

/// With its lap.
fn area_of(key: PatchKey) -> Area {
    [IVec3::from(key) * SIDE - 1, IVec3::from(key) * SIDE + SIDE]
}

fn surface(blocks: &Blocks, key: PatchKey) -> Option<SharedShape> {
    let [first, last] = area_of(key);
    let (read, kinds) = (blocks.read([first - 1, last + 1]), blocks.kinds());
    let solid: Vec<bool> = read.cells.iter().map(|kind| kinds[*kind].is_solid).collect();
    solid.contains(&!solid[0]).then_some(())?;
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    let is_exposed = |cell: IVec3, next: IVec3| {
        (solid[read.index(cell + 1)] && !solid[read.index(next + 1)]).then_some(())
    };
    karst_core::greedy::surface(last - first + 1, is_exposed, |(), sheet| {
        triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|own| points.len() as u32 + own)));
        points.extend(sheet.map(|own| to_rapier(own.as_dvec3())));
    });
    SharedShape::trimesh(points, triangles).ok()
}

#[derive(Default, Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct BlockColliders {
    /// `None` where there is no surface.
    pub placed: BTreeMap<PatchKey, Option<ColliderHandle>>,
    #[serde(skip)]
    cache: RefCell<FxHashMap<PatchKey, Option<SharedShape>>>,
}

impl BlockColliders {
    /// Whether or not it is in Rapier's world.
    pub fn shape(&self, blocks: &Blocks, key: PatchKey) -> Option<ColliderBuilder> {
        let mut cache = self.cache.borrow_mut();
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        let shape = cache.entry(key).or_insert_with(|| surface(blocks, key)).clone()?;
        Some(ColliderBuilder::new(shape).translation(to_rapier(area_of(key)[0].as_dvec3())))
    }

    /// `movers` each have a middle, and how far from it they may touch something in this step.
    pub fn cover(&mut self, rapier: &mut PhysicsWorld, blocks: &Blocks, movers: &[(DVec3, f64)]) {
        let [needed, lingering] = [MARGIN_M, MARGIN_M + LINGER_M].map(|margin_m| {
            let corners = |(middle, reach_m): &(DVec3, f64)| {
                [-1.0, 1.0].map(|side| {
                    block_at(middle + side * (reach_m.min(MAX_REACH_M) + margin_m)) >> SIDE.ilog2()
                })
            };
            let areas = movers
                .iter()
                .filter(|(middle, _)| middle.is_finite())
                .map(|own| corners(own).map(|own| own.to_array()));
            distinct(
                distinct(areas)
                    .into_iter()
                    .flat_map(|area| places(area.map(IVec3::from)))
                    .map(|own| own.to_array()),
            )
        });
        self.retain(rapier, |key| lingering.binary_search(&key).is_ok());
        for key in needed {
            if !self.placed.contains_key(&key) {
                let add = |shape: ColliderBuilder| {
                    insert(
                        rapier,
                        shape
                            .friction(1.0)
                            .collision_groups(groups(TERRAIN_LAYER, 0))
                            .user_data(user_data(GROUND, PATCH)),
                        None,
                    )
                };
                self.placed.insert(key, self.shape(blocks, key).map(add));
            }
        }
    }

    fn retain(&mut self, rapier: &mut PhysicsWorld, is_kept: impl Fn(PatchKey) -> bool) {
        for collider in
            self.placed.extract_if(.., |key, _| !is_kept(*key)).filter_map(|(_, collider)| collider)
        {
            rapier.remove_collider(collider);
        }
    }
}

/// How far something must rise to be clear, if its middle or its feet are in a solid block.
pub(crate) fn way_out_m(blocks: &Blocks, feet: DVec3, height_m: f64) -> Option<f64> {
    let inside = [0.5, 0.15]
        .map(|share| block_at(feet + DVec3::Y * share * height_m))
        .into_iter()
        .find(|own| blocks.is_solid(*own))?;
    let is_clear = |floor: &IVec3| {
        (0..height_m.ceil().clamp(1.0, 64.0) as i32).all(|rise| !blocks.is_solid(floor + IVec3::Y * rise))
    };
    (1..DEEPEST).map(|rise| inside + IVec3::Y * rise).find(is_clear).map(|floor| f64::from(floor.y) - feet.y)
}

impl Physics {
    /// After an edit in a box, or anywhere. Bodies there wake, and those that are buried come out on top.
    pub fn reshape_blocks(&mut self, area: Option<Area>, blocks: Option<&Blocks>) {
        let Self { rapier, blocks: colliders, .. } = self;
        let is_touched = |[first, last]: Area| area.is_none_or(|area| overlap(area, [first - 1, last + 1]));
        colliders.retain(rapier, |key| !is_touched(area_of(key)));
        match area.filter(|[first, last]| (last - first).max_element() < SIDE) {
            Some([first, last]) => patches([(first - 2).as_dvec3(), (last + 2).as_dvec3()])
                .for_each(|key| _ = colliders.cache.get_mut().remove(&key)),
            None => colliders.cache.get_mut().retain(|key, _| !is_touched(area_of(*key))),
        }
        let loose = rapier.bodies.iter().filter(|(_, body)| body.is_dynamic());
        let near = loose.filter_map(|(handle, body)| {
            let collider = &rapier.colliders[*body.colliders().first()?];
            let (bounds, meets) = (
                collider.compute_aabb(),
                !collider.is_sensor() && collider.collision_groups().filter.bits() & TERRAIN_LAYER != 0,
            );
            (meets && is_touched([bounds.mins, bounds.maxs].map(|own| block_at(from_rapier(own)))))
                .then_some((handle, bounds))
        });
        for (handle, bounds) in near.collect::<Vec<_>>() {
            let (middle, mut pose) = (from_rapier(bounds.center()), *rapier.bodies[handle].position());
            let buried_in = blocks.filter(|own| own.is_solid(block_at(middle)));
            if let Some(rise_m) =
                buried_in.and_then(|own| way_out_m(own, middle.with_y(bounds.mins.y), bounds.extents().y))
            {
                pose.translation.y += rise_m;
                teleport(rapier, handle, pose);
            }
            rapier.wake_up(handle, true);
        }
    }
}

pub(super) fn is_patch(collider: &Collider) -> bool {
    family_of(collider).0 == PATCH
}

/// Drops the contacts that push out through the side of a patch.
pub(super) fn drop_rim_contacts(context: &mut ContactModificationContext) {
    let colliders = [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
    let Some((side, manifold)) = colliders.iter().position(|own| is_patch(own)).zip(context.rigid_mut())
    else {
        return;
    };
    let (corner, outward) = (
        from_rapier(colliders[side].translation()),
        from_rapier(*manifold.normal) * if side == 0 { 1.0 } else { -1.0 },
    );
    manifold.solver_contacts.retain(|contact| {
        let point = from_rapier([contact.anchor1, contact.anchor2][side]) - corner;
        let is_out_low = point.cmplt(DVec3::splat(0.5)) & outward.cmplt(DVec3::splat(-1e-6));
        !(is_out_low | point.cmpgt(DVec3::splat(f64::from(SIDE) + 1.5)) & outward.cmpgt(DVec3::splat(1e-6)))
            .any()
    });
}
