//! Blocks: their meshes, their light, and what is generated among them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec3, IVec3};
use karst_core::blocks::{BlockChange, CubeKey, CubeMesh, NORMALS};
use karst_world::blocks::{Area, BlockStream, Blocks, Source, Stamp, block_at, places};
use karst_world::generator::{Generator, Kind, Look, Recipe};
use karst_world::store::{Layer, WorldFile, Writer};
use karst_world::{Pace, Workers};

const KINDS: &str = "[blocks]\nstone = {}\nsoil = {}\nglass = { look = 'transparent' }\nwater = { look = 'liquid' }
    leaves = { look = 'cutout' }\nfern = { look = 'plant' }\nlamp = { glow = '#ffc040' }\nember = { look = 'plant', glow = '#2060ff' }\n";
const GROUND: &str = "[steps]\nheight = { noise = 'perlin', wavelength_m = 40, amplitude = 6 }
    [layers]\nblocks = [{ below = { depth = 0 } }, { block = 'stone', cover = ['soil'] }]\n";
const CHUNK: Area = [IVec3::ZERO, IVec3::splat(31)];

fn world(more: &str, seed: u64, stamps: Vec<Option<Stamp>>) -> Blocks {
    let recipe = Arc::new(Recipe::parse(&format!("{KINDS}{more}")).unwrap());
    Blocks {
        source: Arc::new(Source::new("trial", Generator { recipe, seed }, stamps)),
        layers: Default::default(),
    }
}

fn place(random: &mut Rng, from: i32, to: i32) -> IVec3 {
    [(); 3].map(|()| random.i32(from..to)).into()
}

/// A box of one kind, or a scatter of it, in either layer.
fn scribble(blocks: &mut Blocks, random: &mut Rng) {
    let (first, largest) = (place(random, -14, 40), [2, 6, 30][random.usize(..3)]);
    let area = [first, first + place(random, 0, largest)];
    let kind = random.u16(..blocks.kinds().all.len() as Kind) * Kind::from(random.u8(..4) > 0);
    let (share, seed) = ([1.0, 0.4][random.usize(..2)], random.u64(..));
    let is_set = |at: IVec3| Rng::with_seed(seed ^ at.dot(IVec3::new(1, 128, 16_384)) as u64).f64() < share;
    blocks.source.edit(&mut blocks.layers[random.usize(..2)], area, |at| is_set(at).then_some(kind));
}

#[test]
fn the_merged_mesh_covers_exactly_the_exposed_faces() {
    for seed in 0..crate::cases(12) {
        let (mut blocks, mut random) =
            (world(["", GROUND][seed as usize % 2], seed, Vec::new()), Rng::with_seed(seed));
        (0..40).for_each(|_| scribble(&mut blocks, &mut random));
        let (mut wanted, mut reader) = (HashMap::new(), blocks.reader());
        for at in places(CHUNK) {
            let own = reader.get(at);
            let look = blocks.kinds()[own].look;
            for (face, other) in NORMALS.map(|normal| reader.get(at + normal)).into_iter().enumerate() {
                if look > Look::Plant && other != own && blocks.kinds()[other].look != Look::Opaque {
                    wanted.insert((at, face), own);
                }
            }
            wanted.extend([6, 7].map(|sheet| ((at, sheet), own)).into_iter().filter(|_| look == Look::Plant));
        }
        let CubeMesh { quads, ends } = blocks.build(CubeKey::holding(IVec3::ZERO, 0)).mesh;
        let shown =
            [&quads[..ends[CubeMesh::CAPS - 1] as usize], &quads[ends[CubeMesh::CUTOUT - 1] as usize..]]
                .concat();
        let faces =
            shown.iter().flat_map(|quad| places(quad.cells()).map(|at| ((at, quad.face()), quad.kind)));
        let faces: Vec<_> = faces.collect();
        assert_eq!(faces.len(), wanted.len(), "seed {seed}");
        assert!(HashMap::from_iter(faces) == wanted, "seed {seed}");
        // Plants' sheets never merge, and a few faces may not.
        let sides = wanted.keys().filter(|(_, face)| *face < 6).count();
        assert!(shown.len() < wanted.len() || sides < 200, "seed {seed}: {sides} faces");
    }
}

