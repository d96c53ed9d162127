//! Where memory and time go: the allocator and its counts, the memory log, pools, and spans.

mod allocator;
mod arena;
pub mod counts;
pub mod log;
pub mod pools;
mod scratch;
pub mod stages;
mod tickets;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use allocator::Allocator;
pub use arena::{Arena, Slice};
pub use counts::Subsystem;
pub use scratch::{Gather, Scratch, distinct, sort_by_key};
pub use stages::stage;
pub use tickets::{Misuse, Ticket, Tickets, take_leaks};

/// All that is kept under these locks is sound after any statement, so a panic elsewhere spoils nothing.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// To three figures, in units of 1,024.
pub fn amount(bytes: i64) -> String {
    let power = (1..4).take_while(|power| bytes.unsigned_abs() >= 1_000 << (10 * (power - 1))).count();
    let size = bytes as f64 / (1u64 << (10 * power)) as f64;
    let decimals =
        if power == 0 { 0 } else { usize::from(size.abs() < 100.0) + usize::from(size.abs() < 10.0) };
    format!("{size:.decimals$} {}", ["B", "KiB", "MiB", "GiB"][power])
}
