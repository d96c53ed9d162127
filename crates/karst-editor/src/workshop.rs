//! What every tool and panel works on: the document, the game that shows it, the camera and the selection.

use std::collections::BTreeSet;
use std::time::Instant;

use glam::{DVec3, Vec3Swizzles};
use karst_app::Play;
use karst_core::{Error, Result};
use karst_game::settings::SETTINGS_FILE;
use karst_game::{Edit, Editing};
use karst_world::{Brush, Stroke};
use toml::{Table, Value};

use crate::camera::{Eye, Ray};
use crate::document::{Document, Id, Key, Scene};
use crate::objects::written_triple;
use crate::stage::Stage;

pub struct Workshop {
    pub play: Play,
    pub document: Document,
    pub(crate) stage: Stage,
    pub(crate) eye: Eye,
    pub selection: BTreeSet<Id>,
    /// The one that was selected last.
    pub(crate) active: Option<Id>,
    /// For the step that is under way, which ends when the hand lets go.
    step_name: &'static str,
    pub(crate) tiles: crate::tools::TileChoice,
    pub(crate) notice: Option<(String, bool, Instant)>,
    /// The scene that the game was last given to start with, and which of its starts the stage has.
    lent: Scene,
    staged_game: Option<u64>,
    /// Of the game's history, which knows nothing of the edits since.
    is_history_behind: bool,
}

impl Workshop {
    /// The game's world must have been lent the document's ground.
    pub fn new(play: Play, document: Document) -> Self {
        let mut shop = Self {
            eye: Eye::new(play.camera()),
            play,
            document,
            stage: Stage::default(),
            selection: BTreeSet::new(),
            active: None,
            step_name: "Edit",
            notice: None,
            tiles: Default::default(),
            lent: Scene::default(),
            staged_game: None,
            is_history_behind: false,
        };
        shop.document.include(SETTINGS_FILE, "format = 1\n");
        shop.lend_scene();
        shop
    }

    /// The game's next start will place the scene as it is now.
    pub(crate) fn lend_scene(&mut self) {
        self.lent = self.scene().clone();
        self.play.session.game.host_mut().scene_texts =
            [(self.document.scene_path.clone(), self.lent.text())].into();
    }

    pub fn restart(&mut self) {
        self.lend_scene();
        let outcome = self.play.restart();
        self.report(outcome);
    }

    /// The game has been put back to a moment that the stage knows.
    pub(crate) fn trust_stage(&mut self) {
        self.staged_game = Some(self.play.session.games_begun);
    }

    /// After the game has run on or gone back, its entities are looked up again.
    pub fn distrust_stage(&mut self) {
        self.staged_game = None;
    }

    pub fn scene(&self) -> &Scene {
        &self.document.draft.scene
    }

    /// `name` is what Undo will call it.
    pub fn edit(&mut self, name: &'static str) -> &mut Scene {
        self.step_name = name;
        &mut self.document.draft.scene
    }

    /// Sets or removes a key in the settings or the recipe.
    pub(crate) fn edit_text(
        &mut self,
        name: &'static str,
        path: &str,
        change: impl FnOnce(&str) -> Option<String>,
    ) {
        self.step_name = name;
        if let Some(text) = self.document.draft.texts.get(path).and_then(|text| change(text)) {
            self.document.draft.texts.insert(path.to_owned(), text.into());
        }
    }

    /// Makes the world show the draft.
    pub fn follow(&mut self) {
        if !self.play.session.has_started() {
            return;
        }
        let (game, begun) = (&mut self.play.session.game, self.play.session.games_begun);
        let mut outcome = Ok(());
        let staged = self.staged_game.replace(begun);
        if staged != Some(begun) {
            staged.is_some().then(|| self.stage.edited.clear());
            outcome = self
                .stage
                .adopt(game, &self.document.scene_path, &self.lent)
                .and_then(|()| self.stage.repeat_edits(game, &self.document));
            let world = game.world();
            for (origin, landform) in world
                .spaces()
                .filter_map(|(id, _)| world.landform(id))
                .filter(|(own, _)| !own.name.is_empty())
            {
                self.document.include(&origin.recipe_path(), &landform.recipe().text);
            }
        }
        let changed = self.stage.follow(game, &self.document);
        if changed != Ok(false) {
            self.is_history_behind = true;
            self.selection.retain(|id| self.document.draft.scene.object(id).is_some());
            self.active.take_if(|id| !self.selection.contains(id));
        }
        self.report(outcome.and(changed.map(drop)));
    }

    /// Makes one step of all that was done since the last.
    pub fn settle(&mut self) {
        self.follow();
        self.document.history.settle(std::mem::replace(&mut self.step_name, "Edit"), &self.document.draft);
    }

