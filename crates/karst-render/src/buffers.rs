//! GPU buffers that last from frame to frame and grow as needed.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use karst_core::{Error, Result};
use wgpu::BufferUsages;

use crate::{Gpu, setup};

/// What every GPU can bind as one storage buffer.
const STORAGE_BYTES: u64 = 128 << 20;

pub struct GpuVec<T> {
    label: &'static str,
    pub buffer: wgpu::Buffer,
    /// The end of the furthest write.
    pub len: usize,
    item: PhantomData<T>,
}

impl<T: Pod> GpuVec<T> {
    #[track_caller]
    pub fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages, capacity: usize) -> Self {
        let buffer = setup::buffer(gpu, label, bytes::<T>(capacity), usage | BufferUsages::COPY_SRC);
        Self { label, buffer, len: 0, item: PhantomData }
    }

    /// Returns the index of the first.
    pub fn extend(&mut self, gpu: &Gpu, items: &[T]) -> Result<u32> {
        let first = self.len;
        self.write(gpu, first, items).map(|()| first as u32)
    }

    pub fn replace(&mut self, gpu: &Gpu, items: &[T]) -> Result<()> {
        self.len = 0;
        self.write(gpu, 0, items)
    }

    /// This may swap `buffer` for a larger one, which then has to be bound anew.
    pub fn write(&mut self, gpu: &Gpu, first: usize, items: &[T]) -> Result<()> {
        let end = first + items.len();
        if bytes::<T>(end) > self.buffer.size() {
            self.grow(gpu, bytes::<T>(end))?;
        }
        if !items.is_empty() {
            gpu.queue.write_buffer(&self.buffer, bytes::<T>(first), bytemuck::cast_slice(items));
        }
        self.len = self.len.max(end);
        Ok(())
    }

    fn grow(&mut self, gpu: &Gpu, needed: u64) -> Result<()> {
        let usage = self.buffer.usage();
        let most = if usage.contains(BufferUsages::STORAGE) {
            STORAGE_BYTES
        } else {
            gpu.device.limits().max_buffer_size
        };
        if needed > most {
            let error = Error::new(format!(
                "the scene's {} need more than the {} MiB that a GPU buffer holds",
                self.label,
                most >> 20
            ));
            return Err(error.remedy("use fewer or simpler models, or a shorter view distance"));
        }
        let size = needed.max(self.buffer.size() * 3 / 2).min(most) / 4 * 4;
        let old = std::mem::replace(&mut self.buffer, setup::buffer(gpu, self.label, size, usage));
        if self.len > 0 {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&old, 0, &self.buffer, 0, bytes::<T>(self.len));
            gpu.queue.submit([encoder.finish()]);
        }
        Ok(())
    }
}

/// One that never changes its size. It goes up in parts, so that a large one needs little staging memory.
pub fn filled(gpu: &Gpu, label: &'static str, usage: BufferUsages, bytes: &[u8]) -> Result<wgpu::Buffer> {
    const PART_BYTES: usize = 2 << 20;
    let mut all = GpuVec::new(gpu, label, usage, 64);
    all.write(gpu, bytes.len(), &[])?;
    for (index, part) in bytes.chunks(PART_BYTES).enumerate() {
        all.write(gpu, index * PART_BYTES, part)?;
        if index > 0 {
            gpu.queue.submit([]);
        }
    }
    Ok(all.buffer)
}

fn bytes<T>(count: usize) -> u64 {
    (count * size_of::<T>()) as u64
}

/// A storage buffer that is handed out in ranges. A frame's writes go up together, so that moving
/// many small things costs few uploads.
pub struct Pool<T> {
    pub gpu: GpuVec<T>,
    ranges: Ranges,
    written: Vec<T>,
    /// Where each run of `written` goes, and its length.
    runs: Vec<(usize, usize)>,
}

impl<T: Pod> Pool<T> {
    pub fn new(gpu: &Gpu, label: &'static str, capacity: usize) -> Self {
        let gpu = GpuVec::new(gpu, label, BufferUsages::STORAGE, capacity);
        Self { gpu, ranges: Ranges::default(), written: Vec::new(), runs: Vec::new() }
    }

