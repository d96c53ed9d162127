//! Times the pools beside the system's allocator and mimalloc, and what counting adds. It prints nanoseconds as JSON.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::time::Instant;

use karst_mem::{Arena, Scratch};

const ROUNDS: usize = 200_000;
/// The lists of one round, which are all live at once.
const SIZES: [usize; 8] = [24, 64, 200, 512, 96, 4_000, 1_500, 20_000];

fn time(mut round: impl FnMut()) -> f64 {
    let once = |_| {
        let began = Instant::now();
        (0..ROUNDS).for_each(|_| round());
        began.elapsed().as_secs_f64() * 1e9 / (ROUNDS * SIZES.len()) as f64
    };
    (0..7).map(once).fold(f64::MAX, f64::min)
}

fn general(allocator: impl GlobalAlloc) -> f64 {
    let layouts = SIZES.map(|size| Layout::from_size_align(size, 8).expect("it is small"));
    // SAFETY: no size is 0, and each block is freed once, with its own layout.
    time(|| unsafe {
        let blocks = black_box(black_box(layouts).map(|own| allocator.alloc(own)));
        blocks.into_iter().zip(layouts).for_each(|(block, own)| allocator.dealloc(block, own));
    })
}

fn main() {
    let pooled = time(|| {
        black_box(black_box(SIZES).map(Scratch::<u8>::with_capacity));
    });
    let mut arena = Arena::default();
    let arena = time(|| {
        black_box(black_box(SIZES).map(|size| arena.put([size])));
        arena.reset();
    });
    let [system, counted, mimalloc] =
        [general(System), general(karst_mem::Allocator), general(mimalloc::MiMalloc)];
    println!(
        r#"{{"pooled": {pooled}, "arena": {arena}, "system": {system}, "counted": {counted}, "mimalloc": {mimalloc}}}"#
    );
}