    /// Before the game runs on, or goes back.
    pub fn note_edits(&mut self) {
        self.settle();
        self.lend_scene();
        if std::mem::take(&mut self.is_history_behind) {
            let outcome = self.play.session.note_keyframe();
            self.report(outcome);
        }
    }

    /// Returns whether there was a step to take.
    pub fn step_back_or_on(&mut self, is_back: bool) -> bool {
        self.settle();
        let history = &mut self.document.history;
        let name = if is_back {
            history.undo().map(|name| format!("Undid: {name}"))
        } else {
            history.redo().map(|name| format!("Redid: {name}"))
        };
        let has_stepped = name.is_some();
        self.say(name.unwrap_or(format!("Nothing to {}", if is_back { "undo" } else { "redo" })));
        self.cancel();
        has_stepped
    }

    /// Drops all that was done since the last step.
    pub(crate) fn cancel(&mut self) {
        self.document.draft = self.document.history.settled().clone();
        self.follow();
    }

    pub fn save(&mut self) -> bool {
        self.settle();
        let saved = self.document.save();
        if saved.is_ok() {
            tracing::info!("saved the game's files");
            self.say("Saved");
        }
        self.report(saved).is_some()
    }

    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), false, Instant::now()));
    }

    /// An error is shown and logged, and the editor goes on.
    pub(crate) fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        let text = |error: Error| error.to_string();
        let fresh = |text: &String| {
            self.notice.as_ref().is_none_or(|(old, _, when)| old != text || when.elapsed().as_secs() > 5)
        };
        outcome
            .map_err(text)
            .map_err(|text| Some(text).filter(fresh))
            .map_err(|text| {
                text.iter().for_each(|text| tracing::error!("{text}"));
                self.notice = text.map(|text| (text, true, Instant::now())).or(self.notice.take());
            })
            .ok()
    }

    fn authoring<T>(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&mut karst_game::Game) -> Result<T>,
    ) -> Option<T> {
        self.follow();
        let game = &mut self.play.session.game;
        game.world_mut().set_authoring(true);
        let outcome = work(game);
        game.world_mut().set_authoring(false);
        let taken = self.stage.take_ground(game, &mut self.document.draft);
        (self.step_name, self.is_history_behind) = (name, true);
        self.report(taken.and(outcome))
    }

    /// Whether a recipe makes the space that is shown.
    pub fn is_generated(&self) -> bool {
        let game = &self.play.session.game;
        game.world().landform(game.space()).is_some()
    }

    pub fn stroke(&mut self, name: &'static str, brush: Brush, stroke: Stroke) {
        let space = self.play.session.game.space();
        self.authoring(name, |game| game.world_mut().stroke(space, brush, stroke));
    }

    pub fn set_tiles(
        &mut self,
        name: &'static str,
        layer: &str,
        cells: impl IntoIterator<Item = (glam::IVec2, karst_core::sheet::Cell)>,
    ) {
        let space = self.play.session.game.space();
        self.authoring(name, |game| game.world_mut().set_tiles(space, layer, cells));
    }

    pub fn edit_blocks(
        &mut self,
        name: &'static str,
        area: karst_world::blocks::Area,
        kind_at: impl Fn(glam::IVec3) -> Option<karst_world::generator::Kind>,
    ) {
        let space = self.play.session.game.space();
        self.authoring(name, |game| game.world_mut().edit_blocks(space, area, kind_at));
    }

    /// Calls a function of `editing.luau`. What it does to terrain and objects is done to the draft, or on an error not at all.
    pub fn ask(&mut self, name: &'static str, function: &str, arguments: &[Value]) -> Option<Option<Value>> {
        let (scene, selection) =
            (self.scene().clone(), self.selection.iter().map(|id| id.to_string()).collect());
        let (before, fields_of) =
            (self.document.draft.clone(), Box::new(move |id: &str| Some(scene.object(id)?.fields.clone())));
        let outcome = self.authoring(name, |game| {
            game.host_mut().editing = Some(Editing { selection, fields_of, edits: Vec::new() });
            let answer = game.script().and_then(|script| script.ask(function, arguments));
            let edits = game.host_mut().editing.take().map(|own| own.edits).unwrap_or_default();
            answer.map(|answer| (answer, edits))
        });
        let Some((answer, edits)) = outcome else {
            self.document.draft = before;
            return None;
        };
        edits.into_iter().for_each(|edit| apply(self.edit(name), edit));
        Some(answer)
    }

    /// Of an object, or of what would be one: its fields, with what its blueprint and behaviours give it.
    pub(crate) fn resolved(&self, fields: &Table) -> Table {
        let answer = self
            .play
            .session
            .game
            .script()
            .and_then(|script| script.ask("edit_resolve", &[fields.clone().into()]));
        if let Ok(Some(Value::Table(all))) = answer { all } else { fields.clone() }
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.selection = ids.into_iter().inspect(|id| self.active = Some(id.clone())).collect();
        self.active.take_if(|id| !self.selection.contains(id));
        if self.play.session.game.ticks() > 0 {
            // The game may have moved them, or used them up.
            let game = &mut self.play.session.game;
            let gone = self
                .selection
                .iter()
                .filter(|id| !self.stage.put_in_place(&mut game.world_mut(), &self.document.draft.scene, id));
            let gone = gone.cloned().collect();
            let outcome = self.stage.recast(game, &self.document, &gone);
            self.report(outcome);
        }
    }

    pub(crate) fn toggle(&mut self, id: Id) {
        let was_selected = self.selection.remove(&id);
        self.select(self.selection.clone().into_iter().chain((!was_selected).then_some(id)));
    }

    /// Stands a new object on a point, and selects it.
    pub fn place(&mut self, mut fields: Table, at: DVec3) -> Id {
        fields.insert("at".to_owned(), written_triple(at));
        let id = self.edit("Place").add(fields);
        self.follow();
        let lift_m = if self.eye.is_flat {
            0.0
        } else if self.stage.marked.contains_key(&id)
            && self.scene().object(&id).is_some_and(|own| own.fields.contains_key("light"))
        {
            2.0
        } else {
            self.lift_m(&id)
        };
        self.edit("Place").set(
            &Key::Object(id.clone()),
            &["at"],
            Some(written_triple(at + DVec3::Y * lift_m)),
        );
        self.select([id.clone()]);
        id
    }

    /// What the middle of the view is on.
    pub(crate) fn looked_at(&mut self) -> DVec3 {
        let found = self
            .surface_under(self.eye.ray(self.eye.area.center()), None)
            .filter(|own| own.distance(self.eye.position) < 2_000.0);
        let ahead = self.eye.pivot();
        found.unwrap_or(ahead.with_y(self.height_m(ahead.xz()).unwrap_or(ahead.y)))
    }

    pub fn drop_to_ground(&mut self) {
        for id in self.scene().tops(&self.selection) {
            let Some(mut pose) = self.scene().pose(&id) else { continue };
            let ground_m = self.height_m(pose.position.xz()).unwrap_or(f64::MIN);
            let ray = Ray {
                origin: pose.position.with_y(pose.position.y.max(ground_m) + 0.05),
                direction: DVec3::NEG_Y,
            };
            pose.position.y =
                self.surface_under(ray, Some(&id)).map_or(pose.position.y, |own| own.y + self.lift_m(&id));
            self.edit("Drop to ground").set_pose(&id, pose);
        }
    }

    pub(crate) fn focus(&mut self) {
        let spheres = || self.selection.iter().filter_map(|id| self.stage.sphere(id));
        let corners =
            spheres().map(|(centre, radius_m)| [centre - f64::from(radius_m), centre + f64::from(radius_m)]);
        if let Some([low, high]) = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) {
            self.eye.frame(low.midpoint(high), (1.3 * (high - low).max_element()).max(3.0));
        }
    }

    /// Looks down on a place from a little way off.
    pub(crate) fn go_to(&mut self, place: DVec3) {
        if self.eye.is_flat {
            return self.eye.frame(place, self.eye.distance_m);
        }
        self.eye.look.pitch_deg = self.eye.look.pitch_deg.min(-20.0);
        self.eye.frame(place, self.eye.distance_m.clamp(25.0, 400.0));
        let ground_m = self
            .height_m(self.eye.position.xz())
            .filter(|_| self.height_m(place.xz()) <= Some(place.y + 0.01));
        self.eye.position.y = self.eye.position.y.max(ground_m.unwrap_or(f64::MIN) + 3.0);
    }
}

fn apply(scene: &mut Scene, edit: Edit) {
    let set_all = |scene: &mut Scene, id: Id, mut fields: Table| {
        let parent = fields.remove("parent");
        if scene.object(&id).is_some() {
            parent.iter().for_each(|parent| scene.set_parent(&id, parent.as_str().map(Id::from).as_ref()));
            fields
                .into_iter()
                .for_each(|(key, value)| scene.set(&Key::Object(id.clone()), &[&key], Some(value)));
        }
    };
    match edit {
        Edit::Place(mut fields) => {
            fields.retain(|key, value| {
                key != "parent" || value.as_str().is_some_and(|parent| scene.object(parent).is_some())
            });
            scene.add(fields);
        }
        Edit::Set(id, fields) => set_all(scene, id.into(), fields),
        Edit::Remove(id) => scene.delete(&[id.into()].into()),
    }
}
