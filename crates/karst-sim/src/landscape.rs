//! Makes, edits and reloads the terrain of a space, and keeps what stands on it in step.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use glam::{DVec2, Vec3Swizzles};
use karst_assets::{Files, Stamps};
use karst_core::{Error, Result};
use karst_world::generator::{GENERATOR_VERSION, Generator, Recipe};
use karst_world::store::{Cover, Layer, Placed};
use karst_world::{Authored, Brush, Difference, MAX_PLACED_IN_CHUNK, Stroke, Terrain, WORLD_FILE};
use serde::{Deserialize, Serialize};

use crate::space::LoadedScatter;
use crate::{Scatter, SpaceId, World};

const MAX_SCATTERS: usize = 64;
const MAX_PLACED_MODELS: usize = 256;
const MAX_PLACED_REACH_M: f32 = 64.0;
const MAX_RECIPE_BYTES: u64 = 1 << 20;

/// What a space's terrain is made from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// A preset, a recipe's path, or nothing for imported land alone.
    pub name: String,
    pub seed: u64,
    version: u32,
}

impl Origin {
    pub fn new(name: &str, seed: u64) -> Self {
        Self { name: name.to_owned(), seed, version: GENERATOR_VERSION }
    }

    /// A game's own copy of a preset takes its place.
    pub fn recipe_path(&self) -> String {
        if self.is_file() { self.name.clone() } else { format!("recipes/{}.toml", self.name) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let error = || Error::new("its ground is from a newer Karst").remedy("update Karst");
        (self.version <= GENERATOR_VERSION).then_some(()).ok_or_else(error)
    }

    pub fn is_file(&self) -> bool {
        self.name.contains('.')
    }
}

/// The game's files that terrain is made from.
#[derive(Default)]
pub(crate) struct Grounds {
    pub recipes: BTreeMap<String, Arc<Recipe>>,
    /// By a recipe's name, and a seed.
    pub blocks: BTreeMap<(String, u64), Arc<crate::blocks::Made>>,
    pub stamps: Stamps,
    /// With when its file was written.
    authored: Option<(Authored, Option<SystemTime>)>,
    /// The editor has the author's layer, so its file is not read again.
    is_lent: bool,
    /// Edits go to the author's layer.
    pub is_authoring: bool,
}

impl Grounds {
    pub fn recipe(&mut self, files: &Files, origin: &Origin) -> Result<Arc<Recipe>> {
        if !self.recipes.contains_key(&origin.name) {
            let recipe = match &*origin.name {
                path if origin.is_file() => read_recipe(&files.noting(&self.stamps), path)?,
                "" => Recipe::preset("flat")?,
                _ if files.exists(&origin.recipe_path()) => {
                    read_recipe(&files.noting(&self.stamps), &origin.recipe_path())?
                }
                name => Recipe::preset(name)?,
            };
            self.recipes.insert(origin.name.clone(), Arc::new(recipe));
        }
        Ok(Arc::clone(&self.recipes[&origin.name]))
    }

    /// If it has been read.
    pub fn authored_layer(&self) -> Option<&Layer> {
        self.authored.as_ref().map(|(authored, _)| &authored.layer)
    }

    /// If edits go to it.
    pub fn authoring_layer(&mut self) -> Option<&mut Layer> {
        self.authored.as_mut().filter(|_| self.is_authoring).map(|(authored, _)| &mut authored.layer)
    }

