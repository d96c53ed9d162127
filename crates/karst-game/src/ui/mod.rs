//! Turns the widgets that `draw` describes into triangles, and a player's pointing and typing into actions.

mod canvas;
mod editing;
mod fonts;
mod interaction;
mod layout;
mod lens;
mod paint;
mod pictures;

use glam::Vec4;
use karst_assets::{Files, Stamps};
use karst_core::Result;
use karst_core::frame::FrameData;
use karst_core::ui::Mark;
use karst_script::widgets::Screen;

use crate::settings::Bindings;
use canvas::Canvas;
use fonts::Fonts;
pub use fonts::check_font;
pub use interaction::{Gesture, Outcome, Surface};
pub use lens::Lens;
use pictures::Pictures;

/// The first is left for the engine's own overlays.
const GLYPH_ATLAS: u32 = 1;

/// The fonts and pictures that all players' screens share.
pub struct GameUi {
    files: Files,
    stamps: Stamps,
    /// Made when there is first something to show.
    fonts: Option<Fonts>,
    pictures: Pictures,
}

/// One player's part of a frame.
pub struct Pane {
    pub screen: Screen,
    pub lens: Lens,
    pub marks: Vec<Mark>,
    /// How far the world has faded to black.
    pub curtain: f32,
    pub bindings: Bindings,
}

impl GameUi {
    pub fn new(files: &Files) -> Self {
        let stamps = Stamps::default();
        Self { files: files.noting(&stamps), stamps, fonts: None, pictures: Pictures::default() }
    }

    /// Reads fonts and pictures again if one has been saved, and returns whether it did. A faulty one stays as it was.
    pub fn reload_if_changed(&mut self) -> bool {
        let has_changed = self.stamps.take_changed(&self.files);
        if has_changed {
            self.pictures.reload(&self.files);
            self.fonts.iter_mut().for_each(|fonts| fonts.reload(&self.files));
        }
        has_changed
    }

    /// Before a frame's first `add`.
    pub fn begin_frame(&mut self) {
        self.fonts.iter_mut().for_each(Fonts::begin_frame);
        self.pictures.begin_frame();
    }

    /// Whether glyphs were left out of this frame, and making it again would bring them in.
    pub fn is_incomplete(&self) -> bool {
        self.fonts.as_ref().is_some_and(Fonts::must_grow)
    }

    /// Lays out a player's widgets on their surface, and adds them to the frame.
    pub fn add(&mut self, frame: &mut FrameData, surface: &mut Surface, pane: &Pane) -> Result<()> {
        let Pane { screen, lens, marks, curtain, bindings } = pane;
        if screen.widgets.is_empty() && marks.is_empty() && *curtain == 0.0 {
            surface.adopt(Default::default());
            return Ok(());
        }
        let fonts = self.fonts.get_or_insert_with(Fonts::new);
        let mut canvas =
            Canvas { frame, fonts, pictures: &mut self.pictures, files: &self.files, clip: lens.area };
        canvas.fonts.prepare(canvas.frame);
        lens.draw_marks(&mut canvas, marks)?;
        canvas.fill(lens.area, 0.0, Vec4::W * curtain);
        surface.adopt(layout::place(&mut canvas, screen, lens, bindings)?);
        paint::paint(&mut canvas, surface, &screen.theme, lens.area.size().y / screen.height())
    }
}

impl karst_sim::flat::Letterer for GameUi {
    fn letter(
        &mut self,
        text: &str,
        font: Option<&String>,
        size_px: f32,
        width_px: Option<u32>,
        align: f32,
    ) -> Result<karst_core::material::Image> {
        use karst_script::widgets::Align;
        let mut lettering = fonts::Lettering::new(text, font.map(Into::into).as_ref(), size_px);
        (lettering.width_px, lettering.align) =
            (width_px, Some([Align::Start, Align::Center, Align::End][(2.0 * align) as usize]));
        self.fonts.get_or_insert_with(Fonts::new).picture(&self.files, lettering)
    }
}
