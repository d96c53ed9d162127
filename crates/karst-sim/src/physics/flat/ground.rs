//! Gives Rapier the edges of the tiles that are near dynamic bodies, and no others.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};
use karst_mem::Scratch;
use karst_world::tiles::{Edge, PATCH_TILES, places};
use rapier2d_f64::prelude::{
    ActiveHooks, CoefficientCombineRule, Collider, ColliderBuilder, ColliderHandle, Vector,
};
use serde::{Deserialize, Serialize};

use super::{from_rapier, groups, to_rapier};
use crate::flat::TileLayer;
use crate::physics::TERRAIN_LAYER;
use crate::{SpaceId, World};

/// Along a side of what one body or query looks at.
const MOST_PATCHES: i32 = 16;
const ONE_WAY: u128 = 1 << 127;
/// Of an angle in a collider's user data, which has 31 bits.
const STEPS_PER_RAD: f64 = (1 << 29) as f64;

/// By a layer's map and a patch's place: a digest of its edges and where they are, and their colliders.
#[derive(Default, Clone, Serialize, Deserialize)]
pub(super) struct Ground(BTreeMap<(u32, [i32; 2]), (u64, Vec<ColliderHandle>)>);

impl TileLayer {
    /// Those that touch a box. A tile's outline may reach a little out of its cell.
    pub(super) fn patches(&self, [low, high]: [DVec2; 2]) -> impl Iterator<Item = IVec2> + use<> {
        let [first, last] = [self.cell_at(low) - 2, self.cell_at(high) + 2]
            .map(|own| own.div_euclid(IVec2::splat(PATCH_TILES)));
        let middle = first + (last - first) / 2;
        places([first.max(middle - MOST_PATCHES), last.min(middle + MOST_PATCHES)])
    }

    /// From the patch's own terms to metres from `origin`.
    pub(super) fn placed(&self, patch: IVec2, edge: &Edge, origin: DVec2) -> Edge {
        let corner = self.corner_of(patch * PATCH_TILES) - origin;
        Edge {
            ends: edge.ends.map(|end| corner + end * self.tile_m),
            rims: edge.rims.map(|rim| (rim / self.tile_m).normalize()),
            ..*edge
        }
    }
}

/// Of an edge's collider: its normal, how far a true contact's may turn from that each way, and whether it is one-way.
pub(super) fn facing(collider: &Collider) -> Option<(Vector, [f64; 2], bool)> {
    let segment = collider.shape().as_segment()?;
    let turn = |shift: u32| ((collider.user_data >> shift) as u32 & i32::MAX as u32) as f64 / STEPS_PER_RAD;
    Some((
        -(segment.b - segment.a).normalize().perp(),
        [-turn(64), turn(96)],
        collider.user_data & ONE_WAY != 0,
    ))
}

fn collider(edge: Edge, origin: DVec2) -> ColliderBuilder {
    let turn = |rim: DVec2| u128::from((edge.normal().angle_to(rim).abs() * STEPS_PER_RAD) as u32);
    ColliderBuilder::segment(to_rapier(edge.ends[0]), to_rapier(edge.ends[1]))
        .translation(to_rapier(origin))
        .friction(1.0)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .collision_groups(groups(TERRAIN_LAYER, 0))
        .active_hooks(
            ActiveHooks::MODIFY_SOLVER_CONTACTS
                | if edge.is_one_way { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() },
        )
        .user_data(
            turn(edge.rims[0]) << 64 | turn(edge.rims[1]) << 96 | if edge.is_one_way { ONE_WAY } else { 0 },
        )
}

impl World {
    pub(super) fn cover_tiles(&mut self, space: SpaceId, step_s: f64) {
        let (Ok(flat), Some(physics)) = (self.flat(space), &self.space(space).physics.flat) else { return };
        let (mut wanted, mut made) = (Scratch::<((u32, [i32; 2]), u64)>::new(), Vec::new());
        let loose = physics.rapier.bodies.iter().filter(|(_, body)| body.is_dynamic());
        let boxes = loose.filter_map(|(handle, body)| {
            let (bounds, reach_m) = (
                physics.rapier.colliders[*body.colliders().first()?].compute_aabb(),
                from_rapier(body.linvel()).abs() * step_s,
            );
            Some((handle, [from_rapier(bounds.mins) - reach_m, from_rapier(bounds.maxs) + reach_m]))
        });
        let mut disturbed = Vec::new();
        for (handle, area) in boxes {
            for (layer, key) in flat
                .layers
                .iter()
                .filter(|own| own.can_collide)
                .flat_map(|layer| layer.patches(area).map(move |key| (layer, key)))
            {
                let (place, known) =
                    ((layer.grid.map, key.to_array()), |place| physics.ground.0.get(&place).map(|own| own.0));
                let index = wanted.binary_search_by_key(&place, |own| own.0).unwrap_or_else(|index| {
                    let (patch, origin) =
                        (layer.edges.patch(self.tiles(layer), key), layer.corner_of(key * PATCH_TILES));
                    let digest = patch.digest ^ origin.x.to_bits() ^ origin.y.to_bits().rotate_left(32);
                    let colliders =
                        patch.edges.iter().map(|edge| collider(layer.placed(key, edge, origin), origin));
                    made.extend(
                        (known(place) != Some(digest))
                            .then(|| (place, digest, colliders.collect::<Vec<_>>())),
                    );
                    wanted.insert(index, (place, digest));
                    index
                });
                disturbed.extend((known(place) != Some(wanted[index].1)).then_some(handle));
            }
        }
        let physics = self.physics_in(space);
        for (_, (_, old)) in physics
            .ground
            .0
            .extract_if(.., |place, (digest, _)| wanted.binary_search(&(*place, *digest)).is_err())
        {
            old.into_iter().for_each(|handle| _ = physics.rapier.remove_collider(handle));
        }
        for (place, digest, colliders) in made {
            let handles = colliders.into_iter().map(|own| physics.insert(own, None)).collect();
            physics.ground.0.insert(place, (digest, handles));
        }
        disturbed.into_iter().for_each(|handle| physics.rapier.wake_up(handle, true));
    }
}
