//! A bounded cache that threads share.

use std::hash::Hash;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::locked;

/// Keeps what was asked for lately: all of this generation, and of the last what is asked for again.
pub struct Recent<K, V>(Mutex<[FxHashMap<K, V>; 2]>, usize);

impl<K: Eq + Hash + Copy, V: Clone> Recent<K, V> {
    pub fn new(generation: usize) -> Self {
        Self(Mutex::default(), generation)
    }

    pub fn get(&self, key: K) -> Option<V> {
        let mut both = locked(&self.0);
        if let Some(value) = both[0].get(&key) {
            return Some(value.clone());
        }
        let old = both[1].remove(&key);
        drop(both);
        old.inspect(|value| self.put(key, value.clone()))
    }

    /// Two threads may both make it.
    pub fn get_or_make(&self, key: K, make: impl FnOnce() -> V) -> V {
        self.get(key).unwrap_or_else(|| {
            let value = make();
            self.put(key, value.clone());
            value
        })
    }

    pub fn sum(&self, measure: impl Fn(&V) -> usize) -> usize {
        locked(&self.0).iter().flat_map(FxHashMap::values).map(measure).sum()
    }

    pub fn put(&self, key: K, value: V) {
        let mut both = locked(&self.0);
        if both[0].len() >= self.1 {
            both[1] = std::mem::take(&mut both[0]);
        }
        both[0].insert(key, value);
    }
}
