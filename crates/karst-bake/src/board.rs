//! The schedule, as the threads of a bake share it.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::farm::Scoreboard;
use crate::layout::Layout;
use crate::schedule::Schedule;
use crate::trace::Tracer;

pub struct Board<'a> {
    state: Mutex<State<'a>>,
    has_work: Condvar,
    has_ended: Condvar,
}

pub struct State<'a> {
    pub schedule: Schedule<'a>,
    pub scoreboard: Scoreboard,
    is_stopped: bool,
}

impl State<'_> {
    pub fn is_over(&self) -> bool {
        self.is_stopped || self.schedule.is_done()
    }
}

/// Ends the bake when it is dropped, so that no thread waits for one that has failed.
pub struct Stop<'a, 'b>(pub &'a Board<'b>);

impl Drop for Stop<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().is_stopped = true;
        self.0.has_work.notify_all();
        self.0.has_ended.notify_all();
    }
}

impl<'a> Board<'a> {
    pub fn new(schedule: Schedule<'a>) -> Self {
        let state = Mutex::new(State { schedule, scoreboard: Scoreboard::default(), is_stopped: false });
        Self { state, has_work: Condvar::new(), has_ended: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns sooner if the bake ends.
    pub fn after(&self, time: Duration) -> MutexGuard<'_, State<'a>> {
        let waited = self.has_ended.wait_timeout_while(self.lock(), time, |state| !state.is_over());
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Traces on this thread until the bake ends.
    pub fn work(&self, layout: &Layout, tracer: &Tracer) {
        let (_stop, mut walker) = (Stop(self), tracer.walker());
        let mut state = self.lock();
        while !state.is_over() {
            let Some(id @ (pass, tile)) = state.schedule.take() else {
                state = self.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(state);
            let (traced, rays) = walker.trace(&layout.unit(tile, pass));
            state = self.lock();
            state.schedule.accept(id, traced, rays).expect("a tracer's own result fits");
            self.has_work.notify_one();
        }
    }
}