    fn authored(&mut self, files: &Files) -> Result<Authored> {
        let known = self.authored.take().map_or_else(|| read_authored(files), Ok)?;
        Ok(self.authored.insert(known).0.clone())
    }
}

pub fn read_recipe(files: &Files, path: &str) -> Result<Recipe> {
    Recipe::parse(&files.read_text(path, MAX_RECIPE_BYTES)?)
        .map_err(|error| error.in_file(files.display(path)))
}

/// With the files that it names.
pub fn check_recipe(files: &Files, path: &str) -> Result<()> {
    let art = read_recipe(files, path)?.blocks.map(|own| crate::blocks::read_art(files, &own));
    art.transpose().map(drop).map_err(|error| error.in_file(files.display(path)))
}

fn read_authored(files: &Files) -> Result<(Authored, Option<SystemTime>)> {
    let modified = files.modified(WORLD_FILE);
    if let Some(path) =
        files.pack_path().map(|pack| pack.with_file_name(WORLD_FILE)).filter(|own| own.exists())
    {
        return Ok((Authored::open(&path)?, None));
    } else if files.folder().is_none() && files.exists(WORLD_FILE) {
        return Ok((unpack_authored(files)?, None));
    }
    let is_there = files.folder().is_some_and(|folder| folder.join(WORLD_FILE).exists());
    Ok((
        if is_there { Authored::open(&files.place_for(WORLD_FILE)?)? } else { Authored::default() },
        modified,
    ))
}

/// SQLite needs a real file, which a game inside the program has not.
fn unpack_authored(files: &Files) -> Result<Authored> {
    let bytes = files.read(WORLD_FILE, u64::MAX)?;
    let copy = tempfile::NamedTempFile::new().and_then(|copy| std::fs::write(&copy, bytes).map(|()| copy));
    let failed = |error: std::io::Error| {
        Error::new(format!("it cannot be unpacked: {error}")).in_file(files.display(WORLD_FILE))
    };
    let copy = copy.map_err(failed)?;
    let (Authored { layer, land }, mut kept) = (Authored::open(copy.path())?, Layer::default());
    layer
        .keys()
        .filter(|key| key.level == 0)
        .for_each(|key| kept.put(key, layer.get(key).as_deref().cloned()));
    layer.check().map(|()| Authored { layer: kept, land })
}

impl World {
    /// The author's layer, as it is being edited.
    pub fn authored(&mut self) -> Result<Authored> {
        self.grounds.authored(&self.files)
    }

    /// Puts this in place of the game's `world.karst`, from now on.
    pub fn lend_authored(&mut self, authored: Authored) -> Result<()> {
        (self.grounds.authored, self.grounds.is_lent) = (Some((authored, None)), true);
        for id in (0..self.spaces.len() as u32).map(SpaceId) {
            if let Some(origin) = self.space(id).origin.clone() {
                self.terrain_from(&origin).map(|terrain| self.swap_terrain(id, terrain))?;
                self.load_placed(id)?;
            }
        }
        self.remake_blocks()
    }

    /// Whether edits to terrain go to the author's layer, not the player's.
    pub fn set_authoring(&mut self, is_authoring: bool) {
        self.grounds.is_authoring = is_authoring;
    }

    /// Replaces the ground, and with it all that was scattered on the old one. Edits are kept, for when their terrain comes back.
    pub fn set_terrain(&mut self, id: SpaceId, origin: Option<Origin>) -> Result<()> {
        origin.iter().try_for_each(|_| self.check_deep(id, "terrain"))?;
        let terrain = origin.as_ref().map(|origin| self.terrain_from(origin)).transpose()?;
        let space = self.space_mut(id);
        (space.origin, space.terrain) = (origin, terrain.map(Arc::new));
        space.scatters.clear();
        space.placed.clear();
        space.physics.forget_ground();
        self.load_placed(id)
    }

    /// A game with imported land has it from the start.
    pub fn lay_imported_land(&mut self) -> Result<()> {
        self.grounds
            .authored(&self.files)?
            .land
            .map_or(Ok(()), |_| self.set_terrain(SpaceId::default(), Some(Origin::new("", 0))))
    }

    pub(crate) fn terrain_from(&mut self, origin: &Origin) -> Result<Terrain> {
        origin.check()?;
        if origin.name.is_empty() && self.grounds.authored(&self.files)?.land.is_none() {
            let error = Error::new("the game stands on imported land, which is no longer here");
            return Err(error
                .in_file(self.files.display(WORLD_FILE))
                .remedy("put the file back, or import the land again"));
        }
        let generator = Generator { recipe: self.grounds.recipe(&self.files, origin)?, seed: origin.seed };
        if generator.recipe.blocks.is_some() {
            return Err(Error::new("it is a recipe of blocks")
                .in_file(self.files.display(&origin.name))
                .remedy("give it to `blocks.generate`"));
        }
        Ok(Terrain::new(&origin.name, generator, self.grounds.authored(&self.files)?, self.edits.clone()))
    }

    /// Fails if any ground that has been asked for is damaged.
    pub fn check_ground(&self) -> Result<()> {
        self.grounds
            .authored
            .iter()
            .try_for_each(|(authored, _)| authored.layer.check())
            .and(self.edits.check())
    }

    pub fn terrain(&self, id: SpaceId) -> Result<&Terrain> {
        self.space(id).terrain().ok_or_else(|| {
            Error::new("there is no terrain").remedy("call `terrain.generate` first, in `start`")
        })
    }