#[test]
fn a_plain_slab_is_six_quads_and_a_block_on_it_shades_the_corners_that_it_touches() {
    let mut blocks = world("", 0, Vec::new());
    let stone = blocks.kinds().named("stone").ok();
    blocks.source.edit(&mut blocks.layers[1], [IVec3::splat(4), IVec3::new(20, 4, 20)], |_| stone);
    let tops = |blocks: &Blocks| {
        let quads = blocks.build(CubeKey::holding(IVec3::ZERO, 0)).mesh.quads.into_iter();
        quads.filter(|quad| quad.face() == 2 && quad.cells()[0].y == 4).collect::<Vec<_>>()
    };
    assert_eq!(tops(&blocks).len(), 1);
    let block = IVec3::new(10, 5, 10);
    blocks.source.edit(&mut blocks.layers[1], [block; 2], |_| stone);
    for (quad, at) in tops(&blocks).iter().flat_map(|quad| places(quad.cells()).map(move |at| (quad, at))) {
        assert_eq!(quad.openness != 0xff, (at - block).abs().max_element() == 1, "{at}");
    }
}

/// Block by block, with a queue.
fn light_afresh(blocks: &Blocks, channel: usize) -> HashMap<IVec3, u8> {
    let area @ [first, last] = [IVec3::splat(-16), IVec3::new(47, 72, 47)];
    let (read, kinds) = (blocks.read(area), blocks.kinds());
    let kind = |at: IVec3| &kinds[read.get(at - first)];
    let is_open = |at: &IVec3| at.clamp(first, last) == *at && kind(*at).look != Look::Opaque;
    let column = |top: IVec3| (0..).map(move |depth| top - IVec3::Y * depth).take_while(is_open);
    let mut open: VecDeque<(IVec3, u8)> = match channel {
        3 => places([first.with_y(last.y), last]).flat_map(column).map(|at| (at, 15)).collect(),
        _ => places(area).map(|at| (at, kind(at).glow[channel])).collect(),
    };
    let mut levels = HashMap::new();
    while let Some((at, level)) = open.pop_front() {
        if level > 0 && levels.get(&at).is_none_or(|known| level > *known) {
            levels.insert(at, level);
            open.extend(NORMALS.iter().map(|side| at + side).filter(is_open).map(|next| (next, level - 1)));
        }
    }
    levels.retain(|at, _| is_open(at));
    levels
}

#[test]
fn light_after_any_edits_is_light_computed_afresh() {
    for seed in 0..crate::cases(3) {
        let (mut blocks, mut random) = (world(GROUND, seed, Vec::new()), Rng::with_seed(seed));
        for _ in 0..30 {
            blocks.light(IVec3::ZERO);
            scribble(&mut blocks, &mut random);
        }
        let light = blocks.light(IVec3::ZERO);
        for channel in 0..4 {
            let wanted = light_afresh(&blocks, channel);
            for (at, own) in places([CHUNK[0] - 1, CHUNK[1] + 1]).zip(&light) {
                let wanted = wanted.get(&at).copied().unwrap_or(0);
                assert_eq!(
                    own >> (6 * channel) & 15,
                    wanted.into(),
                    "seed {seed}, channel {channel}, at {at}"
                );
            }
        }
    }
}

/// What a renderer would hold.
#[derive(Default)]
struct Held {
    meshes: HashMap<CubeKey, CubeMesh>,
    light: HashMap<IVec3, Vec<u16>>,
}

impl Held {
    fn take(&mut self, changes: Vec<BlockChange>) {
        for change in changes {
            match change {
                BlockChange::SetCube(key, mesh) => _ = self.meshes.insert(key, mesh),
                BlockChange::SetLight(chunk, cells) => _ = self.light.insert(chunk, cells),
                _ => {}
            }
        }
    }
}

