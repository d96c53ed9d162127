//! What F3 shows.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use karst_render::FrameStats;

use crate::memory;

/// Slow enough to read.
const REFRESH: Duration = Duration::from_millis(250);
const AVERAGED: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Figures {
    pub last_frame: Option<FrameStats>,
    /// When recent frames were shown.
    frames: VecDeque<Instant>,
    text: Option<(Instant, String)>,
}

impl Figures {
    pub fn count(&mut self, now: Instant, stats: FrameStats) {
        self.last_frame = Some(stats);
        self.frames.push_back(now);
        while self.frames.len() > 2 && now - self.frames[0] > AVERAGED {
            self.frames.pop_front();
        }
    }

    pub fn shader_fault(&self) -> Option<&karst_core::Error> {
        self.last_frame.as_ref()?.shader_fault.as_ref()
    }

    pub fn text(&mut self, now: Instant, (loaded, pending): (usize, usize)) -> String {
        self.text.take_if(|(written, _)| now - *written > REFRESH);
        let write = || {
            let gaps = self
                .frames
                .iter()
                .zip(self.frames.iter().skip(1))
                .map(|(a, b)| (*b - *a).as_secs_f64() * 1_000.0);
            let mean_ms = gaps.clone().sum::<f64>() / gaps.len().max(1) as f64;
            let FrameStats { draw_calls, triangles, rooms_drawn, pass_ms, .. } =
                self.last_frame.clone().unwrap_or_default();
            let rows = [
                ("frame", format!("{mean_ms:.1} ms")),
                ("slowest", format!("{:.1} ms", gaps.fold(0.0, f64::max))),
                ("draw calls", draw_calls.to_string()),
                ("triangles", triangles.to_string()),
                ("rooms", rooms_drawn.to_string()),
                ("chunks", loaded.to_string()),
                ("on the way", pending.to_string()),
                ("memory", format!("{:.0} MB", memory::resident_mb())),
            ];
            let rows =
                rows.into_iter().chain(pass_ms.into_iter().map(|(pass, ms)| (pass, format!("{ms:.2} ms"))));
            (now, rows.map(|(name, value)| format!("{name:<11}{value:>10}")).collect::<Vec<_>>().join("\n"))
        };
        self.text.get_or_insert_with(write).1.clone()
    }
}
