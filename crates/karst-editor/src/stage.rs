//! Keeps the game's world showing the draft.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use karst_core::Result;
use karst_game::Game;
use karst_sim::{EntityId, World};
use karst_world::generator::Recipe;
use rustc_hash::FxHashMap;
use toml::Value;

use crate::document::{Document, Draft, Id, Key, Piece, Scene};
use crate::objects::table;

const POSE_KEYS: [&str; 3] = ["at", "rotation_deg", "scale"];

/// An object, as it stands in the world.
pub struct Actor {
    pub id: Id,
    pub entity: EntityId,
}

#[derive(Default)]
pub struct Stage {
    shown: Draft,
    pub actors: Vec<Actor>,
    /// Round each actor, in a list of their own so that a click can run through them all.
    pub spheres: Vec<(DVec3, f32)>,
    numbers: FxHashMap<Id, usize>,
    /// Those that are not drawn, or are only placeholders, with what is wrong.
    pub marked: BTreeMap<Id, Option<String>>,
    /// The models that the game scatters by rules that are not the scene's.
    pub own_rules: Vec<String>,
    /// The game's own sky, before the scene's.
    own_sky: Option<karst_core::frame::Sky>,
    /// It goes up when objects come, go, or change their names or parents.
    pub cast_changes: u64,
    /// Since the game began. Its history has them as they were.
    pub edited: BTreeSet<Id>,
}

impl Stage {
    /// Takes over the entities of a game that has started with `scene` as its file.
    pub fn adopt(&mut self, game: &mut Game, path: &str, scene: &Scene) -> Result<()> {
        let edited = std::mem::take(&mut self.edited);
        *self = Self { cast_changes: self.cast_changes + 1, edited, ..Self::default() };
        (self.shown.scene, self.shown.ground) = (scene.clone(), game.world_mut().authored()?.layer);
        game.script()?.ask("place_scene", &[path.into()])?;
        let world = game.world();
        let is_planted = |model: &&str| {
            scene.pieces().any(|own| matches!(own.key, Key::Plants(_)) && own.text_of("model") == Some(model))
        };
        self.own_rules = world
            .space(game.space())
            .scattered_models()
            .filter(|model| !is_planted(model))
            .map(str::to_owned)
            .collect();
        for entity in world.ids() {
            let placing = world
                .identity(entity)?
                .placing
                .as_ref()
                .filter(|own| own.scene == path)
                .map(|own| Id::from(&*own.id));
            placing.into_iter().for_each(|id| self.note(&world, id, entity));
        }
        Ok(())
    }

    pub fn entity(&self, id: &str) -> Option<EntityId> {
        self.numbers.get(id).map(|number| self.actors[*number].entity)
    }

    pub fn sphere(&self, id: &str) -> Option<(DVec3, f32)> {
        self.numbers.get(id).map(|number| self.spheres[*number])
    }

    fn note(&mut self, world: &World, id: Id, entity: EntityId) {
        let (figure, origin) =
            (world.figure(entity), world.pose(entity).map(|pose| pose.position).unwrap_or_default());
        let fault = world.identity(entity).ok().and_then(|own| own.placing.as_ref()?.fault.clone());
        _ = if figure.is_none() || fault.is_some() {
            self.marked.insert(id.clone(), fault)
        } else {
            self.marked.remove(&id)
        };
        let sphere = figure.map_or((origin, 0.0), |own| {
            let reach = own.world_from_model.matrix3.abs() * own.bounds.size().as_dvec3() / 2.0;
            (own.world_from_model.transform_point3(own.bounds.centre().as_dvec3()), reach.length() as f32)
        });
        match self.numbers.get(&id) {
            Some(&number) => (self.actors[number].entity, self.spheres[number]) = (entity, sphere),
            None => {
                self.numbers.insert(id.clone(), self.actors.len());
                self.actors.push(Actor { id, entity });
                self.spheres.push(sphere);
            }
        }
    }

    fn dismiss(&mut self, game: &Game, id: &str) -> Result<()> {
        let Some(number) = self.numbers.remove(id) else { return Ok(()) };
        let Actor { entity, .. } = self.actors.swap_remove(number);
        self.spheres.swap_remove(number);
        self.actors
            .get(number)
            .into_iter()
            .for_each(|moved| _ = self.numbers.insert(moved.id.clone(), number));
        self.marked.remove(id);
        game.script()?.ask("edit_despawn", &[(entity.0 as f64).into()]).map(drop)
    }

    /// After the game may have gone back to before some edits.
    pub fn repeat_edits(&mut self, game: &Game, document: &Document) -> Result<()> {
        let edited = self.edited.clone();
        edited.iter().try_for_each(|id| self.dismiss(game, id))?;
        self.recast(game, document, &edited)
    }

    /// Spawns these anew, with their children.
    pub fn recast(&mut self, game: &Game, document: &Document, ids: &BTreeSet<Id>) -> Result<()> {
        let scene = &document.draft.scene;
        for id in if ids.is_empty() { Vec::new() } else { scene.with_children(ids) } {
            self.dismiss(game, &id)?;
            let Some(piece) = scene.object(&id) else { continue };
            let parent = piece
                .text_of("parent")
                .and_then(|parent| self.entity(parent))
                .filter(|own| game.world().exists(*own));
            let arguments = [
                document.scene_path.as_str().into(),
                (*id).into(),
                piece.fields.clone().into(),
                (parent.map_or(0, |own| own.0) as f64).into(),
            ];
            let entity = game.script()?.ask("edit_spawn", &arguments)?.and_then(|own| own.as_float());
            entity
                .into_iter()
                .for_each(|entity| self.note(&game.world(), id.clone(), EntityId(entity as u64)));
        }
        Ok(())
    }

