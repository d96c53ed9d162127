//! The editor at work: it sends each event to the panels, the camera or the tool, and draws them all.

use std::time::{Duration, Instant};

use egui::{Context, TexturesDelta};
use karst_app::{Device, Event, Moment};
use karst_core::frame::FrameData;
use karst_core::render::RenderOptions;
use karst_core::{Result, TICK_SECONDS};
use karst_game::Keyframe;
use karst_sim::flat::Subject;
use karst_sim::{CameraMount, EntityId, PlayerId};

use crate::Workshop;
use crate::actions::ACTIONS;
use crate::input::{Input, button_named};
use crate::panels::{self, Dialog, Panels};
use crate::tools::{Hand, Tools};
use crate::viewport::Grip;

/// Above those of the game's UI and of the overlays.
const FIRST_ATLAS: u32 = 1 << 30;
const JOURNAL_EVERY: Duration = Duration::from_millis(700);
/// With no input, the panels are laid out anew only this often.
const IDLE_REFRESH: Duration = Duration::from_millis(200);

pub enum Mode {
    Editing,
    /// The game goes on from where it was held.
    Playing,
    /// A new game is being tried, after which the world goes back to this.
    Trying(Box<Keyframe>),
}

pub struct Editor {
    pub shop: Workshop,
    pub tools: Tools,
    pub panels: Panels,
    pub input: Input,
    pub mode: Mode,
    pub has_quit: bool,
    /// The button that is held in the view, and what it does.
    grip: Option<(&'static str, Grip)>,
    egui: Context,
    textures: TexturesDelta,
    /// The panels as last laid out, and when they are next due.
    laid_out: (Vec<egui::ClippedPrimitive>, Instant),
    journalled: Instant,
    has_drawn: bool,
}

impl Editor {
    pub fn new(shop: Workshop, render: RenderOptions) -> Self {
        let egui = Context::default();
        panels::theme::apply(&egui);
        Self {
            panels: Panels::new(&shop, render),
            shop,
            tools: Tools::default(),
            input: Input::default(),
            mode: Mode::Editing,
            has_quit: false,
            grip: None,
            egui,
            textures: TexturesDelta::default(),
            laid_out: (Vec::new(), Instant::now()),
            journalled: Instant::now(),
            has_drawn: false,
        }
    }

    pub fn is_typing(&self) -> bool {
        self.egui.egui_wants_keyboard_input() && self.egui.text_edit_focused()
    }

    fn is_over_view(&self) -> bool {
        let is_covered = self
            .egui
            .layer_id_at(self.input.pointer)
            .is_some_and(|layer| layer.order != egui::Order::Background);
        self.shop.eye.area.shrink(3.0).contains(self.input.pointer)
            && !is_covered
            && !self.is_asking()
            && !egui::Popup::is_any_open(&self.egui)
    }

    fn is_asking(&self) -> bool {
        self.panels.dialog(&self.shop).is_some()
    }

    pub fn hand(&self) -> Hand {
        let is_down = matches!(self.grip, Some((_, Grip::Tool)));
        let is_busy = self.grip.is_some() || self.input.has_a_button_down();
        Hand {
            pointer: self.input.pointer,
            keys: self.input.modifiers(),
            is_down,
            is_near: is_down || (!is_busy && self.is_over_view()),
        }
    }

    pub fn hear(&mut self, event: &Event) {
        let (before, grip) = (self.input.pointer, self.grip.map(|(_, grip)| grip));
        let is_for_view = grip.is_some() || (self.is_over_view() && !self.input.has_a_button_down());
        let is_the_panels = match event {
            Event::Pointer(_) | Event::Steer(..) => !is_for_view,
            Event::Control(_, name, _) if name.starts_with("Mouse") => !is_for_view,
            _ => {
                self.is_typing()
                    || self.is_asking()
                    || egui::Popup::is_any_open(&self.egui)
                    || matches!(event, Event::Control(_, _, 0.0) | Event::Lost(_))
            }
        };
        // The panels must see a drag move before it ends, however slow the frames are.
        if is_the_panels && matches!(event, Event::Control(..)) && self.input.has_news() {
            self.lay_out();
        }
        let was_typing = self.is_typing() || self.is_asking();
        self.input.hear(event, is_the_panels || (grip.is_none() && matches!(event, Event::Pointer(_))));
        match *event {
            Event::Pointer(_) if grip == Some(Grip::Tool) => {
                let hand = self.hand();
                self.tools.drag(&mut self.shop, hand, 0.0);
            }
            Event::Pointer(_) => {
                grip.into_iter().for_each(|grip| self.shop.steer(grip, self.input.pointer - before))
            }
            Event::Steer(Device::Desk, steering) if is_for_view => {
                self.shop.scroll(steering.zoom, grip == Some(Grip::Flying), self.input.pointer)
            }
            Event::Control(_, name, 0.0) if self.grip.is_some_and(|(button, _)| button == name) => {
                self.let_go()
            }
            Event::Lost(Device::Desk) => self.let_go(),
            Event::Control(_, name, 1.0) if button_named(name).is_some() && is_for_view && grip.is_none() => {
                self.take_hold(name)
            }
            Event::Control(_, "Escape" | "MouseRight", 1.0) if grip == Some(Grip::Tool) => {
                self.let_go_with(|editor| editor.shop.cancel());
            }
            Event::Control(Device::Desk, name, 1.0) | Event::Repeat(name)
                if grip.is_none() && !self.is_asking() =>
            {
                self.press(name, was_typing, matches!(event, Event::Repeat(_)));
            }
            Event::Dropped(ref path) => self.panels.assets.import(&mut self.shop, path),
            _ => {}
        }
        // A press and its release must not reach the panels in one pass, however slow the frames are.
        if is_the_panels && matches!(event, Event::Control(..) | Event::Repeat(_)) {
            self.lay_out();
        }
    }

