//! Spreads a list of jobs over threads.

use std::sync::atomic::{AtomicUsize, Ordering};

/// The results are in order. Each thread has a tool of its own.
pub fn in_parallel<Tool, T: Send>(
    threads: usize,
    count: usize,
    tool: impl Fn() -> Tool + Sync,
    job: impl Fn(&mut Tool, usize) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut tool = tool();
        let numbers =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|own| *own < count);
        numbers.map(|number| (number, job(&mut tool, number))).collect::<Vec<_>>()
    };
    let mut all = std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads.min(count)).map(|_| scope.spawn(work)).collect();
        let mut all = work();
        for other in others {
            all.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        all
    });
    all.sort_by_key(|(number, _)| *number);
    all.into_iter().map(|(_, result)| result).collect()
}
