//! Times the streaming of a whole view from nothing, on one thread and on more. Prints JSON.

use std::sync::Arc;
use std::time::Instant;

use glam::DVec3;
use karst_world::{Eye, Pace, Terrain, TerrainStream, Workers};

const ROUNDS: usize = 9;

fn chunks_a_second(threads: usize) -> f64 {
    let terrain = Arc::new(Terrain::preset("valley", 7).expect("it is built in"));
    let mut stream = TerrainStream::new(Arc::clone(&terrain), 8_000.0, Arc::new(Workers::new(threads)));
    let started = Instant::now();
    stream.update(&[Eye::new(DVec3::ZERO, &terrain)], Pace::Complete, &mut Vec::new());
    stream.loaded() as f64 / started.elapsed().as_secs_f64()
}

fn main() {
    // Turn about, so that a busy moment does not fall on one of them alone.
    let rounds = [(); ROUNDS].map(|()| [1, 2].map(chunks_a_second));
    let [one, two] = [0, 1].map(|column| {
        let mut rates = rounds.map(|round| round[column]);
        rates.sort_by(f64::total_cmp);
        rates[ROUNDS / 2]
    });
    println!("{{\"chunks_a_second_on_one\": {one:.0}, \"chunks_a_second_on_two\": {two:.0}}}");
}
