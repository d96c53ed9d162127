//! The window's loop. Ticks and input stay on this thread, and frames are drawn on another, so a
//! slow picture never slows the game or loses a press.

pub(crate) mod clock;
mod devices;
mod figures;
mod gamepads;
mod painter;

use std::sync::Arc;
use std::time::{Duration, Instant};

use karst_core::frame::FrameData;
use karst_core::render::Inspection;
use karst_core::{Error, Result};
use karst_game::Settings;
use karst_render::FrameStats;
use karst_world::Pace;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use crate::engine_shaders::EngineShaders;
use crate::headless::Studio;
use crate::run::{DEFAULT_PICTURE, Ending};
use crate::show::{Moment, Show};
use crate::ui::{Page, Tone, Ui};
use clock::Clock;
use devices::Devices;
use figures::Figures;
use painter::{Painted, Painter};

const RELOAD_CHECK: Duration = Duration::from_millis(100);

/// The share of the screen that a window fills, unless it is given a size.
const SCREEN_SHARE: f64 = 0.8;

/// Returns what drew the window, for a last picture.
pub fn run(
    show: &mut dyn Show,
    name: &str,
    settings: &Settings,
    size: Option<[u32; 2]>,
    ending: &Ending,
    drawn: &mut Option<FrameStats>,
) -> Result<Studio> {
    let event_loop = EventLoop::with_user_event().build().map_err(|error| no_window(&error))?;
    event_loop.listen_device_events(DeviceEvents::Always);
    let mut app = App {
        devices: Devices::new(settings),
        show,
        settings,
        title: settings.window.title.as_deref().unwrap_or(name),
        size: size.or(settings.window.size),
        ending,
        proxy: event_loop.create_proxy(),
        open: None,
        was_fullscreen: settings.window.fullscreen,
        frame: Some(FrameData::default()),
        ui: Ui::default(),
        engine_shaders: EngineShaders::new(settings)?,
        clock: None,
        last_fill: None,
        next_fill: Instant::now(),
        last_reload_check: Instant::now(),
        figures: Figures::default(),
        failure: None,
    };
    app.show.start()?;
    event_loop.run_app(&mut app).map_err(|error| no_window(&error))?;

    *drawn = app.figures.last_frame;
    let error = app.failure.or_else(|| app.show.error());
    match (app.open, error) {
        (Some((_, painter)), None) => Ok(painter.finish(app.frame, app.ui)),
        (_, error) => Err(error.unwrap_or_else(|| no_window(&"it was closed before it opened"))),
    }
}

fn no_window(cause: &dyn std::fmt::Display) -> Error {
    // winit puts the place in its own source before the cause.
    let cause = cause.to_string();
    let cause = cause
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*cause, |(_, cause)| cause);
    Error::new(format!("no window can be opened: {}", cause.trim_end_matches('.')))
        .remedy("run it on a desktop, or use `--headless --ticks 60 --screenshot picture.png`")
}

struct App<'a> {
    show: &'a mut dyn Show,
    settings: &'a Settings,
    title: &'a str,
    size: Option<[u32; 2]>,
    ending: &'a Ending,
    proxy: EventLoopProxy<Painted>,
    /// By the settings. F11 may have changed it since.
    was_fullscreen: bool,
    open: Option<(Arc<Window>, Painter)>,
    /// `None` while the painter has it.
    frame: Option<FrameData>,
    ui: Ui,
    engine_shaders: Option<EngineShaders>,
    devices: Devices,
    /// It starts with the first picture, so that no tick goes unseen.
    clock: Option<Clock>,
    last_fill: Option<Instant>,
    next_fill: Instant,
    last_reload_check: Instant,
    figures: Figures,
    failure: Option<Error>,
}

