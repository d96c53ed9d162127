//! Keeps track of which pieces of a world are wanted, under way and loaded. Every kind of chunk
//! goes through this.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::workers::{Ticket, Workers};

/// How long a frame waits for pieces that were edited, so that those which meet change together.
const EDIT_WAIT: Duration = Duration::from_millis(8);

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
    pub waits_for_edits: bool,
    last_revision: u64,
    /// Of all that are under way, and of those among them that are loaded already.
    pending: usize,
    refreshing: usize,
}

struct Piece {
    /// A result for any other revision was built from an older request, and is dropped.
    revision: u64,
    job: Option<Ticket>,
    is_loaded: bool,
    /// It changed again while it was being built. Its job is left to finish, or a brush that is held down would never show.
    is_outdated: bool,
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
            waits_for_edits: false,
            last_revision: 0,
            pending: 0,
            refreshing: 0,
        }
    }

    /// Asks for a piece, and holds it through the next `sweep`.
    pub fn want(&mut self, key: K, distance_m: f64) {
        match self.pieces.get_mut(&key) {
            Some(piece) => {
                piece.wanted = true;
                piece.job.iter().filter(|_| !piece.is_loaded).for_each(|job| job.set_distance(distance_m));
            }
            None => {
                self.pieces.insert(
                    key,
                    Piece { revision: 0, job: None, is_loaded: false, is_outdated: false, wanted: true },
                );
                self.submit(key, distance_m);
            }
        }
    }

    fn submit(&mut self, key: K, distance_m: f64) {
        let Some(piece) = self.pieces.get_mut(&key) else { return };
        self.last_revision += 1;
        let (build, sender, revision) = (Arc::clone(&self.build), self.results.0.clone(), self.last_revision);
        // Sending fails only when the stream is gone, and then nobody wants the result.
        let finish = move |result| drop(sender.send((key, revision, result)));
        if piece.job.replace(self.workers.submit(distance_m, move || build(key), finish)).is_none() {
            (self.pending, self.refreshing) =
                (self.pending + 1, self.refreshing + usize::from(piece.is_loaded));
        }
        (piece.revision, piece.is_outdated) = (revision, false);
    }

    /// For all jobs from now on.
    pub fn build_with(&mut self, build: impl Fn(K) -> V + Send + Sync + 'static) {
        self.build = Arc::new(build);
    }

    /// Those that are loaded or under way.
    pub fn keys(&self) -> Vec<K> {
        self.pieces.keys().copied().collect()
    }

    /// Builds a piece again. The old one stays meanwhile.
    pub fn refresh(&mut self, key: K, distance_m: f64) {
        match self.pieces.get_mut(&key) {
            Some(piece) if piece.job.as_ref().is_some_and(Ticket::has_started) => piece.is_outdated = true,
            _ => self.submit(key, distance_m),
        }
    }

    /// Builds a loaded piece again on this thread, in place of any job that is under way.
    pub fn rebuild(&mut self, key: K) -> Option<V> {
        let piece = self.pieces.get_mut(&key).filter(|piece| piece.is_loaded)?;
        if piece.job.take().is_some() {
            (self.pending, self.refreshing) = (self.pending - 1, self.refreshing - 1);
        }
        (piece.revision, piece.is_outdated) = (0, false);
        Some((self.build)(key))
    }

    /// Holds a piece through the next `sweep` if it is loaded, but does not ask for it.
    pub fn keep(&mut self, key: K) {
        if let Some(piece) = self.pieces.get_mut(&key) {
            piece.wanted |= piece.is_loaded;
        }
    }

    /// Cancels or unloads every piece that was neither wanted nor kept since the last sweep.
    pub fn sweep(&mut self, mut unloaded: impl FnMut(K)) {
        self.pieces.retain(|key, piece| {
            if !piece.wanted {
                self.pending -= usize::from(piece.job.is_some());
                self.refreshing -= usize::from(piece.job.is_some() && piece.is_loaded);
                piece.is_loaded.then(|| unloaded(*key));
            }
            std::mem::take(&mut piece.wanted)
        });
    }

    /// Hands over finished pieces, which then count as loaded. A live pace takes at most
    /// `ration_per_tick` new ones for each sixtieth of a second that has passed, up to four times that.
    pub fn deliver(&mut self, pace: Pace, ration_per_tick: usize, mut loaded: impl FnMut(K, V)) {
        let mut ration = match pace {
            Pace::Live { elapsed_s } => ration_per_tick * ((elapsed_s * 60.0) as usize).clamp(1, 4),
            Pace::Complete => usize::MAX,
        };
        let deadline = (self.refreshing > 0 && self.waits_for_edits).then(|| Instant::now() + EDIT_WAIT);
        while self.pending > 0 && (ration > 0 || self.refreshing > 0) {
            let results = &self.results.1;
            let next = match deadline.filter(|_| self.refreshing > 0) {
                _ if pace == Pace::Complete => results.recv().ok(),
                Some(deadline) => deadline
                    .checked_duration_since(Instant::now())
                    .and_then(|left| results.recv_timeout(left).ok()),
                None => results.try_recv().ok(),
            };
            let Some((key, revision, result)) = next else { break };
            let value = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if let Some(piece) = self.pieces.get_mut(&key).filter(|piece| piece.revision == revision) {
                let was_loaded = std::mem::replace(&mut piece.is_loaded, true);
                (piece.job, self.pending, self.refreshing) =
                    (None, self.pending - 1, self.refreshing - usize::from(was_loaded));
                ration = ration.saturating_sub((!was_loaded).into());
                piece.is_outdated.then(|| self.submit(key, 0.0));
                loaded(key, value);
            }
        }
    }

    pub fn is_loaded(&self, key: K) -> bool {
        self.pieces.get(&key).is_some_and(|piece| piece.is_loaded)
    }

    pub fn loaded(&self) -> usize {
        self.pieces.len() + self.refreshing - self.pending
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
