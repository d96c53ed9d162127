//! Brings back what the GPU's tests found, for figures and the debug view alone. It is a frame or two old.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use karst_core::Result;
use karst_core::frame::ObjectId;
use wgpu::BufferUsages;

use crate::buffers::GpuVec;
use crate::scene::Level;
use crate::{Gpu, setup};

/// As in `occlusion.wgsl`, before the zones' flags.
const COUNTS: u32 = 2;

pub struct Tally {
    words: GpuVec<u32>,
    readable: wgpu::Buffer,
    is_readable: Arc<AtomicBool>,
    /// The levels of the copy that is on its way, each with its first word.
    asked: Option<smallvec::SmallVec<[(ObjectId, u32); 4]>>,
    /// What the tests added to the triangles that the CPU listed.
    pub triangles: i64,
    /// Whether the present frame has tested anything.
    pub is_used: bool,
}

impl Tally {
    pub fn new(gpu: &Gpu) -> Self {
        let (words, readable) = (
            GpuVec::new(gpu, "rooms", BufferUsages::STORAGE, 64),
            setup::buffer(gpu, "rooms", 4, BufferUsages::MAP_READ),
        );
        Self { words, readable, is_readable: Arc::default(), asked: None, triangles: 0, is_used: false }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.words.buffer
    }

    /// Each level's first word, and then the end.
    pub fn firsts(levels: &[Level]) -> impl Iterator<Item = u32> {
        let ends = levels.iter().scan(COUNTS, |end, level| {
            *end += level.zones.len() as u32;
            Some(*end)
        });
        std::iter::once(COUNTS).chain(ends)
    }

    /// Before a frame's first test.
    pub fn clear(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, levels: &[Level]) -> Result<()> {
        if !std::mem::replace(&mut self.is_used, true) {
            self.words.write(gpu, Self::firsts(levels).last().unwrap_or(COUNTS) as usize, &[])?;
            encoder.clear_buffer(&self.words.buffer, 0, None);
        }
        Ok(())
    }

    /// Does nothing while an earlier copy is on its way.
    pub fn ask(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, levels: &[Level]) {
        if self.asked.is_some() || !self.is_used {
            return;
        }
        if self.readable.size() != self.words.buffer.size() {
            self.readable = setup::buffer(gpu, "rooms", self.words.buffer.size(), BufferUsages::MAP_READ);
        }
        self.asked = Some(levels.iter().map(|level| level.id).zip(Self::firsts(levels)).collect());
        encoder.copy_buffer_to_buffer(&self.words.buffer, 0, &self.readable, 0, None);
        let is_readable = Arc::clone(&self.is_readable);
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |mapped| {
            is_readable.store(mapped.is_ok(), Ordering::Release)
        });
    }

    pub fn hear(&mut self, levels: &mut [Level]) {
        let Some(asked) = self.asked.take_if(|_| self.is_readable.swap(false, Ordering::Acquire)) else {
            return;
        };
        if let Ok(bytes) = self.readable.get_mapped_range(..) {
            let words: &[u32] = bytemuck::cast_slice(&bytes);
            self.triangles = i64::from(words[0]) - i64::from(words[1]);
            for (id, first) in asked {
                let drawn =
                    levels.iter_mut().filter(|level| level.id == id).flat_map(|level| &mut level.drawn);
                // A level that came while culling was frozen has no words.
                drawn
                    .zip(words.iter().skip(first as usize))
                    .for_each(|(is_drawn, word)| *is_drawn = *word != 0);
            }
        }
        self.readable.unmap();
    }
}
