//! Meshes the same chunks as the `block-mesh` crate, and weighs what a view of them keeps in memory.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use block_mesh::ndshape::ConstShape3u32;
use block_mesh::{
    GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility, greedy_quads,
};
use glam::{DVec3, IVec3};
use karst_core::blocks::{BlockChange, CubeKey, Quad};
use karst_world::blocks::{BlockStream, Blocks, Mesher, Padded, Source, places};
use karst_world::generator::{Generator, Look, Recipe};
use karst_world::{Pace, Workers};
use rustc_hash::FxHashMap;

const ROUNDS: usize = 9;

/// Its top bit says that it is opaque.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Peer(u16);

impl Voxel for Peer {
    fn get_visibility(&self) -> VoxelVisibility {
        match self.0 {
            0 => VoxelVisibility::Empty,
            1..0x8000 => VoxelVisibility::Translucent,
            _ => VoxelVisibility::Opaque,
        }
    }
}

impl MergeVoxel for Peer {
    type MergeValue = u16;

    fn merge_value(&self) -> u16 {
        self.0
    }
}

fn hills() -> Blocks {
    let recipe = Arc::new(Recipe::preset("hills").expect("it is built in"));
    let stamps = recipe.blocks.iter().flat_map(|own| &own.structures).map(|_| None).collect();
    Blocks {
        source: Arc::new(Source::new("hills", Generator { recipe, seed: 7 }, stamps)),
        layers: Default::default(),
    }
}

/// Microseconds for each item.
fn timed<T>(items: &[T], work: impl FnMut(&T)) -> f64 {
    let started = Instant::now();
    items.iter().for_each(work);
    started.elapsed().as_secs_f64() * 1e6 / items.len() as f64
}

fn main() {
    let (blocks, mut mesher) = (hills(), Mesher::default());
    let keys: Vec<CubeKey> = places([IVec3::new(-3, -2, -3), IVec3::new(3, 2, 3)])
        .map(|place| CubeKey { lod: 0, place })
        .collect();
    let generate_us = timed(&keys, |key| _ = black_box(blocks.chunk(key.place)));
    // Chunks with nothing to show would flatter it.
    let keys: Vec<CubeKey> = keys.into_iter().filter(|key| blocks.build(*key).mesh.ends[5] > 0).collect();
    let (chunks, opaque): (Vec<Padded>, _) =
        (keys.iter().map(|key| blocks.padded(*key)).collect(), blocks.kinds().first(Look::Opaque));
    let peers: Vec<Vec<Peer>> = chunks
        .iter()
        .map(|own| own.kinds.iter().map(|kind| Peer(kind | u16::from(*kind >= opaque) << 15)).collect())
        .collect();
    let (mut buffer, mut quads, mut rounds) =
        (GreedyQuadsBuffer::new(34 * 34 * 34), [0; 2], [const { Vec::new() }; 3]);
    for _ in 0..ROUNDS {
        quads = [0; 2];
        rounds[0].push(timed(&chunks, |own| {
            mesher.find_faces(own, blocks.kinds());
            quads[0] += black_box(mesher.finish()).quads.len();
        }));
        rounds[1].push(timed(&peers, |own| {
            greedy_quads(
                own,
                &ConstShape3u32::<34, 34, 34> {},
                [0; 3],
                [33; 3],
                &RIGHT_HANDED_Y_UP_CONFIG.faces,
                &mut buffer,
            );
            quads[1] += black_box(&buffer).quads.num_quads();
        }));
        rounds[2].push(timed(&keys, |key| _ = black_box(blocks.build(*key))));
    }
    let [karst_us, block_mesh_us, whole_build_us] =
        rounds.map(|mut all| *all.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);

    let (blocks, mut changes) = (hills(), Vec::new());
    let eye = DVec3::new(0.0, f64::from(blocks.source.generator.heights_m(&[0.0], &[0.0])[0]) + 12.0, 0.0);
    BlockStream::new(blocks.clone(), 700.0, &Arc::new(Workers::new(2))).update(
        &[eye],
        Pace::Complete,
        &mut changes,
    );
    let (mut meshes, mut light_bytes) = (FxHashMap::default(), 0);
    for change in changes {
        match change {
            BlockChange::SetCube(key, mesh) => _ = meshes.insert(key, mesh.quads.len() * size_of::<Quad>()),
            BlockChange::SetLight(_, cells) => light_bytes += size_of_val(&*cells),
            _ => {}
        }
    }
    let (kept, kept_bytes) = blocks.source.kept();
    let fine: Vec<usize> = meshes.iter().filter(|(key, _)| key.lod == 0).map(|(_, bytes)| *bytes).collect();
    let [fine_bytes, all_bytes] = [fine.iter().sum::<usize>(), meshes.values().sum()]
        .map(|own| (own + kept_bytes + light_bytes) as f64);
    println!(
        "{{\"chunks\": {}, \"karst_us\": {karst_us:.1}, \"block_mesh_us\": {block_mesh_us:.1}, \"karst_quads\": {}, \"block_mesh_quads\": {}, \
         \"whole_build_us\": {whole_build_us:.0}, \"generate_us\": {generate_us:.0}, \"chunks_kept\": {kept}, \"chunks_meshed\": {}, \
         \"bytes_a_block\": {:.3}, \"bytes_a_block_with_far_meshes\": {:.3}, \"bytes_a_meshed_block\": {:.3}}}",
        keys.len(),
        quads[0] / keys.len(),
        quads[1] / keys.len(),
        fine.len(),
        fine_bytes / (kept << 15) as f64,
        all_bytes / (kept << 15) as f64,
        fine_bytes / (fine.len() << 15) as f64,
    );
}
