//! Delay, jitter and loss, on purpose.

use std::collections::BTreeMap;

use karst_core::random::Random;
use karst_game::settings::Conditions;

/// One way of a link. Times are in milliseconds.
pub struct Weather<T> {
    conditions: Conditions,
    random: Random,
    /// By the microsecond in which each is due, and then in order.
    on_the_way: BTreeMap<(u64, u64), T>,
    count: u64,
    last_reliable_ms: f64,
}

impl<T> Weather<T> {
    const MOST_HELD: usize = 1 << 16;

    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self {
            conditions,
            random: Random::keyed(&[seed]),
            on_the_way: BTreeMap::new(),
            count: 0,
            last_reliable_ms: 0.0,
        }
    }

    pub fn is_calm(&self) -> bool {
        self.conditions == Conditions::default()
    }

    pub fn is_empty(&self) -> bool {
        self.on_the_way.is_empty()
    }

    pub fn send(&mut self, item: T, now_ms: f64) {
        if self.random.fraction() >= self.conditions.loss && self.on_the_way.len() < Self::MOST_HELD {
            let due_ms = now_ms + self.trip_ms();
            self.hold(item, due_ms);
        }
    }

    /// A loss costs it a round trip, and holds up all that comes after.
    pub fn send_reliably(&mut self, item: T, now_ms: f64) {
        let losses = (0..20).take_while(|_| self.random.fraction() < self.conditions.loss).count();
        self.last_reliable_ms = self
            .last_reliable_ms
            .max(now_ms + self.trip_ms() + losses as f64 * (self.conditions.delay_ms + 30.0));
        self.hold(item, self.last_reliable_ms);
    }

    pub fn take_due(&mut self, now_ms: f64) -> Option<T> {
        self.on_the_way
            .first_entry()
            .filter(|own| own.key().0 <= (now_ms * 1e3) as u64)
            .map(|own| own.remove())
    }

    fn trip_ms(&mut self) -> f64 {
        self.conditions.delay_ms / 2.0 + self.conditions.jitter_ms * self.random.fraction()
    }

    fn hold(&mut self, item: T, due_ms: f64) {
        self.count += 1;
        self.on_the_way.insert(((due_ms * 1e3) as u64, self.count), item);
    }
}
