//! A lone file: a model to orbit, a level to walk and fly in, or a Tiled map to look over.

mod viewer;

use std::sync::Arc;

use glam::DVec3;
use karst_assets::MAIN_SCRIPT;
use karst_assets::level::{Level, Role, Source};
use karst_assets::tiled::is_tiled_map;
use karst_core::frame::{Change, FrameData};
use karst_core::view::{Camera, Look};
use karst_core::{Error, Result};
use karst_game::Settings;
use serde_json::Value;
pub use viewer::Viewer;

use crate::Subject;
use crate::play::{Play, PlayOptions};
use crate::show::{Event, Moment, MouseUse, Show};
use crate::ui::Overlays;

const TOUR: &str = include_str!("tour.luau");
const KEYS: [(&str, &[&str]); 3] =
    [("fly", &["F", "PadNorth"]), ("run", &["ShiftLeft", "LeftStick"]), ("sink", &["C", "PadEast"])];
const MAP: &str = include_str!("map.luau");
const MAP_KEYS: [(&str, &[&str]); 3] = [
    ("drag", &["MouseLeft", "MouseMiddle", "MouseRight"]),
    ("nearer", &["WheelUp", "Equal", "RightBumper"]),
    ("farther", &["WheelDown", "Minus", "LeftBumper"]),
];
const HINT_TICKS: u64 = 360;

pub struct Visit {
    show: Box<dyn Show>,
    /// While it is being orbited: what is needed to walk in it instead.
    orbit: Option<(Subject, Settings, karst_assets::Stamps)>,
    /// Those that take the orbited one away.
    changes: Vec<Change>,
    seen_from: Camera,
    hint: Option<&'static str>,
}

/// Marks count only in a file that they make a level of.
pub fn load(subject: &Subject) -> Result<(Level, bool)> {
    let source = Source::load(&subject.files, subject.model.as_deref().unwrap_or_default())?;
    let is_level = source.is_level();
    Ok((Level::new(source, is_level), is_level))
}

impl Visit {
    pub fn new(
        subject: &Subject,
        settings: &Settings,
        camera: Option<Camera>,
        has_input: bool,
        options: PlayOptions,
    ) -> Result<Self> {
        if is_tiled_map(&subject.files, subject.model.as_deref().unwrap_or_default()) {
            let hint = options.has_window.then_some("Drag or use the arrows to move; the wheel zooms");
            // Its faults are the map's own, not a script's.
            karst_assets::Gallery::new(&subject.files).map(subject.model.as_deref().unwrap_or_default())?;
            let mut play = built_in(
                subject,
                settings,
                options,
                &MAP_KEYS,
                &MAP.replace("return viewer", &format!("return viewer({})", quoted_path(subject))),
            )?;
            play.fixed_camera = camera;
            return Ok(Self {
                show: Box::new(play),
                orbit: None,
                changes: Vec::new(),
                seen_from: Camera::default(),
                hint,
            });
        }
        let (stamps, has_window) = (karst_assets::Stamps::default(), options.has_window);
        let (level, is_level) = load(&Subject { files: subject.files.noting(&stamps), ..subject.clone() })?;
        let has_spawn = level.outline.nodes.iter().any(|node| node.role == Role::Spawn);
        let mut visit = Self {
            show: Box::new(Viewer::new(&level, camera)),
            orbit: None,
            changes: Vec::new(),
            seen_from: Camera::default(),
            hint: None,
        };
        if has_input || has_spawn || (is_level && has_window) {
            let own = Viewer::own_camera(&level.outline);
            let start = camera.or(own).unwrap_or_else(|| Viewer::framing(&level.outline));
            let mut play = tour(subject, settings, options, start, camera.is_none() || !has_window)?;
            (play.fixed_camera, play.opening_camera) = (camera.filter(|_| !has_window), camera.or(own));
            if is_level {
                play.session
                    .game
                    .world_mut()
                    .lend_level(subject.model.as_deref().unwrap_or_default(), Arc::new(level));
            }
            visit.show = Box::new(play);
        } else {
            level.log_warnings();
            visit.orbit = Some((subject.clone(), settings.clone(), stamps));
        }
        visit.hint = has_window.then(|| visit.keys());
        Ok(visit)
    }