    pub fn scatter(&mut self, space: SpaceId, mut scatter: Scatter) -> Result<()> {
        if !scatter.is_sound() {
            return Err(Error::new("a scatter rule is damaged"));
        }
        let count = self.space(space).scatters.len();
        if count >= MAX_SCATTERS {
            return Err(Error::new(format!("there are already {MAX_SCATTERS} scatter rules"))
                .remedy("add each rule once, in `start`"));
        }
        (scatter.rule.seed, scatter.rule.plant) = (count as u64, Cover::plant_of(&scatter.model));
        let model = self.models.file(&scatter.model, true)?;
        let height_m = self.models.bounds(model).max.y.into();
        let space = self.space_mut(space);
        space.scatters.push(LoadedScatter { scatter, model, height_m });
        space.physics.forget_ground();
        Ok(())
    }

    /// Takes away the rules of all other models.
    pub fn scatter_only(&mut self, space: SpaceId, models: &[String]) {
        let space = self.space_mut(space);
        space.scatters.retain(|loaded| models.contains(&loaded.scatter.model));
        space.physics.forget_ground();
    }

    pub fn stroke(&mut self, id: SpaceId, brush: Brush, stroke: Stroke) -> Result<()> {
        self.edit(id, |terrain| terrain.stroke(brush, stroke))
    }

    pub fn place(&mut self, id: SpaceId, placed: Placed) -> Result<()> {
        self.models.file(&placed.model, true)?;
        let is_known = self.space(id).placed.len() < MAX_PLACED_MODELS
            || self.space(id).placed.contains_key(&placed.model);
        if !is_known || !self.edit(id, |terrain| terrain.place(placed))? {
            return Err(Error::new(format!("more than {MAX_PLACED_IN_CHUNK} things in a chunk, or {MAX_PLACED_MODELS} models, cannot be placed")).remedy("scatter what is many"));
        }
        self.load_placed(id)
    }

    fn edit<T>(&mut self, id: SpaceId, change: impl FnOnce(&mut Terrain) -> T) -> Result<T> {
        let mut terrain = Terrain::clone(self.terrain(id)?);
        terrain.edits = self.edits.clone();
        let outcome = if self.grounds.is_authoring {
            // Tiles, blocks or another terrain may have been authored since this one was made.
            terrain.authored = self.authored()?;
            terrain.author(change)
        } else {
            change(&mut terrain)
        };
        self.check_ground()?;
        if self.grounds.is_authoring {
            self.grounds.authored = Some((terrain.authored.clone(), None));
        }
        self.edits = terrain.edits.clone();
        // Spaces with the same recipe and seed have the same ground.
        for id in (0..self.spaces.len() as u32).map(SpaceId) {
            self.space(id)
                .terrain()
                .is_some_and(|own| own.map == terrain.map)
                .then(|| self.swap_terrain(id, terrain.clone()));
        }
        Ok(outcome)
    }

    pub(crate) fn swap_terrain(&mut self, id: SpaceId, terrain: Terrain) {
        let (space, new) = (self.space_mut(id), Arc::new(terrain));
        let Some(old) = space.terrain.replace(Arc::clone(&new)) else { return };
        let difference = Difference::between(&old, &new);
        space
            .physics
            .reshape_ground(&difference, |place| [&old, &new].map(|terrain| terrain.height_m(place)));
        // Elsewhere a character comes up by itself, but near a hole it might be in a cave.
        let mut characters = self.ids_with::<crate::Character>();
        characters.retain(|entity| self.identity(*entity).is_ok_and(|own| own.space == id));
        for entity in characters {
            let Some(feet) = self
                .pose(entity)
                .ok()
                .map(|pose| pose.position)
                .filter(|feet| difference.touches([feet.xz() - 1.0, feet.xz() + 1.0], 0.0))
            else {
                continue;
            };
            let place: DVec2 = feet.xz();
            if new.floor_m(place).is_infinite()
                && (old.height_m(place) - 0.1..new.height_m(place)).contains(&feet.y)
            {
                _ = self.set_pose(entity, |pose| pose.position.y = new.height_m(place));
            }
        }
    }

