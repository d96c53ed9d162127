//! A game with the editor round it: F12 goes from one to the other.

use karst_app::{Event, Moment, MouseUse, Overlays, Play, RunOptions, Show};
use karst_core::frame::FrameData;
use karst_core::render::RenderOptions;
use karst_core::view::Camera;
use karst_core::{Error, Result};
use karst_game::Settings;
use karst_sim::PlayerId;
use serde_json::Value;

use crate::Workshop;
use crate::camera::Eye;
use crate::document::Document;
use crate::editor::{Editor, Mode};

const KEY: &str = "F12";
const HINT_TICKS: u64 = 240;

/// It has one or the other.
pub struct Shell {
    play: Option<Play>,
    pub editor: Option<Editor>,
    render: RenderOptions,
    camera: Option<Camera>,
    ticks: u64,
}

/// For `karst run`: the editor opens at a key, if the game is still being made.
pub fn behind(play: Play, settings: &Settings, _: &RunOptions) -> Result<Box<dyn Show>> {
    Ok(if play.is_in_the_making() { Box::new(Shell::new(play, settings, None)) } else { Box::new(play) })
}

/// For `karst edit`.
pub fn in_front(mut play: Play, settings: &Settings, options: &RunOptions) -> Result<Box<dyn Show>> {
    play.fixed_camera = None;
    let mut shell = Shell::new(play, settings, options.camera);
    shell.open().map(|()| Box::new(shell) as Box<dyn Show>)
}

impl Shell {
    pub fn new(play: Play, settings: &Settings, camera: Option<Camera>) -> Self {
        Self { play: Some(play), editor: None, render: settings.render, camera, ticks: 0 }
    }

    /// On an error it still has the game.
    pub fn open(&mut self) -> Result<()> {
        let document = Document::open(&self.play().files)?;
        self.play_mut().session.game.world_mut().lend_authored(document.authored())?;
        let mut play = self.play.take().expect("it is opened once");
        play.hold();
        self.editor = Some(Editor::new(Workshop::new(play, document), self.render));
        Ok(())
    }

    fn play(&self) -> &Play {
        self.editor
            .as_ref()
            .map(|editor| &editor.shop.play)
            .or(self.play.as_ref())
            .expect("it has one or the other")
    }

    fn play_mut(&mut self) -> &mut Play {
        self.editor
            .as_mut()
            .map(|editor| &mut editor.shop.play)
            .or(self.play.as_mut())
            .expect("it has one or the other")
    }

    fn editing(&self) -> Option<&Editor> {
        self.editor.as_ref().filter(|editor| matches!(editor.mode, Mode::Editing))
    }

    fn editing_mut(&mut self) -> Option<&mut Editor> {
        self.editor.as_mut().filter(|editor| matches!(editor.mode, Mode::Editing))
    }
}

impl Show for Shell {
    fn start(&mut self) -> Result<()> {
        self.play_mut().start()?;
        if let Some(Editor { shop, .. }) = &mut self.editor {
            shop.follow();
            shop.eye = Eye::new(self.camera.unwrap_or(shop.play.camera()));
            if shop.play.is_flat() {
                shop.eye = Eye::new(Camera { position: shop.eye.position, ..shop.play.camera() });
            } else if self.camera.is_none() {
                let ahead = shop.eye.position + shop.eye.look.forward().with_y(0.0) * 12.0;
                shop.eye.look.pitch_deg = -22.0;
                shop.go_to(
                    ahead.with_y(shop.height_m(glam::Vec3Swizzles::xz(ahead)).unwrap_or(ahead.y - 2.0)),
                );
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        if let Some(editor) = self.editing_mut() {
            editor.tick();
            return Ok(());
        }
        self.play_mut().tick()?;
        if let Some(editor) = self.editor.as_mut().filter(|editor| editor.shop.play.has_quit()) {
            editor.shop.play.session.game.host_mut().quit_requested = false;
            editor.come_back();
        }
        Ok(())
    }

    fn ticks(&self) -> u64 {
        self.play.as_ref().map_or(self.ticks, Show::ticks)
    }

    fn has_quit(&self) -> bool {
        self.editor.as_ref().map_or_else(|| self.play().has_quit(), |editor| editor.has_quit)
    }

    fn may_close(&mut self) -> bool {
        self.editor.as_mut().is_none_or(Editor::may_close)
    }

    fn mouse(&self) -> MouseUse {
        self.editing().map_or_else(|| self.play().mouse(), |_| MouseUse::Pointing)
    }

    fn is_typing(&self) -> bool {
        self.editing().map_or_else(|| self.play().is_typing(), Editor::is_typing)
    }

    fn hear(&mut self, event: Event) -> Result<()> {
        if let Some(editor) = self.editing_mut() {
            editor.hear(&event);
            return Ok(());
        }
        let is_free = || self.editor.is_some() || !self.play().session.bindings(PlayerId::FIRST).uses(KEY);
        if !(matches!(event, Event::Control(_, KEY, 1.0)) && is_free()) || self.play().is_online() {
            return self.play_mut().hear(event);
        }
        match &mut self.editor {
            Some(editor) => editor.come_back(),
            None => {
                if let Err(error) = self.open() {
                    self.play_mut().session.setback = Some(error);
                }
            }
        }
        Ok(())
    }

    fn fill(&mut self, frame: &mut FrameData, moment: Moment) -> Result<Overlays> {
        if let Some(editor) = self.editing_mut() {
            editor.fill(frame, moment);
            return Ok(Overlays { keeps_ui: true, ..Overlays::default() });
        }
        let overlays = self.play_mut().fill(frame, moment)?;
        let hint = (self.editor.is_some() && self.play().session.game.ticks() < HINT_TICKS)
            .then(|| format!("{KEY} goes back to the editor"));
        Ok(Overlays { label: overlays.label.or(hint), ..overlays })
    }

    fn reload_if_changed(&mut self) -> Result<()> {
        match self.editing_mut() {
            Some(editor) => editor.look_outside(),
            None => self.play_mut().reload_if_changed(),
        }
    }

    fn error(&self) -> Option<Error> {
        self.play.as_ref()?.error()
    }

    fn chunks(&self) -> (usize, usize) {
        self.play().chunks()
    }

    fn script(&self) -> Option<&karst_game::Script> {
        self.play().script()
    }

    fn is_live(&self) -> bool {
        self.play().is_live()
    }

    fn network_graph(&self) -> Option<karst_app::NetworkGraph> {
        self.play().network_graph()
    }

    fn summary(&self) -> Result<Value> {
        self.play().summary()
    }

    fn finish(&mut self, went_well: bool) -> Result<()> {
        self.editor.iter_mut().for_each(Editor::write_journal);
        // A world that has been edited is not what a player would want saved.
        let went_well = went_well && self.editor.is_none();
        self.play_mut().finish(went_well)
    }
}
