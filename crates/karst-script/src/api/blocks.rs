//! Worlds of blocks.

use glam::{DVec3, IVec3, Vec3};
use karst_core::{Error, Result};
use karst_sim::Origin;
use karst_sim::blocks::{BlockSpec, stamp_of};
use karst_world::blocks::{Area, Blocks, block_at, check_area};
use karst_world::generator::{BLOCK_PRESETS, Kind, Look};

use super::flat::{Index, Named};
use super::landscape::recipe_path;
use super::stamps::Stamp;
use crate::compound::{Name, Names};
use crate::convert::{Coordinate, Length, Position, Reach, Seed, named, within};
use crate::declare::{Call, declare, options};
use crate::watchdog::spend_steps;

/// What a chunk costs against the watchdog, whether or not it is at hand.
const CHUNK_STEPS: usize = 5_000;

#[derive(Clone, Copy, PartialEq)]
pub struct Preset(&'static str);
named!(Preset, "preset", BLOCK_PRESETS.map(|(name, _)| (name, Preset(name))));

options! {
    struct BlockOptions {
        /// `"hills"` by default.
        preset: Option<Preset>,
        /// Instead of a preset: a [recipe](blocks.md#kinds-of-block), as the path of a `.toml` file from the game's folder.
        recipe: Option<String>,
        /// Any number. 0 by default.
        seed: Option<Seed>,
        /// From 32 to 4,000. 700 by default.
        view_distance_m: Option<Length>,
    }
}

options! {
    struct BlockBox {
        /// A place in the block at one corner.
        from: Position,
        /// And in that at the opposite one.
        to: Position,
    }
}

options! {
    struct FillOptions {
        /// A place in the block at one corner.
        from: Position,
        /// And in that at the opposite one.
        to: Position,
        /// A kind, or `"air"`.
        block: Name,
        /// Sets only blocks of these kinds.
        replace: Option<Names>,
        /// Fills only the ball or egg that fits the box.
        round: Option<bool>,
    }
}

options! {
    struct PasteOptions {
        /// From `copy` or `read_vox`.
        stamp: Stamp,
        /// Where the corner with its least x, y and z goes, once it is turned.
        at: Position,
        /// Quarter turns to the left. 0 by default.
        turns: Option<Index>,
        /// Whether its air clears what is there. `false` by default.
        clears: Option<bool>,
    }
}

options! {
    struct VoxOptions {
        /// A MagicaVoxel file, as a path from the game's folder.
        file: String,
        /// By the number of a colour in its palette, as in `{ ["12"] = "brick" }`. The rest become the opaque kinds that look most like them.
        kinds: Option<Named<Name>>,
    }
}

options! {
    struct BlockRay {
        /// The block that it starts in is passed over.
        from: Position,
        /// Of any length but 0.
        direction: Vec3,
        /// 100 by default, and at most 10,000.
        max_distance_m: Option<Reach>,
        /// Whether liquids stop it. All other blocks do.
        liquids: Option<bool>,
    }
}

options! {
    record BlockHit {
        /// Its kind.
        block: String,
        /// Its middle. Add `normal` for the block before it.
        at: Position,
        /// On its surface.
        position: Position,
        /// Out of the face.
        normal: Vec3,
        /// How far the ray went.
        distance_m: f64,
    }
}

options! {
    record BlockLight {
        /// From 0, dark, to 1, under the open sky.
        sky: f64,
        /// Red, green and blue, each from 0 to 1.
        glow: Vec3,
    }
}

options! {
    record Door {
        /// The room that its corridor leads to, by its place in `rooms`.
        to: f64,
        /// On the floor, in the middle of the corridor's mouth.
        at: Position,
        /// The unit vector out of the room.
        direction: Vec3,
    }
}

options! {
    record DungeonRoom {
        /// The middle of its floor.
        at: Position,
        /// Of its air. A round room is the dome that fits this.
        size_m: Vec3,
        /// The fewest corridors from the first room.
        depth: f64,
        /// One for each corridor.
        doors: Vec<Door>,
    }
}

options! {
    record Dungeon {
        /// In rows along +X.
        rooms: Vec<DungeonRoom>,
        /// The top of its stairs, if it has any.
        entrance: Option<Position>,
    }
}

fn now(call: &Call) -> Result<Blocks> {
    let (world, space) = (&call.host.world, call.space_id());
    world.made_blocks(space).map(|_| world.blocks(space).expect("it has blocks"))
}

/// Refuses one that is too large, before any work.
fn area(from: DVec3, to: DVec3) -> Result<Area> {
    let area @ [first, last] = [block_at(from.min(to)), block_at(from.max(to))];
    spend_steps(check_area(area)? * CHUNK_STEPS / 10 + (last - first + 1).element_product() as usize / 8);
    Ok(area)
}

fn edit(call: &mut Call, area: Area, kind_at: impl Fn(IVec3) -> Option<Kind>) -> Result<()> {
    let space = call.space_id();
    call.host.world.edit_blocks(space, area, kind_at)
}

fn standing_on(block: IVec3) -> Position {
    Position(block.as_dvec3() + DVec3::new(0.5, 0.0, 0.5))
}

fn described(dungeon: &karst_world::blocks::Dungeon) -> Dungeon {
    let room = |own: &karst_world::blocks::Room| {
        let door = |(to, at): &(usize, IVec3)| Door {
            to: *to as f64 + 1.0,
            at: standing_on(*at),
            direction: (at - own.at).signum().as_vec3(),
        };
        DungeonRoom {
            at: standing_on(own.at),
            size_m: own.size.as_vec3(),
            depth: own.depth.into(),
            doors: own.doors.iter().map(door).collect(),
        }
    };
    Dungeon { rooms: dungeon.rooms.iter().map(room).collect(), entrance: dungeon.entrance.map(standing_on) }
}

declare! {
    /// [Blocks without an edge](blocks.md). A block is named by any position within it.
    blocks = "blocks";

    /// Makes the blocks, replacing any that there were. The same preset or recipe and seed come back with their edits.
    Changes generate(call, options: BlockOptions) -> () {
        spend_steps(400_000);
        let name = match (&options.recipe, options.preset) {
            (Some(_), Some(_)) => return Err(Error::new("it has both a `preset` and a `recipe`").remedy("keep one")),
            (Some(path), None) => recipe_path(call, path)?,
            (None, preset) => preset.map_or(BLOCK_PRESETS[0].0, |preset| preset.0).to_owned(),
        };
        let view_distance_m = within(options.view_distance_m.map_or(700.0, |own| own.0), 32.0, 4_000.0).map_err(|error| error.within("`view_distance_m`"))?;
        let (space, origin) = (call.space_id(), Origin::new(&name, options.seed.map_or(0, |own| own.0)));
        call.host.world.set_blocks(space, Some(BlockSpec { origin, view_distance_m }))
    }

    /// Takes the blocks away. Their edits are kept.
    Changes clear(call) -> () {
        let space = call.space_id();
        call.host.world.set_blocks(space, None)
    }

    /// The kind at a place, loaded or not. It is `"air"` where there is none, and `"?"` for a saved block whose kind has gone.
    Reads get(call, at: Position) -> String {
        spend_steps(100);
        now(call).map(|own| own.kinds()[own.get(block_at(at.0))].name.clone())
    }

    /// Whether things collide with the block at a place.
    Reads is_solid(call, at: Position) -> bool {
        spend_steps(100);
        now(call).map(|own| own.is_solid(block_at(at.0)))
    }

    /// Sets one block.
    Changes set(call, at: Position, block: Name) -> () {
        let kind = now(call)?.kinds().named(&block.0)?;
        edit(call, area(at.0, at.0)?, |_| Some(kind))
    }

    /// Sets a box of blocks.
    Changes fill(call, options: FillOptions) -> () {
        let (blocks, area @ [first, last]) = (now(call)?, area(options.from.0, options.to.0)?);
        let kind = blocks.kinds().named(&options.block.0)?;
        let replaced = options.replace.map(|all| all.0.iter().map(|name| blocks.kinds().named(name)).collect::<Result<Vec<_>>>()).transpose()?;
        let old = replaced.map(|kinds| (kinds, blocks.read(area)));
        let is_inside = |at: IVec3| ((2 * (at - first) + 1).as_dvec3() / (last - first + 1).as_dvec3() - 1.0).length_squared() <= 1.0;
        let is_wanted = |at: IVec3| (options.round != Some(true) || is_inside(at)) && old.as_ref().is_none_or(|(kinds, old)| kinds.contains(&old.get(at - first)));
        edit(call, area, |at| is_wanted(at).then_some(kind))
    }

    /// A box of blocks, as plain data.
    Reads copy(call, area: BlockBox) -> Stamp {
        let blocks = now(call)?;
        Stamp::of(call.lua, &blocks.read(self::area(area.from.0, area.to.0)?), blocks.kinds())
    }

    /// The same, from a MagicaVoxel file, with a block for each voxel.
    Reads read_vox(call, options: VoxOptions) -> Stamp {
        let made = call.host.world.made_blocks(call.space_id())?;
        let kinds = made.source.kinds();
        let chosen = options.kinds.into_iter().flat_map(|all| all.0).map(|(color, name)| {
            let color = color.parse().map_err(|_| Error::new(format!("`kinds`: `{color}` is not the number of a colour, from 1 to 255")))?;
            Ok((color, kinds.named(&name.0)?))
        });
        let stamp = stamp_of(&call.host.files, &options.file, kinds, &made.palette, &chosen.collect::<Result<Vec<_>>>()?)?;
        spend_steps(20_000 + stamp.cells.len());
        Stamp::of(call.lua, &stamp, kinds)
    }

    /// Sets the blocks of a stamp, but for any that are `"?"`.
    Changes paste(call, options: PasteOptions) -> () {
        let stamp = options.stamp.read(now(call)?.kinds()).map_err(|error| error.within("`stamp`"))?.turned(options.turns.map_or(0, |own| own.0));
        let unknown = now(call)?.kinds().with_id(u32::MAX);
        let area @ [first, _] = area(options.at.0, options.at.0.floor() + (stamp.size - 1).as_dvec3())?;
        edit(call, area, |at| Some(stamp.get(at - first)).filter(|kind| *kind != unknown && (*kind != 0 || options.clears == Some(true))))
    }

    /// The first block along a ray, solid or not.
    Reads raycast(call, options: BlockRay) -> Option<BlockHit> {
        let (blocks, most_m) = (now(call)?, options.max_distance_m.map_or(100.0, |own| own.0));
        let direction = super::physics::unit(options.direction, "direction")?;
        let hit = blocks.cast(options.from.0, direction, most_m, |kind| kind.look != Look::Liquid || options.liquids == Some(true));
        spend_steps(200 + 50 * hit.map_or(most_m, |own| own.distance_m) as usize);
        Ok(hit.map(|own| BlockHit {
            block: blocks.kinds()[own.kind].name.clone(),
            at: Position(own.place.as_dvec3() + 0.5),
            position: Position(options.from.0 + direction * own.distance_m),
            normal: own.normal.as_vec3(),
            distance_m: own.distance_m,
        }))
    }

    /// The recipe's `height` at a place. Overhangs, caves, structures and edits do not count; a ray from above meets those.
    Reads recipe_height(call, x: Coordinate, z: Coordinate) -> f64 {
        spend_steps(300);
        now(call).map(|own| own.source.generator.heights_m(&[x.0], &[z.0])[0].into())
    }

    /// The light at a place. It is worked out afresh, in about a millisecond.
    Reads light(call, at: Position) -> BlockLight {
        spend_steps(10 * CHUNK_STEPS);
        let [red, green, blue, sky] = now(call)?.light_at(block_at(at.0)).map(|own| f64::from(own) / 15.0);
        Ok(BlockLight { sky, glow: DVec3::new(red, green, blue).as_vec3() })
    }

    /// The recipe's kinds, in order of name.
    Reads kinds(call) -> Vec<String> {
        let mut names: Vec<String> = now(call)?.kinds().declared().map(|(_, own)| own.name.clone()).collect();
        names.sort();
        Ok(names)
    }

    /// The plan of one of the recipe's dungeons: the nearest to a place, or to the origin.
    Reads dungeon(call, name: Name, near: Option<Position>) -> Dungeon {
        let dungeon = now(call)?.source.dungeon(&name.0, near.map_or(IVec3::ZERO, |own| block_at(own.0)))?;
        spend_steps(2_000 * dungeon.rooms.len());
        Ok(described(&dungeon))
    }

    /// Undoes all that the game has set, as when a level starts again.
    Changes revert(call) -> () {
        let space = call.space_id();
        call.host.world.revert_blocks(space).map(|chunks| spend_steps(200 * chunks))
    }
}
