//! Pictures without a window.

use karst_core::Result;
use karst_core::frame::FrameData;
use karst_game::Settings;
use karst_render::{FrameStats, Gpu, Picture, Renderer};
use karst_world::Pace;

use crate::engine_shaders::EngineShaders;
use crate::show::{Moment, Show};
use crate::ui::Ui;

/// All that draws, and remembers what it has drawn. A window hands its own over when it closes.
pub struct Studio {
    pub gpu: Gpu,
    pub renderer: Renderer,
    pub format: wgpu::TextureFormat,
    pub frame: FrameData,
    pub ui: Ui,
    /// Last, so that all the rest has been dropped by then.
    pub _audit: Audit,
}

/// Names what is still on the GPU when it is dropped.
pub struct Audit(pub Gpu);

impl Drop for Audit {
    fn drop(&mut self) {
        (!std::thread::panicking()).then(|| self.0.name_leaks());
    }
}

impl Studio {
    pub fn headless(settings: &Settings) -> Result<Self> {
        let (gpu, format) = (Gpu::headless(settings.backend)?, Picture::FORMAT);
        let renderer = Renderer::new(&gpu, settings.render, format);
        let changes =
            EngineShaders::new(settings)?.and_then(|mut shaders| shaders.reread()).into_iter().collect();
        Ok(Self {
            _audit: Audit(gpu.clone()),
            gpu,
            renderer,
            format,
            frame: FrameData { inspection: settings.inspection, changes, ..FrameData::default() },
            ui: Ui::default(),
        })
    }

    /// Opening a GPU and reading files each take a while, so they are done at once.
    pub fn headless_while<T>(settings: &Settings, load: impl FnOnce() -> Result<T>) -> Result<(Self, T)> {
        std::thread::scope(|scope| {
            let studio = scope.spawn(|| Self::headless(settings));
            let loaded = load();
            let studio = studio.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            loaded.and_then(|loaded| Ok((studio?, loaded)))
        })
    }

    pub fn picture(&self, size: [u32; 2]) -> Result<Picture> {
        Picture::new(&self.gpu, size, self.format)
    }

    /// Draws the end of the last tick.
    pub fn draw(&mut self, show: &mut dyn Show, picture: &Picture, pace: Pace) -> Result<FrameStats> {
        let size = picture.size();
        self.frame.ui.clear();
        let overlays = show.fill(&mut self.frame, Moment { size, progress: 1.0, pace })?;
        self.ui.fill(&mut self.frame, &overlays, size);
        let mut stats = self.renderer.draw(&mut self.frame, &picture.view, size)?;
        stats.shader_fault.take().map_or(Ok(stats), Err)
    }
}