#[test]
fn a_stream_that_has_followed_edits_shows_what_a_new_one_does_and_one_block_shows_at_once() {
    let (workers, eye) = (Arc::new(Workers::new(2)), DVec3::new(9.0, 75.0, 9.0) / 3.0);
    for seed in 0..crate::cases(1) {
        let (mut blocks, mut random) = (world(GROUND, seed, Vec::new()), Rng::with_seed(seed));
        let (mut stream, mut held) = (BlockStream::new(blocks.clone(), 120.0, &workers), Held::default());
        let mut changes = Vec::new();
        for _ in 0..12 {
            stream.update(&[eye], Pace::Complete, &mut changes);
            scribble(&mut blocks, &mut random);
            stream.change(blocks.clone(), eye, &mut changes);
        }
        let view = Arc::clone(&stream.update(&[eye], Pace::Complete, &mut changes)[0]);
        held.take(std::mem::take(&mut changes));
        let mut fresh = Held::default();
        BlockStream::new(blocks.clone(), 120.0, &workers).update(&[eye], Pace::Complete, &mut changes);
        fresh.take(std::mem::take(&mut changes));
        assert!(view.cubes.len() > 20 && held.light == fresh.light, "seed {seed}");
        for cube in &view.cubes {
            assert!(held.meshes[&cube.key] == blocks.build(cube.key).mesh, "seed {seed}: {:?}", cube.key);
        }

        let (at, other) = (IVec3::splat(31), Kind::from(blocks.get(IVec3::splat(31)) == 0));
        blocks.source.edit(&mut blocks.layers[1], [at; 2], |_| Some(other));
        stream.change(blocks.clone(), eye, &mut changes);
        held.take(changes);
        let key = CubeKey::holding(at, 0);
        assert!(held.meshes[&key] == blocks.build(key).mesh, "seed {seed}");
    }
}

#[test]
fn every_room_of_a_dungeon_can_be_walked_to_from_its_entrance_and_back() {
    for seed in 0..crate::cases(10) {
        let mut random = Rng::with_seed(seed);
        let (least, corridor) = (random.i32(5..12), random.i32(1..5));
        let rule = format!(
            "[dungeons.d]\nspacing_m = 900\nrooms = [{}, {}]\nroom_m = [{least}, {}]\ncorridor_m = {corridor}\nrise_m = {}
            round = {}\nentrance = true\nwall = 'stone'\nlamp = 'lamp'",
            random.i32(1..5),
            random.i32(1..5),
            least + random.i32(0..9),
            random.i32(0..7),
            random.bool(),
        );
        let blocks = world(&format!("{GROUND}{rule}"), seed, Vec::new());
        let dungeon = blocks.source.dungeon("d", place(&mut random, -1_000_000, 1_000_000)).unwrap();
        let (start, mut reader) = (dungeon.entrance.unwrap(), blocks.reader());
        let (mut reached, mut open) = (HashSet::from([start]), vec![start]);
        // Each step is of one block up or down at most, with headroom, so it can be taken back.
        while let Some(at) = open.pop() {
            for (side, rise) in
                [0, 1, 4, 5].into_iter().flat_map(|side| [-1, 0, 1].map(|rise| (NORMALS[side], rise)))
            {
                let next = at + side + IVec3::Y * rise;
                let room =
                    [next, next + IVec3::Y, (if rise > 0 { at } else { next }).with_y(at.y.max(next.y) + 1)];
                let is_indoors = next.y < start.y - 12 || (next - start).abs().max_element() < 30;
                if is_indoors
                    && reader.is_solid(next - IVec3::Y)
                    && !room.iter().any(|own| reader.is_solid(*own))
                    && reached.insert(next)
                {
                    open.push(next);
                }
            }
        }
        assert!(dungeon.rooms.iter().all(|room| reached.contains(&room.at)), "seed {seed}: {rule}");
    }
}

