//! Worker threads that run the nearest job first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use karst_mem::{Subsystem, stage};

pub struct Workers {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    work_arrived: Condvar,
}

#[derive(Default)]
struct Queue {
    jobs: Vec<(Arc<Status>, Job)>,
    closed: bool,
    cpu_time: Duration,
}

type Job = Box<dyn FnOnce() + Send>;

struct Status {
    /// The bits of a distance that is not negative, which sort as the distance does.
    distance: AtomicU32,
    cancelled: AtomicBool,
    started: AtomicBool,
}

/// A job's handle. Dropping it cancels the job, unless that has started.
pub(crate) struct Ticket(Arc<Status>);

impl Ticket {
    pub fn has_started(&self) -> bool {
        self.0.started.load(Relaxed)
    }

    pub fn set_distance(&self, distance_m: f64) {
        self.0.distance.store((distance_m.max(0.0) as f32).to_bits(), Relaxed);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Relaxed);
    }
}

impl Workers {
    pub fn new(count: usize) -> Self {
        let shared = Arc::new(Shared::default());
        let spawn = |index| {
            let shared = Arc::clone(&shared);
            let builder = std::thread::Builder::new().name(format!("karst-work-{index}"));
            builder.spawn(move || shared.work()).expect("the system should allow a few threads")
        };
        Self { threads: (0..count.max(1)).map(spawn).collect(), shared }
    }

    /// What all finished jobs have taken.
    pub fn cpu_time(&self) -> Duration {
        self.shared.lock().cpu_time
    }

    /// Jobs at the same distance run in the order in which they came. A panic in `job` is handed
    /// to `finish`, so that whoever waits for the result is not left waiting.
    pub(crate) fn submit<T>(
        &self,
        distance_m: f64,
        job: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(std::thread::Result<T>) + Send + 'static,
    ) -> Ticket {
        let ticket = Ticket(Arc::new(Status {
            distance: AtomicU32::new(0),
            cancelled: AtomicBool::new(false),
            started: AtomicBool::new(false),
        }));
        ticket.set_distance(distance_m);
        let status = Arc::clone(&ticket.0);
        let run = Box::new(move || {
            status.started.store(true, Relaxed);
            finish(catch_unwind(AssertUnwindSafe(job)));
        });
        self.shared.lock().jobs.push((Arc::clone(&ticket.0), run));
        self.shared.work_arrived.notify_one();
        ticket
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut queue = self.lock();
        while !queue.closed {
            // Distances change as the player moves, so a heap would go stale; the list is short.
            queue.jobs.retain(|(status, _)| !status.cancelled.load(Relaxed));
            let nearest = (0..queue.jobs.len()).min_by_key(|i| queue.jobs[*i].0.distance.load(Relaxed));
            queue = match nearest {
                Some(nearest) => {
                    let (_, run) = queue.jobs.remove(nearest);
                    drop(queue);
                    let started = cpu_time::ThreadTime::now();
                    let job = stage("build scenery", Subsystem::Scenery);
                    run();
                    drop(job);
                    let spent = started.elapsed();
                    let mut queue = self.lock();
                    queue.cpu_time += spent;
                    queue
                }
                None => self.work_arrived.wait(queue).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.work_arrived.notify_all();
        for thread in self.threads.drain(..) {
            // Jobs cannot unwind into the thread, so there is no error to pass on.
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn jobs_run_nearest_first_and_cancelled_ones_never() {
        let workers = Workers::new(1);
        let (open_gate, gate) = channel::<()>();
        let _holding = workers.submit(0.0, move || gate.recv(), drop);
        let (sender, finished) = channel();
        let mut tickets: Vec<_> = [30, 10, 40, 20]
            .into_iter()
            .map(|distance| {
                let sender = sender.clone();
                workers.submit(
                    distance.into(),
                    move || distance,
                    move |done| sender.send(done.unwrap()).unwrap(),
                )
            })
            .collect();
        tickets[2].set_distance(5.0);
        tickets.pop();
        drop((open_gate, sender));
        assert_eq!(finished.iter().collect::<Vec<i32>>(), [40, 10, 30]);
    }
}