    /// Returns whether it is there to be moved.
    pub fn put_in_place(&mut self, world: &mut World, scene: &Scene, id: &str) -> bool {
        let (Some(entity), Some(wanted), Some(piece)) = (self.entity(id), scene.pose(id), scene.object(id))
        else {
            return false;
        };
        // Its blueprint may have a turn and a scale of its own.
        let is_its_own = |key| piece.fields.contains_key(key) || !piece.fields.contains_key("blueprint");
        let moved = world.set_pose(entity, |pose| {
            pose.position = wanted.position;
            pose.rotation =
                if is_its_own("rotation_deg") { wanted.rotation.normalize() } else { pose.rotation };
            pose.scale = if is_its_own("scale") { wanted.scale } else { pose.scale };
        });
        world.bring_children(entity);
        for own in world.with_dependents(entity) {
            let id = world.identity(own).ok().and_then(|own| Some(Id::from(&*own.placing.as_ref()?.id)));
            id.filter(|id| self.entity(id) == Some(own)).into_iter().for_each(|id| self.note(world, id, own));
        }
        moved.is_ok()
    }

    /// Returns whether anything had changed.
    pub fn follow(&mut self, game: &mut Game, document: &Document) -> Result<bool> {
        let (draft, before) = (&document.draft, std::mem::replace(&mut self.shown, document.draft.clone()));
        let has_new_ground = draft.ground.changes_since(&before.ground).is_none_or(|keys| !keys.is_empty());
        if has_new_ground {
            game.world_mut().lend_authored(document.authored())?;
        }
        let space = game.space();
        let landform = game.world().landform(space);
        let path = landform.as_ref().map(|(origin, _)| origin.recipe_path()).unwrap_or_default();
        let recipe = draft
            .texts
            .get(&path)
            .filter(|text| landform.is_some_and(|(_, own)| own.recipe().text != ***text));
        if let Some(recipe) = recipe.filter(|text| before.texts.get(&path) != Some(text)) {
            game.world_mut()
                .try_recipe(space, Recipe::parse(recipe).map_err(|error| error.in_file(&path))?)?;
        }
        let (changes, mut stale) = (draft.scene.changes_since(&before.scene), BTreeSet::new());
        self.edited.extend(changes.iter().flatten().flatten().filter_map(|piece| piece.id().cloned()));
        for [old, new] in &changes {
            let entry = |piece: &Piece| {
                [
                    document.scene_path.as_str().into(),
                    Value::from(table([("fields", piece.fields.clone().into())])),
                ]
            };
            match (old, new, &old.as_ref().or(new.as_ref()).expect("a change has a side").key) {
                (Some(old), Some(new), Key::Object(id))
                    if is_only_moved(old, new)
                        && self.put_in_place(&mut game.world_mut(), &draft.scene, id) => {}
                (_, Some(_), Key::Object(id)) => _ = stale.insert(id.clone()),
                (_, None, Key::Object(id)) => self.dismiss(game, id).map(|()| self.cast_changes += 1)?,
                (.., Key::Plants(_)) => {
                    game.world_mut().scatter_only(space, &self.own_rules);
                    for rule in draft.scene.pieces().filter(|own| matches!(own.key, Key::Plants(_))) {
                        game.script()?.ask("place_plants", &entry(rule))?;
                    }
                }
                (_, new, Key::Sky) => {
                    let own = *self.own_sky.get_or_insert(game.world().space(space).sky);
                    game.world_mut().space_mut(space).sky = own;
                    new.as_ref().map(|new| game.script()?.ask("place_sky", &entry(new))).transpose()?;
                }
                _ => {}
            }
        }
        self.cast_changes += u64::from(!stale.is_empty());
        self.recast(game, document, &stale)?;
        Ok(has_new_ground || !changes.is_empty() || draft.texts != before.texts)
    }

    /// After a brush or a script has edited the world's own ground.
    pub fn take_ground(&mut self, game: &mut Game, draft: &mut Draft) -> Result<()> {
        draft.ground = game.world_mut().authored()?.layer;
        self.shown.ground = draft.ground.clone();
        Ok(())
    }
}

fn is_only_moved(old: &Arc<Piece>, new: &Arc<Piece>) -> bool {
    let is_pose = |key: &String| POSE_KEYS.contains(&key.as_str());
    let is_sound = |key: &&str| {
        new.fields.get(*key).map_or(!old.fields.contains_key(*key), |own| {
            crate::objects::triple(own).is_some_and(|own| {
                own.abs().max_element() <= 1e9 && (*key != "scale" || own.abs().min_element() >= 1e-3)
            })
        })
    };
    old.fields.iter().filter(|(key, _)| !is_pose(key)).eq(new.fields.iter().filter(|(key, _)| !is_pose(key)))
        && POSE_KEYS.iter().all(is_sound)
}
