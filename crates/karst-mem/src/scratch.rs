//! Lists that last no longer than a tick or a frame, in blocks that each thread keeps by size.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::Arc;

use allocator_api2::alloc::{AllocError, Allocator, Global};
use allocator_api2::vec::{IntoIter, Vec};

use crate::pools::{self, CLASSES, Gauge, LARGEST, Pool, SMALLEST};

const ALIGN: usize = 16;

type Link = Option<NonNull<u8>>;

/// The blocks of one size. Each free one begins with a link to the next.
struct Shelf {
    layout: Layout,
    first: Cell<Link>,
    free: Cell<usize>,
    used: Cell<usize>,
    gauge: Arc<Gauge>,
}

thread_local! {
    static SHELVES: [Shelf; CLASSES] = std::array::from_fn(|class| Shelf {
        layout: block_of(class),
        first: Cell::new(None),
        free: Cell::new(0),
        used: Cell::new(0),
        gauge: Gauge::listed(Pool::Blocks(SMALLEST << class)),
    });
}

fn block_of(class: usize) -> Layout {
    Layout::from_size_align(SMALLEST << class, ALIGN).expect("it is small")
}

#[inline(always)]
fn class_of(layout: Layout) -> Option<usize> {
    let fits = (1..=LARGEST).contains(&layout.size()) && layout.align() <= ALIGN;
    fits.then(|| (layout.size().max(SMALLEST).next_power_of_two() / SMALLEST).ilog2() as usize)
}

impl Shelf {
    #[inline(always)]
    fn pop(&self) -> Link {
        let block = self.first.get()?;
        // SAFETY: `push` wrote a link there, and nothing else has the block.
        self.first.set(unsafe { block.cast::<Link>().read() });
        self.free.set(self.free.get() - 1);
        Some(block)
    }

    /// The block has this shelf's layout, and nothing else has it.
    #[inline(always)]
    unsafe fn push(&self, block: NonNull<u8>) {
        // SAFETY: it is large enough for a link, and aligned for one.
        unsafe { block.cast::<Link>().write(self.first.replace(Some(block))) };
        self.free.set(self.free.get() + 1);
    }

    #[inline(always)]
    fn lend(&self, used: usize) {
        self.used.set(used);
        self.gauge.set_used(used * self.layout.size());
    }

    #[cold]
    fn set_used(&self, used: usize) {
        self.used.set(used);
        self.gauge.set((self.free.get() + used) * self.layout.size(), used * self.layout.size());
    }

    fn stock(&self, count: usize) {
        while let Some(block) = (self.free.get() > count).then(|| self.pop()).flatten() {
            // SAFETY: every block on a shelf came from `Global` with its layout.
            unsafe { Global.deallocate(block, self.layout) };
        }
        while let Some(Ok(block)) = (self.free.get() < count).then(|| Global.allocate(self.layout)) {
            // SAFETY: it has just been made.
            unsafe { self.push(block.cast()) };
        }
        self.set_used(self.used.get());
    }
}

impl Drop for Shelf {
    fn drop(&mut self) {
        self.stock(0);
    }
}

pub(crate) fn stock(class: usize, count: usize) {
    SHELVES.with(|all| all[class].stock(count));
}

/// It cannot leave its thread, so each block goes back to the shelf that counts it.
#[derive(Clone, Copy, Default)]
pub struct Pooled(PhantomData<*mut u8>);

// SAFETY: a layout always has the same class, whose blocks fit it. They are `Global`'s, which also serves once a thread's
// shelves have gone. It reports no spare room, so a block comes back with the layout that it was asked for by.
unsafe impl Allocator for Pooled {
    #[inline]
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let Some(class) = class_of(layout) else { return Global.allocate(layout) };
        let kept = SHELVES.try_with(|all| {
            let (block, used) = (all[class].pop(), all[class].used.get() + 1);
            if block.is_some() {
                all[class].lend(used)
            } else {
                all[class].set_used(used)
            }
            block
        });
        let block =
            kept.ok().flatten().map_or_else(|| Global.allocate(block_of(class)).map(NonNull::cast), Ok)?;
        Ok(NonNull::slice_from_raw_parts(block, layout.size()))
    }

    #[inline]
    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        let shelve = |class: usize, shelf: &Shelf| {
            let has_room = shelf.free.get() < pools::most_kept(class);
            // SAFETY: it was made for this class, and the caller has done with it.
            has_room.then(|| unsafe { shelf.push(block) });
            let used = shelf.used.get().saturating_sub(1);
            if has_room {
                shelf.lend(used)
            } else {
                shelf.set_used(used)
            }
            has_room
        };
        let class = class_of(layout);
        if !class.is_some_and(|class| SHELVES.try_with(|all| shelve(class, &all[class])).unwrap_or(false)) {
            // SAFETY: this is the layout that `allocate` gave to `Global`.
            unsafe { Global.deallocate(block, class.map_or(layout, block_of)) };
        }
    }
}

/// A `Vec` that asks the system for nothing once its thread has had one of its size.
#[derive(Clone, PartialEq)]
pub struct Scratch<T>(Vec<T, Pooled>);

impl<T> Scratch<T> {
    pub const fn new() -> Self {
        Self(Vec::new_in(Pooled(PhantomData)))
    }

    #[inline]
    pub fn with_capacity(count: usize) -> Self {
        Self(Vec::with_capacity_in(count, Pooled(PhantomData)))
    }
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Scratch<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> std::ops::Deref for Scratch<T> {
    type Target = Vec<T, Pooled>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> std::ops::DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T> AsMut<[T]> for Scratch<T> {
    fn as_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Extend<T> for Scratch<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let items = items.into_iter();
        self.0.reserve(items.size_hint().0);
        items.for_each(|item| self.0.push(item));
    }
}

impl<T> FromIterator<T> for Scratch<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter();
        let mut all = Self::with_capacity(items.size_hint().0);
        all.extend(items);
        all
    }
}

impl<T> IntoIterator for Scratch<T> {
    type Item = T;
    type IntoIter = IntoIter<T, Pooled>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Scratch<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

pub trait Gather: Iterator + Sized {
    /// As `collect`, into a `Scratch`.
    fn gather(self) -> Scratch<Self::Item> {
        self.collect()
    }
}

impl<I: Iterator> Gather for I {}

/// A stable sort that asks for each key once, and puts NaNs last. The standard library's allocates.
pub fn sort_by_key<T, K: PartialOrd>(items: &mut [T], key: impl FnMut(&T) -> K) {
    let mut order = items.iter().map(key).zip(0..items.len()).gather();
    let is_nan = |key: &K| key.partial_cmp(key).is_none();
    order.sort_unstable_by(|a, b| match (is_nan(&a.0), is_nan(&b.0)) {
        (false, false) => a.partial_cmp(b).unwrap_or(a.1.cmp(&b.1)),
        (first, second) => (first, a.1).cmp(&(second, b.1)),
    });
    // Each cycle of the permutation is walked once, and its places are marked as their own.
    for start in 0..items.len() {
        let mut place = start;
        while order[place].1 != start && order[place].1 != place {
            let source = std::mem::replace(&mut order[place].1, place);
            items.swap(place, source);
            place = source;
        }
        order[place].1 = place;
    }
}

/// Sorted, with no repeats.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Scratch<T> {
    let mut all = Scratch::from_iter(items);
    all.sort_unstable();
    all.dedup();
    all
}
