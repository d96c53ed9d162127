//! Says when ticks are due. This is the only place where real time reaches a game.

use std::time::{Duration, Instant};

use karst_core::TICKS_PER_SECOND;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

/// A game that falls further behind than this slows down, rather than falling ever further.
const MOST_OWED: Duration = Duration::from_millis(250);

pub struct Clock {
    next_tick: Instant,
}

impl Clock {
    pub fn new(now: Instant) -> Self {
        Self { next_tick: now }
    }

    pub fn take_tick(&mut self, now: Instant) -> bool {
        if now < self.next_tick {
            return false;
        }
        self.next_tick = now - (now - self.next_tick).min(MOST_OWED) + TICK;
        true
    }

    pub fn next_tick(&self) -> Instant {
        self.next_tick
    }

    /// How much of the last tick to show: from 0 when it was due to 1 when the next is.
    pub fn progress(&self, now: Instant) -> f64 {
        1.0 - self.next_tick.saturating_duration_since(now).div_duration_f64(TICK).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shown_time_follows_real_time_at_any_frame_rate() {
        for frames_a_second in [7, 30, 59, 60, 144, 1000] {
            let start = Instant::now();
            let (mut clock, mut ticks) = (Clock::new(start), 0.0);
            for frame in 0..3 * frames_a_second {
                let seconds = f64::from(frame) / f64::from(frames_a_second);
                let now = start + Duration::from_secs_f64(seconds);
                while clock.take_tick(now) {
                    ticks += 1.0;
                }
                assert!(
                    (ticks - 1.0 + clock.progress(now) - seconds * 60.0).abs() < 1e-4,
                    "{frames_a_second} at {frame}"
                );
            }
        }
    }

    #[test]
    fn a_long_stall_is_not_made_up() {
        let start = Instant::now();
        let mut clock = Clock::new(start);
        let ticks =
            std::iter::from_fn(|| clock.take_tick(start + Duration::from_secs(3_600)).then_some(())).count();
        assert_eq!(ticks, 16);
    }
}
