//! The system's allocator, counted by subsystem and, when asked, logged.
//!
//! Each block has one more byte at its end, which says who made it. A free is told the size, so it finds that byte
//! with no header and no table.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use crate::{counts, log};

pub struct Allocator;

#[inline(always)]
fn tagged(size: usize, layout: Layout) -> Option<Layout> {
    Layout::from_size_align(size + 1, layout.align()).ok()
}

/// `block` is null, or has room for a tag after `size` bytes.
#[inline(always)]
unsafe fn claim(block: *mut u8, size: usize, is_resized: bool) -> *mut u8 {
    if !block.is_null() {
        // SAFETY: the caller has made room for it.
        unsafe { block.add(size).write(counts::add(size)) };
        if log::is_on() {
            log::heap_made(block.addr(), size, is_resized);
        }
    }
    block
}

/// It comes before the block is let go, so that no other thread can log the same address first.
#[inline(always)]
unsafe fn disown(block: *mut u8, size: usize) {
    // SAFETY: the caller's block came from `claim`, with this size.
    counts::remove(unsafe { block.add(size).read() }, size);
    if log::is_on() {
        log::heap_freed(block.addr());
    }
}

// SAFETY: each call goes to `System` with a layout that is one byte longer, and alike in every call for one block.
// Nothing here unwinds, and what the log allocates comes back in with logging held off.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the size is not 0.
        tagged(layout.size(), layout)
            .map_or(std::ptr::null_mut(), |own| unsafe { claim(System.alloc(own), layout.size(), false) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the size is not 0.
        tagged(layout.size(), layout).map_or(std::ptr::null_mut(), |own| unsafe {
            claim(System.alloc_zeroed(own), layout.size(), false)
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: this is the layout that `tagged` gave when the block was made.
        unsafe {
            disown(block, layout.size());
            System.dealloc(block, Layout::from_size_align_unchecked(layout.size() + 1, layout.align()));
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let Some(new) = tagged(size, layout) else { return std::ptr::null_mut() };
        // SAFETY: as for a free and an allocation. If it fails, the old block stays, and is claimed again.
        unsafe {
            disown(block, layout.size());
            let moved = System.realloc(
                block,
                Layout::from_size_align_unchecked(layout.size() + 1, layout.align()),
                new.size(),
            );
            if moved.is_null() {
                claim(block, layout.size(), true);
            }
            claim(moved, size, true)
        }
    }
}