    fn take_hold(&mut self, button: &'static str) {
        self.egui.memory_mut(egui::Memory::stop_text_input);
        self.lay_out();
        self.shop.settle();
        let grip = Grip::of(button, &self.input, self.shop.eye.is_flat);
        self.grip = Some((button, grip));
        if grip == Grip::Tool {
            self.tools.press(
                &mut self.shop,
                Hand {
                    is_down: true,
                    is_near: true,
                    pointer: self.input.pointer,
                    keys: self.input.modifiers(),
                },
            )
        } else {
            self.shop.take_pivot()
        }
    }

    fn let_go(&mut self) {
        self.let_go_with(|editor| editor.shop.settle());
    }

    fn let_go_with(&mut self, end: fn(&mut Self)) {
        let hand = self.hand();
        if let Some((_, Grip::Tool)) = self.grip.take() {
            self.tools.release(&mut self.shop, hand);
            end(self);
            self.refresh();
        }
    }

    fn press(&mut self, key: &str, is_typing: bool, is_repeat: bool) {
        let chord = self.input.chord(key);
        let works_now = |name: &str| {
            (!is_typing || name == "Save" || key.len() > 1 && key.starts_with('F') || chord == "Ctrl+K")
                && (!is_repeat || ["Undo", "Redo"].contains(&name) || key.starts_with("Bracket"))
        };
        if let Some(action) =
            ACTIONS.iter().find(|action| action.keys.contains(&&*chord) && works_now(action.name))
        {
            self.run(action.run);
        } else if !is_typing && self.tools.choose_by_key(&chord) {
            self.refresh();
        }
    }

    pub fn run(&mut self, action: fn(&mut Self)) {
        self.shop.settle();
        action(self);
        if matches!(self.mode, Mode::Editing) {
            self.shop.settle();
        }
        self.refresh();
    }

    fn refresh(&mut self) {
        self.laid_out.1 = Instant::now();
    }

    pub fn tick(&mut self) {
        if !self.is_typing() && !self.is_asking() {
            self.shop.fly(&self.input, matches!(self.grip, Some((_, Grip::Flying))), TICK_SECONDS);
        }
        if let hand @ Hand { is_down: true, .. } = self.hand() {
            self.tools.drag(&mut self.shop, hand, TICK_SECONDS);
        }
        if self.journalled.elapsed() > JOURNAL_EVERY {
            self.write_journal();
        }
    }

    pub fn write_journal(&mut self) {
        self.journalled = Instant::now();
        let outcome = self.shop.document.write_journal();
        self.shop.report(outcome);
    }

    pub fn look_outside(&mut self) -> Result<()> {
        if self.input.has_a_button_down() {
            return Ok(());
        }
        self.shop.document.look_outside();
        if self.shop.play.session.reload_changed()? {
            self.tools.forget_scripted();
            self.panels.forget_scripts();
            // A game that has not begun shows what its `start` now makes.
            if self.shop.play.session.game.ticks() == 0 && self.shop.play.session.fault.is_none() {
                self.shop.restart();
            }
        }
        self.shop.follow();
        self.tools.find_scripted(&mut self.shop);
        Ok(())
    }