#[test]
fn structures_cross_chunks_whole_in_whatever_order_those_are_made() {
    let rule = "[structures]\nhut = { spacing_m = 40, vox = 'hut.vox', sunk_m = 0 }
        oak = { spacing_m = 11, chance = 0.3, on = ['soil'], trunk = 'ember', leaves = 'leaves', radius_m = 4 }";
    let area = [IVec3::new(-128, -32, -128), IVec3::new(127, 31, 127)];
    let [glass, lamp] = ["glass", "lamp"].map(|name| world("", 0, Vec::new()).kinds().named(name).unwrap());
    let mut hut = Stamp { size: IVec3::splat(9), cells: vec![glass; 729] };
    hut.cells[364] = lamp;
    let [first, second] =
        [(); 2].map(|()| world(&format!("{GROUND}{rule}"), 5, vec![Some(hut.clone()), None]));
    let mut chunks: Vec<IVec3> = places(area.map(|own| own >> 5i32)).collect();
    Rng::with_seed(1).shuffle(&mut chunks);
    chunks.into_iter().for_each(|chunk| _ = second.chunk(chunk));
    let read = first.read(area);
    assert!(read == second.read(area));
    let middles: Vec<IVec3> = places(area).filter(|at| read.get(at - area[0]) == lamp).collect();
    assert!(middles.iter().filter(|at| (*at - 4) >> 5i32 != (*at + 4) >> 5i32).count() > 10);
    // Trees come later, and their trunks grow through anything.
    let trunk = first.kinds().named("ember").unwrap();
    for at in middles {
        assert!(
            first
                .read([at - 4, at + 4])
                .cells
                .iter()
                .zip(&hut.cells)
                .all(|(own, wanted)| [*wanted, trunk].contains(own)),
            "{at}"
        );
    }
}

#[test]
fn edits_come_back_from_a_file_as_they_were_set_however_far_up_or_down() {
    for seed in 0..crate::cases(4) {
        let (mut blocks, mut random, mut plain) =
            (world(GROUND, seed, Vec::new()), Rng::with_seed(seed), HashMap::new());
        for _ in 0..60 {
            let first = place(&mut random, -1, 2) * 900_000_000 + place(&mut random, -20, 20);
            let (area, kind) = ([first, first + place(&mut random, 0, 12)], random.u16(..8));
            blocks.source.edit(&mut blocks.layers[1], area, |_| Some(kind));
            plain.extend(places(area).map(|at| (at, kind)));
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.karst");
        Writer::new(&path, false).write(&Vec::new(), &blocks.layers[1]).unwrap();
        assert!(karst_world::store::check(&path).unwrap().faults.is_empty());
        let mut opened = world(GROUND, seed, Vec::new());
        opened.layers[0] = Layer::open(WorldFile::open(&path).unwrap()).unwrap();
        assert!(
            plain.iter().all(|(at, kind)| [blocks.get(*at), opened.get(*at)] == [*kind; 2]),
            "seed {seed}"
        );
    }
}

#[test]
fn a_ray_stops_at_the_first_block_that_small_steps_would() {
    let (mut blocks, mut random) = (world(GROUND, 3, Vec::new()), Rng::with_seed(3));
    (0..20).for_each(|_| scribble(&mut blocks, &mut random));
    let mut reader = blocks.reader();
    for _ in 0..crate::cases(200) {
        let [from, way] = [60.0, 2.0].map(|span| DVec3::from([(); 3].map(|()| span * (random.f64() - 0.5))));
        let way = way.normalize();
        let hit = blocks.cast(from, way, 50.0, |_| true);
        let reach_m = hit.map_or(50.0, |own| own.distance_m);
        let mut passed = (0..500).map(|step| block_at(from + way * reach_m * f64::from(step) / 500.0));
        assert!(passed.all(|at| at == block_at(from) || reader.get(at) == 0));
        if let Some(hit) = hit {
            let [before, after] = [-1e-9, 1e-9].map(|more_m| block_at(from + way * (reach_m + more_m)));
            assert_eq!((before, after, reader.get(after)), (hit.place + hit.normal, hit.place, hit.kind));
        }
    }
}
