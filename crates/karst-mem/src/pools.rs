//! The sizes of the pools, and how full each is.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};

use serde::{Deserialize, Serialize};

use crate::locked;

/// Blocks come in each power of two from the one size to the other.
pub const SMALLEST: usize = 64;
pub const LARGEST: usize = 1 << 20;
pub(crate) const CLASSES: usize = (LARGEST / SMALLEST).ilog2() as usize + 1;
/// Unless it is set, a thread keeps this much of each size free, or else this many blocks.
const USUALLY_KEPT_BYTES: usize = 2 << 20;
const USUALLY_KEPT: usize = 64;

static KEPT: [AtomicUsize; CLASSES] = [const { AtomicUsize::new(usize::MAX) }; CLASSES];
static ARENA_BYTES: AtomicUsize = AtomicUsize::new(0);
static GAUGES: Mutex<Vec<(Pool, Weak<Gauge>)>> = Mutex::new(Vec::new());

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Sizes {
    /// By their size: how many blocks are made at the start, and kept.
    pub blocks: BTreeMap<usize, usize>,
    pub arena_bytes: usize,
}

/// The blocks are made for the thread that calls it.
pub fn set_sizes(sizes: &Sizes) {
    ARENA_BYTES.store(sizes.arena_bytes, Relaxed);
    for (class, kept) in KEPT.iter().enumerate() {
        if let Some(&count) = sizes.blocks.get(&(SMALLEST << class)) {
            kept.store(count, Relaxed);
            crate::scratch::stock(class, count);
        }
    }
}

/// Gives this thread's free blocks back to the system.
pub fn empty() {
    (0..CLASSES).for_each(|class| crate::scratch::stock(class, 0));
}

pub(crate) fn arena_bytes() -> usize {
    ARENA_BYTES.load(Relaxed)
}

#[inline]
pub(crate) fn most_kept(class: usize) -> usize {
    match KEPT[class].load(Relaxed) {
        usize::MAX => (USUALLY_KEPT_BYTES >> class).div_ceil(SMALLEST).min(USUALLY_KEPT),
        count => count,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pool {
    /// Of this many bytes.
    Blocks(usize),
    Arena,
}

impl std::fmt::Display for Pool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Blocks(bytes @ ..1_024) => write!(f, "{bytes} B blocks"),
            Self::Blocks(bytes) => write!(f, "{} KiB blocks", bytes >> 10),
            Self::Arena => f.write_str("frame arenas"),
        }
    }
}

/// In bytes. Only its pool's thread writes to it.
#[derive(Debug, Default)]
pub(crate) struct Gauge {
    allocated: AtomicUsize,
    used: AtomicUsize,
    most_used: AtomicUsize,
}

impl Gauge {
    pub fn listed(pool: Pool) -> Arc<Self> {
        let (gauge, mut all) = (Arc::default(), locked(&GAUGES));
        all.retain(|(_, own)| own.strong_count() > 0);
        all.push((pool, Arc::downgrade(&gauge)));
        gauge
    }

    #[inline(always)]
    pub fn set(&self, allocated: usize, used: usize) {
        self.allocated.store(allocated, Relaxed);
        self.used.store(used, Relaxed);
        self.most_used.store(self.most_used.load(Relaxed).max(used), Relaxed);
    }

    /// For when nothing has come from the system or gone back to it.
    #[inline(always)]
    pub fn set_used(&self, used: usize) {
        self.used.store(used, Relaxed);
        if used > self.most_used.load(Relaxed) {
            self.most_used.store(used, Relaxed);
        }
    }
}

/// In bytes, over all threads.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Usage {
    pub allocated: u64,
    pub used: u64,
    /// By any one thread, or in any one arena.
    pub most_used: u64,
}

impl Usage {
    pub fn free(&self) -> u64 {
        self.allocated.saturating_sub(self.used)
    }
}

/// Of each pool that has been used.
pub fn usage() -> BTreeMap<Pool, Usage> {
    let mut all = BTreeMap::<Pool, Usage>::new();
    for (pool, gauge) in locked(&GAUGES).iter().filter_map(|(pool, own)| Some((*pool, own.upgrade()?))) {
        let (sum, read) = (all.entry(pool).or_default(), |own: &AtomicUsize| own.load(Relaxed) as u64);
        sum.allocated += read(&gauge.allocated);
        sum.used += read(&gauge.used);
        sum.most_used = sum.most_used.max(read(&gauge.most_used));
    }
    all.retain(|_, own| own.allocated + own.most_used > 0);
    all
}
