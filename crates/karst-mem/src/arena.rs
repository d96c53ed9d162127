//! Room for what one frame hands to another thread, all of which is let go at once.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::Misuse;
use crate::pools::{self, Gauge};

/// Each filling of each arena has its own number.
static FILLINGS: AtomicU32 = AtomicU32::new(0);

/// A ticket for some items of an arena, until that is next reset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slice<T> {
    filling: u32,
    range: [u32; 2],
    item: PhantomData<fn() -> T>,
}

#[derive(Debug)]
pub struct Arena<T> {
    items: Vec<T>,
    filling: u32,
    /// From when it is first used.
    gauge: Option<Arc<Gauge>>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { items: Vec::new(), filling: FILLINGS.fetch_add(1, Relaxed), gauge: None }
    }
}

impl<T> Arena<T> {
    pub fn put(&mut self, items: impl IntoIterator<Item = T>) -> Slice<T> {
        let gauge = self.gauge.get_or_insert_with(|| {
            self.items.reserve_exact(pools::arena_bytes() / size_of::<T>().max(1));
            Gauge::listed(pools::Pool::Arena)
        });
        let first = self.items.len() as u32;
        self.items.extend(items);
        gauge.set(self.items.capacity() * size_of::<T>(), size_of_val(&*self.items));
        Slice { filling: self.filling, range: [first, self.items.len() as u32], item: PhantomData }
    }

    pub fn get(&self, Slice { filling, range: [first, end], .. }: Slice<T>) -> Result<&[T], Misuse> {
        self.items.get(first as usize..end as usize).filter(|_| filling == self.filling).ok_or(Misuse::Stale)
    }

    /// It keeps its room, and its gauge shows the last frame's use.
    pub fn reset(&mut self) {
        self.items.clear();
        self.filling = FILLINGS.fetch_add(1, Relaxed);
    }
}