impl App<'_> {
    fn open(&self, event_loop: &ActiveEventLoop) -> Result<(Arc<Window>, Painter)> {
        let screen = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let screen = screen.map(|monitor| <[u32; 2]>::from(monitor.size())).filter(|size| !size.contains(&0));
        let fitted = screen.map(|size| size.map(|side| (f64::from(side) * SCREEN_SHARE) as u32));
        let fullscreen = self.settings.window.fullscreen;
        let size = screen.filter(|_| fullscreen).or(self.size).or(fitted).unwrap_or(DEFAULT_PICTURE);
        let attributes = Window::default_attributes()
            .with_title(self.title)
            .with_inner_size(PhysicalSize::<u32>::from(size))
            .with_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(attributes).map_err(|error| no_window(&error))?);
        let painter = Painter::new(&window, self.settings, self.proxy.clone())?;
        Ok((window, painter))
    }

    fn advance(&mut self, now: Instant) -> Result<()> {
        if now - self.last_reload_check > RELOAD_CHECK {
            self.last_reload_check = now;
            self.show.reload_if_changed()?;
        }
        self.devices.poll(now).into_iter().try_for_each(|event| self.show.hear(event))?;
        while !self.ending.is_due(self.show) && self.clock.as_mut().is_some_and(|clock| clock.take_tick(now))
        {
            self.show.tick()?;
        }
        if let Some((window, _)) = self.open.as_ref().filter(|_| self.clock.is_some()) {
            self.devices.follow(window, self.show.mouse(), self.show.is_typing());
        }
        if self.ending.is_due(self.show) { Ok(()) } else { self.paint(Instant::now()) }
    }

    fn paint(&mut self, now: Instant) -> Result<()> {
        let Some((window, painter)) = self.open.as_mut().filter(|_| now >= self.next_fill) else {
            return Ok(());
        };
        let size = self.devices.window_size;
        if self.frame.is_some() && (size.contains(&0) || window.is_minimized() == Some(true)) {
            self.clock.get_or_insert_with(|| Clock::new(now));
            return Ok(());
        }
        let Some(mut frame) = self.frame.take() else { return Ok(()) };
        let pace = self
            .last_fill
            .replace(now)
            .map_or(Pace::Complete, |last| Pace::Live { elapsed_s: (now - last).as_secs_f64() });
        let progress = self.clock.as_ref().map_or(1.0, |clock| clock.progress(now));
        frame.ui.clear();
        let mut overlays = self.show.fill(&mut frame, Moment { size, progress, pace })?;
        if let Some(new) = overlays.settings.take() {
            if std::mem::replace(&mut self.was_fullscreen, new.window.fullscreen) != new.window.fullscreen {
                window.set_fullscreen(new.window.fullscreen.then_some(Fullscreen::Borderless(None)));
            }
            self.devices.look_scale = devices::look_scale(&new);
            (frame.options, painter.vsync) = (Some(new.render), new.window.vsync);
        }
        overlays.figures = self.devices.shows_figures.then(|| self.figures.text(now, self.show));
        overlays.network =
            overlays.network.or_else(|| self.devices.shows_figures.then(|| self.show.network_graph())?);
        overlays.figures.is_none().then(|| self.figures.hide());
        if let (Some(fault), None) = (self.figures.shader_fault(), &overlays.page) {
            let footer = vec![(Tone::Faint, "Save the file with the fix.".to_owned())];
            overlays.page =
                Some(Page { is_error: true, lines: vec![(Tone::Title, fault.to_string())], footer });
        }
        if self.devices.inspection != Inspection::Picture {
            if !overlays.keeps_ui {
                frame.ui.clear();
            }
            overlays.label = Some(format!("Showing {}; F4 shows the next", self.devices.inspection.name()));
        }
        frame.freezes_culling = self.devices.freezes_culling;
        if frame.freezes_culling {
            overlays.label = Some("Culling is frozen; F9 lets it go on".to_owned());
        } else if self.devices.inspection == Inspection::Rooms {
            overlays.label = Some(
                "Rooms: green are drawn and red are culled. F9 freezes the culling; F4 shows the next"
                    .to_owned(),
            );
        }
        frame.changes.extend(self.engine_shaders.as_mut().and_then(EngineShaders::reread));
        (frame.inspection, frame.times_passes) = (self.devices.inspection, self.devices.shows_figures);
        self.ui.fill(&mut frame, &overlays, size);
        painter.paint(window, frame, size);
        Ok(())
    }
}

impl ApplicationHandler<Painted> for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match self.open(event_loop) {
                Ok(open) => self.devices.window_size = self.open.insert(open).0.inner_size().into(),
                Err(error) => self.failure = Some(error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &self.open) {
            (WindowEvent::CloseRequested, _) if !self.show.may_close() => {}
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, _) => event_loop.exit(),
            (event, Some((window, _))) => self.devices.window_event(window, &event),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            self.devices.mouse_moved(delta.into());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Painted { frame, outcome }: Painted) {
        let now = Instant::now();
        self.frame = Some(frame);
        self.clock.get_or_insert_with(|| Clock::new(now));
        match outcome {
            Ok(Some(stats)) => {
                if let Some(fault) =
                    stats.shader_fault.as_ref().filter(|new| Some(*new) != self.figures.shader_fault())
                {
                    tracing::error!("{fault}");
                }
                self.figures.count(now, stats);
            }
            // A hidden window gives no vsync to wait for.
            Ok(None) => self.next_fill = now + Duration::from_millis(15),
            Err(error) => {
                // The game itself is sound, so it is saved as at any other end.
                tracing::info!("the picture has failed, so the game is ended, and saved if it has a save");
                self.failure = self.show.finish(true).err().or(Some(error));
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.failure.is_none() {
            self.failure = self.advance(Instant::now()).err();
        }
        if self.failure.is_some() || self.ending.is_due(self.show) {
            return event_loop.exit();
        }
        let wake = self.clock.as_ref().map_or_else(|| Instant::now() + RELOAD_CHECK, Clock::next_tick);
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }
}
