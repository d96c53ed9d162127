//! One frame's commands: begins its passes, counts its draw calls, and times them when asked.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use karst_mem::Gather;
use wgpu::{BufferUsages, TextureView};

use crate::{Gpu, setup};

const TIMED_PASSES: u32 = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Cleared,
    /// Cleared to this colour.
    Filled(glam::Vec3),
    Kept,
}

pub struct Commands<'a> {
    pub gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    pub draw_calls: u32,
    timer: Option<&'a mut Timer>,
}

impl<'a> Commands<'a> {
    pub fn new(gpu: &'a Gpu, timer: Option<&'a mut Timer>) -> Self {
        let timer = timer.and_then(|timer| timer.begin(gpu).then_some(timer));
        Self { gpu, encoder: gpu.device.create_command_encoder(&Default::default()), draw_calls: 0, timer }
    }

    /// `draw` returns its number of draw calls.
    pub fn pass(
        &mut self,
        label: &'static str,
        (colors, color_start): (&[&TextureView], Start),
        depth: Option<(&TextureView, Start)>,
        draw: impl FnOnce(&mut wgpu::RenderPass) -> u32,
    ) {
        fn operations<V>(start: Start, clear: V) -> wgpu::Operations<V> {
            let load = if start == Start::Kept { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(clear) };
            wgpu::Operations { load, store: wgpu::StoreOp::Store }
        }
        let [r, g, b, a] = if let Start::Filled(color) = color_start {
            color.extend(1.0).as_dvec4().to_array()
        } else {
            [0.0; 4]
        };
        let ops = operations(color_start, wgpu::Color { r, g, b, a });
        let attach = |view| {
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        };
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &colors.iter().copied().map(attach).gather(),
            depth_stencil_attachment: depth.map(|(view, start)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(operations(start, 0.0)),
                stencil_ops: None,
            }),
            timestamp_writes: self.timer.as_mut().and_then(|timer| timer.stamps(label)),
            ..Default::default()
        });
        self.draw_calls += draw(&mut pass);
    }

    pub fn compute(&mut self, label: &'static str, work: impl FnOnce(&mut wgpu::ComputePass)) {
        let timestamp_writes = self.timer.as_mut().and_then(|timer| timer.stamps(label)).map(|stamps| {
            wgpu::ComputePassTimestampWrites {
                query_set: stamps.query_set,
                beginning_of_pass_write_index: stamps.beginning_of_pass_write_index,
                end_of_pass_write_index: stamps.end_of_pass_write_index,
            }
        });
        work(
            &mut self
                .encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes }),
        );
    }

    /// Sends what there is, so that buffers can be written again for what follows.
    pub fn flush(&mut self) {
        let full =
            std::mem::replace(&mut self.encoder, self.gpu.device.create_command_encoder(&Default::default()));
        self.gpu.queue.submit([full.finish()]);
    }

    pub fn submit(mut self) {
        self.timer.iter().for_each(|timer| timer.end(&mut self.encoder));
        self.gpu.queue.submit([self.encoder.finish()]);
    }
}

/// The GPU's time for each pass. It never waits, so its figures are a frame or two old.
pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// The passes of the frame that is being timed.
    labels: Vec<&'static str>,
    is_readable: Arc<AtomicBool>,
    /// Passes with one label are added together.
    pub pass_ms: Vec<(&'static str, f32)>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let (ty, count) = (wgpu::QueryType::Timestamp, 2 * TIMED_PASSES);
        let buffer = |usage| setup::buffer(gpu, "pass times", 8 * u64::from(count), usage);
        gpu.has(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::MAP_READ),
            labels: Vec::new(),
            is_readable: Arc::default(),
            pass_ms: Vec::new(),
        })
    }

    /// Returns whether it is free to time another frame.
    fn begin(&mut self, gpu: &Gpu) -> bool {
        if self.is_readable.swap(false, Ordering::Acquire) {
            self.pass_ms.clear();
            if let Ok(bytes) = self.readable.get_mapped_range(..) {
                for (label, [start, end]) in
                    self.labels.iter().zip(bytemuck::cast_slice::<u8, [u64; 2]>(&bytes))
                {
                    let ms = end.saturating_sub(*start) as f32 * gpu.queue.get_timestamp_period() / 1e6;
                    match self.pass_ms.iter_mut().find(|(known, _)| known == label) {
                        Some((_, total)) => *total += ms,
                        None => self.pass_ms.push((label, ms)),
                    }
                }
            }
            self.readable.unmap();
            self.labels.clear();
        }
        self.labels.is_empty()
    }

    fn stamps(&mut self, label: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let index = Some(self.labels.len() as u32).filter(|index| *index < TIMED_PASSES)?;
        self.labels.push(label);
        Some(wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * index),
            end_of_pass_write_index: Some(2 * index + 1),
        })
    }

    fn end(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..2 * self.labels.len() as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
        let is_readable = Arc::clone(&self.is_readable);
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |mapped| {
            is_readable.store(mapped.is_ok(), Ordering::Release)
        });
    }
}