    fn keys(&self) -> &'static str {
        if self.orbit.is_some() {
            "Drag to look round it; F goes in"
        } else {
            "WASD moves, Shift hurries, Space jumps or rises, C sinks, F flies or lands"
        }
    }
}

/// It reaches a script as data, byte by byte.
fn quoted_path(subject: &Subject) -> String {
    format!(
        "\"{}\"",
        subject
            .model
            .iter()
            .flat_map(|path| path.bytes())
            .map(|byte| format!("\\{byte:03}"))
            .collect::<String>()
    )
}

/// A small game, written against the public API.
fn built_in(
    subject: &Subject,
    settings: &Settings,
    options: PlayOptions,
    keys: &[(&str, &[&str])],
    script: &str,
) -> Result<Play> {
    let (files, mut settings) = (subject.files.with(&[(MAIN_SCRIPT, script.into())]), settings.clone());
    keys.iter().try_for_each(|(action, controls)| settings.bindings.bind(action, controls))?;
    Play::new(&Subject { files, ..subject.clone() }, &settings, options)
}

fn tour(
    subject: &Subject,
    settings: &Settings,
    options: PlayOptions,
    start: Camera,
    seeks_spawn: bool,
) -> Result<Play> {
    let path = quoted_path(subject);
    let (DVec3 { x, y, z }, Look { yaw_deg, pitch_deg }) = (
        start.position.clamp(DVec3::splat(-1e8), DVec3::splat(1e8)),
        Look::along(start.rotation.as_dquat() * DVec3::NEG_Z),
    );
    let call = format!(
        "return tour({path}, position({x:e}, {y:e}, {z:e}), {yaw_deg:e}, {:e}, {seeks_spawn})",
        pitch_deg.clamp(-89.0, 89.0)
    );
    built_in(subject, settings, options, &KEYS, &TOUR.replace("return tour", &call))
}

impl Show for Visit {
    fn start(&mut self) -> Result<()> {
        self.show.start()
    }

    fn tick(&mut self) -> Result<()> {
        self.show.tick()
    }

    fn ticks(&self) -> u64 {
        self.show.ticks()
    }

    fn has_quit(&self) -> bool {
        self.show.has_quit()
    }

    fn mouse(&self) -> MouseUse {
        self.show.mouse()
    }

    fn hear(&mut self, event: Event) -> Result<()> {
        let Some((subject, settings, _)) =
            self.orbit.take_if(|_| matches!(event, Event::Control(_, "F" | "PadNorth", 1.0)))
        else {
            return self.show.hear(event);
        };
        let options = PlayOptions { has_window: true, is_attended: true, ..PlayOptions::default() };
        self.show = Box::new(tour(&subject, &settings, options, self.seen_from, false)?);
        (self.changes, self.hint) = (Viewer::removal(), Some(self.keys()));
        self.show.start()
    }

    fn fill(&mut self, frame: &mut FrameData, moment: Moment) -> Result<Overlays> {
        frame.changes.append(&mut self.changes);
        let overlays = self.show.fill(frame, moment)?;
        self.seen_from = frame.views.first().map_or(self.seen_from, |view| view.camera);
        Ok(Overlays {
            label: overlays.label.or(self.hint.filter(|_| self.ticks() < HINT_TICKS).map(str::to_owned)),
            ..overlays
        })
    }

    fn reload_if_changed(&mut self) -> Result<()> {
        let Some((subject, _, stamps)) = &self.orbit else { return self.show.reload_if_changed() };
        if stamps.take_changed(&subject.files) {
            match load(&Subject { files: subject.files.noting(stamps), ..subject.clone() }) {
                Ok((level, _)) => {
                    level.log_warnings();
                    (self.show, self.changes) =
                        (Box::new(Viewer::new(&level, Some(self.seen_from))), Viewer::removal());
                }
                Err(error) => tracing::error!("{error}"),
            }
        }
        Ok(())
    }

    fn error(&self) -> Option<Error> {
        self.show.error()
    }

    fn summary(&self) -> Result<Value> {
        self.show.summary()
    }

    fn finish(&mut self, went_well: bool) -> Result<()> {
        self.show.finish(went_well)
    }
}
