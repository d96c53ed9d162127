//! What each subsystem holds, which is counted whether or not there is a log.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// The first threads have one each, and so need no locked instruction. All later ones share the last.
const SHARDS: usize = 64;
/// A counter has live bytes in these low bits and allocations above them, so that one addition serves both.
const BYTE_BITS: u32 = 40;

/// A block belongs to the one that was at work when it was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subsystem {
    Other,
    Scripts,
    World,
    Physics,
    Scenery,
    Assets,
    Ui,
    Sound,
    History,
    Network,
    Render,
    Log,
}

/// In the order of `Subsystem`.
pub const NAMES: [&str; 12] = [
    "other",
    "scripts",
    "world",
    "physics",
    "scenery",
    "assets",
    "ui",
    "sound",
    "history",
    "network",
    "render",
    "memory log",
];

#[repr(align(128))]
struct Shard([AtomicU64; 16]);

static COUNTERS: [Shard; SHARDS] = [const { Shard([const { AtomicU64::new(0) }; 16]) }; SHARDS];
static THREADS: AtomicUsize = AtomicUsize::new(0);
pub static GPU_BYTES: AtomicU64 = AtomicU64::new(0);

thread_local! {
    pub(crate) static AT_WORK: Cell<Subsystem> = const { Cell::new(Subsystem::Other) };
    static THREAD: Cell<usize> = const { Cell::new(0) };
}

/// From 1, in the order in which threads first allocate.
#[inline(always)]
pub(crate) fn thread_number() -> usize {
    if THREAD.get() == 0 {
        THREAD.set(THREADS.fetch_add(1, Relaxed) + 1);
    }
    THREAD.get()
}

#[inline(always)]
fn count(tag: u8, change: u64) {
    let shard = thread_number().min(SHARDS) - 1;
    let counter = &COUNTERS[shard % SHARDS].0[usize::from(tag) % 16];
    if shard < SHARDS - 1 {
        counter.store(counter.load(Relaxed).wrapping_add(change), Relaxed);
    } else {
        counter.fetch_add(change, Relaxed);
    }
}

/// Returns the block's tag.
#[inline(always)]
pub(crate) fn add(bytes: usize) -> u8 {
    let tag = AT_WORK.get() as u8;
    count(tag, (1 << BYTE_BITS) + bytes as u64);
    tag
}

#[inline(always)]
pub(crate) fn remove(tag: u8, bytes: usize) {
    count(tag, (bytes as u64).wrapping_neg());
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    /// By `Subsystem`.
    pub bytes: [u64; NAMES.len()],
    allocations: u64,
}

impl Counts {
    pub fn now() -> Self {
        let mut counts = Self::default();
        for (tag, bytes) in counts.bytes.iter_mut().enumerate() {
            let sum = COUNTERS.iter().fold(0u64, |sum, shard| sum.wrapping_add(shard.0[tag].load(Relaxed)));
            // A free may be seen without its allocation, in a shard that was read sooner.
            let signed = (sum << (64 - BYTE_BITS)) as i64 >> (64 - BYTE_BITS);
            *bytes = signed.max(0) as u64;
            counts.allocations += sum.wrapping_sub(signed as u64) >> BYTE_BITS;
        }
        counts
    }

    /// What a budget is for: the heap without the log's own share, and the GPU's buffers and textures.
    pub fn budgeted(&self) -> u64 {
        self.bytes[..Subsystem::Log as usize].iter().sum::<u64>() + GPU_BYTES.load(Relaxed)
    }

    /// Up to 16 million.
    pub fn allocations_since(&self, earlier: &Self) -> u64 {
        self.allocations.wrapping_sub(earlier.allocations) & (u64::MAX >> BYTE_BITS)
    }
}

/// All that the process has in physical memory.
pub fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |own| own.physical_mem as u64)
}