    pub fn take(&mut self, count: u32) -> u32 {
        self.ranges.take(count)
    }

    pub fn give_back(&mut self, range: Range<u32>) {
        self.ranges.give_back(range);
    }

    /// The items from `first` on, for the caller to fill.
    pub fn write(&mut self, first: u32, count: usize) -> &mut [T] {
        match self.runs.last_mut() {
            Some((start, len)) if *start + *len == first as usize => *len += count,
            _ => self.runs.extend((count > 0).then_some((first as usize, count))),
        }
        let start = self.written.len();
        self.written.resize(start + count, T::zeroed());
        &mut self.written[start..]
    }

    pub fn upload(&mut self, gpu: &Gpu) -> Result<()> {
        /// Past this many runs, one upload and a copy for each is cheaper than an upload for each.
        const FEW_RUNS: usize = 8;
        let end = self.runs.iter().map(|(first, len)| first + len).max().unwrap_or(0);
        self.gpu.write(gpu, end, &[])?;
        let mut from = 0;
        if self.runs.len() <= FEW_RUNS {
            for (first, len) in self.runs.drain(..) {
                self.gpu.write(gpu, first, &self.written[from..][..len])?;
                from += len;
            }
        } else {
            let mut staged = GpuVec::new(gpu, self.gpu.label, BufferUsages::empty(), self.written.len());
            staged.replace(gpu, &self.written)?;
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            for (first, len) in self.runs.drain(..) {
                encoder.copy_buffer_to_buffer(
                    &staged.buffer,
                    bytes::<T>(from),
                    &self.gpu.buffer,
                    bytes::<T>(first),
                    bytes::<T>(len),
                );
                from += len;
            }
            gpu.queue.submit([encoder.finish()]);
        }
        self.written.shrink_to((2 * from).max(1 << 14));
        self.written.clear();
        Ok(())
    }
}

/// Hands out the lowest range that fits, and joins ranges that come back.
#[derive(Default)]
pub struct Ranges {
    /// From the start of each gap to its end.
    gaps: BTreeMap<u32, u32>,
    end: u32,
}

impl Ranges {
    pub fn take(&mut self, count: u32) -> u32 {
        let Some((&start, &end)) = self.gaps.iter().find(|(start, end)| *end - *start >= count) else {
            self.end += count;
            return self.end - count;
        };
        self.gaps.remove(&start);
        self.gaps.extend((start + count < end).then_some((start + count, end)));
        start
    }

    pub fn give_back(&mut self, range: Range<u32>) {
        if range.is_empty() {
            return;
        }
        let end = self.gaps.remove(&range.end).unwrap_or(range.end);
        let before = self.gaps.range(..range.start).next_back().filter(|(_, end)| **end == range.start);
        let start = before.map_or(range.start, |(start, _)| *start);
        if end == self.end {
            self.gaps.remove(&start);
            self.end = start;
        } else {
            self.gaps.insert(start, end);
        }
    }
}

#[cfg(test)]
mod tests {
    use karst_core::random::Random;

    use super::*;

    #[test]
    fn ranges_never_overlap_and_all_their_room_comes_back() {
        let (mut ranges, mut random, mut taken) = (Ranges::default(), Random(1), Vec::<Range<u32>>::new());
        for _ in 0..2_000 {
            if taken.len() as u64 > random.below(60) {
                ranges.give_back(taken.swap_remove(random.below(taken.len() as u64) as usize));
            }
            let count = 1 + random.below(50) as u32;
            let start = ranges.take(count);
            assert!(taken.iter().all(|other| other.end <= start || other.start >= start + count));
            taken.push(start..start + count);
        }
        assert!(ranges.end < 3_000);
        taken.into_iter().for_each(|range| ranges.give_back(range));
        assert_eq!((ranges.end, ranges.gaps.len()), (0, 0));
    }
}