    /// A model that the game no longer has is left out, with a warning.
    pub(crate) fn load_placed(&mut self, id: SpaceId) -> Result<()> {
        let space = &mut self.spaces[id.0 as usize];
        for path in space.terrain.iter().flat_map(|terrain| terrain.placed_models()).take(MAX_PLACED_MODELS) {
            if !space.placed.contains_key(path) {
                let model = self.models.file(path, true).inspect_err(|error| tracing::warn!("{error}")).ok();
                space
                    .placed
                    .insert(path.clone(), model.map(|model| (model, Arc::clone(self.models.get(model)))));
            }
        }
        let layers = space.terrain.iter().flat_map(|terrain| [&terrain.edits, &terrain.authored.layer]);
        let bounds = space.placed.values().flatten().map(|(model, _)| self.models.bounds(*model));
        let radius_m =
            bounds.map(|bounds| bounds.min.abs().max(bounds.max.abs()).length()).fold(0.0, f32::max);
        space.placed_reach_m = (radius_m
            * layers.map(|layer| layer.summary.largest_scale).fold(0.0, f32::max))
        .min(MAX_PLACED_REACH_M)
        .into();
        Ok(())
    }

    /// Reads again the recipes and the world file if they have been saved, and returns whether they had. On an error all stays as it was.
    pub(crate) fn reload_grounds(&mut self) -> Result<bool> {
        let (Grounds { recipes, stamps, authored, is_lent, .. }, files) = (&mut self.grounds, &self.files);
        let has_new_recipe = stamps.take_changed(files);
        for (name, recipe) in recipes.iter_mut().filter(|_| has_new_recipe) {
            let path = Origin::new(name, 0).recipe_path();
            if stamps.contains(&path) {
                *recipe = Arc::new(read_recipe(&files.noting(stamps), &path)?);
            }
        }
        let modified = files.modified(WORLD_FILE);
        let has_new_world = !*is_lent
            && authored.as_mut().is_some_and(|(_, seen)| std::mem::replace(seen, modified) != modified);
        if has_new_world {
            *authored = Some(read_authored(files)?);
        }
        for id in (0..self.spaces.len() as u32).map(SpaceId).filter(|_| has_new_recipe || has_new_world) {
            match self.space(id).origin.clone() {
                Some(origin) => self
                    .terrain_from(&origin)
                    .map(|terrain| self.swap_terrain(id, terrain))
                    .and_then(|()| self.load_placed(id))?,
                None if has_new_world && id == SpaceId::default() => self.lay_imported_land()?,
                None => {}
            }
        }
        has_new_recipe.then(|| self.regenerate_layers()).transpose()?;
        (has_new_recipe || has_new_world).then(|| self.remake_blocks()).transpose()?;
        Ok(has_new_recipe || has_new_world)
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, IVec3};

    use super::*;
    use crate::blocks::BlockSpec;
    use crate::{Spawn, Unwatched};

    const MAIN: SpaceId = SpaceId(0);

    fn level_world() -> World {
        let mut world = World::new(Files::embedded("game", Vec::new()), 0);
        world.set_terrain(MAIN, Some(Origin::new("flat", 0))).unwrap();
        world
    }

    fn brush(x: f64) -> Brush {
        Brush { at: DVec2::X * x, radius_m: 4.0, hardness: 0.0, strength: 1.0 }
    }

    #[test]
    fn rising_ground_lifts_only_those_in_its_own_space() {
        let mut world = level_world();
        let other = world.add_space("other".to_owned(), Unwatched::Runs).unwrap();
        let characters = [MAIN, other].map(|space| {
            let mut spawn = Spawn { character: Some(Default::default()), ..Spawn::at(DVec3::ZERO) };
            spawn.identity.space = space;
            world.spawn(spawn).unwrap()
        });
        world.stroke(MAIN, brush(20.0), Stroke::Cover(Cover::HOLE, 0)).unwrap();
        world.stroke(MAIN, brush(0.0), Stroke::Raise(5.0)).unwrap();
        assert_eq!(characters.map(|id| world.pose(id).unwrap().position.y), [5.0, 0.0]);
    }

    #[test]
    fn authoring_terrain_keeps_the_blocks_that_were_authored_before() {
        let mut world = level_world();
        world
            .set_blocks(MAIN, Some(BlockSpec { origin: Origin::new("hills", 0), view_distance_m: 64.0 }))
            .unwrap();
        world.set_authoring(true);
        world.edit_blocks(MAIN, [IVec3::ZERO; 2], |_| Some(1)).unwrap();
        world.stroke(MAIN, brush(0.0), Stroke::Raise(5.0)).unwrap();
        assert_eq!(world.revert_blocks(MAIN).unwrap(), 1);
    }
}