    fn lay_out(&mut self) {
        let (egui, mut asked) = (self.egui.clone(), Vec::new());
        let output = egui.run_ui(self.input.take(), |ui| asked.extend(panels::show(self, ui)));
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.input.copied = text;
            }
        }
        self.textures.append(output.textures_delta);
        let delay =
            output.viewport_output.values().map(|own| own.repaint_delay).fold(IDLE_REFRESH, Duration::min);
        self.laid_out = (egui.tessellate(output.shapes, self.input.scale), Instant::now() + delay);
        if self.input.has_a_button_down() || self.is_typing() {
            self.shop.follow()
        } else {
            self.shop.settle()
        }
        asked.into_iter().for_each(|action| self.run(action));
    }

    pub fn fill(&mut self, frame: &mut FrameData, moment @ Moment { size, pace, .. }: Moment) {
        let is_first = !std::mem::replace(&mut self.has_drawn, true);
        let is_new = self.laid_out.0.is_empty() || self.input.size != size;
        self.input.fit(size);
        self.shop.follow();
        self.tools.suit(&self.shop);
        if matches!(pace, karst_world::Pace::Complete) {
            self.tools.find_scripted(&mut self.shop);
            self.panels.assets.waits = true;
        }
        // egui measures some things in one pass, and places them in the next.
        for _ in 0..if is_new {
            3
        } else {
            usize::from(self.input.has_news() || Instant::now() >= self.laid_out.1)
        } {
            self.lay_out();
        }
        self.panels.assets.waits = false;
        is_first.then(|| tracing::info!("editing"));
        let (screen, area) = (self.input.screen().size(), self.shop.eye.area);
        let shares = [
            area.left() / screen.x,
            area.top() / screen.y,
            area.right() / screen.x,
            area.bottom() / screen.y,
        ];
        let shown = self.shop.play.fill_world(frame, self.shop.eye.camera(), shares, moment);
        self.shop.report(shown);
        frame.options = Some(self.panels.light.effects(&self.shop));
        let sketched = self.sketch();
        for shapes in [&sketched, &self.laid_out.0] {
            karst_app::deliver(frame, FIRST_ATLAS, &mut self.textures, shapes, self.input.scale);
        }
    }

    /// What is drawn in the view follows the camera in every frame, so it is made apart from the panels.
    fn sketch(&mut self) -> Vec<egui::ClippedPrimitive> {
        let layer = egui::LayerId::new(egui::Order::Background, egui::Id::unique("sketch"));
        let sketch = crate::viewport::Sketch {
            painter: egui::Painter::new(self.egui.clone(), layer, self.shop.eye.area),
            lens: self.shop.eye.lens(),
        };
        self.panels.light.sketch(&self.shop, &sketch);
        sketch.objects(&self.shop);
        let hand = self.hand();
        self.tools.sketch(&mut self.shop, hand, &sketch);
        let shapes =
            self.egui.graphics_mut(|all| std::mem::take(all.entry(layer))).all_entries().cloned().collect();
        self.egui.tessellate(shapes, self.input.scale)
    }

    pub fn may_close(&mut self) -> bool {
        self.come_back();
        self.shop.settle();
        let is_saved = self.shop.document.is_saved();
        (!is_saved).then(|| self.panels.open(Dialog::Closing));
        self.refresh();
        is_saved
    }

    fn leave(&mut self) {
        self.shop.note_edits();
        self.write_journal();
        self.input.release_all();
    }

    pub fn go_on(&mut self) {
        if self.shop.play.session.game.ticks() == 0 {
            return self.try_game(None);
        }
        self.leave();
        self.mode = Mode::Playing;
    }

    pub fn play_from_here(&mut self) {
        let place = self.shop.looked_at();
        self.try_game(Some(place));
    }

    fn try_game(&mut self, place: Option<glam::DVec3>) {
        self.leave();
        let before = self.shop.play.session.game.keyframe();
        let Some(before) = self.shop.report(before) else { return };
        self.shop.restart();
        self.mode = Mode::Trying(Box::new(before));
        if place.is_some() {
            // The game may not place the open scene by itself.
            let path = [self.shop.document.scene_path.as_str().into()];
            let placed =
                self.shop.play.session.game.script().and_then(|script| script.ask("place_scene", &path));
            self.shop.report(placed);
        }
        let (mut world, yaw_deg) = (self.shop.play.session.game.world_mut(), self.shop.eye.look.yaw_deg);
        let followed = world.players.get(&PlayerId::FIRST).and_then(|own| {
            match (own.camera.mount, own.camera.flat.following.map(|own| own.subject)) {
                (_, Some(Subject::Entity(entity))) | (CameraMount::Follow { entity, .. }, _) => Some(entity),
                _ => None,
            }
        });
        let is_character = |id: EntityId| world.character(id).is_ok() || world.walker(id).is_ok();
        let hero = followed.or_else(|| world.ids().into_iter().find(|id| is_character(*id)));
        let lift_m = if hero.is_some_and(is_character) { 0.05 } else { 1.5 };
        if let Some((hero, place)) = hero.zip(place) {
            _ = world.set_pose(hero, |pose| pose.position = place + glam::DVec3::Y * lift_m);
            world.bring_children(hero);
            world.players.values_mut().take(1).for_each(|player| player.camera.turn.yaw_deg = yaw_deg);
        }
        drop(world);
        _ = self.shop.play.session.note_keyframe();
        tracing::info!("playing; F12 goes back to the editor");
    }

    pub fn come_back(&mut self) {
        match std::mem::replace(&mut self.mode, Mode::Editing) {
            Mode::Editing => return,
            Mode::Playing => {
                self.shop.eye = crate::camera::Eye {
                    area: self.shop.eye.area,
                    ..crate::camera::Eye::new(self.shop.play.camera())
                };
                self.shop.distrust_stage();
            }
            Mode::Trying(before) => {
                let outcome = self.shop.play.return_to(&before);
                if self.shop.report(outcome).is_some() {
                    self.shop.trust_stage()
                } else {
                    self.shop.restart()
                }
            }
        }
        self.shop.play.hold();
        self.refresh();
        tracing::info!("editing");
    }
}
