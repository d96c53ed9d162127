//! Making entities, finding them, and moving many at once.

use crate::compound::Name;
use glam::DVec3;
use karst_core::{Error, Result, WORLD_LIMIT_M};
use karst_mem::Scratch;
use karst_sim::EntityId;
use mlua::{Buffer, Table};

use super::spawn::SpawnOptions;
use crate::convert::{Distance, Position, vm_error};
use crate::declare::{Call, declare, options};
use crate::raw;
use crate::watchdog::spend_steps;

const POSITION_BYTES: usize = 24;

options! {
    struct FindOptions {
        /// Only those with this tag. This is the fast way.
        tag: Option<Name>,
        /// Only those with this name.
        name: Option<String>,
        /// Puts the nearest to this place first.
        near: Option<Position>,
        /// With `near`: only those this close.
        within_m: Option<Distance>,
/// Looks in all [spaces](spaces.md), and not only the present one.
everywhere: Option<bool>,
}
}

/// Lends `work` the entities, and room for the position of each.
fn in_bulk(
    call: &mut Call,
    entities: &Table,
    positions: &Buffer,
    work: impl FnOnce(&mut Call, &[EntityId], &mut [[u8; POSITION_BYTES]]) -> Result<()>,
) -> Result<()> {
    let ids = raw::entities(call.lua, entities)
        .map_err(|index| Error::new(format!("`entities`: item {index} is not an entity")))?;
    spend_steps(ids.len());
    if positions.len() < ids.len() * POSITION_BYTES {
        let error = Error::new(format!(
            "`positions` has {} bytes, too few for {} entities",
            positions.len(),
            ids.len()
        ));
        return Err(error.remedy(format!("make it with `buffer.create({POSITION_BYTES} * #entities)`")));
    }
    raw::with_bytes(call.lua, positions, |bytes| work(call, &ids, &mut bytes.as_chunks_mut().0[..ids.len()]))
        .map_err(vm_error)?
}

fn position_in(bytes: &[u8; POSITION_BYTES]) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|axis| f64::from_le_bytes(bytes.as_chunks().0[axis])))
}

declare! {
    /// The entities of the game.
    world = "world";

    /// Makes an entity.
    Changes spawn(call, options: SpawnOptions) -> EntityId {
        spend_steps(600);
        options.spawn(call)
    }

    /// The entities that fit, oldest first.
    Reads find(call, options: FindOptions) -> Scratch<EntityId> {
        let world = &call.host.world;
        let mut found = options.tag.map_or_else(|| Scratch::from_iter(world.ids()), |tag| world.tagged(&tag.0));
        spend_steps(4 * found.len());
        let space = (options.everywhere != Some(true) && world.spaces().nth(1).is_some()).then(|| call.space_id());
        found.retain(|id| space.is_none_or(|space| world.identity(*id).is_ok_and(|own| own.space == space)));
        found.retain(|id| options.name.is_none() || world.identity(*id).is_ok_and(|identity| identity.name == options.name));
        let Some(Position(near)) = options.near else {
            return options.within_m.map_or(Ok(found), |_| Err(Error::new("it has `within_m` but no `near`").remedy("say from where")));
        };
        let distance_m = |id: &EntityId| world.pose(*id).map_or(f64::INFINITY, |pose| world.nearest_copy(call.space_id(), pose.position, near).distance(near));
        found.retain(|id| options.within_m.as_ref().is_none_or(|most| distance_m(id) <= most.0));
        karst_mem::sort_by_key(&mut found, |id| distance_m(id).to_bits());
        Ok(found)
    }

    /// The name of the innermost [room](levels.md#rooms) there.
    Reads room_at(call, at: Position) -> Option<String> {
        spend_steps(200);
        Ok(call.host.world.room_at(call.space_id(), at.0))
    }

    /// How many entities there are.
    Get count(call) -> f64 { Ok(call.host.world.entity_count() as f64) }

    /// Copies the position of each entity into a buffer, as three `f64`s.
    Reads read_positions(call, entities: Table, positions: Buffer) -> () {
        in_bulk(call, &entities, &positions, |call, ids, places| {
            ids.iter().zip(places).try_for_each(|(id, place)| {
                place.copy_from_slice(call.host.world.pose(*id)?.position.to_array().map(f64::to_le_bytes).as_flattened());
                Ok(())
            })
        })
    }

    /// Sets their positions from such a buffer. It is the fastest way to move many, above all if they are not solid.
    Changes write_positions(call, entities: Table, positions: Buffer) -> () {
        in_bulk(call, &entities, &positions, |call, ids, places| {
            let is_outside = |place: &[u8; POSITION_BYTES]| !position_in(place).abs().cmple(DVec3::splat(WORLD_LIMIT_M)).all();
            if let Some(index) = places.iter().position(is_outside) {
                return Err(Error::new(format!("position {} is NaN or outside the world", index + 1)).remedy("look for a division by zero"));
            }
            call.host.world.set_positions(ids.iter().copied().zip(places.iter().map(|place| position_in(place) + 0.0)))
        })
    }
}
