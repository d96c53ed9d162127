//! Keeps track of which pieces of a world are wanted, under way and loaded. Every kind of chunk
//! goes through this.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use rustc_hash::FxHashMap;

use crate::workers::{Ticket, Workers};

/// How much of the workers' output one update takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pace {
    /// What is ready, within a ration, for a frame that follows the last by this many seconds.
    Live { elapsed_s: f64 },
    /// All that is wanted, waiting for it.
    Complete,
}

pub struct Stream<K, V> {
    workers: Arc<Workers>,
    build: Arc<dyn Fn(K) -> V + Send + Sync>,
    pieces: FxHashMap<K, Piece>,
    results: Channel<Finished<K, V>>,
    last_revision: u64,
    pending: usize,
}

struct Piece {
    /// A result for any other revision was built from an older request, and is dropped.
    revision: u64,
    /// `None` once loaded.
    job: Option<Ticket>,
    wanted: bool,
}

type Channel<T> = (Sender<T>, Receiver<T>);
type Finished<K, V> = (K, u64, std::thread::Result<V>);

impl<K: Copy + Eq + Hash + Send + 'static, V: Send + 'static> Stream<K, V> {
    pub fn new(workers: Arc<Workers>, build: impl Fn(K) -> V + Send + Sync + 'static) -> Self {
        let build = Arc::new(build);
        Self {
            workers,
            build,
            pieces: FxHashMap::default(),
            results: channel(),
            last_revision: 0,
            pending: 0,
        }
    }

    /// Asks for a piece, and holds it through the next `sweep`.
    pub fn want(&mut self, key: K, distance_m: f64) {
        match self.pieces.entry(key) {
            Entry::Occupied(piece) => {
                let piece = piece.into_mut();
                piece.wanted = true;
                piece.job.iter().for_each(|job| job.set_distance(distance_m));
            }
            Entry::Vacant(slot) => {
                self.last_revision += 1;
                self.pending += 1;
                let (build, sender, revision) =
                    (Arc::clone(&self.build), self.results.0.clone(), self.last_revision);
                // Sending fails only when the stream is gone, and then nobody wants the result.
                let finish = move |result| drop(sender.send((key, revision, result)));
                let job = self.workers.submit(distance_m, move || build(key), finish);
                slot.insert(Piece { revision, job: Some(job), wanted: true });
            }
        }
    }

    /// Holds a piece through the next `sweep` if it is loaded, but does not ask for it.
    pub fn keep(&mut self, key: K) {
        if let Some(piece) = self.pieces.get_mut(&key) {
            piece.wanted |= piece.job.is_none();
        }
    }

    /// Cancels or unloads every piece that was neither wanted nor kept since the last sweep.
    pub fn sweep(&mut self, mut unloaded: impl FnMut(K)) {
        self.pieces.retain(|key, piece| {
            match (piece.wanted, &piece.job) {
                (true, _) => {}
                (false, Some(_)) => self.pending -= 1,
                (false, None) => unloaded(*key),
            }
            std::mem::take(&mut piece.wanted)
        });
    }

    /// Hands over finished pieces, which then count as loaded. A live pace takes at most
    /// `ration_per_tick` for each sixtieth of a second that has passed, up to four times that.
    pub fn deliver(&mut self, pace: Pace, ration_per_tick: usize, mut loaded: impl FnMut(K, V)) {
        let mut ration = match pace {
            Pace::Live { elapsed_s } => ration_per_tick * ((elapsed_s * 60.0) as usize).clamp(1, 4),
            Pace::Complete => usize::MAX,
        };
        while ration > 0 && self.pending > 0 {
            let results = &self.results.1;
            let next = if pace == Pace::Complete { results.recv().ok() } else { results.try_recv().ok() };
            let Some((key, revision, result)) = next else { break };
            let value = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if let Some(piece) = self.pieces.get_mut(&key).filter(|piece| piece.revision == revision) {
                piece.job = None;
                self.pending -= 1;
                ration -= 1;
                loaded(key, value);
            }
        }
    }

    pub fn is_loaded(&self, key: K) -> bool {
        self.pieces.get(&key).is_some_and(|piece| piece.job.is_none())
    }

    pub fn loaded(&self) -> usize {
        self.pieces.len() - self.pending
    }

    pub fn pending(&self) -> usize {
        self.pending
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn a_result_from_before_a_cancel_is_never_delivered() {
        let (started, has_started) = channel();
        let builds = Mutex::new(0);
        let mut stream = Stream::new(Arc::new(Workers::new(1)), move |_: u8| {
            started.send(()).unwrap();
            let mut builds = builds.lock().unwrap();
            *builds += 1;
            *builds
        });
        stream.want(7, 0.0);
        has_started.recv().unwrap();
        stream.sweep(drop);
        stream.sweep(|_| panic!("nothing was loaded"));
        stream.want(7, 0.0);
        let mut delivered = Vec::new();
        stream.deliver(Pace::Complete, 1, |key, build| delivered.push((key, build)));
        assert_eq!(delivered, [(7, 2)]);
        assert_eq!((stream.loaded(), stream.pending()), (1, 0));
    }
}
