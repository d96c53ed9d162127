//! The thread that draws frames into the window, and keeps its surface alive.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use karst_core::frame::FrameData;
use karst_core::{Error, Result};
use karst_game::Settings;
use karst_render::{FrameStats, Gpu, Renderer};
use wgpu::{CurrentSurfaceTexture, PresentMode, Surface, SurfaceConfiguration, TextureFormat};
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use crate::headless::{Audit, Studio};
use crate::ui::Ui;

/// A frame on its way back.
pub struct Painted {
    pub frame: FrameData,
    /// `None` if the window could not show it.
    pub outcome: Result<Option<FrameStats>>,
}

struct Job {
    frame: FrameData,
    vsync: bool,
    size: [u32; 2],
    new_surface: Option<Surface<'static>>,
}

pub struct Painter {
    pub vsync: bool,
    jobs: Option<Sender<Job>>,
    thread: Option<JoinHandle<Canvas>>,
    instance: wgpu::Instance,
    surface_is_lost: Arc<AtomicBool>,
}

struct Canvas {
    gpu: Gpu,
    renderer: Renderer,
    /// `None` once lost, until the window's thread has made another.
    surface: Option<Surface<'static>>,
    configuration: SurfaceConfiguration,
    is_configured: bool,
}

impl Painter {
    pub fn new(window: &Arc<Window>, settings: &Settings, replies: EventLoopProxy<Painted>) -> Result<Self> {
        let (gpu, instance, surface) = Gpu::for_window(settings.backend, window)?;
        let configuration = configuration(&gpu, &surface, settings.window.vsync)?;
        let renderer = Renderer::new(&gpu, settings.render, configuration.format.remove_srgb_suffix());
        let mut canvas =
            Canvas { gpu, renderer, surface: Some(surface), configuration, is_configured: false };
        let (jobs, waiting) = channel::<Job>();
        let surface_is_lost = Arc::new(AtomicBool::new(false));
        let is_lost = Arc::clone(&surface_is_lost);
        let work = move || {
            for Job { mut frame, vsync, size, new_surface } in waiting {
                let mode = present_mode(vsync);
                canvas.is_configured &=
                    std::mem::replace(&mut canvas.configuration.present_mode, mode) == mode;
                canvas.surface = new_surface.or(canvas.surface);
                // The window waits for this frame, and would otherwise never draw another.
                let outcome = catch_unwind(AssertUnwindSafe(|| canvas.paint(&mut frame, size)))
                    .unwrap_or_else(|_| {
                        Err(Error::new("the renderer has failed").remedy("report it as a bug in Karst"))
                    });
                is_lost.store(canvas.surface.is_none(), Ordering::Relaxed);
                // This fails only when the loop has ended, and then no frame is wanted.
                let _ = replies.send_event(Painted { frame, outcome });
            }
            canvas.surface = None;
            canvas
        };
        let thread = std::thread::Builder::new()
            .name("karst-paint".to_owned())
            .spawn(work)
            .expect("the system should allow a thread");
        Ok(Self {
            vsync: settings.window.vsync,
            jobs: Some(jobs),
            thread: Some(thread),
            instance,
            surface_is_lost,
        })
    }

    pub fn paint(&mut self, window: &Arc<Window>, frame: FrameData, size: [u32; 2]) {
        // Some platforms make surfaces only on the window's own thread.
        let is_lost = self.surface_is_lost.load(Ordering::Relaxed);
        let new_surface = is_lost.then(|| self.instance.create_surface(Arc::clone(window)).ok()).flatten();
        let sent = self
            .jobs
            .as_ref()
            .is_some_and(|jobs| jobs.send(Job { frame, vsync: self.vsync, size, new_surface }).is_ok());
        assert!(sent, "the painter ends only when it is told to");
    }

    pub fn finish(mut self, frame: Option<FrameData>, ui: Ui) -> Studio {
        let Canvas { gpu, renderer, configuration, .. } =
            self.stop().expect("the painter ends only when it is told to");
        Studio {
            _audit: Audit(gpu.clone()),
            gpu,
            renderer,
            format: configuration.format.remove_srgb_suffix(),
            frame: frame.unwrap_or_default(),
            ui,
        }
    }

    fn stop(&mut self) -> Option<Canvas> {
        self.jobs = None;
        self.thread.take()?.join().ok()
    }
}

/// A driver must not be unloaded while it is still drawing.
impl Drop for Painter {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Canvas {
    fn paint(&mut self, frame: &mut FrameData, size: [u32; 2]) -> Result<Option<FrameStats>> {
        self.gpu.check_size(size)?;
        let Some(texture) = self.acquire(size) else { return self.renderer.skip(frame).map(|()| None) };
        let format = Some(self.configuration.format.remove_srgb_suffix());
        let view = texture.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        let stats = self.renderer.draw(frame, &view, size)?;
        // A failure here is the surface's, and shows when the next texture is asked for.
        self.forgiving(|| self.gpu.queue.present(texture));
        Ok(Some(stats))
    }

    fn acquire(&mut self, [width, height]: [u32; 2]) -> Option<wgpu::SurfaceTexture> {
        let surface = self.surface.as_ref()?;
        if !self.is_configured || (self.configuration.width, self.configuration.height) != (width, height) {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.is_configured =
                self.forgiving(|| surface.configure(&self.gpu.device, &self.configuration)).is_some();
        }
        let current = self.is_configured.then(|| self.forgiving(|| surface.get_current_texture())).flatten();
        match current {
            Some(CurrentSurfaceTexture::Success(texture)) => return Some(texture),
            Some(CurrentSurfaceTexture::Suboptimal(texture)) => {
                self.is_configured = false;
                return Some(texture);
            }
            Some(CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded) => {}
            Some(CurrentSurfaceTexture::Outdated) => self.is_configured = false,
            Some(CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation) | None => {
                tracing::debug!("the window's surface was lost, and will be made again");
                (self.surface, self.is_configured) = (None, false);
            }
        }
        None
    }

    /// A window can change or vanish at any moment, so errors about its surface are not the GPU's.
    fn forgiving<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let result = call();
        pollster::block_on(scope.pop()).is_none().then_some(result)
    }
}

fn present_mode(vsync: bool) -> PresentMode {
    if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync }
}

fn configuration(gpu: &Gpu, surface: &Surface, vsync: bool) -> Result<SurfaceConfiguration> {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    let offered = surface.get_capabilities(&gpu.adapter).formats;
    let format = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
        .into_iter()
        .find(|format| offered.contains(format));
    let (format, defaults) = format.zip(surface.get_default_config(&gpu.adapter, 1, 1)).ok_or_else(|| {
        Error::new("the GPU cannot draw 8-bit colour in this window")
            .remedy("choose another `render.backend`")
    })?;
    Ok(SurfaceConfiguration {
        format,
        view_formats: format.is_srgb().then(|| format.remove_srgb_suffix()).into_iter().collect(),
        present_mode: present_mode(vsync),
        ..defaults
    })
}
